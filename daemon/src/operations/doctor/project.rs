use wensity_base::Result;
use wensity_planner::Context;
use wensity_project::record::StoredRecord;
use wensity_project::{Draft, Installer, Project};
use wensity_proto::v1::CheckLevel::{Fail, Warn};

use super::Findings;

pub(super) fn check(context: &Context<'_>) -> Findings {
    let mut findings = Findings::default();
    let location = context.location;
    let draft = Draft::new(context.files, location);
    match Project::read(&draft, &location.dir) {
        Ok(project) => {
            let what = format!("{}: {}", location.dir, project.framework.name());
            match project.tailwind {
                Some(major) => findings.pass("project", format!("{what}, Tailwind v{major}")),
                None => findings.problem(
                    "project",
                    Warn,
                    format!("{what}, no Tailwind"),
                    "set up Tailwind, which components need",
                ),
            }
            packages(context, &draft, &mut findings)
                .unwrap_or_else(|error| findings.error("package_manager", Fail, &error));
        }
        Err(error) => findings.error("project", Fail, &error),
    }
    match StoredRecord::read(&draft) {
        Ok(stored) => findings.pass(
            "lockfile",
            format!("items installed: {}", stored.record.items(&location.key()).len()),
        ),
        Err(error) => findings.error("lockfile", Fail, &error),
    }
    // What keeps this from being worked out has a check of its own.
    if let Ok(advice) = wensity_planner::advise(context) {
        let checks = [
            ("untracked", advice.untracked),
            ("versions", advice.unknown_versions),
            ("style", advice.old_style),
        ];
        for (id, advice) in checks {
            if let Some(advice) = advice {
                findings.problem(id, Warn, advice.message, advice.hint);
            }
        }
    }
    if let Err(error) = wensity_journal::check_no_command_runs(&location.root) {
        findings.error("lock", Warn, &error);
    }
    // Telling a crash from a write in progress would take the lock, and this only reads.
    if wensity_journal::has_journal(&location.root) {
        findings.problem(
            "journal",
            Fail,
            "a write was interrupted, or is running now",
            "run `wensity recover`",
        );
    } else {
        findings.pass("journal", "no write is pending");
    }
    findings
}

fn packages(context: &Context<'_>, draft: &Draft<'_>, findings: &mut Findings) -> Result<()> {
    let name = Installer::detect(draft, context.user_agent)?.name();
    if context.files.has_program(name) {
        findings.pass("package_manager", format!("{name} is on the PATH"));
    } else {
        let message = format!("this project uses {name}, which is not on the PATH");
        findings.problem("package_manager", Fail, message, format!("install {name}"));
    }
    // What keeps this from being worked out has a check of its own.
    if let Ok(missing) = wensity_planner::missing_packages(context)
        && !missing.packages.is_empty()
    {
        let message = format!("installed items need {}", missing.packages.join(", "));
        findings.problem(
            "packages",
            Warn,
            message,
            "run `wensity status` for the command that adds the missing packages",
        );
    }
    Ok(())
}
