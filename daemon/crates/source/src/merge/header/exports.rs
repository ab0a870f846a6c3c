//! Sorts export lists, so that two of them compare as sets.

use oxc_ast::ast::Statement;

use crate::edit::{Edit, apply};
use crate::parse::parse;

pub(super) fn sort(path: &str, body: &str) -> Option<String> {
    if !body.contains("export") {
        return None;
    }
    let edits = parse(path, body, |program| {
        let mut edits = Vec::new();
        for statement in &program.body {
            let list = match statement {
                Statement::ExportNamedDeclaration(export) => &export.specifiers,
                Statement::ExportFromDeclaration(export) => &export.specifiers,
                _ => continue,
            };
            let mut sorted: Vec<_> = list.iter().collect();
            sorted.sort_by_key(|specifier| specifier.exported.name().as_str());
            for (old, new) in list.iter().zip(sorted).filter(|(old, new)| old.span != new.span) {
                let place = old.span.start as usize..old.span.end as usize;
                edits.push(Edit::replace(place, new.span.source_text(body)));
            }
        }
        edits
    });
    edits.ok().filter(|edits| !edits.is_empty()).map(|edits| apply(body, edits))
}
