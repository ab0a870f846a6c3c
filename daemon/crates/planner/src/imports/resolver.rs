//! What a specifier in one of the user's files leads to.

use std::collections::BTreeSet;
use std::rc::Rc;

use camino::{Utf8Path, Utf8PathBuf};
use foldhash::{HashMap, HashSet};
use wensity_base::paths;
use wensity_project::{Family, Package, Project, import_candidates, without_script_extension};

use crate::snapshot::Snapshot;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Target {
    File(Utf8PathBuf),
    /// Any file below it: the specifier is a glob, or is put together when the code runs.
    Folder(Utf8PathBuf),
    Package(String),
    /// An alias that only a bundler knows, with the path that follows it.
    UnknownAlias(String),
    Nothing,
}

impl Target {
    pub(crate) fn may_be(&self, file: &Utf8Path) -> bool {
        match self {
            Self::File(path) => path.as_str() == file.as_str(),
            Self::Folder(folder) => file.starts_with(folder),
            Self::UnknownAlias(tail) => {
                let stem = without_script_extension(file.as_str());
                let stem = Utf8Path::new(stem.strip_suffix("/index").unwrap_or(stem));
                stem.ends_with(without_script_extension(tail))
            }
            Self::Package(_) | Self::Nothing => false,
        }
    }
}

/// A package of the workspace, with what its aliases and bare specifiers have been found to mean.
struct Member {
    project: Rc<Project>,
    targets: HashMap<String, Rc<Target>>,
}

pub(crate) struct Resolver<'a> {
    snapshot: &'a Snapshot<'a>,
    /// Every file of the workspace, so that most specifiers resolve without asking the disk.
    files: HashSet<String>,
    package_folders: Vec<Utf8PathBuf>,
    /// By the folder of a `package.json`.
    members: HashMap<String, Member>,
}

impl<'a> Resolver<'a> {
    pub(super) fn new(snapshot: &'a Snapshot<'a>, files: &[Utf8PathBuf]) -> Self {
        let manifests = files.iter().filter(|path| path.file_name() == Some("package.json"));
        Self {
            snapshot,
            files: files.iter().map(|path| path.as_str().to_owned()).collect(),
            package_folders: manifests.filter_map(|it| Some(it.parent()?.to_owned())).collect(),
            members: HashMap::default(),
        }
    }

    /// Knows the members of the workspace, and asks the disk for any other file. It is for a few files' imports.
    pub(crate) fn without_search(snapshot: &'a Snapshot<'a>) -> Self {
        let location = snapshot.context.location;
        let members = location.members(snapshot.context.files).unwrap_or_default();
        let manifests = members.iter().chain([location]).map(|it| it.dir.join("package.json"));
        Self::new(snapshot, &Vec::from_iter(BTreeSet::from_iter(manifests)))
    }

    /// The package in `folder`, whose aliases reach the other members too.
    pub(crate) fn project(&mut self, folder: &Utf8Path) -> Rc<Project> {
        self.member(folder).project.clone()
    }

    /// The folder of the nearest `package.json` above `file`.
    pub(crate) fn package_of(&self, file: &Utf8Path) -> Utf8PathBuf {
        let file_text = paths::text(file);
        let is_above = |folder: &&Utf8PathBuf| {
            file_text.strip_prefix(&*paths::text(folder)).is_some_and(|rest| rest.starts_with('/'))
        };
        let nearest =
            self.package_folders.iter().filter(is_above).max_by_key(|it| it.as_str().len());
        nearest.unwrap_or(&self.snapshot.context.location.dir).clone()
    }

    /// `package` is the importer's, from [`Self::package_of`].
    pub(crate) fn resolve(
        &mut self,
        package: &Utf8Path,
        importer: &Utf8Path,
        specifier: &str,
    ) -> Rc<Target> {
        if specifier.starts_with('.') {
            return Rc::new(self.look_up(&self.snapshot.project, importer, specifier));
        }
        if let Some(target) = self.member(package).targets.get(specifier) {
            return target.clone();
        }
        let project = self.member(package).project.clone();
        let target = Rc::new(self.look_up(&project, importer, specifier));
        self.member(package).targets.insert(specifier.to_owned(), target.clone());
        target
    }

    /// How `importer` would spell an import of `file`: by the alias of `written` if that reaches it, or else as an
    /// install would.
    pub(crate) fn specifier_like(
        &mut self,
        written: &str,
        importer: &Utf8Path,
        file: &Utf8Path,
    ) -> String {
        let project = self.member(&self.package_of(importer)).project.clone();
        let layout =
            project.layout(&self.snapshot.draft, Family::of(Some(project.default_registry())));
        let usual = project.specifier(&layout, importer, file);
        let alias =
            Package::name_in(written).trim_end_matches(|it| written.starts_with("@/") && it != '@');
        let by_own_alias = || {
            let folder = project
                .import_path(importer, &format!("{alias}/_"))
                .filter(|_| !alias.starts_with('.'))?;
            let below = paths::below(folder.parent().filter(|_| folder.ends_with("_"))?, file)?;
            Some(format!("{alias}/{}", without_script_extension(&below).trim_end_matches("/index")))
        };
        if usual.starts_with(&format!("{alias}/")) {
            usual
        } else {
            by_own_alias().unwrap_or(usual)
        }
    }

    fn member(&mut self, package: &Utf8Path) -> &mut Member {
        if !self.members.contains_key(package.as_str()) {
            let Snapshot { draft, project: own, .. } = self.snapshot;
            let other = (package != own.package.dir).then(|| Project::read(draft, package).ok());
            let mut project = other.flatten().unwrap_or_else(|| own.clone());
            for folder in self.package_folders.iter().filter(|_| self.package_folders.len() > 1) {
                let manifest = draft.json(&folder.join("package.json")).ok().flatten();
                project.learn_package(folder, &manifest.unwrap_or_default());
            }
            let member = Member { project: Rc::new(project), targets: HashMap::default() };
            self.members.insert(package.to_string(), member);
        }
        self.members.get_mut(package.as_str()).expect("it was just inserted")
    }

    fn look_up(&self, project: &Project, importer: &Utf8Path, specifier: &str) -> Target {
        let draft = &self.snapshot.draft;
        if let Some(open) = specifier.find('*').or(specifier.find("${")) {
            let probe = project.import_path(importer, &format!("{}_", &specifier[..open]));
            let folder = probe.as_deref().and_then(Utf8Path::parent).filter(|_| open > 0);
            return folder.map_or(Target::Nothing, |folder| Target::Folder(folder.to_owned()));
        }
        // `src="/src/main.tsx"` in a page starts at the project.
        let path = match specifier.strip_prefix('/') {
            Some(below) => Some(paths::join(&project.package.dir, below)),
            None => project.import_path(importer, specifier),
        };
        let file = path.and_then(|path| {
            let listed = import_candidates(&path).find(|it| self.files.contains(it.as_str()));
            // A file that the plan deletes, or that the user has moved, is still found, so that its importers can be named.
            let is_or_was_there = |it: &Utf8PathBuf| {
                draft.is_file(it) || draft.original(it).is_ok_and(|it| it.is_some())
            };
            let was_moved = |it: &Utf8PathBuf| {
                self.snapshot.moves.files.keys().any(|old| draft.absolute(old) == *it)
            };
            listed
                .or_else(|| draft.real(&import_candidates(&path).find(is_or_was_there)?).ok())
                .or_else(|| import_candidates(&path).find(was_moved))
        });
        let name = Package::name_in(specifier);
        let is_local = specifier.starts_with(['.', '/']) || project.is_aliased(specifier);
        let is_declared = || project.provider_of(draft, name).is_ok_and(|it| it.is_some());
        match (file, specifier.split_once('/')) {
            (Some(file), _) => Target::File(file),
            (None, _) if is_local => Target::Nothing,
            (None, Some((_, tail))) if !is_declared() => Target::UnknownAlias(tail.to_owned()),
            (None, _) => Target::Package(name.to_owned()),
        }
    }
}
