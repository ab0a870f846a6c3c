//! Keeps a project locked for as long as its package manager runs, even if the client and the daemon are killed.
//!
//! The daemon makes a file that names the command. The client locks the file, and the package manager inherits
//! the open descriptor, so the operating system frees the lock only when that process has ended.

use std::fs::File;
use std::io::{self, ErrorKind, Read};

use camino::Utf8Path;
use wensity_base::{Code, Error, Result};

use crate::disk::{Access, Disk, RealDisk, tolerating};
use crate::write::hide_from_git;

pub(crate) const PATH: &str = ".wensity-tmp/command.lock";
const MAX_SHOWN_BYTES: u64 = 200;

pub(crate) fn create(disk: &RealDisk, command: &str, umask: u32) -> io::Result<()> {
    tolerating(hide_from_git(disk, umask), &[ErrorKind::AlreadyExists])?;
    tolerating(disk.remove(PATH), &[ErrorKind::NotFound])?;
    let access = Access { mode: 0o666 & !umask, owner: disk.inherited_owner(PATH) };
    disk.create(PATH, command.as_bytes(), access)
}

pub(crate) fn ensure_free(disk: &RealDisk) -> Result<()> {
    disk.open_if_locked(PATH).map_or(Ok(()), |file| Err(still_running(&file)))
}

/// Fails with `install_locked` while a package manager that wensity started runs in the project. It writes nothing.
pub fn check_no_command_runs(root: &Utf8Path) -> Result<()> {
    RealDisk::at(root).map_or(Ok(()), |disk| ensure_free(&disk))
}

fn still_running(file: &File) -> Error {
    let mut command = Vec::new();
    let _ = file.take(MAX_SHOWN_BYTES).read_to_end(&mut command);
    let command = String::from_utf8_lossy(&command);
    let message = format!("`{command}` is still running here, for an earlier wensity command");
    let to_find_it =
        if cfg!(unix) { format!("; `lsof {PATH}` shows its process") } else { String::new() };
    Error::new(Code::InstallLocked, message)
        .hint(format!("wait until it has finished, or stop it{to_find_it}"))
        .hint("pass `--wait` to queue behind it")
        .detail("holder", command.as_ref())
}
