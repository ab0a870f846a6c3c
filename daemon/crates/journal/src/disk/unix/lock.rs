//! The two locks of a project, as `flock` on files in wensity's temporary folder.

use std::fs::File;
use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::fs::MetadataExt;

use camino::Utf8Path;
use fs4::{FileExt, TryLockError};
use rustix::fs::{self, AtFlags, Mode, OFlags};
use rustix::io::Errno;

use super::{RealDisk, open_directory};
use crate::disk::{NoLock, Owner};
use crate::record::{LOCK_NAME, TMP};

pub(crate) struct LockFile {
    directory: OwnedFd,
    pub file: File,
}

impl LockFile {
    pub(crate) fn try_lock(disk: &RealDisk, root: &Utf8Path) -> Result<Self, NoLock> {
        loop {
            let lock = match Self::open(&disk.root) {
                // The last holder removed the folder under us.
                Err(Errno::NOENT)
                    if fs::fstat(&disk.root).is_ok_and(|root| root.st_nlink > 0)
                        && root.exists() =>
                {
                    continue;
                }
                Err(Errno::LOOP | Errno::NOTDIR | Errno::ISDIR) => return Err(NoLock::Obstructed),
                opened => opened.map_err(io::Error::from)?,
            };
            match FileExt::try_lock(&lock.file) {
                Err(TryLockError::WouldBlock) => return Err(NoLock::Held(lock.file)),
                Err(TryLockError::Error(error)) => return Err(error.into()),
                Ok(()) if lock.file.metadata()?.nlink() == 0 => {}
                Ok(()) => return Ok(lock),
            }
        }
    }

    /// Unlocks, and leaves no file.
    pub(crate) fn remove(self) {
        let _ = fs::unlinkat(&self.directory, LOCK_NAME, AtFlags::empty());
    }

    fn open(root: &OwnedFd) -> Result<Self, Errno> {
        let is_new = match fs::mkdirat(root, TMP, Mode::from_raw_mode(0o777)) {
            Ok(()) => true,
            Err(Errno::EXIST) => false,
            Err(errno) => return Err(errno),
        };
        let directory = open_directory(root, TMP)?;
        let flags = OFlags::RDWR | OFlags::CREATE | OFlags::NOFOLLOW | OFlags::CLOEXEC;
        let file = fs::openat(&directory, LOCK_NAME, flags, Mode::from_raw_mode(0o666))?;
        // After a crash of root's, the project's owner must be able to take the lock and recover.
        if let Some(owner) = Owner::inherited_from(root) {
            if is_new {
                owner.give(&directory);
            }
            // A file with a second name was not made here.
            if fs::fstat(&file)?.st_nlink == 1 {
                owner.give(&file);
            }
        }
        Ok(Self { directory, file: file.into() })
    }
}

impl RealDisk {
    /// The file at `path`, if a process holds the lock that a client takes for its package manager.
    pub(crate) fn open_if_locked(&self, path: &str) -> Option<File> {
        let file = self.open(path).ok()?;
        // Shared, so that two callers who only look do not take each other for the package manager.
        matches!(FileExt::try_lock_shared(&file), Err(TryLockError::WouldBlock)).then_some(file)
    }
}
