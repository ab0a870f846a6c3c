//! Finds references that reach another binding after a merge than they did on their own side.
//!
//! A merge adds up what both sides did, so each binding of a name should be left with
//! `ours + theirs - base` references. When one has fewer and another has more, some changed hands:
//!
//! ```text
//! `size` in `Button`    base  ours  theirs  expected  merged
//! the module's             0     1       0         1       0
//! the parameter            0     0       1         1       2
//! ```

use super::facts::{Binder, Facts, Tally};
use super::{Fault, Inputs};

pub(super) fn find<'m>(inputs: &'m Inputs, merged: &'m Facts) -> impl Iterator<Item = &'m Fault> {
    let versions = [&inputs.base, &inputs.ours, &inputs.theirs, merged];
    merged.references.keys().filter(move |place| {
        let here = Balance::of(versions.map(|facts| facts.references.get(*place)));
        if here.gained.is_empty() {
            return false;
        }
        // The whole file still adds up when a side has renamed the declaration.
        let in_file = Balance::of(versions.map(|facts| facts.totals.get(&place.name)));
        here.gained.iter().any(|gainer| {
            let is_other = |loser: &Binder| !are_alike(&place.name, [*gainer, *loser]);
            here.lost.iter().any(is_other)
                || (in_file.gained.contains(gainer) && in_file.lost.iter().any(is_other))
        })
    })
}

/// React's types are also a global, so it is all the same whether they are imported.
fn are_alike(name: &str, binders: [Binder; 2]) -> bool {
    name == "React" && binders.iter().all(|it| matches!(it, Binder::Global | Binder::Module))
}

#[derive(Default)]
struct Balance {
    gained: Vec<Binder>,
    lost: Vec<Binder>,
}

impl Balance {
    fn of(tallies: [Option<&Tally>; 4]) -> Self {
        let mut balance = Self::default();
        for binder in tallies[1..].iter().flatten().flat_map(|tally| tally.keys()) {
            let [base, ours, theirs, merged] =
                tallies.map(|tally| tally.and_then(|it| it.get(binder)).copied().unwrap_or(0));
            let expected = (ours + theirs).saturating_sub(base);
            if merged > expected {
                balance.gained.push(*binder);
            } else if merged < expected {
                balance.lost.push(*binder);
            }
        }
        balance
    }
}
