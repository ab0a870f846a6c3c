//! Reads CSS. White space often has a meaning there, so a token's key starts with a space
//! wherever one stands before it and is not known to be idle.

use cssparser::{Parser, Token as Lexeme};

use super::{class_lists, keys};
use crate::merge::classes::ClassRules;
use crate::merge::document::{Bracket, Document, Kind, Token};

const MAX_DEPTH: usize = 64;

pub(super) fn read(text: &str, rules: ClassRules) -> Option<Document<'_>> {
    let mut lexed = Vec::new();
    lex(&mut Parser::new(text), text, 0, &mut lexed)?;
    let mut tokens: Vec<Token> = Vec::with_capacity(lexed.len());
    for statement in lexed.split_inclusive_mut(|it| matches!(it.key.as_str(), "{" | "}" | ";")) {
        let comments = statement.iter().take_while(|token| token.kind == Kind::Comment).count();
        let (comments, statement) = statement.split_at_mut(comments);
        tokens.extend_from_slice(comments);
        let Some(end) = statement.last().cloned() else { continue };
        let context = Context::of(statement);
        normalize(text, statement, context);
        statement[0].starts_item = statement[0].kind != Kind::Close;
        let folded = (context == Context::Apply).then(|| fold_apply(text, statement, rules));
        let folded = folded.flatten();
        let statement = folded.as_deref().unwrap_or(statement);
        tokens.extend_from_slice(statement);
        if end.key == "}" {
            let body = &statement[..statement.len() - 1];
            if let Some(last) = body.iter().rposition(|token| token.kind != Kind::Comment) {
                let terminator = Token::unwritten(body[last].span.end, ";", Kind::Terminator);
                tokens.insert(tokens.len() - (body.len() - last), terminator);
            }
        }
    }
    // Only a block's last semicolon may be left out.
    let mut closes = false;
    for token in tokens.iter_mut().rev().filter(|token| token.kind != Kind::Comment) {
        token.soft = closes && token.kind == Kind::Terminator;
        closes = token.key == "}";
    }
    Some(Document { class_rules: rules, ..Document::new(text, tokens)? })
}

/// An `@apply` with its classes as one token, unless a comment or an escape stands among them.
fn fold_apply(text: &str, statement: &[Token], rules: ClassRules) -> Option<Vec<Token>> {
    let [keyword, classes @ .., end] = statement else { return None };
    let count = match classes {
        [.., mark, word] if mark.key.trim() == "!" && word.key == "important" => classes.len() - 2,
        _ => classes.len(),
    };
    let span = classes.first()?.span.start..classes[..count].last()?.span.end;
    let spelling = &text[span.clone()];
    let is_plain = class_lists::is_within_limit(spelling)
        && !spelling.contains("/*")
        && !spelling.contains('\\')
        && !spelling.starts_with(['"', '\'', '`'])
        && matches!(end.key.as_str(), ";" | "}");
    let list = is_plain.then(|| class_lists::token(text, span, rules))?;
    Some([&[keyword.clone(), list], &statement[1 + count..]].concat())
}

fn lex(parser: &mut Parser, text: &str, depth: usize, tokens: &mut Vec<Token>) -> Option<()> {
    loop {
        let start = parser.position().byte_index();
        let Ok(lexeme) = parser.next_including_whitespace_and_comments().cloned() else {
            return Some(());
        };
        let span = start..parser.position().byte_index();
        let spelling = &text[span.clone()];
        let (key, kind) = match lexeme {
            _ if lexeme.is_parse_error() || depth > MAX_DEPTH => return None,
            Lexeme::WhiteSpace(_) => continue,
            Lexeme::Comment(_) if !spelling[2..].ends_with("*/") => return None,
            Lexeme::Comment(_) => (keys::comment(spelling), Kind::Comment),
            Lexeme::QuotedString(_) if !spelling[1..].ends_with(&spelling[..1]) => return None,
            Lexeme::QuotedString(_) => (keys::string(spelling), Kind::String),
            Lexeme::Semicolon => (spelling.into(), Kind::Terminator),
            Lexeme::Colon | Lexeme::Comma | Lexeme::Delim(_) => {
                (spelling.into(), Kind::Punctuation)
            }
            Lexeme::CurlyBracketBlock | Lexeme::SquareBracketBlock => {
                (spelling.into(), Kind::Open(Bracket::Plain))
            }
            Lexeme::Function(_) | Lexeme::ParenthesisBlock => {
                (spelling.into(), Kind::Open(Bracket::Call))
            }
            _ => (spelling.into(), Kind::Word),
        };
        tokens.push(Token::new(span, key, kind));
        if matches!(kind, Kind::Open(_)) {
            let inside = parser.parse_nested_block(|parser| {
                let lexed = lex(parser, text, depth + 1, tokens);
                Ok::<_, cssparser::ParseError<()>>(lexed.map(|()| parser.position().byte_index()))
            });
            // cssparser closes what is still open at the end of the file.
            let close = inside.ok()??;
            tokens.push(Token::new(close..close + 1, text.get(close..=close)?, Kind::Close));
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Context {
    Selector,
    Declaration,
    AtRule,
    /// Tailwind's classes, in which every character counts.
    Apply,
}

impl Context {
    fn of(statement: &[Token]) -> Self {
        match statement {
            [first, ..] if first.key == "@apply" => Self::Apply,
            [first, ..] if first.key.starts_with('@') => Self::AtRule,
            [_, .., last] if last.key != "{" => Self::Declaration,
            _ => Self::Selector,
        }
    }

    fn ignores_space(self, left: &str, right: &str) -> bool {
        let either = |marks: &[&str]| marks.contains(&left) || marks.contains(&right);
        let in_brackets = left.ends_with('(') || right == ")" || either(&[","]);
        matches!(right, "{" | "}" | ";")
            || match self {
                Self::Selector => in_brackets || either(&[">", "+", "~"]),
                Self::Declaration => in_brackets || either(&[":", "/", "*"]) || right == "!",
                Self::AtRule => in_brackets || left == ":",
                Self::Apply => false,
            }
    }
}

fn normalize(text: &str, statement: &mut [Token], context: Context) {
    let mut in_value = false;
    for index in 1..statement.len() {
        let left = statement[index - 1].span.clone();
        let right = statement[index].span.clone();
        let spaced = left.end < right.start;
        let left = &text[left];
        let right = &text[right];
        let token = &mut statement[index];
        in_value |= context == Context::Declaration && left == ":";
        if in_value && token.kind == Kind::Word {
            let is_colour = right
                .strip_prefix('#')
                .is_some_and(|digits| digits.bytes().all(|digit| digit.is_ascii_hexdigit()));
            token.key = if is_colour { right.to_ascii_lowercase() } else { keys::number(right) };
        }
        if spaced && !context.ignores_space(left, right) {
            token.key.insert(0, ' ');
        }
    }
}
