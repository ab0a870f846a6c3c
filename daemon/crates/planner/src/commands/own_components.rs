//! The components in the project's folders that no installed item has: the team's own, and those never adopted.

use std::collections::{BTreeMap, HashSet};

use camino::{Utf8Path, Utf8PathBuf};
use heck::ToKebabCase;
use wensity_base::Result;
use wensity_project::record::StoredRecord;
use wensity_project::{Draft, Family, Project};

use crate::Context;

const SEARCH_DEPTH: usize = 4;
const MAX_COMPONENTS: usize = 1000;
/// In a file's name or a folder's, these mark what only exercises a component.
const NOT_COMPONENTS: [&str; 6] = ["test", "spec", "stories", "story", "__tests__", "__mocks__"];

#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct OwnComponent {
    /// Its path below the components' folder, without the extension: `billing/plan-card`.
    pub name: String,
    pub path: Utf8PathBuf,
    pub import_path: String,
    /// For a file right in the folder where registries put theirs, the name of the item that it may be.
    pub item_name: Option<String>,
}

/// In the order of their names.
pub fn own_components(context: &Context<'_>) -> Result<Vec<OwnComponent>> {
    let draft = Draft::new(context.files, context.location);
    let project = Project::read(&draft, &context.location.dir)?;
    let record = StoredRecord::read(&draft).map(|stored| stored.record).unwrap_or_default();
    let recorded = record.all().flat_map(|(.., item)| item.files.keys());
    let mut seen: HashSet<Utf8PathBuf> = recorded.map(|path| draft.absolute(path)).collect();
    let layout = project.layout(&draft, Family::of(Some(project.default_registry())));
    let reader = project.source_root.join("example.tsx");
    let mut components = BTreeMap::new();
    let mut walked: Vec<&Utf8Path> = Vec::new();
    for folder in [&layout.components.path, &layout.ui.path, &layout.wensity.path] {
        if walked.iter().any(|outer| folder.starts_with(outer)) {
            continue;
        }
        walked.push(folder);
        for path in draft.walk(folder, SEARCH_DEPTH) {
            let Some(mut name) = name_below(folder, &path) else { continue };
            if components.len() >= MAX_COMPONENTS || !seen.insert(draft.real(&path)?) {
                continue;
            }
            if components.contains_key(&name) {
                name = format!("{}/{name}", folder.file_name().unwrap_or_default());
            }
            let item_name = name_below(&layout.ui.path, &path).filter(|name| !name.contains('/'));
            let component = OwnComponent {
                import_path: project.specifier(&layout, &reader, &path),
                item_name: item_name.map(|name| name.to_kebab_case()),
                name: name.clone(),
                path,
            };
            components.entry(name).or_insert(component);
        }
    }
    Ok(components.into_values().collect())
}

/// `None` for a file that holds no component.
fn name_below(folder: &Utf8Path, path: &Utf8Path) -> Option<String> {
    let below = wensity_base::paths::below(folder, path)?;
    let name = below.strip_suffix(".tsx").or(below.strip_suffix(".jsx"))?;
    let is_helper = name.split(['/', '.']).any(|word| NOT_COMPONENTS.contains(&word));
    (!is_helper).then(|| name.trim_end_matches("/index").to_owned())
}
