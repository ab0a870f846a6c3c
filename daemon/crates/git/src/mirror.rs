//! A bare partial clone of a repository, in the user's cache folder.
//!
//! ```text
//! git/HASH.lock          held by whoever uses the clone
//! git/HASH/state.json    written last, so a folder without it is an unfinished clone
//! git/HASH/repository    commits and trees, and the blobs that were asked for
//! git/HASH-tips/         the same for the clone of single commits
//! ```
//!
//! The clone's settings name no remote. Each fetch is given the address, so no credential is stored, and no other
//! command can fetch a blob by itself, one at a time.
#![expect(clippy::disallowed_methods, reason = "the cache folder is no project")]

use std::fs::{self, File, TryLockError};
use std::io;
use std::time::Duration;

use camino::Utf8PathBuf;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use wensity_base::Hash;

use crate::{Access, Command, Failure, Git, Remote};

const FORMAT: u32 = 1;
const STATE: &str = "state.json";
const BRANCH: &str = "refs/heads/published";
const FRESH_SECONDS: i64 = 60 * 60;
const BLOBS_A_FETCH: usize = 10_000;
const LOCK_POLL: Duration = Duration::from_millis(50);
/// A repository on this machine serves part of itself only when told to.
const LOCAL_SERVER: &str =
    "git -c uploadpack.allowFilter=true -c uploadpack.allowAnySHA1InWant=true upload-pack";

pub struct Cache {
    directory: Utf8PathBuf,
    now: Timestamp,
}

impl Cache {
    /// `directory` is wensity's own folder among the user's caches.
    pub fn new(directory: Utf8PathBuf, now: Timestamp) -> Self {
        Self { directory: directory.join("git"), now }
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct State {
    version: u32,
    head: String,
    /// Seconds since 1970.
    fetched_at: i64,
}

/// Installing needs one commit, and should not wait for a long history. So a repository has a clone of each kind.
#[derive(Clone, Copy)]
pub(crate) enum Extent {
    /// The default branch, back to its first commit.
    History,
    /// Any commits, each without its parents.
    Tips,
}

pub(crate) struct Mirror<'a> {
    git: &'a dyn Git,
    remote: &'a Remote,
    directory: Utf8PathBuf,
    now: Timestamp,
    _lock: File,
}

pub(crate) struct Head {
    pub commit: String,
    /// Why `commit` is that of an earlier fetch.
    pub refresh_failure: Option<Failure>,
}

impl<'a> Mirror<'a> {
    /// Waits until no other command uses the clone.
    pub(crate) fn lock(
        git: &'a dyn Git,
        cache: &Cache,
        remote: &'a Remote,
        extent: Extent,
    ) -> Result<Self, Failure> {
        wensity_platform::files::create_private_folder(cache.directory.as_ref())?;
        let hash = &Hash::of(remote.shown()).to_string()[..32];
        let directory = cache.directory.join(match extent {
            Extent::History => hash.to_owned(),
            Extent::Tips => format!("{hash}-tips"),
        });
        let lock = File::create(directory.with_extension("lock"))?;
        // On a file system without locks, git's own still protect the objects.
        while let Err(TryLockError::WouldBlock) = lock.try_lock() {
            git.progress(&format!("Waiting for another command that reads {}", remote.shown()))?;
            std::thread::sleep(LOCK_POLL);
        }
        Ok(Self { git, remote, directory, now: cache.now, _lock: lock })
    }

    /// A command on the clone, which still lacks its subcommand.
    pub(crate) fn command(&self) -> Command {
        Command::in_directory(&self.directory).args(["--git-dir=repository"])
    }

    /// The default branch's newest commit, fetched unless that was done lately.
    pub(crate) fn head(&self) -> Result<Head, Failure> {
        let state = self.read(STATE).and_then(|text| serde_json::from_str::<State>(&text).ok());
        let Some(state) = state.filter(|state| state.version == FORMAT) else {
            self.create()?;
            return Ok(Head { commit: self.refresh()?, refresh_failure: None });
        };
        let age = self.now.as_second().saturating_sub(state.fetched_at);
        if !self.remote.is_local && (0..FRESH_SECONDS).contains(&age) {
            return Ok(Head { commit: state.head, refresh_failure: None });
        }
        Ok(match self.refresh() {
            Ok(commit) => Head { commit, refresh_failure: None },
            Err(failure) => Head { commit: state.head, refresh_failure: Some(failure) },
        })
    }

    /// Creates a clone of [`Extent::Tips`], unless there is one. True if there was.
    pub(crate) fn prepare_for_tips(&self) -> Result<bool, Failure> {
        let exists = self.read(STATE).is_some();
        if !exists {
            self.create()?;
            self.write(STATE, &format!("{{\"version\":{FORMAT}}}"))?;
        }
        Ok(exists)
    }

    /// Whether git can read every commit and tree of the clone.
    pub(crate) fn is_sound(&self) -> bool {
        let walk = ["rev-list", "--quiet", "--objects", "--filter=blob:none", "--all"];
        self.git.run(self.command().args(walk)).is_ok()
    }

    /// The repository's branches and tags, as `git ls-remote` prints them.
    pub(crate) fn list_refs(&self) -> Result<String, Failure> {
        self.git.progress(&format!("Asking {} for its refs", self.remote.shown()))?;
        let refs = self.contact(self.command(), &["ls-remote", "--heads", "--tags"])?;
        Ok(String::from_utf8_lossy(&refs).into_owned())
    }

    /// The commit that `name` has been fetched as. `name` is `HEAD` or a hash.
    pub(crate) fn tip(&self, name: &str) -> Result<String, Failure> {
        let revision = format!("refs/tips/{name}^{{commit}}");
        let commit = self.git.run(self.command().args(["rev-parse", "--verify", &revision]))?;
        Ok(String::from_utf8_lossy(&commit).trim().to_owned())
    }

    pub(crate) fn fetch_tip(&self, name: &str) -> Result<(), Failure> {
        self.git.progress(&format!("Fetching {}", self.remote.shown()))?;
        // A git that was killed leaves its locks behind.
        for lock in ["shallow.lock".to_owned(), format!("refs/tips/{name}.lock")] {
            let _ = fs::remove_file(self.directory.join("repository").join(lock));
        }
        let command = self.command().stdin_lines([format!("+{name}:refs/tips/{name}")]);
        self.fetch(command, Some("--depth=1"))
    }

    pub(crate) fn fetch_blobs(&self, ids: &[&str]) -> Result<(), Failure> {
        self.git.progress(&format!("Fetching {} files from {}", ids.len(), self.remote.shown()))?;
        ids.chunks(BLOBS_A_FETCH).try_for_each(|ids| {
            // Told which commits are here, the server would take their blobs to be here too.
            let command = self.command().settings(["fetch.negotiationAlgorithm=noop"]);
            self.fetch(command.stdin_lines(ids), None)
        })
    }

    /// Makes the next command clone again.
    pub(crate) fn discard(&self) {
        let _ = fs::remove_file(self.directory.join(STATE));
    }

    /// A file that is kept beside the clone.
    pub(crate) fn read(&self, name: &str) -> Option<String> {
        fs::read_to_string(self.directory.join(name)).ok()
    }

    pub(crate) fn write(&self, name: &str, text: &str) -> io::Result<()> {
        let unfinished = self.directory.join("unfinished");
        fs::write(&unfinished, text)?;
        fs::rename(unfinished, self.directory.join(name))
    }

    fn create(&self) -> Result<(), Failure> {
        if self.directory.exists() {
            fs::remove_dir_all(&self.directory)?;
        }
        fs::create_dir(&self.directory)?;
        let command = Command::in_directory(&self.directory);
        self.git.run(command.args(["init", "--quiet", "--bare", "--template=", "repository"]))?;
        Ok(())
    }

    fn refresh(&self) -> Result<String, Failure> {
        self.git.progress(&format!("Fetching the history of {}", self.remote.shown()))?;
        // A git that was killed leaves its lock behind.
        let _ = fs::remove_file(self.directory.join(format!("repository/{BRANCH}.lock")));
        self.fetch(self.command().stdin_lines([format!("+HEAD:{BRANCH}")]), None)?;
        let head = self.git.run(self.command().args(["rev-parse", "--verify", BRANCH]))?;
        let head = String::from_utf8_lossy(&head).trim().to_owned();
        let state = State { version: FORMAT, head, fetched_at: self.now.as_second() };
        self.write(STATE, &serde_json::to_string(&state).map_err(io::Error::from)?)?;
        Ok(state.head)
    }

    /// Fetches what the command's stdin lists. A server that knows no filters sends every blob with the commits.
    fn fetch(&self, command: Command, depth: Option<&str>) -> Result<(), Failure> {
        let command = command
            .settings([
                "remote.wensity.promisor=true",
                "remote.wensity.partialCloneFilter=blob:none",
            ])
            .settings(["core.logAllRefUpdates=false", "fetch.writeCommitGraph=false"]);
        let mut fetch = vec!["fetch", "--progress", "--filter=blob:none", "--no-tags"];
        fetch.extend(["--update-shallow", "--no-write-fetch-head", "--recurse-submodules=no"]);
        fetch.extend(depth.into_iter().chain(["--stdin"]));
        self.contact(command, &fetch).map(drop)
    }

    /// Runs `subcommand` against the repository itself.
    fn contact(&self, command: Command, subcommand: &[&str]) -> Result<Vec<u8>, Failure> {
        let server = self.remote.is_local.then(|| format!("--upload-pack={LOCAL_SERVER}"));
        let command = command
            .settings([&format!("remote.wensity.url={}", self.remote.address)])
            .args(subcommand.iter().copied())
            .args(server)
            .args(["--end-of-options", "wensity"]);
        let output = self.git.run(Command { access: Access::Remote, ..command });
        output.map_err(|failure| self.remote.without_secrets(failure))
    }
}
