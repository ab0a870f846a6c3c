//! The author's packages: what an import means in each, and which stylesheet goes with it.

use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};
use foldhash::HashMap;
use indexmap::IndexSet;
use serde_json::Value;
use wensity_base::{Error, Result};
use wensity_project::{Family, Layout, Package, Project, find_script, is_framework, is_given};

use crate::Folder;
use crate::styles::Theme;

/// A range that starts so names something on the author's machine.
const LOCAL_RANGES: [&str; 6] = ["workspace:", "file:", "link:", "portal:", "catalog:", "."];

const MAX_RANGE_BYTES: usize = 256;

pub(crate) struct AuthorPackage {
    pub project: Project,
    pub layout: Layout,
    pub theme: Theme,
    /// The workspace's root, whose dependencies every member can import.
    root: Package,
}

/// What a specifier leads to in the author's project.
#[derive(Clone)]
pub(crate) enum Meaning {
    File(Utf8PathBuf),
    Package(NpmPackage),
    /// Node or the framework has it.
    Given,
    /// A path or an alias that leads to no file.
    NoFile,
    Undeclared(String),
    Unpublished(String),
}

#[derive(Clone)]
pub(crate) struct NpmPackage {
    pub name: String,
    /// With its range.
    pub spec: String,
    /// The name and the spec of its `@types` package.
    pub types: Option<(String, String)>,
}

pub(crate) struct Packages<'a> {
    folder: &'a Folder<'a>,
    /// The folder and the manifest of each package that has a listed file. Their imports of each other are local.
    members: Vec<(Utf8PathBuf, Value)>,
    known: HashMap<Utf8PathBuf, Result<Arc<AuthorPackage>>>,
    /// By a package's folder and a specifier that is not relative.
    meanings: HashMap<(Utf8PathBuf, String), Meaning>,
}

impl<'a> Packages<'a> {
    pub(crate) fn new(folder: &'a Folder<'a>, listed: &[Utf8PathBuf]) -> Self {
        let folders: IndexSet<&Utf8Path> = listed.iter().filter_map(|file| file.parent()).collect();
        let folders: IndexSet<&Utf8Path> =
            folders.into_iter().map(|it| package_above(folder, it)).collect();
        let member = |dir: &Utf8Path| {
            Some((dir.to_owned(), folder.draft.json(&dir.join("package.json")).ok()??))
        };
        let members = folders.into_iter().filter_map(member).collect();
        Self { folder, members, known: HashMap::default(), meanings: HashMap::default() }
    }

    /// The package that `file` belongs to.
    pub(crate) fn of(&mut self, file: &Utf8Path) -> Result<Arc<AuthorPackage>> {
        let dir = package_above(self.folder, file.parent().unwrap_or(file));
        if !self.known.contains_key(dir) {
            self.known.insert(dir.to_owned(), self.read(dir).map(Arc::new));
        }
        self.known[dir].clone()
    }

    /// Why some packages' settings or stylesheets could not be read.
    pub(crate) fn errors(&self) -> impl Iterator<Item = &Error> {
        self.known.values().filter_map(|package| package.as_ref().err())
    }

    fn read(&self, dir: &Utf8Path) -> Result<AuthorPackage> {
        let draft = self.folder.draft;
        let mut project = Project::read(draft, dir)?;
        self.members.iter().for_each(|(dir, manifest)| project.learn_package(dir, manifest));
        let layout = project.layout(draft, Family::Shadcn);
        let theme = Theme::read(self.folder, &project, &layout)?;
        Ok(AuthorPackage {
            project,
            layout,
            theme,
            root: Package::read(draft, &draft.location.root)?,
        })
    }

    pub(crate) fn meaning(
        &mut self,
        package: &AuthorPackage,
        importer: &Utf8Path,
        specifier: &str,
    ) -> Meaning {
        if specifier.starts_with('.') {
            let file = package.project.resolve_import(self.folder.draft, importer, specifier);
            return file.map_or(Meaning::NoFile, Meaning::File);
        }
        let key = (package.project.package.dir.clone(), specifier.to_owned());
        self.meanings
            .entry(key)
            .or_insert_with(|| package.meaning(self.folder, importer, specifier))
            .clone()
    }
}

/// The nearest folder with a `package.json`, from `start` up to the workspace's root; or else the registry's.
fn package_above<'p>(folder: &Folder<'p>, start: &'p Utf8Path) -> &'p Utf8Path {
    let mut above = start.ancestors().take_while(|it| it.starts_with(&folder.draft.location.root));
    above.find(|it| folder.draft.is_package(it)).unwrap_or(folder.root)
}

impl AuthorPackage {
    fn meaning(&self, folder: &Folder<'_>, importer: &Utf8Path, specifier: &str) -> Meaning {
        let Self { project, .. } = self;
        let path = specifier.split('?').next().unwrap_or_default();
        let name = Package::name_in(path);
        // `node:fs`, a URL, a virtual module, or a file that the app serves.
        if is_given(name) || is_framework(name) || name.contains([':', '$']) || name.is_empty() {
            return Meaning::Given;
        }
        // A repository of nothing but components may have no `tsconfig.json` to say what `@/` is.
        let below_alias = path.strip_prefix("@/").or(path.strip_prefix("~/"));
        let by_custom = || {
            let roots = [&*project.source_root, &project.package.dir, folder.root];
            roots.iter().find_map(|root| find_script(folder.draft, &root.join(below_alias?)))
        };
        let file = project.resolve_import(folder.draft, importer, specifier).or_else(by_custom);
        if let Some(file) = file.filter(|file| !file.iter().any(|part| part == "node_modules")) {
            return Meaning::File(file);
        }
        match self.spec(name) {
            Some(Some(spec)) => {
                let types = format!("@types/{}", name.trim_start_matches('@').replace('/', "__"));
                let types = self.spec(&types).flatten().map(|spec| (types, spec));
                Meaning::Package(NpmPackage { name: name.to_owned(), spec, types })
            }
            Some(None) => Meaning::Unpublished(name.to_owned()),
            None if below_alias.is_some() || name.starts_with('#') || project.is_aliased(path) => {
                Meaning::NoFile
            }
            None => Meaning::Undeclared(name.to_owned()),
        }
    }

    /// `None` if the package is not declared, and `Some(None)` if nobody else could install it.
    fn spec(&self, name: &str) -> Option<Option<String>> {
        let range = self.project.package.declared(name).or(self.root.declared(name))?.trim();
        // A URL may hold a secret.
        let is_private =
            range.contains("://") || LOCAL_RANGES.iter().any(|it| range.starts_with(it));
        Some(match range {
            _ if is_private || range.len() > MAX_RANGE_BYTES => None,
            "" | "*" | "latest" => Some(name.to_owned()),
            _ => Some(format!("{name}@{range}")),
        })
    }
}
