//! The user's modules that a new file would hide from every import of them.

use std::collections::HashMap;

use camino::{Utf8Path, Utf8PathBuf};
use wensity_base::{RelPath, Result};
use wensity_project::{Draft, find_script, without_script_extension};
use wensity_source::script::is_script;

use super::{Job, Mode};
use crate::builder::PlanBuilder;
use crate::reason::Reason;

/// By folder, then by lower-case name without a script's extension, what the disk has.
#[derive(Default)]
pub(super) struct Namesakes(HashMap<Utf8PathBuf, HashMap<String, Vec<String>>>);

impl Namesakes {
    /// Whether `path` must not be created, since `button.jsx` or `button/index.tsx` is the project's button.
    pub(super) fn forbid(
        &mut self,
        plan: &mut PlanBuilder<'_>,
        job: &Job<'_>,
        path: &RelPath,
    ) -> Result<bool> {
        let file = plan.draft.absolute(path);
        let is_new = is_script(file.as_str()) && !plan.draft.is_file(&file);
        let Some(namesake) = is_new.then(|| self.find(&plan.draft, &file)).flatten() else {
            return Ok(false);
        };
        // The registry has renamed it, and the old one is dealt with as a file that the item has lost.
        if job.old_paths().any(|old| plan.draft.absolute(old) == namesake) {
            return Ok(false);
        }
        let [new, old] = [&file, &namesake].map(|path| plan.draft.shown(path));
        if !old.starts_with(without_script_extension(&new)) {
            plan.warn(format!(
                "`{new}` and `{old}` differ in case, so on macOS they may be one file"
            ));
            return Ok(false);
        }
        if job.mode == Mode::Overwrite {
            plan.warn(format!("`{new}` and `{old}` answer to the same import; delete one"));
            return Ok(false);
        }
        plan.leave(path, &Reason::WouldHide { users_module: old }, None)?;
        Ok(true)
    }

    fn find(&mut self, draft: &Draft<'_>, file: &Utf8Path) -> Option<Utf8PathBuf> {
        let folder = file.parent()?;
        let name = file.file_name()?;
        let key = |name: &str| without_script_extension(name).to_lowercase();
        let names = self.0.entry(folder.to_owned()).or_insert_with(|| {
            let mut names = HashMap::<_, Vec<_>>::new();
            for name in draft.files.list(folder) {
                names.entry(key(&name)).or_default().push(name);
            }
            names
        });
        names
            .get(&key(name))?
            .iter()
            .filter_map(|name| find_script(draft, &folder.join(name)))
            .min()
    }
}
