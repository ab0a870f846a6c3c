//! Next 16 calls the middleware function `proxy`.

use oxc_ast::AstKind;
use oxc_ast::ast::{ExportSpecifier, Program, Statement};
use oxc_ast_visit::Visit;

use super::syntax::{Names, aliased, declarations, declared_names, end, range, start};
use super::transform::Changes;
use crate::edit::Edit;

const OLD: &str = "middleware";
const NEW: &str = "proxy";

pub(super) fn rename(program: &Program<'_>, changes: &mut Changes) {
    let names = Names::of(program);
    let is_declared = declarations(program).any(|it| declared_names(it).contains(&OLD));
    let renames_local = is_declared && !names.bound.contains(NEW) && !names.used.contains(NEW);
    if renames_local {
        Renamer(&mut changes.edits).visit_program(program);
    }
    for statement in &program.body {
        let (specifiers, is_local) = match statement {
            Statement::ExportNamedDeclaration(export) => (export.specifiers.as_slice(), true),
            Statement::ExportFromDeclaration(export) => (export.specifiers.as_slice(), false),
            Statement::ExportDeclaration(export)
                if !renames_local && declared_names(&export.declaration).contains(&OLD) =>
            {
                let alias = format!("\n\nexport {{ {OLD} as {NEW} }}");
                changes.edits.push(Edit::insert(end(statement), alias));
                continue;
            }
            _ => continue,
        };
        for specifier in specifiers {
            let local = specifier.local.name();
            let exported = specifier.exported.name();
            let new_local = if local == OLD && is_local && renames_local { NEW } else { &local };
            let new_exported = if exported == OLD { NEW } else { &exported };
            if local != new_local || exported != new_exported {
                changes
                    .edits
                    .push(Edit::replace(range(specifier), aliased(new_local, new_exported)));
            }
        }
    }
}

/// Renames the name in every scope alike, which keeps the meaning since the new one is unused.
struct Renamer<'p>(&'p mut Vec<Edit>);

impl<'a> Visit<'a> for Renamer<'_> {
    fn visit_export_specifier(&mut self, _: &ExportSpecifier<'a>) {}

    fn enter_node(&mut self, node: AstKind<'a>) {
        let (is_shorthand, key) = match node {
            AstKind::BindingIdentifier(id) if id.name == OLD => {
                return self.0.push(Edit::replace(range(id), NEW));
            }
            AstKind::IdentifierReference(id) if id.name == OLD => {
                return self.0.push(Edit::replace(range(id), NEW));
            }
            AstKind::ObjectProperty(it) => (it.shorthand, &it.key),
            AstKind::BindingProperty(it) => (it.shorthand, &it.key),
            _ => return,
        };
        if is_shorthand && key.is_specific_id(OLD) {
            self.0.push(Edit::insert(start(key), format!("{OLD}: ")));
        }
    }
}
