//! `wensity restore`: a file that is missing, or that a change replaced, from what this machine has kept.

use std::collections::BTreeSet;

use camino::Utf8PathBuf;
use wensity_base::{Code, Error, Hash, ItemId, RelPath, Result};
use wensity_project::record::{FileRecord, Holders, ItemRecord, Ownership, base_hash};

use crate::builder::PlanBuilder;
use crate::history::{ChangedFile, History, HistoryEntry};
use crate::snapshot::{LocalState, Snapshot};
use crate::{Action, ChangeKind, Context, Plan};

#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct RestoreOptions {
    /// Absolute. A folder stands for the installed files that are missing from it.
    pub paths: Vec<Utf8PathBuf>,
    /// Overwrite edits.
    pub force: bool,
    /// The number of the change from before which the files are wanted.
    pub from: Option<u32>,
}

/// A change that touched the file.
struct Step<'a> {
    number: u32,
    entry: &'a HistoryEntry,
    /// The file, under the path that it had at that change.
    file: &'a ChangedFile,
}

pub fn restore(context: &Context<'_>, options: &RestoreOptions) -> Result<Plan> {
    let mut plan = PlanBuilder::new(context)?;
    let history = History::of(&plan.draft);
    let readable = history
        .standing()
        .filter_map(|name| Some((name.number, HistoryEntry::read(&plan.draft, name).ok()?)));
    let entries: Vec<(u32, HistoryEntry)> = readable.collect();
    for path in files_named(&plan, &options.paths)? {
        refuse_if_of_another_project(&plan, &path)?;
        call_off_move(&mut plan, &path, options)?;
        let steps = steps(&plan, &entries, &path);
        let last_write = entries.iter().find_map(|(number, entry)| {
            Some(Step { number: *number, entry, file: entry.file(&path)? })
        });
        let last_move = last_write.filter(|step| step.entry.moved_from(step.file).is_some());
        restore_file(&mut plan, &path, &steps, last_move.as_ref(), options)?;
    }
    plan.finish(ChangeKind::Restore)
}

fn files_named(snapshot: &Snapshot<'_>, paths: &[Utf8PathBuf]) -> Result<BTreeSet<RelPath>> {
    let mut files = BTreeSet::new();
    for path in paths {
        let recorded = snapshot.items().values().flat_map(ItemRecord::bases).map(|(file, _)| file);
        let is_inside = |file: &&RelPath| {
            snapshot.draft.absolute(file).parent().is_some_and(|it| it.starts_with(path))
        };
        let inside: Vec<&RelPath> = recorded.filter(is_inside).collect();
        if inside.is_empty() {
            files.insert(snapshot.typed_path(path)?);
        }
        files.extend(inside.into_iter().filter(|file| !snapshot.exists(file)).cloned());
    }
    Ok(files)
}

/// Each project of a workspace has a history of its own.
fn refuse_if_of_another_project(snapshot: &Snapshot<'_>, path: &RelPath) -> Result<()> {
    let holders = snapshot.record.all().filter(|(.., item)| item.bases().any(|(it, _)| it == path));
    let keys: Vec<&str> = holders.map(|(key, ..)| key).collect();
    match keys.first() {
        Some(key) if !keys.contains(&snapshot.key.as_str()) => {
            let message = format!("`{}` was installed for `{key}`", snapshot.shown(path));
            Err(Error::new(Code::NotInstalled, message)
                .hint("run `wensity restore` in that folder"))
        }
        _ => Ok(()),
    }
}

/// What looks like the missing file in a new place may be a copy that the user made before deleting it.
fn call_off_move(
    plan: &mut PlanBuilder<'_>,
    path: &RelPath,
    options: &RestoreOptions,
) -> Result<()> {
    let Some(new) = plan.moves.files.get(path).filter(|_| plan.moves.old_key.is_none()) else {
        return Ok(());
    };
    if !options.force {
        let message =
            format!("`{}` seems to have been moved to `{}`", plan.shown(path), plan.shown(new));
        return Err(Error::new(Code::InvalidInput, message).hint(
            "if that is a copy of yours, `--force` restores the file, and updates leave the copy alone",
        ));
    }
    plan.call_off_move(path);
    Ok(())
}

/// The changes that touched the file, newest first, following it back through its moves.
fn steps<'a>(
    snapshot: &Snapshot<'_>,
    entries: &'a [(u32, HistoryEntry)],
    path: &RelPath,
) -> Vec<Step<'a>> {
    let mut path = snapshot.moves.origin_of(path).unwrap_or(path).clone();
    let mut steps = Vec::new();
    for (number, entry) in entries {
        let is_kept = |file: &&ChangedFile| {
            entry.moved_to(file).is_none() && entry.moved_from(file).is_none()
        };
        steps.extend(entry.file(&path).filter(is_kept).map(|file| Step {
            number: *number,
            entry,
            file,
        }));
        path = entry.path_before(&path).clone();
    }
    steps
}

/// `last_move` is the `wensity mv` that put the file at `path`, if no change has written it since.
fn restore_file(
    plan: &mut PlanBuilder<'_>,
    path: &RelPath,
    steps: &[Step<'_>],
    last_move: Option<&Step<'_>>,
    options: &RestoreOptions,
) -> Result<()> {
    let shown = plan.shown(path);
    let base = plan
        .items()
        .values()
        .flat_map(ItemRecord::bases)
        .find(|(it, _)| *it == path)
        .map(|(_, base)| base);
    let has_before = |step: &&Step<'_>| step.entry.before(step.file).is_some();
    let replaced = match options.from {
        Some(number) => Some(
            steps.iter().filter(has_before).find(|it| it.number == number).ok_or_else(|| {
                Error::new(
                    Code::InvalidInput,
                    format!("change {number} did not replace `{shown}`, or has been undone"),
                )
                .hint("`wensity log` lists the changes, with their numbers")
            })?,
        ),
        None if plan.exists(path) => steps.iter().find(has_before),
        // A file that the user deleted comes back as it was last seen, and not as it was before that.
        None => steps.first().filter(|step| step.file.after.is_none()),
    };
    let (content, reason) = match replaced {
        Some(step) => {
            let before = step.entry.before(step.file).unwrap_or_default();
            (before.to_vec(), format!("as it was before `{}`", step.entry.command()))
        }
        None => last_known(plan, path, base, last_move.or(steps.first()))?,
    };
    let absolute = plan.draft.absolute(path);
    let is_same = plan.draft.read(&absolute)?.as_deref() == Some(&content);
    let taken_back: Vec<&Step<'_>> = steps
        .iter()
        .filter(|it| replaced.is_some_and(|oldest| it.number >= oldest.number))
        .collect();
    if !is_same && !options.force && holds_edits(plan, path, base, &taken_back)? {
        return Err(Error::new(
            Code::FileModified,
            format!("you edited `{shown}`, and restoring it would lose that"),
        )
        .hint(
            "nothing was changed; `--force` restores it anyway, and `wensity undo` takes that back",
        )
        .detail("files", vec![shown]));
    }
    plan.write_bytes(&absolute, Some(content.into()), Action::Overwrite, Some(reason))?;
    for step in taken_back {
        take_record_back(plan, path, step);
    }
    let mut dropped = steps.iter().filter(|step| step.file.may_drop_edits());
    if let Some(Step { number, entry, .. }) =
        dropped.find(|it| replaced.is_none_or(|used| it.number < used.number))
    {
        plan.warn(format!(
            "`{}` dropped earlier edits of `{shown}`; `--from {number}` restores those",
            entry.command()
        ));
    }
    Ok(())
}

/// The file as the newest change left it, if it has not been updated by other means since; else its base.
fn last_known(
    plan: &PlanBuilder<'_>,
    path: &RelPath,
    base: Option<Hash>,
    newest: Option<&Step<'_>>,
) -> Result<(Vec<u8>, String)> {
    let stands = |step: &&Step<'_>| {
        step.entry.changed_items().all(|item| {
            let now = plan.stored.record.items(item.key).get(item.id);
            now.is_none_or(|now| !now.files.contains_key(path)) || item.was_left_as(now)
        })
    };
    if let Some(step) = newest.filter(stands)
        && let Some(content) = step.entry.after_content(step.file)
    {
        return Ok((content.to_vec(), format!("as `{}` left it", step.entry.command())));
    }
    let Some(text) = base.and_then(|base| plan.base(path, base)) else {
        let hint = match (plan.moves.files.get(path), base) {
            (Some(new), _) => format!("it has been moved to `{}`", plan.shown(new)),
            (None, Some(_)) => "`.wensity/base` lacks it; get that folder from git, or run `wensity add` for the registry's version".to_owned(),
            (None, None) => plan.hint_at_other_projects().unwrap_or_else(|| {
                "only installed files, and those that a change replaced, can be restored; git may have it".to_owned()
            }),
        };
        let message = format!("wensity has no copy of `{}`", plan.shown(path));
        return Err(Error::new(Code::NotInstalled, message).hint(hint));
    };
    Ok((
        plan.styled(&plan.draft.absolute(path), &text)?.into_bytes(),
        "as it was installed".to_owned(),
    ))
}

/// Whether the user has edited the file since the oldest of `taken_back`: after the newest, or between two of them.
fn holds_edits(
    snapshot: &Snapshot<'_>,
    path: &RelPath,
    base: Option<Hash>,
    taken_back: &[&Step<'_>],
) -> Result<bool> {
    let Some(current) = snapshot.current(path)? else { return Ok(false) };
    let state = base.map_or(Ok(LocalState::Edited), |base| snapshot.local_state(path, base))?;
    if !state.may_hold_edits() {
        return Ok(false);
    }
    let mut found_next = Some(current);
    for step in taken_back {
        let is_as_left = match &found_next {
            Some(text) => {
                let is_same_code =
                    |left: String| snapshot.merger().same_code(path.as_str(), &left, text);
                step.file.after == Some(base_hash(text))
                    || step.entry.after(snapshot, step.file).is_some_and(is_same_code)
            }
            None => true,
        };
        // What a `restore` wrote may be the user's own text, which no other step would bring back by itself.
        if !is_as_left || step.entry.action == ChangeKind::Restore.name() {
            return Ok(true);
        }
        found_next =
            step.entry.before(step.file).map(|it| String::from_utf8_lossy(it).into_owned());
    }
    Ok(taken_back.is_empty())
}

/// The base goes back with the file, or the registry's later changes would count as taken back by the user.
fn take_record_back(plan: &mut PlanBuilder<'_>, path: &RelPath, step: &Step<'_>) {
    step.entry.deleted_bases().for_each(|text| _ = plan.add_base(&text));
    let then = step.entry.path_before(&step.file.path);
    let own_key = plan.key.clone();
    let mut holders = Holders::new();
    for changed in step.entry.changed_items().filter(|item| item.key == own_key) {
        let old = changed.before.as_ref();
        if let Some(old) = old.filter(|old| old.bases().any(|(it, _)| it == then)) {
            let item =
                plan.new_items().entry(changed.id.clone()).or_insert_with(|| without_parts(old));
            item.helpers.extend(old.helpers.get(then).map(|base| (path.clone(), *base)));
            if let Some(file) = old.files.get(then) {
                item.files.insert(path.clone(), file.clone());
                holders.extend(
                    (!file.is_held_by_another())
                        .then(|| (path.clone(), (changed.id.clone(), file.clone()))),
                );
            }
        } else if let Some(item) = plan.new_items().get_mut(changed.id) {
            take_back_other_parts(item, old, path, then);
        }
    }
    plan.new_record.share_bases(&holders);
    let ids: Vec<ItemId> = holders.into_values().map(|(id, _)| id).collect();
    plan.result.items.extend(ids.iter().map(|id| crate::PlannedItem::recorded(id, None)));
}

/// The record of an item that has been removed, without files or CSS. Its next update brings the rest again.
fn without_parts(old: &ItemRecord) -> ItemRecord {
    let mut item = ItemRecord::new(old.origin.clone(), Hash::of(""));
    item.requested = true;
    item.path.clone_from(&old.path);
    item
}

/// `path` was not the item's file before the change: it was the user's own file, or a stylesheet.
fn take_back_other_parts(
    item: &mut ItemRecord,
    old: Option<&ItemRecord>,
    path: &RelPath,
    then: &RelPath,
) {
    if let Some(file) = item.files.get_mut(path) {
        *file = FileRecord::new(file.base, Ownership::Skipped).with_source(file.source.take());
    }
    let old_style = old.and_then(|old| old.css.get(then));
    if item.css.get(path) != old_style {
        item.css.remove(path);
        item.css.extend(old_style.map(|style| (path.clone(), style.clone())));
        item.hash = old.map_or(Hash::of(""), |old| old.hash);
    }
}
