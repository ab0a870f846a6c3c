//! Compares and merges files by what they say, whatever a formatter did to them.
//!
//! ```text
//! read ─► align (base→ours, base→theirs) ─► weave ─► layout ─► print ─► read again and check
//! ```
//!
//! What fails the check, or is in no language known here, is merged by lines.

mod align;
mod classes;
mod document;
#[allow(dead_code)]
mod forward_ref;
#[allow(dead_code)]
mod header;
mod layout;
mod lines;
mod pieces;
mod print;
mod read;
#[allow(dead_code)]
mod scopes;
mod style;
#[cfg(test)]
mod tests;
mod weave;

use crate::text::{normalize, styled_like};
use classes::ClassRules;
use document::Document;
use read::Language;
use weave::{Side, Versions, Weave};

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

/// Whether two texts differ only in formatting. In doubt, as when one does not parse, they differ.
pub fn same_code(path: &str, a: &str, b: &str) -> bool {
    let (a, b) = (normalize(a), normalize(b));
    let Some(language) = Language::of(path, ClassRules::default()).filter(|_| a != b) else {
        return a == b;
    };
    language.read(&a).is_some_and(|a| language.read(&b).is_some_and(|b| a.says_the_same_as(&b)))
}

/// Brings the changes from `base` to `theirs` into `ours`, in the formatting of `ours`.
pub fn merge(path: &str, base: &str, ours: &str, theirs: &str) -> Merged {
    let (base, local, theirs) = (normalize(base), normalize(ours), normalize(theirs));
    let merged =
        merge_normalized(Language::of(path, ClassRules::default()), &base, &local, &theirs);
    if merged.text == local {
        return Merged { text: ours.to_owned(), ..merged };
    }
    Merged { text: styled_like(ours, &merged.text), ..merged }
}

/// A merge by lines in which the two sides' changes may stand next to each other, as when the user has added a line
/// right after those that an undo takes out. `None` if they overlap, and for a script, where such lines may interact.
pub fn revert_around(path: &str, base: &str, ours: &str, theirs: &str) -> Option<String> {
    let text = lines::merge_neighbours(&normalize(base), &normalize(ours), &normalize(theirs))?;
    let is_whole = Language::of(path, ClassRules::default())
        .is_none_or(|language| language.read(&text).is_some());
    (is_whole && !crate::script::is_script(path)).then(|| styled_like(ours, &text))
}

/// `text` in the formatting of `model`, so that a diff of the two shows only what they say differently.
pub fn formatted_like(path: &str, model: &str, text: &str) -> String {
    let restyled = Language::of(path, ClassRules::default()).and_then(|language| {
        let (ours, theirs) = (&language.read(model)?, &language.read(text)?);
        Some(restyle_theirs(language, Versions { base: ours, ours, theirs }))
    });
    restyled.unwrap_or_else(|| text.to_owned())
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

fn merge_normalized(language: Option<Language>, base: &str, ours: &str, theirs: &str) -> Merged {
    if base == theirs || ours == theirs {
        return Merged::clean(ours);
    }
    if base == ours {
        return Merged::clean(theirs);
    }
    let Some(language) = language else { return lines::merge(base, ours, theirs) };
    match [base, ours, theirs].map(|text| language.read(text)) {
        [Some(base), Some(ours), Some(theirs)] => {
            merge_documents(language, Versions { base: &base, ours: &ours, theirs: &theirs })
        }
        // A dialect that is not understood here cannot be held to parsing.
        [None, None, None] => lines::merge(base, ours, theirs),
        _ => {
            let merged = lines::merge(base, ours, theirs);
            if merged.conflicts > 0 || language.read(&merged.text).is_some() {
                merged
            } else {
                lines::mark_differences(ours, theirs)
            }
        }
    }
}

fn merge_documents(language: Language, versions: Versions) -> Merged {
    let Versions { base, ours, theirs } = versions;
    if base.says_the_same_as(theirs) || ours.says_the_same_as(theirs) {
        return Merged::clean(ours.text);
    }
    if base.says_the_same_as(ours) {
        return Merged::clean(restyle_theirs(language, versions));
    }
    let mut weave = Weave::new(versions);
    if !weave.has_conflicts()
        && let Some(text) = print_checked(language, versions, &weave)
    {
        return Merged::clean(text);
    }
    let by_lines = lines::merge(base.text, ours.text, theirs.text);
    if by_lines.conflicts == 0
        && !weave.overrules_an_edit()
        && language.read(&by_lines.text).is_some_and(|merged| !shadows(versions, &merged))
    {
        return by_lines;
    }
    // Whichever side a person picks, they get whole lines of it, and a file that parses.
    for units_of in [Document::line_numbers, Document::statement_numbers] {
        if !weave.has_conflicts() {
            break;
        }
        weave.widen(&units_of(ours));
        let [local, incoming] =
            [Side::Ours, Side::Theirs].map(|side| print::print(versions, &weave.resolve(side)));
        let marked = lines::mark_differences(&local, &incoming);
        if marked.conflicts > 0 && [local, incoming].iter().all(|it| language.read(it).is_some()) {
            return marked;
        }
    }
    lines::mark_differences(ours.text, &restyle_theirs(language, versions))
}

/// What `theirs` says, in the formatting of `ours` where that can be done safely.
fn restyle_theirs(language: Language, versions: Versions) -> String {
    let unedited = versions.base.keys().eq(versions.ours.keys());
    let versions = if unedited { versions } else { Versions { base: versions.ours, ..versions } };
    let text = print::print(versions, &Weave::new(versions).resolve(Side::Theirs));
    let faithful = language.read(&text).is_some_and(|read| read.says_the_same_as(versions.theirs));
    if faithful { text } else { versions.theirs.text.to_owned() }
}

/// The merged text, if it reads back as exactly the tokens that were woven, each in its old role.
fn print_checked(language: Language, versions: Versions, weave: &Weave) -> Option<String> {
    let strands = weave.resolve(Side::Ours);
    let text = print::print(versions, &strands);
    let merged = language.read(&text)?;
    let faithful = merged.tokens.len() == strands.len()
        && merged.tokens.iter().zip(&strands).all(|(read, woven)| woven.reads_as(versions, read));
    (faithful && !shadows(versions, &merged)).then_some(text)
}

/// Whether both sides brought the same name into one scope, where one would hide the other.
fn shadows(versions: Versions, merged: &Document) -> bool {
    merged.repeated_names > versions.ours.repeated_names.max(versions.theirs.repeated_names)
}
