//! Where each host lists its MCP servers, and in what format. A host is the editor or agent that starts a server.

use camino::{Utf8Path, Utf8PathBuf};
use serde_json::{Value, json};
use wensity_base::{Code, Error, Result};
use wensity_project::Draft;
use wensity_source::{json, toml};

pub(super) const SERVER_NAME: &str = "wensity";
const DEVIN_FOLDER: &str = if cfg!(windows) { "AppData/Roaming/devin" } else { ".config/devin" };

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Host {
    ClaudeCode,
    Cursor,
    VsCode,
    Codex,
    Windsurf,
    OpenCode,
}

/// The caller's folders in which agents keep the settings of all projects.
#[derive(Debug, Clone, Default)]
pub struct Homes {
    pub user: Option<Utf8PathBuf>,
    /// `CODEX_HOME`.
    pub codex: Option<Utf8PathBuf>,
}

impl Host {
    pub const ALL: &[Self] = &[
        Self::ClaudeCode,
        Self::Cursor,
        Self::VsCode,
        Self::Codex,
        Self::Windsurf,
        Self::OpenCode,
    ];

    pub fn named(id: &str) -> Result<Self> {
        Self::ALL.iter().copied().find(|host| host.id() == id).ok_or_else(|| Self::unknown(id))
    }

    pub(super) fn unknown(id: &str) -> Error {
        let ids: Vec<&str> = Self::ALL.iter().map(|host| host.id()).collect();
        Error::new(Code::InvalidInput, format!("no agent `{id}`"))
            .hint(format!("there are `{}`", ids.join("`, `")))
    }

    pub fn id(self) -> &'static str {
        match self {
            Self::ClaudeCode => "claude-code",
            Self::Cursor => "cursor",
            Self::VsCode => "vscode",
            Self::Codex => "codex",
            Self::Windsurf => "windsurf",
            Self::OpenCode => "opencode",
        }
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::ClaudeCode => "Claude Code",
            Self::Cursor => "Cursor",
            Self::VsCode => "VS Code",
            Self::Codex => "Codex",
            Self::Windsurf => "Windsurf",
            Self::OpenCode => "OpenCode",
        }
    }

    /// Windsurf has no file for one project, and Codex reads its own only in a trusted one.
    pub fn is_configured_per_user(self) -> bool {
        matches!(self, Self::Codex | Self::Windsurf)
    }

    /// A file of the project goes in the folder that an editor opens: the workspace's, or else the project's.
    pub fn config_file(self, draft: &Draft<'_>, homes: &Homes) -> Result<Utf8PathBuf> {
        let exists = |path: &Utf8Path| draft.is_file(path) || draft.is_directory(path);
        self.config_file_where(&draft.location.root, homes, exists)
    }

    pub(super) fn config_file_where(
        self,
        root: &Utf8Path,
        homes: &Homes,
        exists: impl Fn(&Utf8Path) -> bool,
    ) -> Result<Utf8PathBuf> {
        let at_home = |path| homes.user.as_ref().map(|home| home.join(path));
        let file = match self {
            Self::ClaudeCode => Some(root.join(".mcp.json")),
            Self::Cursor => Some(root.join(".cursor/mcp.json")),
            Self::VsCode => Some(root.join(".vscode/mcp.json")),
            Self::Codex => {
                homes.codex.clone().or(at_home(".codex")).map(|it| it.join("config.toml"))
            }
            // Windsurf moved its file when it became Devin Desktop. An older one has only the older folder.
            Self::Windsurf => {
                at_home(DEVIN_FOLDER).zip(at_home(".codeium/windsurf")).map(|(new, old)| {
                    if exists(&old) && !exists(&new) { old } else { new }.join("mcp_config.json")
                })
            }
            Self::OpenCode => {
                let commented = Some(root.join("opencode.jsonc")).filter(|file| exists(file));
                commented.or(Some(root.join("opencode.json")))
            }
        };
        file.ok_or_else(|| {
            let message = format!(
                "{} keeps its servers in the home directory, and there is none",
                self.title()
            );
            Error::new(Code::ConfigInvalid, message).hint("set `HOME`")
        })
    }

    /// The `type` of an entry that starts a program, where entries have one.
    pub(super) fn transport(self) -> Option<&'static str> {
        match self {
            Self::ClaudeCode | Self::Cursor | Self::VsCode => Some("stdio"),
            Self::OpenCode => Some("local"),
            Self::Codex | Self::Windsurf => None,
        }
    }

    fn servers_key(self) -> &'static str {
        match self {
            Self::VsCode => "servers",
            Self::Codex => "mcp_servers",
            Self::OpenCode => "mcp",
            Self::ClaudeCode | Self::Cursor | Self::Windsurf => "mcpServers",
        }
    }

    /// The server called `wensity` in `file`, or null. It has `command`, `args` and `env`, whatever the host calls them.
    pub fn entry(self, draft: &Draft<'_>, file: &Utf8Path) -> Result<Value> {
        let config = self.parse(&draft.shown(file), &draft.text(file)?.unwrap_or_default())?;
        let mut entry =
            self.keys_of_entry(&config).iter().fold(&config, |it, key| &it[key]).clone();
        if self == Self::OpenCode
            && let Some([program, args @ ..]) = entry["command"].as_array().cloned().as_deref()
        {
            entry["command"] = program.clone();
            entry["args"] = args.into();
            entry["env"] = entry["environment"].take();
        }
        Ok(entry)
    }

    /// An entry of the shape that [`Self::entry`] gives, as this host wants it written.
    pub(super) fn native(self, entry: &Value) -> Value {
        if self != Self::OpenCode {
            return entry.clone();
        }
        let args = entry["args"].as_array().into_iter().flatten();
        let command: Vec<&Value> = [&entry["command"]].into_iter().chain(args).collect();
        json!({ "type": entry["type"], "command": command, "environment": entry["env"] })
    }

    /// Sets `keys` of that server, or with no keys the whole of it.
    pub(super) fn set(
        self,
        shown: &str,
        text: &str,
        keys: &[&str],
        value: &Value,
    ) -> Result<String> {
        let path = [&self.keys_of_entry(&self.parse(shown, text)?), keys].concat();
        match self {
            Self::Codex => toml::set(shown, text, &path, value),
            _ if text.trim().is_empty() => json::set(shown, "{}\n", &path, value),
            _ => json::set(shown, text, &path, value),
        }
    }

    fn parse(self, shown: &str, text: &str) -> Result<Value> {
        match self {
            Self::Codex => toml::parse_object(shown, text),
            _ => json::parse_object(Code::ConfigInvalid, shown, text),
        }
    }

    /// OpenCode 2 lists servers one level down, and still reads those of OpenCode 1.
    fn keys_of_entry(self, config: &Value) -> Vec<&'static str> {
        match self {
            Self::OpenCode if config["mcp"]["servers"][SERVER_NAME].is_object() => {
                vec!["mcp", "servers", SERVER_NAME]
            }
            _ => vec![self.servers_key(), SERVER_NAME],
        }
    }
}
