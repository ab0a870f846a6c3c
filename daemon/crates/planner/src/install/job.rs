//! One item of a plan, with its record before and after.

use wensity_base::{Hash, ItemId, RelPath};
use wensity_project::record::{GitRevision, ItemRecord};
use wensity_registry::{Item, Revision, Role};
use wensity_source::text::normalize;

use super::helper;
use crate::render::Rendered;
use crate::snapshot::Snapshot;

/// What the command does with a file that differs from the registry's.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mode {
    /// The file stays.
    Add,
    /// The two are merged.
    Update,
    /// The file is replaced.
    Overwrite,
}

pub(crate) struct Job<'a> {
    pub item: Rendered<'a>,
    pub mode: Mode,
    pub old: Option<ItemRecord>,
    pub new: ItemRecord,
    /// Whether the registry has changed the item since it was recorded.
    pub(super) is_changed: bool,
}

impl<'a> Job<'a> {
    pub(crate) fn new(snapshot: &Snapshot<'_>, item: Rendered<'a>, mode: Mode) -> Self {
        let download = &item.resolved.download;
        let hash = content_hash(&download.item);
        let old = snapshot.items().get(&item.id).cloned();
        let mut new = ItemRecord::new(download.origin.clone(), hash);
        new.git = download.revision.as_ref().map(|it| recorded_revision(it, old.as_ref(), hash));
        match (&old, mode) {
            (None, _) => {}
            // An `add` takes nothing away, so it builds on the whole record.
            (Some(old), Mode::Add) => {
                new = old.clone();
                new.hash = hash;
            }
            (Some(old), Mode::Update | Mode::Overwrite) => {
                new.requested = old.requested;
                new.helpers.clone_from(&old.helpers);
                new.css.clone_from(&old.css);
                new.found_css.clone_from(&old.found_css);
                keep_packages_of_helper(old, &mut new);
            }
        }
        new.path.clone_from(&item.path);
        let needs = item.resolved.needs.iter().chain(&item.imported_items).map(ItemId::new);
        new.needs.extend(needs.filter(|id| *id != item.id));
        let is_changed = old.as_ref().is_none_or(|old| old.hash != hash);
        Self { item, mode, old, new, is_changed }
    }

    pub(crate) fn id(&self) -> &ItemId {
        &self.item.id
    }

    pub(crate) fn is_requested(&self) -> bool {
        self.item.resolved.role == Role::Requested
    }

    pub(super) fn old_paths(&self) -> impl Iterator<Item = &RelPath> {
        self.old.iter().flat_map(|old| old.files.keys())
    }

    /// An update of an item that its registry has not changed adds nothing that the user may have taken out.
    pub(super) fn brings_news(&self) -> bool {
        self.mode != Mode::Update || self.is_changed
    }

    /// The registry's CSS has not arrived, so the item stays outdated. A file needs no such note: its base tells.
    pub(crate) fn stay_outdated(&mut self) {
        if let Some(old) = &self.old {
            self.new.hash = old.hash;
        }
    }
}

/// An item that a branch's new commits left as it was keeps its commit, so that they do not change the lockfile.
fn recorded_revision(revision: &Revision, old: Option<&ItemRecord>, hash: Hash) -> GitRevision {
    let unchanged =
        old.filter(|old| old.hash == hash && !revision.is_tag).and_then(|it| it.git.clone());
    unchanged.filter(|old| old.reference == revision.reference).unwrap_or_else(|| GitRevision {
        reference: revision.reference.clone(),
        commit: revision.commit.clone(),
    })
}

/// The `cn` file belongs to the user once written, so an update leaves it alone, and the packages that it imports.
fn keep_packages_of_helper(old: &ItemRecord, new: &mut ItemRecord) {
    for (folder, specs) in &old.dependencies {
        for spec in specs.iter().filter(|spec| helper::PACKAGES.contains(&spec.as_str())) {
            new.dependencies.entry(folder.clone()).or_default().insert(spec.clone());
        }
    }
}

/// Of what the item installs, so that a new description is no update.
pub(crate) fn content_hash(item: &Item) -> Hash {
    let files: Vec<_> = item
        .files
        .iter()
        .map(|file| {
            (
                &file.path,
                &file.target,
                &file.type_name,
                normalize(file.content.as_deref().unwrap_or_default()),
            )
        })
        .collect();
    let variables =
        [&item.css_vars.theme, &item.css_vars.light, &item.css_vars.dark, &item.env_vars];
    let font = item.font.as_ref().map(|font| (&font.family, &font.variable, &font.dependency));
    let needs = [&item.dependencies, &item.dev_dependencies, &item.registry_dependencies];
    Hash::of(
        serde_json::to_vec(&(
            files,
            variables,
            &item.css,
            &item.tailwind,
            item.stylesheet,
            font,
            needs,
        ))
        .expect("an item has string keys"),
    )
}
