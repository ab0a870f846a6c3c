//! Moves a file from Radix's single packages to `radix-ui`, as `shadcn migrate radix` does.
//!
//! `radix-ui` exports each primitive as a namespace, and nothing else. shadcn moves every named
//! import as it is, which does not compile. Here `DialogProps` becomes `DialogPrimitive.DialogProps`,
//! unless the user's file has the name as shadcn left it.

use indexmap::IndexSet;
use oxc_ast::ast::{ImportDeclaration, ImportDeclarationSpecifier, Program};

use super::references::references;
use super::syntax::{Names, Style, aliased, imports, range, specifiers};
use super::transform::{Changes, apply_pass};
use crate::edit::Edit;

pub const UNIFIED_RADIX: &str = "radix-ui";

/// What follows `@radix-ui/react-` in the packages that `radix-ui` exports under their own names.
const PRIMITIVES: &str = "accessible-icon accordion alert-dialog aspect-ratio avatar checkbox \
    collapsible context-menu dialog direction dropdown-menu form hover-card label menubar \
    navigation-menu popover portal progress radio-group scroll-area select separator slider slot \
    switch tabs toast toggle toggle-group toolbar tooltip visually-hidden";

/// Whether `radix-ui` can stand in for `package`.
pub fn is_radix_primitive(package: &str) -> bool {
    namespace_of(package).is_some()
}

/// `AlertDialog` for `@radix-ui/react-alert-dialog`.
fn namespace_of(package: &str) -> Option<String> {
    let name = package.strip_prefix("@radix-ui/react-")?;
    let capitalize = |word: &str| word[..1].to_uppercase() + &word[1..];
    (PRIMITIVES.split(' ').any(|primitive| primitive == name))
        .then(|| name.split('-').map(capitalize).collect())
}

/// Takes from `radix-ui` what `source` takes from the single packages that `moves` accepts.
/// `names_in_use` are what the user's copy of the file imports from `radix-ui`.
///
/// `None` if nothing changes.
pub fn migrate_radix(
    path: &str,
    source: &str,
    moves: &(dyn Fn(&str) -> bool + Sync),
    names_in_use: &[&str],
) -> Option<String> {
    apply_pass(path, source, |program, changes| {
        let mut entries = IndexSet::new();
        let mut statements = Vec::new();
        for import in imports(program).filter(|import| moves(&import.source.value)) {
            if let Some(moved) = move_import(program, import, names_in_use) {
                entries.extend(moved.entries);
                changes.edits.extend(moved.edits);
                statements.push(import);
            }
        }
        unite(program, &statements, &entries, changes);
    })
}

fn unite(
    program: &Program<'_>,
    statements: &[&ImportDeclaration<'_>],
    entries: &IndexSet<String>,
    changes: &mut Changes,
) {
    let Some((first, rest)) = statements.split_first() else { return };
    let is_repeated =
        |entry: &str| entry.strip_prefix("type ").is_some_and(|value| entries.contains(value));
    let entries: Vec<&str> =
        entries.iter().map(String::as_str).filter(|entry| !is_repeated(entry)).collect();
    let line = Style::of(program).import(&entries.join(", "), UNIFIED_RADIX);
    changes.edits.push(Edit::replace(range(*first), line));
    changes.removed.extend(rest.iter().map(|import| range(*import)));
}

#[derive(Default)]
struct Moved {
    /// What goes between the braces of the new import.
    entries: Vec<String>,
    edits: Vec<Edit>,
}

/// `None` if the import has to stay whole.
fn move_import(
    program: &Program<'_>,
    import: &ImportDeclaration<'_>,
    names_in_use: &[&str],
) -> Option<Moved> {
    let namespace = namespace_of(&import.source.value)?;
    let mut moved = Moved::default();
    for specifier in specifiers(import) {
        let local = specifier.local().name.as_str();
        let mut is_type = import.import_kind.is_type();
        let entry = match specifier {
            ImportDeclarationSpecifier::ImportDefaultSpecifier(_) => return None,
            ImportDeclarationSpecifier::ImportNamespaceSpecifier(_) => aliased(&namespace, local),
            ImportDeclarationSpecifier::ImportSpecifier(named) => {
                is_type |= named.import_kind.is_type();
                let name = named.imported.name().as_str();
                if name != namespace && names_in_use.contains(&name) {
                    aliased(name, local)
                } else {
                    let holder = local_namespace(program, import, &namespace);
                    let member = format!("{holder}.{name}");
                    let uses = references(program, local)?.into_iter();
                    moved.edits.extend(uses.map(|found| Edit::replace(found.range, &member)));
                    aliased(&namespace, &holder)
                }
            }
        };
        moved.entries.push(if is_type { format!("type {entry}") } else { entry });
    }
    Some(moved).filter(|moved| !moved.entries.is_empty())
}

/// The name that the file has for the whole of the package of `import`, or else a new one.
fn local_namespace(
    program: &Program<'_>,
    import: &ImportDeclaration<'_>,
    namespace: &str,
) -> String {
    imports(program)
        .filter(|other| other.source.value == import.source.value)
        .flat_map(specifiers)
        .find(|it| matches!(it, ImportDeclarationSpecifier::ImportNamespaceSpecifier(_)))
        .map(|whole| whole.local().name.to_string())
        .unwrap_or_else(|| Names::of(program).free(&format!("{namespace}Primitive")))
}
