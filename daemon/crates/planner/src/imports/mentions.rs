//! Finds the module specifiers in a text without parsing it, which is what makes a large project quick to search.

use std::ops::Range;

/// Calls whose first argument names a module, though no parser reports it as an import.
const NAMING_CALLS: [&str; 11] = [
    "mock",
    "doMock",
    "unmock",
    "mockModule",
    "importActual",
    "importMock",
    "requireActual",
    "requireMock",
    "glob",
    "URL",
    "url",
];

pub(super) struct Mention {
    /// Inside the quotes.
    pub span: Range<usize>,
    /// False where it may stand in a comment or a string, which only a parser can tell.
    pub is_certain: bool,
}

pub(super) fn mentions(text: &str) -> Vec<Mention> {
    let bytes = text.as_bytes();
    // Up to here, a line that starts like an import is one.
    let openings = [memchr::memmem::find(bytes, b"/*"), memchr::memchr(b'`', bytes)];
    let plain_end = openings.into_iter().flatten().min().unwrap_or(bytes.len());
    let mut found = Vec::new();
    for quote in memchr::memchr3_iter(b'"', b'\'', b'`', bytes) {
        let before = text[..quote].trim_ascii_end();
        let is_certain = if let Some(call) = before.strip_suffix('(') {
            let call = without_type_arguments(call.trim_ascii_end());
            match last_word(call) {
                "resolve"
                    if call.ends_with("require.resolve") || call.ends_with("meta.resolve") =>
                {
                    true
                }
                "import" | "require" => false,
                name if NAMING_CALLS.contains(&name) => true,
                _ => continue,
            }
        } else if ["from", "import", "plugin", "reference"].contains(&last_word(before)) {
            quote < plain_end && starts_like_an_import(before)
        } else if before.ends_with("declare module") {
            true
        } else if before.ends_with("*/") || before.ends_with("src=") {
            false
        } else {
            continue;
        };
        let start = quote + 1;
        if let Some(length) = memchr::memchr2(bytes[quote], b'\n', &bytes[start..])
            && length > 0
            && bytes[start + length] != b'\n'
        {
            found.push(Mention { span: start..start + length, is_certain });
        }
    }
    found
}

/// `vi.importActual` of `vi.importActual<typeof import("./chip")>`.
fn without_type_arguments(call: &str) -> &str {
    let inside = call.strip_suffix('>').filter(|it| !it.ends_with('='));
    inside.and_then(|it| it.rsplit_once('<')).map_or(call, |(name, _)| name)
}

fn last_word(text: &str) -> &str {
    &text[text.trim_end_matches(|it: char| it.is_ascii_alphanumeric() || it == '_').len()..]
}

fn starts_like_an_import(before: &str) -> bool {
    const LONGEST_LINE: usize = 500;
    let near = &before[before.floor_char_boundary(before.len().saturating_sub(LONGEST_LINE))..];
    let line = near.rsplit('\n').next().unwrap_or_default();
    ["import", "} from"].iter().any(|start| line.starts_with(start)) && !line.contains("//")
}
