//! One look at the disk, shared by all the steps of a command that come before its plan.

use std::io;
use std::sync::{Mutex, MutexGuard, PoisonError};

use camino::{Utf8Path, Utf8PathBuf};
use foldhash::HashMap;

use crate::{Files, Kind};

/// Asks `F` about each path once. Searches through all of a project's sources are not remembered.
pub struct Remembered<F> {
    files: F,
    seen: Mutex<Seen>,
}

#[derive(Default)]
struct Seen {
    kinds: HashMap<String, Option<Kind>>,
    contents: HashMap<String, Vec<u8>>,
}

impl<F> Remembered<F> {
    pub fn new(files: F) -> Self {
        Self { files, seen: Mutex::default() }
    }

    fn seen(&self) -> MutexGuard<'_, Seen> {
        self.seen.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<F: Files> Files for Remembered<F> {
    fn kind(&self, path: &Utf8Path) -> io::Result<Option<Kind>> {
        if let Some(kind) = self.seen().kinds.get(path.as_str()) {
            return Ok(kind.clone());
        }
        let kind = self.files.kind(path)?;
        self.seen().kinds.insert(path.to_string(), kind.clone());
        Ok(kind)
    }

    fn read(&self, path: &Utf8Path) -> io::Result<Vec<u8>> {
        if let Some(content) = self.seen().contents.get(path.as_str()) {
            return Ok(content.clone());
        }
        let content = self.files.read(path)?;
        self.seen().contents.insert(path.to_string(), content.clone());
        Ok(content)
    }

    fn read_source(&self, path: &Utf8Path) -> Option<Vec<u8>> {
        self.files.read_source(path)
    }

    fn list(&self, directory: &Utf8Path) -> Vec<String> {
        self.files.list(directory)
    }

    fn walk(&self, directory: &Utf8Path, depth: usize) -> Vec<Utf8PathBuf> {
        self.files.walk(directory, depth)
    }

    fn has_program(&self, name: &str) -> bool {
        self.files.has_program(name)
    }
}
