//! Where a config file puts things, and how they are imported from there.

use camino::{Utf8Path, Utf8PathBuf};
use wensity_base::paths;

use crate::aliases::without_script_extension;
use crate::places::Places;
use crate::project::find_script;
use crate::{Draft, Family, Flag, Package, Project, Setting, Settings};

/// A folder or a file, with the specifier that the settings give it.
#[derive(Debug, Clone)]
pub struct Place {
    pub path: Utf8PathBuf,
    pub alias: Option<String>,
}

#[derive(Debug, Clone)]
pub struct Layout {
    pub settings: Settings,
    pub components: Place,
    pub ui: Place,
    /// Where the components of `@wensity` and `@starter` go, apart from others of the same name.
    pub wensity: Place,
    pub lib: Place,
    pub hooks: Place,
    /// The file with `cn`, which may not exist yet.
    pub utils: Place,
    /// `cn` comes from an installed package, so that file is not needed.
    pub is_cn_installed: bool,
    pub css: Utf8PathBuf,
    pub tailwind_config: Option<Utf8PathBuf>,
    pub warnings: Vec<String>,
}

impl Place {
    fn join(&self, name: &str) -> Self {
        Self {
            path: self.path.join(name),
            alias: self.alias.as_ref().map(|alias| format!("{alias}/{name}")),
        }
    }

    fn parent(&self) -> Self {
        let alias =
            self.alias.as_ref().and_then(|alias| Some(alias.rsplit_once('/')?.0.to_owned()));
        Self { path: self.path.parent().unwrap_or(&self.path).to_owned(), alias }
    }
}

impl Project {
    pub fn layout(&self, draft: &Draft<'_>, family: Family) -> Layout {
        let settings = self.settings(draft, family);
        let mut places = Places { project: self, draft, settings: &settings, warnings: Vec::new() };
        let is_wensity = settings.family == Family::Wensity;
        let usual_components = if is_wensity { "components/wensity" } else { "components" };
        let components = places.get(Setting::ComponentsAlias, usual_components);
        let mut utils = places.get(Setting::UtilsAlias, "lib/utils");
        let mut given = |alias, usual: &str| settings.get(alias).map(|_| places.get(alias, usual));
        let ui = given(Setting::UiAlias, "components/ui").unwrap_or_else(|| components.join("ui"));
        let mut lib = given(Setting::LibAlias, "lib").unwrap_or_else(|| utils.parent());
        let hooks = given(Setting::HooksAlias, "hooks").unwrap_or_else(|| match is_wensity {
            true => Place { path: self.source_root.join("hooks"), alias: None },
            // What lies beside a library's `src` is not compiled with it.
            false if components.path.ends_with("src") => components.join("hooks"),
            false => components.parent().join("hooks"),
        });
        let mut warnings = places.warnings;
        let wensity = if is_wensity || components.path.ends_with("wensity") {
            components.clone()
        } else {
            components.join("wensity")
        };
        let extension = if settings.is_on(Flag::TypeScript) { "ts" } else { "js" };
        let spelled = draft.spelled_import(&utils.path);
        utils.alias.take_if(|_| spelled != utils.path);
        utils.path = find_script(draft, &spelled).unwrap_or_else(|| {
            format!("{}.{extension}", without_script_extension(spelled.as_str())).into()
        });
        let configured = |setting| settings.path(&self.package.dir, setting);
        let existing = |setting| configured(setting).filter(|path| draft.is_file(path));
        let css = existing(Setting::Stylesheet)
            .or_else(|| self.find_stylesheet(draft))
            .or_else(|| configured(Setting::Stylesheet));
        let tailwind_config = existing(Setting::TailwindConfig)
            .or_else(|| self.find_tailwind_config(draft).filter(|_| self.tailwind == Some(3)));
        let is_cn_installed = utils.alias.as_deref().is_some_and(|alias| self.is_installed(alias));
        if is_cn_installed {
            lib.alias.take_if(|alias| self.is_installed(alias));
        }
        warnings.truncate(1);
        let [components, ui, wensity, lib, hooks] =
            [components, ui, wensity, lib, hooks].map(|place| self.settled(draft, place));
        Layout {
            components,
            ui,
            wensity,
            lib,
            hooks,
            utils,
            is_cn_installed,
            css: css.unwrap_or_else(|| self.default_stylesheet()),
            tailwind_config,
            warnings,
            settings,
        }
    }

    /// `place` in the disk's spelling, with an alias only if that leads there or is one that only a bundler knows.
    fn settled(&self, draft: &Draft<'_>, place: Place) -> Place {
        let path = draft.spelled(&place.path);
        let holds = |alias: &String| match self.aliases.folder(alias) {
            Some(folder) => folder == path,
            None => {
                let is_scope = alias.len() > 1 && alias.starts_with('@') && !alias.contains('/');
                path == place.path && !is_scope && !self.is_aliased(Package::name_in(alias))
            }
        };
        Place { alias: place.alias.filter(holds), path }
    }

    /// Whether `specifier` leads into a declared package whose files are not ours to write.
    pub(crate) fn is_installed(&self, specifier: &str) -> bool {
        !self.is_aliased(specifier) && self.package.declared(Package::name_in(specifier)).is_some()
    }

    /// How a file of this project imports `file`: by the configured alias, else by any, else by a relative path.
    pub fn specifier(&self, layout: &Layout, importer: &Utf8Path, file: &Utf8Path) -> String {
        self.aliased_specifier(layout, file).unwrap_or_else(|| {
            let path = paths::dotted(importer.parent().unwrap_or(importer), file);
            if self.wants_extensions {
                return path;
            }
            let stem = without_script_extension(&path);
            stem.strip_suffix("/index")
                .filter(|folder| !folder.ends_with('.'))
                .unwrap_or(stem)
                .to_owned()
        })
    }

    pub fn aliased_specifier(&self, layout: &Layout, file: &Utf8Path) -> Option<String> {
        let Layout { utils, ui, wensity, hooks, lib, components, .. } = layout;
        let mut folders = [ui, wensity, hooks, lib, components];
        folders.sort_by_key(|place| std::cmp::Reverse(place.path.as_str().len()));
        let configured = folders.into_iter().filter_map(|place| {
            Some(format!("{}/{}", place.alias.as_ref()?, paths::below(&place.path, file)?))
        });
        let of_utils = utils.alias.as_ref().filter(|_| file == utils.path).map(|alias| {
            format!("{}.{}", without_script_extension(alias), file.extension().unwrap_or("ts"))
        });
        let mut unmapped = None;
        for whole in of_utils.into_iter().chain(configured) {
            let stem = without_script_extension(&whole);
            if !self.may_write(stem) {
                continue;
            }
            let spellings = stem.strip_suffix("/index").into_iter().chain([stem, &whole]);
            if let Some(specifier) =
                spellings.into_iter().find(|specifier| self.aliases.leads_to(specifier, file))
            {
                return Some(specifier.to_owned());
            }
            // A bundler may know an alias that we cannot see.
            unmapped = unmapped.or_else(|| (!self.is_aliased(stem)).then(|| stem.to_owned()));
        }
        unmapped.or_else(|| self.aliases.specifier(file).filter(|it| self.may_write(it)))
    }

    /// Whether an import must spell its file's extension.
    pub fn wants_extensions(&self) -> bool {
        self.wants_extensions
    }
}
