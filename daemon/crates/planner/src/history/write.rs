//! Makes an entry of the undo history, and lets the oldest go.

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;

use indexmap::IndexMap;
use wensity_base::{Hash, RelPath, Result};
use wensity_project::Draft;
use wensity_project::record::{Record, base_hash, compress};

use super::{ChangedFile, EntryKind, EntryName, History, HistoryEntry, VERSION, fingerprint};
use crate::snapshot::Snapshot;
use crate::{Action, ChangeKind, PlannedFile};

const KEPT_CHANGES: usize = 20;
const GITIGNORE: &str = ".wensity/.gitignore";

pub(crate) struct NewEntry {
    entry: HistoryEntry,
    kind: EntryKind,
}

impl NewEntry {
    /// Of the writes that lie over `snapshot`. The lockfile is kept item by item, since other projects share it.
    pub(crate) fn of_change(
        snapshot: &Snapshot<'_>,
        kind: ChangeKind,
        items: Vec<String>,
        new_record: &Record,
        planned: &IndexMap<RelPath, PlannedFile>,
    ) -> Result<Self> {
        let mut entry = HistoryEntry::new(snapshot, kind, items);
        let old_record = &snapshot.stored.record;
        let [old_bases, new_bases] = [old_record, new_record].map(all_bases);
        let hash = |bytes: &[u8]| base_hash(&String::from_utf8_lossy(bytes));
        let mut changes = snapshot.draft.changes();
        changes.retain(|path, _| path.ensure_not_reserved().is_ok());
        for (path, change) in &changes {
            let before = snapshot.draft.original(&snapshot.draft.absolute(path))?;
            let is_replaced =
                |file: &PlannedFile| matches!(file.action, Action::Overwrite | Action::Delete);
            let drops_edits = kind != ChangeKind::Move
                && planned.get(path).is_some_and(is_replaced)
                && before.as_ref().is_some_and(|bytes| !old_bases.contains(&hash(bytes)));
            let after = change.after.as_deref().map(hash);
            let is_in_a_base = after.is_some_and(|hash| new_bases.contains(&hash));
            // What a build wrote is large, and has no edits that an undo should merge around.
            let is_kept = !is_in_a_base && kind != ChangeKind::Build;
            let after_content = change.after.as_ref().filter(|_| is_kept);
            let file = ChangedFile {
                path: path.clone(),
                before: before.map(|bytes| entry.keep(&bytes)),
                after,
                after_content: after_content.map(|bytes| entry.keep(bytes)),
                drops_edits: Some(drops_edits),
            };
            entry.files.push(file);
        }
        // An item whose file changes is kept too, so that `restore` knows the base of what was there.
        let mut touched = old_record.differences(new_record);
        let owners = old_record
            .all()
            .filter(|(.., item)| item.files.keys().any(|it| changes.contains_key(it)));
        touched.extend(owners.map(|(key, id, _)| (key, id)));
        for (key, id) in touched {
            let before = old_record.items(key).get(id).map(|item| entry.styles.pack(item));
            entry.records.push((key.to_owned(), id.clone(), before));
            entry.became.push(fingerprint(new_record.items(key).get(id)));
        }
        entry.moves.clone_from(&snapshot.moves.files);
        Ok(Self { entry, kind: EntryKind::Change })
    }

    pub(crate) fn of_undo(snapshot: &Snapshot<'_>, name: EntryName, undone: HistoryEntry) -> Self {
        let mut entry = HistoryEntry::new(snapshot, ChangeKind::Undo, undone.items);
        let named = |file: ChangedFile| ChangedFile {
            path: file.path,
            before: None,
            after: None,
            after_content: None,
            drops_edits: None,
        };
        entry.files = undone.files.into_iter().map(named).collect();
        Self { entry, kind: EntryKind::Undo(name.number) }
    }

    /// Notes that the change itself moves these files.
    pub(crate) fn add_moves(&mut self, moves: &BTreeMap<RelPath, RelPath>) {
        self.entry.moves.extend(moves.clone());
    }

    pub(crate) fn write(self, draft: &mut Draft<'_>) -> Result<()> {
        let Self { entry, kind } = self;
        // Tidying the lockfile is no step to undo.
        if kind == EntryKind::Change && entry.files.is_empty() && entry.records.is_empty() {
            return ignore_local_files_if_any_are_written(draft);
        }
        let history = History::of(draft);
        let name = EntryName { number: history.0.last().map_or(1, |last| last.number + 1), kind };
        forget_oldest(draft, &history, name)?;
        let header = serde_json::to_vec(&entry).expect("an entry has string keys");
        let content = compress(&[&header[..], b"\n", &entry.contents].concat());
        draft.write(&name.path(draft), Some(content.into()))?;
        ignore_local_files(draft)
    }
}

impl HistoryEntry {
    fn new(snapshot: &Snapshot<'_>, kind: ChangeKind, items: Vec<String>) -> Self {
        Self {
            version: VERSION,
            action: kind.name().to_owned(),
            items,
            agent: snapshot.context.is_agent,
            time: snapshot.context.now.clone(),
            ..Self::default()
        }
    }

    fn keep(&mut self, bytes: &[u8]) -> Range<usize> {
        self.contents.extend_from_slice(bytes);
        self.contents.len() - bytes.len()..self.contents.len()
    }
}

fn all_bases(record: &Record) -> HashSet<Hash> {
    record.all().flat_map(|(.., item)| item.bases()).map(|(_, base)| base).collect()
}

fn forget_oldest(draft: &mut Draft<'_>, history: &History, new: EntryName) -> Result<()> {
    let changes = history.0.iter().chain([&new]).filter(|name| name.kind == EntryKind::Change);
    let oldest_kept = changes.rev().nth(KEPT_CHANGES - 1).map_or(0, |name| name.number);
    let old =
        history.0.iter().filter(|it| it.number < oldest_kept && it.kind != EntryKind::Expired);
    for &name in old {
        let path = name.path(draft);
        let holds_edits = |entry: HistoryEntry| entry.files.iter().any(ChangedFile::may_drop_edits);
        if !history.is_undone(name) && HistoryEntry::read(draft, name).is_ok_and(holds_edits) {
            let expired = EntryName { kind: EntryKind::Expired, ..name };
            draft.write(&expired.path(draft), draft.read(&path)?)?;
        }
        draft.write(&path, None)?;
    }
    Ok(())
}

fn ignore_local_files_if_any_are_written(draft: &mut Draft<'_>) -> Result<()> {
    let is_local = |path: &RelPath| path.as_str().starts_with(".wensity/local/");
    if draft.changes().keys().any(is_local) { ignore_local_files(draft) } else { Ok(()) }
}

fn ignore_local_files(draft: &mut Draft<'_>) -> Result<()> {
    let gitignore = draft.location.root.join(GITIGNORE);
    if !draft.is_file(&gitignore) {
        draft.write(&gitignore, Some(b"local/\n".as_slice().into()))?;
    }
    Ok(())
}
