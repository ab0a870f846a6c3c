use wensity_platform::programs;
use wensity_proto::env;
use wensity_proto::runtime::sibling_executable;
use wensity_proto::v1::Failure;

use crate::output::Exit;
use crate::session::Session;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Passed on to `wensity-mcp`
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    arguments: Vec<String>,
}

/// Returns only if `wensity-mcp` could not take this process's place.
#[expect(clippy::disallowed_methods, reason = "the client becomes the shim")]
pub(crate) fn run(args: Args, session: &Session) -> Result<Exit, Failure> {
    let error = sibling_executable("wensity-mcp").map_or_else(std::convert::identity, |shim| {
        let mut command = std::process::Command::new(shim);
        if session.client.is_private() {
            command.env(env::NO_DAEMON, "1");
        }
        programs::become_program(command.args(args.arguments).current_dir(&session.directory))
    });
    Err(Failure::internal(format!("cannot start `wensity-mcp`: {error}"))
        .hint("`wensity-mcp` must be in the same folder as `wensity`; install them again"))
}
