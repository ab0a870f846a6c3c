//! The names of a script's top-level statements, as reports give them.

use oxc_ast::ast::{
    AssignmentTarget, Declaration, ExportDefaultDeclarationKind, Expression, Statement,
};

/// What `statement` declares. `Button.displayName = …` counts as a part of `Button`.
pub(crate) fn name<'a>(statement: &Statement<'a>) -> Option<&'a str> {
    match statement {
        Statement::ExportDeclaration(export) => declared(&export.declaration),
        Statement::ExportDefaultDeclaration(export) => {
            let id = match &export.declaration {
                ExportDefaultDeclarationKind::FunctionDeclaration(function) => function.id.as_ref(),
                ExportDefaultDeclarationKind::ClassDeclaration(class) => class.id.as_ref(),
                _ => None,
            };
            Some(id.map_or("default", |id| id.name.as_str()))
        }
        Statement::ExpressionStatement(statement) => {
            if let Expression::AssignmentExpression(assignment) = &statement.expression
                && let AssignmentTarget::StaticMemberExpression(member) = &assignment.left
                && let Expression::Identifier(object) = &member.object
            {
                return Some(object.name.as_str());
            }
            None
        }
        _ => declared(statement.as_declaration()?),
    }
}

fn declared<'a>(declaration: &Declaration<'a>) -> Option<&'a str> {
    match declaration {
        Declaration::VariableDeclaration(variables) => {
            let names = variables.declarations.first()?.id.get_binding_identifiers();
            names.first().map(|id| id.name.as_str())
        }
        _ => declaration.id().map(|id| id.name.as_str()),
    }
}

/// `name`, cut to a length that fits a report. A registry may give a name any length.
pub(crate) fn shortened(name: &str) -> String {
    const LONGEST: usize = 80;
    match name.char_indices().nth(LONGEST) {
        Some((end, _)) => format!("{}…", &name[..end]),
        None => name.to_owned(),
    }
}
