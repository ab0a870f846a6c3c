//! One spelling for the variants and utilities that Tailwind's upgrade tool and language server rewrite.

use std::borrow::Cow;

use super::ClassRules;
use super::class::outside_brackets;
use super::groups::Group;

/// Variants that select another element, so that those before and after them cannot change places.
const ORDER_SENSITIVE: &str = "* ** after backdrop before details-content file first-letter \
                               first-line marker placeholder selection";
/// Pseudo-classes whose variant has their name and adds nothing. `hover` adds a media query.
const PSEUDO_CLASSES: &str = "active checked disabled empty enabled focus focus-visible \
                              focus-within indeterminate invalid required valid visited";
/// Families whose bare numbers are multiples of `--spacing`.
const SPACED: &str = "p m scroll-p scroll-m inset gap size min-w min-h max-w max-h space-x space-y \
                      translate indent border-spacing";
const RENAMED: [(&str, &str); 9] = [
    ("flex-grow", "grow"),
    ("flex-shrink", "shrink"),
    ("overflow-ellipsis", "text-ellipsis"),
    ("decoration-clone", "box-decoration-clone"),
    ("decoration-slice", "box-decoration-slice"),
    ("bg-gradient-to", "bg-linear-to"),
    ("break-words", "wrap-break-word"),
    ("inset-s", "start"),
    ("inset-e", "end"),
];

fn is_among(words: &str, word: &str) -> bool {
    words.split(' ').any(|it| it == word)
}

fn between<'a>(text: &'a str, start: &str, end: &str) -> Option<&'a str> {
    text.strip_prefix(start)?.strip_suffix(end)
}

fn is_name(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'-')
}

/// The variants, each with its colon, sorted wherever their order has no effect.
pub(super) fn variants(written: &[&str]) -> String {
    let mut variants: Vec<Cow<str>> = Vec::with_capacity(written.len());
    for &variant in written {
        if !variant.contains('[') {
            variants.push(variant.into());
            continue;
        }
        let variant = variant.replace('"', "'");
        let descent = [("[&>", "*"), ("[&_", "**")].into_iter().find_map(|(start, stars)| {
            match between(&variant, start, "]")? {
                "*" => Some(vec![stars.into()]),
                selector => Some(vec![stars.into(), named_selector(selector)?.into()]),
            }
        });
        variants.extend(descent.unwrap_or_else(|| vec![named_variant(&variant).into()]));
    }
    variants
        .split_mut(|it| it.starts_with('[') || is_among(ORDER_SENSITIVE, it))
        .for_each(<[_]>::sort_unstable);
    variants.iter().flat_map(|variant| [variant, ":"]).collect()
}

fn named_variant(variant: &str) -> String {
    let (variant, label) =
        variant.split_at(outside_brackets(variant, b'/').next().unwrap_or(variant.len()));
    let mut bare = variant;
    while let Some(rest) =
        ["group-", "peer-", "not-", "in-", "has-"].iter().find_map(|it| bare.strip_prefix(it))
    {
        bare = rest;
    }
    let compounds = &variant[..variant.len() - bare.len()];
    let named = match bare.strip_suffix(']').and_then(|it| it.split_once('[')) {
        Some(("data-", attribute)) => named_selector(&format!("[data-{attribute}]")),
        Some(("aria-", attribute)) => named_selector(&format!("[aria-{attribute}]")),
        Some((kind @ ("supports-" | "nth-" | "nth-last-"), name)) if is_name(name) => {
            Some(format!("{kind}{name}"))
        }
        Some(("", selector)) if !compounds.is_empty() => named_selector(selector),
        Some(("", selector)) => match selector.strip_suffix("_&") {
            Some(ancestor) => named_selector(ancestor).map(|it| format!("in-{it}")),
            None => selector.strip_prefix('&').and_then(named_selector),
        },
        _ => None,
    };
    format!("{compounds}{}{label}", named.as_deref().unwrap_or(bare))
}

/// The variant for a selector that is one attribute or one pseudo-class.
fn named_selector(selector: &str) -> Option<String> {
    if let Some(pseudo) = selector.strip_prefix(':') {
        return match pseudo {
            "first-child" | "last-child" | "only-child" => Some(pseudo.replace("-child", "")),
            _ if is_among(PSEUDO_CLASSES, pseudo) => Some(pseudo.to_owned()),
            _ => {
                let inner = between(pseudo, "has(", ")").filter(|it| !it.contains(['(', ')']))?;
                let named = named_selector(inner).unwrap_or_else(|| format!("[{inner}]"));
                Some(format!("has-{named}"))
            }
        };
    }
    let attribute = between(selector, "[", "]").filter(|it| !it.contains(['[', ']']))?;
    let (kind, test) = attribute.split_once('-')?;
    let comparison = test.split_once('=').map(|(name, value)| (name, value.trim_matches('\'')));
    match (kind, comparison) {
        ("data", None) if is_name(test) => Some(format!("data-{test}")),
        ("aria", Some((name, "true"))) if is_name(name) => Some(format!("aria-{name}")),
        ("data" | "aria", Some((name, value))) if is_name(value) => {
            Some(format!("{kind}-[{name}={value}]"))
        }
        ("data" | "aria", _) => Some(format!("{kind}-[{test}]")),
        _ => None,
    }
}

pub(super) fn utility(written: &str, rules: ClassRules) -> Cow<'_, str> {
    let unsigned = written.trim_start_matches('-');
    let sign = &written[..written.len() - unsigned.len()];
    let renamed = RENAMED.iter().find_map(|(old, new)| {
        let rest = unsigned.strip_prefix(old).filter(|it| it.is_empty() || it.starts_with('-'))?;
        Some(Cow::Owned(format!("{sign}{new}{rest}")))
    });
    let utility = renamed.unwrap_or(written.into());
    if !utility.contains('[') {
        return utility;
    }
    let mut utility = utility.replace('"', "'");
    if utility.contains("calc(") && !utility.contains('\'') {
        for operator in ["_+_", "_-_", "_*_", "_/_"] {
            utility = utility.replace(operator, &operator[1..2]);
        }
    }
    let (utility, modifier) =
        utility.split_at(outside_brackets(&utility, b'/').next().unwrap_or(utility.len()));
    let named = utility
        .strip_suffix(']')
        .and_then(|it| it.split_once("-["))
        .map(|(name, value)| arbitrary(name, &spacing_function(value), rules));
    let is_colour = || Group::of(utility).is_some_and(|it| it.family.ends_with("color"));
    let opacity = between(modifier, "/[", "]").filter(|_| is_colour()).and_then(percentage);
    let modifier = opacity.map_or(modifier.to_owned(), |it| format!("/{it}"));
    (named.unwrap_or_else(|| spacing_function(utility)) + &modifier).into()
}

/// `theme(spacing.4)` as `--spacing(4)`.
fn spacing_function(value: &str) -> String {
    value.replace("theme(spacing.", "--spacing(")
}

/// The spelling of `name-[value]`.
fn arbitrary(name: &str, value: &str, rules: ClassRules) -> String {
    let (label, unlabelled) = value.split_at(value.find(':').map_or(0, |colon| colon + 1));
    let variable = between(unlabelled, "var(", ")").unwrap_or(unlabelled);
    if variable.starts_with("--") && is_name(variable) {
        return format!("{name}-({label}{variable})");
    }
    let unsigned_name = name.strip_prefix('-').unwrap_or(name);
    let unsigned_value = value.strip_prefix('-').filter(|it| !it.starts_with('-')).unwrap_or(value);
    let is_negative = (unsigned_name != name) != (unsigned_value != value);
    let group = Group::of(&format!("{unsigned_name}-[{unsigned_value}]"));
    match group.and_then(|it| bare_value(unsigned_name, &it.family, unsigned_value, rules)) {
        Some(bare) => {
            let sign = if is_negative { "-" } else { "" };
            let dash = if bare.is_empty() { "" } else { "-" };
            format!("{sign}{unsigned_name}{dash}{bare}")
        }
        None => format!("{name}-[{value}]"),
    }
}

/// What stands for an arbitrary value without brackets, whatever the theme says. Pixels are no step of the
/// spacing scale, because the root font size is the reader's to choose.
fn bare_value(name: &str, family: &str, value: &str, rules: ClassRules) -> Option<String> {
    let whole = |unit: &str| value.strip_suffix(unit)?.parse::<u32>().ok().map(|it| it.to_string());
    if !is_among(SPACED, family) && name != "basis" {
        return match family {
            "border-width" if value == "1px" => Some(String::new()),
            "border-width" | "ring-width" | "ring-offset-width" | "outline-width" => whole("px"),
            "outline-offset" | "underline-offset" | "decoration-thickness" => whole("px"),
            "z" | "order" | "line-clamp" | "col-start" | "col-end" | "row-start" | "row-end" => {
                whole("")
            }
            "duration" | "delay" => whole("ms"),
            "rotate" => whole("deg"),
            "opacity" => percentage(value),
            "aspect" => value
                .split('/')
                .map(str::parse::<u32>)
                .map(|it| it.is_ok())
                .eq([true; 2])
                .then(|| value.to_owned()),
            _ => None,
        };
    }
    let is_box = is_among("size min-w min-h max-w max-h", family);
    let takes_fractions = is_box || is_among("inset translate flex", family);
    let named = match value {
        "1px" => "px",
        "100%" if takes_fractions => "full",
        "50%" if takes_fractions => "1/2",
        "auto" if is_among("m inset size", family) => "auto",
        "100vh" if is_box && name.ends_with('h') => "screen",
        "100vw" if is_box && name.ends_with('w') => "screen",
        "100dvh" | "100svh" | "100lvh" | "100dvw" | "100svw" | "100lvw" if is_box => &value[3..],
        "fit-content" | "min-content" | "max-content" if is_box => &value[..3],
        _ => {
            let steps: f64 = match between(value, "--spacing(", ")") {
                Some(steps) => steps.parse().ok()?,
                // Tailwind's own tools take a rem for 16 px.
                None if rules.has_default_spacing => match value.strip_suffix("px") {
                    Some(pixels) => pixels.parse::<f64>().ok()? / 4.0,
                    None => value.strip_suffix("rem")?.parse::<f64>().ok()? * 4.0,
                },
                None => return None,
            };
            return ((steps * 4.0).fract() == 0.0).then(|| steps.to_string());
        }
    };
    Some(named.to_owned())
}

/// `50` for `0.5` and for `50%`.
fn percentage(value: &str) -> Option<String> {
    let percent = match value.strip_suffix('%') {
        Some(percent) => percent.parse::<f64>().ok()?,
        None => value.parse::<f64>().ok()? * 100.0,
    };
    ((percent - percent.round()).abs() < 1e-9).then(|| percent.round().to_string())
}
