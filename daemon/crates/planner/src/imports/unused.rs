//! The installed items that none of the user's code reaches.

use std::collections::{BTreeSet, HashMap, HashSet};

use serde_json::Value;
use wensity_base::{ItemId, RelPath};
use wensity_project::Package;
use wensity_project::record::{ItemRecord, Ownership};
use wensity_source::script::is_script;

use super::{ImportIndex, TokenUses};
use crate::snapshot::Snapshot;

/// A framework loads scripts of these names, or in these folders, with no import.
const ENTRY_NAMES: [&str; 10] = [
    "page",
    "layout",
    "route",
    "loading",
    "error",
    "not-found",
    "template",
    "middleware",
    "proxy",
    "instrumentation",
];
const ENTRY_FOLDERS: [&str; 2] = ["pages", "routes"];

/// `index` must have been built with the items' tokens.
pub(crate) fn unused_items(snapshot: &Snapshot<'_>, index: &ImportIndex<'_>) -> BTreeSet<ItemId> {
    let items = snapshot.items();
    let mut owners: HashMap<&RelPath, Vec<&ItemId>> = HashMap::new();
    for (id, item) in items {
        let own = item.files.iter().filter(|(_, file)| file.ownership != Ownership::Skipped);
        own.for_each(|(path, _)| owners.entry(path).or_default().push(id));
    }
    // From each item to those that it reaches. `None` is the user's code.
    let mut reached_by: HashMap<Option<&ItemId>, Vec<&ItemId>> = HashMap::new();
    let mut link = |user: &RelPath, used| match owners.get(user) {
        Some(users) => {
            users.iter().for_each(|id| reached_by.entry(Some(*id)).or_default().push(used))
        }
        None => reached_by.entry(None).or_default().push(used),
    };
    let uses = index.uses_of(items.values().flat_map(|item| item.files.keys()));
    for (id, item) in items {
        for used in uses.iter().filter(|it| item.files.contains_key(&it.file)) {
            link(&used.importer, id);
        }
        // Many components bring the same tokens, so those speak only for an item that is nothing else.
        for token in TokenUses::tokens_of(item).filter(|_| item.files.is_empty()) {
            let users = index.tokens.users_of(&token).iter();
            users.filter(|user| !item.css.contains_key(user)).for_each(|user| link(user, id));
        }
    }
    let mut pending: Vec<&ItemId> = reached_by.remove(&None).unwrap_or_default();
    pending.extend(
        items.iter().filter(|(_, item)| works_unimported(snapshot, item)).map(|(id, _)| id),
    );
    let mut reached = HashSet::new();
    while let Some(id) = pending.pop() {
        if reached.insert(id) {
            pending.extend(reached_by.remove(&Some(id)).unwrap_or_default());
            pending.extend(items.get(id).into_iter().flat_map(|item| &item.needs));
        }
    }
    items.keys().filter(|id| !reached.contains(id)).cloned().collect()
}

/// Whether a package that can be published offers the file to code outside the workspace.
fn is_published(snapshot: &Snapshot<'_>, path: &RelPath) -> bool {
    fn offers(entry: &Value, file: &str) -> bool {
        match entry {
            Value::String(target) => {
                let target = target.trim_start_matches("./");
                let fits = |(start, end)| file.starts_with(start) && file.ends_with(end);
                target == file || target.split_once('*').is_some_and(fits)
            }
            Value::Array(entries) => entries.iter().any(|it| offers(it, file)),
            Value::Object(entries) => entries.values().any(|it| offers(it, file)),
            _ => false,
        }
    }
    let file = snapshot.draft.absolute(path);
    let package = Package::owning(&snapshot.draft, &file);
    let manifest = snapshot.draft.json(&package.join("package.json")).ok().flatten();
    let (Some(manifest), Some(file)) = (manifest, wensity_base::paths::below(&package, &file))
    else {
        return false;
    };
    manifest["private"] != true
        && manifest["version"].is_string()
        && ["exports", "main", "module"].iter().any(|key| offers(&manifest[key], &file))
}

/// Whether the item may have an effect that no import shows, as a page, a config file or a theme does.
fn works_unimported(snapshot: &Snapshot<'_>, item: &ItemRecord) -> bool {
    let is_entry = |path: &RelPath| {
        let shown = snapshot.shown(path);
        let stem = path.as_path().file_stem().unwrap_or_default();
        ENTRY_NAMES.contains(&stem)
            || stem.ends_with(".config")
            || is_published(snapshot, path)
            || shown.split('/').any(|folder| ENTRY_FOLDERS.contains(&folder))
    };
    let mut scripts = item.files.keys().filter(|path| is_script(path.as_str())).peekable();
    match scripts.peek() {
        Some(_) => scripts.any(is_entry),
        // An item that only bundles other items has no effect of its own.
        None => {
            item.requested
                && (item.needs.is_empty() || !item.css.is_empty() || !item.files.is_empty())
        }
    }
}
