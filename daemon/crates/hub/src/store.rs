//! A project's history on disk, under `.wensity/local/hub/`.

use std::fs;
use std::io::{self, ErrorKind};

use camino::{Utf8Path, Utf8PathBuf};
use serde::Deserialize;
use serde_json::json;
use wensity_journal::LocalFolder;

use crate::Millis;
use crate::history::History;
use crate::ledger::digest;

const VERSION: u64 = 1;
const FOLDERS: [&str; 3] = [".wensity", ".wensity/local", FOLDER];
const FOLDER: &str = ".wensity/local/hub";
/// Above the largest history that the limits allow.
const MAX_BYTES: u64 = 64 << 20;

pub(crate) struct Store {
    pub root: Utf8PathBuf,
    file: Utf8PathBuf,
    saved_revision: u64,
    /// Why the file must be left alone, if it must.
    refusal: Option<String>,
    last_failure: Option<String>,
}

pub(crate) struct Write {
    root: Utf8PathBuf,
    file: Utf8PathBuf,
    revision: u64,
    json: String,
}

#[derive(Deserialize)]
pub(crate) struct Versioned {
    pub version: u64,
}

#[derive(Deserialize)]
struct Saved {
    history: History,
}

impl Store {
    /// The store, and the history that it holds.
    pub(crate) fn open(root: Utf8PathBuf, id: &str, now: Millis) -> (Self, Option<History>) {
        let file = root.join(FOLDER).join(format!("{}.json", digest(id)));
        let (history, refusal) = match load(&root, &file, now) {
            Ok(history) => (history, None),
            Err(error) => (None, Some(error.to_string())),
        };
        let saved_revision = history.as_ref().map_or(0, |history| history.revision);
        (Self { root, file, saved_revision, refusal, last_failure: None }, history)
    }

    pub(crate) fn unsaved(&self, id: &str, history: &History) -> Option<Write> {
        (self.refusal.is_none() && history.revision != self.saved_revision).then(|| Write {
            root: self.root.clone(),
            file: self.file.clone(),
            revision: history.revision,
            json: json!({ "version": VERSION, "projectId": id, "history": history }).to_string(),
        })
    }

    pub(crate) fn note(&mut self, write: &Write, outcome: io::Result<()>) {
        if write.file == self.file {
            self.last_failure =
                outcome.map(|()| self.saved_revision = write.revision).err().map(|e| e.to_string());
        }
    }

    /// A file that was set aside is reported for as long as it is there.
    pub(crate) fn warnings(&self) -> Vec<String> {
        let unsaved = self.refusal.iter().chain(&self.last_failure);
        let unsaved = unsaved
            .map(|cause| format!("the history is not being saved to `{}`: {cause}", self.file));
        let prefix = format!("{}.damaged-", self.file);
        let entries = self.root.join(FOLDER).read_dir_utf8().into_iter().flatten().flatten();
        let damaged = entries.filter(|entry| entry.path().as_str().starts_with(&prefix)).map(|entry| {
            format!("a damaged history was set aside as `{}` and a new one begun; delete it once seen", entry.path())
        });
        unsaved.chain(damaged).collect()
    }
}

impl Write {
    pub(crate) fn run(&self) -> io::Result<()> {
        refuse_links(&self.root)?;
        LocalFolder::create(&self.root, "hub")?
            .replace(self.file.file_name().unwrap_or_default(), self.json.as_bytes())
    }
}

fn load(root: &Utf8Path, file: &Utf8Path, now: Millis) -> io::Result<Option<History>> {
    refuse_links(root)?;
    let bytes = match file.symlink_metadata() {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        Err(error) => return Err(error),
        Ok(metadata) if metadata.is_file() && metadata.len() <= MAX_BYTES => fs::read(file)?,
        Ok(_) => Vec::new(),
    };
    if serde_json::from_slice(&bytes).is_ok_and(|Versioned { version }| version > VERSION) {
        return Err(io::Error::other("a newer version of wensity wrote it"));
    }
    if let Ok(Saved { history }) = serde_json::from_slice(&bytes) {
        return Ok(Some(history));
    }
    let name = file.file_name().unwrap_or_default();
    let mut names = (now..).map(|time| format!("{name}.damaged-{time}"));
    let unused = names.find(|name| !file.with_file_name(name).exists()).unwrap_or_default();
    LocalFolder::create(root, "hub")?.rename(name, &unused)?;
    Ok(None)
}

/// A cloned repository can bring a symlink that leads anywhere.
fn refuse_links(root: &Utf8Path) -> io::Result<()> {
    match FOLDERS.into_iter().find(|folder| root.join(folder).is_symlink()) {
        Some(link) => Err(io::Error::other(format!("`{link}` is a symlink"))),
        None => Ok(()),
    }
}
