//! A stylesheet's variables, keyframes, utilities and classes, in the form that an item carries them.

use std::collections::HashMap;

use serde_json::{Map, Value};

use super::lex::canonical;
use super::piece::{Scope, at_keyword, scopes};
use super::tree::{CssError, Node, Shape, parse};

/// Variables are by their name without its `--`, as `cssVars` has them.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Tokens {
    pub theme: HashMap<String, String>,
    pub light: HashMap<String, String>,
    pub dark: HashMap<String, String>,
    /// The bodies of `@keyframes NAME` and `@utility NAME` as `css` has them, by those words.
    pub blocks: HashMap<String, Value>,
    /// By a class's name, the rules whose selectors start with it: the heads around each and its own, and its body.
    pub classes: HashMap<String, Vec<(Vec<String>, Value)>>,
}

impl Tokens {
    /// What `text` defines replaces what was defined before.
    pub fn add(&mut self, text: &str) -> Result<(), CssError> {
        let nodes = parse(text)?;
        self.add_nodes(text, &nodes, &mut Vec::new());
        self.add_classes(text, &nodes, &[]);
        Ok(())
    }

    fn add_classes(&mut self, text: &str, nodes: &[Node], within: &[String]) {
        for node in nodes {
            let Shape::Block { children, .. } = &node.shape else { continue };
            let head = on_one_line(&text[node.head.clone()]);
            let heads = [within, std::slice::from_ref(&head)].concat();
            if ["@layer", "@media", "@supports"].contains(&at_keyword(&head)) {
                self.add_classes(text, children, &heads);
            } else if let Some(selector) = head.strip_prefix('.') {
                let is_name = |it: char| it.is_ascii_alphanumeric() || "-_".contains(it);
                let name = selector.split(|it| !is_name(it)).next().unwrap_or_default();
                // These select a theme, which is no component's own.
                if !["dark", "light"].contains(&name) {
                    let rules = self.classes.entry(name.to_owned()).or_default();
                    rules.push((heads, body(text, children).into()));
                }
            }
        }
    }

    fn add_nodes(&mut self, text: &str, nodes: &[Node], within: &mut Vec<String>) {
        for node in nodes {
            let head = &text[node.head.clone()];
            match &node.shape {
                Shape::Declaration { value } if head.starts_with("--") => {
                    for scope in scopes(within) {
                        let variables = match scope {
                            Scope::Theme => &mut self.theme,
                            Scope::Light => &mut self.light,
                            Scope::Dark => &mut self.dark,
                        };
                        variables.insert(head[2..].to_owned(), on_one_line(&text[value.clone()]));
                    }
                }
                Shape::Block { children, .. }
                    if ["@keyframes", "@utility"].contains(&at_keyword(head)) =>
                {
                    self.blocks.insert(on_one_line(head), body(text, children).into());
                }
                Shape::Block { children, .. } => {
                    within.push(canonical(head));
                    self.add_nodes(text, children, within);
                    within.pop();
                }
                Shape::Comment | Shape::Statement | Shape::Declaration { .. } => {}
            }
        }
    }
}

fn body(text: &str, nodes: &[Node]) -> Map<String, Value> {
    let mut entries = Map::new();
    for node in nodes {
        let head = on_one_line(&text[node.head.clone()]);
        let value = match &node.shape {
            Shape::Comment => continue,
            Shape::Statement => Map::new().into(),
            Shape::Declaration { value } => on_one_line(&text[value.clone()]).into(),
            Shape::Block { children, .. } => {
                // A selector may stand twice, and a key cannot.
                let mut block =
                    entries.get(&head).and_then(Value::as_object).cloned().unwrap_or_default();
                block.extend(body(text, children));
                block.into()
            }
        };
        entries.insert(head, value);
    }
    entries
}

fn on_one_line(text: &str) -> String {
    text.lines().map(str::trim).collect::<Vec<_>>().join(" ")
}
