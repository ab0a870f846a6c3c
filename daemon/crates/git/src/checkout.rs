//! The user's own repository, which is only ever read.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use camino::Utf8Path;
use wensity_base::RelPath;

use crate::{Command, Failure, Git, changes, objects};

/// Of a longer history both ends are kept: a file is likeliest to be unedited when it was added.
const NEWEST_REVISIONS: usize = 15;
const OLDEST_REVISIONS: usize = 5;
/// Keeps a command line well under the system's limit.
const PATHS_A_RUN: usize = 1000;

pub struct Checkout<'a> {
    git: &'a dyn Git,
    command: Command,
}

impl<'a> Checkout<'a> {
    /// Paths start from `directory`, which may lie anywhere in the repository.
    pub fn new(git: &'a dyn Git, directory: &Utf8Path) -> Self {
        Self { git, command: Command::in_directory(directory) }
    }

    /// The texts that each file has had up to `HEAD`, newest first.
    pub fn revisions(&self, files: &[RelPath]) -> Result<HashMap<RelPath, Vec<Arc<str>>>, Failure> {
        let mut revisions = HashMap::new();
        for files in files.chunks(PATHS_A_RUN) {
            let command = changes::log(self.command.clone()).args(["--relative", "HEAD", "--"]);
            let log = self.git.run(command.args(files.iter().map(RelPath::as_str)))?;
            let mut blobs: HashMap<&str, Vec<&str>> = HashMap::new();
            for change in changes::parse(&log) {
                let of_file = blobs.entry(change.path).or_default();
                if !of_file.contains(&change.blob) {
                    of_file.push(change.blob);
                }
            }
            for of_file in blobs.values_mut() {
                if of_file.len() > NEWEST_REVISIONS + OLDEST_REVISIONS {
                    of_file.drain(NEWEST_REVISIONS..of_file.len() - OLDEST_REVISIONS);
                }
            }
            let texts = self.texts(blobs.values().flatten().copied().collect())?;
            revisions.extend(files.iter().filter_map(|file| {
                let of_file = blobs.get(file.as_str())?.iter();
                Some((file.clone(), of_file.filter_map(|id| texts.get(id).cloned()).collect()))
            }));
        }
        Ok(revisions)
    }

    /// The text of each of `files` that the commit `revision` has.
    pub fn files_at(
        &self,
        revision: &str,
        files: &[RelPath],
    ) -> Result<HashMap<RelPath, Arc<str>>, Failure> {
        let commit = self.commit(revision)?;
        let mut found = HashMap::new();
        for files in files.chunks(PATHS_A_RUN) {
            let command = self.command.clone().args(["ls-tree", "-z", &commit, "--"]);
            let listing = self.git.run(command.args(files.iter().map(RelPath::as_str)))?;
            let listing = String::from_utf8_lossy(&listing);
            let blobs: HashMap<&str, &str> = listing
                .split('\0')
                .filter_map(|line| line.split_once('\t'))
                .filter(|(about, _)| changes::is_regular_file(about))
                .filter_map(|(about, path)| Some((path, about.rsplit(' ').next()?)))
                .collect();
            let texts = self.texts(blobs.values().copied().collect())?;
            found.extend(files.iter().filter_map(|file| {
                Some((file.clone(), texts.get(blobs.get(file.as_str())?)?.clone()))
            }));
        }
        Ok(found)
    }

    fn commit(&self, revision: &str) -> Result<String, Failure> {
        let unknown = || Failure::Failed("it names no commit".to_owned());
        if revision.starts_with(['-', '^']) || revision.contains(char::is_control) {
            return Err(unknown());
        }
        let command = self.command.clone().args(["rev-parse", "--verify", "--quiet"]);
        match self.git.run(command.args(["--end-of-options", &format!("{revision}^{{commit}}")])) {
            Ok(id) => Ok(String::from_utf8_lossy(&id).trim().to_owned()),
            Err(Failure::Failed(stderr)) if stderr.trim().is_empty() => Err(unknown()),
            Err(failure) => Err(failure),
        }
    }

    fn texts<'b>(&self, ids: BTreeSet<&'b str>) -> Result<HashMap<&'b str, Arc<str>>, Failure> {
        let blobs = objects::look_up(self.git, &self.command, &Vec::from_iter(ids))?;
        let mut texts = HashMap::new();
        objects::read(self.git, &self.command, &blobs, |id, text| {
            texts.insert(id, text.into());
        })?;
        Ok(texts)
    }
}
