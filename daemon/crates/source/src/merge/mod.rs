//! Compares and merges files by what they say, whatever a formatter or a sorter did to them.
//!
//! ```text
//! forward_ref ─► header (imports, as sets) ─────────────────┬─► scopes ─► clean, or conflict markers
//!             └► read ─► tree ─► weave ─► layout ─► print ──┘
//! ```
//!
//! Only a file that does not parse, or is in no language known here, is merged by lines.

mod align;
mod classes;
mod document;
mod file;
mod format;
mod forward_ref;
mod header;
mod layout;
mod lines;
mod print;
mod read;
mod scopes;
mod structured;
mod style;
#[cfg(test)]
mod tests;
mod tree;
mod weave;

pub(crate) use self::classes::{is_color_utility, split_variants};

use self::classes::ClassRules;
use self::file::Parts;
use self::read::Language;
pub use self::style::Style as Format;
use crate::text::{normalize, styled_like};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Merged {
    pub text: String,
    /// How many pairs of conflict markers the merge put into `text`.
    pub conflicts: usize,
}

impl Merged {
    fn clean(text: impl Into<String>) -> Self {
        Self { text: text.into(), conflicts: 0 }
    }
}

/// Compares and merges the files of one project. The default is for a project with Tailwind's own scales.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Merger {
    has_own_spacing: bool,
}

impl Merger {
    /// For a project that has changed Tailwind's spacing or the size of a rem, where `min-w-32` need not be `min-w-[8rem]`.
    pub fn with_own_spacing() -> Self {
        Self { has_own_spacing: true }
    }

    fn rules(self) -> ClassRules {
        ClassRules { has_default_spacing: !self.has_own_spacing }
    }

    /// Whether two texts differ only in formatting, and in the order of classes, imports and exports where that
    /// has no effect. In doubt, as when one does not parse, they differ.
    pub fn same_code(self, path: &str, one: &str, other: &str) -> bool {
        let [one, other] = [one, other].map(normalize);
        let Some(language) = Language::of(path, self.rules()).filter(|_| one != other) else {
            return one == other;
        };
        let compare = || {
            let [one, other] =
                [Parts::of(language, path, &one)?, Parts::of(language, path, &other)?];
            Some(one.read()?.says_the_same_as(&other.read()?))
        };
        compare().unwrap_or(false)
    }

    /// Brings the changes from `base` to `theirs` into `ours`, in the formatting of `ours`.
    pub fn merge(self, path: &str, base: &str, ours: &str, theirs: &str) -> Merged {
        let [base, local, theirs] = [base, ours, theirs].map(normalize);
        let merged = self.merge_normalized(path, [&base, &local, &theirs]);
        let text =
            if merged.text == local { ours.to_owned() } else { styled_like(ours, &merged.text) };
        Merged { text, ..merged }
    }

    /// `text` in the formatting of `model`, so that a diff of the two shows only what they say differently.
    pub fn formatted_like(self, path: &str, model: &str, text: &str) -> String {
        structured::restyled(self, path, model, text).unwrap_or_else(|| text.to_owned())
    }

    fn merge_normalized(self, path: &str, texts: [&str; 3]) -> Merged {
        let [base, ours, theirs] = texts;
        if base == theirs || ours == theirs {
            return Merged::clean(ours);
        }
        if base == ours {
            return Merged::clean(theirs);
        }
        if let Some(merged) = structured::merge(self, path, texts) {
            return merged;
        }
        let merged = lines::merge(base, ours, theirs);
        let language = Language::of(path, self.rules());
        let parses = |text: &str| language.is_some_and(|language| language.read(text).is_some());
        // A dialect that is not understood here cannot be held to parsing.
        if merged.conflicts > 0 || !texts.into_iter().any(parses) || parses(&merged.text) {
            merged
        } else {
            lines::mark_differences(base, ours, theirs)
        }
    }
}

/// As [`Merger::same_code`].
pub fn same_code(path: &str, a: &str, b: &str) -> bool {
    Merger::default().same_code(path, a, b)
}

/// As [`Merger::merge`].
pub fn merge(path: &str, base: &str, ours: &str, theirs: &str) -> Merged {
    Merger::default().merge(path, base, ours, theirs)
}

/// As [`Merger::formatted_like`].
pub fn formatted_like(path: &str, model: &str, text: &str) -> String {
    Merger::default().formatted_like(path, model, text)
}

/// A merge by lines in which the two sides' changes may stand next to each other, as when the user has added a line
/// right after those that an undo takes out. `None` if they overlap, and for a script, where such lines may interact.
pub fn revert_around(path: &str, base: &str, ours: &str, theirs: &str) -> Option<String> {
    let text = lines::merge_neighbours(&normalize(base), &normalize(ours), &normalize(theirs))?;
    let is_whole = Language::of(path, ClassRules::default())
        .is_none_or(|language| language.read(&text).is_some());
    (is_whole && !crate::script::is_script(path)).then(|| styled_like(ours, &text))
}

/// Whether `text` holds git's three markers, each at the start of a line and in order.
pub fn has_conflict_markers(text: &str) -> bool {
    let mut lines = crate::text::split_bom(text).1.lines();
    ["<<<<<<<", "=======", ">>>>>>>"].iter().all(|marker| {
        lines.any(|line| {
            line.strip_prefix(marker).is_some_and(|rest| rest.is_empty() || rest.starts_with(' '))
        })
    })
}
