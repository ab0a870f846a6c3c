//! The setup of the first release, whose list of agents cannot grow. It stays for Rust programs that use it.

use camino::{Utf8Path, Utf8PathBuf};
use serde_json::Value;
use wensity_base::Result;
use wensity_project::Draft;

use super::{Homes, Host, HostSetup};
use crate::{Context, Plan, Sources};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Agent {
    ClaudeCode,
    Cursor,
    VsCode,
    Codex,
    Windsurf,
}

impl Agent {
    pub const ALL: [Self; 5] =
        [Self::ClaudeCode, Self::Cursor, Self::VsCode, Self::Codex, Self::Windsurf];

    pub fn named(id: &str) -> Result<Self> {
        Self::ALL.into_iter().find(|agent| agent.id() == id).ok_or_else(|| Host::unknown(id))
    }

    pub fn id(self) -> &'static str {
        self.host().id()
    }

    pub fn title(self) -> &'static str {
        self.host().title()
    }

    pub fn is_configured_per_user(self) -> bool {
        self.host().is_configured_per_user()
    }

    pub fn config_file(self, root: &Utf8Path, homes: &Homes) -> Result<Utf8PathBuf> {
        self.host().config_file_where(root, homes, |_| false)
    }

    pub fn entry(self, draft: &Draft<'_>, file: &Utf8Path) -> Result<Value> {
        self.host().entry(draft, file)
    }

    fn host(self) -> Host {
        Host::ALL[self as usize]
    }
}

#[derive(Debug, Clone)]
pub struct SetupOptions {
    pub agent: Agent,
    pub homes: Homes,
    pub shim: Utf8PathBuf,
    pub search_path: String,
    pub devtools: Option<String>,
    pub hub_port: Option<u16>,
    pub force: bool,
}

impl SetupOptions {
    fn for_host(&self) -> HostSetup {
        let Self { agent, homes, shim, search_path, devtools, hub_port, force } = self.clone();
        HostSetup {
            search_path,
            devtools,
            hub_port,
            force,
            ..HostSetup::new(agent.host(), homes, shim)
        }
    }
}

pub fn setup_project(
    context: &Context<'_>,
    sources: &Sources,
    options: &SetupOptions,
) -> Result<Plan> {
    options.for_host().plan_in_project(context, sources)
}

pub fn setup_user(context: &Context<'_>, file: &Utf8Path, options: &SetupOptions) -> Result<Plan> {
    options.for_host().plan_at_home(context, file)
}
