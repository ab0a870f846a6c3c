//! `check`, which works offline.

use std::sync::Arc;

use wensity_base::Result;
use wensity_planner::{self as planner, Context};
use wensity_proto::v1::{CheckReport, CheckRequest, Finding, FindingKind};

use super::status::ensure_not_interrupted;
use crate::call::Call;
use crate::change::path_from_project;
use crate::scope::Reader;

pub(super) async fn run(call: Arc<Call>, _: CheckRequest) -> Result<CheckReport> {
    Reader::of(&call).await?.read(report).await
}

fn report(context: &Context<'_>) -> Result<CheckReport> {
    ensure_not_interrupted(context)?;
    let report = planner::check(context)?;
    let number = |count: usize| u32::try_from(count).unwrap_or(u32::MAX);
    let findings = report.findings.into_iter().map(|finding| Finding {
        kind: kind(finding.kind).into(),
        path: path_from_project(context.location, &finding.path),
        line: finding.line.map(number),
        message: finding.message,
        hint: finding.hint,
        breaks_build: finding.breaks_build,
    });
    Ok(CheckReport {
        project_root: context.location.dir.to_string(),
        findings: findings.collect(),
        components: number(report.components),
        importers: number(report.importers),
    })
}

fn kind(kind: planner::FindingKind) -> FindingKind {
    match kind {
        planner::FindingKind::Import => FindingKind::Import,
        planner::FindingKind::Export => FindingKind::Export,
        planner::FindingKind::Prop => FindingKind::Prop,
        planner::FindingKind::Package => FindingKind::Package,
        planner::FindingKind::Style => FindingKind::Style,
        planner::FindingKind::Page => FindingKind::Page,
        planner::FindingKind::Syntax => FindingKind::Syntax,
        planner::FindingKind::Conflict => FindingKind::Conflict,
        planner::FindingKind::Record => FindingKind::Record,
        _ => FindingKind::Unspecified,
    }
}
