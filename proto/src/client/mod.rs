//! The client that both front ends share.

mod command;
mod exchange;
mod git;
mod hub;
mod private;
mod shared;
mod stream;

use std::hash::{BuildHasher, RandomState};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use prost::Message;
use tokio::sync::Mutex;

pub use self::command::CommandOutput;
use self::exchange::Ending;
pub use self::exchange::{Frontend, Unattended};
use self::private::PrivateDaemon;
use self::shared::Unreachable;
use self::stream::Stream;
use crate::v1::reply::Outcome;
use crate::v1::{
    Caller, ClientKind, DaemonStatus, DaemonStatusRequest, DirectoryView, Failure, RecoverRequest,
    Request,
};
use crate::{MAX_REQUEST_BYTES, Operation, env};

/// For all of connecting, starting a daemon and connecting again.
const CONNECT_DEADLINE: Duration = Duration::from_secs(20);
/// For the rest of a program's output after it has ended. A helper that it leaves running may never close the pipe.
const OUTPUT_DEADLINE: Duration = Duration::from_millis(500);
/// For a daemon that is already running to accept a call, when its health is the question.
const PROBE_DEADLINE: Duration = Duration::from_secs(5);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    /// The user's daemon, started when needed; a private one if that cannot be used.
    Shared,
    /// A child that ends with this process.
    Private,
}

impl Mode {
    pub fn from_env() -> Self {
        if env::is_on(env::NO_DAEMON) || env::is_on(env::CI) { Self::Private } else { Self::Shared }
    }
}

pub struct Client {
    caller: Caller,
    is_private: AtomicBool,
    private: Mutex<Option<PrivateDaemon>>,
}

impl Client {
    /// Connects to nothing until the first call.
    pub fn new(kind: ClientKind, mode: Mode) -> Self {
        let caller = Caller {
            client: kind.into(),
            pid: std::process::id(),
            session: format!("{:x}", RandomState::new().hash_one(std::process::id())),
            umask: wensity_platform::files::umask(),
            env: env::snapshot(),
            ..Caller::default()
        };
        Self {
            caller,
            is_private: AtomicBool::new(mode == Mode::Private),
            private: Mutex::new(None),
        }
    }

    pub fn is_private(&self) -> bool {
        self.is_private.load(Ordering::Relaxed)
    }

    /// Runs one operation on the project at or above `directory`.
    pub async fn call<O: Operation>(
        &self,
        directory: &Path,
        operation: O,
        frontend: &mut impl Frontend,
    ) -> Result<O::Output, Failure> {
        let request =
            self.request(directory, operation.into_operation(), frontend.is_interactive())?;
        match self.send(request, frontend).await? {
            Some(outcome) => output::<O>(outcome),
            None => Err(self.explain_lost_daemon(directory).await),
        }
    }

    /// Asks the shared daemon only if it is running.
    pub async fn call_running<O: Operation>(
        &self,
        operation: O,
    ) -> Result<Option<O::Output>, Failure> {
        let request = self.request(Path::new("/"), operation.into_operation(), false)?;
        let Some(stream) = before_deadline(shared::open_running()).await?? else { return Ok(None) };
        match exchange::run(stream, without_view(request), &mut Unattended).await {
            Ending::Replied(outcome) => output::<O>(*outcome).map(Some),
            Ending::OutOfReach | Ending::Lost => Ok(None),
        }
    }

    /// Fails if the shared daemon is running and does not answer. This client then goes on with a private one.
    pub async fn probe_shared(&self) -> Result<(), Failure> {
        if self.is_private() {
            return Ok(());
        }
        let failure = match tokio::time::timeout(PROBE_DEADLINE, shared::open_running()).await {
            Ok(Err(suspended @ Unreachable::Suspended { .. })) => suspended.into(),
            Ok(_) => return Ok(()),
            Err(_) => Failure::internal(format!(
                "`wensityd` is running, and did not answer in {} s",
                PROBE_DEADLINE.as_secs()
            ))
            .hint("end the `wensityd` process; the next command starts a new one"),
        };
        self.is_private.store(true, Ordering::Relaxed);
        Err(failure)
    }

    /// Starts the shared daemon, with no private one to fall back on.
    pub async fn start_shared(&self) -> Result<DaemonStatus, Failure> {
        before_deadline(shared::open()).await??;
        self.call_running(DaemonStatusRequest {}).await?.ok_or_else(lost_daemon)
    }

    /// Waits for a private daemon to exit, so that nothing is left running.
    pub async fn close(&self) {
        if let Some(daemon) = self.private.lock().await.take() {
            daemon.close().await;
        }
    }

    fn request(
        &self,
        directory: &Path,
        operation: crate::v1::request::Operation,
        interactive: bool,
    ) -> Result<Request, Failure> {
        // On Windows, `/` and `\app` are not absolute until they have a drive.
        let with_drive = std::path::absolute(directory).ok().filter(|_| directory.is_relative());
        let directory = with_drive.as_deref().unwrap_or(directory);
        let Some(text) = directory.to_str() else {
            return Err(Failure::invalid_input(format!(
                "the path `{}` is not UTF-8",
                directory.display()
            ))
            .hint("rename the folder"));
        };
        let caller = Caller {
            directory: text.to_owned(),
            view: DirectoryView::of(directory),
            interactive,
            ..self.caller.clone()
        };
        let request = Request { caller: Some(caller), operation: Some(operation) };
        // The daemon would only hang up on it. The margin is for the message around it.
        if request.encoded_len() + 16 > MAX_REQUEST_BYTES {
            let message = "this request is past the limit of 4 MiB a request".to_owned();
            return Err(Failure::new("limit_exceeded", message).hint("make the input smaller"));
        }
        Ok(request)
    }

    /// `None` when the daemon died before it answered.
    async fn send(
        &self,
        mut request: Request,
        frontend: &mut impl Frontend,
    ) -> Result<Option<Outcome>, Failure> {
        loop {
            let stream = before_deadline(self.open()).await??;
            match exchange::run(stream, request.clone(), frontend).await {
                Ending::Replied(outcome) => return Ok(Some(*outcome)),
                Ending::Lost => return Ok(None),
                Ending::OutOfReach => {
                    self.is_private.store(true, Ordering::Relaxed);
                    request = without_view(request);
                }
            }
        }
    }

    async fn open(&self) -> Result<Stream, Failure> {
        if !self.is_private() {
            match shared::open().await {
                Ok(stream) => return Ok(stream),
                Err(Unreachable::Failed(failure)) => return Err(failure),
                // For good, because the plans made from now on live in the private daemon.
                Err(Unreachable::Blocked(_) | Unreachable::Suspended { .. }) => {
                    self.is_private.store(true, Ordering::Relaxed)
                }
            }
        }
        let mut private = self.private.lock().await;
        if let Some(daemon) = private.as_ref()
            && let Ok(stream) = daemon.open().await
        {
            return Ok(stream);
        }
        let (daemon, stream) = PrivateDaemon::start().await?;
        *private = Some(daemon);
        Ok(stream)
    }

    /// A new daemon can tell whether the old one died in the middle of a write.
    async fn explain_lost_daemon(&self, directory: &Path) -> Failure {
        if let Ok(request) =
            self.request(directory, RecoverRequest::default().into_operation(), false)
            && let Ok(Some(Outcome::Failure(failure))) = self.send(request, &mut Unattended).await
            && failure.code() == "recovery_required"
        {
            return failure;
        }
        lost_daemon()
    }
}

/// A request with no view of its directory is never out of reach.
fn without_view(mut request: Request) -> Request {
    request.caller.get_or_insert_default().view = None;
    request
}

fn output<O: Operation>(outcome: Outcome) -> Result<O::Output, Failure> {
    match outcome {
        Outcome::Failure(failure) => Err(failure),
        outcome => O::from_outcome(outcome).ok_or_else(|| {
            Failure::internal(format!("`wensityd` gave no answer to `{}`", O::NAME))
        }),
    }
}

async fn before_deadline<T>(connecting: impl Future<Output = T>) -> Result<T, Failure> {
    tokio::time::timeout(CONNECT_DEADLINE, connecting).await.map_err(|_| {
        Failure::internal(format!("`wensityd` did not answer in {} s", CONNECT_DEADLINE.as_secs()))
            .hint("run the command again with `--no-daemon`, or set `WENSITY_NO_DAEMON=1`")
    })
}

fn lost_daemon() -> Failure {
    Failure::internal("`wensityd` stopped before it answered")
        .hint("see what is installed with `wensity status`, then run the command again")
}
