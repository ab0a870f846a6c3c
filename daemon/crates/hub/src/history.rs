//! All of a project that survives a restart: its tracked issues and its ledger.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::Millis;
use crate::ledger::{Ledger, Standing};
use crate::snapshot::{Issue, Report, page_of};
use crate::workflow::{ACTIVE_FOR, Phase, Step, Tracked};

const MAX_TRACKED: usize = 200;

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct History {
    /// Rises with each change that is worth saving.
    pub revision: u64,
    pub issues: Vec<Tracked>,
    pub ledger: Ledger,
}

impl History {
    pub(crate) fn observe(&mut self, report: &Report, now: Millis) {
        let page = page_of(&report.page_url);
        let open = report.snapshot.issues.iter().filter(|issue| !issue.resolved);
        let present: BTreeMap<String, &Issue> =
            open.map(|issue| (issue.key(&report.project_id, page), issue)).collect();
        for tracked in &mut self.issues {
            tracked
                .live
                .shown_in
                .retain(|tab, at| !report.continues(tab) && now < *at + ACTIVE_FOR);
        }
        let mut worst_first: Vec<_> = present.iter().collect();
        worst_first.sort_by_key(|(_, issue)| std::cmp::Reverse(issue.severity));
        for (key, issue) in worst_first {
            // An issue that is on show, here or in another tab, does not give way to a newcomer.
            let is_spare = |other: &Tracked| {
                let is_on_show = other.is_on_show(now) || present.contains_key(&other.issue_key);
                !other.phase.is_in_progress() && !is_on_show
            };
            if let Some(tracked) = self.track(key.clone(), page, issue, now, is_spare) {
                tracked.seen_in(report, now);
            }
        }
        for tracked in self.issues.iter_mut().filter(|tracked| tracked.page_url == page) {
            let Some(step) = tracked.weigh(report, now) else { continue };
            match step {
                Step::Fixed => self.ledger.count_fix(tracked, report, now),
                Step::Regressed => self.ledger.count_regression(&tracked.issue_key),
                _ => self.ledger.count_failure(),
            }
            tracked.take(step, now);
            self.revision += 1;
        }
    }

    /// The issue under `key`, tracked from now on if it was not. `None` when there is no room.
    pub(crate) fn track(
        &mut self,
        key: String,
        page: &str,
        issue: &Issue,
        now: Millis,
        is_spare: impl Fn(&Tracked) -> bool,
    ) -> Option<&mut Tracked> {
        if let Some(position) = self.issues.iter().position(|tracked| tracked.issue_key == key) {
            let tracked = self.issues.get_mut(position)?;
            self.revision += u64::from(!tracked.occurrence_ids.contains(&issue.id));
            tracked.seen_as(issue, now);
            return Some(tracked);
        }
        let standing = self.ledger.meet(&key);
        let mut tracked = Tracked::new(key, page, issue, now);
        if standing == Some(Standing::Fixed) {
            self.ledger.count_regression(&tracked.issue_key);
            tracked.take(Step::Regressed, now);
        }
        self.revision += u64::from(standing != Some(Standing::Open));
        if self.issues.len() >= MAX_TRACKED {
            let spare = self.issues.iter().enumerate().filter(|(_, other)| is_spare(other));
            let (oldest, _) = spare
                .min_by_key(|(_, other)| (other.phase.is_in_progress(), other.last_seen_at))?;
            self.issues.remove(oldest);
        }
        self.revision += 1;
        self.issues.push(tracked);
        self.issues.last_mut()
    }

    /// By any id that it has had, or by its key. An id can outlive a change of page, so work in progress comes first.
    pub(crate) fn find(&self, id: &str) -> Option<&Tracked> {
        let named = |tracked: &&Tracked| {
            tracked.issue_key == id || tracked.occurrence_ids.iter().any(|had| had == id)
        };
        self.issues
            .iter()
            .filter(named)
            .max_by_key(|tracked| (tracked.phase.is_in_progress(), tracked.last_seen_at))
    }

    /// Takes `step`, unless the issue is there already or is fixed: only a snapshot reopens a fixed issue.
    pub(crate) fn advance(&mut self, key: &str, step: Step, now: Millis) -> Option<&mut Tracked> {
        let tracked = self.issues.iter_mut().find(|tracked| tracked.issue_key == key)?;
        if tracked.phase != Phase::Fixed
            && tracked.events.last().is_none_or(|last| last.step != step)
        {
            tracked.take(step, now);
            self.revision += 1;
        }
        Some(tracked)
    }
}
