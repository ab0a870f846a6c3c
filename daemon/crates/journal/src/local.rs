//! Files in `.wensity/local/` that are no part of a change, such as the hub's history. Each is replaced in one
//! step, which needs neither the project's lock nor a journal.

use std::io::{self, ErrorKind};

use camino::Utf8Path;
use wensity_base::RelPath;

use crate::disk::{Access, Disk, Found, RealDisk, make_directories, tolerating};
use crate::record::PRIVATE_MODE;

/// A folder of `.wensity/local/`, which git ignores. No symlink on the way to it is followed.
pub struct LocalFolder {
    disk: RealDisk,
    path: String,
}

impl LocalFolder {
    /// Makes the folder if need be, but never `root`: a project that was deleted does not come back.
    pub fn create(root: &Utf8Path, name: &str) -> io::Result<Self> {
        let folder = Self { disk: RealDisk::at(root)?, path: below(".wensity/local", name)? };
        // The folders above are shared with changes, so they get the permissions of the project's own.
        let mode = Access::of(&root.metadata()?).mode & 0o775;
        make_directories(&folder.disk, &folder.path, mode)?;
        if matches!(folder.disk.read(&below(&folder.path, ".gitignore")?)?, Found::Absent) {
            folder.replace(".gitignore", b"*\n")?;
        }
        Ok(folder)
    }

    /// After a crash the file is the old one or the new one, whole.
    pub fn replace(&self, name: &str, content: &[u8]) -> io::Result<()> {
        let path = below(&self.path, name)?;
        let staged = format!("{path}.{}.part", std::process::id());
        let access = Access { mode: PRIVATE_MODE, owner: self.disk.inherited_owner(&path) };
        tolerating(self.disk.remove(&staged), &[ErrorKind::NotFound])?;
        self.disk
            .create(&staged, content, access)
            .and_then(|()| self.disk.sync(&[&staged]))
            .and_then(|()| self.disk.rename_over(&staged, &path))
            .inspect_err(|_| drop(self.disk.remove(&staged)))
    }

    /// Fails if `to` exists.
    pub fn rename(&self, from: &str, to: &str) -> io::Result<()> {
        self.disk.rename(&below(&self.path, from)?, &below(&self.path, to)?)
    }
}

fn below(folder: &str, name: &str) -> io::Result<String> {
    let name = RelPath::new(name).map_err(|error| io::Error::other(error.to_string()))?;
    Ok(format!("{folder}/{name}"))
}
