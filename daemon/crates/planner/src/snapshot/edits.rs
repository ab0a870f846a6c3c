//! Whether the user has edited a file. Every command asks here, so all of them mean the same by it.

use std::collections::BTreeSet;
use std::sync::{Mutex, MutexGuard, PoisonError};

use wensity_base::{Hash, RelPath, Result, limits};
use wensity_project::record::base_hash;
use wensity_source::merge::{has_conflict_markers, same_code};

use super::Snapshot;

/// A file on the disk beside its base.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum LocalState {
    Missing,
    /// The base itself, but for line ends.
    Pristine,
    /// The file differs from its base in formatting alone.
    Reformatted,
    Edited,
    /// The file differs from a base that is nowhere to be found.
    BaseLost,
    WithMarkers,
    NotText,
}

impl LocalState {
    /// Whether deleting or replacing the file could lose something that the user wrote.
    pub(crate) fn may_hold_edits(self) -> bool {
        !matches!(self, Self::Missing | Self::Pristine | Self::Reformatted)
    }
}

/// All that decides whether a file is only reformatted.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Question {
    base: Hash,
    current: Hash,
    extension: String,
}

impl Snapshot<'_> {
    pub(crate) fn base(&self, path: &RelPath, hash: Hash) -> Option<String> {
        self.bases.read(&self.draft, path, hash)
    }

    pub(crate) fn local_state(&self, path: &RelPath, base: Hash) -> Result<LocalState> {
        let Some(bytes) = self.draft.read(&self.draft.absolute(path))? else {
            return Ok(LocalState::Missing);
        };
        let Ok(text) = str::from_utf8(&bytes) else { return Ok(LocalState::NotText) };
        let current = base_hash(text);
        if current == base {
            return Ok(LocalState::Pristine);
        }
        if has_conflict_markers(text) {
            return Ok(LocalState::WithMarkers);
        }
        let extension = path.as_path().extension().unwrap_or_default().to_owned();
        let question = Question { base, current, extension };
        if known_to_be_reformatted().contains(&question) {
            return Ok(LocalState::Reformatted);
        }
        let Some(base) = self.base(path, base) else { return Ok(LocalState::BaseLost) };
        if !same_code(path.as_str(), &base, text) {
            return Ok(LocalState::Edited);
        }
        let mut known = known_to_be_reformatted();
        if known.len() >= limits::PLAN_FILES.max {
            known.clear();
        }
        known.insert(question);
        Ok(LocalState::Reformatted)
    }
}

/// Where a team runs a formatter, every file differs from its base, and would be parsed on each `status`.
fn known_to_be_reformatted() -> MutexGuard<'static, BTreeSet<Question>> {
    static KNOWN: Mutex<BTreeSet<Question>> = Mutex::new(BTreeSet::new());
    KNOWN.lock().unwrap_or_else(PoisonError::into_inner)
}
