//! Takes out the pieces that are still as they were added.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use super::index::Index;
use super::lex::canonical;
use super::markers::Region;
use super::piece::{Piece, leaf};
use super::place::{Finder, Place, RecordedPiece};
use super::tree::{CssError, Node, Shape, parse};
use crate::edit::{self, Edit};
use crate::text::split_bom;

/// A piece that an item put in a stylesheet. A part of `wensity.lock`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Brought {
    #[serde(flatten)]
    pub piece: Piece,
    /// The user's value, if the piece took its place.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub replaced: Option<String>,
}

/// [`remove_recorded`], for pieces whose places are not known.
pub fn remove<'a>(
    text: &str,
    brought: &[&'a Brought],
) -> Result<(String, Vec<&'a Piece>), CssError> {
    take_out(text, &brought.iter().map(|brought| (*brought, None)).collect::<Vec<_>>())
}

/// The new text, and the pieces that stay because the user has changed them, or has a line that could be theirs.
pub fn remove_recorded<'a>(
    text: &str,
    pieces: &[&'a RecordedPiece],
) -> Result<(String, Vec<&'a Piece>), CssError> {
    take_out(text, &pieces.iter().map(|it| (&it.brought, it.place.as_ref())).collect::<Vec<_>>())
}

fn take_out<'a>(
    text: &str,
    records: &[(&'a Brought, Option<&Place>)],
) -> Result<(String, Vec<&'a Piece>), CssError> {
    let nodes = parse(text)?;
    let index = Index::of(text, &nodes);
    let pieces = records.iter().map(|(brought, _)| &brought.piece);
    let mut finder = Finder::new(text, &nodes, &index, pieces.clone());
    let mut doomed = HashSet::new();
    let mut edits = Vec::new();
    let mut kept = Vec::new();
    for &(brought, place) in records {
        let Brought { piece, replaced } = brought;
        let ours = finder.find(&index, brought, place);
        if ours.is_none() && !index.leaves.contains_key(&piece.key()) {
            continue;
        }
        let ours = ours.filter(|node| is_as_written(text, node, brought));
        match (ours.map(|node| (node, &node.shape)), replaced) {
            (None, _) => kept.push(piece),
            (
                Some((_, Shape::Declaration { value: range } | Shape::Block { body: range, .. })),
                Some(old),
            ) => edits.push(Edit::replace(range.clone(), old)),
            (Some((node, _)), _) => drop(doomed.insert(node.span.start)),
        }
    }
    let heads: HashSet<&String> = pieces.flat_map(|piece| &piece.within).collect();
    let heads = heads.into_iter().map(|head| canonical(head)).collect();
    doom_emptied_blocks(text, &nodes, &heads, &mut doomed);
    doom_emptied_regions(text, &nodes, &mut doomed);
    delete(text, &nodes, &doomed, &mut edits);
    let text = edit::apply(text, edits);
    let (bom, rest) = split_bom(&text);
    Ok((if !doomed.is_empty() && rest.trim().is_empty() { bom.to_owned() } else { text }, kept))
}

fn is_as_written(text: &str, node: &Node, Brought { piece, replaced }: &Brought) -> bool {
    let is_same =
        |(name, value)| piece.has_value(value) && canonical(name) == canonical(&piece.name);
    // A comment beside the value is in neither the name nor the value.
    let inner = match &node.shape {
        Shape::Declaration { value: inner } | Shape::Block { body: inner, .. } => inner.clone(),
        _ => node.head.end..node.head.end,
    };
    let has_comment = [node.head.end..inner.start, inner.end..node.span.end]
        .into_iter()
        .any(|around| text[around].contains('/'));
    leaf(text, node).is_some_and(is_same) && (!has_comment || replaced.is_some())
}

/// Only those that still have one of the `heads` that were written. Any other selector is the user's line.
fn doom_emptied_blocks(
    text: &str,
    nodes: &[Node],
    heads: &HashSet<String>,
    doomed: &mut HashSet<usize>,
) {
    for node in nodes {
        if let Shape::Block { children, body } = &node.shape {
            doom_emptied_blocks(text, children, heads, doomed);
            if !children.is_empty()
                && children.iter().all(|child| doomed.contains(&child.span.start))
                && heads.contains(&canonical(&text[node.span.start..body.start - 1]))
            {
                doomed.insert(node.span.start);
            }
        }
    }
}

fn doom_emptied_regions(text: &str, nodes: &[Node], doomed: &mut HashSet<usize>) {
    let left: Vec<(usize, &Node)> =
        nodes.iter().enumerate().filter(|(_, node)| !doomed.contains(&node.span.start)).collect();
    for pair in left.windows(2).filter(|pair| pair[0].0 + 1 < pair[1].0) {
        let opening = pair[0].1;
        let closing = pair[1].1;
        let is_ours = |region: Region| {
            text[opening.span.clone()] == region.opening()
                && text[closing.span.clone()] == region.closing()
        };
        if is_ours(Region::Base) || is_ours(Region::Primitive) {
            doomed.extend([opening.span.start, closing.span.start]);
        }
    }
}

fn delete(text: &str, nodes: &[Node], doomed: &HashSet<usize>, edits: &mut Vec<Edit>) {
    let is_doomed = |node: &Node| doomed.contains(&node.span.start);
    let opening = nodes.iter().take_while(|node| is_doomed(node)).count();
    // What was put before the first node brought the space after it.
    if let (Some(first), Some(survivor)) = (nodes.first(), nodes.get(opening)) {
        edits.push(Edit::delete(first.span.start..survivor.span.start));
    }
    for (position, node) in nodes
        .iter()
        .enumerate()
        .filter(|(position, _)| *position >= opening || opening == nodes.len())
    {
        match &node.shape {
            _ if is_doomed(node) => {
                edits.push(Edit::delete(text[..node.span.start].trim_end().len()..node.span.end))
            }
            Shape::Block { children, .. } => delete(text, children, doomed, edits),
            _ => {}
        }
        if is_doomed(node) && node.lacks_semicolon(text) {
            let previous =
                nodes[..position].iter().rfind(|node| !is_doomed(node) && !node.is_comment());
            let previous = previous.filter(|node| !matches!(node.shape, Shape::Block { .. }));
            edits.extend(previous.map(|node| Edit::delete(node.span.end - 1..node.span.end)));
        }
    }
}
