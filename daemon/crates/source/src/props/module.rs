//! One file's top-level declarations.

use std::collections::HashMap;
use std::sync::Arc;

use oxc_ast::ast::{
    Class, Declaration, ExportDefaultDeclarationKind, Function, ImportDeclaration,
    ImportDeclarationSpecifier, Program, Statement, TSInterfaceDeclaration, TSNamespaceDeclaration,
    TSNamespaceDeclarationBody, TSTypeParameterDeclaration, VariableDeclaration,
};
use oxc_span::{GetSpan, Span};

use super::Component;
use super::jsdoc::Text;
use super::shape::Shape;
use super::value::Value;
use crate::parse::{SyntaxError, parse};

pub(super) const DEFAULT_EXPORT: &str = "default";

/// A script or a declaration file. A clone is the same module.
#[derive(Default, Clone)]
pub struct Module(Arc<Contents>);

#[derive(Default)]
struct Contents {
    path: String,
    text: Text,
    names: Names,
}

/// What a file declares, imports and exports. A member of a namespace goes by its dotted name.
#[derive(Default)]
pub(super) struct Names {
    /// What an import of this file ends in: its name without the extension, or its folder's for an index.
    pub stem: String,
    pub types: HashMap<String, NamedType>,
    pub values: HashMap<String, Value>,
    /// Where each value's statement starts, which finds its comment.
    pub starts: HashMap<String, u32>,
    /// By local name.
    pub imports: HashMap<String, Imported>,
    /// In source order: the exported name and the local one. Types are left out.
    pub exports: Vec<(String, String)>,
    /// The local name of every export, types too.
    pub exported: HashMap<String, String>,
    /// The specifiers of `export * from`.
    pub star_exports: Vec<String>,
}

pub(super) struct Imported {
    pub specifier: String,
    /// `None` for the whole module.
    pub name: Option<String>,
}

#[derive(Default)]
pub(super) struct NamedType {
    /// Its type parameters, each with its default.
    pub parameters: Vec<(String, Option<Arc<Shape>>)>,
    /// An interface may be declared more than once.
    pub shapes: Vec<Arc<Shape>>,
    /// The parts of its definition, which `&` joins.
    pub definition: Vec<Span>,
}

impl Module {
    pub fn read(path: &str, source: &str) -> Result<Self, SyntaxError> {
        parse(path, source, |program| Self::of(path, program))
    }

    pub(crate) fn of(path: &str, program: &Program<'_>) -> Self {
        let text = Text::of(program);
        let mut names = Names { stem: stem(path).to_owned(), ..Names::default() };
        program.body.iter().for_each(|statement| names.statement(&text, statement));
        let Names { exports, exported, types, values, .. } = &mut names;
        exported.extend(exports.iter().cloned());
        exports.retain(|(_, local)| values.contains_key(local) || !types.contains_key(local));
        Self(Arc::new(Contents { path: path.to_owned(), text, names }))
    }

    /// As it was given to [`Self::read`].
    pub fn path(&self) -> &str {
        &self.0.path
    }

    pub fn source(&self) -> &str {
        &self.0.text.source
    }

    /// Whether it describes a package, and is no source of an item or of the project.
    pub fn is_of_a_package(&self) -> bool {
        self.path().contains("/node_modules/")
            || [".d.ts", ".d.mts", ".d.cts"].iter().any(|ending| self.path().ends_with(ending))
    }

    /// Whether `specifier` may mean the file at `path`, going by their names alone.
    pub fn is_named_by(path: &str, specifier: &str) -> bool {
        let is_local = specifier.starts_with(['.', '~', '#']) || specifier.starts_with("@/");
        is_local && stem(path) == stem(specifier)
    }

    pub(super) fn identity(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }

    pub(super) fn text(&self) -> &Text {
        &self.0.text
    }

    pub(super) fn names(&self) -> &Names {
        &self.0.names
    }

    /// The comment on the value `name`.
    pub(super) fn description(&self, name: &str) -> String {
        let doc = self.names().starts.get(name).map(|start| self.text().doc(*start));
        doc.unwrap_or_default().description
    }

    /// The exported `cva` and `tv` recipes, each as a component whose props are its variants.
    pub(crate) fn recipes(&self) -> Vec<Component> {
        let recipes = self.names().exports.iter().filter_map(|(name, local)| {
            let Value::Recipe(props) = self.names().values.get(local)? else { return None };
            Some(Component { name: name.clone(), props: props.clone(), ..Component::default() })
        });
        recipes.collect()
    }

    /// The values that the file exports, a default one under its own name.
    pub fn export_names(&self) -> impl Iterator<Item = &str> {
        self.names().exports.iter().map(|(exported, local)| {
            if exported == DEFAULT_EXPORT { local } else { exported }.as_str()
        })
    }

    /// Each exported value that has a doc comment, with what that says.
    pub fn documented_exports(&self) -> impl Iterator<Item = (&str, String)> {
        let descriptions = self.names().exports.iter().map(|(_, local)| self.description(local));
        self.export_names().zip(descriptions).filter(|(_, text)| !text.is_empty())
    }
}

impl Names {
    fn statement(&mut self, text: &Text, statement: &Statement) {
        let mut declared = Vec::new();
        match statement {
            Statement::ImportDeclaration(import) => self.import(import),
            Statement::ExportDeclaration(export) => {
                declared = self.declare(text, "", &export.declaration);
                self.exports.extend(declared.iter().map(|name| (name.clone(), name.clone())));
                let name = export.declaration.id().map(|id| id.name.to_string());
                self.exported.extend(name.map(|name| (name.clone(), name)));
            }
            Statement::ExportNamedDeclaration(export) => {
                for specifier in &export.specifiers {
                    let names =
                        (specifier.exported.name().to_string(), specifier.local.name().to_string());
                    if export.export_kind.is_value() && specifier.export_kind.is_value() {
                        self.exports.push(names.clone());
                    }
                    self.exported.insert(names.0, names.1);
                }
            }
            Statement::ExportFromDeclaration(export) => {
                for specifier in &export.specifiers {
                    let name = specifier.exported.name().to_string();
                    self.link(&name, &export.source.value, Some(&specifier.local.name()));
                    if export.export_kind.is_value() && specifier.export_kind.is_value() {
                        self.exports.push((name.clone(), name.clone()));
                    }
                    self.exported.insert(name.clone(), name);
                }
            }
            Statement::ExportAllDeclaration(export) => match &export.exported {
                Some(name) => {
                    self.link(&name.name(), &export.source.value, None);
                    self.exported.insert(name.name().to_string(), name.name().to_string());
                }
                None => self.star_exports.push(export.source.value.to_string()),
            },
            Statement::ExportDefaultDeclaration(export) => {
                declared.extend(self.declare_default(text, &export.declaration));
                self.exports
                    .extend(declared.iter().map(|name| (DEFAULT_EXPORT.to_owned(), name.clone())));
            }
            other => declared.extend(
                other.as_declaration().into_iter().flat_map(|it| self.declare(text, "", it)),
            ),
        }
        for name in declared {
            self.starts.entry(name).or_insert(statement.span().start);
        }
    }

    fn import(&mut self, import: &ImportDeclaration) {
        for specifier in import.specifiers.iter().flatten() {
            let imported = match specifier {
                ImportDeclarationSpecifier::ImportSpecifier(named) => {
                    Some(named.imported.name().as_str())
                }
                ImportDeclarationSpecifier::ImportDefaultSpecifier(_) => Some(DEFAULT_EXPORT),
                ImportDeclarationSpecifier::ImportNamespaceSpecifier(_) => None,
            };
            self.link(&specifier.local().name, &import.source.value, imported);
        }
    }

    fn link(&mut self, local: &str, specifier: &str, name: Option<&str>) {
        let imported = Imported { specifier: specifier.to_owned(), name: name.map(str::to_owned) };
        self.imports.insert(local.to_owned(), imported);
    }

    /// Returns the names of the values declared. `prefix` is the namespace around them, with its dot.
    fn declare(&mut self, text: &Text, prefix: &str, declaration: &Declaration) -> Vec<String> {
        match declaration {
            Declaration::FunctionDeclaration(function) => {
                return vec![self.function(text, prefix, function)];
            }
            Declaration::ClassDeclaration(class) if prefix.is_empty() => {
                return vec![self.class(text, class)];
            }
            Declaration::VariableDeclaration(variables) => {
                return self.variables(text, prefix, variables);
            }
            Declaration::TSInterfaceDeclaration(interface) => {
                self.interface(text, prefix, interface);
            }
            Declaration::TSTypeAliasDeclaration(alias) => {
                let named = NamedType {
                    parameters: parameters(text, alias.type_parameters.as_deref()),
                    shapes: vec![Shape::of(text, &alias.type_annotation)],
                    definition: vec![alias.type_annotation.span()],
                };
                self.types.insert(format!("{prefix}{}", alias.id.name), named);
            }
            Declaration::TSNamespaceDeclaration(namespace) => {
                self.namespace(text, prefix, namespace);
            }
            _ => {}
        }
        Vec::new()
    }

    fn namespace(&mut self, text: &Text, prefix: &str, namespace: &TSNamespaceDeclaration) {
        const MAX_PREFIX_BYTES: usize = 200;
        let prefix = format!("{prefix}{}.", namespace.id.name);
        match &namespace.body {
            _ if prefix.len() > MAX_PREFIX_BYTES => {}
            TSNamespaceDeclarationBody::TSNamespaceDeclaration(inner) => {
                self.namespace(text, &prefix, inner);
            }
            TSNamespaceDeclarationBody::TSModuleBlock(block) => {
                let declarations = block.body.iter().filter_map(|statement| match statement {
                    Statement::ExportDeclaration(export) => Some(&export.declaration),
                    other => other.as_declaration(),
                });
                for declaration in declarations {
                    self.declare(text, &prefix, declaration);
                }
            }
        }
    }

    fn declare_default(
        &mut self,
        text: &Text,
        declaration: &ExportDefaultDeclarationKind,
    ) -> Option<String> {
        match declaration {
            ExportDefaultDeclarationKind::FunctionDeclaration(function) => {
                Some(self.function(text, "", function))
            }
            ExportDefaultDeclarationKind::ClassDeclaration(class) => Some(self.class(text, class)),
            ExportDefaultDeclarationKind::Identifier(identifier) => {
                Some(identifier.name.to_string())
            }
            other => {
                let value = Value::of(text, other.as_expression()?)?;
                // `export default memo(Card)` in card.tsx: `Card` already says it all.
                self.values.entry(self.anonymous_name()).or_insert(value);
                Some(self.anonymous_name())
            }
        }
    }

    fn function(&mut self, text: &Text, prefix: &str, function: &Function) -> String {
        let own = function.id.as_ref().map(|id| format!("{prefix}{}", id.name));
        let name = own.unwrap_or_else(|| self.anonymous_name());
        self.values.insert(name.clone(), Value::of_function(text, function));
        name
    }

    fn class(&mut self, text: &Text, class: &Class) -> String {
        let name =
            class.id.as_ref().map_or_else(|| self.anonymous_name(), |id| id.name.to_string());
        self.values.extend(Value::of_class(text, class).map(|value| (name.clone(), value)));
        name
    }

    fn variables(
        &mut self,
        text: &Text,
        prefix: &str,
        variables: &VariableDeclaration,
    ) -> Vec<String> {
        let mut names = Vec::new();
        for variable in &variables.declarations {
            let Some(name) = variable.id.get_identifier_name() else { continue };
            let name = format!("{prefix}{name}");
            let annotation = variable.type_annotation.as_ref().map(|it| &it.type_annotation);
            let value = match (&variable.init, annotation) {
                (Some(init), Some(annotation)) => {
                    Value::of(text, init).map(|value| value.annotated(text, annotation))
                }
                (Some(init), None) => Value::of(text, init),
                (None, annotation) => annotation.map(|it| Value::Declared(Shape::of(text, it))),
            };
            self.values.extend(value.map(|value| (name.clone(), value)));
            names.push(name);
        }
        names
    }

    fn interface(&mut self, text: &Text, prefix: &str, interface: &TSInterfaceDeclaration) {
        let named = self.types.entry(format!("{prefix}{}", interface.id.name)).or_default();
        named.parameters = parameters(text, interface.type_parameters.as_deref());
        named.definition.extend(interface.extends.iter().map(GetSpan::span));
        named.definition.push(interface.body.span);
        // Own members first: they win over inherited ones.
        named.shapes.push(Shape::object(text, interface.body.span, &interface.body.body));
        named.shapes.extend(interface.extends.iter().map(|parent| Shape::parent(text, parent)));
    }

    /// `date-picker` gives `DatePicker`.
    fn anonymous_name(&self) -> String {
        let capitalised = |word: &str| word[..1].to_ascii_uppercase() + &word[1..];
        self.stem
            .split(|c: char| !c.is_ascii_alphanumeric())
            .filter(|word| !word.is_empty())
            .map(capitalised)
            .collect()
    }
}

fn parameters(
    text: &Text,
    declaration: Option<&TSTypeParameterDeclaration>,
) -> Vec<(String, Option<Arc<Shape>>)> {
    let parameters = declaration.into_iter().flat_map(|it| &it.params);
    parameters
        .map(|it| (it.name.name.to_string(), it.default.as_ref().map(|it| Shape::of(text, it))))
        .collect()
}

fn stem(path: &str) -> &str {
    let mut names = path.rsplit('/').map(|name| name.split('.').next().unwrap_or(name));
    names.find(|name| *name != "index").unwrap_or_default()
}
