//! Edits TypeScript, JavaScript and CSS text by span.

pub mod conflicts;
pub mod css;
pub mod diff;
pub mod edit;
pub mod json;
pub mod merge;
pub mod parallel;
pub mod parse;
pub mod props;
pub mod script;
pub mod summary;
pub mod survey;
pub mod text;
pub mod toml;
mod top_level;
pub mod vocabulary;
