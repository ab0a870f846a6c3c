//! Finds a file's strings, and tells which of them are lists of classes.

use std::collections::BTreeMap;
use std::ops::Range;

use oxc_ast::AstKind;
use oxc_ast::ast::{
    Argument, ArrayExpressionElement, BinaryOperator, CallExpression, Expression, JSXAttribute,
    JSXAttributeValue, LogicalOperator, ObjectExpression, ObjectProperty, Program, PropertyKey,
    TemplateLiteral,
};
use oxc_ast_visit::Visit;
use oxc_span::{GetSpan, Span};

use crate::script::syntax::{end, inside, properties, property, range, start};

/// Functions whose arguments are classes.
const JOINERS: [&str; 7] = ["cn", "clsx", "cx", "classNames", "classnames", "twMerge", "twJoin"];

#[derive(Clone, Copy, Default)]
pub(crate) enum Form {
    #[default]
    Quoted,
    /// The whole value of this attribute.
    Attribute(Span),
    /// `{ hidden: isHidden }`
    Key,
    /// `{ hidden }`
    Shorthand,
}

/// A place in a script where a string stands that may hold classes.
#[derive(Default)]
pub(crate) struct StringSite {
    /// Without quotes.
    pub range: Range<usize>,
    pub form: Form,
    pub is_classes: bool,
    /// Whether it stands where shadcn's styles put their `cn-*` markers.
    pub has_markers: bool,
    /// Whether an expression's value runs straight into the text's start, or its end.
    pub joined_before: bool,
    pub joined_after: bool,
}

pub(crate) fn find(program: &Program<'_>) -> impl Iterator<Item = StringSite> {
    let mut finder =
        Finder { source: program.source_text, sites: BTreeMap::new(), marked_until: 0 };
    finder.visit_program(program);
    finder.sites.into_values()
}

struct Finder<'a> {
    source: &'a str,
    sites: BTreeMap<usize, StringSite>,
    marked_until: usize,
}

impl<'a> Visit<'a> for Finder<'a> {
    fn enter_node(&mut self, node: AstKind<'a>) {
        match node {
            AstKind::JSXAttribute(attribute) => self.attribute(attribute),
            AstKind::CallExpression(call) => self.call(call),
            AstKind::ObjectProperty(entry) => {
                self.named(&entry.key.static_name().unwrap_or_default(), &entry.value);
            }
            AstKind::AssignmentPattern(default) => {
                if let Some(name) = default.left.get_identifier_name() {
                    self.named(&name, &default.right);
                }
            }
            AstKind::StringLiteral(string) => {
                self.site(inside(string.span));
            }
            AstKind::TemplateLiteral(template) if template.expressions.is_empty() => {
                self.site(inside(template.span));
            }
            _ => {}
        }
    }
}

fn is_class_name(name: &str) -> bool {
    name == "className" || name.ends_with("ClassName")
}

/// Whether a method's result has the classes of the array or string that it is called on.
fn keeps_classes(method: &str, call: &CallExpression<'_>) -> bool {
    match (method, call.arguments.first()) {
        ("join", Some(Argument::StringLiteral(separator))) => separator.value == " ",
        _ => matches!(method, "filter" | "trim"),
    }
}

impl Finder<'_> {
    fn site(&mut self, range: Range<usize>) -> &mut StringSite {
        let has_markers = range.start < self.marked_until;
        let site =
            self.sites.entry(range.start).or_insert(StringSite { range, ..StringSite::default() });
        site.has_markers |= has_markers;
        site
    }

    fn list(&mut self, range: Range<usize>) -> &mut StringSite {
        let site = self.site(range);
        site.is_classes = true;
        site
    }

    fn attribute(&mut self, attribute: &JSXAttribute<'_>) {
        let name = &self.source[range(&attribute.name)];
        if name == "className" || name == "classNames" {
            self.marked_until = self.marked_until.max(end(attribute));
        }
        match &attribute.value {
            Some(JSXAttributeValue::StringLiteral(string))
                if name == "class" || is_class_name(name) =>
            {
                self.list(inside(string.span)).form = Form::Attribute(attribute.span);
            }
            Some(JSXAttributeValue::ExpressionContainer(container)) => {
                if let Some(value) = container.expression.as_expression() {
                    self.named(if name == "class" { "className" } else { name }, value);
                }
            }
            _ => {}
        }
    }

    /// The value of an attribute, property or parameter.
    fn named(&mut self, name: &str, value: &Expression<'_>) {
        if is_class_name(name) {
            self.classes(value);
        } else if name == "classNames" {
            self.values(value);
        }
    }

    fn call(&mut self, call: &CallExpression<'_>) {
        let name = &self.source[range(&call.callee)];
        if name == "cva" || name == "mergeProps" {
            self.marked_until = self.marked_until.max(end(call));
        }
        let mut arguments = call.arguments.iter().filter_map(Argument::as_expression);
        if JOINERS.contains(&name) {
            arguments.for_each(|argument| self.classes(argument));
        } else if name == "cva" || name == "tv" {
            if name == "cva" {
                arguments.next().into_iter().for_each(|base| self.classes(base));
            }
            let config = arguments.next().map(Expression::get_inner_expression);
            if let Some(Expression::ObjectExpression(config)) = config {
                self.variants(config);
            }
        }
    }

    /// The settings of `cva` or `tv`. Default variants and a compound's conditions are not classes.
    fn variants(&mut self, config: &ObjectExpression<'_>) {
        for table in ["base", "slots", "variants"] {
            property(config, table).into_iter().for_each(|it| self.values(it));
        }
        for compounds in ["compoundVariants", "compoundSlots"] {
            let Some(Expression::ArrayExpression(list)) = property(config, compounds) else {
                continue;
            };
            for compound in &list.elements {
                if let ArrayExpressionElement::ObjectExpression(compound) = compound {
                    let classes = ["class", "className"].map(|key| property(compound, key));
                    classes.into_iter().flatten().for_each(|it| self.values(it));
                }
            }
        }
    }

    /// A table whose leaves are classes.
    fn values(&mut self, table: &Expression<'_>) {
        match table.get_inner_expression() {
            Expression::ObjectExpression(object) => {
                properties(object).for_each(|entry| self.values(&entry.value));
            }
            leaf => self.classes(leaf),
        }
    }

    /// An expression whose value is used as classes. What it merely tests is not.
    fn classes(&mut self, expression: &Expression<'_>) {
        match expression.get_inner_expression() {
            Expression::StringLiteral(string) => {
                self.list(inside(string.span));
            }
            Expression::TemplateLiteral(template) => self.template(template),
            Expression::ConditionalExpression(choice) => {
                self.classes(&choice.consequent);
                self.classes(&choice.alternate);
            }
            Expression::LogicalExpression(logical) => {
                if logical.operator != LogicalOperator::And {
                    self.classes(&logical.left);
                }
                self.classes(&logical.right);
            }
            Expression::BinaryExpression(sum) if sum.operator == BinaryOperator::Addition => {
                self.sum(expression.get_inner_expression(), false);
            }
            Expression::ArrayExpression(list) => {
                let elements = list.elements.iter().filter_map(|it| it.as_expression());
                elements.for_each(|element| self.classes(element));
            }
            Expression::ObjectExpression(object) => properties(object).for_each(|it| self.key(it)),
            Expression::ArrowFunctionExpression(arrow) => {
                arrow.get_expression().into_iter().for_each(|body| self.classes(body));
            }
            Expression::CallExpression(call) => {
                if let Expression::StaticMemberExpression(method) = &call.callee
                    && keeps_classes(&method.property.name, call)
                {
                    self.classes(&method.object);
                }
            }
            _ => {}
        }
    }

    fn sum(&mut self, expression: &Expression<'_>, joined_after: bool) {
        match expression {
            Expression::BinaryExpression(sum) if sum.operator == BinaryOperator::Addition => {
                let is_spaced = self.source[start(&sum.right)..].get(1..2) == Some(" ");
                let follows_space = self.source[..end(&sum.left)].ends_with(" \"")
                    || self.source[..end(&sum.left)].ends_with(" '");
                self.sum(&sum.left, !is_spaced);
                if let Expression::StringLiteral(string) = &sum.right {
                    let site = self.list(inside(string.span));
                    (site.joined_before, site.joined_after) = (!follows_space, joined_after);
                } else if follows_space {
                    self.classes(&sum.right);
                }
            }
            Expression::StringLiteral(string) => {
                self.list(inside(string.span)).joined_after = joined_after;
            }
            _ => self.classes(expression),
        }
    }

    fn template(&mut self, template: &TemplateLiteral<'_>) {
        for (index, quasi) in template.quasis.iter().enumerate() {
            let site = self.list(range(quasi));
            (site.joined_before, site.joined_after) = (index > 0, !quasi.tail);
            let text = quasi.value.raw.as_str();
            if let Some(expression) = template.expressions.get(index)
                && (text.ends_with(char::is_whitespace) || (index == 0 && text.is_empty()))
            {
                self.classes(expression);
            }
        }
    }

    fn key(&mut self, entry: &ObjectProperty<'_>) {
        if let PropertyKey::StaticIdentifier(name) = &entry.key {
            let form = if entry.shorthand { Form::Shorthand } else { Form::Key };
            self.list(range(&name.span())).form = form;
        } else if let Some(key) = entry.key.as_expression() {
            self.classes(key);
        }
    }
}
