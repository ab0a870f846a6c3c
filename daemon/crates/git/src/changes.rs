//! Which commit gave which file which content. It takes commits and trees, and no blob.

use crate::Command;

/// Starts the line of a commit, as `:` starts that of a file.
const COMMIT: char = '@';

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Change<'a> {
    /// `YYYY-MM-DD`
    pub date: &'a str,
    pub blob: &'a str,
    pub path: &'a str,
}

/// `git log`, in the form that [`parse`] reads whatever the user's settings are. Revisions and paths may follow.
pub(crate) fn log(command: Command) -> Command {
    command
        .args(["log", "--raw", "-z", "--root", "--no-abbrev", "--no-renames", "--no-color"])
        .args([
            "--no-follow",
            "--no-ext-diff",
            "--no-textconv",
            "--no-show-signature",
            "--no-notes",
            "--encoding=UTF-8",
            "--date=short",
            &format!("--format={COMMIT}%cd"),
        ])
}

/// Each regular file that a commit added or changed, in the log's order.
pub(crate) fn parse(log: &[u8]) -> impl Iterator<Item = Change<'_>> {
    let mut fields = log.split(|byte| *byte == 0).map(|it| str::from_utf8(it).unwrap_or_default());
    let mut date = "";
    std::iter::from_fn(move || {
        loop {
            let field = fields.next()?.trim_start();
            if let Some(commit_date) = field.strip_prefix(COMMIT) {
                date = commit_date.trim();
            } else if field.starts_with(':') {
                let path = fields.next()?;
                if let [_, mode, _, blob, _] = field.split(' ').collect::<Vec<_>>()[..]
                    && is_regular_file(mode)
                {
                    return Some(Change { date, blob, path });
                }
            }
        }
    })
}

pub(crate) fn is_regular_file(mode: &str) -> bool {
    mode.starts_with("100")
}
