//! Lets blocking work on a worker have the client run git.

use std::cell::RefCell;

use camino::Utf8PathBuf;
use tokio::sync::{mpsc, oneshot};
use wensity_base::Result;
use wensity_git::{Access, Cache, Command, Failure, Git};
use wensity_proto::v1::{GitAccess, GitCommand};

use crate::call::{Call, blocking};

/// What git and ssh say when they would have asked for something.
const NEEDS_A_PERSON: [&str; 3] =
    ["terminal prompts disabled", "Permission denied (", "Host key verification failed"];

enum Request {
    Run(Command, oneshot::Sender<Result<Vec<u8>, Failure>>),
    Progress(String),
}

struct Relay {
    requests: mpsc::UnboundedSender<Request>,
    last_progress: RefCell<String>,
}

impl Git for Relay {
    fn run(&self, command: Command) -> Result<Vec<u8>, Failure> {
        let (sender, output) = oneshot::channel();
        self.requests.send(Request::Run(command, sender)).map_err(|_| Failure::Abandoned)?;
        output.blocking_recv().unwrap_or(Err(Failure::Abandoned))
    }

    fn progress(&self, text: &str) -> Result<(), Failure> {
        if self.last_progress.replace(text.to_owned()) != text {
            let _ = self.requests.send(Request::Progress(text.to_owned()));
        }
        if self.requests.is_closed() { Err(Failure::Abandoned) } else { Ok(()) }
    }
}

pub(crate) async fn with_git<T: Send + 'static>(
    call: &Call,
    work: impl FnOnce(&dyn Git) -> Result<T> + Send + 'static,
) -> Result<T> {
    let (requests, mut received) = mpsc::unbounded_channel();
    let working = blocking(move || work(&Relay { requests, last_progress: RefCell::default() }));
    let relaying = async {
        while let Some(request) = received.recv().await {
            match request {
                Request::Run(command, output) => drop(output.send(run(call, command).await)),
                Request::Progress(text) => call.progress(text),
            }
        }
    };
    tokio::join!(working, relaying).0
}

/// `None` for a caller without a home.
pub(crate) fn cache(call: &Call) -> Option<Cache> {
    let absolute = |name| call.env(name).map(Utf8PathBuf::from).filter(|path| path.is_absolute());
    let caches = absolute("XDG_CACHE_HOME").or_else(|| Some(absolute("HOME")?.join(".cache")))?;
    Some(Cache::new(caches.join("wensity"), call.daemon.clock.now()))
}

/// A prompt and a spinner cannot share the terminal, so git may prompt only once it has failed for want of that.
async fn run(call: &Call, command: Command) -> Result<Vec<u8>, Failure> {
    let with_access = |access: GitAccess| GitCommand {
        directory: command.directory.to_string(),
        arguments: command.arguments.clone(),
        stdin: command.stdin.clone(),
        access: access.into(),
    };
    if command.access == Access::Local {
        return call.run_git(with_access(GitAccess::Unspecified)).await;
    }
    match call.run_git(with_access(GitAccess::Remote)).await {
        Err(Failure::Failed(stderr))
            if call.can_ask() && NEEDS_A_PERSON.iter().any(|words| stderr.contains(words)) =>
        {
            call.run_git(with_access(GitAccess::Prompting)).await
        }
        result => result,
    }
}
