//! The last word that a stylesheet has on each piece.

use std::collections::HashMap;

use super::index::Index;
use super::piece::{Piece, leaf};
use super::tree::parse;

/// By a piece's key, the value of the last line that defines it.
pub struct Definitions(HashMap<String, Option<String>>);

impl Definitions {
    /// A stylesheet's own lines come after those of the `imported` ones. A text that does not parse defines nothing.
    pub fn of(text: &str, imported: &[&str]) -> Self {
        let mut values = HashMap::new();
        for text in imported.iter().copied().chain([text]) {
            let nodes = parse(text).unwrap_or_default();
            for (key, lines) in Index::of(text, &nodes).leaves {
                let value = lines.last().and_then(|line| leaf(text, line)?.1);
                values.insert(key, value.map(str::to_owned));
            }
        }
        Self(values)
    }

    /// Whether any line defines the piece with this [`Piece::key`].
    pub fn has(&self, key: &str) -> bool {
        self.0.contains_key(key)
    }

    /// Whether the last line that defines the piece gives it this piece's value.
    pub fn ends_with(&self, piece: &Piece) -> bool {
        self.0.get(&piece.key()).is_some_and(|value| piece.has_value(value.as_deref()))
    }
}
