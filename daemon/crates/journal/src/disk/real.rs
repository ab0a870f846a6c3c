use std::fs::File;
use std::io::{self, Read, Write};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::fs::PermissionsExt;
use std::sync::atomic::{AtomicUsize, Ordering};

use camino::Utf8Path;
use rustix::fs::{self, AtFlags, Mode, OFlags, RawMode, RenameFlags};
use rustix::io::Errno;

use super::{Access, Disk, Found, Owner, ancestors, split};

/// A disk takes several syncs at once in little more time than one.
const SYNC_THREADS: usize = 8;
const SYNCS_A_THREAD: usize = 2;
const READ: OFlags = OFlags::RDONLY.union(OFlags::NOFOLLOW).union(OFlags::CLOEXEC);
/// What NFS, FUSE and older systems answer to a rename with flags.
const NO_RENAME_FLAGS: [Errno; 3] = [Errno::INVAL, Errno::NOSYS, Errno::NOTSUP];

/// Works from a handle on the root, one name at a time, so that a symlink planted after planning
/// leads nowhere.
pub(crate) struct RealDisk {
    pub root: OwnedFd,
}

pub(crate) fn open_directory(parent: impl AsFd, name: &str) -> Result<OwnedFd, Errno> {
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

    pub(crate) fn open(&self, path: &str) -> Result<File, Errno> {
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

    fn sync(&self, paths: &[&str]) -> io::Result<()> {
        let next = AtomicUsize::new(0);
        let work = || -> io::Result<()> {
            while let Some(path) = paths.get(next.fetch_add(1, Ordering::Relaxed)) {
                self.open(path)?.sync_all()?;
            }
            Ok(())
        };
        let helpers = (paths.len() / SYNCS_A_THREAD).min(SYNC_THREADS).saturating_sub(1);
        std::thread::scope(|scope| {
            let spawn = |_| std::thread::Builder::new().spawn_scoped(scope, work).ok();
            let helpers: Vec<_> = (0..helpers).filter_map(spawn).collect();
            work()?;
            helpers.into_iter().try_for_each(|helper| helper.join().expect("a sync does not panic"))
        })
    }
}
