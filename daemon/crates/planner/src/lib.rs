//! Turns items and a project into a change set. It reads the disk only through `Files`, and writes nothing.
//!
//! Each module uses only those on the lines below it:
//!
//! ```text
//! commands                  one file a command
//! finish     install        the end of every plan; what happens to an item's files, CSS and packages
//! check                     whether the project builds and looks right, and what a plan can supply
//! builder    render         the plan in the making; an item fitted to the project
//! history    imports        the undo history; who imports what
//! snapshot                  the project and its record, read-only
//! ```

mod builder;
mod check;
mod commands;
mod context;
mod finish;
mod history;
mod imports;
mod install;
mod packages;
mod plan;
mod reason;
mod render;
mod snapshot;
#[cfg(test)]
mod tests;
mod theme;
mod wording;

pub use check::{Finding, FindingKind};
pub use commands::add::{AddOptions, add, suits_any_project};
pub use commands::adopt::{
    AdoptedFile, Adoption, AdoptionReport, Evidence, PublishedFile, Untracked, Version, adopt,
    adopt_with, adoptable_names, untracked,
};
pub use commands::advice::{Advice, ProjectAdvice, advise};
pub use commands::brand::set_brand;
pub use commands::build::{BuiltRegistry, build};
pub use commands::check::{CheckReport, check};
pub use commands::compare::{FileDiff, Outdated, local_diffs, outdated, upstream_diffs};
pub use commands::describe::{
    CopyState, Demos, DescribedFile, Description, describe_file, describe_installed, describe_item,
};
pub use commands::init::{InitOptions, init, init_monorepo};
pub use commands::log::{LogEntry, log};
pub use commands::migrate::{MigrateOptions, Migration, MigrationSources, migrate, preview};
pub use commands::move_item::move_item;
pub use commands::new_app::MONOREPO_APP;
pub use commands::own_components::{OwnComponent, own_components};
pub use commands::registry::{NewRegistry, add_registries, init_registry};
pub use commands::remove::{RemoveOptions, remove, remove_unused};
pub use commands::resolve::{MarkedFile, ResolveOptions, SettledFile, marked_files, resolve};
pub use commands::restore::{RestoreOptions, restore};
pub use commands::setup::{
    Agent, HUB_PORT, Homes, Host, HostSetup, NPM_PACKAGE, SetupOptions, offers_hub, setup_project,
    setup_user, starts_wensity,
};
pub use commands::status::{
    FileState, ItemStatus, MissingPackages, ProjectStatus, StatusScope, covered_projects,
    installed_ids, missing_packages, status, workspace_status,
};
pub use commands::undo::undo;
pub use commands::update::{UpdateOptions, update};
pub use context::{Context, Sources};
pub use plan::{
    Action, ChangeKind, Check, Command, Conflict, ConflictKind, Dependencies, Level, Plan,
    PlannedFile, PlannedItem,
};
pub use render::{
    MissingImport, MissingImport as Wish, Needs, Script, Usage, describe, needs,
    needs_and_base_color,
};
pub use theme::{declared_pairs, read_sheet, used_pairs};
