//! The entry that starts `wensity-mcp`, and how it joins what a config file already says.

use camino::Utf8Path;
use indexmap::IndexSet;
use serde_json::{Value, json};
use wensity_base::Result;
use wensity_project::Draft;

use super::SetupOptions;

const SHIM: &str = "wensity-mcp";
pub const NPM_PACKAGE: &str = "wensity-rs";
const HUB_FLAG: &str = "--hub";
const PROJECT_PATH: &str = "WENSITY_MCP_PROJECT_PATH";
pub const HUB_PORT: &str = "WENSITY_HUB_PORT";
const TOOLS: [&str; 5] = ["node", "npm", "pnpm", "yarn", "bun"];
const SYSTEM_FOLDERS: [&str; 3] = ["/usr/local/bin", "/usr/bin", "/bin"];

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
    match Utf8Path::new(entry["command"].as_str()?).file_name()? {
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
pub(super) fn edit(draft: &Draft<'_>, file: &Utf8Path, options: &SetupOptions) -> Result<Edited> {
    let agent = options.agent;
    let shown = draft.shown(file);
    let mut text = draft.text(file)?.unwrap_or_default();
    let old = agent.entry(draft, file)?;
    if !starts_wensity(&old) {
        let text = agent.set(&shown, &text, &[], &wanted(draft, &Value::Null, options))?;
        return Ok(Edited { text, displaces: !old.is_null() });
    }
    let new = wanted(draft, &old, options);
    for keys in [
        &["type"][..],
        &["command"],
        &["args"],
        &["env", "PATH"],
        &["env", PROJECT_PATH],
        &["env", HUB_PORT],
    ] {
        let [old, new] =
            [&old, &new].map(|entry| keys.iter().fold(entry, |value, key| &value[key]));
        if old != new && !new.is_null() {
            text = agent.set(&shown, &text, keys, new)?;
        }
    }
    Ok(Edited { text, displaces: false })
}

fn wanted(draft: &Draft<'_>, old: &Value, options: &SetupOptions) -> Value {
    let mut args = shim_arguments(old).unwrap_or_default().to_vec();
    if options.devtools.is_some() && !offers_hub(old) {
        args.push(HUB_FLAG.into());
    }
    let mut entry =
        if options.agent.names_transport() { json!({ "type": "stdio" }) } else { json!({}) };
    entry["command"] = options.shim.as_str().into();
    entry["args"] = args.into();
    entry["env"]["PATH"] =
        search_path(draft, &options.search_path, old["env"]["PATH"].as_str()).into();
    if let Some(port) = options.hub_port {
        entry["env"][HUB_PORT] = port.to_string().into();
    }
    // The host starts it at the workspace's root, which is not the app.
    if !options.agent.is_configured_per_user() && draft.location.dir != draft.location.root {
        entry["env"][PROJECT_PATH] = draft.location.dir.as_str().into();
    }
    entry
}

/// An app started from the desktop has no PATH that leads to Node or a package manager.
fn search_path(draft: &Draft<'_>, callers: &str, old: Option<&str>) -> String {
    let folders = || callers.split(':').map(Utf8Path::new).filter(|folder| folder.is_absolute());
    let home_of = |tool: &str| folders().find(|folder| draft.is_file(&folder.join(tool)));
    let homes: Vec<&Utf8Path> = TOOLS.into_iter().filter_map(home_of).collect();
    // Version managers give each shell a link of its own, which goes when the shell does.
    let real =
        folders().filter(|folder| homes.contains(folder)).filter_map(|it| draft.real(it).ok());
    let kept: IndexSet<String> = old
        .map_or(SYSTEM_FOLDERS.to_vec(), |old| old.split(':').collect())
        .into_iter()
        .map(str::to_owned)
        .collect();
    let mut path: IndexSet<String> = real.map(String::from).collect();
    if old.is_some() {
        path.retain(|folder| !kept.contains(folder));
    }
    path.extend(kept);
    Vec::from_iter(path).join(":")
}
