//! What becomes of one side's edits to the items of a list that the other side no longer has.

use super::lists::{Entries, ItemVersions, SIDES};
use super::pairing::ALIKE;
use super::transplant::Scope;
use super::{Replacements, Side, Weaver};
use crate::merge::tree::{Label, ListKind, NodeId};

impl Weaver<'_> {
    /// Carries the edits of an item that the other side no longer has to where it went. Returns the entries in conflict.
    pub(super) fn settle_deletions(
        &self,
        entries: &Entries,
        replacements: &mut [Replacements; 2],
    ) -> Vec<usize> {
        let mut contested = Vec::new();
        for (which, host) in SIDES.into_iter().enumerate() {
            let positions = |accept: &dyn Fn(ItemVersions) -> bool| {
                Vec::from_iter((0..entries.all.len()).filter(|it| accept(entries.all[*it])))
            };
            let gone = positions(&|entry| entry.base.is_some() && entry.on(host).is_none());
            let added = positions(&|entry| entry.is_added_by(host));
            let old: Vec<NodeId> = gone.iter().filter_map(|it| entries.all[*it].base).collect();
            // A named thing that is gone has not become a part of something else.
            let may_have_moved = matches!(
                entries.kind,
                ListKind::Block | ListKind::Children | ListKind::Positional | ListKind::Array
            );
            let new: Vec<NodeId> = added
                .iter()
                .filter_map(|it| entries.all[*it].on(host))
                .filter(|_| may_have_moved)
                .collect();
            let scope = Scope { host, old: &old, new: &new };
            let is_unsettled = |position: &&usize| match (
                entries.all[**position].base,
                entries.all[**position].on(host.other()),
            ) {
                (Some(base), Some(edited)) => {
                    self.carry(scope, base, edited, &mut replacements[which]).is_none()
                }
                // Both took it away here, but the host may only have wrapped it.
                (Some(base), None) => self.counterpart(scope, base).is_some(),
                (None, _) => false,
            };
            if gone.iter().filter(is_unsettled).count() > 0 && may_have_moved {
                contested.extend(gone.into_iter().chain(added));
            } else if !may_have_moved {
                let is_edited = |position: &usize| {
                    let entry = entries.all[*position];
                    let edited = entry.on(host.other()).map(|id| self.tree(host.other())[id].hash);
                    edited.is_some() && edited != entry.base.map(|id| self.base[id].hash)
                };
                // A component that the user has taken out stays out, unless it may only have a new name.
                let is_dropped = |position: &usize| {
                    let Some(base) = entries.all[*position].base else { return false };
                    let mut new = added.iter().filter_map(|it| entries.all[*it].ours);
                    (host, entries.kind) == (Side::Ours, ListKind::Module)
                        && matches!(self.base.label(base), Label::Declares(_))
                        && new.all(|new| self.comparison(host).likeness(base, new) < ALIKE)
                };
                // A key that the user has renamed is no addition, if the registry has dropped it.
                let is_renamed = |position: &usize| {
                    let mut of_both =
                        gone.iter().map(|it| entries.all[*it]).filter(|it| it.theirs.is_none());
                    let is_alike = |(old, new)| self.comparison(host).likeness(old, new) >= ALIKE;
                    (host, entries.kind) == (Side::Ours, ListKind::Object)
                        && self.effort.spend(gone.len())
                        && of_both.any(|old| {
                            old.base.zip(entries.all[*position].ours).is_some_and(is_alike)
                        })
                };
                contested.extend(added.iter().copied().filter(is_renamed));
                contested.extend(gone.into_iter().filter(|it| is_edited(it) && !is_dropped(it)));
            }
        }
        contested
    }
}
