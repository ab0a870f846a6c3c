//! `wensity update`: a three-way merge of the base, the user's file and the registry's new source.

use std::collections::{BTreeSet, HashSet};

use wensity_base::{RelPath, Result};
use wensity_registry::Role;

use super::add::record_registries;
use super::advice;
use crate::builder::PlanBuilder;
use crate::install::{Job, Mode, install};
use crate::render::render;
use crate::{ChangeKind, Context, Plan, Sources};

#[derive(Debug, Clone, Copy, Default)]
pub struct UpdateOptions {
    /// Replace edited files instead of merging them.
    pub overwrite: bool,
}

/// Updates the requested items of `sources`, and adds what they have come to need.
pub fn update(context: &Context<'_>, sources: &Sources, options: UpdateOptions) -> Result<Plan> {
    let mut plan = PlanBuilder::new(context)?;
    let elsewhere = plan.hint_at_other_projects();
    plan.warnings.extend(elsewhere);
    let unknown = advice::files_of_unknown_version(&plan)?;
    update_items(&mut plan, sources, options)?;
    advise(&mut plan, &unknown);
    name_only_what_changed(&mut plan);
    plan.finish(ChangeKind::Update)
}

pub(super) fn update_items(
    plan: &mut PlanBuilder<'_>,
    sources: &Sources,
    options: UpdateOptions,
) -> Result<()> {
    record_registries(plan, sources)?;
    let mut jobs = Vec::new();
    for item in render(plan, sources, None)? {
        let old_origin = plan.items().get(&item.id).map(|old| old.origin.clone());
        let mode = match (item.resolved.role, &old_origin) {
            (Role::Requested, Some(_)) if options.overwrite => Mode::Overwrite,
            (Role::Requested, Some(_)) => Mode::Update,
            // The item was removed while the download ran; or it is installed, and was not asked for.
            (Role::Requested, None) | (_, Some(_)) => continue,
            (_, None) => Mode::Add,
        };
        let origin = &item.resolved.download.origin;
        if let Some(old) = old_origin.filter(|old| old != origin) {
            plan.warn(format!(
                "{} was installed from `{old}`, and now comes from `{origin}`",
                item.id
            ));
        }
        jobs.push(Job::new(plan, item, mode));
    }
    install(plan, jobs, sources)
}

/// `unknown` are the files that were of unknown version before the update.
fn advise(plan: &mut PlanBuilder<'_>, unknown: &BTreeSet<RelPath>) {
    let record = &plan.new_record;
    let updated =
        plan.result.items.iter().filter_map(|it| record.items(&plan.key).get(it.id.as_str()));
    let still_unknown: BTreeSet<&RelPath> = (updated.flat_map(|item| &item.files))
        .filter(|(path, file)| file.is_of_unknown_version() && unknown.contains(*path))
        .map(|(path, _)| path)
        .collect();
    let advice = [
        advice::untracked(plan, record),
        advice::unknown_versions(plan, still_unknown),
        advice::old_style(plan, record),
    ];
    plan.warnings.extend(advice.iter().flatten().map(ToString::to_string));
}

fn name_only_what_changed(plan: &mut PlanBuilder<'_>) {
    let mut touched: HashSet<RelPath> = plan.draft.changes().into_keys().collect();
    touched.extend(plan.result.conflicts.iter().map(|conflict| conflict.path.clone()));
    let mut items = std::mem::take(&mut plan.result.items);
    items.retain(|item| {
        let new = &plan.new_record.items(&plan.key)[item.id.as_str()];
        let old = plan.stored.record.items(&plan.key).get(item.id.as_str());
        // An adopted item learns of its packages only now, which is no news to the user.
        old.is_none_or(|old| {
            (old.hash, &old.css, &old.files, &old.helpers)
                != (new.hash, &new.css, &new.files, &new.helpers)
        }) || new.files.keys().any(|it| touched.contains(it))
    });
    plan.result.items = items;
}
