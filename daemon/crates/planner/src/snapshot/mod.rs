//! The project and its record as one command sees them. Nothing here writes.

mod edits;
mod lookup;
mod members;
mod moves;
mod words;

use std::cell::OnceCell;
use std::collections::HashMap;

use camino::Utf8Path;
use wensity_base::{Code, ItemId, RelPath, Result};
use wensity_project::record::{Bases, Items, Record, StoredRecord};
use wensity_project::{Draft, Project};
use wensity_source::merge::Merger;

pub(crate) use self::edits::LocalState;
pub(crate) use self::members::Members;
pub(crate) use self::moves::{Moves, move_in_record, named_exports, plain_name};
pub(crate) use self::words::Words;
use crate::Context;

pub(crate) struct Snapshot<'a> {
    pub context: &'a Context<'a>,
    /// The files, each read from the disk once.
    pub draft: Draft<'a>,
    pub project: Project,
    /// This project's key in the record.
    pub key: String,
    /// The record as the lockfile has it.
    pub stored: StoredRecord,
    /// The record with each file where it is now, which the user may have changed by hand.
    pub record: Record,
    pub moves: Moves,
    pub bases: Bases,
    /// Where `adopt` has found files that no record has yet, by their item and their path in its registry.
    pub assumed_paths: HashMap<(ItemId, String), RelPath>,
    merger: OnceCell<Merger>,
}

impl<'a> Snapshot<'a> {
    /// Takes any lookalike of a missing file for that file. Commands use [`Self::read`], which checks the imports too.
    pub(crate) fn read_by_likeness(context: &'a Context<'a>) -> Result<Self> {
        let draft = Draft::new(context.files, context.location);
        let project = Project::read(&draft, &context.location.dir)?;
        let stored = StoredRecord::read(&draft)?;
        let bases = Bases::default();
        let mut record = stored.record.clone();
        let moves = Moves::follow(&draft, &project, &bases, &mut record);
        Ok(Self {
            context,
            draft,
            project,
            key: context.location.key(),
            stored,
            record,
            moves,
            bases,
            assumed_paths: HashMap::new(),
            merger: OnceCell::new(),
        })
    }

    /// Records the file at `old` again, as missing. Gives the path of the user's copy that was taken for it.
    pub(crate) fn call_off_move(&mut self, old: &RelPath) -> Option<RelPath> {
        let copy = self.moves.files.remove(old)?;
        move_in_record(&mut self.record, &[(copy.clone(), old.clone())].into());
        Some(copy)
    }

    /// A path that the user gave to a command, if it may be written.
    pub(crate) fn typed_path(&self, path: &Utf8Path) -> Result<RelPath> {
        let file =
            self.draft.destination(path).and_then(|it| it.ensure_not_reserved().map(|()| it));
        file.map_err(|mut error| {
            if error.code == Code::PathUnsafe {
                error.hints =
                    vec!["nothing was changed; name a path in the project's source".into()];
            }
            error
        })
    }

    /// The items that are installed in this project.
    pub(crate) fn items(&self) -> &Items {
        self.record.items(&self.key)
    }

    /// How messages name a file: from the project's folder.
    pub(crate) fn shown(&self, path: &RelPath) -> String {
        self.draft.shown(&self.draft.absolute(path))
    }

    pub(crate) fn exists(&self, path: &RelPath) -> bool {
        self.draft.is_file(&self.draft.absolute(path))
    }

    /// A file's text, for comparing: bytes that are not UTF-8 make it differ from any registry's.
    pub(crate) fn current(&self, path: &RelPath) -> Result<Option<String>> {
        let bytes = self.draft.read(&self.draft.absolute(path))?;
        Ok(bytes.map(|bytes| String::from_utf8_lossy(&bytes).into_owned()))
    }
}
