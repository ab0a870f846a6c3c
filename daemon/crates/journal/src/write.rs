//! The way forward, from a change set to its commit point.

use std::io::{self, ErrorKind};

use wensity_base::{ChangeSet, Code, Error, RelPath, Result};

use crate::disk::{Access, Disk, tolerating};
use crate::record::{JOURNAL, Journal, JournaledFile, LOCK_NAME, TMP, swap_path};
use crate::recover::{self, Recovered};
use crate::stage::stage;
use crate::swap::{Swapped, swap};

const GITIGNORE: &str = ".wensity-tmp/.gitignore";

pub(crate) enum Stop {
    Io(String, io::Error),
    Edited(RelPath),
    NotAFile(RelPath),
}

pub(crate) trait At<T> {
    fn at(self, path: impl ToString) -> Result<T, Stop>;
}

impl<T> At<T> for io::Result<T> {
    fn at(self, path: impl ToString) -> Result<T, Stop> {
        self.map_err(|error| Stop::Io(path.to_string(), error))
    }
}

pub(crate) fn apply(disk: &dyn Disk, changes: &ChangeSet, umask: u32) -> Result<()> {
    if changes.is_empty() {
        return Ok(());
    }
    let journal = clear_after_predecessor(disk)
        .at(TMP)
        .and_then(|()| stage(disk, changes, umask))
        .map_err(|stop| rolled_back(stop, &[]))?;
    if let Err(stop) = put_in_place(disk, &journal, umask) {
        return Err(match recover::roll_back_own_write(disk, &journal, umask) {
            Ok(files) => rolled_back(stop, &files),
            Err(error) => rollback_failed(stop, &error),
        });
    }
    // Committed. If this sync fails a loss of power may bring the journal back, which is safe.
    let _ = disk.sync(&[TMP]);
    recover::prune_emptied_directories(disk, &journal);
    Ok(())
}

/// Empties our folder, unless a journal still needs what is in it. The lock stays.
pub(crate) fn clear_leftovers(disk: &dyn Disk) -> io::Result<()> {
    let mut names = disk.list(TMP)?;
    names.retain(|name| name != LOCK_NAME);
    let paths: Vec<String> = names.iter().map(|name| format!("{TMP}/{name}")).collect();
    if paths.iter().any(|path| path == JOURNAL) {
        return Ok(());
    }
    paths.iter().try_for_each(|path| {
        tolerating(disk.remove(path), &[ErrorKind::IsADirectory, ErrorKind::NotFound])
    })
}

/// Clears what a dead writer left. It may have died before it synced the journal's removal.
fn clear_after_predecessor(disk: &dyn Disk) -> io::Result<()> {
    if disk.list(TMP)?.iter().any(|name| name != LOCK_NAME) {
        disk.sync(&[TMP])?;
        clear_leftovers(disk)?;
    }
    Ok(())
}

pub(crate) fn hide_from_git(disk: &dyn Disk, umask: u32) -> io::Result<()> {
    let access = Access { mode: 0o666 & !umask, owner: disk.inherited_owner(GITIGNORE) };
    disk.create(GITIGNORE, b"*\n", access)
}

fn put_in_place(disk: &dyn Disk, journal: &Journal, umask: u32) -> Result<(), Stop> {
    disk.sync(&[TMP]).at(JOURNAL)?;
    for directory in &journal.directories {
        tolerating(
            disk.make_directory(directory.as_str(), 0o777 & !umask),
            &[ErrorKind::AlreadyExists],
        )
        .at(directory)?;
    }
    for (index, JournaledFile { path, before, after, .. }) in journal.entries.iter().enumerate() {
        let staged = after.map(|_| swap_path(index, 0));
        if swap(disk, path.as_str(), *before, staged.as_deref(), &swap_path(index, 1)).at(path)?
            == Swapped::Edited
        {
            return Err(Stop::Edited(path.clone()));
        }
    }
    disk.sync(&journal.touched_directories()).at("the project's folders")?;
    for (index, JournaledFile { path, before, after, .. }) in journal.entries.iter().enumerate() {
        // An editor that had the file open may have written to it since it was displaced.
        let is_displaced_intact =
            |serial| disk.read(&swap_path(index, serial)).map(|found| found.is(*before)).at(path);
        let is_intact = before.is_none() || is_displaced_intact(0)? || is_displaced_intact(1)?;
        if !is_intact || !disk.read(path.as_str()).at(path)?.is(*after) {
            return Err(Stop::Edited(path.clone()));
        }
    }
    disk.remove(JOURNAL).at(JOURNAL)
}

fn rolled_back(stop: Stop, files: &[Recovered]) -> Error {
    let error = match stop {
        Stop::Io(path, cause) => {
            Error::new(Code::WriteFailed, format!("could not write `{path}`: {cause}"))
                .hint("every file is as it was; remove the cause and try again")
                .detail("path", path)
        }
        Stop::Edited(path) => {
            Error::new(Code::PlanStale, format!("`{path}` changed during the write"))
                .hint("that change stays, and every other file is as it was; try again")
                .detail("reason", "target")
                .detail("path", path.as_str())
        }
        Stop::NotAFile(path) => Error::new(
            Code::PathUnsafe,
            format!("refusing to write `{path}`: a symlink, a folder or a file is in the way"),
        )
        .hint("nothing was changed")
        .detail("path", path.as_str()),
    };
    let beside = files.iter().filter_map(|file| Some((&file.path, file.beside.as_ref()?)));
    beside.fold(error.detail("status", "rolled_back"), |error, (path, beside)| {
        error.hint(match beside.contains(".wensity-edit") {
            true => format!("an earlier save of yours is in `{beside}`; merge it into `{path}`"),
            false => format!("`{path}` was saved on top of this write; it was `{beside}` before"),
        })
    })
}

fn rollback_failed(stop: Stop, cause: &io::Error) -> Error {
    let message = format!("{}, and rolling back failed too: {cause}", rolled_back(stop, &[]));
    Error::new(Code::WriteFailed, message)
        .hint("the journal and the backups are kept; remove the cause and run `wensity recover`")
        .detail("status", "rollback_failed")
}
