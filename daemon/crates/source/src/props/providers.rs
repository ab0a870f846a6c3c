//! What each function of a module renders and calls, which shows the provider that a component needs around it.

use std::collections::HashSet;

use indexmap::IndexMap;
use oxc_ast::AstKind;
use oxc_ast::ast::Program;
use oxc_ast_visit::Visit;
use oxc_span::GetSpan;

use super::Module;
use crate::parse::parse;

/// By the name of a top-level function or constant.
#[derive(Default)]
pub(super) struct Bodies(IndexMap<String, Body>);

#[derive(Default)]
struct Body {
    /// Tags, without a `.Provider` at their end.
    renders: HashSet<String>,
    calls: HashSet<String>,
    /// What it passes to `useContext` or `use`.
    contexts: Vec<String>,
    throws: bool,
}

impl Bodies {
    pub(super) fn of(module: &Module) -> Self {
        let read = |program: &Program<'_>| {
            let mut visitor = Visitor { source: program.source_text, bodies: Vec::new(), depth: 0 };
            visitor.visit_program(program);
            Self(visitor.bodies.into_iter().collect())
        };
        parse(module.path(), module.source(), read).unwrap_or_default()
    }

    /// Among the file's declarations.
    pub(super) fn position(&self, name: &str) -> Option<usize> {
        self.0.get_index_of(name)
    }

    pub(super) fn renders(&self, component: &str, tag: &str) -> bool {
        self.0.get(component).is_some_and(|body| body.renders.contains(tag))
    }

    /// The contexts without which `component` throws, itself or in a hook that it calls.
    pub(super) fn demanded_contexts(&self, component: &str) -> Vec<&str> {
        let Some(own) = self.0.get(component) else { return Vec::new() };
        let hooks = own.calls.iter().filter_map(|name| self.0.get(name));
        let strict = hooks.chain([own]).filter(|body| body.throws);
        let mut contexts: Vec<&str> =
            strict.flat_map(|it| &it.contexts).map(String::as_str).collect();
        contexts.sort_unstable();
        contexts.dedup();
        contexts
    }
}

struct Visitor<'s> {
    source: &'s str,
    bodies: Vec<(String, Body)>,
    /// How many functions and variables are open.
    depth: usize,
}

impl<'a> Visit<'a> for Visitor<'_> {
    fn enter_node(&mut self, node: AstKind<'a>) {
        let name = match node {
            AstKind::Function(function) => Some(function.id.as_ref().map(|id| id.name.to_string())),
            AstKind::VariableDeclarator(it) => {
                Some(it.id.get_identifier_name().map(|it| it.to_string()))
            }
            _ => None,
        };
        if let Some(name) = name {
            self.bodies
                .extend((self.depth == 0).then(|| (name.unwrap_or_default(), Body::default())));
            self.depth += 1;
        }
        let Some((_, body)) = self.bodies.last_mut().filter(|_| self.depth > 0) else { return };
        match node {
            AstKind::JSXOpeningElement(element) => {
                let tag = element.name.span().source_text(self.source);
                body.renders.insert(tag.trim_end_matches(".Provider").to_owned());
            }
            AstKind::CallExpression(call) => match (call.callee_name(), call.arguments.first()) {
                (Some("useContext" | "use"), Some(context)) => {
                    body.contexts.push(context.span().source_text(self.source).to_owned());
                }
                (name, _) => body.calls.extend(name.map(str::to_owned)),
            },
            AstKind::ThrowStatement(_) => body.throws = true,
            _ => {}
        }
    }

    fn leave_node(&mut self, node: AstKind<'a>) {
        if matches!(node, AstKind::Function(_) | AstKind::VariableDeclarator(_)) {
            self.depth -= 1;
        }
    }
}
