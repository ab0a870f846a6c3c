//! How a client runs other programs. npm and its kin are `.cmd` files, which only `cmd.exe` can run.

use std::borrow::Cow;
use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::os::windows::io::AsRawHandle;
use std::os::windows::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process;

use tokio::process::{Child, Command};
use windows_sys::Win32::Foundation::{HANDLE_FLAG_INHERIT, SetHandleInformation};
use windows_sys::Win32::System::Threading::CREATE_NO_WINDOW;

use super::succeeded;

pub const DEFAULT_EDITOR: &str = "notepad";

/// In the order of Windows' default `PATHEXT`. The `npm` beside `npm.cmd` is a script for Git Bash.
const EXTENSIONS: [&str; 4] = ["com", "exe", "bat", "cmd"];

pub(crate) fn in_folder(folder: &Path, name: &str) -> Option<PathBuf> {
    let mut paths = EXTENSIONS.iter().map(|extension| folder.join(format!("{name}.{extension}")));
    paths.find(|path| path.is_file())
}

/// Given a `.cmd` file by its full name, the standard library quotes each argument for `cmd.exe`, or refuses it.
pub fn command(name: &str) -> io::Result<Command> {
    let program = crate::find_program(name, std::env::var_os("PATH").unwrap_or_default());
    Ok(Command::new(
        program.ok_or_else(|| io::Error::new(ErrorKind::NotFound, "program not found"))?,
    ))
}

/// Double quotes are the only ones that `cmd.exe` and PowerShell share.
pub fn quoted(word: &str) -> Cow<'_, str> {
    let is_plain = |letter: char| letter.is_alphanumeric() || r"@/\:._-=+".contains(letter);
    // PowerShell takes `@name` for a variable.
    let is_variable = word.starts_with('@') && !word.contains('/');
    if !word.is_empty() && word.chars().all(is_plain) && !is_variable {
        return word.into();
    }
    format!("\"{}\"", word.replace('"', "\"\"")).into()
}

pub fn editor_command(editor: &str, file: &Path) -> process::Command {
    let mut command = process::Command::new("cmd.exe");
    // Through a variable, so that a `%` in the file's name stays text.
    command.env("WENSITY_EDITED_FILE", file);
    command.raw_arg(format!(r#"/d /v:off /s /c "{editor} "%WENSITY_EDITED_FILE%"""#));
    command
}

pub fn become_program(command: &mut process::Command) -> io::Error {
    match command.status() {
        Ok(status) => process::exit(status.code().unwrap_or(1)),
        Err(error) => error,
    }
}

pub fn hide_terminal(command: &mut Command) {
    command.creation_flags(CREATE_NO_WINDOW);
}

pub fn stop(child: &mut Child) {
    let _ = child.start_kill();
}

pub fn survive_interrupts() -> io::Result<impl Sized> {
    tokio::signal::windows::ctrl_c()
}

/// A prompt reads Ctrl-C as a key here.
pub fn postpone_interrupts<T>(work: impl FnOnce() -> T) -> T {
    work()
}

/// A lock of Windows ends with the process that took it, so this one is a handle that is open for writing.
pub struct InheritedLock {
    file: File,
    path: PathBuf,
}

impl InheritedLock {
    pub fn take(path: &Path) -> io::Result<Self> {
        Ok(Self { file: File::options().write(true).open(path)?, path: path.to_owned() })
    }

    pub fn spawn(&self, command: &mut Command) -> io::Result<Child> {
        let inherited = self.file.try_clone()?;
        // SAFETY: the handle is open.
        succeeded(unsafe {
            SetHandleInformation(
                inherited.as_raw_handle(),
                HANDLE_FLAG_INHERIT,
                HANDLE_FLAG_INHERIT,
            )
        })?;
        command.spawn()
    }

    pub fn release(self) {
        let _ = fs::remove_file(&self.path);
    }
}
