//! The user's own JSON files: saved tokens, and the grants that let a variable go to an origin.

use std::fs::{self};
use std::io::{self, Write};

use camino::{Utf8Path, Utf8PathBuf};
use serde_json::{Map, Value};
use wensity_base::{Code, Error, Result};
use wensity_platform::files;

/// Its own key, since the npm CLI shares the credentials file and its fields are not ours.
const VERSION_KEY: &str = "originsVersion";
const VERSION: u64 = 1;

/// `{ "originsVersion": 1, "origins": { "https://host": { … } } }`, beside any other keys.
#[derive(Default)]
pub(crate) struct OriginFile {
    document: Map<String, Value>,
}

impl OriginFile {
    pub(crate) fn read(path: Option<Utf8PathBuf>) -> Result<Self> {
        let Some(path) = path else { return Ok(Self::default()) };
        let text = match fs::read_to_string(&path) {
            Err(error)
                if matches!(
                    error.kind(),
                    io::ErrorKind::NotFound | io::ErrorKind::NotADirectory
                ) =>
            {
                return Ok(Self::default());
            }
            text => text.map_err(|cause| damaged(&path, cause))?,
        };
        let text = Some(text.trim_start_matches('\u{feff}'))
            .filter(|text| !text.trim().is_empty())
            .unwrap_or("{}");
        // serde's own words could quote a token.
        let document: Map<String, Value> = serde_json::from_str(text).map_err(|error| {
            damaged(
                &path,
                format_args!(
                    "line {}, column {} is not a JSON object",
                    error.line(),
                    error.column()
                ),
            )
        })?;
        if document
            .get(VERSION_KEY)
            .and_then(Value::as_u64)
            .is_some_and(|version| version > VERSION)
        {
            return Err(damaged(&path, "a newer version of wensity wrote it"));
        }
        if document.get("origins").is_some_and(|origins| !origins.is_object()) {
            return Err(damaged(&path, "its `origins` is not an object"));
        }
        Ok(Self { document })
    }

    pub(crate) fn get(&self, origin: &str, key: &str) -> Option<&Value> {
        self.document.get("origins")?.get(origin)?.get(key)
    }

    /// The npm CLI has saved something here, in fields that are not public.
    pub(crate) fn is_foreign(&self) -> bool {
        !self.document.is_empty() && !self.document.contains_key("origins")
    }

    /// Changes `origins`, under a lock and by an atomic rename, in a file that only the user can read.
    #[expect(clippy::disallowed_methods, reason = "the user's credentials are not a project")]
    pub(crate) fn update(
        path: Option<Utf8PathBuf>,
        change: impl FnOnce(&mut Map<String, Value>),
    ) -> Result<Utf8PathBuf> {
        let named = path.ok_or_else(|| {
            Error::new(Code::InvalidInput, "there is no home directory to save to")
                .hint("set `WENSITY_CONFIG_HOME`")
        })?;
        // A dotfile manager's symlink stays one.
        let path = named.canonicalize_utf8().unwrap_or_else(|_| named.clone());
        let directory = path.parent().unwrap_or(&path);
        let failed = |cause: io::Error| {
            Error::new(Code::WriteFailed, format!("could not write `{path}`: {cause}"))
                .hint("nothing was saved; check that folder")
        };
        files::create_private_folder(directory.as_ref()).map_err(failed)?;
        let lock = files::lock_folder(directory.as_ref()).map_err(failed)?;
        let mut document = Self::read(Some(path.clone()))?.document;
        document.insert(VERSION_KEY.to_owned(), VERSION.into());
        document.entry("origins").or_insert(Map::new().into()).as_object_mut().map(change);
        let mut file = tempfile::NamedTempFile::new_in(directory).map_err(failed)?;
        file.write_all(format!("{:#}\n", Value::from(document)).as_bytes())
            .and_then(|()| file.as_file().sync_all())
            .map_err(failed)?;
        file.persist(&path).map_err(|error| failed(error.error))?;
        lock.sync_all().map_err(failed)?;
        Ok(named)
    }
}

fn damaged(path: &Utf8Path, cause: impl std::fmt::Display) -> Error {
    Error::new(Code::ConfigInvalid, format!("cannot read `{path}`: {cause}"))
        .hint("mend it, or move it aside and run `wensity login` or `wensity trust` again; it was not changed")
}
