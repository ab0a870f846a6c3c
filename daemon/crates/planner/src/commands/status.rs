//! `wensity status`: installed items against their record, offline.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use wensity_base::{Code, Error, ItemId, RelPath, Result, paths};
use wensity_project::record::{Bases, FILE_NAME, ItemRecord, Ownership};
use wensity_project::{Installer, Location, Package};
use wensity_source::conflicts::{self, Conflict};

use super::advice::{self, Advice};
use crate::imports::{ImportIndex, imports_package, unused_items};
use crate::packages::{Packages, Section, Spec};
use crate::snapshot::{LocalState, Members, Snapshot};
use crate::wording::{counted, listed};
use crate::{Command, Context};

/// The worst of an item's files is the item's.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum FileState {
    Clean,
    Modified,
    Missing,
    Conflicted,
}

pub struct ItemStatus {
    pub id: String,
    pub state: FileState,
    pub files: Vec<(RelPath, FileState)>,
}

/// Packages that installed items need and no `package.json` declares.
pub struct MissingPackages {
    pub packages: Vec<String>,
    pub commands: Vec<Command>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum StatusScope {
    All,
    /// Only the items that none of the user's code reaches.
    Unused,
}

#[non_exhaustive]
pub struct ProjectStatus {
    pub location: Location,
    pub items: Vec<ItemStatus>,
    pub missing: MissingPackages,
    /// For each file that the user has moved by hand, its path in the lockfile.
    pub moved_from: BTreeMap<RelPath, RelPath>,
    /// Of each file that has conflict markers.
    pub conflicts: BTreeMap<RelPath, Vec<Conflict>>,
    /// The modified files whose differences may be missed fixes, and not edits.
    pub of_unknown_version: BTreeSet<RelPath>,
    pub advice: Vec<Advice>,
}

pub fn status(context: &Context<'_>) -> Result<(Vec<ItemStatus>, MissingPackages)> {
    let status = project_status(&Snapshot::read(context)?, StatusScope::All)?;
    Ok((status.items, status.missing))
}

/// The status of each project that [`covered_projects`] names, and what is wrong with the record itself.
pub fn workspace_status(
    context: &Context<'_>,
    scope: StatusScope,
) -> Result<(Vec<ProjectStatus>, Vec<Error>)> {
    let mut projects = Vec::new();
    let mut problems = Vec::new();
    let mut lost_bases = BTreeSet::new();
    let own = Snapshot::read(context)?;
    let (locations, folderless) = covered(&own)?;
    for location in locations {
        let member_context = context.at(&location);
        let member =
            (location != *context.location).then(|| Snapshot::read(&member_context)).transpose()?;
        let snapshot = member.as_ref().unwrap_or(&own);
        lost_bases.extend(files_without_base(snapshot).map(|path| own.shown(path)));
        projects.push(project_status(snapshot, scope)?);
    }
    if own.stored.has_conflict_markers {
        problems.push(markers_in_lockfile());
    }
    if !lost_bases.is_empty() {
        problems.push(lost_bases_of(&Vec::from_iter(lost_bases)));
    }
    problems.extend(folderless);
    Ok((projects, problems))
}

pub(super) fn markers_in_lockfile() -> Error {
    Error::new(Code::LockfileInvalid, format!("`{FILE_NAME}` has git's conflict markers"))
        .hint("`wensity update` writes it again with the items of both sides; then `git add` it")
}

pub(super) fn lost_bases_of(files: &[String]) -> Error {
    let files = listed(files);
    Error::new(Code::LockfileInvalid, format!("`.wensity/base` lacks its copy of {files} as installed, which an update needs to keep your edits"))
        .hint("whoever installed or updated it can `git add .wensity/base`; `wensity update` also gets it again, unless the registry has changed a file that you edited")
}

/// The projects that a report is about: at a workspace's root each one that has items, and else the caller's.
/// With them, a problem for each record whose project is gone.
pub fn covered_projects(context: &Context<'_>) -> Result<(Vec<Location>, Vec<Error>)> {
    covered(&Snapshot::read(context)?)
}

pub(super) fn covered(own: &Snapshot<'_>) -> Result<(Vec<Location>, Vec<Error>)> {
    let location = own.context.location;
    let mut projects = vec![location.clone()];
    // Inside an app that has its items, the others' records are no concern.
    if own.key != "." && !own.items().is_empty() {
        return Ok((projects, Vec::new()));
    }
    let Members { with_items, deleted_keys } = own.members()?;
    projects.extend(with_items.into_iter().filter(|_| own.key == "."));
    let problems = deleted_keys.iter().map(|key| {
        let items = counted(own.record.items(key).len(), "item");
        Error::new(Code::LockfileInvalid, format!("`{FILE_NAME}` has {items} in `{key}`, and there is no such project"))
            .hint("if the app is gone for good, `wensity remove --unused` at the workspace's root drops its record")
    });
    Ok((projects, problems.collect()))
}

fn project_status(snapshot: &Snapshot<'_>, scope: StatusScope) -> Result<ProjectStatus> {
    let unused = (scope == StatusScope::Unused && !snapshot.items().is_empty())
        .then(|| unused_items(snapshot, &ImportIndex::build_with_tokens(snapshot)));
    let is_listed = |id: &ItemId| unused.as_ref().is_none_or(|unused| unused.contains(id));
    let mut items = Vec::new();
    let mut seen: HashMap<&RelPath, FileState> = HashMap::new();
    for (id, item) in snapshot.items().iter().filter(|(id, _)| is_listed(id)) {
        let mut files = Vec::new();
        for (path, record) in &item.files {
            if !seen.contains_key(path) {
                seen.insert(path, FileState::of(snapshot.local_state(path, record.base)?));
            }
            files.push((path.clone(), seen[path]));
        }
        let state = files.iter().map(|(_, state)| *state).max().unwrap_or(FileState::Clean);
        items.push(ItemStatus { id: id.to_string(), state, files });
    }
    let mut conflicts = BTreeMap::new();
    let mut of_unknown_version = advice::files_of_unknown_version(snapshot)?;
    of_unknown_version.retain(|path| seen.contains_key(path));
    let untracked =
        (scope == StatusScope::All).then(|| advice::untracked(snapshot, &snapshot.record));
    let advice = [untracked.flatten(), advice::unknown_versions(snapshot, &of_unknown_version)];
    for (path, _) in seen.into_iter().filter(|(_, state)| *state == FileState::Conflicted) {
        let text = snapshot.current(path)?.unwrap_or_default();
        conflicts.insert(path.clone(), conflicts::find(path.as_str(), &text));
    }
    Ok(ProjectStatus {
        conflicts,
        of_unknown_version,
        advice: advice.into_iter().flatten().collect(),
        location: snapshot.context.location.clone(),
        items,
        missing: missing(snapshot)?,
        moved_from: snapshot
            .moves
            .files
            .iter()
            .map(|(old, new)| (new.clone(), old.clone()))
            .collect(),
    })
}

impl FileState {
    fn of(state: LocalState) -> Self {
        match state {
            LocalState::Pristine | LocalState::Reformatted => Self::Clean,
            LocalState::Edited | LocalState::BaseLost | LocalState::NotText => Self::Modified,
            LocalState::Missing => Self::Missing,
            LocalState::WithMarkers => Self::Conflicted,
        }
    }
}

/// The files whose base a fresh clone would lack.
pub(super) fn files_without_base<'a>(
    snapshot: &'a Snapshot<'_>,
) -> impl Iterator<Item = &'a RelPath> {
    let files = snapshot.items().values().flat_map(|item| &item.files);
    let merged = files.filter(|(_, file)| file.ownership != Ownership::Skipped);
    let lost = merged.filter(|(path, file)| {
        let stored = snapshot.moves.origin_of(path).unwrap_or(path);
        Bases::read_committed(&snapshot.draft, stored, file.base).is_none()
    });
    lost.map(|(path, _)| path)
}

pub fn missing_packages(context: &Context<'_>) -> Result<MissingPackages> {
    missing(&Snapshot::read(context)?)
}

fn missing(snapshot: &Snapshot<'_>) -> Result<MissingPackages> {
    let mut packages = Packages::default();
    for item in snapshot.items().values() {
        let sections = [
            (Section::Runtime, &item.dependencies),
            (Section::Development, &item.dev_dependencies),
        ];
        for (section, recorded) in sections {
            for (folder, specs) in recorded {
                let package = paths::join(&snapshot.context.location.root, folder);
                let manifest = Package::read(&snapshot.draft, &package)?;
                let is_declared = |name: &str| manifest.declared(name).is_some();
                // A lockfile can arrive in a cloned repository.
                let specs = specs.iter().filter_map(|spec| Spec::parse(spec).ok());
                specs
                    .filter(|spec| !spec.is_unpublished())
                    .filter(|spec| {
                        is_declared(&spec.name) || !is_edited_out(snapshot, item, &spec.name)
                    })
                    .for_each(|spec| packages.want(&package, section, &spec));
            }
        }
    }
    let manager = Installer::detect(&snapshot.draft, snapshot.context.user_agent)?;
    let (missing, _) = packages.into_commands(&snapshot.draft, manager)?;
    Ok(MissingPackages {
        packages: [missing.packages, missing.dev_packages].concat(),
        commands: missing.commands,
    })
}

/// Whether the item imported `package` as it was installed, and the user's version of it does not.
fn is_edited_out(snapshot: &Snapshot<'_>, item: &ItemRecord, package: &str) -> bool {
    let imports = |text: String| imports_package(&text, package);
    !item.bases().any(|(path, _)| snapshot.current(path).ok().flatten().is_none_or(imports))
        && item.bases().any(|(path, base)| snapshot.base(path, base).is_some_and(imports))
}

/// The ids of the items that `names` mean; with no names, of all installed items.
pub fn installed_ids(context: &Context<'_>, names: &[String]) -> Result<Vec<String>> {
    let snapshot = Snapshot::read(context)?;
    if names.is_empty() {
        return Ok(snapshot.items().keys().map(ItemId::to_string).collect());
    }
    names.iter().map(|name| Ok(snapshot.find_installed(name)?.to_string())).collect()
}
