//! The undo history: the last 20 changes of each project, in `.wensity/local/history`.
//!
//! Change 7 is the file `7.gz`, and its undoing is a later entry such as `9.undo-7.gz`. A change that dropped an
//! edit of the user's is never forgotten: when it grows too old to undo it becomes `7.expired.gz`, which
//! `wensity restore` still reads. Each file is a line of JSON followed by the contents that the JSON points into.

mod write;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use camino::Utf8PathBuf;
use serde::{Deserialize, Serialize};
use wensity_base::{Code, Error, Hash, ItemId, RelPath, Result, limits};
use wensity_project::Draft;
use wensity_project::lockfile::Locked;
use wensity_project::record::{ItemRecord, PackedItem, SharedStyles, decompress};

pub(crate) use self::write::NewEntry;
use crate::snapshot::Snapshot;

/// Version 2 only adds to version 1, so one parser reads both.
const VERSION: u32 = 2;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct HistoryEntry {
    version: u32,
    pub action: String,
    pub items: Vec<String>,
    pub agent: bool,
    pub time: String,
    pub files: Vec<ChangedFile>,
    /// Each item that the change touched, as it was: its project's key, its id and its record.
    records: Vec<(String, ItemId, Option<PackedItem>)>,
    /// For each of `records`, the fingerprint of what it became.
    became: Vec<Hash>,
    styles: SharedStyles,
    /// The files that moved, from their old path: by `wensity mv`, or by hand before this change.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    moves: BTreeMap<RelPath, RelPath>,
    #[serde(skip)]
    contents: Vec<u8>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct ChangedFile {
    pub path: RelPath,
    before: Option<Range<usize>>,
    /// As a base is hashed; `None` if the change deleted the file.
    pub after: Option<Hash>,
    /// Absent where a base holds it.
    after_content: Option<Range<usize>>,
    /// The change replaced or deleted text that no registry has. Version 1 did not say.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    drops_edits: Option<bool>,
}

/// An item's record on both sides of a change.
pub(crate) struct ChangedItem<'a> {
    pub key: &'a str,
    pub id: &'a ItemId,
    pub before: Option<ItemRecord>,
    became: Hash,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct EntryName {
    pub number: u32,
    pub kind: EntryKind,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum EntryKind {
    Change,
    /// With the number of the change that was undone.
    Undo(u32),
    Expired,
}

impl EntryName {
    fn path(self, draft: &Draft<'_>) -> Utf8PathBuf {
        directory(draft).join(match self.kind {
            EntryKind::Change => format!("{}.gz", self.number),
            EntryKind::Undo(undone) => format!("{}.undo-{undone}.gz", self.number),
            EntryKind::Expired => format!("{}.expired.gz", self.number),
        })
    }

    fn parse(name: &str) -> Option<Self> {
        let name = name.strip_suffix(".gz")?;
        let (number, kind) = match name.split_once('.') {
            None => (name, EntryKind::Change),
            Some((number, "expired")) => (number, EntryKind::Expired),
            Some((number, undo)) => {
                (number, EntryKind::Undo(undo.strip_prefix("undo-")?.parse().ok()?))
            }
        };
        Some(Self { number: number.parse().ok().filter(|number| *number < u32::MAX)?, kind })
    }
}

fn directory(draft: &Draft<'_>) -> Utf8PathBuf {
    let project = &Hash::of(draft.location.key()).to_string()[..16];
    draft.location.root.join(".wensity/local/history").join(project)
}

/// The entries of one project, oldest first.
pub(crate) struct History(pub BTreeSet<EntryName>);

impl History {
    pub(crate) fn of(draft: &Draft<'_>) -> Self {
        Self(
            draft
                .files
                .list(&directory(draft))
                .iter()
                .filter_map(|it| EntryName::parse(it))
                .collect(),
        )
    }

    pub(crate) fn is_undone(&self, name: EntryName) -> bool {
        self.0.iter().any(|other| other.kind == EntryKind::Undo(name.number))
    }

    /// The changes that have not been undone, newest first.
    pub(crate) fn standing(&self) -> impl Iterator<Item = EntryName> {
        let changes = self.0.iter().rev().filter(|name| !matches!(name.kind, EntryKind::Undo(_)));
        changes.copied().filter(|name| !self.is_undone(*name))
    }
}

impl HistoryEntry {
    pub(crate) fn read(draft: &Draft<'_>, name: EntryName) -> Result<Self> {
        let path = name.path(draft);
        let parse = |bytes: Vec<u8>| {
            let (header, contents) = bytes.split_at(bytes.iter().position(|byte| *byte == b'\n')?);
            let entry =
                Self { contents: contents[1..].to_vec(), ..serde_json::from_slice(header).ok()? };
            let ranges = entry.files.iter().flat_map(|file| [&file.before, &file.after_content]);
            let is_whole =
                ranges.flatten().all(|range| entry.contents.get(range.clone()).is_some());
            ((1..=VERSION).contains(&entry.version) && is_whole).then_some(entry)
        };
        let bytes = draft.read(&path)?.and_then(|bytes| decompress(&bytes, limits::FILE_BYTES));
        bytes.and_then(parse).ok_or_else(|| {
            let shown = draft.shown(&path);
            Error::new(
                Code::ConfigInvalid,
                format!("`{shown}` is damaged, or from a newer version of wensity"),
            )
            .hint("delete it to give up that step of the history")
        })
    }

    /// The command, as messages name it.
    pub(crate) fn command(&self) -> String {
        [std::slice::from_ref(&self.action), &self.items].concat().join(" ")
    }

    /// The file as the change found it.
    pub(crate) fn before(&self, file: &ChangedFile) -> Option<&[u8]> {
        self.contents.get(file.before.clone()?)
    }

    /// The file as the change left it, unless that was a registry's version.
    pub(crate) fn after_content(&self, file: &ChangedFile) -> Option<&[u8]> {
        self.contents.get(file.after_content.clone()?)
    }

    /// The text of the file as the change left it, if that is still known.
    pub(crate) fn after(&self, snapshot: &Snapshot<'_>, file: &ChangedFile) -> Option<String> {
        let kept =
            self.after_content(file).map(|bytes| String::from_utf8_lossy(bytes).into_owned());
        kept.or_else(|| snapshot.base(&file.path, file.after?))
    }

    /// The bases that a change of version 1 deleted. Later versions keep those in `.wensity/local/bases`.
    pub(crate) fn deleted_bases(&self) -> impl Iterator<Item = String> {
        let bases = self.files.iter().filter(|file| file.is_base());
        bases.filter_map(|base| {
            String::from_utf8(decompress(self.before(base)?, limits::ITEM_BYTES)?).ok()
        })
    }

    /// The path that the record had for the file at `path` before this change.
    pub(crate) fn path_before<'a>(&'a self, path: &'a RelPath) -> &'a RelPath {
        let earlier =
            |path: &&RelPath| self.moves.iter().find(|(_, new)| new == path).map(|(old, _)| old);
        // A file may have been moved by hand, and then by `wensity mv`.
        std::iter::successors(Some(path), earlier).take(3).last().unwrap_or(path)
    }

    /// The file that the change made of `file` by moving it.
    pub(crate) fn moved_to(&self, file: &ChangedFile) -> Option<&ChangedFile> {
        self.file(self.moves.get(&file.path)?)
            .filter(|new| file.after.is_none() && new.before.is_none())
    }

    /// The file that the change moved to make `file`.
    pub(crate) fn moved_from(&self, file: &ChangedFile) -> Option<&ChangedFile> {
        let mut origins = self
            .moves
            .iter()
            .filter(|(_, new)| **new == file.path)
            .filter_map(|(old, _)| self.file(old));
        origins.find(|old| self.moved_to(old).is_some())
    }

    pub(crate) fn file(&self, path: &RelPath) -> Option<&ChangedFile> {
        self.files.iter().find(|file| file.path == *path)
    }

    pub(crate) fn changed_items(&self) -> impl Iterator<Item = ChangedItem<'_>> {
        self.records.iter().zip(&self.became).map(|((key, id, before), became)| ChangedItem {
            key,
            id,
            before: before.clone().map(|packed| self.styles.unpack(packed)),
            became: *became,
        })
    }
}

impl ChangedFile {
    /// Version 1 kept the bases that a change deleted among its files.
    pub(crate) fn is_base(&self) -> bool {
        self.path.ensure_not_reserved().is_err()
    }

    pub(crate) fn may_drop_edits(&self) -> bool {
        self.drops_edits
            .unwrap_or(self.before.is_some() && self.after_content.is_none() && !self.is_base())
    }
}

impl ChangedItem<'_> {
    pub(crate) fn was_left_as(&self, record: Option<&ItemRecord>) -> bool {
        fingerprint(record) == self.became
    }

    pub(crate) fn was_found_as(&self, record: Option<&ItemRecord>) -> bool {
        fingerprint(record) == fingerprint(self.before.as_ref())
    }
}

/// Taken of the record in the shape of version 1, so that it holds across a change of format.
fn fingerprint(record: Option<&ItemRecord>) -> Hash {
    Hash::of(serde_json::to_vec(&record.map(Locked::from)).expect("a record has string keys"))
}
