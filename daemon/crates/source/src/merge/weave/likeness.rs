//! How alike two nodes of different versions are, within a bounded effort.

use std::cell::Cell;
use std::cmp::Ordering;

use crate::merge::tree::{Label, ListKind, NodeId, Shape, Tree};

/// Words compared for each token of the file, beyond a floor that any small file gets.
const EFFORT_PER_TOKEN: usize = 2_000;
const LEAST_EFFORT: usize = 2_000_000;

/// Compares nodes of the base with nodes of one side.
#[derive(Clone, Copy)]
pub(super) struct Comparison<'a> {
    pub base: &'a Tree<'a>,
    pub side: &'a Tree<'a>,
    pub effort: &'a Effort,
}

/// Once it is spent, nothing more is found alike, and the merge gives a conflict.
pub(super) struct Effort(Cell<usize>);

impl Effort {
    pub(super) fn for_tokens(tokens: usize) -> Self {
        Self(Cell::new(LEAST_EFFORT + tokens * EFFORT_PER_TOKEN))
    }

    pub(super) fn spend(&self, amount: usize) -> bool {
        self.0.set(self.0.get().saturating_sub(amount));
        !self.is_spent()
    }

    pub(super) fn is_spent(&self) -> bool {
        self.0.get() == 0
    }
}

impl Comparison<'_> {
    /// From 0 to 1. An element is known more by its own tag and props than by what it wraps.
    pub(super) fn likeness(self, old: NodeId, new: NodeId) -> f32 {
        if self.base[old].hash == self.side[new].hash {
            return 1.0;
        }
        let whole = self.shared_words(old, new);
        match (self.base.label(old), self.side.label(new)) {
            (Label::Element(one), Label::Element(other)) => {
                0.2 * f32::from(one == other) + 0.5 * self.props_likeness(old, new) + 0.29 * whole
            }
            _ => 0.99 * whole,
        }
    }

    pub(super) fn props_likeness(self, old: NodeId, new: NodeId) -> f32 {
        let props = |tree: &Tree<'_>, id| {
            tree.code(id)
                .iter()
                .copied()
                .find(|it| tree[*it].shape == Shape::List(ListKind::Attributes))
        };
        props(self.base, old)
            .zip(props(self.side, new))
            .map_or(0.0, |(old, new)| self.shared_words(old, new))
    }

    fn shared_words(self, old: NodeId, new: NodeId) -> f32 {
        if !self.effort.spend(1 + self.base[old].tokens.len() + self.side[new].tokens.len()) {
            return 0.0;
        }
        let one = self.base.words(old);
        let other = self.side.words(new);
        let mut shared = 0;
        let mut left = 0;
        let mut right = 0;
        while left < one.len() && right < other.len() {
            let order = one[left].cmp(&other[right]);
            shared += usize::from(order == Ordering::Equal);
            left += usize::from(order != Ordering::Greater);
            right += usize::from(order != Ordering::Less);
        }
        match one.len() + other.len() {
            0 => 1.0,
            total => (2 * shared) as f32 / total as f32,
        }
    }
}
