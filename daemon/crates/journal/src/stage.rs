//! The first half of a write: copies of the old files and the new, and then the journal. The project is not touched.

use std::collections::BTreeMap;
use std::io;

use wensity_base::{Change, ChangeSet, Hash, RelPath};

use crate::deleted::Deleted;
use crate::disk::{Access, Disk, Found, Owner, ancestors};
use crate::record::{
    JOURNAL, Journal, JournaledFile, PACK, PART, PRIVATE_MODE, TMP, backup_path, swap_path,
};
use crate::write::{At, Stop, hide_from_git};

struct Staging<'a> {
    disk: &'a dyn Disk,
    umask: u32,
    deleted: Deleted,
    /// Who gets the files that hold copies of others: the pack, the journal and the undo history.
    keeper: Option<Owner>,
    entries: Vec<JournaledFile>,
    pack: Vec<u8>,
    unsynced: Vec<String>,
}

pub(crate) fn stage(disk: &dyn Disk, changes: &ChangeSet, umask: u32) -> Result<Journal, Stop> {
    hide_from_git(disk, umask).at(TMP)?;
    let mut staging = Staging {
        disk,
        umask,
        deleted: Deleted::load(disk),
        keeper: disk.inherited_owner(JOURNAL),
        entries: Vec::new(),
        pack: Vec::new(),
        unsynced: Vec::new(),
    };
    let mut found = Vec::new();
    for (index, (path, change)) in changes.iter().enumerate() {
        found.push(staging.back_up(index, path, change)?);
    }
    for ((path, change), access) in changes.iter().zip(found) {
        staging.add(path, change, access)?;
    }
    if let Some((path, change)) = std::mem::take(&mut staging.deleted).into_change() {
        let access = staging.back_up(changes.len(), &path, &change)?;
        staging.add(&path, &change, access)?;
    }
    staging.finish()
}

impl Staging<'_> {
    /// Checks that the file is the one that was planned for, and copies it. `None` if there is no file.
    fn back_up(
        &mut self,
        index: usize,
        path: &RelPath,
        change: &Change,
    ) -> Result<Option<Access>, Stop> {
        let found = self.disk.read(path.as_str()).at(path)?;
        match &found {
            Found::Other => Err(Stop::NotAFile(path.clone())),
            _ if !found.is(change.before) => Err(Stop::Edited(path.clone())),
            // A rename would get past it, but the user has asked that the file be left alone.
            Found::File { access, .. } if access.mode & 0o222 == 0 => {
                Err(Stop::Io(path.to_string(), io::Error::other("it is read-only")))
            }
            Found::File { bytes, access } => {
                let private = Access { mode: PRIVATE_MODE, ..*access };
                self.disk.create(&backup_path(index), bytes, private).at(path)?;
                self.unsynced.push(backup_path(index));
                // A copy must not show the project's owner a file that is kept from them.
                self.keeper.take_if(|keeper| access.shuts_out(*keeper));
                Ok(Some(*access))
            }
            Found::Absent => Ok(None),
        }
    }

    fn add(&mut self, path: &RelPath, change: &Change, found: Option<Access>) -> Result<(), Stop> {
        let after = change.after.as_ref().map(Hash::of);
        let access = found
            .or_else(|| self.deleted.take(path, after?))
            .unwrap_or_else(|| self.access_of_new_file(path));
        let start = self.pack.len();
        match (&change.after, change.before) {
            (Some(bytes), _) => {
                let staged = swap_path(self.entries.len(), 0);
                self.disk.create(&staged, bytes, access).at(path)?;
                self.unsynced.push(staged);
                self.pack.extend_from_slice(bytes);
            }
            (None, Some(content)) if self.is_unusual(path, access) => {
                self.deleted.remember(path, content, access);
            }
            (None, _) => {}
        }
        self.entries.push(JournaledFile {
            path: path.clone(),
            before: change.before,
            after,
            mode: access.mode,
            owner: access.owner,
            packed: start..self.pack.len(),
        });
        Ok(())
    }

    fn access_of_new_file(&self, path: &RelPath) -> Access {
        if is_private(path) {
            Access { mode: PRIVATE_MODE, owner: self.keeper }
        } else {
            Access { mode: 0o666 & !self.umask, owner: self.disk.inherited_owner(path.as_str()) }
        }
    }

    /// Whether a file of the user's would come back otherwise if it were simply written again.
    fn is_unusual(&self, path: &RelPath, access: Access) -> bool {
        let new = self.access_of_new_file(path);
        path.ensure_not_reserved().is_ok()
            && (access.mode != new.mode || access.user() != new.user())
    }

    fn finish(self) -> Result<Journal, Stop> {
        let disk = self.disk;
        let directories = missing_directories(disk, &self.entries)?;
        let journal = Journal::new(self.entries, directories);
        let text = serde_json::to_vec_pretty(&journal).map_err(io::Error::other).at(JOURNAL)?;
        let private = Access { mode: PRIVATE_MODE, owner: self.keeper };
        disk.create(PACK, &self.pack, private).at(PACK)?;
        disk.create(PART, &text, private).at(JOURNAL)?;
        let synced: Vec<&str> =
            self.unsynced.iter().map(String::as_str).chain([PACK, PART, TMP, ""]).collect();
        disk.sync(&synced).at(TMP)?;
        disk.rename(PART, JOURNAL).at(JOURNAL)?;
        Ok(journal)
    }
}

/// The undo history and the copy of a replaced config may hold secrets, such as those of `.env`.
fn is_private(path: &RelPath) -> bool {
    path.as_str().starts_with(".wensity/local/") || path.as_str().contains(".wensity-old")
}

fn missing_directories(disk: &dyn Disk, entries: &[JournaledFile]) -> Result<Vec<RelPath>, Stop> {
    let mut exists = BTreeMap::new();
    for JournaledFile { path, .. } in entries.iter().filter(|entry| entry.before.is_none()) {
        for directory in ancestors(path.as_str()) {
            if exists.contains_key(directory)
                || *exists.entry(directory).or_insert(disk.is_directory(directory).at(path)?)
            {
                break;
            }
        }
    }
    Ok(exists
        .into_iter()
        .filter(|(_, exists)| !exists)
        .filter_map(|(path, _)| RelPath::new(path).ok())
        .collect())
}
