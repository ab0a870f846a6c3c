//! A file system in memory, for a project that exists nowhere and for tests.

use std::collections::{BTreeMap, BTreeSet};
use std::io;

use camino::{Utf8Path, Utf8PathBuf};

use crate::{Files, Kind};

/// Files by absolute path. A folder exists while a file is in it, and every program is on the `PATH`.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Memory(BTreeMap<Utf8PathBuf, Vec<u8>>);

impl Memory {
    pub fn insert(&mut self, path: impl Into<Utf8PathBuf>, content: impl Into<Vec<u8>>) {
        self.0.insert(path.into(), content.into());
    }

    pub fn remove(&mut self, path: &Utf8Path) -> Option<Vec<u8>> {
        self.0.remove(path)
    }

    /// Each file below `folder`, as a path from there.
    fn below<'a>(&'a self, folder: &'a Utf8Path) -> impl Iterator<Item = &'a Utf8Path> {
        let from_here = self.0.range(folder.to_owned()..);
        from_here.map_while(move |(path, _)| path.strip_prefix(folder).ok())
    }
}

impl<P: Into<Utf8PathBuf>, C: Into<Vec<u8>>> FromIterator<(P, C)> for Memory {
    fn from_iter<I: IntoIterator<Item = (P, C)>>(files: I) -> Self {
        Self(files.into_iter().map(|(path, content)| (path.into(), content.into())).collect())
    }
}

impl Files for Memory {
    fn kind(&self, path: &Utf8Path) -> io::Result<Option<Kind>> {
        Ok(match self.0.get(path) {
            Some(content) => Some(Kind::File { bytes: content.len() as u64 }),
            None => self.below(path).next().map(|_| Kind::Directory),
        })
    }

    fn read(&self, path: &Utf8Path) -> io::Result<Vec<u8>> {
        Ok(self.0.get(path).ok_or(io::ErrorKind::NotFound)?.clone())
    }

    fn list(&self, directory: &Utf8Path) -> Vec<String> {
        let names: BTreeSet<&str> =
            self.below(directory).filter_map(|it| it.iter().next()).collect();
        names.into_iter().map(str::to_owned).collect()
    }

    fn walk(&self, directory: &Utf8Path, depth: usize) -> Vec<Utf8PathBuf> {
        let is_passed_over = |name: &str| name.starts_with('.') || name == "node_modules";
        let files = self.below(directory).filter(|path| (1..=depth).contains(&path.iter().count()));
        files.filter(|path| !path.iter().any(is_passed_over)).map(|it| directory.join(it)).collect()
    }

    fn has_program(&self, _: &str) -> bool {
        true
    }
}
