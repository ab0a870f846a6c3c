//! The tools that `--hub` adds. Their names and arguments are those of VibeCheck's, so its prompts work here.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio::sync::Notify;
use wensity_proto::v1::{
    AcknowledgeIssueRequest, DetectedIssuesRequest, Failure, FixSuggestionsRequest,
    HeartbeatRequest, HubStartRequest, ImpactRequest, ListProjectsRequest, ReleaseProjectRequest,
    ResolveIssueRequest, SnapshotRequest, WatchForIssueRequest, WatchPerformanceRequest,
};
use wensity_proto::{Client, JsonSchema, Operation};

use crate::tool::{About, Effect, KB, Tool};
use crate::tool_call::ToolCall;

/// The hub finds a project by its id, so the caller's directory does not matter.
const ANYWHERE: &str = "/";

pub(crate) fn all() -> Vec<Tool> {
    let about_an_issue = |about| About { required: &["issue_id"], ..about };
    vec![
        tool::<ListProjectsRequest>(reads(
            "list_projects",
            "List running pages",
            "The projects that the browser hub knows: id, page, issue count, queue depth and watcher.",
        )),
        tool::<SnapshotRequest>(reads(
            "get_performance_snapshot",
            "Read the page's vitals",
            "The open page's latest frame rate, web vitals, memory, downloads and issues.",
        )),
        tool::<DetectedIssuesRequest>(reads(
            "get_detected_issues",
            "List the page's issues",
            "What is wrong with the running page now, the worst first, with evidence.",
        )),
        tool::<ImpactRequest>(reads(
            "get_project_impact",
            "Read verified fixes",
            "Exact totals of fixes and regressions, and measured savings, each with its scope.",
        )),
        tool::<FixSuggestionsRequest>(about_an_issue(reads(
            "get_fix_suggestions",
            "Read a fix guide",
            "One issue with its phase, its verdict and how to fix it. Also answers for an issue that is fixed.",
        ))),
        watching::<WatchPerformanceRequest>(changes(
            "watch_performance",
            "Wait for a snapshot",
            "Become the project's only watcher, and wait for its next snapshot.",
        )),
        watching::<WatchForIssueRequest>(changes(
            "watch_for_issue",
            "Wait for an issue",
            "Become the project's only watcher, and wait until the person clicks Send to agent. Returns the issue and a fix guide. On timedOut, call again.",
        )),
        tool::<AcknowledgeIssueRequest>(about_an_issue(changes(
            "acknowledge_issue",
            "Start on an issue",
            "Show the person that you are working on an issue. watch_for_issue does this by itself.",
        ))),
        tool::<ResolveIssueRequest>(about_an_issue(changes(
            "resolve_issue",
            "Have a fix verified",
            "Call after fixing the source. The issue is fixed only once the open page confirms it.",
        ))),
        tool::<ReleaseProjectRequest>(changes(
            "release_project",
            "Stop watching",
            "Give up the project that this session watches, so that another agent can take it.",
        )),
    ]
}

fn reads(name: &'static str, title: &'static str, description: &'static str) -> About {
    About { name, title, description, required: &[], cap: 32 * KB, effect: Effect::ReadsHub }
}

fn changes(name: &'static str, title: &'static str, description: &'static str) -> About {
    About { effect: Effect::ChangesHub, ..reads(name, title, description) }
}

trait HubOperation:
    Operation<Output: Serialize + JsonSchema + Send>
    + Clone
    + DeserializeOwned
    + JsonSchema
    + Send
    + 'static
{
}

impl<O> HubOperation for O where
    O: Operation<Output: Serialize + JsonSchema + Send>
        + Clone
        + DeserializeOwned
        + JsonSchema
        + Send
        + 'static
{
}

fn tool<O: HubOperation>(about: About) -> Tool {
    Tool::new(about, |call: ToolCall, request: O| async move {
        call.client.call_hub(Path::new(ANYWHERE), request).await
    })
}

fn watching<O: HubOperation>(about: About) -> Tool {
    Tool::new(about, |call: ToolCall, request: O| async move {
        call.client.call_hub(Path::new(ANYWHERE), HubStartRequest {}).await?;
        keep_lease(&call.client);
        // A wait that outlived its call would take an issue that nobody reads.
        let waiting =
            call.context.ct.run_until_cancelled(call.client.call_hub(Path::new(ANYWHERE), request));
        waiting.await.unwrap_or_else(|| Err(Failure::internal("the host cancelled the wait")))
    })
}

/// Sends heartbeats from now until the hub says that this session holds no lease.
fn keep_lease(client: &Arc<Client>) {
    static WANTED: OnceLock<Arc<Notify>> = OnceLock::new();
    let start = || {
        let wanted = Arc::new(Notify::new());
        let client = client.clone();
        let woken = wanted.clone();
        tokio::spawn(async move {
            loop {
                woken.notified().await;
                while client
                    .call_hub(Path::new(ANYWHERE), HeartbeatRequest {})
                    .await
                    .is_ok_and(|lease| lease.held)
                {}
            }
        });
        wanted
    };
    WANTED.get_or_init(start).notify_one();
}
