//! A file that several items have has one base. The item whose version that is *holds* the file, and each of the
//! others remembers its own version, so that it knows when its registry has changed.

use std::collections::{HashMap, HashSet};

use wensity_base::{Hash, ItemId, RelPath};

use super::{FileRecord, Record};

/// By path: the item that holds the file, and its record of the file.
pub type Holders = HashMap<RelPath, (ItemId, FileRecord)>;

impl FileRecord {
    /// The version that this item had when it was last installed or updated.
    pub fn version(&self) -> Hash {
        self.own_version.unwrap_or(self.base)
    }

    pub fn is_held_by_another(&self) -> bool {
        self.own_version.is_some()
    }

    /// The same file, as recorded by an item that has `version` of it.
    #[must_use]
    pub fn seen_by_item_with(&self, version: Hash) -> Self {
        Self { own_version: (version != self.base).then_some(version), ..self.clone() }
    }
}

impl Record {
    /// Gives every item that has one of these files the base that its holder has just recorded.
    pub fn share_bases(&mut self, holders: &Holders) {
        for (id, item) in self.all_mut() {
            for (path, file) in &mut item.files {
                let Some((holder, held)) = holders.get(path) else { continue };
                let version = if holder == id { held.version() } else { file.version() };
                *file =
                    FileRecord { source: file.source.take(), ..held.seen_by_item_with(version) };
            }
        }
    }

    /// A file whose holder has gone passes to another item that has it, whose next update replaces it.
    /// Returns each such file with its new holder.
    pub fn hand_on_orphans(&mut self) -> Vec<(RelPath, ItemId)> {
        let files = || self.all().flat_map(|(.., item)| &item.files);
        let shared = files().filter(|(_, file)| file.is_held_by_another());
        let mut orphans: HashSet<RelPath> = shared.map(|(path, _)| path.clone()).collect();
        for (path, _) in files().filter(|(_, file)| !file.is_held_by_another()) {
            orphans.remove(path);
        }
        let mut heirs = Vec::new();
        for (id, item) in self.all_mut() {
            for (path, file) in item.files.iter_mut().filter(|(path, _)| orphans.remove(*path)) {
                file.own_version = None;
                heirs.push((path.clone(), id.clone()));
            }
        }
        heirs
    }
}
