//! Finds the declaration that each conflict stands in. A text with markers does not parse, but each side of it may.

use std::ops::Range;

use oxc_span::GetSpan;

use super::{Conflict, OneSide, Side};
use crate::parse::{is_script, parse};
use crate::top_level;

struct Declaration {
    name: String,
    range: Range<usize>,
}

pub(super) fn name(path: &str, text: &str, conflicts: &mut [Conflict]) {
    for side in [Side::Ours, Side::Theirs] {
        if !is_script(path) || conflicts.iter().all(|conflict| conflict.component.is_some()) {
            return;
        }
        let OneSide { text, places } = OneSide::of(text, conflicts, side);
        let declarations = parsed(path, &text).unwrap_or_else(|| by_indentation(&text));
        for (conflict, place) in conflicts.iter_mut().zip(places) {
            let first = declarations.partition_point(|it| it.range.end <= place.start);
            if let Some(around) = declarations.get(first).filter(|it| it.range.start < place.end) {
                conflict.component.get_or_insert_with(|| top_level::shortened(&around.name));
            }
        }
    }
}

fn parsed(path: &str, text: &str) -> Option<Vec<Declaration>> {
    let declarations = parse(path, text, |program| {
        let named = program.body.iter().filter_map(|statement| {
            let span = statement.span();
            let name = top_level::name(statement)?.to_owned();
            Some(Declaration { name, range: span.start as usize..span.end as usize })
        });
        named.collect()
    });
    declarations.ok()
}

/// For a text that does not parse: a declaration reaches up to the next line that starts with a word.
fn by_indentation(text: &str) -> Vec<Declaration> {
    const MODIFIERS: [&str; 3] = ["export", "default", "async"];
    const KEYWORDS: [&str; 8] =
        ["function", "const", "let", "var", "class", "interface", "type", "enum"];
    let mut declarations = Vec::new();
    let mut current: Option<Declaration> = None;
    let mut offset = 0;
    for line in text.split_inclusive('\n') {
        if line.starts_with(char::is_alphabetic) {
            declarations.extend(current.take());
            let mut words = line
                .split(|it: char| !it.is_alphanumeric() && it != '_' && it != '$')
                .skip_while(|word| MODIFIERS.contains(word));
            if words.next().is_some_and(|word| KEYWORDS.contains(&word))
                && let Some(name) = words.next().filter(|name| !name.is_empty())
            {
                current = Some(Declaration { name: name.to_owned(), range: offset..offset });
            }
        }
        offset += line.len();
        if let Some(declaration) = &mut current {
            declaration.range.end = offset;
        }
    }
    declarations.extend(current);
    declarations
}
