//! What a file imports and exports.

use oxc_ast::AstKind;
use oxc_ast::ast::{
    Expression, ImportDeclarationSpecifier, Program, Statement, StringLiteral, TSModuleReference,
};
use oxc_ast_visit::Visit;
use oxc_span::Span;

use super::syntax::{declared_names, specifiers, start};
use crate::parse::{SyntaxError, parse};

/// A reference to another module: static, re-exported, dynamic, `require`d or in a type.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Import {
    pub specifier: String,
    /// The names taken from it, among them `default` and `*`. Empty where the syntax names none.
    pub names: Vec<String>,
    pub type_only: bool,
    pub line: usize,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Module {
    pub imports: Vec<Import>,
    /// The exported names, among them `default`.
    pub exports: Vec<String>,
    /// The specifiers of `export * from`.
    pub star_exports: Vec<String>,
}

pub fn scan(path: &str, source: &str) -> Result<Module, SyntaxError> {
    parse(path, source, module_of)
}

pub(crate) fn module_of(program: &Program<'_>) -> Module {
    let imports = find(program).into_iter().map(|(_, import)| import).collect();
    Module { imports, ..exports(program) }
}

pub(super) fn exports(program: &Program<'_>) -> Module {
    let mut module = Module::default();
    for statement in &program.body {
        let named = match statement {
            Statement::ExportNamedDeclaration(export) => export.specifiers.as_slice(),
            Statement::ExportFromDeclaration(export) => export.specifiers.as_slice(),
            _ => &[],
        };
        module.exports.extend(named.iter().map(|name| name.exported.name().to_string()));
        match statement {
            Statement::ExportDeclaration(export) => {
                let names = declared_names(&export.declaration);
                module.exports.extend(names.into_iter().map(str::to_owned));
            }
            Statement::ExportDefaultDeclaration(_) => module.exports.push("default".to_owned()),
            Statement::ExportAllDeclaration(export) => match &export.exported {
                Some(name) => module.exports.push(name.name().to_string()),
                None => module.star_exports.push(export.source.value.to_string()),
            },
            _ => {}
        }
    }
    module
}

/// Each import in source order, with the span of its quoted specifier.
pub(super) fn find(program: &Program<'_>) -> Vec<(Span, Import)> {
    let mut finder = Finder(Vec::new());
    finder.visit_program(program);
    let mut found = finder.0;
    found.sort_by_key(|(span, _)| span.start);
    let mut line = 1;
    let mut counted = 0;
    for (span, import) in &mut found {
        line += program.source_text[counted..start(span)].matches('\n').count();
        (import.line, counted) = (line, start(span));
    }
    found
}

struct Finder(Vec<(Span, Import)>);

impl Finder {
    fn push(&mut self, source: &StringLiteral<'_>, names: Vec<String>, type_only: bool) {
        let specifier = source.value.to_string();
        self.0.push((source.span, Import { specifier, names, type_only, line: 0 }));
    }

    fn dynamic(&mut self, source: &Expression<'_>) {
        match source.get_inner_expression() {
            Expression::StringLiteral(source) => self.push(source, Vec::new(), false),
            Expression::TemplateLiteral(template) => {
                self.0.extend(template.single_quasi().map(|text| {
                    let specifier = text.to_string();
                    let import = Import { specifier, names: Vec::new(), type_only: false, line: 0 };
                    (template.span, import)
                }));
            }
            _ => {}
        }
    }
}

impl<'a> Visit<'a> for Finder {
    fn enter_node(&mut self, node: AstKind<'a>) {
        match node {
            AstKind::ImportDeclaration(import) => {
                let names = specifiers(import).iter().map(|specifier| match specifier {
                    ImportDeclarationSpecifier::ImportSpecifier(it) => it.imported.name().as_str(),
                    ImportDeclarationSpecifier::ImportDefaultSpecifier(_) => "default",
                    ImportDeclarationSpecifier::ImportNamespaceSpecifier(_) => "*",
                });
                let names = names.map(str::to_owned).collect();
                self.push(&import.source, names, import.import_kind.is_type());
            }
            AstKind::ExportFromDeclaration(export) => {
                let names = export.specifiers.iter().map(|it| it.local.name().to_string());
                self.push(&export.source, names.collect(), export.export_kind.is_type());
            }
            AstKind::ExportAllDeclaration(export) => {
                self.push(&export.source, vec!["*".to_owned()], export.export_kind.is_type());
            }
            AstKind::TSImportType(import) => self.push(&import.source, Vec::new(), true),
            AstKind::TSImportEqualsDeclaration(import) => {
                if let TSModuleReference::ExternalModuleReference(module) = &import.module_reference
                {
                    self.push(&module.expression, Vec::new(), import.import_kind.is_type());
                }
            }
            AstKind::ImportExpression(import) => self.dynamic(&import.source),
            AstKind::CallExpression(call) => {
                if let Some(source) = call.common_js_require() {
                    self.push(source, Vec::new(), false);
                }
            }
            _ => {}
        }
    }
}
