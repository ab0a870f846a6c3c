//! The daemon's life as a process: start, listen, go idle, exit.

pub(crate) mod connection;
pub(crate) mod gauge;
pub(crate) mod log;
mod memory;
mod workers;

use std::io;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use clap::Parser;
use futures_util::stream::{self, StreamExt};
use tokio::runtime::Builder;
use wensity_platform::daemon::{
    StdinConnection, bind_and_detach, installed_executable, termination,
};
use wensity_platform::glibc;
use wensity_platform::socket::Socket;
use wensity_proto::runtime::{BuildId, RuntimeDir, SOCKET_BLOCKED_STATUS};

use self::log::Log;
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
    let socket = StdinConnection::take()?;
    let build = BuildId::of(&installed_executable()?)?;
    let daemon = Daemon::new(build, None, Log::none());
    block_on(async {
        let connection = connection::Counted::new(socket.open()?, &daemon.connections);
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
    let build = BuildId::of(&installed_executable()?)?;
    let (runtime, socket) = match bind(args, &build) {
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
    let socket_path = runtime.socket(&build);
    let daemon = Daemon::new(build, Some(socket_path), Log::at(runtime.log()));
    block_on(async {
        let connections = connection::accept_all(&socket, &daemon.connections)?;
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

fn bind(args: &Args, build: &BuildId) -> io::Result<(RuntimeDir, Option<Socket>)> {
    let runtime =
        args.runtime_dir.as_deref().map_or_else(RuntimeDir::from_env, RuntimeDir::claim)?;
    let path = runtime.socket(build);
    let socket = if args.detach { bind_and_detach(&path)? } else { Socket::bind(&path)? };
    Ok((runtime, socket))
}

/// One thread serves the sockets; planning and writing run on blocking workers.
fn block_on(work: impl Future<Output = io::Result<ExitCode>>) -> io::Result<ExitCode> {
    glibc::keep_little_spare();
    glibc::use_built_in_name_lookup();
    let runtime = workers::configure(Builder::new_current_thread().enable_all()).build()?;
    let exit = runtime.block_on(work);
    // No write is running by now, and a name look-up that hangs must not keep us.
    runtime.shutdown_background();
    exit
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
