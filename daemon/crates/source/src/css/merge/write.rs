//! Writes the pending pieces in at their anchors, in the stylesheet's own layout.

use super::{Anchor, LEADING, Merger};
use crate::css::layout::{indent_unit, own_indent};
use crate::css::markers::Region;
use crate::css::piece::at_keyword;
use crate::css::tree::{Node, Shape};
use crate::edit::{self, Edit};
use crate::text::{LineEnd, split_bom};

impl<'a> Merger<'a> {
    pub(super) fn finish(mut self) -> String {
        let text = self.text;
        let unit = indent_unit(self.text);
        let mut ended = None;
        for (anchor, pending) in std::mem::take(&mut self.pending) {
            let (siblings, after, indent) = self.place(anchor, unit);
            let mut addition = String::new();
            pending.write(&indent, unit, &mut addition);
            if let Anchor::End(region) = anchor
                && region != Region::Own
                && !self.index.region_ends.contains_key(&region)
            {
                addition = format!(
                    "\n\n{}\n{}\n{}",
                    region.opening(),
                    addition.trim_start(),
                    region.closing()
                );
            } else if matches!(anchor, Anchor::Leading(2..))
                && after.is_some_and(|node| {
                    !text[node.head.clone()].starts_with(at_keyword(addition.trim_start()))
                })
            {
                addition = format!("\n\n{}", addition.trim_start());
            }
            let Some(after) = after else {
                let start =
                    siblings.first().map_or(split_bom(text).0.len(), |first| first.span.start);
                let previous = text[..start].trim_end();
                if previous.ends_with([';', '}', '/']) {
                    self.edits.push(Edit::insert(previous.len(), addition));
                    continue;
                }
                let gap =
                    if siblings.is_empty() { "\n".to_owned() } else { format!("\n\n{indent}") };
                self.edits.push(Edit::insert(start, addition.trim_start().to_owned() + &gap));
                continue;
            };
            let open = siblings
                .iter()
                .rfind(|node| !node.is_comment())
                .filter(|last| last.lacks_semicolon(text) && last.span.end <= after.span.end);
            if let Some(open) = open {
                // The block goes on ending without a semicolon, which is how a removal knows to take this one back.
                self.edits.extend(
                    (ended.replace(open.span.end) != Some(open.span.end))
                        .then(|| Edit::insert(open.span.end, ";")),
                );
                addition.truncate(
                    addition
                        .trim_end_matches(|it| it == ';' && matches!(anchor, Anchor::Inside(_)))
                        .len(),
                );
            }
            self.edits.push(Edit::insert(after.span.end, addition));
        }
        let line_end = LineEnd::of(text);
        self.edits.iter_mut().for_each(|edit| edit.text = line_end.apply(&edit.text).into_owned());
        edit::apply(text, self.edits)
    }

    /// The siblings at the anchor, the one to follow, and the indentation.
    fn place(&self, anchor: Anchor, unit: &str) -> (&'a [Node], Option<&'a Node>, String) {
        let text = self.text;
        let nodes = self.nodes;
        match anchor {
            Anchor::Leading(rank) => {
                let is_leading = |node: &&Node| {
                    let keyword = at_keyword(&text[node.head.clone()]);
                    // Sass wants its own before all else.
                    LEADING[..=rank].contains(&keyword) || ["@use", "@forward"].contains(&keyword)
                };
                let opening = nodes.iter().take_while(|node| {
                    !matches!(node.shape, Shape::Block { .. }) || is_leading(node)
                });
                let last = opening
                    .enumerate()
                    .filter(|(_, node)| is_leading(node))
                    .last()
                    .map(|(position, _)| position);
                // A comment on the statement's line stays with it.
                let is_trailing =
                    |node: &&Node| node.is_comment() && own_indent(text, node.span.start).is_none();
                let after = last.map(|last| {
                    nodes[last + 1..].iter().take_while(is_trailing).last().unwrap_or(&nodes[last])
                });
                (nodes, after, String::new())
            }
            Anchor::Inside(start) => {
                let children = self.children_of(start);
                let own = children
                    .iter()
                    .find_map(|child| own_indent(text, child.span.start))
                    .map(str::to_owned);
                (
                    children,
                    children.last(),
                    own.unwrap_or_else(|| {
                        format!("{}{unit}", own_indent(text, start).unwrap_or_default())
                    }),
                )
            }
            Anchor::Before(start) => (
                std::slice::from_ref(self.blocks[&start]),
                None,
                own_indent(text, start).unwrap_or_default().to_owned(),
            ),
            Anchor::End(region) => (
                nodes,
                self.index.region_ends.get(&region).copied().or(nodes.last()),
                String::new(),
            ),
        }
    }
}
