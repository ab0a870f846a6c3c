//! Finds a line that the first format of the lockfile recorded without its place, by where it would have been put.

use std::collections::HashMap;

use super::survey::{Holder, Line, Survey};
use crate::css::index::Index;
use crate::css::lex::canonical;
use crate::css::piece::{Piece, leaf};
use crate::css::remove::Brought;
use crate::css::tree::Node;

const BASE_LAYER: &str = "@layer base";

/// What decided, in the whole stylesheet, where a piece went.
pub(super) struct FirstFormat {
    /// Without a `.dark` of the project's, dark values joined its media query or its attribute's block.
    has_dark_class: bool,
    /// With no `:root` to join, one was opened beside a `.dark` in the base layer.
    opened_root_in_layer: bool,
    /// By a block's offset: whether an earlier block of the same chain would have been joined instead of opening it.
    had_block_to_join: HashMap<usize, bool>,
}

impl FirstFormat {
    pub(super) fn of(survey: &Survey<'_>, index: &Index<'_>) -> Self {
        let variant = index.leaves.get("@custom-variant dark").and_then(|nodes| nodes.last());
        let is_dark_class = |holder: &Holder<'_>| {
            holder.has_other_lines && holder.chain.iter().any(|head| head.contains(".dark"))
        };
        let has_chain = |chain: &[&str]| survey.blocks.keys().any(|other| other == chain);
        let mut had_block_to_join = HashMap::new();
        for ((region, chain), blocks) in index.blocks.iter().filter(|(_, it)| it.len() > 1) {
            // A `.dark` above `:root` was never joined, since the light values would win.
            let root = index.blocks.get(&(*region, vec![":root".to_owned()]));
            let root = root.filter(|_| chain.last().is_some_and(|head| head == ".dark"));
            let can_be_joined = |block: &Node| {
                root.is_none_or(|root| chain.len() == 1 && root[0].span.start < block.span.start)
            };
            let pairs = blocks.windows(2);
            had_block_to_join.extend(pairs.map(|it| (it[1].span.start, can_be_joined(it[0]))));
        }
        Self {
            has_dark_class: variant
                .is_some_and(|it| survey.text[it.span.clone()].contains(".dark"))
                || survey.holders.iter().any(is_dark_class),
            opened_root_in_layer: !has_chain(&[":root"]) && has_chain(&[BASE_LAYER, ".dark"]),
            had_block_to_join,
        }
    }

    /// The only line that could be the item's.
    pub(super) fn find<'a>(
        &self,
        survey: &Survey<'a>,
        index: &Index<'_>,
        brought: &Brought,
    ) -> Option<&'a Node> {
        let piece = &brought.piece;
        let within: Vec<String> = piece.within.iter().map(|head| canonical(head)).collect();
        let nodes = index.leaves.get(&piece.key())?;
        let mut candidates: Vec<&Line<'a>> =
            nodes.iter().filter_map(|node| survey.line_at(node.span.start)).collect();
        let holder = |line: &Line<'_>| &survey.holders[line.holder];
        if brought.replaced.is_none() {
            candidates.retain(|line| self.could_be_added_to(holder(line), piece, &within));
        } else {
            // The value was written over the user's, in whichever block had it.
            candidates.retain(|line| {
                leaf(survey.text, line.node).is_some_and(|(_, value)| piece.has_value(value))
            });
            if candidates.iter().any(|line| holder(line).chain == within) {
                candidates.retain(|it| holder(it).chain == within || holder(it).has_other_lines);
            }
        }
        // Of a line with the item's value and one with another, the user's could be either.
        match candidates[..] {
            [only] => Some(only.node),
            _ => None,
        }
    }

    fn could_be_added_to(&self, holder: &Holder<'_>, piece: &Piece, within: &[String]) -> bool {
        let chain = holder.chain.as_slice();
        let was_there = holder.has_other_lines;
        if !was_there && self.had_block_to_join.get(&holder.node.span.start) == Some(&true) {
            return false;
        }
        if chain == within {
            return true;
        }
        if !piece.is_variable() {
            return false;
        }
        match (within, chain) {
            ([layer, wanted], [found]) if layer == BASE_LAYER => wanted == found,
            ([wanted], [layer, found]) if layer == BASE_LAYER && wanted == found => {
                was_there || (found == ":root" && self.opened_root_in_layer)
            }
            ([wanted], _) if wanted == ".dark" && !self.has_dark_class => {
                was_there || matches!(chain, [selector] if selector.starts_with('['))
            }
            _ => false,
        }
    }
}
