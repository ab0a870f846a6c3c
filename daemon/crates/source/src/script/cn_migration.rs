//! Moves a file from `clsx` and `tailwind-merge` to the package `cn`, which exports their functions too.

use oxc_ast::ast::{Declaration, ImportDeclarationSpecifier, Program, Statement};

use super::icons::swap_imports;
use super::references::references;
use super::syntax::{Style, aliased, imports, range, specifiers};
use super::transform::apply_pass;
use super::utils_file::CN_PACKAGE;
use crate::edit::Edit;

/// Each package that `cn` replaces, with the names of it that `cn` exports.
pub const REPLACED_BY_CN: [(&str, &[&str]); 2] = [
    ("clsx", &["clsx", "ClassValue", "ClassArray", "ClassDictionary"]),
    ("tailwind-merge", &["twMerge", "twJoin", "ClassNameValue"]),
];

/// shadcn's helper without its white space, in TypeScript and in JavaScript.
const USUAL_HELPERS: [&str; 2] = [
    "functioncn(...inputs:ClassValue[]){returntwMerge(clsx(inputs))}",
    "functioncn(...inputs){returntwMerge(clsx(inputs))}",
];

/// The usual `cn` function becomes the package's, and one that the user has changed stays. `None` if nothing changes.
pub fn migrate_cn(path: &str, source: &str) -> Option<String> {
    apply_pass(path, source, |program, changes| {
        let helper = usual_helper(program).map(range);
        let is_used = |name: &str| {
            let is_outside = |start| helper.as_ref().is_none_or(|helper| !helper.contains(&start));
            references(program, name)
                .is_none_or(|uses| uses.iter().any(|it| is_outside(it.range.start)))
        };
        let mut entries = Vec::new();
        let mut old = Vec::new();
        for import in imports(program) {
            let Some((package, names)) =
                REPLACED_BY_CN.iter().find(|(it, _)| import.source.value == *it)
            else {
                continue;
            };
            let mut locals = Vec::new();
            for specifier in specifiers(import) {
                let (name, is_type) = match specifier {
                    ImportDeclarationSpecifier::ImportSpecifier(named) => {
                        (named.imported.name().as_str(), named.import_kind.is_type())
                    }
                    ImportDeclarationSpecifier::ImportDefaultSpecifier(_) => (*package, false),
                    ImportDeclarationSpecifier::ImportNamespaceSpecifier(_) => continue,
                };
                let local = specifier.local().name.as_str();
                if names.contains(&name) {
                    let keyword =
                        if is_type || import.import_kind.is_type() { "type " } else { "" };
                    entries
                        .extend(is_used(local).then(|| keyword.to_owned() + &aliased(name, local)));
                    locals.push(local);
                }
            }
            old.extend((!locals.is_empty()).then_some((import, locals)));
        }
        let style = Style::of(program);
        if let Some(place) = helper.clone().filter(|_| !old.is_empty()) {
            let is_called_here = is_used("cn");
            entries.extend(is_called_here.then(|| "cn".to_owned()));
            let from = if is_called_here {
                String::new()
            } else {
                format!(" from {}", style.string(CN_PACKAGE))
            };
            changes
                .edits
                .push(Edit::replace(place, format!("export {{ cn }}{from}{}", style.semicolon)));
        }
        let line = (!entries.is_empty()).then(|| style.import(&entries.join(", "), CN_PACKAGE));
        swap_imports(program, old, line.as_slice(), changes);
    })
}

fn usual_helper<'p, 'a>(program: &'p Program<'a>) -> Option<&'p Statement<'a>> {
    let is_usual = |declaration: &Declaration<'_>| {
        let text = program.source_text[range(declaration)]
            .replace(|it: char| it.is_whitespace() || it == ';', "");
        USUAL_HELPERS.contains(&text.as_str())
    };
    program.body.iter().find(|statement| {
        matches!(statement, Statement::ExportDeclaration(export) if is_usual(&export.declaration))
    })
}
