use clap::{Subcommand, ValueHint};
use wensity_proto::v1::{
    AddRegistriesRequest, BuildRequest, Failure, InitRegistryRequest, RegistryReport,
    ValidateRegistryRequest,
};

use crate::args::ChangeFlags;
use crate::output::Exit;
use crate::render::{self, BOLD, GREEN, Page, RED, counted};
use crate::session::Session;

#[derive(clap::Args)]
pub(crate) struct Build {
    /// The registry.json, or its folder [default: ./registry.json]
    #[arg(value_hint = ValueHint::AnyPath)]
    registry: Option<String>,
    /// The folder for the built files [default: ./public/r]
    #[arg(short, long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    output: Option<String>,
    #[command(flatten)]
    change: ChangeFlags,
}

#[derive(Subcommand)]
pub(crate) enum Command {
    /// List a folder's components in registry.json
    Init {
        /// The folder [default: the project's components]
        #[arg(value_name = "DIR", value_hint = ValueHint::DirPath)]
        folder: Option<String>,
        /// The name of a new registry, which is its usual namespace too [default: the package's]
        #[arg(long)]
        name: Option<String>,
        /// The homepage of a new registry [default: the package's]
        #[arg(long, value_name = "URL")]
        homepage: Option<String>,
        #[command(flatten)]
        change: ChangeFlags,
    },
    /// Report every fault of a registry's sources
    Validate {
        /// A registry.json or its folder, `owner/repo`, `git+URL` or a namespace [default: ./registry.json]
        #[arg(value_hint = ValueHint::AnyPath)]
        registry: Option<String>,
    },
    /// Give a registry a namespace in this project
    Add {
        /// ADDRESS is a URL with the item's place in it, `git+URL[#ref]`, `owner/repo[#ref]` or a folder; without one, shadcn's directory is asked
        #[arg(value_name = "@NS[=ADDRESS]", required = true)]
        registries: Vec<String>,
        /// Replace a namespace that the project has already
        #[arg(short, long)]
        overwrite: bool,
        #[command(flatten)]
        change: ChangeFlags,
    },
}

pub(crate) async fn build(
    Build { registry, output, mut change }: Build,
    session: &Session,
) -> Result<Exit, Failure> {
    // A build has no question to ask, and looking for one would plan it twice.
    change.yes = true;
    session.change(&change, BuildRequest { options: change.options(), registry, output }).await
}

pub(crate) async fn run(command: Command, session: &Session) -> Result<Exit, Failure> {
    match command {
        Command::Init { folder, name, homepage, change } => {
            session
                .change(
                    &change,
                    InitRegistryRequest { options: change.options(), folder, name, homepage },
                )
                .await
        }
        Command::Add { registries, overwrite, change } => {
            session
                .change(
                    &change,
                    AddRegistriesRequest { options: change.options(), registries, overwrite },
                )
                .await
        }
        Command::Validate { registry } => {
            let report = session.call(ValidateRegistryRequest { registry }).await?;
            session.output.data(&report, |page| draw(page, &report, session.output.is_verbose()));
            Ok(if report.faults.is_empty() { Exit::Done } else { Exit::Failed })
        }
    }
}

/// Each fault starts with `path:line:`, which editors and CI link. Those with one remedy share its hint.
fn draw(page: &mut Page, report: &RegistryReport, is_verbose: bool) {
    for group in report.faults.chunk_by(|one, other| one.hint == other.hint) {
        for fault in group {
            page.styled(BOLD, format!("{}:{}:", fault.path, fault.line))
                .text(" ")
                .text(&fault.message)
                .end();
        }
        render::hint(page, &group[0].hint);
        page.gap();
    }
    if report.faults.is_empty() {
        render::additions(page, "A build or an install adds", &report.additions, is_verbose);
    }
    match report.faults.len() {
        0 => page.styled(GREEN.bold(), "No faults"),
        count => page.styled(RED.bold(), counted(count, "fault")),
    };
    page.text(format!(" in {}", counted(report.items as usize, "item"))).end();
}
