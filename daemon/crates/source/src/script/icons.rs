//! Gives a file the project's icon library.
//!
//! Today's styles write `<IconPlaceholder lucide="…" tabler="…" />`. Older ones import Lucide, and
//! a project on Radix icons gets them through the registry's icon map.

use indexmap::IndexMap;
use oxc_ast::AstKind;
use oxc_ast::ast::{
    ImportDeclaration, ImportDeclarationSpecifier, JSXAttributeItem, JSXAttributeValue, JSXElement,
    JSXOpeningElement, Program,
};
use oxc_ast_visit::Visit;
use oxc_span::GetSpan;
use serde_json::Value;

use super::layout::{delete_attribute, delete_entries, insert_after_imports};
use super::syntax::{
    Names, Style, aliased, attribute, end, imported_as, imports, is_identifier, range, specifiers,
    start,
};
use super::transform::{Changes, Settings};
use crate::edit::Edit;

pub(super) const PLACEHOLDER: &str = "IconPlaceholder";

struct Library {
    name: &'static str,
    /// The last exports the icons. One before it exports `wrapper`.
    packages: &'static [&'static str],
    /// The component that draws an icon, where icons are data.
    wrapper: Option<&'static str>,
}

const fn library(name: &'static str, packages: &'static [&'static str]) -> Library {
    Library { name, packages, wrapper: None }
}

const LUCIDE: Library = library("lucide", &["lucide-react"]);
const RADIX_PACKAGE: &str = "@radix-ui/react-icons";
const LIBRARIES: &[Library] = &[
    LUCIDE,
    library("tabler", &["@tabler/icons-react"]),
    library("remixicon", &["@remixicon/react"]),
    library("phosphor", &["@phosphor-icons/react"]),
    Library {
        wrapper: Some("HugeiconsIcon"),
        ..library("hugeicons", &["@hugeicons/react", "@hugeicons/core-free-icons"])
    },
];

fn find_library(name: &str) -> Option<&'static Library> {
    LIBRARIES.iter().find(|library| library.name == name)
}

pub fn icon_packages(icon_library: &str) -> &'static [&'static str] {
    match find_library(icon_library) {
        Some(library) => library.packages,
        None if icon_library == "radix" => &[RADIX_PACKAGE],
        None => &[],
    }
}

pub(super) fn icon_wrapper(icon_library: &str) -> Option<&'static str> {
    find_library(icon_library)?.wrapper
}

/// Whether transforming `source` would use the registry's `icons/index.json`.
pub fn needs_icon_map(source: &str, icon_library: Option<&str>) -> bool {
    icon_library == Some("radix") && source.contains("lucide-react")
}

pub(super) fn rewrite(program: &Program<'_>, settings: &Settings<'_>, changes: &mut Changes) {
    let source = program.source_text;
    if source.contains(PLACEHOLDER) {
        let library = settings.icon_library.and_then(find_library).unwrap_or(&LUCIDE);
        fill_placeholders(program, library, changes);
    } else if let Some(map) = settings.icon_map
        && needs_icon_map(source, settings.icon_library)
    {
        map_to_radix(program, map, changes);
    }
}

fn fill_placeholders(program: &Program<'_>, library: &'static Library, changes: &mut Changes) {
    let mut filler = Filler {
        program,
        library,
        names: Names::of(program),
        wanted: IndexMap::new(),
        uses: 0,
        changes,
    };
    filler.visit_program(program);
    let Filler { wanted, uses, changes, .. } = filler;

    let mut lines = Vec::new();
    let mut by_package: IndexMap<&'static str, Vec<String>> = IndexMap::new();
    for ((package, name), (local, is_new)) in wanted {
        if is_new {
            by_package.entry(package).or_default().push(aliased(&name, &local));
        }
    }
    for (package, names) in by_package {
        lines.push(Style::of(program).import(&names.join(", "), package));
        changes.packages.push(package);
    }
    let old =
        imports(program).filter(|it| uses == 0 && it.source.value.contains("icon-placeholder"));
    let old = old.map(|import| (import, vec![PLACEHOLDER])).collect();
    swap_imports(program, old, &lines, changes);
}

/// Drops the given local names from their imports, and adds `lines` after the last import.
pub(super) fn swap_imports(
    program: &Program<'_>,
    old: Vec<(&ImportDeclaration<'_>, Vec<&str>)>,
    lines: &[String],
    changes: &mut Changes,
) {
    let source = program.source_text;
    let mut lines = Some(lines.join("\n")).filter(|lines| !lines.is_empty());
    let last = imports(program).last().map(range);
    for (import, names) in old {
        let entries: Vec<_> = (specifiers(import).iter())
            .map(|it| (it.span(), names.contains(&it.local().name.as_str())))
            .collect();
        if entries.is_empty() || entries.iter().any(|(_, delete)| !delete) {
            changes.edits.extend(delete_entries(source, &entries));
        } else if let Some(lines) = lines.take_if(|_| last == Some(range(import))) {
            changes.edits.push(Edit::replace(range(import), lines));
            changes.replaced.push(range(import));
        } else {
            changes.removed.push(range(import));
        }
    }
    changes.edits.extend(lines.map(|lines| insert_after_imports(program, &lines)));
}

struct Filler<'p, 'a> {
    program: &'p Program<'a>,
    library: &'static Library,
    names: Names<'a>,
    /// For a package and an export, its local name and whether it has yet to be imported.
    wanted: IndexMap<(&'static str, String), (String, bool)>,
    /// References to the placeholder that stay.
    uses: isize,
    changes: &'p mut Changes,
}

impl<'a> Visit<'a> for Filler<'_, 'a> {
    fn enter_node(&mut self, node: AstKind<'a>) {
        match node {
            AstKind::IdentifierReference(id) if id.name == PLACEHOLDER => self.uses += 1,
            AstKind::JSXElement(element) => self.element(element),
            _ => {}
        }
    }
}

impl Filler<'_, '_> {
    fn local(&mut self, package: &'static str, name: &str) -> String {
        let entry = self.wanted.entry((package, name.to_owned())).or_insert_with(|| {
            match imported_as(self.program, name, &[package]) {
                Some(local) => (local.to_owned(), false),
                None => (self.names.free(name), true),
            }
        });
        entry.0.clone()
    }

    fn element(&mut self, element: &JSXElement<'_>) {
        let source = self.program.source_text;
        let tag = &*element.opening_element;
        if &source[range(&tag.name)] != PLACEHOLDER {
            return;
        }
        let choice = [self.library, &LUCIDE].into_iter().find_map(|library| {
            match &attribute(tag, library.name)?.value {
                Some(JSXAttributeValue::StringLiteral(icon)) if is_identifier(&icon.value) => {
                    Some((library, icon.value.as_str()))
                }
                _ => None,
            }
        });
        let Some((library @ Library { packages: [first, ..], .. }, icon)) = choice else {
            let name = self.library.name;
            let warning = format!("an `{PLACEHOLDER}` names no `{name}` icon; replace it by hand");
            if self.changes.warnings.last() != Some(&warning) {
                self.changes.warnings.push(warning);
            }
            return;
        };
        let wrapper = library.wrapper.map(|wrapper| self.local(first, wrapper));
        let icon = self.local(library.packages.last().unwrap_or(first), icon);
        let name = wrapper.as_ref().unwrap_or(&icon);
        let mut opening = name.clone();
        if wrapper.is_some() {
            opening += &format!(" icon={{{icon}}}");
        }
        if wrapper.is_some() && attribute(tag, "strokeWidth").is_none() {
            opening += " strokeWidth={2}";
        }
        self.changes.edits.push(Edit::replace(range(&tag.name), opening));
        self.changes.edits.extend(drop_library_attributes(source, tag));
        self.uses -= 1;
        if let Some(closing) = &element.closing_element {
            self.changes.edits.push(Edit::replace(range(&closing.name), name));
            self.uses -= 1;
        }
    }
}

/// Leaves the other attributes on one line, unless a comment stands among them.
fn drop_library_attributes(source: &str, tag: &JSXOpeningElement<'_>) -> Vec<Edit> {
    let names_icon = |item: &JSXAttributeItem<'_>| {
        let name = item.as_attribute().map(|attribute| &source[range(&attribute.name)]);
        name.and_then(find_library).is_some()
    };
    let close = end(tag) - if source[range(tag)].ends_with("/>") { 2 } else { 1 };
    let ends = [end(&tag.name)].into_iter().chain(tag.attributes.iter().map(end));
    let starts = tag.attributes.iter().map(start).chain([close]);
    let gaps: Vec<_> = ends.zip(starts).map(|(from, to)| from..to).collect();
    let is_plain = gaps.iter().all(|gap| source[gap.clone()].trim().is_empty());
    let mut edits = Vec::new();
    for (index, gap) in gaps.into_iter().enumerate() {
        match tag.attributes.get(index) {
            Some(item) if names_icon(item) => edits.push(delete_attribute(source, item.span())),
            _ if is_plain => edits.push(Edit::replace(gap, " ")),
            _ => {}
        }
    }
    edits
}

/// Icons that the map lacks stay Lucide's.
fn map_to_radix(program: &Program<'_>, map: &Value, changes: &mut Changes) {
    let mut added = Vec::new();
    let mut old = Vec::new();
    for import in imports(program).filter(|import| import.source.value == "lucide-react") {
        let mut locals = Vec::new();
        for specifier in specifiers(import) {
            if let ImportDeclarationSpecifier::ImportSpecifier(named) = specifier
                && let Some(icon) = map[named.imported.name().as_str()]["radix"].as_str()
                && is_identifier(icon)
            {
                locals.push(named.local.name.as_str());
                added.push((icon, named.local.name.as_str()));
            }
        }
        old.push((import, locals));
    }
    if added.is_empty() {
        return;
    }
    // Importing under the old name is right in every scope, and leaves the rest of the file alone.
    let added: Vec<String> = added.iter().map(|(icon, local)| aliased(icon, local)).collect();
    let line = Style::of(program).import(&added.join(", "), RADIX_PACKAGE);
    swap_imports(program, old, &[line], changes);
    changes.packages.push(RADIX_PACKAGE);
}
