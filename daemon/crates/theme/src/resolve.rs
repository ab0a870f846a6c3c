//! Replaces `var()` and `light-dark()`, so that each token stands alone.

use std::collections::HashMap;
use std::sync::LazyLock;

use indexmap::{IndexMap, IndexSet};
use wensity_base::Result;
use wensity_base::limits::{CONFIG_BYTES, NESTING};

use crate::color::Rgba;
use crate::pairs::{PLAIN_COLORS, split_opacity};
use crate::syntax::{call, parts_and_spaces, property_name, split_at_comma};
use crate::{Sheet, Source, Theme};

static TAILWIND_PALETTE: LazyLock<IndexMap<String, String>> = LazyLock::new(|| {
    let source = Source { path: String::new(), text: include_str!("tailwind-palette.css").into() };
    let sheet = Sheet::parse(&source, &mut |_, _| Ok(None)).expect("the palette is valid CSS");
    sheet.cascade(Theme::Light)
});

/// The tokens of one theme. Names have no `--`.
#[derive(Debug)]
pub struct Tokens {
    pub theme: Theme,
    tokens: IndexMap<String, Token>,
}

#[derive(Debug)]
struct Token {
    written: String,
    /// The value, or why there is none.
    resolved: Result<String, String>,
    references: Vec<String>,
}

impl Tokens {
    /// A palette that is in no stylesheet yet. A name may have its `--`.
    pub fn candidate<'a>(
        theme: Theme,
        colors: impl IntoIterator<Item = (&'a str, &'a str)>,
    ) -> Result<Self> {
        let written = colors.into_iter().map(|(name, value)| {
            (name.strip_prefix("--").unwrap_or(name).to_owned(), value.trim().to_owned())
        });
        Self::resolve(theme, written.collect())
    }

    pub(crate) fn resolve(theme: Theme, written: IndexMap<String, String>) -> Result<Self> {
        let mut resolver = Resolver {
            theme,
            written: &written,
            done: HashMap::new(),
            open: IndexSet::new(),
            bytes: 0,
        };
        for name in written.keys() {
            // Whatever the outcome, it is now in `done`.
            let _ = resolver.token(name, 0)?;
        }
        let tokens = written.keys().filter_map(|name| resolver.done.remove_entry(name)).collect();
        Ok(Self { theme, tokens })
    }

    /// Every token in the stylesheet's order, resolved or not.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.tokens.keys().map(String::as_str)
    }

    pub(crate) fn contains(&self, name: &str) -> bool {
        self.tokens.contains_key(name)
    }

    pub fn value(&self, name: &str) -> Option<&str> {
        self.tokens.get(name)?.resolved.as_deref().ok()
    }

    pub fn values(&self) -> impl Iterator<Item = (&str, &str)> {
        self.names().filter_map(|name| Some((name, self.value(name)?)))
    }

    /// The token's colour clipped to sRGB, as `#rrggbb` or `#rrggbbaa`.
    pub fn hex(&self, name: &str) -> Option<String> {
        self.color(name).map(Rgba::hex)
    }

    /// Whether the token only hands the token `X` to Tailwind, as `color-X`.
    pub fn is_mapping(&self, name: &str) -> bool {
        name.strip_prefix("color-").is_some_and(|inner| {
            self.references(name) == [inner]
                && self.contains(inner)
                && self.color(name) == self.color(inner)
        })
    }

    pub fn non_colors(&self) -> impl Iterator<Item = &str> {
        self.names().filter(|name| self.color(name).is_none())
    }

    /// A sentence for each token that has no value.
    pub(crate) fn problems(&self) -> impl Iterator<Item = String> {
        self.names().filter_map(|name| self.problem(name))
    }

    pub(crate) fn problem(&self, name: &str) -> Option<String> {
        let cause = self.tokens.get(name)?.resolved.as_ref().err()?;
        Some(format!("`{name}` has no value: {cause}"))
    }

    /// `name` may be as a class has it: with an opacity, as in `primary/80`, or plain `white` or `black`.
    pub(crate) fn color(&self, name: &str) -> Option<Rgba> {
        let (name, opacity) = split_opacity(name);
        let plain = PLAIN_COLORS.contains(&name).then_some(name);
        Some(Rgba::parse(self.value(name).or(plain)?)?.faded(opacity))
    }

    pub(crate) fn written(&self, name: &str) -> &str {
        self.tokens.get(name).map_or("", |token| &token.written)
    }

    pub(crate) fn references(&self, name: &str) -> &[String] {
        self.tokens.get(name).map_or(&[], |token| &token.references)
    }
}

struct Resolver<'a> {
    theme: Theme,
    written: &'a IndexMap<String, String>,
    done: HashMap<String, Token>,
    /// The tokens being resolved, outermost first.
    open: IndexSet<String>,
    /// A few tokens that each use the last one twice would otherwise fill the memory.
    bytes: usize,
}

/// The outer error ends the request; the inner one leaves one token without a value.
type Expansion = Result<Result<String, String>>;

impl Resolver<'_> {
    fn token(&mut self, name: &str, depth: usize) -> Expansion {
        if let Some(token) = self.done.get(name) {
            return Ok(token.resolved.clone());
        }
        let Some(written) = self.written.get(name) else {
            let color = TAILWIND_PALETTE.get(name).cloned();
            return Ok(color.ok_or_else(|| format!("`--{name}` is not defined in the stylesheet")));
        };
        if !self.open.insert(name.to_owned()) {
            return Ok(Err(format!("`--{name}` depends on itself")));
        }
        let mut references = Vec::new();
        let resolved = self.expand(written, &mut references, depth)?;
        self.open.pop();
        let token = Token { written: written.clone(), resolved: resolved.clone(), references };
        self.done.insert(name.to_owned(), token);
        Ok(resolved)
    }

    fn expand(&mut self, text: &str, references: &mut Vec<String>, depth: usize) -> Expansion {
        NESTING.check(depth, "a chain of `var()` and other functions")?;
        let mut expanded = String::new();
        for part in parts_and_spaces(text) {
            let replacement = match call(part) {
                Some((name, arguments)) if !name.eq_ignore_ascii_case("url") => {
                    self.function(name, arguments, references, depth + 1)?
                }
                _ => Ok(part.to_owned()),
            };
            let Ok(replacement) = replacement else { return Ok(replacement) };
            self.bytes += replacement.len();
            CONFIG_BYTES.check(self.bytes, "the theme with its variables expanded")?;
            expanded.push_str(&replacement);
        }
        Ok(Ok(expanded))
    }

    fn function(
        &mut self,
        name: &str,
        arguments: &str,
        references: &mut Vec<String>,
        depth: usize,
    ) -> Expansion {
        match (name.to_ascii_lowercase().as_str(), split_at_comma(arguments)) {
            ("var" | "--theme", (property, fallback)) => {
                let Some(property) = property_name(&property) else {
                    return Ok(Err("a `var()` names no custom property".into()));
                };
                let in_cycle = self.open.contains(&property);
                let value = self.token(&property, depth)?;
                references.push(property);
                match fallback {
                    Some(fallback) if value.is_err() && !in_cycle => {
                        self.expand(&fallback, references, depth)
                    }
                    _ => Ok(value),
                }
            }
            ("light-dark", (light, Some(dark))) => {
                let side = if self.theme == Theme::Dark { dark } else { light };
                self.expand(&side, references, depth)
            }
            _ => Ok(self.expand(arguments, references, depth)?.map(|it| format!("{name}({it})"))),
        }
    }
}
