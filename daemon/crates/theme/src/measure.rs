//! The contrast of each pair, as it is seen on the page.

use crate::color::Rgba;
use crate::pairs::{self, Pair};
use crate::{Theme, Tokens};

#[derive(Debug)]
pub struct Measured {
    pub pair: Pair,
    pub ratio: f64,
    pub minimum: f64,
    /// The foreground, which may be translucent.
    pub(crate) ink: Rgba,
    /// The background, over the page.
    pub(crate) ground: Rgba,
    /// What shows through the background.
    pub(crate) behind: Rgba,
}

impl Measured {
    pub fn passes(&self) -> bool {
        self.ratio >= self.minimum
    }

    /// The foreground and the background, `#rrggbb`.
    pub fn seen(&self) -> [String; 2] {
        [self.ink.over(self.ground), self.ground].map(Rgba::hex)
    }
}

/// The conventional pairs and the `declared` ones, but for those that lack a colour.
pub fn measure(tokens: &Tokens, declared: &[Pair]) -> Vec<Measured> {
    let page = Page::of(tokens);
    let measure = |pair: Pair| {
        let ink = tokens.color(&pair.foreground)?;
        let behind = page.behind(&pair.background);
        let ground = tokens.color(&pair.background)?.over(behind);
        let ratio = ink.over(ground).contrast(ground);
        let minimum = pair.kind.minimum(tokens.theme);
        Some(Measured { pair, ratio, minimum, ink, ground, behind })
    };
    pairs::applicable(tokens, declared).into_iter().filter_map(measure).collect()
}

/// What shows through a translucent background.
struct Page {
    token: Option<String>,
    color: Rgba,
    /// The browser's own background, behind the page's.
    canvas: Rgba,
}

impl Page {
    fn of(tokens: &Tokens) -> Self {
        let canvas = if tokens.theme == Theme::Dark { Rgba::BLACK } else { Rgba::WHITE };
        let token = pairs::page(tokens);
        let color = token.as_ref().and_then(|name| tokens.color(name)).unwrap_or(canvas);
        Self { token, color: color.over(canvas), canvas }
    }

    fn behind(&self, background: &str) -> Rgba {
        if self.token.as_deref() == Some(background) { self.canvas } else { self.color }
    }
}
