//! Says in short how two versions of a file differ, in names and classes and no other source.
//!
//! ```text
//! Checkbox: -rounded-[4px] +rounded-lg
//! Button: new size icon-xs
//! ```

mod classes;
mod interface;
mod outline;
#[cfg(test)]
mod tests;

use std::collections::HashSet;

use indexmap::IndexSet;

pub use self::interface::Feature;
use self::interface::Interface;
pub(crate) use self::interface::{INHERITED_PROPS, variants};
use self::outline::{Declaration, Outline};
use crate::conflicts::{Side, take};
use crate::merge::same_code;
use crate::text::normalize;
use crate::top_level::shortened;

const MOST_LINES: usize = 5;
const MOST_FEATURES_IN_A_LINE: usize = 4;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Summary {
    /// One line for each top-level declaration that differs, and one for the imports.
    pub changes: Vec<String>,
}

impl Summary {
    /// The first few changes, and how many more there are.
    pub fn lines(&self) -> Vec<String> {
        at_most(MOST_LINES, self.changes.clone())
    }
}

/// How `new` differs from `old`. Formatting and the order of classes and imports are no difference.
pub fn summarize(path: &str, old: &str, new: &str) -> Summary {
    summarize_as(ClassChanges::Named, path, old, new)
}

/// Whether a summary says which classes changed. They are source, which an agent is not shown.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ClassChanges {
    Named,
    Unnamed,
}

pub fn summarize_as(classes: ClassChanges, path: &str, old: &str, new: &str) -> Summary {
    let old = normalize(old);
    let new = normalize(new);
    if same_code(path, &old, &new) {
        return Summary::default();
    }
    let changes = match (Version::read(path, &old), Version::read(path, &new)) {
        (Some(old), Some(new)) => by_declaration(classes, path, &old, &new),
        _ => vec![by_lines(&old, &new)],
    };
    Summary { changes }
}

/// Whether `old` offers other files an export, a prop or a variant that `new` does not. In a conflict the user's side of
/// `old` counts, and the registry's of `new`.
pub fn takes_away(path: &str, old: &str, new: &str) -> bool {
    let old = Interface::read(path, &take(old, Side::Ours));
    let new = Interface::read(path, &take(new, Side::Theirs));
    old.zip(new).is_some_and(|(old, new)| new.may_lack_some_of(&old))
}

struct Version {
    outline: Outline,
    interface: Interface,
}

impl Version {
    fn read(path: &str, text: &str) -> Option<Self> {
        let interface = Interface::read(path, text)?;
        Some(Self { outline: Outline::read(path, text)?, interface })
    }
}

/// The features of one declaration that only one version has.
struct Features<'a> {
    added: Vec<&'a Feature>,
    removed: Vec<&'a Feature>,
}

fn by_declaration(classes: ClassChanges, path: &str, old: &Version, new: &Version) -> Vec<String> {
    let added = new.interface.missing_from(&old.interface);
    let removed = old.interface.missing_from(&new.interface);
    let [before, after] = [old, new].map(|version| &version.outline.declarations);
    let mut names: IndexSet<&str> = after.keys().chain(before.keys()).map(String::as_str).collect();
    names.extend(added.iter().chain(&removed).map(Feature::declaration));
    let mut changes = Vec::new();
    for name in names {
        let is_its = |feature: &&Feature| feature.declaration() == name;
        let features = Features {
            added: added.iter().filter(is_its).collect(),
            removed: removed.iter().filter(is_its).collect(),
        };
        let change = match (before.get(name), after.get(name)) {
            (Some(before), Some(after)) => difference(classes, path, before, after, &features),
            (None, Some(_)) => format!("new {}", new.interface.noun_for(name)),
            (Some(_), None) => format!("removed {}", old.interface.noun_for(name)),
            (None, None) => features.phrases().join(", "),
        };
        if !change.is_empty() {
            changes.push(format!("{}: {change}", shortened(name)));
        }
    }
    if old.outline.imports != new.outline.imports {
        changes.push("imports: changed".to_owned());
    }
    if old.outline.directives != new.outline.directives
        || !same_code(path, &old.outline.rest, &new.outline.rest)
    {
        changes.push("other code: changed".to_owned());
    }
    changes
}

impl Features<'_> {
    fn phrases(&self) -> Vec<String> {
        let removed = self.removed.iter().map(|feature| format!("removed {}", feature.phrase()));
        let added = self.added.iter().map(|feature| format!("new {}", feature.phrase()));
        at_most(MOST_FEATURES_IN_A_LINE, removed.chain(added).collect())
    }
}

/// Empty if the two say the same.
fn difference(
    shown: ClassChanges,
    path: &str,
    old: &Declaration,
    new: &Declaration,
    features: &Features<'_>,
) -> String {
    let mut parts = features.phrases();
    if same_code(path, &old.code, &new.code) {
        return parts.join(", ");
    }
    let classes = classes::difference(
        &classes::outside(&old.class_lists, &features.removed),
        &classes::outside(&new.class_lists, &features.added),
    );
    let classes = classes.map(|named| {
        if shown == ClassChanges::Named { named } else { "classes changed".to_owned() }
    });
    let is_rest_changed = || !same_code(path, &old.code_without_classes, &new.code_without_classes);
    match (parts.is_empty(), classes) {
        (false, classes) => parts.extend(classes),
        (true, Some(classes)) if is_rest_changed() => {
            parts.extend([classes, "other changes".into()])
        }
        (true, Some(classes)) => parts.push(classes),
        (true, None) if is_rest_changed() || classes::moved(&old.class_lists, &new.class_lists) => {
            parts.push("changed".to_owned());
        }
        (true, None) => {}
    }
    parts.join(", ")
}

/// For a file that is no script, or does not parse.
fn by_lines(old: &str, new: &str) -> String {
    let only_in = |text: &str, other: &str| {
        let others: HashSet<&str> = other.lines().collect();
        text.lines().filter(|line| !others.contains(line)).count()
    };
    match (only_in(old, new), only_in(new, old)) {
        (0, 0) => "lines: changed".to_owned(),
        (removed, added) => format!("lines: {removed} removed, {added} new"),
    }
}

fn at_most(most: usize, mut entries: Vec<String>) -> Vec<String> {
    // "and 1 more" would take the room of the entry that it stands for.
    if entries.len() > most + 1 {
        let more = entries.len() - most;
        entries.truncate(most);
        entries.push(format!("and {more} more"));
    }
    entries
}

/// The component that `buttonVariants` or `ButtonProps` belongs to by its name: `Button`.
fn component_of_part(name: &str) -> Option<String> {
    let stem = name.strip_suffix("Variants").or_else(|| name.strip_suffix("Props"))?;
    let mut letters = stem.chars();
    Some(letters.next()?.to_uppercase().chain(letters).collect())
}
