//! Starting a daemon, from the client's side and from its own. It keeps nothing of its parent's open: one inherited
//! pipe, and `wensity … | cat` never ends.

use std::fs::{self, File};
use std::io;
use std::net::Shutdown;
use std::os::fd::{AsFd, OwnedFd, RawFd};
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};

use nix::sys::resource::{RLIM_INFINITY, Resource, getrlimit};
use nix::unistd::{self, ForkResult};
use tokio::process::Command;
use tokio::signal::unix::{SignalKind, signal};

use super::socket::Socket;

/// A command with none of this process's environment, and in its own group, so that Ctrl-C cuts no write short.
pub fn command(executable: &Path) -> Command {
    let mut command = Command::new(executable);
    command.env_clear().process_group(0);
    command
}

/// The running program, in the folder where it was installed.
pub fn installed_executable() -> io::Result<PathBuf> {
    std::env::current_exe()
}

/// Ends the connection to a private daemon, even while a call still uses it.
pub struct HangUp(UnixStream);

impl HangUp {
    pub fn hang_up(self) -> io::Result<()> {
        self.0.shutdown(Shutdown::Both)
    }
}

/// Makes the stdin of `command` one end of a connection, and gives the other.
pub async fn connect_to_stdin(
    command: &mut Command,
) -> io::Result<(tokio::net::UnixStream, HangUp)> {
    let (ours, theirs) = UnixStream::pair()?;
    command.stdin(OwnedFd::from(theirs));
    ours.set_nonblocking(true)?;
    Ok((tokio::net::UnixStream::from_std(ours.try_clone()?)?, HangUp(ours)))
}

/// A private daemon's end of [`connect_to_stdin`].
pub struct StdinConnection(UnixStream);

impl StdinConnection {
    /// Call before this process opens anything of its own.
    pub fn take() -> io::Result<Self> {
        close_inherited_descriptors()?;
        let socket = UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
        socket.set_nonblocking(true)?;
        Ok(Self(socket))
    }

    /// Needs an async runtime. From here on, the daemon prints nothing.
    pub fn open(self) -> io::Result<tokio::net::UnixStream> {
        let socket = tokio::net::UnixStream::from_std(self.0)?;
        silence_standard_streams()?;
        Ok(socket)
    }
}

/// As [`Socket::bind`], in a process that outlives the client and its terminal. The process that the client started
/// exits, or gets `None`, once a daemon listens. Call before this process opens a file or starts a thread.
pub fn bind_and_detach(path: &Path) -> io::Result<Option<Socket>> {
    close_inherited_descriptors()?;
    let Some(socket) = Socket::bind(path)? else { return Ok(None) };
    #[expect(unsafe_code, reason = "there is no safe fork")]
    // SAFETY: no thread has been started yet, so the child may do anything.
    if let ForkResult::Parent { .. } = unsafe { unistd::fork() }? {
        std::process::exit(0);
    }
    unistd::setsid()?;
    unistd::chdir("/")?;
    silence_standard_streams()?;
    Ok(Some(socket))
}

/// Ends when the system or the user asks this process to exit.
pub async fn termination() {
    match (signal(SignalKind::terminate()), signal(SignalKind::interrupt())) {
        (Ok(mut terminate), Ok(mut interrupt)) => tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        },
        _ => std::future::pending().await,
    }
}

/// Whether a signal or a debugger has stopped the process, which only Linux shows.
pub fn is_suspended(pid: i32) -> bool {
    let status = fs::read_to_string(format!("/proc/{pid}/status")).unwrap_or_default();
    let state = status.lines().find_map(|line| line.strip_prefix("State:"));
    state.is_some_and(|state| state.trim_start().starts_with(['T', 't']))
}

/// The bytes that `ulimit -v` allows.
pub fn address_space_limit() -> Option<usize> {
    let (soft, _) = getrlimit(Resource::RLIMIT_AS).ok()?;
    usize::try_from(soft).ok().filter(|_| soft != RLIM_INFINITY)
}

fn close_inherited_descriptors() -> io::Result<()> {
    // A sandbox may hide the list; the descriptors that matter most are handled by `silence_standard_streams`.
    let Ok(listing) = fs::read_dir("/dev/fd") else { return Ok(()) };
    let names = listing.map(|entry| Ok(entry?.file_name())).collect::<io::Result<Vec<_>>>()?;
    for descriptor in
        names.iter().filter_map(|name| name.to_str()?.parse::<RawFd>().ok()).filter(|fd| *fd > 2)
    {
        // The descriptor that listed `/dev/fd` is in the list, and is closed already.
        let _ = unistd::close(descriptor);
    }
    Ok(())
}

fn silence_standard_streams() -> io::Result<()> {
    let null = File::options().read(true).write(true).open("/dev/null")?;
    unistd::dup2_stdin(&null)?;
    unistd::dup2_stdout(&null)?;
    Ok(unistd::dup2_stderr(&null)?)
}
