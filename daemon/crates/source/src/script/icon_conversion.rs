//! Moves any of the user's files from one icon library to another, wherever that is certain to be right.

use indexmap::IndexSet;
use oxc_ast::ast::{ImportDeclarationSpecifier, JSXAttributeValue, Program};
use serde_json::{Map, Value};

use super::icon_migration::{counterpart, rename};
use super::icons::{PLACEHOLDER, icon_packages, icon_wrapper, swap_imports};
use super::layout::delete_attribute;
use super::references::{Place, Reference, references};
use super::syntax::{Names, Style, attribute, each_tag, imports, range, specifiers};
use super::transform::apply_pass;
use crate::edit::Edit;
use crate::parse::parse;

pub const ICON_LIBRARIES: [&str; 6] =
    ["lucide", "tabler", "hugeicons", "phosphor", "remixicon", "radix"];

/// Each icon of a registry file's placeholders, with its name in every library, as in `icons/index.json`.
pub fn placeholder_icons(path: &str, source: &str) -> Vec<Map<String, Value>> {
    let read = |program: &Program<'_>| {
        let mut icons = Vec::new();
        each_tag(program, PLACEHOLDER, |tag, _| {
            let name_in = |library: &&str| match attribute(tag, library)?.value.as_ref()? {
                JSXAttributeValue::StringLiteral(name) => {
                    Some(((*library).to_owned(), name.value.as_str().into()))
                }
                _ => None,
            };
            icons.push(ICON_LIBRARIES.iter().filter_map(name_in).collect());
        });
        icons
    };
    source
        .contains(PLACEHOLDER)
        .then(|| parse(path, source, read).ok())
        .flatten()
        .unwrap_or_default()
}

/// Gives `source` the icons of `to` in place of those of `from`. One that `map` lacks stays. `None` if nothing changes.
pub fn convert_icons(
    path: &str,
    source: &str,
    [from, to]: [&str; 2],
    map: &Value,
) -> Option<String> {
    let [old_packages, new_packages] = [from, to].map(icon_packages);
    let [old_package, new_package] = [*old_packages.last()?, *new_packages.last()?];
    apply_pass(path, source, |program, changes| {
        let bound = Names::of(program).bound;
        let wrapped = icon_wrapper(from).map(|wrapper| wrapped_icons(program, wrapper));
        let mut icons = IndexSet::new();
        let mut old = Vec::new();
        let mut unwrapped = 0;
        for import in imports(program)
            .filter(|it| it.source.value == old_package && !it.import_kind.is_type())
        {
            let mut locals = Vec::new();
            for specifier in specifiers(import) {
                let ImportDeclarationSpecifier::ImportSpecifier(named) = specifier else {
                    continue;
                };
                let local = named.local.name.as_str();
                let icon = counterpart(map, from, &named.imported.name(), to);
                let Some(icon) = icon.filter(|icon| *icon == local || !bound.contains(icon)) else {
                    continue;
                };
                let uses = references(program, local)
                    .filter(|_| takes_its_props(program, local, [from, to]));
                let Some(uses) = uses else { continue };
                let count = uses.len();
                let edits = match &wrapped {
                    Some(wrapped) => unwrap(program.source_text, wrapped, &uses, icon),
                    None => rename_everywhere(uses, icon, to),
                };
                if let Some(edits) = edits {
                    changes.edits.extend(edits);
                    icons.insert(icon);
                    locals.push(local);
                    unwrapped += count;
                }
            }
            old.extend((!locals.is_empty()).then_some((import, locals)));
        }
        if icons.is_empty() {
            return;
        }
        let is_unused =
            |wrapper: &&str| references(program, wrapper).is_some_and(|it| it.len() == unwrapped);
        if let Some(wrapper) = icon_wrapper(from).filter(is_unused) {
            let of_wrapper = imports(program).filter(|it| it.source.value == old_packages[0]);
            old.extend(of_wrapper.map(|import| (import, vec![wrapper])));
        }
        let style = Style::of(program);
        let wrapper = icon_wrapper(to).filter(|wrapper| !bound.contains(wrapper));
        let mut lines =
            Vec::from_iter(wrapper.map(|wrapper| style.import(wrapper, new_packages[0])));
        lines.push(style.import(&Vec::from_iter(icons).join(", "), new_package));
        swap_imports(program, old, &lines, changes);
    })
}

/// Whether every prop that the file gives the icon `local` means the same in the library `to`.
fn takes_its_props(program: &Program<'_>, local: &str, [from, to]: [&str; 2]) -> bool {
    let own: &[&str] = match from {
        "lucide" => &["absoluteStrokeWidth"],
        "phosphor" => &["weight", "mirrored"],
        "tabler" => &["stroke"],
        _ => &[],
    };
    let lacking = own.iter().copied().chain((to == "radix").then_some("size"));
    let mut takes_all = true;
    each_tag(program, local, |tag, _| {
        takes_all &= lacking.clone().all(|prop| attribute(tag, prop).is_none());
    });
    takes_all
}

/// Where icons are components, one may also be held in a variable, as in a list of links.
fn rename_everywhere(mut uses: Vec<Reference>, icon: &str, to: &str) -> Option<Vec<Edit>> {
    for found in uses.iter_mut().filter(|found| found.place == Place::Code) {
        found.place = Place::OtherJsx;
    }
    rename(uses, icon, to)
}

/// `<HugeiconsIcon icon={Name} />`
struct Wrapped {
    tag_name: std::ops::Range<usize>,
    icon: oxc_span::Span,
    /// `strokeWidth={2}`, which only makes these icons as bold as the others are by default.
    usual_stroke: Option<oxc_span::Span>,
}

fn wrapped_icons(program: &Program<'_>, wrapper: &str) -> Vec<Wrapped> {
    let source = program.source_text;
    let mut wrapped = Vec::new();
    each_tag(program, wrapper, |tag, is_lone| {
        let stroke =
            attribute(tag, "strokeWidth").filter(|it| &source[range(*it)] == "strokeWidth={2}");
        wrapped.extend(attribute(tag, "icon").filter(|_| is_lone).map(|icon| Wrapped {
            tag_name: range(&tag.name),
            icon: icon.span,
            usual_stroke: stroke.map(|it| it.span),
        }));
    });
    wrapped
}

/// `None` unless each of `uses` is all that a wrapper is given as its icon.
fn unwrap(source: &str, wrapped: &[Wrapped], uses: &[Reference], icon: &str) -> Option<Vec<Edit>> {
    let mut edits = Vec::new();
    for found in uses {
        let whole = found.range.start.checked_sub("icon={".len())?..found.range.end + "}".len();
        let tag = wrapped.iter().find(|tag| range(&tag.icon) == whole)?;
        edits.push(Edit::replace(tag.tag_name.clone(), icon));
        edits.extend(
            [tag.icon].into_iter().chain(tag.usual_stroke).map(|it| delete_attribute(source, it)),
        );
    }
    Some(edits)
}
