//! A stylesheet's variables, keyframes and utilities, in the form that an item carries them.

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
}

impl Tokens {
    /// What `text` defines replaces what was defined before.
    pub fn add(&mut self, text: &str) -> Result<(), CssError> {
        self.add_nodes(text, &parse(text)?, &mut Vec::new());
        Ok(())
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
