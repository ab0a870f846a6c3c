//! What is installed: `wensity.lock`, and in `.wensity/base` each file as its registry gave it.
//!
//! The record holds no times, absolute paths or secrets, so it is the same on every machine.

mod bases;
mod conflict;
mod gzip;
mod shared;
mod stored;
mod style;
#[cfg(test)]
mod tests;
mod text;

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use wensity_base::{Hash, ItemId, RelPath};

pub use self::bases::{Bases, base_hash};
pub use self::gzip::{compress, decompress};
pub use self::shared::Holders;
pub use self::stored::StoredRecord;
pub use self::style::{PackedItem, SharedStyles, Style};

pub const FILE_NAME: &str = "wensity.lock";

pub type Items = BTreeMap<ItemId, ItemRecord>;
/// Package specs, by the folder of the `package.json` that needs them, from the workspace's root.
pub type PackageSpecs = BTreeMap<String, BTreeSet<String>>;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Record {
    /// By a project's key: its folder from the workspace's root.
    projects: BTreeMap<String, Items>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ItemRecord {
    /// Where the item came from: a server, a path from the project, or `embedded`.
    pub origin: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub git: Option<GitRevision>,
    /// Of what the item installs: its files, CSS and dependencies.
    pub hash: Hash,
    /// Of the registry's `docs` note that was last shown, so that an update shows only a new one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub note: Option<Hash>,
    /// False if the item is there only because another needs it.
    pub requested: bool,
    /// `--path`, from the project.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub needs: BTreeSet<ItemId>,
    /// By where each file is in the workspace.
    #[serde(default)]
    pub files: BTreeMap<RelPath, FileRecord>,
    /// Files such as the `cn` helper, with their bases. They belong to the user once written, so an update leaves
    /// them alone.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub helpers: BTreeMap<RelPath, Hash>,
    /// By stylesheet. [`PackedItem`] stores it.
    #[serde(skip)]
    pub css: BTreeMap<RelPath, Style>,
    /// The item's pieces that the stylesheet had already, with the registry's values of that time. Those lines are
    /// the user's, so this only serves to tell of the registry's later changes. [`PackedItem`] stores it.
    #[serde(skip)]
    pub found_css: Style,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub dependencies: PackageSpecs,
    #[serde(default, rename = "devDependencies", skip_serializing_if = "BTreeMap::is_empty")]
    pub dev_dependencies: PackageSpecs,
}

/// What was installed from a registry that is a git repository.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct GitRevision {
    /// The branch or tag that was asked for; `None` for the default branch.
    #[serde(rename = "ref", default, skip_serializing_if = "Option::is_none")]
    pub reference: Option<String>,
    pub commit: String,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct FileRecord {
    /// The file's path in its registry. Format version 1 did not record it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
    /// The registry's version that last arrived in the file. Whatever differs from it is the user's edit.
    pub base: Hash,
    pub ownership: Ownership,
    /// This item's version, where several items have the file and it holds another item's.
    #[serde(rename = "offered", default, skip_serializing_if = "Option::is_none")]
    pub own_version: Option<Hash>,
    /// Of an adopted file: `base` is the version that it was installed from, and not merely the registry's on the day
    /// of its adoption.
    #[serde(rename = "versionKnown", default, skip_serializing_if = "std::ops::Not::not")]
    pub is_version_known: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Ownership {
    /// wensity made the file, so it may delete it.
    Created,
    /// The file was there before, and is or was made the registry's version.
    Preexisting,
    /// The file was there before and differed, so it is the user's own and not a version of the item's.
    Skipped,
    /// The user handed the file over with `wensity adopt`.
    Adopted,
}

impl Ownership {
    pub fn may_delete(self) -> bool {
        matches!(self, Self::Created | Self::Adopted)
    }
}

impl Record {
    /// Every item of every project in the workspace, with that project's key.
    pub fn all(&self) -> impl Iterator<Item = (&str, &ItemId, &ItemRecord)> {
        self.projects
            .iter()
            .flat_map(|(key, items)| items.iter().map(move |(id, item)| (key.as_str(), id, item)))
    }

    pub fn all_mut(&mut self) -> impl Iterator<Item = (&ItemId, &mut ItemRecord)> {
        self.projects.values_mut().flatten()
    }

    /// The keys of the projects that have items.
    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.projects.iter().filter(|(_, items)| !items.is_empty()).map(|(key, _)| key.as_str())
    }

    pub fn items(&self, key: &str) -> &Items {
        static NONE: Items = Items::new();
        self.projects.get(key).unwrap_or(&NONE)
    }

    pub fn items_mut(&mut self, key: &str) -> &mut Items {
        self.projects.entry(key.to_owned()).or_default()
    }

    /// The project's key and the id of each item that is not the same install in `other`.
    pub fn differences<'a>(&'a self, other: &'a Self) -> BTreeSet<(&'a str, &'a ItemId)> {
        let differing = |one: &'a Self, other: &'a Self| {
            let differs = |(key, id, item): &(&str, &ItemId, &ItemRecord)| {
                other.items(key).get(*id).is_none_or(|other| !item.is_same_install(other))
            };
            one.all().filter(differs).map(|(key, id, _)| (key, id))
        };
        differing(self, other).chain(differing(other, self)).collect()
    }
}

impl ItemRecord {
    pub fn new(origin: String, hash: Hash) -> Self {
        Self {
            origin,
            git: None,
            hash,
            note: None,
            requested: false,
            path: None,
            needs: BTreeSet::new(),
            files: BTreeMap::new(),
            helpers: BTreeMap::new(),
            css: BTreeMap::new(),
            found_css: Style::default(),
            dependencies: BTreeMap::new(),
            dev_dependencies: BTreeMap::new(),
        }
    }

    /// Each file and helper, with its base.
    pub fn bases(&self) -> impl Iterator<Item = (&RelPath, Hash)> {
        let files = self.files.iter().map(|(path, file)| (path, file.base));
        files.chain(self.helpers.iter().map(|(path, base)| (path, *base)))
    }

    /// Gives each file, helper and stylesheet the path that `new_path` returns for it, if any.
    pub fn move_files(&mut self, new_path: impl Fn(&RelPath) -> Option<RelPath>) {
        fn rekey<T>(map: &mut BTreeMap<RelPath, T>, new: impl Fn(&RelPath) -> Option<RelPath>) {
            let entries = std::mem::take(map).into_iter();
            *map = entries.map(|(path, value)| (new(&path).unwrap_or(path), value)).collect();
        }
        rekey(&mut self.files, &new_path);
        rekey(&mut self.helpers, &new_path);
        rekey(&mut self.css, &new_path);
    }

    /// Equal but for the files' `source`. Learning those is no reason to rewrite a lockfile of version 1.
    pub fn is_same_install(&self, other: &Self) -> bool {
        let without_sources = |item: &Self| {
            let mut item = item.clone();
            item.files.values_mut().for_each(|file| file.source = None);
            item
        };
        self == other || without_sources(self) == without_sources(other)
    }
}

impl FileRecord {
    pub fn new(base: Hash, ownership: Ownership) -> Self {
        Self { source: None, base, ownership, own_version: None, is_version_known: false }
    }

    /// Whether the file's differences from its base may be fixes that it has missed, and not edits.
    pub fn is_of_unknown_version(&self) -> bool {
        self.ownership == Ownership::Adopted && !self.is_version_known
    }

    #[must_use]
    pub fn with_source(self, source: Option<String>) -> Self {
        Self { source, ..self }
    }
}
