//! The three ways in which a variable holds a colour under Tailwind v3, whose config must read it the same way.

use color::ColorSpaceTag;

use super::{Rgba, is_bare_hsl, is_bare_rgb, parse};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Notation {
    /// `222 84% 5%`, which is read inside `hsl()`.
    Hsl,
    /// `255 115 179`, which is read inside `rgb()`.
    Rgb,
    /// A colour as it stands.
    Whole,
}

impl Notation {
    /// `None` for a value that is no colour.
    pub fn of(value: &str) -> Option<Self> {
        parse(value)?;
        Some(match value {
            _ if is_bare_hsl(value) => Self::Hsl,
            _ if is_bare_rgb(value) => Self::Rgb,
            _ => Self::Whole,
        })
    }

    /// The function that makes a colour of such a value.
    pub fn function(self) -> Option<&'static str> {
        match self {
            Self::Hsl => Some("hsl"),
            Self::Rgb => Some("rgb"),
            Self::Whole => None,
        }
    }

    /// The colour `value` in this notation. One outside sRGB is clipped to it.
    pub fn write(self, value: &str) -> Option<String> {
        let own = Self::of(value)?;
        let Rgba { rgb, alpha } = Rgba::parse(value)?;
        let tenths = |number: f32| (number * 10.0).round() / 10.0 + 0.0;
        let channels = match self {
            _ if self == own => return Some(value.to_owned()),
            Self::Whole => return Some(format!("{}({value})", own.function()?)),
            Self::Rgb => rgb.map(|channel| (channel * 255.0).round().to_string()).join(" "),
            Self::Hsl => {
                let hsl = ColorSpaceTag::Srgb.convert(ColorSpaceTag::Hsl, rgb);
                let [hue, saturation, lightness] = hsl.map(tenths);
                format!("{hue} {saturation}% {lightness}%")
            }
        };
        Some(if alpha < 1.0 {
            format!("{channels} / {}%", tenths(alpha * 100.0))
        } else {
            channels
        })
    }
}
