//! CSS colours, and the WCAG 2 contrast between them.

mod channels;
mod mix;
mod notation;

use color::{ColorSpaceTag, DynamicColor, parse_color};

pub use self::notation::Notation;
use crate::syntax::{call, parts, quantity};

/// Far longer than any real colour. It also bounds the recursion of nested functions.
const MAX_COLOR_BYTES: usize = 1024;

/// A colour as an sRGB screen shows it: each channel is clipped to 0..=1.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Rgba {
    pub(crate) rgb: [f32; 3],
    pub(crate) alpha: f32,
}

impl Rgba {
    pub(crate) const WHITE: Self = Self { rgb: [1.0; 3], alpha: 1.0 };
    pub(crate) const BLACK: Self = Self { rgb: [0.0; 3], alpha: 1.0 };

    pub(crate) fn parse(value: &str) -> Option<Self> {
        parse(value).map(Self::clipped)
    }

    pub(crate) fn clipped(color: DynamicColor) -> Self {
        let channels = color.convert(ColorSpaceTag::Srgb).components;
        let [red, green, blue, alpha] = channels.map(|channel| channel.clamp(0.0, 1.0));
        Self { rgb: [red, green, blue], alpha }
    }

    pub(crate) fn faded(self, opacity: f32) -> Self {
        Self { alpha: self.alpha * opacity, ..self }
    }

    /// What is seen where this colour is painted on an opaque one.
    pub(crate) fn over(self, below: Self) -> Self {
        let blend =
            |index: usize| self.rgb[index] * self.alpha + below.rgb[index] * (1.0 - self.alpha);
        Self { rgb: [0, 1, 2].map(blend), alpha: 1.0 }
    }

    pub(crate) fn contrast(self, other: Self) -> f64 {
        let [one, other] = [self, other].map(|color| color.luminance() + 0.05);
        one.max(other) / one.min(other)
    }

    fn luminance(self) -> f64 {
        let [red, green, blue] = self.rgb.map(f64::from).map(|channel| {
            if channel <= 0.04045 { channel / 12.92 } else { ((channel + 0.055) / 1.055).powf(2.4) }
        });
        0.2126 * red + 0.7152 * green + 0.0722 * blue
    }

    pub(crate) fn hex(self) -> String {
        let byte = |channel: f32| format!("{:02x}", (channel * 255.0).round() as u8);
        let alpha = if self.alpha < 1.0 { byte(self.alpha) } else { String::new() };
        format!("#{}{alpha}", self.rgb.map(byte).concat())
    }
}

/// A token's value as a colour, in the space that it was written in.
pub(crate) fn parse(value: &str) -> Option<DynamicColor> {
    if value.len() > MAX_COLOR_BYTES {
        return None;
    }
    let value = value.to_ascii_lowercase();
    let color = match parts(&value).as_slice() {
        [only] => parse_part(only),
        _ if is_bare_hsl(&value) => parse_part(&format!("hsl({value})")),
        _ if is_bare_rgb(&value) => parse_part(&format!("rgb({value})")),
        _ => None,
    }?;
    let is_finite = |color: DynamicColor| color.components.iter().all(|it| it.is_finite());
    (is_finite(color) && is_finite(color.convert(ColorSpaceTag::Srgb))).then_some(color)
}

/// Whether two values are one colour, but for the rounding that converting it to another notation brings.
pub fn is_same_color(one: &str, other: &str) -> bool {
    const TOLERANCE: f32 = 2.5 / 255.0;
    Rgba::parse(one).zip(Rgba::parse(other)).is_some_and(|(one, other)| {
        let mut channels = one.rgb.into_iter().zip(other.rgb).chain([(one.alpha, other.alpha)]);
        channels.all(|(one, other)| (one - other).abs() < TOLERANCE)
    })
}

/// `222.2 84% 4.9%`, which themes for Tailwind 3 wrap in `hsl()` where they use it.
pub(crate) fn is_bare_hsl(value: &str) -> bool {
    let numbers = parts(value).into_iter().filter(|part| *part != ",");
    let units: Vec<_> = numbers.take(3).map(|part| Some(quantity(part)?.1)).collect();
    matches!(units.as_slice(), [Some("" | "deg"), Some("%"), Some("%")])
}

/// `255 115 179`, the form that Tailwind 3 documents for `rgb(var(--x) / <alpha-value>)`.
pub(crate) fn is_bare_rgb(value: &str) -> bool {
    let channels: Vec<_> = value.split([' ', ',']).filter(|part| !part.is_empty()).collect();
    channels.len() == 3 && channels.iter().all(|channel| channel.parse::<u8>().is_ok())
}

fn parse_part(part: &str) -> Option<DynamicColor> {
    match call(part) {
        Some(("color-mix", arguments)) => mix::color_mix(arguments),
        Some(("--alpha", arguments)) => mix::tailwind_alpha(arguments),
        Some((name, arguments)) => parse_color(&channels::computed(name, arguments)?).ok(),
        // The parser lacks the seven names that CSS also spells with an `e`.
        None => parse_color(&part.replace("grey", "gray")).ok(),
    }
}

/// The colour spaces by their names in CSS.
const SPACES: [(&str, ColorSpaceTag); 16] = [
    ("srgb", ColorSpaceTag::Srgb),
    ("srgb-linear", ColorSpaceTag::LinearSrgb),
    ("display-p3", ColorSpaceTag::DisplayP3),
    ("a98-rgb", ColorSpaceTag::A98Rgb),
    ("prophoto-rgb", ColorSpaceTag::ProphotoRgb),
    ("rec2020", ColorSpaceTag::Rec2020),
    ("xyz-d50", ColorSpaceTag::XyzD50),
    ("xyz-d65", ColorSpaceTag::XyzD65),
    ("xyz", ColorSpaceTag::XyzD65),
    ("hsl", ColorSpaceTag::Hsl),
    ("hsla", ColorSpaceTag::Hsl),
    ("hwb", ColorSpaceTag::Hwb),
    ("lab", ColorSpaceTag::Lab),
    ("lch", ColorSpaceTag::Lch),
    ("oklab", ColorSpaceTag::Oklab),
    ("oklch", ColorSpaceTag::Oklch),
];

fn space_named(name: &str) -> Option<ColorSpaceTag> {
    SPACES.iter().find(|space| space.0 == name).map(|space| space.1)
}

pub(crate) fn space_name(tag: ColorSpaceTag) -> Option<&'static str> {
    SPACES.iter().find(|space| space.1 == tag).map(|space| space.0)
}
