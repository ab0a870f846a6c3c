//! Reads a project into one value: configs, aliases, workspace, package manager and lockfile.

mod aliases;
mod disk;
mod draft;
mod layout;
mod locate;
pub mod lockfile;
mod manager;
mod memory;
mod package;
mod project;
pub mod record;
mod remembered;
mod settings;
mod stylesheet;
mod tsconfig;
mod workspace;

pub use aliases::without_script_extension;
pub use disk::{Disk, Files, Kind};
pub use draft::Draft;
pub use layout::{Layout, Place};
pub use locate::{Location, locate};
pub use manager::Manager;
pub use memory::Memory;
pub use package::{Package, ranges_overlap};
pub use project::{Framework, Project, find_script, import_candidates};
pub use remembered::Remembered;
pub use settings::{Family, Flag, Setting, Settings};
pub use stylesheet::class_prefix;
