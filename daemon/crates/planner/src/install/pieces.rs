//! What an item wants in a stylesheet, and under Tailwind v3 in the config.

use std::collections::HashMap;
use std::rc::Rc;

use serde_json::{Map, Value};
use wensity_base::{Code, Error, Hash, Result};
use wensity_registry::WENSITY;
use wensity_source::css::{ItemCss, Piece, Tailwind};
use wensity_source::script::extend_tailwind_config;

use super::colors::Colors;
use super::{Job, fonts, tokens};
use crate::builder::PlanBuilder;

/// A piece with its key, which is costly to work out.
pub(super) type Keyed = (String, Piece);

/// Every `@wensity` item has the same CSS, so it is cut up once.
pub(super) fn pieces_of(
    plan: &mut PlanBuilder<'_>,
    job: &Job<'_>,
    colors: &Colors,
    cut_before: &mut HashMap<Hash, Rc<Vec<Keyed>>>,
) -> Result<Rc<Vec<Keyed>>> {
    let item = &job.item.resolved.download.item;
    let package = &job.item.package;
    let tailwind = if package.project.tailwind == Some(3) { Tailwind::V3 } else { Tailwind::V4 };
    let mut variables = item.css_vars.clone();
    if let (Some(WENSITY), Some(settings)) =
        (job.item.resolved.address.namespace(), &plan.project.wensity)
    {
        let warnings = tokens::apply_style(&settings.json["style"], &mut variables);
        plan.warnings.extend(warnings);
    }
    colors.fit_values(&mut variables);
    let (font_variables, font_rules) = fonts::css(job).unwrap_or_default();
    variables.theme.extend(font_variables);
    // Under v3 these go to the config.
    variables.theme.retain(|name, _| {
        tailwind == Tailwind::V4 || !name.trim_start_matches('-').starts_with("animate-")
    });
    let themes = [&variables.theme, &variables.light, &variables.dark];
    let prefix = package.prefix().filter(|prefix| prefix.is_valid());
    let key = Hash::of(
        serde_json::to_vec(&(
            themes,
            &item.css,
            &font_rules,
            &item.tailwind,
            item.stylesheet,
            tailwind == Tailwind::V3,
            format!("{prefix:?}"),
        ))
        .unwrap_or_default(),
    );
    if let Some(pieces) = cut_before.get(&key) {
        return Ok(pieces.clone());
    }
    let mut css = ItemCss::new(tailwind);
    let cut = css
        .variables(themes)
        .and_then(|()| css.rules(&font_rules))
        .and_then(|()| css.rules(&item.css));
    let cut = cut.and_then(|()| {
        if tailwind == Tailwind::V4 { css.v3_config(&item.tailwind["config"]) } else { Ok(()) }
    });
    cut.and_then(|()| css.stylesheet(item.stylesheet.unwrap_or_default())).map_err(|text| {
        let excerpt = &text[..text.floor_char_boundary(60)];
        Error::new(
            Code::RegistryInvalid,
            format!("{} has CSS that is malformed or would leave its place: `{excerpt}`", job.id()),
        )
        .hint("nothing was changed; tell the registry's owner")
    })?;
    for piece in &mut css.pieces {
        if let Some((prefix, classes)) = prefix.zip(piece.name.strip_prefix("@apply ")) {
            let classes: Vec<_> = classes.split_whitespace().map(|it| prefix.apply(it)).collect();
            piece.name = format!("@apply {}", classes.join(" "));
        }
    }
    Ok(cut_before
        .entry(key)
        .or_insert(Rc::new(css.pieces.into_iter().map(|piece| (piece.key(), piece)).collect()))
        .clone())
}

pub(super) fn extend_v3_config(
    plan: &mut PlanBuilder<'_>,
    job: &Job<'_>,
    colors: &Colors,
) -> Result<()> {
    let item = &job.item.resolved.download.item;
    let package = &job.item.package;
    let mut config = Value::from(item.tailwind["config"].as_object().cloned().unwrap_or_default());
    colors.fit_mappings(&mut config);
    for (name, value) in item.css_vars.theme.iter().filter_map(|(name, value)| {
        Some((name.trim_start_matches('-').strip_prefix("animate-")?, value))
    }) {
        let animations =
            ["theme", "extend", "animation"].iter().try_fold(&mut config, |parent, key| {
                Some(parent.as_object_mut()?.entry(*key).or_insert(Map::new().into()))
            });
        animations
            .and_then(Value::as_object_mut)
            .map(|animations| animations.entry(name).or_insert(value.as_str().into()));
    }
    let Some(config) = config
        .as_object()
        .filter(|config| !config.is_empty() && package.project.tailwind == Some(3))
    else {
        return Ok(());
    };
    match &package.layout.tailwind_config {
        Some(path) => {
            plan.edit_script(path, &format!("{} added", job.id()), |path, text| {
                extend_tailwind_config(path, text, config)
            })?;
        }
        None => plan.warn(format!(
            "there is no `tailwind.config`; {} needs this in it: {}",
            job.id(),
            Value::from(config.clone())
        )),
    }
    Ok(())
}
