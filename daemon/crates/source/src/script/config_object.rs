//! Finds the object that a config file exports.

use oxc_ast::ast::{
    Expression, FunctionBody, ObjectExpression, ObjectPropertyKind, Program, Statement,
};

use serde_json::Value;

use super::syntax::{properties, range, variables};

/// How many variables, calls and functions may stand between the export and the object.
const MAX_HOPS: usize = 8;

/// The exported object as JSON, with null for each value that is computed. `None` if a spread may bring any key.
pub fn exported_literal(path: &str, source: &str) -> Option<Value> {
    crate::parse::parse(path, source, |program| object_literal(exported_object(program)?)).ok()?
}

fn object_literal(object: &ObjectExpression<'_>) -> Option<Value> {
    let entries = properties(object)
        .filter_map(|it| Some((it.key.static_name()?.into_owned(), literal(&it.value))));
    is_plain(object).then(|| entries.collect())
}

fn literal(value: &Expression<'_>) -> Value {
    match value.get_inner_expression() {
        Expression::BooleanLiteral(flag) => flag.value.into(),
        Expression::NumericLiteral(number) => number.value.to_string().parse().unwrap_or_default(),
        Expression::StringLiteral(text) => text.value.as_str().into(),
        Expression::ArrayExpression(list) => {
            list.elements.iter().filter_map(|it| it.as_expression()).map(literal).collect()
        }
        Expression::ObjectExpression(object) => object_literal(object).unwrap_or_default(),
        _ => Value::Null,
    }
}

/// That of `export default` or of `module.exports =`.
pub(super) fn exported_object<'p, 'a>(
    program: &'p Program<'a>,
) -> Option<&'p ObjectExpression<'a>> {
    let exported = program.body.iter().find_map(|statement| match statement {
        Statement::ExportDefaultDeclaration(export) => export.declaration.as_expression(),
        Statement::ExpressionStatement(statement) => match &statement.expression {
            Expression::AssignmentExpression(it)
                if &program.source_text[range(&it.left)] == "module.exports" =>
            {
                Some(&it.right)
            }
            _ => None,
        },
        _ => None,
    })?;
    match follow(program, exported)? {
        Expression::ObjectExpression(object) => Some(object),
        _ => None,
    }
}

/// Whether a new key can be added: it would hide one that a spread brings.
pub(super) fn is_plain(object: &ObjectExpression<'_>) -> bool {
    !object.properties.iter().any(|it| matches!(it, ObjectPropertyKind::SpreadProperty(_)))
}

/// The literal behind variables, `defineConfig` and a function with one way out.
pub(super) fn follow<'p, 'a>(
    program: &'p Program<'a>,
    mut value: &'p Expression<'a>,
) -> Option<&'p Expression<'a>> {
    for _ in 0..MAX_HOPS {
        value = match value.get_inner_expression() {
            Expression::Identifier(name) => variables(program)
                .find(|variable| variable.id.get_identifier_name() == Some(name.name))?
                .init
                .as_ref()?,
            Expression::CallExpression(call) if call.callee.is_specific_id("defineConfig") => {
                call.arguments.first()?.as_expression()?
            }
            Expression::ArrowFunctionExpression(arrow) => {
                arrow.get_expression().or_else(|| returned(arrow.get_function_body()?))?
            }
            Expression::FunctionExpression(function) => returned(function.body.as_ref()?)?,
            literal => return Some(literal),
        };
    }
    None
}

fn returned<'p, 'a>(body: &'p FunctionBody<'a>) -> Option<&'p Expression<'a>> {
    let (Statement::ReturnStatement(last), others) = body.statements.split_last()? else {
        return None;
    };
    let is_straight = others
        .iter()
        .all(|it| it.is_declaration() || matches!(it, Statement::ExpressionStatement(_)));
    last.argument.as_ref().filter(|_| is_straight)
}
