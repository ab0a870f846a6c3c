//! Tells a file that the user moved from a copy that they made of it, by what their code imports.

use wensity_base::{RelPath, Result};

use super::ImportIndex;
use crate::Context;
use crate::snapshot::Snapshot;

impl<'a> Snapshot<'a> {
    pub(crate) fn read(context: &'a Context<'a>) -> Result<Self> {
        let mut snapshot = Self::read_by_likeness(context)?;
        for path in deleted_beside_a_copy(&snapshot) {
            snapshot.call_off_move(&path);
        }
        Ok(snapshot)
    }
}

/// Where the user's code imports both a missing file and its edited lookalike, those are two components.
fn deleted_beside_a_copy(snapshot: &Snapshot<'_>) -> Vec<RelPath> {
    let installed = || snapshot.items().values().flat_map(|item| item.bases());
    let is_edited = |file: &RelPath| {
        installed().filter(|(path, _)| *path == file).any(|(_, base)| {
            snapshot.local_state(file, base).is_ok_and(|state| state.may_hold_edits())
        })
    };
    let moves = snapshot.moves.files.iter().filter(|_| snapshot.moves.old_key.is_none());
    let doubtful: Vec<(&RelPath, &RelPath)> = moves.filter(|(_, new)| is_edited(new)).collect();
    if doubtful.is_empty() {
        return Vec::new();
    }
    let paths = doubtful.iter().flat_map(|&(old, new)| [old, new]);
    let mut uses = ImportIndex::build(snapshot).uses_of(paths);
    uses.retain(|it| installed().all(|(path, _)| *path != it.importer));
    let is_imported = |file: &RelPath| uses.iter().any(|it| it.file == *file);
    let copied = doubtful.into_iter().filter(|(old, new)| is_imported(old) && is_imported(new));
    copied.map(|(old, _)| old.clone()).collect()
}
