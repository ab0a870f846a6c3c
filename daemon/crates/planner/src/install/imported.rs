use camino::{Utf8Path, Utf8PathBuf};
use indexmap::IndexMap;
use wensity_base::Result;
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
    Ok(imported_files(plan, path, text)?.into_values().skip(1).collect())
}

/// The stylesheet itself and then those files, each with its text.
pub(super) fn imported_files(
    plan: &PlanBuilder<'_>,
    path: &Utf8Path,
    text: &str,
) -> Result<IndexMap<Utf8PathBuf, String>> {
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
            let file = theme::import_target(&plan.draft, &plan.project, &path, &target);
            if let Some(file) = file.filter(|file| {
                file.starts_with(&plan.context.location.root) && !files.contains_key(file)
            }) {
                files.insert(file.clone(), plan.draft.text(&file)?.unwrap_or_default());
            }
        }
    }
    Ok(files)
}
