//! Which of a module's exports, props and variants another file uses.

use std::collections::{HashMap, HashSet};

use oxc_ast::AstKind;
use oxc_ast::ast::{
    Argument, Expression, ImportDeclarationSpecifier, JSXAttributeItem, JSXAttributeValue,
    ObjectPropertyKind, Program, Statement,
};
use oxc_ast_visit::Visit;
use oxc_span::{GetSpan, Span};

use super::{Feature, component_of_part};
use crate::parse::{is_script, parse};

/// The imported name of a default import, which the importer may call anything.
const DEFAULT: &str = "default";
const NAMESPACE: &str = "*";

#[derive(Default)]
pub struct Uses {
    exports: HashSet<String>,
    props: Vec<PassedProp>,
    passes_on: bool,
    /// All that is known of a file that does not parse, such as an MDX page.
    words: HashSet<String>,
}

struct PassedProp {
    component: String,
    prop: String,
    /// The strings that the value may be.
    values: Vec<String>,
}

impl Uses {
    /// What `text` takes from the module that it imports as one of `specifiers`.
    pub fn read(path: &str, text: &str, specifiers: &[&str]) -> Self {
        let parsed = is_script(path).then(|| parse(path, text, |it| Self::of(it, specifiers)));
        parsed.and_then(Result::ok).unwrap_or_else(|| {
            let words = text.split(|it: char| !it.is_alphanumeric() && it != '_' && it != '-');
            Self { words: words.map(str::to_owned).collect(), ..Self::default() }
        })
    }

    /// Whether the file exports from the module, as an index does, so that its importers use the module too.
    pub fn passes_on(&self) -> bool {
        self.passes_on
    }

    pub fn includes(&self, feature: &Feature) -> bool {
        let mentions = |words: &[&str]| words.iter().all(|word| self.words.contains(*word));
        let passed = |component: &str, prop: &str| -> Vec<&PassedProp> {
            let is_it = |it: &&PassedProp| {
                it.prop == prop && (it.component == component || it.component == DEFAULT)
            };
            self.props.iter().filter(is_it).collect()
        };
        match feature {
            Feature::Export { name } => self.exports.contains(name) || mentions(&[name]),
            Feature::Prop { component, prop } => {
                !passed(component, prop).is_empty() || mentions(&[component, prop])
            }
            Feature::Variant { component, prop, variant } => {
                passed(component, prop).iter().any(|it| it.values.contains(variant))
                    || mentions(&[component, prop, variant])
            }
        }
    }

    fn of(program: &Program<'_>, specifiers: &[&str]) -> Self {
        let mut finder =
            Finder { text: program.source_text, imported: HashMap::new(), uses: Self::default() };
        let is_module = |specifier: &str| specifiers.contains(&specifier);
        for statement in &program.body {
            match statement {
                Statement::ImportDeclaration(import) if is_module(&import.source.value) => {
                    import.specifiers.iter().flatten().for_each(|it| finder.import(it));
                }
                Statement::ExportFromDeclaration(export) if is_module(&export.source.value) => {
                    let names = export.specifiers.iter().map(|it| it.local.name().to_string());
                    finder.uses.exports.extend(names);
                    finder.uses.passes_on = true;
                }
                Statement::ExportAllDeclaration(export) if is_module(&export.source.value) => {
                    finder.uses.passes_on = true;
                }
                _ => {}
            }
        }
        finder.visit_program(program);
        finder.uses
    }
}

struct Finder<'a> {
    text: &'a str,
    /// The module's name for each local one.
    imported: HashMap<&'a str, &'a str>,
    uses: Uses,
}

impl<'a> Finder<'a> {
    fn import(&mut self, specifier: &ImportDeclarationSpecifier<'a>) {
        let name = match specifier {
            ImportDeclarationSpecifier::ImportSpecifier(named) => named.imported.name().as_str(),
            ImportDeclarationSpecifier::ImportDefaultSpecifier(_) => DEFAULT,
            ImportDeclarationSpecifier::ImportNamespaceSpecifier(_) => NAMESPACE,
        };
        self.imported.insert(specifier.local().name.as_str(), name);
        self.uses.exports.insert(name.to_owned());
    }

    /// The module's name for `Button`, `Tabs.List` or `UI.Button`, if that comes from the module.
    fn exported_name(&self, written: Span) -> Option<String> {
        let written = written.source_text(self.text);
        let local = written.split('.').next()?;
        let members = &written[local.len()..];
        match *self.imported.get(local)? {
            NAMESPACE => members.strip_prefix('.').map(str::to_owned),
            name => Some(format!("{name}{members}")),
        }
    }

    fn pass(&mut self, component: &str, prop: &str, values: Vec<String>) {
        let passed = PassedProp { component: component.to_owned(), prop: prop.to_owned(), values };
        self.uses.props.push(passed);
    }
}

impl<'a> Visit<'a> for Finder<'a> {
    fn enter_node(&mut self, node: AstKind<'a>) {
        match node {
            AstKind::JSXOpeningElement(element) => {
                let Some(component) = self.exported_name(element.name.span()) else { return };
                let attributes = element.attributes.iter();
                for attribute in attributes.filter_map(JSXAttributeItem::as_attribute) {
                    let values = match &attribute.value {
                        Some(JSXAttributeValue::StringLiteral(it)) => vec![it.value.to_string()],
                        Some(JSXAttributeValue::ExpressionContainer(it)) => {
                            it.expression.as_expression().map(strings).unwrap_or_default()
                        }
                        _ => Vec::new(),
                    };
                    self.pass(&component, attribute.name.span().source_text(self.text), values);
                }
            }
            // `buttonVariants({ size: "icon" })` uses the variants of `Button`.
            AstKind::CallExpression(call) => {
                if let Some(recipe) = self.exported_name(call.callee.span())
                    && let Some(component) = component_of_part(&recipe)
                    && let Some(Argument::ObjectExpression(chosen)) = call.arguments.first()
                {
                    for it in chosen.properties.iter().filter_map(ObjectPropertyKind::as_property) {
                        let prop = it.key.static_name().unwrap_or_default();
                        self.pass(&component, &prop, strings(&it.value));
                    }
                }
            }
            AstKind::JSXMemberExpression(_)
            | AstKind::StaticMemberExpression(_)
            | AstKind::TSQualifiedName(_) => {
                let name = self.exported_name(node.span());
                self.uses.exports.extend(name);
            }
            AstKind::ExportSpecifier(export) => {
                self.uses.passes_on |= self.imported.contains_key(export.local.name().as_str());
            }
            _ => {}
        }
    }
}

/// The strings that `expression` may come to. What it merely tests is not among them.
fn strings(expression: &Expression<'_>) -> Vec<String> {
    match expression.get_inner_expression() {
        Expression::StringLiteral(string) => vec![string.value.to_string()],
        Expression::TemplateLiteral(template) => {
            template.single_quasi().iter().map(ToString::to_string).collect()
        }
        Expression::ConditionalExpression(choice) => {
            [strings(&choice.consequent), strings(&choice.alternate)].concat()
        }
        Expression::LogicalExpression(either) => {
            [strings(&either.left), strings(&either.right)].concat()
        }
        _ => Vec::new(),
    }
}
