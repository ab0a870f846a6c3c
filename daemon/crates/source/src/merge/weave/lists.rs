//! Merges one list: which items it has, and in which order.

use std::collections::{HashMap, HashSet};

use super::pairing::Pairing;
use super::{Replacements, Side, Strand, Triple, Weaver, Woven};
use crate::merge::tree::{Label, ListKind, NodeId, Shape, hash_of};

pub(super) const SIDES: [Side; 2] = [Side::Ours, Side::Theirs];

/// One item in each version that has it.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct ItemVersions {
    pub base: Option<NodeId>,
    pub ours: Option<NodeId>,
    pub theirs: Option<NodeId>,
}

impl ItemVersions {
    pub(super) fn on(self, side: Side) -> Option<NodeId> {
        side.pick(self.ours, self.theirs)
    }

    pub(super) fn is_added_by(self, side: Side) -> bool {
        self.base.is_none() && self.on(side.other()).is_none()
    }
}

/// All the entries of a list, and each side's order as positions among them.
pub(super) struct Entries {
    pub kind: ListKind,
    pub all: Vec<ItemVersions>,
    orders: [Vec<usize>; 2],
    is_reordered: [bool; 2],
    /// What each side added after an entry of the base, or at the start.
    added: HashMap<Option<usize>, [Vec<usize>; 2]>,
}

impl Weaver<'_> {
    pub(super) fn merge_list(&self, list: Triple, woven: &mut Woven) {
        let mut inside = Woven::default();
        self.merge_items_of(list, &mut inside);
        let [base, ours, theirs] =
            [&self.base[list.base], &self.ours[list.ours], &self.theirs[list.theirs]]
                .map(|it| &it.tokens);
        let open = Strand {
            base: Some(base.start),
            ours: Some(ours.start),
            theirs: Some(theirs.start),
            classes: None,
        };
        let mut close = Strand {
            base: Some(base.end - 1),
            ours: Some(ours.end - 1),
            theirs: Some(theirs.end - 1),
            classes: None,
        };
        // A tag ends in `>` or in `/>`.
        let [old_end, our_end, their_end] =
            [(self.base, base), (self.ours, ours), (self.theirs, theirs)]
                .map(|(tree, tokens)| &tree.document.tokens[tokens.end - 1].key);
        if our_end != their_end {
            let side = if our_end == old_end { Side::Theirs } else { Side::Ours };
            close = Strand::of(side, side.pick(ours, theirs).end - 1);
        }
        if self.is_class_call(list) && self.defeats_users_classes(list, &inside.strands) {
            return self.conflict(&[list.ours], &[list.theirs], woven);
        }
        woven.strands.push(open);
        woven.append(inside);
        woven.strands.push(close);
    }

    pub(super) fn merge_items_of(&self, list: Triple, woven: &mut Woven) {
        let entries = self.entries(list);
        let Some(order) = self.order(&entries, self.is_class_call(list)) else {
            return self.conflict(
                &self.ours[list.ours].children,
                &self.theirs[list.theirs].children,
                woven,
            );
        };
        let mut replacements = [Replacements::new(), Replacements::new()];
        let mut contested = self.contested_insertions(&entries, self.is_class_call(list));
        contested.extend(self.settle_deletions(&entries, &mut replacements));
        for position in order {
            let entry = entries.all[position];
            let is_contested =
                contested.contains(&position) || self.is_conflict_as_a_whole(&entries, entry);
            let hash = |side| entry.on(side).map(|id| self.tree(side)[id].hash);
            match entry {
                _ if is_contested && hash(Side::Ours) != hash(Side::Theirs) => {
                    self.conflict(entry.ours.as_slice(), entry.theirs.as_slice(), woven);
                }
                ItemVersions { base: Some(base), ours: Some(ours), theirs: Some(theirs) } => {
                    self.merge(Triple { base, ours, theirs }, Side::Ours, woven);
                }
                ItemVersions { base: Some(_), .. } => {}
                ItemVersions { ours: Some(ours), theirs: Some(theirs), .. }
                    if hash(Side::Ours) != hash(Side::Theirs) =>
                {
                    self.conflict(&[ours], &[theirs], woven);
                }
                ItemVersions { ours: Some(ours), .. } => {
                    self.take(Side::Ours, &[ours], &replacements[0], woven)
                }
                ItemVersions { theirs, .. } => {
                    self.take(Side::Theirs, theirs.as_slice(), &replacements[1], woven)
                }
            }
        }
    }

    fn label_of(&self, entry: ItemVersions) -> &Label {
        let sides =
            SIDES.into_iter().filter_map(|side| Some(self.tree(side).label(entry.on(side)?)));
        sides.chain(entry.base.map(|id| self.base.label(id))).next().unwrap_or(&Label::None)
    }

    fn is_conflict_as_a_whole(&self, entries: &Entries, entry: ItemVersions) -> bool {
        let names = self.settlement.whole_declarations;
        let is_named = |side| match entry.on(side).map(|id| self.tree(side).label(id)) {
            Some(Label::Declares(name)) => names.contains(name),
            Some(Label::Key(key)) => {
                names.contains(key.strip_suffix(".displayName").unwrap_or(key))
            }
            _ => false,
        };
        entries.kind == ListKind::Module && SIDES.into_iter().any(is_named)
    }

    fn entries(&self, list: Triple) -> Entries {
        let Shape::List(kind) = self.base[list.base].shape else {
            unreachable!("only lists have entries")
        };
        let old = &self.base[list.base].children;
        let all = old
            .iter()
            .map(|id| ItemVersions { base: Some(*id), ..ItemVersions::default() })
            .collect();
        let mut entries = Entries {
            kind,
            all,
            orders: <_>::default(),
            is_reordered: [false; 2],
            added: HashMap::new(),
        };
        // What we added: by its name, or else by its content and its place.
        let mut our_additions: HashMap<(Label, u64, Option<usize>), usize> = HashMap::new();
        for (which, side) in SIDES.into_iter().enumerate() {
            let tree = self.tree(side);
            let new = &tree[list.on(side)].children;
            let pairing = Pairing::of(self.comparison(side), old, new);
            entries.is_reordered[which] = pairing.is_reordered();
            let mut anchor = None;
            for (&id, partner) in new.iter().zip(&pairing.of_side) {
                let position = partner.unwrap_or_else(|| {
                    let label = tree.label(id).clone();
                    let key = if label.is_name() {
                        (label, 0, None)
                    } else {
                        (label, tree[id].hash, anchor)
                    };
                    let shared =
                        if side == Side::Theirs { our_additions.remove(&key) } else { None };
                    let position = shared.unwrap_or(entries.all.len());
                    entries.all.extend(shared.is_none().then(ItemVersions::default));
                    our_additions.extend((side == Side::Ours).then_some((key, position)));
                    entries.added.entry(anchor).or_default()[which].push(position);
                    position
                });
                anchor = partner.or(anchor);
                let entry = &mut entries.all[position];
                *side.pick(&mut entry.ours, &mut entry.theirs) = Some(id);
                entries.orders[which].push(position);
            }
        }
        entries
    }

    /// Every entry that a side has, in the merged order. `None` if the two sides' orders cannot both hold.
    fn order(&self, entries: &Entries, is_class_call: bool) -> Option<Vec<usize>> {
        let Entries { kind, all, orders, is_reordered, .. } = entries;
        let kept = |which: usize| {
            orders[which].iter().copied().filter(|it| all[*it].ours.and(all[*it].theirs).is_some())
        };
        let has_other_items = |which: usize| {
            all.iter().any(|entry| entry.base.is_some() != entry.on(SIDES[which]).is_some())
        };
        let is_same_order = kept(0).eq(kept(1));
        let order_is_meaning = match kind {
            ListKind::Block | ListKind::Children | ListKind::Positional | ListKind::Array => true,
            // Declarations may stand in any order, but not the statements that do something.
            ListKind::Module => all.iter().any(|entry| {
                entry.base.is_some()
                    && entry.ours.and(entry.theirs).is_none()
                    && *self.label_of(*entry) == Label::None
            }),
            ListKind::Object | ListKind::Attributes | ListKind::Names | ListKind::Rules => false,
        };
        let is_disputed = (0..2).any(|which| is_reordered[which] && has_other_items(1 - which));
        let are_both_reordered = *is_reordered == [true; 2] && !is_same_order;
        let is_ours_resized = orders[0].len() != all.iter().filter(|it| it.base.is_some()).count();
        let have_positions_shifted = *kind == ListKind::Positional
            && !is_class_call
            && is_ours_resized
            && has_other_items(1)
            && orders[0] != orders[1];
        if (order_is_meaning && is_disputed && orders[0] != orders[1])
            || (are_both_reordered && (order_is_meaning || *kind == ListKind::Rules))
            || have_positions_shifted
        {
            return None;
        }
        let leader = if is_reordered[0] { 0 } else { 1 };
        // Of two classes or declarations the later wins, and that should be the user's.
        let ours_go_last = is_class_call || *kind == ListKind::Rules;
        let order = self.interleave(entries, leader, ours_go_last == (leader == 1));
        self.respects_spreads(entries, &order).then_some(order)
    }

    /// The leader's order, with each of the other side's entries after the one that it follows there.
    fn interleave(&self, entries: &Entries, leader: usize, follower_goes_last: bool) -> Vec<usize> {
        let leading = &entries.orders[leader];
        let following = &entries.orders[1 - leader];
        let ranks: HashMap<usize, usize> =
            leading.iter().enumerate().map(|(rank, it)| (*it, rank + 1)).collect();
        let declared: HashMap<u64, usize> = (leading.iter())
            .filter(|_| entries.kind == ListKind::Module && entries.is_reordered[leader])
            .filter_map(|it| match self.label_of(entries.all[*it]) {
                Label::Declares(name) => Some((hash_of(name), ranks[it])),
                _ => None,
            })
            .collect();
        // `slots[n]` follows the leader's first `n` entries.
        let mut slots: Vec<Vec<usize>> = vec![Vec::new(); leading.len() + 1];
        let mut slot = 0;
        for &position in following {
            if let Some(rank) = ranks.get(&position) {
                slot = *rank;
                continue;
            }
            let entry = entries.all[position];
            let is_new = |rank: usize| {
                leading.get(rank).is_some_and(|it| entries.all[*it].is_added_by(SIDES[leader]))
            };
            // What follows a statement that the leader has replaced follows its replacement.
            let follows_replaced = entries.kind == ListKind::Block
                && slots[slot].last().is_some_and(|it| entries.all[*it].base.is_some())
                && entry.base.is_none();
            while (follower_goes_last || follows_replaced) && is_new(slot) {
                slot += 1;
            }
            // After a shuffle, a new statement must still come after the declarations that it reads.
            if let (Some(id), false) = (entry.on(SIDES[1 - leader]), declared.is_empty()) {
                let words = self.tree(SIDES[1 - leader]).words(id);
                slot = words
                    .iter()
                    .filter_map(|word| declared.get(word))
                    .fold(slot, |slot, rank| slot.max(*rank));
            }
            slots[slot].push(position);
        }
        let mut order = slots[0].clone();
        for (position, after) in leading.iter().zip(&slots[1..]) {
            order.push(*position);
            order.extend(after);
        }
        order
    }

    /// Whether each item that a side added or moved is still on the same side of every spread.
    fn respects_spreads(&self, entries: &Entries, order: &[usize]) -> bool {
        let is_spread =
            |position: &usize| matches!(self.label_of(entries.all[*position]), Label::Spread(_));
        let rank = |order: &[usize]| -> HashMap<usize, usize> {
            order.iter().enumerate().map(|(rank, it)| (*it, rank)).collect()
        };
        let spreads: Vec<usize> = order.iter().copied().filter(is_spread).collect();
        if spreads.is_empty() {
            return true;
        }
        let merged = rank(order);
        entries.orders.iter().all(|own| {
            let ranks = rank(own);
            spreads.iter().filter(|it| ranks.contains_key(it)).all(|spread| {
                self.effort.spend(own.len())
                    && own.iter().all(|item| {
                        let is_before = ranks[item] < ranks[spread];
                        // The base's entries are numbered in its order.
                        let is_as_in_base =
                            entries.all[*item].base.and(entries.all[*spread].base).is_some()
                                && is_before == (item < spread);
                        is_as_in_base || is_before == (merged[item] < merged[spread])
                    })
            })
        })
    }

    /// Where both sides added something at one place, and nothing tells which should come first.
    fn contested_insertions(&self, entries: &Entries, is_class_call: bool) -> HashSet<usize> {
        let may_stand_together = |position: &usize| match entries.kind {
            ListKind::Block => {
                let entry = entries.all[*position];
                let declares =
                    |side| entry.on(side).is_some_and(|id| self.tree(side).is_declaration(id));
                SIDES.into_iter().any(declares)
            }
            ListKind::Children | ListKind::Positional => is_class_call,
            _ => true,
        };
        let is_kept = |position: &usize| {
            entries.all[*position].ours.and(entries.all[*position].theirs).is_some()
        };
        let mut contested = HashSet::new();
        // What follows a deleted entry stands where that stood.
        let mut places: HashMap<Option<usize>, [Vec<usize>; 2]> = HashMap::new();
        for (anchor, added) in &entries.added {
            let place =
                places.entry(anchor.and_then(|last| (0..=last).rfind(is_kept))).or_default();
            for (which, side) in SIDES.into_iter().enumerate() {
                place[which]
                    .extend(added[which].iter().filter(|it| entries.all[**it].is_added_by(side)));
            }
        }
        for (kept, [ours, theirs]) in places {
            if !ours.iter().all(may_stand_together) && !theirs.iter().all(may_stand_together) {
                // An addition may replace what its side deleted here, so the other side keeps that in the conflict.
                let deleted = (kept.map_or(0, |kept| kept + 1)..entries.all.len())
                    .take_while(|it| entries.all[*it].base.is_some() && !is_kept(it));
                contested.extend(ours.into_iter().chain(theirs).chain(deleted));
            }
        }
        contested
    }
}
