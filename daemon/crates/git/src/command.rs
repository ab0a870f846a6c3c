//! One run of git, and who runs it.

use camino::{Utf8Path, Utf8PathBuf};

/// Whatever a repository's own settings say, git starts no program of theirs and no work in the background.
const SETTINGS: [&str; 8] = [
    "core.hooksPath=/dev/null",
    "core.fsmonitor=false",
    "core.alternateRefsCommand=true",
    "protocol.ext.allow=never",
    "protocol.fd.allow=never",
    "gc.auto=0",
    "maintenance.auto=false",
    "log.mailmap=false",
];

pub trait Git: Sync {
    /// The command's stdout.
    fn run(&self, command: Command) -> Result<Vec<u8>, Failure>;

    /// Says what is being done. It fails once nobody waits for the result.
    fn progress(&self, text: &str) -> Result<(), Failure>;
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Access {
    /// No other repository is contacted, not even for an object that a partial clone lacks.
    Local,
    Remote,
}

#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Command {
    pub directory: Utf8PathBuf,
    /// What follows `git`.
    pub arguments: Vec<String>,
    pub stdin: Vec<u8>,
    pub access: Access,
}

#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Failure {
    NotInstalled,
    /// With what git wrote to stderr.
    Failed(String),
    Abandoned,
}

impl Command {
    pub(crate) fn in_directory(directory: &Utf8Path) -> Self {
        let command = Self {
            directory: directory.to_owned(),
            arguments: vec!["--no-pager".to_owned(), "--literal-pathspecs".to_owned()],
            stdin: Vec::new(),
            access: Access::Local,
        };
        command.settings(SETTINGS)
    }

    pub(crate) fn settings(self, settings: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.args(settings.into_iter().flat_map(|setting| ["-c".to_owned(), setting.into()]))
    }

    pub(crate) fn args(mut self, arguments: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.arguments.extend(arguments.into_iter().map(Into::into));
        self
    }

    pub(crate) fn stdin_lines(mut self, lines: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        for line in lines {
            self.stdin.extend_from_slice(line.as_ref().as_bytes());
            self.stdin.push(b'\n');
        }
        self
    }
}

impl std::fmt::Display for Failure {
    /// One line: the first in which git names an error.
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(match self {
            Self::NotInstalled => "`git` is not installed, or not on the PATH",
            Self::Abandoned => "the command was interrupted",
            Self::Failed(stderr) => {
                let mut lines = stderr.split(['\n', '\r']).map(str::trim);
                let named = lines.clone().find_map(|line| {
                    ["fatal: ", "error: ", "ssh: "].iter().find_map(|it| line.strip_prefix(it))
                });
                let last = || lines.rfind(|line| !line.is_empty());
                named.or_else(last).unwrap_or("git failed").trim_end_matches('.')
            }
        })
    }
}

impl From<std::io::Error> for Failure {
    fn from(error: std::io::Error) -> Self {
        Self::Failed(format!("the cache folder cannot be written: {error}"))
    }
}
