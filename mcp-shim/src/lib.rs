//! The stdio MCP server: tool calls in, labelled and capped results out. The daemon does the work.

mod condense;
mod defuse;
mod log;
mod project_path;
mod resources;
mod result;
mod server;
mod tool;
mod tool_call;
mod tools;
mod truncate;

use std::process::ExitCode;

use clap::Parser;
use rmcp::ServiceExt;
use rmcp::service::ServerInitializeError;
use serde_json::json;

use crate::log::Level;
use crate::server::Server;
use crate::tool::Tool;

/// Serve wensity's tools to a coding agent, over MCP on stdin and stdout
#[derive(Parser)]
#[command(name = "wensity-mcp", version, disable_version_flag = true)]
struct Args {
    /// Add the tools of the browser hub, which link a running page to the agent
    #[arg(long)]
    hub: bool,
    /// Print version
    #[arg(short = 'v', short_alias = 'V', long, action = clap::ArgAction::Version)]
    version: (),
}

pub fn main() -> ExitCode {
    let Args { hub, version: () } = Args::parse();
    let tools = tools::installer()
        .into_iter()
        .chain(hub.then(tools::hub::all).into_iter().flatten())
        .collect();
    let Ok(runtime) = tokio::runtime::Builder::new_current_thread().enable_all().build() else {
        log::write(Level::Error, "cannot start", json!({}));
        return ExitCode::FAILURE;
    };
    let exit = runtime.block_on(serve(tools));
    // A read of stdin cannot be cancelled, so the runtime is not waited for.
    runtime.shutdown_background();
    exit
}

async fn serve(tools: Vec<Tool>) -> ExitCode {
    match Server::new(tools).serve(rmcp::transport::stdio()).await {
        Ok(service) => service.waiting().await.map_or(ExitCode::FAILURE, |_| ExitCode::SUCCESS),
        Err(ServerInitializeError::ConnectionClosed(_)) => ExitCode::SUCCESS,
        // The error's own text quotes the message that it could not use.
        Err(_) => {
            log::write(Level::Error, "the host did not open with `initialize`", json!({}));
            ExitCode::FAILURE
        }
    }
}
