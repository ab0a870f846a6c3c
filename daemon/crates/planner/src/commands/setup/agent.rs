//! Where each coding agent lists its MCP servers, and in what format.

use camino::{Utf8Path, Utf8PathBuf};
use serde_json::Value;
use wensity_base::{Code, Error, Result};
use wensity_project::Draft;
use wensity_source::{json, toml};

pub(super) const SERVER_NAME: &str = "wensity";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Agent {
    ClaudeCode,
    Cursor,
    VsCode,
    Codex,
    Windsurf,
}

/// The caller's folders in which agents keep the settings of all projects.
#[derive(Debug, Clone, Default)]
pub struct Homes {
    pub user: Option<Utf8PathBuf>,
    /// `CODEX_HOME`.
    pub codex: Option<Utf8PathBuf>,
}

impl Agent {
    pub const ALL: [Self; 5] =
        [Self::ClaudeCode, Self::Cursor, Self::VsCode, Self::Codex, Self::Windsurf];

    pub fn named(id: &str) -> Result<Self> {
        Self::ALL.into_iter().find(|agent| agent.id() == id).ok_or_else(|| {
            Error::new(Code::InvalidInput, format!("no agent `{id}`"))
                .hint(format!("there are `{}`", Self::ALL.map(Self::id).join("`, `")))
        })
    }

    pub fn id(self) -> &'static str {
        match self {
            Self::ClaudeCode => "claude-code",
            Self::Cursor => "cursor",
            Self::VsCode => "vscode",
            Self::Codex => "codex",
            Self::Windsurf => "windsurf",
        }
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::ClaudeCode => "Claude Code",
            Self::Cursor => "Cursor",
            Self::VsCode => "VS Code",
            Self::Codex => "Codex",
            Self::Windsurf => "Windsurf",
        }
    }

    /// Windsurf has no file for one project, and Codex reads its own only in a trusted one.
    pub fn is_configured_per_user(self) -> bool {
        matches!(self, Self::Codex | Self::Windsurf)
    }

    /// `root` is the folder that an editor opens: the workspace's, or else the project's.
    pub fn config_file(self, root: &Utf8Path, homes: &Homes) -> Result<Utf8PathBuf> {
        let at_home = |path| homes.user.as_ref().map(|home| home.join(path));
        let file = match self {
            Self::ClaudeCode => Some(root.join(".mcp.json")),
            Self::Cursor => Some(root.join(".cursor/mcp.json")),
            Self::VsCode => Some(root.join(".vscode/mcp.json")),
            Self::Codex => {
                homes.codex.clone().or(at_home(".codex")).map(|it| it.join("config.toml"))
            }
            Self::Windsurf => at_home(".codeium/windsurf/mcp_config.json"),
        };
        file.ok_or_else(|| {
            let message = format!(
                "{} keeps its servers in the home directory, and there is none",
                self.title()
            );
            Error::new(Code::ConfigInvalid, message).hint("set `HOME`")
        })
    }

    pub(super) fn names_transport(self) -> bool {
        !self.is_configured_per_user()
    }

    fn servers_key(self) -> &'static str {
        match self {
            Self::VsCode => "servers",
            Self::Codex => "mcp_servers",
            Self::ClaudeCode | Self::Cursor | Self::Windsurf => "mcpServers",
        }
    }

    /// The server called `wensity` in `file`, or null.
    pub fn entry(self, draft: &Draft<'_>, file: &Utf8Path) -> Result<Value> {
        let shown = draft.shown(file);
        let text = draft.text(file)?.unwrap_or_default();
        let config = match self {
            Self::Codex => toml::parse_object(&shown, &text)?,
            _ => json::parse_object(Code::ConfigInvalid, &shown, &text)?,
        };
        Ok(config[self.servers_key()][SERVER_NAME].clone())
    }

    /// Sets `keys` of that server, or with no keys the whole of it.
    pub(super) fn set(
        self,
        shown: &str,
        text: &str,
        keys: &[&str],
        value: &Value,
    ) -> Result<String> {
        let path = [&[self.servers_key(), SERVER_NAME], keys].concat();
        match self {
            Self::Codex => toml::set(shown, text, &path, value),
            _ if text.trim().is_empty() => json::set(shown, "{}\n", &path, value),
            _ => json::set(shown, text, &path, value),
        }
    }
}
