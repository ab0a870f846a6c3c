//! Merges three versions of a tree into one sequence of tokens.
//!
//! A list pairs its items first and merges each pair (`lists`). An item merges its tokens by their order, and its
//! inner lists again as lists (`items`). Where one side has wrapped or rebuilt something, the other side's edits
//! are carried to where their subject went (`transplant`). What cannot be merged takes the preferred side, so a
//! second run for the other side gives the two halves of each conflict.

mod class_calls;
mod deletions;
mod items;
mod likeness;
mod lists;
mod pairing;
mod strand;
mod transplant;

use std::collections::{BTreeSet, HashMap};

use self::likeness::{Comparison, Effort};
pub(super) use self::strand::{Side, Strand, Versions};
use super::classes::{self, ClassRules};
use super::tree::{NodeId, Shape, Tree};

/// How a conflict is settled in one run.
#[derive(Debug, Clone, Copy)]
pub(super) struct Settlement<'a> {
    pub prefer: Side,
    /// Take the whole statement, prop or element in conflict, and not only the tokens that differ.
    pub takes_whole_items: bool,
    /// The top-level names whose declarations are a conflict as a whole.
    pub whole_declarations: &'a BTreeSet<String>,
}

#[derive(Debug, Clone, Default)]
pub(super) struct Woven {
    pub strands: Vec<Strand>,
    pub has_conflict: bool,
}

/// One thing in the three versions.
#[derive(Clone, Copy)]
struct Triple {
    base: NodeId,
    ours: NodeId,
    theirs: NodeId,
}

/// Merged nodes that stand in for nodes of one side.
type Replacements = HashMap<NodeId, Woven>;

pub(super) struct Weaver<'a> {
    base: &'a Tree<'a>,
    ours: &'a Tree<'a>,
    theirs: &'a Tree<'a>,
    rules: ClassRules,
    settlement: Settlement<'a>,
    effort: Effort,
}

/// `None` if the versions differ in too many ways to be compared.
pub(super) fn weave(
    [base, ours, theirs]: [&Tree<'_>; 3],
    rules: ClassRules,
    settlement: Settlement<'_>,
) -> Option<Woven> {
    let effort =
        Effort::for_tokens([base, ours, theirs].iter().map(|it| it.document.tokens.len()).sum());
    let weaver = Weaver { base, ours, theirs, rules, settlement, effort };
    let mut woven = Woven::default();
    weaver.merge_items_of(
        Triple { base: base.root(), ours: ours.root(), theirs: theirs.root() },
        &mut woven,
    );
    (!weaver.effort.is_spent()).then_some(woven)
}

impl Woven {
    fn append(&mut self, mut other: Self) {
        self.strands.append(&mut other.strands);
        self.has_conflict |= other.has_conflict;
    }
}

impl Triple {
    fn on(self, side: Side) -> NodeId {
        side.pick(self.ours, self.theirs)
    }

    /// `node` is of `side`, and `other` of the other side.
    fn new(base: NodeId, side: Side, node: NodeId, other: NodeId) -> Self {
        Self { base, ours: side.pick(node, other), theirs: side.pick(other, node) }
    }
}

impl<'a> Weaver<'a> {
    fn tree(&self, side: Side) -> &'a Tree<'a> {
        side.pick(self.ours, self.theirs)
    }

    fn comparison(&self, side: Side) -> Comparison<'_> {
        Comparison { base: self.base, side: self.tree(side), effort: &self.effort }
    }

    /// The nodes have one shape. A class list is spelled as on the side `host`, among whose tokens it will stand.
    fn merge(&self, triple: Triple, host: Side, woven: &mut Woven) {
        let ours = &self.ours[triple.ours];
        let theirs = &self.theirs[triple.theirs];
        if ours.hash == theirs.hash && ours.tokens.len() == theirs.tokens.len() {
            let base = Some(&self.base[triple.base]).filter(|base| base.hash == ours.hash);
            let strands = (0..ours.tokens.len()).map(|step| Strand {
                base: base.map(|base| base.tokens.start + step),
                ours: Some(ours.tokens.start + step),
                theirs: Some(theirs.tokens.start + step),
                classes: None,
            });
            return woven.strands.extend(strands);
        }
        match ours.shape {
            Shape::Item { .. } => self.merge_item(triple, woven),
            Shape::List(_) => self.merge_list(triple, woven),
            Shape::Token => self.merge_class_list(triple, host, woven),
        }
    }

    fn merge_class_list(&self, triple: Triple, host: Side, woven: &mut Woven) {
        let nodes =
            [(self.base, triple.base), (self.ours, triple.ours), (self.theirs, triple.theirs)];
        let [base, ours, theirs] = nodes.map(|(tree, id)| tree[id].tokens.start);
        let [old, local, incoming] =
            nodes.map(|(tree, id)| tree.document.spelling(tree[id].tokens.start));
        let mut strand =
            Strand { base: Some(base), ours: Some(ours), theirs: Some(theirs), classes: None };
        if host == Side::Ours && self.base[triple.base].hash == self.theirs[triple.theirs].hash {
            return woven.strands.push(strand);
        }
        strand.classes = classes::merge(old, local, incoming, host, self.rules);
        strand.ours = strand.ours.filter(|_| host == Side::Ours);
        match strand.classes {
            Some(_) => woven.strands.push(strand),
            None => self.conflict(&[triple.ours], &[triple.theirs], woven),
        }
    }

    /// Takes the preferred side's nodes.
    fn conflict(&self, ours: &[NodeId], theirs: &[NodeId], woven: &mut Woven) {
        let prefer = self.settlement.prefer;
        woven.has_conflict = true;
        self.take(prefer, prefer.pick(ours, theirs), &Replacements::new(), woven);
    }

    /// Takes one side's nodes, with `replacements` in place of some of their descendants.
    fn take(&self, side: Side, nodes: &[NodeId], replacements: &Replacements, woven: &mut Woven) {
        let tree = self.tree(side);
        for &id in nodes {
            let inside =
                replacements.iter().filter(|(replaced, _)| tree.subtree(id).contains(*replaced));
            let mut inside: Vec<_> =
                inside.map(|(replaced, new)| (tree[*replaced].tokens.clone(), new)).collect();
            inside.sort_by_key(|(tokens, _)| tokens.start);
            let mut next = tree[id].tokens.start;
            for (tokens, new) in inside {
                woven.strands.extend((next..tokens.start).map(|index| Strand::of(side, index)));
                woven.append(new.clone());
                next = tokens.end;
            }
            woven.strands.extend((next..tree[id].tokens.end).map(|index| Strand::of(side, index)));
        }
    }
}
