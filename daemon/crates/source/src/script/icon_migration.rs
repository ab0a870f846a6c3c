//! Moves a file from Lucide or Radix icons to another library, as `shadcn migrate icons` does.

use indexmap::IndexSet;
use oxc_ast::ast::ImportDeclarationSpecifier;
use serde_json::Value;

use super::icons::{icon_packages, icon_wrapper, swap_imports};
use super::references::{Place, Reference, references};
use super::syntax::{Names, Style, imports, is_identifier, specifiers};
use super::transform::apply_pass;
use crate::edit::Edit;
use crate::parse::parse;

/// The libraries that registry files import by name. Newer files have placeholders.
const OLD_LIBRARIES: [&str; 2] = ["lucide", "radix"];

fn old_library(package: &str) -> Option<&'static str> {
    OLD_LIBRARIES.into_iter().find(|library| icon_packages(library) == [package])
}

/// Whether `source` may have icons that [`migrate_icons`] would move to `library`.
pub fn has_other_icons(source: &str, library: &str) -> bool {
    let others = OLD_LIBRARIES.into_iter().filter(|old| *old != library);
    others.flat_map(icon_packages).any(|package| source.contains(package))
}

/// Whether `source` imports from `library`, and calls each icon by the library's own name.
pub fn uses_icons_by_name(path: &str, source: &str, library: &str) -> bool {
    let packages = icon_packages(library);
    parse(path, source, |program| {
        let icons = imports(program).filter(|it| packages.contains(&it.source.value.as_str()));
        icons.flat_map(specifiers).any(|specifier| {
            matches!(specifier, ImportDeclarationSpecifier::ImportSpecifier(named)
                if named.imported.name() == named.local.name)
        })
    })
    .unwrap_or(false)
}

/// Gives `source` the icons of `library`, by the registry's `icons/index.json`. An icon stays if the
/// map lacks it, or if `stays` accepts its package and name.
///
/// `None` if nothing changes.
pub fn migrate_icons(
    path: &str,
    source: &str,
    library: &str,
    map: &Value,
    stays: &(dyn Fn(&str, &str) -> bool + Sync),
) -> Option<String> {
    let packages = icon_packages(library);
    let wrapper = icon_wrapper(library);
    let icon_package = packages.last()?;
    apply_pass(path, source, |program, changes| {
        let bound = Names::of(program).bound;
        let mut icons = IndexSet::new();
        let mut old = Vec::new();
        for import in imports(program).filter(|import| !import.import_kind.is_type()) {
            let package = import.source.value.as_str();
            let Some(from) = old_library(package).filter(|from| *from != library) else { continue };
            let mut locals = Vec::new();
            for specifier in specifiers(import) {
                let ImportDeclarationSpecifier::ImportSpecifier(named) = specifier else {
                    continue;
                };
                let name = named.imported.name().as_str();
                let local = named.local.name.as_str();
                if !stays(package, name)
                    && let Some(icon) = counterpart(map, from, name, library)
                    && (icon == local || !bound.contains(icon))
                    && let Some(uses) = references(program, local)
                    && let Some(edits) = rename(uses, icon, library)
                {
                    changes.edits.extend(edits);
                    icons.insert(icon);
                    locals.push(local);
                }
            }
            old.extend((!locals.is_empty()).then_some((import, locals)));
        }
        if icons.is_empty() {
            return;
        }
        let style = Style::of(program);
        let wrapper = wrapper.filter(|wrapper| !bound.contains(wrapper));
        let mut lines = Vec::from_iter(wrapper.map(|wrapper| style.import(wrapper, packages[0])));
        lines.push(style.import(&Vec::from_iter(icons).join(", "), icon_package));
        swap_imports(program, old, &lines, changes);
    })
}

/// The name in the library `to` of the icon that `from` calls `name`.
pub(super) fn counterpart<'m>(map: &'m Value, from: &str, name: &str, to: &str) -> Option<&'m str> {
    let entry = |name: &str| map.as_object()?.values().find(|entry| entry[from] == name);
    // Lucide exports each icon both as `Check` and as `CheckIcon`.
    let twin = name.strip_suffix("Icon").map_or_else(|| format!("{name}Icon"), str::to_owned);
    let entry = entry(name).or_else(|| entry(&twin).filter(|_| from == "lucide"))?;
    entry[to].as_str().filter(|icon| is_identifier(icon))
}

/// `None` if the icon is used in a way that shadcn leaves alone.
pub(super) fn rename(uses: Vec<Reference>, icon: &str, library: &str) -> Option<Vec<Edit>> {
    let wrapper = icon_wrapper(library);
    let sets_stroke = matches!(library, "hugeicons" | "phosphor");
    let edit = |Reference { range, place }| match place {
        Place::LoneTag { has_stroke_width } => {
            let tag = wrapper.map_or(icon.to_owned(), |it| format!("{it} icon={{{icon}}}"));
            let stroke = if sets_stroke && !has_stroke_width { " strokeWidth={2}" } else { "" };
            Some(Edit::replace(range, tag + stroke))
        }
        Place::OtherJsx if wrapper.is_none() => Some(Edit::replace(range, icon)),
        Place::OtherJsx | Place::Code => None,
    };
    uses.into_iter().map(edit).collect()
}
