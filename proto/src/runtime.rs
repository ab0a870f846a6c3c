//! Where a client and a daemon meet: the runtime directory, and the names in it.

use std::env::consts::EXE_SUFFIX;
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;
use std::{fs, io};

use wensity_platform::{daemon, files, socket};

use crate::v1::DirectoryView;
use crate::{VERSION, env};

/// `EX_NOPERM`: `wensityd` runs, but may not make its socket.
pub const SOCKET_BLOCKED_STATUS: u8 = 77;

/// The daemon that runs the browser hub also listens on this name, which all versions share.
pub const HUB_SOCKET: &str = "hub.sock";

/// A directory that only this user can enter.
#[derive(Debug, Clone)]
pub struct RuntimeDir(PathBuf);

impl RuntimeDir {
    pub fn from_env() -> io::Result<Self> {
        let named = env::get(env::RUNTIME_DIR);
        Self::claim(&named.map_or_else(files::default_runtime_folder, |path| Ok(path.into()))?)
    }

    pub fn claim(path: &Path) -> io::Result<Self> {
        // A trailing slash would make `symlink_metadata` follow a link.
        let path: PathBuf = std::path::absolute(path)?.components().collect();
        let refuse = |reason: &str| io::Error::other(format!("`{}` {reason}", path.display()));
        let unusable = |error: io::Error| refuse(&format!("cannot be used: {error}"));
        if Self(path.clone()).socket(&BuildId::from_seed("")).as_os_str().len()
            > socket::MAX_PATH_BYTES
        {
            return Err(refuse("is too long a path for a socket"));
        }
        files::create_private_folder(&path).map_err(unusable)?;
        if !fs::symlink_metadata(&path).map_err(unusable)?.is_dir() {
            return Err(refuse("is a symlink"));
        }
        if !files::keep_others_out(&path).map_err(unusable)? {
            return Err(refuse("belongs to another user, or others can write to it"));
        }
        Ok(Self(path))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    pub fn socket(&self, build: &BuildId) -> PathBuf {
        self.0.join(format!("{}.sock", build.as_str()))
    }

    pub fn log(&self) -> PathBuf {
        self.0.join("wensityd.log")
    }
}

/// Tells one `wensityd` from another, so that an upgrade never talks to the daemon it replaced.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct BuildId(String);

impl BuildId {
    pub const LENGTH: usize = 8;

    /// From the file's size and time: hashing its content would cost more than a whole install.
    pub fn of(executable: &Path) -> io::Result<Self> {
        let file = fs::metadata(executable)?;
        let time = file.modified()?.duration_since(UNIX_EPOCH).unwrap_or_default();
        Ok(Self::from_seed(&format!("{VERSION} {} {}", file.len(), time.as_nanos())))
    }

    fn from_seed(seed: &str) -> Self {
        Self(blake3::hash(seed.as_bytes()).to_hex()[..Self::LENGTH].to_owned())
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

/// One of our binaries, beside the running one.
pub fn sibling_executable(name: &str) -> io::Result<PathBuf> {
    // macOS answers with the symlink that a package manager made. Linux answers with a path that
    // is gone after an upgrade, though its directory still holds the new binaries.
    let running = daemon::installed_executable()?;
    Ok(files::canonical(&running).unwrap_or(running).with_file_name(format!("{name}{EXE_SUFFIX}")))
}

impl DirectoryView {
    /// `directory` as this process sees it.
    pub fn of(directory: &Path) -> Option<Self> {
        let facts = files::facts(directory).ok()?;
        let writable = files::is_writable(directory);
        Some(Self { device: facts.device, inode: facts.inode, writable })
    }
}
