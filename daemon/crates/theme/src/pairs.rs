//! Which tokens are drawn on which.

use indexmap::IndexMap;
use serde::Deserialize;

use crate::{Theme, Tokens};

/// Also an entry of `contrast` in `wensity.json`.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Pair {
    pub foreground: String,
    pub background: String,
    #[serde(default)]
    pub kind: Kind,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    #[default]
    Text,
    NonText,
}

impl Kind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Text => "text",
            Self::NonText => "non-text",
        }
    }

    /// WCAG 2.2, criteria 1.4.3, 1.4.6 and 1.4.11.
    pub(crate) fn minimum(self, theme: Theme) -> f64 {
        match (self, theme) {
            (Self::Text, Theme::HighContrast) => 7.0,
            (Self::Text, _) => 4.5,
            (Self::NonText, _) => 3.0,
        }
    }
}

/// The colours that a class names without a token.
pub(crate) const PLAIN_COLORS: [&str; 2] = ["white", "black"];
const SURFACES: &[&str] = &["bg-canvas", "bg-surface"];

/// Each foreground with its backgrounds, besides the rule for `X-foreground`.
const CONVENTIONS: &[(&str, &[&str], Kind)] = &[
    ("foreground", &["background"], Kind::Text),
    ("muted-foreground", &["background"], Kind::Text),
    ("ring", &["background"], Kind::NonText),
    ("input", &["background"], Kind::NonText),
    ("text-default", SURFACES, Kind::Text),
    ("text-default", &["danger-subtle", "success-subtle", "warning-subtle"], Kind::Text),
    ("text-secondary", SURFACES, Kind::Text),
    ("text-muted", SURFACES, Kind::Text),
    ("text-link", SURFACES, Kind::Text),
    ("text-danger", SURFACES, Kind::Text),
    ("text-success", SURFACES, Kind::Text),
    ("text-inverse", &["bg-inverse"], Kind::Text),
    ("border-strong", SURFACES, Kind::NonText),
    ("danger-default", &["danger-subtle"], Kind::NonText),
    ("success-default", &["success-subtle"], Kind::NonText),
    ("warning-default", &["warning-subtle"], Kind::NonText),
];

/// The pairs whose foreground exists, under the names that the tokens really have.
pub(crate) fn applicable(tokens: &Tokens, declared: &[Pair]) -> Vec<Pair> {
    let mut pairs = IndexMap::new();
    for name in tokens.names().filter(|name| !tokens.is_mapping(name)) {
        let prefix = if name.starts_with("color-") { "color-" } else { "" };
        let role = &name[prefix.len()..];
        let mut add = |background: &str, kind| {
            let found = find(tokens, background, prefix)
                // The first shadcn sidebars had `sidebar-background`.
                .or_else(|| find(tokens, &format!("{background}-background"), prefix));
            pairs.insert((name.to_owned(), found.unwrap_or(format!("{prefix}{background}"))), kind);
        };
        if let Some(surface) = role.strip_suffix("-foreground") {
            add(surface, Kind::Text);
        }
        for (_, backgrounds, kind) in CONVENTIONS.iter().filter(|entry| entry.0 == role) {
            backgrounds.iter().for_each(|background| add(background, *kind));
        }
    }
    for pair in declared {
        if let Some(foreground) = find(tokens, &pair.foreground, "") {
            let background = find(tokens, &pair.background, "");
            pairs.insert((foreground, background.unwrap_or(pair.background.clone())), pair.kind);
        }
    }
    let pairs = pairs.into_iter();
    pairs.map(|((foreground, background), kind)| Pair { foreground, background, kind }).collect()
}

/// The token that colours the page itself.
pub(crate) fn page(tokens: &Tokens) -> Option<String> {
    find(tokens, "background", "").or_else(|| find(tokens, "bg-canvas", ""))
}

/// A role is a token of that name, or the same in Tailwind's `color-` namespace. An opacity stays on it.
pub(crate) fn find(tokens: &Tokens, role: &str, preferred_prefix: &str) -> Option<String> {
    let role = role.strip_prefix("--").unwrap_or(role);
    let mut names = [preferred_prefix, "", "color-"].into_iter().map(|it| format!("{it}{role}"));
    let plain = || PLAIN_COLORS.contains(&split_opacity(role).0).then(|| role.to_owned());
    names.find(|name| tokens.contains(split_opacity(name).0)).or_else(plain)
}

/// `primary` and 0.8 of `primary/80`.
pub(crate) fn split_opacity(color: &str) -> (&str, f32) {
    let split = color
        .rsplit_once('/')
        .and_then(|(name, percent)| Some((name, percent.parse::<u8>().ok()?)));
    split.map_or((color, 1.0), |(name, percent)| (name, f32::from(percent.min(100)) / 100.0))
}
