//! The `wensity` command line: arguments in, rendering out. The daemon does the work.

mod args;
mod commands;
mod editor;
mod help;
mod output;
mod picker;
mod render;
mod session;
mod terminal;

use std::process::ExitCode;

use clap::Parser;
use wensity_proto::v1::Failure;

use crate::args::Cli;
use crate::output::{Exit, Output};
use crate::session::Session;

pub fn main() -> ExitCode {
    let cli = match Cli::try_parse() {
        Ok(cli) => cli,
        Err(error) => {
            return wrong_usage(&help::command().try_get_matches().err().unwrap_or(error)).into();
        }
    };
    let output = Output::new(&cli.global);
    let exit = match tokio::runtime::Builder::new_current_thread().enable_all().build() {
        Ok(runtime) => {
            let exit = runtime.block_on(run(cli, output));
            // On Windows, a thread may still be reading a pipe that a helper of git keeps open.
            runtime.shutdown_background();
            exit
        }
        Err(error) => Err(Failure::internal(format!("cannot start: {error}"))),
    };
    exit.unwrap_or_else(|failure| output.failure(&failure)).into()
}

async fn run(cli: Cli, output: Output) -> Result<Exit, Failure> {
    let session = Session::new(&cli.global, output)?;
    let exit = cli.command.run(&session).await;
    session.client.close().await;
    exit
}

fn wrong_usage(error: &clap::Error) -> Exit {
    if !error.use_stderr() || !std::env::args_os().any(|argument| argument == "--json") {
        error.exit();
    }
    let text = error.render().to_string();
    let reason = text.split("\n\n").next().unwrap_or_default().trim_start_matches("error: ");
    let message = reason.split_whitespace().collect::<Vec<_>>().join(" ");
    Output::JSON.failure(&Failure::invalid_input(message).hint("see `wensity --help`"));
    Exit::Usage
}
