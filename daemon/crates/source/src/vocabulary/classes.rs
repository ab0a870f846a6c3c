//! The names that a class or a `var()` counts on.

use super::known::{
    ANIMATIONS, COLOR_UTILITIES, Library, OPEN_VARIANTS, PALETTES, PLAIN_COLORS, VARIANT_WRAPPERS,
    VARIANTS, has_word,
};
use super::{StyleName, Vocabulary};
use crate::merge::{is_color_utility, split_variants};
use crate::script::Prefix;

/// What an `animation` may have beside its name and its numbers.
const ANIMATION_KEYWORDS: &str = "linear ease ease-in ease-out ease-in-out step-start step-end \
    infinite normal reverse alternate alternate-reverse forwards backwards both running paused";

impl Vocabulary {
    /// What `class` names that is not defined.
    pub fn lacks_for_class(&self, class: &str, prefix: Option<Prefix<'_>>) -> Vec<StyleName> {
        let (mut variants, utility) = split_variants(class);
        let mut utility = without_modifier(utility.trim_matches('!')).trim_start_matches('-');
        match prefix {
            Some(Prefix::V3(prefix)) => utility = utility.strip_prefix(prefix).unwrap_or(utility),
            Some(Prefix::V4(prefix)) => {
                variants.retain(|it| *it != prefix.trim_end_matches([':', '-']));
            }
            None => {}
        }
        let variants = variants.into_iter().filter_map(|variant| self.named_by_variant(variant));
        let names = variants.chain(self.named_by_utility(utility));
        names.filter(|name| !self.defines(name)).collect()
    }

    /// The variables of shadcn's theme or of an item that `text` reads with no fallback, and that nothing sets.
    /// Each comes with its offset.
    pub fn lacks_for_text(&self, text: &str) -> Vec<(StyleName, usize)> {
        let read = text.match_indices("(--").filter_map(|(offset, _)| {
            let rest = &text[offset + 1..];
            let name = &rest[..rest.find(|it: char| !it.is_alphanumeric() && it != '-')?];
            if !rest[name.len()..].starts_with(')') || self.variables.contains(name) {
                return None;
            }
            let variable = StyleName::Variable(name.to_owned());
            let is_known = variable.shadcn_token().is_some() || self.promised.contains(name);
            let is_set_here = |end: &str| text.contains(&format!("{name}{end}"));
            (is_known && ![":", "\"", "'"].into_iter().any(is_set_here))
                .then_some((variable, offset))
        });
        read.collect()
    }

    fn named_by_variant(&self, variant: &str) -> Option<StyleName> {
        let mut name = without_modifier(variant);
        while !self.variants.contains(name)
            && let Some(inner) = VARIANT_WRAPPERS.iter().find_map(|it| name.strip_prefix(it))
        {
            name = inner;
        }
        // shadcn's own items have a stray `xs:`, and are designed without that breakpoint.
        if name == "xs" {
            return None;
        }
        let is_built_in =
            || OPEN_VARIANTS.iter().any(|it| name.starts_with(it)) || has_word(VARIANTS, name);
        (Library::Shadcn.has_variant(name) || (is_plain_name(name) && !is_built_in()))
            .then(|| StyleName::Variant(name.to_owned()))
    }

    fn named_by_utility(&self, utility: &str) -> Option<StyleName> {
        if self.has_utility(utility) {
            return None;
        }
        let arbitrary = ["animate-[", "[animation:"].iter().find_map(|it| utility.strip_prefix(it));
        if let Some(value) = arbitrary {
            return keyframes_in(&value.trim_end_matches(']').replace('_', " "));
        }
        if let Some(name) = utility.strip_prefix("animate-").filter(|it| is_plain_name(it)) {
            return match self.theme.get(&format!("--animate-{name}")) {
                Some(value) => keyframes_in(value),
                None => {
                    (!has_word(ANIMATIONS, name)).then(|| StyleName::Animation(name.to_owned()))
                }
            };
        }
        if Library::Shadcn.has_utility(utility) || self.promised.contains(utility) {
            return Some(StyleName::Utility(utility.to_owned()));
        }
        let color = COLOR_UTILITIES.iter().find_map(|it| utility.strip_prefix(it))?;
        let palette = color.split('-').next().unwrap_or(color);
        // `text-md` is a mistaken size, which no theme is meant to have.
        let is_token = is_plain_name(color)
            && color.len() > 2
            && !has_word(PLAIN_COLORS, color)
            && !has_word(PALETTES, palette)
            && !["opacity", "gradient"].contains(&palette);
        (is_token && !self.has_color(color) && is_color_utility(utility))
            .then(|| StyleName::Color(color.to_owned()))
    }
}

/// The keyframes that a value of `animation` names.
fn keyframes_in(value: &str) -> Option<StyleName> {
    let mut words = value.split_whitespace().take_while(|word| !word.contains('('));
    let name = words.find(|word| is_plain_name(word) && !has_word(ANIMATION_KEYWORDS, word))?;
    (!has_word(ANIMATIONS, name)).then(|| StyleName::Keyframes(name.to_owned()))
}

fn is_plain_name(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_alphabetic())
        && text.ends_with(|last: char| last.is_ascii_alphanumeric())
        && text.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'-')
}

/// `bg-primary` of `bg-primary/90`.
fn without_modifier(text: &str) -> &str {
    match text.split_once('/') {
        Some((name, _)) if !name.contains(['[', '(']) => name,
        _ => text,
    }
}
