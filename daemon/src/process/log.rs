//! The daemon's log: JSON lines of names, codes and durations. No argument, path or message of a request
//! has a way in, so neither has a secret.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde_json::{Value, json};

/// A full log replaces the one before it, so the two never pass twice this.
const MAX_BYTES: u64 = 512 << 10;

#[derive(Clone)]
pub(crate) struct Log(Option<PathBuf>);

impl Log {
    /// A private daemon has no directory to keep a log in.
    pub(super) fn none() -> Self {
        Self(None)
    }

    /// Also logs where a panic happens. What it says may quote a request, so that is left out.
    pub(super) fn at(path: PathBuf) -> Self {
        let log = Self(Some(path));
        let panics = log.clone();
        std::panic::set_hook(Box::new(move |panic| {
            let place =
                panic.location().map(|at| format!("{}:{}", short_path(at.file()), at.line()));
            panics.write("error", json!({ "message": "panic", "at": place }));
        }));
        log
    }

    pub(crate) fn event(&self, message: &str) {
        self.write("info", json!({ "message": message, "version": wensity_proto::VERSION }));
    }

    pub(crate) fn call(&self, operation: &'static str, code: Option<&str>, took: Duration) {
        let milliseconds = (took.as_secs_f64() * 10_000.0).round() / 10.0;
        self.write(
            "info",
            json!({ "message": "call", "operation": operation, "code": code, "ms": milliseconds }),
        );
    }

    fn write(&self, level: &str, fields: Value) {
        let (Some(path), Value::Object(fields)) = (&self.0, fields) else { return };
        let time = format!("{:.3}", jiff::Timestamp::now());
        let mut line = json!({ "time": time, "level": level, "pid": std::process::id() });
        fields.into_iter().for_each(|(key, value)| line[key] = value);
        // A log that cannot be written must not fail the work that it reports.
        let _ = append(path, &format!("{line}\n"));
    }
}

/// Opened for each line, since daemons of several versions share the file and any may rotate it.
#[expect(clippy::disallowed_methods, reason = "the log is no project")]
fn append(path: &Path, line: &str) -> io::Result<()> {
    let mut file = wensity_platform::files::append_privately(path)?;
    file.write_all(line.as_bytes())?;
    if file.metadata()?.len() > MAX_BYTES {
        fs::rename(path, path.with_extension("log.1"))?;
    }
    Ok(())
}

/// A dependency's source path starts in the builder's home directory.
fn short_path(file: &str) -> &str {
    file.rmatch_indices(['/', '\\']).nth(2).map_or(file, |(slash, _)| &file[slash + 1..])
}
