//! One class, taken apart, and how it stands to another.

use super::ClassRules;
use super::canonical;
use super::groups::Group;

#[derive(Debug, Clone)]
pub(super) struct Class {
    pub written: String,
    /// The canonical variants, utility and `!`, in that order.
    pub meaning: String,
    pub is_important: bool,
    /// What it sets, if it is one of Tailwind's.
    pub group: Option<Group>,
    utility_start: usize,
}

impl Class {
    pub(super) fn new(written: &str, rules: ClassRules) -> Self {
        let (variants, marked) = split_variants(written);
        let utility = marked.strip_suffix('!').or(marked.strip_prefix('!')).unwrap_or(marked);
        let is_important = utility.len() < marked.len();
        let utility = canonical::utility(utility, rules);
        let mut meaning = canonical::variants(&variants);
        let utility_start = meaning.len();
        meaning.push_str(&utility);
        meaning.extend(is_important.then_some('!'));
        let group = Group::of(&utility);
        Self { written: written.to_owned(), meaning, is_important, group, utility_start }
    }

    /// Each with its colon: `dark:hover:`.
    pub(super) fn variants(&self) -> &str {
        &self.meaning[..self.utility_start]
    }

    pub(super) fn utility(&self) -> &str {
        &self.meaning[self.utility_start..self.meaning.len() - usize::from(self.is_important)]
    }

    /// Whether tailwind-merge drops `earlier` when this class follows it.
    pub(super) fn overrides(&self, earlier: &Self) -> bool {
        self.is_important == earlier.is_important && self.compare(earlier, Group::overrides)
    }

    /// Whether it sets everything that `other` sets, under the same variants.
    pub(super) fn covers(&self, other: &Self) -> bool {
        self.compare(other, Group::covers)
    }

    /// Whether both set some property, under the same variants.
    pub(super) fn overlaps(&self, other: &Self) -> bool {
        self.compare(other, Group::overlaps)
    }

    /// For classes that Tailwind does not define by default, such as `zoom-in-95` or the prefixed
    /// `tw-px-2`: whether their names suggest that they set one property.
    pub(super) fn may_overlap(&self, other: &Self) -> bool {
        if self.group.is_some() || other.group.is_some() || self.variants() != other.variants() {
            return false;
        }
        let [own, others] = [self, other].map(|it| it.utility().trim_start_matches('-'));
        let have_one_stem = stem(own).is_some() && stem(own) == stem(others);
        let unprefixed = own.split_once('-').zip(others.split_once('-'));
        have_one_stem
            || unprefixed.is_some_and(|((prefix, own), (other_prefix, others))| {
                let groups = Group::of(own).zip(Group::of(others));
                prefix == other_prefix && groups.is_some_and(|(own, others)| own.overlaps(&others))
            })
    }

    fn compare(&self, other: &Self, relation: impl Fn(&Group, &Group) -> bool) -> bool {
        let (Some(own), Some(others)) = (&self.group, &other.group) else { return false };
        self.variants() == other.variants() && relation(own, others)
    }
}

/// For each class, whether tailwind-merge drops it from the list.
pub(super) fn overridden(list: &[Class]) -> Vec<bool> {
    let mut dropped = vec![false; list.len()];
    for index in (0..list.len()).rev() {
        dropped[index] = (index + 1..list.len())
            .any(|later| !dropped[later] && list[later].overrides(&list[index]));
    }
    dropped
}

pub(super) fn position(list: &[Class], class: &Class) -> Option<usize> {
    list.iter().position(|it| it.meaning == class.meaning)
}

pub(super) fn has(list: &[Class], class: &Class) -> bool {
    position(list, class).is_some()
}

/// The variants without their colons, and the rest.
pub(crate) fn split_variants(class: &str) -> (Vec<&str>, &str) {
    let mut variants = Vec::new();
    let mut start = 0;
    for colon in outside_brackets(class, b':') {
        variants.push(&class[start..colon]);
        start = colon + 1;
    }
    (variants, &class[start..])
}

/// The offsets of `mark` that are in no brackets or parentheses.
pub(super) fn outside_brackets(text: &str, mark: u8) -> impl Iterator<Item = usize> {
    let mut depth = 0;
    text.bytes().enumerate().filter_map(move |(offset, byte)| {
        match byte {
            b'[' | b'(' => depth += 1,
            b']' | b')' => depth -= 1,
            _ => {}
        }
        (byte == mark && depth == 0).then_some(offset)
    })
}

/// What comes before a number or an arbitrary value: `zoom-in` of `zoom-in-95`.
fn stem(utility: &str) -> Option<&str> {
    let dash = outside_brackets(utility, b'-').last()?;
    let is_value = |first: char| first.is_ascii_digit() || matches!(first, '[' | '(');
    utility[dash + 1..].starts_with(is_value).then(|| &utility[..dash])
}
