//! What a fix saved, where a snapshot from before and one from after can be compared.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::detector::Detector;
use crate::snapshot::{Issue, Report, Snapshot};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Kind {
    DuplicateRequestsRemoved,
    ConsoleCallsReduced,
    DomNodesReduced,
    TransferKbReduced,
    BlockingMsReduced,
}

impl Kind {
    /// Its unit, the label for `value` of them, and its scope.
    pub(crate) fn wording(self, value: f64) -> [&'static str; 3] {
        let agreeing = |one, several| if value == 1.0 { one } else { several };
        match self {
            Self::DuplicateRequestsRemoved => {
                let label = agreeing("duplicate request removed", "duplicate requests removed");
                ["requests", label, "in one 2 s burst"]
            }
            Self::ConsoleCallsReduced => {
                ["calls", agreeing("console call removed", "console calls removed"), "per 10 s"]
            }
            Self::DomNodesReduced => [
                "nodes",
                agreeing("DOM element removed", "DOM elements removed"),
                "on the verified page",
            ],
            Self::TransferKbReduced => ["KB", "KB less to download", "per page load"],
            Self::BlockingMsReduced => ["ms", "ms less blocking", "per 30 s"],
        }
    }
}

display_as_serialized!(Kind);

/// The cost of an issue before anyone began to work on it.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Baseline {
    pub kind: Kind,
    pub at: f64,
    pub cost: f64,
    instance_id: String,
    total_transfer_kb: Option<f64>,
}

impl Baseline {
    pub(crate) fn of(issue: &Issue, Report { snapshot, instance_id, .. }: &Report) -> Option<Self> {
        let evidence = |name: &str| issue.evidence.get(name).and_then(amount);
        // The scopes name our widget's windows; another's counts cover other spans of time.
        let is_windowed = snapshot.testimony.is_some();
        let (kind, cost) = match issue.detector {
            Detector::DomBloat => (Kind::DomNodesReduced, amount(&snapshot.dom_node_count.into())?),
            Detector::DuplicateRequests => {
                (Kind::DuplicateRequestsRemoved, evidence("count")? - 1.0)
            }
            Detector::LargeImages | Detector::ResourceBloat => {
                (Kind::TransferKbReduced, evidence("transferSizeKB")?)
            }
            Detector::ConsoleSpam if is_windowed => {
                (Kind::ConsoleCallsReduced, evidence("callCount")?)
            }
            Detector::LongTaskAttribution if is_windowed => {
                (Kind::BlockingMsReduced, evidence("totalBlockingMs")?)
            }
            _ => return None,
        };
        let total_transfer_kb = total_transfer_kb(snapshot);
        Some(Self {
            kind,
            at: snapshot.timestamp,
            cost,
            instance_id: instance_id.clone(),
            total_transfer_kb,
        })
    }

    /// What is left of the cost in the snapshot that proved the fix. `None` when nothing was saved, or it cannot say.
    pub(crate) fn remaining(&self, cost: Option<f64>, proof: &Report) -> Option<f64> {
        let Report { snapshot, instance_id, .. } = proof;
        let remaining = match self.kind {
            Kind::DomNodesReduced => amount(&snapshot.dom_node_count.into())?,
            Kind::DuplicateRequestsRemoved => 0.0,
            Kind::ConsoleCallsReduced | Kind::BlockingMsReduced => amount(&cost?.into())?,
            // Only a new page load shows what is no longer downloaded, and this file gets no credit for others.
            Kind::TransferKbReduced if *instance_id == self.instance_id => return None,
            Kind::TransferKbReduced => {
                (self.cost - (self.total_transfer_kb? - total_transfer_kb(snapshot)?)).max(0.0)
            }
        };
        (snapshot.timestamp > self.at && remaining < self.cost).then_some(remaining)
    }
}

fn total_transfer_kb(snapshot: &Snapshot) -> Option<f64> {
    snapshot.resources.get("totalTransferKB").and_then(amount)
}

/// Bounded, so that no sum of them is infinite, which JSON cannot hold.
fn amount(value: &Value) -> Option<f64> {
    value.as_f64().filter(|number| (0.0..1e12).contains(number))
}
