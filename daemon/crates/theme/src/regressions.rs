//! What a change to the stylesheet does to contrast.

use std::collections::HashSet;

use wensity_base::Result;

use crate::check::low_contrast;
use crate::{Measured, Pair, Sheet, Tokens, measure};

const MAX_WARNINGS: usize = 10;

/// A warning for each pair that has too little contrast in `new` and did not in `old`. A theme that
/// a sheet does not define fails nothing in it.
pub fn new_failures(old: &Sheet, new: &Sheet, declared: &[Pair]) -> Result<Vec<String>> {
    let old_themes = old.themes();
    let mut warnings = Vec::new();
    let mut unlisted = 0;
    for theme in new.themes() {
        let known = if old_themes.contains(&theme) {
            failing(&old.tokens(theme)?, declared)
        } else {
            Vec::new()
        };
        let known: HashSet<Pair> = known.into_iter().map(|measured| measured.pair).collect();
        let tokens = new.tokens(theme)?;
        for measured in failing(&tokens, declared).iter().filter(|it| !known.contains(&it.pair)) {
            if warnings.len() < MAX_WARNINGS {
                warnings.push(format!(
                    "in the {theme} theme, {}",
                    low_contrast(&tokens, measured).message
                ));
            } else {
                unlisted += 1;
            }
        }
    }
    if unlisted > 0 {
        warnings.push(format!(
            "contrast is too low in {unlisted} more; `wensity theme check` lists them"
        ));
    }
    Ok(warnings)
}

fn failing(tokens: &Tokens, declared: &[Pair]) -> Vec<Measured> {
    measure(tokens, declared).into_iter().filter(|measured| !measured.passes()).collect()
}
