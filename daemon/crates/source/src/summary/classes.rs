//! The classes that a declaration has gained and lost.

use indexmap::{IndexMap, IndexSet};

use super::{Feature, at_most};
use crate::top_level::shortened;

const MOST_CLASSES_EACH_WAY: usize = 4;

pub(super) struct ClassList {
    pub classes: IndexSet<String>,
    /// The keys of the objects around the list, outermost first: `variants`, `size`, `icon`.
    pub keys: Vec<String>,
}

/// The lists that belong to none of `features`. A new variant's classes come with it, and are no news.
pub(super) fn outside<'a>(lists: &'a [ClassList], features: &[&Feature]) -> Vec<&'a ClassList> {
    let defines = |list: &ClassList, feature: &Feature| {
        let keys = match feature {
            Feature::Export { .. } => return false,
            Feature::Prop { prop, .. } => ["variants", prop.as_str()],
            Feature::Variant { prop, variant, .. } => [prop.as_str(), variant.as_str()],
        };
        list.keys.windows(2).any(|pair| pair == keys)
    };
    lists.iter().filter(|list| !features.iter().any(|feature| defines(list, feature))).collect()
}

/// `-px-2 +px-3`. Lists are counted, so a class that one element gains is named though another had it.
pub(super) fn difference(old: &[&ClassList], new: &[&ClassList]) -> Option<String> {
    let mut gains: IndexMap<&str, isize> = IndexMap::new();
    for (lists, step) in [(old, -1), (new, 1)] {
        for class in lists.iter().flat_map(|list| &list.classes) {
            *gains.entry(class).or_default() += step;
        }
    }
    let signed = |sign: char, direction: isize| {
        let classes = gains.iter().filter(|(_, gain)| gain.signum() == direction);
        let classes = classes.map(|(class, _)| format!("{sign}{}", shortened(class)));
        at_most(MOST_CLASSES_EACH_WAY, classes.collect())
    };
    let words = [signed('-', -1), signed('+', 1)].concat();
    (!words.is_empty()).then(|| words.join(" "))
}

/// Whether a class has gone from one list to another.
pub(super) fn moved(old: &[ClassList], new: &[ClassList]) -> bool {
    !old.iter().map(|list| &list.classes).eq(new.iter().map(|list| &list.classes))
}
