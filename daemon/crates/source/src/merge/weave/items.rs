//! Merges one item: its tokens by their order, and its inner lists as lists.

use std::collections::BTreeMap;
use std::ops::Range;

use super::pairing::MARGIN;
use super::{Replacements, Side, Triple, Weaver, Woven};
use crate::merge::align::{Hunk, Region, hunks_between, matches, regions};
use crate::merge::tree::{ListKind, NodeId, Shape, Tree, hash_of};

/// Two lists that follow different words are one list only if they are this alike.
const ALIKE: f32 = 0.4;

/// An item's children in each version.
#[derive(Clone, Copy)]
struct Runs<'r> {
    base: &'r [NodeId],
    ours: &'r [NodeId],
    theirs: &'r [NodeId],
}

impl Weaver<'_> {
    pub(super) fn merge_item(&self, item: Triple, woven: &mut Woven) {
        let [base, ours, theirs] = [
            parts(self.base, item.base),
            parts(self.ours, item.ours),
            parts(self.theirs, item.theirs),
        ];
        let runs = |part: usize| Runs { base: base[part], ours: ours[part], theirs: theirs[part] };
        self.merge_run(runs(0), woven);
        if self.has_disputed_swap(runs(1)) {
            self.conflict(ours[1], theirs[1], woven);
            self.merge_run(runs(2), woven);
            return;
        }
        let mut code = Woven::default();
        let is_clean_here = self.merge_run(runs(1), &mut code);
        // Half of each side on one line would be a line that nobody wrote.
        let is_indivisible =
            self.settlement.takes_whole_items || self.ours.is_on_one_line(item.ours);
        if is_clean_here {
            woven.append(code);
        } else if let Some(carried) = self.carry_either_way(runs(1)) {
            woven.append(carried);
        } else if is_indivisible {
            self.conflict(ours[1], theirs[1], woven);
        } else {
            woven.append(code);
        }
        self.merge_run(runs(2), woven);
    }

    /// Whether one side has swapped two parts, such as the branches of a condition, and the other has changed the item.
    /// Merged by position, that change would land in the opposite branch.
    fn has_disputed_swap(&self, runs: Runs<'_>) -> bool {
        let old = hashes(self.base, runs.base);
        let local = hashes(self.ours, runs.ours);
        let incoming = hashes(self.theirs, runs.theirs);
        let swaps = |side: Side| {
            let comparison = self.comparison(side);
            let new_parts = parts_by_outline(self.tree(side), side.pick(runs.ours, runs.theirs));
            parts_by_outline(self.base, runs.base).iter().any(|(outline, old)| {
                let Some(new) = new_parts.get(outline).filter(|new| new.len() == old.len()) else {
                    return false;
                };
                let prefers = |one: usize, other: usize| {
                    comparison.likeness(old[one], new[other])
                        > comparison.likeness(old[one], new[one]) + MARGIN
                };
                let is_changed =
                    |it: &usize| self.base[old[*it]].hash != self.tree(side)[new[*it]].hash;
                let changed = Vec::from_iter((0..old.len()).filter(is_changed));
                changed.iter().take_while(|_| self.effort.spend(changed.len())).any(|&one| {
                    changed
                        .iter()
                        .any(|&other| one < other && prefers(one, other) && prefers(other, one))
                })
            })
        };
        old != local
            && old != incoming
            && local != incoming
            && (swaps(Side::Ours) || swaps(Side::Theirs))
    }

    /// False if the two sides' changes collide in this run itself, and not only inside one of its lists.
    fn merge_run(&self, runs: Runs<'_>, woven: &mut Woven) -> bool {
        let local = self.changes(Side::Ours, runs.base, runs.ours);
        let incoming = self.changes(Side::Theirs, runs.base, runs.theirs);
        if self.extend_one_name(runs, &local, &incoming) {
            self.conflict(runs.ours, runs.theirs, woven);
            return false;
        }
        let mut is_clean = true;
        let mut done = Region { base: 0..0, ours: 0..0, theirs: 0..0 };
        let end = |nodes: &[NodeId]| nodes.len()..nodes.len();
        let last = Region { base: end(runs.base), ours: end(runs.ours), theirs: end(runs.theirs) };
        for region in regions(&local, &incoming).into_iter().chain([last]) {
            for step in 0..region.base.start - done.base.end {
                let triple = Triple {
                    base: runs.base[done.base.end + step],
                    ours: runs.ours[done.ours.end + step],
                    theirs: runs.theirs[done.theirs.end + step],
                };
                self.merge(triple, Side::Ours, woven);
            }
            let changed = Runs {
                base: &runs.base[region.base.clone()],
                ours: &runs.ours[region.ours.clone()],
                theirs: &runs.theirs[region.theirs.clone()],
            };
            is_clean &= self.merge_region(changed, woven);
            done = region;
        }
        is_clean
    }

    /// Whether one side puts something before a name and the other after it: `A.Slot` and `Slot.Root` are two ways
    /// to say one thing, and `A.Slot.Root` is neither.
    fn extend_one_name(&self, runs: Runs<'_>, local: &[Hunk], incoming: &[Hunk]) -> bool {
        let is_dot = |side: Side, position: usize| {
            self.tree(side).first_token(side.pick(runs.ours, runs.theirs)[position]).key == "."
        };
        let insertions = |side: Side| {
            side.pick(local, incoming).iter().filter(|it| it.old.is_empty() && !it.new.is_empty())
        };
        [Side::Ours, Side::Theirs].into_iter().any(|side| {
            insertions(side).filter(|before| is_dot(side, before.new.end - 1)).any(|before| {
                insertions(side.other()).any(|after| {
                    after.old.start == before.old.start + 1 && is_dot(side.other(), after.new.start)
                })
            })
        })
    }

    fn merge_region(&self, Runs { base, ours, theirs }: Runs<'_>, woven: &mut Woven) -> bool {
        let old = hashes(self.base, base);
        let local = hashes(self.ours, ours);
        let incoming = hashes(self.theirs, theirs);
        let none = Replacements::new();
        // `& A` and `& B` after one type, or `| "a"` and `| "b"`.
        let joint = |tree: &Tree<'_>, nodes: &[NodeId]| {
            Some(tree.first_token(*nodes.first()?).key.clone())
                .filter(|key| key == "&" || key == "|")
        };
        if old == incoming || local == incoming {
            self.take(Side::Ours, ours, &none, woven);
        } else if old == local {
            self.take(Side::Theirs, theirs, &none, woven);
        } else if base.is_empty()
            && joint(self.ours, ours).is_some_and(|it| Some(it) == joint(self.theirs, theirs))
        {
            self.take(Side::Theirs, theirs, &none, woven);
            self.take(Side::Ours, ours, &none, woven);
        } else if let Some(carried) = self.carry_either_way(Runs { base, ours, theirs }) {
            woven.append(carried);
        } else {
            self.conflict(ours, theirs, woven);
            return false;
        }
        true
    }

    /// One side as it stands, with the other's edits carried into it.
    fn carry_either_way(&self, runs: Runs<'_>) -> Option<Woven> {
        [Side::Theirs, Side::Ours].into_iter().find_map(|host| {
            let hosts = host.pick(runs.ours, runs.theirs);
            let edited = host.pick(runs.theirs, runs.ours);
            let mut replacements = Replacements::new();
            self.transplant(host, runs.base, edited, hosts, &mut replacements)?;
            let mut woven = Woven::default();
            self.take(host, hosts, &replacements, &mut woven);
            Some(woven)
        })
    }

    /// What `side` changed in a run. A list or a class list that is still there is no change here, whatever is in it.
    fn changes(&self, side: Side, old: &[NodeId], new: &[NodeId]) -> Vec<Hunk> {
        let tree = self.tree(side);
        let old_keys: Vec<u64> = old.iter().map(|id| outline(self.base, *id)).collect();
        let new_keys: Vec<u64> = new.iter().map(|id| outline(tree, *id)).collect();
        let comparison = self.comparison(side);
        let is_same_thing = |&(one, other): &(usize, usize)| {
            let is_of_element = matches!(
                tree[new[other]].shape,
                Shape::List(ListKind::Attributes | ListKind::Children)
            );
            if self.base[old[one]].hash == tree[new[other]].hash || is_of_element {
                return true;
            }
            let score = comparison.likeness(old[one], new[other]);
            let like_old =
                (0..new.len()).filter(|it| *it != other && new_keys[*it] == old_keys[one]);
            let like_new =
                (0..old.len()).filter(|it| *it != one && old_keys[*it] == new_keys[other]);
            let rivals = like_old.map(|it| (one, it)).chain(like_new.map(|it| (it, other)));
            let follows_the_same = one.checked_sub(1).map(|it| old_keys[it])
                == other.checked_sub(1).map(|it| new_keys[it]);
            (follows_the_same || score >= ALIKE)
                && self.effort.spend(old.len() + new.len())
                && rivals
                    .into_iter()
                    .all(|(one, other)| comparison.likeness(old[one], new[other]) <= score + MARGIN)
        };
        hunks_between(
            matches(&old_keys, &new_keys).into_iter().filter(is_same_thing),
            old.len(),
            new.len(),
        )
    }
}

fn hashes(tree: &Tree<'_>, nodes: &[NodeId]) -> Vec<u64> {
    nodes.iter().map(|id| tree[*id].hash).collect()
}

/// The lists and the class lists among `nodes`, in their order.
fn parts_by_outline(tree: &Tree<'_>, nodes: &[NodeId]) -> BTreeMap<u64, Vec<NodeId>> {
    let mut parts: BTreeMap<u64, Vec<NodeId>> = BTreeMap::new();
    for &id in
        nodes.iter().filter(|id| tree[**id].shape != Shape::Token || tree.is_class_list(**id))
    {
        parts.entry(outline(tree, id)).or_default().push(id);
    }
    parts
}

/// What a node is, apart from what it holds.
pub(super) fn outline(tree: &Tree<'_>, id: NodeId) -> u64 {
    match tree[id].shape {
        Shape::List(kind) => hash_of(tree.first_token(id).key.trim_start()) ^ (kind as u64 + 1),
        _ if tree.is_class_list(id) => 0,
        _ => tree[id].hash,
    }
}

/// The comments above an item, its code, and the comments after it. Each is merged by itself.
fn parts<'t>(tree: &'t Tree<'_>, id: NodeId) -> [&'t [NodeId]; 3] {
    let children = &tree[id].children;
    let Range { start, end } = match &tree[id].shape {
        Shape::Item { code, .. } => code.clone(),
        Shape::Token | Shape::List(_) => 0..children.len(),
    };
    [&children[..start], &children[start..end], &children[end..]]
}
