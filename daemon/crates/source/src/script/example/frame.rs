//! What stands around an example: the registry's gallery and framework go, and a provider comes.

use std::ops::Range;

use oxc_ast::AstKind;
use oxc_ast::ast::{ArrowFunctionBody, Expression, JSXChild, JSXElement, Program, Statement};
use oxc_ast_visit::Visit;
use oxc_span::GetSpan;

use super::PATH;
use super::elements::each_imported;
use crate::edit::{self, Edit};
use crate::parse::parse;
use crate::script::classes::class_lists;
use crate::script::layout::{append_entry, delete_attribute, insert_after_imports};
use crate::script::syntax::{Style, end, imports, indent_unit, range, specifiers, start};
use crate::text::indent_at;

/// Next's components, each with the element that it renders and the props that the element lacks.
const NEXT_ELEMENTS: [(&str, &str, &[&str]); 2] = [
    ("next/link", "a", &["prefetch", "replace", "scroll", "passHref", "legacyBehavior"]),
    ("next/image", "img", &["fill", "priority", "quality", "unoptimized", "placeholder"]),
];

/// Where a component goes that an example cannot work without.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Frame {
    Around,
    After,
}

/// Takes out the cards in which shadcn's site shows each example.
pub(super) fn without_gallery(demo: &str) -> String {
    rewritten(demo, |program, edits| {
        each_imported(program, |node, element| {
            if element.specifier.ends_with("/example") {
                unwrap(demo, node, edits);
            }
        });
    })
}

fn unwrap(source: &str, node: &JSXElement<'_>, edits: &mut Vec<Edit>) {
    let is_blank = |child: &&JSXChild<'_>| source[range(*child)].trim().is_empty();
    let children: Vec<_> = node.children.iter().filter(|child| !is_blank(child)).collect();
    match (children.as_slice(), &node.closing_element) {
        ([only @ JSXChild::Element(_)], _) => {
            edits.push(Edit::delete(start(node)..start(*only)));
            edits.push(Edit::delete(end(*only)..end(node)));
            let unit = indent_unit(source);
            let lines =
                source[range(*only)].match_indices('\n').map(|(at, _)| start(*only) + at + 1);
            let indented = lines.filter(|line| source[*line..].starts_with(unit));
            edits.extend(indented.map(|line| Edit::delete(line..line + unit.len())));
        }
        (_, Some(closing)) => {
            edits.push(Edit::replace(range(&*node.opening_element), "<>"));
            edits.push(Edit::replace(range(&**closing), "</>"));
        }
        (_, None) => edits.push(Edit::replace(range(node), "<></>")),
    }
}

/// With plain links and images in place of Next's, whose imports are then unused.
pub fn without_next(demo: &str) -> String {
    rewritten(demo, |program, edits| {
        each_imported(program, |node, element| {
            let known = NEXT_ELEMENTS.iter().find(|known| known.0 == element.specifier);
            let Some((_, tag, own_props)) = known else { return };
            let closing = node.closing_element.iter().map(|closing| &closing.name);
            let names = closing.chain([&node.opening_element.name]);
            edits.extend(names.map(|name| Edit::replace(range(name), *tag)));
            let own = element.attributes.iter().filter(|it| own_props.contains(&it.name.as_str()));
            edits.extend(own.map(|attribute| delete_attribute(demo, attribute.span)));
        });
    })
}

/// shadcn's site shows one demo in every style, through classes like `style-nova:p-4`. Only those of `style` stay.
pub fn in_style(demo: &str, style: &str) -> String {
    let own = style.rsplit('-').next().unwrap_or_default();
    rewritten(demo, |program, edits| {
        for list in
            class_lists(program).into_iter().filter(|it| demo[it.clone()].contains("style-"))
        {
            let classes = demo[list.clone()].split_whitespace().filter_map(|class| {
                match class.strip_prefix("style-").and_then(|rest| rest.split_once(':')) {
                    Some((style, utility)) => (style == own).then_some(utility),
                    None => Some(class),
                }
            });
            edits.push(Edit::replace(list, Vec::from_iter(classes).join(" ")));
        }
    })
}

/// `code` with the export `name` of `specifier` around or after what its exported component renders.
pub fn framed(code: &str, frame: Frame, name: &str, specifier: &str) -> String {
    rewritten(code, |program, edits| {
        let Some((whole, inner)) = rendered(program) else { return };
        let own_indent = indent_at(code, inner.start);
        let outer = indent_at(code, whole.start);
        let unit = indent_unit(code);
        let content = &code[inner];
        let content =
            if content.starts_with('<') { content.to_owned() } else { format!("{{{content}}}") };
        let lines = content.lines().map(|line| line.strip_prefix(own_indent).unwrap_or(line));
        let (open, close, last) = match frame {
            Frame::Around => (format!("<{name}>"), format!("</{name}>"), None),
            Frame::After => ("<>".to_owned(), "</>".to_owned(), Some(format!("<{name} />"))),
        };
        let lines =
            lines.chain(last.as_deref()).map(|line| [outer, unit, unit, line, "\n"].concat());
        let lines: String = lines.collect();
        let text = format!("(\n{outer}{unit}{open}\n{lines}{outer}{unit}{close}\n{outer})");
        edits.push(Edit::replace(whole, text));
        let sibling = imports(program)
            .find(|it| it.source.value == specifier && code[range(*it)].contains('{'));
        match sibling.and_then(|import| Some((import.span, specifiers(import).last()?.span()))) {
            Some((list, last)) => edits.extend(append_entry(code, list, Some(last), name)),
            None => edits
                .push(insert_after_imports(program, &Style::of(program).import(name, specifier))),
        }
    })
}

/// What the last exported component returns, with its brackets and without them.
fn rendered(program: &Program<'_>) -> Option<(Range<usize>, Range<usize>)> {
    let is_export = |it: &&Statement<'_>| {
        matches!(it, Statement::ExportDeclaration(_) | Statement::ExportDefaultDeclaration(_))
    };
    let exports = program.body.iter().rev().filter(is_export);
    exports.chain(program.body.iter().rev()).find_map(|statement| {
        let mut result = Outermost::default();
        result.visit_statement(statement);
        result.found
    })
}

/// The result of a statement's outermost function.
#[derive(Default)]
struct Outermost {
    depth: usize,
    found: Option<(Range<usize>, Range<usize>)>,
}

impl<'a> Visit<'a> for Outermost {
    fn enter_node(&mut self, node: AstKind<'a>) {
        self.depth += usize::from(node.is_function_like());
        let result: Option<&Expression<'_>> = match node {
            AstKind::ReturnStatement(statement) => statement.argument.as_ref(),
            AstKind::ArrowFunctionExpression(function) => match &function.body {
                ArrowFunctionBody::FunctionBody(_) => None,
                body => body.as_expression(),
            },
            _ => None,
        };
        if let Some(result) = result.filter(|_| self.depth == 1) {
            self.found = Some((range(result), range(result.without_parentheses())));
        }
    }

    fn leave_node(&mut self, node: AstKind<'a>) {
        self.depth -= usize::from(node.is_function_like());
    }
}

/// Code that does not parse stays as it is.
fn rewritten(code: &str, find: impl FnOnce(&Program<'_>, &mut Vec<Edit>) + Send) -> String {
    let mut edits = Vec::new();
    match parse(PATH, code, |program| find(program, &mut edits)) {
        Ok(()) => edit::apply(code, edits),
        Err(_) => code.to_owned(),
    }
}
