//! Runs the package manager for the daemon, with this process's PATH, terminal and sandbox.

use std::io::{self, Read};
use std::path::Path;
use std::process::{ExitStatus, Stdio};

use tokio::sync::mpsc;
use wensity_platform::programs::{self, InheritedLock};

use super::OUTPUT_DEADLINE;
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
        self.argv.iter().map(|word| programs::quoted(word)).collect::<Vec<_>>().join(" ")
    }
}

pub(super) async fn run(
    command: &Command,
    output: CommandOutput,
    lock_file: Option<String>,
) -> CommandOutcome {
    // The daemon holds the project's lock too, so a file system without locks stops nothing.
    let lock = lock_file.and_then(|path| InheritedLock::take(Path::new(&path)).ok());
    let mut tail = Vec::new();
    let status = spawn_and_wait(command, output, lock.as_ref(), &mut tail).await;
    if let Some(lock) = lock {
        lock.release();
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

async fn spawn_and_wait(
    command: &Command,
    output: CommandOutput,
    lock: Option<&InheritedLock>,
    tail: &mut Vec<u8>,
) -> io::Result<ExitStatus> {
    let (program, arguments) = command.argv.split_first().ok_or(io::ErrorKind::InvalidInput)?;
    let mut process = programs::command(program)?;
    process.args(arguments).current_dir(&command.cwd);
    // npm's audit and funding reports cost a request and the user's attention. Expo hands these on to npm.
    for name in crate::env::NPM_REPORTS.into_iter().filter(|name| crate::env::get(name).is_none()) {
        process.env(name, "false");
    }
    let spawn = |mut process: tokio::process::Command| match lock {
        Some(lock) => lock.spawn(&mut process),
        None => process.spawn(),
    };
    if output == CommandOutput::Shown {
        // Ctrl-C stops the command; we live on, to say what is left to do.
        let _interrupts = programs::survive_interrupts()?;
        process.stdout(io::stderr());
        return spawn(process)?.wait().await;
    }

    let (reader, writer) = io::pipe()?;
    // Deno colours its output even in a pipe.
    process.env("NO_COLOR", "1");
    process.stdin(Stdio::null()).stdout(writer.try_clone()?).stderr(writer);
    let mut chunks = read_in_background(reader)?;
    let mut child = spawn(process)?;
    let mut reading = std::pin::pin!(async {
        while let Some(chunk) = chunks.recv().await {
            keep_tail(tail, &chunk);
        }
    });
    tokio::select! {
        () = &mut reading => child.wait().await,
        status = child.wait() => {
            let _ = tokio::time::timeout(OUTPUT_DEADLINE, reading).await;
            status
        }
    }
}

/// Windows has no way to wait for a plain pipe but to block on it.
fn read_in_background(mut pipe: io::PipeReader) -> io::Result<mpsc::Receiver<Vec<u8>>> {
    let (sender, chunks) = mpsc::channel(1);
    std::thread::Builder::new().spawn(move || {
        let mut chunk = [0; TAIL_BYTES];
        while let Ok(length @ 1..) = pipe.read(&mut chunk)
            && sender.blocking_send(chunk[..length].to_vec()).is_ok()
        {}
    })?;
    Ok(chunks)
}

pub(super) fn keep_tail(tail: &mut Vec<u8>, chunk: &[u8]) {
    tail.extend_from_slice(chunk);
    tail.drain(..tail.len().saturating_sub(TAIL_BYTES));
}
