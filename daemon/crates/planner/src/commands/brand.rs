//! `wensity theme set`: a palette around one colour.

use camino::Utf8Path;
use wensity_base::{Code, Error, Result, paths};
use wensity_project::Family;
use wensity_source::edit;
use wensity_theme::{Palette, brand_palette};

use crate::builder::PlanBuilder;
use crate::theme::{declared_pairs, read_sheet, used_pairs};
use crate::wording::{counted, listed};
use crate::{ChangeKind, Context, Plan};

/// Gives the brand's tokens `color` in each theme, and moves whatever else it takes for every pair to pass.
pub fn set_brand(context: &Context<'_>, color: &str) -> Result<Plan> {
    let mut plan = PlanBuilder::new(context)?;
    let family = Family::of(Some(plan.project.default_registry()));
    let stylesheet = plan.project.layout(&plan.draft, family).css;
    let shown = plan.draft.shown(&stylesheet);
    let sheet = read_sheet(&plan.draft, &plan.project, &stylesheet)?;
    let used = used_pairs(&plan.draft, &plan.project);
    let declared = declared_pairs(&plan.project)?;
    let mut palettes = Vec::new();
    for theme in sheet.themes() {
        let pairs = [used.among(&sheet.tokens(theme)?), declared.clone()].concat();
        palettes.push(brand_palette(&sheet, theme, color, &pairs)?.ok_or_else(|| {
            Error::new(
                Code::UnknownToken,
                format!("`{shown}` has no colour `primary` to give the brand to"),
            )
            .hint("`wensity init` or `wensity add @starter/theme` brings a theme that has one")
        })?);
    }
    let text = plan.draft.text(&stylesheet)?.unwrap_or_default();
    let is_ours = |file: &str| !Utf8Path::new(file).iter().any(|it| it == "node_modules");
    for (file, edits) in sheet.edits(&palettes, (&shown, &text), &is_ours) {
        let path = paths::join(&context.location.dir, &file);
        let before = plan.draft.text(&path)?.unwrap_or_default();
        let reason = format!("{} set", counted(edits.len(), "value"));
        plan.modify(&path, edit::apply(&before, edits), reason)?;
        plan.note_css_diff(&path)?;
    }
    if palettes.len() == 1 {
        plan.warn(format!("`{shown}` has no dark theme, so there is only a light palette"));
    }
    for Palette { theme, mended, adjusted_brand, failures, .. } in &palettes {
        let brand = adjusted_brand
            .iter()
            .map(|value| format!("`primary` is `{value}`, the nearest shade that passes"));
        let others =
            (!mended.is_empty()).then(|| format!("{} changed too, for contrast", listed(mended)));
        let notes = Vec::from_iter(brand.chain(others)).join(", and ");
        let notes = Some(&notes).filter(|it| !it.is_empty()).into_iter().chain(failures);
        notes.for_each(|note| plan.warn(format!("in the {theme} theme, {note}")));
    }
    plan.finish(ChangeKind::Theme)
}
