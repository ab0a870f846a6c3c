//! Adds `cn` to a utils file of the user's.

use oxc_ast::ast::{ExportDefaultDeclarationKind, Program, Statement};

use super::imports::exports;
use super::layout::insert_after_imports;
use super::syntax::{
    Names, Style, aliased, declarations, declared_names, imported_as, imports, indent_unit,
    specifiers,
};
use super::{Outcome, edit_user_file};
use crate::edit::Edit;

/// The npm package whose `cn` does the work of `clsx` and `tailwind-merge`.
pub const CN_PACKAGE: &str = "cn";

/// Gives the imports that the file lacks, and the code that exports `cn`.
type Definition = fn(&Program<'_>, &Names<'_>, Style) -> (Vec<String>, String);

/// Makes the file export `cn`. The function that this adds needs `clsx` and `tailwind-merge`.
pub fn add_cn(path: &str, source: &str) -> Outcome {
    let step = "export a `cn` function from it that returns `twMerge(clsx(inputs))`";
    export_cn(path, source, step, definition)
}

/// Makes the file export the `cn` of [`CN_PACKAGE`].
pub fn add_cn_from_package(path: &str, source: &str) -> Outcome {
    export_cn(path, source, "export `cn` from it", |_, _, style| {
        let package = style.string(CN_PACKAGE);
        (Vec::new(), format!("export {{ cn }} from {package}{}\n", style.semicolon))
    })
}

fn export_cn(path: &str, source: &str, step: &str, definition: Definition) -> Outcome {
    edit_user_file(path, source, step, |program| {
        if exports(program).exports.iter().any(|name| name == "cn") {
            return Ok(Vec::new());
        }
        let names = Names::of(program);
        if ["module", "exports"]
            .iter()
            .any(|it| names.used.contains(it) && !names.bound.contains(it))
        {
            return Err("it is a CommonJS module".to_owned());
        }
        let style = Style::of(program);
        let has_own = declarations(program).any(|it| declared_names(it).contains(&"cn"))
            || program.body.iter().any(is_default_cn)
            || imports(program).flat_map(specifiers).any(|it| it.local().name == "cn");
        let (lines, code) = if has_own {
            (Vec::new(), format!("export {{ cn }}{}\n", style.semicolon))
        } else {
            definition(program, &names, style)
        };
        let mut edits = Vec::new();
        if !lines.is_empty() {
            edits.push(insert_after_imports(program, &lines.join("\n")));
        }
        let gap = crate::text::gap_after(source);
        edits.push(Edit::insert(source.len(), format!("{gap}{code}")));
        Ok(edits)
    })
}

fn is_default_cn(statement: &Statement<'_>) -> bool {
    let Statement::ExportDefaultDeclaration(export) = statement else { return false };
    matches!(&export.declaration, ExportDefaultDeclarationKind::FunctionDeclaration(it) if it.name().is_some_and(|name| name == "cn"))
}

/// The imports that the file lacks, and the function.
fn definition(program: &Program<'_>, names: &Names<'_>, style: Style) -> (Vec<String>, String) {
    let local = |name: &str, module: &str, keyword: &str, missing: &mut Vec<String>| {
        imported_as(program, name, &[module]).map(str::to_owned).unwrap_or_else(|| {
            let local = names.free(name);
            missing.push(format!("{keyword}{}", aliased(name, &local)));
            local
        })
    };
    let mut from_clsx = Vec::new();
    let mut from_merge = Vec::new();
    let clsx = local("clsx", "clsx", "", &mut from_clsx);
    let merge = local("twMerge", "tailwind-merge", "", &mut from_merge);
    let annotation = if program.source_type.is_typescript() {
        format!(": {}[]", local("ClassValue", "clsx", "type ", &mut from_clsx))
    } else {
        String::new()
    };
    let lines = [(from_clsx, "clsx"), (from_merge, "tailwind-merge")]
        .into_iter()
        .filter(|(missing, _)| !missing.is_empty())
        .map(|(missing, module)| style.import(&missing.join(", "), module));
    let indent = indent_unit(program.source_text);
    let semicolon = style.semicolon;
    let body = format!("{indent}return {merge}({clsx}(inputs)){semicolon}");
    (lines.collect(), format!("export function cn(...inputs{annotation}) {{\n{body}\n}}\n"))
}
