//! Where a file uses a name, for the passes that give an import another name.

use std::ops::Range;

use oxc_ast::AstKind;
use oxc_ast::ast::Program;
use oxc_ast_visit::Visit;

use super::syntax::{attribute, range};

pub(super) struct Reference {
    pub range: Range<usize>,
    pub place: Place,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Place {
    /// `<Name />`
    LoneTag {
        has_stroke_width: bool,
    },
    /// `<Name>`, `</Name>` or `icon={Name}`
    OtherJsx,
    Code,
}

/// The uses of the imported `name`. `None` where another text in their place could mean something
/// else: the name is bound twice, exported, or a shorthand property.
pub(super) fn references(program: &Program<'_>, name: &str) -> Option<Vec<Reference>> {
    let mut finder =
        Finder { name, parents: Vec::new(), found: Vec::new(), bindings: 0, is_also_a_key: false };
    finder.visit_program(program);
    (finder.bindings == 1 && !finder.is_also_a_key).then_some(finder.found)
}

struct Finder<'n, 'a> {
    name: &'n str,
    parents: Vec<AstKind<'a>>,
    found: Vec<Reference>,
    bindings: usize,
    is_also_a_key: bool,
}

impl<'a> Visit<'a> for Finder<'_, 'a> {
    fn enter_node(&mut self, node: AstKind<'a>) {
        match node {
            AstKind::BindingIdentifier(id) if id.name == self.name => self.bindings += 1,
            AstKind::IdentifierReference(id) if id.name == self.name => {
                self.is_also_a_key |= match self.parents.last() {
                    Some(AstKind::ObjectProperty(property)) => property.shorthand,
                    parent => matches!(parent, Some(AstKind::ExportSpecifier(_))),
                };
                let place = match self.parents.as_slice() {
                    [.., AstKind::JSXElement(element), AstKind::JSXOpeningElement(tag)]
                        if element.closing_element.is_none() =>
                    {
                        Place::LoneTag { has_stroke_width: attribute(tag, "strokeWidth").is_some() }
                    }
                    [.., AstKind::JSXOpeningElement(_) | AstKind::JSXClosingElement(_)]
                    | [.., AstKind::JSXAttribute(_), AstKind::JSXExpressionContainer(_)] => {
                        Place::OtherJsx
                    }
                    _ => Place::Code,
                };
                self.found.push(Reference { range: range(id), place });
            }
            _ => {}
        }
        self.parents.push(node);
    }

    fn leave_node(&mut self, _: AstKind<'a>) {
        self.parents.pop();
    }
}
