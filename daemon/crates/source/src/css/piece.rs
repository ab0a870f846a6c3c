//! The unit of merging, and when two of them are the same thing.

use serde::{Deserialize, Serialize};

use super::lex::canonical;
use super::tree::{Node, Shape, quoted_target};

/// Blocks whose parts mean nothing alone.
const INDIVISIBLE: [&str; 6] =
    ["@keyframes", "@font-face", "@property", "@custom-variant", "@plugin", "@counter-style"];
const LIGHT: [&str; 3] = [":root", "html", ":host"];
const DARK_CLASSES: [&str; 4] = [".dark", ".dark-mode", ".dark-theme", ".theme-dark"];

/// A part of `wensity.lock`, so its fields are a stored format.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Piece {
    /// What stands before each enclosing block, outermost first.
    pub within: Vec<String>,
    /// A property, a whole statement, or what stands before an indivisible block.
    pub name: String,
    /// The property's value, or the block's body. A statement has none.
    pub value: Option<String>,
}

/// Where a variable applies.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Scope {
    Light,
    Dark,
    Theme,
}

impl Piece {
    /// Equal for two pieces of which a stylesheet needs only one.
    pub fn key(&self) -> String {
        let within: Vec<String> = self.within.iter().map(|head| canonical(head)).collect();
        keys(&within, &self.name, self.value.as_deref()).swap_remove(0)
    }

    pub fn is_variable(&self) -> bool {
        self.name.starts_with("--")
    }

    /// Whether `value` is this piece's, but for formatting.
    pub fn has_value(&self, value: Option<&str>) -> bool {
        self.value.as_deref() == value
            || self.value.as_deref().map(same_form) == value.map(same_form)
    }

    pub(super) fn is_block(&self) -> bool {
        self.name.starts_with('@') && self.value.is_some()
    }
}

fn same_form(value: &str) -> String {
    canonical(value).trim_end_matches(';').to_owned()
}

pub(super) fn at_keyword(head: &str) -> &str {
    let end = head.find(|it: char| it.is_whitespace() || "\"'(".contains(it)).unwrap_or(head.len());
    if head.starts_with('@') { &head[..end] } else { "" }
}

/// The node's name and value as a piece has them; `None` for a comment or a block to look into.
pub(super) fn leaf<'a>(text: &'a str, node: &Node) -> Option<(&'a str, Option<&'a str>)> {
    let head = &text[node.head.clone()];
    match &node.shape {
        Shape::Statement => Some((head, None)),
        Shape::Declaration { value } => Some((head, Some(&text[value.clone()]))),
        Shape::Block { body, .. } if INDIVISIBLE.contains(&at_keyword(head)) => {
            Some((head, Some(&text[body.clone()])))
        }
        Shape::Block { .. } | Shape::Comment => None,
    }
}

/// Every key that a leaf answers to. `within` is in canonical form.
pub(super) fn keys(within: &[String], name: &str, value: Option<&str>) -> Vec<String> {
    let keyword = at_keyword(name);
    let prelude = name[keyword.len()..].trim_start();
    let scopes = if name.starts_with("--") { scopes(within) } else { Vec::new() };
    if !scopes.is_empty() {
        return scopes.into_iter().map(|scope| variable_key(scope, name)).collect();
    }
    vec![match keyword {
        "@import" | "@plugin" | "@config" | "@reference" => {
            format!("{keyword} {}", quoted_target(prelude))
        }
        "@keyframes" | "@property" => format!("{keyword} {}", canonical(prelude)),
        "@custom-variant" | "@variant" if within.is_empty() => {
            format!("@custom-variant {}", prelude.split([' ', '(']).next().unwrap_or_default())
        }
        "@font-face" => format!("{keyword} {}", same_form(value.unwrap_or_default())),
        "" => format!("{}\n{name}", rule_key(within)),
        _ => format!("{}\n{}", rule_key(within), canonical(name)),
    }]
}

/// A rule is the same rule in any layer.
pub(super) fn rule_key(within: &[String]) -> String {
    within
        .iter()
        .filter(|head| at_keyword(head) != "@layer")
        .map(String::as_str)
        .collect::<Vec<_>>()
        .join("\n")
}

pub(super) fn variable_key(scope: Scope, name: &str) -> String {
    format!("{scope:?} {name}")
}

/// The themes for which a variable inside these blocks is defined.
pub(super) fn scopes(within: &[String]) -> Vec<Scope> {
    let mut scopes = Vec::new();
    let mut is_dark = false;
    for head in within {
        match at_keyword(head) {
            "@layer" => {}
            "@theme" => scopes = vec![Scope::Theme],
            "@media" | "@variant"
                if head.contains("prefers-color-scheme:dark") || head == "@variant dark" =>
            {
                is_dark = true
            }
            "@media" | "@variant"
                if head.contains("prefers-color-scheme:light") || head == "@variant light" => {}
            "" => {
                scopes = head.split(',').filter_map(selector_scope).collect();
                if scopes.is_empty() {
                    return scopes;
                }
            }
            _ => return Vec::new(),
        }
    }
    if is_dark && !scopes.is_empty() { vec![Scope::Dark] } else { scopes }
}

fn selector_scope(selector: &str) -> Option<Scope> {
    let root = LIGHT.iter().chain(&["body", "&"]).find_map(|root| selector.strip_prefix(root));
    // NativeWind writes `.dark:root`.
    let rest = root.or(selector.strip_suffix(":root")).unwrap_or(selector);
    let rest = [":where(", ":is("]
        .iter()
        .find_map(|open| rest.strip_prefix(open))
        .unwrap_or(rest)
        .trim_end_matches(')');
    let is_dark_attribute = rest
        .strip_prefix('[')
        .and_then(|it| it.strip_suffix("=dark]"))
        .is_some_and(|it| !it.contains(']'));
    if DARK_CLASSES.contains(&rest) || is_dark_attribute {
        Some(Scope::Dark)
    } else {
        (LIGHT.contains(&rest)
            || (root.is_some() && (rest.is_empty() || rest.starts_with(":not("))))
        .then_some(Scope::Light)
    }
}
