//! One call: who asked, and the conversation with them.

use std::sync::{Arc, Weak};

use camino::{Utf8Path, Utf8PathBuf};
use tokio::sync::{Mutex, mpsc};
use tonic::{Status, Streaming};
use wensity_base::{Code, Error, Permissions, Result};
use wensity_git::Failure as GitFailure;
use wensity_project::{Disk, Files, Remembered};
use wensity_proto::v1::{
    Caller, ClientKind, ClientMessage, Command, CommandOutcome, GitCommand, GitExit, Question,
    ServerMessage, client_message, server_message,
};
use wensity_registry::Client;

use crate::error::panicked;
use crate::sources::ReadSources;
use crate::state::Daemon;

/// The list of every change in shadcn's repository takes 10 MB.
const MAX_GIT_BYTES: usize = 256 << 20;

pub(crate) type Outgoing = mpsc::UnboundedSender<Result<ServerMessage, Status>>;

pub(crate) struct Call {
    pub daemon: Arc<Daemon>,
    pub caller: Caller,
    /// The disk as this call first saw it. Only a plan looks again.
    pub first_look: Arc<dyn Files>,
    pub sources: ReadSources,
    itself: Weak<Self>,
    incoming: Mutex<Streaming<ClientMessage>>,
    outgoing: Outgoing,
}

impl Call {
    pub(crate) fn new(
        daemon: Arc<Daemon>,
        caller: Caller,
        incoming: Streaming<ClientMessage>,
        outgoing: Outgoing,
    ) -> Arc<Self> {
        Arc::new_cyclic(|itself| Self {
            daemon,
            first_look: Arc::new(Remembered::new(disk_of(&caller))),
            caller,
            sources: ReadSources::default(),
            itself: itself.clone(),
            incoming: Mutex::new(incoming),
            outgoing,
        })
    }

    /// For work that outlasts the borrow.
    pub(crate) fn shared(&self) -> Arc<Self> {
        self.itself.upgrade().expect("a call lives only in its `Arc`")
    }

    /// For naming the caller. What it may do is in [`Self::permissions`].
    pub(crate) fn client(&self) -> Client {
        if self.caller.client() == ClientKind::Mcp { Client::Mcp } else { Client::Cli }
    }

    pub(crate) fn permissions(&self) -> Permissions {
        self.client().permissions()
    }

    pub(crate) fn can_ask(&self) -> bool {
        self.caller.interactive && self.permissions().may_answer_questions
    }

    /// A variable of the caller's. An empty one counts as unset.
    pub(crate) fn env(&self, name: &str) -> Option<&str> {
        self.caller.env.get(name).map(String::as_str).filter(|value| !value.is_empty())
    }

    pub(crate) fn directory(&self) -> Result<&Utf8Path> {
        Some(Utf8Path::new(&self.caller.directory))
            .filter(|directory| directory.is_absolute())
            .ok_or_else(|| {
                Error::new(Code::InvalidInput, "the caller's directory is not an absolute path")
                    .hint("set `caller.directory` in the request")
            })
    }

    /// With symlinks followed, as a project's paths are.
    pub(crate) fn real_directory(&self) -> Result<Utf8PathBuf> {
        self.directory().map(wensity_project::canonical)
    }

    pub(crate) fn disk(&self) -> Disk {
        disk_of(&self.caller)
    }

    pub(crate) fn progress(&self, text: impl Into<String>) {
        self.send(server_message::Kind::Progress(text.into()));
    }

    /// The index of the person's choice. With nobody to ask it is the first, which is the safe one.
    pub(crate) async fn ask(&self, question: Question) -> Result<usize> {
        if !self.can_ask() {
            return Ok(0);
        }
        match self.converse(server_message::Kind::Question(question)).await {
            Some(client_message::Kind::Answer(answer)) => Ok(answer.choice as usize),
            _ => Err(abandoned()),
        }
    }

    /// Has the client run `command`. `None` when the client is gone.
    pub(crate) async fn run(&self, command: Command) -> Option<CommandOutcome> {
        match self.converse(server_message::Kind::Run(command)).await? {
            client_message::Kind::Outcome(outcome) => Some(outcome),
            _ => None,
        }
    }

    /// Has the client run git, and gives its stdout.
    pub(crate) async fn run_git(&self, command: GitCommand) -> Result<Vec<u8>, GitFailure> {
        let mut incoming = self.incoming.lock().await;
        self.send(server_message::Kind::RunGit(command));
        let mut stdout = Vec::new();
        let exit = loop {
            match incoming.message().await.ok().flatten().and_then(|message| message.kind) {
                Some(client_message::Kind::GitStdout(_)) if stdout.len() > MAX_GIT_BYTES => {}
                Some(client_message::Kind::GitStdout(piece)) => stdout.extend(piece),
                Some(client_message::Kind::GitExit(exit)) => break exit,
                _ => return Err(GitFailure::Abandoned),
            }
        };
        match exit {
            GitExit { is_missing: true, .. } => Err(GitFailure::NotInstalled),
            GitExit { success: false, stderr_tail, .. } => Err(GitFailure::Failed(stderr_tail)),
            _ if stdout.len() > MAX_GIT_BYTES => {
                Err(GitFailure::Failed("the history is too large to read".to_owned()))
            }
            _ => Ok(stdout),
        }
    }

    /// For work that should stop when the client goes away. Never for a write.
    pub(crate) async fn unless_abandoned<T>(
        &self,
        work: impl Future<Output = Result<T>>,
    ) -> Result<T> {
        tokio::select! {
            biased;
            () = self.outgoing.closed() => Err(abandoned()),
            result = work => result,
        }
    }

    /// To a client that has gone, this does nothing.
    pub(crate) fn send(&self, kind: server_message::Kind) {
        let _ = self.outgoing.send(Ok(ServerMessage { kind: Some(kind) }));
    }

    async fn converse(&self, kind: server_message::Kind) -> Option<client_message::Kind> {
        let mut incoming = self.incoming.lock().await;
        self.send(kind);
        incoming.message().await.ok()??.kind
    }
}

/// Runs disk work or parsing on a worker, so that the thread that serves the sockets stays free.
pub(crate) async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> Result<T> {
    tokio::task::spawn_blocking(work).await.unwrap_or_else(|_| Err(panicked()))
}

fn disk_of(caller: &Caller) -> Disk {
    Disk { search_path: caller.env.get("PATH").cloned().unwrap_or_default() }
}

fn abandoned() -> Error {
    Error::new(Code::Internal, "the client went away before anything was written")
}
