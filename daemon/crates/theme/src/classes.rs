//! The pairs that components really draw, read from their classes.

use indexmap::IndexMap;

use crate::pairs::{self, Kind, Pair, split_opacity};
use crate::{Theme, Tokens};

/// A variant with one of these in it colours another element than its own.
const OF_ANOTHER_ELEMENT: [&str; 8] =
    ["*", "[&", "before", "after", "file", "selection", "marker", "backdrop"];
const MAX_VARIANTS: usize = 32;
const MAX_PAIRS: usize = 500;

/// Each pair with the first file that has it. A colour goes by its class, whether or not it is a token.
#[derive(Debug, Default)]
pub struct UsedPairs(IndexMap<Use, String>);

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
struct Use {
    is_dark: bool,
    text: String,
    /// `None` for whatever lies behind the element.
    fill: Option<String>,
}

/// One element's colours, by the variants that they hold under.
#[derive(Default)]
struct Colors<'a> {
    text: IndexMap<String, Vec<&'a str>>,
    fill: IndexMap<String, Vec<&'a str>>,
}

impl UsedPairs {
    /// Takes in the classes of one element in `file`. `prefix` is the project's prefix for Tailwind's classes.
    pub fn add(&mut self, file: &str, classes: &str, prefix: &str) {
        for is_dark in [false, true] {
            let Colors { text, fill } = Colors::of(classes, prefix, is_dark);
            // WCAG asks no contrast of a control that is switched off.
            let variants = text.keys().chain(fill.keys()).filter(|it| !it.contains("disabled"));
            for variant in variants.take(MAX_VARIANTS) {
                let is_state = is_state(variant);
                let [texts, fills] = [&text, &fill].map(|colors| under(colors, variant, is_state));
                let fills = match fills {
                    Some(fills) => fills.iter().map(|it| Some((*it).to_owned())).collect(),
                    None if is_state => vec![None],
                    None => Vec::new(),
                };
                for (text, fill) in texts
                    .into_iter()
                    .flatten()
                    .flat_map(|it| fills.iter().map(move |fill| (it, fill)))
                {
                    let used = Use { is_dark, text: (*text).to_owned(), fill: fill.clone() };
                    self.0.entry(used).or_insert_with(|| file.to_owned());
                }
            }
        }
    }

    /// Those that are made of the theme's colours.
    pub fn among(&self, tokens: &Tokens) -> Vec<Pair> {
        self.with_files(tokens).into_keys().collect()
    }

    pub fn with_files(&self, tokens: &Tokens) -> IndexMap<Pair, &str> {
        let color =
            |class: &str| pairs::find(tokens, class, "").filter(|it| tokens.color(it).is_some());
        let mut found = IndexMap::new();
        for (used, file) in self.0.iter().filter(|it| it.0.is_dark == (tokens.theme == Theme::Dark))
        {
            let text = split_opacity(&used.text).0;
            let background = match used.fill.as_deref().filter(|fill| *fill != "transparent") {
                Some(fill) => color(fill),
                // Such text is made for a surface, which an element around it has.
                None if is_for_a_surface(text) => None,
                None => pairs::page(tokens),
            };
            let Some((foreground, background)) = color(&used.text).zip(background) else {
                continue;
            };
            let is_themed =
                [&foreground, &background].iter().any(|it| tokens.contains(split_opacity(it).0));
            // A tint of the page's own colour, under text of that colour, lies on something that the classes do not show.
            let (tinted, opacity) = split_opacity(&background);
            let is_on_itself = tinted == split_opacity(&foreground).0
                && (opacity == 1.0 || is_for_a_surface(text));
            if is_themed && !is_on_itself && found.len() < MAX_PAIRS {
                found
                    .entry(Pair { foreground, background, kind: Kind::Text })
                    .or_insert(file.as_str());
            }
        }
        found
    }
}

fn is_state(variant: &str) -> bool {
    !OF_ANOTHER_ELEMENT.iter().any(|mark| variant.contains(mark))
}

fn is_for_a_surface(text: &str) -> bool {
    ["background", "white", "black", "secondary", "muted", "accent", "card", "border"]
        .contains(&text)
        || (text.ends_with("-foreground") && text != "muted-foreground")
}

/// The colours that hold under `variant`: its own, or for a state those of the states that it is within.
fn under<'c, 'a>(
    colors: &'c IndexMap<String, Vec<&'a str>>,
    variant: &str,
    is_state: bool,
) -> Option<&'c Vec<&'a str>> {
    let outer = variant.rmatch_indices(':').map(|(at, _)| &variant[..at]).chain([""]);
    [variant].into_iter().chain(outer.filter(|_| is_state)).find_map(|it| colors.get(it))
}

impl<'a> Colors<'a> {
    fn of(classes: &'a str, prefix: &str, is_dark: bool) -> Self {
        let mut plain = Self::default();
        let mut dark = Self::default();
        for class in classes.split_ascii_whitespace() {
            let (variants, utility) = class.rsplit_once(':').unwrap_or(("", class));
            let utility = utility.trim_matches('!');
            let utility =
                utility.strip_prefix(prefix).filter(|_| prefix.ends_with('-')).unwrap_or(utility);
            let has_dark = variants.split(':').any(|it| it == "dark");
            let others = variants.split(':').filter(|it| *it != "dark" && *it != prefix);
            let colors = if has_dark { &mut dark } else { &mut plain };
            let (list, color) = match utility.split_once('-') {
                Some(("text", color)) if !is_typography(color) => (&mut colors.text, color),
                Some(("bg", color)) if !is_placement(color) => (&mut colors.fill, color),
                _ => continue,
            };
            let known = list.entry(Vec::from_iter(others).join(":")).or_default();
            known.extend((known.len() < MAX_VARIANTS).then_some(color));
        }
        let both = [(&mut plain.text, dark.text), (&mut plain.fill, dark.fill)];
        for (colors, of_dark) in both.into_iter().filter(|_| is_dark) {
            // Tailwind puts `dark:bg-a` after `hover:bg-b`, so it holds under the pointer too.
            if of_dark.contains_key("") {
                colors.retain(|variant, _| !is_state(variant));
            }
            colors.extend(of_dark);
        }
        plain
    }
}

fn is_typography(value: &str) -> bool {
    let word = value.split('/').next().unwrap_or(value);
    word.ends_with("xl")
        || word.ends_with("rem]")
        || word.ends_with("px]")
        || "xs sm base lg left center right start end justify wrap nowrap balance pretty ellipsis clip"
            .split(' ')
            .any(|it| it == word)
}

fn is_placement(value: &str) -> bool {
    ["clip-", "origin-", "blend-", "no-repeat", "cover", "contain", "center"]
        .iter()
        .any(|it| value.starts_with(it))
}
