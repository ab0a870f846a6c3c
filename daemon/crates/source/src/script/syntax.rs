//! Small questions about a tree that several passes ask.

use std::collections::HashSet;
use std::ops::Range;

use oxc_ast::AstKind;
use oxc_ast::ast::{
    BindingIdentifier, Declaration, Expression, IdentifierReference, ImportDeclaration,
    ImportDeclarationSpecifier, JSXAttribute, JSXAttributeItem, JSXOpeningElement,
    ObjectExpression, ObjectProperty, ObjectPropertyKind, Program, Statement, VariableDeclarator,
};
use oxc_ast_visit::Visit;
use oxc_span::{GetSpan, Span};

use crate::text::indent_at;

pub(super) fn start(node: &impl GetSpan) -> usize {
    node.span().start as usize
}

pub(super) fn end(node: &impl GetSpan) -> usize {
    node.span().end as usize
}

pub(super) fn range(node: &impl GetSpan) -> Range<usize> {
    start(node)..end(node)
}

/// The range of a string literal without its quotes.
pub(super) fn inside(literal: Span) -> Range<usize> {
    start(&literal) + 1..end(&literal) - 1
}

/// `text` as it must be written between two `quote`s.
pub(super) fn escape(text: &str, quote: char) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '\n' => escaped.push_str("\\n"),
            '\r' => escaped.push_str("\\r"),
            _ if character == '\\' || character == quote || (quote, character) == ('`', '$') => {
                escaped.extend(['\\', character]);
            }
            _ => escaped.push(character),
        }
    }
    escaped
}

pub(super) fn is_identifier(name: &str) -> bool {
    oxc_syntax::identifier::is_identifier_name(name)
}

/// The quotes and semicolons of a file, for the code that is added to it.
#[derive(Clone, Copy)]
pub(super) struct Style {
    quote: char,
    pub semicolon: &'static str,
}

impl Style {
    pub(super) fn of(program: &Program<'_>) -> Self {
        let source = program.source_text;
        let first_import = imports(program).next();
        let single = match first_import {
            Some(import) => source[start(&import.source)..].starts_with('\''),
            None => source.matches('\'').count() > source.matches('"').count(),
        };
        let semicolons = match first_import {
            Some(import) => source[range(import)].ends_with(';'),
            None => source.lines().any(|line| line.ends_with(';')),
        };
        Self {
            quote: if single { '\'' } else { '"' },
            semicolon: if semicolons { ";" } else { "" },
        }
    }

    pub(super) fn string(self, text: &str) -> String {
        format!("{0}{1}{0}", self.quote, escape(text, self.quote))
    }

    pub(super) fn import(self, names: &str, module: &str) -> String {
        format!("import {{ {names} }} from {}{}", self.string(module), self.semicolon)
    }
}

/// One level of indentation, as the file's first indented line of code has it.
pub(super) fn indent_unit(source: &str) -> &str {
    let code =
        source.lines().filter(|line| !matches!(line.trim().chars().next(), None | Some('*')));
    code.map(|line| indent_at(line, 0)).find(|indent| !indent.is_empty()).unwrap_or("  ")
}

pub(super) fn imports<'p, 'a>(
    program: &'p Program<'a>,
) -> impl Iterator<Item = &'p ImportDeclaration<'a>> {
    program.body.iter().filter_map(|statement| match statement {
        Statement::ImportDeclaration(import) => Some(&**import),
        _ => None,
    })
}

pub(super) fn specifiers<'p, 'a>(
    import: &'p ImportDeclaration<'a>,
) -> &'p [ImportDeclarationSpecifier<'a>] {
    import.specifiers.as_ref().map_or(&[], |specifiers| specifiers.as_slice())
}

/// The local name under which `name` is imported from one of `modules`.
pub(super) fn imported_as<'a>(
    program: &Program<'a>,
    name: &str,
    modules: &[&str],
) -> Option<&'a str> {
    imports(program)
        .filter(|import| modules.contains(&import.source.value.as_str()))
        .flat_map(specifiers)
        .find_map(|specifier| match specifier {
            ImportDeclarationSpecifier::ImportSpecifier(named) if named.imported.name() == name => {
                Some(named.local.name.as_str())
            }
            _ => None,
        })
}

/// The top-level declarations, exported or not.
pub(super) fn declarations<'p, 'a>(
    program: &'p Program<'a>,
) -> impl Iterator<Item = &'p Declaration<'a>> {
    program.body.iter().filter_map(|statement| match statement {
        Statement::ExportDeclaration(export) => Some(&export.declaration),
        _ => statement.as_declaration(),
    })
}

pub(super) fn variables<'p, 'a>(
    program: &'p Program<'a>,
) -> impl Iterator<Item = &'p VariableDeclarator<'a>> {
    declarations(program).flat_map(|declaration| match declaration {
        Declaration::VariableDeclaration(variables) => variables.declarations.as_slice(),
        _ => &[],
    })
}

pub(crate) fn declared_names<'a>(declaration: &Declaration<'a>) -> Vec<&'a str> {
    match declaration {
        Declaration::VariableDeclaration(variables) => (variables.declarations.iter())
            .flat_map(|variable| variable.id.get_binding_identifiers())
            .map(|id| id.name.as_str())
            .collect(),
        _ => declaration.id().map(|id| id.name.as_str()).into_iter().collect(),
    }
}

/// Every name that the file binds or uses, in any scope.
#[derive(Default)]
pub(super) struct Names<'a> {
    pub bound: HashSet<&'a str>,
    pub used: HashSet<&'a str>,
}

impl<'a> Names<'a> {
    pub(super) fn of(program: &Program<'a>) -> Self {
        let mut names = Self::default();
        names.visit_program(program);
        names
    }

    /// `name`, with a number if the file has taken it.
    pub(super) fn free(&self, name: &str) -> String {
        let mut candidate = name.to_owned();
        let mut number = 1;
        while self.bound.contains(candidate.as_str()) {
            number += 1;
            candidate = format!("{name}{number}");
        }
        candidate
    }
}

impl<'a> Visit<'a> for Names<'a> {
    fn visit_binding_identifier(&mut self, id: &BindingIdentifier<'a>) {
        self.bound.insert(id.name.as_str());
    }

    fn visit_identifier_reference(&mut self, id: &IdentifierReference<'a>) {
        self.used.insert(id.name.as_str());
    }
}

/// `name` or `name as local`, as an import writes it.
pub(super) fn aliased(name: &str, local: &str) -> String {
    if name == local { name.to_owned() } else { format!("{name} as {local}") }
}

pub(super) fn properties<'p, 'a>(
    object: &'p ObjectExpression<'a>,
) -> impl DoubleEndedIterator<Item = &'p ObjectProperty<'a>> {
    object.properties.iter().filter_map(ObjectPropertyKind::as_property)
}

pub(super) fn property<'p, 'a>(
    object: &'p ObjectExpression<'a>,
    name: &str,
) -> Option<&'p Expression<'a>> {
    let found = properties(object).rfind(|property| property.key.is_specific_static_name(name));
    found.map(|property| property.value.get_inner_expression())
}

pub(super) fn attribute<'p, 'a>(
    element: &'p JSXOpeningElement<'a>,
    name: &str,
) -> Option<&'p JSXAttribute<'a>> {
    let mut attributes = element.attributes.iter().filter_map(JSXAttributeItem::as_attribute);
    attributes.find(|attribute| attribute.is_identifier(name))
}

/// Calls `each` with every opening tag called `name`, and whether it closes itself.
pub(super) fn each_tag(
    program: &Program<'_>,
    name: &str,
    each: impl FnMut(&JSXOpeningElement<'_>, bool),
) {
    struct Tags<'s, F>(&'s str, &'s str, F);
    impl<'a, F: FnMut(&JSXOpeningElement<'_>, bool)> Visit<'a> for Tags<'_, F> {
        fn enter_node(&mut self, node: AstKind<'a>) {
            let Self(source, name, each) = self;
            if let AstKind::JSXElement(element) = node
                && &source[range(&element.opening_element.name)] == *name
            {
                each(&element.opening_element, element.closing_element.is_none());
            }
        }
    }
    Tags(program.source_text, name, each).visit_program(program);
}
