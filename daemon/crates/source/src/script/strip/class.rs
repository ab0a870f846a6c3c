//! The TypeScript in a class: modifiers, members that only declare, and parameter properties.

use std::ops::Range;

use oxc_ast::ast::{Class, ClassElement, MethodDefinition, Statement};
use oxc_ast_visit::Visit;
use oxc_span::GetSpan;

use super::Stripper;
use crate::edit::Edit;
use crate::script::layout::{after_space, after_trivia, before_space};
use crate::script::syntax::{end, indent_unit, start};
use crate::text::indent_at;

const MODIFIERS: [&str; 6] = ["abstract", "override", "private", "protected", "public", "readonly"];

impl<'a> Stripper<'_, 'a> {
    pub(super) fn class(&mut self, class: &Class<'a>) {
        self.visit_decorators(&class.decorators);
        if class.r#abstract {
            let from = class.decorators.last().map_or(start(class), end).max(start(class));
            self.delete_modifiers(from..class.id.as_ref().map_or(start(&*class.body), start));
        }
        if let Some(parameters) = &class.type_parameters {
            self.visit_ts_type_parameter_declaration(parameters);
        }
        if let Some(heritage) = &class.heritage {
            self.visit_class_heritage(heritage);
        }
        if let (Some(first), Some(last)) = (class.implements.first(), class.implements.last())
            && let Some(keyword) = self.source[..start(first)].rfind("implements")
        {
            self.delete(before_space(self.source, keyword)..end(last));
        }
        for member in &class.body.body {
            if is_erased(member) {
                self.remove(member.span());
                continue;
            }
            if let Some(key) = member.property_key() {
                self.delete_modifiers(start(member)..start(key));
                let bracket = usize::from(member.computed());
                self.delete_mark(end(key) + bracket);
            }
            if let ClassElement::MethodDefinition(method) = member {
                self.assign_parameter_properties(method);
            }
            self.visit_class_element(member);
        }
    }

    /// Deletes TypeScript's own keywords among the words in `range`.
    pub(super) fn delete_modifiers(&mut self, range: Range<usize>) {
        let mut word_start = after_trivia(self.source, range.start);
        while word_start < range.end {
            let word = self.source[word_start..range.end].split_whitespace().next().unwrap_or(" ");
            let word_end = word_start + word.len();
            if MODIFIERS.contains(&word) {
                self.delete(word_start..after_space(self.source, word_end));
            }
            word_start = after_trivia(self.source, word_end);
        }
    }

    /// `constructor(private x)` also means `this.x = x`.
    fn assign_parameter_properties(&mut self, method: &MethodDefinition<'_>) {
        let Some(body) = &method.value.body else { return };
        let names = (method.value.params.items.iter())
            .filter(|parameter| parameter.has_modifier())
            .filter_map(|parameter| parameter.pattern.get_identifier_name());
        let mut names = names.peekable();
        if names.peek().is_none() {
            return;
        }
        let outer = indent_at(self.source, start(method));
        let unit = indent_unit(self.source);
        let semicolon = self.style.semicolon;
        let mut text = String::new();
        for name in names {
            text += &format!("\n{outer}{unit}this.{name} = {name}{semicolon}");
        }
        let super_call = body.statements.iter().find(|statement| {
            matches!(statement, Statement::ExpressionStatement(it)
                if it.expression.is_super_call_expression())
        });
        let offset = super_call.map_or(start(&**body) + 1, end);
        if !self.source[offset..].starts_with('\n') {
            text += &format!("\n{outer}");
        }
        self.edits.push(Edit::insert(offset, text));
    }
}

fn is_erased(member: &ClassElement<'_>) -> bool {
    match member {
        ClassElement::TSIndexSignature(_) => true,
        ClassElement::MethodDefinition(method) => method.value.body.is_none(),
        // A bare field would reset what a base class has put there.
        ClassElement::PropertyDefinition(field) => {
            field.value.is_none()
                && field.decorators.is_empty()
                && !field.key.is_private_identifier()
        }
        _ => member.is_abstract(),
    }
}
