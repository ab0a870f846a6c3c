//! The project's lock: an OS lock on a file, so that it holds between daemons, versions and containers,
//! and ends with its holder.

use std::fs::File;
use std::io::{self, Read, Write};
use std::os::fd::OwnedFd;
use std::os::unix::fs::MetadataExt;
use std::sync::Arc;
use std::time::Duration;

use camino::{Utf8Path, Utf8PathBuf};
use fs4::TryLockError;
use rustix::fs::{self, AtFlags, Mode, OFlags};
use rustix::io::Errno;
use wensity_base::{ChangeSet, Code, Error, Result};

use crate::command_lock;
use crate::disk::{Disk, Owner, RealDisk, make_directories, open_directory};
use crate::interrupted::Interrupted;
use crate::record::{JOURNAL, Journal, TMP};
use crate::recover::{self, End, Recovered};
use crate::write::{self, LOCK_NAME};

const MAX_HOLDER_BYTES: u64 = 200;
/// A holder writes its name just after it takes the lock.
const NAMING_TIME: Duration = Duration::from_millis(2);

pub struct ProjectLock {
    root: Utf8PathBuf,
    real: Arc<RealDisk>,
    disk: Arc<dyn Disk>,
    directory: OwnedFd,
    _file: File,
}

impl ProjectLock {
    /// Fails at once with `install_locked` if somebody holds it. Others will be told `holder`, if there is one.
    pub fn try_acquire(root: &Utf8Path, holder: &str) -> Result<Self> {
        ensure_real_directories(root)?;
        let real = Arc::new(RealDisk::at(root).map_err(cannot_lock)?);
        loop {
            let (directory, mut file) = match open_lock(&real.root) {
                // The last holder removed the folder under us.
                Err(Errno::NOENT)
                    if fs::fstat(&real.root).is_ok_and(|root| root.st_nlink > 0)
                        && root.exists() =>
                {
                    continue;
                }
                Err(Errno::LOOP | Errno::NOTDIR | Errno::ISDIR) => {
                    return Err(not_a_directory(TMP));
                }
                opened => opened.map_err(|errno| cannot_lock(errno.into()))?,
            };
            match fs4::FileExt::try_lock(&file) {
                Err(TryLockError::WouldBlock) => return Err(locked(&file)),
                Err(TryLockError::Error(error)) => return Err(cannot_lock(error)),
                Ok(()) if file.metadata().map_err(cannot_lock)?.nlink() == 0 => continue,
                Ok(()) => {}
            }
            // On a full disk the lock still holds, and a recovery may need it.
            if !holder.is_empty() {
                let _ = file.set_len(0).and_then(|()| file.write_all(holder.as_bytes()));
            }
            let lock =
                Self { root: root.to_owned(), disk: real.clone(), real, directory, _file: file };
            command_lock::ensure_free(&lock.real)?;
            return Ok(lock);
        }
    }

    pub fn interrupted(&self) -> Result<Option<Interrupted>> {
        Journal::load(&*self.real)?
            .map(|journal| Interrupted::survey(&*self.real, &journal))
            .transpose()
    }

    /// All of `changes` or none. The caller has checked that no write is `interrupted`.
    pub fn apply(&mut self, changes: &ChangeSet, umask: u32) -> Result<()> {
        let applied = write::apply(&*self.disk, changes, umask);
        // The package manager runs next, and a kill during it should leave no copies behind.
        let _ = write::clear_leftovers(&*self.disk);
        applied
    }

    pub fn recover(&mut self, end: End, umask: u32) -> Result<Vec<Recovered>> {
        let Some(journal) = Journal::load(&*self.real)? else { return Ok(Vec::new()) };
        Interrupted::survey(&*self.real, &journal)?;
        recover::recover(&*self.disk, &journal, end, umask).map_err(|cause| {
            Error::new(Code::WriteFailed, format!("could not recover: {cause}"))
                .hint("the journal and the backups are kept; remove the cause and run `wensity recover` again")
                .detail("status", "rollback_failed")
        })
    }

    /// Gives the file that the client locks while it runs `command`. The project stays locked for as long as that file is.
    pub fn prepare_command(&mut self, command: &str, umask: u32) -> Result<Utf8PathBuf> {
        command_lock::create(&self.real, command, umask).map_err(cannot_lock)?;
        Ok(self.root.join(command_lock::PATH))
    }

    /// Makes file operation N go wrong: `kill:N`, `fail:N`, `panic:N` or `pause:N:FILE`.
    #[cfg(feature = "test-hooks")]
    pub fn inject(&mut self, fault: &str) {
        use crate::disk::hooked;
        self.disk = Arc::new(hooked::Hooked::new(self.real.clone(), hooked::fault(fault)));
    }
}

impl Drop for ProjectLock {
    /// The lock goes last, then a plain `rmdir`: the next holder may already be inside.
    fn drop(&mut self) {
        if command_lock::ensure_free(&self.real).is_ok() {
            let _ = write::clear_leftovers(&*self.real);
        }
        if fs::statat(&self.real.root, JOURNAL, AtFlags::SYMLINK_NOFOLLOW).is_err() {
            let _ = fs::unlinkat(&self.directory, LOCK_NAME, AtFlags::empty());
            let _ = fs::unlinkat(&self.real.root, TMP, AtFlags::REMOVEDIR);
        }
    }
}

/// Fails if the project may be a mix of old and new: with `recovery_required`, or with `install_locked`
/// while the writer lives. Without a journal it writes nothing.
pub fn check_idle(root: &Utf8Path) -> Result<()> {
    ensure_real_directories(root)?;
    if !has_journal(root) {
        return Ok(());
    }
    let interrupted = ProjectLock::try_acquire(root, "")?.interrupted()?;
    interrupted.map_or(Ok(()), |write| Err(write.into_error()))
}

pub fn has_journal(root: &Utf8Path) -> bool {
    root.join(JOURNAL).symlink_metadata().is_ok()
}

/// The folder of a new app, which must exist before it can be locked.
pub fn create_root(root: &Utf8Path, umask: u32) -> Result<()> {
    let existing = root.ancestors().find(|folder| folder.is_dir()).unwrap_or(Utf8Path::new(""));
    let missing = root.strip_prefix(existing).unwrap_or(root);
    RealDisk::at(&existing.join("."))
        .and_then(|disk| make_directories(&disk, missing.as_str(), 0o777 & !umask))
        .map_err(cannot_lock)
}

fn open_lock(root: &OwnedFd) -> Result<(OwnedFd, File), Errno> {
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
    Ok((directory, file.into()))
}

fn ensure_real_directories(root: &Utf8Path) -> Result<()> {
    let is_unsafe =
        |name: &&str| root.join(name).symlink_metadata().is_ok_and(|metadata| !metadata.is_dir());
    [TMP, ".wensity"].into_iter().find(is_unsafe).map_or(Ok(()), |name| Err(not_a_directory(name)))
}

fn not_a_directory(name: &str) -> Error {
    Error::new(
        Code::PathUnsafe,
        format!("`{name}` must be a plain folder, and is or holds a symlink or a file"),
    )
    .hint("nothing was changed; remove it, or move it aside")
    .detail("path", name)
}

fn locked(file: &File) -> Error {
    let mut holder = String::new();
    for _ in 0..5 {
        if file.take(MAX_HOLDER_BYTES).read_to_string(&mut holder).is_err() || !holder.is_empty() {
            break;
        }
        std::thread::sleep(NAMING_TIME);
    }
    let holder = if holder.is_empty() { "another process" } else { holder.trim() };
    Error::new(Code::InstallLocked, format!("this project is locked by {holder}"))
        .hint("try again when that has finished, or pass `--wait` to queue behind it")
        .detail("holder", holder)
}

fn cannot_lock(cause: io::Error) -> Error {
    Error::new(Code::WriteFailed, format!("could not create the lock in `{TMP}`: {cause}"))
        .hint("nothing was changed; check that you can write to the project's folder")
        .detail("status", "rolled_back")
}
