//! The comments and the text of one file.

use std::collections::HashMap;

use oxc_ast::ast::Program;
use oxc_span::{GetSpan, Span};

#[derive(Default, Clone)]
pub(super) struct Doc {
    pub description: String,
    pub default_value: Option<String>,
}

#[derive(Default)]
pub(super) struct Text {
    pub source: String,
    comments: Vec<Span>,
    /// By the start of what each one documents.
    docs: HashMap<u32, Span>,
}

impl Text {
    pub(super) fn of(program: &Program<'_>) -> Self {
        let docs = program.comments.iter().filter(|comment| comment.is_jsdoc());
        Self {
            source: program.source_text.to_owned(),
            comments: program.comments.iter().map(|comment| comment.span).collect(),
            docs: docs.map(|comment| (comment.attached_to, comment.content_span())).collect(),
        }
    }

    /// The node's code on one line, without its comments.
    pub(super) fn line(&self, node: &impl GetSpan) -> String {
        let Span { mut start, end, .. } = node.span();
        let mut code = String::new();
        let first = self.comments.partition_point(|comment| comment.start < start);
        for comment in self.comments[first..].iter().take_while(|comment| comment.end <= end) {
            code.push_str(Span::new(start, comment.start).source_text(&self.source));
            start = comment.end;
        }
        code.push_str(Span::new(start, end).source_text(&self.source));
        let mut joined = String::new();
        for line in code.lines().map(str::trim).filter(|line| !line.is_empty()) {
            // Members that only a line end kept apart need a semicolon now.
            let ends_member = joined
                .ends_with(|c: char| c.is_alphanumeric() || "\"'])>}".contains(c))
                && !joined.ends_with("=>")
                && line
                    .trim_start_matches(|c: char| c.is_alphanumeric() || "_$\"'-".contains(c))
                    .starts_with([':', '?'])
                && !line.starts_with([':', '?']);
            let separator = if joined.is_empty() {
                ""
            } else if ends_member {
                "; "
            } else {
                " "
            };
            joined.extend([separator, line]);
        }
        joined.trim_start_matches("| ").to_owned()
    }

    pub(super) fn doc(&self, start: u32) -> Doc {
        let mut doc = Doc::default();
        let Some(span) = self.docs.get(&start) else { return doc };
        let lines = span
            .source_text(&self.source)
            .lines()
            .map(|line| line.trim().trim_start_matches('*').trim());
        let text = format!(" {}", lines.collect::<Vec<_>>().join(" "));
        let mut parts = text.split(" @");
        let mut prose = vec![parts.next().unwrap_or_default().to_owned()];
        for part in parts {
            match part.split_once(' ').unwrap_or((part, "")) {
                ("default" | "defaultValue", value) => {
                    doc.default_value = Some(unquoted(value.trim()).to_owned())
                }
                ("description", value) => prose.push(value.to_owned()),
                ("deprecated", value) => prose.push(format!("Deprecated. {value}")),
                _ => {}
            }
        }
        doc.description = prose.join(" ").split_whitespace().collect::<Vec<_>>().join(" ");
        doc
    }
}

pub(super) fn unquoted(value: &str) -> &str {
    let inside = |quote| {
        value.strip_prefix(quote)?.strip_suffix(quote).filter(|text: &&str| !text.contains(quote))
    };
    ['"', '\'', '`'].into_iter().find_map(inside).unwrap_or(value)
}
