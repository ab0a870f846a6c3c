//! The daemon's life as a process: start, listen, go idle, exit.

mod connection;
mod detach;
pub(crate) mod gauge;
pub(crate) mod log;
mod memory;
pub(crate) mod socket;
mod workers;

use std::io;
use std::os::fd::AsFd;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use clap::Parser;
use futures_util::stream::{self, StreamExt};
use tokio::runtime::Builder;
use tokio::signal::unix::{SignalKind, signal};
use wensity_proto::runtime::{BuildId, RuntimeDir, SOCKET_BLOCKED_STATUS};

use self::log::Log;
use self::socket::Socket;
use crate::service;
use crate::state::Daemon;

const IDLE_LIFE: Duration = Duration::from_secs(15 * 60);
const WATCH_INTERVAL: Duration = Duration::from_secs(1);
/// How long an exit waits for replies to be read. A silent client must not hold it up.
const REPLY_GRACE: Duration = Duration::from_secs(2);
/// How long an exit waits for calls that hold no lock: a download ends, but a prompt may not.
const CALL_GRACE: Duration = Duration::from_secs(30);

/// wensity's daemon. The other two binaries start it when they need it
#[derive(Parser)]
#[command(name = "wensityd", version)]
struct Args {
    /// Leave the terminal once the socket is ready, and exit when idle
    #[arg(long)]
    detach: bool,
    /// Where the socket and the log go [default: $WENSITY_RUNTIME_DIR, else /tmp/wensity-UID]
    #[arg(long, value_name = "DIR")]
    runtime_dir: Option<PathBuf>,
    /// Serve only the socket that is stdin, and exit when it closes
    #[arg(long, conflicts_with_all = ["detach", "runtime_dir"])]
    private: bool,
}

pub fn main() -> ExitCode {
    let args = Args::parse();
    let outcome = if args.private { run_private() } else { run_shared(&args) };
    outcome.unwrap_or_else(|error| {
        eprintln!("error: {error}");
        ExitCode::FAILURE
    })
}

fn run_private() -> io::Result<ExitCode> {
    detach::close_inherited_descriptors()?;
    let build = BuildId::of(&std::env::current_exe()?)?;
    let socket = std::os::unix::net::UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
    socket.set_nonblocking(true)?;
    let daemon = Daemon::new(build, None, Log::none());
    block_on(async {
        let socket = tokio::net::UnixStream::from_std(socket)?;
        detach::silence_standard_streams()?;
        let connection = connection::Counted::new(socket, &daemon.connections);
        tokio::select! {
            () = service::serve(daemon.clone(), stream::iter([connection]).chain(stream::pending())) => {}
            () = daemon.connections.reaches_zero() => {}
            () = termination() => {}
            never = memory::give_back_after_calls(&daemon) => match never {},
        }
        // A call goes on after its client has gone.
        daemon.calls.reaches_zero().await;
        daemon.hub.stop().await;
        Ok(ExitCode::SUCCESS)
    })
}

fn run_shared(args: &Args) -> io::Result<ExitCode> {
    if args.detach {
        detach::close_inherited_descriptors()?;
    }
    let build = BuildId::of(&std::env::current_exe()?)?;
    let (runtime, socket) = match bind(args.runtime_dir.as_deref(), &build) {
        Ok((runtime, Some(socket))) => (runtime, socket),
        Ok((_, None)) if args.detach => return Ok(ExitCode::SUCCESS),
        Ok((_, None)) => {
            return Err(io::Error::other("this build of `wensityd` is already running"));
        }
        Err(error) => {
            eprintln!("cannot listen: {error}");
            return Ok(SOCKET_BLOCKED_STATUS.into());
        }
    };
    if args.detach {
        detach::leave_parent()?;
    }
    let daemon = Daemon::new(build, Some(socket.path().to_owned()), Log::at(runtime.log()));
    block_on(async {
        let connections = socket.connections(&daemon.connections)?;
        daemon.log.event("started");
        let reason = tokio::select! {
            () = service::serve(daemon.clone(), connections) => "the listener failed",
            () = daemon.stop.notified() => "asked to stop",
            () = termination() => "signalled",
            never = memory::give_back_after_calls(&daemon) => match never {},
            reason = watch(&daemon, &socket, args.detach.then_some(IDLE_LIFE)) => reason,
        };
        daemon.hub.stop().await;
        socket.remove();
        daemon.stopped_listening.send_replace(true);
        drain(&daemon).await;
        daemon.log.event(&format!("exiting: {reason}"));
        Ok(ExitCode::SUCCESS)
    })
}

fn bind(directory: Option<&Path>, build: &BuildId) -> io::Result<(RuntimeDir, Option<Socket>)> {
    let runtime = directory.map_or_else(RuntimeDir::from_env, RuntimeDir::claim)?;
    let socket = Socket::bind(runtime.socket(build))?;
    Ok((runtime, socket))
}

/// One thread serves the sockets; planning and writing run on blocking workers.
fn block_on(work: impl Future<Output = io::Result<ExitCode>>) -> io::Result<ExitCode> {
    memory::keep_little_spare();
    let runtime = workers::configure(Builder::new_current_thread().enable_all()).build()?;
    let exit = runtime.block_on(work);
    // No write is running by now, and a name look-up that hangs must not keep us.
    runtime.shutdown_background();
    exit
}

async fn termination() {
    match (signal(SignalKind::terminate()), signal(SignalKind::interrupt())) {
        (Ok(mut terminate), Ok(mut interrupt)) => tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        },
        _ => std::future::pending().await,
    }
}

/// Returns why the daemon is no longer needed.
async fn watch(daemon: &Daemon, socket: &Socket, idle_life: Option<Duration>) -> &'static str {
    loop {
        tokio::time::sleep(WATCH_INTERVAL).await;
        if !socket.is_still_ours() {
            return "the socket is gone";
        }
        if idle_life.is_some_and(|life| daemon.has_been_idle_for(life)) {
            return "idle";
        }
    }
}

/// Lets every transaction finish, however long it takes, and gives other calls a while.
async fn drain(daemon: &Arc<Daemon>) {
    let _ = tokio::time::timeout(CALL_GRACE, daemon.calls.reaches_zero()).await;
    loop {
        daemon.locks.held.reaches_zero().await;
        let _ = tokio::time::timeout(REPLY_GRACE, daemon.connections.reaches_zero()).await;
        if daemon.locks.held.is_zero() {
            return;
        }
    }
}
