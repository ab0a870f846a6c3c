//! `cssVariables: false`: theme colours become the base colour's own, with a `dark:` twin.

use indexmap::IndexSet;
use serde_json::Value;

use super::Class;

const PROPERTIES: [&str; 5] = ["bg-", "text-", "border-", "ring-offset-", "ring-"];

/// `words` may be any string. One that names no theme colour is returned as it is.
pub(super) fn inline(words: Vec<String>, base_color: &Value, is_classes: bool) -> Vec<String> {
    let mut all = words.clone();
    // No base rule colours the borders of such a project. Like shadcn, this skips a `border`
    // at either end of the list, so that the two tools write the same file.
    let inner = words.get(1..words.len().saturating_sub(1)).unwrap_or_default();
    if is_classes && let Some(index) = inner.iter().position(|word| word == "border") {
        all.insert(index + 2, "border-border".to_owned());
    }
    let colors = &base_color["inlineColors"];
    let mut light = IndexSet::new();
    let mut dark = Vec::new();
    let mut has_theme_color = false;
    for word in &all {
        let class = Class::new(word);
        let Some((in_light, in_dark)) = pair(class, colors) else {
            light.insert(word.clone());
            continue;
        };
        has_theme_color = true;
        let overrides = |other: &String| overrides_in_the_dark(Class::new(other), class, colors);
        if has_variant(class, "dark") {
            light.insert(in_dark);
        } else if has_variant(class, "not-dark") || all.iter().any(overrides) {
            light.insert(in_light);
        } else {
            light.insert(in_light);
            dark.push(format!("dark:{in_dark}"));
        }
    }
    if !has_theme_color {
        return words;
    }
    light.extend(dark);
    light.into_iter().collect()
}

fn has_variant(class: Class<'_>, name: &str) -> bool {
    class.variants.split(':').any(|variant| variant == name)
}

/// The property that the class may give a colour, and what follows it.
fn split(class: Class<'_>) -> Option<(&'static str, &str)> {
    PROPERTIES.iter().find_map(|property| Some((*property, class.utility.strip_prefix(property)?)))
}

/// Whether `dark` is the list's own colour for what `class` paints, so that a twin of `class` would fight it.
fn overrides_in_the_dark(dark: Class<'_>, class: Class<'_>, colors: &Value) -> bool {
    let Some(((property, name), (painted, _))) = split(dark).zip(split(class)) else {
        return false;
    };
    let shade = name.rsplit_once('-').and_then(|(_, shade)| shade.parse::<u16>().ok());
    let is_color = colors["dark"][name].is_string()
        || ["black", "white", "transparent", "current", "inherit"].contains(&name)
        || (shade.is_some_and(|shade| shade >= 50) && !name.starts_with("opacity"));
    let other_variants = dark.variants.split(':').filter(|variant| *variant != "dark");
    has_variant(dark, "dark")
        && property == painted
        && is_color
        && other_variants.eq(class.variants.split(':'))
}

fn pair(class: Class<'_>, colors: &Value) -> Option<(String, String)> {
    let (property, name) = split(class)?;
    let in_theme = |theme: &str| {
        let color = colors[theme][name].as_str()?;
        if color.chars().all(|it| it.is_ascii_alphanumeric() || "-/".contains(it)) {
            return Some(class.with(format_args!("{property}{color}")));
        }
        // A CSS colour rather than the name of one, as in `oklch(1 0 0)`.
        let is_css = color.chars().all(|it| it.is_ascii_alphanumeric() || " #%(),-./".contains(it));
        is_css.then(|| class.with(format_args!("{property}[{}]", color.replace(' ', "_"))))
    };
    in_theme("light").zip(in_theme("dark"))
}
