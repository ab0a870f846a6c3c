//! Recorded plans, in memory, each under the hash of its token.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use indexmap::IndexMap;
use jiff::Timestamp;
use wensity_base::{Code, Error, Hash, Result, limits};
use wensity_project::Location;
use wensity_proto::runtime::BuildId;
use wensity_proto::v1::Install;

use super::fingerprint::Fingerprint;
use super::{Consent, Intent};
use crate::state::unpoisoned;

const LIFE: Duration = Duration::from_secs(10 * 60);
const RANDOM_BYTES: usize = 32;

pub(super) struct Recorded {
    pub intent: Box<dyn Intent>,
    pub location: Location,
    pub consent: Consent,
    pub fingerprint: Fingerprint,
}

enum State {
    Ready(Arc<Recorded>),
    Running,
    Finished(Box<Install>),
    /// Kept, at almost no cost, so that the answer is `plan_expired` and not `plan_not_found`.
    Expired,
}

struct Record {
    expiry: Timestamp,
    state: State,
}

pub(crate) struct Records {
    build: BuildId,
    /// Oldest first.
    records: Mutex<IndexMap<Hash, Record>>,
}

pub(super) enum Lookup<'a> {
    Ready(Run<'a>),
    Finished(Box<Install>),
}

/// A plan marked as running. Dropped unfinished, it is ready again: a failure committed nothing,
/// and a locked project or a network error may pass.
pub(super) struct Run<'a> {
    records: &'a Records,
    key: Hash,
    pub recorded: Arc<Recorded>,
    pub expiry: Timestamp,
}

impl Records {
    pub(crate) fn new(build: BuildId) -> Self {
        Self { build, records: Mutex::default() }
    }

    /// Counts the plans that can still run or replay, and frees the others.
    pub(crate) fn live(&self, now: Timestamp) -> usize {
        let mut records = unpoisoned(&self.records);
        records.values_mut().for_each(|record| record.expire_if_due(now));
        records.values().filter(|record| !matches!(record.state, State::Expired)).count()
    }

    pub(super) fn insert(&self, recorded: Recorded, now: Timestamp) -> Result<(String, Timestamp)> {
        let mut random = [0; RANDOM_BYTES];
        getrandom::fill(&mut random)
            .map_err(|error| Error::new(Code::Internal, format!("no random bytes: {error}")))?;
        let token = format!("{}{}", self.build.as_str(), hex::encode(random));
        let expiry = now + LIFE;
        let mut records = unpoisoned(&self.records);
        records.values_mut().for_each(|record| record.expire_if_due(now));
        if records.len() >= limits::LIVE_PLANS.max
            && let Some(oldest) =
                records.values().position(|record| !matches!(record.state, State::Running))
        {
            records.shift_remove_index(oldest);
        }
        records
            .insert(Hash::of(&token), Record { expiry, state: State::Ready(Arc::new(recorded)) });
        Ok((token, expiry))
    }

    pub(super) fn begin(&self, token: &str, now: Timestamp) -> Result<Lookup<'_>> {
        let key = Hash::of(token);
        let mut records = unpoisoned(&self.records);
        let record = records.get_mut(&key).ok_or_else(|| self.not_found(token))?;
        record.expire_if_due(now);
        match &record.state {
            State::Ready(recorded) => {
                let run =
                    Run { records: self, key, recorded: recorded.clone(), expiry: record.expiry };
                record.state = State::Running;
                Ok(Lookup::Ready(run))
            }
            State::Finished(install) => Ok(Lookup::Finished(install.clone())),
            State::Running => Err(Error::new(Code::PlanInProgress, "this plan is running now")
                .hint("wait, then pass the same token again to get its result")),
            State::Expired => {
                Err(Error::new(Code::PlanExpired, "this plan is more than 10 minutes old")
                    .hint("plan again"))
            }
        }
    }

    fn not_found(&self, token: &str) -> Error {
        let is_well_formed =
            token.len() == BuildId::LENGTH + 2 * RANDOM_BYTES && hex::decode(token).is_ok();
        if is_well_formed && !token.starts_with(self.build.as_str()) {
            return Error::new(
                Code::PlanNotFound,
                "this plan was made by another version of wensity",
            )
            .hint("run it with the version that made it, or plan again");
        }
        let is_a_word = token.len() < 10 && token.chars().all(|it| it.is_ascii_alphanumeric());
        let error = Error::new(Code::PlanNotFound, "no plan has this token")
            .hint("plan again; a plan ends with the daemon that recorded it");
        if is_a_word {
            error.hint("for a preset, run `wensity apply --preset NAME`")
        } else {
            error
        }
    }
}

impl Record {
    fn expire_if_due(&mut self, now: Timestamp) {
        if now >= self.expiry && !matches!(self.state, State::Running) {
            self.state = State::Expired;
        }
    }
}

impl Run<'_> {
    /// The result can be replayed for a whole life, however long the package manager took.
    pub(super) fn finish(self, install: Install, now: Timestamp) {
        let finished = Record { expiry: now + LIFE, state: State::Finished(Box::new(install)) };
        unpoisoned(&self.records.records).insert(self.key, finished);
    }
}

impl Drop for Run<'_> {
    fn drop(&mut self) {
        if let Some(record) = unpoisoned(&self.records.records).get_mut(&self.key)
            && matches!(record.state, State::Running)
        {
            record.state = State::Ready(self.recorded.clone());
        }
    }
}
