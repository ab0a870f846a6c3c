//! The formatter settings that a file shows.

use std::collections::BTreeMap;

use super::document::{Bracket, Document, Kind};

/// Each field is `None` where the file gives no sign.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Style {
    pub single_quotes: Option<bool>,
    pub single_attribute_quotes: Option<bool>,
    pub semicolons: Option<bool>,
    pub trailing_commas: Option<bool>,
    pub trailing_call_commas: Option<bool>,
    pub parameter_parentheses: Option<bool>,
    pub padded_braces: Option<bool>,
    pub tag_end_on_own_line: Option<bool>,
    pub tabs: Option<bool>,
    /// How many characters one level of indentation takes.
    pub indent_width: Option<usize>,
}

#[derive(Default)]
struct Vote {
    yes: usize,
    no: usize,
}

impl Vote {
    fn cast(&mut self, yes: bool) {
        *if yes { &mut self.yes } else { &mut self.no } += 1;
    }

    fn result(&self) -> Option<bool> {
        (self.yes + self.no > 0).then_some(self.yes > self.no)
    }
}

impl Style {
    pub(super) fn of(document: &Document) -> Self {
        let [mut quotes, mut attributes, mut semicolons, mut commas, mut call_commas] =
            <[Vote; 5]>::default();
        let [mut parameters, mut padding, mut tag_ends, mut tabs] = <[Vote; 4]>::default();
        let mut widths = BTreeMap::new();
        for (index, token) in document.tokens.iter().enumerate() {
            let spelling = document.spelling(index);
            let written = !token.span.is_empty();
            let after = document.gap(index + 1);
            let next = document.tokens.get(index + 1);
            let ends_line = after.contains('\n');
            let opener = token.opener.map(|opener| &document.tokens[opener]);
            let bracket = opener.map(|opener| opener.kind);
            let has_choice = || !spelling[1..spelling.len() - 1].contains(['"', '\'']);
            match token.kind {
                Kind::String if has_choice() => quotes.cast(spelling.starts_with('\'')),
                Kind::Attribute if has_choice() => attributes.cast(spelling.starts_with('\'')),
                Kind::Classes if spelling.starts_with(['"', '\'']) => {
                    let is_single = spelling.starts_with('\'');
                    if !spelling.contains(if is_single { '"' } else { '\'' }) {
                        let in_tag = bracket == Some(Kind::Open(Bracket::Attributes));
                        if in_tag { &mut attributes } else { &mut quotes }.cast(is_single);
                    }
                }
                Kind::Terminator if ends_line => semicolons.cast(written),
                Kind::Comma if ends_line && next.is_some_and(|it| it.kind == Kind::Close) => {
                    let in_call = bracket == Some(Kind::Open(Bracket::Call));
                    if in_call { &mut call_commas } else { &mut commas }.cast(written);
                }
                Kind::Open(Bracket::Parameter) => parameters.cast(written),
                Kind::Open(_) if token.broken && next.is_some_and(|it| it.kind != Kind::Close) => {
                    let outer = document.indent(index);
                    let inner = document.indent(index + 1);
                    if inner.len() > outer.len() {
                        tabs.cast(inner.starts_with('\t'));
                        *widths.entry(inner.len() - outer.len()).or_insert(0) += 1;
                    }
                }
                Kind::Comma if next.is_some_and(|it| it.key == "}") => {
                    padding.cast(!after.is_empty());
                }
                Kind::Close
                    if spelling == ">"
                        && bracket == Some(Kind::Open(Bracket::Attributes))
                        && opener.is_some_and(|opener| opener.broken) =>
                {
                    tag_ends.cast(document.gap(index).contains('\n'));
                }
                _ => {}
            }
        }
        Self {
            single_quotes: quotes.result(),
            single_attribute_quotes: attributes.result(),
            semicolons: semicolons.result(),
            trailing_commas: commas.result().or(call_commas.result().filter(|all| *all)),
            trailing_call_commas: call_commas.result().or(commas.result().filter(|any| !*any)),
            parameter_parentheses: parameters.result(),
            padded_braces: padding.result(),
            tag_end_on_own_line: tag_ends.result(),
            tabs: tabs.result(),
            indent_width: widths.into_iter().max_by_key(|(_, count)| *count).map(|(it, _)| it),
        }
    }

    /// Fills in what this file does not show.
    pub(super) fn or(self, other: Self) -> Self {
        Self {
            single_quotes: self.single_quotes.or(other.single_quotes),
            single_attribute_quotes: self.single_attribute_quotes.or(other.single_attribute_quotes),
            semicolons: self.semicolons.or(other.semicolons),
            trailing_commas: self.trailing_commas.or(other.trailing_commas),
            trailing_call_commas: self.trailing_call_commas.or(other.trailing_call_commas),
            parameter_parentheses: self.parameter_parentheses.or(other.parameter_parentheses),
            padded_braces: self.padded_braces.or(other.padded_braces),
            tag_end_on_own_line: self.tag_end_on_own_line.or(other.tag_end_on_own_line),
            tabs: self.tabs.or(other.tabs),
            indent_width: self.indent_width.or(other.indent_width),
        }
    }

    pub(super) fn width(self) -> usize {
        self.indent_width.unwrap_or(2)
    }

    /// `columns` of indentation in the style `from`, as this style writes them.
    pub(super) fn indentation(self, columns: usize, from: Self) -> String {
        let unit = if self.tabs == Some(true) { "\t" } else { " " };
        unit.repeat(columns / from.width() * self.width()) + &" ".repeat(columns % from.width())
    }
}

/// A string in the preferred quotes, unless those would need more escapes than it has.
pub(super) fn requote(quoted: &str, single: Option<bool>) -> String {
    let content = &quoted[1..quoted.len() - 1];
    match single.map(|single| if single { '\'' } else { '"' }) {
        Some(quote) if !content.contains(quote) => format!("{quote}{content}{quote}"),
        _ => quoted.to_owned(),
    }
}
