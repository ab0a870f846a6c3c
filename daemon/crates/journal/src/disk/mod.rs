//! Every file operation of a write, so that tests can fail, kill or lose power at any one of them.

mod access;
#[cfg(any(test, feature = "test-hooks"))]
pub(crate) mod hooked;
#[cfg_attr(unix, path = "unix/mod.rs")]
#[cfg_attr(windows, path = "windows/mod.rs")]
mod real;

use std::fs::File;
use std::io;
use std::sync::atomic::{AtomicUsize, Ordering};

use wensity_base::Hash;

pub(crate) use self::access::{Access, Owner};
pub(crate) use self::real::{LockFile, RealDisk};

/// A disk takes several flushes at once in little more time than one.
const FLUSH_THREADS: usize = 8;
const FLUSHES_A_THREAD: usize = 2;

/// Why the project's lock was not taken.
pub(crate) enum NoLock {
    /// With the lock's file, which names its holder.
    Held(File),
    /// A link or a file stands where the lock or its folder should be.
    Obstructed,
    Failed(io::Error),
}

impl From<io::Error> for NoLock {
    fn from(error: io::Error) -> Self {
        Self::Failed(error)
    }
}

pub(crate) enum Found {
    Absent,
    File {
        bytes: Vec<u8>,
        access: Access,
    },
    /// A folder, a symlink or a device, or anything behind one that is not a real folder.
    Other,
}

impl Found {
    /// Whether this is the given version of a file, where `None` is its absence.
    pub(crate) fn is(&self, version: Option<Hash>) -> bool {
        match self {
            Self::Absent => version.is_none(),
            Self::File { bytes, .. } => version == Some(Hash::of(bytes)),
            Self::Other => false,
        }
    }
}

/// Paths are relative to the root, which is `""`. No symlink is ever followed.
pub(crate) trait Disk: Send + Sync {
    fn read(&self, path: &str) -> io::Result<Found>;
    fn is_directory(&self, path: &str) -> io::Result<bool>;
    fn list(&self, directory: &str) -> io::Result<Vec<String>>;
    /// Who a new file at `path` should belong to, if not to the writer.
    fn inherited_owner(&self, path: &str) -> Option<Owner>;
    /// Fails if the file exists.
    fn create(&self, path: &str, bytes: &[u8], access: Access) -> io::Result<()>;
    fn make_directory(&self, path: &str, mode: u32) -> io::Result<()>;
    /// Fails if `to` exists.
    fn rename(&self, from: &str, to: &str) -> io::Result<()>;
    /// Swaps two files in one step, or fails with `Unsupported`.
    fn exchange(&self, one: &str, other: &str) -> io::Result<()>;
    fn remove(&self, path: &str) -> io::Result<()>;
    fn remove_directory(&self, path: &str) -> io::Result<()>;
    /// Sends the content of files, and the entries of folders, to the drive, whose cache may still lose them.
    fn flush(&self, paths: &[&str]) -> io::Result<()>;
    /// Makes everything that was flushed survive a loss of power.
    fn barrier(&self) -> io::Result<()>;

    /// Ends a phase of a write. On macOS a barrier empties the whole drive's cache, so each phase has only one.
    fn sync(&self, paths: &[&str]) -> io::Result<()> {
        self.flush(paths)?;
        self.barrier()
    }
}

/// The folder and the name.
pub(crate) fn split(path: &str) -> (&str, &str) {
    path.rsplit_once('/').unwrap_or(("", path))
}

/// The folders above `path`, the nearest first, without the root.
pub(crate) fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    path.rmatch_indices('/').map(|(slash, _)| &path[..slash])
}

/// Makes `directory`, and the folders above it that are missing.
pub(crate) fn make_directories(disk: &dyn Disk, directory: &str, mode: u32) -> io::Result<()> {
    let ends = directory.match_indices('/').map(|(slash, _)| slash).chain([directory.len()]);
    ends.filter(|end| *end > 0).try_for_each(|end| {
        tolerating(disk.make_directory(&directory[..end], mode), &[io::ErrorKind::AlreadyExists])
    })
}

/// Turns the named failures into success.
pub(crate) fn tolerating(result: io::Result<()>, kinds: &[io::ErrorKind]) -> io::Result<()> {
    result.or_else(|error| if kinds.contains(&error.kind()) { Ok(()) } else { Err(error) })
}

fn flush_in_parallel(
    paths: &[&str],
    flush: impl Fn(&str) -> io::Result<()> + Sync,
) -> io::Result<()> {
    let next = AtomicUsize::new(0);
    let work = || -> io::Result<()> {
        while let Some(path) = paths.get(next.fetch_add(1, Ordering::Relaxed)) {
            flush(path)?;
        }
        Ok(())
    };
    let helpers = (paths.len() / FLUSHES_A_THREAD).min(FLUSH_THREADS).saturating_sub(1);
    std::thread::scope(|scope| {
        let spawn = |_| std::thread::Builder::new().spawn_scoped(scope, work).ok();
        let helpers: Vec<_> = (0..helpers).filter_map(spawn).collect();
        work()?;
        helpers.into_iter().try_for_each(|helper| helper.join().expect("a flush does not panic"))
    })
}
