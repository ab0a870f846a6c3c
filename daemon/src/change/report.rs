//! A plan as it goes over the wire.

use wensity_base::{Hash, RelPath, paths};
use wensity_planner::{
    Action, AdoptionReport, ChangeKind, Check, Command, ConflictKind, Level, Plan, PlannedFile,
    Version,
};
use wensity_project::Location;
use wensity_proto::v1::{
    self, CheckLevel, DependencyStatus, FileAction, InstallStatus, TransactionStatus,
};

use super::Intent;
use super::details;
use crate::call::Call;

const CONTEXT_LINES: usize = 3;

pub(super) async fn plan(
    call: &Call,
    intent: &dyn Intent,
    location: &Location,
    plan: &Plan,
    options: &v1::ChangeOptions,
) -> v1::Plan {
    let mut files = files(call, intent.kind(), location, plan).await;
    if options.diff && call.permissions().may_see_source {
        for (reported, file) in files.iter_mut().zip(&plan.files) {
            let is_conflict = || plan.conflicts.iter().any(|conflict| conflict.path == file.path);
            reported.diff = (file.action != Action::Skip || is_conflict())
                .then(|| diff(&reported.path, file))
                .flatten();
        }
    }
    let dependencies = &plan.dependencies;
    v1::Plan {
        plan_token: None,
        expires_at: None,
        action: intent.kind().name().to_owned(),
        adoption: intent.adoption_table(),
        build: intent.build_report(),
        project_root: location.dir.to_string(),
        items: items(plan),
        files,
        css_diff: plan.css_diff.clone(),
        dependencies: Some(v1::PlannedDependencies {
            package_manager: dependencies.package_manager.clone(),
            packages: dependencies.packages.clone(),
            dev_packages: dependencies.dev_packages.clone(),
            commands: dependencies.commands.iter().map(command).collect(),
        }),
        conflicts: conflicts(location, plan).await,
        checks: plan.checks.iter().map(check).collect(),
        warnings: plan.warnings.clone(),
        record_only: intent.kind() != ChangeKind::Build && changes_only_the_record(plan),
    }
}

pub(super) async fn install(
    call: &Call,
    intent: &dyn Intent,
    location: &Location,
    plan: &Plan,
    dependencies: v1::InstalledDependencies,
) -> v1::Install {
    let status = if plan.conflicts.iter().any(|conflict| conflict.kind == ConflictKind::Markers) {
        InstallStatus::InstalledWithConflicts
    } else if dependencies.status() == DependencyStatus::Failed {
        InstallStatus::InstalledWithDependencyFailure
    } else if plan.checks.iter().any(|check| check.id == Check::BUILD) {
        InstallStatus::InstalledWithErrors
    } else {
        InstallStatus::Installed
    };
    // A result has no `checks`, so those that warn join its warnings.
    let cautions =
        plan.checks.iter().filter(|check| check.level == Level::Warn).map(|check| &check.message);
    v1::Install {
        action: intent.kind().name().to_owned(),
        adoption: intent.adoption_table(),
        build: intent.build_report(),
        status: status.into(),
        replayed: false,
        record_only: intent.kind() != ChangeKind::Build && changes_only_the_record(plan),
        project_root: location.dir.to_string(),
        items: items(plan),
        file_transaction: Some(v1::FileTransaction {
            status: TransactionStatus::Committed.into(),
            files: files(call, intent.kind(), location, plan).await,
        }),
        conflicts: conflicts(location, plan).await,
        warnings: cautions
            .filter(|message| !plan.warnings.contains(message))
            .chain(&plan.warnings)
            .cloned()
            .collect(),
        dependencies: Some(dependencies),
        next_steps: plan.items.iter().find(|item| item.requested).map(|item| v1::NextSteps {
            import_path: item.import_path.clone(),
            usage: item.usage.clone(),
            docs_url: item.docs_url.clone(),
        }),
    }
}

pub(crate) fn adoption_table(location: &Location, report: &AdoptionReport) -> v1::AdoptionTable {
    let files = report.adopted.iter().map(|file| {
        let (version, version_name) = match &file.version {
            Version::Published(date) => (v1::AdoptedVersion::Published, Some(date.clone())),
            Version::Current => (v1::AdoptedVersion::Current, None),
            Version::Given(reference) => (v1::AdoptedVersion::Given, Some(reference.clone())),
            Version::Unknown => (v1::AdoptedVersion::Unknown, None),
        };
        v1::AdoptedFile {
            item: file.item.to_string(),
            path: path_from_project(location, &file.path),
            version: version.into(),
            version_name,
            edits: file.edits.try_into().unwrap_or(u32::MAX),
            behind: file.is_behind,
        }
    });
    let unrecognised = report.unrecognised.iter().map(|path| path_from_project(location, path));
    v1::AdoptionTable { files: files.collect(), unrecognised: unrecognised.collect() }
}

fn changes_only_the_record(plan: &Plan) -> bool {
    !plan.changes.is_empty() && plan.files.iter().all(|file| file.action == Action::Skip)
}

fn items(plan: &Plan) -> Vec<v1::PlannedItem> {
    let items = plan.items.iter().cloned().map(|item| v1::PlannedItem {
        id: item.id,
        name: item.name,
        requested: item.requested,
        inferred: item.inferred,
        origin: item.origin,
        import_path: item.import_path,
        usage: item.usage,
        docs_url: item.docs_url,
    });
    items.collect()
}

async fn files(
    call: &Call,
    kind: ChangeKind,
    location: &Location,
    plan: &Plan,
) -> Vec<v1::PlannedFile> {
    let mut summaries = details::summaries(call, kind, plan).await.into_iter();
    let files = plan.files.iter().map(|file| {
        let action = match file.action {
            Action::Create => FileAction::Create,
            Action::Overwrite => FileAction::Overwrite,
            Action::Modify => FileAction::Modify,
            Action::Skip => FileAction::Skip,
            Action::Merge => FileAction::Merge,
            Action::Delete => FileAction::Delete,
        };
        let written = plan.changes.get(&file.path).and_then(|change| change.after.as_deref());
        let content =
            written.or(file.current.as_deref()).or(file.proposed.as_deref()).unwrap_or_default();
        v1::PlannedFile {
            path: path_from_project(location, &file.path),
            action: action.into(),
            bytes: content.len() as u64,
            hash: Hash::of(content).to_string(),
            reason: file.reason.clone(),
            diff: None,
            summary: summaries.next().unwrap_or_default(),
        }
    });
    files.collect()
}

async fn conflicts(location: &Location, plan: &Plan) -> Vec<v1::Conflict> {
    let mut places = details::places(plan).await.into_iter();
    let conflicts = plan.conflicts.iter().map(|conflict| v1::Conflict {
        path: path_from_project(location, &conflict.path),
        message: conflict.message.clone(),
        markers: conflict.kind == ConflictKind::Markers,
        places: places.next().unwrap_or_default(),
    });
    conflicts.collect()
}

pub(super) fn check(check: &Check) -> v1::Check {
    let level = match check.level {
        Level::Pass => CheckLevel::Pass,
        Level::Warn => CheckLevel::Warn,
        Level::Fail => CheckLevel::Fail,
    };
    v1::Check { id: check.id.to_owned(), level: level.into(), message: check.message.clone() }
}

pub(crate) fn command(command: &Command) -> v1::Command {
    v1::Command { cwd: command.cwd.to_string(), argv: command.argv.clone() }
}

pub(super) fn diff(path: &str, file: &PlannedFile) -> Option<String> {
    let [old, new] =
        [&file.current, &file.proposed].map(|bytes| bytes.as_deref().map(String::from_utf8_lossy));
    (old != new).then(|| unified_diff(path, old.as_deref(), new.as_deref()))
}

pub(crate) fn unified_diff(path: &str, old: Option<&str>, new: Option<&str>) -> String {
    let name = |text: Option<&str>, prefix| {
        text.map_or("/dev/null".to_owned(), |_| format!("{prefix}/{path}"))
    };
    let names = [&*name(old, 'a'), &name(new, 'b')];
    wensity_source::diff::unified(
        old.unwrap_or_default(),
        new.unwrap_or_default(),
        names,
        CONTEXT_LINES,
    )
}

/// Results give paths from the project, which in a workspace may lie below the root.
pub(crate) fn path_from_project(location: &Location, path: &RelPath) -> String {
    paths::relative(&location.dir, &location.root.join(path.as_path()))
}
