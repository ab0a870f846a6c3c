use wensity_planner::Dependencies;
use wensity_project::Location;
use wensity_proto::v1::{
    ChangeOptions, Command, CommandOutcome, DependencyStatus, InstalledDependencies, server_message,
};

use super::diagnosis::{self, Diagnosis};
use super::report;
use crate::call::Call;
use crate::locks::Held;

/// Has the client run the package manager. The caller still holds the project's lock.
pub(super) async fn install(
    call: &Call,
    held: &Held,
    location: &Location,
    planned: &Dependencies,
    options: &ChangeOptions,
) -> InstalledDependencies {
    let commands: Vec<_> = planned.commands.iter().map(report::command).collect();
    let ending = |status: DependencyStatus, commands| InstalledDependencies {
        status: status.into(),
        commands,
        ..InstalledDependencies::default()
    };
    if commands.is_empty() {
        return ending(DependencyStatus::NotRequired, commands);
    }
    if options.skip_dependencies {
        return ending(DependencyStatus::Skipped, commands);
    }
    let mut result = ending(DependencyStatus::Installed, commands.clone());
    for (position, command) in commands.iter().enumerate() {
        pass_on_lock(call, held, command).await;
        let outcome = match call.run(command.clone()).await {
            Some(outcome) if outcome.success => continue,
            Some(outcome) => outcome,
            None => CommandOutcome {
                output_tail: "the client went away before the package manager had finished"
                    .to_owned(),
                ..CommandOutcome::default()
            },
        };
        let Diagnosis { reason, remedy, has_installed } =
            diagnosis::of(call, location, planned, &commands[position..], &outcome).await;
        let output_tail = Some(outcome.output_tail);
        result = InstalledDependencies {
            reason,
            output_tail,
            ..ending(DependencyStatus::Failed, remedy)
        };
        if !has_installed {
            break;
        }
    }
    result
}

/// Has the command hold a lock of its own, which lasts if the client is killed. Where the lock's file cannot be
/// made, the command still runs under the daemon's lock.
async fn pass_on_lock(call: &Call, held: &Held, command: &Command) {
    let line = command.shell_line();
    let umask = call.caller.umask;
    if let Ok(file) = held.with(move |lock| lock.prepare_command(&line, umask)).await {
        call.send(server_message::Kind::CommandLock(file.into()));
    }
}
