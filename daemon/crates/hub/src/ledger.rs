//! The totals of a project. They are counters, so trimming the history never changes them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::Millis;
use crate::saving::Kind;
use crate::snapshot::Report;
use crate::workflow::{Tracked, push_bounded};

const MAX_RECEIPTS: usize = 200;
/// A page that makes up new issues without end must not fill the disk. Past this, those never fixed are forgotten.
const MAX_KNOWN: usize = 50_000;
const MEASURED: &str = "measured";

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Ledger {
    pub reset_at: Option<Millis>,
    /// One for each measured saving, as the browser API gives them.
    pub receipts: Vec<Value>,
    period: Period,
    /// Each issue ever seen, by a hash of its key.
    known: BTreeMap<String, Standing>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Standing {
    Open,
    Fixed,
}

/// What a reset clears.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Period {
    detected: u64,
    sent: u64,
    regressions: u64,
    verification_failures: u64,
    /// One for each verified fix, sorted.
    fix_times: Vec<Millis>,
    /// Each fixed issue and its best saving, since fixing the same thing twice does not save twice.
    credited: BTreeMap<String, f64>,
    savings: BTreeMap<Kind, f64>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Impact {
    pub project_id: String,
    pub detected: u64,
    pub sent: u64,
    pub unique_issues_fixed: u64,
    pub verified_fixes: u64,
    pub regressions_caught: u64,
    pub verification_failures: u64,
    pub median_fix_time_ms: Option<Millis>,
    pub metrics: Vec<Metric>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Metric {
    pub kind: String,
    pub value: f64,
    pub unit: &'static str,
    pub confidence: &'static str,
    pub label: &'static str,
    pub scope: &'static str,
}

impl Ledger {
    /// Counts the issue if it is new, and else says how it stood.
    pub(crate) fn meet(&mut self, issue_key: &str) -> Option<Standing> {
        let digest = digest(issue_key);
        let standing = self.known.get(&digest).copied();
        if standing.is_none() {
            if self.known.len() >= MAX_KNOWN {
                self.known.retain(|_, standing| *standing == Standing::Fixed);
            }
            self.known.insert(digest, Standing::Open);
            self.period.detected += 1;
        }
        standing
    }

    pub(crate) fn count_sent(&mut self) {
        self.period.sent += 1;
    }

    pub(crate) fn count_failure(&mut self) {
        self.period.verification_failures += 1;
    }

    pub(crate) fn count_regression(&mut self, issue_key: &str) {
        self.known.insert(digest(issue_key), Standing::Open);
        self.period.regressions += 1;
    }

    pub(crate) fn count_fix(&mut self, tracked: &Tracked, proof: &Report, now: Millis) {
        let digest = digest(&tracked.issue_key);
        let period = &mut self.period;
        self.known.insert(digest.clone(), Standing::Fixed);
        let took = now.saturating_sub(tracked.opened_at);
        period.fix_times.insert(period.fix_times.partition_point(|time| *time < took), took);
        let credited = period.credited.entry(digest.clone()).or_default();
        let Some(baseline) = &tracked.baseline else { return };
        let cost = tracked.verdict.as_ref().and_then(|verdict| verdict.cost);
        let Some(after) = baseline.remaining(cost, proof) else { return };
        let (delta, [unit, ..]) = (baseline.cost - after, baseline.kind.wording(after));
        *period.savings.entry(baseline.kind).or_default() += (delta - *credited).max(0.0);
        *credited = credited.max(delta);
        let receipt = json!({
            "id": format!("{digest}-{}", tracked.occurrence_count),
            "issueKey": tracked.issue_key, "occurrence": tracked.occurrence_count,
            "detector": tracked.issue.detector, "pageUrl": tracked.page_url,
            "baselineSnapshotAt": baseline.at, "verificationSnapshotAt": proof.snapshot.timestamp,
            "kind": baseline.kind, "unit": unit, "confidence": MEASURED,
            "before": baseline.cost, "after": after, "delta": delta,
        });
        push_bounded(&mut self.receipts, receipt, MAX_RECEIPTS);
    }

    pub(crate) fn reset(&mut self, now: Millis) {
        self.period = Period::default();
        self.receipts.clear();
        self.reset_at = Some(now);
    }

    pub(crate) fn impact(&self, project_id: &str) -> Impact {
        let period = &self.period;
        let fix_times = &period.fix_times;
        let middle = fix_times
            .get(fix_times.len().saturating_sub(1) / 2)
            .zip(fix_times.get(fix_times.len() / 2));
        let metric = |(kind, value): (&Kind, &f64)| {
            let value = (value * 10.0).round() / 10.0;
            let [unit, label, scope] = kind.wording(value);
            Metric { kind: kind.to_string(), value, unit, confidence: MEASURED, label, scope }
        };
        Impact {
            project_id: project_id.to_owned(),
            detected: period.detected,
            sent: period.sent,
            unique_issues_fixed: period.credited.len() as u64,
            verified_fixes: fix_times.len() as u64,
            regressions_caught: period.regressions,
            verification_failures: period.verification_failures,
            median_fix_time_ms: middle.map(|(low, high)| low.midpoint(*high)),
            metrics: period.savings.iter().map(metric).collect(),
        }
    }
}

/// A short name for `text`, safe in a file name.
pub(crate) fn digest(text: &str) -> String {
    blake3::hash(text.as_bytes()).to_hex()[..16].to_owned()
}
