//! The lock manager. The lock itself is the journal's OS lock, which also holds between daemons;
//! this adds a fair queue for the callers that wait.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, Weak};
use std::time::Duration;

use camino::{Utf8Path, Utf8PathBuf};
use tokio::sync::{Mutex as Queue, OwnedMutexGuard};
use wensity_base::{Code, Result};
use wensity_journal::ProjectLock;
use wensity_registry::Client;

use crate::call::{Call, blocking};
use crate::process::gauge::{Gauge, Presence};
use crate::state::unpoisoned;
use crate::test_hooks;

/// Another daemon's lock is polled, not waited on, so that a caller who gives up leaves no thread behind.
const FIRST_POLL: Duration = Duration::from_millis(2);
const SLOWEST_POLL: Duration = Duration::from_millis(50);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum WhenLocked {
    Fail,
    Wait,
}

impl WhenLocked {
    pub(crate) fn from_wait_flag(wait: bool) -> Self {
        if wait { Self::Wait } else { Self::Fail }
    }
}

#[derive(Default)]
pub(crate) struct Locks {
    /// The daemon does not exit while it holds one.
    pub held: Gauge,
    queues: Mutex<HashMap<Utf8PathBuf, Weak<Queue<()>>>>,
}

/// Fields drop in order: the next in the queue finds the OS lock free.
pub(crate) struct Held {
    lock: Arc<Mutex<ProjectLock>>,
    _turn: Option<OwnedMutexGuard<()>>,
    _presence: Presence,
}

impl Locks {
    pub(crate) async fn acquire(
        &self,
        call: &Call,
        root: &Utf8Path,
        action: &str,
        when_locked: WhenLocked,
    ) -> Result<Held> {
        let client = match call.client() {
            Client::Cli => "wensity",
            Client::Mcp => "an agent's",
        };
        let holder = format!("{client} {action} (pid {})", call.caller.pid);
        let (mut lock, turn) = match when_locked {
            WhenLocked::Fail => (try_acquire(root, &holder).await?, None),
            WhenLocked::Wait => call.unless_abandoned(self.wait_for(call, root, &holder)).await?,
        };
        test_hooks::before_write(call, &mut lock);
        Ok(Held { lock: Arc::new(Mutex::new(lock)), _turn: turn, _presence: self.held.enter() })
    }

    async fn wait_for(
        &self,
        call: &Call,
        root: &Utf8Path,
        holder: &str,
    ) -> Result<(ProjectLock, Option<OwnedMutexGuard<()>>)> {
        call.progress("Waiting for the project's lock");
        let turn = self.queue(root).lock_owned().await;
        let mut pause = FIRST_POLL;
        loop {
            match try_acquire(root, holder).await {
                Err(error) if error.code == Code::InstallLocked => tokio::time::sleep(pause).await,
                lock => return Ok((lock?, Some(turn))),
            }
            pause = SLOWEST_POLL.min(pause * 2);
        }
    }

    fn queue(&self, root: &Utf8Path) -> Arc<Queue<()>> {
        let mut queues = unpoisoned(&self.queues);
        queues.retain(|_, queue| queue.strong_count() > 0);
        let queue = queues.get(root).and_then(Weak::upgrade).unwrap_or_default();
        queues.insert(root.to_owned(), Arc::downgrade(&queue));
        queue
    }
}

async fn try_acquire(root: &Utf8Path, holder: &str) -> Result<ProjectLock> {
    let root = root.to_owned();
    let holder = holder.to_owned();
    blocking(move || ProjectLock::try_acquire(&root, &holder)).await
}

impl Held {
    /// Runs `work` on a worker, inside the lock.
    pub(crate) async fn with<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut ProjectLock) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let lock = self.lock.clone();
        blocking(move || work(&mut unpoisoned(&lock))).await
    }
}
