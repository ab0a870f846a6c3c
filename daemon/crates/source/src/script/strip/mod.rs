//! `tsx: false`: deletes the TypeScript from a file and leaves the rest as it was written.

mod class;
mod enums;
mod modules;

use std::collections::HashSet;
use std::ops::Range;

use oxc_ast::AstKind;
use oxc_ast::ast::{
    Class, Declaration, ExportDefaultDeclarationKind, Expression, FormalParameter, Program,
    Statement, TSNamespaceDeclarationBody, TSThisParameter, TSType, TSTypeAnnotation,
    TSTypeParameterDeclaration, TSTypeParameterInstantiation,
};
use oxc_ast_visit::{Visit, walk};
use oxc_span::{GetSpan, Span};

use super::layout::{
    after_space, after_trivia, before_space, close_gaps, delete_lines, opens_line,
};
use super::syntax::{Style, end, range, start};
use crate::edit::{self, Edit};
use crate::parse::parse;

/// The name of the file once its types are gone. Declaration files have nothing else, and stay.
pub fn javascript_path(path: &str) -> String {
    let renames = [(".tsx", ".jsx"), (".ts", ".js"), (".mts", ".mjs"), (".cts", ".cjs")];
    let renamed = renames.iter().find_map(|(old, new)| {
        let stem = path.strip_suffix(old).filter(|stem| !stem.ends_with(".d"))?;
        Some(format!("{stem}{new}"))
    });
    renamed.unwrap_or_else(|| path.to_owned())
}

/// Fails with the reason why the file cannot become JavaScript. `source` has LF line ends.
pub(super) fn strip_types(path: &str, source: &str) -> Result<String, String> {
    let edits = parse(path, source, |program| {
        let mut stripper = Stripper::new(program);
        stripper.visit_program(program);
        stripper.prune_imports_and_exports();
        let Stripper { mut edits, lines, unsupported, .. } = stripper;
        edits.extend(close_gaps(source, lines));
        unsupported.map_or(Ok(edits), |what| Err(format!("JavaScript has no {what}")))
    });
    let javascript = edit::apply(source, edits.map_err(|error| error.to_string())??);
    match parse("stripped.jsx", &javascript, |_| ()) {
        Ok(()) => Ok(javascript),
        Err(error) => Err(format!("its types cannot be removed cleanly ({error})")),
    }
}

struct Stripper<'p, 'a> {
    program: &'p Program<'a>,
    source: &'a str,
    style: Style,
    edits: Vec<Edit>,
    /// Deleted statements and members, with their lines.
    lines: Vec<Range<usize>>,
    /// The names that running code refers to.
    used: HashSet<&'a str>,
    unsupported: Option<&'static str>,
}

impl<'p, 'a> Stripper<'p, 'a> {
    fn new(program: &'p Program<'a>) -> Self {
        let (edits, lines, used) = Default::default();
        let source = program.source_text;
        let style = Style::of(program);
        Self { program, source, style, edits, lines, used, unsupported: None }
    }

    fn delete(&mut self, range: Range<usize>) {
        self.edits.push(Edit::delete(range));
    }

    /// Deletes a statement or member, with the comments that describe it.
    fn remove(&mut self, node: Span) {
        let source = self.source;
        let Range { start: mut from, end: mut to } = range(&node);
        let comments = &self.program.comments;
        let above = comments.partition_point(|comment| comment.span.end <= node.start);
        let is_header = |offset| self.program.body.first().is_some_and(|it| offset < start(it));
        for comment in comments[..above].iter().rev() {
            let gap = &source[end(&comment.span)..from];
            let is_attached = gap.trim().is_empty() && gap.matches('\n').count() < 2;
            let comment_start = start(&comment.span);
            if !is_attached
                || !opens_line(source, comment_start)
                || comment.is_legal()
                || is_header(comment_start)
            {
                break;
            }
            from = comment_start;
        }
        // In a file without semicolons, the one that guards `;(next)` ends this statement.
        let next = &source[after_space(source, to)..];
        if source[..to].ends_with(';')
            && opens_line(source, to - 1)
            && next.starts_with(['(', '[', '`', '+', '-', '/'])
        {
            to = before_space(source, to - 1);
        }
        self.lines.push(delete_lines(source, from..to));
    }

    fn remove_import_or_export(&mut self, node: Span) {
        self.lines.push(delete_lines(self.source, range(&node)));
    }

    /// Deletes a `?` or `!` that follows a name.
    fn delete_mark(&mut self, name_end: usize) {
        let mark = after_trivia(self.source, name_end);
        if self.source[mark..].starts_with(['?', '!']) {
            self.delete(mark..mark + 1);
        }
    }

    /// `(value as T).key` needs no brackets once the cast is gone.
    fn unwrap_cast(&mut self, brackets: Span, inner: &Expression<'_>) {
        let is_cast = !std::ptr::eq(inner, inner.get_inner_expression());
        let is_tight = start(&brackets) + 1 == start(inner) && end(inner) + 1 == end(&brackets);
        let before = &self.source[..start(&brackets)];
        let is_atom = match inner.get_inner_expression() {
            Expression::Identifier(_) | Expression::ThisExpression(_) => true,
            Expression::CallExpression(_)
            | Expression::StaticMemberExpression(_)
            | Expression::ComputedMemberExpression(_) => {
                let first = &self.source[start(inner)..];
                !before.trim_end().ends_with("new")
                    && !["{", "function", "class", "async"].iter().any(|it| first.starts_with(it))
            }
            _ => false,
        };
        let touches_word = before.ends_with(char::is_alphanumeric)
            || self.source[end(&brackets)..].starts_with(char::is_alphanumeric);
        if is_cast && is_tight && is_atom && !touches_word {
            self.delete(start(&brackets)..start(inner));
            self.delete(end(inner)..end(&brackets));
        }
    }
}

/// Whether a declaration leaves nothing behind at run time.
fn is_erased(declaration: &Declaration<'_>) -> bool {
    fn has_only_types(body: &TSNamespaceDeclarationBody<'_>) -> bool {
        match body {
            TSNamespaceDeclarationBody::TSNamespaceDeclaration(it) => has_only_types(&it.body),
            TSNamespaceDeclarationBody::TSModuleBlock(it) => {
                it.body.iter().all(is_erased_statement)
            }
        }
    }
    match declaration {
        Declaration::FunctionDeclaration(function) => function.body.is_none(),
        Declaration::TSNamespaceDeclaration(it) => it.declare || has_only_types(&it.body),
        Declaration::TSImportEqualsDeclaration(import) => import.import_kind.is_type(),
        Declaration::VariableDeclaration(_)
        | Declaration::ClassDeclaration(_)
        | Declaration::TSEnumDeclaration(_) => declaration.declare(),
        _ => true,
    }
}

fn is_erased_statement(statement: &Statement<'_>) -> bool {
    match statement {
        Statement::ExportDeclaration(export) => is_erased(&export.declaration),
        Statement::ExportDefaultDeclaration(export) => match &export.declaration {
            ExportDefaultDeclarationKind::FunctionDeclaration(function) => function.body.is_none(),
            other => matches!(other, ExportDefaultDeclarationKind::TSInterfaceDeclaration(_)),
        },
        Statement::TSNamespaceExportDeclaration(_) => true,
        _ => statement.as_declaration().is_some_and(is_erased),
    }
}

impl<'a> Visit<'a> for Stripper<'_, 'a> {
    fn visit_statement(&mut self, statement: &Statement<'a>) {
        match statement {
            _ if is_erased_statement(statement) => self.remove(statement.span()),
            // These are settled once it is known which names are used.
            Statement::ImportDeclaration(_)
            | Statement::ExportNamedDeclaration(_)
            | Statement::ExportFromDeclaration(_) => {}
            _ => walk::walk_statement(self, statement),
        }
    }

    fn visit_class(&mut self, class: &Class<'a>) {
        self.class(class);
    }

    fn visit_ts_type(&mut self, _: &TSType<'a>) {}

    fn visit_ts_type_annotation(&mut self, annotation: &TSTypeAnnotation<'a>) {
        let from = self.source[..start(annotation)].trim_end_matches(' ').len();
        self.delete(from..end(annotation));
    }

    fn visit_ts_type_parameter_declaration(&mut self, it: &TSTypeParameterDeclaration<'a>) {
        // `return <T,>\n(x) => x` must not become a bare `return`.
        self.delete(
            start(it)..if self.source[after_space(self.source, end(it))..].starts_with('(') {
                after_space(self.source, end(it))
            } else {
                end(it)
            },
        );
    }

    fn visit_ts_type_parameter_instantiation(&mut self, it: &TSTypeParameterInstantiation<'a>) {
        self.delete(range(it));
    }

    fn visit_ts_this_parameter(&mut self, this: &TSThisParameter<'a>) {
        let next = after_trivia(self.source, end(this));
        let has_comma = self.source[next..].starts_with(',');
        self.delete(
            start(this)..if has_comma { after_space(self.source, next + 1) } else { end(this) },
        );
    }

    fn enter_node(&mut self, node: AstKind<'a>) {
        match node {
            AstKind::IdentifierReference(id) => {
                self.used.insert(id.name.as_str());
            }
            // The classic JSX runtime needs `React` in scope.
            AstKind::JSXElement(_) | AstKind::JSXFragment(_) => {
                self.used.insert("React");
            }
            AstKind::TSAsExpression(cast) => self.delete(end(&cast.expression)..end(cast)),
            AstKind::TSSatisfiesExpression(cast) => self.delete(end(&cast.expression)..end(cast)),
            AstKind::TSNonNullExpression(cast) => self.delete(end(cast) - 1..end(cast)),
            AstKind::TSTypeAssertion(cast) => {
                let is_object = self.source[start(&cast.expression)..].starts_with('{');
                let (open, close) = if is_object { ("(", ")") } else { ("", "") };
                self.edits.push(Edit::replace(start(cast)..start(&cast.expression), open));
                self.edits.push(Edit::insert(end(cast), close));
            }
            AstKind::ParenthesizedExpression(it) => self.unwrap_cast(it.span, &it.expression),
            AstKind::FormalParameter(parameter) => self.parameter(parameter),
            AstKind::VariableDeclarator(it) if it.definite => self.delete_mark(end(&it.id)),
            AstKind::TSEnumDeclaration(declaration) => self.convert_enum(declaration),
            AstKind::TSNamespaceDeclaration(_) => self.unsupported = Some("`namespace`"),
            AstKind::TSImportEqualsDeclaration(_) => self.unsupported = Some("`import … =`"),
            AstKind::TSExportAssignment(_) => self.unsupported = Some("`export =`"),
            _ => {}
        }
    }
}

impl Stripper<'_, '_> {
    fn parameter(&mut self, parameter: &FormalParameter<'_>) {
        if parameter.optional {
            self.delete_mark(end(&parameter.pattern));
        }
        if parameter.has_modifier() {
            let from = parameter.decorators.last().map_or(start(parameter), end);
            self.delete_modifiers(from..start(&parameter.pattern));
        }
    }
}
