//! How a component's parts go inside each other, going by the names that component libraries give them.

use super::Component;
use super::providers::Bodies;

/// The parts that an example shows, by what follows the main component's name, in the order in which they stand.
/// Each lies in the first of its parents that the file declares before it, or else in the main component.
const ROLES: [(&str, &[&str]); 22] = [
    ("Media", &[]),
    ("Avatar", &[]),
    ("Fallback", &[]),
    ("Input", &[]),
    ("List", &["Content"]),
    ("Menu", &["Content"]),
    ("Viewport", &[]),
    ("Item", &["List", "Content"]),
    ("Trigger", &["Item", "List", "Menu"]),
    ("Value", &["Trigger"]),
    ("Header", &["Content"]),
    ("Title", &["Header", "Content"]),
    ("Description", &["Header", "Content"]),
    ("Content", &["Item", "Menu", "Viewport"]),
    ("Link", &["Item"]),
    ("MenuItem", &["Menu"]),
    ("MenuButton", &["MenuItem"]),
    ("Body", &[]),
    ("Row", &["Body"]),
    ("Cell", &["Row"]),
    ("Panel", &[]),
    ("Footer", &["Content"]),
];
/// Parts that draw themselves.
const WITHOUT_TEXT: [&str; 5] = ["Input", "Value", "Viewport", "Media", "Avatar"];

pub(super) struct Part<'a> {
    pub component: &'a Component,
    pub children: Vec<Part<'a>>,
    /// Without children, it still needs something to show.
    pub holds_text: bool,
}

impl<'a> Part<'a> {
    pub(super) fn leaf(component: &'a Component) -> Self {
        Self { component, children: Vec::new(), holds_text: false }
    }

    pub(super) fn components(&self) -> Vec<&'a Component> {
        [self.component]
            .into_iter()
            .chain(self.children.iter().flat_map(Self::components))
            .collect()
    }
}

/// A part that the file has.
struct Cast<'a> {
    role: &'static str,
    parents: &'static [&'static str],
    component: &'a Component,
    /// Where the file declares it.
    position: usize,
}

pub(super) fn nest<'a>(all: &[&'a Component], main: &'a Component, bodies: &Bodies) -> Part<'a> {
    let named = |role: &str| {
        let names = [format!("{}{role}", main.name), format!("{}.{role}", main.name)];
        all.iter().position(|it| names.contains(&it.name))
    };
    let cast = ROLES.iter().filter_map(|(role, parents)| {
        let exported = named(role)?;
        let component = all[exported];
        let position = bodies.position(&component.name).unwrap_or(exported);
        Some(Cast { role, parents, component, position })
    });
    let mut cast: Vec<Cast<'a>> = cast.collect();
    let owners: Vec<&str> =
        cast.iter().map(|it| it.component).chain([main]).map(|it| &*it.name).collect();
    cast.retain(|part| !owners.iter().any(|owner| bodies.renders(owner, &part.component.name)));
    let has = |cast: &[Cast<'_>], role: &str| cast.iter().any(|it| it.role == role);
    let has_rows = has(&cast, "Row");
    let has_trigger = has(&cast, "Trigger");
    let is_frame = has(&cast, "Content");
    // A table's header and footer hold rows, and no text.
    cast.retain(|part| match part.role {
        "Header" | "Footer" => !has_rows,
        "Value" => has_trigger,
        "Viewport" => is_frame,
        _ => true,
    });
    let holds_text = main.name.ends_with("Provider");
    let mut root = Part { component: main, children: children(&cast, None), holds_text };
    if !takes_children(main) {
        root.children.clear();
    }
    let used = root.components();
    let contexts = used.iter().flat_map(|it| bodies.demanded_contexts(&it.name));
    let provides = |it: &Component, context| bodies.renders(&it.name, context);
    let lacking = contexts.filter(|context| !used.iter().any(|it| provides(it, context)));
    let demanded =
        lacking.filter_map(|context| all.iter().copied().find(|it| provides(it, context)));
    let own =
        named("Provider").map(|at| all[at]).filter(|it| !bodies.renders(&main.name, &it.name));
    let mut providers: Vec<&Component> = demanded.chain(own).collect();
    providers.sort_by_key(|it| &it.name);
    providers.dedup_by_key(|it| &it.name);
    providers.into_iter().fold(root, |inner, it| Part { children: vec![inner], ..Part::leaf(it) })
}

fn takes_children(component: &Component) -> bool {
    !component.extends.is_empty() || component.props.iter().any(|prop| prop.name == "children")
}

fn children<'a>(cast: &[Cast<'a>], role: Option<&str>) -> Vec<Part<'a>> {
    let inside = cast.iter().filter(|part| parent(cast, part) == role);
    let parts = inside.map(|part| Part {
        component: part.component,
        children: children(cast, Some(part.role)),
        holds_text: !WITHOUT_TEXT.contains(&part.role),
    });
    parts.collect()
}

fn parent(cast: &[Cast<'_>], part: &Cast<'_>) -> Option<&'static str> {
    let playing = |role: &str| cast.iter().find(|it| it.role == role);
    match (part.role, playing("Header")) {
        ("Value", _) => Some("Trigger"),
        // A card's header and footer stand beside its content, and a dialog's inside it.
        ("Footer", Some(header)) => parent(cast, header),
        _ => {
            let is_before =
                |role: &&str| playing(role).is_some_and(|it| it.position < part.position);
            part.parents.iter().copied().find(is_before)
        }
    }
}
