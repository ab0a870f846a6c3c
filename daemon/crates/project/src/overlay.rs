//! A project as it would be after some writes, for downloads that depend on settings which are not written yet.

use std::io;
use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};
use wensity_base::ChangeSet;

use crate::{Files, Kind, Memory};

pub struct Overlay {
    written: Memory,
    below: Arc<dyn Files>,
}

impl Overlay {
    /// The paths of `changes` start from `root`. A file that they delete is still seen.
    pub fn new(below: Arc<dyn Files>, root: &Utf8Path, changes: &ChangeSet) -> Self {
        let written = changes.iter().filter_map(|(path, change)| {
            Some((root.join(path.as_str()), change.after.as_deref()?))
        });
        Self { written: written.collect(), below }
    }
}

fn union<T: Ord>(mut one: Vec<T>, other: Vec<T>) -> Vec<T> {
    one.extend(other);
    one.sort();
    one.dedup();
    one
}

impl Files for Overlay {
    fn kind(&self, path: &Utf8Path) -> io::Result<Option<Kind>> {
        self.written.kind(path)?.map_or_else(|| self.below.kind(path), |kind| Ok(Some(kind)))
    }

    fn read(&self, path: &Utf8Path) -> io::Result<Vec<u8>> {
        self.written.read(path).or_else(|_| self.below.read(path))
    }

    fn list(&self, directory: &Utf8Path) -> Vec<String> {
        union(self.written.list(directory), self.below.list(directory))
    }

    fn walk(&self, directory: &Utf8Path, depth: usize) -> Vec<Utf8PathBuf> {
        union(self.written.walk(directory, depth), self.below.walk(directory, depth))
    }

    fn has_program(&self, name: &str) -> bool {
        self.below.has_program(name)
    }
}
