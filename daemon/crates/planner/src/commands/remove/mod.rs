//! `wensity remove`: an item's unedited files, the dependencies that nobody else needs, and the CSS that only it brought.

mod obstacles;
mod removal;
mod unused_packages;

use std::collections::BTreeSet;

use wensity_base::{ItemId, RelPath, Result};
use wensity_project::record::Ownership;

use self::obstacles::Obstacles;
use self::removal::Removal;
use crate::builder::PlanBuilder;
use crate::imports::{ImportIndex, unused_items};
use crate::install::take_out;
use crate::reason::Reason;
use crate::wording::counted;
use crate::{ChangeKind, Context, Plan, PlannedItem};

#[derive(Debug, Clone, Default)]
pub struct RemoveOptions {
    /// As they were typed.
    pub items: Vec<String>,
    pub force: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Selection {
    Named,
    NamedAndUnused,
}

pub fn remove(context: &Context<'_>, options: &RemoveOptions) -> Result<Plan> {
    plan_removal(context, options, Selection::Named)
}

/// As [`remove`], with every item that none of the user's code reaches. An edited one takes `force`.
pub fn remove_unused(context: &Context<'_>, options: &RemoveOptions) -> Result<Plan> {
    plan_removal(context, options, Selection::NamedAndUnused)
}

fn plan_removal(
    context: &Context<'_>,
    options: &RemoveOptions,
    selection: Selection,
) -> Result<Plan> {
    let mut plan = PlanBuilder::new(context)?;
    let named = options.items.iter().map(|name| plan.find_installed(name));
    let mut asked = named.collect::<Result<BTreeSet<ItemId>>>()?;
    let index = ImportIndex::build_with_tokens(&plan);
    let unused = match selection {
        Selection::Named => BTreeSet::new(),
        Selection::NamedAndUnused => unused_items(&plan, &index),
    };
    if options.force {
        asked.extend(unused.iter().cloned());
    }
    // An item that was not asked for stays if it is edited or in use, and so then does what it needs.
    let mut held = BTreeSet::new();
    let mut removal = Removal::of(&plan, &asked, &unused, &held);
    let obstacles = Obstacles::find(&plan, &index, &removal)?;
    while let blocked = obstacles.blocked(&plan, &removal, &asked)
        && !blocked.is_empty()
    {
        held.extend(blocked);
        removal = Removal::of(&plan, &asked, &unused, &held);
    }
    if !options.force {
        obstacles.refuse_if_any(&plan, &removal, &asked)?;
    }
    // Not even `--force` takes the `cn` helper from those who use it.
    let helpers = removal.items.iter().flat_map(|id| plan.items()[id].helpers.keys());
    let needed: Vec<&RelPath> = helpers.filter(|path| obstacles.blocks(&removal, path)).collect();
    removal.files.retain(|path, _| !needed.contains(&path));
    let held_warnings =
        held.iter().map(|id| why_it_stays(&plan, id)).collect::<Result<Vec<_>>>()?;
    let package_hints = unused_packages::hints(&plan, &index, &removal)?;
    let importers = index.uses_of(removal.files.keys()).into_iter().map(|it| it.importer).collect();
    drop(index);
    plan.known_importers = Some(importers);

    plan.warnings.extend(held_warnings);
    delete_files(&mut plan, &removal)?;
    for (sheet, pieces) in &removal.css {
        take_out(&mut plan, sheet, pieces)?;
        plan.note_css_diff(&plan.draft.absolute(sheet))?;
    }
    plan.warnings.extend(package_hints);
    for id in asked.iter().chain(removal.items.difference(&asked)) {
        let record = plan.new_items().remove(id);
        let requested = asked.contains(id) || unused.contains(id);
        plan.result
            .items
            .push(PlannedItem { requested, ..PlannedItem::recorded(id, record.as_ref()) });
    }
    if selection == Selection::NamedAndUnused && plan.key == "." {
        forget_deleted_projects(&mut plan)?;
    }
    plan.finish(ChangeKind::Remove)
}

/// For an item that would have gone without being named.
fn why_it_stays(plan: &PlanBuilder<'_>, id: &ItemId) -> Result<String> {
    for (path, file) in plan.items()[id].files.iter().filter(|(_, it)| it.ownership.may_delete()) {
        if plan.local_state(path, file.base)?.may_hold_edits() {
            return Ok(format!("{id} stays: you edited `{}`", plan.shown(path)));
        }
    }
    Ok(format!("{id} stays: it is still in use"))
}

fn delete_files(plan: &mut PlanBuilder<'_>, removal: &Removal) -> Result<()> {
    for item in removal.items.iter().map(|id| plan.items()[id].clone()).collect::<Vec<_>>() {
        for (path, _) in item.bases().filter(|(path, _)| plan.exists(path)).collect::<Vec<_>>() {
            match item.files.get(path).map(|file| file.ownership) {
                _ if removal.files.contains_key(path) => plan.delete(path, None)?,
                Some(Ownership::Preexisting | Ownership::Skipped) => {
                    plan.leave(path, &Reason::ThereBeforeRemoval, None)?;
                    let shown = plan.shown(path);
                    plan.warn(format!("`{shown}` stays, since it was there before wensity; `wensity adopt` makes such a file removable"));
                }
                Some(Ownership::Created | Ownership::Adopted) => {
                    plan.leave(path, &Reason::AnotherItemHasIt, None)?;
                }
                None => {}
            }
        }
    }
    Ok(())
}

/// Drops the records of the workspace's projects that are gone.
fn forget_deleted_projects(plan: &mut PlanBuilder<'_>) -> Result<()> {
    for key in plan.members()?.deleted_keys {
        let items = counted(std::mem::take(plan.new_record.items_mut(&key)).len(), "item");
        plan.warn(format!(
            "there is no project in `{key}` any more, so the record of its {items} goes"
        ));
    }
    let elsewhere = plan.hint_at_other_projects().filter(|_| plan.new_record == plan.record);
    plan.warnings.extend(elsewhere);
    Ok(())
}
