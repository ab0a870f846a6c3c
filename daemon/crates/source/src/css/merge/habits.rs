//! How the project writes its dark values and its colours, which new ones must follow in order to work.

use std::cmp::Reverse;

use super::Merger;
use crate::css::index::Index;
use crate::css::item::is_bare_hsl;
use crate::css::lex::canonical;
use crate::css::markers::Region;
use crate::css::piece::{Piece, Scope, leaf, scopes, variable_key};

pub(super) enum DarkMode {
    /// `.dark`, as registries write it.
    Class,
    /// The project's dark values are in a rule that is written another way.
    Rule(DarkRule),
    /// It has none yet, and its variant names this attribute.
    Selector(String),
}

/// Blocks are named by the offsets at which they start.
#[derive(Clone, Copy)]
pub(super) struct DarkRule {
    pub dark: usize,
    /// The block of the values for every theme, which the dark block overrides.
    pub root: usize,
    /// `@variant light`, whose values do not hold in the dark.
    pub light: Option<usize>,
    /// The class `dark` turns it on, so the usual `dark:` variant agrees with it.
    pub is_by_class: bool,
    pub is_by_media: bool,
}

#[derive(Clone, Copy)]
struct Block<'a> {
    path: &'a [String],
    start: usize,
}

impl Block<'_> {
    fn has(self, text: &str) -> bool {
        self.path.iter().any(|head| head.contains(text))
    }

    fn is_plainly(self, selector: &str) -> bool {
        self.path == [selector] || self.path == ["@layer base", selector]
    }

    /// A block outside any layer beats one inside, and a later one an earlier.
    fn strength(self) -> (bool, usize) {
        (!self.has("@layer"), self.start)
    }
}

impl DarkMode {
    pub(super) fn of(text: &str, index: &Index<'_>) -> Self {
        let variant = index.leaves.get("@custom-variant dark").and_then(|nodes| nodes.last());
        let variant = variant.map_or("", |node| &text[node.span.clone()]);
        let own = index.blocks.iter().filter(|((region, _), _)| *region == Region::Own);
        let blocks: Vec<Block<'_>> = own
            .flat_map(|((_, path), nodes)| {
                nodes.iter().map(|it| Block { path, start: it.span.start })
            })
            .collect();
        if blocks.iter().any(|block| block.is_plainly(".dark")) {
            return Self::Class;
        }
        if let Some(rule) = DarkRule::among(&blocks, variant) {
            return Self::Rule(rule);
        }
        let attribute = variant
            .find('[')
            .filter(|_| !variant.contains(".dark"))
            .and_then(|start| Some(&variant[start..=start + variant[start..].find(']')?]));
        let is_dark = |attribute: &&str| scopes(&[canonical(attribute)]) == [Scope::Dark];
        attribute
            .filter(is_dark)
            .map_or(Self::Class, |attribute| Self::Selector(attribute.to_owned()))
    }
}

impl DarkRule {
    fn among(blocks: &[Block<'_>], variant: &str) -> Option<Self> {
        let in_scope = |scope: Scope| {
            blocks.iter().copied().filter(move |block| {
                let scopes = scopes(block.path);
                !scopes.is_empty() && scopes.iter().all(|it| *it == scope)
            })
        };
        // Where `dark:` classes follow a class, a media query is what a generator left behind.
        let is_in_force =
            |block: &Block<'_>| !variant.contains(".dark") || !block.has("prefers-color-scheme");
        let dark = in_scope(Scope::Dark).filter(is_in_force).max_by_key(|it| it.strength())?;
        let is_only_light = |block: &Block<'_>| block.has("light");
        let roots = in_scope(Scope::Light).filter(|it| !is_only_light(it) && !it.has("body"));
        let root = roots.max_by_key(|it| (it.has(":root"), it.strength().0, Reverse(it.start)))?;
        let light = in_scope(Scope::Light).filter(|it| it.has("@variant light"));
        let names_class =
            |head: &String| head.split(".dark").skip(1).any(|it| !it.starts_with('-'));
        (dark.strength() > root.strength()).then(|| Self {
            dark: dark.start,
            root: root.start,
            light: light.map(|block| block.start).max(),
            is_by_class: dark.path.iter().any(names_class),
            is_by_media: dark.has("prefers-color-scheme"),
        })
    }
}

impl Merger<'_> {
    /// A colour that the project gives as a bare triple is used inside `hsl()`, so it must be a triple in each theme.
    /// False for a value that cannot be written so.
    pub(super) fn follow_bare_colours(&self, piece: &mut Piece) -> bool {
        let Some(value) = piece.value.as_deref().filter(|_| piece.is_variable()) else {
            return true;
        };
        let mapped = piece.name.strip_prefix("--color-").map(|name| format!("--{name}"));
        let mapped = mapped.filter(|name| value == format!("var({name})"));
        let key = variable_key(Scope::Light, mapped.as_ref().unwrap_or(&piece.name));
        let own = self.index.leaves.get(&key).and_then(|nodes| leaf(self.text, nodes.last()?)?.1);
        if !own.or_else(|| self.elsewhere.get(&key)?.as_deref()).is_some_and(is_bare_hsl) {
            return true;
        }
        let inner = value.strip_prefix("hsl(").and_then(|rest| rest.strip_suffix(')'));
        piece.value = Some(match inner.filter(|inner| is_bare_hsl(inner)) {
            _ if mapped.is_some() => format!("hsl({value})"),
            Some(triple) => triple.to_owned(),
            None => return is_bare_hsl(value) || value.starts_with("var("),
        });
        true
    }
}
