//! A daemon that is this process's own child, spoken to over its stdin.

use std::io;
use std::path::Path;
use std::process::Stdio;
use std::time::Duration;

use tokio::process::{Child, Command};
use tonic::transport::Channel;
use wensity_platform::daemon::{self, HangUp};

use super::stream::{self, Stream};
use crate::runtime::sibling_executable;
use crate::v1::Failure;

/// A daemon that takes longer is finishing a write, and exits by itself after it.
const EXIT_WAIT: Duration = Duration::from_secs(1);

pub(super) struct PrivateDaemon {
    child: Child,
    connection: HangUp,
    channel: Channel,
}

impl PrivateDaemon {
    pub(super) async fn start() -> Result<(Self, Stream), Failure> {
        let daemon = Self::spawn().await.map_err(|error| failed_start(&error.to_string()))?;
        match daemon.open().await {
            Ok(stream) => Ok((daemon, stream)),
            Err(error) => Err(failed_start(&match daemon.child.wait_with_output().await {
                Ok(output) => format!(
                    "{} ({})",
                    String::from_utf8_lossy(&output.stderr).trim(),
                    output.status
                ),
                Err(_) => error.to_string(),
            })),
        }
    }

    async fn spawn() -> io::Result<Self> {
        let mut command = daemon_command(&sibling_executable("wensityd")?);
        let (socket, connection) = daemon::connect_to_stdin(&mut command).await?;
        let child = command.arg("--private").spawn()?;
        // `command` holds the daemon's end open, which would hide the daemon's death.
        drop(command);
        Ok(Self { child, connection, channel: stream::channel(socket).await? })
    }

    pub(super) async fn open(&self) -> io::Result<Stream> {
        stream::open(self.channel.clone()).await
    }

    pub(super) async fn close(mut self) {
        if self.connection.hang_up().is_ok() {
            let _ = tokio::time::timeout(EXIT_WAIT, self.child.wait()).await;
        }
    }
}

/// With no environment and no directory of ours, so that the daemon cannot come to depend on them.
pub(super) fn daemon_command(executable: &Path) -> Command {
    let mut command = daemon::command(executable);
    command.current_dir("/").stdout(Stdio::null()).stderr(Stdio::piped());
    command
}

pub(super) fn failed_start(reason: &str) -> Failure {
    Failure::internal(format!("cannot start `wensityd`: {reason}"))
        .hint("`wensityd` must be in the same folder as `wensity` and `wensity-mcp`; install all three again")
}
