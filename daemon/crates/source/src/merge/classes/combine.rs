//! Combines two edits of a class list so that the user's classes win, both under tailwind-merge, where the
//! later class wins, and in a plain attribute, where the narrower one does.

use super::class::{Class, has, overridden, position};
use super::shorthands::{divide_alike, rejoin};
use super::{ClassRules, set_key};

pub(super) fn combine(
    base: Vec<Class>,
    ours: Vec<Class>,
    theirs: Vec<Class>,
    rules: ClassRules,
) -> Option<Vec<Class>> {
    let [base_key, our_key, their_key] = [&base, &ours, &theirs].map(|list| set_key(list));
    if their_key == base_key || their_key == our_key {
        return Some(ours);
    }
    let merged = merge_edits([base, ours, theirs.clone()], rules);
    if our_key == base_key {
        return Some(merged.filter(|merged| set_key(merged) == their_key).unwrap_or(theirs));
    }
    merged
}

fn merge_edits(mut lists: [Vec<Class>; 3], rules: ClassRules) -> Option<Vec<Class>> {
    let [_, our_divisions, mut their_divisions] = divide_alike(&mut lists, rules);
    let [base, ours, theirs] = &lists;
    let edits = Edits::new(base, ours, theirs);
    let mut merged = Vec::new();
    for class in edits.interleaved() {
        let stays = match (has(base, class), has(ours, class)) {
            (true, in_ours) => in_ours && has(theirs, class),
            (false, true) => true,
            (false, false) => edits.admits(class)?,
        };
        merged.extend(stays.then(|| class.clone()));
    }
    let mut merged = edits.ranked(merged)?;
    // A class of the user's that applied before must apply now.
    let winners = applying(&merged);
    if !edits.chosen.iter().all(|it| winners.iter().any(|winner| winner.meaning == it.meaning)) {
        return None;
    }
    // Where our list spells out a shorthand, it stays spelled out.
    their_divisions.retain(|division| !division.is_written_out_in(ours));
    rejoin(&mut merged, our_divisions);
    rejoin(&mut merged, their_divisions);
    Some(merged)
}

fn applying(list: &[Class]) -> Vec<Class> {
    let classes = list.iter().zip(overridden(list));
    classes.filter(|(_, is_overridden)| !is_overridden).map(|(it, _)| it.clone()).collect()
}

struct Edits<'a> {
    base: &'a [Class],
    ours: &'a [Class],
    theirs: &'a [Class],
    /// What the user made apply, by adding it or by moving it behind its rival.
    chosen: Vec<Class>,
    /// What the user stopped from applying and the registry has dropped too, perhaps for a successor.
    rejected: Vec<Class>,
}

impl<'a> Edits<'a> {
    fn new(base: &'a [Class], ours: &'a [Class], theirs: &'a [Class]) -> Self {
        let before = applying(base);
        let after = applying(ours);
        let is_chosen = |it: &&Class| !has(&before, it) && (has(theirs, it) || !has(base, it));
        let chosen = after.iter().filter(is_chosen).cloned().collect();
        let rejected = before.into_iter().filter(|it| !has(&after, it) && !has(theirs, it));
        Self { base, ours, theirs, chosen, rejected: rejected.collect() }
    }

    /// Whether a class that only the registry added joins the list. `None` is a conflict.
    fn admits(&self, new: &Class) -> Option<bool> {
        // Without its `!`, the user's class does not contest an important one.
        let is_displaced_by = |own: &Class| own.covers(new) && own.is_important >= new.is_important;
        if self.chosen.iter().chain(&self.rejected).any(is_displaced_by) {
            return Some(false);
        }
        let loses_to_new = |own: &Class| {
            let is_refinement = new.covers(own) && own.is_important >= new.is_important;
            (own.overlaps(new) && !is_refinement) || own.may_overlap(new)
        };
        let comes_back = |old: &Class| {
            if self.chosen.iter().any(|own| own.covers(old) && !has(self.theirs, own)) {
                // The user's replacement would stay behind under the old variants.
                old.utility() == new.utility() && self.moved(old, new)
            } else {
                new.overlaps(old) && !has(self.ours, old)
            }
        };
        let is_conflict =
            self.chosen.iter().any(loses_to_new) || self.rejected.iter().any(comes_back);
        (!is_conflict).then_some(true)
    }

    /// Whether the registry put `old` under the variants of `new`, and nothing else in its place.
    fn moved(&self, old: &Class, new: &Class) -> bool {
        old.variants() != new.variants() && !self.theirs.iter().any(|it| it.overlaps(old))
    }

    /// The classes of both sides, spelled our way. They are in our order if the user has one of their own.
    fn interleaved(&self) -> Vec<&'a Class> {
        let places = self.ours.iter().filter_map(|class| position(self.base, class));
        let (leading, other) =
            if places.is_sorted() { (self.theirs, self.ours) } else { (self.ours, self.theirs) };
        let mut merged: Vec<&Class> = leading.iter().collect();
        let mut next = 0;
        for class in other {
            if let Some(index) = merged.iter().position(|it| it.meaning == class.meaning) {
                next = index + 1;
                continue;
            }
            // A replacement takes the place of what it replaces.
            let replaced = merged.iter().position(|it| it.covers(class) && !has(other, it));
            let index = replaced.map_or(next, |index| index + 1);
            merged.insert(index, class);
            next = index + 1;
        }
        let respelled = |class| position(self.ours, class).map_or(class, |it| &self.ours[it]);
        merged.into_iter().map(respelled).collect()
    }

    /// Moves a class forward wherever it must precede a rival. `None` if the demands go round in a circle.
    fn ranked(&self, mut waiting: Vec<Class>) -> Option<Vec<Class>> {
        let mut ranked = Vec::with_capacity(waiting.len());
        while !waiting.is_empty() {
            let predecessor = |index: &usize| {
                waiting.iter().position(|it| self.must_precede(it, &waiting[*index]))
            };
            let chain = std::iter::successors(Some(0), predecessor).take(waiting.len());
            let next = chain.last().filter(|last| predecessor(last).is_none())?;
            ranked.push(waiting.remove(next));
        }
        Some(ranked)
    }

    fn must_precede(&self, first: &Class, second: &Class) -> bool {
        if first.meaning == second.meaning || !(first.overrides(second) || second.overrides(first))
        {
            return false;
        }
        let order = |list| Some(position(list, first)? < position(list, second)?);
        match (order(self.base), order(self.ours), order(self.theirs)) {
            (Some(base), Some(ours), Some(theirs)) if base == ours => theirs,
            (_, Some(ours), _) => ours,
            (_, None, Some(theirs)) => theirs,
            // One is from each side. Both apply when the wider comes first.
            (_, None, None) => first.overrides(second) && !second.overrides(first),
        }
    }
}
