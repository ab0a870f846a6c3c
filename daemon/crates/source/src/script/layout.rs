//! Edits that add or remove whole lines and list entries, and leave the text around them tidy.

use std::ops::Range;

use oxc_ast::ast::Program;
use oxc_span::Span;

use super::syntax::{end, imports, indent_unit, start};
use crate::edit::Edit;
use crate::text::{indent_at, line_start, split_bom};

/// `offset`, moved back over white space.
pub(super) fn before_space(source: &str, offset: usize) -> usize {
    source[..offset].trim_end().len()
}

/// `offset`, moved on over white space.
pub(super) fn after_space(source: &str, offset: usize) -> usize {
    source.len() - source[offset..].trim_start().len()
}

/// `offset`, moved on over white space and comments.
pub(super) fn after_trivia(source: &str, mut offset: usize) -> usize {
    loop {
        offset = after_space(source, offset);
        let closer = match source.get(offset..offset + 2) {
            Some("//") => "\n",
            Some("/*") => "*/",
            _ => return offset,
        };
        let length = source[offset + 2..].find(closer);
        offset = length.map_or(source.len(), |length| offset + 2 + length + closer.len());
    }
}

/// Whether only indentation stands before `offset` on its line.
pub(super) fn opens_line(source: &str, offset: usize) -> bool {
    let before = split_bom(&source[..offset]).1.trim_end_matches([' ', '\t']);
    before.is_empty() || before.ends_with('\n')
}

/// The end of the line, if only spaces and a line comment follow `offset`; otherwise `offset`.
fn after_line_comment(source: &str, offset: usize) -> usize {
    let rest = source[offset..].trim_start_matches([' ', '\t']);
    if rest.starts_with("//") {
        source.len() - rest.len() + rest.find(['\r', '\n']).unwrap_or(rest.len())
    } else {
        offset
    }
}

/// Deletes a node with its lines if it has them to itself, or else with the spaces after it.
pub(super) fn delete_lines(source: &str, node: Range<usize>) -> Range<usize> {
    let rest = source[node.end..].trim_start_matches([' ', '\t']);
    let node_end = source.len() - rest.len();
    if !rest.is_empty() && !rest.starts_with('\n') {
        node.start..node_end
    } else if opens_line(source, node.start) {
        line_start(source, node.start)..(node_end + 1).min(source.len())
    } else {
        source[..node.start].trim_end_matches([' ', '\t']).len()..node_end
    }
}

/// Turns ranges from [`delete_lines`] into edits that leave no doubled or stranded blank line.
pub(super) fn close_gaps(source: &str, mut ranges: Vec<Range<usize>>) -> Vec<Edit> {
    ranges.sort_by_key(|range| range.start);
    let is_lines = |range: &Range<usize>| source[range.clone()].ends_with('\n');
    let mut runs: Vec<Range<usize>> = Vec::new();
    let mut edits = Vec::new();
    for range in ranges {
        match runs.last_mut() {
            _ if !is_lines(&range) => edits.push(Edit::delete(range)),
            Some(run) if after_space(source, run.end) >= range.start => {
                run.end = run.end.max(range.end);
            }
            _ => runs.push(range),
        }
    }
    for mut run in runs {
        let before = &source[..run.start];
        let after = &source[run.end..];
        let blank_after = after.len() - after.trim_start_matches('\n').len();
        if after.trim_start().is_empty() || after.trim_start().starts_with('}') {
            run.start = run.start.min(before.trim_end_matches('\n').len() + 1);
            run.end += blank_after;
        } else if before.is_empty() || before.ends_with("\n\n") || before.ends_with("{\n") {
            run.end += blank_after;
        }
        edits.push(Edit::delete(run));
    }
    edits
}

/// Deletes the entries of a comma-separated list that are marked. At least one must stay.
pub(super) fn delete_entries(source: &str, entries: &[(Span, bool)]) -> Vec<Edit> {
    let comma_after = |entry: &Span| {
        Some(after_trivia(source, end(entry))).filter(|&next| source[next..].starts_with(','))
    };
    let last_kept = entries.iter().rposition(|(_, delete)| !delete).unwrap_or(0);
    let mut edits = Vec::new();
    for (index, (entry, delete)) in entries.iter().enumerate() {
        if *delete {
            let entry_end = comma_after(entry).map_or(end(entry), |comma| comma + 1);
            edits.push(Edit::delete(if index > last_kept && !opens_line(source, start(entry)) {
                before_space(source, start(entry))..entry_end
            } else {
                delete_lines(source, start(entry)..entry_end)
            }));
        }
    }
    if entries.last().is_some_and(|(last, delete)| *delete && comma_after(last).is_none()) {
        let comma = entries.get(last_kept).and_then(|(entry, _)| comma_after(entry));
        edits.extend(comma.map(|comma| Edit::delete(comma..comma + 1)));
    }
    edits
}

/// Adds an entry at the end of a bracketed list. The entry's own lines are indented to fit.
pub(super) fn append_entry(source: &str, list: Span, last: Option<Span>, entry: &str) -> Vec<Edit> {
    let indented = |indent: &str| format!("\n{entry}").replace('\n', &format!("\n{indent}"));
    let Some(last) = last else {
        let outer = indent_at(source, start(&list));
        let line = indented(&format!("{outer}{}", indent_unit(source)));
        let is_bare = end(&list) - start(&list) == 2;
        let close = if is_bare { format!("\n{outer}") } else { String::new() };
        return vec![Edit::insert(start(&list) + 1, format!("{line},{close}"))];
    };
    if !opens_line(source, start(&last)) {
        let words: Vec<&str> = entry.lines().map(str::trim).collect();
        return vec![Edit::insert(
            end(&last),
            format!(", {}", words.join(" ").replace(", }", " }")),
        )];
    }
    let line = indented(indent_at(source, start(&last)));
    let next = after_trivia(source, end(&last));
    if source[next..].starts_with(',') {
        vec![Edit::insert(after_line_comment(source, next + 1), format!("{line},"))]
    } else {
        let line_end = after_line_comment(source, end(&last));
        vec![Edit::insert(end(&last), ","), Edit::insert(line_end, line)]
    }
}

/// Adds lines after the imports that open the file. Without any, they go above the first
/// statement and its own comment, below directives and a header.
pub(super) fn insert_after_imports(program: &Program<'_>, lines: &str) -> Edit {
    let source = program.source_text;
    let after = |node_end| after_line_comment(source, node_end);
    if let Some(last) = imports(program).last() {
        return Edit::insert(after(end(last)), format!("\n{lines}"));
    }
    let code = program.body.first().map_or(source.len(), start);
    let header = (program.comments.iter().take_while(|comment| end(&comment.span) <= code))
        .filter(|comment| {
            let gap = &source[end(&comment.span)..after_space(source, end(&comment.span))];
            gap.matches('\n').count() > 1
                || comment.is_legal()
                || program.body.is_empty()
                || ["///", "// @ts-check", "// @ts-nocheck"]
                    .iter()
                    .any(|pragma| source[start(&comment.span)..].starts_with(pragma))
        })
        .map(|comment| end(&comment.span));
    let prologue = program.directives.iter().map(end).chain(program.hashbang.iter().map(end));
    match header.chain(prologue).max() {
        Some(header_end) => Edit::insert(after(header_end), format!("\n\n{lines}")),
        None => Edit::insert(split_bom(source).0.len(), format!("{lines}\n\n")),
    }
}

/// Deletes a JSX attribute with the white space before it.
pub(super) fn delete_attribute(source: &str, attribute: Span) -> Edit {
    let previous = before_space(source, start(&attribute));
    // Joining two lines is not safe when the first ends in a line comment.
    let may_be_comment = opens_line(source, start(&attribute))
        && source[line_start(source, previous)..previous].contains("//");
    Edit::delete(if may_be_comment {
        delete_lines(source, start(&attribute)..end(&attribute))
    } else {
        previous..end(&attribute)
    })
}
