use wensity_proto::v1::{Failure, SetupRequest};

use crate::args::ChangeFlags;
use crate::output::Exit;
use crate::session::Session;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The coding agent to configure
    #[arg(long, value_parser = ["claude-code", "cursor", "vscode", "codex", "windsurf", "opencode"])]
    agent: String,
    /// Also install the browser widget, and give the agent the hub's tools
    #[arg(long)]
    devtools: bool,
    /// With --devtools, the project's id in the hub; the name in package.json unless given
    #[arg(long, value_name = "ID")]
    project: Option<String>,
    /// Replace another program's server called `wensity`, and an edited widget
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    change: ChangeFlags,
}

pub(crate) async fn run(args: Args, session: &Session) -> Result<Exit, Failure> {
    let Args { agent, devtools, project: project_id, force, change } = args;
    session
        .change(
            &change,
            SetupRequest { options: change.options(), agent, project_id, devtools, force },
        )
        .await
}
