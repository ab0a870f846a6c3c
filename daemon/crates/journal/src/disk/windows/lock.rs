//! The two locks of a project, as the ways in which their files are shared. A byte lock of Windows would keep others
//! from reading who holds it, and would not pass to a package manager.

use std::fs::File;
use std::io::ErrorKind;
use std::os::windows::fs::OpenOptionsExt;

use camino::Utf8Path;
use windows_sys::Win32::Foundation::ERROR_SHARING_VIOLATION;
use windows_sys::Win32::Storage::FileSystem::{
    FILE_FLAG_DELETE_ON_CLOSE, FILE_FLAG_OPEN_REPARSE_POINT, FILE_SHARE_DELETE, FILE_SHARE_READ,
};

use super::{RealDisk, is_error, patiently};
use crate::disk::{Disk, NoLock, tolerating};
use crate::record::{LOCK_NAME, TMP};

pub(crate) struct LockFile {
    pub file: File,
}

impl LockFile {
    pub(crate) fn try_lock(disk: &RealDisk, root: &Utf8Path) -> Result<Self, NoLock> {
        let path = format!("{TMP}/{LOCK_NAME}");
        let mut options = File::options();
        options.read(true).write(true).create(true).share_mode(FILE_SHARE_READ);
        options.custom_flags(FILE_FLAG_DELETE_ON_CLOSE | FILE_FLAG_OPEN_REPARSE_POINT);
        let attempt = || {
            tolerating(disk.make_directory(TMP, 0), &[ErrorKind::AlreadyExists])?;
            let place = disk.place(&path)?;
            match options.open(&place.path) {
                Ok(file) if file.metadata()?.is_file() => Ok(Ok(Self { file })),
                Ok(_) => Ok(Err(NoLock::Obstructed)),
                Err(error) if is_error(&error, ERROR_SHARING_VIOLATION) => {
                    Ok(Err(NoLock::Held(File::open(&place.path)?)))
                }
                Err(error) => Err(error),
            }
        };
        loop {
            match patiently(attempt) {
                // The last holder removed the file or the folder under us.
                Err(error) if error.kind() == ErrorKind::NotFound && root.exists() => {}
                Err(error) if error.kind() == ErrorKind::NotADirectory => {
                    return Err(NoLock::Obstructed);
                }
                outcome => return outcome?,
            }
        }
    }

    /// Closing the file deletes it.
    pub(crate) fn remove(self) {}
}

impl RealDisk {
    /// The file at `path`, if a process has it open for writing, as a client and its package manager do.
    pub(crate) fn open_if_locked(&self, path: &str) -> Option<File> {
        let place = self.place(path).ok()?;
        let mut without_writers = File::options();
        without_writers.read(true).share_mode(FILE_SHARE_READ | FILE_SHARE_DELETE);
        without_writers
            .open(&place.path)
            .err()
            .filter(|it| is_error(it, ERROR_SHARING_VIOLATION))?;
        File::open(&place.path).ok()
    }
}
