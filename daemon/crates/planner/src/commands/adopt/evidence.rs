//! What `adopt` is given beyond today's items, and what it reports.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use wensity_base::{ItemId, RelPath};

/// One text that a registry has published for a file.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct PublishedFile {
    /// `YYYY-MM-DD`, when it was first published.
    pub date: String,
    pub text: Arc<str>,
}

impl PublishedFile {
    pub fn new(date: String, text: Arc<str>) -> Self {
        Self { date, text }
    }
}

#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Evidence {
    /// By namespace, then by a file's name without folder or extension: every distinct text that it has had.
    pub published: HashMap<String, HashMap<String, Vec<PublishedFile>>>,
    /// Earlier texts of the project's files in the user's own git history, newest first.
    pub revisions: HashMap<RelPath, Vec<Arc<str>>>,
    /// `--base`: the git ref, and each file's text there.
    pub given_base: Option<(String, HashMap<RelPath, Arc<str>>)>,
    /// The namespaces whose history could not be fetched, of which the user has been warned already.
    pub unreachable: HashSet<String>,
}

#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct AdoptionReport {
    pub adopted: Vec<AdoptedFile>,
    /// The files among the project's UI components that no registry has.
    pub unrecognised: Vec<RelPath>,
}

#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct AdoptedFile {
    pub item: ItemId,
    pub path: RelPath,
    pub version: Version,
    /// How many of the user's edits it has. Of an unknown version that cannot be told.
    pub edits: usize,
    /// The registry has changed the file since that version.
    pub is_behind: bool,
}

/// Which version a file was installed from.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Version {
    /// With the date on which it was first published.
    Published(String),
    Current,
    /// The file as it was at this ref of the user's repository.
    Given(String),
    Unknown,
}
