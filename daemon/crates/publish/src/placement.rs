//! Where a file lands in an app that has shadcn's usual layout, and how it is imported there.

use camino::Utf8Path;
use wensity_base::paths;
use wensity_project::without_script_extension;

pub(crate) const UI: &str = "registry:ui";
pub(crate) const COMPONENT: &str = "registry:component";
pub(crate) const HOOK: &str = "registry:hook";
pub(crate) const LIB: &str = "registry:lib";
/// Every app has a file of its own there, with `cn` in it.
pub(crate) const HELPER: &str = "lib/utils";

/// For each type, its folder in the app and how a `target` names that. The narrower folder comes first.
const FOLDERS: [(&str, &str, &str); 4] = [
    (UI, "components/ui/", "@ui/"),
    (COMPONENT, "components/", "@components/"),
    (HOOK, "hooks/", "@hooks/"),
    (LIB, "lib/", "@lib/"),
];

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct ItemFile {
    /// From the registry's folder.
    pub path: String,
    /// Its `type`.
    pub kind: String,
    pub target: Option<String>,
}

impl ItemFile {
    /// The file `path`, with the type and, if that is not enough, the target that make it land at `place`.
    pub(crate) fn landing_at(path: &str, place: &str) -> Self {
        let folder = FOLDERS.iter().find(|(_, folder, _)| place.starts_with(folder));
        let is_script = wensity_source::script::is_script(path);
        let kind = folder.map_or(if is_script { LIB } else { "registry:file" }, |(kind, ..)| kind);
        let file = Self { path: path.to_owned(), kind: kind.to_owned(), target: None };
        if folder.is_some() && file.place() == place { file } else { file.aimed_at(place) }
    }

    /// The file with the target that stands for `place`.
    pub(crate) fn aimed_at(self, place: &str) -> Self {
        let mut folders = FOLDERS.iter();
        let aliased = folders
            .find_map(|(_, folder, alias)| Some(format!("{alias}{}", place.strip_prefix(folder)?)));
        Self { target: Some(aliased.unwrap_or_else(|| place.to_owned())), ..self }
    }

    /// From the root of the app's sources, or from `~`, which is the app's own folder.
    pub(crate) fn place(&self) -> String {
        if let Some(target) = self.target.as_deref().filter(|target| !target.is_empty()) {
            let aliased = FOLDERS.iter().find_map(|(_, folder, alias)| {
                Some(format!("{folder}{}", target.strip_prefix(alias)?))
            });
            let target = target.trim_start_matches("./");
            return aliased
                .unwrap_or_else(|| target.strip_prefix("src/").unwrap_or(target).to_owned());
        }
        let folder = FOLDERS.iter().find(|(kind, ..)| *kind == self.kind).unwrap_or(&FOLDERS[1]).1;
        let name = last_part(folder.trim_end_matches('/'));
        let parts: Vec<&str> = self.path.split('/').collect();
        let last = parts.len() - 1;
        let below = parts[..last].iter().position(|part| *part == name).map_or(last, |at| at + 1);
        format!("{folder}{}", parts[below..].join("/"))
    }

    /// What `specifier` must become for `importer` to reach this file after an install. `None` if it can stay.
    pub(crate) fn specifier_from(&self, importer: &Self, specifier: &str) -> Option<String> {
        let (written, query) = specifier.split_at(specifier.find('?').unwrap_or(specifier.len()));
        let place = self.place();
        let wanted = stem(&place);
        let arrives = match written.strip_prefix("@/") {
            // Installers know this form, and find the file by its name.
            Some(path) => path.starts_with("registry/") || stem(path) == wanted,
            None if written.starts_with('.') => {
                let folder = Utf8Path::new(&importer.place()).with_file_name("");
                stem(paths::join(&folder, written).as_str()) == wanted
            }
            None => false,
        };
        // Installers disagree on where an `index` goes that is taken out of its folder, so no path would suit all.
        let is_loose_index =
            self.target.is_none() && last_part(wanted) != last_part(stem(&self.path));
        (!arrives && !is_loose_index && !place.starts_with('~'))
            .then(|| format!("@/{wanted}{query}"))
    }
}

/// A path as an import spells it: no script extension, and no `/index`.
pub(crate) fn stem(path: &str) -> &str {
    let stem = without_script_extension(path);
    stem.strip_suffix("/index").unwrap_or(stem)
}

pub(crate) fn last_part(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}
