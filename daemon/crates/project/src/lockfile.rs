//! The lockfile in the shape of format version 1, for programs that were written against that release.
//!
//! This is a view of [`crate::record`], which wensity itself uses. The undo history also takes its fingerprints
//! from this shape, so that those of earlier releases still match.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use serde::{Deserialize, Serialize};
use wensity_base::{Hash, ItemId, RelPath, Result};
use wensity_source::css::{Brought, RecordedPiece};

use crate::Draft;
use crate::record::{Bases, FileRecord, ItemRecord, Record, StoredRecord, Style};
pub use crate::record::{FILE_NAME, Ownership, base_hash, compress, decompress};

/// By item id.
pub type Items = BTreeMap<String, Locked>;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Lockfile {
    /// By the folder, from the root, of the project that installed them.
    #[serde(default)]
    pub packages: BTreeMap<String, Items>,
    /// The CSS of items, by its hash: every `@wensity` item brings the same 23 KB.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub styles: BTreeMap<Hash, Vec<Brought>>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Locked {
    pub origin: String,
    /// Of what the item installs: its files, CSS and dependencies.
    pub hash: Hash,
    pub requested: bool,
    /// `--path`, from the project.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
    /// The ids of the items that it needs.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub needs: BTreeSet<String>,
    #[serde(default)]
    pub files: BTreeMap<RelPath, LockedFile>,
    /// Files that were made for it and are the user's to change, such as the `cn` helper, with their bases.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub helpers: BTreeMap<RelPath, Hash>,
    /// By stylesheet, a key of `styles`.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub css: BTreeMap<RelPath, Hash>,
    /// By the folder, from the root, of the `package.json` that needs them.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub dependencies: BTreeMap<String, BTreeSet<String>>,
    #[serde(default, rename = "devDependencies", skip_serializing_if = "BTreeMap::is_empty")]
    pub dev_dependencies: BTreeMap<String, BTreeSet<String>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct LockedFile {
    /// Names the file as the registry had it, in `.wensity/base`.
    pub base: Hash,
    pub ownership: Ownership,
    /// The item's own version, where items share the path and the file is another's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub offered: Option<Hash>,
}

impl Lockfile {
    pub fn read(draft: &Draft<'_>) -> Result<Self> {
        Ok(Self::of(&StoredRecord::read(draft)?.record))
    }

    /// Where git has left conflict markers, the items of both sides are taken.
    pub fn parse(shown: &str, text: &str) -> Result<Self> {
        Ok(Self::of(&StoredRecord::parse(shown, text)?.record))
    }

    /// Every item of every project in the workspace, with that project's key.
    pub fn all(&self) -> impl Iterator<Item = (&str, &str, &Locked)> {
        self.packages.iter().flat_map(|(package, items)| {
            items.iter().map(move |(id, locked)| (package.as_str(), id.as_str(), locked))
        })
    }

    pub fn items(&self, package: &str) -> &Items {
        static NONE: Items = Items::new();
        self.packages.get(package).unwrap_or(&NONE)
    }

    /// What the item brought to a stylesheet.
    pub fn style(&self, locked: &Locked, stylesheet: &RelPath) -> &[Brought] {
        locked.css.get(stylesheet).and_then(|hash| self.styles.get(hash)).map_or(&[], Vec::as_slice)
    }

    pub fn add_style(&mut self, style: Vec<Brought>) -> Hash {
        let hash = style_hash(&style);
        self.styles.insert(hash, style);
        hash
    }

    /// Gives every item that has one of these paths the record that the named item has just made.
    pub fn share(&mut self, moved: &HashMap<RelPath, (String, LockedFile)>) {
        let holders = moved
            .iter()
            .map(|(path, (id, file))| (path.clone(), (ItemId::new(id), FileRecord::from(*file))));
        self.change(|record| record.share_bases(&holders.collect()));
    }

    /// A file whose item has gone passes to another item that has it. Returns each such file and its new item.
    pub fn hand_on_orphans(&mut self) -> Vec<(RelPath, String)> {
        let heirs = self.change(Record::hand_on_orphans);
        heirs.into_iter().map(|(path, id)| (path, id.to_string())).collect()
    }

    /// Writes the file if what it says has changed. An item that is as in `old` keeps all that is recorded of it.
    pub fn write(self, old: &Self, draft: &mut Draft<'_>) -> Result<()> {
        let stored = StoredRecord::read(draft)?;
        let mut record = self.to_record();
        for (key, id, item) in stored.record.all() {
            if self.items(key).get(id.as_str()) == old.items(key).get(id.as_str()) {
                record.items_mut(key).insert(id.clone(), item.clone());
            }
        }
        stored.replace_with(&record, &Bases::default(), draft)
    }

    fn change<T>(&mut self, change: impl FnOnce(&mut Record) -> T) -> T {
        let mut record = self.to_record();
        let result = change(&mut record);
        self.packages = Self::of(&record).packages;
        result
    }

    fn of(record: &Record) -> Self {
        let mut lockfile = Self::default();
        for (key, id, item) in record.all() {
            let items = lockfile.packages.entry(key.to_owned()).or_default();
            items.insert(id.to_string(), Locked::from(item));
            item.css.values().for_each(|style| _ = lockfile.add_style(without_places(style)));
        }
        lockfile
    }

    fn to_record(&self) -> Record {
        let mut record = Record::default();
        for (key, id, locked) in self.all() {
            let style = |sheet: &RelPath| {
                let pieces = self.style(locked, sheet).iter().cloned();
                Style::new(pieces.map(|brought| RecordedPiece { brought, place: None }).collect())
            };
            let mut item = ItemRecord::new(locked.origin.clone(), locked.hash);
            item.requested = locked.requested;
            item.path.clone_from(&locked.path);
            item.needs = locked.needs.iter().map(ItemId::new).collect();
            item.files =
                locked.files.iter().map(|(path, file)| (path.clone(), (*file).into())).collect();
            item.helpers.clone_from(&locked.helpers);
            item.css = locked.css.keys().map(|sheet| (sheet.clone(), style(sheet))).collect();
            item.dependencies.clone_from(&locked.dependencies);
            item.dev_dependencies.clone_from(&locked.dev_dependencies);
            record.items_mut(key).insert(ItemId::new(id), item);
        }
        record
    }
}

impl LockedFile {
    /// The version that this item had when it was last installed or updated.
    pub fn version(self) -> Hash {
        FileRecord::from(self).version()
    }

    /// The same file, as recorded by an item that has `version` of it.
    #[must_use]
    pub fn offering(self, version: Hash) -> Self {
        Self::from(&FileRecord::from(self).seen_by_item_with(version))
    }
}

impl From<&ItemRecord> for Locked {
    fn from(item: &ItemRecord) -> Self {
        let css = item.css.iter();
        Self {
            origin: item.origin.clone(),
            hash: item.hash,
            requested: item.requested,
            path: item.path.clone(),
            needs: item.needs.iter().map(ItemId::to_string).collect(),
            files: item.files.iter().map(|(path, file)| (path.clone(), file.into())).collect(),
            helpers: item.helpers.clone(),
            css: css.map(|(sheet, it)| (sheet.clone(), style_hash(&without_places(it)))).collect(),
            dependencies: item.dependencies.clone(),
            dev_dependencies: item.dev_dependencies.clone(),
        }
    }
}

impl From<&FileRecord> for LockedFile {
    fn from(file: &FileRecord) -> Self {
        Self { base: file.base, ownership: file.ownership, offered: file.own_version }
    }
}

impl From<LockedFile> for FileRecord {
    fn from(LockedFile { base, ownership, offered }: LockedFile) -> Self {
        Self { source: None, base, ownership, own_version: offered, is_version_known: false }
    }
}

fn without_places(style: &Style) -> Vec<Brought> {
    style.pieces().iter().map(|piece| piece.brought.clone()).collect()
}

fn style_hash(style: &[Brought]) -> Hash {
    Hash::of(serde_json::to_vec(style).expect("pieces are strings"))
}

/// `None` if the base is missing or damaged.
pub fn read_base(draft: &Draft<'_>, hash: Hash) -> Option<String> {
    Bases::default().search(draft, hash)
}

pub fn write_base(draft: &mut Draft<'_>, text: &str) -> Result<Hash> {
    Bases::write_by_hash(draft, text)
}
