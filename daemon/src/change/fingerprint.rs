//! What a plan record remembers of its plan: hashes, never source.

use std::collections::BTreeMap;

use wensity_base::{Code, Error, Hash, RelPath, Result};
use wensity_planner::{Action, Dependencies, Plan};
use wensity_platform::files;
use wensity_project::Location;

use super::report::path_from_project;

/// The lockfile and the merge bases are left out: they follow from the rest, and another install
/// that touches only them should not spoil this plan.
pub(super) struct Fingerprint {
    /// Device and inode; `None` for an app that is yet to be created.
    directory: Option<(u64, u64)>,
    items: BTreeMap<String, Option<Hash>>,
    files: BTreeMap<RelPath, Target>,
    dependencies: Dependencies,
}

#[derive(PartialEq)]
struct Target {
    action: Action,
    current: Option<Hash>,
    proposed: Option<Hash>,
}

impl Fingerprint {
    pub(super) fn of(plan: &Plan, location: &Location) -> Self {
        let files = plan.files.iter().map(|file| {
            let current = file.current.as_ref().map(Hash::of);
            let proposed = file.proposed.as_ref().map(Hash::of);
            (file.path.clone(), Target { action: file.action, current, proposed })
        });
        Self {
            directory: identity(location),
            items: plan.items.iter().map(|item| (item.id.clone(), item.hash)).collect(),
            files: files.collect(),
            dependencies: plan.dependencies.clone(),
        }
    }

    pub(super) fn ensure_same_directory(&self, location: &Location) -> Result<()> {
        if self.directory.is_some() && self.directory != identity(location) {
            return Err(stale("directory", &format!("`{}` was moved or replaced", location.dir)));
        }
        Ok(())
    }

    pub(super) fn ensure_same_plan(&self, plan: &Plan, location: &Location) -> Result<()> {
        let now = Self::of(plan, location);
        if let Some(id) = first_difference(&self.items, &now.items) {
            return Err(stale("source", &format!("`{id}` changed in its registry"))
                .detail("item", id.as_str()));
        }
        if let Some(path) = first_difference(&self.files, &now.files) {
            let path = path_from_project(location, path);
            return Err(
                stale("target", &format!("`{path}` is not as it was planned")).detail("path", path)
            );
        }
        let planned = &self.dependencies.package_manager;
        let current = &now.dependencies.package_manager;
        if planned != current {
            return Err(stale(
                "package_manager",
                &format!("the package manager is now {current}, not {planned}"),
            ));
        }
        if self.dependencies != now.dependencies {
            return Err(stale("packages", "the packages to install have changed"));
        }
        Ok(())
    }
}

fn identity(location: &Location) -> Option<(u64, u64)> {
    files::facts(location.dir.as_ref()).ok().map(|folder| (folder.device, folder.inode))
}

fn first_difference<'a, K: Ord, V: PartialEq>(
    old: &'a BTreeMap<K, V>,
    new: &'a BTreeMap<K, V>,
) -> Option<&'a K> {
    old.keys().chain(new.keys()).find(|key| old.get(key) != new.get(key))
}

/// The plan was made once, so a fault in its inputs is a change in them. Access and network
/// failures keep their own codes: the plan may still run later.
pub(super) fn stale_if_changed(error: Error) -> Error {
    let reason = match error.code {
        Code::UnknownItem | Code::RegistryInvalid => "source",
        Code::PathUnsafe => "path",
        Code::ProjectNotFound
        | Code::ConfigInvalid
        | Code::UnknownRegistry
        | Code::InvalidInput => "project",
        Code::NotInstalled | Code::FileModified | Code::ItemInUse | Code::NothingToUndo => "target",
        _ => return error,
    };
    stale(reason, &error.message)
}

fn stale(reason: &str, what_changed: &str) -> Error {
    Error::new(Code::PlanStale, format!("the plan is out of date: {what_changed}"))
        .hint("nothing was written; plan again")
        .detail("reason", reason)
}
