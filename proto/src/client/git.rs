//! Runs the user's own git for the daemon, so that their credentials, proxies and `insteadOf` apply.

use std::io;
use std::process::Stdio;
use std::time::Duration;

use tokio::io::{AsyncRead, AsyncReadExt, AsyncWriteExt};
use tokio::process::Child;
use tokio::time::{Instant, Interval, sleep_until};
use wensity_platform::programs;

use super::command::keep_tail;
use super::{Frontend, OUTPUT_DEADLINE};
use crate::v1::{GitAccess, GitCommand, GitExit};

/// Each piece of stdout is one message, and so far under [`crate::MAX_REQUEST_BYTES`].
const PIECE_BYTES: usize = 64 << 10;
/// A git that prints nothing for this long, not even progress, waits for a server that will not answer.
const SILENCE: Duration = Duration::from_secs(60);

/// Set when wensity runs inside a git hook or alias. They would point git at that repository, or change its output.
const CALLERS_VARIABLES: [&str; 20] = [
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_COMMON_DIR",
    "GIT_CONFIG",
    "GIT_DEFAULT_HASH",
    "GIT_DIR",
    "GIT_GLOB_PATHSPECS",
    "GIT_GRAFT_FILE",
    "GIT_ICASE_PATHSPECS",
    "GIT_IMPLICIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_NAMESPACE",
    "GIT_NOGLOB_PATHSPECS",
    "GIT_OBJECT_DIRECTORY",
    "GIT_PREFIX",
    "GIT_QUARANTINE_PATH",
    "GIT_REFLOG_ACTION",
    "GIT_REPLACE_REF_BASE",
    "GIT_SHALLOW_FILE",
    "GIT_TEMPLATE_DIR",
    "GIT_WORK_TREE",
];
const NO_PROMPTS: [(&str, &str); 4] = [
    ("GIT_TERMINAL_PROMPT", "0"),
    ("GIT_ASKPASS", ""),
    ("SSH_ASKPASS_REQUIRE", "never"),
    ("GCM_INTERACTIVE", "never"),
];

pub(super) async fn run(
    command: &GitCommand,
    mut send_stdout: impl FnMut(Vec<u8>),
    ticks: &mut Interval,
    frontend: &mut impl Frontend,
) -> GitExit {
    let may_prompt = command.access() == GitAccess::Prompting && frontend.is_interactive();
    if may_prompt {
        frontend.release_terminal();
    }
    let mut child = match spawn(command, may_prompt) {
        Ok(child) => child,
        Err(error) => {
            let is_missing = error.kind() == io::ErrorKind::NotFound;
            return GitExit { success: false, is_missing, stderr_tail: error.to_string() };
        }
    };
    let mut stdin = child.stdin.take().expect("stdin is piped");
    let mut stdout = child.stdout.take().expect("stdout is piped");
    let mut stderr = child.stderr.take().expect("stderr is piped");
    let input = command.stdin.clone();
    tokio::spawn(async move { stdin.write_all(&input).await });

    let mut piece = vec![0; PIECE_BYTES];
    let mut said = vec![0; PIECE_BYTES];
    let mut tail = Vec::new();
    let mut deadline = Instant::now() + SILENCE;
    let success = loop {
        // A helper that git leaves running, such as ssh's, may keep stderr open for ever.
        tokio::select! {
            biased;
            _ = ticks.tick() => {
                frontend.tick();
                continue;
            }
            Ok(length @ 1..) = stdout.read(&mut piece) => send_stdout(piece[..length].to_vec()),
            Ok(length @ 1..) = stderr.read(&mut said) => {
                keep_tail(&mut tail, &said[..length]);
                if let Some(meter) = last_meter(&String::from_utf8_lossy(&said[..length])) {
                    frontend.progress_detail(meter);
                }
            }
            status = child.wait() => break status.is_ok_and(|status| status.success()),
            () = sleep_until(deadline), if !may_prompt => {
                programs::stop(&mut child);
                tail = format!("error: no answer in {} s\n", SILENCE.as_secs()).into();
                break false;
            }
        }
        deadline = Instant::now() + SILENCE;
    };
    tokio::join!(
        drain(stdout, |rest| send_stdout(rest.to_vec())),
        drain(stderr, |rest| keep_tail(&mut tail, rest)),
    );
    GitExit { success, is_missing: false, stderr_tail: String::from_utf8_lossy(&tail).into_owned() }
}

fn spawn(command: &GitCommand, may_prompt: bool) -> io::Result<Child> {
    let mut git = programs::command("git")?;
    git.arg("-C").arg(&command.directory).args(&command.arguments).kill_on_drop(true);
    git.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    for name in CALLERS_VARIABLES {
        git.env_remove(name);
    }
    // git's messages become part of ours, which are in English.
    git.env("LANGUAGE", "en").env("GIT_NO_LAZY_FETCH", "1");
    if command.access() == GitAccess::Unspecified {
        git.env("GIT_ALLOW_PROTOCOL", "none");
    }
    if !may_prompt {
        git.envs(NO_PROMPTS);
        // ssh asks on the terminal whatever git is told.
        programs::hide_terminal(&mut git);
    }
    git.spawn()
}

/// Takes what git has left in a pipe.
async fn drain(mut pipe: impl AsyncRead + Unpin, mut each: impl FnMut(&[u8])) {
    let mut piece = vec![0; PIECE_BYTES];
    let reading = async {
        while let Ok(length @ 1..) = pipe.read(&mut piece).await {
            each(&piece[..length]);
        }
    };
    let _ = tokio::time::timeout(OUTPUT_DEADLINE, reading).await;
}

/// The figures of git's latest line like `Receiving objects:  45% (9/20), 1.2 MiB | 3 MiB/s`.
fn last_meter(stderr: &str) -> Option<&str> {
    stderr
        .rsplit(['\r', '\n'])
        .find_map(|line| line.strip_prefix("Receiving objects:"))
        .map(str::trim)
}
