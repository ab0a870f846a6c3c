//! What an agent asks of the hub.

use std::sync::Arc;
use std::time::Duration;

use futures_util::FutureExt;
use wensity_base::{Code, Error, Result};
use wensity_hub::{Detector, HEARTBEAT, Hub, Phase, Tracked};
use wensity_proto::JsonEnum;
use wensity_proto::v1::{
    AcknowledgeIssueRequest, DetectedIssuesRequest, FixSuggestionsRequest, HeartbeatRequest,
    HubStartRequest, HubStatus, ImpactRequest, IssueReport, Lease, ListProjectsRequest, PageIssues,
    PageSnapshot, ProjectImpact, Release, ReleaseProjectRequest, ResolveIssueRequest,
    SnapshotRequest, WatchForIssueRequest, WatchPerformanceRequest,
};

use crate::call::Call;
use crate::hub::{self, report};

const DEFAULT_WAIT_SECONDS: f64 = 30.0;
/// Hosts give up on a tool after 60 s.
const LONGEST_WAIT_SECONDS: f64 = 55.0;

const NO_PAGE: &str = "No page of this project is open in a browser, so this may be out of date.";

pub(super) async fn list_projects(call: Arc<Call>, _: ListProjectsRequest) -> Result<HubStatus> {
    super::hub::start(call, HubStartRequest {}).await
}

pub(super) async fn snapshot(call: Arc<Call>, request: SnapshotRequest) -> Result<PageSnapshot> {
    let (hub, project_id) = project(&call, request.project_id).await?;
    let summary = hub.project(&project_id)?;
    let latest = summary.latest.as_deref().map(report::snapshot).unwrap_or_default();
    Ok(PageSnapshot {
        project_id,
        message: (!summary.is_active).then(|| NO_PAGE.to_owned()),
        ..latest
    })
}

pub(super) async fn detected_issues(
    call: Arc<Call>,
    request: DetectedIssuesRequest,
) -> Result<PageIssues> {
    let severity = request.severity().json_name();
    let detector: Option<Detector> =
        serde_json::from_value(request.detector.into()).map_err(|error| {
            Error::new(Code::InvalidInput, format!("`detector`: {error}"))
                .hint("leave it out to list every issue")
        })?;
    let (hub, project_id) = project(&call, request.project_id).await?;
    let wanted = hub.issues(&project_id)?.into_iter().filter(|Tracked { issue, .. }| {
        detector.is_none_or(|wanted| wanted == issue.detector)
            && (severity.is_empty() || severity == issue.severity.to_string())
    });
    let issues: Vec<_> = wanted.map(report::issue).collect();
    let message = (!hub.project(&project_id)?.is_active).then(|| NO_PAGE.to_owned());
    Ok(PageIssues { project_id, total: report::count(issues.len()), issues, message })
}

pub(super) async fn impact(call: Arc<Call>, request: ImpactRequest) -> Result<ProjectImpact> {
    let (hub, id) = project(&call, request.project_id).await?;
    report::impact(&hub, &id)
}

pub(super) async fn fix_suggestions(
    call: Arc<Call>,
    request: FixSuggestionsRequest,
) -> Result<IssueReport> {
    let (hub, id) = project(&call, request.project_id).await?;
    let tracked = hub.issue(&id, &request.issue_id)?;
    let message = awaiting_proof(&hub, &id, &tracked)?;
    Ok(IssueReport { message, ..with_guide(&id, tracked) })
}

pub(super) async fn acknowledge_issue(
    call: Arc<Call>,
    request: AcknowledgeIssueRequest,
) -> Result<IssueReport> {
    let (hub, project_id) = project(&call, request.project_id).await?;
    hub.ensure_no_rival(&call.caller.session, &project_id)?;
    let issue = report::issue(hub.acknowledge(&project_id, &request.issue_id)?);
    Ok(IssueReport { project_id, issue: Some(issue), ..IssueReport::default() })
}

pub(super) async fn resolve_issue(
    call: Arc<Call>,
    request: ResolveIssueRequest,
) -> Result<IssueReport> {
    let (hub, project_id) = project(&call, request.project_id).await?;
    hub.ensure_no_rival(&call.caller.session, &project_id)?;
    let tracked = hub.resolve(&project_id, &request.issue_id)?;
    let message = awaiting_proof(&hub, &project_id, &tracked)?;
    Ok(IssueReport {
        project_id,
        issue: Some(report::issue(tracked)),
        message,
        ..IssueReport::default()
    })
}

pub(super) async fn watch_for_issue(
    call: Arc<Call>,
    request: WatchForIssueRequest,
) -> Result<IssueReport> {
    let limit = wait_limit(request.timeout_seconds)?;
    let (hub, project_id) = project(&call, request.project_id).await?;
    let Some(delivery) =
        wait(&call, limit, hub.next_issue(&call.caller.session, &project_id)).await?
    else {
        let message = Some(
            "Nothing was sent. You still hold the project: call again to go on waiting.".to_owned(),
        );
        return Ok(IssueReport {
            project_id,
            timed_out: Some(true),
            message,
            ..IssueReport::default()
        });
    };
    Ok(IssueReport {
        dispatched_at: Some(delivery.dispatched_at),
        message: Some(
            "Fix it in the source, call `resolve_issue` with this `project_id`, then watch again."
                .to_owned(),
        ),
        ..with_guide(&project_id, delivery.tracked)
    })
}

pub(super) async fn watch_performance(
    call: Arc<Call>,
    request: WatchPerformanceRequest,
) -> Result<PageSnapshot> {
    let limit = wait_limit(request.timeout_seconds)?;
    let (hub, project_id) = project(&call, request.project_id).await?;
    Ok(match wait(&call, limit, hub.next_snapshot(&call.caller.session, &project_id)).await? {
        Some(next) => report::snapshot(&next),
        None => PageSnapshot { project_id, timed_out: Some(true), ..PageSnapshot::default() },
    })
}

pub(super) async fn release_project(call: Arc<Call>, _: ReleaseProjectRequest) -> Result<Release> {
    let project_id =
        call.daemon.hub.running().await.and_then(|(hub, _)| hub.release(&call.caller.session));
    Ok(Release { released: project_id.is_some(), project_id })
}

/// A shim always has one of these open while it watches, so its death is noticed at once.
pub(super) async fn heartbeat(call: Arc<Call>, _: HeartbeatRequest) -> Result<Lease> {
    let Some((hub, _)) = call.daemon.hub.running().await else { return Ok(Lease { held: false }) };
    let session = &call.caller.session;
    hub.renew(session);
    if wait(&call, HEARTBEAT, hub.stopped().map(Ok)).await.is_err() {
        hub.disconnect(session);
    }
    Ok(Lease { held: hub.is_watching(session) })
}

async fn project(call: &Call, named: Option<String>) -> Result<(Arc<Hub>, String)> {
    let hub = hub::started(call).await?;
    let id = named.map_or_else(|| hub.only_project(&call.caller.session), Ok)?;
    Ok((hub, id))
}

/// What an agent should know while an issue has no final verdict.
fn awaiting_proof(hub: &Hub, project_id: &str, tracked: &Tracked) -> Result<Option<String>> {
    let advice = match hub.project(project_id)?.is_active {
        true => {
            "Not proven yet: the open page decides. Call `get_fix_suggestions` in a few seconds for the `verdict`. \
             While that is `could-not-check`, do what `nextStep` says in the browser, or ask the person to."
        }
        false => {
            "Could not check: no page of this project is reporting. It is closed, or it crashes as it loads. \
             Open it, or ask the person to, and do what `nextStep` says."
        }
    };
    Ok((tracked.phase == Phase::Verifying).then(|| advice.to_owned()))
}

fn with_guide(project_id: &str, tracked: Tracked) -> IssueReport {
    IssueReport {
        project_id: project_id.to_owned(),
        suggestion: Some(tracked.issue.detector.guide().to_owned()),
        issue: Some(report::issue(tracked)),
        ..IssueReport::default()
    }
}

fn wait_limit(seconds: Option<f64>) -> Result<Duration> {
    Duration::try_from_secs_f64(seconds.unwrap_or(DEFAULT_WAIT_SECONDS).min(LONGEST_WAIT_SECONDS))
        .map_err(|_| {
            Error::new(Code::InvalidInput, "`timeout_seconds` is negative")
                .hint("give 0 to 55, or leave it out")
        })
}

/// `None` once the time is up, and an error if the client goes away.
async fn wait<T>(
    call: &Call,
    limit: Duration,
    work: impl Future<Output = Result<T>>,
) -> Result<Option<T>> {
    call.unless_abandoned(async { tokio::time::timeout(limit, work).await.ok().transpose() }).await
}
