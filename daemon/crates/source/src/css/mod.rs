//! Merges what items bring into a stylesheet, and takes it out again, by span.
//!
//! An item's CSS is cut into [`Piece`]s, each a declaration, a statement or an indivisible block, with the
//! blocks around it. Adding one only inserts text, and removing it deletes exactly that text.

mod definitions;
mod index;
mod item;
mod layout;
mod lex;
mod markers;
mod merge;
mod piece;
mod place;
mod remove;
#[cfg(test)]
mod tests;
mod tokens;
mod tree;

pub use self::definitions::Definitions;
pub use self::item::{ItemCss, Tailwind, is_bare_hsl};
pub use self::merge::{Merged, Outcome, Replace, Wanted, merge, merge_recorded};
pub use self::piece::Piece;
pub use self::place::{Place, RecordedPiece};
pub use self::remove::{Brought, remove, remove_recorded};
pub use self::tokens::Tokens;
pub(crate) use self::tree::quoted_target;
pub use self::tree::{CssError, Node, Shape, imports, parse};
