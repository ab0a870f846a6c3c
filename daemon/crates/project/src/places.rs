//! The folder or file that each alias of the settings means.

use camino::{Utf8Path, Utf8PathBuf};
use wensity_base::paths;
use wensity_source::script::is_script;

use crate::{Draft, Family, Package, Place, Project, Setting, Settings, find_script};

/// How many of the project's scripts are searched for an alias that no config declares.
const MOST_SEARCHED: usize = 200;

pub(crate) struct Places<'a> {
    pub project: &'a Project,
    pub draft: &'a Draft<'a>,
    pub settings: &'a Settings,
    pub warnings: Vec<String>,
}

impl Places<'_> {
    /// `usual` is the place, below the source root, of a setting that is not given.
    pub(crate) fn get(&mut self, setting: Setting, usual: &str) -> Place {
        let Self { project, settings, .. } = *self;
        let dir = &project.package.dir;
        // `wensity.json` gives these two a path beside their alias.
        let given = match (settings.family, setting) {
            (Family::Wensity, Setting::ComponentsAlias) => {
                settings.path(dir, Setting::ComponentsFolder)
            }
            (Family::Wensity, Setting::UtilsAlias) => settings.path(dir, Setting::UtilsFile),
            _ => None,
        };
        let by_path = |path| Place { path, alias: None };
        let Some(alias) = settings.get(setting).map(|alias| alias.trim_end_matches('/')) else {
            return by_path(given.unwrap_or_else(|| project.source_root.join(usual)));
        };
        let by_alias = |path| Place { path, alias: Some(alias.to_owned()) };
        if alias.starts_with('.') {
            return by_path(given.unwrap_or_else(|| paths::join(dir, alias)));
        }
        let is_file = setting == Setting::UtilsAlias;
        let aliases = &project.aliases;
        // Where the alias and the given path disagree, only a file that the alias finds can be imported.
        if let Some(path) = if is_file { aliases.resolve(alias) } else { aliases.folder(alias) } {
            return by_alias(path);
        }
        if is_file && project.is_installed(alias) {
            return by_alias(given.unwrap_or_else(|| self.guess(alias, usual)));
        }
        if let Some(path) = self.beside_entry(alias) {
            return by_path(path);
        }
        let is_plain = !alias.starts_with(['@', '~', '#', '$']);
        let starts_in = |folder: &Utf8Path| {
            let first = alias.split('/').next().unwrap_or(alias);
            is_plain && self.draft.is_directory(&self.draft.spelled(&folder.join(first)))
        };
        match &project.base_url {
            Some(base) if starts_in(base) || (is_plain && !starts_in(dir)) => {
                by_alias(paths::join(base, alias))
            }
            _ if starts_in(dir) => by_path(paths::join(dir, alias)),
            _ => self.undeclared(alias, given, usual),
        }
    }

    /// A library may be mapped by its entry alone, as Nx maps `@org/ui` to `libs/ui/src/index.ts`.
    fn beside_entry(&self, alias: &str) -> Option<Utf8PathBuf> {
        let mut starts = Utf8Path::new(alias).ancestors();
        starts.find_map(|start| {
            let entry = self.project.aliases.resolve(start.as_str())?;
            let file = find_script(self.draft, &entry).unwrap_or(entry);
            let folder = if is_script(file.as_str()) { file.parent()? } else { &file };
            Some(paths::join(folder, Utf8Path::new(alias).strip_prefix(start).ok()?))
        })
    }

    /// A bundler may know the alias. It is written only if the project's own imports show that.
    fn undeclared(&mut self, alias: &str, given: Option<Utf8PathBuf>, usual: &str) -> Place {
        let is_in_use = self.is_in_use(alias);
        let path = given.unwrap_or_else(|| {
            let guess = self.guess(alias, usual);
            self.warnings.push(format!(
                "`{alias}` of `{}` is in no tsconfig `paths` or package `imports`, so it was taken to be `{}`{}; \
                 `wensity init` adds a missing `@/` alias",
                self.settings.family.file_name(),
                paths::relative(&self.project.package.dir, &guess),
                if is_in_use { "" } else { " and imports are relative" },
            ));
            guess
        });
        Place { path, alias: is_in_use.then(|| alias.to_owned()) }
    }

    fn is_in_use(&self, alias: &str) -> bool {
        let root = if alias.starts_with("@/") { "@" } else { Package::name_in(alias) };
        let spellings = ['"', '\''].map(|quote| format!("from {quote}{root}/"));
        let files = self.draft.walk(&self.project.source_root, 3);
        let scripts = files.iter().filter(|file| is_script(file.as_str())).take(MOST_SEARCHED);
        scripts.filter_map(|file| self.draft.read_source(file)).any(|bytes| {
            let text = String::from_utf8_lossy(&bytes);
            spellings.iter().any(|spelling| text.contains(spelling))
        })
    }

    fn guess(&self, alias: &str, usual: &str) -> Utf8PathBuf {
        match alias.split_once('/') {
            Some(("@" | "~" | "#" | "$", rest)) => paths::join(&self.project.source_root, rest),
            _ => self.project.source_root.join(usual),
        }
    }
}
