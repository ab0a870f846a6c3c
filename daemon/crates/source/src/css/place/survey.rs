//! The lines of a stylesheet that could be some pieces', each with the block that holds it.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};
use std::ops::RangeInclusive;

use super::{Fingerprint, HolderHints, Place};
use crate::css::lex::canonical;
use crate::css::piece::{Piece, keys, leaf};
use crate::css::tree::{Node, Shape};

/// How many lines from each end of a holder are recorded.
const SAMPLES_PER_END: usize = 2;

pub(in crate::css) struct Survey<'a> {
    pub(super) text: &'a str,
    pub(super) holders: Vec<Holder<'a>>,
    /// The positions in `holders` of the blocks with one canonical chain.
    pub(super) blocks: HashMap<Vec<String>, Vec<usize>>,
    /// By [`line_name`], in source order. Only the names of the pieces asked about have an entry.
    pub(super) lines: HashMap<String, Vec<Line<'a>>>,
    /// The offsets of the first and the last rule with each fingerprint.
    pub(super) rule_offsets: HashMap<Fingerprint, RangeInclusive<usize>>,
    by_offset: HashMap<usize, Line<'a>>,
    piece_keys: HashSet<String>,
}

/// A block, or a line at the top level.
pub(super) struct Holder<'a> {
    pub node: &'a Node,
    /// The canonical heads of the blocks around its lines, outermost first.
    pub chain: Vec<String>,
    pub above: Option<Fingerprint>,
    pub below: Option<Fingerprint>,
    /// Whether it holds anything but the pieces asked about.
    pub has_other_lines: bool,
    parent: Option<usize>,
    contents: OnceCell<Contents>,
}

pub(super) struct Contents {
    pub hints: HolderHints,
    pub names: HashSet<Fingerprint>,
}

#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    pub node: &'a Node,
    /// A position in `Survey::holders`.
    pub holder: usize,
    /// The line above it in its block, comments aside.
    pub previous: Option<&'a Node>,
}

/// Equal for two lines that set the same thing, whatever blocks they are in.
pub(super) fn line_name(piece: &Piece) -> String {
    keys(&[], &piece.name, piece.value.as_deref()).swap_remove(0)
}

impl<'a> Survey<'a> {
    pub(in crate::css) fn of<'p>(
        text: &'a str,
        nodes: &'a [Node],
        pieces: impl IntoIterator<Item = &'p Piece>,
    ) -> Self {
        let (lines, piece_keys) =
            pieces.into_iter().map(|piece| ((line_name(piece), Vec::new()), piece.key())).unzip();
        let mut survey = Self {
            text,
            holders: Vec::new(),
            blocks: HashMap::new(),
            lines,
            piece_keys,
            rule_offsets: HashMap::new(),
            by_offset: HashMap::new(),
        };
        if !survey.lines.is_empty() {
            survey.add_rules(nodes, None);
        }
        survey
    }

    /// Adds the holders among the children of `parent`, or at the top level.
    fn add_rules(&mut self, siblings: &'a [Node], parent: Option<usize>) {
        let text = self.text;
        let is_rule =
            |node: &&Node| !node.is_comment() && (parent.is_none() || leaf(text, node).is_none());
        let rules: Vec<&Node> = siblings.iter().filter(is_rule).collect();
        if rules.is_empty() {
            return;
        }
        let outer = parent.map(|parent| &self.holders[parent]);
        let outer_chain = outer.map(|outer| outer.chain.clone()).unwrap_or_default();
        let outer_above = outer.and_then(|outer| outer.above.clone());
        let outer_below = outer.and_then(|outer| outer.below.clone());
        let prefix = outer_chain.join("\n");
        let names: Vec<String> = rules.iter().map(|rule| self.name_of(rule)).collect();
        // A rule's first line tells it from others with the same head.
        let fingerprint = |(rule, name): (&&Node, &String)| {
            let first = match &rule.shape {
                Shape::Block { children, .. } => children.iter().find(|it| !it.is_comment()),
                _ => None,
            };
            let first = first.map(|line| self.name_of(line)).unwrap_or_default();
            Fingerprint::of(&format!("{prefix}\n{name}\n{first}"))
        };
        let fingerprints: Vec<Fingerprint> = rules.iter().zip(&names).map(fingerprint).collect();
        for (position, (node, name)) in rules.into_iter().zip(names).enumerate() {
            let offset = node.span.start;
            self.rule_offsets
                .entry(fingerprints[position].clone())
                .and_modify(|offsets| *offsets = *offsets.start()..=offset)
                .or_insert(offset..=offset);
            let holder = self.holders.len();
            let mut chain = outer_chain.clone();
            if leaf(text, node).is_none() {
                chain.push(name);
                self.blocks.entry(chain.clone()).or_default().push(holder);
            }
            self.holders.push(Holder {
                node,
                chain,
                above: fingerprints[..position].last().or(outer_above.as_ref()).cloned(),
                below: fingerprints.get(position + 1).or(outer_below.as_ref()).cloned(),
                has_other_lines: false,
                parent,
                contents: OnceCell::new(),
            });
            self.add_lines(holder);
            if leaf(text, node).is_none() {
                self.add_rules(self.children(holder), Some(holder));
            }
        }
    }

    fn add_lines(&mut self, holder: usize) {
        let mut previous = None;
        for node in self.children(holder).iter().filter(|node| !node.is_comment()) {
            let line = Line { node, holder, previous: previous.replace(node) };
            let mut is_asked_about = false;
            if let Some((name, value)) = leaf(self.text, node)
                && let Some(lines) = self.lines.get_mut(&keys(&[], name, value)[0])
            {
                lines.push(line);
                self.by_offset.insert(node.span.start, line);
                let keys = keys(&self.holders[holder].chain, name, value);
                is_asked_about = keys.iter().any(|key| self.piece_keys.contains(key));
            }
            self.holders[holder].has_other_lines |= !is_asked_about;
        }
    }

    pub(super) fn children(&self, holder: usize) -> &'a [Node] {
        let node = self.holders[holder].node;
        match &node.shape {
            Shape::Block { children, .. } if leaf(self.text, node).is_none() => children,
            _ => std::slice::from_ref(node),
        }
    }

    /// A line's [`line_name`], or a block's canonical head.
    pub(super) fn name_of(&self, node: &Node) -> String {
        match leaf(self.text, node) {
            Some((name, value)) => keys(&[], name, value).swap_remove(0),
            None => canonical(&self.text[node.head.clone()]),
        }
    }

    pub(super) fn contents(&self, position: usize) -> &Contents {
        let holder = &self.holders[position];
        holder.contents.get_or_init(|| {
            let lines = self.children(position).iter().filter(|node| !node.is_comment());
            let names: Vec<String> = lines.map(|node| self.name_of(node)).collect();
            let fingerprints: Vec<_> = names.iter().map(|name| Fingerprint::of(name)).collect();
            let (first, rest) = fingerprints.split_at(names.len().min(SAMPLES_PER_END));
            let last = &rest[rest.len().saturating_sub(SAMPLES_PER_END)..];
            let hints = HolderHints {
                above: holder.above.clone(),
                below: holder.below.clone(),
                is_shared: holder.has_other_lines,
                samples: [first, last].concat(),
                names: Fingerprint::of(&names.join("\n")),
                text: Fingerprint::of(&self.text[holder.node.span.clone()].replace('\r', "")),
            };
            Contents { hints, names: fingerprints.into_iter().collect() }
        })
    }

    pub(super) fn follows(&self, line: &Line<'_>) -> Option<Fingerprint> {
        line.previous.map(|previous| Fingerprint::of(&self.name_of(previous)))
    }

    pub(super) fn line_at(&self, offset: usize) -> Option<&Line<'a>> {
        self.by_offset.get(&offset)
    }

    /// The place of the line that starts at `offset`.
    pub(in crate::css) fn place_at(&self, offset: usize) -> Option<Place> {
        let line = self.line_at(offset)?;
        let outwards = std::iter::successors(Some(&self.holders[line.holder]), |holder| {
            holder.parent.map(|parent| &self.holders[parent])
        });
        let mut within: Vec<String> = outwards
            .filter(|holder| !holder.chain.is_empty())
            .map(|holder| self.text[holder.node.head.clone()].replace('\r', ""))
            .collect();
        within.reverse();
        let holder = self.contents(line.holder).hints.clone();
        Some(Place { within, holder, follows: self.follows(line) })
    }
}
