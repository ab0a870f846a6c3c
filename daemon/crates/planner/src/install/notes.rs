//! What a registry has to say about an item.

use wensity_base::Hash;
use wensity_project::Family;
use wensity_project::record::Ownership;

use super::Job;
use crate::builder::PlanBuilder;

/// The notes of `@wensity` and `@starter` only describe the item, so they are not shown.
pub(super) fn show(plan: &mut PlanBuilder<'_>, job: &mut Job<'_>) {
    if job.item.package.family != Family::Shadcn {
        return;
    }
    show_new_docs(plan, job);
    if job.is_requested() && job.old.is_none() {
        warn_of_other_settings(plan, job);
    }
}

fn show_new_docs(plan: &mut PlanBuilder<'_>, job: &mut Job<'_>) {
    let docs = job.item.resolved.download.item.docs.trim();
    let shown_before = job.old.as_ref().and_then(|old| old.note);
    let note = (!docs.is_empty()).then(|| Hash::of(docs));
    // A note is about the registry's version, which an `add` does not bring to a file that is there already.
    let has_arrived = job.new.files.values().all(|file| file.ownership != Ownership::Skipped);
    let is_due = job.is_requested() || (job.old.is_none() && has_arrived);
    job.new.note = if is_due { note } else { shown_before };
    if is_due && note.is_some() && note != shown_before {
        plan.warn(format!("the registry's note on {}: {docs}", job.id()));
    }
}

fn warn_of_other_settings(plan: &mut PlanBuilder<'_>, job: &Job<'_>) {
    let settings = &job.item.app.layout.settings.json;
    let wanted = job.item.resolved.download.item.config.as_object().into_iter().flatten();
    let differing = wanted.filter(|(key, value)| !value.is_object() && settings[key] != **value);
    let differing: serde_json::Map<_, _> =
        differing.map(|(key, value)| (key.clone(), value.clone())).collect();
    if !differing.is_empty() {
        plan.warn(format!(
            "{} was made for these settings of `components.json`, which was not changed: {}",
            job.id(),
            serde_json::Value::from(differing)
        ));
    }
}
