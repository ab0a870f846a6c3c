//! The last word that a stylesheet has on each piece.

use std::collections::HashMap;

use super::index::Index;
use super::piece::{Piece, Scope, leaf, variable_key};
use super::tree::parse;

/// By a piece's key, the value of the last line that defines it.
pub struct Definitions(HashMap<String, Option<String>>);

impl Definitions {
    /// A stylesheet's own lines come after those of the `imported` ones. A text that does not parse defines nothing.
    pub fn of(text: &str, imported: &[&str]) -> Self {
        let mut values = HashMap::new();
        for text in imported.iter().copied().chain([text]) {
            let nodes = parse(text).unwrap_or_default();
            for (key, lines) in Index::of(text, &nodes).leaves {
                let value = lines.last().and_then(|line| leaf(text, line)?.1);
                values.insert(key, value.map(str::to_owned));
            }
        }
        Self(values)
    }

    /// Whether any line defines the piece with this [`Piece::key`].
    pub fn has(&self, key: &str) -> bool {
        self.0.contains_key(key)
    }

    /// The value that the last line gives the piece with this [`Piece::key`].
    pub fn value_by_key(&self, key: &str) -> Option<&str> {
        self.0.get(key)?.as_deref()
    }

    /// Whether the last line that defines the piece gives it this piece's value.
    pub fn ends_with(&self, piece: &Piece) -> bool {
        self.0.get(&piece.key()).is_some_and(|value| piece.has_value(value.as_deref()))
    }

    /// The value that the variable `name`, with its dashes, has outside the dark theme.
    pub fn light_value(&self, name: &str) -> Option<&str> {
        self.value(Scope::Light, name)
    }

    fn value(&self, scope: Scope, name: &str) -> Option<&str> {
        self.0.get(&variable_key(scope, name))?.as_deref()
    }

    /// Whether the stylesheet has its own way of saying what `piece` says, which the piece would override.
    /// `key` is the piece's, and `of_item` holds all the pieces of its item.
    pub fn makes_needless<'a>(
        &self,
        key: &str,
        piece: &Piece,
        mut of_item: impl Iterator<Item = &'a Piece>,
    ) -> bool {
        let name = &piece.name;
        if !piece.is_variable() || self.has(key) {
            return false;
        }
        let is_in = |scope: Scope| key == variable_key(scope, name);
        if is_in(Scope::Theme) {
            return name.strip_prefix("--color-").is_some_and(|color| self.sets_directly(color));
        }
        if !is_in(Scope::Light) && !is_in(Scope::Dark) {
            return false;
        }
        let light_key = variable_key(Scope::Light, name);
        let mut is_items = |value: &str| {
            of_item.any(|it| it.name == *name && it.key() == light_key && it.has_value(Some(value)))
        };
        self.sets_directly(&name[2..])
            || self
                .light_value(name)
                .is_some_and(|value| follows_another(value) && !is_items(value))
    }

    /// Whether the themes set `--color-NAME` themselves, with no `--NAME` between.
    fn sets_directly(&self, color: &str) -> bool {
        let through = format!("var(--{color})");
        [Scope::Light, Scope::Dark].into_iter().any(|scope| {
            self.value(scope, &format!("--color-{color}")).is_some_and(|it| !it.contains(&through))
        })
    }
}

/// Such a value changes with the theme, unless it only names a colour of Tailwind's palette.
fn follows_another(value: &str) -> bool {
    let mut names = value.split("var(--").skip(1).filter_map(|rest| rest.split([')', ',']).next());
    names.any(|name| {
        let shade = name.strip_prefix("color-").and_then(|color| color.rsplit('-').next());
        !shade.is_some_and(|it| {
            ["white", "black"].contains(&it) || it.parse::<u16>().is_ok_and(|it| it >= 50)
        })
    })
}
