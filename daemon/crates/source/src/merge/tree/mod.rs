//! A document's tokens as a tree of lists and their items.
//!
//! ```text
//! const a = f(x, { b: 1 })      Item: const a = f List
//!                                                  ├ Item: x ,
//!                                                  └ Item: List ,
//!                                                           └ Item: b : 1 ,
//! ```

mod label;

use std::cell::OnceCell;
use std::hash::{BuildHasher, Hash, Hasher};
use std::ops::Range;

use foldhash::fast::FixedState;

pub(super) use self::label::{Label, ListKind};
use super::document::{Document, Kind, Token};

/// Deeper files are not merged, which bounds every recursion over a tree.
const MAX_DEPTH: usize = 200;

/// Nodes are numbered so that each one's descendants come right before it.
pub(super) type NodeId = usize;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Shape {
    Token,
    /// Its children are items. It starts and ends with its brackets, unless it is the file.
    List(ListKind),
    /// Its children are tokens and lists. `code` leaves out the comments above it and those that end its line.
    Item {
        label: Label,
        code: Range<usize>,
    },
}

pub(super) struct Node {
    pub shape: Shape,
    pub tokens: Range<usize>,
    pub children: Vec<NodeId>,
    /// Equal for nodes that say the same.
    pub hash: u64,
    first_descendant: NodeId,
    words: OnceCell<Vec<u64>>,
}

pub(super) struct Tree<'a> {
    pub document: &'a Document<'a>,
    nodes: Vec<Node>,
    is_script: bool,
}

impl std::ops::Index<NodeId> for Tree<'_> {
    type Output = Node;

    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id]
    }
}

impl<'a> Tree<'a> {
    /// `None` if the document nests too deeply.
    pub(super) fn of(document: &'a Document<'a>, is_script: bool) -> Option<Self> {
        if document.tokens.iter().any(|token| token.depth > MAX_DEPTH) {
            return None;
        }
        let mut closers = vec![0; document.tokens.len()];
        for (index, token) in document.tokens.iter().enumerate() {
            if let (Kind::Close, Some(opener)) = (token.kind, token.opener) {
                closers[opener] = index;
            }
        }
        let mut tree =
            Self { document, nodes: Vec::with_capacity(document.tokens.len() * 3 / 2), is_script };
        let kind = if is_script { ListKind::Module } else { ListKind::Rules };
        tree.add_list(kind, 0..document.tokens.len(), 0..document.tokens.len(), &closers);
        Some(tree)
    }

    pub(super) fn root(&self) -> NodeId {
        self.nodes.len() - 1
    }

    /// The node and all that is inside it.
    pub(super) fn subtree(&self, id: NodeId) -> Range<NodeId> {
        self[id].first_descendant..id + 1
    }

    pub(super) fn first_token(&self, id: NodeId) -> &'a Token {
        &self.document.tokens[self[id].tokens.start]
    }

    pub(super) fn label(&self, id: NodeId) -> &Label {
        match &self[id].shape {
            Shape::Item { label, .. } => label,
            Shape::Token | Shape::List(_) => &Label::None,
        }
    }

    /// An item's children without its comments.
    pub(super) fn code(&self, id: NodeId) -> &[NodeId] {
        match &self[id].shape {
            Shape::Item { code, .. } => &self[id].children[code.clone()],
            Shape::Token | Shape::List(_) => &[],
        }
    }

    pub(super) fn is_class_list(&self, id: NodeId) -> bool {
        self[id].shape == Shape::Token && self.first_token(id).kind == Kind::Classes
    }

    pub(super) fn is_statement(&self, id: NodeId) -> bool {
        let last = self.code(id).last().map(|last| self.first_token(*last));
        last.is_some_and(|token| token.kind == Kind::Terminator)
            || self.first_code(id) == Some("if")
    }

    /// Whether it is a statement that only gives something a name.
    pub(super) fn is_declaration(&self, id: NodeId) -> bool {
        matches!(self.label(id), Label::Declares(_)) || self.first_code(id) == Some("const")
    }

    fn first_code(&self, id: NodeId) -> Option<&str> {
        Some(&self.first_token(*self.code(id).first()?).key)
    }

    pub(super) fn is_on_one_line(&self, id: NodeId) -> bool {
        let tokens = &self.document.tokens[self[id].tokens.clone()];
        let span =
            tokens.first().zip(tokens.last()).map(|(first, last)| first.span.start..last.span.end);
        span.is_none_or(|span| !self.document.text[span].contains('\n'))
    }

    /// The hashes of the node's names, texts and classes, sorted.
    pub(super) fn words(&self, id: NodeId) -> &[u64] {
        self[id].words.get_or_init(|| {
            let tokens =
                self[id].tokens.clone().filter(|index| self.document.tokens[*index].is_content());
            let texts = tokens.map(|index| self.document.spelling(index));
            let words = texts.flat_map(|text| {
                text.split(|it: char| it.is_whitespace() || "\"'`,{}".contains(it))
            });
            let mut hashes: Vec<u64> = words.filter(|word| !word.is_empty()).map(hash_of).collect();
            hashes.sort_unstable();
            hashes
        })
    }

    fn add_list(
        &mut self,
        kind: ListKind,
        tokens: Range<usize>,
        inside: Range<usize>,
        closers: &[usize],
    ) -> NodeId {
        let first_descendant = self.nodes.len();
        let mut atoms: Vec<Range<usize>> = Vec::new();
        let mut next = inside.start;
        while next < inside.end {
            let end = if matches!(self.document.tokens[next].kind, Kind::Open(_)) {
                closers[next]
            } else {
                next
            };
            atoms.push(next..end + 1);
            next = end + 1;
        }
        let starts = self.item_starts(kind, &atoms);
        let ends = starts.iter().skip(1).copied().chain([atoms.len()]);
        let items = starts
            .iter()
            .zip(ends)
            .map(|(start, end)| self.add_item(kind, &atoms[*start..end], closers));
        let children = items.collect();
        self.add(Shape::List(kind), tokens, children, first_descendant)
    }

    /// The positions in `atoms` at which an item starts. A comment on a line of its own goes with the item below it.
    fn item_starts(&self, kind: ListKind, atoms: &[Range<usize>]) -> Vec<usize> {
        let mut starts = Vec::new();
        let mut comments_above: Option<usize> = None;
        let mut previous: Option<&Token> = None;
        for (position, atom) in atoms.iter().enumerate() {
            let token = &self.document.tokens[atom.start];
            if token.kind == Kind::Comment {
                if position == 0 || self.document.gap(atom.start).contains('\n') {
                    comments_above.get_or_insert(position);
                }
                continue;
            }
            if previous.is_none_or(|previous| kind.starts_item(previous, token)) {
                starts.push(comments_above.unwrap_or(position));
            }
            comments_above = None;
            previous = Some(token);
        }
        starts.extend(comments_above);
        starts
    }

    fn add_item(&mut self, list: ListKind, atoms: &[Range<usize>], closers: &[usize]) -> NodeId {
        let first_descendant = self.nodes.len();
        let mut children = Vec::with_capacity(atoms.len());
        for atom in atoms {
            children.push(match atom.len() {
                1 => self.add(Shape::Token, atom.clone(), Vec::new(), self.nodes.len()),
                _ => {
                    let kind = ListKind::of(self.document, atom.start, self.is_script);
                    self.add_list(kind, atom.clone(), atom.start + 1..atom.end - 1, closers)
                }
            });
        }
        let is_code = |atom: &Range<usize>| self.document.tokens[atom.start].kind != Kind::Comment;
        let start = atoms.iter().position(is_code).unwrap_or(0);
        let code = start..atoms.iter().rposition(is_code).map_or(atoms.len(), |last| last + 1);
        let label = Label::of(self, list, &children[code.clone()]);
        let tokens = atoms[0].start..atoms[atoms.len() - 1].end;
        self.add(Shape::Item { label, code }, tokens, children, first_descendant)
    }

    fn add(
        &mut self,
        shape: Shape,
        tokens: Range<usize>,
        children: Vec<NodeId>,
        first_descendant: NodeId,
    ) -> NodeId {
        let mut hasher = FixedState::default().build_hasher();
        let own = &self.document.tokens[tokens.clone()];
        match (&shape, own) {
            (Shape::Token, [token]) => token.key.hash(&mut hasher),
            (Shape::List(_), [open, .., close]) => (&open.key, &close.key).hash(&mut hasher),
            _ => {}
        }
        children.iter().for_each(|child| self[*child].hash.hash(&mut hasher));
        let hash = hasher.finish();
        self.nodes.push(Node {
            shape,
            tokens,
            children,
            hash,
            first_descendant,
            words: OnceCell::new(),
        });
        self.nodes.len() - 1
    }
}

pub(super) fn hash_of(text: &str) -> u64 {
    FixedState::default().hash_one(text)
}
