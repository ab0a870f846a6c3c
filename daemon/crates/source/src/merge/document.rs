//! A file as tokens that are the same however it is formatted.
//!
//! Punctuation that a formatter may leave out, such as a semicolon or a trailing comma, is always
//! a token. Where the file does not have it, its span is empty.

use std::ops::Range;

use super::classes::ClassRules;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Word,
    Punctuation,
    String,
    /// The value of a JSX attribute: quoted in a style of its own, and without escapes.
    Attribute,
    /// A whole list of CSS classes, with its quotes and whatever joins its strings.
    Classes,
    Comment,
    /// A word of JSX text.
    Text,
    /// White space that JSX renders, written out or as `{" "}`.
    Space,
    Comma,
    Terminator,
    /// The `|` before the first member of a union.
    LeadingBar,
    Open(Bracket),
    Close,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Bracket {
    Plain,
    /// Around arguments or parameters, where trailing commas are a setting of their own.
    Call,
    /// Around an arrow function's only parameter.
    Parameter,
    /// Parentheses that are written only when their content takes several lines.
    Wrap,
    Attributes,
    Children,
}

#[derive(Debug, Clone)]
pub(super) struct Token {
    pub span: Range<usize>,
    pub key: String,
    pub kind: Kind,
    /// Says nothing that the tree's shape does not say.
    pub soft: bool,
    /// Begins a statement, a property, an argument or the like.
    pub starts_item: bool,
    /// The type of the innermost node around it.
    pub role: u8,
    /// The bracket that it stands in, or that it closes.
    pub opener: Option<usize>,
    pub depth: usize,
    /// For an opening bracket: its first item starts a new line.
    pub broken: bool,
    /// The indentation of its line.
    pub indent: Range<usize>,
}

impl Token {
    pub(super) fn new(span: Range<usize>, key: impl Into<String>, kind: Kind) -> Self {
        Self {
            span,
            key: key.into(),
            kind,
            soft: false,
            starts_item: false,
            role: 0,
            opener: None,
            depth: 0,
            broken: false,
            indent: 0..0,
        }
    }

    pub(super) fn unwritten(offset: usize, key: &str, kind: Kind) -> Self {
        Self { soft: true, ..Self::new(offset..offset, key, kind) }
    }

    pub(super) fn is_content(&self) -> bool {
        matches!(
            self.kind,
            Kind::Word
                | Kind::String
                | Kind::Attribute
                | Kind::Classes
                | Kind::Comment
                | Kind::Text
        )
    }

    /// Whether a list that takes several lines has a line break before this token.
    pub(super) fn is_boundary(&self) -> bool {
        self.starts_item || self.kind == Kind::Close
    }
}

/// A node's type, and the tokens that it covers, soft ones not counted.
pub(super) type Node = (u8, Range<usize>);

pub(super) struct Document<'a> {
    pub text: &'a str,
    pub tokens: Vec<Token>,
    pub shape: Vec<Node>,
    /// The rules under which its class lists got their keys.
    pub class_rules: ClassRules,
}

impl<'a> Document<'a> {
    /// `None` unless the brackets pair up and the tokens cover all but white space.
    pub(super) fn new(text: &'a str, mut tokens: Vec<Token>) -> Option<Self> {
        let mut open: Vec<usize> = Vec::new();
        let mut end = 0;
        let mut scanned = 0;
        let mut expects_item = true;
        let mut indent = indentation(text, 0);
        for index in 0..tokens.len() {
            let token = &mut tokens[index];
            let gap = text.get(end..token.span.start).filter(|gap| gap.trim().is_empty())?;
            if let Some(newline) = text[scanned..token.span.start].rfind('\n') {
                indent = indentation(text, scanned + newline + 1);
            }
            (scanned, end) = (token.span.start, token.span.end);
            token.indent = indent.clone();
            token.opener = open.last().copied();
            token.depth = open.len();
            token.starts_item |= expects_item && !matches!(token.kind, Kind::Close | Kind::Space);
            expects_item = matches!(token.kind, Kind::Open(_) | Kind::Comma | Kind::Terminator)
                || (expects_item && token.kind == Kind::Comment);
            match token.kind {
                Kind::Open(_) => open.push(index),
                Kind::Close => drop(open.pop()?),
                _ => {}
            }
            if index > 0 && matches!(tokens[index - 1].kind, Kind::Open(_)) {
                tokens[index - 1].broken = gap.contains('\n');
            }
        }
        (open.is_empty() && text[end..].trim().is_empty()).then(|| Self {
            text,
            tokens,
            shape: Vec::new(),
            class_rules: ClassRules::default(),
        })
    }

    pub(super) fn says_the_same_as(&self, other: &Document) -> bool {
        self.shape == other.shape && self.firm_keys().eq(other.firm_keys())
    }

    fn firm_keys(&self) -> impl Iterator<Item = &str> {
        self.tokens.iter().filter(|token| !token.soft).map(|token| token.key.as_str())
    }

    pub(super) fn spelling(&self, index: usize) -> &'a str {
        &self.text[self.tokens[index].span.clone()]
    }

    /// The white space before a token or, one past the last token, at the end of the file.
    pub(super) fn gap(&self, index: usize) -> &'a str {
        let start = index.checked_sub(1).map_or(0, |previous| self.tokens[previous].span.end);
        &self.text[start..self.tokens.get(index).map_or(self.text.len(), |token| token.span.start)]
    }

    pub(super) fn indent(&self, index: usize) -> &'a str {
        &self.text[self.tokens[index].indent.clone()]
    }
}

fn indentation(text: &str, line_start: usize) -> Range<usize> {
    let line = &text[line_start..];
    line_start..text.len() - line.trim_start_matches([' ', '\t']).len()
}
