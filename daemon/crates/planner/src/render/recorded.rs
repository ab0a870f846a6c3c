//! A file that is installed stays where it is, whatever the settings say today and wherever the user has moved it.

use std::collections::HashSet;

use camino::{Utf8Path, Utf8PathBuf};
use wensity_base::{ItemId, RelPath};
use wensity_project::record::FileRecord;
use wensity_registry::File;
use wensity_source::script::javascript_path;

use crate::snapshot::Snapshot;

/// A file of an item, and where a first install would put it.
pub(super) struct UsualPlace<'a> {
    pub file: &'a File,
    pub path: &'a Utf8Path,
}

/// The ways to tell which record is a file's, the surest first.
#[derive(Clone, Copy)]
enum Clue {
    SourceAndPath,
    Source,
    /// Format version 1 recorded no source.
    Path,
    /// A registry's paths change with the style, as from `new-york/ui/a.tsx` to `base-nova/ui/a.tsx`.
    FolderAndName,
    Name,
}

/// For each of `files`, where the record has it.
pub(super) fn recorded_paths(
    snapshot: &Snapshot<'_>,
    id: &ItemId,
    files: &[UsualPlace<'_>],
) -> Vec<Option<Utf8PathBuf>> {
    let mut found: Vec<Option<&RelPath>> = vec![None; files.len()];
    let mut taken: HashSet<&RelPath> = HashSet::new();
    let records = snapshot.items().get(id).map(|item| &item.files);
    for clue in [Clue::SourceAndPath, Clue::Source, Clue::Path, Clue::FolderAndName, Clue::Name] {
        for (usual, found) in files.iter().zip(&mut found).filter(|(_, found)| found.is_none()) {
            let mut free = records.into_iter().flatten().filter(|(path, _)| !taken.contains(path));
            *found =
                free.find(|(path, record)| clue.fits(snapshot, usual, path, record)).map(|it| it.0);
            taken.extend(*found);
        }
    }
    let paths = files.iter().zip(found).map(|(usual, own)| {
        let assumed = || snapshot.assumed_paths.get(&(id.clone(), usual.file.path.clone()));
        let path =
            snapshot.draft.absolute(own.or_else(assumed).or_else(|| shared_file(snapshot, usual))?);
        // A deleted file whose folder is gone too comes back where the settings now put it.
        path.parent().is_some_and(|folder| snapshot.draft.is_directory(folder)).then_some(path)
    });
    paths.collect()
}

/// Another item has installed the same file, and it has been moved since.
fn shared_file<'a>(snapshot: &'a Snapshot<'_>, usual: &UsualPlace<'_>) -> Option<&'a RelPath> {
    if !usual.file.target.is_empty() || snapshot.draft.is_file(usual.path) {
        return None;
    }
    let mut files =
        snapshot.items().values().filter(|it| it.path.is_none()).flat_map(|it| &it.files);
    files.find(|(_, record)| record.source.as_ref() == Some(&usual.file.path)).map(|(path, _)| path)
}

impl Clue {
    fn fits(
        self,
        snapshot: &Snapshot<'_>,
        usual: &UsualPlace<'_>,
        path: &RelPath,
        record: &FileRecord,
    ) -> bool {
        let is_same_source = || record.source.as_ref() == Some(&usual.file.path);
        let is_same_path = || {
            snapshot.draft.real(usual.path).is_ok_and(|real| real == snapshot.draft.absolute(path))
        };
        let ends_alike = |parts: usize| {
            let recorded = javascript_path(record.source.as_deref().unwrap_or(path.as_str()));
            [usual.file.path.as_str(), usual.path.as_str()].into_iter().any(|other| {
                recorded.rsplit('/').take(parts).eq(javascript_path(other).rsplit('/').take(parts))
            })
        };
        match self {
            Self::SourceAndPath => is_same_source() && is_same_path(),
            Self::Source => is_same_source(),
            Self::Path => is_same_path(),
            Self::FolderAndName => ends_alike(2),
            Self::Name => ends_alike(1),
        }
    }
}
