//! Holds the table and the merge against tailwind-merge's answers, which `tests/node/tools/class-rivals.js` records.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use crate::merge::classes::class::Class;
use crate::merge::classes::{ClassRules, key, listed, merge};
use crate::merge::weave::Side;

/// Classes that replace one another, and the first class of each other such group that they replace.
struct Rivals {
    members: Vec<&'static str>,
    replaced: Vec<&'static str>,
}

struct Oracle(Vec<Rivals>);

impl Oracle {
    fn read() -> Self {
        let rivals = |line: &'static str| {
            let (members, replaced) = line.split_once(" > ").unwrap_or((line, ""));
            Rivals {
                members: members.split(' ').collect(),
                replaced: replaced.split(' ').collect(),
            }
        };
        Self(include_str!("rivals.txt").lines().map(rivals).collect())
    }

    fn rivals(&self, class: &str) -> &Rivals {
        self.0.iter().find(|it| it.members.contains(&class)).expect(class)
    }

    /// What tailwind-merge leaves of a list.
    fn applying<'a>(&self, list: &[&'a str]) -> Vec<&'a str> {
        let mut kept: Vec<&str> = Vec::new();
        for class in list.iter().rev() {
            let rivals = self.rivals(class);
            if !kept.iter().any(|later| self.rivals(later).replaces(rivals)) {
                kept.push(class);
            }
        }
        kept.sort_unstable();
        kept
    }
}

impl Rivals {
    fn replaces(&self, other: &Self) -> bool {
        self.members[0] == other.members[0] || self.replaced.contains(&other.members[0])
    }
}

#[test]
fn classes_override_one_another_as_in_tailwind_merge() {
    let oracle = Oracle::read();
    let members =
        oracle.0.iter().flat_map(|rivals| rivals.members.iter().map(move |it| (*it, rivals)));
    let classes: Vec<(Class, &Rivals)> =
        members.map(|(it, rivals)| (Class::new(it, ClassRules::default()), rivals)).collect();
    let mut wrong = Vec::new();
    let mut agreed = 0;
    for (later, later_rivals) in &classes {
        for (earlier, earlier_rivals) in classes.iter().filter(|it| it.0.meaning != later.meaning) {
            let expected = later_rivals.replaces(earlier_rivals);
            if later.overrides(earlier) != expected {
                wrong.push(format!("{} {} {expected}", earlier.written, later.written));
            } else {
                agreed += usize::from(expected);
            }
        }
    }
    assert!(
        wrong.is_empty(),
        "{} classes, {agreed} agreed, {} not:\n{}",
        classes.len(),
        wrong.len(),
        wrong.join("\n")
    );
    assert!(agreed > 1000);
}

/// Classes with many rivals, none of which is the half of another.
const CONTESTED: &str = "p-1 p-2 px-3 px-4 pl-5 pt-6 size-1 size-2 w-3 h-4 rounded-md rounded-lg rounded-t-xl \
                         rounded-tl-sm text-sm text-lg leading-none flex hidden truncate overflow-auto";

fn edited(base: &[&'static str], edits: &[(Index, Option<&'static str>)]) -> Vec<&'static str> {
    let mut list = base.to_vec();
    for (place, added) in edits {
        list.retain(|class| Some(*class) != *added);
        match added {
            Some(class) => list.insert(place.index(list.len() + 1), class),
            None if list.is_empty() => {}
            None => drop(list.remove(place.index(list.len()))),
        }
    }
    list
}

#[test]
fn what_the_user_added_applies_and_what_they_removed_stays_away() {
    let oracle = Oracle::read();
    let rules = ClassRules::default();
    let class = || select(CONTESTED.split(' ').collect::<Vec<_>>());
    let edits = |count| vec((any::<Index>(), proptest::option::weighted(0.7, class())), count);
    let config = ProptestConfig {
        cases: 1000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    };
    proptest!(config, |(base in edits(0..8), local in edits(0..4), incoming in edits(0..4))| {
        let base = edited(&[], &base);
        let [ours, theirs] = [local, incoming].map(|edits| edited(&base, &edits));
        let spelled = [&base, &ours, &theirs].map(|list| format!("'{}'", list.join(" ")));
        let [base_key, our_key, _] = spelled.each_ref().map(|it| key(it, rules));
        let merged = merge(&spelled[0], &spelled[1], &spelled[2], Side::Ours, rules);
        let Some(merged) = merged.as_deref().map(listed) else {
            prop_assert_ne!(base_key, our_key);
            return Ok(());
        };
        let merged: Vec<&str> = merged.iter().map(String::as_str).collect();
        let applying = oracle.applying(&merged);
        if base_key == our_key {
            prop_assert_eq!(oracle.applying(&base), oracle.applying(&ours));
            prop_assert_eq!(&applying, &oracle.applying(&theirs));
        }
        for class in oracle.applying(&ours).iter().filter(|it| !base.contains(it)) {
            prop_assert!(applying.contains(class), "{class} is overridden: {spelled:?} {merged:?}");
        }
        for class in base.iter().filter(|it| !ours.contains(it) || !theirs.contains(it)) {
            prop_assert!(!merged.contains(class), "{class} is back: {spelled:?} {merged:?}");
        }
    });
}
