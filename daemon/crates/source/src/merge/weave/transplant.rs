//! Carries one side's edits into code that the other side has wrapped, unwrapped or rebuilt.
//!
//! ```text
//! base    <Content className="p-4" />
//! ours    <Content className="p-8" />
//! theirs  <Portal><Content className={cn("p-4", className)} /></Portal>
//! ```
//!
//! Here theirs is the *host*. The edited element is looked for among the host's descendants, and merged there. The
//! search never leaves the nodes that replaced the base's, so an edit stays in its declaration.

use super::items::outline;
use super::pairing::{ALIKE, MARGIN};
use super::{Replacements, Side, Triple, Weaver, Woven};
use crate::merge::tree::{Label, ListKind, NodeId, Shape, Tree};

/// Where a transplant looks.
#[derive(Clone, Copy)]
pub(super) struct Scope<'s> {
    pub host: Side,
    /// The base's nodes, and those that the host has in their place.
    pub old: &'s [NodeId],
    pub new: &'s [NodeId],
}

impl Weaver<'_> {
    /// Adds a replacement for each node of `hosts` that takes an edit. `None` unless every edit finds its place.
    pub(super) fn transplant(
        &self,
        host: Side,
        base: &[NodeId],
        edited: &[NodeId],
        hosts: &[NodeId],
        replacements: &mut Replacements,
    ) -> Option<()> {
        self.carry_all(Scope { host, old: base, new: hosts }, base, edited, replacements)
    }

    /// The edits must lie inside the nodes: the two runs have the same outline.
    fn carry_all(
        &self,
        scope: Scope<'_>,
        base: &[NodeId],
        edited: &[NodeId],
        replacements: &mut Replacements,
    ) -> Option<()> {
        let tree = self.tree(scope.host.other());
        let is_same_outline =
            |(old, new): (&NodeId, &NodeId)| match (&self.base[*old].shape, &tree[*new].shape) {
                (Shape::Item { label: one, .. }, Shape::Item { label: other, .. }) => one == other,
                _ => outline(self.base, *old) == outline(tree, *new),
            };
        if base.len() != edited.len() || !base.iter().zip(edited).all(is_same_outline) {
            return None;
        }
        base.iter()
            .zip(edited)
            .try_for_each(|(old, new)| self.carry(scope, *old, *new, replacements))
    }

    pub(super) fn carry(
        &self,
        scope: Scope<'_>,
        old: NodeId,
        edited: NodeId,
        replacements: &mut Replacements,
    ) -> Option<()> {
        let tree = self.tree(scope.host.other());
        if self.base[old].hash == tree[edited].hash {
            return Some(());
        }
        let Some(counterpart) = self.counterpart(scope, old) else {
            let has_same_end = |tree: &Tree<'_>, id: NodeId| {
                tree.document.tokens[tree[id].tokens.end - 1].key.clone()
            };
            let is_inside = self.base[old].shape != Shape::Token
                && has_same_end(self.base, old) == has_same_end(tree, edited);
            return is_inside.then(|| {
                self.carry_all(
                    scope,
                    &self.base[old].children,
                    &tree[edited].children,
                    replacements,
                )
            })?;
        };
        let host = self.tree(scope.host);
        let overlaps = |other: &NodeId| {
            host.subtree(counterpart).contains(other) || host.subtree(*other).contains(&counterpart)
        };
        if replacements.keys().any(overlaps) {
            return None;
        }
        let mut woven = Woven::default();
        self.merge(Triple::new(old, scope.host, counterpart, edited), scope.host, &mut woven);
        replacements.insert(counterpart, woven);
        Some(())
    }

    /// The host's node that is clearly the base's node `old`, and no other node of the base.
    pub(super) fn counterpart(&self, scope: Scope<'_>, old: NodeId) -> Option<NodeId> {
        let comparison = self.comparison(scope.host);
        let sort = Sort::of(self.base, old)?;
        let candidates = |tree, nodes: &[NodeId]| -> Vec<NodeId> {
            let all = nodes
                .iter()
                .flat_map(|id| Tree::subtree(tree, *id))
                .take_while(|_| self.effort.spend(1));
            all.filter(|id| Sort::of(tree, *id).as_ref() == Some(&sort)).collect()
        };
        let hosts = candidates(comparison.side, scope.new).into_iter();
        let mut scored: Vec<(f32, NodeId)> =
            hosts.map(|new| (comparison.likeness(old, new), new)).collect();
        scored.sort_by(|one, other| other.0.total_cmp(&one.0));
        let &(score, best) = scored.first()?;
        let has_rival = scored.get(1).is_some_and(|(second, _)| *second > score - MARGIN)
            || candidates(self.base, scope.old)
                .into_iter()
                .any(|other| other != old && comparison.likeness(other, best) > score - MARGIN);
        (score >= ALIKE && !has_rival).then_some(best)
    }
}

/// The kinds of node that can be recognised away from their place. A prop or a key alone says too little.
#[derive(PartialEq)]
enum Sort<'t> {
    Element,
    Declaration(&'t str),
    ClassList,
    Statement,
    List(ListKind, &'t str),
}

impl<'t> Sort<'t> {
    fn of(tree: &'t Tree<'_>, id: NodeId) -> Option<Self> {
        match (&tree[id].shape, tree.label(id)) {
            (_, Label::Element(_)) => Some(Self::Element),
            (_, Label::Declares(name)) => Some(Self::Declaration(name)),
            (Shape::Item { .. }, Label::None | Label::Key(_)) if tree.is_statement(id) => {
                Some(Self::Statement)
            }
            (Shape::List(kind @ (ListKind::Names | ListKind::Object | ListKind::Block)), _) => {
                Some(Self::List(*kind, &tree.first_token(id).key))
            }
            _ => tree.is_class_list(id).then_some(Self::ClassList),
        }
    }
}
