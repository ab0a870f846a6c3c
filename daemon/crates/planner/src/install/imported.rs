use camino::{Utf8Path, Utf8PathBuf};
use indexmap::IndexMap;
use wensity_base::{Result, paths};
use wensity_project::Package;
use wensity_source::css;

use crate::builder::PlanBuilder;
use crate::theme;

const MAX_IMPORTED_FILES: usize = 64;

/// The files below the root that a stylesheet imports, however deep.
pub(super) fn imported_texts(
    plan: &PlanBuilder<'_>,
    path: &Utf8Path,
    text: &str,
) -> Result<Vec<String>> {
    let mut files = IndexMap::from([(path.to_owned(), text.to_owned())]);
    for position in 0..MAX_IMPORTED_FILES {
        let Some((path, text)) =
            files.get_index(position).map(|(path, text)| (path.clone(), text.clone()))
        else {
            break;
        };
        let targets = if text.contains("@import") {
            css::imports(&text).unwrap_or_default()
        } else {
            Vec::new()
        };
        for target in targets {
            let file = Some(paths::join(path.parent().unwrap_or(&path), &target))
                .filter(|file| plan.draft.is_file(file))
                .or_else(|| theme::imported(&plan.draft, &plan.project, &path, &target))
                .or_else(|| plan.project.resolve_import(&plan.draft, &path, &target))
                .or_else(|| in_a_package(plan, &path, &target));
            if let Some(file) = file.filter(|file| {
                file.starts_with(&plan.context.location.root) && !files.contains_key(file)
            }) {
                files.insert(file.clone(), plan.draft.text(&file)?.unwrap_or_default());
            }
        }
    }
    Ok(files.into_values().skip(1).collect())
}

/// A theme may come from npm. What Tailwind and shadcn define there is only a default.
fn in_a_package(plan: &PlanBuilder<'_>, importer: &Utf8Path, target: &str) -> Option<Utf8PathBuf> {
    if ["tailwindcss", "shadcn"].contains(&Package::name_in(target)) {
        return None;
    }
    let draft = &plan.draft;
    importer.ancestors().skip(1).find_map(|folder| {
        let path = paths::join(&folder.join("node_modules"), target);
        let Some(manifest) = draft.json(&path.join("package.json")).ok()? else {
            return draft.is_file(&path).then_some(path);
        };
        let exports = &manifest["exports"];
        let entry =
            [&exports["."]["style"], &exports["."], exports, &manifest["style"], &manifest["main"]];
        let entry =
            entry.into_iter().filter_map(|it| it.as_str()).find(|it| it.ends_with(".css"))?;
        Some(paths::join(&path, entry))
    })
}
