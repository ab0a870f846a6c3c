//! A palette around one colour, in which every pair passes.

use color::ColorSpaceTag;
use indexmap::IndexMap;
use wensity_base::{Code, Error, Result};

use crate::color::{Rgba, parse};
use crate::pairs::{self, Pair};
use crate::suggest::{in_gamut, written_like};
use crate::{Notation, Sheet, Theme, check};

const BRAND_TOKENS: [&str; 4] = ["primary", "ring", "sidebar-primary", "sidebar-ring"];
/// Each is drawn on the token that it is named after.
const ON_BRAND_TOKENS: [&str; 2] = ["primary-foreground", "sidebar-primary-foreground"];
/// Each round mends one pair, and may upset another.
const MAX_ROUNDS: usize = 200;
/// Two pairs may want opposite things of one token, and must not keep the others waiting.
const MAX_MOVES: usize = 8;
/// In OKLCH: text on the brand colour is nearly white or nearly black, with a trace of its hue.
const LIGHT_TEXT: f32 = 0.985;
const DARK_TEXT: f32 = 0.18;
const TRACE_OF_CHROMA: f32 = 0.02;

/// What changes in one theme.
#[derive(Debug)]
#[non_exhaustive]
pub struct Palette {
    pub theme: Theme,
    /// By token, each in the notation that it had.
    pub values: IndexMap<String, String>,
    /// What `primary` has become, if the colour that was asked for does not pass.
    pub adjusted_brand: Option<String>,
    /// The tokens besides the brand's that had to change.
    pub mended: Vec<String>,
    /// What still fails.
    pub failures: Vec<String>,
}

/// `pairs` are checked besides the conventional ones. `None` if the theme has no colour `primary`.
pub fn brand_palette(
    sheet: &Sheet,
    theme: Theme,
    brand: &str,
    pairs: &[Pair],
) -> Result<Option<Palette>> {
    let is_opaque = Rgba::parse(brand.trim()).is_some_and(|it| it.alpha >= 1.0);
    let Some(color) = parse(brand.trim()).filter(|_| is_opaque) else {
        return Err(Error::new(
            Code::InvalidInput,
            format!("`{brand}` is not an opaque CSS colour"),
        )
        .hint(
            "write it like `#7c3aed` or `oklch(0.54 0.25 293)`; a shell needs quotes around it",
        ));
    };
    let [lightness, chroma, hue, _] = color.convert(ColorSpaceTag::Oklch).components;
    let before = sheet.tokens(theme)?;
    let token = |role: &str| pairs::find(&before, role, "").filter(|it| before.color(it).is_some());
    let Some(primary) = token("primary") else { return Ok(None) };
    let written = |name: &str, lightness, chroma| {
        written_like(
            before.value(name).unwrap_or_default(),
            in_gamut([lightness, chroma, hue, 1.0]),
        )
    };
    // The brand colour is also text on the page, so it ends up dark on a light page, and light on a dark one.
    let page = pairs::page(&before).and_then(|page| before.color(&page));
    let is_page_dark =
        page.map_or(theme == Theme::Dark, |it| it.contrast(Rgba::WHITE) > it.contrast(Rgba::BLACK));
    let text = if is_page_dark { DARK_TEXT } else { LIGHT_TEXT };
    let mut values = IndexMap::new();
    for (roles, lightness, chroma) in [
        (&BRAND_TOKENS[..], lightness, chroma),
        (&ON_BRAND_TOKENS[..], text, chroma.min(TRACE_OF_CHROMA)),
    ] {
        let names = roles.iter().filter_map(|role| token(role));
        values.extend(names.map(|name| (name.clone(), written(&name, lightness, chroma))));
    }
    let own_count = values.len();
    let asked = values[&primary].clone();
    let fixed: Vec<String> = ON_BRAND_TOKENS.iter().filter_map(|role| token(role)).collect();
    let mut pairs = pairs.to_vec();
    let on_page = pairs::page(&before).map(|background| (primary.clone(), background));
    pairs.extend(on_page.map(|(foreground, background)| Pair {
        foreground,
        background,
        kind: pairs::Kind::Text,
    }));

    mend(sheet, theme, &pairs, &fixed, &mut values)?;
    // The sidebar has fewer pairs, and would end up with a second shade of the brand.
    for role in ["primary", "ring"] {
        if let Some((own, in_sidebar)) = token(role).zip(token(&format!("sidebar-{role}"))) {
            let notation = before.value(&in_sidebar).and_then(Notation::of);
            values
                .extend(notation.and_then(|it| it.write(&values[&own])).map(|it| (in_sidebar, it)));
        }
    }
    let failures = mend(sheet, theme, &pairs, &fixed, &mut values)?;
    let adjusted_brand = Some(values[&primary].clone()).filter(|it| *it != asked);
    let mended = values.keys().skip(own_count).cloned().collect();
    values.retain(|name, value| before.value(name) != Some(value));
    Ok(Some(Palette { theme, values, adjusted_brand, mended, failures }))
}

/// Moves one token after another to the nearest value that passes, but none of the `fixed` ones. Gives what still fails.
fn mend(
    sheet: &Sheet,
    theme: Theme,
    pairs: &[Pair],
    fixed: &[String],
    values: &mut IndexMap<String, String>,
) -> Result<Vec<String>> {
    let mut moved: Vec<String> = Vec::new();
    for _ in 0..MAX_ROUNDS {
        let tokens = sheet.tokens_with(theme, values.clone())?;
        let page = pairs::page(&tokens);
        let may_change = |name: &str| {
            page.as_deref() != Some(name)
                && !fixed.iter().any(|it| it == name)
                && moved.iter().filter(|it| *it == name).count() < MAX_MOVES
        };
        let failing = crate::measure(&tokens, pairs).into_iter().filter(|it| !it.passes());
        let mut suggestions = failing.filter_map(|it| check::suggestion(&tokens, &it, &may_change));
        let Some(suggestion) = suggestions.next() else { break };
        moved.push(suggestion.token.clone());
        values.insert(suggestion.token, suggestion.value);
    }
    let violations = check(&sheet.tokens_with(theme, values.clone())?, pairs).violations;
    Ok(violations.into_iter().map(|it| it.message).collect())
}
