//! The flags that several commands share.

use std::path::PathBuf;

use clap::{Args, ColorChoice, Parser};
use wensity_proto::v1::ChangeOptions;

use crate::commands::Command;

/// Install React and Tailwind components, and keep them up to date without losing your edits
#[derive(Parser)]
#[command(name = "wensity", version)]
pub(crate) struct Cli {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub global: Global,
}

#[derive(Args)]
#[command(next_help_heading = "Global options")]
pub(crate) struct Global {
    /// Run as if started in DIR
    #[arg(short, long, global = true, value_name = "DIR", value_hint = clap::ValueHint::DirPath)]
    pub cwd: Option<PathBuf>,
    /// Print exactly one JSON object, for failures too
    #[arg(long, global = true)]
    pub json: bool,
    /// Use a private daemon that ends with this command
    #[arg(long, global = true)]
    pub no_daemon: bool,
    /// Print no progress, and of a change only what needs attention
    #[arg(short, long, global = true, conflicts_with = "verbose")]
    pub quiet: bool,
    /// Print each step, unchanged files and passing checks too
    #[arg(short, long, global = true)]
    pub verbose: bool,
    /// When to use colour
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto")]
    pub color: ColorChoice,
}

/// For a command that adopts components.
#[derive(Args)]
#[command(about = None, long_about = None)]
pub(crate) struct HistoryFlags {
    /// The registry's git repository, in which each file's version is looked for
    #[arg(long, value_name = "URL_OR_PATH", value_hint = clap::ValueHint::DirPath)]
    pub history: Option<String>,
    /// Read no git history; fixes from before today will not arrive
    #[arg(long, conflicts_with = "history")]
    pub no_history: bool,
}

/// What every command that changes a project takes.
#[derive(Args)]
#[command(next_help_heading = "Change options", about = None, long_about = None)]
pub(crate) struct ChangeFlags {
    /// Show the plan and write nothing
    #[arg(long)]
    dry_run: bool,
    /// Show the plan with each file's diff, and write nothing
    #[arg(long)]
    diff: bool,
    /// Do not run the package manager
    #[arg(long)]
    no_install: bool,
    /// Queue behind another install in this project, instead of failing
    #[arg(long)]
    wait: bool,
    /// Accept files and packages that run by themselves, such as CI workflows and git specs
    #[arg(long)]
    allow_unsafe: bool,
    /// Never prompt; implies neither --overwrite nor --allow-unsafe
    #[arg(short, long)]
    pub yes: bool,
}

impl ChangeFlags {
    pub(crate) fn options(&self) -> Option<ChangeOptions> {
        Some(ChangeOptions {
            dry_run: self.dry_run || self.diff,
            diff: self.diff,
            skip_dependencies: self.no_install,
            wait: self.wait,
            allow_unsafe: self.allow_unsafe,
        })
    }
}
