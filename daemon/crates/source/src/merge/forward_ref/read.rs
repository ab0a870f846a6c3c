//! Finds the components of a script, and the parts that a rewrite keeps or drops.

use std::collections::{BTreeMap, HashMap};

use oxc_ast::AstKind;
use oxc_ast::ast::{
    ArrowFunctionBody, BindingPattern, CallExpression, Declaration, Expression, FormalParameter,
    FormalParameters, JSXAttributeItem, JSXAttributeValue, JSXExpression, JSXOpeningElement,
    Program, Statement, TSType, TSTypeAnnotation, TSTypeName, VariableDeclaration,
};
use oxc_ast_visit::Visit;
use oxc_span::{GetSpan, Span};

#[derive(Default)]
pub(super) struct Module {
    pub components: BTreeMap<String, Component>,
    /// The `X.displayName = …` statement of each `X`.
    pub display_names: HashMap<String, DisplayName>,
    /// Every top-level type. One that cannot be inlined is `None`.
    pub types: HashMap<String, Option<NamedType>>,
    pub comments: Vec<Span>,
    /// The strings and templates, in order. Their white space is content.
    pub literals: Vec<Span>,
}

pub(super) struct Component {
    pub form: Form,
    /// `None` if the component cannot be rewritten.
    pub parts: Option<Parts>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Form {
    Forwarded,
    Arrow,
    Declaration,
}

pub(super) struct DisplayName {
    pub statement: Span,
    pub code: String,
}

/// A type that is used once, as the intersection of `extends` and `body`.
pub(super) struct NamedType {
    pub statement: Span,
    pub is_exported: bool,
    pub extends: Vec<Span>,
    pub body: Span,
}

pub(super) struct Parts {
    /// The declaration with its `export`, if it has one.
    pub statement: Span,
    pub declaration: Span,
    pub pattern: Span,
    /// The properties and the rest element of `pattern`.
    pub pattern_entries: Vec<Span>,
    pub props: Option<Span>,
    /// The name of the props' type, if it is only a name.
    pub props_name: Option<String>,
    pub return_type: Option<Span>,
    pub body: Body,
    /// Each `ref={ref}`.
    pub ref_attributes: Vec<Span>,
    pub dropped: Dropped,
}

#[derive(Clone, Copy)]
pub(super) enum Body {
    Block(Span),
    Expression { with_parentheses: Span, bare: Span },
}

/// What a plain function has no place for.
#[derive(Default, PartialEq, Eq)]
pub(super) struct Dropped {
    code: Vec<String>,
    ref_holders: Vec<RefHolder>,
}

/// An element that has `ref={ref}`.
#[derive(PartialEq, Eq)]
enum RefHolder {
    /// In a plain function `ref` is one of the props, and reaches this element whatever its tag.
    TakesTheProps,
    Other {
        tag: String,
        elements_before: usize,
    },
}

impl Module {
    pub(super) fn of(program: &Program<'_>) -> Self {
        let text = program.source_text;
        let mut survey = Survey::default();
        survey.visit_program(program);
        let comments = program.comments.iter().map(|comment| comment.span).collect();
        let mut module = Self { comments, literals: survey.literals, ..Self::default() };
        module.literals.sort_unstable();
        for statement in &program.body {
            let declaration = match statement {
                Statement::ExportDeclaration(export) => Some(&export.declaration),
                _ => statement.as_declaration(),
            };
            match declaration {
                Some(Declaration::VariableDeclaration(variables)) => {
                    module.components.extend(variable(text, statement.span(), variables));
                }
                Some(Declaration::FunctionDeclaration(function)) => {
                    let component = Component { form: Form::Declaration, parts: None };
                    module.components.extend(function.name().map(|it| (it.to_string(), component)));
                }
                Some(declaration) => {
                    let Some(id) = declaration.id() else { continue };
                    let name = id.name.as_str();
                    let is_alone =
                        survey.uses.get(name) == Some(&1) && !module.types.contains_key(name);
                    let named =
                        module.named_type(statement.span(), declaration).filter(|_| is_alone);
                    module.types.insert(name.to_owned(), named);
                }
                None => module.display_names.extend(display_name(text, statement)),
            }
        }
        module
    }

    pub(super) fn comments_in(&self, span: Span) -> &[Span] {
        let first = self.comments.partition_point(|comment| comment.start < span.start);
        &self.comments[first..self.comments.partition_point(|comment| comment.start < span.end)]
    }

    fn named_type(&self, statement: Span, declaration: &Declaration<'_>) -> Option<NamedType> {
        let (extends, body) = match declaration {
            Declaration::TSInterfaceDeclaration(it) if it.type_parameters.is_none() => {
                (it.extends.iter().map(GetSpan::span).collect(), it.body.span)
            }
            Declaration::TSTypeAliasDeclaration(it) if it.type_parameters.is_none() => {
                (Vec::new(), it.type_annotation.span())
            }
            _ => return None,
        };
        let is_exported = statement != declaration.span();
        (self.comments_in(statement).len() == self.comments_in(body).len()).then_some(NamedType {
            statement,
            is_exported,
            extends,
            body,
        })
    }
}

#[derive(Default)]
struct Survey<'a> {
    uses: HashMap<&'a str, usize>,
    literals: Vec<Span>,
}

impl<'a> Visit<'a> for Survey<'a> {
    fn enter_node(&mut self, node: AstKind<'a>) {
        match node {
            AstKind::IdentifierReference(id) => {
                *self.uses.entry(id.name.as_str()).or_default() += 1
            }
            AstKind::StringLiteral(_) | AstKind::TemplateElement(_) => {
                self.literals.push(node.span())
            }
            _ => {}
        }
    }
}

fn display_name(text: &str, statement: &Statement<'_>) -> Option<(String, DisplayName)> {
    let Statement::ExpressionStatement(statement) = statement else { return None };
    let Expression::AssignmentExpression(assignment) = &statement.expression else { return None };
    let target = assignment.left.as_member_expression()?;
    let name = target.object().get_identifier_reference()?.name.to_string();
    let found = DisplayName { statement: statement.span, code: unformatted(text, assignment.span) };
    (target.static_property_name() == Some("displayName")).then_some((name, found))
}

/// Code without what a formatter may change. `ElementRef` is React's old name for `ComponentRef`.
fn unformatted(text: &str, span: Span) -> String {
    let code = span.source_text(text).replace([' ', '\t', '\n', ',', ';'], "");
    code.replace('\'', "\"").replace("ElementRef<", "ComponentRef<")
}

fn variable(
    text: &str,
    statement: Span,
    variables: &VariableDeclaration<'_>,
) -> Option<(String, Component)> {
    let [variable] = variables.declarations.as_slice() else { return None };
    let name = variable.id.get_identifier_name().filter(|it| it.starts_with(char::is_uppercase))?;
    let (form, function, call) = match variable.init.as_ref()? {
        Expression::CallExpression(call) if call.callee_name() == Some("forwardRef") => {
            let [function] = call.arguments.as_slice() else { return None };
            (Form::Forwarded, function.as_expression()?, Some(&**call))
        }
        arrow @ Expression::ArrowFunctionExpression(_) => (Form::Arrow, arrow, None),
        _ => return None,
    };
    let parts = Render::of(function)
        .filter(|_| variable.type_annotation.is_none() && variables.kind.is_const())
        .and_then(|render| render.parts(text, [statement, variables.span], call));
    Some((name.to_string(), Component { form, parts }))
}

/// The function that draws a component.
struct Render<'p, 'a> {
    whole: &'p Expression<'a>,
    name: Option<Span>,
    params: &'p FormalParameters<'a>,
    return_type: Option<&'p TSTypeAnnotation<'a>>,
    body: Body,
}

impl<'p, 'a> Render<'p, 'a> {
    fn of(whole: &'p Expression<'a>) -> Option<Self> {
        match whole {
            Expression::ArrowFunctionExpression(it)
                if !it.r#async && it.type_parameters.is_none() =>
            {
                let body = match &it.body {
                    ArrowFunctionBody::FunctionBody(block) => Body::Block(block.span),
                    body => Body::Expression {
                        with_parentheses: body.span(),
                        bare: body.as_expression()?.without_parentheses().span(),
                    },
                };
                Some(Self {
                    whole,
                    name: None,
                    params: &it.params,
                    return_type: it.return_type.as_deref(),
                    body,
                })
            }
            Expression::FunctionExpression(it)
                if !it.r#async
                    && !it.generator
                    && it.type_parameters.is_none()
                    && it.this_param.is_none() =>
            {
                Some(Self {
                    whole,
                    name: it.id.as_ref().map(|id| id.span),
                    params: &it.params,
                    return_type: it.return_type.as_deref(),
                    body: Body::Block(it.body.as_ref()?.span),
                })
            }
            _ => None,
        }
    }

    fn parts(
        &self,
        text: &str,
        [statement, declaration]: [Span; 2],
        call: Option<&'p CallExpression<'a>>,
    ) -> Option<Parts> {
        let (props, reference) = match self.params.items.as_slice() {
            [props] => (props, None),
            [props, reference] if call.is_some() => (props, Some(reference)),
            _ => return None,
        };
        if self.params.rest.is_some() || props.initializer.is_some() || props.optional {
            return None;
        }
        let type_arguments = call.and_then(|call| call.type_arguments.as_ref());
        let type_arguments = type_arguments.map_or(&[][..], |it| it.params.as_slice());
        let annotation = props.type_annotation.as_ref().map(|it| &it.type_annotation);
        let props_type = annotation.or(type_arguments.get(1));
        let unused_types = type_arguments.iter().map(GetSpan::span);
        let unused_types = unused_types.filter(|it| Some(*it) != props_type.map(GetSpan::span));
        let dropped_code = unused_types.chain(self.name).chain(reference.map(|it| it.span));
        let refs = self.refs(text, props, reference)?;
        Some(Parts {
            statement,
            declaration,
            pattern: props.pattern.span(),
            pattern_entries: match &props.pattern {
                BindingPattern::ObjectPattern(it) => it
                    .properties
                    .iter()
                    .map(GetSpan::span)
                    .chain(it.rest.as_ref().map(|it| it.span))
                    .collect(),
                _ => Vec::new(),
            },
            props: props_type.map(GetSpan::span),
            props_name: props_type.and_then(plain_name),
            return_type: self.return_type.map(GetSpan::span),
            body: self.body,
            ref_attributes: refs.attributes,
            dropped: Dropped {
                code: dropped_code.map(|span| unformatted(text, span)).collect(),
                ref_holders: refs.holders,
            },
        })
    }

    /// `None` if an inner variable has the name of the `ref` parameter, and may be the one meant.
    fn refs<'t>(
        &self,
        text: &'t str,
        props: &'t FormalParameter<'a>,
        reference: Option<&'t FormalParameter<'a>>,
    ) -> Option<Refs<'t>> {
        let Some(reference) = reference else { return Some(Refs::default()) };
        let spread = match &props.pattern {
            BindingPattern::ObjectPattern(pattern) => pattern.rest.as_ref().map(|it| &it.argument),
            whole => Some(whole),
        };
        let mut refs = Refs {
            text,
            name: reference.pattern.get_identifier_name()?.as_str(),
            props: spread.and_then(|it| it.get_identifier_name()).map_or("", |it| it.as_str()),
            ..Refs::default()
        };
        refs.visit_expression(self.whole);
        (refs.bindings == 1).then_some(refs)
    }
}

fn plain_name(props: &TSType<'_>) -> Option<String> {
    let TSType::TSTypeReference(reference) = props else { return None };
    let TSTypeName::IdentifierReference(id) = &reference.type_name else { return None };
    reference.type_arguments.is_none().then(|| id.name.to_string())
}

/// Finds where a component passes its `ref` parameter on.
#[derive(Default)]
struct Refs<'t> {
    text: &'t str,
    name: &'t str,
    props: &'t str,
    bindings: usize,
    elements: usize,
    attributes: Vec<Span>,
    holders: Vec<RefHolder>,
}

impl Refs<'_> {
    fn element(&mut self, element: &JSXOpeningElement<'_>) {
        let passes_ref = |item: &&JSXAttributeItem<'_>| {
            let attribute = item.as_attribute().filter(|it| it.is_identifier("ref"));
            matches!(attribute.and_then(|it| it.value.as_ref()), Some(JSXAttributeValue::ExpressionContainer(value))
                if matches!(&value.expression, JSXExpression::Identifier(id)
                    if id.name == self.name && !value.span.source_text(self.text).contains('/')))
        };
        if let Some(attribute) = element.attributes.iter().find(passes_ref) {
            let mut spreads = element.attributes.iter().filter_map(JSXAttributeItem::as_spread);
            self.attributes.push(attribute.span());
            self.holders.push(if spreads.any(|it| it.argument.is_specific_id(self.props)) {
                RefHolder::TakesTheProps
            } else {
                let tag = element.name.span().source_text(self.text).to_owned();
                RefHolder::Other { tag, elements_before: self.elements }
            });
        }
        self.elements += 1;
    }
}

impl<'a> Visit<'a> for Refs<'_> {
    fn enter_node(&mut self, node: AstKind<'a>) {
        match node {
            AstKind::BindingIdentifier(id) if id.name == self.name => self.bindings += 1,
            AstKind::JSXOpeningElement(element) => self.element(element),
            _ => {}
        }
    }
}
