//! Lets blocking work on a worker have the client run git.

use std::sync::Mutex;

use camino::Utf8PathBuf;
use tokio::sync::{mpsc, oneshot};
use wensity_base::Result;
use wensity_git::{Access, Cache, Command, Failure, Git};
use wensity_proto::v1::{GitAccess, GitCommand};

use crate::call::{Call, blocking};
use crate::state::unpoisoned;

/// What git and ssh say when they would have asked for something.
pub(crate) const NEEDS_A_PERSON: [&str; 3] =
    ["terminal prompts disabled", "Permission denied (", "Host key verification failed"];

/// Makes `GH_TOKEN` or `GITHUB_TOKEN` the one answer when GitHub asks for credentials. git goes by the address that it
/// really contacts, so no other host is offered the token. The first setting puts the user's own helpers aside, since
/// git would hand them the token to keep. The shell reads the variable, so the token is in no argument.
const GITHUB_TOKEN_SETTINGS: [&str; 4] = [
    "-c",
    "credential.https://github.com.helper=",
    "-c",
    r#"credential.https://github.com.helper=!f() { test "$1" != get || printf 'username=x-access-token\npassword=%s\n' "${GH_TOKEN:-$GITHUB_TOKEN}"; }; f"#,
];

enum Request {
    Run(Command, oneshot::Sender<Result<Vec<u8>, Failure>>),
    Progress(String),
}

struct Relay {
    requests: mpsc::UnboundedSender<Request>,
    last_progress: Mutex<String>,
}

impl Git for Relay {
    fn run(&self, command: Command) -> Result<Vec<u8>, Failure> {
        let (sender, output) = oneshot::channel();
        self.requests.send(Request::Run(command, sender)).map_err(|_| Failure::Abandoned)?;
        output.blocking_recv().unwrap_or(Err(Failure::Abandoned))
    }

    fn progress(&self, text: &str) -> Result<(), Failure> {
        if std::mem::replace(&mut *unpoisoned(&self.last_progress), text.to_owned()) != text {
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
    let working = blocking(move || work(&Relay { requests, last_progress: Mutex::default() }));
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
    let caches = absolute("XDG_CACHE_HOME")
        .or_else(|| Some(absolute("HOME")?.join(wensity_platform::files::CACHE_HOME)))?;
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
    let mut first = with_access(GitAccess::Remote);
    let has_token = call.env("GH_TOKEN").or(call.env("GITHUB_TOKEN")).is_some();
    if has_token {
        first.arguments.splice(..0, GITHUB_TOKEN_SETTINGS.map(str::to_owned));
    }
    let mut result = call.run_git(first).await;
    // A CI job's token may open only its own repository, where the user's helper opens others.
    if has_token
        && matches!(&result, Err(Failure::Failed(stderr)) if stderr.contains("https://github.com"))
    {
        result = call.run_git(with_access(GitAccess::Remote)).await;
    }
    match result {
        Err(Failure::Failed(stderr))
            if call.can_ask() && NEEDS_A_PERSON.iter().any(|words| stderr.contains(words)) =>
        {
            call.run_git(with_access(GitAccess::Prompting)).await
        }
        result => result,
    }
}
