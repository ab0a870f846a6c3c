//! JSX as tokens: attributes and children are lists, and text is words and the spaces that render.

use oxc_ast::AstKind;
use oxc_ast::ast::{JSXAttributeValue, JSXExpression, JSXExpressionContainer};
use oxc_span::{GetSpan, Span};

use super::keys;
use super::tape::{Cling, Tape};
use crate::merge::document::{Bracket, Kind, Token};

const BLANKS: [char; 3] = [' ', '\t', '\n'];

/// Whether this is exactly `{" "}`, in either quotes.
pub(super) fn is_space(container: &JSXExpressionContainer) -> bool {
    container.span.size() == 5
        && matches!(&container.expression, JSXExpression::StringLiteral(it) if it.value == " ")
}

pub(super) fn space(tape: &mut Tape, span: Span) {
    tape.remove(span);
    let token = Token::new(span.start as usize..span.end as usize, "\0 ", Kind::Space);
    tape.add(Cling::Written, token);
}

pub(super) fn mark(tape: &mut Tape, node: AstKind) {
    match node {
        AstKind::JSXOpeningElement(tag) => {
            let name_end = tag.type_arguments.as_ref().map_or(tag.name.span(), |it| it.span).end;
            open(tape, name_end, "\0attributes", Bracket::Attributes);
            let closer = tape.index(tag.attributes.last().map_or(name_end, |it| it.span().end));
            if let Some(token) = tape.tokens.get_mut(closer) {
                token.kind = Kind::Close;
            }
        }
        AstKind::JSXElement(element) if element.closing_element.is_some() => {
            open(tape, element.opening_element.span.end, "\0children", Bracket::Children);
        }
        AstKind::JSXOpeningFragment(tag) => {
            open(tape, tag.span.end, "\0children", Bracket::Children);
        }
        AstKind::JSXClosingElement(_) | AstKind::JSXClosingFragment(_) => {
            if let Some(token) = tape.first(node.span()) {
                (token.kind, token.key) = (Kind::Close, "</".into());
            }
        }
        AstKind::JSXAttribute(attribute) => {
            let text = tape.text;
            if let Some(JSXAttributeValue::StringLiteral(value)) = &attribute.value
                && let Some(token) = tape.first(value.span)
            {
                token.kind = Kind::Attribute;
                token.key = keys::attribute(value.span.source_text(text));
            }
        }
        AstKind::JSXText(text) => words(tape, text.span),
        _ => {}
    }
}

fn open(tape: &mut Tape, offset: u32, key: &str, bracket: Bracket) {
    tape.add(Cling::Previous, Token::unwritten(offset as usize, key, Kind::Open(bracket)));
}

/// White space with a line break in it renders as one space between words, and not at all
/// beside a tag or a brace. Any other renders as it is.
fn words(tape: &mut Tape, span: Span) {
    let start = span.start as usize;
    let end = span.end as usize;
    let mut offset = start;
    while offset < end {
        let rest = &tape.text[offset..end];
        let blank = rest.starts_with(BLANKS);
        let length = rest.find(|it| BLANKS.contains(&it) != blank).unwrap_or(rest.len());
        let run = &rest[..length];
        let range = offset..offset + length;
        offset = range.end;
        let token = if !blank {
            Token::new(range, format!("\0>{run}"), Kind::Text)
        } else if !run.contains('\n') {
            Token::new(range, format!("\0{run}"), Kind::Space)
        } else if range.start > start && range.end < end {
            Token::new(range, "\0 ", Kind::Space)
        } else {
            continue;
        };
        tape.add(Cling::Written, token);
    }
}
