//! Facts about files, and the folders that only their user may enter.

use std::fs::{self, DirBuilder, File, Permissions};
use std::io;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};

use nix::sys::stat::{self, Mode};
use nix::unistd::{AccessFlags, access, geteuid};

use crate::FileFacts;

/// Where a user's settings go, below the home folder.
pub const CONFIG_HOME: &str = ".config";
/// Where a user's caches go, below the home folder.
pub const CACHE_HOME: &str = ".cache";

pub fn facts(path: &Path) -> io::Result<FileFacts> {
    let file = fs::metadata(path)?;
    Ok(FileFacts { device: file.dev(), inode: file.ino(), links: file.nlink() })
}

pub fn is_writable(folder: &Path) -> bool {
    access(folder, AccessFlags::W_OK).is_ok()
}

/// `path` with every link followed, in the form that a person would type.
pub fn canonical(path: &Path) -> io::Result<PathBuf> {
    path.canonicalize()
}

/// What the system takes `path` for, from its folder, if no file or folder has exactly that name.
pub fn other_spelling(path: &Path) -> Option<PathBuf> {
    if !cfg!(target_os = "macos") {
        return None;
    }
    let asked = path.file_name()?.to_str()?;
    let real = path.canonicalize().ok()?;
    let stored = real.file_name()?.to_str()?;
    // macOS may also store an accent in another form, and that form must not reach the lockfile.
    (stored != asked && stored.to_lowercase() == asked.to_lowercase()).then(|| stored.into())
}

/// The permission bits that this process withholds from new files.
pub fn umask() -> u32 {
    // The only way to read the umask is to set it.
    let mask = stat::umask(Mode::from_bits_truncate(0o077));
    stat::umask(mask);
    mask.bits() as _
}

/// It ignores `TMPDIR` and `XDG_RUNTIME_DIR`: agents strip them, and must meet the terminal's daemon.
pub fn default_runtime_folder() -> io::Result<PathBuf> {
    Ok(format!("/tmp/wensity-{}", geteuid()).into())
}

/// Makes the folder, and those above it, for this user alone. One that exists is left as it is.
pub fn create_private_folder(path: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(path)
}

/// Fails if the folder exists.
pub fn create_new_private_folder(path: &Path) -> io::Result<()> {
    DirBuilder::new().mode(0o700).create(path)
}

/// Closes an existing folder to other users. Gives false if one of them may have put something in it.
pub fn keep_others_out(folder: &Path) -> io::Result<bool> {
    let metadata = fs::symlink_metadata(folder)?;
    if metadata.uid() != geteuid().as_raw() || metadata.mode() & 0o022 != 0 {
        return Ok(false);
    }
    if metadata.mode() & 0o777 != 0o700 {
        fs::set_permissions(folder, Permissions::from_mode(0o700))?;
    }
    Ok(true)
}

/// Opens a file to add to. A new one is for this user alone.
pub fn append_privately(path: &Path) -> io::Result<File> {
    File::options().create(true).append(true).mode(0o600).open(path)
}

/// Waits for the lock on `folder`, which ends with the file. Syncing the file makes a rename in the folder last.
pub fn lock_folder(folder: &Path) -> io::Result<File> {
    let lock = File::open(folder)?;
    lock.lock()?;
    Ok(lock)
}
