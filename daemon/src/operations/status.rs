//! `status` and `log`, which work offline.

use std::sync::Arc;

use wensity_base::{Code, Result};
use wensity_planner::{self as planner, Context, StatusScope};
use wensity_project::Location;
use wensity_proto::v1::{
    FileState, FileStatus, ItemStatus, Log, LogRequest, LoggedChange, Problem, Status,
    StatusRequest, UnusedRequest,
};

use crate::call::Call;
use crate::change::{command, path_from_project, place};
use crate::scope::Reader;

pub(super) async fn run(call: Arc<Call>, _: StatusRequest) -> Result<Status> {
    Reader::of(&call).await?.read(|context| status(context, StatusScope::All)).await
}

pub(super) async fn unused(call: Arc<Call>, _: UnusedRequest) -> Result<Status> {
    Reader::of(&call).await?.read(|context| status(context, StatusScope::Unused)).await
}

/// After a crash the files and the lockfile may disagree, and neither is the user's doing.
pub(super) fn ensure_not_interrupted(context: &Context<'_>) -> Result<()> {
    wensity_journal::check_idle(&context.location.root)
        .or_else(|error| if error.code == Code::InstallLocked { Ok(()) } else { Err(error) })
}

fn status(context: &Context<'_>, scope: StatusScope) -> Result<Status> {
    ensure_not_interrupted(context)?;
    let state = |state| {
        i32::from(match state {
            planner::FileState::Clean => FileState::Clean,
            planner::FileState::Modified => FileState::Modified,
            planner::FileState::Missing => FileState::Missing,
            planner::FileState::Conflicted => FileState::Conflicted,
        })
    };
    let shown = |path| path_from_project(context.location, path);
    let (projects, problems) = planner::workspace_status(context, scope)?;
    let mut status = Status { project_root: context.location.dir.to_string(), ..Status::default() };
    for project in &projects {
        status.items.extend(project.items.iter().map(|item| {
            let files = item.files.iter().map(|(path, file)| FileStatus {
                path: shown(path),
                state: state(*file),
                moved_from: project.moved_from.get(path).map(shown),
                places: project.conflicts.get(path).into_iter().flatten().map(place).collect(),
                unknown_version: project.of_unknown_version.contains(path),
            });
            ItemStatus {
                id: item.id.clone(),
                state: state(item.state),
                files: files.collect(),
                project: member_name(context.location, &project.location),
                unused: scope == StatusScope::Unused,
            }
        }));
        add_advice(
            &mut status.advice,
            &project.advice,
            member_name(context.location, &project.location),
        );
        // Two apps may lack the same package of the workspace's shared one.
        for missing in project.missing.commands.iter().map(command) {
            status.commands.extend((!status.commands.contains(&missing)).then_some(missing));
        }
        for missing in &project.missing.packages {
            status
                .missing_packages
                .extend((!status.missing_packages.contains(missing)).then(|| missing.clone()));
        }
    }
    let problems =
        problems.iter().map(|it| Problem { message: it.message.clone(), hint: it.hints.concat() });
    Ok(Status { problems: problems.collect(), ..status })
}

/// Adds what `report` does not say yet. A message about a `member` of the workspace names it.
pub(super) fn add_advice<'a>(
    report: &mut Vec<Problem>,
    advice: impl IntoIterator<Item = &'a planner::Advice>,
    member: Option<String>,
) {
    for advice in advice {
        if !report.iter().any(|said| said.message.ends_with(&advice.message)) {
            let place = member.as_ref().map(|name| format!("in `{name}`, ")).unwrap_or_default();
            report.push(Problem { message: place + &advice.message, hint: advice.hint.clone() });
        }
    }
}

/// How a report made at `caller` names `project`; `None` for the caller's own.
pub(super) fn member_name(caller: &Location, project: &Location) -> Option<String> {
    (project != caller).then(|| project.key())
}

pub(super) async fn log(call: Arc<Call>, _: LogRequest) -> Result<Log> {
    let work = |context: &Context<'_>| {
        let (entries, warnings) = planner::log(context);
        let changes = entries.into_iter().map(|entry| LoggedChange {
            number: entry.number,
            action: entry.action,
            items: entry.items,
            by: if entry.is_by_agent { "agent" } else { "cli" }.to_owned(),
            time: entry.time,
            files: entry
                .files
                .iter()
                .map(|path| path_from_project(context.location, path))
                .collect(),
            undone: entry.is_undone,
        });
        Ok(Log {
            project_root: context.location.dir.to_string(),
            changes: changes.collect(),
            warnings,
        })
    };
    Reader::of(&call).await?.read(work).await
}
