//! Which token values came from a tool, and the move to another base colour.

use serde::Deserialize;
use serde_json::Value;
use wensity_base::Result;
use wensity_project::Family;
use wensity_project::record::ItemRecord;
use wensity_registry::{CssVars, is_preset};
use wensity_source::css::Piece;

use super::{MigrateOptions, MigrationSources};
use crate::builder::PlanBuilder;
use crate::install::{StockValues, retoken, token_pieces};
use crate::wording::listed;

/// What `create-next-app` writes.
const NEXT_TOKENS: &str = r##"{ "cssVars": {
    "light": { "background": "#ffffff", "foreground": "#171717" },
    "dark": { "background": "#0a0a0a", "foreground": "#ededed" }
} }"##;

/// The values of the old base colour, of the presets that were applied, and of a new Next app.
pub(super) fn stock_values(
    plan: &PlanBuilder<'_>,
    sources: &MigrationSources,
) -> Result<StockValues> {
    let mut stock = StockValues::default();
    let of_next: Value = serde_json::from_str(NEXT_TOKENS).unwrap_or_default();
    for file in sources.old_colors.iter().map(|file| &**file).chain([&of_next]) {
        for key in ["cssVars", "cssVarsV4"] {
            stock.extend(tokens_in(&file[key])?);
        }
    }
    let presets = plan.items().iter().filter(|(id, _)| is_preset(id.as_str()));
    stock.extend(presets.flat_map(|(_, item)| known_pieces(item)));
    Ok(stock)
}

/// What an item has brought to the stylesheet, and what it has found there.
pub(super) fn known_pieces(item: &ItemRecord) -> impl Iterator<Item = Piece> {
    let styles = item.css.values().chain([&item.found_css]);
    styles.flat_map(|style| style.pieces()).map(|it| it.brought.piece.clone())
}

fn tokens_in(variables: &Value) -> Result<Vec<Piece>> {
    token_pieces(&CssVars::deserialize(variables).unwrap_or_default())
}

pub(super) fn change_base_color(
    plan: &mut PlanBuilder<'_>,
    sources: &MigrationSources,
    options: &MigrateOptions,
) -> Result<()> {
    let newest = |file: &Value| tokens_in(file.get("cssVarsV4").unwrap_or(&file["cssVars"]));
    let old = sources.old_colors.first().map(|file| newest(file)).transpose()?.unwrap_or_default();
    // What the two colours share, such as the radius, is no part of the change.
    let mut new = newest(&sources.new_colors)?;
    new.retain(|token| !old.contains(token));
    let mut stock = StockValues::default();
    for file in &sources.old_colors {
        stock.extend([tokens_in(&file["cssVars"])?, tokens_in(&file["cssVarsV4"])?].concat());
    }
    let stylesheet = plan.project.layout(&plan.draft, Family::Shadcn).css;
    let kept = retoken(plan, &stylesheet, &new, (!options.overwrite).then_some(&stock))?;
    if !kept.is_empty() {
        plan.warn(format!(
            "kept your own {}, which the old base colour did not set; `--overwrite` replaces them too",
            listed(&kept)
        ));
    }
    Ok(())
}
