//! Every component's state in one answer, for an agent: `status`, `outdated`, `diff --summary` and `check` together.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use wensity_base::{Result, paths};
use wensity_planner::{self as planner, Context, FileDiff};
use wensity_project::Location;
use wensity_proto::v1::{
    CheckRequest, ComponentFile, ComponentState, ComponentStatus, Components, ComponentsRequest,
    FileState, ItemStatus, StatusRequest,
};
use wensity_source::summary::ClassChanges;

use super::catalog::own_id;
use super::compare::summary_of;
use super::maintain::download_installed;
use super::status::member_name;
use super::{check, status};
use crate::call::Call;
use crate::change::path_from_project;
use crate::scope::{Reader, asking_for_trust};

/// By the file's path from the caller's project.
type Summaries = HashMap<String, Vec<String>>;

#[derive(Default)]
struct Differences {
    edits: Summaries,
    upstream: Summaries,
    /// Each with its member of the workspace.
    behind: HashSet<(Option<String>, String)>,
    untracked: Vec<ComponentStatus>,
    warnings: Vec<String>,
}

pub(super) async fn run(call: Arc<Call>, request: ComponentsRequest) -> Result<Components> {
    let reader = Reader::of(&call).await?;
    let status = status::run(call.clone(), StatusRequest {}).await?;
    let findings = check::run(call.clone(), CheckRequest {}).await?.findings;
    let mut found = Differences::default();
    for project in reader.read(planner::covered_projects).await?.0 {
        let caller = &reader.location;
        let reader = Reader::at(&call, project);
        found.add_local(caller, &reader).await?;
        if !request.offline
            && let Err(error) = found.add_upstream(&call, caller, &reader).await
        {
            found.warnings.push(format!("whether anything is behind is unknown: {error}"));
        }
    }
    let mut components: Vec<_> = status.items.into_iter().map(|it| found.component(it)).collect();
    components.extend(found.untracked);
    Ok(Components {
        project_root: status.project_root,
        components,
        findings,
        problems: [status.problems, status.advice].concat(),
        missing_packages: status.missing_packages,
        warnings: found.warnings,
    })
}

impl Differences {
    async fn add_local(&mut self, caller: &Location, reader: &Reader) -> Result<()> {
        let caller = caller.clone();
        let read = move |context: &Context<'_>| {
            let (diffs, _) = planner::local_diffs(context, &planner::installed_ids(context, &[])?)?;
            let own = planner::own_components(context)?.into_iter();
            // A page's own parts are no concern of an installer's.
            let untracked = own.filter(|it| it.item_name.is_some()).map(|component| {
                let state = ComponentState::Untracked.into();
                let path = paths::relative(&caller.dir, &component.path);
                ComponentStatus {
                    id: own_id(&component),
                    state,
                    files: vec![ComponentFile { path, state, ..ComponentFile::default() }],
                    project: member_name(&caller, context.location),
                }
            });
            Ok((summaries(&caller, &diffs, ClassChanges::Named), Vec::from_iter(untracked)))
        };
        let (edits, untracked) = reader.read(read).await?;
        self.edits.extend(edits);
        self.untracked.extend(untracked);
        Ok(())
    }

    async fn add_upstream(
        &mut self,
        call: &Call,
        caller: &Location,
        reader: &Reader,
    ) -> Result<()> {
        let download = asking_for_trust(call, || download_installed(call, reader, Vec::new()));
        let sources = call.unless_abandoned(download).await?;
        self.warnings.extend(sources.warnings.iter().cloned());
        // The user's edits are the project's. The registry's classes are source that is not installed yet.
        let classes = if call.permissions().may_see_source {
            ClassChanges::Named
        } else {
            ClassChanges::Unnamed
        };
        let member = member_name(caller, &reader.location);
        let caller = caller.clone();
        let read = move |context: &Context<'_>| {
            let (diffs, _) = planner::upstream_diffs(context, &sources)?;
            Ok((summaries(&caller, &diffs, classes), planner::outdated(context, &sources)?))
        };
        let (upstream, outdated) = reader.read(read).await?;
        self.upstream.extend(upstream);
        let behind = outdated.into_iter().filter(|item| item.is_changed);
        self.behind.extend(behind.map(|item| (member.clone(), item.id)));
        Ok(())
    }

    fn component(&self, item: ItemStatus) -> ComponentStatus {
        let is_behind = self.behind.contains(&(item.project.clone(), item.id.clone()));
        let state = state_of(item.state(), is_behind);
        let files = item.files.into_iter().map(|file| {
            let upstream = self.upstream.get(&file.path).cloned().unwrap_or_default();
            ComponentFile {
                state: state_of(file.state(), !upstream.is_empty()).into(),
                edits: self.edits.get(&file.path).cloned().unwrap_or_default(),
                upstream,
                conflicts: file.places,
                path: file.path,
            }
        });
        ComponentStatus {
            id: item.id,
            state: state.into(),
            files: files.collect(),
            project: item.project,
        }
    }
}

fn summaries(caller: &Location, diffs: &[FileDiff], classes: ClassChanges) -> Summaries {
    diffs.iter().map(|it| (path_from_project(caller, &it.path), summary_of(it, classes))).collect()
}

fn state_of(local: FileState, is_behind: bool) -> ComponentState {
    match local {
        FileState::Conflicted => ComponentState::Conflicted,
        FileState::Missing => ComponentState::Missing,
        _ if is_behind => ComponentState::Behind,
        FileState::Modified => ComponentState::Edited,
        FileState::Clean | FileState::Unspecified => ComponentState::Clean,
    }
}
