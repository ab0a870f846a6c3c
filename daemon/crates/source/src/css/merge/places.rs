//! Reads back from the merged stylesheet where each piece was written.

use crate::css::index::Index;
use crate::css::piece::{Piece, Scope, variable_key};
use crate::css::place::{Place, Survey};
use crate::css::tree::{CssError, Node, parse};

/// A line that a merge wrote, in terms that still hold once all of its edits are made.
pub(super) struct Written {
    pub piece: Piece,
    pub key: String,
    /// Among the lines with that key. A line is only added for a key that has none.
    pub position: usize,
}

impl Written {
    /// The piece's value took the place of `node`'s, which for a light variable may be in `@theme`.
    pub(super) fn over(node: &Node, piece: &Piece, key: &str, index: &Index<'_>) -> Option<Self> {
        [key.to_owned(), variable_key(Scope::Theme, &piece.name)].into_iter().find_map(|key| {
            let position = index.leaves.get(&key)?.iter().position(|it| it.span == node.span)?;
            Some(Self { piece: piece.clone(), key, position })
        })
    }
}

pub(super) fn places_of(
    text: &str,
    written: &[Option<Written>],
) -> Result<Vec<Option<Place>>, CssError> {
    if written.iter().all(Option::is_none) {
        return Ok(vec![None; written.len()]);
    }
    let nodes = parse(text)?;
    let index = Index::of(text, &nodes);
    let survey = Survey::of(text, &nodes, written.iter().flatten().map(|line| &line.piece));
    let place = |line: &Written| {
        survey.place_at(index.leaves.get(&line.key)?.get(line.position)?.span.start)
    };
    Ok(written.iter().map(|line| place(line.as_ref()?)).collect())
}
