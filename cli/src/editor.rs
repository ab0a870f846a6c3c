//! The person's editor, run on a temporary copy of a file.
#![expect(clippy::disallowed_methods, reason = "the client runs the editor, outside the project")]

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fs, io};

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
        let private = std::os::unix::fs::PermissionsExt::from_mode(0o700);
        let folder = builder.prefix("wensity-resolve-").permissions(private).tempdir()?.keep();
        let path = folder.join(Path::new(original).file_name().unwrap_or_default());
        fs::write(&path, text)?;
        Ok(Self { folder, path })
    }

    /// The text that the editor has left.
    pub(crate) fn edit(&self, line: usize) -> io::Result<String> {
        let editor = env::get(env::VISUAL).or_else(|| env::get(env::EDITOR));
        let editor = editor.as_deref().unwrap_or("vi");
        let takes_a_line = TAKE_A_LINE.contains(&editor.rsplit('/').next().unwrap_or(editor));
        // As in git, the variable is a shell command, such as `code --wait`.
        let status = Command::new("sh")
            .args(["-c", &format!("{editor} \"$@\""), "sh"])
            .args(takes_a_line.then(|| format!("+{line}")))
            .arg(&self.path)
            .status()?;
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
