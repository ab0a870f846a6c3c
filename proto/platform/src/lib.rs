//! What differs between Unix and Windows, behind one set of names. The other half of this layer is the journal's
//! `disk/`, because only the journal may write into a project.
//!
//! Both systems have the same four modules with the same public items, and each item is documented in `unix/`.
#![expect(
    clippy::disallowed_methods,
    reason = "nothing here changes a project or serves a request"
)]

#[cfg_attr(unix, path = "unix/mod.rs")]
#[cfg_attr(windows, path = "windows/mod.rs")]
mod system;

pub mod glibc;

use std::ffi::OsStr;
use std::path::PathBuf;

pub use system::{daemon, files, programs, socket};

/// What tells a file from every other on this machine, and how many names it has.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct FileFacts {
    pub device: u64,
    pub inode: u64,
    pub links: u64,
}

/// The program `name` in the folders of a `PATH`. A relative folder is skipped, as it would be the project's.
pub fn find_program(name: &str, search_path: impl AsRef<OsStr>) -> Option<PathBuf> {
    std::env::split_paths(&search_path)
        .filter(|folder| folder.is_absolute())
        .find_map(|folder| programs::in_folder(&folder, name))
}
