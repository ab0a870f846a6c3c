//! Takes the CSS of items out of a stylesheet.

use std::collections::HashMap;

use indexmap::{IndexMap, IndexSet};
use wensity_base::{RelPath, Result};
use wensity_project::record::{ItemRecord, Style};
use wensity_source::css::{self, RecordedPiece};

use crate::builder::PlanBuilder;
use crate::wording::{counted, listed};

/// By the key of each piece.
pub(super) type Pieces = IndexMap<String, RecordedPiece>;

pub(super) fn keyed(pieces: &[RecordedPiece]) -> Pieces {
    pieces.iter().map(|it| (it.brought.piece.key(), it.clone())).collect()
}

/// All that `items` have brought to a stylesheet.
pub(super) fn pieces_in<'a>(
    sheet: &RelPath,
    items: impl Iterator<Item = &'a ItemRecord>,
) -> Pieces {
    // Many items have the same style, and a key is costly to work out.
    let mut seen: HashMap<usize, Vec<&Style>> = HashMap::new();
    let is_new = |style: &&'a Style| {
        let alike = seen.entry(style.pieces().len()).or_default();
        let is_new = !alike.contains(style);
        alike.extend(is_new.then_some(*style));
        is_new
    };
    let styles = items.filter_map(|item| item.css.get(sheet)).filter(is_new);
    styles.flat_map(|style| keyed(style.pieces())).collect()
}

/// What the `going` items have brought to a stylesheet, and none of the `staying` ones.
pub(crate) fn unshared_pieces<'a>(
    sheet: &RelPath,
    going: impl Iterator<Item = &'a ItemRecord>,
    staying: impl Iterator<Item = &'a ItemRecord>,
) -> Vec<RecordedPiece> {
    let needed = pieces_in(sheet, staying);
    let pieces = pieces_in(sheet, going).into_iter();
    pieces.filter(|(key, _)| !needed.contains_key(key)).map(|(_, piece)| piece).collect()
}

/// Removes those of `pieces` that the user has not changed.
pub(crate) fn take_out(
    plan: &mut PlanBuilder<'_>,
    sheet: &RelPath,
    pieces: &[RecordedPiece],
) -> Result<()> {
    let path = plan.draft.absolute(sheet);
    let shown = plan.shown(sheet);
    let Some(text) = plan.draft.text(&path)? else { return Ok(()) };
    let (rest, kept) = css::remove_recorded(&text, &Vec::from_iter(pieces))
        .map_err(|error| error.into_error(&shown))?;
    if !kept.is_empty() {
        let names: Vec<&str> = kept.iter().map(|piece| piece.name.as_str()).collect();
        plan.warn(format!("`{shown}` keeps {}, which you changed", listed(&names)));
    }
    let used: IndexSet<&str> =
        rest.split("var(").skip(1).filter_map(|after| after.split([')', ',']).next()).collect();
    let gone = pieces.iter().filter(|it| it.brought.replaced.is_none());
    let missed: Vec<&str> = gone
        .map(|it| it.brought.piece.name.as_str())
        .filter(|name| used.contains(name) && !rest.contains(&format!("{name}:")))
        .collect();
    if !missed.is_empty() {
        plan.warn(format!("`{shown}` still uses {}, which it no longer defines", listed(&missed)));
    }
    if rest != text {
        plan.modify(
            &path,
            rest,
            format!("{} removed", counted(pieces.len() - kept.len(), "declaration")),
        )?;
    }
    Ok(())
}
