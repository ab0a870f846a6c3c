//! Reads a source registry, which is a `registry.json` and the files that it lists, into items that install whole.
//! It reads through `Files`, so the sources may be on the disk or in a git commit, and it writes nothing.
//!
//! ```text
//! manifest ──► modules ─────────────► complete ─────────────► output
//! the items    each file, once, and   each item, with what    an item's JSON,
//! as listed    what its imports mean  its files need          and the index
//! ```

mod complete;
mod discover;
mod fault;
mod folder;
mod manifest;
mod modules;
mod naming;
mod output;
mod packages;
mod placement;
mod schema;
mod styles;

use wensity_base::{Result, limits};

pub use self::complete::{Addition, AdditionKind, BuiltItem};
pub use self::discover::{Discovered, Identity, discover};
pub use self::fault::{Fault, Severity};
pub use self::folder::Folder;
use self::manifest::Manifest;
use self::modules::Modules;
use self::naming::Naming;

pub const MANIFEST: &str = "registry.json";

pub struct Assembly {
    /// Those without a fault that stops a build, in the registry's order.
    pub items: Vec<BuiltItem>,
    /// By file and line.
    pub faults: Vec<Fault>,
    manifest: Manifest,
    naming: Naming,
}

/// `manifest` is the path of the top `registry.json` in `folder`. Only a limit or a lost connection fails the call;
/// what is wrong with the registry is in the result's `faults`.
pub fn assemble(folder: &Folder<'_>, manifest: &str) -> Result<Assembly> {
    let mut faults = Vec::new();
    let manifest = Manifest::read(folder, manifest, &mut faults)?;
    let naming = Naming::of(&manifest);
    let modules = Modules::read(folder, &manifest, &naming)?;
    let mut items = Vec::new();
    let mut bytes = 0;
    for position in 0..manifest.items.len() {
        let item = complete::complete(&manifest, &naming, &modules, position, &mut faults);
        bytes += item.as_ref().map_or(0, |item| item.bytes);
        limits::REGISTRY_BYTES.check(bytes, "this registry")?;
        items.extend(item);
    }
    faults.extend(modules.faults);
    faults.sort();
    faults.dedup();
    Ok(Assembly { items, faults, manifest, naming })
}

impl Assembly {
    /// How many items the registry lists, sound or not.
    pub fn listed(&self) -> usize {
        self.manifest.items.len()
    }

    /// The path of each file that the items are made from.
    pub fn sources(&self) -> impl Iterator<Item = &str> {
        let files = self.items.iter().flat_map(|item| &item.files);
        self.manifest.paths().chain(files.map(|(file, _)| file.path.as_str()))
    }
}
