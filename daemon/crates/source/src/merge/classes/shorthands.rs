//! Classes that stand for two others, as `size-4` does for `w-4 h-4`.

use super::ClassRules;
use super::class::{Class, has, position, split_variants};

fn halves(name: &str) -> Option<[&'static str; 2]> {
    Some(match name {
        "size" => ["h", "w"],
        "p" => ["px", "py"],
        "px" => ["pl", "pr"],
        "py" => ["pt", "pb"],
        "m" => ["mx", "my"],
        "mx" => ["ml", "mr"],
        "my" => ["mt", "mb"],
        "gap" => ["gap-x", "gap-y"],
        "inset" => ["inset-x", "inset-y"],
        "inset-x" => ["left", "right"],
        "inset-y" => ["top", "bottom"],
        "overflow" => ["overflow-x", "overflow-y"],
        _ => return None,
    })
}

/// The two classes that a known class stands for, spelled as it is.
fn halved(class: &str) -> Option<[String; 2]> {
    let utility = split_variants(class).1.trim_start_matches(['!', '-']);
    let start = &class[..class.len() - utility.len()];
    let first = utility.find('-')?;
    let has_axis = ["-x-", "-y-"].iter().any(|axis| utility[first..].starts_with(axis));
    let (name, value) = utility.split_at(if has_axis { first + 2 } else { first });
    Some(halves(name)?.map(|half| format!("{start}{half}{value}")))
}

/// Beside a class that it overlaps, a shorthand ranks lower than its halves would.
pub(super) fn is_divisible(class: &Class, list: &[Class]) -> bool {
    let is_sided = |family: &str| halves(family).is_some();
    class.group.as_ref().is_some_and(|group| is_sided(&group.family))
        && !list.iter().any(|other| other.overlaps(class) && other.meaning != class.meaning)
}

/// The meanings of the narrowest classes that it stands for.
pub(super) fn longhands(class: &Class) -> Vec<String> {
    fn divide(meaning: String) -> Vec<String> {
        match halved(&meaning) {
            Some(halves) => halves.into_iter().flat_map(divide).collect(),
            None => vec![meaning],
        }
    }
    divide(class.meaning.clone())
}

pub(super) struct Division {
    whole: Class,
    halves: [Class; 2],
}

impl Division {
    pub(super) fn is_written_out_in(&self, list: &[Class]) -> bool {
        self.halves.iter().all(|half| has(list, half))
    }
}

/// Divides each shorthand of which another version spells out a part, so that the versions compare class by
/// class. Returns what was divided in each list.
pub(super) fn divide_alike(lists: &mut [Vec<Class>; 3], rules: ClassRules) -> [Vec<Division>; 3] {
    let mut divisions: [Vec<Division>; 3] = Default::default();
    while let Some(shorthand) = next_to_divide(lists) {
        for (list, divisions) in lists.iter_mut().zip(&mut divisions) {
            let Some(index) = position(list, &shorthand) else { continue };
            let whole = list.remove(index);
            let Some(halves) = halved(&whole.written) else { continue };
            let halves = halves.map(|half| Class::new(&half, rules));
            list.splice(index..index, halves.clone());
            divisions.push(Division { whole, halves });
        }
    }
    divisions
}

fn next_to_divide(lists: &[Vec<Class>; 3]) -> Option<Class> {
    let all = || lists.iter().flatten();
    let is_spelled_out = |whole: &Class| {
        let mut narrower = all().filter(|it| whole.overrides(it) && !it.overrides(whole));
        narrower.any(|part| longhands(part).iter().all(|it| longhands(whole).contains(it)))
    };
    let is_free = |whole: &Class| lists.iter().all(|it| !has(it, whole) || is_divisible(whole, it));
    all().find(|it| halved(&it.written).is_some() && is_spelled_out(it) && is_free(it)).cloned()
}

/// Puts back each shorthand whose halves have both come through the merge.
pub(super) fn rejoin(list: &mut Vec<Class>, divisions: Vec<Division>) {
    for Division { whole, halves } in divisions.into_iter().rev() {
        let [Some(first), Some(second)] = halves.each_ref().map(|it| position(list, it)) else {
            continue;
        };
        if list.iter().filter(|it| it.overlaps(&whole)).count() == 2 {
            list[first] = whole;
            list.remove(second);
        }
    }
}
