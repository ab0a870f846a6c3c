//! One file a command, or a small family of them.

mod add;
mod apply;
mod auth;
mod check;
mod completions;
mod conventions;
mod daemon;
mod diff;
mod doctor;
mod hub;
mod info;
mod init;
mod inspect;
mod list;
mod log;
mod maintain;
mod mcp;
mod migrate;
mod outdated;
mod publish;
mod recover;
mod resolve;
mod search;
mod setup;
mod stats;
mod status;
mod theme;
mod view;

use clap::Subcommand;
use wensity_proto::v1::Failure;

use crate::output::Exit;
use crate::session::Session;

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Set up a project, or create an app from a template
    Init(init::Args),
    /// Install components, with what they depend on
    #[command(visible_alias = "install")]
    Add(add::Args),
    /// Apply a preset, or run a plan recorded by --dry-run or by an agent
    Apply(apply::Args),
    /// Change the style, the icons, the base colour or a library, keeping your edits
    Migrate(migrate::Args),
    /// Print an item's files
    View(view::Args),
    /// Roll back or finish a write that a crash interrupted
    Recover(recover::Args),
    /// List what the registries offer
    List(list::Args),
    /// Find components by need or by name
    Search(search::Args),
    /// Show an item's props, usage and dependencies
    Info(info::Args),
    /// Show how UI code is written in this project
    Conventions(conventions::Args),
    /// Show the framework, folders and settings that wensity has found
    Inspect,
    /// Show which installed items you have edited
    Status(status::Args),
    /// Find what keeps your components from building or looking right, offline
    Check,
    /// List the installed items that their registries have changed
    Outdated(outdated::Args),
    /// Show your edits to installed items, or what their registries changed
    Diff(diff::Args),
    /// Bring installed items up to date, keeping your edits
    Update(maintain::Update),
    /// Settle the conflicts that an update left in your files
    Resolve(resolve::Args),
    /// Remove installed items, with the dependencies and CSS that only they need
    Remove(maintain::Remove),
    /// Move or rename an installed file, with its record and every import of it
    Mv(maintain::Move),
    /// Bring back a file that is missing, or that a change replaced
    Restore(maintain::Restore),
    /// Record components that another tool installed, changing none of them
    Adopt(maintain::Adopt),
    /// Revert the last change; again goes further back
    Undo(maintain::Undo),
    /// List the changes made here, and who made each
    Log,
    /// Write, check or add a registry
    #[command(subcommand)]
    Registry(publish::Command),
    /// Turn a registry.json into the files that a web server serves
    Build(publish::Build),
    /// Check a token and save it
    Login(auth::Login),
    /// Forget a saved token
    Logout(auth::Registry),
    /// Say whether a registry accepts this machine's token
    Whoami(auth::Registry),
    /// Let this project's settings for a registry send your environment variables to it
    Trust(auth::Trust),
    /// Configure a coding agent to use wensity
    Setup(setup::Args),
    /// Check the daemon, the project, registries, agents and the hub, changing nothing
    Doctor(doctor::Args),
    /// Show, check, set or export the project's design tokens
    #[command(subcommand)]
    Theme(theme::Command),
    /// Start, stop or ask about the hub that links running pages to agents
    #[command(subcommand)]
    Hub(hub::Command),
    /// Tell the hub which folder keeps a project's history
    Register(hub::RegisterArgs),
    /// Make the hub forget a project, leaving its history in its folder
    Unregister(hub::UnregisterArgs),
    /// Show the fixes that the browser has verified, and what they saved
    Stats(stats::Args),
    /// Start, stop or ask about the background daemon
    #[command(subcommand)]
    Daemon(daemon::Command),
    /// Serve coding agents over MCP on stdin and stdout
    Mcp(mcp::Args),
    /// Print the completion script for a shell
    Completions(completions::Args),
    #[command(hide = true)]
    ManPages,
}

impl Command {
    pub(crate) async fn run(self, session: &Session) -> Result<Exit, Failure> {
        match self {
            Self::Init(args) => init::run(args, session).await,
            Self::Add(args) => add::run(args, session).await,
            Self::Apply(args) => apply::run(args, session).await,
            Self::Migrate(args) => migrate::run(args, session).await,
            Self::View(args) => view::run(args, session).await,
            Self::Recover(args) => recover::run(args, session).await,
            Self::List(args) => list::run(args, session).await,
            Self::Search(args) => search::run(args, session).await,
            Self::Conventions(args) => conventions::run(args, session).await,
            Self::Info(args) => info::run(args, session).await,
            Self::Inspect => inspect::run(session).await,
            Self::Status(args) => status::run(args, session).await,
            Self::Check => check::run(session).await,
            Self::Outdated(args) => outdated::run(args, session).await,
            Self::Diff(args) => diff::run(args, session).await,
            Self::Update(args) => maintain::update(args, session).await,
            Self::Resolve(args) => resolve::run(args, session).await,
            Self::Remove(args) => maintain::remove(args, session).await,
            Self::Mv(args) => maintain::move_item(args, session).await,
            Self::Restore(args) => maintain::restore(args, session).await,
            Self::Adopt(args) => maintain::adopt(args, session).await,
            Self::Undo(args) => maintain::undo(args, session).await,
            Self::Log => log::run(session).await,
            Self::Registry(command) => publish::run(command, session).await,
            Self::Build(args) => publish::build(args, session).await,
            Self::Login(args) => auth::login(args, session).await,
            Self::Logout(args) => auth::logout(args, session).await,
            Self::Whoami(args) => auth::whoami(args, session).await,
            Self::Trust(args) => auth::trust(args, session).await,
            Self::Setup(args) => setup::run(args, session).await,
            Self::Doctor(args) => doctor::run(args, session).await,
            Self::Theme(command) => theme::run(command, session).await,
            Self::Hub(command) => hub::run(command, session).await,
            Self::Register(args) => hub::register(args, session).await,
            Self::Unregister(args) => hub::unregister(args, session).await,
            Self::Stats(args) => stats::run(args, session).await,
            Self::Daemon(command) => daemon::run(command, session).await,
            Self::Mcp(args) => mcp::run(args, session),
            Self::Completions(args) => completions::run(args, session.output),
            Self::ManPages => completions::man_pages(),
        }
    }
}
