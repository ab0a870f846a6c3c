//! Reads JSON, with the comments and trailing commas that config files have.

use jsonc_parser::tokens::Token as Lexeme;
use jsonc_parser::{Scanner, ScannerOptions};

use super::keys;
use crate::merge::document::{Bracket, Document, Kind, Token};

pub(super) fn read(text: &str) -> Option<Document<'_>> {
    let mut scanner = Scanner::new(text, &ScannerOptions::default());
    let mut tokens: Vec<Token> = Vec::new();
    // The same value in strict JSON, for a parser to judge.
    let mut strict = String::new();
    let mut last_code: Option<usize> = None;
    while let Some(lexeme) = scanner.scan().ok()? {
        let span = scanner.token_start()..scanner.token_end();
        let spelling = &text[span.clone()];
        let kind = match lexeme {
            Lexeme::OpenBrace | Lexeme::OpenBracket => Kind::Open(Bracket::Plain),
            Lexeme::CloseBrace | Lexeme::CloseBracket => Kind::Close,
            Lexeme::Comma => Kind::Comma,
            Lexeme::Colon => Kind::Punctuation,
            Lexeme::CommentLine(_) | Lexeme::CommentBlock(_) => {
                tokens.push(Token::new(span, keys::comment(spelling), Kind::Comment));
                continue;
            }
            _ => Kind::Word,
        };
        match (kind, last_code.map(|index| (index, tokens[index].kind))) {
            (Kind::Close, Some((last, Kind::Comma))) => {
                tokens[last].soft = true;
                strict.truncate(strict.len() - ", ".len());
            }
            (Kind::Close, Some((last, Kind::Word | Kind::Close))) => {
                tokens.insert(last + 1, Token::unwritten(tokens[last].span.end, ",", Kind::Comma));
            }
            _ => {}
        }
        strict.extend([spelling, " "]);
        last_code = Some(tokens.len());
        tokens.push(Token::new(span, spelling, kind));
    }
    serde_json::from_str::<serde_json::Value>(&strict).ok()?;
    Document::new(text, tokens)
}
