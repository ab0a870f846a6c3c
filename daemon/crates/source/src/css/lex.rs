//! cssparser's tokens as one flat list, with the checks that its error recovery leaves out.

use std::borrow::Cow;
use std::ops::Range;

use cssparser::{ParseError, Parser, Token};
use wensity_base::limits;

use super::CssError;
use crate::text::split_bom;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Space,
    Comment,
    Colon,
    Semicolon,
    /// Ends with `{`, `(` or `[`.
    Open,
    Close,
    String,
    Number,
    Other,
}

pub(super) struct Lexeme {
    pub kind: Kind,
    pub range: Range<usize>,
}

pub(super) fn lex(text: &str) -> Result<Vec<Lexeme>, CssError> {
    let (bom, body) = split_bom(text);
    let mut parser = Parser::new(body);
    parser.set_nested_block_limit(0);
    let mut lexer = Lexer { text, offset: bom.len(), lexemes: Vec::new() };
    lexer.block(&mut parser, 0)?;
    Ok(lexer.lexemes)
}

/// `text` with each `//` comment that follows a statement or a brace as a `/* */` one of the same length.
pub(super) fn with_block_comments(text: &str) -> Cow<'_, str> {
    if !text.contains("//") {
        return text.into();
    }
    let mut output = Cow::from(text);
    let mut position = split_bom(text).0.len();
    let mut is_between_statements = true;
    while let Some(character) = text[position..].chars().next() {
        let rest = &text[position..];
        let line = || rest.find(['\r', '\n']).unwrap_or(rest.len());
        position += match character {
            '/' if is_between_statements && rest.starts_with("//") => {
                let blank = line().checked_sub(4).map_or_else(
                    || " ".repeat(line()),
                    |inner| format!("/*{}*/", " ".repeat(inner)),
                );
                output.to_mut().replace_range(position..position + line(), &blank);
                line()
            }
            '/' if rest.starts_with("/*") => rest[2..].find("*/").map_or(rest.len(), |end| end + 4),
            // Data in a string or a `url()` may hold anything.
            '"' | '\'' | '(' => {
                is_between_statements = false;
                rest[1..]
                    .find([if character == '(' { ')' } else { character }, '\n'])
                    .map_or(rest.len(), |end| end + 2)
            }
            _ => {
                is_between_statements = ";{}".contains(character)
                    || (is_between_statements && character.is_whitespace());
                character.len_utf8()
            }
        };
    }
    output
}

struct Lexer<'a> {
    text: &'a str,
    offset: usize,
    lexemes: Vec<Lexeme>,
}

impl Lexer<'_> {
    fn block(&mut self, parser: &mut Parser<'_>, depth: usize) -> Result<(), CssError> {
        loop {
            let start = self.position(parser);
            let fail = |cause: &str| Err(CssError::at(self.text, start, cause));
            let kind = match parser.next_including_whitespace_and_comments() {
                Err(_) => return Ok(()),
                Ok(Token::WhiteSpace(_)) => Kind::Space,
                Ok(Token::Comment(_)) => Kind::Comment,
                Ok(Token::Colon) => Kind::Colon,
                Ok(Token::Semicolon) => Kind::Semicolon,
                Ok(Token::QuotedString(_)) => Kind::String,
                Ok(Token::Number { .. } | Token::Percentage { .. } | Token::Dimension { .. }) => {
                    Kind::Number
                }
                Ok(
                    Token::Function(_)
                    | Token::ParenthesisBlock
                    | Token::SquareBracketBlock
                    | Token::CurlyBracketBlock,
                ) => Kind::Open,
                Ok(Token::BadString(_)) => return fail("this string is not closed"),
                Ok(Token::BadUrl(_)) => return fail("this `url(` is malformed"),
                Ok(token) if token.is_parse_error() => return fail("this bracket closes nothing"),
                Ok(_) => Kind::Other,
            };
            let range = start..self.position(parser);
            if kind == Kind::Comment && !self.text[start + 2..range.end].ends_with("*/") {
                return fail("this comment is not closed");
            }
            self.lexemes.push(Lexeme { kind, range });
            if kind == Kind::Open {
                self.nested(parser, start, depth + 1)?;
            }
        }
    }

    fn nested(
        &mut self,
        parser: &mut Parser<'_>,
        start: usize,
        depth: usize,
    ) -> Result<(), CssError> {
        if depth > limits::NESTING.max {
            return Err(CssError::TooDeep);
        }
        let mut inner_end = Ok(0);
        let _: Result<(), ParseError<()>> = parser.parse_nested_block(|inner| {
            inner_end = self.block(inner, depth).map(|()| self.position(inner));
            Ok(())
        });
        let range = inner_end?..self.position(parser);
        if range.is_empty() {
            return Err(CssError::at(self.text, start, "this bracket is never closed"));
        }
        self.lexemes.push(Lexeme { kind: Kind::Close, range });
        Ok(())
    }

    fn position(&self, parser: &Parser<'_>) -> usize {
        self.offset + parser.position().byte_index()
    }
}

/// `text` without what a formatter or a minifier changes. Comments count.
pub(super) fn canonical(text: &str) -> String {
    let is_tight = |character: char| ",>+~{}();/=".contains(character);
    let mut output = String::with_capacity(text.len());
    let mut had_space = false;
    let Ok(lexemes) = lex(text) else { return text.to_owned() };
    for Lexeme { kind, range } in lexemes {
        let token = &text[range];
        if std::mem::replace(&mut had_space, kind == Kind::Space)
            && !output.ends_with(|last| last == ':' || (last != ')' && is_tight(last)))
            && !token.starts_with(|first| first != '(' && is_tight(first))
            && !output.is_empty()
        {
            output.push(' ');
        }
        match kind {
            Kind::Space => {}
            Kind::String if token.len() >= 2 => {
                output.push_str(token.get(1..token.len() - 1).unwrap_or(token))
            }
            Kind::Number => {
                let (digits, unit) = token.split_at(
                    token.find(|it: char| !"+-.0123456789".contains(it)).unwrap_or(token.len()),
                );
                output.push_str(
                    &digits
                        .parse::<f64>()
                        .map_or_else(|_| digits.to_owned(), |number| number.to_string()),
                );
                output.push_str(unit);
            }
            Kind::Close if token == "}" => {
                output.truncate(output.trim_end_matches(';').len());
                output.push('}');
            }
            _ if token.starts_with('#') && token[1..].bytes().all(|it| it.is_ascii_hexdigit()) => {
                output.push_str(&token.to_ascii_lowercase())
            }
            _ => output.push_str(token),
        }
    }
    output
}
