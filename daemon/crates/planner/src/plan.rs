//! What every planner returns.

use std::sync::Arc;

use camino::Utf8PathBuf;
use wensity_base::{ChangeSet, Hash, ItemId, RelPath};
use wensity_project::record::ItemRecord;

#[derive(Debug, Clone, Default)]
pub struct Plan {
    /// Every write, the lockfile and merge bases included.
    pub changes: ChangeSet,
    /// The items asked for, in order, then those they brought.
    pub items: Vec<PlannedItem>,
    /// What to tell the user about their files; our own records are left out.
    pub files: Vec<PlannedFile>,
    /// A unified diff of the stylesheet, the only file content that an agent is shown.
    pub css_diff: String,
    pub dependencies: Dependencies,
    pub conflicts: Vec<Conflict>,
    pub checks: Vec<Check>,
    pub warnings: Vec<String>,
}

#[derive(Debug, Clone, Default)]
pub struct PlannedItem {
    /// `@ns/name`.
    pub id: String,
    pub name: String,
    pub requested: bool,
    /// Brought by an import that its importer did not declare.
    pub inferred: bool,
    pub origin: String,
    /// Of the item as downloaded.
    pub hash: Option<Hash>,
    pub import_path: String,
    pub usage: String,
    pub docs_url: String,
}

#[derive(Debug, Clone)]
pub struct PlannedFile {
    pub path: RelPath,
    pub action: Action,
    pub reason: Option<String>,
    /// The file as it is now.
    pub current: Option<Arc<[u8]>>,
    /// What the plan writes; for a conflict, what overwriting would write.
    pub proposed: Option<Arc<[u8]>>,
}

impl PlannedFile {
    pub(crate) fn is_written(&self) -> bool {
        self.action != Action::Skip
    }

    pub(crate) fn changes_css(&self) -> bool {
        self.action != Action::Skip && self.path.as_path().extension() == Some("css")
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Action {
    Create,
    Overwrite,
    Modify,
    Skip,
    Merge,
    Delete,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Dependencies {
    pub package_manager: String,
    pub packages: Vec<String>,
    pub dev_packages: Vec<String>,
    pub commands: Vec<Command>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Command {
    pub cwd: Utf8PathBuf,
    pub argv: Vec<String>,
}

#[derive(Debug, Clone)]
pub struct Conflict {
    pub path: RelPath,
    pub message: String,
    pub kind: ConflictKind,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ConflictKind {
    /// The user's version stays unless they agree to overwrite it.
    Overwritable,
    /// The user's version stays, and there is nothing to ask.
    Kept,
    /// The file is written with conflict markers.
    Markers,
}

#[derive(Debug, Clone)]
pub struct Check {
    pub id: &'static str,
    pub level: Level,
    pub message: String,
}

impl Check {
    /// The id of the check on things that run by themselves: the one failure a person may waive.
    pub const UNSAFE: &str = "unsafe";
    /// The id of a warning that the code will not compile once the plan has run.
    pub const BUILD: &str = "build";
    /// The id of a warning of any other fault that the plan brings.
    pub const PROJECT: &str = "project";
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Level {
    Pass,
    Warn,
    Fail,
}

impl PlannedItem {
    /// An item that was not downloaded. `record` is what the lockfile knows of it.
    pub(crate) fn recorded(id: &ItemId, record: Option<&ItemRecord>) -> Self {
        Self {
            id: id.to_string(),
            name: id.name().to_owned(),
            requested: true,
            origin: record.map(|record| record.origin.clone()).unwrap_or_default(),
            hash: record.map(|record| record.hash),
            ..Self::default()
        }
    }
}

/// The commands that change a project.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum ChangeKind {
    Init,
    Add,
    Update,
    Remove,
    Adopt,
    Move,
    Restore,
    Undo,
    Setup,
    Resolve,
    Migrate,
    Build,
    RegistryInit,
    RegistryAdd,
    Theme,
}

impl ChangeKind {
    /// As results and the undo history give it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Init => "init",
            Self::Add => "add",
            Self::Update => "update",
            Self::Remove => "remove",
            Self::Adopt => "adopt",
            Self::Move => "mv",
            Self::Restore => "restore",
            Self::Undo => "undo",
            Self::Setup => "setup",
            Self::Resolve => "resolve",
            Self::Migrate => "migrate",
            Self::Build => "build",
            Self::RegistryInit => "registry init",
            Self::RegistryAdd => "registry add",
            Self::Theme => "theme",
        }
    }
}
