//! The hub's values as they go over the wire.

use wensity_base::Result;
use wensity_hub::{Hub, Metric, Report, Summary, Tracked};
use wensity_proto::v1::{HubProject, ImpactMetric, Json, PageIssue, PageSnapshot, ProjectImpact};

pub(crate) fn project(summary: Summary) -> HubProject {
    HubProject {
        project_id: summary.id,
        root: summary.root.map(String::from),
        active: summary.is_active,
        page_url: summary.latest.as_ref().map(|report| report.page_url.clone()),
        title: summary.latest.as_ref().map(|report| report.title.clone()),
        last_seen_at: summary.last_seen_at,
        issue_count: count(summary.issue_count),
        queue_depth: count(summary.queue_depth),
        agent_state: summary.agent.to_string(),
    }
}

pub(crate) fn issue(
    Tracked { issue, phase, page_url, regression_count, verdict, .. }: Tracked,
) -> PageIssue {
    PageIssue {
        id: issue.id,
        detector: issue.detector.to_string(),
        severity: issue.severity.to_string(),
        phase: phase.to_string(),
        page_url,
        title: issue.title,
        description: issue.description,
        evidence: Some(Json::new(issue.evidence)),
        regression_count,
        verdict: verdict.as_ref().map(|verdict| verdict.outcome.to_string()),
        next_step: verdict.map(|verdict| verdict.advice).filter(|advice| !advice.is_empty()),
    }
}

pub(crate) fn snapshot(report: &Report) -> PageSnapshot {
    PageSnapshot {
        project_id: report.project_id.clone(),
        page_url: Some(report.page_url.clone()),
        title: Some(report.title.clone()),
        snapshot: Some(Json::new(serde_json::json!(report.snapshot))),
        ..PageSnapshot::default()
    }
}

pub(crate) fn impact(hub: &Hub, id: &str) -> Result<ProjectImpact> {
    let impact = hub.impact(id)?;
    let summary = hub.project(id)?;
    let unsaved = summary.root.is_none().then(|| {
        "these totals end with the hub: run `wensity register --project ID` in the project to keep them".to_owned()
    });
    let metric = |Metric { kind, value, unit, confidence, label, scope }| ImpactMetric {
        kind,
        value,
        unit: unit.to_owned(),
        confidence: confidence.to_owned(),
        label: label.to_owned(),
        scope: scope.to_owned(),
    };
    Ok(ProjectImpact {
        project_id: impact.project_id,
        detected: impact.detected,
        sent: impact.sent,
        unique_issues_fixed: impact.unique_issues_fixed,
        verified_fixes: impact.verified_fixes,
        regressions_caught: impact.regressions_caught,
        verification_failures: impact.verification_failures,
        median_fix_time_ms: impact.median_fix_time_ms,
        metrics: impact.metrics.into_iter().map(metric).collect(),
        warnings: summary.warnings.into_iter().chain(unsaved).collect(),
    })
}

pub(crate) fn count(length: usize) -> u32 {
    length.try_into().unwrap_or(u32::MAX)
}
