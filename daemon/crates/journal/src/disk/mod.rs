//! Every file operation of a write, so that tests can fail, kill or lose power at any one of them.

mod access;
#[cfg(any(test, feature = "test-hooks"))]
pub(crate) mod hooked;
mod real;

use std::io;

use wensity_base::Hash;

pub(crate) use self::access::{Access, Owner};
pub(crate) use self::real::{RealDisk, open_directory};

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
    /// Makes the content of files, and the entries of folders, survive a loss of power.
    fn sync(&self, paths: &[&str]) -> io::Result<()>;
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
