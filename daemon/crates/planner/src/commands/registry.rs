//! `wensity registry init` and `wensity registry add`.

use camino::Utf8Path;
use serde_json::Value;
use wensity_base::{Code, Error, Result};
use wensity_project::{Family, Setting, Settings};
use wensity_publish::{Folder, Identity, MANIFEST, discover};

use super::add::write_settings;
use crate::builder::PlanBuilder;
use crate::wording::counted;
use crate::{ChangeKind, Context, Plan, PlannedItem};

#[derive(Debug, Clone)]
pub struct NewRegistry {
    pub namespace: String,
    /// A URL with `{name}` in it, `git+URL` or a folder.
    pub address: String,
}

/// `sources` is the folder of components; `None` means the project's own.
pub fn init_registry(
    context: &Context<'_>,
    sources: Option<&Utf8Path>,
    identity: &Identity,
) -> Result<Plan> {
    let mut plan = PlanBuilder::new(context)?;
    let root = &context.location.dir;
    let sources = sources.map(|folder| plan.draft.real(folder)).transpose()?;
    if let Some(outside) = sources.as_ref().filter(|folder| !folder.starts_with(root)) {
        let message = format!("`{}` is outside this project", plan.draft.shown(outside));
        return Err(Error::new(Code::InvalidInput, message)
            .hint("run it in the project that has the components"));
    }
    let folder = Folder { draft: &plan.draft, root, preload: &|_| Ok(()) };
    let found = discover(&folder, sources.as_deref(), identity)?;
    if !found.names.is_empty() {
        plan.modify(
            &root.join(MANIFEST),
            found.text,
            format!("{} listed", counted(found.names.len(), "item")),
        )?;
    }
    plan.warnings.extend(found.warnings);
    plan.result.items.extend(found.names.into_iter().map(named));
    plan.finish_without_record(ChangeKind::RegistryInit)
}

pub fn add_registries(
    context: &Context<'_>,
    registries: &[NewRegistry],
    overwrite: bool,
) -> Result<Plan> {
    let mut plan = PlanBuilder::new(context)?;
    for NewRegistry { namespace, address } in registries {
        let verb = match plan.project.registries().get(namespace) {
            Some(old) if old == address || old["url"] == *address => continue,
            Some(_) if overwrite => "changed",
            Some(_) => {
                return Err(Error::new(
                    Code::InvalidInput,
                    format!("this project has another {namespace} already"),
                )
                .hint("nothing was changed; `--overwrite` replaces it"));
            }
            None => "added",
        };
        let family = settings_for(&mut plan, namespace, address)?;
        let path = plan.project.package.dir.join(family.file_name());
        plan.set_json(
            &path,
            &["registries", namespace],
            &address.as_str().into(),
            &format!("{namespace} {verb}"),
        )?;
        plan.reload_settings()?;
        plan.result.items.push(named(namespace.clone()));
    }
    plan.finish_without_record(ChangeKind::RegistryAdd)
}

/// The file that takes the entry, which is created if need be. shadcn refuses a whole `components.json` for one
/// address without `{name}`, so such an address goes into `wensity.json`.
fn settings_for(plan: &mut PlanBuilder<'_>, namespace: &str, address: &str) -> Result<Family> {
    let default_registry = Value::from(plan.project.default_registry());
    if plan.project.shadcn.is_none() && plan.project.wensity.is_none() {
        write_settings(plan, &Settings::infer(&plan.draft, &plan.project, Family::Shadcn))?;
    }
    let own = plan.project.wensity.as_ref();
    let is_in_own = own.is_some_and(|it| it.json["registries"].get(namespace).is_some());
    if address.contains("{name}") && plan.project.shadcn.is_some() && !is_in_own {
        return Ok(Family::Shadcn);
    }
    if own.is_none() {
        let mut settings = Settings::infer(&plan.draft, &plan.project, Family::Wensity);
        // With a `wensity.json` a bare name would come to mean @wensity.
        settings.json[Setting::DefaultRegistry.keys()[0]] = default_registry;
        write_settings(plan, &settings)?;
    }
    Ok(Family::Wensity)
}

fn named(name: String) -> PlannedItem {
    PlannedItem { id: name.clone(), name, requested: true, ..PlannedItem::default() }
}
