//! The environment variables that a client reads itself. The rest travel to the daemon with each request.
#![expect(clippy::disallowed_methods, reason = "this is where a client reads its own process")]

use std::collections::BTreeMap;
use std::io;
use std::path::PathBuf;

/// The directory of the daemon's socket and log.
pub const RUNTIME_DIR: &str = "WENSITY_RUNTIME_DIR";
/// Any value but `0` and `false` asks for a private daemon.
pub const NO_DAEMON: &str = "WENSITY_NO_DAEMON";
/// Set by CI services, where nothing should be left running.
pub const CI: &str = "CI";
/// The project of an MCP server that was started elsewhere.
pub const MCP_PROJECT_PATH: &str = "WENSITY_MCP_PROJECT_PATH";
/// The project of an MCP server whose host names no folder, and starts it outside any project.
pub const MCP_FALLBACK_PROJECT: &str = "WENSITY_MCP_FALLBACK_PROJECT";
/// The folder that Claude Code has open, which it tells each server.
pub const CLAUDE_PROJECT_DIR: &str = "CLAUDE_PROJECT_DIR";
/// `silent`, `error`, `warn`, `info` or `debug`.
pub const MCP_LOG_LEVEL: &str = "WENSITY_MCP_LOG_LEVEL";
pub const HOME: &str = "HOME";
/// The editor that `resolve` runs, and the one that it falls back on.
pub const VISUAL: &str = "VISUAL";
pub const EDITOR: &str = "EDITOR";
/// npm's settings that are turned off for the package manager, unless the caller has set them.
pub(crate) const NPM_REPORTS: [&str; 2] = ["npm_config_audit", "npm_config_fund"];

/// An empty variable counts as unset.
pub fn get(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}

pub fn current_dir() -> io::Result<PathBuf> {
    std::env::current_dir()
}

pub(crate) fn is_on(name: &str) -> bool {
    get(name).is_some_and(|value| value != "0" && !value.eq_ignore_ascii_case("false"))
}

/// All of it, since a registry's `${VAR}` may name any variable.
pub(crate) fn snapshot() -> BTreeMap<String, String> {
    let mut variables: BTreeMap<String, String> = std::env::vars_os()
        .filter_map(|(name, value)| Some((name.into_string().ok()?, value.into_string().ok()?)))
        .collect();
    if cfg!(windows) {
        // Names have no case there, and the daemon asks for `PATH` where Windows has `Path`.
        let upper_case = variables.iter().map(|(name, value)| (name.to_uppercase(), value.clone()));
        variables.extend(upper_case.collect::<Vec<_>>());
    }
    // An agent may strip `HOME`, and Windows has none; the user database still knows it.
    wensity_platform::glibc::use_built_in_name_lookup();
    if let Some(home) =
        std::env::home_dir().and_then(|home| home.into_os_string().into_string().ok())
    {
        variables.insert(HOME.to_owned(), home);
    }
    variables
}
