//! The person's editor, run on a temporary copy of a file.
#![expect(clippy::disallowed_methods, reason = "the client runs the editor, outside the project")]

use std::path::{Path, PathBuf};
use std::{fs, io};

use wensity_platform::{files, programs};
use wensity_proto::env;

/// The editors that are known to take `+LINE`.
const TAKE_A_LINE: [&str; 7] = ["emacs", "kak", "micro", "nano", "nvim", "vi", "vim"];

/// The copy stays until it is discarded, so that neither Ctrl-C nor a failure loses what was typed into it.
pub(crate) struct TemporaryCopy {
    folder: PathBuf,
    pub path: PathBuf,
}

impl TemporaryCopy {
    /// The copy has the file's name, from which editors tell the language.
    pub(crate) fn new(original: &str, text: &str) -> io::Result<Self> {
        let mut builder = tempfile::Builder::new();
        let made = builder
            .prefix("wensity-resolve-")
            .disable_cleanup(true)
            .make(files::create_new_private_folder)?;
        let folder = made.path().to_owned();
        let path = folder.join(Path::new(original).file_name().unwrap_or_default());
        fs::write(&path, text)?;
        Ok(Self { folder, path })
    }

    /// The text that the editor has left.
    pub(crate) fn edit(&self, line: usize) -> io::Result<String> {
        let editor = env::get(env::VISUAL).or_else(|| env::get(env::EDITOR));
        let editor = editor.as_deref().unwrap_or(programs::DEFAULT_EDITOR);
        let takes_a_line = TAKE_A_LINE.contains(&editor.rsplit('/').next().unwrap_or(editor));
        let at_line = if takes_a_line { format!(" +{line}") } else { String::new() };
        let status =
            programs::editor_command(&format!("{editor}{at_line}"), &self.path).status()?;
        if !status.success() {
            return Err(io::Error::other(format!("`{editor}` failed ({status})")));
        }
        fs::read_to_string(&self.path)
    }

    pub(crate) fn holds(&self, text: &str) -> bool {
        fs::read(&self.path).is_ok_and(|bytes| bytes == text.as_bytes())
    }

    pub(crate) fn discard(self) {
        let _ = fs::remove_dir_all(self.folder);
    }
}
