//! An item's `cssVars`, `css` and `tailwind` fields as pieces.

use std::collections::HashSet;

use heck::ToKebabCase;
use indexmap::IndexMap;
use serde_json::{Map, Value};

use super::lex::with_block_comments;
use super::piece::{Piece, leaf};
use super::tree::{Node, Shape, is_whole, parse_plain};

pub(super) const DARK_VARIANT: &str = "@custom-variant dark (&:is(.dark *))";
const THEME: &str = "@theme inline";
const RADII: [(&str, &str); 7] = [
    ("sm", "0.6"),
    ("md", "0.8"),
    ("lg", "1"),
    ("xl", "1.4"),
    ("2xl", "1.8"),
    ("3xl", "2.2"),
    ("4xl", "2.6"),
];
/// Variables that become utilities once `@theme` names them.
const THEME_NAMESPACES: [&str; 8] =
    ["font-", "shadow", "tracking-", "leading-", "spacing", "radius-", "ease-", "animate-"];
const COLOR_STARTS: [&str; 9] =
    ["#", "hsl", "rgb", "oklch(", "oklab(", "lch(", "lab(", "hwb(", "color"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tailwind {
    V3,
    V4,
}

/// Collects pieces. Each method fails with the text that is not CSS, so that none can break out of its place.
pub struct ItemCss {
    tailwind: Tailwind,
    pub pieces: Vec<Piece>,
}

impl ItemCss {
    pub fn new(tailwind: Tailwind) -> Self {
        Self { tailwind, pieces: Vec::new() }
    }

    /// `cssVars`: `theme`, `light` and `dark`, with or without the leading `--`.
    pub fn variables(&mut self, themes: [&IndexMap<String, String>; 3]) -> Result<(), String> {
        let [theme, light, dark] = themes.map(|theme| {
            theme.iter().map(|(name, value)| (name.trim_start_matches("--"), value.trim()))
        });
        if self.tailwind == Tailwind::V3 {
            light.chain(theme).try_for_each(|(name, value)| {
                self.variable(&["@layer base", ":root"], name, value)
            })?;
            return dark.into_iter().try_for_each(|(name, value)| {
                self.variable(&["@layer base", ".dark"], name, value)
            });
        }
        if dark.len() > 0 {
            self.push(&[], DARK_VARIANT, None)?;
        }
        let mut mapped: HashSet<String> = theme.clone().map(|(name, _)| name.to_owned()).collect();
        let mut mappings = Vec::new();
        for (selector, (name, value)) in
            light.map(|it| (":root", it)).chain(dark.map(|it| (".dark", it)))
        {
            // The name that the same token has since Tailwind v4.
            let name = if name == "sidebar-background" { "sidebar" } else { name };
            let value = if is_bare_hsl(value) { format!("hsl({value})") } else { value.to_owned() };
            self.variable(&[selector], name, &value)?;
            mappings.extend(
                theme_mappings(name, &value)
                    .into_iter()
                    .filter(|(name, _)| mapped.insert(name.clone())),
            );
        }
        theme.into_iter().try_for_each(|(name, value)| self.variable(&[THEME], name, value))?;
        mappings.iter().try_for_each(|(name, value)| self.variable(&[THEME], name, value))
    }

    /// The `css` field.
    pub fn rules(&mut self, rules: &Map<String, Value>) -> Result<(), String> {
        let mut text = String::new();
        write_rules(rules, 0, &mut text)?;
        let start = self.pieces.len();
        self.stylesheet(&text)?;
        let animations: HashSet<String> = (self.pieces.iter())
            .filter(|piece| piece.name.starts_with("--animate-"))
            .flat_map(|piece| piece.value.as_deref().unwrap_or_default().split([' ', ',', '\n']))
            .map(str::to_owned)
            .collect();
        for piece in &mut self.pieces[start..] {
            let keyframes = piece.name.strip_prefix("@keyframes").map(str::trim);
            let utility = piece.within.first().and_then(|head| head.strip_prefix("@utility "));
            match (self.tailwind, utility) {
                // Tailwind keeps those in `@theme` only while its own output names them, which an inline style is not.
                (Tailwind::V4, _)
                    if piece.within.is_empty()
                        && keyframes.is_some_and(|it| animations.contains(it)) =>
                {
                    piece.within.push(THEME.to_owned())
                }
                (Tailwind::V3, Some(name)) => drop(
                    piece.within.splice(..1, ["@layer utilities".to_owned(), format!(".{name}")]),
                ),
                _ => {}
            }
            if self.tailwind == Tailwind::V3 {
                piece.within = unnested(std::mem::take(&mut piece.within));
            }
        }
        Ok(())
    }

    /// What Tailwind v4 can use of a v3 `tailwind.config`: its plugins, keyframes and animations.
    pub fn v3_config(&mut self, config: &Value) -> Result<(), String> {
        for plugin in config["plugins"].as_array().into_iter().flatten().filter_map(Value::as_str) {
            let package = plugin.split(['"', '\'']).nth(1).unwrap_or(plugin);
            self.push(&[], &format!("@plugin {}", Value::from(package)), None)?;
        }
        let entries = |key: &str| config["theme"]["extend"][key].as_object().into_iter().flatten();
        for (name, value) in
            entries("animation").filter_map(|(name, value)| Some((name, value.as_str()?)))
        {
            self.variable(&[THEME], &format!("animate-{name}"), value)?;
        }
        self.rules(
            &entries("keyframes")
                .map(|(name, frames)| (format!("@keyframes {name}"), frames.clone()))
                .collect(),
        )
    }

    /// Plain CSS, taken as it stands.
    pub fn stylesheet(&mut self, text: &str) -> Result<(), String> {
        let nodes = parse_plain(text).map_err(|error| error.into_error("css").to_string())?;
        self.cut(without_line_comments(text)?, &nodes, &mut Vec::new())
    }

    fn cut(&mut self, text: &str, nodes: &[Node], within: &mut Vec<String>) -> Result<(), String> {
        for node in nodes {
            if let Some((name, value)) = leaf(text, node) {
                self.pieces.push(Piece {
                    within: within.clone(),
                    name: name.to_owned(),
                    value: value.map(str::to_owned),
                });
            } else if let Shape::Block { children, .. } = &node.shape {
                let head = text[node.head.clone()].to_owned();
                // No selector starts so, and with a `:hover` joined to it, it would read as a variable.
                if head.starts_with("--") {
                    return Err(head);
                }
                within.push(head);
                self.cut(text, children, within)?;
                within.pop();
            }
        }
        Ok(())
    }

    fn variable(&mut self, within: &[&str], name: &str, value: &str) -> Result<(), String> {
        let name = escaped_name(name).ok_or(name)?;
        self.push(
            within,
            &format!("--{name}"),
            Some(&escape_references(value.trim_end_matches(';'))),
        )
    }

    fn push(&mut self, within: &[&str], name: &str, value: Option<&str>) -> Result<(), String> {
        whole(value.unwrap_or(name))?;
        let within = within.iter().copied().map(str::to_owned).collect();
        self.pieces.push(Piece { within, name: name.to_owned(), value: value.map(str::to_owned) });
        Ok(())
    }
}

/// Keys of Tailwind's scales have these, as in `spacing-1.5` and `width-1/2`, and a name in CSS must escape them.
const ESCAPED: [char; 3] = ['.', '/', '%'];

/// `None` if `name`, which may be escaped already, is not one of a property or a variable.
fn escaped_name(name: &str) -> Option<String> {
    let mut escaped = String::new();
    let mut characters = name.chars().peekable();
    while let Some(character) = characters.next() {
        match character {
            '\\' if characters.peek().is_some_and(|next| ESCAPED.contains(next)) => {}
            _ if ESCAPED.contains(&character) && characters.peek() != Some(&'*') => {
                escaped.extend(['\\', character])
            }
            _ if character.is_alphanumeric() || "-_*".contains(character) => {
                escaped.push(character)
            }
            _ => return None,
        }
    }
    Some(escaped)
}

fn escape_references(value: &str) -> String {
    let mut parts = value.split("var(--");
    let start = parts.next().unwrap_or_default().to_owned();
    parts.fold(start, |text, part| {
        let (name, rest) = part.split_at(part.find([')', ',', ' ']).unwrap_or(0));
        format!("{text}var(--{}{rest}", escaped_name(name).as_deref().unwrap_or(name))
    })
}

/// Tailwind v3 does not know nesting, so `&:hover` inside `.a` becomes `.a:hover`.
fn unnested(within: Vec<String>) -> Vec<String> {
    let mut flat: Vec<String> = Vec::new();
    for head in within {
        let is_simple = head.starts_with('&') && !head[1..].contains(['&', ',']);
        match flat.last_mut() {
            Some(outer) if is_simple && !outer.starts_with('@') && !outer.contains(',') => {
                outer.push_str(&head[1..])
            }
            _ => flat.push(head),
        }
    }
    flat
}

fn whole(fragment: &str) -> Result<&str, String> {
    if is_whole(fragment) { without_line_comments(fragment) } else { Err(fragment.to_owned()) }
}

/// A browser and Sass would disagree on where what follows a `//` ends.
fn without_line_comments(text: &str) -> Result<&str, String> {
    if with_block_comments(text) == text { Ok(text) } else { Err(text.to_owned()) }
}

/// `222.2 84% 4.9%`, as themes for Tailwind v3 have their colours.
pub fn is_bare_hsl(value: &str) -> bool {
    let parts: Vec<&str> = value.split('/').next().unwrap_or_default().split_whitespace().collect();
    matches!(parts[..], [hue, saturation, lightness] if hue.trim_end_matches("deg").parse::<f32>().is_ok() && saturation.ends_with('%') && lightness.ends_with('%'))
}

fn theme_mappings(name: &str, value: &str) -> Vec<(String, String)> {
    let reference = format!("var(--{name})");
    if name == "radius" {
        let scaled = |factor| {
            if factor == "1" { reference.clone() } else { format!("calc({reference} * {factor})") }
        };
        RADII.map(|(size, factor)| (format!("radius-{size}"), scaled(factor))).into()
    } else if COLOR_STARTS.iter().any(|start| value.starts_with(start))
        || value.starts_with("var(--color-")
    {
        vec![(format!("color-{name}"), reference)]
    } else {
        Vec::from_iter(
            THEME_NAMESPACES
                .iter()
                .any(|prefix| name.starts_with(prefix))
                .then(|| (name.to_owned(), reference)),
        )
    }
}

fn write_rules(
    rules: &Map<String, Value>,
    depth: usize,
    output: &mut String,
) -> Result<(), String> {
    for (key, values) in rules {
        let key = whole(key.trim().trim_end_matches(';'))?;
        for value in values.as_array().map_or(std::slice::from_ref(values), Vec::as_slice) {
            let scalar =
                value.as_str().map_or_else(|| value.to_string(), |text| text.trim().to_owned());
            let variable = escaped_name(key).filter(|_| key.starts_with("--"));
            let is_property = variable.is_some()
                || key.chars().all(|it| it.is_alphanumeric() || "-_*".contains(it));
            match value {
                Value::Object(inner) if !inner.is_empty() => {
                    output.push_str(&format!("{key} {{ "));
                    write_rules(inner, depth + 1, output)?;
                    output.push_str("} ");
                }
                Value::Object(_) | Value::Null if !key.starts_with('@') => {}
                Value::Object(_) | Value::Null => output.push_str(&format!("{key}; ")),
                _ if key == "@apply" || (key.starts_with('@') && scalar.is_empty()) => {
                    output.push_str(&format!(
                        "{}; ",
                        format!("{key} {}", whole(&scalar)?).trim_end()
                    ));
                }
                // A rule's body, given as one string.
                _ if !is_property || depth == 0 => {
                    parse_plain(&scalar).map_err(|_| scalar.clone())?;
                    output.push_str(&format!("{key} {{ {scalar} }} "));
                }
                _ => {
                    // A `tailwind.config` spells properties as JavaScript does.
                    let name = if key.starts_with('-') || !key.contains(char::is_uppercase) {
                        variable.unwrap_or_else(|| key.to_owned())
                    } else {
                        key.to_kebab_case()
                    };
                    let value = escape_references(scalar.trim_end_matches(';'));
                    output.push_str(&format!("{name}: {}; ", whole(&value)?));
                }
            }
        }
    }
    Ok(())
}
