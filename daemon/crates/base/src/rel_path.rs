use std::fmt;

use camino::Utf8Path;
use serde::{Deserialize, Serialize};

use crate::{Code, Error, Result};

/// A path that a change set may name: normalised, `/`-separated, below the root, and in none of
/// `.git`, `node_modules` and `.wensity-tmp`. It says nothing about symlinks on the way.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct RelPath(String);

const NEVER_WRITTEN: [&str; 3] = [".git", "node_modules", ".wensity-tmp"];

impl RelPath {
    pub fn new(path: &str) -> Result<Self> {
        if path.starts_with('/') {
            return Err(refuse(path, "it is absolute"));
        }
        if path.contains(|c: char| c.is_control() || c == '\\') {
            return Err(refuse(path, "it holds a control character or a backslash"));
        }
        let mut parts = Vec::new();
        for part in path.split('/') {
            match part {
                "" | "." => {}
                ".." => drop(parts.pop().ok_or_else(|| refuse(path, "it leaves the project"))?),
                _ => parts.push(part),
            }
        }
        let is_entered = |name: &&str| parts.iter().any(|part| part.eq_ignore_ascii_case(name));
        if let Some(name) = NEVER_WRITTEN.into_iter().find(is_entered) {
            return Err(refuse(path, &format!("it is inside `{name}`")));
        }
        if cfg!(windows)
            && let Some(reason) = parts.iter().find_map(|part| why_windows_misreads(part))
        {
            return Err(refuse(path, reason));
        }
        if parts.is_empty() {
            return Err(refuse(path, "it names no file"));
        }
        Ok(Self(parts.join("/")))
    }

    /// Refuses wensity's own records, which no registry item may write.
    pub fn ensure_not_reserved(&self) -> Result<()> {
        let lowercase = self.0.to_ascii_lowercase();
        if lowercase.split('/').any(|part| part.starts_with(".wensity") || part == "wensity.lock") {
            return Err(refuse(&self.0, "wensity keeps its own records there"));
        }
        Ok(())
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn as_path(&self) -> &Utf8Path {
        Utf8Path::new(&self.0)
    }
}

/// Windows takes some names for a device, a drive, a hidden stream of another file, or the name without its end.
fn why_windows_misreads(name: &str) -> Option<&'static str> {
    let stem = name.split('.').next().unwrap_or(name).trim_end_matches(' ').to_ascii_uppercase();
    let port = stem.strip_prefix("COM").or(stem.strip_prefix("LPT"));
    let is_port = port.is_some_and(|it| it.chars().count() == 1 && "0123456789¹²³".contains(it));
    if name.contains(':') {
        Some("on Windows, a colon names a drive or a stream")
    } else if name.contains(['<', '>', '"', '|', '?', '*']) {
        Some("Windows allows none of `<>\"|?*` in a name")
    } else if name.ends_with(['.', ' ']) {
        Some("Windows drops a dot or a space from the end of a name")
    } else if is_port || ["CON", "PRN", "AUX", "NUL", "CONIN$", "CONOUT$"].contains(&&*stem) {
        Some("Windows keeps that name for a device")
    } else {
        None
    }
}

fn refuse(path: &str, reason: &str) -> Error {
    Error::new(Code::PathUnsafe, format!("refusing to write `{path}`: {reason}"))
        .hint(
            "nothing was changed; check the item's `path` and `target`, and the project's aliases",
        )
        .detail("path", path)
}

impl TryFrom<String> for RelPath {
    type Error = Error;

    fn try_from(path: String) -> Result<Self> {
        Self::new(&path)
    }
}

impl fmt::Display for RelPath {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn normalises_before_it_checks() {
        assert_eq!(RelPath::new("./src//ui/../a.tsx").unwrap().as_str(), "src/a.tsx");
        for path in ["/a", "a/../../b", "a/../.GIT/x", "x/Node_Modules/y", ".", "a\\b", "a\nb"] {
            assert_eq!(RelPath::new(path).unwrap_err().code, Code::PathUnsafe, "{path}");
        }
    }

    #[test]
    fn knows_the_names_that_windows_misreads() {
        for name in ["C:a", "a.tsx:b", "aux.tsx", "Nul .a.b", "com1", "LPT²", ".git.", "a ", "a?"]
        {
            assert!(why_windows_misreads(name).is_some(), "{name}");
            assert_eq!(RelPath::new(&format!("src/{name}/a")).is_err(), cfg!(windows), "{name}");
        }
        for name in ["console.ts", "com.ts", "com12", "a.aux", "[...slug]", "(app)", "$id.tsx"] {
            assert_eq!(why_windows_misreads(name), None, "{name}");
        }
    }

    #[test]
    fn reserves_our_records_whatever_their_case() {
        for path in [".wensity/base/x.gz", "apps/web/.Wensity-x/y", "WENSITY.lock"] {
            assert!(RelPath::new(path).unwrap().ensure_not_reserved().is_err(), "{path}");
        }
        assert!(RelPath::new("src/wensity/a.tsx").unwrap().ensure_not_reserved().is_ok());
    }
}
