//! A demo's top-level statements, and which of them each example needs.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use oxc_ast::ast::{
    Declaration, ExportDefaultDeclarationKind, Expression, ImportDeclaration,
    ImportDeclarationSpecifier, Program, Statement,
};
use oxc_ast_visit::Visit;

use super::PATH;
use crate::edit::{self, Edit};
use crate::parse::parse;
use crate::script::syntax::{Names, declared_names, end, range, specifiers, start};

const DEFAULT_EXPORT: &str = "default";
/// A component that renders this many others which take no props only lays examples out.
const GALLERY_SIZE: usize = 3;
const LINE_WIDTH: usize = 80;

pub(super) struct Outline<'a> {
    source: &'a str,
    statements: Vec<TopLevel>,
    /// The position of the statement that declares each name.
    declared: HashMap<String, usize>,
}

struct TopLevel {
    range: Range<usize>,
    /// Where the statement before it ends. The comments between them are its own.
    lead: usize,
    names: Vec<String>,
    uses: HashSet<String>,
    import: Option<Import>,
    is_export: bool,
    /// It declares a component that takes no props.
    stands_alone: bool,
}

struct Import {
    /// `import` or `import type`.
    keyword: &'static str,
    /// Each with its local name, its text, and whether it stands in the braces.
    bindings: Vec<(String, String, bool)>,
    /// From the specifier on.
    tail: String,
}

impl<'a> Outline<'a> {
    pub(super) fn of(source: &'a str) -> Option<Self> {
        let statements = parse(PATH, source, statements).ok()?;
        let names = statements.iter().enumerate().flat_map(|(position, statement)| {
            statement.names.iter().map(move |name| (name.clone(), position))
        });
        Some(Self { source, declared: names.collect(), statements })
    }

    /// The names of the components that render one example each.
    pub(super) fn examples(&self) -> Vec<&str> {
        let declarations = || self.statements.iter().filter(|it| !it.names.is_empty());
        let used: HashSet<&String> = declarations().flat_map(|it| &it.uses).collect();
        let roots = declarations().filter(|it| it.stands_alone && !used.contains(&it.names[0]));
        let mut examples = Vec::new();
        for root in roots {
            let mut shown: Vec<&TopLevel> =
                self.used_by(root).filter(|it| it.stands_alone).collect();
            let has_own_content = self.used_by(root).any(|it| it.import.is_some());
            if shown.is_empty() || (has_own_content && shown.len() < GALLERY_SIZE) {
                shown = vec![root];
            }
            let text = &self.source[root.range.clone()];
            shown.sort_by_cached_key(|it| text.find(&format!("<{} ", it.names[0])));
            examples.extend(shown.into_iter().map(|it| it.names[0].as_str()));
        }
        examples
    }

    fn used_by<'s>(&'s self, user: &'s TopLevel) -> impl Iterator<Item = &'s TopLevel> {
        user.uses.iter().filter_map(|name| Some(&self.statements[*self.declared.get(name)?]))
    }

    /// The source, less all that the component `entry` does not need. `entry` is exported.
    pub(super) fn only(&self, entry: &str) -> String {
        let mut needed: HashSet<&str> = HashSet::from([entry]);
        let mut unread = vec![entry];
        while let Some(name) = unread.pop() {
            let statement = self.declared.get(name).map(|at| &self.statements[*at]);
            let uses = statement.into_iter().flat_map(|it| &it.uses).map(String::as_str);
            unread.extend(uses.filter(|name| needed.insert(name)));
        }
        let is_needed = |name: &String| needed.contains(name.as_str());
        let is_kept = |it: &TopLevel| match it.names.is_empty() {
            true => it.uses.iter().all(is_needed),
            false => it.names.iter().any(is_needed),
        };
        let exports_entry = |it: &TopLevel| {
            let is_its_own = it.names.iter().any(|name| name == entry);
            it.is_export
                && is_kept(it)
                && (is_its_own || it.names.is_empty() && it.uses.contains(entry))
        };
        let is_exported = self.statements.iter().any(exports_entry);
        let mut edits = Vec::new();
        for statement in &self.statements {
            if !is_kept(statement) {
                edits.push(Edit::delete(statement.lead..statement.range.end));
            } else if let Some(import) = &statement.import {
                let is_whole = statement.names.iter().all(is_needed);
                edits.extend(
                    (!is_whole)
                        .then(|| Edit::replace(statement.range.clone(), import.of_only(&needed))),
                );
            } else if !is_exported && statement.names.iter().any(|name| name == entry) {
                edits.push(Edit::insert(statement.range.start, "export "));
            }
        }
        edit::apply(self.source, edits).trim_start().to_owned()
    }
}

impl Import {
    fn read(source: &str, import: &ImportDeclaration<'_>) -> Self {
        let binding = |it: &ImportDeclarationSpecifier<'_>| {
            let is_named = matches!(it, ImportDeclarationSpecifier::ImportSpecifier(_));
            (it.local().name.to_string(), source[range(it)].to_owned(), is_named)
        };
        Self {
            keyword: if import.import_kind.is_type() { "import type" } else { "import" },
            bindings: specifiers(import).iter().map(binding).collect(),
            tail: source[start(&import.source)..end(import)].to_owned(),
        }
    }

    fn of_only(&self, needed: &HashSet<&str>) -> String {
        let texts = |are_named: bool| {
            let kept = self.bindings.iter().filter(|(name, ..)| needed.contains(name.as_str()));
            Vec::from_iter(kept.filter(|it| it.2 == are_named).map(|it| it.1.as_str()))
        };
        let statement = |braces: String| {
            let mut bindings = texts(false);
            bindings.extend((!texts(true).is_empty()).then_some(braces.as_str()));
            format!("{} {} from {}", self.keyword, bindings.join(", "), self.tail)
        };
        Some(statement(format!("{{ {} }}", texts(true).join(", "))))
            .filter(|line| line.len() <= LINE_WIDTH)
            .unwrap_or_else(|| statement(format!("{{\n  {},\n}}", texts(true).join(",\n  "))))
    }
}

fn statements(program: &Program<'_>) -> Vec<TopLevel> {
    let mut lead = program.directives.last().map_or(0, end);
    let read = |statement: &Statement<'_>| {
        let mut found = Names::default();
        found.visit_statement(statement);
        let import = match statement {
            Statement::ImportDeclaration(import) => Some(Import::read(program.source_text, import)),
            _ => None,
        };
        let (mut names, parameters) = declared(statement);
        names.extend(import.iter().flat_map(|it| &it.bindings).map(|it| it.0.clone()));
        let is_component =
            |name: &String| name.starts_with(char::is_uppercase) || name == DEFAULT_EXPORT;
        // A name that the statement binds itself, such as a local `items`, hides the file's.
        let uses = found.used.iter().filter(|name| !found.bound.contains(*name));
        TopLevel {
            range: range(statement),
            lead: std::mem::replace(&mut lead, end(statement)),
            stands_alone: parameters == Some(0) && names.first().is_some_and(is_component),
            uses: uses.map(|name| (*name).to_owned()).collect(),
            is_export: import.is_none() && statement.is_module_declaration(),
            names,
            import,
        }
    };
    program.body.iter().map(read).collect()
}

/// The names that `statement` declares and, for a function, how many parameters it takes.
fn declared(statement: &Statement<'_>) -> (Vec<String>, Option<usize>) {
    let parameters = |expression: &Expression<'_>| match expression.get_inner_expression() {
        Expression::ArrowFunctionExpression(function) => Some(function.params.items.len()),
        Expression::FunctionExpression(function) => Some(function.params.items.len()),
        _ => None,
    };
    let declaration = match statement {
        Statement::ExportDeclaration(export) => Some(&export.declaration),
        Statement::ExportDefaultDeclaration(export) => {
            if let ExportDefaultDeclarationKind::FunctionDeclaration(function) = &export.declaration
            {
                let name = function.id.as_ref().map_or(DEFAULT_EXPORT, |id| id.name.as_str());
                return (vec![name.to_owned()], Some(function.params.items.len()));
            }
            let count = export.declaration.as_expression().and_then(parameters);
            return (count.map(|_| DEFAULT_EXPORT.to_owned()).into_iter().collect(), count);
        }
        other => other.as_declaration(),
    };
    let count = declaration.and_then(|declaration| match declaration {
        Declaration::FunctionDeclaration(function) => Some(function.params.items.len()),
        Declaration::VariableDeclaration(it) => parameters(it.declarations.first()?.init.as_ref()?),
        _ => None,
    });
    (declaration.into_iter().flat_map(declared_names).map(str::to_owned).collect(), count)
}
