//! The one way in which this crate parses TypeScript and JavaScript.
//!
//! oxc recurses without a limit, and only a parser can tell how deep a text nests. But each level
//! takes at least one token, so a rough count of tokens bounds the stack, and a text that could
//! need more than the caller has is parsed on a thread whose stack is large enough. Stack that is
//! never reached costs only address space.

use std::{fmt, panic, thread};

use oxc_allocator::Allocator;
use oxc_ast::AstKind;
use oxc_ast::ast::Program;
use oxc_ast_visit::Visit;
use oxc_parser::config::RuntimeParserConfig;
use oxc_parser::{Parser, Token};
use oxc_span::{GetSpan, SourceType};
use wensity_base::{Code, Error};

use crate::text::line_column;

/// Half of the 64 MiB that the daemon gives a planning thread.
const CALLER_STACK: usize = 32 << 20;
/// An unoptimised build has much larger frames.
const STACK_PER_TOKEN: usize = if cfg!(debug_assertions) { 8 << 10 } else { 3 << 10 };
const MAX_TOKENS: usize = 1_000_000;
const MAX_DEPTH: usize = 1_000;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SyntaxError {
    pub message: String,
    pub line: usize,
    pub column: usize,
}

impl SyntaxError {
    fn at(text: &str, offset: usize, message: impl Into<String>) -> Self {
        let (line, column) = line_column(text, offset);
        Self { message: message.into(), line, column }
    }

    fn too_deep(text: &str, offset: usize) -> Self {
        Self::at(text, offset, format!("the code nests more than {MAX_DEPTH} levels deep"))
    }

    pub fn into_error(self, code: Code, file: impl fmt::Display) -> Error {
        Error::in_file(code, file, (self.line, self.column), self.message)
    }
}

impl fmt::Display for SyntaxError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "line {}, column {}: {}", self.line, self.column, self.message)
    }
}

/// Whether a file of this name holds TypeScript or JavaScript.
pub fn is_script(path: &str) -> bool {
    SourceType::from_path(path).is_ok()
}

/// Parses `text` in the language that `path` implies, and hands the tree to `read`.
///
/// Spans are byte offsets into `text`, byte order mark included. `read` may recurse over the tree.
pub fn parse<T: Send>(
    path: &str,
    text: &str,
    read: impl FnOnce(&Program<'_>) -> T + Send,
) -> Result<T, SyntaxError> {
    run(path, text, RuntimeParserConfig::new(false), |program, _| read(program))
}

/// As [`parse`], with the tokens in source order.
pub fn parse_with_tokens<T: Send>(
    path: &str,
    text: &str,
    read: impl FnOnce(&Program<'_>, &[Token]) -> T + Send,
) -> Result<T, SyntaxError> {
    run(path, text, RuntimeParserConfig::new(true), read)
}

fn run<T: Send>(
    path: &str,
    text: &str,
    config: RuntimeParserConfig,
    read: impl FnOnce(&Program<'_>, &[Token]) -> T + Send,
) -> Result<T, SyntaxError> {
    let tokens = count_tokens(text)?;
    let work = || {
        let allocator = Allocator::default();
        let parsed = Parser::new(&allocator, text, source_type(path)).with_config(config).parse();
        if let Some(error) = parsed.diagnostics.errors().next() {
            let offset = error.labels.first().map_or(0, |label| label.offset() as usize);
            return Err(SyntaxError::at(text, offset, lower_first(&error.message)));
        }
        let mut depth = Depth::default();
        depth.visit_program(&parsed.program);
        match depth.exceeded_at {
            Some(offset) => Err(SyntaxError::too_deep(text, offset)),
            None => Ok(read(&parsed.program, &parsed.tokens)),
        }
    };
    let stack = tokens * STACK_PER_TOKEN;
    if stack <= CALLER_STACK {
        return work();
    }
    thread::scope(|scope| {
        let builder = thread::Builder::new().stack_size(stack + CALLER_STACK);
        match builder.spawn_scoped(scope, work) {
            Ok(worker) => worker.join().unwrap_or_else(|cause| panic::resume_unwind(cause)),
            Err(error) => Err(SyntaxError::at(text, 0, format!("too large to parse: {error}"))),
        }
    })
}

fn source_type(path: &str) -> SourceType {
    match SourceType::from_path(path) {
        // Bundlers accept JSX in `.js` files.
        Ok(language) if language.is_javascript() => language.with_jsx(true),
        Ok(language) => language,
        Err(_) => SourceType::tsx(),
    }
}

/// What one byte means to [`count_tokens`].
#[derive(Clone, Copy)]
struct Role {
    is_letter: bool,
    is_token: bool,
    opens: bool,
    closes: bool,
}

impl Role {
    const fn of(byte: u8) -> Self {
        let closes = matches!(byte, b')' | b']' | b'}');
        let opens_nothing = closes || matches!(byte, b',' | b';' | b'"' | b'\'');
        Self {
            is_letter: byte.is_ascii_alphabetic(),
            is_token: byte.is_ascii_punctuation() && !opens_nothing,
            opens: matches!(byte, b'(' | b'[' | b'{'),
            closes,
        }
    }
}

static ROLES: [Role; 256] = {
    let mut roles = [Role::of(0); 256];
    let mut byte = 0;
    while byte < roles.len() {
        roles[byte] = Role::of(byte as u8);
        byte += 1;
    }
    roles
};

/// An upper bound on the tokens that can open a level, strings and comments included.
/// Plain runaway brackets are refused here, before they cost any stack.
fn count_tokens(text: &str) -> Result<usize, SyntaxError> {
    let mut tokens = 0;
    let mut open = 0_usize;
    let mut in_word = false;
    for (offset, byte) in text.bytes().enumerate() {
        // Every byte of every parse passes here, and a table spares it a branch that cannot be predicted.
        let role = ROLES[usize::from(byte)];
        tokens += usize::from(role.is_token | (role.is_letter & !in_word));
        open = (open + usize::from(role.opens)).saturating_sub(usize::from(role.closes));
        in_word = role.is_letter;
        if open > MAX_DEPTH {
            return Err(SyntaxError::too_deep(text, offset));
        }
        if tokens > MAX_TOKENS {
            return Err(SyntaxError::at(text, offset, "the code has more than a million tokens"));
        }
    }
    Ok(tokens)
}

fn lower_first(message: &str) -> String {
    let mut characters = message.trim_end_matches('.').chars();
    characters
        .next()
        .map(|first| first.to_ascii_lowercase())
        .into_iter()
        .chain(characters)
        .collect()
}

#[derive(Default)]
struct Depth {
    current: usize,
    exceeded_at: Option<usize>,
}

impl<'a> Visit<'a> for Depth {
    fn enter_node(&mut self, node: AstKind<'a>) {
        self.current += 1;
        if self.current > MAX_DEPTH {
            self.exceeded_at.get_or_insert(node.span().start as usize);
        }
    }

    fn leave_node(&mut self, _: AstKind<'a>) {
        self.current -= 1;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_error_has_its_position() {
        let error = parse("a.ts", "\u{feff}let a\r\nlet = = 1", |_| ()).unwrap_err();
        assert_eq!(error.to_string(), "line 2, column 7: unexpected token");
    }

    #[test]
    fn deep_nesting_of_any_kind_is_an_error() {
        let levels = [
            ("", "("),
            ("", "(')'+"),
            ("", "[']',"),
            ("", "!"),
            ("", "a="),
            ("", "a+"),
            ("", "a."),
            ("", "a=>"),
            ("", "a?a:"),
            ("", "new "),
            ("", "if(a)"),
            ("", "é:"),
            ("", "<a>"),
            ("", "<é>"),
            ("", "`}${"),
            ("", "{'}';"),
            ("type A=", "A<"),
            ("type A=", "keyof "),
            ("namespace ", "é."),
        ];
        let check = move || {
            for (start, level) in levels {
                for count in [1_500, 12_000] {
                    let text = format!("{start}{}a", level.repeat(count));
                    assert!(parse("a.tsx", &text, |_| ()).is_err(), "{level}");
                }
            }
        };
        thread::Builder::new().stack_size(64 << 20).spawn(check).unwrap().join().unwrap();
    }

    #[test]
    fn a_long_flat_file_parses() {
        let text = "var a = { b: [1, f(2)] }\n".repeat(5_000);
        assert_eq!(parse("a.js", &text, |program| program.body.len()), Ok(5_000));
    }
}
