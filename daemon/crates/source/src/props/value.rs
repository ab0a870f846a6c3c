//! What a top-level value is, as far as docs care.

use std::sync::Arc;

use oxc_ast::ast::{
    BindingPattern, CallExpression, Class, Expression, FormalParameters, Function,
    ObjectExpression, ObjectPropertyKind, TSType,
};

use super::Prop;
use super::call::Call;
use super::jsdoc::Text;
use super::shape::Shape;

/// A longer default is code, not metadata.
const MAX_DEFAULT_LENGTH: usize = 200;

pub(super) enum Value {
    /// A component or any other function.
    Component(Signature),
    /// `declare const x: Type`.
    Declared(Arc<Shape>),
    /// `createContext<Type>()`.
    Context(Arc<Shape>),
    /// The variants of a `cva` or `tv` call.
    Recipe(Vec<Prop>),
    /// Its keys, for `keyof typeof`, and its text, for a default that names it.
    Object { keys: Vec<String>, text: String },
    /// A literal, for a default that names a constant.
    Constant(String),
}

#[derive(Default)]
pub(super) struct Signature {
    pub props: Option<Arc<Shape>>,
    /// `Lib.Root` of `const Tabs = Lib.Root`: the value that this is another name for.
    pub alias_of: Option<String>,
    pub call: Option<Call>,
    /// The names that the parameter takes apart, each with its default.
    pub destructured: Vec<(String, Option<String>)>,
    /// `Object.assign(Root, { List })`: each key, and the local name that it holds.
    pub parts: Vec<(String, String)>,
}

impl Value {
    pub(super) fn of(text: &Text, expression: &Expression) -> Option<Self> {
        Some(match expression.get_inner_expression() {
            Expression::ArrowFunctionExpression(function) => Self::Component(Signature {
                call: Some(Call::of_arrow(text, function)),
                ..Signature::of(text, &function.params)
            }),
            Expression::FunctionExpression(function) => Self::of_function(text, function),
            Expression::CallExpression(call) => return Self::of_call(text, call),
            other @ Expression::ObjectExpression(object) => Self::Object {
                keys: fields(object).map(|(key, _)| key).collect(),
                text: written(text, other),
            },
            other @ (Expression::Identifier(_) | Expression::StaticMemberExpression(_)) => {
                Self::Component(Signature {
                    alias_of: Some(text.line(other)),
                    ..Signature::default()
                })
            }
            other @ (Expression::ArrayExpression(_) | Expression::UnaryExpression(_)) => {
                Self::Constant(written(text, other))
            }
            other if other.is_literal() => Self::Constant(written(text, other)),
            _ => return None,
        })
    }

    pub(super) fn of_function(text: &Text, function: &Function) -> Self {
        let call = Some(Call::of_function(text, function));
        Self::Component(Signature { call, ..Signature::of(text, &function.params) })
    }

    fn of_call(text: &Text, call: &CallExpression) -> Option<Self> {
        let argument =
            |index: usize| Some(call.arguments.get(index)?.as_expression()?.get_inner_expression());
        let type_argument =
            |index: usize| Some(Shape::of(text, call.type_arguments.as_ref()?.params.get(index)?));
        let callee = text.line(&call.callee);
        let wrapped = |props: Option<Arc<Shape>>| match Self::of(text, argument(0)?)? {
            Self::Component(inner) => Some(Signature { props: props.or(inner.props), ..inner }),
            _ => None,
        };
        Some(match callee.strip_prefix("React.").unwrap_or(&callee) {
            "forwardRef" => Self::Component(wrapped(type_argument(1))?),
            "memo" => Self::Component(wrapped(type_argument(0))?),
            "createContext" => Self::Context(type_argument(0)?),
            "Object.assign" => {
                let parts = fields(as_object(argument(1)?)?)
                    .map(|(key, value)| (key, text.line(value)))
                    .collect();
                Self::Component(Signature { parts, ..wrapped(None)? })
            }
            "Object.freeze" => {
                Self::of(text, argument(0)?).unwrap_or(Self::Constant(written(text, argument(0)?)))
            }
            "cva" => Self::Recipe(
                argument(1)
                    .or(argument(0))
                    .map(|config| variants(text, config))
                    .unwrap_or_default(),
            ),
            "tv" => Self::Recipe(variants(text, argument(0)?)),
            _ => return None,
        })
    }

    /// `const X: React.FC<Props> = …` says what the function leaves out.
    pub(super) fn annotated(self, text: &Text, annotation: &TSType) -> Self {
        let (Self::Component(_), TSType::TSTypeReference(reference)) = (&self, annotation) else {
            return self;
        };
        let argument =
            reference.type_arguments.as_ref().and_then(|arguments| arguments.params.first());
        match (self, argument) {
            (Self::Component(signature), Some(props)) => {
                Self::Component(Signature { props: Some(Shape::of(text, props)), ..signature })
            }
            (value, _) => value,
        }
    }

    pub(super) fn of_class(text: &Text, class: &Class) -> Option<Self> {
        let heritage = class
            .heritage
            .as_ref()
            .filter(|heritage| text.line(&heritage.expression).ends_with("Component"))?;
        let props = heritage.type_arguments.as_ref().and_then(|arguments| arguments.params.first());
        Some(Self::Component(Signature {
            props: props.map(|props| Shape::of(text, props)),
            ..Signature::default()
        }))
    }
}

impl Signature {
    pub(super) fn of(text: &Text, parameters: &FormalParameters) -> Self {
        let Some(parameter) = parameters.items.first() else { return Self::default() };
        let props = parameter
            .type_annotation
            .as_ref()
            .map(|annotation| Shape::of(text, &annotation.type_annotation));
        Self { props, destructured: destructured(text, &parameter.pattern), ..Self::default() }
    }
}

fn destructured(text: &Text, pattern: &BindingPattern) -> Vec<(String, Option<String>)> {
    let BindingPattern::ObjectPattern(object) = pattern else { return Vec::new() };
    let names = object.properties.iter().filter_map(|property| {
        let default = match &property.value {
            BindingPattern::AssignmentPattern(assignment) => Some(written(text, &assignment.right)),
            _ => None,
        };
        Some((property.key.static_name()?.into_owned(), default))
    });
    names.collect()
}

fn written(text: &Text, expression: &Expression) -> String {
    let mut value = match expression {
        Expression::StringLiteral(string) => string.value.to_string(),
        other => text.line(other),
    };
    if value.len() > MAX_DEFAULT_LENGTH {
        value.truncate(value.floor_char_boundary(MAX_DEFAULT_LENGTH));
        value.push('…');
    }
    value
}

fn variants(text: &Text, config: &Expression) -> Vec<Prop> {
    let section = |name: &str| {
        fields(as_object(config)?).find(|(key, _)| key == name).and_then(|(_, it)| as_object(it))
    };
    let defaults: Vec<_> = section("defaultVariants").into_iter().flat_map(fields).collect();
    let props = section("variants").into_iter().flat_map(fields).map(|(name, choices)| {
        let variants: Vec<String> =
            as_object(choices).into_iter().flat_map(fields).map(|(key, _)| key).collect();
        let default_value =
            defaults.iter().find(|(key, _)| *key == name).map(|(_, value)| written(text, value));
        Prop {
            name,
            type_text: union_of(&variants),
            is_optional: true,
            default_value,
            variants,
            ..Prop::default()
        }
    });
    props.collect()
}

/// The type whose values are these object keys.
pub(super) fn union_of(keys: &[String]) -> String {
    let mut members: Vec<String> = Vec::new();
    for key in keys {
        members.push(match key.as_str() {
            "true" | "false" => "boolean".to_owned(),
            _ if key.parse::<u32>().is_ok() => key.clone(),
            _ => serde_json::Value::from(key.as_str()).to_string(),
        });
    }
    members.dedup();
    if members.is_empty() { "string".to_owned() } else { members.join(" | ") }
}

fn as_object<'a, 'b>(expression: &'b Expression<'a>) -> Option<&'b ObjectExpression<'a>> {
    let Expression::ObjectExpression(object) = expression.get_inner_expression() else {
        return None;
    };
    Some(object)
}

pub(super) fn fields<'a, 'b>(
    object: &'b ObjectExpression<'a>,
) -> impl Iterator<Item = (String, &'b Expression<'a>)> {
    object.properties.iter().filter_map(|property| {
        let ObjectPropertyKind::ObjectProperty(property) = property else { return None };
        Some((property.key.static_name()?.into_owned(), &property.value))
    })
}
