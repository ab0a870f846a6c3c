//! A plan, and the result of running one.

use std::collections::BTreeMap;
use std::time::Duration;

use wensity_proto::v1::{
    AdoptionTable, BuildReport, CheckLevel, Command, Conflict, DependencyStatus, FileAction,
    Install, InstallStatus, Plan, PlannedFile, PlannedItem,
};

use super::message::{error_line, hint, run_hints, warning};
use super::paths::{change_directory, command_line};
use super::{
    BOLD, CYAN, DIM, GREEN, PLAIN, Page, RED, YELLOW, additions, adoption, conflict_places,
    counted, diff, diff_summary,
};
use crate::output::{Exit, Verbosity};
use crate::session::Session;

/// More names than this are counted, not listed.
const MAX_NAMES: usize = 4;
/// The id of a check that says why the code would not compile.
const BUILD_CHECK: &str = "build";
const RECORD_ONLY: &str =
    "None of your files changes, only the record in `wensity.lock` and `.wensity`";

pub(crate) fn report_plan(session: &Session, plan: &Plan) -> Exit {
    let failed: Vec<_> =
        plan.checks.iter().filter(|check| check.level() == CheckLevel::Fail).collect();
    let commands =
        plan.dependencies.as_ref().map_or(&[][..], |dependencies| &dependencies.commands);
    session.output.data(plan, |page| {
        for unified in plan.files.iter().filter_map(|file| file.diff.as_ref()) {
            diff(page, unified);
            page.gap();
        }
        name_other_project(page, session, &plan.project_root);
        match &plan.build {
            Some(build) => built(page, session, &plan.files, "Would add", build),
            None => steps(page, session, &plan.files, &plan.conflicts, commands),
        }
        if session.output.is_verbose() {
            let passed = plan.checks.iter().filter(|check| check.level() == CheckLevel::Pass);
            passed.for_each(|check| page.text("  ").styled(GREEN, "✓ ").text(&check.message).end());
        }
        page.gap();
        if let Some(table) = &plan.adoption {
            adopted(page, &plan.action, "Would first adopt", table);
            page.gap();
        }
        if let Some(table) =
            plan.adoption.as_ref().filter(|it| !it.files.is_empty() && plan.action == "adopt")
        {
            adoption::counts(page, "Would adopt", table);
        } else if plan.record_only {
            page.text(RECORD_ONLY).end();
        }
        if !plan.files.iter().any(is_written) && commands.is_empty() && !plan.record_only {
            page.text("Nothing to change").end();
        } else if let Some(token) = &plan.plan_token {
            page.text("Nothing was written. To run this plan, within 10 minutes:").end();
            page.gap();
            page.text("  ").styled(BOLD, format!("wensity apply {token}")).end();
        } else {
            page.text("Nothing was written").end();
        }
    });
    let cautions = plan.checks.iter().filter(|check| check.level() == CheckLevel::Warn);
    let cautions = cautions.map(|check| &check.message).filter(|it| !plan.warnings.contains(it));
    session.output.warnings(&Vec::from_iter(cautions.chain(&plan.warnings).cloned()));
    if plan.build.is_none() && plan.checks.iter().any(|check| check.id == BUILD_CHECK) {
        session.output.notice(|page| {
            warning(page, "the code would not compile; the lines above say what mends it")
        });
    }
    session.output.notice(|page| failed.iter().for_each(|check| error_line(page, &check.message)));
    if failed.is_empty() { Exit::Done } else { Exit::Failed }
}

pub(crate) fn report_install(session: &Session, install: &Install) -> Exit {
    let files = install.file_transaction.as_ref().map_or(&[][..], |transaction| &transaction.files);
    let dependencies = install.dependencies.clone().unwrap_or_default();
    let is_quiet = session.output.verbosity == Verbosity::Quiet;
    session.output.data(install, |page| {
        if is_quiet {
            return;
        }
        let ran = if dependencies.status() == DependencyStatus::Installed {
            &dependencies.commands[..]
        } else {
            &[]
        };
        name_other_project(page, session, &install.project_root);
        match &install.build {
            Some(build) => built(page, session, files, "Added", build),
            None => steps(page, session, files, &install.conflicts, ran),
        }
        install
            .adoption
            .iter()
            .for_each(|table| adopted(page, &install.action, "Also adopted", table));
        page.gap();
        summary(page, install, files, session.started.elapsed());
        next_steps(page, session, install, &dependencies.commands);
    });
    session.output.warnings(&install.warnings);
    session.output.notice(|page| {
        if is_quiet {
            conflicts_in_short(page, &install.conflicts);
        }
        match dependencies.status() {
            DependencyStatus::Failed => {
                page.block("  ", DIM, dependencies.output_tail());
                let reason = dependencies.reason.as_deref();
                let unexplained = "the files are in place, but the packages were not installed";
                let explained = reason.map(|reason| format!("the files are in place; {reason}"));
                error_line(page, explained.as_deref().unwrap_or(unexplained));
                run_hints(page, &session.directory, &dependencies.commands);
            }
            DependencyStatus::Skipped => {
                warning(page, "the package manager was not run");
                run_hints(page, &session.directory, &dependencies.commands);
            }
            _ => {}
        }
        if install.status() == InstallStatus::InstalledWithErrors && install.build.is_some() {
            error_line(page, "the registry is built, but some of its items would not work");
            hint(page, "the warnings say what mends them, and `wensity registry validate` tells when all is well");
        } else if install.status() == InstallStatus::InstalledWithErrors {
            error_line(page, "the change is made, but the code does not compile yet");
            // Only a compiler knows the props of another library.
            let judge = if install.action == "migrate" { "tsc --noEmit" } else { "wensity check" };
            hint(page, &format!("the warnings say what mends it, and `{judge}` tells when all is well"));
        }
        if install.status() == InstallStatus::InstalledWithConflicts {
            if install.action == "resolve" {
                error_line(page, "conflicts remain");
                hint(page, "run `wensity resolve` again, or edit the files marked `!`");
            } else {
                error_line(page, "your edits and the registry's changes conflict");
                hint(page, "settle them with `wensity resolve`, or go back with `wensity undo`");
            }
        }
    });
    if install.status() == InstallStatus::Installed { Exit::Done } else { Exit::Unfinished }
}

/// One line for each cause.
fn conflicts_in_short(page: &mut Page, conflicts: &[Conflict]) {
    let mut paths: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for conflict in conflicts {
        paths.entry(&conflict.message).or_default().push(&conflict.path);
    }
    for (message, paths) in paths {
        warning(page, &format!("`{}`: {message}", paths.join("`, `")));
    }
}

/// A first build writes a file for every item, so a long list is only counted.
fn built(
    page: &mut Page,
    session: &Session,
    files: &[PlannedFile],
    verb: &str,
    build: &BuildReport,
) {
    const MAX_FILES: usize = 20;
    if files.len() <= MAX_FILES || session.output.is_verbose() {
        steps(page, session, files, &[], &[]);
    } else {
        let deleted =
            Vec::from_iter(files.iter().filter(|it| it.action() == FileAction::Delete).cloned());
        let written = counted(files.len() - deleted.len(), "file");
        page.text("  ")
            .styled(GREEN.bold(), "+")
            .text(format!(" {written} in {}", build.output))
            .end();
        steps(page, session, &deleted, &[], &[]);
    }
    page.gap();
    if !files.is_empty() || session.output.is_verbose() {
        additions(page, verb, &build.additions, session.output.is_verbose());
    }
}

/// A migration that adopts components first only counts them.
fn adopted(page: &mut Page, action: &str, verb: &str, table: &AdoptionTable) {
    if action == "adopt" {
        adoption::table(page, table);
    } else {
        page.gap();
        adoption::counts(page, verb, table);
    }
}

/// Paths are from the project's folder, which a token or `--name` may put elsewhere.
fn name_other_project(page: &mut Page, session: &Session, root: &str) {
    if wensity_platform::files::canonical(&session.directory)
        .is_ok_and(|here| !here.starts_with(root))
    {
        page.styled(BOLD, format!("In {root}")).end();
    }
}

fn is_written(file: &PlannedFile) -> bool {
    file.action() != FileAction::Skip
}

fn steps(
    page: &mut Page,
    session: &Session,
    files: &[PlannedFile],
    conflicts: &[Conflict],
    commands: &[Command],
) {
    let conflicts_at = |file: &PlannedFile| {
        conflicts.iter().filter(|conflict| conflict.path == file.path).collect()
    };
    let mut rows: Vec<(&PlannedFile, Vec<&Conflict>)> =
        files.iter().map(|file| (file, conflicts_at(file))).collect();
    rows.retain(|(file, conflicts)| {
        session.output.is_verbose() || is_written(file) || !conflicts.is_empty()
    });
    let width = rows.iter().map(|(file, _)| file.path.chars().count()).max().unwrap_or(0) + 3;
    for (file, conflicts) in rows {
        let (style, mark) = match file.action() {
            _ if conflicts.iter().any(|conflict| conflict.markers) => (RED, "!"),
            FileAction::Create => (GREEN, "+"),
            FileAction::Delete => (RED, "-"),
            FileAction::Skip => (PLAIN, "="),
            _ => (YELLOW, "~"),
        };
        page.text("  ").styled(style.bold(), mark).text(" ").column(PLAIN, &file.path, width);
        if let ([conflict], FileAction::Skip) = (conflicts.as_slice(), file.action()) {
            page.styled(YELLOW, &conflict.message).end();
            conflict_places(page, &file.path, &conflict.places);
        } else {
            page.styled(DIM, file.reason()).end();
            diff_summary(page, "      ", &file.summary);
            for conflict in conflicts {
                page.text("      ").styled(YELLOW, &conflict.message).end();
                conflict_places(page, &file.path, &conflict.places);
            }
        }
    }
    for command in commands {
        page.text("  ")
            .styled(CYAN.bold(), "$ ")
            .text(command_line(&session.directory, command))
            .end();
    }
}

fn summary(page: &mut Page, install: &Install, files: &[PlannedFile], elapsed: Duration) {
    if install.replayed {
        return page
            .text("This plan already ran; showing the recorded result. Nothing was changed.")
            .end();
    }
    if let Some(table) = install
        .adoption
        .as_ref()
        .filter(|it| !it.files.is_empty() && install.record_only && install.action == "adopt")
    {
        return adoption::counts(page, "Adopted", table);
    }
    let requested: Vec<&PlannedItem> = install.items.iter().filter(|item| item.requested).collect();
    let names = match requested.len() {
        0..=MAX_NAMES => {
            requested.iter().map(|item| item.id.as_str()).collect::<Vec<_>>().join(", ")
        }
        count => counted(count, "item"),
    };
    let ran_manager =
        install.dependencies.as_ref().is_some_and(|it| it.status() == DependencyStatus::Installed);
    let has_changed = ran_manager || files.iter().any(is_written);
    let (verb, object) = match install.action.as_str() {
        "adopt" if !requested.is_empty() => ("Adopted", names),
        "remove" if !requested.is_empty() => ("Removed", names),
        "undo" if requested.is_empty() => ("Undid", "the last change".to_owned()),
        "undo" => ("Undid", format!("the last change, to {names}")),
        _ if !has_changed && install.record_only => {
            ("Updated", "the record of what is installed".to_owned())
        }
        _ if !has_changed && install.status() != InstallStatus::Installed => return,
        "resolve" if !has_changed => return page.text("No conflict to resolve").end(),
        _ if !has_changed => return page.text("Nothing to change").end(),
        "resolve" if !install.conflicts.is_empty() => ("Partly resolved", names),
        "resolve" => ("Resolved", names),
        "migrate" => ("Changed", counted(files.iter().filter(|it| is_written(it)).count(), "file")),
        "build" => {
            let build = install.build.clone().unwrap_or_default();
            ("Built", format!("{} into {}", counted(build.items as usize, "item"), build.output))
        }
        "registry init" => ("Listed", names),
        "registry add" => ("Recorded", names),
        "theme" => ("Set", "the theme".to_owned()),
        "mv" => ("Moved", names),
        "restore" => {
            ("Restored", counted(files.iter().filter(|it| is_written(it)).count(), "file"))
        }
        "add" => ("Added", names),
        "update" if requested.is_empty() => ("Updated", "the project".to_owned()),
        "update" => ("Updated", names),
        "setup" if requested.is_empty() => ("Set up", "the agent".to_owned()),
        _ if requested.is_empty() => ("Set up", "the project".to_owned()),
        _ => ("Set up", format!("the project with {names}")),
    };
    let time = match elapsed.as_millis() {
        milliseconds @ ..1000 => format!(" in {milliseconds} ms"),
        _ => format!(" in {:.1} s", elapsed.as_secs_f32()),
    };
    page.styled(GREEN.bold(), verb).text(" ").text(object).styled(DIM, time).end();
}

fn next_steps(page: &mut Page, session: &Session, install: &Install, commands: &[Command]) {
    let cd = change_directory(&session.directory, &install.project_root);
    let is_new_app =
        install.action == "init" && !session.directory.starts_with(&install.project_root);
    if let (true, Some(cd), Some(manager)) =
        (is_new_app, cd, commands.first().and_then(|command| command.argv.first()))
    {
        page.gap();
        page.block("  ", CYAN, &format!("{cd}\n{manager} run dev"));
    } else if let ("add" | "init", Some(next)) = (install.action.as_str(), &install.next_steps) {
        page.gap();
        page.block("  ", CYAN, import_of(&next.usage, &next.import_path));
    } else if let ("registry add", Some(first)) = (install.action.as_str(), install.items.first()) {
        page.gap();
        page.block("  ", CYAN, &format!("wensity list {}", first.id));
    } else if let ("setup", Some(next)) = (install.action.as_str(), &install.next_steps) {
        page.gap();
        page.block("  ", PLAIN, &next.usage);
    }
}

/// The statement of `usage` that imports the item. `wensity info` shows the whole example.
fn import_of<'a>(usage: &'a str, import_path: &str) -> &'a str {
    let Some(path_start) =
        usage.find(&format!("{import_path}\"")).filter(|_| !import_path.is_empty())
    else {
        return "";
    };
    let start = usage[..path_start].rfind("import ").unwrap_or(0);
    &usage[start..=path_start + import_path.len()]
}
