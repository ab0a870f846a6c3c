use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn header(text: &str) -> Header<'_> {
    let (header, rest) = split("a.tsx", text).unwrap_or_else(|| panic!("cannot parse {text}"));
    assert_eq!(rest, "", "{text}");
    header
}

fn merged(texts: [&str; 3], style: Style, prefer: Side) -> MergedHeader {
    let [base, ours, theirs] = texts.map(header);
    merge(&base, &ours, &theirs, style, prefer)
}

#[track_caller]
fn check(texts: [&str; 3], expected: &str) {
    let style = Style { single_quotes: Some(true), ..Style::default() };
    let expected = MergedHeader { text: expected.to_owned(), has_conflict: false };
    assert_eq!(merged(texts, style, Side::Theirs), expected);
}

#[test]
fn the_header_ends_with_the_line_of_its_last_statement() {
    for (top, rest) in [
        ("#!/bin/x\n// a\n'use client'\nimport a from 'a' // b", "\n// c\nlet x\nimport 'z'"),
        ("", "// a\nlet x"),
        ("import 'a'", "\n;[1].map(f)"),
    ] {
        let text = format!("{top}{rest}");
        let (header, found) = split("a.ts", &text).unwrap();
        assert_eq!((header.text, found), (top, rest));
        assert_eq!(join(top, rest), text);
    }
    assert_eq!(join("'use client'", "let x"), "'use client'\n\nlet x");
}

#[test]
fn what_linters_rewrite_is_no_difference() {
    let same = |a, b| header(a).says_the_same_as(&header(b));
    assert!(same(
        "import {b, type A} from 'm'\nimport * as R from 'r'",
        "import type * as R from \"r\";\n\nimport type { A } from 'm'\nimport { b } from 'm'",
    ));
    assert!(!same("import 'a'\nimport 'b'", "import 'b'\nimport 'a'"));
    assert!(!same("import { a } from 'm'", "import { b as a } from 'm'"));
    assert!(!same("import { a } from 'm'", "import { a /* mine */ } from 'm'"));
    assert!(!same("import 'a'", "'use client'\nimport 'a'"));
}

#[test]
fn names_from_both_sides_are_sorted_in() {
    check(
        [
            "import { z } from \"z\"\nimport { b } from \"b\"",
            "import { b, d } from 'b'\nimport { z } from 'z'",
            "\"use client\"\nimport { m } from \"m\"\nimport { z } from \"z\"\nimport { b, c } from \"b\"",
        ],
        "'use client'\n\nimport { b, c, d } from 'b'\nimport { m } from 'm'\nimport { z } from 'z'",
    );
}

#[test]
fn the_users_comments_outlive_their_imports() {
    check(
        [
            "import { a, b, c } from 'm'\nimport x from 'x'",
            "import {\n  a, // one\n  b, // two\n  c,\n} from 'm'\nimport x from 'x' // three",
            "import { a, c } from 'm'",
        ],
        "// two\nimport {\n  a, // one\n  c,\n} from 'm'\n// three",
    );
}

#[test]
fn a_module_that_both_changed_is_a_conflict() {
    let [base, ours, theirs] = ["a", "b", "c"].map(|it| format!("import {{ X }} from '{it}'"));
    check([&base, &ours, &base], &ours);
    check([&base, &base, &theirs], &theirs);
    for (prefer, text) in [(Side::Ours, &ours), (Side::Theirs, &theirs)] {
        let expected = MergedHeader { text: text.clone(), has_conflict: true };
        assert_eq!(merged([&base, &ours, &theirs], Style::default(), prefer), expected);
    }
    let renamed = [&base, &ours, "import { XIcon } from 'a'"];
    assert!(merged(renamed, Style::default(), Side::Ours).has_conflict);
}

#[test]
fn side_effects_keep_their_order() {
    check(
        [
            "import 'a'\nimport 'b'",
            "import 'a'\nimport 'b'\nimport 'mine'",
            "import 'b'\nimport 'new'\nimport 'a'",
        ],
        "import 'b'\nimport 'new'\nimport 'a'\nimport 'mine'",
    );
}

#[test]
fn export_lists_are_sorted() {
    let sorted = with_sorted_exports("a.ts", "export { b, c as a }").unwrap();
    assert_eq!(sorted, "export { c as a, b }");
    assert_eq!(with_sorted_exports("a.ts", &sorted), None);
}

fn any_header() -> impl Strategy<Value = String> {
    let tops = vec!["#!/bin/x", "// licence", "'use client'", "/* top */", "'use strict';"];
    let imports = vec![
        vec!["import 'one'", "import 'one' // why"],
        vec!["import 'two'", "// note\nimport 'two'"],
        vec!["import * as R from 'r'", "import R from 'r'", "import type * as R from 'r'"],
        vec![
            "import { a, b } from 'm'",
            "import a, { b } from 'm'",
            "import { a } from './n' // a",
        ],
        vec![
            "import type { T } from 'm'",
            "import { type T, u } from 'm'",
            "import {\n// t\nT } from 'r'",
        ],
        vec!["import j from '@/j' with { type: 'json' }", "import { k as j } from '@/j'"],
    ];
    let imports: Vec<_> =
        imports.into_iter().map(|it| prop::option::of(prop::sample::select(it))).collect();
    (prop::sample::subsequence(tops, 0..=5), imports.prop_shuffle()).prop_map(|(tops, imports)| {
        let lines: Vec<_> = tops.into_iter().chain(imports.into_iter().flatten()).collect();
        split("a.ts", &lines.join("\n")).unwrap().0.text.to_owned()
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_change_on_one_side_is_the_result(base in any_header(), changed in any_header()) {
        let result = merged([&base, &base, &changed], Style::default(), Side::Ours);
        prop_assert!(!result.has_conflict);
        // One more import keeps a last comment inside the header.
        let [found, wanted] = [&result.text, &changed].map(|text| format!("{text}\nimport 'end'"));
        prop_assert!(header(&found).says_the_same_as(&header(&wanted)), "{found}");
        prop_assert_eq!(merged([&base, &changed, &base], Style::default(), Side::Theirs).text, changed);
    }

    #[test]
    fn no_comment_of_the_users_is_lost(texts in [any_header(), any_header(), any_header()]) {
        let result = merged(texts.each_ref().map(String::as_str), Style::default(), Side::Theirs);
        prop_assert!(split("a.ts", &result.text).is_some(), "{}", result.text);
        for comment in header(&texts[1]).comment_counts().keys().filter(|it| !texts[0].contains(*it)) {
            prop_assert!(result.text.contains(comment), "{}", result.text);
        }
    }
}
