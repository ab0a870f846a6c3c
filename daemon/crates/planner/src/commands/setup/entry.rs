//! The entry that starts `wensity-mcp`, and how it joins what a config file already says.

use camino::Utf8Path;
use indexmap::IndexSet;
use serde_json::{Value, json};
use wensity_base::Result;
use wensity_project::Draft;

use super::{Host, HostSetup};

const SHIM: &str = "wensity-mcp";
pub const NPM_PACKAGE: &str = "wensity-rs";
const HUB_FLAG: &str = "--hub";
const PROJECT_PATH: &str = "WENSITY_MCP_PROJECT_PATH";
pub const HUB_PORT: &str = "WENSITY_HUB_PORT";
const TOOLS: [&str; 7] = ["node", "npm", "pnpm", "yarn", "bun", "deno", "git"];
const FALLBACK_PROJECT: &str = "WENSITY_MCP_FALLBACK_PROJECT";
const SYSTEM_FOLDERS: &str =
    if cfg!(windows) { r"C:\Windows\System32" } else { "/usr/local/bin:/usr/bin:/bin" };
const PATH_SEPARATOR: &str = if cfg!(windows) { ";" } else { ":" };
/// What follows the name of a program, as Node and the package managers install it.
const PROGRAM_ENDINGS: &[&str] = if cfg!(windows) { &[".exe", ".cmd"] } else { &[""] };
/// Codex gives a server little more than `HOME` and `PATH`, and the variables that its entry names.
const FORWARDED: &[&str] = &[
    "WENSITY_TOKEN",
    "WENSITY_API_URL",
    "WENSITY_CONFIG_HOME",
    "WENSITY_CREDENTIALS_FILE",
    "WENSITY_RUNTIME_DIR",
    "WENSITY_NO_DAEMON",
    "WENSITY_MCP_TIMEOUT_MS",
    "WENSITY_MCP_CACHE_TTL_MS",
    "WENSITY_MCP_LOG_LEVEL",
    "WENSITY_HUB_PORT",
    "WENSITY_HUB_ALLOWED_ORIGINS",
    "REGISTRY_URL",
    "GH_TOKEN",
    "GITHUB_TOKEN",
    "XDG_CONFIG_HOME",
    "XDG_CACHE_HOME",
    "SSH_AUTH_SOCK",
    "NODE_EXTRA_CA_CERTS",
    "SSL_CERT_FILE",
    "HTTPS_PROXY",
    "https_proxy",
    "HTTP_PROXY",
    "http_proxy",
    "ALL_PROXY",
    "all_proxy",
    "NO_PROXY",
    "no_proxy",
];
/// Codex's own limit is 60 s, which a package manager often passes.
const TOOL_TIMEOUT_SECONDS: u32 = 900;

pub(super) struct Edited {
    pub text: String,
    /// The new entry takes the place of another program's entry of the same name.
    pub displaces: bool,
}

/// Whether `entry` starts some copy of this program.
pub fn starts_wensity(entry: &Value) -> bool {
    shim_arguments(entry).is_some()
}

/// What `entry` passes to the shim, which it starts by itself, as `wensity mcp`, or through a package runner.
fn shim_arguments(entry: &Value) -> Option<&[Value]> {
    let args = entry["args"].as_array().map_or(&[][..], Vec::as_slice);
    let is_our_package =
        |arg: &Value| arg.as_str().and_then(|it| it.split('@').next()) == Some(NPM_PACKAGE);
    // A config that is shared with a team may have been written on the other system.
    let file = entry["command"].as_str()?.rsplit(['/', '\\']).next()?;
    match file.trim_end_matches(".exe").trim_end_matches(".cmd") {
        SHIM => Some(args),
        program
            if program == "wensity"
                || program == NPM_PACKAGE
                || args.iter().any(is_our_package) =>
        {
            Some(&args[args.iter().position(|arg| arg == "mcp" || arg == SHIM)? + 1..])
        }
        _ => None,
    }
}

pub fn offers_hub(entry: &Value) -> bool {
    entry["args"].as_array().is_some_and(|args| args.iter().any(|arg| arg == HUB_FLAG))
}

/// An entry of ours is changed key by key, so that the user's own keys and comments in it stay.
pub(super) fn edit(draft: &Draft<'_>, file: &Utf8Path, options: &HostSetup) -> Result<Edited> {
    let host = options.host;
    let shown = draft.shown(file);
    let mut text = draft.text(file)?.unwrap_or_default();
    let old = host.entry(draft, file)?;
    if !starts_wensity(&old) {
        let new = host.native(&wanted(draft, &Value::Null, options));
        return Ok(Edited { text: host.set(&shown, &text, &[], &new)?, displaces: !old.is_null() });
    }
    let new = host.native(&wanted(draft, &old, options));
    let old = host.native(&old);
    for (key, value) in new.as_object().into_iter().flatten() {
        let settings = match value.as_object() {
            Some(variables) => {
                variables.iter().map(|(name, it)| (vec![&**key, name], it)).collect()
            }
            None => vec![(vec![&**key], value)],
        };
        for (keys, value) in settings {
            if keys.iter().fold(&old, |old, key| &old[key]) != value {
                text = host.set(&shown, &text, &keys, value)?;
            }
        }
    }
    Ok(Edited { text, displaces: false })
}

fn wanted(draft: &Draft<'_>, old: &Value, options: &HostSetup) -> Value {
    let mut args = shim_arguments(old).unwrap_or_default().to_vec();
    if options.devtools.is_some() && !offers_hub(old) {
        args.push(HUB_FLAG.into());
    }
    let mut entry = options.host.transport().map_or(json!({}), |name| json!({ "type": name }));
    entry["command"] = options.shim.as_str().into();
    entry["args"] = args.into();
    if options.host == Host::Codex {
        entry["env_vars"] = forwarded_variables(draft, old).into();
        if old["tool_timeout_sec"].is_null() {
            entry["tool_timeout_sec"] = TOOL_TIMEOUT_SECONDS.into();
        }
    }
    entry["env"]["PATH"] =
        search_path(draft, &options.search_path, old["env"]["PATH"].as_str()).into();
    if let Some(port) = options.hub_port {
        entry["env"][HUB_PORT] = port.to_string().into();
    }
    if !options.host.is_configured_per_user() {
        // In a workspace, the host's folder is not the app. Elsewhere that folder comes first, so that a copy or a
        // worktree of the project does not install into the original.
        let is_in_workspace = draft.location.dir != draft.location.root;
        let variable = if is_in_workspace { PROJECT_PATH } else { FALLBACK_PROJECT };
        entry["env"][variable] = draft.location.dir.as_str().into();
    }
    entry
}

/// The names that the entry has, then ours, then each `${NAME}` in the project's registries.
fn forwarded_variables(draft: &Draft<'_>, old: &Value) -> Vec<Value> {
    let configs = ["package.json", "components.json", "wensity.json"]
        .map(|name| draft.location.dir.join(name));
    let configs = configs.iter().filter_map(|file| draft.json(file).ok().flatten());
    let registries: String = configs.map(|config| config["registries"].to_string()).collect();
    let is_in_name = |letter: char| letter.is_ascii_alphanumeric() || letter == '_';
    let used =
        registries.split("${").skip(1).filter_map(|it| it.split(|it| !is_in_name(it)).next());
    let mut names = old["env_vars"].as_array().cloned().unwrap_or_default();
    for name in FORWARDED.iter().copied().chain(used) {
        if !name.is_empty() && !names.iter().any(|known| known == name || known["name"] == name) {
            names.push(name.into());
        }
    }
    names
}

/// An app started from the desktop has no PATH that leads to Node or a package manager.
fn search_path(draft: &Draft<'_>, callers: &str, old: Option<&str>) -> String {
    // What a teammate's `setup` wrote on the other system means nothing here.
    let old =
        old.filter(|old| if cfg!(windows) { !old.starts_with('/') } else { !old.contains(":\\") });
    let folders = || callers.split(PATH_SEPARATOR).map(Utf8Path::new).filter(|it| it.is_absolute());
    let holds = |folder: &Utf8Path, tool: &str| {
        PROGRAM_ENDINGS.iter().any(|ending| draft.is_file(&folder.join(format!("{tool}{ending}"))))
    };
    let home_of = |tool| folders().find(|folder| holds(folder, tool));
    let homes: Vec<&Utf8Path> = TOOLS.iter().copied().filter_map(home_of).collect();
    // Version managers give each shell a link of its own, which goes when the shell does.
    let real =
        folders().filter(|folder| homes.contains(folder)).filter_map(|it| draft.real(it).ok());
    let kept: IndexSet<String> =
        old.unwrap_or(SYSTEM_FOLDERS).split(PATH_SEPARATOR).map(str::to_owned).collect();
    let mut path: IndexSet<String> =
        real.map(|folder| folder.as_str().replace('/', std::path::MAIN_SEPARATOR_STR)).collect();
    if old.is_some() {
        path.retain(|folder| !kept.contains(folder));
    }
    path.extend(kept);
    Vec::from_iter(path).join(PATH_SEPARATOR)
}
