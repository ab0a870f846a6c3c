//! What a package installs beside the binaries, made from the definition of the command line.

use std::collections::BTreeMap;

use clap::CommandFactory;
use clap_complete::Shell;
use serde_json::json;
use wensity_proto::v1::Failure;

use crate::args::Cli;
use crate::output::{Exit, Output};
use crate::render::PLAIN;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The shell that will read the script
    shell: Shell,
}

pub(crate) fn run(Args { shell }: Args, output: Output) -> Result<Exit, Failure> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "wensity", &mut script);
    let script = String::from_utf8_lossy(&script);
    let result = json!({ "shell": shell.to_string(), "script": script });
    output.data(&result, |page| page.block("", PLAIN, &script));
    Ok(Exit::Done)
}

/// Prints `pages`, an object from each file's name to its roff.
pub(crate) fn man_pages() -> Result<Exit, Failure> {
    let mut root = Cli::command().disable_help_subcommand(true);
    root.build();
    let mut pending = vec![&root];
    let mut pages = BTreeMap::new();
    while let Some(command) = pending.pop() {
        pending.extend(command.get_subcommands().filter(|command| !command.is_hide_set()));
        let page = clap_mangen::Man::new(command.clone())
            .source(format!("wensity {}", wensity_proto::VERSION));
        let mut roff = Vec::new();
        page.render(&mut roff).map_err(|error| Failure::internal(error.to_string()))?;
        pages.insert(page.get_filename(), String::from_utf8_lossy(&roff).into_owned());
    }
    Output::JSON.data(&json!({ "pages": pages }), |_| {});
    Ok(Exit::Done)
}
