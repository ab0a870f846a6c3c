//! The life of one issue.
//!
//! ```text
//! detected ─► sent ─► working ─► verifying ─► fixed ─► regressed ─► sent …
//!    ▲                   ▲───────────┤ still there
//!    └───────────────────────────────┘ still there, and no agent has it
//! ```

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::Millis;
use crate::saving::Baseline;
use crate::snapshot::{Issue, Outcome, Report, Scene, Verdict};

/// After a page's last snapshot.
pub(crate) const ACTIVE_FOR: Millis = 10_000;
const MAX_EVENTS: usize = 50;
const MAX_OCCURRENCE_IDS: usize = 20;
const CLEAN_SNAPSHOTS_NEEDED: u32 = 2;
/// The longest window of any detector.
const LONGEST_WINDOW: Millis = 30_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Phase {
    Detected,
    Sent,
    Working,
    Verifying,
    Fixed,
    Regressed,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Step {
    Detected,
    Sent,
    Working,
    VerificationRequested,
    VerificationFailed,
    Fixed,
    Regressed,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Event {
    #[serde(rename = "type")]
    pub step: Step,
    pub at: Millis,
    occurrence: u32,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Tracked {
    pub issue_key: String,
    pub page_url: String,
    pub issue: Issue,
    pub phase: Phase,
    pub regression_count: u32,
    pub(crate) occurrence_ids: Vec<String>,
    pub(crate) occurrence_count: u32,
    /// The snapshots since the resolve that count, and lack the issue.
    verification_misses: u32,
    first_seen_at: Millis,
    pub(crate) last_seen_at: Millis,
    pub(crate) events: Vec<Event>,
    /// When this occurrence began, which the trimmed events may no longer say.
    pub(crate) opened_at: Millis,
    pub(crate) baseline: Option<Baseline>,
    #[serde(default)]
    pub(crate) scene: Scene,
    /// From the request to verify until the next step that is no verdict.
    pub verdict: Option<Verdict>,
    /// Whether the issue goes back to an agent if it is still there.
    #[serde(default)]
    pub(crate) is_with_agent: bool,
    #[serde(skip)]
    pub(crate) live: Live,
}

/// What the hub knows of an issue only while it runs.
#[derive(Debug, Clone, Default)]
pub(crate) struct Live {
    /// Each page load whose latest snapshot has the issue, and when that came.
    pub shown_in: BTreeMap<String, Millis>,
    hash_route: String,
    /// So that a snapshot that is sent twice counts once.
    last_counted: f64,
    /// The page load that the verdict is from, and when it last reported.
    witness: (String, Millis),
}

impl Phase {
    pub(crate) fn is_in_progress(self) -> bool {
        matches!(self, Self::Sent | Self::Working | Self::Verifying)
    }
}

display_as_serialized!(Phase);

impl Tracked {
    pub(crate) fn new(issue_key: String, page: &str, issue: &Issue, now: Millis) -> Self {
        Self {
            issue_key,
            page_url: page.to_owned(),
            issue: issue.clone(),
            phase: Phase::Detected,
            regression_count: 0,
            occurrence_ids: vec![issue.id.clone()],
            occurrence_count: 1,
            verification_misses: 0,
            first_seen_at: now,
            last_seen_at: now,
            events: vec![Event { step: Step::Detected, at: now, occurrence: 1 }],
            opened_at: now,
            baseline: None,
            scene: Scene::default(),
            verdict: None,
            is_with_agent: false,
            live: Live::default(),
        }
    }

    pub(crate) fn take(&mut self, step: Step, now: Millis) {
        self.phase = match step {
            Step::Detected => Phase::Detected,
            Step::VerificationFailed if !self.is_with_agent => Phase::Detected,
            Step::Sent => Phase::Sent,
            Step::Working | Step::VerificationFailed => Phase::Working,
            Step::VerificationRequested => Phase::Verifying,
            Step::Fixed => Phase::Fixed,
            Step::Regressed => Phase::Regressed,
        };
        self.is_with_agent = self.phase == Phase::Working;
        if step == Step::Regressed {
            self.occurrence_count = self.occurrence_count.saturating_add(1);
            self.regression_count = self.regression_count.saturating_add(1);
            self.opened_at = now;
        }
        if ![Step::Fixed, Step::VerificationFailed].contains(&step) {
            self.verification_misses = 0;
            let pending = Verdict { advice: self.scene.advice.clone(), ..Verdict::default() };
            self.verdict = (step == Step::VerificationRequested).then_some(pending);
        }
        push_bounded(
            &mut self.events,
            Event { step, at: now, occurrence: self.occurrence_count },
            MAX_EVENTS,
        );
    }

    pub(crate) fn seen_as(&mut self, issue: &Issue, now: Millis) {
        if !self.occurrence_ids.contains(&issue.id) {
            push_bounded(&mut self.occurrence_ids, issue.id.clone(), MAX_OCCURRENCE_IDS);
        }
        self.issue = issue.clone();
        self.last_seen_at = now;
    }

    pub(crate) fn seen_in(&mut self, report: &Report, now: Millis) {
        self.live.shown_in.insert(report.instance_id.clone(), now);
        self.live.hash_route = report.hash_route().to_owned();
        let scene = report.snapshot.testimony.as_ref().and_then(|it| it.scenes.get(&self.issue.id));
        self.scene = scene.cloned().unwrap_or_default();
        if !self.phase.is_in_progress() || self.baseline.is_none() {
            self.baseline = Baseline::of(&self.issue, report);
        }
    }

    /// Whether a page that is still reporting has it.
    pub(crate) fn is_on_show(&self, now: Millis) -> bool {
        self.live.shown_in.values().any(|at| now.saturating_sub(*at) < ACTIVE_FOR)
    }

    /// The step that a snapshot of its page calls for, once `seen_in` has had that snapshot.
    pub(crate) fn weigh(&mut self, report: &Report, now: Millis) -> Option<Step> {
        let since = self.events.last()?.at;
        let snapshot = &report.snapshot;
        let is_present = self.live.shown_in.contains_key(&report.instance_id);
        // A tab that was never reloaded may still show an event from before the fix.
        let is_new = self.issue.timestamp > self.live.last_counted || snapshot.testimony.is_none();
        match self.phase {
            Phase::Fixed => return (is_present && is_new).then_some(Step::Regressed),
            Phase::Verifying if snapshot.timestamp > self.live.last_counted.max(since as f64) => {}
            _ => return None,
        }
        let is_elsewhere = self.is_on_show(now) || self.live.hash_route != report.hash_route();
        let outcome = |outcome| Verdict { outcome, ..Verdict::default() };
        let verdict = match &snapshot.testimony {
            Some(testimony) => testimony.verdicts.get(&self.issue_key)?.clone(),
            // All that VibeCheck's widget can show is a whole window without the issue.
            None if now < since + LONGEST_WINDOW => return None,
            None if is_present => outcome(Outcome::StillThere),
            None if is_elsewhere => return None,
            None => outcome(Outcome::Fixed),
        };
        let (witness, heard_at) = &self.live.witness;
        let has_other_witness = !report.continues(witness) && now < heard_at + ACTIVE_FOR;
        let step = match verdict.outcome {
            Outcome::CouldNotCheck if has_other_witness => return None,
            Outcome::Pending | Outcome::CouldNotCheck => None,
            Outcome::StillThere => Some(Step::VerificationFailed),
            Outcome::Fixed => Some(Step::Fixed),
        };
        self.live.witness = (report.instance_id.clone(), now);
        if step == Some(Step::Fixed) {
            self.live.last_counted = snapshot.timestamp;
            self.verification_misses = self.verification_misses.saturating_add(1);
            if self.verification_misses < CLEAN_SNAPSHOTS_NEEDED {
                self.verdict = Some(Verdict::default());
                return None;
            }
        }
        self.verdict = Some(verdict);
        step
    }
}

/// Drops the oldest entries to make room.
pub(crate) fn push_bounded<T>(list: &mut Vec<T>, entry: T, limit: usize) {
    list.push(entry);
    list.drain(..list.len().saturating_sub(limit));
}
