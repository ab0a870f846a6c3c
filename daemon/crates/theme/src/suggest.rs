//! The nearest colour of the same hue that has enough contrast.

use color::{AlphaColor, ColorSpaceTag, DynamicColor, Hsl, Oklch, Srgb};

use crate::color::{Rgba, is_bare_hsl, is_bare_rgb, parse};

#[derive(Debug, Clone)]
pub struct Suggestion {
    pub token: String,
    pub value: String,
}

/// Moves `value` along OKLCH lightness until `ratio_with` reaches `minimum`. A translucent colour
/// stays so if that can pass.
pub(crate) fn nearest(
    token: &str,
    value: &str,
    minimum: f64,
    ratio_with: impl Fn(Rgba) -> f64,
) -> Option<Suggestion> {
    let [lightness, chroma, hue, alpha] = parse(value)?.convert(ColorSpaceTag::Oklch).components;
    // What is judged is the text to be suggested, so that rounding cannot make it fail.
    let passing = |lightness, alpha| {
        let value = written_like(value, in_gamut([lightness, chroma, hue, alpha]));
        let ratio = ratio_with(Rgba::parse(&value)?);
        (ratio >= minimum).then(|| Suggestion { token: token.to_owned(), value })
    };
    let with_alpha = |alpha| {
        let ends = [0.0, 1.0].into_iter().filter(|end| passing(*end, alpha).is_some());
        let found = ends.map(|end| bisect(end, lightness, |at| passing(at, alpha).is_some()));
        passing(
            found.min_by(|a, b| (a - lightness).abs().total_cmp(&(b - lightness).abs()))?,
            alpha,
        )
    };
    let with_more_alpha = || {
        passing(lightness, 1.0)?;
        passing(lightness, bisect(1.0, alpha, |at| passing(lightness, at).is_some()))
    };
    with_more_alpha().or_else(|| with_alpha(alpha)).or_else(|| with_alpha(1.0))
}

/// The point nearest to `bad` at which `holds`, which it does at `good`.
fn bisect(mut good: f32, mut bad: f32, holds: impl Fn(f32) -> bool) -> f32 {
    for _ in 0..12 {
        let middle = good.midpoint(bad);
        if holds(middle) { good = middle } else { bad = middle }
    }
    good
}

/// Gives up chroma until the colour fits sRGB, since clipping would turn the hue.
pub(crate) fn in_gamut([lightness, chroma, hue, alpha]: [f32; 4]) -> AlphaColor<Oklch> {
    let color = |chroma| AlphaColor::<Oklch>::new([lightness, chroma, hue, alpha]);
    let fits = |chroma| {
        let channels = color(chroma).convert::<Srgb>().components;
        channels.iter().all(|channel| (-0.001..=1.001).contains(channel))
    };
    color(if fits(chroma) { chroma } else { bisect(0.0, chroma, fits) })
}

pub(crate) fn written_like(model: &str, color: AlphaColor<Oklch>) -> String {
    let round = |number: f32, scale: f32| (number * scale).round() / scale + 0.0;
    let [lightness, chroma, hue, alpha] = color.components;
    let alpha =
        if alpha < 1.0 { format!(" / {}%", round(alpha * 100.0, 1.0)) } else { String::new() };
    if model.starts_with('#') {
        Rgba::clipped(DynamicColor::from_alpha_color(color)).hex()
    } else if is_bare_rgb(model) {
        let [red, green, blue, _] = color.to_rgba8().to_u8_array();
        format!("{red} {green} {blue}")
    } else if is_bare_hsl(model) {
        let [hue, saturation, lightness, _] =
            color.convert::<Hsl>().components.map(|channel| round(channel.max(0.0), 10.0));
        format!("{hue} {}% {}%{alpha}", saturation.min(100.0), lightness.min(100.0))
    } else {
        let [lightness, chroma, hue] = [lightness, chroma, hue].map(|it| round(it, 1000.0));
        format!("oklch({lightness} {chroma} {hue}{alpha})")
    }
}
