//! Whether each import leads somewhere, and whether what it leads to has what the importer takes from it.

use std::rc::Rc;

use camino::{Utf8Path, Utf8PathBuf};
use foldhash::HashSet;
use wensity_base::{RelPath, paths};
use wensity_project::{Package, Project, find_script, is_given, without_script_extension};
use wensity_source::script::is_script;
use wensity_source::summary::Feature;
use wensity_source::survey::Props;

use super::{Cause, Checker, Fault};
use crate::imports::from_root;

/// What TypeScript, a bundler or Metro tries after the usual extensions.
const OTHER_ENDINGS: &str = ".d.ts /index.d.ts .mjs .mts .cjs .cts .json .mdx .vue /index.mjs \
    /package.json .native.tsx .native.ts .web.tsx .web.ts .ios.tsx .android.tsx";
/// A build writes the modules whose specifiers have these.
const GENERATED: [&str; 5] = ["+types", ".gen", "generated", "/dist/", "/."];

#[derive(Debug, Clone)]
pub(super) enum Target {
    File(Utf8PathBuf),
    Nothing {
        expected: Utf8PathBuf,
        is_certain: bool,
    },
    Undeclared {
        folder: Utf8PathBuf,
        package: String,
        is_certain: bool,
    },
    /// A declared package, or something that only a bundler knows.
    Elsewhere,
}

/// Where an export is declared, after following every file that only passes it on.
enum Export {
    In { module: Utf8PathBuf, name: String },
    Absent,
    Unknown,
}

impl Checker<'_> {
    /// Of the modules that the file imports, only those that `is_wanted` accepts are opened.
    pub(crate) fn import_faults(
        &mut self,
        path: &RelPath,
        is_wanted: &dyn Fn(&Utf8Path) -> bool,
    ) -> Vec<Fault> {
        let file = self.snapshot.draft.absolute(path);
        let script = self.script(&file);
        let Some(survey) = script.as_ref().and_then(|it| it.survey.as_ref().ok()) else {
            return Vec::new();
        };
        let mut faults = Vec::new();
        let mut add = |fault: Fault, is_certain: bool| {
            faults.push(if is_certain { fault.certain() } else { fault });
        };
        for import in &survey.module.imports {
            match self.target(&file, &import.specifier) {
                Target::Nothing { expected, is_certain } => {
                    let name = format!("`{}`", import.specifier);
                    add(
                        Fault::new(path, import.line, Cause::NoFile { expected }, name),
                        is_certain,
                    );
                }
                Target::Undeclared { folder, package, is_certain } => {
                    let name = format!("`{package}`");
                    let cause = Cause::Undeclared { folder, package };
                    add(Fault::new(path, import.line, cause, name), is_certain);
                }
                Target::File(_) | Target::Elsewhere => {}
            }
        }
        for used in &survey.uses {
            let Target::File(module) = self.target(&file, &used.specifier) else { continue };
            let lacking = is_wanted(&module).then(|| self.lacking(module, &used.feature)).flatten();
            if let Some((module, feature)) = lacking {
                // Without types, a wrong prop only goes unheeded.
                let is_certain = matches!(feature, Feature::Export { .. })
                    || (is_typescript(&file) && is_typescript(&module));
                let name = feature.to_string();
                add(
                    Fault::new(path, used.line, Cause::NotOffered { module, feature }, name),
                    is_certain,
                );
            }
        }
        faults
    }

    /// The module that should have `feature` and does not, with the feature under that module's name for it.
    fn lacking(
        &mut self,
        module: Utf8PathBuf,
        feature: &Feature,
    ) -> Option<(Utf8PathBuf, Feature)> {
        let mut feature = feature.clone();
        let component = match &mut feature {
            Feature::Export { name } => {
                let export = self.export(&module, name, &mut HashSet::default());
                return matches!(export, Export::Absent).then_some((module, feature));
            }
            Feature::Prop { component, .. } | Feature::Variant { component, .. } => component,
            _ => return None,
        };
        let outer = component.find('.').unwrap_or(component.len());
        let Export::In { module, name } =
            self.export(&module, &component[..outer], &mut HashSet::default())
        else {
            return None;
        };
        component.replace_range(..outer, &name);
        let props = self.props_of(&module)?;
        let other = || Props::read(module.as_str(), &self.other_version(&module)?);
        props.refuses(&feature, other).then_some((module, feature))
    }

    fn export(&mut self, module: &Utf8Path, name: &str, seen: &mut HashSet<String>) -> Export {
        if !seen.insert(format!("{module} {name}")) {
            return Export::Absent;
        }
        let is_readable = is_script(module.as_str()) && !module.as_str().ends_with(".d.ts");
        let script = is_readable.then(|| self.script(module)).flatten();
        let Some(survey) = script.as_ref().and_then(|it| it.survey.as_ref().ok()) else {
            return Export::Unknown;
        };
        let mut follow = |specifier: &str, name: &str| match self.target(module, specifier) {
            Target::File(next) => self.export(&next, name, seen),
            _ => Export::Unknown,
        };
        if let Some(forward) = survey.forwards.iter().find(|it| it.name == name) {
            // The file that passes on what is not there has the fault.
            return match follow(&forward.specifier, &forward.original) {
                Export::Absent => Export::Unknown,
                found => found,
            };
        }
        if survey.module.exports.iter().any(|it| it == name) {
            return Export::In { module: module.to_owned(), name: name.to_owned() };
        }
        let mut result = if survey.has_hidden_exports { Export::Unknown } else { Export::Absent };
        for specifier in survey.module.star_exports.iter().filter(|_| name != "default") {
            match follow(specifier, name) {
                found @ Export::In { .. } => return found,
                Export::Unknown => result = Export::Unknown,
                Export::Absent => {}
            }
        }
        result
    }

    fn props_of(&mut self, module: &Utf8Path) -> Option<Rc<Props>> {
        if !self.props.contains_key(module) {
            let props = self.script(module).and_then(|it| Props::read(module.as_str(), &it.text));
            self.props.insert(module.to_owned(), props.map(Rc::new));
        }
        self.props[module].clone()
    }

    /// The registry's version of a file that the plan keeps, the old one of a file that it changes, or else the base.
    pub(super) fn other_version(&self, module: &Utf8Path) -> Option<String> {
        let path = from_root(self.snapshot, module)?;
        let planned = self.plan.and_then(|plan| plan.files().get(&path));
        match planned.filter(|file| file.current != file.proposed) {
            Some(file) => {
                let other = if file.is_written() { &file.current } else { &file.proposed };
                Some(String::from_utf8_lossy(other.as_ref()?).into_owned())
            }
            None => self.snapshot.base(&path, self.item_of(module)?.1.base),
        }
    }

    pub(super) fn target(&mut self, importer: &Utf8Path, specifier: &str) -> Target {
        let key = (importer.parent().unwrap_or(importer).to_string(), specifier.to_owned());
        if let Some(target) = self.targets.get(&key) {
            return target.clone();
        }
        let project = self.project_of(importer);
        let target = self.look_up(&project, importer, specifier);
        self.targets.insert(key, target.clone());
        target
    }

    fn look_up(&self, project: &Project, importer: &Utf8Path, specifier: &str) -> Target {
        let draft = &self.snapshot.draft;
        // `node:fs`, a URL, a loader or a query, which makes a module of another kind.
        if specifier.is_empty() || specifier.contains([':', '!', '?']) || specifier.starts_with('/')
        {
            return Target::Elsewhere;
        }
        let mapped = project.import_path(importer, specifier);
        let is_mapped = specifier.starts_with('.') || project.is_aliased(specifier);
        // A bundler may know an alias that no tsconfig has.
        let below_root = ["@/", "~/"].iter().find_map(|alias| specifier.strip_prefix(alias));
        let guessed =
            below_root.filter(|_| !is_mapped).map(|it| paths::join(&project.source_root, it));
        let is_guess = guessed.is_some();
        let Some(expected) = guessed.or(mapped) else { return self.package(project, specifier) };
        if let Some(file) = find_script(draft, &expected) {
            return Target::File(draft.real(&file).unwrap_or(file));
        }
        let is_bare = specifier.starts_with(|first: char| first.is_ascii_alphanumeric());
        let is_in_known_folder = expected.parent().is_some_and(|it| draft.is_directory(it));
        let is_package = !specifier.starts_with('.')
            && below_root.is_none()
            && (!is_mapped
                // A pattern such as `*` catches packages too, and a member may export what its build writes.
                || (is_bare && project.is_aliased("any-package"))
                || (!is_in_known_folder && self.is_provided(project, Package::name_in(specifier))));
        if is_package {
            return self.package(project, specifier);
        }
        let stem = without_script_extension(expected.as_str());
        let stem = stem.trim_end_matches(".mjs").trim_end_matches(".cjs");
        let has_ending = |ending: &str| draft.is_file(format!("{stem}{ending}").as_str().into());
        let named = specifier.trim_start_matches(['.', '/']);
        if OTHER_ENDINGS.split(' ').any(has_ending) || GENERATED.iter().any(|it| named.contains(it))
        {
            return Target::Elsewhere;
        }
        Target::Nothing { expected, is_certain: !is_guess }
    }

    fn package(&self, project: &Project, specifier: &str) -> Target {
        let draft = &self.snapshot.draft;
        let name = Package::name_in(specifier);
        let folder = &project.package.dir;
        let settings = project.shadcn.iter().chain(&project.wensity);
        let mut aliases = settings.filter_map(|it| it.json["aliases"].as_object()).flatten();
        let is_alias = specifier.starts_with(['#', '$', '~'])
            || aliases
                .any(|(_, alias)| alias.as_str().is_some_and(|it| Package::name_in(it) == name));
        if is_alias || project.package.manifest.is_null() || self.is_provided(project, name) {
            return Target::Elsewhere;
        }
        let stores = folder.ancestors().map(|above| above.join("node_modules"));
        let stores: Vec<Utf8PathBuf> = stores.filter(|it| draft.is_directory(it)).collect();
        // A package manager may have put another package's dependency within reach.
        if stores.iter().any(|store| draft.is_directory(&store.join(name))) {
            return Target::Elsewhere;
        }
        let is_certain = stores.iter().any(|store| store.starts_with(&draft.location.root));
        Target::Undeclared { folder: folder.clone(), package: name.to_owned(), is_certain }
    }

    fn is_provided(&self, project: &Project, name: &str) -> bool {
        let package = &project.package;
        let is_declared = |name: &str| {
            package.declared(name).is_some()
                || self.plan.is_some_and(|plan| plan.packages.is_wanted(&package.dir, name))
                || project.provider_of(&self.snapshot.draft, name).is_ok_and(|it| it.is_some())
        };
        is_given(name)
            || package.manifest["name"] == name
            || is_declared(name)
            || is_declared(&format!("@types/{}", name.trim_start_matches('@').replace('/', "__")))
    }
}

fn is_typescript(path: &Utf8Path) -> bool {
    matches!(path.extension(), Some("ts" | "tsx" | "mts" | "cts"))
}
