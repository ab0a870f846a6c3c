//! Lists of CSS classes as sets: when two lists mean the same, and how two edits of one list combine.
//!
//! The functions here take a list's *spelling*, the source text of one `Kind::Classes` token, such as
//! `"a b", "c"`, `{"a b"}` or the `a b` of an `@apply`.

mod canonical;
mod class;
mod combine;
mod groups;
mod shorthands;
mod spelling;
mod table;
#[cfg(test)]
mod tests;
mod values;

pub(crate) use self::class::split_variants;
use self::class::{Class, overridden};
use self::spelling::Spelling;
pub(super) use self::spelling::{Margin, restyle};
use super::weave::Side;

/// What the project's Tailwind setup allows us to take for granted.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct ClassRules {
    /// Whether `--spacing` is 0.25rem, which makes `w-[8rem]` and `w-32` one class.
    pub has_default_spacing: bool,
}

impl Default for ClassRules {
    fn default() -> Self {
        Self { has_default_spacing: true }
    }
}

/// A token's key: equal for two spellings exactly when their lists mean the same.
pub(super) fn key(spelling: &str, rules: ClassRules) -> String {
    let spelling = Spelling::read(spelling);
    format!("\0classes{} {}", spelling.template_edges(), set_key(&spelling.classes(rules)))
}

/// The merged list, wrapped and quoted as on the side `shape`. `None` is a conflict.
pub(super) fn merge(
    base: &str,
    ours: &str,
    theirs: &str,
    shape: Side,
    rules: ClassRules,
) -> Option<String> {
    let [base, ours, theirs] = [base, ours, theirs].map(Spelling::read);
    let (model, other) = match shape {
        Side::Ours => (&ours, &theirs),
        Side::Theirs => (&theirs, &ours),
    };
    // The `bg-` of `bg-${colour}` belongs to the wrapping, so the other side's edit of it would be lost.
    if other.fragments() != base.fragments() && other.fragments() != model.fragments() {
        return None;
    }
    let merged =
        combine::combine(base.classes(rules), ours.classes(rules), theirs.classes(rules), rules)?;
    let split = if ours.is_split_like(&base) { &theirs } else { &ours };
    Some(model.rewritten(&merged, split, rules))
}

/// `merged` in as many strings as `theirs` has, if neither it nor `base` was split. The caller knows that the
/// list stands among arguments.
pub(super) fn split_like(
    merged: &str,
    base: &str,
    theirs: &str,
    rules: ClassRules,
) -> Option<String> {
    let [merged, base, theirs] = [merged, base, theirs].map(Spelling::read);
    let is_new_split = merged.is_split_like(&base) && !theirs.is_split_like(&base);
    (is_new_split && base.is_one_string())
        .then(|| theirs.rewritten(&merged.classes(rules), &theirs, rules))
}

/// The classes as written.
pub(super) fn listed(spelling: &str) -> Vec<String> {
    Spelling::read(spelling).written().map(String::from).collect()
}

/// The one spelling of a class that Tailwind lets people spell in several ways.
pub(super) fn meaning(class: &str, rules: ClassRules) -> String {
    Class::new(class, rules).meaning
}

/// Whether tailwind-merge drops `earlier` when `later` follows it. Unlike tailwind-merge, this sees
/// through two spellings of one variant, since the browser does.
pub(super) fn overrides(later: &str, earlier: &str) -> bool {
    let [later, earlier] = [later, earlier].map(|it| Class::new(it, ClassRules::default()));
    later.overrides(&earlier)
}

/// The sorted meanings. A class that a later one overrides is marked, as only there does order count.
fn set_key(list: &[Class]) -> String {
    let mut meanings = Vec::with_capacity(list.len());
    for (class, is_overridden) in list.iter().zip(overridden(list)) {
        if is_overridden {
            meanings.push(format!("\0{}", class.meaning));
        } else if shorthands::is_divisible(class, list) {
            meanings.extend(shorthands::longhands(class));
        } else {
            meanings.push(class.meaning.clone());
        }
    }
    meanings.sort_unstable();
    meanings.join(" ")
}

/// Whether Tailwind takes the value of `utility` for a colour, as it does any value that it does not know.
pub(crate) fn is_color_utility(utility: &str) -> bool {
    let group = groups::Group::of(utility);
    group
        .is_some_and(|it| it.family.ends_with("-color") || ["fill", "caret"].contains(&&*it.family))
}
