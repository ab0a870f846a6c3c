//! Recognises the CSS of an item that is added again.
//!
//! `restore` or git may bring an item's lines back after its removal. They are the user's from then on, but they hold
//! the registry's values of that time, so what the registry has changed since is still news.

use std::cell::LazyCell;
use std::collections::HashMap;

use wensity_base::{Hash, ItemId, RelPath};
use wensity_project::record::{ItemRecord, Style};
use wensity_source::css::{Brought, Definitions, RecordedPiece};

use super::Job;
use super::style_removal::keyed;
use crate::history::{History, HistoryEntry};
use crate::snapshot::Snapshot;

/// `jobs` are new items that have found a value other than their own.
pub(super) fn recognise(
    snapshot: &Snapshot<'_>,
    sheet: &RelPath,
    jobs: Vec<&mut Job<'_>>,
    definitions: &LazyCell<Definitions, impl FnOnce() -> Definitions>,
) {
    if jobs.is_empty() {
        return;
    }
    let removed = last_records(snapshot);
    for job in jobs {
        let Some(old) = removed.get(job.id()) else { continue };
        let mut found = keyed(job.new.found_css.pieces());
        let brought = old.css.get(sheet).map_or(&[][..], Style::pieces);
        for piece in brought.iter().chain(old.found_css.pieces()).map(|it| &it.brought.piece) {
            if let Some(now) = found.get_mut(&piece.key())
                && !now.brought.piece.has_value(piece.value.as_deref())
                && definitions.ends_with(piece)
            {
                let brought = Brought { piece: piece.clone(), replaced: None };
                *now = RecordedPiece { brought, place: None };
                // No item has this hash, so the item counts as outdated until an update has named the line.
                job.new.hash = Hash::of("");
            }
        }
        job.new.found_css = Style::new(found.into_values().collect());
    }
}

/// The newest record that the undo history has of each item.
fn last_records(snapshot: &Snapshot<'_>) -> HashMap<ItemId, ItemRecord> {
    let mut records = HashMap::new();
    for name in History::of(&snapshot.draft).standing() {
        let Ok(entry) = HistoryEntry::read(&snapshot.draft, name) else { continue };
        for item in entry.changed_items().filter(|item| item.key == snapshot.key) {
            if let Some(before) = item.before {
                records.entry(item.id.clone()).or_insert(before);
            }
        }
    }
    records
}
