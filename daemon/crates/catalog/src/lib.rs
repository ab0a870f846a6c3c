//! Finds registry items by need, and says how a project uses them. No I/O.
//!
//! ```text
//! query ─► slots (a word, with its synonyms and corrections) ─┬─► postings ───────────────┬─► ranking
//!                                                             └─► thesaurus ─► patterns ──┘
//! ```
//!
//! An `Index` links each item to the patterns that its name, packages or description mention, so an item
//! called `dialog` with no description is still found by every name and purpose of a dialog.

pub mod conventions;
pub mod docs;
mod entry;
mod family;
mod index;
mod links;
mod need;
mod query;
mod search;
mod spelling;
mod text;
mod thesaurus;

pub use self::entry::{Entry, Filter};
pub use self::index::Index;
pub use self::search::{Hit, Page, Place, Preference, Ranking, Search, rank, search};

#[cfg(test)]
mod tests;
