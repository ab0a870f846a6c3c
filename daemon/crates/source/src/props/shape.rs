//! A type, as far as it can be followed without a type checker.

use std::sync::Arc;

use oxc_ast::ast::{
    FormalParameters, TSInterfaceHeritage, TSLiteral, TSMappedType, TSMappedTypeModifierOperator,
    TSSignature, TSType, TSTypeOperatorOperator, TSTypeParameterInstantiation,
};
use oxc_span::{GetSpan, Span};

use super::jsdoc::Text;

pub(super) struct Shape {
    /// Where its module writes it.
    pub span: Span,
    pub kind: Kind,
}

pub(super) enum Kind {
    /// With its call signature, if it has one.
    Object(Vec<Member>, Option<Arc<Shape>>),
    Intersection(Vec<Arc<Shape>>),
    Union(Vec<Arc<Shape>>),
    /// Both branches, since the condition is not decided.
    Conditional(Vec<Arc<Shape>>),
    Tuple(Vec<Arc<Shape>>),
    Named(Named),
    /// `typeof name`
    Query(String),
    /// With the type of its first parameter.
    Function(Option<Arc<Shape>>),
    /// A string, with its quotes.
    Literal(String),
    KeyOf(Arc<Shape>),
    /// `Object[Index]`
    Indexed(Arc<Shape>, Arc<Shape>),
    Mapped(Mapped),
    /// `never` or `undefined`.
    Nothing,
    Other,
}

pub(super) struct Named {
    /// The specifier of `import("…").Name`.
    pub module: Option<String>,
    pub name: String,
    pub arguments: Vec<Arc<Shape>>,
}

/// `{ [key in Keys]: Value }`
pub(super) struct Mapped {
    pub key: String,
    pub keys: Arc<Shape>,
    pub value: Option<Arc<Shape>>,
    /// What a `?` or a `-?` makes of each member.
    pub is_optional: Option<bool>,
}

pub(super) struct Member {
    pub name: String,
    /// Finds its comment.
    pub start: u32,
    pub is_optional: bool,
    pub value: MemberType,
}

pub(super) enum MemberType {
    Shape(Arc<Shape>),
    /// A method, as the type of a function.
    Text(String),
}

impl Shape {
    pub(super) fn of(text: &Text, node: &TSType) -> Arc<Self> {
        let of = |node| Self::of(text, node);
        let kind = match node {
            TSType::TSTypeLiteral(it) => return Self::object(text, it.span, &it.members),
            TSType::TSParenthesizedType(inner) => return of(&inner.type_annotation),
            TSType::TSIntersectionType(it) => Kind::Intersection(it.types.iter().map(of).collect()),
            TSType::TSUnionType(it) => Kind::Union(it.types.iter().map(of).collect()),
            TSType::TSConditionalType(it) => {
                Kind::Conditional(vec![of(&it.true_type), of(&it.false_type)])
            }
            TSType::TSTupleType(it) => Kind::Tuple(
                it.element_types.iter().filter_map(|it| it.as_ts_type()).map(of).collect(),
            ),
            TSType::TSTypeReference(it) => {
                Kind::Named(Named::of(text, &it.type_name, it.type_arguments.as_deref()))
            }
            TSType::TSImportType(it) => it.qualifier.as_ref().map_or(Kind::Other, |name| {
                let module = Some(it.source.value.to_string());
                Kind::Named(Named { module, ..Named::of(text, name, it.type_arguments.as_deref()) })
            }),
            TSType::TSTypeQuery(query) => Kind::Query(text.line(&query.expr_name)),
            TSType::TSFunctionType(function) => function_of(text, &function.params),
            TSType::TSLiteralType(it) if matches!(it.literal, TSLiteral::StringLiteral(_)) => {
                Kind::Literal(text.line(node))
            }
            TSType::TSTypeOperatorType(it) if it.operator == TSTypeOperatorOperator::Keyof => {
                Kind::KeyOf(of(&it.type_annotation))
            }
            TSType::TSTypeOperatorType(it)
                if matches!(it.type_annotation, TSType::TSTupleType(_)) =>
            {
                return of(&it.type_annotation);
            }
            TSType::TSIndexedAccessType(it) => {
                Kind::Indexed(of(&it.object_type), of(&it.index_type))
            }
            TSType::TSMappedType(mapped) => Kind::Mapped(Mapped::of(text, mapped)),
            TSType::TSNeverKeyword(_) | TSType::TSUndefinedKeyword(_) => Kind::Nothing,
            _ => Kind::Other,
        };
        Arc::new(Self { span: node.span(), kind })
    }

    /// What an interface extends.
    pub(super) fn parent(text: &Text, parent: &TSInterfaceHeritage) -> Arc<Self> {
        let named = Named::of(text, &parent.type_name, parent.type_arguments.as_deref());
        Arc::new(Self { span: parent.span, kind: Kind::Named(named) })
    }

    pub(super) fn object(text: &Text, span: Span, signatures: &[TSSignature]) -> Arc<Self> {
        let call = signatures.iter().find_map(|signature| {
            let TSSignature::TSCallSignatureDeclaration(call) = signature else { return None };
            Some(Arc::new(Self { span: call.span, kind: function_of(text, &call.params) }))
        });
        let members = signatures.iter().filter_map(|signature| member(text, signature)).collect();
        Arc::new(Self { span, kind: Kind::Object(members, call) })
    }
}

impl Named {
    fn of(
        text: &Text,
        name: &impl GetSpan,
        arguments: Option<&TSTypeParameterInstantiation>,
    ) -> Self {
        let arguments = arguments.into_iter().flat_map(|it| &it.params);
        let arguments = arguments.map(|argument| Shape::of(text, argument)).collect();
        Self { module: None, name: text.line(name), arguments }
    }
}

impl Mapped {
    fn of(text: &Text, mapped: &TSMappedType) -> Self {
        Self {
            key: mapped.key.name.to_string(),
            keys: Shape::of(text, &mapped.constraint),
            value: mapped.type_annotation.as_ref().map(|value| Shape::of(text, value)),
            is_optional: mapped.optional.map(|it| it != TSMappedTypeModifierOperator::Minus),
        }
    }
}

fn function_of(text: &Text, parameters: &FormalParameters) -> Kind {
    let annotation = parameters.items.first().and_then(|first| first.type_annotation.as_ref());
    Kind::Function(annotation.map(|it| Shape::of(text, &it.type_annotation)))
}

fn member(text: &Text, signature: &TSSignature) -> Option<Member> {
    let (key, is_optional, value) = match signature {
        TSSignature::TSPropertySignature(property) => {
            let value = match &property.type_annotation {
                Some(it) => MemberType::Shape(Shape::of(text, &it.type_annotation)),
                None => MemberType::Text("any".to_owned()),
            };
            (&property.key, property.optional, value)
        }
        TSSignature::TSMethodSignature(method) => {
            let result = method.return_type.as_ref().map(|it| text.line(&it.type_annotation));
            let parameters = text.line(&*method.params);
            let result = result.unwrap_or("void".into());
            (&method.key, method.optional, MemberType::Text(format!("{parameters} => {result}")))
        }
        _ => return None,
    };
    let name = key.static_name()?.into_owned();
    Some(Member { name, start: signature.span().start, is_optional, value })
}
