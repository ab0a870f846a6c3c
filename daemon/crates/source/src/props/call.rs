//! How a function is called, and what its own text shows of its result.

use oxc_ast::ast::{
    ArrowFunctionBody, ArrowFunctionExpression, Expression, Function, ObjectPropertyKind,
    Statement, TSTypeAnnotation,
};
use oxc_span::{GetSpan, Span};

use super::jsdoc::Text;
use super::value::fields;

pub(super) struct Call {
    /// With their brackets, but for the lone one of `x => …`.
    pub parameters: Span,
    pub result: Returned,
}

pub(super) enum Returned {
    Annotated(Span),
    /// What `useContext` gives for the context of this name.
    Context(String),
    /// An object literal: its keys, and the names that it spreads, each with `...`.
    Keys(Vec<String>),
    Primitive(&'static str),
    Unknown,
}

impl Call {
    pub(super) fn of_function(text: &Text, function: &Function) -> Self {
        let inferred = || Some(of_body(text, &function.body.as_ref()?.statements));
        let result = annotated(function.return_type.as_deref()).or_else(inferred);
        Self { parameters: function.params.span, result: result.unwrap_or(Returned::Unknown) }
    }

    pub(super) fn of_arrow(text: &Text, function: &ArrowFunctionExpression) -> Self {
        let inferred = || match &function.body {
            ArrowFunctionBody::FunctionBody(body) => Some(of_body(text, &body.statements)),
            body => Some(of_expression(text, body.as_expression()?)),
        };
        let result = annotated(function.return_type.as_deref()).or_else(inferred);
        Self { parameters: function.params.span, result: result.unwrap_or(Returned::Unknown) }
    }
}

fn annotated(annotation: Option<&TSTypeAnnotation>) -> Option<Returned> {
    Some(Returned::Annotated(annotation?.type_annotation.span()))
}

fn of_body(text: &Text, statements: &[Statement]) -> Returned {
    let Some(Statement::ReturnStatement(last)) = statements.last() else {
        return Returned::Unknown;
    };
    let Some(result) = &last.argument else { return Returned::Unknown };
    let variables = statements.iter().flat_map(|statement| match statement {
        Statement::VariableDeclaration(variables) => variables.declarations.as_slice(),
        _ => &[],
    });
    let held = variables
        .filter(|it| it.id.get_identifier_name().is_some_and(|name| result.is_specific_id(&name)))
        .find_map(|variable| variable.init.as_ref());
    of_expression(text, held.unwrap_or(result))
}

fn of_expression(text: &Text, expression: &Expression) -> Returned {
    match expression.get_inner_expression() {
        Expression::CallExpression(call) => {
            let callee = text.line(&call.callee);
            match (callee.trim_start_matches("React."), call.arguments.first()) {
                ("useContext" | "use", Some(context)) => Returned::Context(text.line(context)),
                ("twMerge" | "clsx" | "cn", _) => Returned::Primitive("string"),
                _ => Returned::Unknown,
            }
        }
        Expression::ObjectExpression(object) => {
            let spreads = object.properties.iter().filter_map(|property| {
                let ObjectPropertyKind::SpreadProperty(spread) = property else { return None };
                Some(format!("...{}", spread.argument.get_identifier_reference()?.name))
            });
            Returned::Keys(fields(object).map(|(key, _)| key).chain(spreads).collect())
        }
        Expression::UnaryExpression(it) if it.operator.is_not() => Returned::Primitive("boolean"),
        Expression::StringLiteral(_) | Expression::TemplateLiteral(_) => {
            Returned::Primitive("string")
        }
        _ => Returned::Unknown,
    }
}
