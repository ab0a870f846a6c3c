//! Which folder each project id stands for. Only a person registers one, so a page never chooses where the hub writes.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write as _};

use camino::{Utf8Path, Utf8PathBuf};
use serde::{Deserialize, Serialize};
use wensity_base::{Code, Error, Result};

use crate::snapshot::MAX_CHARACTERS;
use crate::store::Versioned;

const VERSION: u64 = 1;

#[derive(Debug, Clone)]
pub struct Roots {
    directory: Utf8PathBuf,
    file: Utf8PathBuf,
}

#[derive(Serialize, Deserialize)]
struct Listing {
    version: u64,
    projects: BTreeMap<String, Utf8PathBuf>,
}

impl Roots {
    pub fn in_config_directory(directory: &Utf8Path) -> Self {
        Self { directory: directory.to_owned(), file: directory.join("hub-projects.json") }
    }

    pub fn read(&self) -> Result<BTreeMap<String, Utf8PathBuf>> {
        let invalid = |cause: &dyn std::fmt::Display| {
            Error::new(Code::ConfigInvalid, format!("`{}`: {cause}", self.file))
        };
        let text = match fs::read_to_string(&self.file) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(BTreeMap::new()),
            text => {
                text.map_err(|error| invalid(&error).hint("make the file readable, or delete it"))?
            }
        };
        let text = text.trim_start_matches('\u{feff}');
        if serde_json::from_str(text).is_ok_and(|Versioned { version }| version > VERSION) {
            return Err(invalid(&"a newer version of wensity wrote it").hint("upgrade wensity"));
        }
        let listing: Listing = serde_json::from_str(text).map_err(|error| {
            invalid(&error).hint("correct the file, or delete it and register your projects again")
        })?;
        Ok(listing.projects)
    }

    pub fn check_id(id: &str) -> Result<()> {
        if id.trim().is_empty()
            || id.chars().count() > MAX_CHARACTERS
            || id.contains(char::is_control)
        {
            let rule = format!(
                "a project id is 1 to {MAX_CHARACTERS} characters, with no control characters"
            );
            return Err(Error::new(Code::InvalidInput, rule)
                .hint("the `name` in package.json makes a good one"));
        }
        Ok(())
    }

    /// Gives the root that the id had before, if that was another.
    pub fn register(&self, id: &str, root: &Utf8Path) -> Result<Option<Utf8PathBuf>> {
        Self::check_id(id)?;
        Ok(self.set(id, Some(root))?.filter(|before| before != root))
    }

    /// Gives `id` a root or takes it away, and gives the one that it had. No history is deleted.
    #[expect(clippy::disallowed_methods, reason = "the config directory is no project")]
    pub fn set(&self, id: &str, root: Option<&Utf8Path>) -> Result<Option<Utf8PathBuf>> {
        let failed = |error: io::Error| {
            Error::new(Code::WriteFailed, format!("cannot write `{}`: {error}", self.file))
                .hint("make its folder writable, or set `WENSITY_CONFIG_HOME`")
        };
        fs::create_dir_all(&self.directory).map_err(failed)?;
        let lock = File::open(&self.directory).map_err(failed)?;
        lock.lock().map_err(failed)?;
        let mut projects = self.read()?;
        let before = projects.remove(id);
        projects.extend(root.map(|root| (id.to_owned(), root.to_owned())));
        let listing = serde_json::json!(Listing { version: VERSION, projects });
        let mut staged = tempfile::NamedTempFile::new_in(&self.directory).map_err(failed)?;
        writeln!(staged, "{listing:#}")
            .and_then(|()| staged.as_file().sync_all())
            .map_err(failed)?;
        staged.persist(&self.file).map_err(|error| failed(error.error))?;
        Ok(before)
    }
}
