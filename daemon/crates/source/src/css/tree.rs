//! A stylesheet as nested spans. It knows no at-rule, so it reads all of Tailwind's.

use std::fmt::Display;
use std::iter::Peekable;
use std::ops::Range;
use std::vec::IntoIter;

use wensity_base::{Code, Error, limits};

use super::lex::{Kind, Lexeme, lex, with_block_comments};
use crate::text::line_column;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum CssError {
    Syntax { position: (usize, usize), cause: String },
    TooDeep,
}

impl CssError {
    pub(super) fn at(text: &str, offset: usize, cause: &str) -> Self {
        Self::Syntax { position: line_column(text, offset), cause: cause.to_owned() }
    }

    pub fn into_error(self, file: impl Display) -> Error {
        match self {
            Self::Syntax { position, cause } => {
                Error::in_file(Code::ConfigInvalid, file, position, cause)
                    .hint("nothing was changed; mend the CSS and try again")
            }
            Self::TooDeep => limits::NESTING.exceeded(format_args!("`{file}`")),
        }
    }
}

pub struct Node {
    /// With its semicolon or its closing brace.
    pub span: Range<usize>,
    /// A property, a statement without its semicolon, or what stands before a block.
    pub head: Range<usize>,
    pub shape: Shape,
}

pub enum Shape {
    Comment,
    Statement,
    Declaration { value: Range<usize> },
    Block { body: Range<usize>, children: Vec<Node> },
}

impl Node {
    /// Only the last declaration or statement of a block may be like this.
    pub(super) fn lacks_semicolon(&self, text: &str) -> bool {
        match &self.shape {
            Shape::Statement => self.head.end == self.span.end,
            Shape::Declaration { value } => {
                value.end == self.span.end || !text[self.span.clone()].ends_with(';')
            }
            Shape::Comment | Shape::Block { .. } => false,
        }
    }

    pub(super) fn is_comment(&self) -> bool {
        matches!(self.shape, Shape::Comment)
    }
}

/// A stylesheet of the project's, which may have the `//` comments of Sass, or git's markers.
pub fn parse(text: &str) -> Result<Vec<Node>, CssError> {
    parse_plain(&with_block_comments(text)).map_err(|error| match text.find("<<<<<<< ") {
        Some(marker) => CssError::at(text, marker, "it has git's conflict markers"),
        None => error,
    })
}

/// Exactly as a browser reads it, so that nothing of a registry's can hide behind `//`.
pub(super) fn parse_plain(text: &str) -> Result<Vec<Node>, CssError> {
    let nodes = Reader { text, lexemes: lex(text)?.into_iter().peekable() }.nodes()?;
    // A string or a `url(` that the end of the file closed would swallow whatever is added after it.
    match nodes.iter().rfind(|node| !node.is_comment()) {
        Some(last) if last.lacks_semicolon(text) && !is_whole(&text[last.span.clone()]) => {
            Err(CssError::at(text, last.span.start, "this statement is not finished"))
        }
        _ => Ok(nodes),
    }
}

/// Whether `fragment` can stand before a `;` or a `{` without ending anything or leaving anything open.
pub(super) fn is_whole(fragment: &str) -> bool {
    let text = format!("{fragment};");
    let Ok(lexemes) = lex(&text) else { return false };
    let mut depth = 0;
    let ends = lexemes.iter().position(|lexeme| {
        depth += i32::from(lexeme.kind == Kind::Open) - i32::from(lexeme.kind == Kind::Close);
        (depth == 0 && lexeme.kind == Kind::Semicolon)
            || (depth == 1 && &text[lexeme.range.clone()] == "{")
    });
    ends == Some(lexemes.len() - 1)
}

/// What the stylesheet imports, without quotes or `url()`.
pub fn imports(text: &str) -> Result<Vec<String>, CssError> {
    let statements = parse(text)?.into_iter().filter(|node| matches!(node.shape, Shape::Statement));
    Ok(statements
        .filter_map(|node| {
            text[node.head].strip_prefix("@import").map(|rest| quoted_target(rest).to_owned())
        })
        .collect())
}

pub(crate) fn quoted_target(prelude: &str) -> &str {
    let prelude = prelude.trim_start();
    let inner = prelude.strip_prefix("url(").map_or(prelude, str::trim_start);
    match inner.chars().next() {
        Some(quote @ ('"' | '\'')) => inner[1..].split(quote).next().unwrap_or_default(),
        _ => inner.split([')', ' ']).next().unwrap_or_default(),
    }
}

struct Reader<'a> {
    text: &'a str,
    lexemes: Peekable<IntoIter<Lexeme>>,
}

impl Reader<'_> {
    /// Up to the bracket that closes the block, which is left unread.
    fn nodes(&mut self) -> Result<Vec<Node>, CssError> {
        let mut nodes = Vec::new();
        while let Some(&Lexeme { kind, ref range }) =
            self.lexemes.peek().filter(|next| next.kind != Kind::Close)
        {
            let span = range.clone();
            if matches!(kind, Kind::Space | Kind::Semicolon | Kind::Comment) {
                self.lexemes.next();
                nodes.extend((kind == Kind::Comment).then(|| Node {
                    head: span.clone(),
                    span,
                    shape: Shape::Comment,
                }));
            } else {
                self.node(span.start, &mut nodes)?;
            }
        }
        Ok(nodes)
    }

    fn node(&mut self, start: usize, nodes: &mut Vec<Node>) -> Result<(), CssError> {
        let is_variable = self.text[start..].starts_with("--");
        let mut end = start;
        let mut depth = 0;
        let mut semicolon = None;
        let mut name_end = None;
        let mut value_start = None;
        let mut trailing_comments = Vec::new();
        while let Some(Lexeme { kind, range }) =
            self.lexemes.next_if(|next| depth > 0 || next.kind != Kind::Close)
        {
            match kind {
                Kind::Space => continue,
                Kind::Comment => {
                    trailing_comments.push(Node {
                        head: range.clone(),
                        span: range,
                        shape: Shape::Comment,
                    });
                    continue;
                }
                Kind::Semicolon if depth == 0 => {
                    semicolon = Some(range.end);
                    break;
                }
                Kind::Open
                    if depth == 0
                        && &self.text[range.clone()] == "{"
                        && !(is_variable && name_end.is_some()) =>
                {
                    let children = self.nodes()?;
                    let close = self.lexemes.next().expect("the lexer closes every block").range;
                    nodes.push(Node {
                        span: start..close.end,
                        head: start..end,
                        shape: Shape::Block { body: range.end..close.start, children },
                    });
                    return Ok(());
                }
                Kind::Open => depth += 1,
                Kind::Close => depth -= 1,
                _ => {}
            }
            if name_end.is_some() {
                value_start.get_or_insert(range.start);
            } else if kind == Kind::Colon && depth == 0 {
                name_end = Some(end);
            }
            end = range.end;
            trailing_comments.clear();
        }
        let (head, shape) = match name_end {
            _ if self.text[start..].starts_with('@') => (start..end, Shape::Statement),
            Some(name_end) => {
                (start..name_end, Shape::Declaration { value: value_start.unwrap_or(end)..end })
            }
            None => {
                return Err(CssError::at(
                    self.text,
                    start,
                    "this is neither a declaration nor a rule",
                ));
            }
        };
        nodes.push(Node { span: start..semicolon.unwrap_or(end), head, shape });
        nodes.extend(trailing_comments.into_iter().filter(|_| semicolon.is_none()));
        Ok(())
    }
}
