//! Gives design tokens new values, except those that the user chose.

use camino::Utf8Path;
use foldhash::HashMap;
use wensity_base::{Code, Error, Result};
use wensity_registry::{CssVars, names_preset_font};
use wensity_source::css::{self, Definitions, ItemCss, Piece, Replace, Tailwind, Wanted};
use wensity_theme::{Notation, is_same_color};

use super::imported::imported_files;
use super::{Job, fonts};
use crate::builder::PlanBuilder;
use crate::wording::counted;

/// The values that a tool wrote, by the key of their piece. Any other value is the user's.
#[derive(Default)]
pub(crate) struct StockValues(HashMap<String, Vec<Piece>>);

impl StockValues {
    pub(crate) fn extend(&mut self, pieces: impl IntoIterator<Item = Piece>) {
        for piece in pieces {
            self.0.entry(piece.key()).or_default().push(piece);
        }
    }

    fn has(&self, piece: &Piece, value: &str) -> bool {
        let is_same = |stock: &Piece| {
            stock.has_value(Some(value))
                || stock.value.as_deref().is_some_and(|it| is_same_color(it, value))
        };
        let is_stock_font = || {
            names_preset_font(value)
                || ["sans", "serif", "mono", "heading"]
                    .iter()
                    .any(|it| value == format!("var(--font-{it})"))
        };
        self.0.get(&piece.key()).is_some_and(|stock| stock.iter().any(is_same))
            || (piece.name.starts_with("--font-") && is_stock_font())
    }
}

/// The variables as a stylesheet has them.
pub(crate) fn token_pieces(variables: &CssVars) -> Result<Vec<Piece>> {
    let mut css = ItemCss::new(Tailwind::V4);
    css.variables([&variables.theme, &variables.light, &variables.dark]).map_err(|_| {
        Error::new(Code::RegistryInvalid, "the registry has a token whose value is not CSS")
            .hint("nothing was changed; tell the registry's owner")
    })?;
    Ok(css.pieces.into_iter().filter(Piece::is_variable).collect())
}

/// The tokens that an item sets, its font among them.
pub(crate) fn tokens_of(job: &Job<'_>) -> Result<Vec<Piece>> {
    let mut variables = job.item.resolved.download.item.css_vars.clone();
    variables.theme.extend(fonts::css(job).unwrap_or_default().0);
    token_pieces(&variables)
}

/// Sets each of `tokens` that has a stock value in `stylesheet` or a file that it imports. Adds none.
/// Gives the names of those that keep a value of the user's. Without `stock`, every value is replaced.
pub(crate) fn retoken(
    plan: &mut PlanBuilder<'_>,
    stylesheet: &Utf8Path,
    tokens: &[Piece],
    stock: Option<&StockValues>,
) -> Result<Vec<String>> {
    let text = plan.draft.text(stylesheet)?.unwrap_or_default();
    let files = imported_files(plan, stylesheet, &text)?;
    let mut kept = Vec::new();
    for (path, text) in
        files.into_iter().filter(|(path, _)| !path.iter().any(|it| it == "node_modules"))
    {
        let definitions = Definitions::of(&text, &[]);
        let mut new = Vec::new();
        for token in tokens {
            let (Some(current), Some(value)) =
                (definitions.value_by_key(&token.key()), &token.value)
            else {
                continue;
            };
            // Tailwind v3's config reads bare channels, and would not read a whole colour.
            let notation = Notation::of(current);
            let is_users = stock.is_some_and(|stock| !stock.has(token, current));
            let is_bare = notation != Some(Notation::Whole);
            let needs_no_change = is_same_color(current, value) && (is_users || is_bare);
            if token.has_value(Some(current)) || needs_no_change {
                continue;
            }
            if is_users {
                kept.push(token.name.clone());
                continue;
            }
            let written = notation.and_then(|notation| notation.write(value));
            new.push(Piece { value: written.or(token.value.clone()), ..token.clone() });
        }
        if new.is_empty() {
            continue;
        }
        let wanted =
            new.iter().map(|piece| Wanted { piece, is_marked: false, replace: Replace::Always });
        let merged = css::merge(&text, &[], &Vec::from_iter(wanted))
            .map_err(|error| error.into_error(plan.draft.shown(&path)))?;
        plan.modify(&path, merged.text, format!("{} changed", counted(new.len(), "token")))?;
        plan.note_css_diff(&path)?;
    }
    Ok(kept)
}
