//! `wensity migrate`, and a preset for `apply` or `init`: one plan over the settings, components, CSS and packages.
//!
//! What must be downloaded depends on the new settings. So [`preview`] plans only as far as those, and [`migrate`]
//! plans the whole once the downloads are there.

mod call_sites;
mod preset;
mod rewrite;
mod settings;
mod tokens;

use std::sync::Arc;

use serde_json::Value;
use wensity_base::{ChangeSet, Result};
use wensity_project::{Family, Flag, Settings};
use wensity_registry::base_of_style;

use self::rewrite::Rewrite;
use super::add::write_settings;
use super::adopt::adopt_into;
use super::init::{add_alias, set_default_registry};
use super::new_app::{NewApp, install_workspace};
use super::update::update_items;
use crate::builder::PlanBuilder;
use crate::{
    Adoption, AdoptionReport, ChangeKind, Context, Evidence, Plan, Sources, UpdateOptions,
};

#[derive(Debug, Clone)]
#[non_exhaustive]
pub enum Migration {
    Style(String),
    Icons {
        from: String,
        to: String,
    },
    BaseColor {
        from: String,
        to: String,
    },
    Radix,
    Rtl,
    Cn,
    /// With the settings that the preset's item has in its `config`, and those that flags choose.
    Preset {
        config: Value,
        is_whole: bool,
    },
}

impl Migration {
    /// Whether the components become the registry's versions for the new settings, with the user's edits merged in.
    pub fn updates_components(&self, settings: Option<&Settings>) -> bool {
        match self {
            Self::Style(_) => true,
            Self::Preset { is_whole, .. } => *is_whole,
            // Without variables, the colours stand in the components' classes.
            Self::BaseColor { .. } => settings.is_some_and(|it| !it.is_on(Flag::CssVariables)),
            Self::Icons { .. } | Self::Radix | Self::Rtl | Self::Cn => false,
        }
    }
}

#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct MigrateOptions {
    /// `init`: the project may still lack its settings and its alias.
    pub is_first_setup: bool,
    /// The files of an app to create first.
    pub template: Option<Vec<(String, &'static str)>>,
    pub is_monorepo: bool,
    /// Replace the user's token values too.
    pub overwrite: bool,
}

/// Everything that was downloaded for one migration.
#[derive(Default)]
#[non_exhaustive]
pub struct MigrationSources {
    /// The items that untracked components may have come from, under the old settings.
    pub adoptable: Option<(Sources, Evidence)>,
    /// The installed items, under the new settings.
    pub installed: Sources,
    /// A preset first, then the items to add with it.
    pub added: Sources,
    /// Files of `@shadcn` with the values that the old base colour has had.
    pub old_colors: Vec<Arc<Value>>,
    pub new_colors: Arc<Value>,
}

/// The writes of the first stages: a new app, the adoption and the new settings.
pub fn preview(
    context: &Context<'_>,
    migration: &Migration,
    options: &MigrateOptions,
    sources: &MigrationSources,
) -> Result<ChangeSet> {
    let mut plan = PlanBuilder::new(context)?;
    begin(&mut plan, migration, options, sources)?;
    plan.write_record()?;
    Ok(plan.draft.changes())
}

pub fn migrate(
    context: &Context<'_>,
    migration: &Migration,
    options: &MigrateOptions,
    sources: &MigrationSources,
) -> Result<(Plan, AdoptionReport)> {
    let mut plan = PlanBuilder::new(context)?;
    let old_base = base_of_style(plan.project.style());
    let mut report = begin(&mut plan, migration, options, sources)?;
    let updates_components = migration.updates_components(plan.project.shadcn.as_ref());
    if let Migration::Preset { .. } = migration {
        preset::apply(&mut plan, sources, options)?;
        plan.begin_stage();
    }
    if updates_components && !sources.installed.items.is_empty() {
        update_items(&mut plan, &sources.installed, UpdateOptions::default())?;
        report.adopted.iter_mut().for_each(|file| file.is_behind = false);
        call_sites::name_those_to_change(&mut plan, old_base);
    }
    match migration {
        Migration::BaseColor { .. } if !updates_components => {
            tokens::change_base_color(&mut plan, sources, options)?
        }
        Migration::Icons { from, to } => {
            Rewrite::icons(from, to, &sources.installed).run(&mut plan)?
        }
        Migration::Radix => Rewrite::Radix.run(&mut plan)?,
        Migration::Rtl => Rewrite::Rtl.run(&mut plan)?,
        Migration::Cn => Rewrite::Cn.run(&mut plan)?,
        _ => {}
    }
    let mut plan =
        plan.finish(if options.is_first_setup { ChangeKind::Init } else { ChangeKind::Migrate })?;
    if options.is_monorepo {
        install_workspace(&mut plan, &context.location.root);
    }
    Ok((plan, report))
}

fn begin(
    plan: &mut PlanBuilder<'_>,
    migration: &Migration,
    options: &MigrateOptions,
    sources: &MigrationSources,
) -> Result<AdoptionReport> {
    if let Some(template) = &options.template {
        NewApp { template, family: Family::Shadcn, is_monorepo: options.is_monorepo }
            .write(plan)?;
    }
    if options.is_first_setup {
        add_alias(plan)?;
        if plan.project.shadcn.is_none() {
            let mut settings = Settings::infer(&plan.draft, &plan.project, Family::Shadcn);
            settings.json["tsx"] = plan.project.is_typescript.into();
            write_settings(plan, &settings)?;
        }
        if plan.project.wensity.is_some() {
            set_default_registry(plan, wensity_registry::SHADCN)?;
        }
    }
    let mut report = AdoptionReport::default();
    if let Some((items, evidence)) = &sources.adoptable {
        report = adopt_into(plan, items, Adoption::Guessed, evidence)?;
        report.unrecognised.clear();
        plan.result.items.clear();
        plan.begin_stage();
    }
    settings::change(plan, migration)?;
    Ok(report)
}
