//! The real disk on Windows, which has no exchanging rename, and where an open file often cannot be moved.
#![expect(clippy::disallowed_methods, reason = "this is the journal's disk")]

mod lock;

use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Write};
use std::os::windows::fs::OpenOptionsExt;
use std::path::PathBuf;
use std::time::Duration;

use camino::Utf8Path;
use widestring::U16CString;
use windows_sys::Win32::Foundation::{
    ERROR_ACCESS_DENIED, ERROR_DELETE_PENDING, ERROR_LOCK_VIOLATION, ERROR_SHARING_VIOLATION,
};
use windows_sys::Win32::Storage::FileSystem::{
    FILE_FLAG_BACKUP_SEMANTICS, FILE_FLAG_OPEN_REPARSE_POINT, FILE_SHARE_READ, FILE_SHARE_WRITE,
    MOVEFILE_WRITE_THROUGH, MoveFileExW,
};

pub(crate) use self::lock::LockFile;
use super::{Access, Disk, Found, Owner, flush_in_parallel, split};

/// Opens a folder too, and a link itself in place of its target.
const ANY_ENTRY: u32 = FILE_FLAG_BACKUP_SEMANTICS | FILE_FLAG_OPEN_REPARSE_POINT;
/// What Windows answers while an editor, an indexer or a virus scanner has a file open.
const IN_USE: [u32; 4] =
    [ERROR_ACCESS_DENIED, ERROR_SHARING_VIOLATION, ERROR_LOCK_VIOLATION, ERROR_DELETE_PENDING];
/// The pause starts at 1 ms and doubles, so a file is waited for about two seconds.
const RETRIES: u32 = 11;

pub(crate) struct RealDisk {
    /// In the `\\?\` form, which lifts the limit of 260 characters.
    root: PathBuf,
}

/// A path, with the folders on the way to it held open, so that none can be swapped for a junction.
struct Place {
    path: PathBuf,
    _folders: Vec<File>,
}

impl Access {
    pub(crate) fn of(metadata: &Metadata) -> Self {
        Self { mode: if metadata.permissions().readonly() { 0o444 } else { 0o666 }, owner: None }
    }

    pub(crate) fn user(self) -> Option<u32> {
        None
    }
}

impl RealDisk {
    pub(crate) fn at(root: &Utf8Path) -> io::Result<Self> {
        Ok(Self { root: root.canonicalize()? })
    }

    /// Unlike `rename`, it replaces `to`. Never for a file of the user's.
    pub(crate) fn rename_over(&self, from: &str, to: &str) -> io::Result<()> {
        patiently(|| fs::rename(&self.place(from)?.path, &self.place(to)?.path))
    }

    /// Fails with `NotADirectory` at a file, a symlink or a junction.
    fn directory(&self, path: &str) -> io::Result<Place> {
        let mut options = File::options();
        options.read(true).share_mode(FILE_SHARE_READ | FILE_SHARE_WRITE).custom_flags(ANY_ENTRY);
        let mut reached = self.root.clone();
        let mut folders = Vec::new();
        for name in path.split('/').filter(|name| !name.is_empty()) {
            reached.push(name);
            let folder = options.open(&reached)?;
            if !folder.metadata()?.is_dir() {
                return Err(ErrorKind::NotADirectory.into());
            }
            folders.push(folder);
        }
        Ok(Place { path: reached, _folders: folders })
    }

    fn place(&self, path: &str) -> io::Result<Place> {
        let (directory, name) = split(path);
        let mut place = self.directory(directory)?;
        place.path.push(name);
        Ok(place)
    }
}

impl Disk for RealDisk {
    fn read(&self, path: &str) -> io::Result<Found> {
        let found = patiently(|| {
            let place = self.place(path)?;
            let metadata = fs::symlink_metadata(&place.path)?;
            if !metadata.is_file() {
                return Ok(Found::Other);
            }
            Ok(Found::File { bytes: fs::read(&place.path)?, access: Access::of(&metadata) })
        });
        match found {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(Found::Absent),
            Err(error) if error.kind() == ErrorKind::NotADirectory => Ok(Found::Other),
            found => found,
        }
    }

    fn is_directory(&self, path: &str) -> io::Result<bool> {
        match patiently(|| self.directory(path)) {
            Err(error)
                if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) =>
            {
                Ok(false)
            }
            opened => opened.map(|_| true),
        }
    }

    fn list(&self, directory: &str) -> io::Result<Vec<String>> {
        let place = patiently(|| self.directory(directory))?;
        let entries = fs::read_dir(&place.path)?;
        entries.map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned())).collect()
    }

    fn inherited_owner(&self, _: &str) -> Option<Owner> {
        None
    }

    /// The file inherits the access rules of its folder.
    fn create(&self, path: &str, bytes: &[u8], _: Access) -> io::Result<()> {
        patiently(|| File::create_new(&self.place(path)?.path))?.write_all(bytes)
    }

    fn make_directory(&self, path: &str, _: u32) -> io::Result<()> {
        patiently(|| fs::create_dir(&self.place(path)?.path))
    }

    #[expect(unsafe_code, reason = "the standard library's rename always replaces")]
    fn rename(&self, from: &str, to: &str) -> io::Result<()> {
        patiently(|| {
            let source = self.place(from)?;
            let target = self.place(to)?;
            let [from, to] = [&source.path, &target.path].map(U16CString::from_os_str_truncate);
            // SAFETY: both names end in a null.
            match unsafe { MoveFileExW(from.as_ptr(), to.as_ptr(), MOVEFILE_WRITE_THROUGH) } {
                0 => Err(io::Error::last_os_error()),
                _ => Ok(()),
            }
        })
    }

    fn exchange(&self, _: &str, _: &str) -> io::Result<()> {
        Err(ErrorKind::Unsupported.into())
    }

    fn remove(&self, path: &str) -> io::Result<()> {
        if self.is_directory(path).unwrap_or(false) {
            return Err(ErrorKind::IsADirectory.into());
        }
        patiently(|| fs::remove_file(&self.place(path)?.path))
    }

    /// A folder is only removed to tidy up, which is not worth waiting for.
    fn remove_directory(&self, path: &str) -> io::Result<()> {
        // `remove_dir` would also remove a junction.
        drop(self.directory(path)?);
        fs::remove_dir(&self.place(path)?.path)
    }

    fn flush(&self, paths: &[&str]) -> io::Result<()> {
        let mut options = File::options();
        options.write(true).custom_flags(ANY_ENTRY);
        flush_in_parallel(paths, |path| {
            let flush = || options.open(&self.place(path)?.path)?.sync_all();
            if self.is_directory(path)? {
                // FAT and network shares cannot flush a folder. Each rename has been written through.
                let _ = flush();
                return Ok(());
            }
            patiently(flush)
        })
    }

    /// `FlushFileBuffers` has emptied the drive's cache already.
    fn barrier(&self) -> io::Result<()> {
        Ok(())
    }
}

/// Tries again while another program has the file in use.
fn patiently<T>(mut operation: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    for retry in 0..RETRIES {
        match operation() {
            Err(error) if IN_USE.iter().any(|code| is_error(&error, *code)) => {
                std::thread::sleep(Duration::from_millis(1 << retry));
            }
            outcome => return outcome,
        }
    }
    operation()
}

fn is_error(error: &io::Error, code: u32) -> bool {
    error.raw_os_error() == Some(code.cast_signed())
}
