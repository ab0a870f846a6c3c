//! Tells which item of a side's list is which item of the base's: by name first, and only then by content.

use std::collections::HashMap;

use super::likeness::Comparison;
use crate::merge::align::matches;
use crate::merge::document::Kind;
use crate::merge::tree::{Label, NodeId, Tree};

/// Two candidates that are closer than this are equally good, and neither is taken.
pub(super) const MARGIN: f32 = 0.02;
/// From this likeness on, two nodes may be one thing.
pub(super) const ALIKE: f32 = 0.5;

/// Positions in the two lists.
pub(super) struct Pairing {
    pub of_base: Vec<Option<usize>>,
    pub of_side: Vec<Option<usize>>,
}

struct Pairer<'a> {
    comparison: Comparison<'a>,
    old: &'a [NodeId],
    new: &'a [NodeId],
    pairing: Pairing,
}

impl Pairing {
    pub(super) fn of(comparison: Comparison<'_>, old: &[NodeId], new: &[NodeId]) -> Self {
        let pairing = Self { of_base: vec![None; old.len()], of_side: vec![None; new.len()] };
        let mut pairer = Pairer { comparison, old, new, pairing };
        pairer.pair_where_unique(|tree, id| Some(tree.label(id).clone()).filter(Label::is_name));
        pairer.pair_unchanged();
        pairer.pair_where_unique(|tree, id| Some(tree[id].hash));
        pairer.pair_where_unique(without_its_name);
        pairer.pair_alike();
        pairer.pair_replaced();
        pairer.pairing
    }

    /// Whether the side has changed the order of the items that it kept.
    pub(super) fn is_reordered(&self) -> bool {
        !self.of_base.iter().flatten().is_sorted()
    }
}

/// A declaration with its own name blanked out, which a rename leaves as it was.
fn without_its_name<'a>(tree: &'a Tree<'_>, id: NodeId) -> Option<Vec<&'a str>> {
    let Label::Declares(name) = tree.label(id) else { return None };
    let tokens = tree.document.tokens[tree[id].tokens.clone()].iter();
    Some(tokens.map(|token| if token.key == *name { "" } else { token.key.as_str() }).collect())
}

impl<'a> Pairer<'a> {
    fn pair(&mut self, old: usize, new: usize) {
        self.pairing.of_base[old] = Some(new);
        self.pairing.of_side[new] = Some(old);
    }

    /// The positions that are still unpaired, in the base and on the side.
    fn free(&self) -> [Vec<usize>; 2] {
        [&self.pairing.of_base, &self.pairing.of_side]
            .map(|it| (0..it.len()).filter(|at| it[*at].is_none()).collect())
    }

    fn pair_where_unique<K: Eq + std::hash::Hash>(
        &mut self,
        key: impl Fn(&'a Tree<'a>, NodeId) -> Option<K>,
    ) {
        let free = self.free();
        if free.iter().any(Vec::is_empty) {
            return;
        }
        let mut found: HashMap<K, [Vec<usize>; 2]> = HashMap::new();
        let lists = [(self.comparison.base, self.old), (self.comparison.side, self.new)];
        for (which, (tree, items)) in lists.into_iter().enumerate() {
            for &position in &free[which] {
                if let Some(key) = key(tree, items[position]) {
                    found.entry(key).or_default()[which].push(position);
                }
            }
        }
        for [old, new] in found.into_values() {
            if let ([old], [new]) = (old.as_slice(), new.as_slice()) {
                self.pair(*old, *new);
            }
        }
    }

    fn pair_unchanged(&mut self) {
        let [old, new] = self.free();
        let old_hashes: Vec<u64> =
            old.iter().map(|it| self.comparison.base[self.old[*it]].hash).collect();
        let new_hashes: Vec<u64> =
            new.iter().map(|it| self.comparison.side[self.new[*it]].hash).collect();
        for (one, other) in matches(&old_hashes, &new_hashes) {
            self.pair(old[one], new[other]);
        }
    }

    /// Each pair in which both items are clearly each other's best candidate, round by round.
    fn pair_alike(&mut self) {
        let [old, new] = self.free();
        let mut scored: Vec<(f32, usize, usize)> = Vec::new();
        for &one in old.iter().take_while(|_| self.comparison.effort.spend(new.len())) {
            let alike = new.iter().filter_map(|&other| Some((self.score(one, other)?, one, other)));
            scored.extend(alike.filter(|(score, ..)| *score >= ALIKE));
        }
        scored.sort_by(|one, other| other.0.total_cmp(&one.0));
        for (rank, &(score, one, other)) in scored.iter().enumerate() {
            let is_free = |one: usize, other: usize| {
                self.pairing.of_base[one].is_none() && self.pairing.of_side[other].is_none()
            };
            if !is_free(one, other) || !self.comparison.effort.spend(scored.len()) {
                continue;
            }
            let close =
                scored.iter().enumerate().filter(|(at, it)| *at != rank && it.0 > score - MARGIN);
            let mut rivals = close.map(|(_, it)| it).filter(|it| it.1 == one || it.2 == other);
            if !rivals.any(|it| is_free(it.1, it.2)) {
                self.pair(one, other);
            }
        }
    }

    /// `None` for two items that cannot be the same thing.
    fn score(&self, old: usize, new: usize) -> Option<f32> {
        let Comparison { base, side, .. } = self.comparison;
        let old = self.old[old];
        let new = self.new[new];
        match (base.label(old), side.label(new)) {
            (Label::Element(_), Label::Element(_)) => {
                let score = self.comparison.likeness(old, new);
                (!self.wraps_a_better_match(old, new, score)).then_some(score)
            }
            (one, other) => (one == other).then(|| self.comparison.likeness(old, new)),
        }
    }

    /// An element that a side has wrapped or unwrapped is not the wrapper, even if both have one tag.
    fn wraps_a_better_match(&self, old: NodeId, new: NodeId, score: f32) -> bool {
        let Comparison { base, side, .. } = self.comparison;
        let inner_elements = |tree: &'a Tree<'a>, id| {
            tree.subtree(id)
                .filter(move |it| *it != id && matches!(tree.label(*it), Label::Element(_)))
        };
        inner_elements(side, new).any(|inner| self.comparison.likeness(old, inner) > score)
            || inner_elements(base, old).any(|inner| self.comparison.likeness(inner, new) > score)
    }

    /// Where as many items were replaced as stand in their place, and each is of the same sort, they pair in order.
    fn pair_replaced(&mut self) {
        let mut gaps: HashMap<Option<usize>, [Vec<usize>; 2]> = HashMap::new();
        let mut anchor = None;
        for (position, partner) in self.pairing.of_base.iter().enumerate() {
            match partner {
                Some(_) => anchor = Some(position),
                None => gaps.entry(anchor).or_default()[0].push(position),
            }
        }
        anchor = None;
        for (position, partner) in self.pairing.of_side.iter().enumerate() {
            match partner {
                Some(_) => anchor = *partner,
                None => gaps.entry(anchor).or_default()[1].push(position),
            }
        }
        for [old, new] in gaps.into_values() {
            for &one in &old {
                let is_same_sort = |one: usize, other: usize| {
                    self.comparison.effort.spend(1) && self.is_same_sort(one, other)
                };
                let mut candidates = new.iter().copied().filter(|other| is_same_sort(one, *other));
                if let (Some(other), None) = (candidates.next(), candidates.next())
                    && old.iter().filter(|it| is_same_sort(**it, other)).count() == 1
                    && self.score(one, other).is_some()
                {
                    self.pair(one, other);
                }
            }
        }
    }

    fn is_same_sort(&self, old: usize, new: usize) -> bool {
        let Comparison { base, side, .. } = self.comparison;
        let is_alone = self.old.len() == 1 && self.new.len() == 1;
        let old = self.old[old];
        let new = self.new[new];
        let [one, other] =
            [base.first_token(base.code(old)[0]), side.first_token(side.code(new)[0])];
        match (base.label(old), side.label(new)) {
            (Label::None, Label::None) => {
                is_alone
                    || one.key == other.key
                    || (one.kind == other.kind && one.kind != Kind::Word)
            }
            (one, other) => one == other,
        }
    }
}
