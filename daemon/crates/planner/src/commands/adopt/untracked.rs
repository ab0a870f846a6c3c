//! The project's files that may be an item's, and under which names.

use std::collections::{BTreeSet, HashSet};

use camino::Utf8PathBuf;
use heck::ToKebabCase;
use wensity_base::{ItemId, RelPath, Result};
use wensity_project::record::Ownership;
use wensity_project::{Family, Layout, Place, without_script_extension};
use wensity_source::script::is_script;

use crate::Context;
use crate::render::Rendered;
use crate::snapshot::{Snapshot, Words, named_exports, plain_name};

const SEARCH_DEPTH: usize = 3;

#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Untracked {
    /// The scripts where items would be that no item has, or whose version is unknown.
    pub files: Vec<RelPath>,
    /// The names that their items may have.
    pub names: BTreeSet<String>,
    /// The adopted files whose version is known, which `--base` may still correct.
    pub adopted: Vec<RelPath>,
}

pub fn untracked(context: &Context<'_>) -> Result<Untracked> {
    let snapshot = Snapshot::read(context)?;
    let files = untracked_files(&snapshot, |it| {
        vec![&it.ui, &it.components, &it.wensity, &it.hooks, &it.lib]
    });
    let mut names = BTreeSet::new();
    for path in &files {
        let own = without_script_extension(path.as_str()).rsplit('/').take(2);
        names.extend(own.flat_map(|name| [name.to_owned(), name.to_kebab_case()]));
        // A file that was renamed still exports its component, whose parts have longer names.
        let exports = named_exports(path.as_str(), &snapshot.current(path)?.unwrap_or_default());
        names.extend(exports.iter().min_by_key(|name| name.len()).map(|name| name.to_kebab_case()));
    }
    let recorded =
        snapshot.items().iter().filter(|(_, item)| item.files.keys().any(|it| files.contains(it)));
    names.extend(recorded.map(|(id, _)| id.name().to_owned()));
    let all = snapshot.items().values().flat_map(|item| &item.files);
    let known =
        all.filter(|(_, it)| it.ownership == Ownership::Adopted && !it.is_of_unknown_version());
    Ok(Untracked { files, names, adopted: known.map(|(path, _)| path.clone()).collect() })
}

/// The names of the items that the project's files may have come from.
pub fn adoptable_names(context: &Context<'_>) -> Result<BTreeSet<String>> {
    Ok(untracked(context)?.names)
}

/// In the `folders` of either family's layout, and wherever the record has a file of unknown version.
pub(super) fn untracked_files(
    snapshot: &Snapshot<'_>,
    folders: fn(&Layout) -> Vec<&Place>,
) -> Vec<RelPath> {
    let Snapshot { draft, project, .. } = snapshot;
    let layouts = [Family::Shadcn, Family::Wensity].map(|family| project.layout(draft, family));
    let folders: BTreeSet<&Utf8PathBuf> =
        layouts.iter().flat_map(folders).map(|place| &place.path).collect();
    let scripts = folders
        .into_iter()
        .flat_map(|it| draft.walk(it, SEARCH_DEPTH))
        .filter(|it| is_script(it.as_str()));
    let mut files: BTreeSet<RelPath> =
        scripts.filter_map(|path| draft.destination(&path).ok()).collect();
    for item in snapshot.items().values() {
        files.retain(|path| !item.helpers.contains_key(path));
        for (path, file) in &item.files {
            if file.is_of_unknown_version() {
                files.insert(path.clone());
            } else if file.ownership.may_delete() {
                files.remove(path);
            }
        }
    }
    files.into_iter().collect()
}

/// A file of an item that the project has under another name.
pub(super) struct Renamed {
    pub item: ItemId,
    pub source: String,
    pub path: RelPath,
}

/// For each file of `items` that is not in its usual place, the untracked file that has its name in another spelling,
/// or most of its exports.
pub(super) fn renamed_files(
    snapshot: &Snapshot<'_>,
    items: &[Rendered<'_>],
) -> Result<Vec<Renamed>> {
    let files =
        || items.iter().flat_map(|item| item.files.iter().map(move |file| (&item.id, file)));
    let absent: Vec<_> = files().filter(|(_, file)| !snapshot.exists(&file.path)).collect();
    if absent.is_empty() {
        return Ok(Vec::new());
    }
    let usual: HashSet<&RelPath> = files().map(|(_, file)| &file.path).collect();
    // Every component imports the project's utils, so they are never one item's.
    let utils = snapshot.project.layout(&snapshot.draft, Family::Shadcn).utils.path;
    let mut others = Vec::new();
    for path in untracked_files(snapshot, |it| {
        vec![&it.ui, &it.components, &it.wensity, &it.hooks, &it.lib]
    }) {
        let text = snapshot.current(&path)?.unwrap_or_default();
        others.extend(
            (!usual.contains(&path) && snapshot.draft.absolute(&path) != utils)
                .then(|| (named_exports(path.as_str(), &text), Words::of(&text), path)),
        );
    }
    let mut renamed = Vec::new();
    for (id, file) in absent {
        let exports = named_exports(file.path.as_str(), &file.text);
        let words = Words::of(&file.text);
        let candidates = others.iter().filter(|(theirs, _, path)| {
            let shared = exports.iter().filter(|name| theirs.contains(name)).count();
            plain_name(path.as_path()) == plain_name(file.path.as_path())
                || (shared > 0 && shared * 2 >= exports.len())
        });
        let best = candidates
            .max_by(|one, other| words.resemblance(&one.1).total_cmp(&words.resemblance(&other.1)));
        renamed.extend(best.map(|(.., path)| Renamed {
            item: id.clone(),
            source: file.source.clone(),
            path: path.clone(),
        }));
    }
    Ok(renamed)
}
