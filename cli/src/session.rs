//! What every command has at hand.

use std::path::PathBuf;
use std::time::Instant;

use wensity_proto::v1::change_result::Outcome;
use wensity_proto::v1::{ChangeResult, ClientKind, Failure};
use wensity_proto::{Client, Mode, Operation, env};

use crate::args::{ChangeFlags, Global};
use crate::output::{Exit, Output};
use crate::render;
use crate::terminal::Terminal;

pub(crate) struct Session {
    pub client: Client,
    pub output: Output,
    pub directory: PathBuf,
    pub started: Instant,
}

impl Session {
    pub(crate) fn new(global: &Global, output: Output) -> Result<Self, Failure> {
        let directory = global
            .cwd
            .as_ref()
            .map_or_else(env::current_dir, std::path::absolute)
            .map_err(|error| {
                Failure::project_not_found(format!("cannot tell the working directory: {error}"))
                    .hint("change into the project again, or name it with `--cwd`")
            })?;
        let mode = if global.no_daemon { Mode::Private } else { Mode::from_env() };
        Ok(Self {
            client: Client::new(ClientKind::Cli, mode),
            output,
            directory,
            started: Instant::now(),
        })
    }

    pub(crate) async fn call<O: Operation>(&self, operation: O) -> Result<O::Output, Failure> {
        self.client.call(&self.directory, operation, &mut Terminal::new(self.output)).await
    }

    /// Runs an operation that changes the project, and reports its plan or its result.
    pub(crate) async fn change<O>(&self, flags: &ChangeFlags, operation: O) -> Result<Exit, Failure>
    where
        O: Operation<Output = ChangeResult>,
    {
        self.report(self.call_change(flags, operation).await?)
    }

    pub(crate) async fn call_change(
        &self,
        flags: &ChangeFlags,
        operation: impl Operation<Output = ChangeResult>,
    ) -> Result<ChangeResult, Failure> {
        let mut terminal = Terminal::new(self.output);
        if flags.yes {
            terminal.never_prompt();
        }
        self.client.call(&self.directory, operation, &mut terminal).await
    }

    pub(crate) fn report(&self, result: ChangeResult) -> Result<Exit, Failure> {
        match result.outcome {
            Some(Outcome::Plan(plan)) => Ok(render::report_plan(self, &plan)),
            Some(Outcome::Install(install)) => Ok(render::report_install(self, &install)),
            None => Err(Failure::internal("`wensityd` answered with neither a plan nor a result")),
        }
    }
}
