//! `outdated` and `diff`.

use std::collections::BTreeMap;
use std::sync::Arc;

use wensity_base::{Code, Error, RelPath, Result};
use wensity_planner as planner;
use wensity_proto::v1::{
    DiffRequest, DiffSummaries, DiffSummaryRequest, Diffs, FileDiff, FileSummary, OutdatedItem,
    OutdatedItems, OutdatedRequest,
};
use wensity_registry::{Resolved, Role};
use wensity_source::conflicts::{Side, take};
use wensity_source::merge::has_conflict_markers;
use wensity_source::summary::{ClassChanges, summarize_as};

use super::maintain::download_installed;
use super::status::{add_advice, member_name};
use crate::call::Call;
use crate::change::{path_from_project, unified_diff};
use crate::scope::{Reader, asking_for_trust};
use crate::typed_names;

pub(super) async fn outdated(call: Arc<Call>, _: OutdatedRequest) -> Result<OutdatedItems> {
    let reader = Reader::of(&call).await?;
    let caller = reader.location.clone();
    let mut report =
        OutdatedItems { project_root: caller.dir.to_string(), ..OutdatedItems::default() };
    let (projects, problems) = reader.read(planner::covered_projects).await?;
    report.warnings.extend(problems.iter().map(Error::to_string));
    // Each project has its own registries and style.
    for project in projects {
        let reader = Reader::at(&call, project.clone());
        let download = asking_for_trust(&call, || download_installed(&call, &reader, Vec::new()));
        let sources = call.unless_abandoned(download).await?;
        report.warnings.extend(sources.warnings.iter().cloned());
        let mut tagged = newer_tags(&sources.items);
        let outdated = reader.read(move |context| planner::outdated(context, &sources)).await?;
        let advice = reader.read(planner::advise).await?;
        let advice = [advice.untracked, advice.unknown_versions, advice.old_style];
        add_advice(&mut report.advice, advice.iter().flatten(), member_name(&caller, &project));
        let shown =
            |paths: &[RelPath]| paths.iter().map(|path| path_from_project(&caller, path)).collect();
        let first = report.items.len();
        report.items.extend(outdated.into_iter().map(|item| {
            OutdatedItem {
                changed_upstream: item.is_changed,
                files: shown(&item.changed_files),
                differing_since_adoption: shown(&item.differing_since_adoption),
                ..tagged
                    .remove(&item.id)
                    .unwrap_or(OutdatedItem { id: item.id, ..OutdatedItem::default() })
            }
        }));
        report.items.extend(tagged.into_values());
        report.items[first..]
            .iter_mut()
            .for_each(|item| item.project = member_name(&caller, &project));
    }
    Ok(report)
}

/// The installed items whose git tag has later ones, by id.
fn newer_tags(items: &[Resolved]) -> BTreeMap<String, OutdatedItem> {
    let tagged = items.iter().filter(|item| item.role == Role::Requested).filter_map(|item| {
        let revision = item.download.revision.clone().filter(|it| !it.newer_tags.is_empty())?;
        let id = item.id.clone();
        Some(OutdatedItem {
            id,
            tag: revision.reference,
            newer_tags: revision.newer_tags,
            ..OutdatedItem::default()
        })
    });
    tagged.map(|item| (item.id.clone(), item)).collect()
}

pub(super) async fn diff(call: Arc<Call>, request: DiffRequest) -> Result<Diffs> {
    if !call.permissions().may_see_source {
        return Err(Error::new(
            Code::InvalidInput,
            "a diff is source, which an agent is never shown",
        )
        .hint("run `wensity diff` in a terminal"));
    }
    let Comparison { project_root, files, warnings } = compare(&call, request, |path, file| {
        let diff = unified_diff(&path, file.base.as_deref(), file.changed.as_deref());
        FileDiff { item: file.item, path, diff }
    })
    .await?;
    Ok(Diffs { project_root, files, warnings })
}

pub(super) async fn diff_summary(
    call: Arc<Call>,
    request: DiffSummaryRequest,
) -> Result<DiffSummaries> {
    let request = request.diff.unwrap_or_default();
    let Comparison { project_root, files, warnings } = compare(&call, request, |path, file| {
        let summary = summary_of(&file, ClassChanges::Named);
        FileSummary { item: file.item, path, summary }
    })
    .await?;
    Ok(DiffSummaries { project_root, files, warnings })
}

pub(super) fn summary_of(file: &planner::FileDiff, classes: ClassChanges) -> Vec<String> {
    let mut summary = match (&file.base, &file.changed) {
        (Some(old), Some(new)) => {
            summarize_as(classes, file.path.as_str(), old, &take(new, Side::Ours)).lines()
        }
        (None, _) => vec!["new file".to_owned()],
        (_, None) => vec!["deleted".to_owned()],
    };
    if file.changed.as_deref().is_some_and(has_conflict_markers) {
        summary.push("has conflict markers".to_owned());
    } else if summary.is_empty() {
        summary.push("only the order differs".to_owned());
    }
    summary
}

struct Comparison<File> {
    project_root: String,
    files: Vec<File>,
    warnings: Vec<String>,
}

/// `describe` gets each file that differs, with its path from the project.
async fn compare<File: Send + 'static>(
    call: &Call,
    DiffRequest { items, upstream }: DiffRequest,
    describe: fn(String, planner::FileDiff) -> File,
) -> Result<Comparison<File>> {
    let reader = Reader::of(call).await?;
    let sources = match upstream {
        true => Some(
            call.unless_abandoned(asking_for_trust(call, || {
                download_installed(call, &reader, items.clone())
            }))
            .await?,
        ),
        false => None,
    };
    let items = typed_names::offline(call, &reader, items).await?;
    let work = move |context: &planner::Context<'_>| {
        let (diffs, warnings) = match &sources {
            Some(sources) => planner::upstream_diffs(context, sources)?,
            None => planner::local_diffs(context, &planner::installed_ids(context, &items)?)?,
        };
        let files = diffs
            .into_iter()
            .map(|file| describe(path_from_project(context.location, &file.path), file));
        Ok(Comparison {
            project_root: context.location.dir.to_string(),
            files: files.collect(),
            warnings,
        })
    };
    reader.read(work).await
}
