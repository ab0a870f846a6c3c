//! The class lists of one call, such as `cn(…)` or `cva(…)`, apply together, so a change in one can defeat an edit
//! in another.

use std::collections::HashSet;

use super::{Side, Strand, Triple, Weaver};
use crate::merge::classes::{listed, meaning, overrides};
use crate::merge::document::{Kind, Token};
use crate::merge::tree::{ListKind, NodeId, Shape, Tree};

/// A class list of the merged call.
struct MergedList<'a> {
    classes: Vec<String>,
    side: Side,
    token: &'a Token,
    /// False for a variant or a condition that only the registry has, which applies only when it is asked for.
    may_apply_already: bool,
}

impl Weaver<'_> {
    /// Whether a class list is among the list's own items.
    pub(super) fn is_class_call(&self, list: Triple) -> bool {
        let has_classes = |tree: &Tree<'_>, id: NodeId| {
            matches!(tree[id].shape, Shape::List(ListKind::Positional | ListKind::Array))
                && tree.first_token(id).key != "{"
                && tree[id].children.iter().any(|item| tree.is_class_list(tree.code(*item)[0]))
        };
        has_classes(self.ours, list.ours) || has_classes(self.theirs, list.theirs)
    }

    /// Whether the registry has put in another list a class that the user took out, or one that overrides a class
    /// that the user added.
    pub(super) fn defeats_users_classes(&self, call: Triple, merged: &[Strand]) -> bool {
        if self.base[call.base].hash == self.ours[call.ours].hash
            || self.base[call.base].hash == self.theirs[call.theirs].hash
        {
            return false;
        }
        let [base, ours] = [(self.base, call.base), (self.ours, call.ours)]
            .map(|(tree, id)| self.classes_in(tree, id));
        let lists: Vec<MergedList<'_>> =
            merged.iter().filter_map(|strand| self.merged_list(call, strand)).collect();
        let brings_back = |list: &MergedList<'_>| {
            list.may_apply_already
                && list.classes.iter().any(|it| base.contains(it) && !ours.contains(it))
        };
        let is_overridden = |(position, list): (usize, &MergedList<'_>)| {
            let users: Vec<&String> = list
                .classes
                .iter()
                .filter(|it| ours.contains(*it) && !base.contains(*it))
                .collect();
            let later = lists[position + 1..]
                .iter()
                .filter(|it| it.may_apply_already && !self.are_alternatives(list, it));
            let mut new = later.flat_map(|it| &it.classes).filter(|it| !ours.contains(*it));
            !users.is_empty() && new.any(|new| users.iter().any(|user| overrides(new, user)))
        };
        lists.iter().any(brings_back) || lists.iter().enumerate().any(is_overridden)
    }

    fn classes_in(&self, tree: &Tree<'_>, id: NodeId) -> HashSet<String> {
        let lists = tree[id]
            .tokens
            .clone()
            .filter(|index| tree.document.tokens[*index].kind == Kind::Classes);
        lists
            .flat_map(|index| listed(tree.document.spelling(index)))
            .map(|it| meaning(&it, self.rules))
            .collect()
    }

    fn merged_list(&self, call: Triple, strand: &Strand) -> Option<MergedList<'_>> {
        let (side, index) = strand.source();
        let tree = self.tree(side);
        let token =
            Some(&tree.document.tokens[index]).filter(|token| token.kind == Kind::Classes)?;
        let classes = listed(strand.classes.as_deref().unwrap_or(tree.document.spelling(index)));
        let is_unconditional =
            token.starts_item && token.opener == Some(tree[call.on(side)].tokens.start);
        Some(MergedList {
            classes: classes.iter().map(|it| meaning(it, self.rules)).collect(),
            side,
            token,
            may_apply_already: strand.base.is_some() || side == Side::Ours || is_unconditional,
        })
    }

    /// Two values of one variant never apply together.
    fn are_alternatives(&self, one: &MergedList<'_>, other: &MergedList<'_>) -> bool {
        let opener = one.token.opener.map(|index| &self.tree(one.side).document.tokens[index]);
        (one.side, one.token.opener) == (other.side, other.token.opener)
            && !one.token.starts_item
            && opener.is_some_and(|opener| opener.key == "{")
    }
}
