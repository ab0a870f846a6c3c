//! The names of a script's top-level statements, as reports give them.

use oxc_ast::ast::{ExportDefaultDeclarationKind, Expression, Statement};

use crate::script::syntax::declared_names;

/// What `statement` declares. `Button.displayName = …` counts as a part of `Button`.
pub(crate) fn name<'a>(statement: &Statement<'a>) -> Option<&'a str> {
    match statement {
        Statement::ExportDeclaration(export) => {
            declared_names(&export.declaration).first().copied()
        }
        Statement::ExportDefaultDeclaration(export) => {
            let id = match &export.declaration {
                ExportDefaultDeclarationKind::FunctionDeclaration(function) => function.id.as_ref(),
                ExportDefaultDeclarationKind::ClassDeclaration(class) => class.id.as_ref(),
                _ => None,
            };
            Some(id.map_or("default", |id| id.name.as_str()))
        }
        Statement::ExpressionStatement(statement) => {
            let Expression::AssignmentExpression(assignment) = &statement.expression else {
                return None;
            };
            let object = assignment.left.as_member_expression()?.object();
            Some(object.get_identifier_reference()?.name.as_str())
        }
        _ => declared_names(statement.as_declaration()?).first().copied(),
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
