use wensity_planner::Dependencies;
use wensity_proto::v1::{
    ChangeOptions, Command, DependencyStatus, InstalledDependencies, server_message,
};

use super::report;
use crate::call::Call;
use crate::locks::Held;

/// Has the client run the package manager. The caller still holds the project's lock.
pub(super) async fn install(
    call: &Call,
    held: &Held,
    planned: &Dependencies,
    options: &ChangeOptions,
) -> InstalledDependencies {
    let commands: Vec<_> = planned.commands.iter().map(report::command).collect();
    let ending = |status: DependencyStatus, commands, output_tail| InstalledDependencies {
        status: status.into(),
        commands,
        output_tail,
    };
    if commands.is_empty() {
        return ending(DependencyStatus::NotRequired, commands, None);
    }
    if options.skip_dependencies {
        return ending(DependencyStatus::Skipped, commands, None);
    }
    for (done, command) in commands.iter().enumerate() {
        pass_on_lock(call, held, command).await;
        let output_tail = match call.run(command.clone()).await {
            Some(outcome) if outcome.success => continue,
            Some(outcome) => outcome.output_tail,
            None => "the client went away before the package manager had finished".to_owned(),
        };
        return ending(DependencyStatus::Failed, commands[done..].to_vec(), Some(output_tail));
    }
    ending(DependencyStatus::Installed, commands, None)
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
