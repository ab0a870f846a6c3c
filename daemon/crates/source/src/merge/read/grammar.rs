//! What the script reader needs to know about each type of node.

use oxc_ast::AstKind;
use oxc_ast::ast::{
    ArrayExpressionElement, BindingPattern, Expression, ImportDeclarationSpecifier, PropertyKey,
};
use oxc_span::GetSpan;

use crate::merge::document::Bracket;

/// Whether it is an item of a list that has no commas.
pub(super) fn is_item(node: AstKind, parent: AstKind) -> bool {
    use AstKind::*;
    match parent {
        Program(_) | BlockStatement(_) | FunctionBody(_) | ClassBody(_) | TSModuleBlock(_) => true,
        JSXOpeningElement(_) => matches!(node, JSXAttribute(_) | JSXSpreadAttribute(_)),
        JSXElement(_) | JSXFragment(_) => {
            matches!(node, JSXElement(_) | JSXFragment(_) | JSXExpressionContainer(_))
        }
        _ => false,
    }
}

/// Whether it ends in a semicolon that may be left out.
pub(super) fn is_terminated(node: AstKind, parent: AstKind) -> bool {
    use AstKind::*;
    match node {
        VariableDeclaration(_) => {
            !matches!(parent, ForStatement(_) | ForInStatement(_) | ForOfStatement(_))
        }
        ExportDefaultDeclaration(export) => export.declaration.is_expression(),
        Function(function) => function.body.is_none(),
        ExpressionStatement(_) | Directive(_) | ReturnStatement(_) | ThrowStatement(_) => true,
        BreakStatement(_) | ContinueStatement(_) | DebuggerStatement(_) => true,
        DoWhileStatement(_) | ImportDeclaration(_) | ExportNamedDeclaration(_) => true,
        ExportFromDeclaration(_) | ExportAllDeclaration(_) | TSExportAssignment(_) => true,
        PropertyDefinition(_) | AccessorProperty(_) | TSTypeAliasDeclaration(_) => true,
        TSPropertySignature(_) | TSMethodSignature(_) | TSIndexSignature(_) => true,
        TSCallSignatureDeclaration(_) | TSConstructSignatureDeclaration(_) => true,
        TSImportEqualsDeclaration(_) => true,
        _ => false,
    }
}

/// Where its last item ends, if it is a list in which a comma may follow that item.
pub(super) fn last_item_end(node: AstKind) -> Option<u32> {
    fn end<T: GetSpan>(items: &[T]) -> Option<u32> {
        items.last().map(|item| item.span().end)
    }
    match node {
        AstKind::ArrayExpression(it) => match it.elements.last()? {
            ArrayExpressionElement::Elision(_) => None,
            last => Some(last.span().end),
        },
        AstKind::ObjectExpression(it) => end(&it.properties),
        AstKind::CallExpression(it) => end(&it.arguments),
        AstKind::NewExpression(it) => end(&it.arguments),
        AstKind::FormalParameters(it) if it.rest.is_none() => end(&it.items),
        AstKind::ObjectPattern(it) if it.rest.is_none() => end(&it.properties),
        AstKind::ObjectAssignmentTarget(it) if it.rest.is_none() => end(&it.properties),
        AstKind::ArrayPattern(it) if it.rest.is_none() => {
            Some(it.elements.last()?.as_ref()?.span().end)
        }
        AstKind::ArrayAssignmentTarget(it) if it.rest.is_none() => {
            Some(it.elements.last()?.as_ref()?.span().end)
        }
        AstKind::ImportDeclaration(it) => match it.specifiers.as_ref()?.last()? {
            ImportDeclarationSpecifier::ImportSpecifier(last) => Some(last.span.end),
            _ => None,
        },
        AstKind::ExportNamedDeclaration(it) => end(&it.specifiers),
        AstKind::ExportFromDeclaration(it) => end(&it.specifiers),
        AstKind::TSEnumBody(it) => end(&it.members),
        AstKind::TSTupleType(it) => end(&it.element_types),
        _ => None,
    }
}

/// Whether it is an arrow function's parameter list that could do without parentheses.
pub(super) fn is_only_parameter(node: AstKind, parent: AstKind) -> bool {
    let (AstKind::FormalParameters(list), AstKind::ArrowFunctionExpression(arrow)) = (node, parent)
    else {
        return false;
    };
    let [only] = list.items.as_slice() else { return false };
    matches!(&only.pattern, BindingPattern::BindingIdentifier(name) if name.span == only.span)
        && list.rest.is_none()
        && arrow.return_type.is_none()
        && arrow.type_parameters.is_none()
}

/// What the parentheses around `inner` are there for.
pub(super) fn wraps(inner: &Expression, parent: AstKind) -> Bracket {
    match (inner, parent) {
        (Expression::JSXElement(_) | Expression::JSXFragment(_), _)
        | (_, AstKind::ReturnStatement(_) | AstKind::ThrowStatement(_))
        | (Expression::ConditionalExpression(_), AstKind::ArrowFunctionExpression(_)) => {
            Bracket::Wrap
        }
        _ => Bracket::Call,
    }
}

/// A member's key, unless it is computed.
pub(super) fn plain_key<'a>(node: AstKind<'a>) -> Option<&'a PropertyKey<'a>> {
    let (key, computed) = match node {
        AstKind::ObjectProperty(it) => (&it.key, it.computed),
        AstKind::BindingProperty(it) => (&it.key, it.computed),
        AstKind::PropertyDefinition(it) => (&it.key, it.computed),
        AstKind::MethodDefinition(it) => (&it.key, it.computed),
        AstKind::TSPropertySignature(it) => (&it.key, it.computed),
        AstKind::TSMethodSignature(it) => (&it.key, it.computed),
        _ => return None,
    };
    (!computed).then_some(key)
}
