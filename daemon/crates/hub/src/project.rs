//! One project: its latest snapshot, its history, the issues that wait for an agent, and who that agent is.

use std::collections::VecDeque;
use std::sync::Arc;

use camino::Utf8PathBuf;
use serde::Serialize;

use crate::Millis;
use crate::history::History;
use crate::snapshot::{Dispatch, Report, page_of};
use crate::store::Store;
use crate::workflow::{ACTIVE_FOR, Phase, Step, Tracked};

/// An issue that is sent again this soon was sent by a double click.
const DOUBLE_CLICK: Millis = 2000;
const STALE_AFTER: Millis = 10_000;
const RELEASED_AFTER: Millis = 15_000;
const CONFLICT_SHOWN_FOR: Millis = 30_000;
const MAX_QUEUE: usize = 10;

#[derive(Default)]
pub(crate) struct Project {
    pub id: String,
    pub history: History,
    /// `None` until the project is registered.
    pub store: Option<Store>,
    pub latest: Option<Arc<Report>>,
    pub last_seen_at: Option<Millis>,
    pub lease: Option<Lease>,
    pub conflict_at: Option<Millis>,
    queue: VecDeque<Queued>,
}

pub(crate) struct Lease {
    pub session: String,
    renewed_at: Millis,
    pub is_busy: bool,
    /// Sent to the agent, which has not been heard from since.
    in_flight: Option<Queued>,
}

/// An agent makes the first two, and a person the others.
#[derive(Clone, Copy)]
pub(crate) enum Move {
    Acknowledge,
    Resolve,
    Verify,
    Dismiss,
}

struct Queued {
    key: String,
    dispatched_at: Millis,
}

#[derive(Debug, Clone)]
pub struct Delivery {
    pub tracked: Tracked,
    pub dispatched_at: Millis,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum AgentState {
    NoAgent,
    Watching,
    Busy,
    Stale,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Dispatched {
    #[serde(rename = "dispatched")]
    Queued,
    AgentNotWatching,
    QueueFull,
    InvalidIssue,
}

/// What a widget shows of the agent.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Status {
    project_id: String,
    pub state: AgentState,
    pub queue_depth: usize,
    lease_expires_at: Option<Millis>,
    pub conflict_at: Option<Millis>,
}

#[derive(Debug, Clone)]
pub struct Summary {
    pub id: String,
    pub root: Option<Utf8PathBuf>,
    pub is_active: bool,
    pub latest: Option<Arc<Report>>,
    pub last_seen_at: Option<Millis>,
    pub issue_count: usize,
    pub queue_depth: usize,
    pub agent: AgentState,
    pub warnings: Vec<String>,
}

display_as_serialized!(AgentState);

impl Project {
    pub(crate) fn new(id: &str) -> Self {
        Self { id: id.to_owned(), ..Self::default() }
    }

    /// Keeps the history under `root` from now on. One that is saved there already wins over what is in memory.
    pub(crate) fn move_to(&mut self, root: Utf8PathBuf, now: Millis) {
        let (store, saved) = Store::open(root, &self.id, now);
        self.store = Some(store);
        let Some(history) = saved else { return };
        let waiting = history.issues.iter().filter(|tracked| tracked.phase == Phase::Sent);
        let queued = |sent: &Tracked| Queued {
            key: sent.issue_key.clone(),
            dispatched_at: sent.events.last().map_or(now, |event| event.at),
        };
        self.queue = waiting.map(queued).collect();
        self.history = history;
    }

    pub(crate) fn is_active(&self, now: Millis) -> bool {
        self.last_seen_at.is_some_and(|seen| now.saturating_sub(seen) < ACTIVE_FOR)
    }

    pub(crate) fn is_watched_by(&self, session: &str) -> bool {
        self.lease.as_ref().is_some_and(|lease| lease.session == session)
    }

    /// The issues that its pages showed when it was last heard from.
    pub(crate) fn current_issues(&self) -> impl Iterator<Item = &Tracked> {
        self.history
            .issues
            .iter()
            .filter(|tracked| self.last_seen_at.is_some_and(|seen| tracked.is_on_show(seen)))
    }

    pub(crate) fn status(&self, now: Millis) -> Status {
        let state = match &self.lease {
            None => AgentState::NoAgent,
            Some(lease) if now.saturating_sub(lease.renewed_at) >= STALE_AFTER => AgentState::Stale,
            Some(lease) if lease.is_busy => AgentState::Busy,
            Some(_) => AgentState::Watching,
        };
        Status {
            project_id: self.id.clone(),
            state,
            queue_depth: self.queue.len(),
            lease_expires_at: self.lease.as_ref().map(|lease| lease.renewed_at + RELEASED_AFTER),
            conflict_at: self.conflict_at.filter(|at| now.saturating_sub(*at) < CONFLICT_SHOWN_FOR),
        }
    }

    pub(crate) fn summary(&self, now: Millis) -> Summary {
        Summary {
            id: self.id.clone(),
            root: self.store.as_ref().map(|store| store.root.clone()),
            is_active: self.is_active(now),
            latest: self.latest.clone(),
            last_seen_at: self.last_seen_at,
            issue_count: self.current_issues().count(),
            queue_depth: self.queue.len(),
            agent: self.status(now).state,
            warnings: self.store.as_ref().map(Store::warnings).unwrap_or_default(),
        }
    }

    /// Starts or renews the lease. Hearing from the agent also shows that the last delivery arrived.
    pub(crate) fn lease_to(&mut self, session: &str, now: Millis) {
        let is_busy = self.lease.as_ref().is_some_and(|lease| lease.is_busy);
        self.lease =
            Some(Lease { session: session.to_owned(), renewed_at: now, is_busy, in_flight: None });
    }

    pub(crate) fn end_lease(&mut self, now: Millis) {
        if let Some(undelivered) = self.lease.take().and_then(|lease| lease.in_flight) {
            self.history.advance(&undelivered.key, Step::Sent, now);
            self.queue.push_front(undelivered);
        }
    }

    /// Leases end when someone next looks, so the hub needs no timer.
    pub(crate) fn end_expired_lease(&mut self, now: Millis) {
        if self
            .lease
            .as_ref()
            .is_some_and(|lease| now.saturating_sub(lease.renewed_at) >= RELEASED_AFTER)
        {
            self.end_lease(now);
        }
    }

    pub(crate) fn dispatch(
        &mut self,
        Dispatch { project_id, page_url, issue }: &Dispatch,
        now: Millis,
    ) -> Dispatched {
        let page = page_of(page_url);
        let key = issue.key(&self.id, page);
        let known = self.history.find(&key);
        if *project_id != self.id || known.is_some_and(|tracked| tracked.phase == Phase::Fixed) {
            return Dispatched::InvalidIssue;
        }
        if matches!(self.status(now).state, AgentState::NoAgent | AgentState::Stale) {
            return Dispatched::AgentNotWatching;
        }
        let mut events = known.iter().flat_map(|tracked| &tracked.events);
        let was_just_sent = events.any(|it| it.step == Step::Sent && now < it.at + DOUBLE_CLICK);
        if was_just_sent || self.queue.iter().any(|queued| queued.key == key) {
            return Dispatched::Queued;
        }
        if self.queue.len() >= MAX_QUEUE {
            return Dispatched::QueueFull;
        }
        let is_spare = |other: &Tracked| other.phase != Phase::Sent;
        if self.history.track(key.clone(), page, issue, now, is_spare).is_none() {
            return Dispatched::QueueFull;
        }
        self.history.advance(&key, Step::Sent, now);
        self.queue.push_back(Queued { key, dispatched_at: now });
        self.history.ledger.count_sent();
        self.history.revision += 1;
        Dispatched::Queued
    }

    /// Hands the next issue of the queue to the holder of the lease.
    pub(crate) fn deliver(&mut self, now: Millis) -> Option<Delivery> {
        let lease = self.lease.as_mut()?;
        while let Some(queued) = self.queue.pop_front() {
            let Some(tracked) = self.history.advance(&queued.key, Step::Working, now) else {
                continue;
            };
            let delivery =
                Delivery { tracked: tracked.clone(), dispatched_at: queued.dispatched_at };
            lease.is_busy = true;
            lease.in_flight = Some(queued);
            return Some(delivery);
        }
        None
    }

    /// Moves an issue on, after which it no longer waits for delivery.
    pub(crate) fn advance(&mut self, issue_id: &str, asked: Move, now: Millis) -> Option<Tracked> {
        let Tracked { issue_key, is_with_agent, .. } = self.history.find(issue_id)?;
        let key = issue_key.clone();
        let (step, is_with_agent) = match asked {
            Move::Acknowledge => (Step::Working, true),
            Move::Resolve => (Step::VerificationRequested, true),
            Move::Verify => (Step::VerificationRequested, *is_with_agent && self.lease.is_some()),
            Move::Dismiss => (Step::Detected, false),
        };
        self.queue.retain(|queued| queued.key != key);
        if let Some(lease) = self.lease.as_mut().filter(|_| is_with_agent) {
            lease.in_flight.take_if(|queued| queued.key == key);
            lease.is_busy = step == Step::Working;
        }
        let tracked = self.history.advance(&key, step, now)?;
        tracked.is_with_agent = is_with_agent;
        Some(tracked.clone())
    }
}
