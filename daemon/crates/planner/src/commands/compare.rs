//! Installed items against their bases: what the user changed, and what the registry did.

use std::collections::HashSet;

use wensity_base::{RelPath, Result};
use wensity_project::record::{ItemRecord, base_hash};
use wensity_registry::Role;
use wensity_source::text::normalize;

use super::advice;
use crate::install::content_hash;
use crate::render::{Rendered, render};
use crate::snapshot::{LocalState, Snapshot};
use crate::{Context, Sources};

pub struct FileDiff {
    pub item: String,
    pub path: RelPath,
    /// `None` for a file that is new.
    pub base: Option<String>,
    /// `None` for a file that is gone.
    pub changed: Option<String>,
}

pub struct Outdated {
    pub id: String,
    /// The registry has changed the item's files, its CSS or its dependencies.
    pub is_changed: bool,
    pub changed_files: Vec<RelPath>,
    /// Files of unknown version that differ from the registry's. The difference may be the registry's fixes, and not edits.
    pub differing_since_adoption: Vec<RelPath>,
}

/// With a warning for each base that is missing.
pub fn local_diffs(context: &Context<'_>, ids: &[String]) -> Result<(Vec<FileDiff>, Vec<String>)> {
    let snapshot = Snapshot::read(context)?;
    let mut diffs = Vec::new();
    let mut warnings = Vec::from_iter(snapshot.hint_at_other_projects());
    for (id, item) in
        snapshot.items().iter().filter(|(id, _)| ids.iter().any(|it| it == id.as_str()))
    {
        for (path, record) in &item.files {
            let state = snapshot.local_state(path, record.base)?;
            if matches!(state, LocalState::Pristine | LocalState::Reformatted) {
                continue;
            }
            let changed = snapshot.current(path)?.map(|text| normalize(&text).into_owned());
            match snapshot.base(path, record.base) {
                Some(base) => diffs.push(FileDiff {
                    item: id.to_string(),
                    path: path.clone(),
                    base: Some(plainest_base(&snapshot, path, base, changed.as_deref())),
                    changed,
                }),
                None => warnings.push(missing_base(&snapshot, path)),
            }
        }
    }
    let mut unknown = advice::files_of_unknown_version(&snapshot)?;
    unknown.retain(|path| diffs.iter().any(|diff| diff.path == *path));
    warnings.extend(advice::unknown_versions(&snapshot, &unknown).map(|advice| {
        format!("{}, and show here like edits of yours; {}", advice.message, advice.hint)
    }));
    Ok((diffs, warnings))
}

/// The base as it is, or as the user's formatter would have it if that leaves fewer lines that differ.
fn plainest_base(
    snapshot: &Snapshot<'_>,
    path: &RelPath,
    base: String,
    current: Option<&str>,
) -> String {
    let Some(current) = current else { return base };
    let lines: HashSet<&str> = current.lines().collect();
    let differing = |text: &str| text.lines().filter(|line| !lines.contains(line)).count();
    let formatted = snapshot.merger().formatted_like(path.as_str(), current, &base);
    if differing(&formatted) < differing(&base) { formatted } else { base }
}

pub fn upstream_diffs(
    context: &Context<'_>,
    sources: &Sources,
) -> Result<(Vec<FileDiff>, Vec<String>)> {
    let snapshot = Snapshot::read(context)?;
    let mut diffs = Vec::new();
    let mut warnings = sources.warnings.clone();
    for Installed { item, record, is_changed } in requested(&snapshot, sources)? {
        let changes = changed_files(&snapshot, &item, record, is_changed)?;
        if changes.is_empty() && is_changed {
            warnings.push(format!(
                "the registry has changed no file of {}, only the CSS or the packages that come with it; `wensity update --diff` shows how",
                item.id
            ));
        }
        for diff in changes {
            match diff.base.is_none() && record.files.contains_key(&diff.path) {
                true => warnings.push(missing_base(&snapshot, &diff.path)),
                false => diffs.push(diff),
            }
        }
    }
    Ok((diffs, warnings))
}

pub fn outdated(context: &Context<'_>, sources: &Sources) -> Result<Vec<Outdated>> {
    let snapshot = Snapshot::read(context)?;
    let mut outdated = Vec::new();
    for Installed { item, record, is_changed } in requested(&snapshot, sources)? {
        let changes = changed_files(&snapshot, &item, record, is_changed)?;
        let changed_files: Vec<RelPath> = changes.into_iter().map(|diff| diff.path).collect();
        let mut differing_since_adoption = Vec::new();
        for (path, file) in record.files.iter().filter(|(_, it)| it.is_of_unknown_version()) {
            if snapshot.local_state(path, file.base)? == LocalState::Edited {
                differing_since_adoption.push(path.clone());
            }
        }
        let is_changed = is_changed || !changed_files.is_empty();
        if is_changed || !differing_since_adoption.is_empty() {
            let id = item.id.to_string();
            outdated.push(Outdated { id, is_changed, changed_files, differing_since_adoption });
        }
    }
    Ok(outdated)
}

/// Whether an update would bring anything to the installed `item`.
pub(super) fn is_behind(
    snapshot: &Snapshot<'_>,
    item: &Rendered<'_>,
    record: &ItemRecord,
) -> Result<bool> {
    Ok(content_hash(&item.resolved.download.item) != record.hash
        || !changed_files(snapshot, item, record, false)?.is_empty())
}

/// An installed item as its registry has it today.
struct Installed<'a> {
    item: Rendered<'a>,
    record: &'a ItemRecord,
    /// Whether the registry has changed the item since it was recorded.
    is_changed: bool,
}

fn requested<'a>(snapshot: &'a Snapshot<'_>, sources: &'a Sources) -> Result<Vec<Installed<'a>>> {
    let items = render(snapshot, sources, None)?.into_iter();
    let installed = items.filter(|item| item.resolved.role == Role::Requested).filter_map(|item| {
        let record = snapshot.items().get(&item.id)?;
        let is_changed = content_hash(&item.resolved.download.item) != record.hash;
        Some(Installed { item, record, is_changed })
    });
    Ok(installed.collect())
}

fn changed_files(
    snapshot: &Snapshot<'_>,
    item: &Rendered<'_>,
    record: &ItemRecord,
    is_item_changed: bool,
) -> Result<Vec<FileDiff>> {
    let diff = |path: &RelPath, changed: Option<&str>| FileDiff {
        item: item.id.to_string(),
        path: path.clone(),
        base: record.files.get(path).and_then(|file| snapshot.base(path, file.base)),
        changed: changed.map(|text| normalize(text).into_owned()),
    };
    let mut diffs = Vec::new();
    for file in &item.files {
        let recorded = record.files.get(&file.path);
        let says_the_same =
            |text: &str| snapshot.merger().same_code(file.path.as_str(), text, &file.text);
        // Of an unchanged item, a file is not behind if it was never installed, has been deleted, or only has
        // its imports where the user has moved things.
        let is_settled = !is_item_changed
            && (recorded.is_none()
                || snapshot.current(&file.path)?.is_none_or(|it| says_the_same(&it)));
        if recorded.is_some_and(|it| it.version() == base_hash(&file.text)) || is_settled {
            continue;
        }
        let diff = diff(&file.path, Some(&file.text));
        if !diff.base.as_deref().is_some_and(says_the_same) {
            diffs.push(diff);
        }
    }
    let lost = record.files.keys().filter(|path| item.files.iter().all(|file| file.path != **path));
    diffs.extend(lost.map(|path| diff(path, None)));
    Ok(diffs)
}

fn missing_base(snapshot: &Snapshot<'_>, path: &RelPath) -> String {
    let shown = snapshot.shown(path);
    format!(
        "the copy of `{shown}` as installed is missing from `.wensity/base`; restore that from git"
    )
}
