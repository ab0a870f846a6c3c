//! `wensity undo`: the last change that still stands, taken back as a new transaction.
//!
//! A file that has been edited since is merged, with the change's result as the common ancestor:
//!
//! ```text
//!   as the change left it ──► as it is now       (the user's later edits)
//!             └─────────────► as the change found it
//! ```

use std::collections::BTreeSet;
use std::sync::Arc;

use wensity_base::{Code, Error, ItemId, RelPath, Result};
use wensity_project::record::base_hash;
use wensity_source::css::{self, RecordedPiece};
use wensity_source::merge::revert_around;

use crate::builder::PlanBuilder;
use crate::history::{ChangedFile, EntryKind, History, HistoryEntry, NewEntry};
use crate::install::unshared_pieces;
use crate::snapshot::Snapshot;
use crate::{Action, Context, Plan, PlannedItem};

/// What becomes of one file of the change.
enum Reversal {
    /// The file gets the bytes that the change found, or goes if the change made it.
    Exact(Option<Arc<[u8]>>),
    AroundEdits(String),
    /// A later edit touches what the change did.
    Impossible,
}

pub fn undo(context: &Context<'_>) -> Result<Plan> {
    let mut plan = PlanBuilder::new(context)?;
    let history = History::of(&plan.draft);
    let name = history.standing().find(|name| name.kind == EntryKind::Change).ok_or_else(|| {
        let hint = plan.hint_at_other_projects().unwrap_or_else(|| {
            "the history holds the last 20 changes made on this machine; `wensity log` lists them".to_owned()
        });
        Error::new(Code::NothingToUndo, "there is no change to undo").hint(hint)
    })?;
    let entry = HistoryEntry::read(&plan.draft, name)?;
    refuse_if_built_upon(&plan, &entry)?;
    // Files moved by hand are not entered in the record here, or earlier changes would no longer match it.
    plan.new_record = plan.stored.record.clone();
    for item in entry.changed_items() {
        let items = plan.new_record.items_mut(item.key);
        items.remove(item.id);
        items.extend(item.before.map(|before| (item.id.clone(), before)));
    }
    revert_files(&mut plan, &entry)?;
    if !entry.files.is_empty() && plan.draft.changes().is_empty() {
        plan.warn(format!(
            "no file changes: they are already as they were before `{}`",
            entry.command()
        ));
    }
    plan.result
        .items
        .extend(entry.items.iter().map(|id| PlannedItem::recorded(&ItemId::new(id), None)));
    plan.seal()?;
    let undoing = NewEntry::of_undo(&plan, name, entry);
    plan.enter_in_history(undoing)
}

fn revert_files(plan: &mut PlanBuilder<'_>, entry: &HistoryEntry) -> Result<()> {
    entry.deleted_bases().for_each(|text| _ = plan.add_base(&text));
    let mut steps: Vec<(RelPath, Reversal)> = Vec::new();
    for file in entry.files.iter().filter(|file| !file.is_base()) {
        let now_at = plan.moves.files.get(&file.path).unwrap_or(&file.path).clone();
        match (entry.moved_to(file), entry.moved_from(file)) {
            // The later edits of a file that `mv` moved go back with it.
            (None, Some(old)) => {
                steps.push((
                    old.path.clone(),
                    reversal(plan, entry, file, &now_at, entry.before(old))?,
                ));
                steps.push((now_at, Reversal::Exact(None)));
            }
            (Some(_), _) if !plan.exists(&file.path) => {}
            _ => steps
                .push((now_at.clone(), reversal(plan, entry, file, &now_at, entry.before(file))?)),
        }
    }
    let mut edited = Vec::new();
    for (path, reversal) in steps {
        let absolute = plan.draft.absolute(&path);
        match reversal {
            Reversal::Exact(None) => plan.delete(&path, None)?,
            Reversal::Exact(before) => {
                drop(plan.write_bytes(&absolute, before, Action::Overwrite, None)?)
            }
            Reversal::AroundEdits(text) => {
                let reason = Some("your later edits kept".to_owned());
                plan.write_bytes(&absolute, Some(text.into_bytes().into()), Action::Merge, reason)?;
            }
            Reversal::Impossible => edited.push(plan.shown(&path)),
        }
        // An item's own CSS file is source, which an agent is not shown.
        let is_items = plan.record.all().any(|(.., item)| item.files.contains_key(&path));
        let is_modified = plan.exists(&path) && plan.draft.original(&absolute)?.is_some();
        if absolute.extension() == Some("css") && is_modified && !is_items {
            plan.note_css_diff(&absolute)?;
        }
    }
    if edited.is_empty() {
        return Ok(());
    }
    let message = format!("`{}` has been edited since `{}`", edited.join("`, `"), entry.command());
    Err(Error::new(Code::FileModified, message)
        .hint("nothing was changed, since an undo would lose that edit; take the edit back first, or take an item out with `wensity remove`")
        .hint("`wensity restore PATH` brings back one file that a change deleted or replaced")
        .detail("files", edited))
}

/// `path` is where the file is now, and `before` what it should become.
fn reversal(
    plan: &PlanBuilder<'_>,
    entry: &HistoryEntry,
    file: &ChangedFile,
    path: &RelPath,
    before: Option<&[u8]>,
) -> Result<Reversal> {
    let exact = Reversal::Exact(before.map(Into::into));
    let Some(bytes) = plan.draft.read(&plan.draft.absolute(path))? else { return Ok(exact) };
    if Some(&*bytes) == before || Some(base_hash(&String::from_utf8_lossy(&bytes))) == file.after {
        return Ok(exact);
    }
    let after = entry.after(plan, file);
    let (Ok(current), Some(after)) = (str::from_utf8(&bytes), after) else {
        return Ok(Reversal::Impossible);
    };
    let before = match before.map(str::from_utf8) {
        Some(Ok(before)) => before,
        // The file goes, or is not text: only its formatting may be lost.
        _ if plan.merger().same_code(path.as_str(), &after, current) => return Ok(exact),
        _ => return Ok(Reversal::Impossible),
    };
    let merged = plan.merger().merge(path.as_str(), &after, current, before);
    let clean = (merged.conflicts == 0).then_some(merged.text);
    let text = clean
        .or_else(|| without_added_css(plan, &file.path, [before, &after, current]))
        .or_else(|| revert_around(path.as_str(), &after, current, before));
    Ok(text.map_or(Reversal::Impossible, Reversal::AroundEdits))
}

/// Where the change only added CSS, that can be taken out from among the user's lines, even in a block that it made.
fn without_added_css(
    plan: &PlanBuilder<'_>,
    sheet: &RelPath,
    [before, after, current]: [&str; 3],
) -> Option<String> {
    let [now, then] =
        [&plan.stored.record, &plan.new_record].map(|it| it.all().map(|(.., item)| item));
    let added = unshared_pieces(sheet, now, then);
    let added: Vec<&RecordedPiece> = added.iter().collect();
    let is_all = !added.is_empty() && css::remove_recorded(after, &added).ok()?.0 == before;
    let (rest, changed) = css::remove_recorded(current, &added).ok()?;
    (is_all && changed.is_empty()).then_some(rest)
}

/// Another app of the workspace, or git, may have changed the same items since.
fn refuse_if_built_upon(snapshot: &Snapshot<'_>, entry: &HistoryEntry) -> Result<()> {
    let record = &snapshot.stored.record;
    let changed = entry.changed_items().find(|item| {
        let now = record.items(item.key).get(item.id);
        !item.was_left_as(now) && !item.was_found_as(now)
    });
    let own: BTreeSet<_> = entry.changed_items().map(|item| (item.key, item.id)).collect();
    let created = entry.files.iter().filter(|file| entry.before(file).is_none());
    let created: BTreeSet<&RelPath> = created.map(|file| &file.path).collect();
    let sharing = record.all().find(|&(key, id, item)| {
        key != snapshot.key
            && !own.contains(&(key, id))
            && item.files.keys().any(|it| created.contains(it))
    });
    let Some((key, id)) =
        changed.map(|it| (it.key, it.id)).or(sharing.map(|(key, id, _)| (key, id)))
    else {
        return Ok(());
    };
    let place = if key == "." { String::new() } else { format!(" in `{key}`") };
    let message = format!("{id} has been changed or installed{place} since `{}`", entry.command());
    Err(Error::new(Code::ItemInUse, message)
        .hint("nothing was changed; undo that first, or use `wensity remove` or `wensity update`"))
}
