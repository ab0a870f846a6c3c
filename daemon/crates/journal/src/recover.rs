//! Takes an unfinished write to one of its ends. It goes by what each file holds now, never by how far
//! the write got, so it can itself be interrupted and run again, towards either end.

use std::collections::BTreeMap;
use std::io::{self, ErrorKind};

use wensity_base::{Hash, RelPath};

use crate::disk::{Access, Disk, Found, ancestors, make_directories, split, tolerating};
use crate::record::{
    JOURNAL, Journal, JournaledFile, PACK, PART, TMP, backup_path, parse_swap_name, swap_path,
};
use crate::swap::{Swapped, swap};

/// An editor that saves this often during one recovery is left to finish first.
const MAX_ROUNDS: usize = 8;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum End {
    Rollback,
    Finish,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    /// It was already at that end.
    Unchanged,
    Written,
    Removed,
    /// The user has edited it.
    Kept,
}

#[derive(Debug, Clone)]
pub struct Recovered {
    pub path: RelPath,
    pub outcome: Outcome,
    /// Where the other version of an edited file was put.
    pub beside: Option<String>,
}

struct Recovery<'a> {
    disk: &'a dyn Disk,
    end: End,
    umask: u32,
    /// A write that rolls itself back has no business with files that it never moved.
    is_own_write: bool,
    pack: Vec<u8>,
    /// By entry, the serials of the swap files that may exist.
    swaps: BTreeMap<usize, Vec<usize>>,
}

pub(crate) fn recover(
    disk: &dyn Disk,
    journal: &Journal,
    end: End,
    umask: u32,
) -> io::Result<Vec<Recovered>> {
    let pack = match disk.read(PACK)? {
        Found::File { bytes, .. } => bytes,
        _ => Vec::new(),
    };
    Recovery { disk, end, umask, is_own_write: false, pack, swaps: list_swaps(disk)? }.run(journal)
}

pub(crate) fn roll_back_own_write(
    disk: &dyn Disk,
    journal: &Journal,
    umask: u32,
) -> io::Result<Vec<Recovered>> {
    let swaps = list_swaps(disk)?;
    Recovery { disk, end: End::Rollback, umask, is_own_write: true, pack: Vec::new(), swaps }
        .run(journal)
}

pub(crate) fn list_swaps(disk: &dyn Disk) -> io::Result<BTreeMap<usize, Vec<usize>>> {
    let mut swaps: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    for (index, serial) in disk.list(TMP)?.iter().filter_map(|name| parse_swap_name(name)) {
        swaps.entry(index).or_default().push(serial);
    }
    Ok(swaps)
}

/// As git does, a folder goes with its last file.
pub(crate) fn prune_emptied_directories(disk: &dyn Disk, journal: &Journal) {
    for entry in journal.entries.iter().filter(|entry| entry.after.is_none()) {
        let _ = ancestors(entry.path.as_str())
            .try_for_each(|directory| disk.remove_directory(directory));
    }
}

impl Recovery<'_> {
    fn run(mut self, journal: &Journal) -> io::Result<Vec<Recovered>> {
        let disk = self.disk;
        // The writer may have died before the journal was synced.
        disk.sync(&[TMP])?;
        let entries = journal.entries.iter().enumerate();
        let files =
            entries.map(|(index, entry)| self.settle(index, entry)).collect::<io::Result<_>>()?;
        let mut touched = Vec::new();
        for directory in journal.touched_directories() {
            touched.extend(disk.is_directory(directory)?.then_some(directory));
        }
        disk.sync(&touched)?;
        if self.end == End::Rollback {
            for directory in journal.directories.iter().rev() {
                let kept =
                    [ErrorKind::NotFound, ErrorKind::DirectoryNotEmpty, ErrorKind::NotADirectory];
                tolerating(disk.remove_directory(directory.as_str()), &kept)?;
            }
        }
        disk.remove(JOURNAL)?;
        let _ = disk.sync(&[TMP]);
        if self.end == End::Finish {
            prune_emptied_directories(disk, journal);
        }
        Ok(files)
    }

    fn settle(&mut self, index: usize, entry: &JournaledFile) -> io::Result<Recovered> {
        let target = entry.path.as_str();
        let wanted = if self.end == End::Rollback { entry.before } else { entry.after };
        let mut recovered =
            Recovered { path: entry.path.clone(), outcome: Outcome::Unchanged, beside: None };
        for _ in 0..MAX_ROUNDS {
            let found = self.disk.read(target)?;
            // `None` when the user has edited it. A missing file holds no edit.
            let version =
                [entry.before, entry.after, None].into_iter().find(|version| found.is(*version));
            let swaps = self.read_swaps(index)?;
            let holding = |version: Option<Hash>| {
                swaps.iter().find(|(_, hash)| Some(*hash) == version).map(|(path, _)| path.clone())
            };
            let displaced_edit =
                swaps.iter().find(|(_, hash)| ![entry.before, entry.after].contains(&Some(*hash)));
            let is_untouched =
                self.is_own_write && holding(entry.before).is_none() && !found.is(entry.after);
            let incoming = match (version, displaced_edit) {
                (Some(_), Some((edit, _))) => Some(edit.clone()),
                (None, Some((edit, hash))) => {
                    recovered.beside = Some(self.put_beside(target, "edit", edit, *hash)?);
                    continue;
                }
                (_, None) if is_untouched || version == Some(wanted) => return Ok(recovered),
                (None, None) => {
                    if let (Some(hash), Some(other)) =
                        (wanted, self.stage(index, entry, holding(wanted))?)
                    {
                        let label = if self.end == End::Rollback { "old" } else { "new" };
                        recovered.beside = Some(self.put_beside(target, label, &other, hash)?);
                    }
                    return Ok(Recovered { outcome: Outcome::Kept, ..recovered });
                }
                (Some(_), None) => self.stage(index, entry, holding(wanted))?,
            };
            if incoming.is_some() {
                make_directories(self.disk, split(target).0, 0o777 & !self.umask)?;
            }
            let spare = self.new_swap(index);
            if swap(self.disk, target, version.flatten(), incoming.as_deref(), &spare)?
                == Swapped::Done
            {
                recovered.outcome =
                    if incoming.is_some() { Outcome::Written } else { Outcome::Removed };
            }
        }
        Err(io::Error::other(format!("`{target}` keeps changing")))
    }

    fn read_swaps(&self, index: usize) -> io::Result<Vec<(String, Hash)>> {
        let mut swaps = Vec::new();
        for path in
            self.swaps.get(&index).into_iter().flatten().map(|serial| swap_path(index, *serial))
        {
            if let Found::File { bytes, .. } = self.disk.read(&path)? {
                swaps.push((path, Hash::of(bytes)));
            }
        }
        Ok(swaps)
    }

    fn new_swap(&mut self, index: usize) -> String {
        let serials = self.swaps.entry(index).or_default();
        let serial = serials.iter().max().map_or(0, |last| last + 1);
        serials.push(serial);
        swap_path(index, serial)
    }

    /// A swap file with the wanted version, if that is a file. One that is `ready` needs no disk space.
    fn stage(
        &mut self,
        index: usize,
        entry: &JournaledFile,
        ready: Option<String>,
    ) -> io::Result<Option<String>> {
        let (wanted, bytes) = match (self.end, entry.before, entry.after) {
            (End::Rollback, None, _) | (End::Finish, _, None) => return Ok(None),
            _ if ready.is_some() => return Ok(ready),
            (End::Finish, _, Some(after)) => {
                (after, self.pack.get(entry.packed.clone()).map(<[u8]>::to_vec))
            }
            (End::Rollback, Some(before), _) => match self.disk.read(&backup_path(index))? {
                Found::File { bytes, .. } => (before, Some(bytes)),
                _ => (before, None),
            },
        };
        let Some(bytes) = bytes.filter(|bytes| Hash::of(bytes) == wanted) else {
            return Err(io::Error::other(format!(
                "the saved copy of `{}` is missing or damaged",
                entry.path
            )));
        };
        let path = self.new_swap(index);
        tolerating(self.disk.remove(PART), &[ErrorKind::NotFound])?;
        let owner = entry.owner.or_else(|| self.disk.inherited_owner(entry.path.as_str()));
        self.disk.create(PART, &bytes, Access { mode: entry.mode & 0o777, owner })?;
        self.disk.sync(&[PART])?;
        self.disk.rename(PART, &path)?;
        Ok(Some(path))
    }

    fn put_beside(
        &self,
        target: &str,
        label: &str,
        swap: &str,
        content: Hash,
    ) -> io::Result<String> {
        let mut beside = format!("{target}.wensity-{label}");
        for number in 2.. {
            match self.disk.read(&beside)? {
                Found::Absent => {
                    self.disk.rename(swap, &beside)?;
                    break;
                }
                // An earlier run put it there.
                found if found.is(Some(content)) => {
                    self.disk.remove(swap)?;
                    break;
                }
                Found::File { .. } => beside = format!("{target}.wensity-{label}-{number}"),
                Found::Other => return Err(io::Error::other(format!("`{beside}` is in the way"))),
            }
        }
        Ok(beside)
    }
}
