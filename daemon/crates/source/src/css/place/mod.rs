//! Where a piece was written, and finding that line again among the user's.
//!
//! The user may repeat an item's line anywhere. Under other blocks the repeat is plainly the user's. Under the same
//! blocks, as in a second `.dark {}`, the two are told apart by what stood in and around the item's block. A line that
//! cannot be told from the user's is left alone.

mod find;
mod survey;
#[cfg(test)]
mod tests;
mod unrecorded;

use serde::{Deserialize, Serialize};
use wensity_base::Hash;

pub(super) use self::find::Finder;
pub(super) use self::survey::Survey;
use super::remove::Brought;

/// Where a piece was written in a stylesheet. A part of `wensity.lock`, so its fields are a stored format.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Place {
    /// What stands before each enclosing block in the stylesheet, outermost first.
    #[serde(rename = "in", default, skip_serializing_if = "Vec::is_empty")]
    within: Vec<String>,
    #[serde(flatten)]
    holder: HolderHints,
    /// The name of the line above it in its block.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    follows: Option<Fingerprint>,
}

/// A piece that an item put in a stylesheet, and where. A part of `wensity.lock`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct RecordedPiece {
    #[serde(flatten)]
    pub brought: Brought,
    /// The first format of the lockfile has no places.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub place: Option<Place>,
}

/// What a line's holder looked like. The holder is the block around the line, or at the top level the line itself.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
struct HolderHints {
    /// The rule above the holder.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    above: Option<Fingerprint>,
    /// The rule below the holder.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    below: Option<Fingerprint>,
    /// Whether it held lines of the user's or of an earlier item's.
    #[serde(rename = "shared", default, skip_serializing_if = "std::ops::Not::not")]
    is_shared: bool,
    /// The names of its first and last lines.
    samples: Vec<Fingerprint>,
    /// The names of all its lines, which a formatter leaves as they are.
    names: Fingerprint,
    /// Its text, line ends aside.
    text: Fingerprint,
}

/// The start of a hash. It only has to tell a few lines of one stylesheet apart.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
struct Fingerprint(String);

impl Fingerprint {
    fn of(text: &str) -> Self {
        Self(Hash::of(text).to_string()[..6].to_owned())
    }
}
