//! The mode and owner of deleted files, so that a script that `undo` brings back is still executable, and a
//! private file still private. Only files that a plain new file would not match are listed.

use serde::{Deserialize, Serialize};
use wensity_base::{Change, Hash, RelPath};

use crate::disk::{Access, Disk, Found};

const PATH: &str = ".wensity/local/deleted.json";
const VERSION: u64 = 1;
const MAX_FILES: usize = 20_000;

#[derive(Default)]
pub(crate) struct Deleted {
    /// The oldest first.
    files: Vec<DeletedFile>,
    /// The hash of the list on disk.
    stored: Option<Hash>,
    /// The list on disk cannot be read, or is a newer version's.
    is_off_limits: bool,
    has_changed: bool,
}

#[derive(Serialize, Deserialize)]
struct DeletedFile {
    path: RelPath,
    content: Hash,
    access: Access,
}

impl Deleted {
    /// The list is a convenience, so nothing that is wrong with it stops a write.
    pub(crate) fn load(disk: &dyn Disk) -> Self {
        let bytes = match disk.read(PATH) {
            Ok(Found::Absent) => return Self::default(),
            Ok(Found::File { bytes, access }) if access.mode & 0o222 != 0 => bytes,
            _ => return Self { is_off_limits: true, ..Self::default() },
        };
        let list: serde_json::Value = serde_json::from_slice(&bytes).unwrap_or_default();
        if list["version"].as_u64().is_some_and(|version| version > VERSION) {
            return Self { is_off_limits: true, ..Self::default() };
        }
        let files = Vec::deserialize(&list["files"]).unwrap_or_default();
        Self { files, stored: Some(Hash::of(bytes)), ..Self::default() }
    }

    pub(crate) fn remember(&mut self, path: &RelPath, content: Hash, access: Access) {
        self.take(path, content);
        self.files.push(DeletedFile { path: path.clone(), content, access });
        self.has_changed = true;
    }

    /// What `path` had when it was deleted with this very content.
    pub(crate) fn take(&mut self, path: &RelPath, content: Hash) -> Option<Access> {
        let position =
            self.files.iter().position(|file| file.content == content && file.path == *path)?;
        self.has_changed = true;
        let Access { mode, owner } = self.files.remove(position).access;
        // The list can arrive in a cloned repository.
        Some(Access { mode: mode & 0o777, owner })
    }

    /// The write that saves the list, which joins the transaction.
    pub(crate) fn into_change(self) -> Option<(RelPath, Change)> {
        if !self.has_changed || self.is_off_limits {
            return None;
        }
        let files = &self.files[self.files.len().saturating_sub(MAX_FILES)..];
        let text = serde_json::json!({ "version": VERSION, "files": files }).to_string();
        let after = (!files.is_empty()).then(|| text.into_bytes().into());
        Some((RelPath::new(PATH).ok()?, Change { before: self.stored, after }))
    }
}
