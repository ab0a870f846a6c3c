use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use jiff::Timestamp;
use tokio::sync::{Notify, watch};
use wensity_proto::runtime::BuildId;
use wensity_registry::Registries;

use crate::change::Records;
use crate::clock::Clock;
use crate::hub::HubSlot;
use crate::locks::Locks;
use crate::operations::catalog;
use crate::process::gauge::Gauge;
use crate::process::log::Log;

/// All that outlives a call. Nothing about a project's files is here: the disk is the truth.
pub(crate) struct Daemon {
    pub build: BuildId,
    /// `None` in a private daemon.
    pub socket: Option<PathBuf>,
    pub log: Log,
    pub clock: Clock,
    pub started: Timestamp,
    pub registries: Registries,
    pub catalog: catalog::Caches,
    pub records: Records,
    pub locks: Locks,
    pub hub: HubSlot,
    pub connections: Gauge,
    pub calls: Gauge,
    pub call_ended: Notify,
    pub stop: Notify,
    pub stopped_listening: watch::Sender<bool>,
    last_call: Mutex<Timestamp>,
}

impl Daemon {
    pub(crate) fn new(build: BuildId, socket: Option<PathBuf>, log: Log) -> Arc<Self> {
        let clock = Clock::default();
        let started = clock.now();
        Arc::new(Self {
            records: Records::new(build.clone()),
            build,
            socket,
            log,
            clock,
            started,
            registries: Registries::default(),
            catalog: catalog::Caches::default(),
            locks: Locks::default(),
            hub: HubSlot::default(),
            connections: Gauge::default(),
            calls: Gauge::default(),
            call_ended: Notify::new(),
            stop: Notify::new(),
            stopped_listening: watch::Sender::new(false),
            last_call: Mutex::new(started),
        })
    }

    pub(crate) fn note_call(&self) {
        *unpoisoned(&self.last_call) = self.clock.now();
        self.call_ended.notify_one();
    }

    pub(crate) fn has_been_idle_for(&self, life: Duration) -> bool {
        self.calls.is_zero()
            && !self.hub.is_on()
            && self.clock.since(*unpoisoned(&self.last_call)) >= life
            && self.records.live(self.clock.now()) == 0
    }
}

/// A panic ends one request, so it must not close a mutex to all the others.
pub(crate) fn unpoisoned<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
