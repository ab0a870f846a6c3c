//! Reads the record from a workspace, and writes it back.

use wensity_base::Result;
use wensity_source::text::styled_like;

use super::bases::Naming;
use super::{Bases, FILE_NAME, ItemRecord, Record, conflict, text};
use crate::Draft;

const ATTRIBUTES_FILE: &str = ".wensity/.gitattributes";
/// Code hosts fold generated files in a pull request.
const ATTRIBUTES: &str = "base/** binary linguist-generated\n";

/// The record as the lockfile has it.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct StoredRecord {
    pub record: Record,
    /// git has left conflict markers in the lockfile, and `record` has the items of both sides.
    pub has_conflict_markers: bool,
    version: u64,
}

impl StoredRecord {
    pub fn read(draft: &Draft<'_>) -> Result<Self> {
        let path = draft.location.root.join(FILE_NAME);
        let Some(bytes) = draft.read(&path)? else {
            let record = Record::default();
            return Ok(Self { record, has_conflict_markers: false, version: text::VERSION });
        };
        let shown = draft.shown(&path);
        let not_text = |_| text::damaged(&shown, "it is not UTF-8");
        let text = str::from_utf8(&bytes).map_err(not_text)?;
        let bases = Bases::default();
        Self::parse_choosing(&shown, text, |ours, theirs| {
            conflict::files_are_theirs(draft, &bases, ours, theirs)
        })
    }

    /// `shown` names the file in errors.
    pub fn parse(shown: &str, text: &str) -> Result<Self> {
        Self::parse_choosing(shown, text, |_, _| false)
    }

    /// `takes_theirs` is given our record and theirs of each item that the sides of a conflict disagree about.
    fn parse_choosing(
        shown: &str,
        text: &str,
        takes_theirs: impl Fn(&ItemRecord, &ItemRecord) -> bool,
    ) -> Result<Self> {
        let Some([ours, theirs]) = conflict::sides(text) else {
            let (record, version) = text::parse(shown, text)?;
            return Ok(Self { record, has_conflict_markers: false, version });
        };
        let (mut record, version) = text::parse(shown, &ours)?;
        for (key, id, item) in text::parse(shown, &theirs)?.0.all() {
            let kept = record.items_mut(key).entry(id.clone()).or_insert_with(|| item.clone());
            let requested = kept.requested || item.requested;
            if kept != item && takes_theirs(kept, item) {
                kept.clone_from(item);
            }
            kept.requested = requested;
        }
        Ok(Self { record, has_conflict_markers: true, version })
    }

    /// Whether the lockfile has an older format, which the next change to it replaces.
    pub fn is_older_format(&self) -> bool {
        self.version < text::VERSION
    }

    /// Whether [`Self::replace_with`] would write the lockfile.
    pub fn is_outdated_by(&self, new: &Record) -> bool {
        self.has_conflict_markers || !self.record.differences(new).is_empty()
    }

    /// Writes `new` and its bases. A lockfile that already says the same keeps its bytes, and so its format.
    pub fn replace_with(&self, new: &Record, bases: &Bases, draft: &mut Draft<'_>) -> Result<()> {
        let naming = if self.is_older_format() { Naming::ByHash } else { Naming::ByPath };
        let old_files = naming.files_of(&self.record);
        if !self.is_outdated_by(new) {
            return bases.save(&old_files, &old_files, draft);
        }
        bases.save(&old_files, &Naming::ByPath.files_of(new), draft)?;
        let lockfile = draft.location.root.join(FILE_NAME);
        let attributes = draft.location.root.join(ATTRIBUTES_FILE);
        let current_attributes = draft.read(&attributes)?;
        if new.keys().next().is_none() {
            if current_attributes.as_deref() == Some(ATTRIBUTES.as_bytes()) {
                draft.write(&attributes, None)?;
            }
            return draft.write(&lockfile, None).map(drop);
        }
        if current_attributes.is_none() {
            draft.write(&attributes, Some(ATTRIBUTES.as_bytes().into()))?;
        }
        let current = draft.read(&lockfile)?.unwrap_or_default();
        let text = styled_like(&String::from_utf8_lossy(&current), &text::render(new));
        draft.write(&lockfile, Some(text.into_bytes().into())).map(drop)
    }
}
