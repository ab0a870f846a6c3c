//! What kind of project it is.

use camino::{Utf8Path, Utf8PathBuf};
use indexmap::IndexMap;
use serde_json::Value;
use wensity_base::{Result, paths};

use crate::aliases::{Aliases, Mapping, SCRIPT_EXTENSIONS, without_script_extension};
use crate::package::split_specifier;
use crate::{Draft, Family, Package, Setting, Settings, deno, tsconfig};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Framework {
    NextApp,
    NextPages,
    Vite,
    ReactRouter,
    TanStackStart,
    Astro,
    Laravel,
    Unknown,
}

impl Framework {
    pub fn name(self) -> &'static str {
        match self {
            Self::NextApp => "next-app",
            Self::NextPages => "next-pages",
            Self::Vite => "vite",
            Self::ReactRouter => "react-router",
            Self::TanStackStart => "tanstack-start",
            Self::Astro => "astro",
            Self::Laravel => "laravel",
            Self::Unknown => "unknown",
        }
    }

    pub fn is_next(self) -> bool {
        matches!(self, Self::NextApp | Self::NextPages)
    }
}

#[derive(Debug, Clone)]
pub struct Project {
    pub package: Package,
    pub framework: Framework,
    pub source_root: Utf8PathBuf,
    pub is_typescript: bool,
    /// Its major version; `None` without Tailwind.
    pub tailwind: Option<u64>,
    pub wensity: Option<Settings>,
    pub shadcn: Option<Settings>,
    /// The tsconfig files in which a new alias belongs.
    pub tsconfigs: Vec<Utf8PathBuf>,
    pub base_url: Option<Utf8PathBuf>,
    pub has_tsconfig_paths: bool,
    pub(crate) aliases: Aliases,
    /// Deno resolves the imports, and tries no extensions on them.
    pub(crate) wants_extensions: bool,
    /// The settings use the package's own name, which neither `exports` nor `paths` make an import.
    cannot_import_itself: bool,
}

impl Project {
    /// `dir` is the project's folder, or that of another package in its workspace.
    pub fn read(draft: &Draft<'_>, dir: &Utf8Path) -> Result<Self> {
        let package = Package::read(draft, dir)?;
        let tsconfig = tsconfig::read(draft, package.workspace.as_ref(), dir)?;
        let deno = package.deno.as_ref().filter(|_| tsconfig.files.is_empty());
        let mut project = Self {
            wants_extensions: deno.is_some_and(deno::Config::wants_extensions),
            cannot_import_itself: false,
            framework: Framework::Unknown,
            source_root: dir.to_owned(),
            is_typescript: tsconfig.files.first().map_or_else(
                || deno.is_some() || package.declared("typescript").is_some(),
                |file| !file.ends_with("jsconfig.json"),
            ),
            tailwind: None,
            wensity: Settings::read(draft, dir, Family::Wensity)?,
            shadcn: Settings::read(draft, dir, Family::Shadcn)?,
            tsconfigs: tsconfig.files,
            base_url: tsconfig.base_url,
            has_tsconfig_paths: !tsconfig.mappings.is_empty(),
            aliases: Aliases { mappings: tsconfig.mappings },
            package,
        };
        project.aliases.mappings.extend(Mapping::of_manifest(
            &project.package.manifest["imports"],
            "",
            dir,
        ));
        let of_root = deno::Config::read(draft, &draft.location.root)?;
        let import_maps = project.package.deno.iter().chain(&of_root);
        project.aliases.mappings.extend(import_maps.flat_map(deno::Config::mappings));
        project.add_workspace_aliases(draft);
        project.framework = project.detect_framework(draft);
        project.source_root = project.detect_source_root(draft);
        project.tailwind = project.detect_tailwind(draft)?;
        Ok(project)
    }

    pub(crate) fn existing_settings(&self) -> impl Iterator<Item = &Settings> {
        self.shadcn.iter().chain(&self.wensity)
    }

    /// The file that places `family`'s items: its own, else the other, else a new one.
    pub fn settings(&self, draft: &Draft<'_>, family: Family) -> Settings {
        let (own, other) = if family == Family::Wensity {
            (&self.wensity, &self.shadcn)
        } else {
            (&self.shadcn, &self.wensity)
        };
        own.as_ref()
            .or(other.as_ref())
            .cloned()
            .unwrap_or_else(|| Settings::infer(draft, self, family))
    }

    /// What a bare item name means.
    pub fn default_registry(&self) -> &str {
        match (&self.wensity, &self.shadcn) {
            (None, Some(_)) => "@shadcn",
            (settings, _) => settings
                .as_ref()
                .and_then(|settings| settings.get(Setting::DefaultRegistry))
                .unwrap_or("@wensity"),
        }
    }

    /// Those of `package.json`, `components.json` and `wensity.json`, the later winning.
    pub fn registries(&self) -> IndexMap<String, Value> {
        // Other tools have a `registries` in `package.json` too, and shadcn passes over its own name there.
        let of_package = self.package.manifest["registries"].as_object().into_iter().flatten();
        let of_package = of_package.filter(|(name, _)| name.starts_with('@') && *name != "@shadcn");
        let of_settings =
            self.existing_settings().filter_map(|it| it.json["registries"].as_object()).flatten();
        of_package.chain(of_settings).map(|(name, entry)| (name.clone(), entry.clone())).collect()
    }

    /// What `{style}` stands for in a registry's URL.
    pub fn style(&self) -> &str {
        match self
            .shadcn
            .as_ref()
            .and_then(|settings| settings.get(Setting::Style))
            .unwrap_or("new-york")
        {
            "new-york" if self.tailwind != Some(3) => "new-york-v4",
            style => style,
        }
    }

    /// `name` with the first extension that exists.
    pub fn config_file(&self, draft: &Draft<'_>, name: &str) -> Option<Utf8PathBuf> {
        ["ts", "js", "mjs", "mts", "cjs", "cts"]
            .into_iter()
            .map(|extension| self.package.dir.join(format!("{name}.{extension}")))
            .find(|path| draft.is_file(path))
    }

    /// The package that declares `name`: this one, or else the workspace's root.
    pub fn provider_of(&self, draft: &Draft<'_>, name: &str) -> Result<Option<Package>> {
        let package = if self.package.declared(name).is_some() {
            self.package.clone()
        } else {
            Package::read(draft, &draft.location.root)?
        };
        Ok(package.declared(name).is_some().then_some(package))
    }

    /// The existing file that `specifier` loads when `importer` imports it.
    pub fn resolve_import(
        &self,
        draft: &Draft<'_>,
        importer: &Utf8Path,
        specifier: &str,
    ) -> Option<Utf8PathBuf> {
        find_script(draft, &self.import_path(importer, specifier)?)
    }

    /// The path that `specifier` spells when `importer` imports it, before any extension is tried.
    pub fn import_path(&self, importer: &Utf8Path, specifier: &str) -> Option<Utf8PathBuf> {
        let specifier = specifier.split('?').next()?;
        if specifier.starts_with('.') {
            return Some(paths::join(importer.parent()?, specifier));
        }
        let from_base = || Some(paths::join(self.base_url.as_ref()?, specifier));
        self.aliases.resolve(specifier).or_else(from_base)
    }

    /// Lets imports of the package in `dir` resolve to its sources, as they do for any member of a workspace.
    pub fn learn_package(&mut self, dir: &Utf8Path, manifest: &Value) {
        let Some(name) = manifest["name"].as_str() else { return };
        let mappings = &mut self.aliases.mappings;
        match &manifest["exports"] {
            Value::Null => {
                mappings.push(Mapping::probing(&format!("{name}/*"), &dir.join("*")));
                let main = manifest["main"].as_str().map(|it| it.trim_start_matches("./"));
                let entry = main.map(|path| Value::from(format!("./{path}")));
                mappings.extend(Mapping::of_manifest(&entry.unwrap_or_default(), name, dir));
            }
            exports => mappings.extend(Mapping::of_manifest(exports, name, dir)),
        }
    }

    /// Whether `specifier` names a file of the project, and not a package.
    pub fn is_aliased(&self, specifier: &str) -> bool {
        self.aliases.resolve(specifier).is_some()
    }

    pub fn alias_of_folder(&self, folder: &Utf8Path) -> Option<String> {
        let specifier = self
            .aliases
            .specifier(&folder.join("probe.tsx"))
            .or_else(|| self.aliases.specifier(&folder.join("probe.ts")))?;
        Some(without_script_extension(&specifier).strip_suffix("/probe")?.to_owned())
    }

    /// Whether `specifier`, which leads to a file, does so from the project's own files too.
    pub(crate) fn may_write(&self, specifier: &str) -> bool {
        !self.cannot_import_itself || self.package.manifest["name"] != split_specifier(specifier).0
    }

    /// The settings may name a member of the workspace, as in `@acme/ui/components`, or the package itself.
    fn add_workspace_aliases(&mut self, draft: &Draft<'_>) {
        let aliases = self
            .existing_settings()
            .filter_map(|settings| settings.json["aliases"].as_object())
            .flat_map(|aliases| aliases.values());
        let unresolved = aliases
            .filter_map(Value::as_str)
            .filter(|alias| self.aliases.folder(alias).is_none() && !self.is_aliased(alias));
        let names: indexmap::IndexSet<String> =
            unresolved.map(|alias| split_specifier(alias).0.to_owned()).collect();
        let Package { dir, manifest, workspace, .. } = &self.package;
        let is_own = |name: &String| manifest["name"] == *name;
        let member = |name: &String| match is_own(name) {
            true => Some((dir.clone(), manifest.clone())),
            false => workspace.as_ref()?.member(draft, name),
        };
        let members: Vec<_> = names.iter().filter_map(member).collect();
        self.cannot_import_itself = names.iter().any(is_own) && manifest["exports"].is_null();
        members.iter().for_each(|(dir, manifest)| self.learn_package(dir, manifest));
    }
}

/// `path`, or the script or folder index that an import of it finds.
pub fn find_script(draft: &Draft<'_>, path: &Utf8Path) -> Option<Utf8PathBuf> {
    import_candidates(path).find(|candidate| draft.is_file(candidate))
}

/// The files that an import of `path` tries, in order.
pub fn import_candidates(path: &Utf8Path) -> impl Iterator<Item = Utf8PathBuf> {
    let stem = without_script_extension(path.as_str());
    let probes = [".", "/index."].into_iter().flat_map(move |joint| {
        SCRIPT_EXTENSIONS.into_iter().map(move |extension| [stem, joint, extension].concat().into())
    });
    std::iter::once(path.to_owned()).chain(probes)
}
