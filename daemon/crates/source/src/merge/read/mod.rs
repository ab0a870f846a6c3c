//! Turns the text of each known language into a [`Document`].

mod class_lists;
mod css;
mod grammar;
mod json;
mod jsx;
mod keys;
mod script;
mod tape;

use super::classes::ClassRules;
use super::document::Document;
use crate::parse::is_script;

#[derive(Clone, Copy)]
pub(super) enum Language<'a> {
    Script { path: &'a str, rules: ClassRules },
    Css { rules: ClassRules },
    Json,
}

impl<'a> Language<'a> {
    pub(super) fn of(path: &'a str, rules: ClassRules) -> Option<Self> {
        match path.rsplit_once('.')?.1 {
            "css" => Some(Self::Css { rules }),
            "json" | "jsonc" => Some(Self::Json),
            _ => is_script(path).then_some(Self::Script { path, rules }),
        }
    }

    /// `None` if `text`, which has LF line ends and no byte order mark, does not parse.
    pub(super) fn read<'t>(self, text: &'t str) -> Option<Document<'t>> {
        match self {
            Self::Script { path, rules } => script::read(path, text, rules),
            Self::Css { rules } => css::read(text, rules),
            Self::Json => json::read(text),
        }
    }
}
