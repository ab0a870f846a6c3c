//! A write puts a new file in the old one's place, so the old file's other names keep the old content.

use std::sync::Arc;

use wensity_platform::files;
use wensity_project::Location;

use super::{Planner, path_from_project};

/// `planner`, with a warning in each plan that parts a file from its hard links.
pub(super) fn with_warning(planner: Planner, location: &Location) -> Planner {
    let location = location.clone();
    Arc::new(move |look, consent| {
        let mut plan = planner(look, consent)?;
        let linked: Vec<String> = plan
            .changes
            .iter()
            .filter(|(_, change)| change.before.is_some() && change.after.is_some())
            .map(|(path, _)| path)
            .filter(|path| path.ensure_not_reserved().is_ok())
            .filter(|path| {
                files::facts(location.root.join(path.as_str()).as_ref())
                    .is_ok_and(|file| file.links > 1)
            })
            .map(|path| path_from_project(&location, path))
            .collect();
        if !linked.is_empty() {
            plan.warnings.push(format!(
                "this change breaks the hard link of `{}`: the other names keep the old content; link them again with `ln -f`, or use a symlink",
                linked.join("`, `")
            ));
        }
        Ok(plan)
    })
}
