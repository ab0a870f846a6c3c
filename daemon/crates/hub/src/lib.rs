//! The browser hub. A page reports its issues over loopback HTTP, a person sends one to the agent that watches the
//! project, and later snapshots of the page decide whether it was fixed, by the rule in
//! `widget/proof/verdict.js`. Each module uses only those after it:
//!
//! ```text
//! http, agents, hub, project, roots, store, history, ledger, workflow, saving, snapshot, detector
//! ```

/// Shows an enum under the names that it has in JSON.
macro_rules! display_as_serialized {
    ($name:ty) => {
        impl std::fmt::Display for $name {
            fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                self.serialize(formatter)
            }
        }
    };
}

mod agents;
mod detector;
mod history;
mod http;
mod hub;
mod ledger;
mod project;
mod roots;
mod saving;
mod snapshot;
mod store;
#[cfg(test)]
mod tests;
mod workflow;

pub use agents::HEARTBEAT;
pub use detector::Detector;
pub use http::{Listening, Server};
pub use hub::Hub;
pub use ledger::{Impact, Metric};
pub use project::{AgentState, Delivery, Summary};
pub use roots::Roots;
pub use snapshot::{Issue, Outcome, Report, Severity, Snapshot, Verdict};
pub use workflow::{Phase, Tracked};

/// Milliseconds since the Unix epoch.
pub type Millis = u64;
