//! What an item exports, read from its files.

use wensity_source::parse::is_script;
use wensity_source::props::{Component, Module, document, main_component};

/// A block has a dozen files. The rest of a larger item is not worth the wait.
const MAX_FILES: usize = 200;

#[derive(Clone, Copy)]
pub struct File<'a> {
    pub path: &'a str,
    pub source: &'a str,
}

#[derive(Debug, Default)]
pub struct Docs {
    /// Of the main file.
    pub exports: Vec<String>,
    /// The one named like the item, else the main file's first.
    pub main: Option<Component>,
    /// The other components, each with the position of its file.
    pub parts: Vec<(usize, Component)>,
    pub warnings: Vec<String>,
}

/// `own` starts with the main file. `others` are the files of the item's dependencies, whose props it may pass on.
pub fn read(name: &str, own: &[File<'_>], others: &[File<'_>]) -> Docs {
    let mut docs = Docs::default();
    let mut modules = Vec::new();
    let mut positions = Vec::new();
    for (position, file) in own.iter().enumerate().take(MAX_FILES) {
        match Module::read(file.path, file.source) {
            Ok(module) => {
                modules.push(module);
                positions.push(position);
            }
            Err(error) => docs.warnings.push(format!(
                "`{}` does not parse ({error}), so its props are unknown",
                file.path
            )),
        }
    }
    let scripts = others.iter().filter(|file| is_script(file.path)).take(MAX_FILES);
    modules.extend(scripts.filter_map(|file| Module::read(file.path, file.source).ok()));
    for (module, position) in positions.into_iter().enumerate() {
        let mut components = document(&modules, module);
        if position == 0 {
            docs.exports = modules[module].export_names().map(str::to_owned).collect();
            docs.exports.dedup();
            docs.main = main_component(&components, name).map(|main| components.remove(main));
        }
        docs.parts.extend(components.into_iter().map(|component| (position, component)));
    }
    docs
}
