//! Reaching the user's daemon: connect, else start it and connect again.
//!
//! Each call has a connection of its own, so a restarted or upgraded daemon needs no handling.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;

use wensity_platform::{daemon, socket};

use super::private::{daemon_command, failed_start};
use super::stream::{self, Stream};
use crate::env;
use crate::runtime::{BuildId, HUB_SOCKET, RuntimeDir, SOCKET_BLOCKED_STATUS, sibling_executable};
use crate::v1::Failure;

/// A daemon may be on its way out as we connect, or be killed as it starts.
const ATTEMPTS: u32 = 5;
/// How often a daemon that has not answered yet is looked at.
const SUSPENSION_POLL: Duration = Duration::from_millis(100);

pub(super) enum Unreachable {
    /// The socket cannot be used from here, so a private daemon is the way.
    Blocked(String),
    /// The daemon was stopped by a signal or a debugger, and will answer nobody until it is resumed.
    Suspended {
        pid: i32,
    },
    Failed(Failure),
}

impl From<Unreachable> for Failure {
    fn from(unreachable: Unreachable) -> Self {
        match unreachable {
            Unreachable::Failed(failure) => failure,
            Unreachable::Suspended { pid } => {
                Self::internal(format!("`wensityd` (pid {pid}) is suspended, and answers nothing"))
                    .hint(format!(
                        "resume it with `kill -CONT {pid}`, or end it with `kill -KILL {pid}`"
                    ))
            }
            Unreachable::Blocked(reason) => {
                Self::internal(format!("the shared daemon cannot be used: {reason}")).hint(format!(
                    "commands still work, each with a private daemon; or set `{}`",
                    env::RUNTIME_DIR
                ))
            }
        }
    }
}

fn blocked(error: io::Error) -> Unreachable {
    Unreachable::Blocked(error.to_string())
}

struct Address {
    executable: PathBuf,
    runtime: RuntimeDir,
    socket: PathBuf,
}

impl Address {
    fn find() -> Result<Self, Unreachable> {
        let missing = |error: io::Error| Unreachable::Failed(failed_start(&error.to_string()));
        let executable = sibling_executable("wensityd").map_err(missing)?;
        let build = BuildId::of(&executable).map_err(missing)?;
        let runtime = RuntimeDir::from_env().map_err(blocked)?;
        Ok(Self { socket: runtime.socket(&build), executable, runtime })
    }
}

pub(super) async fn open() -> Result<Stream, Unreachable> {
    for attempt in 0..ATTEMPTS {
        let address = Address::find()?;
        if let Some(stream) = connect(&address.socket).await? {
            return Ok(stream);
        }
        if attempt > 0 {
            tokio::time::sleep(Duration::from_millis(20) * attempt).await;
        }
        start(&address).await?;
    }
    Err(Unreachable::Blocked("it starts, but accepts no call".to_owned()))
}

pub(super) async fn open_running() -> Result<Option<Stream>, Unreachable> {
    connect(&Address::find()?.socket).await
}

pub(super) async fn open_hub() -> Result<Option<Stream>, Unreachable> {
    connect(&RuntimeDir::from_env().map_err(blocked)?.path().join(HUB_SOCKET)).await
}

/// `None` when no daemon is there.
async fn connect(path: &Path) -> Result<Option<Stream>, Unreachable> {
    let socket = match socket::connect(path).await {
        Ok(socket) => socket,
        Err(error) if error.kind() == ErrorKind::PermissionDenied => return Err(blocked(error)),
        Err(_) => return Ok(None),
    };
    let pid = socket::daemon_pid(&socket);
    let opening = async { stream::open(stream::channel(socket).await?).await };
    tokio::select! {
        biased;
        stream = opening => Ok(stream.ok()),
        pid = suspension(pid) => Err(Unreachable::Suspended { pid }),
    }
}

/// Ends once the process is seen to be suspended. A daemon that is merely slow is waited for.
async fn suspension(pid: Option<i32>) -> i32 {
    let Some(pid) = pid else { return std::future::pending().await };
    loop {
        tokio::time::sleep(SUSPENSION_POLL).await;
        if daemon::is_suspended(pid) {
            return pid;
        }
    }
}

/// Returns once a daemon listens: `wensityd` closes its stderr then, whether it or a rival won.
async fn start(address: &Address) -> Result<(), Unreachable> {
    let mut command = daemon_command(&address.executable);
    command.arg("--detach").arg("--runtime-dir").arg(address.runtime.path()).stdin(Stdio::null());
    let output = command
        .output()
        .await
        .map_err(|error| Unreachable::Failed(failed_start(&error.to_string())))?;
    let stderr = String::from_utf8_lossy(&output.stderr);
    match output.status.code() {
        Some(0) => Ok(()),
        Some(code) if code == i32::from(SOCKET_BLOCKED_STATUS) => {
            Err(Unreachable::Blocked(stderr.trim().to_owned()))
        }
        _ => Err(Unreachable::Failed(failed_start(&format!(
            "{} ({})",
            stderr.trim(),
            output.status
        )))),
    }
}
