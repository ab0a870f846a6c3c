//! Whether a module's component takes a prop or a value, as far as that is sure without a type checker.

use oxc_ast::AstKind;
use oxc_ast::ast::Program;
use oxc_ast_visit::Visit;

use crate::conflicts::{Side, take};
use crate::parse::parse;
use crate::props::{Component, Module, Prop, document};
use crate::summary::{Feature, INHERITED_PROPS, variants};

/// Component libraries have these props, and no HTML element does.
const NOT_OF_HTML: &str = "variant asChild render nativeButton isActive inset side sideOffset \
    showCloseButton tooltip loading";
/// What the types of HTML elements' props are called.
const HTML_TYPES: [&str; 3] = ["HTMLAttributes<", "SVGProps<", "SVGAttributes<"];

/// The components and recipes that one file exports.
pub struct Props {
    components: Vec<Component>,
    /// A spread or an index signature may add props and values that are not listed.
    is_open_ended: bool,
}

impl Props {
    pub fn read(path: &str, text: &str) -> Option<Self> {
        let read = |program: &Program<'_>| {
            let mut open_ends = OpenEnds::default();
            open_ends.visit_program(program);
            (Module::of(path, program), open_ends.is_found)
        };
        let (module, is_open_ended) = parse(path, &take(text, Side::Theirs), read).ok()?;
        let mut components = module.recipes();
        components.extend(document(&[module], 0));
        Some(Self { components, is_open_ended })
    }

    /// Whether the file itself lists the prop or the value.
    pub fn lists(&self, feature: &Feature) -> bool {
        match feature {
            Feature::Export { name } => self.component(name).is_some(),
            Feature::Prop { component, prop } => self.prop(component, prop).is_some(),
            Feature::Variant { component, prop, variant } => self
                .prop(component, prop)
                .is_some_and(|it| variants(it).contains(&variant.as_str())),
        }
    }

    /// Whether passing the prop or the value is an error. Where the component inherits props from a package, `other`,
    /// another version of the file, tells which ones the package does not have.
    pub fn refuses(&self, feature: &Feature, other: impl FnOnce() -> Option<Self>) -> bool {
        if self.is_open_ended || self.lists(feature) {
            return false;
        }
        match feature {
            Feature::Export { .. } => false,
            Feature::Variant { component, prop, .. } => {
                self.prop(component, prop).is_some_and(|it| !variants(it).is_empty())
            }
            Feature::Prop { component: name, prop } => self.component(name).is_some_and(|it| {
                is_typed(it)
                    && (never_inherits(it, prop)
                        || other().is_some_and(|other| other.adds(it, name, prop)))
            }),
        }
    }

    /// Whether this version of `heir` has to list `prop`, although it inherits all that `heir` does.
    fn adds(&self, heir: &Component, name: &str, prop: &str) -> bool {
        let Some((own, listed)) = self.component(name).zip(self.prop(name, prop)) else {
            return false;
        };
        let is_shared = |origin: &String| {
            is_html(origin) || own.extends.iter().any(|it| subject(it) == subject(origin))
        };
        // This version may have left the prop out of what it inherits, so as to give it another type.
        let is_retyped = own.extends.iter().any(|it| it.contains(&format!("\"{prop}\"")));
        !INHERITED_PROPS.contains(&prop)
            && listed.type_text != "unknown"
            && !is_retyped
            && heir.extends.iter().all(is_shared)
    }

    fn component(&self, name: &str) -> Option<&Component> {
        let is_it =
            |it: &&Component| it.name == name || (name == "default" && it.is_default_export);
        self.components.iter().find(is_it)
    }

    fn prop(&self, component: &str, prop: &str) -> Option<&Prop> {
        self.component(component)?.props.iter().find(|it| it.name == prop)
    }
}

fn is_typed(component: &Component) -> bool {
    !(component.props.is_empty() && component.extends.is_empty())
        && component.props.iter().all(|prop| prop.type_text != "unknown")
}

fn never_inherits(component: &Component, prop: &str) -> bool {
    let origins = &component.extends;
    let may_be_of = |elements: &[&str]| {
        let is_one = |origin: &String| elements.iter().any(|it| origin.to_lowercase().contains(it));
        origins.iter().any(is_one)
    };
    let is_foreign_to_html = match prop {
        "size" => !may_be_of(&["input", "select", "allhtml"]),
        "loading" => !may_be_of(&["img", "iframe"]),
        _ => NOT_OF_HTML.split_whitespace().any(|it| it == prop),
    };
    // Radix composes with `asChild` and Base UI with `render`, and neither styles anything.
    let is_foreign_to = |origin: &String| match is_html(origin) {
        true => is_foreign_to_html,
        false => origin.contains("Primitive") && ["variant", "size"].contains(&prop),
    };
    origins.iter().all(is_foreign_to) && !(prop == "size" && may_be_of(&["input"]))
}

/// `React.ComponentProps<"div">` or `React.HTMLAttributes<HTMLDivElement>`.
fn is_html(origin: &str) -> bool {
    let origin = origin.trim_start_matches("Omit<").trim_start_matches("React.");
    let Some((name, argument)) = origin.split_once('<') else { return false };
    (name.starts_with("ComponentProps") && argument.trim_start().starts_with(['"', '\'']))
        || HTML_TYPES.iter().any(|it| format!("{name}<").ends_with(it))
}

/// `Dialog.Root` of `ComponentProps<typeof Dialog.Root>`, with or without its ref.
fn subject(origin: &str) -> &str {
    origin.split_once("typeof ").map_or(origin, |(_, rest)| rest.trim_end_matches([' ', '>']))
}

#[derive(Default)]
struct OpenEnds {
    function_depth: usize,
    is_found: bool,
}

impl<'a> Visit<'a> for OpenEnds {
    fn enter_node(&mut self, node: AstKind<'a>) {
        match node {
            AstKind::Function(_) | AstKind::ArrowFunctionExpression(_) => self.function_depth += 1,
            AstKind::TSIndexSignature(_) => self.is_found = true,
            AstKind::SpreadElement(_) if self.function_depth == 0 => self.is_found = true,
            // A `tv` recipe that extends another.
            AstKind::ObjectProperty(it) if self.function_depth == 0 => {
                self.is_found |= it.computed || it.key.is_specific_static_name("extend");
            }
            _ => {}
        }
    }

    fn leave_node(&mut self, node: AstKind<'a>) {
        if matches!(node, AstKind::Function(_) | AstKind::ArrowFunctionExpression(_)) {
            self.function_depth -= 1;
        }
    }
}
