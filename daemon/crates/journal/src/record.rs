//! What lies in `.wensity-tmp`.
//!
//! | File | Holds |
//! |---|---|
//! | `journal.json` | The entries. While it exists the project may be a mix of old and new. |
//! | `N.old` | Entry N's file as it was |
//! | `new.pack` | Every new content, end to end, so that one sync covers them |
//! | `N.K.swap` | A whole file on its way into entry N's place, or out of it |
//! | `install.lock`, `command.lock` | The locks of a change, and of its package manager |

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use wensity_base::{Code, Error, Hash, RelPath, Result};

use crate::disk::{Disk, Found, Owner, split};

pub(crate) const TMP: &str = ".wensity-tmp";
pub(crate) const LOCK_NAME: &str = "install.lock";
pub(crate) const JOURNAL: &str = ".wensity-tmp/journal.json";
pub(crate) const PACK: &str = ".wensity-tmp/new.pack";
/// A file is written here and renamed, so that no other name ever holds half of one.
pub(crate) const PART: &str = ".wensity-tmp/part";
pub(crate) const PRIVATE_MODE: u32 = 0o600;
const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
pub(crate) struct Journal {
    version: u32,
    pub entries: Vec<JournaledFile>,
    /// The folders that the write creates, parents first.
    pub directories: Vec<RelPath>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct JournaledFile {
    pub path: RelPath,
    pub before: Option<Hash>,
    pub after: Option<Hash>,
    pub mode: u32,
    /// Absent in the journals of wensity 0.1.0, which ignores it.
    pub owner: Option<Owner>,
    /// Where the new content lies in the pack.
    pub packed: std::ops::Range<usize>,
}

pub(crate) fn backup_path(index: usize) -> String {
    format!("{TMP}/{index}.old")
}

pub(crate) fn swap_path(index: usize, serial: usize) -> String {
    format!("{TMP}/{index}.{serial}.swap")
}

/// The index and the serial.
pub(crate) fn parse_swap_name(name: &str) -> Option<(usize, usize)> {
    let (index, serial) = name.strip_suffix(".swap")?.split_once('.')?;
    Some((index.parse().ok()?, serial.parse::<u32>().ok()? as usize))
}

impl Journal {
    pub(crate) fn new(entries: Vec<JournaledFile>, directories: Vec<RelPath>) -> Self {
        Self { version: VERSION, entries, directories }
    }

    pub(crate) fn load(disk: &dyn Disk) -> Result<Option<Self>> {
        match disk.read(JOURNAL).map_err(|error| unreadable(&error.to_string()))? {
            Found::Absent => Ok(None),
            Found::File { bytes, .. } => Self::parse(&bytes).map(Some),
            Found::Other => Err(unreadable("it is not a file")),
        }
    }

    /// A journal can arrive in a cloned repository, so nothing in it is trusted.
    pub(crate) fn parse(bytes: &[u8]) -> Result<Self> {
        let value: serde_json::Value =
            serde_json::from_slice(bytes).map_err(|error| unreadable(&error.to_string()))?;
        if value["version"].as_u64().is_some_and(|version| version > VERSION.into()) {
            return Err(unreadable("a newer version of wensity wrote it")
                .hint("or recover with that version"));
        }
        let list = |key: &str| value[key].as_array().into_iter().flatten();
        for path in list("entries").map(|entry| &entry["path"]).chain(list("directories")) {
            path.as_str().map(RelPath::new).transpose()?;
        }
        let journal = Self::deserialize(&value).map_err(|error| unreadable(&error.to_string()))?;
        let paths: BTreeSet<_> = journal.entries.iter().map(|entry| &entry.path).collect();
        if paths.len() < journal.entries.len() {
            return Err(unreadable("it names a file twice"));
        }
        Ok(journal)
    }

    /// Every folder whose entries the write changes.
    pub(crate) fn touched_directories(&self) -> Vec<&str> {
        let paths = self.entries.iter().map(|entry| &entry.path).chain(&self.directories);
        let parents: BTreeSet<&str> =
            paths.map(|path| split(path.as_str()).0).chain([TMP]).collect();
        parents.into_iter().collect()
    }
}

fn unreadable(cause: &str) -> Error {
    Error::new(
        Code::RecoveryRequired,
        format!("a write was interrupted, and `{JOURNAL}` cannot be read: {cause}"),
    )
    .hint(format!("the files `{TMP}/*.old` are backups; keep what you need, then delete `{TMP}`"))
}
