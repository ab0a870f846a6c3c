//! A stylesheet's design tokens, resolved for each theme, and their contrast. No I/O.
//!
//! ```text
//! CSS ─ sheet ─► declarations ─ resolve ─► Tokens ─ pairs, measure, check ─► Report
//! ```

mod brand;
mod check;
mod classes;
mod color;
mod dtcg;
mod measure;
mod pairs;
mod readers;
mod regressions;
mod resolve;
mod scope;
mod sheet;
mod suggest;
mod syntax;
#[cfg(test)]
mod tests;
mod theme;

pub use brand::{Palette, brand_palette};
pub use check::{Report, Rule, Violation, check};
pub use classes::UsedPairs;
pub use color::{Notation, is_same_color};
pub use dtcg::{Export, export};
pub use measure::{Measured, measure};
pub use pairs::{Kind, Pair};
pub use readers::tokens_read;
pub use regressions::new_failures;
pub use resolve::Tokens;
pub use sheet::{ReadImport, Sheet, Source};
pub use suggest::Suggestion;
pub use theme::Theme;
