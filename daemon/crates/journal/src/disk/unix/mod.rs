//! The real disk on Linux and macOS.

mod lock;
mod owner;

use std::fs::File;
use std::io::{self, Read, Write};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::fs::PermissionsExt;

use camino::Utf8Path;
use rustix::fs::{self, AtFlags, Mode, OFlags, RawMode, RenameFlags};
use rustix::io::Errno;

pub(crate) use self::lock::LockFile;
use super::{Access, Disk, Found, Owner, ancestors, flush_in_parallel, split};

const READ: OFlags = OFlags::RDONLY.union(OFlags::NOFOLLOW).union(OFlags::CLOEXEC);
/// What NFS, FUSE and older systems answer to a rename with flags.
const NO_RENAME_FLAGS: [Errno; 3] = [Errno::INVAL, Errno::NOSYS, Errno::NOTSUP];
/// What network and FUSE volumes answer to macOS's `F_FULLFSYNC`.
const NO_FULL_SYNC: [Errno; 4] = [Errno::INVAL, Errno::NOTSUP, Errno::OPNOTSUPP, Errno::NOTTY];

/// Works from a handle on the root, one name at a time, so that a symlink planted after planning
/// leads nowhere.
pub(crate) struct RealDisk {
    root: OwnedFd,
}

fn open_directory(parent: impl AsFd, name: &str) -> Result<OwnedFd, Errno> {
    fs::openat(parent, name, READ | OFlags::DIRECTORY, Mode::empty())
}

impl RealDisk {
    pub(crate) fn at(root: &Utf8Path) -> io::Result<Self> {
        Ok(Self { root: File::open(root)?.into() })
    }

    /// Unlike `rename`, it replaces `to`. Never for a file of the user's.
    pub(crate) fn rename_over(&self, from: &str, to: &str) -> io::Result<()> {
        let ((source, from), (target, to)) = (self.parent(from)?, self.parent(to)?);
        Ok(fs::renameat(source, from, target, to)?)
    }

    fn directory(&self, path: &str) -> Result<OwnedFd, Errno> {
        let mut names = path.split('/');
        let first = names.next().filter(|name| !name.is_empty()).unwrap_or(".");
        names.try_fold(open_directory(&self.root, first)?, open_directory)
    }

    fn parent<'a>(&self, path: &'a str) -> Result<(OwnedFd, &'a str), Errno> {
        let (directory, name) = split(path);
        Ok((self.directory(directory)?, if name.is_empty() { "." } else { name }))
    }

    fn open(&self, path: &str) -> Result<File, Errno> {
        let (parent, name) = self.parent(path)?;
        // Without `NONBLOCK`, opening a named pipe would hang.
        fs::openat(parent, name, READ | OFlags::NONBLOCK, Mode::empty()).map(File::from)
    }

    fn rename_with(&self, from: &str, to: &str, flags: RenameFlags) -> Result<(), Errno> {
        let ((source, from), (target, to)) = (self.parent(from)?, self.parent(to)?);
        fs::renameat_with(source, from, target, to, flags)
    }
}

impl Disk for RealDisk {
    fn read(&self, path: &str) -> io::Result<Found> {
        let mut file = match self.open(path) {
            Err(Errno::NOENT) => return Ok(Found::Absent),
            Err(Errno::LOOP | Errno::NOTDIR) => return Ok(Found::Other),
            file => file?,
        };
        let metadata = file.metadata()?;
        if !metadata.is_file() {
            return Ok(Found::Other);
        }
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes)?;
        Ok(Found::File { bytes, access: Access::of(&metadata) })
    }

    fn is_directory(&self, path: &str) -> io::Result<bool> {
        match self.directory(path) {
            Err(Errno::NOENT | Errno::LOOP | Errno::NOTDIR) => Ok(false),
            opened => Ok(opened.map(|_| true)?),
        }
    }

    fn list(&self, directory: &str) -> io::Result<Vec<String>> {
        let mut names = Vec::new();
        for entry in fs::Dir::new(self.directory(directory)?)? {
            names.push(entry?.file_name().to_string_lossy().into_owned());
        }
        names.retain(|name| name != "." && name != "..");
        Ok(names)
    }

    fn inherited_owner(&self, path: &str) -> Option<Owner> {
        if !rustix::process::geteuid().is_root() {
            return None;
        }
        let nearest = ancestors(path).chain([""]).find_map(|folder| self.directory(folder).ok());
        Owner::inherited_from(nearest?)
    }

    fn create(&self, path: &str, bytes: &[u8], access: Access) -> io::Result<()> {
        let (parent, name) = self.parent(path)?;
        let flags = OFlags::WRONLY | OFlags::CREATE | OFlags::EXCL | OFlags::CLOEXEC;
        let mut file = File::from(fs::openat(parent, name, flags, Mode::RUSR | Mode::WUSR)?);
        file.write_all(bytes)?;
        // The mode is the caller's, whatever the daemon's umask. Some file systems have no modes.
        let _ = file.set_permissions(std::fs::Permissions::from_mode(access.mode));
        if let Some(owner) = access.owner {
            owner.give(&file);
        }
        Ok(())
    }

    fn make_directory(&self, path: &str, mode: u32) -> io::Result<()> {
        let (parent, name) = self.parent(path)?;
        fs::mkdirat(&parent, name, Mode::RWXU)?;
        let directory = open_directory(&parent, name)?;
        // A shared folder passes its set-group bit down.
        let inherited = Mode::from_raw_mode(fs::fstat(&directory)?.st_mode) & Mode::SGID;
        let _ = fs::fchmod(&directory, Mode::from_raw_mode(mode as RawMode) | inherited);
        if let Some(owner) = Owner::inherited_from(parent) {
            owner.give(directory);
        }
        Ok(())
    }

    fn rename(&self, from: &str, to: &str) -> io::Result<()> {
        match self.rename_with(from, to, RenameFlags::NOREPLACE) {
            Err(errno) if NO_RENAME_FLAGS.contains(&errno) => {}
            renamed => return Ok(renamed?),
        }
        let ((source, from_name), (target, to_name)) = (self.parent(from)?, self.parent(to)?);
        // Names in our own folder are never taken, and a file that leaves the project must go in one step.
        if split(to).0 == crate::record::TMP {
            return Ok(fs::renameat(source, from_name, target, to_name)?);
        }
        fs::linkat(&source, from_name, target, to_name, AtFlags::empty())?;
        Ok(fs::unlinkat(source, from_name, AtFlags::empty())?)
    }

    fn exchange(&self, one: &str, other: &str) -> io::Result<()> {
        match self.rename_with(one, other, RenameFlags::EXCHANGE) {
            Err(errno) if NO_RENAME_FLAGS.contains(&errno) => {
                Err(io::ErrorKind::Unsupported.into())
            }
            exchanged => Ok(exchanged?),
        }
    }

    fn remove(&self, path: &str) -> io::Result<()> {
        let (parent, name) = self.parent(path)?;
        Ok(fs::unlinkat(parent, name, AtFlags::empty())?)
    }

    fn remove_directory(&self, path: &str) -> io::Result<()> {
        let (parent, name) = self.parent(path)?;
        Ok(fs::unlinkat(parent, name, AtFlags::REMOVEDIR)?)
    }

    fn flush(&self, paths: &[&str]) -> io::Result<()> {
        // On macOS, `File::sync_all` would be a barrier for each path.
        flush_in_parallel(paths, |path| Ok(fs::fsync(self.open(path)?)?))
    }

    fn barrier(&self) -> io::Result<()> {
        #[cfg(target_os = "macos")]
        let emptied = fs::fcntl_fullfsync(&self.root);
        // Elsewhere `fsync` has emptied the drive's cache already.
        #[cfg(not(target_os = "macos"))]
        let emptied = Ok(());
        or_settle_for_flush(emptied)
    }
}

/// On a volume that has no barrier, the flush before it is the most that can be had.
fn or_settle_for_flush(barrier: Result<(), Errno>) -> io::Result<()> {
    match barrier {
        Err(errno) if NO_FULL_SYNC.contains(&errno) => Ok(()),
        barrier => Ok(barrier?),
    }
}

#[test]
fn a_volume_without_a_barrier_is_no_failure_but_a_broken_drive_is() {
    assert!(or_settle_for_flush(Err(Errno::NOTSUP)).is_ok());
    assert!(or_settle_for_flush(Err(Errno::IO)).is_err());
}
