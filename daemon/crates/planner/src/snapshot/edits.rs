//! Whether the user has edited a file. Every command asks here, so all of them mean the same by it.

use std::collections::BTreeSet;
use std::sync::{Mutex, MutexGuard, PoisonError};

use wensity_base::{Hash, RelPath, Result, limits};
use wensity_project::Family;
use wensity_project::record::base_hash;
use wensity_source::merge::{Merger, has_conflict_markers};

use super::Snapshot;
use crate::theme::stylesheet_texts;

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
    merger: Merger,
}

impl Snapshot<'_> {
    /// What compares and merges this project's files.
    pub(crate) fn merger(&self) -> Merger {
        *self.merger.get_or_init(|| match self.has_own_spacing() {
            true => Merger::with_own_spacing(),
            false => Merger::default(),
        })
    }

    /// Whether the theme may have changed Tailwind's spacing or a rem. In doubt it has, and fewer classes are equal.
    fn has_own_spacing(&self) -> bool {
        let layout = self.project.layout(&self.draft, Family::Shadcn);
        let config = layout.tailwind_config.and_then(|path| self.draft.text(&path).ok()?);
        let sets_spacing = |css: &String| {
            let values =
                css.split("--spacing:").skip(1).filter_map(|after| after.split([';', '}']).next());
            let sizes_root = |rule: &str| {
                rule.rsplit_once('{').is_some_and(|(head, body)| {
                    let selector = head.rsplit(['{', ';']).next().unwrap_or(head);
                    (selector.contains("html") || selector.contains(":root"))
                        && body.split(';').any(|line| line.trim_start().starts_with("font-size"))
                })
            };
            values.map(str::trim).any(|value| !["0.25rem", ".25rem"].contains(&value))
                || css.split('}').any(sizes_root)
        };
        config.is_some_and(|text| text.contains("spacing:"))
            || stylesheet_texts(&self.draft, &self.project, &layout.css).iter().any(sets_spacing)
    }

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
        let question = Question { base, current, extension, merger: self.merger() };
        if known_to_be_reformatted().contains(&question) {
            return Ok(LocalState::Reformatted);
        }
        let Some(base) = self.base(path, base) else { return Ok(LocalState::BaseLost) };
        if !self.merger().same_code(path.as_str(), &base, text) {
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
