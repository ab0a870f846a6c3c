//! Notes what a piece of work saw of the disk, so that its result can be kept until any of that changes.

use std::io;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use camino::{Utf8Path, Utf8PathBuf};
use foldhash::HashMap;
use wensity_base::Hash;

use crate::{Files, Kind};

/// A clone takes its notes in the same place.
#[derive(Clone)]
pub struct Watched {
    files: Arc<dyn Files>,
    seen: Arc<Mutex<Seen>>,
}

/// Each question that was asked of the disk, with its answer.
#[derive(Default)]
pub struct Seen {
    kinds: HashMap<String, Option<Kind>>,
    contents: HashMap<String, Option<Hash>>,
    listings: HashMap<String, Vec<String>>,
    walks: HashMap<(String, usize), Vec<Utf8PathBuf>>,
}

impl Watched {
    pub fn new(files: Arc<dyn Files>) -> Self {
        Self { files, seen: Arc::default() }
    }

    /// Hands over the notes so far.
    pub fn take_seen(&self) -> Seen {
        std::mem::take(&mut self.seen())
    }

    fn seen(&self) -> MutexGuard<'_, Seen> {
        self.seen.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Seen {
    /// Whether `files` still gives the same answers.
    pub fn holds_for(&self, files: &dyn Files) -> bool {
        let Self { kinds, contents, listings, walks } = self;
        kinds.iter().all(|(path, kind)| files.kind(path.as_ref()).ok().flatten() == *kind)
            && contents
                .iter()
                .all(|(path, hash)| files.read_source(path.as_ref()).map(Hash::of) == *hash)
            && listings.iter().all(|(path, names)| files.list(path.as_ref()) == *names)
            && walks
                .iter()
                .all(|((path, depth), found)| files.walk(path.as_ref(), *depth) == *found)
    }
}

impl Files for Watched {
    fn kind(&self, path: &Utf8Path) -> io::Result<Option<Kind>> {
        let kind = self.files.kind(path);
        self.seen().kinds.insert(path.to_string(), kind.as_ref().ok().cloned().flatten());
        kind
    }

    fn read(&self, path: &Utf8Path) -> io::Result<Vec<u8>> {
        let content = self.files.read(path);
        self.seen().contents.insert(path.to_string(), content.as_ref().ok().map(Hash::of));
        content
    }

    fn read_source(&self, path: &Utf8Path) -> Option<Vec<u8>> {
        let content = self.files.read_source(path);
        self.seen().contents.insert(path.to_string(), content.as_ref().map(Hash::of));
        content
    }

    fn list(&self, directory: &Utf8Path) -> Vec<String> {
        let names = self.files.list(directory);
        self.seen().listings.insert(directory.to_string(), names.clone());
        names
    }

    fn walk(&self, directory: &Utf8Path, depth: usize) -> Vec<Utf8PathBuf> {
        let files = self.files.walk(directory, depth);
        self.seen().walks.insert((directory.to_string(), depth), files.clone());
        files
    }

    fn has_program(&self, name: &str) -> bool {
        self.files.has_program(name)
    }
}
