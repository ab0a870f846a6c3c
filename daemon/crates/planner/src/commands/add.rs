//! `wensity add`.

use wensity_base::Result;
use wensity_project::{Family, Settings};
use wensity_registry::{File, Item, ItemType, Role};
use wensity_source::script::is_script;

use super::advice;
use crate::builder::PlanBuilder;
use crate::install::{Job, Mode, install};
use crate::render::render;
use crate::{Action, ChangeKind, Context, Plan, Sources};

#[derive(Debug, Clone, Default)]
pub struct AddOptions {
    /// Covers the items asked for, not their dependencies.
    pub overwrite: bool,
    /// From the project.
    pub path: Option<String>,
}

pub fn add(context: &Context<'_>, sources: &Sources, options: &AddOptions) -> Result<Plan> {
    let mut plan = PlanBuilder::new(context)?;
    add_items(&mut plan, sources, options)?;
    // Only the first `add` mentions the components that were there before it.
    if plan.items().is_empty() {
        let untracked = advice::untracked(&plan, &plan.new_record);
        plan.warnings.extend(untracked.map(|advice| advice.to_string()));
    }
    plan.finish(ChangeKind::Add)
}

pub(crate) fn add_items(
    plan: &mut PlanBuilder<'_>,
    sources: &Sources,
    options: &AddOptions,
) -> Result<()> {
    let first = sources.items.iter().find(|it| !suits_any_project(&it.download.item));
    if let (None, None, Some(first)) = (&plan.project.wensity, &plan.project.shadcn, first) {
        let settings =
            Settings::infer(&plan.draft, &plan.project, Family::of(first.address.namespace()));
        write_settings(plan, &settings)?;
    }
    record_registries(plan, sources)?;
    let mut jobs = Vec::new();
    for item in render(plan, sources, options.path.as_deref())? {
        let is_requested = item.resolved.role == Role::Requested;
        if is_requested && item.resolved.download.item.is_empty() {
            plan.warn(format!("{} has nothing to install", item.id));
        }
        let mut job = Job::new(
            plan,
            item,
            if options.overwrite && is_requested { Mode::Overwrite } else { Mode::Add },
        );
        job.new.requested |= is_requested;
        jobs.push(job);
    }
    install(plan, jobs, sources)
}

/// Whether `item` is only files that no setting bears on: documents, or what its registry marks as universal.
pub fn suits_any_project(item: &Item) -> bool {
    let is_universal = |file: &File| {
        let is_component = file.path.ends_with(".tsx") || file.path.ends_with(".jsx");
        let is_marked = matches!(file.item_type(), ItemType::File | ItemType::Item);
        !is_script(&file.path) || (is_marked && !is_component && file.target.starts_with("~/"))
    };
    !item.has_styles() && item.files.iter().all(is_universal)
}

pub(crate) fn write_settings(plan: &mut PlanBuilder<'_>, settings: &Settings) -> Result<()> {
    let path = plan.project.package.dir.join(settings.family.file_name());
    plan.write(&path, &format!("{:#}\n", settings.json), Action::Create, None)?;
    plan.reload_settings()
}

pub(crate) fn record_registries(plan: &mut PlanBuilder<'_>, sources: &Sources) -> Result<()> {
    plan.warnings.extend(sources.warnings.iter().cloned());
    let Some(settings) = plan.project.shadcn.as_ref().or(plan.project.wensity.as_ref()) else {
        return Ok(());
    };
    let family = settings.family;
    let path = plan.project.package.dir.join(family.file_name());
    let known = plan.project.registries();
    let mut new =
        sources.discovered.iter().filter(|(namespace, _)| !known.contains_key(*namespace));
    new.try_for_each(|(namespace, template)| {
        plan.set_json(
            &path,
            &["registries", namespace],
            &template.as_str().into(),
            &format!("{namespace} added"),
        )
    })
}
