//! What is wrong with the pairs of one theme.

use std::collections::HashSet;

use crate::color::Rgba;
use crate::pairs::{self, Pair, split_opacity};
use crate::suggest::{Suggestion, nearest};
use crate::{Measured, Tokens, measure};

#[derive(Debug, Default)]
pub struct Report {
    pub violations: Vec<Violation>,
    /// The pairs that were measured, passing or not.
    pub checked: Vec<Measured>,
    /// The colour tokens that are in none of them.
    pub unchecked: Vec<String>,
    /// Declared pairs that do not apply.
    pub warnings: Vec<String>,
}

#[derive(Debug)]
pub struct Violation {
    pub rule: Rule,
    pub tokens: Vec<String>,
    pub expected: String,
    pub actual: String,
    pub message: String,
    pub suggestion: Option<Suggestion>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Rule {
    MissingToken,
    InvalidColor,
    LowContrast,
}

impl Rule {
    pub fn name(self) -> &'static str {
        match self {
            Self::MissingToken => "missing-token",
            Self::InvalidColor => "invalid-color",
            Self::LowContrast => "low-contrast",
        }
    }
}

/// Checks the conventional pairs and the `declared` ones.
pub fn check(tokens: &Tokens, declared: &[Pair]) -> Report {
    let mut report = Report::default();
    let pairs = pairs::applicable(tokens, declared);
    if pairs.is_empty() {
        report.violations.push(no_pair());
    }
    let mut reported = HashSet::new();
    for pair in &pairs {
        let names = [&pair.foreground, &pair.background].into_iter();
        let bad = names.filter(|name| tokens.color(name).is_none() && reported.insert(*name));
        report.violations.extend(bad.map(|name| unusable(tokens, name, pair)));
    }
    report.checked = measure(tokens, declared);
    let failing = report.checked.iter().filter(|measured| !measured.passes());
    report.violations.extend(failing.map(|measured| low_contrast(tokens, measured)));
    report.unchecked = unchecked(tokens, &report.checked);
    let idle = declared.iter().filter(|pair| pairs::find(tokens, &pair.foreground, "").is_none());
    report.warnings.extend(idle.map(|Pair { foreground, background, .. }| {
        format!("`{foreground}` on `{background}` was not checked: there is no `{foreground}`")
    }));
    report
}

fn unchecked(tokens: &Tokens, checked: &[Measured]) -> Vec<String> {
    let covered: HashSet<&str> = checked
        .iter()
        .flat_map(|it| [&it.pair.foreground, &it.pair.background])
        .map(|name| split_opacity(name).0)
        .collect();
    let left = tokens.names().filter(|name| !covered.contains(name) && !tokens.is_mapping(name));
    left.filter(|name| tokens.color(name).is_some()).map(str::to_owned).collect()
}

fn no_pair() -> Violation {
    Violation {
        rule: Rule::MissingToken,
        tokens: vec!["foreground".into(), "background".into()],
        expected: "at least one pair".into(),
        actual: "none".into(),
        message: "no token is the foreground of a known pair, so nothing was checked; use names \
            such as `foreground` and `background`, or declare `contrast` in `wensity.json`"
            .into(),
        suggestion: None,
    }
}

fn unusable(tokens: &Tokens, name: &str, pair: &Pair) -> Violation {
    let (rule, actual, message) = if tokens.contains(name) {
        let value = tokens.value(name).unwrap_or(tokens.written(name));
        let message =
            tokens.problem(name).unwrap_or(format!("`{name}` is not a colour: `{value}`"));
        (Rule::InvalidColor, value, message)
    } else {
        let message = format!("`{}` is drawn on `{name}`, which is not defined", pair.foreground);
        (Rule::MissingToken, "missing", message)
    };
    let tokens = vec![name.to_owned()];
    let expected = "a CSS colour".to_owned();
    Violation { rule, tokens, expected, actual: actual.to_owned(), message, suggestion: None }
}

/// The nearest value that lets the pair pass, for its foreground or else its background, whichever `may_change`.
pub(crate) fn suggestion(
    tokens: &Tokens,
    measured: &Measured,
    may_change: &dyn Fn(&str) -> bool,
) -> Option<Suggestion> {
    let Measured { pair, ink, ground, behind, minimum, .. } = measured;
    let (foreground, ink_opacity) = split_opacity(&pair.foreground);
    let (background, ground_opacity) = split_opacity(&pair.background);
    let ratio = |ink: Rgba, ground: Rgba| ink.over(ground).contrast(ground);
    let tinted = |it: Rgba| it.faded(ground_opacity).over(*behind);
    let as_ink = |it: Rgba| {
        ratio(it.faded(ink_opacity), if foreground == background { tinted(it) } else { *ground })
    };
    let as_ground = |it: Rgba| if it.alpha < 1.0 { 1.0 } else { ratio(*ink, tinted(it)) };
    let value = |name| tokens.value(name).filter(|_| may_change(name));
    // On a mid-tone not even black or white reaches 7. Then an opaque background has to do it.
    value(foreground)
        .and_then(|value| nearest(foreground, value, *minimum, as_ink))
        .or_else(|| nearest(background, value(background)?, *minimum, as_ground))
}

pub(crate) fn low_contrast(tokens: &Tokens, measured: &Measured) -> Violation {
    let Measured { pair: Pair { foreground, background, kind }, ratio, minimum, .. } = measured;
    let suggestion = suggestion(tokens, measured, &|_| true);
    let actual = format!("{ratio:.2}");
    let hedge = if actual == format!("{minimum:.2}") { "just under " } else { "" };
    let advice = suggestion.as_ref().map(|it| format!("; `--{}: {}` passes", it.token, it.value));
    let message = format!(
        "`{foreground}` on `{background}` has a contrast of {hedge}{actual}, and {} needs {minimum:.1}{}",
        kind.name(),
        advice.unwrap_or_default(),
    );
    Violation {
        rule: Rule::LowContrast,
        tokens: vec![foreground.clone(), background.clone()],
        expected: format!("{minimum:.1}"),
        actual,
        message,
        suggestion,
    }
}
