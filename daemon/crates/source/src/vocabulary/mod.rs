//! The theme tokens, variants, utilities and keyframes that a project's CSS defines, and those that a class lacks.

mod classes;
mod known;
#[cfg(test)]
mod tests;

use std::fmt;

use foldhash::{HashMap, HashSet};

use self::known::has_word;
pub use self::known::{Library, PALETTES, SHADCN_COLORS};
use crate::css::{self, Node, Shape};
use crate::top_level::shortened;

/// Something that a component counts on the stylesheet for.
#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum StyleName {
    /// `primary` of `bg-primary`.
    Color(String),
    /// With its `--`.
    Variable(String),
    /// `in` of `animate-in`.
    Animation(String),
    Keyframes(String),
    Variant(String),
    Utility(String),
}

impl StyleName {
    /// The key under which shadcn's base colours have it.
    pub fn shadcn_token(&self) -> Option<&str> {
        let name = match self {
            Self::Color(name) => name,
            Self::Variable(name) => name.trim_start_matches('-').trim_start_matches("color-"),
            _ => return None,
        };
        (name == "radius" || has_word(SHADCN_COLORS, name)).then_some(name)
    }

    /// The package that has it for Tailwind v4.
    pub fn library(&self) -> Option<Library> {
        [Library::Animate, Library::Shadcn].into_iter().find(|library| self.is_in(*library))
    }

    pub fn is_in(&self, library: Library) -> bool {
        match self {
            Self::Animation(name) => has_word(library.animations(), name),
            Self::Keyframes(name) => library.has_keyframes(name),
            Self::Variant(name) => library.has_variant(name),
            Self::Utility(name) => library.has_utility(name),
            Self::Color(_) | Self::Variable(_) => false,
        }
    }
}

impl fmt::Display for StyleName {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (noun, name) = match self {
            Self::Color(name) => ("colour", name.clone()),
            Self::Variable(name) => ("variable", name.clone()),
            Self::Animation(name) => ("utility", format!("animate-{name}")),
            Self::Keyframes(name) => ("keyframes", name.clone()),
            Self::Variant(name) => ("variant", format!("{name}:")),
            Self::Utility(name) => ("utility", name.clone()),
        };
        write!(formatter, "the {noun} `{}`", shortened(&name))
    }
}

#[derive(Debug, Clone, Default)]
pub struct Vocabulary {
    /// The variables of `@theme`, with their values.
    theme: HashMap<String, String>,
    /// The values of those that can be colours, by the name that a class gives them.
    colors: HashMap<String, String>,
    variables: HashSet<String>,
    /// The names of utilities and of plain classes.
    utilities: HashSet<String>,
    /// `tab-` of `@utility tab-*`.
    utility_families: Vec<String>,
    variants: HashSet<String>,
    keyframes: HashSet<String>,
    libraries: Vec<Library>,
    /// A JavaScript config is not run, so any of its words may be a name.
    config_words: HashSet<String>,
    /// The variables and utilities that installed items brought, whether or not they are still there.
    promised: HashSet<String>,
}

impl Vocabulary {
    /// Gives the stylesheet's `@import`, `@plugin` and `@config` statements, each as its keyword and its target.
    pub fn add_stylesheet(&mut self, text: &str) -> Result<Vec<(String, String)>, css::CssError> {
        let nodes = css::parse(text)?;
        self.add_nodes(text, &nodes, "");
        let statements = nodes.iter().filter_map(|node| {
            let (keyword, rest) = at_rule(&text[node.head.clone()]);
            let is_link = ["@import", "@plugin", "@config"].contains(&keyword);
            is_link.then(|| (keyword.to_owned(), css::quoted_target(rest).to_owned()))
        });
        Ok(statements.collect())
    }

    /// Takes in what any stylesheet can define. Only those that Tailwind reads can add to its theme.
    pub fn add_plain_css(&mut self, other: Self) {
        self.variables.extend(other.variables);
        self.utilities.extend(other.utilities);
        self.keyframes.extend(other.keyframes);
    }

    pub fn add_config(&mut self, text: &str) {
        let words = text.split(|it: char| !it.is_alphanumeric() && it != '-' && it != '_');
        self.config_words.extend(words.filter(|word| !word.is_empty()).map(str::to_owned));
    }

    pub fn add_library(&mut self, library: Library) {
        self.libraries.push(library);
    }

    pub fn has_library(&self, library: Library) -> bool {
        self.libraries.contains(&library)
    }

    /// `token` is a variable with its `--`, or a utility.
    pub fn promise(&mut self, token: String) {
        self.promised.insert(token);
    }

    pub fn defines(&self, name: &StyleName) -> bool {
        let is_configured = |name: &str| self.config_words.contains(name);
        let is_own = match name {
            StyleName::Color(name) => self.has_color(name),
            StyleName::Variable(name) => self.variables.contains(name),
            StyleName::Animation(name) => {
                self.theme.contains_key(&format!("--animate-{name}")) || is_configured(name)
            }
            StyleName::Keyframes(name) => self.keyframes.contains(name) || is_configured(name),
            StyleName::Variant(name) => {
                self.variants.contains(name)
                    || self.theme.contains_key(&format!("--breakpoint-{name}"))
                    || is_configured(name)
            }
            StyleName::Utility(name) => self.has_utility(name) || is_configured(name),
        };
        is_own || self.libraries.iter().any(|library| name.is_in(*library))
    }

    fn has_utility(&self, name: &str) -> bool {
        self.utilities.contains(name) || self.utility_families.iter().any(|it| name.starts_with(it))
    }

    fn has_color(&self, name: &str) -> bool {
        match self.colors.get(name) {
            // A variable of another name may be set by a script.
            Some(value) if has_word(SHADCN_COLORS, name) => {
                !value.contains(&format!("var(--{name})"))
                    || self.variables.contains(&format!("--{name}"))
            }
            Some(_) => true,
            // A config nests `primary-foreground` as `primary: { foreground }`.
            None => {
                let is_word = |word: &str| self.config_words.contains(word);
                let mut splits =
                    name.match_indices('-').map(|(at, _)| (&name[..at], &name[at + 1..]));
                is_word(name) || splits.any(|(outer, inner)| is_word(outer) && is_word(inner))
            }
        }
    }

    /// `outer` is the keyword of the block around the nodes.
    fn add_nodes(&mut self, text: &str, nodes: &[Node], outer: &str) {
        for node in nodes {
            let head = &text[node.head.clone()];
            let (keyword, rest) = at_rule(head);
            match &node.shape {
                Shape::Declaration { value } if head.starts_with("--") => {
                    self.variables.insert(head.to_owned());
                    if outer == "@theme" {
                        self.add_to_theme(head, &text[value.clone()]);
                    }
                }
                Shape::Comment | Shape::Declaration { .. } => {}
                Shape::Statement => self.add_rule(keyword, rest),
                Shape::Block { children, .. } => {
                    self.add_rule(keyword, rest);
                    self.add_nodes(text, children, keyword);
                }
            }
        }
    }

    fn add_to_theme(&mut self, variable: &str, value: &str) {
        self.theme.insert(variable.to_owned(), value.to_owned());
        let namespaces = || known::COLOR_NAMESPACES.split_ascii_whitespace();
        let name_in = |namespace| variable[2..].strip_prefix(namespace)?.strip_prefix('-');
        for name in namespaces().filter_map(name_in) {
            // Where several namespaces have the name, the first counts.
            let values = namespaces().map(|it| self.theme.get(&format!("--{it}-{name}")));
            self.colors.extend(values.flatten().next().map(|it| (name.to_owned(), it.clone())));
        }
    }

    fn add_rule(&mut self, keyword: &str, rest: &str) {
        let name_at = |text: &str| {
            let mut words = text.split(|it: char| !it.is_alphanumeric() && !"-_*".contains(it));
            words.next().unwrap_or_default().to_owned()
        };
        let name = name_at(rest.trim_start_matches(['"', '\'']));
        match (keyword, name.strip_suffix('*')) {
            ("@utility", Some(family)) => self.utility_families.push(family.to_owned()),
            ("@utility", None) => drop(self.utilities.insert(name)),
            // Before Tailwind 4.0 was final, `@variant` defined one.
            ("@custom-variant" | "@variant", _) => drop(self.variants.insert(name)),
            ("@keyframes", _) => drop(self.keyframes.insert(name)),
            ("@property", _) => drop(self.variables.insert(name)),
            ("", _) => self.utilities.extend(rest.split('.').skip(1).map(name_at)),
            _ => {}
        }
    }
}

/// The at-keyword and what follows it. A selector has no keyword.
fn at_rule(head: &str) -> (&str, &str) {
    let is_end = |it: char| !it.is_alphanumeric() && it != '-' && it != '@';
    let end = if head.starts_with('@') { head.find(is_end).unwrap_or(head.len()) } else { 0 };
    (&head[..end], head[end..].trim_start())
}
