use proptest::prelude::*;
use serde_json::{Value, json};

use super::tree::parse;
use super::*;

pub(super) fn pieces_for(tailwind: Tailwind, item: &Value) -> Result<Vec<Piece>, String> {
    let variables = ["theme", "light", "dark"]
        .map(|theme| serde_json::from_value(item["cssVars"][theme].clone()).unwrap_or_default());
    let mut css = ItemCss::new(tailwind);
    css.variables(variables.each_ref())?;
    css.rules(&item["css"].as_object().cloned().unwrap_or_default())?;
    Ok(css.pieces)
}

fn merged(
    text: &str,
    pieces: &[Piece],
    is_marked: bool,
    replace: Replace<'_>,
) -> (String, Vec<Brought>) {
    let wanted: Vec<_> = pieces.iter().map(|piece| Wanted { piece, is_marked, replace }).collect();
    let Merged { text, outcomes } = merge(text, &[], &wanted).unwrap();
    let brought = outcomes.into_iter().zip(pieces).filter_map(|(outcome, piece)| match outcome {
        Outcome::Added(piece) => Some(Brought { piece, replaced: None }),
        Outcome::Replaced(old) => Some(Brought { piece: piece.clone(), replaced: Some(old) }),
        _ => None,
    });
    (text, brought.collect())
}

fn removed(text: &str, brought: &[Brought]) -> String {
    remove(text, &brought.iter().collect::<Vec<_>>()).unwrap().0
}

#[track_caller]
fn check(before: &str, item: Value, after: &str) {
    let pieces = pieces_for(Tailwind::V4, &item).unwrap();
    let (text, brought) = merged(before, &pieces, false, Replace::Never);
    assert_eq!(text, after);
    assert_eq!(merged(&text, &pieces, false, Replace::Never).0, after);
    assert_eq!(removed(&text, &brought), before);
}

#[test]
fn colours_get_their_mapping_and_dark_its_variant() {
    check(
        "@import 'tailwindcss'; /* first */\n\na { color: red }\n",
        json!({ "cssVars": { "light": { "brand": "0 0% 9%" }, "dark": { "--brand": "#fff" } }, "css": { "@import \"tailwindcss\"": {}, "@import \"x\"": {} } }),
        "@import 'tailwindcss'; /* first */\n@import \"x\";\n\n@custom-variant dark (&:is(.dark *));\n\na { color: red }\n\n\
         :root {\n  --brand: hsl(0 0% 9%);\n}\n\n.dark {\n  --brand: #fff;\n}\n\n@theme inline {\n  --color-brand: var(--brand);\n}\n",
    );
}

#[test]
fn a_remote_import_goes_before_those_that_become_rules() {
    let item = json!({ "css": { "@import url(https://fonts.test/a)": {} } });
    let (before, after) = ("@import 'tailwindcss';\n", "@import url(https://fonts.test/a);\n");
    check(before, item.clone(), &format!("{after}\n{before}"));
    let charset = "@charset \"utf-8\";\n";
    check(&format!("{charset}{before}"), item, &format!("{charset}{after}{before}"));
}

#[test]
fn nesting_is_written_out_for_v3() {
    let item = json!({ "css": { "@utility bare": { "&::after": { "top": "0" } } } });
    let pieces = pieces_for(Tailwind::V3, &item).unwrap();
    assert_eq!(pieces[0].within, ["@layer utilities", ".bare::after"]);
}

#[test]
fn a_variable_keeps_its_value_wherever_it_stands() {
    let item = json!({ "cssVars": { "light": { "gap": "1px" }, "dark": { "gap": "2px" } } });
    for text in [
        "@layer base { :root { --gap: 0 } .dark { --gap: 0 } }",
        ":root,.dark{--gap:0}",
        "html, :host { --gap: 0 } [data-theme='dark'] { --gap: 0 }",
        ":root { --gap: 0; @variant dark { --gap: 0 } }",
        "@theme { --gap: 0 } @media (prefers-color-scheme: dark) { :root { --gap: 0 } }",
        ":root { --gap: 0; &.dark { --gap: 0 } }",
    ] {
        let text = format!("@custom-variant dark (&:where(.dark));{text}");
        check(&text, item.clone(), &text);
    }
}

#[test]
fn dark_values_always_follow_light_ones() {
    let item = json!({ "cssVars": { "light": { "b": "1" }, "dark": { "b": "2" } } });
    let variant = "@custom-variant dark (&);\n";
    check(
        &format!("{variant}.dark {{\n\t--a: 0;\n}}\n"),
        item.clone(),
        &format!("{variant}\n:root {{\n\t--b: 1;\n}}\n.dark {{\n\t--a: 0;\n\t--b: 2;\n}}\n"),
    );
    check(
        &format!("{variant}.dark{{--a:0}}:root{{--a:1}}"),
        item,
        &format!("{variant}.dark{{--a:0}}:root{{--a:1;\n  --b: 1}}\n\n.dark {{\n  --b: 2;\n}}"),
    );
}

#[test]
fn rules_merge_by_name() {
    check(
        "@layer base {\r\n  body {\r\n    @apply p-0;\r\n    color: red;\r\n  }\r\n}\r\n@keyframes spin { to { rotate: 1turn } }\r\n",
        json!({ "css": { "@layer base": { "body": { "@apply p-0 m-0": {}, "color": "blue" } }, "@keyframes spin": { "to": { "opacity": "0" } } } }),
        "@layer base {\r\n  body {\r\n    @apply p-0;\r\n    color: red;\r\n    @apply m-0;\r\n  }\r\n}\r\n@keyframes spin { to { rotate: 1turn } }\r\n",
    );
}

#[test]
fn wensity_tokens_go_between_their_markers() {
    let item = json!({ "cssVars": { "light": { "gap": "1px", "primitive-gap": "2px" } }, "css": { "[data-x]": { "top": "0" } } });
    let pieces = pieces_for(Tailwind::V4, &item).unwrap();
    let before = ":root { --a: 0; }\n/* ── Wensity Base Tokens\n   mine */\n:root {\n  --b: 1;\n}\n/* ── End Wensity Base Tokens ── */\n";
    let (text, brought) = merged(before, &pieces, true, Replace::Never);
    assert_eq!(
        text,
        ":root { --a: 0; }\n/* ── Wensity Base Tokens\n   mine */\n:root {\n  --b: 1;\n  --gap: 1px;\n}\n/* ── End Wensity Base Tokens ── */\n\n\
         /* ── Wensity Primitive Tokens ── */\n:root {\n  --primitive-gap: 2px;\n}\n\n[data-x] {\n  top: 0;\n}\n/* ── End Wensity Primitive Tokens ── */\n"
    );
    assert_eq!(removed(&text, &brought), before);
}

#[test]
fn removal_keeps_what_the_user_changed_and_restores_what_was_replaced() {
    let pieces = pieces_for(
        Tailwind::V4,
        &json!({ "cssVars": { "light": { "a": "1", "b": "0.50", "c": "3", "d": "4" } } }),
    )
    .unwrap();
    let (text, brought) = merged(":root {\n  --a: 0;\n}\n", &pieces, false, Replace::Always);
    let edited = text.replace("0.50", ".5").replace("3;", "30;").replace("4;", "4 /* why */;");
    assert_eq!(
        removed(&edited, &brought),
        ":root {\n  --a: 0;\n  --c: 30;\n  --d: 4 /* why */;\n}\n"
    );
}

#[test]
fn registry_text_cannot_leave_its_place() {
    for text in ["red; } body { display: none", "a }", "/*", "\"", "url(", "a\\", "a { b"] {
        for item in [
            json!({ "cssVars": { "light": { "a": text } } }),
            json!({ "cssVars": { "dark": { text: "a" } } }),
            json!({ "css": { "a": { "color": text } } }),
            json!({ "css": { text: { "top": "0" } } }),
        ] {
            assert!(pieces_for(Tailwind::V4, &item).is_err(), "{item}");
        }
    }
}

#[test]
fn malformed_css_is_named_by_position() {
    for (text, position) in [
        ("a {\n  b: c;\n", (1, 3)),
        ("a { b: c }\n}", (2, 1)),
        ("/* a", (1, 1)),
        ("a { b: \"c\n}", (1, 8)),
        ("@import \"a", (1, 1)),
        ("a {}\nb", (2, 1)),
    ] {
        assert!(
            matches!(imports(text), Err(CssError::Syntax { position: found, .. }) if found == position),
            "{text}"
        );
    }
    assert_eq!(imports(&"a{".repeat(200)), Err(CssError::TooDeep));
}

pub(super) fn stylesheet() -> impl Strategy<Value = String> {
    let parts = prop::sample::select(vec![
        "@import \"tailwindcss\";",
        "@import url(x.css);",
        "@plugin 'p';",
        "/* note { */",
        ":root { --a: 1; --z: \"}\" }",
        ":root{--b:2;}",
        ".dark {\n  --a: 3; /* why */\n}",
        ":root {}",
        "@layer base {\n  :root {\n    --c: 1;\n  }\n  body { @apply p-0; }\n}",
        "@theme inline {\n\t--color-a: var(--a);\n}",
        "@keyframes spin{to{rotate:1turn}}",
        ".card { color: red; &:hover { color: blue } }",
        "@media (width > 1px) { :root { --a: 9 } }",
        "/* ── Wensity Base Tokens ── */\n:root { --q: 1; }\n/* ── End Wensity Base Tokens ── */",
    ]);
    let gaps = prop::sample::select(vec!["", " ", "\n", "\n\n"]);
    (prop::collection::vec((parts, gaps), 0..8), any::<bool>(), any::<bool>()).prop_map(
        |(parts, has_crlf, has_bom)| {
            let text: String = parts.into_iter().flat_map(|(part, gap)| [part, gap]).collect();
            format!(
                "{}{}",
                if has_bom { "\u{feff}" } else { "" },
                if has_crlf { text.replace('\n', "\r\n") } else { text }
            )
        },
    )
}

pub(super) fn item() -> impl Strategy<Value = Value> {
    let variables = || {
        prop::collection::btree_map(
            "[a-d]|radius|primitive-x",
            prop::sample::select(vec!["1", "#fff", "0 0% 9%"]),
            0..4,
        )
    };
    let rules = prop::sample::subsequence(
        vec![
            ("@import \"tw\"", json!({})),
            ("@import url(\"https://fonts.test/a?w=1;2\")", json!({})),
            ("@plugin \"p\"", json!({})),
            ("@keyframes spin", json!({ "to": { "top": "0" } })),
            ("@layer base", json!({ "body": { "@apply p-0 m-0": {} }, "h1": { "margin": "0" } })),
            ("@utility tab", json!({ "tab-size": "4" })),
            (".card", json!({ "color": "green", "padding": "0" })),
            ("@property --x", json!({ "inherits": "false" })),
        ],
        0..5,
    );
    (variables(), variables(), variables(), rules).prop_map(|(theme, light, dark, rules)| {
        json!({ "cssVars": { "theme": theme, "light": light, "dark": dark }, "css": rules.into_iter().collect::<Value>() })
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1500, rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_merge_keeps_every_byte_parses_and_is_done_once(before in stylesheet(), item in item(), is_marked: bool, is_v3: bool) {
        let pieces = pieces_for(if is_v3 { Tailwind::V3 } else { Tailwind::V4 }, &item).unwrap();
        let (after, brought) = merged(&before, &pieces, is_marked, Replace::Never);
        let mut rest = after.bytes();
        prop_assert!(before.bytes().all(|byte| rest.any(|other| other == byte)));
        prop_assert!(parse(&after).is_ok());
        prop_assert_eq!(&merged(&after, &pieces, is_marked, Replace::Never).0, &after);
        let restored = removed(&after, &brought);
        // A block that ended without a semicolon keeps the one that a rule added after it needed.
        prop_assert_eq!(restored.replace("; }", " }"), before.replace("; }", " }"));
    }

    #[test]
    fn any_text_is_merged_or_refused(text in r#"([a-c:;{}()"'\\@/*\n ]|--|url\(|@import){0,30}"#, item in item()) {
        let pieces = pieces_for(Tailwind::V4, &item).unwrap();
        let wanted: Vec<_> = pieces.iter().map(|piece| Wanted { piece, is_marked: false, replace: Replace::Always }).collect();
        if let Ok(merged) = merge(&text, &[], &wanted) {
            prop_assert!(parse(&merged.text).is_ok(), "{}", merged.text);
        }
    }
}
