//! Decides what a merged header says.

use std::collections::{BTreeMap, HashSet};

use super::draft::Draft;
use super::import::{Binding, Module};
use super::{Header, MergedHeader, Plain, Role, Side};
use crate::merge::style::Style;

pub(super) fn combine(
    base: &Header,
    ours: &Header,
    theirs: &Header,
    style: Style,
    prefer: Side,
) -> MergedHeader {
    let mut judge = Judge { prefer, has_conflict: false };
    let mut draft = Draft::new(ours, style);
    merge_bindings(&mut draft, &mut judge, [base, ours, theirs]);
    for role in [Role::SideEffect, Role::Directive, Role::Hashbang] {
        let lists = [base, ours, theirs].map(|header| header.plain(role));
        let wanted = merge_sequence(&mut judge, role, &lists);
        if wanted != lists[1] {
            draft.set_plain(role, &wanted, [ours, theirs, base]);
        }
    }
    let [in_base, in_ours, in_theirs] = [base, ours, theirs].map(Header::comment_counts);
    draft.remove_comments(excess(&excess(&in_base, &in_theirs), &excess(&in_base, &in_ours)));
    draft.add_comments(excess(&excess(&in_theirs, &in_base), &excess(&in_ours, &in_base)), theirs);
    MergedHeader { text: draft.finish(), has_conflict: judge.has_conflict }
}

struct Judge {
    prefer: Side,
    has_conflict: bool,
}

impl Judge {
    fn conflict<T>(&mut self, [_, ours, theirs]: [T; 3]) -> T {
        self.has_conflict = true;
        match self.prefer {
            Side::Ours => ours,
            Side::Theirs => theirs,
        }
    }

    fn pick<T: PartialEq>(&mut self, [base, ours, theirs]: [T; 3]) -> T {
        if base == theirs || ours == theirs {
            ours
        } else if base == ours {
            theirs
        } else {
            self.conflict([base, ours, theirs])
        }
    }
}

fn merge_bindings(draft: &mut Draft, judge: &mut Judge, headers: [&Header; 3]) {
    let [base, ours, theirs] = headers.map(Header::bindings_by_name);
    let mut removed = HashSet::new();
    // The modules whose names the user imports from elsewhere, and upstream no longer imports.
    let mut replaced: Vec<(&Module, &Module)> = Vec::new();
    for (name, old) in base.iter().filter(|(name, _)| !theirs.contains_key(*name)) {
        match ours.get(name) {
            Some(own) if own.is_same_as(old) => drop(removed.insert(*name)),
            Some(own) if own.module != old.module => replaced.push((&old.module, &own.module)),
            // If nothing uses the binding any more, the check of scopes drops it.
            _ => {}
        }
    }
    let mut added = Vec::new();
    for new in headers[2].bindings() {
        let name = new.local.as_str();
        let old = base.get(name).copied();
        let own = ours.get(name).copied();
        let wanted = match (old, own) {
            // If the result uses the binding, the check of scopes puts it back.
            (Some(_), None) => None,
            (None, None) => match replaced.iter().find(|(from, _)| **from == new.module) {
                // Upstream probably renamed what the user replaced, such as an icon.
                Some((_, to)) if **to != new.module => {
                    let moved = Binding { module: (*to).clone(), ..new.clone() };
                    judge.conflict([None, Some(moved), Some(new.clone())])
                }
                _ => Some(new.clone()),
            },
            (_, Some(own)) => merge_binding(judge, old, own, new).cloned(),
        };
        let is_unchanged = (own.zip(wanted.as_ref()))
            .is_some_and(|(own, it)| own.is_same_as(it) && own.is_type() == it.is_type());
        if !is_unchanged {
            removed.insert(name);
            added.extend(wanted);
        }
    }
    draft.remove_bindings(&removed);
    for binding in &added {
        draft.add_binding(binding, headers[2]);
    }
}

fn merge_binding<'b>(
    judge: &mut Judge,
    old: Option<&'b Binding>,
    own: &'b Binding,
    new: &'b Binding,
) -> Option<&'b Binding> {
    match old {
        Some(old) if own.is_same_as(new) && old.is_type() == own.is_type() => Some(new),
        None if own.is_same_as(new) && own.is_type() => Some(new),
        _ if own.is_same_as(new) => Some(own),
        Some(old) if old.is_same_as(new) => Some(own),
        Some(old) if old.is_same_as(own) => Some(new),
        _ => judge.conflict([old, Some(own), Some(new)]),
    }
}

/// The statements that no side removed, in an order that both sides agree with.
fn merge_sequence<'h>(
    judge: &mut Judge,
    role: Role,
    lists: &[Vec<&'h Plain>; 3],
) -> Vec<&'h Plain> {
    let [base, ours, theirs] = lists;
    if role == Role::Hashbang || base == ours || base == theirs || ours == theirs {
        return judge.pick([base, ours, theirs]).clone();
    }
    let [in_base, in_ours, in_theirs] =
        lists.each_ref().map(|list| list.iter().copied().collect::<HashSet<_>>());
    let is_shared =
        |it: &&Plain| in_base.contains(it) && in_ours.contains(it) && in_theirs.contains(it);
    let orders =
        lists.each_ref().map(|it| it.iter().copied().filter(is_shared).collect::<Vec<_>>());
    let mut order = judge.pick(orders).into_iter();
    let mut merged: Vec<&Plain> = (ours.iter().copied())
        .filter(|it| in_theirs.contains(it) || !in_base.contains(it))
        .filter_map(|it| if is_shared(&it) { order.next() } else { Some(it) })
        .collect();
    merged.extend(order);
    let mut place = 0;
    for new in theirs {
        if let Some(index) = merged.iter().position(|it| it == new) {
            place = index + 1;
        } else if !in_base.contains(new) {
            merged.insert(place, new);
            place += 1;
        }
    }
    merged
}

/// How much more often `more` has each comment than `fewer`.
fn excess(
    more: &BTreeMap<String, usize>,
    fewer: &BTreeMap<String, usize>,
) -> BTreeMap<String, usize> {
    let left =
        |comment, count: usize| count.saturating_sub(fewer.get(comment).copied().unwrap_or(0));
    more.iter().map(|(comment, count)| (comment.clone(), left(comment, *count))).collect()
}
