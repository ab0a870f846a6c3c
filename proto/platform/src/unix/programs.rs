//! How a client runs other programs: the package manager, git, the editor and the MCP shim.

use std::borrow::Cow;
use std::fs::File;
use std::io;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process;

use nix::sys::signal::{SigSet, Signal, killpg};
use nix::unistd::{self, AccessFlags, Pid};
use tokio::process::{Child, Command};
use tokio::signal::unix::{SignalKind, signal};

/// For a user who has named no editor.
pub const DEFAULT_EDITOR: &str = "vi";

pub(crate) fn in_folder(folder: &Path, name: &str) -> Option<PathBuf> {
    let path = folder.join(name);
    (path.is_file() && unistd::access(&path, AccessFlags::X_OK).is_ok()).then_some(path)
}

/// The program `name` on this process's `PATH`. Its arguments reach it as text, whatever they hold.
pub fn command(name: &str) -> io::Result<Command> {
    Ok(Command::new(name))
}

/// `word` as a person would type it in this system's shell.
pub fn quoted(word: &str) -> Cow<'_, str> {
    match shlex::try_quote(word).unwrap_or_default() {
        // shlex would write `motion@'^12'`.
        quoted if quoted != word && !word.contains('\'') => format!("'{word}'").into(),
        quoted => quoted,
    }
}

/// Opens `file` with `editor`, which is a line for the shell as in git, such as `code --wait`.
pub fn editor_command(editor: &str, file: &Path) -> process::Command {
    let mut command = process::Command::new("sh");
    command.args(["-c", &format!("{editor} \"$@\""), "sh"]).arg(file);
    command
}

/// Returns only if `command` could not take this process's place.
pub fn become_program(command: &mut process::Command) -> io::Error {
    command.exec()
}

/// Keeps the command, and what it starts, from asking anything on the terminal.
pub fn hide_terminal(command: &mut Command) {
    // SAFETY: `setsid` is async-signal-safe, and the closure touches no memory.
    #[expect(unsafe_code, reason = "the standard library has no stable `setsid`")]
    unsafe {
        command.pre_exec(|| Ok(unistd::setsid().map(drop)?));
    }
}

/// Ends a command that was started with [`hide_terminal`].
pub fn stop(child: &mut Child) {
    if let Some(group) = child.id().and_then(|id| id.try_into().ok()) {
        let _ = killpg(Pid::from_raw(group), Signal::SIGTERM);
    }
}

/// Ctrl-C still ends a child, but not this process while the value lives.
pub fn survive_interrupts() -> io::Result<impl Sized> {
    signal(SignalKind::interrupt())
}

/// Ctrl-C ends the process only after `work`.
pub fn postpone_interrupts<T>(work: impl FnOnce() -> T) -> T {
    let interrupt = SigSet::from(Signal::SIGINT);
    let _ = interrupt.thread_block();
    let outcome = work();
    let _ = interrupt.thread_unblock();
    outcome
}

/// A lock on a file that a child inherits, and so keeps if this process is killed.
pub struct InheritedLock(File);

impl InheritedLock {
    pub fn take(path: &Path) -> io::Result<Self> {
        let file = File::open(path)?;
        file.lock()?;
        Ok(Self(file))
    }

    pub fn spawn(&self, command: &mut Command) -> io::Result<Child> {
        // A duplicate, unlike the original, stays open across `exec`.
        let _inherited = unistd::dup(&self.0)?;
        command.spawn()
    }

    /// Dropping the lock would not do: a server that the child left behind has it too.
    pub fn release(self) {
        let _ = self.0.unlock();
    }
}
