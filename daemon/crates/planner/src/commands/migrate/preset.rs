//! Puts a preset's tokens and fonts in place of the earlier ones.

use std::collections::{BTreeSet, HashSet};

use camino::Utf8Path;
use wensity_base::{ItemId, RelPath, Result};
use wensity_project::Family;
use wensity_project::record::{ItemRecord, Style};
use wensity_registry::{Role, is_preset};
use wensity_source::css::{Brought, RecordedPiece};
use wensity_source::text::LineEnd;

use super::tokens::{known_pieces, stock_values};
use super::{MigrateOptions, MigrationSources};
use crate::builder::PlanBuilder;
use crate::commands::add::record_registries;
use crate::install::{
    Job, Mode, install, replace_layout_fonts, retoken, take_out, tokens_of, unshared_pieces,
};
use crate::render::render;

/// What `create-next-app` writes that would win over a preset: its font for `body`, and its dark theme, which follows
/// the system where shadcn's follows the class `dark`.
const NEXT_FONT: &str = "  font-family: Arial, Helvetica, sans-serif;\n";
const NEXT_COLORS: [&str; 2] = [
    "\n@media (prefers-color-scheme: dark) {\n  :root {\n    --background: #0a0a0a;\n    --foreground: #ededed;\n  }\n}\n",
    "\nbody {\n  background: var(--background);\n  color: var(--foreground);\n}\n",
];

pub(super) fn apply(
    plan: &mut PlanBuilder<'_>,
    sources: &MigrationSources,
    options: &MigrateOptions,
) -> Result<()> {
    let added = &sources.added;
    let Some(preset) = added.items.first() else { return Ok(()) };
    let id = ItemId::new(&preset.id);
    record_registries(plan, added)?;
    let stock = stock_values(plan, sources)?;
    let has_fonts = added.items.iter().any(|it| it.download.item.font.is_some());
    let earlier: Vec<ItemRecord> = plan
        .new_items()
        .extract_if(.., |it, _| is_preset(it.as_str()) && *it != id)
        .map(|(_, item)| item)
        .collect();
    let mut old_fonts: BTreeSet<ItemId> =
        earlier.iter().flat_map(|item| item.needs.clone()).collect();
    old_fonts.retain(|font| {
        font.name().starts_with("font-") && added.items.iter().all(|it| it.id != font.as_str())
    });
    if has_fonts {
        remove_items(plan, &std::mem::take(&mut old_fonts))?;
    }
    let mut defaults = Vec::from_iter(has_fonts.then_some(NEXT_FONT));
    defaults.extend(NEXT_COLORS.into_iter().filter(|_| options.is_first_setup));
    drop_defaults_of_next(plan, &defaults)?;
    plan.begin_stage();

    let mut jobs = Vec::new();
    let mut tokens = Vec::new();
    for item in render(plan, added, None)? {
        let is_requested = item.resolved.role == Role::Requested;
        // The next stage updates what is installed.
        let is_updated = sources.installed.items.iter().any(|it| it.id == item.id.as_str());
        let mut job = Job::new(plan, item, Mode::Add);
        job.new.requested |= is_requested;
        if *job.id() == id || job.item.resolved.download.item.font.is_some() {
            tokens.extend(tokens_of(&job)?);
        } else if is_updated && job.old.is_some() {
            continue;
        }
        jobs.push(job);
    }
    let stylesheet = plan.project.layout(&plan.draft, Family::Shadcn).css;
    // The install names the tokens that keep a value of the user's.
    retoken(plan, &stylesheet, &tokens, (!options.overwrite).then_some(&stock))?;
    if options.is_first_setup {
        warn_unless_tailwind_runs(plan, &stylesheet)?;
    }
    replace_layout_fonts(plan, &jobs)?;
    install(plan, jobs, added)?;
    if let Some(record) = plan.new_items().get_mut(&id) {
        record.needs.extend(old_fonts);
        remember_tokens(record, &earlier);
    }
    Ok(())
}

/// Declaring Tailwind is only the first step of setting it up.
fn warn_unless_tailwind_runs(plan: &mut PlanBuilder<'_>, stylesheet: &Utf8Path) -> Result<()> {
    let css = plan.draft.text(stylesheet)?;
    if css.is_some_and(|css| !css.contains("@import") && !css.contains("@use")) {
        let shown = plan.draft.shown(stylesheet);
        plan.warn(format!(
            "`{shown}` does not load Tailwind; start it with `@import \"tailwindcss\";`"
        ));
    }
    let text_of = |stem: &str| {
        let files = ["ts", "js", "mts", "mjs", "cjs"]
            .map(|it| plan.project.package.dir.join(format!("{stem}.{it}")));
        files.iter().find_map(|file| plan.draft.text(file).ok()?)
    };
    if text_of("vite.config").is_some_and(|it| !it.contains("tailwind"))
        && text_of("postcss.config").is_none()
    {
        plan.warn("Vite's config does not run Tailwind, so nothing will be styled; add the plugin `@tailwindcss/vite` to it");
    }
    Ok(())
}

/// A preset that sets only the fonts leaves the earlier one's colours, which the next preset must know as stock values.
fn remember_tokens(record: &mut ItemRecord, earlier: &[ItemRecord]) {
    let mut keys: HashSet<String> = known_pieces(record).map(|piece| piece.key()).collect();
    let left = earlier
        .iter()
        .flat_map(known_pieces)
        .filter(|piece| piece.is_variable() && keys.insert(piece.key()));
    let left =
        left.map(|piece| RecordedPiece { brought: Brought { piece, replaced: None }, place: None });
    record.found_css = Style::new(record.found_css.pieces().iter().cloned().chain(left).collect());
}

/// For items that have CSS and no files.
fn remove_items(plan: &mut PlanBuilder<'_>, ids: &BTreeSet<ItemId>) -> Result<()> {
    let is_going = |id: &ItemId, item: &mut ItemRecord| {
        ids.contains(id) && !item.requested && item.files.is_empty()
    };
    let going: Vec<ItemRecord> =
        plan.new_items().extract_if(.., is_going).map(|(_, item)| item).collect();
    let sheets: BTreeSet<&RelPath> = going.iter().flat_map(|item| item.css.keys()).collect();
    for sheet in sheets {
        let mut pieces =
            unshared_pieces(sheet, going.iter(), plan.new_record.all().map(|(.., item)| item));
        // The new font gives the variable its value where it stands.
        pieces.retain(|it| !it.brought.piece.is_variable());
        take_out(plan, sheet, &pieces)?;
    }
    Ok(())
}

/// Only a text that is exactly the template's goes.
fn drop_defaults_of_next(plan: &mut PlanBuilder<'_>, defaults: &[&str]) -> Result<()> {
    let path = plan.project.layout(&plan.draft, Family::Shadcn).css;
    let text = plan.draft.text(&path)?.unwrap_or_default();
    let line_end = LineEnd::of(&text).as_str();
    let without = |rest: String, default: &&str| rest.replace(&default.replace('\n', line_end), "");
    let rest = defaults.iter().fold(text.clone(), without);
    if rest != text && plan.project.framework.is_next() && text.contains("--font-geist-sans") {
        plan.modify(&path, rest, "the defaults of create-next-app removed")?;
    }
    Ok(())
}
