//! Makes short, whole examples out of a registry's demo, which may be a gallery of thirty.

mod elements;
mod frame;
mod outline;
mod trim;

use std::collections::HashSet;

pub use self::elements::{Attribute, Element, elements, without_attributes};
pub use self::frame::{Frame, framed, in_style, without_next};
use self::outline::Outline;
use crate::text::normalize;

/// Examples are read as TSX, which takes in JSX too.
const PATH: &str = "example.tsx";
const MAX_COMPOSITIONS: usize = 40;
/// A shorter example is left as its author wrote it.
const LONG_EXAMPLE_BYTES: usize = 1100;

/// Each example in `demo` as a file of its own, in the demo's order. In a long one, lists are cut to a few entries,
/// but none that shows another of `parts`, the components that the example is about.
pub fn compositions(demo: &str, parts: &HashSet<&str>) -> Vec<String> {
    let demo = frame::without_gallery(&normalize(demo));
    let Some(outline) = Outline::of(&demo) else { return Vec::new() };
    let cut = |name: &str| {
        let whole = outline.only(name);
        let trimmed = (whole.len() > LONG_EXAMPLE_BYTES).then(|| trim::trimmed(&whole, parts));
        let trimmed = trimmed.flatten().and_then(|code| Some(Outline::of(&code)?.only(name)));
        trimmed.unwrap_or(whole)
    };
    outline.examples().into_iter().take(MAX_COMPOSITIONS).map(cut).collect()
}

#[cfg(test)]
mod tests;
