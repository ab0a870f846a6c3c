use std::sync::Arc;

use wensity_base::Result;
use wensity_journal::{End, Interrupted, Outcome};
use wensity_project::Location;
use wensity_proto::v1::{Question, RecoverRequest, RecoveredFile, Recovery, RecoveryEnd};

use crate::call::Call;
use crate::change::{command, path_from_project};
use crate::locks::WhenLocked;
use crate::scope::{self, Reader};

pub(super) async fn run(call: Arc<Call>, request: RecoverRequest) -> Result<Recovery> {
    let location = locate(&call).await?;
    let mut recovery = Recovery { project_root: location.dir.to_string(), ..Recovery::default() };
    let held = call
        .daemon
        .locks
        .acquire(&call, &location.root, "recover", WhenLocked::from_wait_flag(request.wait))
        .await?;
    if let Some(write) = held.with(|lock| lock.interrupted()).await? {
        let end = match request.end() {
            RecoveryEnd::Rollback => End::Rollback,
            RecoveryEnd::Finish => End::Finish,
            RecoveryEnd::Unspecified => ask(&call, write).await?,
        };
        let umask = call.caller.umask;
        let files = held.with(move |lock| lock.recover(end, umask)).await?.into_iter();
        let files = files
            .filter(|file| file.path.ensure_not_reserved().is_ok() || file.beside.is_some())
            .map(|file| RecoveredFile {
                path: path_from_project(&location, &file.path),
                outcome: describe(file.outcome, end).to_owned(),
                beside: file.beside.map(|beside| {
                    wensity_base::paths::relative(&location.dir, &location.root.join(beside))
                }),
            });
        recovery.files = files.collect();
        recovery.set_end(if end == End::Rollback {
            RecoveryEnd::Rollback
        } else {
            RecoveryEnd::Finish
        });
    }
    // A project that cannot be read has still been recovered.
    let recovered = Reader::at(&call, location).over(call.disk());
    if let Ok(missing) = recovered.read(wensity_planner::missing_packages).await {
        (recovery.missing_packages, recovery.commands) =
            (missing.packages, missing.commands.iter().map(command).collect());
    }
    Ok(recovery)
}

/// The nearest journal wins, since the write that made a new app may not have reached its `package.json`.
async fn locate(call: &Call) -> Result<Location> {
    let directory = call.real_directory()?;
    let interrupted = directory
        .ancestors()
        .find(|folder| folder.is_absolute() && wensity_journal::has_journal(folder));
    match (scope::locate(call).await, interrupted) {
        (Ok(location), Some(root))
            if !root.starts_with(&location.root) || root == location.root =>
        {
            Ok(location)
        }
        (_, Some(root)) => Ok(Location::at(root.to_owned())),
        (located, None) => located,
    }
}

async fn ask(call: &Call, write: Interrupted) -> Result<End> {
    let choices = ["Leave it for now", "Roll back: every file as it was", "Finish the write"]
        .map(str::to_owned)
        .into();
    match call
        .ask(Question {
            text: "A write to this project was interrupted".to_owned(),
            details: write.lines(),
            choices,
            diff: None,
        })
        .await?
    {
        1 => Ok(End::Rollback),
        2 => Ok(End::Finish),
        _ => Err(write.into_error()),
    }
}

fn describe(outcome: Outcome, end: End) -> &'static str {
    match (outcome, end) {
        (Outcome::Unchanged, _) => "unchanged",
        (Outcome::Written, End::Rollback) => "restored",
        (Outcome::Written, End::Finish) => "written",
        (Outcome::Removed, _) => "removed",
        (Outcome::Kept, _) => "kept",
    }
}
