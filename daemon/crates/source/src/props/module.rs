//! One file's top-level declarations.

use std::collections::HashMap;

use oxc_ast::ast::{
    Class, Declaration, ExportDefaultDeclarationKind, Function, ImportDeclaration,
    ImportDeclarationSpecifier, Program, Statement, TSInterfaceDeclaration, VariableDeclaration,
};
use oxc_span::GetSpan;

use super::Component;
use super::jsdoc::Text;
use super::shape::Shape;
use super::value::{Signature, Value};
use crate::parse::{SyntaxError, parse};

pub(super) const DEFAULT_EXPORT: &str = "default";

#[derive(Default)]
pub struct Module {
    /// What an import of this file ends in: its name without the extension, or its folder's for an index.
    pub(super) stem: String,
    pub(super) types: HashMap<String, NamedType>,
    pub(super) values: HashMap<String, Value>,
    pub(super) descriptions: HashMap<String, String>,
    /// By local name: the stem of the project file that it comes from, and its name there.
    pub(super) imports: HashMap<String, (String, String)>,
    /// In source order: the exported name and the local one. Types are left out.
    pub(super) exports: Vec<(String, String)>,
}

pub(super) struct NamedType {
    /// An interface may be declared more than once.
    pub shapes: Vec<Shape>,
    pub definition: String,
}

impl Module {
    pub fn read(path: &str, source: &str) -> Result<Self, SyntaxError> {
        parse(path, source, |program| Self::of(path, program))
    }

    pub(crate) fn of(path: &str, program: &Program<'_>) -> Self {
        let text = Text::of(program);
        let mut module = Self { stem: stem(path).to_owned(), ..Self::default() };
        program.body.iter().for_each(|statement| module.statement(&text, statement));
        let Self { exports, types, values, .. } = &mut module;
        exports.retain(|(_, local)| values.contains_key(local) || !types.contains_key(local));
        module
    }

    /// The exported `cva` and `tv` recipes, each as a component whose props are its variants.
    pub(crate) fn recipes(&self) -> Vec<Component> {
        let recipes = self.exports.iter().filter_map(|(name, local)| {
            let Value::Recipe(props) = self.values.get(local)? else { return None };
            Some(Component { name: name.clone(), props: props.clone(), ..Component::default() })
        });
        recipes.collect()
    }

    /// The values that the file exports, a default one under its own name.
    pub fn export_names(&self) -> impl Iterator<Item = &str> {
        self.exports.iter().map(|(exported, local)| {
            if exported == DEFAULT_EXPORT { local } else { exported }.as_str()
        })
    }

    /// Each exported value that has a doc comment, with what that says.
    pub fn documented_exports(&self) -> impl Iterator<Item = (&str, &str)> {
        let locals = self.exports.iter().map(|(_, local)| local);
        self.export_names()
            .zip(locals)
            .filter_map(|(name, local)| Some((name, self.descriptions.get(local)?.as_str())))
    }

    fn statement(&mut self, text: &Text, statement: &Statement) {
        let mut declared = Vec::new();
        match statement {
            Statement::ImportDeclaration(import) => self.import(import),
            Statement::ExportDeclaration(export) => {
                declared = self.declare(text, &export.declaration);
                self.exports.extend(declared.iter().map(|name| (name.clone(), name.clone())));
            }
            Statement::ExportNamedDeclaration(export) if export.export_kind.is_value() => {
                let values =
                    export.specifiers.iter().filter(|specifier| specifier.export_kind.is_value());
                self.exports.extend(
                    values.map(|it| (it.exported.name().to_string(), it.local.name().to_string())),
                );
            }
            Statement::ExportFromDeclaration(export) if export.export_kind.is_value() => {
                for specifier in
                    export.specifiers.iter().filter(|specifier| specifier.export_kind.is_value())
                {
                    let name = specifier.exported.name().to_string();
                    self.link(&name, &export.source.value, &specifier.local.name());
                    self.exports.push((name.clone(), name));
                }
            }
            Statement::ExportDefaultDeclaration(export) => {
                declared.extend(self.declare_default(text, &export.declaration));
                self.exports
                    .extend(declared.iter().map(|name| (DEFAULT_EXPORT.to_owned(), name.clone())));
            }
            other => declared
                .extend(other.as_declaration().into_iter().flat_map(|it| self.declare(text, it))),
        }
        let description = text.doc(statement.span().start).description;
        for name in declared.into_iter().filter(|_| !description.is_empty()) {
            self.descriptions.insert(name, description.clone());
        }
    }

    fn import(&mut self, import: &ImportDeclaration) {
        for specifier in import.specifiers.iter().flatten() {
            let imported = match specifier {
                ImportDeclarationSpecifier::ImportSpecifier(named) => {
                    named.imported.name().to_string()
                }
                _ => DEFAULT_EXPORT.to_owned(),
            };
            self.link(&specifier.local().name, &import.source.value, &imported);
        }
    }

    fn link(&mut self, local: &str, specifier: &str, imported: &str) {
        if specifier.starts_with(['.', '~', '#']) || specifier.starts_with("@/") {
            self.imports
                .insert(local.to_owned(), (stem(specifier).to_owned(), imported.to_owned()));
        }
    }

    /// Returns the names of the values declared.
    fn declare(&mut self, text: &Text, declaration: &Declaration) -> Vec<String> {
        match declaration {
            Declaration::FunctionDeclaration(function) => {
                return vec![self.function(text, function)];
            }
            Declaration::ClassDeclaration(class) => return vec![self.class(text, class)],
            Declaration::VariableDeclaration(variables) => return self.variables(text, variables),
            Declaration::TSInterfaceDeclaration(interface) => self.interface(text, interface),
            Declaration::TSTypeAliasDeclaration(alias) => {
                let (shapes, definition) = (
                    vec![Shape::of(text, &alias.type_annotation)],
                    text.line(&alias.type_annotation),
                );
                self.types.insert(alias.id.name.to_string(), NamedType { shapes, definition });
            }
            _ => {}
        }
        Vec::new()
    }

    fn declare_default(
        &mut self,
        text: &Text,
        declaration: &ExportDefaultDeclarationKind,
    ) -> Option<String> {
        match declaration {
            ExportDefaultDeclarationKind::FunctionDeclaration(function) => {
                Some(self.function(text, function))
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

    fn function(&mut self, text: &Text, function: &Function) -> String {
        let name =
            function.id.as_ref().map_or_else(|| self.anonymous_name(), |id| id.name.to_string());
        self.values.insert(name.clone(), Value::Component(Signature::of(text, &function.params)));
        name
    }

    fn class(&mut self, text: &Text, class: &Class) -> String {
        let name =
            class.id.as_ref().map_or_else(|| self.anonymous_name(), |id| id.name.to_string());
        self.values.extend(Value::of_class(text, class).map(|value| (name.clone(), value)));
        name
    }

    fn variables(&mut self, text: &Text, variables: &VariableDeclaration) -> Vec<String> {
        let mut names = Vec::new();
        for variable in &variables.declarations {
            let Some(name) = variable.id.get_identifier_name().map(|name| name.to_string()) else {
                continue;
            };
            let value = variable.init.as_ref().and_then(|init| Value::of(text, init));
            let value = value.map(|value| match &variable.type_annotation {
                Some(annotation) => value.annotated(text, &annotation.type_annotation),
                None => value,
            });
            self.values.extend(value.map(|value| (name.clone(), value)));
            names.push(name);
        }
        names
    }

    fn interface(&mut self, text: &Text, interface: &TSInterfaceDeclaration) {
        let parents = interface.extends.iter().map(|parent| {
            Shape::named(
                text,
                text.line(&parent.type_name),
                parent.type_arguments.as_deref(),
                text.line(parent),
            )
        });
        let definition = interface
            .extends
            .iter()
            .map(|parent| text.line(parent))
            .chain([text.line(&*interface.body)]);
        let definition = definition.collect::<Vec<_>>().join(" & ");
        let named = self
            .types
            .entry(interface.id.name.to_string())
            .or_insert(NamedType { shapes: Vec::new(), definition });
        // Own members first: they win over inherited ones.
        named
            .shapes
            .extend([Shape::members(text, &interface.body.body)].into_iter().chain(parents));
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

fn stem(path: &str) -> &str {
    let mut names = path.rsplit('/').map(|name| name.split('.').next().unwrap_or(name));
    names.find(|name| *name != "index").unwrap_or_default()
}
