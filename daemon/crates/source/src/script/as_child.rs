//! Turns Radix's `asChild` into Base UI's `render`.
//!
//! Nothing has to move: the tags only close in other places, so edits inside them still apply.
//!
//! ```text
//! <Button asChild> <a href="/">    Home </a> </Button>
//! <Button render={ <a href="/" />}>Home      </Button>
//! ```

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;

use oxc_ast::AstKind;
use oxc_ast::ast::{JSXAttributeValue, JSXChild, JSXElement, JSXExpression, Program};
use oxc_ast_visit::Visit;

use super::layout::{before_space, delete_attribute, opens_line};
use super::syntax::{attribute, end, imports, range, specifiers, start};
use super::transform::Changes;
use crate::edit::Edit;
use crate::text::indent_at;

/// What a Base UI `Button` must be told is not a `<button>`.
const NOT_BUTTONS: [&str; 6] = ["a", "div", "label", "span", "Label", "Link"];

pub(super) fn rewrite(program: &Program<'_>, changes: &mut Changes) {
    let is_radix =
        |name: &str| name == "vaul" || name.trim_start_matches('@').starts_with("radix-ui");
    let radix = imports(program).filter(|import| is_radix(&import.source.value));
    let mut converter = Converter {
        source: program.source_text,
        radix: radix.flat_map(specifiers).map(|it| it.local().name.as_str()).collect(),
        done_until: 0,
        dedents: BTreeMap::new(),
        changes,
    };
    converter.visit_program(program);
    let Converter { source, dedents, changes, .. } = converter;
    for (line, width) in dedents {
        changes.edits.push(Edit::delete(line..line + width.min(indent_at(source, line).len())));
    }
}

struct Converter<'p, 'a> {
    source: &'a str,
    /// Names imported from Radix itself, which goes on understanding `asChild`.
    radix: HashSet<&'a str>,
    /// Elements that start before this are part of a chain that has been converted.
    done_until: usize,
    /// How much indentation each line loses.
    dedents: BTreeMap<usize, usize>,
    changes: &'p mut Changes,
}

impl<'a> Visit<'a> for Converter<'_, 'a> {
    fn enter_node(&mut self, node: AstKind<'a>) {
        match node {
            AstKind::JSXElement(element) if start(element) >= self.done_until => {
                self.convert(element);
            }
            // Indentation is part of a string's value.
            AstKind::TemplateElement(_) | AstKind::StringLiteral(_) => {
                self.dedents.extract_if(start(&node)..=end(&node), |_, _| true).for_each(drop);
            }
            _ => {}
        }
    }
}

impl<'a> Converter<'_, 'a> {
    fn name(&self, element: &JSXElement<'_>) -> &'a str {
        &self.source[range(&element.opening_element.name)]
    }

    /// Drops the element's `asChild`, and returns the child that it must render instead.
    fn take_child<'e>(&mut self, element: &'e JSXElement<'a>) -> Option<&'e JSXElement<'a>> {
        let as_child = attribute(&element.opening_element, "asChild")?;
        let name = self.name(element);
        if element.closing_element.is_none() || self.radix.contains(name.split('.').next()?) {
            return None;
        }
        let is_on = match &as_child.value {
            Some(JSXAttributeValue::ExpressionContainer(value)) => match &value.expression {
                JSXExpression::BooleanLiteral(literal) => Some(literal.value),
                _ => None,
            },
            _ => Some(true),
        };
        let content: Vec<&JSXChild<'a>> = (element.children.iter())
            .filter(|child| !self.source[range(*child)].trim().is_empty())
            .collect();
        let has_element = content.iter().any(|child| matches!(child, JSXChild::Element(_)));
        let child = match (is_on, content.as_slice()) {
            (Some(false), _) => None,
            _ if !has_element => None,
            (Some(true), content) if content.iter().filter(|it| !is_comment(it)).count() == 1 => {
                content.iter().find_map(|child| match child {
                    JSXChild::Element(child) => Some(&**child),
                    _ => None,
                })
            }
            _ => {
                let warning =
                    format!("change `asChild` on `<{name}>` to Base UI's `render` by hand");
                self.changes.warnings.push(warning);
                return None;
            }
        };
        self.changes.edits.push(delete_attribute(self.source, as_child.span));
        child
    }

    /// The end of an opening tag: its `>`, and the white space that can go with it.
    fn tag_end(&self, element: &JSXElement<'_>) -> Range<usize> {
        let tag = &*element.opening_element;
        let last = tag.attributes.last().map_or(end(&tag.name), end);
        let bracket = end(tag) - 1;
        (if before_space(self.source, bracket) == last { last } else { bracket })..end(tag)
    }

    fn convert(&mut self, outer: &JSXElement<'a>) {
        let source = self.source;
        let mut inner = outer;
        let mut closers = String::new();
        let mut comments = String::new();
        while let Some(child) = self.take_child(inner) {
            let opening = self.tag_end(inner).start..start(child);
            self.changes.edits.push(Edit::replace(opening, " render={"));
            if self.name(inner) == "Button" && NOT_BUTTONS.contains(&self.name(child)) {
                closers.insert_str(0, "} nativeButton={false} />");
            } else {
                closers.insert_str(0, "} />");
            }
            let beside = inner.children.iter().filter(|child| is_comment(child));
            comments.extend(beside.map(|comment| &source[range(comment)]));
            inner = child;
        }
        let (Some(closers), Some(closing)) = (closers.strip_suffix(" />"), &outer.closing_element)
        else {
            return;
        };
        self.done_until = start(inner) + 1;
        let Some(inner_closing) = &inner.closing_element else {
            let rest = end(inner)..start(&**closing);
            return self.changes.edits.push(Edit::replace(rest, format!("{closers}>{comments}")));
        };
        let tag_end = self.tag_end(inner);
        let content = tag_end.end..start(&**inner_closing);
        self.changes.edits.push(Edit::replace(tag_end, format!(" />{closers}>{comments}")));
        self.changes.edits.push(Edit::delete(content.end..start(&**closing)));
        if opens_line(source, start(inner)) {
            let indent = |element| indent_at(source, start(element)).len();
            self.dedent(content, indent(inner).saturating_sub(indent(outer)));
        }
    }

    fn dedent(&mut self, content: Range<usize>, width: usize) {
        for (newline, _) in self.source[content.clone()].match_indices('\n') {
            let line = content.start + newline + 1;
            *self.dedents.entry(line).or_default() += width;
        }
    }
}

fn is_comment(child: &JSXChild<'_>) -> bool {
    matches!(child, JSXChild::ExpressionContainer(container)
        if matches!(container.expression, JSXExpression::EmptyExpression(_)))
}
