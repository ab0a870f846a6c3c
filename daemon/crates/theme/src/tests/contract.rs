use super::{palette, sheet};
use crate::{Kind, Pair, Theme, check, new_failures};

fn violations(theme: Theme, colors: &[(&str, &str)]) -> Vec<String> {
    let violations = check(&palette(theme, colors), &[]).violations.into_iter();
    violations
        .map(|it| format!("{} {} {}", it.rule.name(), it.tokens.join("/"), it.actual))
        .collect()
}

#[test]
fn the_starter_theme_passes_in_all_three() {
    let sheet = sheet(include_str!("../../../registry/starter/theme.css"));
    assert_eq!(sheet.themes(), Theme::ALL);
    for theme in Theme::ALL {
        let report = check(&sheet.tokens(theme).unwrap(), &[]);
        assert!(report.violations.is_empty(), "{theme}: {:#?}", report.violations);
        let is_decoration =
            |name: &String| ["border", "chart-", "sidebar-ring"].iter().any(|it| name.contains(it));
        assert_eq!(report.checked.len(), 16);
        assert!(report.unchecked.iter().all(is_decoration), "{:?}", report.unchecked);
    }
}

#[test]
fn clips_before_it_measures_and_asks_more_of_high_contrast() {
    let colors =
        [("foreground", "oklch(0.577 0.245 27.325)"), ("background", "oklch(0.985 0.002 247.839)")];
    assert!(violations(Theme::Light, &colors).is_empty());
    assert_eq!(
        violations(Theme::HighContrast, &colors),
        ["low-contrast foreground/background 4.56"]
    );
}

#[test]
fn compares_the_unrounded_ratio() {
    let colors = [("--foreground", "rgb(118.66 118.66 118.66)"), ("--background", "white")];
    assert_eq!(violations(Theme::Light, &colors), ["low-contrast foreground/background 4.50"]);
}

#[test]
fn composites_over_the_background_and_that_over_the_page() {
    let colors = [("background", "black"), ("card", "#fff3"), ("card-foreground", "#ffffff40")];
    let report = check(&palette(Theme::Light, &colors), &[]);
    assert_eq!(report.checked[0].seen(), ["#666666", "#333333"]);
}

#[test]
fn a_pair_that_cannot_be_measured_fails() {
    assert_eq!(
        violations(Theme::Light, &[("brand", "red")]),
        ["missing-token foreground/background none"]
    );
    assert_eq!(
        violations(Theme::Light, &[("foreground", "blurple"), ("ring", "red")]),
        ["invalid-color foreground blurple", "missing-token background missing"]
    );
    let colors = [("color-text-link", "#aaa"), ("color-bg-canvas", "#fff")];
    assert_eq!(
        violations(Theme::Light, &colors),
        [
            "missing-token color-bg-surface missing",
            "low-contrast color-text-link/color-bg-canvas 2.32"
        ]
    );
}

#[test]
fn checks_declared_pairs_and_says_which_did_not_apply() {
    let pair = |foreground: &str| Pair {
        foreground: foreground.into(),
        background: "page".into(),
        kind: Kind::NonText,
    };
    let tokens =
        palette(Theme::HighContrast, &[("color-icon", "#888"), ("page", "#fff"), ("spare", "red")]);
    let report = check(&tokens, &[pair("--icon"), pair("typo")]);
    assert!(report.violations.is_empty());
    assert_eq!((report.checked[0].minimum, report.unchecked), (3.0, vec!["spare".to_owned()]));
    assert_eq!(report.warnings, ["`typo` on `page` was not checked: there is no `typo`"]);
}

#[test]
fn a_suggestion_just_passes_and_keeps_the_notation() {
    for (theme, foreground, background, token, shape) in [
        (Theme::Light, "oklch(0.8 0.15 250)", "white", "foreground", " 250)"),
        (Theme::Light, "#999", "white", "foreground", "#767676"),
        (Theme::Dark, "220 50% 30%", "black", "foreground", "%"),
        (Theme::Dark, "oklch(1 0 0 / 15%)", "black", "foreground", "oklch(1 0 0 / 4"),
        (Theme::HighContrast, "white", "#777", "background", "#595959"),
    ] {
        let colors = [("foreground", foreground), ("background", background)];
        let suggestion =
            check(&palette(theme, &colors), &[]).violations.remove(0).suggestion.unwrap();
        assert!(suggestion.token == token && suggestion.value.contains(shape), "{suggestion:?}");
        let fixed = [colors[0], colors[1], (token, &suggestion.value)];
        let measured = check(&palette(theme, &fixed), &[]).checked.remove(0);
        assert!(measured.passes() && measured.ratio < measured.minimum + 0.2, "{measured:?}");
    }
}

#[test]
fn warns_only_of_failures_that_are_new() {
    let old = ":root { --background: white; --foreground: black; --ring: #eee }";
    let new = format!("{old} :root {{ --tip: white; --tip-foreground: #999 }}");
    assert_eq!(
        new_failures(&sheet(old), &sheet(&new), &[]).unwrap(),
        [
            "in the light theme, `tip-foreground` on `tip` has a contrast of 2.85, and text needs 4.5; \
            `--tip-foreground: #767676` passes"
        ]
    );
}
