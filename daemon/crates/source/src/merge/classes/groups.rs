//! What a utility sets, and which utilities therefore compete.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::LazyLock;

use super::class::outside_brackets;
use super::table::{self, Parts, WHOLE};
use super::values::fits;

/// `px-2` is of the family `p`, and sets its left and right parts.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Group {
    pub family: Cow<'static, str>,
    parts: Parts,
}

struct Rule {
    patterns: Vec<&'static str>,
    group: Group,
}

/// The rules for each name that a utility may start with, in the order in which they are tried.
static RULES: LazyLock<HashMap<String, Vec<Rule>>> = LazyLock::new(|| {
    let mut rules: HashMap<String, Vec<Rule>> = HashMap::new();
    for row in table::rows() {
        let group = Group { family: row.family.into(), parts: row.parts };
        let patterns = row.values.split(' ').collect();
        rules.entry(row.name).or_default().push(Rule { patterns, group });
    }
    rules
});

impl Group {
    /// `utility` has no variants and no `!`.
    pub(super) fn of(utility: &str) -> Option<Self> {
        let utility = &utility[..outside_brackets(utility, b'/').next().unwrap_or(utility.len())];
        if let Some(declaration) = utility.strip_prefix('[') {
            let (property, _) = declaration.split_once(':')?;
            return Some(Self { family: format!("[{property}]").into(), parts: WHOLE });
        }
        let utility = utility.strip_prefix('-').unwrap_or(utility);
        let plain = &utility[..utility.find(['[', '(']).unwrap_or(utility.len())];
        let splits = plain.rmatch_indices('-').map(|(at, _)| (&utility[..at], &utility[at + 1..]));
        [(utility, "")].into_iter().chain(splits).find_map(|(name, value)| {
            let mut rules = RULES.get(name)?.iter();
            let rule = rules.find(|it| it.patterns.iter().any(|pattern| fits(pattern, value)))?;
            Some(rule.group.clone())
        })
    }

    pub(super) fn overrides(&self, earlier: &Self) -> bool {
        if self.family == earlier.family {
            return earlier.parts & !self.parts == 0;
        }
        table::resets(&self.family, &earlier.family, earlier.parts)
    }

    /// A font size brings a line height, but only as a default that any `leading-*` is meant to replace.
    pub(super) fn covers(&self, other: &Self) -> bool {
        if self.family == other.family {
            return other.physical_parts() & !self.physical_parts() == 0;
        }
        self.overrides(other) && other.family != "leading"
    }

    pub(super) fn overlaps(&self, other: &Self) -> bool {
        if self.family == other.family {
            return self.physical_parts() & other.physical_parts() != 0;
        }
        self.covers(other) || other.covers(self)
    }

    /// With `ms` as `ml`, which it is in text that runs from left to right.
    fn physical_parts(&self) -> Parts {
        table::physical(self.parts)
    }
}
