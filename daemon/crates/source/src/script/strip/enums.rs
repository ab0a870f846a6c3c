//! An `enum` becomes the object that it is at run time.

use oxc_ast::ast::{Expression, TSEnumDeclaration, TSEnumMember};
use oxc_ast_visit::Visit;
use oxc_span::GetSpan;

use super::Stripper;
use crate::edit::Edit;
use crate::script::layout::append_entry;
use crate::script::syntax::{Names, end, range, start};

impl Stripper<'_, '_> {
    pub(super) fn convert_enum(&mut self, declaration: &TSEnumDeclaration<'_>) {
        let source = self.source;
        let style = self.style;
        let body = &declaration.body;
        let opening = format!("const {} = ", declaration.id.name);
        self.edits.push(Edit::replace(start(declaration)..start(body), opening));

        let mut next = Some(0.0);
        // A number also leads back to its name.
        let mut names = Vec::new();
        for member in &body.members {
            if refers_to_names(member) || (member.initializer.is_none() && next.is_none()) {
                self.unsupported = Some("`enum` with computed members");
                return;
            }
            let number = match &member.initializer {
                None => {
                    let value = next.unwrap_or_default();
                    self.edits.push(Edit::insert(end(&member.id), format!(": {value}")));
                    Some(value.to_string())
                }
                Some(value) => {
                    self.edits.push(Edit::replace(end(&member.id)..start(value), ": "));
                    let text = &source[range(value)];
                    next = text.parse::<f64>().ok();
                    match value {
                        Expression::NumericLiteral(literal) => {
                            next = Some(literal.value);
                            Some(text.to_owned())
                        }
                        _ if value.is_string_literal() => None,
                        _ => Some(format!("[{text}]")),
                    }
                }
            };
            next = next.map(|value| value + 1.0);
            if let Some(number) = number {
                let key = if number.starts_with('-') { format!("[{number}]") } else { number };
                names.push(format!("{key}: {}", style.string(&member.id.static_name())));
            }
        }
        if !names.is_empty() {
            let last = body.members.last().map(GetSpan::span);
            self.edits.extend(append_entry(source, body.span, last, &names.join(",\n")));
        }
        self.edits.push(Edit::insert(end(declaration), style.semicolon));
    }
}

/// A name may be another member, which an object literal cannot reach.
fn refers_to_names(member: &TSEnumMember<'_>) -> bool {
    let mut names = Names::default();
    names.visit_ts_enum_member(member);
    !names.used.is_empty()
}
