use std::path::Path;

use wensity_proto::v1::{
    Failure, HubStatus, HubStatusRequest, HubStopRequest, RegisterRequest, UnregisterRequest,
};

use crate::output::Exit;
use crate::render::{self, Page};
use crate::session::Session;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Start the hub; an agent's hub tools do this by themselves
    Start,
    /// List the projects, their pages and their agents, without starting the hub
    Status,
    /// Stop the hub; the history of registered projects is kept
    Stop,
}

#[derive(clap::Args)]
pub(crate) struct RegisterArgs {
    /// The `projectId` given to `<Devtools>`
    #[arg(long, value_name = "ID")]
    project: String,
    /// The folder that keeps its history; the project's unless given
    #[arg(long, value_name = "DIR")]
    root: Option<String>,
}

#[derive(clap::Args)]
pub(crate) struct UnregisterArgs {
    /// The id that it was registered under
    #[arg(long, value_name = "ID")]
    project: String,
}

pub(crate) async fn run(command: Command, session: &Session) -> Result<Exit, Failure> {
    let status = match command {
        Command::Start => session.client.start_shared_hub().await?,
        Command::Status => session.client.call_hub(&session.directory, HubStatusRequest {}).await?,
        Command::Stop => return stop(session).await,
    };
    session.output.data(&status, |page| draw(page, &status));
    session.output.warnings(&status.warnings);
    Ok(Exit::Done)
}

pub(crate) async fn register(args: RegisterArgs, session: &Session) -> Result<Exit, Failure> {
    let registration = session
        .call(RegisterRequest { project_id: args.project, root: args.root.unwrap_or_default() })
        .await?;
    session.output.data(&registration, |page| {
        page.text(format!("Registered `{}` at {}", registration.project_id, registration.root))
            .end();
        if let Some(previous) = &registration.previous_root {
            page.text(format!("It was at {previous}")).end();
        }
    });
    Ok(Exit::Done)
}

pub(crate) async fn unregister(args: UnregisterArgs, session: &Session) -> Result<Exit, Failure> {
    let ended = session.call(UnregisterRequest { project_id: args.project }).await?;
    session.output.data(&ended, |page| {
        page.text(format!(
            "Unregistered `{}`; its history stays in {}",
            ended.project_id, ended.root
        ))
        .end();
    });
    Ok(Exit::Done)
}

async fn stop(session: &Session) -> Result<Exit, Failure> {
    let stopped = session
        .client
        .call_running_hub(Path::new("/"), HubStopRequest {})
        .await?
        .unwrap_or_default();
    let text = if stopped.was_running { "Stopped the hub" } else { "The hub is not running" };
    session.output.data(&stopped, |page| page.text(text).end());
    Ok(Exit::Done)
}

fn draw(page: &mut Page, status: &HubStatus) {
    if status.running {
        page.text(format!("The hub is listening on {}", status.url)).end();
    } else {
        page.text("The hub is not running").end();
    }
    for project in &status.projects {
        page.gap();
        page.field("Project", &project.project_id);
        page.field("Folder", project.root.as_deref().unwrap_or("not registered"));
        let issues = render::counted(project.issue_count as usize, "issue");
        page.field(
            "Page",
            if project.active {
                format!("{}, {issues}", project.page_url())
            } else {
                "none open".into()
            },
        );
        page.field("Agent", &project.agent_state);
    }
}
