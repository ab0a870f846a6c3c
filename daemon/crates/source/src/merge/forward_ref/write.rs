//! Writes a component as a plain function, in the formatting of its own file.

use std::ops::Range;

use oxc_span::Span;

use super::read::{Body, Form, Module, NamedType, Parts};
use crate::edit::{Edit, apply};
use crate::text::indent_at;

/// Where Prettier and Biome wrap a line, unless they are told otherwise.
const LINE_WIDTH: usize = 80;

#[derive(Clone, Copy)]
pub(super) struct Rewrite<'n> {
    pub name: &'n str,
    pub form: Form,
    pub drops_display_name: bool,
    pub inlines_props: bool,
}

pub(super) fn edits(text: &str, module: &Module, rewrite: Rewrite) -> Vec<Edit> {
    let Some(parts) = &module.components[rewrite.name].parts else { return Vec::new() };
    let code = parts.declaration.source_text(text);
    let indents =
        code.lines().skip(1).filter(|it| !it.trim().is_empty()).map(|it| indent_at(it, 0));
    let unit = indents.filter(|it| !it.is_empty() && *it != " ").min_by_key(|it| it.len());
    let semicolon = if code.ends_with(';') { ";" } else { "" };
    let writer = Writer { text, module, parts, unit: unit.unwrap_or("  "), semicolon };
    let props_name = parts.props_name.as_ref().filter(|_| rewrite.inlines_props);
    let inlined = props_name.and_then(|name| module.types[name].as_ref());
    let display_name =
        module.display_names.get(rewrite.name).filter(|_| rewrite.drops_display_name);
    let mut edits = vec![
        Edit::insert(parts.statement.start as usize, writer.homeless_comments()),
        Edit::replace(range(parts.declaration), writer.function(rewrite, inlined)),
    ];
    let removed =
        inlined.map(|it| it.statement).into_iter().chain(display_name.map(|it| it.statement));
    edits.extend(removed.map(|statement| writer.remove_statement(statement)));
    edits
}

struct Writer<'w> {
    text: &'w str,
    module: &'w Module,
    parts: &'w Parts,
    /// One level of indentation.
    unit: &'w str,
    semicolon: &'static str,
}

impl Writer<'_> {
    fn function(&self, rewrite: Rewrite, inlined: Option<&NamedType>) -> String {
        let Rewrite { name, form, .. } = rewrite;
        let props =
            inlined.map(|it| self.inlined(it)).or_else(|| Some(self.copy(self.parts.props?, 0)));
        let props = props.map_or(String::new(), |props| format!(": {props}"));
        let returns = self.parts.return_type.map_or(String::new(), |it| self.copy(it, 0));
        let signature = |pattern: &str| match form {
            Form::Arrow => format!("const {name} = ({pattern}{props}){returns} => "),
            _ => format!("function {name}({pattern}{props}){returns} "),
        };
        let mut text = signature(&self.copy(self.parts.pattern, 0));
        if text.lines().next().is_some_and(|line| line.len() >= LINE_WIDTH)
            && let Some(pattern) = self.wrapped_pattern()
        {
            text = signature(&pattern);
        }
        text + &self.body(form) + if form == Form::Arrow { self.semicolon } else { "" }
    }

    fn wrapped_pattern(&self) -> Option<String> {
        let Parts { pattern, pattern_entries, .. } = self.parts;
        let is_rest = pattern_entries.last()?.source_text(self.text).starts_with("...");
        let lines: Vec<_> =
            pattern_entries.iter().map(|it| self.unit.to_owned() + &self.copy(*it, 1)).collect();
        (self.module.comments_in(*pattern).is_empty())
            .then(|| format!("{{\n{}{}\n}}", lines.join(",\n"), if is_rest { "" } else { "," }))
    }

    fn inlined(&self, props: &NamedType) -> String {
        let extends: Vec<_> = props.extends.iter().map(|it| self.copy(*it, 1)).collect();
        let extends = extends.join(&format!(" &\n{}", self.unit));
        let body = self.copy(props.body, usize::from(props.extends.len() > 1));
        if extends.is_empty() {
            body
        } else if body.trim_matches(['{', '}', ' ', '\t', '\n']).is_empty() {
            extends
        } else {
            format!("{extends} & {body}")
        }
    }

    fn body(&self, form: Form) -> String {
        let Self { unit, semicolon, .. } = self;
        let (outer, bare) = match self.parts.body {
            Body::Block(block) => return self.copy(block, 0),
            Body::Expression { with_parentheses, .. }
                if form == Form::Arrow && self.starts_with(with_parentheses, '(') =>
            {
                return self.copy(with_parentheses, 0);
            }
            Body::Expression { with_parentheses, bare } => (with_parentheses, bare),
        };
        if form == Form::Arrow {
            return format!("(\n{unit}{}\n)", self.copy(bare, 1));
        }
        let value = if outer == bare { bare } else { self.trimmed(outer.shrink(1)) };
        let line = format!("{unit}return {}{semicolon}", self.copy(value, 1));
        let fits = !line.contains('\n') && line.len() <= LINE_WIDTH;
        if value == bare && (fits || !self.starts_with(bare, '<')) {
            return format!("{{\n{line}\n}}");
        }
        format!("{{\n{unit}return (\n{unit}{unit}{}\n{unit}){semicolon}\n}}", self.copy(value, 2))
    }

    /// The comments in those parts of the declaration that are dropped, each on a line.
    fn homeless_comments(&self) -> String {
        let parts = self.parts;
        let (Body::Block(body) | Body::Expression { with_parentheses: body, .. }) = parts.body;
        let kept = [Some(parts.pattern), parts.props, parts.return_type, Some(body)];
        (self.module.comments_in(parts.declaration).iter())
            .filter(|comment| !kept.iter().flatten().any(|it| it.contains_inclusive(**comment)))
            .map(|comment| self.copy(*comment, 0) + "\n")
            .collect()
    }

    /// The text of `span` without `ref={ref}`, indented as if its first line were `levels` deep.
    fn copy(&self, span: Span, levels: usize) -> String {
        let Range { start, end } = range(span);
        let code = &self.text[start..end];
        // An opening brace may end a wrapped line, so the closing one shows how deep a block is.
        let is_block =
            code.starts_with('{') && code.trim_end_matches(['}', ' ', '\t']).ends_with('\n');
        let old = indent_at(self.text, if is_block { end } else { start });
        let new = self.unit.repeat(levels);
        let mut edits = Vec::new();
        for (offset, _) in code.match_indices('\n') {
            let line = &code[offset + 1..];
            if !line.starts_with('\n') && !self.is_in_literal(start + offset) {
                let shared = line.bytes().zip(old.bytes()).take_while(|(a, b)| a == b).count();
                edits.push(Edit::replace(offset + 1..offset + 1 + shared, &new));
            }
        }
        for attribute in self.parts.ref_attributes.iter().filter(|it| span.contains_inclusive(**it))
        {
            let removed = self.with_its_space(*attribute);
            edits.push(Edit::delete(removed.start - start..removed.end - start));
        }
        apply(code, edits)
    }

    /// An attribute with the space after it, or with the space before it if it is the last.
    fn with_its_space(&self, attribute: Span) -> Range<usize> {
        let Range { start, end } = range(attribute);
        let after = self.text[end..].trim_start();
        let before = self.text[..start].trim_end().len();
        let follows_comment =
            self.module.comments.binary_search_by_key(&before, |it| it.end as usize).is_ok();
        if follows_comment || !(after.starts_with('>') || after.starts_with("/>")) {
            start..self.text.len() - after.len()
        } else {
            before..end
        }
    }

    fn remove_statement(&self, statement: Span) -> Edit {
        let Range { start, end } = range(statement);
        let ends_line = matches!(self.text[end..].chars().next(), None | Some('\n'));
        Edit::delete(if ends_line { self.text[..start].trim_end().len() } else { start }..end)
    }

    fn is_in_literal(&self, offset: usize) -> bool {
        let literals = &self.module.literals;
        let next = literals.partition_point(|it| it.end as usize <= offset);
        literals.get(next).is_some_and(|it| it.start as usize <= offset)
    }

    fn starts_with(&self, span: Span, character: char) -> bool {
        span.source_text(self.text).starts_with(character)
    }

    fn trimmed(&self, span: Span) -> Span {
        let code = span.source_text(self.text);
        Span::sized(span.end - code.trim_start().len() as u32, code.trim().len() as u32)
    }
}

fn range(span: Span) -> Range<usize> {
    span.start as usize..span.end as usize
}
