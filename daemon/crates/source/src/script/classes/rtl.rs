//! `rtl: true`: left and right become start and end, or gain a mirrored `rtl:` twin.

use oxc_ast::AstKind;
use oxc_ast::ast::{Expression, JSXAttributeValue, Program, StringLiteral};
use oxc_ast_visit::Visit;

use super::Class;
use crate::edit::Edit;
use crate::script::syntax::{attribute, inside, range};
use crate::script::transform::Changes;

/// Utilities without their value or sign.
const LOGICAL: [(&str, &str); 24] = [
    ("ml", "ms"),
    ("mr", "me"),
    ("pl", "ps"),
    ("pr", "pe"),
    ("left", "start"),
    ("right", "end"),
    ("border-l", "border-s"),
    ("border-r", "border-e"),
    ("rounded-l", "rounded-s"),
    ("rounded-r", "rounded-e"),
    ("rounded-tl", "rounded-ss"),
    ("rounded-tr", "rounded-se"),
    ("rounded-bl", "rounded-es"),
    ("rounded-br", "rounded-ee"),
    ("scroll-ml", "scroll-ms"),
    ("scroll-mr", "scroll-me"),
    ("scroll-pl", "scroll-ps"),
    ("scroll-pr", "scroll-pe"),
    ("text-left", "text-start"),
    ("text-right", "text-end"),
    ("float-left", "float-start"),
    ("float-right", "float-end"),
    ("clear-left", "clear-start"),
    ("clear-right", "clear-end"),
];

/// Utilities that Tailwind has no logical form of, and their mirror images.
const OPPOSITE: [(&str, &str); 4] = [
    ("cursor-w-resize", "cursor-e-resize"),
    ("origin-left", "origin-right"),
    ("origin-top-left", "origin-top-right"),
    ("origin-bottom-left", "origin-bottom-right"),
];

/// The menus whose `side` follows the reading direction.
const MENUS: [&str; 3] = ["ContextMenuContent", "ContextMenuSubContent", "DropdownMenuSubContent"];

fn mirror(text: &str) -> Vec<String> {
    let class = Class::new(text);
    if text == "cn-rtl-flip" {
        vec!["rtl:rotate-180".to_owned()]
    } else if class.variants.split(':').any(|variant| variant == "rtl" || variant == "ltr") {
        vec![text.to_owned()]
    } else if let Some(twin) = twin(class) {
        vec![text.to_owned(), format!("rtl:{twin}")]
    } else {
        vec![logical(class).unwrap_or_else(|| text.to_owned())]
    }
}

/// A twin that the list has already, as in a file that was mirrored before, is not added again.
pub(super) fn mirror_all(classes: &[String]) -> Vec<String> {
    let spelt = |class: &str| class.replace("rtl:", "");
    let twins: Vec<String> =
        classes.iter().filter(|it| it.contains("rtl:")).map(|it| spelt(it)).collect();
    let without_repeat = |class: &String| {
        let mut mirrored = mirror(class);
        if mirrored.get(1).is_some_and(|twin| twins.contains(&spelt(twin))) {
            mirrored.pop();
        }
        mirrored
    };
    classes.iter().flat_map(without_repeat).collect()
}

fn twin(class: Class<'_>) -> Option<String> {
    let utility = class.utility;
    if utility.starts_with("translate-x-") {
        return Some(class.with(format_args!("-{utility}")));
    }
    if utility.starts_with("-translate-x-") {
        return Some(class.with(&utility[1..]));
    }
    if let Some(stem) = ["space-x-", "divide-x-"].iter().find(|&stem| utility.starts_with(stem)) {
        return Some(format!("{}{stem}reverse", class.variants));
    }
    let mut pairs = OPPOSITE.iter().flat_map(|&(left, right)| [(left, right), (right, left)]);
    pairs.find(|&(one, _)| one == utility).map(|(_, other)| class.with(other))
}

fn logical(class: Class<'_>) -> Option<String> {
    let on_side = |side: &str| class.variants.contains(&format!("data-[side={side}]"));
    if class.utility.starts_with("slide-") {
        let slides = [("inline-start", "-right", "-end"), ("inline-end", "-left", "-start")];
        let (_, from, to) = slides.into_iter().find(|(side, ..)| on_side(side))?;
        return Some(class.with(class.utility.replacen(from, to, 1)));
    }
    let name = class.utility.trim_start_matches(['!', '-']);
    let signs = &class.utility[..class.utility.len() - name.len()];
    LOGICAL.iter().find_map(|&(physical, logical)| {
        let value = name.strip_prefix(physical)?;
        let is_offset = matches!(physical, "left" | "right");
        let is_whole = value.starts_with('-') || (matches!(value, "" | "!") && !is_offset);
        // Something that is on the physical left stays there in either direction.
        let is_pinned = is_offset && (on_side("left") || on_side("right"));
        (is_whole && !is_pinned).then(|| class.with(format_args!("{signs}{logical}{value}")))
    })
}

pub(super) fn rewrite_sides(program: &Program<'_>, style: Option<&str>, changes: &mut Changes) {
    let source = program.source_text;
    if MENUS.iter().any(|menu| source.contains(menu)) {
        let is_bare = style.is_some_and(|style| style.starts_with("ui-sdk-"));
        let stem = if is_bare { "" } else { "inline-" };
        Sides { source, stem, in_menu: Vec::new(), changes }.visit_program(program);
    }
}

struct Sides<'p> {
    source: &'p str,
    stem: &'static str,
    /// For each function declaration around the node, whether it is one of the menus.
    in_menu: Vec<bool>,
    changes: &'p mut Changes,
}

impl Sides<'_> {
    fn side(&mut self, value: &StringLiteral<'_>) {
        let side = match value.value.as_str() {
            "left" => "start",
            "right" => "end",
            _ => return,
        };
        self.changes.edits.push(Edit::replace(inside(value.span), [self.stem, side].concat()));
    }
}

impl<'a> Visit<'a> for Sides<'_> {
    fn enter_node(&mut self, node: AstKind<'a>) {
        match node {
            AstKind::Function(function) => {
                self.in_menu.push(function.name().is_some_and(|it| MENUS.contains(&it.as_str())));
            }
            AstKind::JSXOpeningElement(tag) if MENUS.contains(&&self.source[range(&tag.name)]) => {
                let value = attribute(tag, "side").and_then(|side| side.value.as_ref());
                if let Some(JSXAttributeValue::StringLiteral(value)) = value {
                    self.side(value);
                }
            }
            AstKind::AssignmentPattern(default) if self.in_menu.last() == Some(&true) => {
                if let Expression::StringLiteral(value) = &default.right
                    && &self.source[range(&default.left)] == "side"
                {
                    self.side(value);
                }
            }
            _ => {}
        }
    }

    fn leave_node(&mut self, node: AstKind<'a>) {
        if matches!(node, AstKind::Function(_)) {
            self.in_menu.pop();
        }
    }
}
