//! Paths and commands as they look from where the person stands.

use std::path::Path;

use wensity_proto::v1::Command;

/// `cd` into `target` from `directory`, or `None` when they are the same.
pub(super) fn change_directory(directory: &Path, target: &str) -> Option<String> {
    let here =
        wensity_platform::files::canonical(directory).unwrap_or_else(|_| directory.to_owned());
    let path = Path::new(target).strip_prefix(here).ok().and_then(Path::to_str).unwrap_or(target);
    let cd = Command { argv: vec!["cd".to_owned(), path.to_owned()], ..Command::default() };
    (!path.is_empty()).then(|| cd.shell_line())
}

/// A line to paste into a shell in `directory`.
pub(super) fn command_line(directory: &Path, command: &Command) -> String {
    match change_directory(directory, &command.cwd) {
        Some(cd) => format!("({cd} && {})", command.shell_line()),
        None => command.shell_line(),
    }
}
