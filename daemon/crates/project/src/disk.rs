//! The only place where this crate and the planner touch the file system, and they only read it.

use std::fs::File;
use std::io::{self, ErrorKind, Read};

use camino::{Utf8Path, Utf8PathBuf};
use wensity_base::{limits, paths};
use wensity_platform::files;

const LARGEST_SOURCE: u64 = limits::ITEM_BYTES.max as u64;
/// Folders that hold no source of the user's, even where no `.gitignore` says so.
const GENERATED: [&str; 8] =
    ["node_modules", "vendor", "dist", "build", "out", "coverage", "storybook-static", "target"];

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Kind {
    File {
        bytes: u64,
    },
    Directory,
    /// Also a junction, and a name that the system takes for another, as `button.tsx` for `Button.tsx` on macOS.
    Symlink(Utf8PathBuf),
    /// A pipe, a socket or a device.
    Special,
}

/// Paths are absolute.
pub trait Files: Send + Sync {
    /// What is at `path`, without following a symlink there.
    fn kind(&self, path: &Utf8Path) -> io::Result<Option<Kind>>;
    fn read(&self, path: &Utf8Path) -> io::Result<Vec<u8>>;
    /// For a search through many files: `None` for one that cannot be read, is no plain file or is too large for source.
    fn read_source(&self, path: &Utf8Path) -> Option<Vec<u8>> {
        match self.kind(path).ok()?? {
            Kind::File { bytes } if bytes <= LARGEST_SOURCE => self.read(path).ok(),
            _ => None,
        }
    }
    fn list(&self, directory: &Utf8Path) -> Vec<String>;
    /// The user's files below `directory`, sorted, without the hidden, the ignored and the generated ones.
    fn walk(&self, directory: &Utf8Path, depth: usize) -> Vec<Utf8PathBuf>;
    fn has_program(&self, name: &str) -> bool;
}

pub struct Disk {
    /// The caller's `PATH`.
    pub search_path: String,
}

/// `path` with every link followed, or as it is if it cannot be found.
pub fn canonical(path: &Utf8Path) -> Utf8PathBuf {
    let real = files::canonical(path.as_ref()).ok().and_then(|real| real.try_into().ok());
    real.unwrap_or_else(|| path.to_owned())
}

fn other_spelling(path: &Utf8Path) -> Option<Utf8PathBuf> {
    files::other_spelling(path.as_ref())?.try_into().ok()
}

impl Files for Disk {
    fn kind(&self, path: &Utf8Path) -> io::Result<Option<Kind>> {
        Ok(Some(match path.symlink_metadata() {
            Err(error)
                if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) =>
            {
                return Ok(None);
            }
            Err(error) => return Err(error),
            Ok(metadata) if metadata.is_symlink() => Kind::Symlink(path.read_link_utf8()?),
            Ok(_) if let Some(stored) = other_spelling(path) => Kind::Symlink(stored),
            Ok(metadata) if metadata.is_dir() => Kind::Directory,
            Ok(metadata) if metadata.is_file() => Kind::File { bytes: metadata.len() },
            Ok(_) => Kind::Special,
        }))
    }

    fn read(&self, path: &Utf8Path) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        File::open(path)?.read_to_end(&mut bytes).map(|_| bytes)
    }

    fn read_source(&self, path: &Utf8Path) -> Option<Vec<u8>> {
        // Opening a pipe would block, so the kind is looked at first.
        let size = path.metadata().ok().filter(|it| it.is_file())?.len();
        let mut bytes = Vec::with_capacity(usize::try_from(size.min(LARGEST_SOURCE)).ok()?);
        let file = File::open(path).ok().filter(|_| size <= LARGEST_SOURCE)?;
        file.take(size).read_to_end(&mut bytes).ok().map(|_| bytes)
    }

    fn list(&self, directory: &Utf8Path) -> Vec<String> {
        directory
            .read_dir_utf8()
            .into_iter()
            .flatten()
            .flatten()
            .map(|entry| entry.file_name().to_owned())
            .collect()
    }

    fn walk(&self, directory: &Utf8Path, depth: usize) -> Vec<Utf8PathBuf> {
        let mut walker = ignore::WalkBuilder::new(directory);
        // The global ignore file would be found through the daemon's own environment.
        walker
            .max_depth(Some(depth))
            .git_global(false)
            .parents(false)
            .require_git(false)
            .sort_by_file_path(|one, other| one.as_os_str().cmp(other.as_os_str()));
        walker.filter_entry(|entry| {
            let is_generated = |name: &&str| {
                entry.file_name() == *name
                    && (*name == "node_modules"
                        || entry.path().with_file_name("package.json").exists())
            };
            !GENERATED.iter().any(is_generated)
        });
        let files = walker
            .build()
            .flatten()
            .filter(|entry| entry.file_type().is_some_and(|kind| !kind.is_dir()));
        let files = files.filter_map(|entry| Utf8PathBuf::from_path_buf(entry.into_path()).ok());
        files.map(paths::with_forward_slashes).collect()
    }

    fn has_program(&self, name: &str) -> bool {
        wensity_platform::find_program(name, &self.search_path).is_some()
    }
}
