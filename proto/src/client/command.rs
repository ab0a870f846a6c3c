//! Runs the package manager for the daemon, with this process's PATH, terminal and sandbox.

use std::fs::File;
use std::io;
use std::process::{ExitStatus, Stdio};

use tokio::io::AsyncReadExt;
use tokio::net::unix::pipe;
use tokio::process::Child;
use tokio::signal::unix::{SignalKind, signal};

use crate::v1::{Command, CommandOutcome};

const TAIL_BYTES: usize = 4096;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum CommandOutput {
    /// The command shares our stdin and stderr. Its stdout goes to stderr too, since ours is data.
    Shown,
    /// The command has no stdin, and the end of its output is kept.
    Captured,
}

impl Command {
    /// As a person would type it.
    pub fn shell_line(&self) -> String {
        let words = self.argv.iter().map(|word| match shlex::try_quote(word).unwrap_or_default() {
            // shlex would write `motion@'^12'`.
            quoted if quoted != *word && !word.contains('\'') => format!("'{word}'").into(),
            quoted => quoted,
        });
        words.collect::<Vec<_>>().join(" ")
    }
}

pub(super) async fn run(
    command: &Command,
    output: CommandOutput,
    lock_file: Option<String>,
) -> CommandOutcome {
    // The daemon holds the project's lock too, so a file system without locks stops nothing.
    let lock = lock_file.and_then(|path| File::open(path).ok()).filter(|file| file.lock().is_ok());
    let mut tail = Vec::new();
    let status = spawn_and_wait(command, output, lock.as_ref(), &mut tail).await;
    if let Some(lock) = lock {
        // Closing it would not do: a server that the command left behind has the descriptor too.
        let _ = lock.unlock();
    }
    let mut output_tail = String::from_utf8_lossy(&tail).into_owned();
    match &status {
        Ok(status) if status.success() || !output_tail.trim().is_empty() => {}
        Ok(status) => output_tail = format!("`{}` ended with {status}", command.shell_line()),
        Err(error) => output_tail = format!("cannot run `{}`: {error}", command.shell_line()),
    }
    let has_refused = status.as_ref().is_ok_and(|status| status.code() == Some(1));
    let dry_run_tail = match has_refused && output == CommandOutput::Shown {
        true => ask_npm_again(command).await,
        false => String::new(),
    };
    CommandOutcome {
        success: status.is_ok_and(|status| status.success()),
        output_tail,
        dry_run_tail,
    }
}

/// Output that went to the terminal cannot be read back, and a pipe in between would take away npm's progress.
async fn ask_npm_again(command: &Command) -> String {
    let mut tail = Vec::new();
    if command.argv.first().is_some_and(|program| program == "npm") {
        let mut again = command.clone();
        again.argv.extend(["--dry-run", "--offline", "--ignore-scripts"].map(str::to_owned));
        // Whatever comes of it, the first failure is what gets reported.
        let _ = spawn_and_wait(&again, CommandOutput::Captured, None, &mut tail).await;
    }
    String::from_utf8_lossy(&tail).into_owned()
}

#[expect(clippy::disallowed_methods, reason = "the client runs the package manager")]
async fn spawn_and_wait(
    command: &Command,
    output: CommandOutput,
    lock: Option<&File>,
    tail: &mut Vec<u8>,
) -> io::Result<ExitStatus> {
    let (program, arguments) = command.argv.split_first().ok_or(io::ErrorKind::InvalidInput)?;
    let mut process = tokio::process::Command::new(program);
    process.args(arguments).current_dir(&command.cwd);
    // npm's audit and funding reports cost a request and the user's attention. Expo hands these on to npm.
    for name in crate::env::NPM_REPORTS.into_iter().filter(|name| crate::env::get(name).is_none()) {
        process.env(name, "false");
    }
    if output == CommandOutput::Shown {
        // Ctrl-C stops the command; we live on, to say what is left to do.
        let _interrupts = signal(SignalKind::interrupt())?;
        return spawn(process.stdout(io::stderr()), lock)?.wait().await;
    }

    let (writer, mut reader) = pipe::pipe()?;
    let writer = writer.into_blocking_fd()?;
    // Deno colours its output even in a pipe.
    process.env("NO_COLOR", "1");
    process.stdin(Stdio::null()).stdout(writer.try_clone()?).stderr(writer);
    let mut child = spawn(&mut process, lock)?;
    // `process` keeps the pipe open, and so may a server that the command leaves behind:
    // the end of the command is its exit, not the end of its output.
    let mut chunk = vec![0; TAIL_BYTES];
    let status = loop {
        tokio::select! {
            status = child.wait() => break status?,
            length = reader.read(&mut chunk) => keep_tail(tail, &chunk[..length?]),
        }
    };
    let mut rest = File::from(reader.into_nonblocking_fd()?);
    while let Ok(length @ 1..) = io::Read::read(&mut rest, &mut chunk) {
        keep_tail(tail, &chunk[..length]);
    }
    Ok(status)
}

/// The child inherits `lock`, and so keeps the project locked if this process is killed.
fn spawn(process: &mut tokio::process::Command, lock: Option<&File>) -> io::Result<Child> {
    // A duplicate, unlike the original, stays open across `exec`.
    let _inherited = lock.map(nix::unistd::dup).transpose()?;
    process.spawn()
}

pub(super) fn keep_tail(tail: &mut Vec<u8>, chunk: &[u8]) {
    tail.extend_from_slice(chunk);
    tail.drain(..tail.len().saturating_sub(TAIL_BYTES));
}
