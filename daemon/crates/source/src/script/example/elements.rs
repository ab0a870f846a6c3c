//! The imported components that an example renders, and what it passes to them.

use std::collections::HashMap;

use oxc_ast::AstKind;
use oxc_ast::ast::{
    ImportDeclarationSpecifier, JSXAttributeItem, JSXAttributeValue, JSXElement, Program,
};
use oxc_ast_visit::Visit;
use oxc_span::Span;

use super::PATH;
use crate::edit;
use crate::parse::parse;
use crate::script::layout::delete_attribute;
use crate::script::syntax::{imports, range, specifiers};

#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Element {
    pub specifier: String,
    /// What its module exports it as, which may be `default`.
    pub name: String,
    pub attributes: Vec<Attribute>,
    pub has_spread: bool,
    pub has_children: bool,
}

#[derive(Debug, Clone)]
pub struct Attribute {
    pub name: String,
    /// Only a plain string.
    pub value: Option<String>,
    pub(super) span: Span,
}

/// In source order. Empty if `code` does not parse.
pub fn elements(code: &str) -> Vec<Element> {
    let read = |program: &Program<'_>| {
        let mut found = Vec::new();
        each_imported(program, |_, element| found.push(element));
        found
    };
    parse(PATH, code, read).unwrap_or_default()
}

/// `attributes` are from the [`elements`] of `code`.
pub fn without_attributes(code: &str, attributes: &[&Attribute]) -> String {
    edit::apply(code, attributes.iter().map(|it| delete_attribute(code, it.span)).collect())
}

/// Calls `visit` for each element whose tag is an import.
pub(super) fn each_imported<'a>(
    program: &Program<'a>,
    visit: impl FnMut(&JSXElement<'a>, Element),
) {
    let mut imported = HashMap::new();
    for import in imports(program) {
        for specifier in specifiers(import) {
            let name = match specifier {
                ImportDeclarationSpecifier::ImportSpecifier(it) => it.imported.name().as_str(),
                _ => "default",
            };
            imported.insert(specifier.local().name.as_str(), (import.source.value.as_str(), name));
        }
    }
    Finder { source: program.source_text, imported, visit }.visit_program(program);
}

struct Finder<'a, F> {
    source: &'a str,
    /// By local name: the specifier and the export.
    imported: HashMap<&'a str, (&'a str, &'a str)>,
    visit: F,
}

impl<'a, F: FnMut(&JSXElement<'a>, Element)> Visit<'a> for Finder<'a, F> {
    fn enter_node(&mut self, node: AstKind<'a>) {
        let AstKind::JSXElement(node) = node else { return };
        let opening = &node.opening_element;
        let Some((specifier, name)) = self.imported.get(&self.source[range(&opening.name)]) else {
            return;
        };
        let attributes = opening.attributes.iter().filter_map(|item| {
            let JSXAttributeItem::Attribute(attribute) = item else { return None };
            let value = match &attribute.value {
                Some(JSXAttributeValue::StringLiteral(text)) => Some(text.value.to_string()),
                _ => None,
            };
            let name = self.source[range(&attribute.name)].to_owned();
            Some(Attribute { name, value, span: attribute.span })
        });
        let attributes: Vec<Attribute> = attributes.collect();
        let element = Element {
            specifier: (*specifier).to_owned(),
            name: (*name).to_owned(),
            has_spread: attributes.len() < opening.attributes.len(),
            has_children: !node.children.is_empty(),
            attributes,
        };
        (self.visit)(node, element);
    }
}
