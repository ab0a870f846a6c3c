//! One function a topic.

use std::ops::Deref;

use super::installed::{Control, Installed};
use super::{Configured, Facts, Library};

const ICON_PACKAGES: [&str; 8] = [
    "lucide-react",
    "@tabler/icons-react",
    "@phosphor-icons/react",
    "@hugeicons/react",
    "@remixicon/react",
    "@radix-ui/react-icons",
    "@heroicons/react",
    "react-icons",
];
const COLOR_TOKENS: [&str; 9] = [
    "background",
    "foreground",
    "primary",
    "secondary",
    "muted",
    "accent",
    "destructive",
    "border",
    "ring",
];
const MAX_NAMES: usize = 20;

/// Reads as its facts.
pub(super) struct Project<'a> {
    pub facts: &'a Facts,
    pub configured: &'a Configured,
}

impl Deref for Project<'_> {
    type Target = Facts;

    fn deref(&self) -> &Facts {
        self.facts
    }
}

pub(super) fn imports(facts: &Project<'_>) -> Vec<String> {
    let folders: Vec<String> =
        facts.component_imports.iter().map(|folder| format!("{folder}/<name>")).collect();
    let state = if facts.has_utils { "" } else { " The first install creates it." };
    let icons = quoted(ICON_PACKAGES.into_iter().filter(|package| facts.has(package)));
    notes([
        quoted(folders.iter().map(String::as_str)).map(|folders| {
            format!("Components are files of this project, not a package. Import each from its own file: {folders}.")
        }),
        facts.those(|it| it.is_default_export).map(|names| format!("Default exports: {names}.")),
        Some(format!("`cn` comes from `{}`.{state}", facts.utils_import)),
        Some(match (&facts.configured.icon_package, icons) {
            (Some(package), _) if facts.has(package) => format!("Take icons from `{package}`."),
            (_, Some(icons)) => format!("Take icons from {icons}."),
            (Some(package), None) => format!("Take icons from `{package}`, which the first component with an icon installs."),
            (None, None) => "No icon library is installed.".to_owned(),
        }),
        (!facts.is_typescript).then(|| "This is a JavaScript project: write `.jsx`, with no types.".to_owned()),
    ])
}

pub(super) fn styling(facts: &Project<'_>) -> Vec<String> {
    notes([
        Some(match facts.tailwind_major {
            None => "Tailwind is not set up, and components need it.".to_owned(),
            Some(..4) => "Style with Tailwind v3 classes. The theme is extended in the Tailwind config file.".to_owned(),
            Some(major) => format!("Style with Tailwind v{major} classes. The theme is extended with `@theme` in CSS."),
        }),
        facts.class_prefix.as_ref().map(|prefix| format!("Every utility class takes the prefix `{prefix}`.")),
        Some("Join classes with `cn(base, isActive && extra, className)`: of two that conflict, the later wins.".to_owned()),
        facts.those(|it| it.has_variants).map(|names| format!("Try the variant props of {names} before `className`.")),
    ])
}

pub(super) fn forms(facts: &Project<'_>) -> Vec<String> {
    // Before React 19 a function component never sees its `ref`, which `register()` depends on.
    let takes_ref =
        |it: &Installed| it.forwards_ref || facts.react_major.is_none_or(|major| major >= 19);
    let native = |it: &Installed| it.control == Some(Control::Native);
    let controller = |control, wiring: &str| {
        let names = facts.those(|it| it.control == Some(control))?;
        Some(format!("With react-hook-form, use a `Controller` for {names}: `{wiring}`."))
    };
    let library = quoted(
        ["react-hook-form", "@tanstack/react-form", "formik"]
            .into_iter()
            .filter(|it| facts.has(it)),
    );
    let schemas =
        quoted(["zod", "valibot", "yup", "arktype"].into_iter().filter(|it| facts.has(it)));
    notes([
        Some(library.map_or_else(
            || "No form library is installed: give each control a `name`, and read `new FormData(event.currentTarget)` on submit.".to_owned(),
            |library| format!("Forms use {library}."),
        )),
        schemas.map(|schemas| format!("Write schemas with {schemas}.")),
        facts.those(|it| native(it) && takes_ref(it)).map(|names| {
            format!("With react-hook-form, spread `{{...register(\"name\")}}` on {names}.")
        }),
        facts.those(|it| native(it) && !takes_ref(it)).map(|names| {
            format!("With react-hook-form, use a `Controller` for {names}: before React 19, no `ref` gets through.")
        }),
        controller(Control::Checked, "checked={field.value} onCheckedChange={field.onChange}"),
        controller(Control::Value, "value={field.value} onValueChange={field.onChange}"),
        controller(Control::PlainChange, "value={field.value} onChange={field.onChange}"),
        facts.installed.iter().all(|it| it.control.is_none()).then(|| {
            "No form control is installed yet. With react-hook-form, one that wraps a native `input`, `textarea` or `select` \
             takes `register()`, and any other needs a `Controller`."
                .to_owned()
        }),
        facts.is_built_on(Library::BaseUi).then(|| {
            "A Base UI `Button` submits a form only with `type=\"submit\"`. A checkbox or a switch is in the `FormData` only while it is on.".to_owned()
        }),
    ])
}

pub(super) fn controlled(facts: &Project<'_>) -> Vec<String> {
    let props = |control, own: &str, held: &str| {
        let names = facts.those(|it| it.control == Some(control))?;
        Some(format!("{names}: `{own}` to start from a value, or {held} to hold it yourself."))
    };
    notes([
        Some("Keep a control either controlled or uncontrolled for its whole life: a held value is never `undefined`.".to_owned()),
        props(Control::Native, "defaultValue", "`value` and `onChange`, which gets an event,"),
        props(Control::Checked, "defaultChecked", "`checked` and `onCheckedChange`"),
        props(Control::Value, "defaultValue", "`value` and `onValueChange`"),
        props(Control::PlainChange, "defaultValue", "`value` and `onChange`, which gets the value,"),
        (facts.has_radix() || facts.has_base_ui())
            .then(|| "Dialogs, popovers and menus take `defaultOpen`, or `open` and `onOpenChange`.".to_owned()),
        facts.is_built_on(Library::BaseUi).then(|| {
            "A Base UI `Select` shows the raw value in its trigger unless its root gets `items`, a list of `{ value, label }`. \
             Its `onValueChange` may give `null`, so write `(value) => setFruit(value ?? \"\")`, and not the bare setter."
                .to_owned()
        }),
        facts.is_built_on(Library::BaseUi).then(|| {
            "In Base UI the value of an accordion or a toggle group is always an array, with `multiple` and no `type`. \
             A slider gives a number or an array, and a checkbox takes `indeterminate` as a prop of its own."
                .to_owned()
        }),
        facts.is_built_on(Library::Radix).then(|| {
            "A Radix accordion or toggle group needs `type`, a select's item may not have the value `\"\"`, and a checkbox's \
             `onCheckedChange` may give `\"indeterminate\"`."
                .to_owned()
        }),
        facts.is_built_on(Library::ReactAria).then(|| {
            "React Aria has its own names: `isDisabled`, `isSelected`, `isOpen` and `onPress`, and its `onChange` gets the value.".to_owned()
        }),
    ])
}

pub(super) fn composition(facts: &Project<'_>) -> Vec<String> {
    let as_child = facts
        .those(|it| it.takes_as_child)
        .or(facts.has_radix().then(|| "Radix components".to_owned()));
    let render = facts
        .those(|it| it.takes_render)
        .or(facts.has_base_ui().then(|| "Base UI components".to_owned()));
    let has_neither = as_child.is_none() && render.is_none();
    notes([
        as_child.map(|names| format!("In {names}, a part that renders an element, such as a trigger, becomes another element with `asChild` and one child: `<Trigger asChild><Button>Open</Button></Trigger>`.")),
        render.map(|names| format!("In {names}, a part that renders an element, such as a trigger, becomes the element passed to `render`: `<Trigger render={{<Button />}}>Open</Trigger>`.")),
        facts.is_built_on(Library::BaseUi).then(|| {
            "In Base UI, add `nativeButton={false}` where `render` is no `<button>`. A menu's label throws outside a group, \
             and its items take `onClick`, not `onSelect`."
                .to_owned()
        }),
        has_neither.then(|| "Neither Radix nor Base UI is installed, so assume neither `asChild` nor `render`.".to_owned()),
        Some("An item's sub-parts are exported from its own file; its usage shows how they nest.".to_owned()),
    ])
}

pub(super) fn animation(facts: &Project<'_>) -> Vec<String> {
    let script = [
        ("motion", "motion/react"),
        ("framer-motion", "framer-motion"),
        ("@react-spring/web", "@react-spring/web"),
        ("gsap", "gsap"),
    ];
    let script = script.into_iter().find(|(package, _)| facts.has(package));
    let classes =
        ["tw-animate-css", "tailwindcss-animate"].into_iter().find(|package| facts.has(package));
    notes([
        Some(script.map_or("No script animation library is installed: use CSS transitions and keyframes.".to_owned(), |(_, import)| {
            format!("For animation that CSS cannot do, import from `{import}`.")
        })),
        classes.map(|package| format!("`{package}` gives classes such as `animate-in fade-in` and `animate-out fade-out`.")),
        facts.has_radix().then(|| "Radix parts mark their state with `data-state`, for classes to animate on.".to_owned()),
        facts.has_base_ui().then(|| "Base UI popups carry `data-starting-style` and `data-ending-style` while they enter and leave.".to_owned()),
        Some("Put movement behind `motion-safe:`, for those who ask for less of it.".to_owned()),
    ])
}

pub(super) fn ssr(facts: &Project<'_>) -> Vec<String> {
    notes([
        Some(if facts.has_server_components {
            "Files are server components by default. Start a file with `\"use client\"` once it uses state, effects or event handlers.".to_owned()
        } else {
            "This project has no server components, so `\"use client\"` is not needed.".to_owned()
        }),
        facts.those(|it| it.is_client && facts.has_server_components).map(|names| {
            format!("Already client components, which a server component can render but not pass a handler to: {names}.")
        }),
        facts.renders_on_server.then(|| {
            "Pages also render on the server: read `window`, `document` and `localStorage` in effects and handlers only.".to_owned()
        }),
    ])
}

pub(super) fn theming(facts: &Project<'_>) -> Vec<String> {
    let colors = quoted(COLOR_TOKENS.into_iter().filter(|token| facts.tokens.contains(*token)));
    notes([
        Some(facts.stylesheet.as_ref().map_or("No Tailwind stylesheet was found.".to_owned(), |file| {
            format!("Design tokens are CSS variables, and installs add theirs to `{file}`. Change a look there, not in a component.")
        })),
        colors.map(|colors| format!("Use the colour tokens, such as {colors}, rather than palette colours, so that every theme follows.")),
        facts.has("next-themes").then(|| "`next-themes` switches the theme: use its `useTheme()`.".to_owned()),
        Some("After changing a colour, check contrast with `wensity theme check` or `wensity_validate_theme`.".to_owned()),
    ])
}

impl Project<'_> {
    fn has(&self, package: &str) -> bool {
        self.packages.contains(package)
    }

    /// By the configured style, since one component may bring another library's package. Else by the packages.
    fn is_built_on(&self, library: Library) -> bool {
        match self.configured.library {
            Some(configured) => configured == library,
            None => self.packages.iter().any(|it| Library::of_package(it) == Some(library)),
        }
    }

    fn has_radix(&self) -> bool {
        self.is_built_on(Library::Radix)
    }

    fn has_base_ui(&self) -> bool {
        self.is_built_on(Library::BaseUi)
    }

    fn those(&self, holds: impl Fn(&Installed) -> bool) -> Option<String> {
        let label = |one: &Installed| match self
            .installed
            .iter()
            .filter(|other| other.name == one.name)
            .count()
        {
            1 => one.name.clone(),
            _ => format!("{}/{}", one.folder, one.name),
        };
        let labels: Vec<String> = self.installed.iter().filter(|it| holds(it)).map(label).collect();
        quoted(labels.iter().map(String::as_str))
    }
}

fn notes(notes: impl IntoIterator<Item = Option<String>>) -> Vec<String> {
    notes.into_iter().flatten().collect()
}

/// `None` for no names.
fn quoted<'a>(mut names: impl Iterator<Item = &'a str>) -> Option<String> {
    let shown: Vec<String> =
        names.by_ref().take(MAX_NAMES).map(|name| format!("`{name}`")).collect();
    let rest = match names.count() {
        0 => String::new(),
        count => format!(" and {count} more"),
    };
    (!shown.is_empty()).then(|| shown.join(", ") + &rest)
}
