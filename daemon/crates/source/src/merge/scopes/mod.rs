//! Checks that the names in a merged script still mean what they meant on each side.
//!
//! Two edits that touch no common token can still break each other: one removes what the other
//! uses, or both declare one name. Imports are mended, and all else is reported.

mod captures;
mod facts;
mod mend;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;

use super::header::Header;
use super::style::Style;
use crate::parse::parse;
use facts::{Binder, Facts, Meaning};

/// What is known of the three versions that go into a merge.
pub(super) struct Inputs {
    path: String,
    base: Facts,
    ours: Facts,
    theirs: Facts,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Checked {
    pub text: String,
    pub faults: Vec<Fault>,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Fault {
    pub name: String,
    /// The top-level declaration in which the fault stands. An import or an export list has none.
    pub declaration: Option<String>,
}

impl Inputs {
    /// `None` if a version does not parse.
    pub(super) fn read(path: &str, versions: [&str; 3]) -> Option<Self> {
        let [base, ours, theirs] = versions.map(|text| parse(path, text, Facts::of).ok());
        Some(Self { path: path.to_owned(), base: base?, ours: ours?, theirs: theirs? })
    }

    /// `merged` with its imports mended, and the faults that neither side had. `None` if it does
    /// not parse.
    pub(super) fn check(&self, merged: &str, style: Style) -> Option<Checked> {
        let read = parse(&self.path, merged, |it| (Facts::of(it), Header::of(it, merged)));
        let (facts, header) = read.ok()?;
        let Some(mended) = mend::imports(self, &facts, &header, style) else {
            return Some(Checked { text: merged.to_owned(), faults: self.faults(&facts) });
        };
        let text = super::header::join(&mended, &merged[header.text.len()..]);
        let facts = parse(&self.path, &text, Facts::of).ok()?;
        Some(Checked { faults: self.faults(&facts), text })
    }

    fn sides(&self) -> [&Facts; 2] {
        [&self.ours, &self.theirs]
    }

    /// Whether a side left `name` to be found among the globals, as a value if `meaning` is one.
    fn is_global(&self, name: &str, meaning: Meaning) -> bool {
        self.sides().iter().any(|side| side.unbound.get(name).is_some_and(|it| *it >= meaning))
    }

    fn faults(&self, merged: &Facts) -> Vec<Fault> {
        let mut faults: BTreeSet<&Fault> = captures::find(self, merged).collect();
        for (place, tally) in &merged.references {
            if tally.contains_key(&Binder::Global)
                && !self.is_global(&place.name, merged.unbound[&place.name])
            {
                faults.insert(place);
            }
        }
        for (clash, places) in &merged.clashes {
            let known =
                self.sides().map(|side| side.clashes.get(clash).map_or(&[][..], Vec::as_slice));
            // The totals tell a new clash from an old one in a declaration that was renamed.
            if known.iter().all(|known| known.len() < places.len()) {
                let count = |list: &[Fault], place| list.iter().filter(|it| *it == place).count();
                let is_new = |place| known.iter().all(|it| count(it, place) < count(places, place));
                faults.extend(places.iter().filter(|place| is_new(*place)));
            }
        }
        faults.into_iter().cloned().collect()
    }
}
