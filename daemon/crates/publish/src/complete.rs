//! One item, with its files' text and with all that they need and its author has not listed.

use foldhash::{HashMap, HashSet};
use indexmap::IndexMap;
use serde_json::{Map, Value};
use wensity_base::{limits, suggest};
use wensity_registry::{Address, SHADCN};
use wensity_source::script;

use crate::folder::Refusal;
use crate::manifest::{ListedItem, Manifest};
use crate::modules::{Link, Module, Modules, Need};
use crate::naming::{Naming, Written, is_shadcn_item};
use crate::placement::{HELPER, ItemFile, last_part, stem};
use crate::styles::{self, Token};
use crate::{Fault, Severity};

/// What a file costs beside its text, so that the limit on bytes bounds the number of files too.
const FILE_OVERHEAD: usize = 256;
/// Suggestions compare a name with every other, so a registry that is larger gets none.
const MAX_ITEMS_FOR_SUGGESTIONS: usize = 1_000;

pub struct BuiltItem {
    pub name: String,
    pub additions: Vec<Addition>,
    pub(crate) position: usize,
    /// All but its files and its `registryDependencies`.
    pub(crate) fields: Map<String, Value>,
    pub(crate) files: Vec<(ItemFile, String)>,
    pub(crate) dependencies: Vec<Dependency>,
    pub(crate) bytes: usize,
}

#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Addition {
    pub kind: AdditionKind,
    pub value: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum AdditionKind {
    Package,
    Item,
    File,
    Variable,
    /// Keyframes, a utility, the rules of a class, or an entry of a Tailwind v3 config.
    Rule,
    /// An import that was respelled, since it would not resolve after an install.
    Import,
    /// A `target` for a listed file, which would land in the wrong folder without one.
    Target,
}

/// An entry of `registryDependencies`.
pub(crate) struct Dependency {
    /// `None` for one that was added.
    pub written: Option<String>,
    pub name: String,
    pub is_own: bool,
}

/// `None` if a fault keeps the item from being built.
pub(crate) fn complete(
    manifest: &Manifest,
    naming: &Naming,
    modules: &Modules,
    position: usize,
    faults: &mut Vec<Fault>,
) -> Option<BuiltItem> {
    let listed = &manifest.items[position];
    let item = BuiltItem {
        name: listed.name.clone(),
        additions: Vec::new(),
        position,
        fields: listed.fields.clone(),
        files: Vec::new(),
        dependencies: Vec::new(),
        bytes: 0,
    };
    let specs = listed.texts("dependencies").chain(listed.texts("devDependencies"));
    let mut completer = Completer {
        manifest,
        naming,
        modules,
        listed,
        faults,
        item,
        is_sound: listed.is_sound,
        files: IndexMap::new(),
        packages: specs.map(|(_, spec)| package_name(spec).to_owned()).collect(),
        dependencies: HashMap::default(),
    };
    completer.read_dependencies();
    completer.read_files();
    completer.supply_styles();
    completer.is_sound.then_some(completer.item)
}

struct Completer<'a> {
    manifest: &'a Manifest,
    naming: &'a Naming,
    modules: &'a Modules,
    listed: &'a ListedItem,
    faults: &'a mut Vec<Fault>,
    item: BuiltItem,
    is_sound: bool,
    /// The item's files so far, by the path that they are read from.
    files: IndexMap<&'a str, (&'a ItemFile, &'a Module)>,
    /// The names of its npm packages.
    packages: HashSet<String>,
    /// The position of each of its dependencies, by name.
    dependencies: HashMap<String, usize>,
}

impl<'a> Completer<'a> {
    fn read_dependencies(&mut self) {
        for (position, text) in self.listed.texts("registryDependencies") {
            let written = Written::parse(text);
            let exists = self.naming.positions.contains_key(written.name);
            let is_own_form = self.naming.is_own_form(&written);
            let mut refuse = |message: &str, hint: &str| {
                let pointer = format!("/registryDependencies/{position}");
                self.faults.push(self.manifest.fault(
                    self.listed,
                    &pointer,
                    Severity::Install,
                    message,
                    hint,
                ));
            };
            let names = self.naming.positions.keys().map(String::as_str);
            let is_unknown_bare = text == written.name && !is_shadcn_item(text);
            let may_be_mistyped = !exists && (is_own_form || is_unknown_bare);
            let close = (may_be_mistyped && names.len() <= MAX_ITEMS_FOR_SUGGESTIONS)
                .then(|| suggest(written.name, names));
            let hint = close.unwrap_or_default().first().map(|it| format!("did you mean `{it}`?"));
            if let Err(error) = Address::parse(text, SHADCN, "/".into()) {
                refuse(&error.message, error.hints.first().map_or("", String::as_str));
            // A bare name that is unlike every sibling's may be one of shadcn's blocks.
            } else if !exists && (is_own_form || hint.is_some()) {
                refuse(
                    &format!("it needs `{text}`, which this registry does not have"),
                    hint.as_deref().unwrap_or("add that item, or take it out here"),
                );
            }
            let name = written.name.to_owned();
            self.dependencies.insert(name.clone(), self.item.dependencies.len());
            self.item.dependencies.push(Dependency {
                written: Some(text.to_owned()),
                name,
                is_own: exists && is_own_form,
            });
            if exists && !is_shadcn_item(written.name) {
                self.claim_bare_dependency(written.name);
            }
        }
    }

    /// To shadcn a bare name means its own item, and an author who means the sibling seldom knows that.
    fn claim_bare_dependency(&mut self, name: &str) {
        let dependency = &mut self.item.dependencies[self.dependencies[name]];
        if !dependency.is_own
            && dependency.written.as_deref() == Some(name)
            && name != self.item.name
        {
            dependency.is_own = true;
            self.note(AdditionKind::Item, self.naming.address(name));
        }
    }

    fn read_files(&mut self) {
        for (position, file) in &self.listed.files {
            let is_written = self.listed.written["files"][*position].get("target").is_some();
            if let Some(target) = file.target.as_ref().filter(|_| !is_written) {
                self.note(AdditionKind::Target, format!("{} at {target}", file.path));
            }
            match &self.modules.by_path[&file.path] {
                Ok(module) => drop(self.files.insert(&file.path, (file, module))),
                Err(refusal) => self.refuse(
                    &format!("/files/{position}/path"),
                    &format!("`{}` {refusal}", file.path),
                    refusal.hint(),
                ),
            }
        }
        // Following an import may add a file.
        while let Some((&path, &(file, module))) = self.files.get_index(self.item.files.len()) {
            let mut respelled = HashMap::default();
            for link in &module.links {
                let specifier = self.follow(path, file, link);
                if let Some(new) = specifier
                    && respelled.insert(link.specifier.as_str(), new.clone()).is_none()
                {
                    self.note(AdditionKind::Import, format!("{} → {new}", link.specifier));
                }
            }
            let text = if respelled.is_empty() {
                module.text.clone()
            } else {
                let mut rewrite =
                    |import: &script::Import| respelled.get(import.specifier.as_str()).cloned();
                script::transform(path, &module.text, &script::Settings::default(), &mut rewrite)
                    .text
            };
            self.item.bytes += text.len() + FILE_OVERHEAD;
            self.item.files.push((file.clone(), text));
            if let Err(error) = limits::ITEM_BYTES.check(self.item.bytes, "it") {
                return self.refuse("", &error.message, "split it into several items");
            }
        }
    }

    /// Supplies what `link` needs, and gives the specifier that it must have, if that is another.
    fn follow(&mut self, path: &str, importer: &ItemFile, link: &'a Link) -> Option<String> {
        let specifier = link.specifier.as_str();
        // Another registry's item of that name has the file, wherever the author keeps a copy.
        let name = last_part(stem(specifier));
        let is_foreign =
            self.dependencies.get(name).is_some_and(|at| !self.item.dependencies[*at].is_own);
        let (problem, hint) = match &link.need {
            Need::Helper => {
                let is_usual = specifier.starts_with("@/") && specifier.ends_with(HELPER);
                return (!is_usual).then(|| format!("@/{HELPER}"));
            }
            Need::Listed(path) => {
                return self.supply_listed(path)?.specifier_from(importer, specifier);
            }
            Need::Shadcn(name) => {
                self.depend_on(name, false);
                let folder = if name.starts_with("use-") { "hooks" } else { "components/ui" };
                let place = format!("{folder}/{name}.tsx");
                return ItemFile::landing_at(&place, &place).specifier_from(importer, specifier);
            }
            Need::Unlisted(..) | Need::Refused(_)
                if is_foreign && !specifier.starts_with('.') && name != "utils" =>
            {
                return None;
            }
            Need::Unlisted(path, file) => match self.pack(path, file) {
                Ok(()) => return file.specifier_from(importer, specifier),
                Err(refusal) => (refusal.to_string(), refusal.hint()),
            },
            Need::Package(package) => {
                self.add_package("dependencies", &package.name, &package.spec);
                let is_typed = path.ends_with(".ts") || path.ends_with(".tsx");
                if let Some((name, spec)) = package.types.as_ref().filter(|_| is_typed) {
                    self.add_package("devDependencies", name, spec);
                }
                return None;
            }
            Need::Undeclared(name) | Need::Unpublished(name) if self.packages.contains(name) => {
                return None;
            }
            Need::Undeclared(_) => (
                "is no package of `package.json`, and no alias".to_owned(),
                "install the package, or name it in the item's `dependencies`",
            ),
            Need::Unpublished(_) => (
                "is a package of your workspace, a file or a URL".to_owned(),
                "list its files in an item, or name a published version in the item's `dependencies`",
            ),
            Need::Refused(Refusal::Absent) => (
                "leads to no file".to_owned(),
                "mend the import, or name the item that has the file in `registryDependencies`",
            ),
            Need::Refused(refusal) => (refusal.to_string(), refusal.hint()),
        };
        self.faults.push(Fault {
            file: path.to_owned(),
            line: link.line,
            message: format!(
                "the import `{specifier}` would not resolve after an install: it {problem}"
            ),
            hint: hint.to_owned(),
            severity: Severity::Install,
        });
        None
    }

    /// Makes sure that the file at `path`, which some item lists, is installed with this one.
    fn supply_listed(&mut self, path: &'a String) -> Option<&'a ItemFile> {
        if let Some((file, _)) = self.files.get(path.as_str()) {
            return Some(file);
        }
        let (position, file) = &self.modules.owners[path];
        let owner = &self.manifest.items[*position];
        let has_it = |dependency: &Dependency| {
            self.naming
                .positions
                .get(&dependency.name)
                .is_some_and(|at| self.modules.listed.contains(&(*at, path.clone())))
        };
        let is_named_for_it = last_part(&owner.name) == last_part(stem(path));
        // A block is a whole page, which nobody wants for the sake of one of its parts.
        let is_part = owner.kind() == "registry:block" && owner.files.len() > 1 && !is_named_for_it;
        if self.dependencies.contains_key(&owner.name) {
            self.claim_bare_dependency(&owner.name);
        } else if *position == self.item.position || self.declared_dependencies().any(has_it) {
        } else if is_part {
            self.pack(path, file).ok()?;
        } else {
            self.depend_on(&owner.name, true);
        }
        Some(file)
    }

    fn declared_dependencies(&self) -> impl Iterator<Item = &Dependency> {
        self.item.dependencies.iter().take_while(|dependency| dependency.written.is_some())
    }

    fn pack(&mut self, path: &'a String, file: &'a ItemFile) -> Result<(), Refusal> {
        let module = self.modules.by_path[path].as_ref().map_err(|refusal| *refusal)?;
        if !self.files.contains_key(path.as_str()) {
            self.files.insert(path, (file, module));
            self.note(
                AdditionKind::File,
                if file.path == *path { path.clone() } else { format!("{path} as {}", file.path) },
            );
        }
        Ok(())
    }

    fn depend_on(&mut self, name: &str, is_own: bool) {
        if !self.dependencies.contains_key(name) {
            self.dependencies.insert(name.to_owned(), self.item.dependencies.len());
            self.item.dependencies.push(Dependency {
                written: None,
                name: name.to_owned(),
                is_own,
            });
            self.note(
                AdditionKind::Item,
                if is_own { self.naming.address(name) } else { format!("{SHADCN}/{name}") },
            );
        }
    }

    fn add_package(&mut self, field: &str, name: &str, spec: &str) {
        if self.packages.insert(name.to_owned()) {
            let specs = self.item.fields.entry(field).or_insert_with(|| Value::Array(Vec::new()));
            specs.as_array_mut().into_iter().for_each(|specs| specs.push(spec.into()));
            self.note(AdditionKind::Package, spec.to_owned());
        }
    }

    fn supply_styles(&mut self) {
        if self.files.values().all(|(_, module)| module.tokens.is_empty()) {
            return;
        }
        let own = self.item.dependencies.iter().filter(|dependency| dependency.is_own);
        let own =
            own.map(|dependency| &self.manifest.items[self.naming.positions[&dependency.name]]);
        let mut declared: HashSet<Token> =
            own.chain([self.listed]).flat_map(|item| styles::declared_in(&item.fields)).collect();
        let mut is_declared = |token: &Token| !declared.insert(token.clone());
        for (_, module) in self.files.values() {
            for (package, token) in module
                .package
                .iter()
                .flat_map(|it| module.tokens.iter().map(move |token| (it, token)))
            {
                package.theme.supply(token, &mut self.item, &mut is_declared);
            }
        }
    }

    fn note(&mut self, kind: AdditionKind, value: String) {
        self.item.additions.push(Addition { kind, value });
    }

    fn refuse(&mut self, pointer: &str, message: &str, hint: &str) {
        self.is_sound = false;
        let severity = Severity::Item(self.item.name.clone());
        self.faults.push(self.manifest.fault(self.listed, pointer, severity, message, hint));
    }
}

/// `@scope/name` of `@scope/name@^1`, and of the import path `@scope/name/react`.
fn package_name(spec: &str) -> &str {
    let name = spec.match_indices('@').find(|(at, _)| *at > 0).map_or(spec, |(at, _)| &spec[..at]);
    wensity_project::Package::name_in(name.trim())
}
