//! The modules that a description reads: the project's own files, else the registry's, and packages' declarations.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};

use camino::{Utf8Path, Utf8PathBuf};
use wensity_project::{Package, declaration_file, installed_package};
use wensity_source::conflicts::{Side, take};
use wensity_source::parse::{SyntaxError, is_script};
use wensity_source::props::Module;

use crate::imports::{Resolver, Target};
use crate::snapshot::Snapshot;

/// Far more than the types of any one item lead to.
const MAX_MODULES: usize = 2000;

/// A script of a downloaded item.
pub(super) struct Offered<'a> {
    /// Where it is, or would be installed.
    pub path: Utf8PathBuf,
    /// Its path in the registry.
    pub name: &'a str,
    pub source: &'a str,
    /// The file at `path` is the project's version of it, and no namesake from another item.
    pub is_in_project: bool,
    /// The project has it as JavaScript, with nothing changed, so the registry's types still hold.
    pub is_only_untyped: bool,
}

pub(super) struct Modules<'a> {
    pub snapshot: &'a Snapshot<'a>,
    pub offered: Vec<Offered<'a>>,
    resolver: RefCell<Resolver<'a>>,
    by_path: RefCell<HashMap<Utf8PathBuf, Result<Module, SyntaxError>>>,
    /// By the importer's folder and the specifier.
    by_import: RefCell<HashMap<(String, String), Option<Module>>>,
    /// The packages whose types were wanted, and which are not in `node_modules`.
    pub absent_packages: RefCell<BTreeSet<String>>,
}

impl<'a> Modules<'a> {
    pub(super) fn new(snapshot: &'a Snapshot<'a>, offered: Vec<Offered<'a>>) -> Self {
        Self {
            snapshot,
            offered,
            resolver: RefCell::new(Resolver::without_search(snapshot)),
            by_path: RefCell::default(),
            by_import: RefCell::default(),
            absent_packages: RefCell::default(),
        }
    }

    pub(super) fn offered_at(&self, path: &Utf8Path) -> Option<&Offered<'a>> {
        self.offered.iter().find(|it| it.path == path)
    }

    /// The module that an import of `path` would get. `None` if there is no such file.
    pub(super) fn at(&self, path: &Utf8Path) -> Option<Result<Module, SyntaxError>> {
        if let Some(known) = self.by_path.borrow().get(path) {
            return Some(known.clone());
        }
        if self.by_path.borrow().len() >= MAX_MODULES || !is_script(path.as_str()) {
            return None;
        }
        let module = match self.offered_at(path) {
            Some(offered) if !offered.is_in_project || offered.is_only_untyped => offered.module(),
            _ => {
                let bytes = self.snapshot.draft.read_source(path)?;
                Module::read(path.as_str(), &take(&String::from_utf8_lossy(&bytes), Side::Ours))
            }
        };
        self.by_path.borrow_mut().insert(path.to_owned(), module.clone());
        Some(module)
    }

    pub(super) fn import(&self, importer: &Module, specifier: &str) -> Option<Module> {
        let from = Utf8Path::new(importer.path());
        let key = (from.parent()?.to_string(), specifier.to_owned());
        if let Some(known) = self.by_import.borrow().get(&key) {
            return known.clone();
        }
        let module = self.locate(importer, specifier).and_then(|path| self.at(&path)?.ok());
        self.by_import.borrow_mut().insert(key, module.clone());
        module
    }

    fn locate(&self, importer: &Module, specifier: &str) -> Option<Utf8PathBuf> {
        let draft = &self.snapshot.draft;
        let from = Utf8Path::new(importer.path());
        if importer.is_of_a_package() {
            return declaration_file(draft, from, specifier);
        }
        let mut resolver = self.resolver.borrow_mut();
        let package = resolver.package_of(from);
        if let Target::File(path) = &*resolver.resolve(&package, from, specifier) {
            return Some(path.clone());
        }
        if !is_package(self.snapshot, specifier) {
            let mut others = self
                .offered
                .iter()
                .filter(|it| it.path.with_extension("") != from.with_extension(""));
            return others
                .find(|it| Module::is_named_by(it.name, specifier))
                .map(|it| it.path.clone());
        }
        let name = Package::name_in(specifier);
        if installed_package(draft, from, name).is_none() {
            self.absent_packages.borrow_mut().insert(name.to_owned());
        }
        declaration_file(draft, from, specifier)
    }
}

impl Offered<'_> {
    /// The registry's version, in the place that it would have.
    pub(super) fn module(&self) -> Result<Module, SyntaxError> {
        let language = Utf8Path::new(self.name).extension().unwrap_or("tsx");
        Module::read(self.path.with_extension(language).as_str(), self.source)
    }
}

/// Whether `specifier` names a package, and no file of the project or of a registry.
pub(super) fn is_package(snapshot: &Snapshot<'_>, specifier: &str) -> bool {
    let is_local = specifier.starts_with(['.', '/', '~', '#'])
        || ["@/", "src/", "registry/"].iter().any(|root| specifier.starts_with(root));
    !(is_local || specifier.contains(':') || snapshot.project.is_aliased(specifier))
}
