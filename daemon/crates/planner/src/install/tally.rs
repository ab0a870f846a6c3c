//! A CSS merge in a few words.

use wensity_source::css::{Outcome, Piece, is_bare_hsl};

use crate::wording::{counted, listed};

#[derive(Default)]
pub(super) struct Tally {
    variables: usize,
    rules: usize,
    pub replaced: usize,
    /// The variables that held a bare HSL triple, and now hold a whole colour.
    no_longer_bare: Vec<String>,
    pub has_added_dark_variant: bool,
}

impl Tally {
    pub(super) fn count(&mut self, outcome: &Outcome, piece: &Piece) {
        match outcome {
            Outcome::Added(_) if piece.is_variable() => self.variables += 1,
            Outcome::Added(_) => {
                self.rules += 1;
                self.has_added_dark_variant |= piece.name.starts_with("@custom-variant dark");
            }
            Outcome::Replaced(old) => {
                self.replaced += 1;
                if is_bare_hsl(old) && !piece.value.as_deref().is_some_and(is_bare_hsl) {
                    self.no_longer_bare.push(piece.name.clone());
                }
            }
            Outcome::Present | Outcome::Differs(_) => {}
        }
    }

    pub(super) fn caution(&self) -> Option<String> {
        let names: Vec<&str> = self.no_longer_bare.iter().map(String::as_str).collect();
        (!names.is_empty()).then(|| format!("the new value of {} is a whole colour: write `var(…)` where the Tailwind config or your CSS has `hsl(var(…))`", listed(&names)))
    }
}

impl std::fmt::Display for Tally {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let added: Vec<String> = [(self.variables, "variable"), (self.rules, "rule")]
            .into_iter()
            .filter(|(count, _)| *count > 0)
            .map(|(count, noun)| counted(count, noun))
            .collect();
        let added = (!added.is_empty()).then(|| format!("{} added", added.join(" and ")));
        let replaced =
            (self.replaced > 0).then(|| format!("{} replaced", counted(self.replaced, "value")));
        formatter.write_str(&added.into_iter().chain(replaced).collect::<Vec<_>>().join(", "))
    }
}
