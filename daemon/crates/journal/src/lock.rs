//! The project's lock: an OS lock on a file, so that it holds between daemons, versions and containers,
//! and ends with its holder.

use std::fs::File;
use std::io::{self, Read, Write};
use std::sync::Arc;
use std::time::Duration;

use camino::{Utf8Path, Utf8PathBuf};
use wensity_base::{ChangeSet, Code, Error, Result};

use crate::command_lock;
use crate::disk::{Disk, LockFile, NoLock, RealDisk, make_directories};
use crate::interrupted::Interrupted;
use crate::record::{JOURNAL, Journal, TMP};
use crate::recover::{self, End, Recovered};
use crate::write;

const MAX_HOLDER_BYTES: u64 = 200;
/// A holder writes its name just after it takes the lock.
const NAMING_TIME: Duration = Duration::from_millis(2);

pub struct ProjectLock {
    root: Utf8PathBuf,
    real: Arc<RealDisk>,
    disk: Arc<dyn Disk>,
    /// `None` only while the lock is dropped.
    file: Option<LockFile>,
}

impl ProjectLock {
    /// Fails at once with `install_locked` if somebody holds it. Others will be told `holder`, if there is one.
    pub fn try_acquire(root: &Utf8Path, holder: &str) -> Result<Self> {
        ensure_real_directories(root)?;
        let real = Arc::new(RealDisk::at(root).map_err(cannot_lock)?);
        let mut held = LockFile::try_lock(&real, root).map_err(|refusal| match refusal {
            NoLock::Held(file) => locked(&file),
            NoLock::Obstructed => not_a_directory(TMP),
            NoLock::Failed(cause) => cannot_lock(cause),
        })?;
        // On a full disk the lock still holds, and a recovery may need it.
        if !holder.is_empty() {
            let _ = held.file.set_len(0).and_then(|()| held.file.write_all(holder.as_bytes()));
        }
        let lock = Self { root: root.to_owned(), disk: real.clone(), real, file: Some(held) };
        command_lock::ensure_free(&lock.real)?;
        Ok(lock)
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
        if !has_journal(&self.root)
            && let Some(file) = self.file.take()
        {
            file.remove();
            let _ = self.real.remove_directory(TMP);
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
    let missing = wensity_base::paths::relative(existing, root);
    RealDisk::at(&existing.join("."))
        .and_then(|disk| make_directories(&disk, &missing, 0o777 & !umask))
        .map_err(cannot_lock)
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
