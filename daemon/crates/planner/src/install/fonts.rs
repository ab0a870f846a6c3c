//! Fonts: through `next/font` in Next's root layout, and from Fontsource anywhere else.

use indexmap::IndexMap;
use serde_json::{Map, Value, json};
use wensity_base::Result;
use wensity_project::Framework;
use wensity_registry::Font;
use wensity_source::script::{NextFont, Outcome, add_next_fonts, replace_next_font};

use super::Job;
use crate::builder::PlanBuilder;

fn font<'a>(job: &Job<'a>) -> Option<&'a Font> {
    job.item.resolved.download.item.font.as_ref()
}

fn uses_next_font(job: &Job<'_>) -> bool {
    job.item.app.project.framework == Framework::NextApp
}

pub(super) fn package(job: &Job<'_>) -> Option<String> {
    let font = font(job).filter(|_| !uses_next_font(job))?;
    let name = &job.item.resolved.download.item.name;
    Some(font.dependency.clone().unwrap_or_else(|| {
        format!("@fontsource-variable/{}", name.replace("font-heading-", "").replace("font-", ""))
    }))
}

/// The theme variable and the rules that put the font to use.
pub(super) fn css(job: &Job<'_>) -> Option<(IndexMap<String, String>, Map<String, Value>)> {
    let font = font(job)?;
    let value =
        if uses_next_font(job) { format!("var({})", font.variable) } else { font.family.clone() };
    let mut rules = Map::new();
    rules.extend(
        package(job).map(|package| (format!("@import {}", Value::from(package)), json!({}))),
    );
    let is_page_font =
        ["--font-sans", "--font-serif", "--font-mono"].contains(&font.variable.as_str());
    if let Some(selector) = font.selector.as_deref().or(is_page_font.then_some("html")) {
        rules.insert("@layer base".to_owned(), json!({ selector: { format!("@apply {}", font.variable.trim_start_matches("--")): {} } }));
    }
    Some((IndexMap::from([(font.variable.clone(), value)]), rules))
}

fn next_fonts<'a>(jobs: &[Job<'a>]) -> Vec<NextFont<'a>> {
    let fonts = jobs.iter().filter(|job| uses_next_font(job) && job.brings_news()).filter_map(font);
    let next_font = |font: &'a Font| NextFont {
        import: &font.import,
        variable: &font.variable,
        subsets: &font.subsets,
        weights: &font.weight,
        selector: font.selector.as_deref(),
    };
    fonts.map(next_font).collect()
}

/// Where the root layout gives a font's variable to another of Google's fonts, the new one takes its place.
pub(crate) fn replace_layout_fonts(plan: &mut PlanBuilder<'_>, jobs: &[Job<'_>]) -> Result<()> {
    let layout = jobs.first().and_then(|job| job.item.app.router(plan)?.root_layout.clone());
    let Some(layout) = layout else { return Ok(()) };
    for font in next_fonts(jobs) {
        plan.edit_script(&layout, "font replaced", |path, text| {
            replace_next_font(path, text, &font).map_or(Outcome::Unchanged, Outcome::Edited)
        })?;
    }
    Ok(())
}

pub(super) fn declare_in_layout(plan: &mut PlanBuilder<'_>, jobs: &[Job<'_>]) -> Result<()> {
    let fonts = next_fonts(jobs);
    let Some(job) = jobs.first().filter(|_| !fonts.is_empty()) else { return Ok(()) };
    match job.item.app.router(plan).and_then(|router| router.root_layout.clone()) {
        Some(layout) => {
            plan.edit_script(&layout, "font added", |path, text| {
                add_next_fonts(path, text, &fonts)
            })?;
        }
        None => plan.warn(format!(
            "there is no `app/layout`; load `{}` from `next/font/google` as `{}` yourself",
            fonts[0].import, fonts[0].variable
        )),
    }
    Ok(())
}
