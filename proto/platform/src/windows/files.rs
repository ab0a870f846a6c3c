//! Facts about files. What is made in a user's profile inherits its access rules, and so is private already.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use crate::FileFacts;

pub const CONFIG_HOME: &str = r"AppData\Roaming";
pub const CACHE_HOME: &str = r"AppData\Local";

pub fn facts(path: &Path) -> io::Result<FileFacts> {
    let file = winapi_util::file::information(winapi_util::Handle::from_path_any(path)?)?;
    Ok(FileFacts {
        device: file.volume_serial_number(),
        inode: file.file_index(),
        links: file.number_of_links(),
    })
}

/// Windows has no cheap way to ask. A process with fewer rights than the daemon cannot open its pipe.
pub fn is_writable(_: &Path) -> bool {
    true
}

/// Without the `\\?\` that `cmd.exe`, and so `npm.cmd`, cannot work in.
pub fn canonical(path: &Path) -> io::Result<PathBuf> {
    dunce::canonicalize(path)
}

/// The case may differ, or `path` may end in a short name such as `NODE_M~1`.
pub fn other_spelling(path: &Path) -> Option<PathBuf> {
    let real = canonical(path).ok().filter(|real| real.file_name() != path.file_name())?;
    // The name alone keeps the caller's drive, which may stand for a share or for a folder of another drive.
    let beside = real.strip_prefix(canonical(path.parent()?).ok()?).ok().map(Path::to_owned);
    Some(beside.unwrap_or(real))
}

pub fn umask() -> u32 {
    0
}

pub fn default_runtime_folder() -> io::Result<PathBuf> {
    let home = std::env::home_dir().ok_or_else(|| io::Error::other("this user has no profile"))?;
    Ok(home.join(CACHE_HOME).join(r"wensity\run"))
}

pub fn create_private_folder(path: &Path) -> io::Result<()> {
    fs::create_dir_all(path)
}

pub fn create_new_private_folder(path: &Path) -> io::Result<()> {
    fs::create_dir(path)
}

/// The pipe has access rules of its own, and nothing in the folder is trusted.
pub fn keep_others_out(_: &Path) -> io::Result<bool> {
    Ok(true)
}

pub fn append_privately(path: &Path) -> io::Result<File> {
    File::options().create(true).append(true).open(path)
}

/// Windows locks only files. Flushing one also writes out the log of its volume's renames.
pub fn lock_folder(folder: &Path) -> io::Result<File> {
    let lock =
        File::options().create(true).truncate(false).write(true).open(folder.join(".lock"))?;
    lock.lock()?;
    Ok(lock)
}
