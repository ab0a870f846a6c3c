//! `wensity resolve`: takes the conflict markers out of installed files.

use std::collections::BTreeMap;

use camino::Utf8PathBuf;
use wensity_base::{Code, Error, Hash, ItemId, RelPath, Result};
use wensity_source::conflicts::{self, Side};
use wensity_source::merge::has_conflict_markers;
use wensity_source::parse::{is_script, parse};

use crate::builder::PlanBuilder;
use crate::snapshot::{LocalState, Snapshot};
use crate::wording::counted;
use crate::{Action, ChangeKind, ConflictKind, Context, Plan, PlannedItem};

#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct ResolveOptions {
    /// None means every installed item.
    pub items: Vec<String>,
    /// Taken in every conflict of the files that are not `settled`.
    pub side: Option<Side>,
    /// By absolute path.
    pub settled: BTreeMap<Utf8PathBuf, SettledFile>,
}

/// A file as a person has settled it, conflict by conflict.
#[derive(Debug, Clone)]
pub struct SettledFile {
    /// Of the bytes that the person was shown.
    pub seen: Hash,
    pub text: String,
}

#[non_exhaustive]
pub struct MarkedFile {
    pub item: ItemId,
    pub path: RelPath,
    pub text: String,
}

/// The files with conflict markers of the items that `names` mean, or of all of them.
pub fn marked_files(context: &Context<'_>, names: &[String]) -> Result<Vec<MarkedFile>> {
    marked(&Snapshot::read(context)?, names)
}

fn marked(snapshot: &Snapshot<'_>, names: &[String]) -> Result<Vec<MarkedFile>> {
    let named: Vec<ItemId> =
        names.iter().map(|name| snapshot.find_installed(name)).collect::<Result<_>>()?;
    let mut files: Vec<MarkedFile> = Vec::new();
    for (id, item) in
        snapshot.items().iter().filter(|(id, _)| named.is_empty() || named.contains(id))
    {
        for (path, record) in &item.files {
            if snapshot.local_state(path, record.base)? == LocalState::WithMarkers
                && files.iter().all(|file| file.path != *path)
            {
                let text = snapshot.current(path)?.unwrap_or_default();
                files.push(MarkedFile { item: id.clone(), path: path.clone(), text });
            }
        }
    }
    Ok(files)
}

pub fn resolve(context: &Context<'_>, options: &ResolveOptions) -> Result<Plan> {
    let mut plan = PlanBuilder::new(context)?;
    let elsewhere = plan.hint_at_other_projects();
    plan.warnings.extend(elsewhere);
    let files = marked(&plan, &options.items)?;
    let mut settled = BTreeMap::new();
    for (path, file) in &options.settled {
        let shown = plan.draft.shown(path);
        if plan.draft.read(path)?.is_none_or(|bytes| Hash::of(bytes) != file.seen) {
            plan.warn(format!(
                "`{shown}` was saved again while the questions stood, so it is kept"
            ));
        } else if files.iter().any(|it| plan.draft.absolute(&it.path) == *path) {
            settled.insert(path, file.text.as_str());
        } else {
            let message = format!("`{shown}` is not an installed file with conflict markers");
            return Err(
                Error::new(Code::InvalidInput, message).hint("`wensity status` lists those")
            );
        }
    }
    for file in &files {
        match (settled.get(&plan.draft.absolute(&file.path)), options.side) {
            (Some(text), _) => settle(&mut plan, file, text, "as you chose")?,
            (None, Some(side)) => {
                let found = conflicts::find(file.path.as_str(), &file.text);
                // git's conflicts are between branches, and neither side need be the registry's.
                let is_gits = found.iter().any(|conflict| conflict.theirs.label != "registry");
                let reason = match side {
                    Side::Ours if is_gits => "the upper side kept",
                    Side::Theirs if is_gits => "the lower side taken",
                    Side::Ours => "your side kept",
                    Side::Theirs => "the registry's side taken",
                };
                settle(&mut plan, file, &conflicts::take(&file.text, side), reason)?;
            }
            (None, None) => settle(&mut plan, file, &file.text, "")?,
        }
    }
    plan.finish(ChangeKind::Resolve)
}

fn settle(plan: &mut PlanBuilder<'_>, file: &MarkedFile, text: &str, reason: &str) -> Result<()> {
    let MarkedFile { item, path, .. } = file;
    let is_changed = text != file.text;
    // The history keeps what an overwrite drops however old the change is, for `restore`.
    plan.write_bytes(
        &plan.draft.absolute(path),
        Some(text.as_bytes().into()),
        Action::Overwrite,
        is_changed.then(|| reason.to_owned()),
    )?;
    if is_changed && plan.result.items.iter().all(|planned| planned.id != item.as_str()) {
        let planned = PlannedItem::recorded(item, plan.items().get(item));
        plan.result.items.push(planned);
    }
    if has_conflict_markers(text) {
        let message = match conflicts::find(path.as_str(), text).len() {
            0 => "its markers cannot be told from its text; settle them in an editor".to_owned(),
            count => format!("{} left", counted(count, "conflict")),
        };
        plan.conflict(path, ConflictKind::Markers, message);
    } else if is_script(path.as_str())
        && let Err(error) = parse(path.as_str(), text, |_| ())
    {
        let shown = plan.shown(path);
        plan.warn(format!("`{shown}` does not parse ({error}); mend it, or run `wensity undo`"));
    }
    Ok(())
}
