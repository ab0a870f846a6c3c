//! Folds the tokens of each class list into one, however the list is quoted or split over strings.

use std::collections::HashMap;
use std::ops::Range;

use oxc_ast::ast::Program;
use oxc_syntax::identifier::is_identifier_name;

use crate::merge::classes::{self, ClassRules};
use crate::merge::document::{Kind, Token};
use crate::script::class_sites::{self, StringSite};

/// Each class of a list is compared with every other, so a longer list stays the strings that it is.
const MAX_CLASSES: usize = 400;

pub(super) fn is_within_limit(spelling: &str) -> bool {
    spelling
        .split([' ', '\t', '\n', ','])
        .filter(|word| !word.is_empty())
        .nth(MAX_CLASSES)
        .is_none()
}

pub(super) fn token(text: &str, span: Range<usize>, rules: ClassRules) -> Token {
    Token::new(span.clone(), classes::key(&text[span], rules), Kind::Classes)
}

/// The strings of a script that hold classes, by the offset of their content.
pub(super) struct ClassStrings<'t> {
    text: &'t str,
    sites: HashMap<usize, StringSite>,
}

impl<'t> ClassStrings<'t> {
    pub(super) fn find(text: &'t str, program: &Program) -> Self {
        let sites = class_sites::find(program).filter(|site| site.is_classes);
        Self { text, sites: sites.map(|site| (site.range.start, site)).collect() }
    }

    pub(super) fn fold(&self, tokens: Vec<Token>, rules: ClassRules) -> Vec<Token> {
        let lists = self.lists(&tokens);
        let mut folded = Vec::with_capacity(tokens.len());
        let mut tokens = tokens.into_iter();
        let mut taken = 0;
        for list in lists {
            folded.extend(tokens.by_ref().take(list.start - taken));
            let spans = tokens.by_ref().take(list.len()).map(|token| token.span);
            let span = spans.reduce(|first, last| first.start..last.end);
            folded.extend(span.map(|span| token(self.text, span, rules)));
            taken = list.end;
        }
        folded.extend(tokens);
        folded
    }

    /// The tokens of each list.
    fn lists(&self, tokens: &[Token]) -> Vec<Range<usize>> {
        let key = |index: usize| tokens.get(index).map_or("", |token| token.key.as_str());
        // The end of the string, or of the sum of strings, that starts at a token.
        let sum_end = |start: usize| {
            let is_string = |index: usize| tokens.get(index).is_some_and(|it| self.is_string(it));
            let mut end = is_string(start).then_some(start + 1)?;
            while key(end) == "+" && is_string(end + 1) {
                end += 2;
            }
            Some(end)
        };
        let ends_item = |end: &usize| matches!(key(*end), "," | ")" | "]");
        let mut lists: Vec<Range<usize>> = Vec::new();
        for (start, token) in tokens.iter().enumerate().skip(1) {
            if lists.last().is_some_and(|list| start < list.end) {
                continue;
            }
            let Some(mut end) = sum_end(start) else {
                lists.extend(self.is_template_stretch(token).then_some(start..start + 1));
                continue;
            };
            let before = key(start - 1);
            // Formatters drop the quotes of such a key, and what is left is no string.
            let content = &self.text[token.span.start + 1..token.span.end - 1];
            if matches!(before, "{" | ",") && key(end) == ":" && is_identifier_name(content) {
                continue;
            }
            while matches!(before, "(" | "[" | ",")
                && key(end) == ","
                && let Some(next_end) = sum_end(end + 1).filter(ends_item)
            {
                end = next_end;
            }
            let is_attribute = before == "{" && key(end) == "}" && key(start - 2) == "=";
            lists.push(if is_attribute { start - 1..end + 1 } else { start..end });
        }
        lists.retain(|list| {
            is_within_limit(
                &self.text[tokens[list.start].span.start..tokens[list.end - 1].span.end],
            )
        });
        lists
    }

    /// The site of a token, and its text, unless escapes or entities hide what the classes are.
    fn site(&self, token: &Token) -> Option<(&StringSite, &'t str)> {
        let spelling = &self.text[token.span.clone()];
        if !spelling.starts_with(['"', '\'', '`', '}']) {
            return None;
        }
        let site = self.sites.get(&(token.span.start + 1))?;
        let content = &self.text[site.range.clone()];
        let is_plain = match token.kind {
            Kind::String => content.split('\\').skip(1).all(|it| it.starts_with(['"', '\''])),
            Kind::Attribute => !content.contains(['\\', ';']),
            _ => !content.contains('\\'),
        };
        (is_plain && site.range.end < token.span.end).then_some((site, content))
    }

    fn is_string(&self, token: &Token) -> bool {
        let is_blank = |it: char| it.is_ascii_whitespace();
        self.site(token).is_some_and(|(site, content)| {
            !self.is_beside_expression(token)
                && (!site.joined_before || content.starts_with(is_blank))
                && (!site.joined_after || content.ends_with(is_blank))
        })
    }

    fn is_template_stretch(&self, token: &Token) -> bool {
        self.site(token).is_some_and(|(_, content)| {
            self.is_beside_expression(token) && content.contains([' ', '\t', '\n'])
        })
    }

    fn is_beside_expression(&self, token: &Token) -> bool {
        let spelling = &self.text[token.span.clone()];
        spelling.starts_with('}') || spelling.ends_with("${")
    }
}
