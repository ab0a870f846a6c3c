//! What a migration changes in `components.json`, and whether the project can take it.

use camino::Utf8PathBuf;
use serde_json::Value;
use wensity_base::{Code, Error, Result};
use wensity_project::{Family, Flag, Package, Setting};

use super::Migration;
use crate::builder::PlanBuilder;

/// All that a preset may set. It comes from a registry, which has no say in aliases, paths or other registries.
const SET_BY_PRESETS: [&[&str]; 7] = [
    &["style"],
    &["iconLibrary"],
    &["rtl"],
    &["menuColor"],
    &["menuAccent"],
    &["tailwind", "baseColor"],
    &["tailwind", "cssVariables"],
];

pub(super) fn change(plan: &mut PlanBuilder<'_>, migration: &Migration) -> Result<()> {
    let one = |keys, value: Value| vec![(keys, value)];
    let values: Vec<(&[&str], Value)> = match migration {
        Migration::Style(style) => one(Setting::Style.keys(), style.as_str().into()),
        Migration::Icons { to, .. } => one(Setting::IconLibrary.keys(), to.as_str().into()),
        Migration::BaseColor { to, .. } => one(Setting::BaseColor.keys(), to.as_str().into()),
        Migration::Rtl => one(Flag::RightToLeft.keys(), true.into()),
        Migration::Radix | Migration::Cn => Vec::new(),
        Migration::Preset { config, .. } => {
            let value = |keys: &[&str]| keys.iter().fold(config, |value, key| &value[key]).clone();
            let all = SET_BY_PRESETS.into_iter().map(|keys| (keys, value(keys)));
            all.filter(|(_, value)| value.is_string() || value.is_boolean()).collect()
        }
    };
    ensure_suits_tailwind(plan, migration)?;
    for path in settings_files(plan) {
        for (keys, value) in &values {
            plan.set_json(&path, keys, value, &format!("`{}` set", keys.join(".")))?;
        }
    }
    plan.reload_settings()
}

/// The app's, and that of the workspace's package in which its components are.
fn settings_files(plan: &PlanBuilder<'_>) -> Vec<Utf8PathBuf> {
    let ui = plan.project.layout(&plan.draft, Family::Shadcn).ui.path;
    let mut folders = vec![plan.project.package.dir.clone(), Package::owning(&plan.draft, &ui)];
    folders.dedup();
    let files = folders.into_iter().map(|folder| folder.join(Family::Shadcn.file_name()));
    files.filter(|file| plan.draft.is_file(file)).collect()
}

fn ensure_suits_tailwind(plan: &PlanBuilder<'_>, migration: &Migration) -> Result<()> {
    let subject = match migration {
        Migration::Style(style) if !["new-york", "default"].contains(&style.as_str()) => {
            format!("the style `{style}`")
        }
        Migration::Preset { .. } => "a preset".to_owned(),
        Migration::Cn => "the package `cn`".to_owned(),
        _ => return Ok(()),
    };
    let has = match plan.project.tailwind {
        Some(4..) => return Ok(()),
        Some(major) => format!("has v{major}"),
        None => "has no Tailwind".to_owned(),
    };
    Err(Error::new(
        Code::IncompatibleProject,
        format!("{subject} needs Tailwind v4, and this project {has}"),
    )
    .hint("nothing was changed; set up Tailwind v4 first"))
}
