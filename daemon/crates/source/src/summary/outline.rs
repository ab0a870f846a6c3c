//! A script cut into its top-level declarations.

use std::collections::{BTreeSet, HashSet};
use std::ops::Range;

use indexmap::IndexMap;
use oxc_ast::ast::{ObjectProperty, Program, Statement};
use oxc_ast_visit::{Visit, walk};
use oxc_span::{GetSpan, Span};

use super::classes::ClassList;
use super::component_of_part;
use crate::parse::parse;
use crate::script::{class_lists, scan};
use crate::top_level;

#[derive(Default)]
pub(super) struct Outline {
    /// `buttonVariants` and `ButtonProps` are a part of `Button`.
    pub declarations: IndexMap<String, Declaration>,
    /// Each module, and each name with its module.
    pub imports: BTreeSet<String>,
    pub directives: BTreeSet<String>,
    /// The statements and comments that belong to no declaration.
    pub rest: String,
}

#[derive(Default)]
pub(super) struct Declaration {
    /// With the comments above it, and without `export`.
    pub code: String,
    pub code_without_classes: String,
    pub class_lists: Vec<ClassList>,
}

impl Outline {
    pub(super) fn read(path: &str, text: &str) -> Option<Self> {
        let mut outline = parse(path, text, Self::of).ok()?;
        for import in scan(path, text).ok()?.imports {
            let specifier = import.specifier;
            outline.imports.extend(import.names.iter().map(|name| format!("{name} {specifier}")));
            outline.imports.insert(specifier);
        }
        Some(outline)
    }

    fn of(program: &Program<'_>) -> Self {
        let text = program.source_text;
        let names: HashSet<&str> = program.body.iter().filter_map(top_level::name).collect();
        let lists = class_lists(program);
        let mut outline = Self::default();
        let mut done = 0;
        for directive in &program.directives {
            outline.directives.insert(directive.directive.to_string());
            outline.rest.push_str(&text[done..directive.span.start as usize]);
            done = directive.span.end as usize;
        }
        for statement in &program.body {
            let comments = &text[done..statement.span().start as usize];
            done = statement.span().end as usize;
            let Some(name) = top_level::name(statement) else {
                outline.rest.push_str(comments);
                if !statement.is_module_declaration() {
                    outline.rest.push_str(&text[range(statement.span())]);
                }
                continue;
            };
            let owner = component_of_part(name).filter(|owner| names.contains(owner.as_str()));
            let declaration = outline.declarations.entry(owner.unwrap_or_else(|| name.to_owned()));
            declaration.or_default().push(text, comments, statement, &lists);
        }
        outline.rest.push_str(&text[done..]);
        outline
    }
}

impl Declaration {
    /// `lists` are the class lists of the whole file, in order.
    fn push(&mut self, text: &str, comments: &str, statement: &Statement, lists: &[Range<usize>]) {
        let code = range(match statement {
            Statement::ExportDeclaration(export) => export.declaration.span(),
            _ => statement.span(),
        });
        let first = lists.partition_point(|list| list.start < code.start);
        let lists = &lists[first..lists.partition_point(|list| list.start < code.end)];
        let mut keys = Keys { lists, of_list: vec![Vec::new(); lists.len()] };
        keys.visit_statement(statement);
        self.code.extend([comments, &text[code.clone()], "\n"]);
        self.code_without_classes.push_str(comments);
        let mut done = code.start;
        for (list, keys) in lists.iter().zip(keys.of_list) {
            // A word stands in, since a class may be an object's key.
            self.code_without_classes.extend([&text[done..list.start], "classes"]);
            done = list.end;
            let classes = text[list.clone()].split_whitespace().map(str::to_owned).collect();
            self.class_lists.push(ClassList { classes, keys });
        }
        self.code_without_classes.extend([&text[done..code.end], "\n"]);
    }
}

/// Finds the keys of the objects around each class list.
struct Keys<'a> {
    lists: &'a [Range<usize>],
    of_list: Vec<Vec<String>>,
}

impl<'a> Visit<'a> for Keys<'_> {
    fn visit_object_property(&mut self, property: &ObjectProperty<'a>) {
        let value = range(property.value.span());
        let first = self.lists.partition_point(|list| list.start < value.start);
        let end = self.lists.partition_point(|list| list.start < value.end);
        for keys in &mut self.of_list[first..end] {
            keys.extend(property.key.static_name().map(String::from));
        }
        walk::walk_object_property(self, property);
    }
}

fn range(span: Span) -> Range<usize> {
    span.start as usize..span.end as usize
}
