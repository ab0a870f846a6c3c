//! A command in a real pseudo-terminal.

use std::fs::File;
use std::io::{Read, Write};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};

use nix::fcntl::{FcntlArg, FdFlag, fcntl};
use nix::pty::{Winsize, openpty};
use nix::sys::signal::{SigHandler, Signal, signal};
use nix::sys::termios::{LocalFlags, tcgetattr};

use super::{Run, wait_until};

pub(crate) struct Terminal {
    child: Child,
    keyboard: File,
    received: Arc<Mutex<Vec<u8>>>,
    reader: JoinHandle<()>,
    /// How many bytes had been received when the last keys were pressed.
    seen: usize,
}

impl Terminal {
    pub(crate) fn start(mut command: Command) -> Self {
        let size = Winsize { ws_row: 50, ws_col: 200, ws_xpixel: 0, ws_ypixel: 0 };
        let pty = openpty(&size, None).unwrap();
        // A daemon that inherited an end would keep the terminal open.
        for end in [&pty.master, &pty.slave] {
            fcntl(end, FcntlArg::F_SETFD(FdFlag::FD_CLOEXEC)).unwrap();
        }
        let stream = || pty.slave.try_clone().unwrap();
        command.env("TERM", "xterm").stdin(stream()).stdout(stream()).stderr(stream());
        // Tests that run as a background job inherit an ignored SIGINT, which a command at a terminal does not have.
        #[expect(unsafe_code, reason = "`signal` is safe to call between fork and exec")]
        unsafe {
            command.pre_exec(|| Ok(signal(Signal::SIGINT, SigHandler::SigDfl).map(drop)?));
        }
        let child = command.spawn().unwrap();
        let keyboard = File::from(pty.master);
        let mut screen = keyboard.try_clone().unwrap();
        let received = Arc::new(Mutex::new(Vec::new()));
        let sink = received.clone();
        let reader = thread::spawn(move || {
            let mut buffer = [0; 4096];
            while let Ok(count @ 1..) = screen.read(&mut buffer) {
                sink.lock().unwrap().extend(&buffer[..count]);
            }
        });
        Self { child, keyboard, received, reader, seen: 0 }
    }

    /// Waits until `text` has been shown since the last keys, and the command reads single keys.
    #[track_caller]
    pub(crate) fn wait_for(&mut self, text: &str) -> &mut Self {
        wait_until(&format!("the terminal shows `{text}`"), || {
            let received = self.received.lock().unwrap();
            String::from_utf8_lossy(&received[self.seen..]).contains(text)
                && !tcgetattr(&self.keyboard).unwrap().local_flags.contains(LocalFlags::ICANON)
        });
        self
    }

    pub(crate) fn press(&mut self, keys: &str) {
        self.seen = self.received.lock().unwrap().len();
        self.keyboard.write_all(keys.as_bytes()).unwrap();
    }

    /// `stdout` is what stays on the screen, with inverted text between `«` and `»`.
    pub(crate) fn finish(mut self) -> Run {
        wait_until("the command ends", || self.child.try_wait().unwrap().is_some());
        wait_until("the terminal closes", || self.reader.is_finished());
        let stdout = screen(&String::from_utf8_lossy(&self.received.lock().unwrap()));
        Run { status: self.child.wait().unwrap().code(), stdout, stderr: String::new() }
    }
}

/// Obeys the few escape sequences that prompts and colours use.
fn screen(received: &str) -> String {
    let mut lines = vec![String::new()];
    let mut row = 0;
    let mut is_inverted = false;
    let mut characters = received.chars();
    while let Some(character) = characters.next() {
        match character {
            '\r' => {}
            '\n' => row += 1,
            '\u{1b}' => {
                let rest = characters.as_str();
                let end = rest.find(|it: char| it.is_ascii_alphabetic()).unwrap();
                characters = rest[end + 1..].chars();
                match (&rest[1..end], &rest[end..=end]) {
                    (count, "A") => row -= count.parse().unwrap_or(1),
                    (count, "B") => row += count.parse().unwrap_or(1),
                    (_, "K") => lines[row].clear(),
                    (code @ ("7" | "0"), "m") if is_inverted != (code == "7") => {
                        is_inverted = !is_inverted;
                        lines[row].push(if is_inverted { '«' } else { '»' });
                    }
                    _ => {}
                }
            }
            _ => lines[row].push(character),
        }
        lines.resize(lines.len().max(row + 1), String::new());
    }
    format!("{}\n", lines.join("\n").trim_end())
}
