//! Which exports, props and prop values a script takes from the modules that it imports.

use foldhash::{HashMap, HashSet};

use oxc_ast::AstKind;
use oxc_ast::ast::{
    Argument, Expression, ImportDeclarationSpecifier, JSXAttributeItem, JSXAttributeValue,
    JSXOpeningElement, ObjectPropertyKind, Program, Statement,
};
use oxc_ast_visit::Visit;
use oxc_span::{GetSpan, Span};

use super::Lines;
use crate::summary::Feature;

const NAMESPACE: &str = "*";

#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Use {
    pub specifier: String,
    /// Under the name that the module exports. The component of a prop may be a recipe, such as `buttonVariants`.
    pub feature: Feature,
    pub line: usize,
}

/// `export { original as name } from "specifier"`, in one statement or two.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Forward {
    pub name: String,
    pub specifier: String,
    pub original: String,
}

pub(super) struct Found {
    pub uses: Vec<Use>,
    pub forwards: Vec<Forward>,
    pub unused_imports: Vec<(String, usize)>,
}

pub(super) fn find(program: &Program<'_>, lines: &Lines) -> Found {
    let mut finder = Finder {
        text: program.source_text,
        lines,
        imported: HashMap::default(),
        referenced: HashSet::default(),
        defaults: Vec::new(),
        uses: Vec::new(),
    };
    for statement in &program.body {
        if let Statement::ImportDeclaration(import) = statement {
            let specifier = import.source.value.as_str();
            import.specifiers.iter().flatten().for_each(|it| finder.import(specifier, it));
        }
    }
    let mut forwards = Vec::new();
    let mut forward = |name: &str, specifier: &str, original: &str| {
        let [name, specifier, original] = [name, specifier, original].map(str::to_owned);
        forwards.push(Forward { name, specifier, original });
    };
    for statement in &program.body {
        match statement {
            Statement::ExportFromDeclaration(export) => {
                for it in &export.specifiers {
                    finder.take(&export.source.value, &it.local.name(), it.span);
                    forward(&it.exported.name(), &export.source.value, &it.local.name());
                }
            }
            Statement::ExportNamedDeclaration(export) => {
                for it in &export.specifiers {
                    let imported = finder.imported.get(it.local.name().as_str());
                    if let Some(origin) = imported.filter(|origin| origin.name != NAMESPACE) {
                        forward(&it.exported.name(), origin.specifier, origin.name);
                    }
                }
            }
            _ => {}
        }
    }
    finder.visit_program(program);
    let unused = finder.imported.iter().filter(|(local, _)| !finder.referenced.contains(*local));
    let mut unused_imports: Vec<_> =
        unused.map(|(local, origin)| ((*local).to_owned(), origin.line)).collect();
    unused_imports.sort();
    Found { uses: finder.uses, forwards, unused_imports }
}

#[derive(Clone, Copy)]
struct Origin<'a> {
    specifier: &'a str,
    name: &'a str,
    line: usize,
}

struct Finder<'a, 'l> {
    text: &'a str,
    lines: &'l Lines,
    /// By local name.
    imported: HashMap<&'a str, Origin<'a>>,
    referenced: HashSet<&'a str>,
    /// For each function around the node, the parameters that have a string as their default.
    defaults: Vec<Vec<(&'a str, &'a str)>>,
    uses: Vec<Use>,
}

impl<'a> Finder<'a, '_> {
    fn import(&mut self, specifier: &'a str, imported: &ImportDeclarationSpecifier<'a>) {
        let name = match imported {
            ImportDeclarationSpecifier::ImportSpecifier(named) => named.imported.name().as_str(),
            ImportDeclarationSpecifier::ImportDefaultSpecifier(_) => "default",
            ImportDeclarationSpecifier::ImportNamespaceSpecifier(_) => NAMESPACE,
        };
        let line = self.lines.at(imported.span().start as usize);
        self.imported.insert(imported.local().name.as_str(), Origin { specifier, name, line });
        if name != NAMESPACE {
            self.take(specifier, name, imported.span());
        }
    }

    fn note(&mut self, specifier: &str, feature: Feature, span: Span) {
        let line = self.lines.at(span.start as usize);
        self.uses.push(Use { specifier: specifier.to_owned(), feature, line });
    }

    fn take(&mut self, specifier: &str, name: &str, span: Span) {
        self.note(specifier, Feature::Export { name: name.to_owned() }, span);
    }

    /// The specifier and the module's name for `Button`, `Tabs.List` or `UI.Button`, if that is imported.
    fn exported_name(&self, written: Span) -> Option<(&'a str, String)> {
        let written = written.source_text(self.text);
        let local = written.split('.').next()?;
        let members = &written[local.len()..];
        let Origin { specifier, name, .. } = *self.imported.get(local)?;
        match name {
            NAMESPACE => Some((specifier, members.strip_prefix('.')?.to_owned())),
            _ => Some((specifier, format!("{name}{members}"))),
        }
    }

    fn pass(&mut self, receiver: &(&str, String), prop: &str, values: Vec<String>, span: Span) {
        let (specifier, component) = receiver;
        let feature = Feature::Prop { component: component.clone(), prop: prop.to_owned() };
        self.note(specifier, feature, span);
        for variant in values {
            let feature =
                Feature::Variant { component: component.clone(), prop: prop.to_owned(), variant };
            self.note(specifier, feature, span);
        }
    }

    fn element(&mut self, element: &JSXOpeningElement<'a>) {
        let Some(receiver) = self.exported_name(element.name.span()) else { return };
        for attribute in element.attributes.iter().filter_map(JSXAttributeItem::as_attribute) {
            let prop = attribute.name.span().source_text(self.text);
            // React takes the first two itself, and TypeScript allows any name with a hyphen.
            if ["key", "ref", "className", "children"].contains(&prop) || prop.contains('-') {
                continue;
            }
            let values = match &attribute.value {
                Some(JSXAttributeValue::StringLiteral(it)) => vec![it.value.to_string()],
                Some(JSXAttributeValue::ExpressionContainer(it)) => {
                    it.expression.as_expression().map(|it| self.strings(it)).unwrap_or_default()
                }
                _ => Vec::new(),
            };
            self.pass(&receiver, prop, values, attribute.span);
        }
    }

    /// The strings that `expression` may come to. What it merely tests is not among them, nor what is cast.
    fn strings(&self, expression: &Expression<'_>) -> Vec<String> {
        match expression.without_parentheses() {
            Expression::StringLiteral(string) => vec![string.value.to_string()],
            Expression::TemplateLiteral(template) => {
                template.single_quasi().iter().map(ToString::to_string).collect()
            }
            // Only the nearest function's, since an inner one may bind the name again.
            Expression::Identifier(variable) => {
                let defaults = self.defaults.last().into_iter().flatten();
                let own = defaults.filter(|(name, _)| *name == variable.name.as_str());
                own.map(|(_, value)| (*value).to_owned()).collect()
            }
            // A branch that tests a variable may never see its default.
            Expression::ConditionalExpression(choice) => [&choice.consequent, &choice.alternate]
                .into_iter()
                .filter(|branch| !branch.is_identifier_reference())
                .flat_map(|branch| self.strings(branch))
                .collect(),
            Expression::LogicalExpression(either) => {
                [self.strings(&either.left), self.strings(&either.right)].concat()
            }
            _ => Vec::new(),
        }
    }

    fn member(&mut self, object: Span, property: &str) {
        let origin = self.imported.get(object.source_text(self.text)).copied();
        if let Some(Origin { specifier, name: NAMESPACE, .. }) = origin {
            self.take(specifier, property, object);
        }
    }
}

impl<'a> Visit<'a> for Finder<'a, '_> {
    fn enter_node(&mut self, node: AstKind<'a>) {
        match node {
            AstKind::IdentifierReference(it) => drop(self.referenced.insert(it.name.as_str())),
            AstKind::Function(_) | AstKind::ArrowFunctionExpression(_) => {
                self.defaults.push(Vec::new())
            }
            AstKind::AssignmentPattern(it) => {
                if let Expression::StringLiteral(value) = &it.right
                    && let Some(name) = it.left.get_identifier_name()
                    && let Some(defaults) = self.defaults.last_mut()
                {
                    defaults.push((name.as_str(), value.value.as_str()));
                }
            }
            AstKind::JSXOpeningElement(element) => self.element(element),
            // `buttonVariants({ size: "icon" })`
            AstKind::CallExpression(call) => {
                if let Some(Argument::ObjectExpression(chosen)) = call.arguments.first()
                    && let Some(recipe) = self.exported_name(call.callee.span())
                    && recipe.1.ends_with("Variants")
                {
                    for it in chosen.properties.iter().filter_map(ObjectPropertyKind::as_property) {
                        let prop = it.key.static_name().filter(|it| !it.starts_with("class"));
                        if let Some(prop) = prop {
                            self.pass(&recipe, &prop, self.strings(&it.value), it.span);
                        }
                    }
                }
            }
            AstKind::JSXMemberExpression(it) => self.member(it.object.span(), &it.property.name),
            AstKind::StaticMemberExpression(it) => self.member(it.object.span(), &it.property.name),
            AstKind::TSQualifiedName(it) => self.member(it.left.span(), &it.right.name),
            _ => {}
        }
    }

    fn leave_node(&mut self, node: AstKind<'a>) {
        if matches!(node, AstKind::Function(_) | AstKind::ArrowFunctionExpression(_)) {
            self.defaults.pop();
        }
    }
}
