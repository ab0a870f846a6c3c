//! The custom properties that a stylesheet and its imports set for the whole page.

mod edits;

use std::collections::HashSet;
use std::ops::Range;
use std::sync::Arc;

use cssparser::Parser;
use indexmap::{IndexMap, IndexSet};
use wensity_base::Result;
use wensity_base::limits::{CONFIG_BYTES, NESTING};
use wensity_source::css::{self, Node, Shape};

use crate::scope::Scope;
use crate::syntax::{call, parts, parts_and_spaces, property_name};
use crate::{Theme, Tokens};

#[derive(Debug, Clone)]
pub struct Source {
    /// Names the file in messages. Two imports with one path are one file.
    pub path: String,
    pub text: String,
}

/// Given the importer's path and an `@import`'s address, the file if there is one to follow.
pub type ReadImport<'a> = dyn FnMut(&str, &str) -> Result<Option<Source>> + 'a;

#[derive(Debug, Default)]
pub struct Sheet {
    declarations: Vec<Declaration>,
    /// Relative imports that lead to no file.
    pub warnings: Vec<String>,
}

#[derive(Debug)]
struct Declaration {
    name: String,
    value: String,
    important: bool,
    scope: Scope,
    layer: Layer,
    /// The heads of the rules around it, outermost first.
    rules: Arc<[String]>,
    /// The path of its source.
    file: String,
    /// Of its value.
    range: Range<usize>,
    /// What stands between it and the declaration before it.
    line_start: String,
}

/// Weakest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Layer {
    Theme,
    Named,
    Unlayered,
}

impl Sheet {
    pub fn parse(source: &Source, read_import: &mut ReadImport) -> Result<Self> {
        let mut reader = Reader {
            sheet: Self::default(),
            seen: HashSet::new(),
            rules: Arc::default(),
            read_import,
        };
        reader.file(source, Place { scope: Scope::ALL, layer: Layer::Unlayered, depth: 0 })?;
        Ok(reader.sheet)
    }

    /// `light`, and each other theme that sets something of its own.
    pub fn themes(&self) -> Vec<Theme> {
        let has_own = |theme| {
            self.declarations.iter().any(|declaration| {
                let Declaration { scope, value, .. } = declaration;
                let differs = !scope.contains(Theme::Light)
                    || (theme == Theme::Dark && value.contains("light-dark("));
                scope.contains(theme) && differs
            })
        };
        Theme::ALL.into_iter().filter(|&theme| theme == Theme::Light || has_own(theme)).collect()
    }

    pub fn tokens(&self, theme: Theme) -> Result<Tokens> {
        Tokens::resolve(theme, self.cascade(theme))
    }

    /// As [`Self::tokens`], with `values` in place of the sheet's. A name may have its `--`.
    pub fn tokens_with(
        &self,
        theme: Theme,
        values: impl IntoIterator<Item = (String, String)>,
    ) -> Result<Tokens> {
        let mut written = self.cascade(theme);
        for (name, value) in values {
            written.insert(name.trim_start_matches("--").to_owned(), value.trim().to_owned());
        }
        Tokens::resolve(theme, written)
    }

    /// What a reader of these themes of the sheet should know.
    pub fn warnings_for(&self, themes: &[Tokens]) -> Vec<String> {
        let defined = self.themes();
        let absent = themes.iter().map(|it| it.theme).filter(|theme| !defined.contains(theme));
        let absent = absent.map(|theme| {
            format!("the stylesheet has no {theme} theme, so these are the light values")
        });
        let problems: IndexSet<_> = themes.iter().flat_map(Tokens::problems).collect();
        self.warnings.iter().cloned().chain(absent).chain(problems).collect()
    }

    /// CSS that sets the token `name` in each theme, with the value and the selector that it has there now.
    pub fn override_example(&self, name: &str) -> String {
        let rule = |theme| {
            let Declaration { value, rules, .. } = self.winners(theme).get(name).copied()?;
            Some(edits::rule(rules, &[(name, value)]))
        };
        let rules: IndexSet<String> = self.themes().into_iter().filter_map(rule).collect();
        rules.into_iter().collect()
    }

    /// The winning value of each property, as written.
    pub(crate) fn cascade(&self, theme: Theme) -> IndexMap<String, String> {
        let set = self.winners(theme).into_values().filter(|winner| winner.value != "initial");
        set.map(|winner| (winner.name.clone(), winner.value.clone())).collect()
    }

    fn winners(&self, theme: Theme) -> IndexMap<&str, &Declaration> {
        let strength =
            |it: &Declaration| (it.important, !it.scope.contains(Theme::Light), it.layer);
        let mut winners: IndexMap<&str, &Declaration> = IndexMap::new();
        for declaration in self.declarations.iter().filter(|it| it.scope.contains(theme)) {
            let winner = winners.entry(&declaration.name).or_insert(declaration);
            if strength(declaration) >= strength(winner) {
                *winner = declaration;
            }
        }
        winners
    }
}

/// What the rules around a statement say about it.
#[derive(Clone, Copy)]
struct Place {
    scope: Scope,
    layer: Layer,
    depth: usize,
}

impl Place {
    fn narrowed(self, scope: Scope) -> Self {
        Self { scope: self.scope & scope, ..self }
    }

    fn inside(self, prelude: &str) -> Self {
        let parts = parts(prelude);
        match parts.as_slice() {
            ["@theme", ..] => Self { layer: Layer::Theme, ..self },
            ["@layer", ..] => Self { layer: Layer::Named, ..self },
            ["@media", queries @ ..] => self.narrowed(Scope::of_media(&queries.join(" "))),
            ["@variant", name] => self.narrowed(Scope::of_name(name)),
            // A current browser has whatever a stylesheet asks about.
            ["@supports", first, ..] if *first != "not" => self,
            _ => self.narrowed(Scope::of_selectors(prelude)),
        }
    }

    fn imported(self, conditions: &[&str]) -> Self {
        conditions.iter().fold(self, |place, &condition| {
            match call(condition).map_or(condition, |(name, _)| name) {
                "layer" => Self { layer: Layer::Named, ..place },
                "" | "print" => place.narrowed(Scope::of_media(condition)),
                _ => place,
            }
        })
    }
}

struct Reader<'a, 'b> {
    sheet: Sheet,
    seen: HashSet<String>,
    rules: Arc<[String]>,
    read_import: &'a mut ReadImport<'b>,
}

impl Reader<'_, '_> {
    fn file(&mut self, source: &Source, place: Place) -> Result<()> {
        if !self.seen.insert(source.path.clone()) {
            return Ok(());
        }
        CONFIG_BYTES.check(source.text.len(), format_args!("`{}`", source.path))?;
        let nodes = css::parse(&source.text).map_err(|error| error.into_error(&source.path))?;
        self.nodes(&nodes, source, place)
    }

    fn nodes(&mut self, nodes: &[Node], source: &Source, place: Place) -> Result<()> {
        if place.scope == Scope::NONE {
            return Ok(());
        }
        NESTING
            .check(place.depth, format_args!("`{}` with the files that import it", source.path))?;
        let place = Place { depth: place.depth + 1, ..place };
        for node in nodes {
            let head = &source.text[node.head.clone()];
            match &node.shape {
                Shape::Block { children, .. } => {
                    let inner =
                        self.rules.iter().cloned().chain([head.trim().to_owned()]).collect();
                    let outer = std::mem::replace(&mut self.rules, inner);
                    self.nodes(children, source, place.inside(head))?;
                    self.rules = outer;
                }
                Shape::Declaration { value } => self.declare(source, node, value.clone(), place),
                Shape::Statement => {
                    if let ["@import", address, conditions @ ..] = parts(head).as_slice() {
                        self.import(address, &source.path, place.imported(conditions))?;
                    }
                }
                Shape::Comment => {}
            }
        }
        Ok(())
    }

    fn declare(&mut self, source: &Source, node: &Node, range: Range<usize>, place: Place) {
        let Some(name) = property_name(&source.text[node.head.clone()]) else { return };
        let value = &source.text[range.clone()];
        let (value, important) = match parts_and_spaces(value).as_slice() {
            [value @ .., "!", "important"] | [value @ .., "!", " ", "important"] => {
                (value.concat(), true)
            }
            value => (value.concat(), false),
        };
        self.sheet.declarations.push(Declaration {
            name,
            value: value.trim_end().to_owned(),
            important,
            scope: place.scope,
            layer: place.layer,
            rules: self.rules.clone(),
            file: source.path.clone(),
            line_start: edits::line_start(&source.text, node.head.start),
            range,
        });
    }

    fn import(&mut self, address: &str, path: &str, place: Place) -> Result<()> {
        let Ok(address) = Parser::new(address).expect_url_or_string() else { return Ok(()) };
        if address.contains(':') || address.starts_with("//") {
            return Ok(());
        }
        match (self.read_import)(path, &address)? {
            Some(source) => self.file(&source, place)?,
            None if address.starts_with('.') => {
                let warning = format!("`{path}` imports `{address}`, which was not found");
                self.sheet.warnings.push(warning);
            }
            None => {}
        }
        Ok(())
    }
}
