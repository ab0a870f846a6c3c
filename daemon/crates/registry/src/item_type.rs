//! The `type` of an item or of one of its files.

/// A `registry:…` type of the shadcn format.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ItemType {
    Ui,
    Lib,
    Hook,
    Component,
    Block,
    Page,
    File,
    Item,
    Theme,
    Style,
    Base,
    Font,
    Example,
    Internal,
    /// A type that the format did not have when this was written, or none.
    Other,
}

impl ItemType {
    /// `name` is without `registry:`.
    pub(crate) fn named(name: &str) -> Self {
        match name {
            "ui" => Self::Ui,
            "lib" => Self::Lib,
            "hook" => Self::Hook,
            "component" => Self::Component,
            "block" => Self::Block,
            "page" => Self::Page,
            "file" => Self::File,
            "item" => Self::Item,
            "theme" => Self::Theme,
            "style" => Self::Style,
            "base" => Self::Base,
            "font" => Self::Font,
            "example" => Self::Example,
            "internal" => Self::Internal,
            _ => Self::Other,
        }
    }
}
