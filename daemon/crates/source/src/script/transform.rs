//! Fits a registry file to a project.
//!
//! The passes edit disjoint spans of one tree, so a file is parsed once. Only stripping types
//! needs the text that the others leave.

use std::ops::Range;

use oxc_ast::ast::Program;
use serde_json::Value;

use super::classes::{self, Prefix};
use super::imports::{self, Import};
use super::layout::{close_gaps, delete_lines, insert_after_imports};
use super::syntax::{escape, inside, range, start};
use super::{as_child, icons, middleware, strip};
use crate::edit::{self, Edit};
use crate::parse::{is_script, parse};
use crate::text::{normalize, styled_like};

/// What the project asks for, in the terms of `components.json`.
#[derive(Debug, Default, Clone, Copy)]
pub struct Settings<'a> {
    /// `rsc: false`
    pub remove_use_client: bool,
    /// `tsx: false`. The caller renames the file with [`super::javascript_path`].
    pub strip_types: bool,
    /// Without one, placeholders become Lucide icons.
    pub icon_library: Option<&'a str>,
    /// The registry's `icons/index.json`, where [`super::needs_icon_map`] asks for it.
    pub icon_map: Option<&'a Value>,
    pub prefix: Option<Prefix<'a>>,
    /// The registry's `colors/<base>.json`, under `cssVariables: false`.
    pub inline_colors: Option<&'a Value>,
    pub style: Option<&'a str>,
    pub menu_color: Option<&'a str>,
    pub rtl: bool,
    /// Whether the project's CSS defines `--font-heading`, or is about to.
    pub heading_font: bool,
    /// For the root middleware file on Next 16 or later, which the caller renames to `proxy`.
    pub middleware_to_proxy: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Transformed {
    pub text: String,
    /// These do not name the file.
    pub warnings: Vec<String>,
    /// The icon packages that the text has come to import.
    pub packages: Vec<&'static str>,
    /// False if the file was not understood. Its types remain, so it must keep its extension.
    pub parsed: bool,
}

/// What the passes want done to one text.
#[derive(Default)]
pub(super) struct Changes {
    pub edits: Vec<Edit>,
    /// Whole statements to delete, whose lines go with them.
    pub removed: Vec<Range<usize>>,
    /// Statements that an edit replaces, whose imports are therefore gone.
    pub replaced: Vec<Range<usize>>,
    pub warnings: Vec<String>,
    pub packages: Vec<&'static str>,
}

/// Applies `settings`, and gives each import the specifier that `rewrite` returns for it.
///
/// The extension of `path` gives the language. A file that is not a script comes back unchanged,
/// and so does one that does not parse, with a warning.
pub fn transform(
    path: &str,
    source: &str,
    settings: &Settings<'_>,
    rewrite: &mut dyn FnMut(&Import) -> Option<String>,
) -> Transformed {
    let unchanged = || Transformed { text: source.to_owned(), ..Transformed::default() };
    if !is_script(path) {
        return Transformed { parsed: true, ..unchanged() };
    }
    let text = normalize(source);
    let read = |program: &Program<'_>| (plan(program, settings), imports::find(program));
    let (Changes { mut edits, removed, replaced, mut warnings, packages }, imports) =
        match parse(path, &text, read) {
            Ok(found) => found,
            Err(error) => {
                let warning = format!("does not parse ({error}), so it is copied as it is");
                return Transformed { warnings: vec![warning], ..unchanged() };
            }
        };

    let mut gone = [replaced, removed.clone()].concat();
    gone.sort_by_key(|statement| statement.start);
    for (span, import) in imports {
        let next = gone.partition_point(|statement| statement.end <= start(&span));
        if gone.get(next).is_some_and(|statement| statement.start <= start(&span)) {
            continue;
        }
        if let Some(specifier) = rewrite(&import) {
            let quote = text[start(&span)..].chars().next().unwrap_or('"');
            edits.push(Edit::replace(inside(span), escape(&specifier, quote)));
        }
    }
    let mut edited = apply(&text, edits, removed);

    let mut parsed = true;
    if settings.strip_types && strip::javascript_path(path) != path {
        match strip::strip_types(path, &edited) {
            Ok(javascript) => edited = javascript,
            Err(reason) => {
                warnings.push(format!("stays TypeScript: {reason}"));
                parsed = false;
            }
        }
    }
    let text = if edited == text { source.to_owned() } else { styled_like(source, &edited) };
    Transformed { text, warnings, packages, parsed }
}

/// `source` after one pass of its own. `None` if it does not parse, or if the pass leaves it alone.
pub(super) fn apply_pass(
    path: &str,
    source: &str,
    pass: impl FnOnce(&Program<'_>, &mut Changes) + Send,
) -> Option<String> {
    let text = normalize(source);
    let mut changes = Changes::default();
    let run = |program: &Program<'_>| {
        pass(program, &mut changes);
        comments_of(program)
    };
    let comments = parse(path, &text, run).ok()?;
    let edited = apply(&text, changes.edits, changes.removed);
    (edited != text).then(|| styled_like(source, &with_comments(path, edited, comments)))
}

fn comments_of(program: &Program<'_>) -> Vec<String> {
    program.comments.iter().map(|it| program.source_text[range(&it.span)].to_owned()).collect()
}

/// Puts back, below the imports, each of `comments` that went with an import that a pass took out.
fn with_comments(path: &str, text: String, mut comments: Vec<String>) -> String {
    if comments.is_empty() {
        return text;
    }
    let put_back = |program: &Program<'_>| {
        let mut kept = comments_of(program).into_iter().peekable();
        comments.retain(|comment| kept.next_if_eq(comment).is_none());
        (!comments.is_empty()).then(|| insert_after_imports(program, &comments.join("\n")))
    };
    match parse(path, &text, put_back) {
        Ok(Some(insertion)) => edit::apply(&text, vec![insertion]),
        _ => text,
    }
}

fn apply(text: &str, mut edits: Vec<Edit>, removed: Vec<Range<usize>>) -> String {
    let lines = removed.into_iter().map(|statement| delete_lines(text, statement));
    edits.extend(close_gaps(text, lines.collect()));
    edit::apply(text, edits)
}

fn plan(program: &Program<'_>, settings: &Settings<'_>) -> Changes {
    let source = program.source_text;
    let mut changes = Changes::default();
    if settings.remove_use_client {
        let directives = program.directives.iter().filter(|it| it.directive == "use client");
        changes.removed.extend(directives.map(range));
    }
    classes::rewrite(program, settings, &mut changes);
    icons::rewrite(program, settings, &mut changes);
    if settings.style.is_some_and(|style| style.starts_with("base-")) && source.contains("asChild")
    {
        as_child::rewrite(program, &mut changes);
    }
    if settings.middleware_to_proxy {
        middleware::rename(program, &mut changes);
    }
    changes
}
