//! The user's modules that a new file would hide from every import of them.

use wensity_base::{RelPath, Result};
use wensity_project::find_script;
use wensity_source::script::is_script;

use super::{Job, Mode};
use crate::builder::PlanBuilder;
use crate::reason::Reason;

/// Whether `path` must not be created, since `button.jsx` or `button/index.tsx` is the project's button.
pub(super) fn forbid(plan: &mut PlanBuilder<'_>, job: &Job<'_>, path: &RelPath) -> Result<bool> {
    let file = plan.draft.absolute(path);
    let is_new = is_script(file.as_str()) && !plan.draft.is_file(&file);
    let namesake = is_new.then(|| find_script(&plan.draft, &file)).flatten();
    let users = namesake.filter(|it| plan.draft.original(it).is_ok_and(|it| it.is_some()));
    let Some(namesake) = users else { return Ok(false) };
    // The registry has renamed it, and the old one is dealt with as a file that the item has lost.
    if job.old_paths().any(|old| plan.draft.absolute(old) == namesake) {
        return Ok(false);
    }
    let [new, old] = [&file, &namesake].map(|path| plan.draft.shown(path));
    if job.mode == Mode::Overwrite {
        plan.warn(format!("`{new}` and `{old}` answer to the same import; delete one"));
        return Ok(false);
    }
    plan.leave(path, &Reason::WouldHide { users_module: old }, None)?;
    Ok(true)
}
