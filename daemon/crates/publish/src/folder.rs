//! The one way into a registry's files. Nothing outside its folder is read, and no env file.

use std::fmt;

use camino::{Utf8Path, Utf8PathBuf};
use wensity_base::{RelPath, Result, limits};
use wensity_project::{Draft, Files, Kind};
use wensity_source::text::normalize;

/// These are meant to be committed, and hold no value of anyone's.
const ENV_TEMPLATES: [&str; 3] = [".env.example", ".env.sample", ".env.template"];

pub struct Folder<'a> {
    pub draft: &'a Draft<'a>,
    /// With its symlinks followed.
    pub root: &'a Utf8Path,
    /// Is told which files are about to be read, so that those of a git commit can be fetched together.
    pub preload: &'a dyn Fn(&[Utf8PathBuf]) -> Result<()>,
}

/// Why a file cannot be part of an item.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Refusal {
    Absent,
    Outside,
    Private,
    Env,
    TooLarge,
    Unreadable,
    NotText,
}

impl Folder<'_> {
    /// Where `path`, which starts at the registry's folder, really is.
    pub(crate) fn admit(&self, path: &str) -> Result<Utf8PathBuf, Refusal> {
        let named = self.root.join(path);
        let real = self.draft.real(&named).map_err(|_| Refusal::Unreadable)?;
        let below = self.path_of(&real)?;
        if is_env_file(&named) || is_env_file(&real) {
            return Err(Refusal::Env);
        }
        if !self.draft.is_file(&named) {
            return Err(Refusal::Absent);
        }
        let is_source = RelPath::new(&below).is_ok_and(|it| it.ensure_not_reserved().is_ok());
        if is_source { Ok(real) } else { Err(Refusal::Private) }
    }

    pub(crate) fn text(&self, path: &str) -> Result<String, Refusal> {
        read_text(self.draft.files, &self.admit(path)?)
    }

    /// The path of `file` from the registry's folder.
    pub(crate) fn path_of(&self, file: &Utf8Path) -> Result<String, Refusal> {
        wensity_base::paths::below(self.root, file).map(String::from).ok_or(Refusal::Outside)
    }
}

/// With `\n` for its line ends and no byte order mark, so that every checkout builds the same.
pub(crate) fn read_text(files: &dyn Files, real: &Utf8Path) -> Result<String, Refusal> {
    let bytes = files.read_source(real).ok_or_else(|| match files.kind(real) {
        Ok(Some(Kind::File { bytes })) if bytes > limits::ITEM_BYTES.max as u64 => {
            Refusal::TooLarge
        }
        _ => Refusal::Unreadable,
    })?;
    let text =
        String::from_utf8(bytes).ok().filter(|it| !it.contains('\0')).ok_or(Refusal::NotText)?;
    let is_plain = !text.contains('\r') && !text.starts_with('\u{feff}');
    Ok(if is_plain { text } else { normalize(&text).into_owned() })
}

fn is_env_file(path: &Utf8Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_lowercase();
    let is_env = name.ends_with(".env") || name.starts_with(".env.") || name == ".envrc";
    (is_env || name == ".dev.vars") && !ENV_TEMPLATES.contains(&name.as_str())
}

impl Refusal {
    pub(crate) fn hint(self) -> &'static str {
        match self {
            Self::Absent => "a path starts at the folder of the `registry.json` that has it",
            Self::Outside | Self::Private => "move the file among the registry's sources",
            Self::Env => "name the variables in the item's `envVars`, without your values",
            Self::TooLarge => "the limit is fixed; make the file smaller",
            Self::Unreadable => "check the file and its permissions",
            Self::NotText => "an item carries only text; save it as UTF-8, or serve it from a URL",
        }
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Absent => "does not exist",
            Self::Outside => "is outside the registry's folder",
            Self::Private => "is inside `.git`, `.wensity` or `node_modules`",
            Self::Env => "is an env file, which is never packed",
            Self::TooLarge => "is past the limit of 16 MiB an item",
            Self::Unreadable => "cannot be read",
            Self::NotText => "is not UTF-8 text",
        })
    }
}
