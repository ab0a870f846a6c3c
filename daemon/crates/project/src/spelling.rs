//! The project's own spelling of a path, where a registry's differs: `Components/Button.tsx` for
//! `components/button.tsx`. A twin would be a second button on Linux, and the same file on macOS.

use camino::{Utf8Path, Utf8PathBuf};
use foldhash::HashMap;

use crate::{Draft, find_script, without_script_extension};

/// The names in one folder, by what is left of each without its case, separators and script extension.
pub(crate) struct Listing(HashMap<String, Vec<String>>);

impl Listing {
    pub(crate) fn of(mut names: Vec<String>) -> Self {
        names.sort();
        let mut listing = HashMap::<_, Vec<_>>::default();
        for name in names {
            listing.entry(folded(&name)).or_default().push(name);
        }
        Self(listing)
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        self.like(name).iter().any(|own| own == name)
    }

    fn like(&self, name: &str) -> &[String] {
        self.0.get(&folded(name)).map_or(&[], Vec::as_slice)
    }
}

/// A leading `_` means something to routers, so it stays.
fn folded(name: &str) -> String {
    let letters = without_script_extension(name).char_indices();
    let letters = letters.filter(|(offset, it)| *offset == 0 || !['-', '_'].contains(it));
    letters.flat_map(|(_, it)| it.to_lowercase()).collect()
}

impl Draft<'_> {
    /// `path`, with each folder and the file spelled as the disk has them.
    pub fn spelled(&self, path: &Utf8Path) -> Utf8PathBuf {
        let Ok(below) = path.strip_prefix(&self.location.root) else { return path.to_owned() };
        let mut spelled = self.location.root.clone();
        let mut names = below.iter().peekable();
        while let Some(name) = names.next() {
            let is_script = names.peek().is_none() && without_script_extension(name) != name;
            let own = match is_script {
                true => self.script_named_like(&spelled, name),
                false => self.entry_named_like(&spelled, name),
            };
            spelled.push(own.as_deref().unwrap_or(name));
        }
        wensity_base::paths::with_forward_slashes(spelled)
    }

    /// As [`Self::spelled`], for what an import names, which may lack the script's extension.
    pub fn spelled_import(&self, path: &Utf8Path) -> Utf8PathBuf {
        if path.extension().is_some() {
            return self.spelled(path);
        }
        self.spelled(&path.with_extension("tsx")).with_extension("")
    }

    fn entry_named_like(&self, folder: &Utf8Path, name: &str) -> Option<String> {
        let listing = self.listing(folder);
        let mut twins = listing.like(name).iter().filter(|_| !listing.has(name));
        twins.find(|own| own.to_lowercase() == name.to_lowercase()).cloned()
    }

    /// `AlertDialog.jsx` or `AlertDialog/index.tsx` makes `alert-dialog.tsx` into `AlertDialog.tsx`.
    fn script_named_like(&self, folder: &Utf8Path, name: &str) -> Option<String> {
        let stem = without_script_extension(name);
        let listing = self.listing(folder);
        let modules = listing.like(name).iter();
        let modules = modules.filter(|own| find_script(self, &folder.join(own)).is_some());
        let stems: Vec<&str> = modules.map(|own| without_script_extension(own)).collect();
        let own = stems.first().filter(|_| !stems.contains(&stem))?;
        Some(format!("{own}{}", &name[stem.len()..]))
    }
}
