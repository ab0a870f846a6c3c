//! What every command is given.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde_json::Value;
use wensity_base::RelPath;
use wensity_project::{Files, Location};
use wensity_registry::Resolved;

/// The project, the caller, and what the caller has agreed to.
pub struct Context<'a> {
    pub files: &'a dyn Files,
    pub location: &'a Location,
    /// `npm_config_user_agent`, which names the package manager that started the caller.
    pub user_agent: Option<&'a str>,
    pub is_agent: bool,
    /// RFC 3339, for the history.
    pub now: String,
    pub allow_unsafe: bool,
    pub skip_dependencies: bool,
    /// The files that a person has given up at the prompt.
    pub overwrites: BTreeSet<RelPath>,
}

/// Everything that was downloaded for one plan.
#[derive(Default)]
pub struct Sources {
    pub items: Vec<Resolved>,
    /// Registries found in shadcn's directory, to be recorded.
    pub discovered: BTreeMap<String, String>,
    /// `@shadcn`'s `colors/<base>.json` and `icons/index.json`, where [`crate::needs`] asks for them.
    pub colors: Option<Arc<Value>>,
    pub icons: Option<Arc<Value>>,
    /// By item id: the code of its demo.
    pub examples: BTreeMap<String, String>,
    pub warnings: Vec<String>,
}

impl<'a> Context<'a> {
    /// The same caller, in another project of the workspace.
    pub(crate) fn at(&self, location: &'a Location) -> Self {
        Self { location, now: self.now.clone(), overwrites: self.overwrites.clone(), ..*self }
    }
}
