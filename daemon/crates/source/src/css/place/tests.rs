use proptest::prelude::*;
use serde_json::{Value, json};

use crate::css::tests::{item, pieces_for, stylesheet};
use crate::css::*;

const SHEET: &str = "@import \"tailwindcss\";\n@custom-variant dark (&:is(.dark *));\n\n\
    :root {\n  --paper: white;\n}\n\n.dark {\n  --paper: black;\n}\n\nbody {\n  margin: 0;\n}\n";
const GLOW_LINE: &str = "\n  --glow: 1px;";

/// The user's repeats of `--glow`, each under other blocks than the item's line.
const REPEATS: [&str; 7] = [
    "@media (prefers-color-scheme: dark) { :root { --glow: 1px } }",
    "@media (prefers-color-scheme: dark) { .dark { --glow: 1px } }",
    "@media print { .dark { --glow: 1px } }",
    "@supports (color: red) { .dark { --glow: 1px } }",
    "@layer base { .dark { --glow: 1px } }",
    ".dark, .night { --glow: 1px }",
    "[data-theme='dark'] { --mine: 0; --glow: 1px }",
];
/// And under the same blocks.
const SECOND_BLOCKS: [&str; 2] = [".dark { --glow: 1px }", ".dark { --mine: 0; --glow: 1px; }"];

fn glow(value: &str) -> Vec<Piece> {
    let all = pieces(json!({ "cssVars": { "dark": { "glow": value } } }));
    all.into_iter().filter(Piece::is_variable).collect()
}

fn pieces(item: Value) -> Vec<Piece> {
    pieces_for(Tailwind::V4, &item).unwrap()
}

fn add_as(text: &str, pieces: &[Piece], replace: Replace<'_>) -> (String, Vec<RecordedPiece>) {
    let wanted: Vec<_> =
        pieces.iter().map(|piece| Wanted { piece, is_marked: false, replace }).collect();
    let (merged, places) = merge_recorded(text, &[], &wanted, &[]).unwrap();
    let mut records = Vec::new();
    for ((outcome, piece), place) in merged.outcomes.into_iter().zip(pieces).zip(places) {
        let brought = match outcome {
            Outcome::Added(piece) => Some(Brought { piece, replaced: None }),
            Outcome::Replaced(old) => Some(Brought { piece: piece.clone(), replaced: Some(old) }),
            Outcome::Present | Outcome::Differs(_) => None,
        };
        assert_eq!(brought.is_some(), place.is_some(), "{piece:?}");
        records.extend(brought.map(|brought| RecordedPiece { brought, place }));
    }
    let stored = serde_json::to_string(&records).unwrap();
    (merged.text, serde_json::from_str(&stored).unwrap())
}

fn add(text: &str, pieces: &[Piece]) -> (String, Vec<RecordedPiece>) {
    add_as(text, pieces, Replace::Never)
}

fn removed(text: &str, records: &[RecordedPiece]) -> String {
    remove_recorded(text, &records.iter().collect::<Vec<_>>()).unwrap().0
}

fn updated(text: &str, record: &RecordedPiece, piece: &Piece) -> String {
    let replace = Replace::IfStillThere(&record.brought.piece);
    let wanted = [Wanted { piece, is_marked: false, replace }];
    merge_recorded(text, &[], &wanted, &[Some(record)]).unwrap().0.text
}

fn without_places(records: &[RecordedPiece]) -> Vec<RecordedPiece> {
    records.iter().map(|it| RecordedPiece { brought: it.brought.clone(), place: None }).collect()
}

/// The ways to put the user's rule into a stylesheet.
fn with_rule(text: &str, rule: &str) -> [String; 3] {
    [
        text.replacen(":root {", &format!("{rule}\n:root {{"), 1),
        text.replacen("body {", &format!("a {{ top: 0 }}\n{rule}\nbody {{"), 1),
        format!("{text}{rule}\n"),
    ]
}

#[track_caller]
fn check_only_the_items_line_is_touched(rule: &str, records: &[RecordedPiece], added: &str) {
    let new = &glow("2px")[0];
    for (text, expected) in with_rule(added, rule).iter().zip(with_rule(SHEET, rule)) {
        assert_eq!(removed(text, records), expected);
        assert_eq!(updated(text, &records[0], new), text.replace(GLOW_LINE, "\n  --glow: 2px;"));
        // The user has deleted the item's line.
        assert_eq!(removed(&expected, records), expected);
        assert_eq!(updated(&expected, &records[0], new), expected);
        // The user has changed it.
        let changed = text.replace(GLOW_LINE, "\n  --glow: 9px;");
        assert_eq!(removed(&changed, records), changed);
        assert_eq!(updated(&changed, &records[0], new), changed);
    }
}

#[test]
fn a_repeat_is_the_users_wherever_it_stands() {
    let (added, records) = add(SHEET, &glow("1px"));
    for rule in REPEATS.iter().chain(&SECOND_BLOCKS) {
        check_only_the_items_line_is_touched(rule, &records, &added);
    }
}

#[test]
fn a_record_without_a_place_finds_its_line_or_takes_none() {
    let (added, records) = add(SHEET, &glow("1px"));
    let records = without_places(&records);
    for rule in REPEATS {
        check_only_the_items_line_is_touched(rule, &records, &added);
    }
    for rule in SECOND_BLOCKS {
        for text in with_rule(&added, rule) {
            assert!(removed(&text, &records).contains(rule), "{text}");
        }
    }
    let deleted = format!("{SHEET}{}", SECOND_BLOCKS[0]);
    assert_eq!(removed(&deleted, &records), deleted);
}

#[test]
fn a_line_in_the_projects_media_query_is_told_from_a_repeat_in_a_class() {
    let sheet = ":root { --a: 0; }\n@media (prefers-color-scheme: dark) { :root { --a: 1; } }\n";
    let (added, records) = add(sheet, &glow("1px"));
    assert_eq!(removed(&added, &without_places(&records)), sheet);
    let mine = SECOND_BLOCKS[0];
    assert_eq!(removed(&format!("{added}{mine}"), &records), format!("{sheet}{mine}"));
    assert!(removed(&format!("{added}{mine}"), &without_places(&records)).ends_with(mine));
}

#[test]
fn every_kind_of_piece_is_told_from_its_repeat() {
    for (css, repeats) in [
        (
            json!({ "@layer base": { "h1": { "@apply m-0": {} } } }),
            ["h1 { @apply m-0 }", "@layer base { h1 { @apply m-0 } }"],
        ),
        (
            json!({ "@keyframes spin": { "to": { "top": "0" } } }),
            ["@media print { @keyframes spin { to { top: 0 } } }", "@keyframes spin{to{top:0}}"],
        ),
        (json!({ "@import \"x\"": {} }), ["@import \"x\" print;", "@import 'x';"]),
        (
            json!({ ".card": { "top": "0" } }),
            ["@layer mine { .card { top: 0 } }", ".card { left: 0; top: 0 }"],
        ),
    ] {
        let (added, records) = add(SHEET, &pieces(json!({ "css": css })));
        for rule in repeats {
            for (text, expected) in with_rule(&added, rule).iter().zip(with_rule(SHEET, rule)) {
                assert_eq!(removed(text, &records), expected);
            }
        }
    }
}

#[test]
fn a_rule_elsewhere_is_not_taken_for_a_block_that_the_user_deleted() {
    let (_, records) = add(SHEET, &pieces(json!({ "css": { ".card": { "top": "0" } } })));
    let [above, ..] = with_rule(SHEET, ".card { left: 0; top: 0 }");
    let emptied = format!("{SHEET}.card {{}}\n.card {{ top: 0 }}\n");
    for text in [above, emptied] {
        assert_eq!(removed(&text, &records), text);
    }
}

#[test]
fn the_users_empty_blocks_and_media_query_stay() {
    let (added, records) = add(SHEET, &glow("1px"));
    let empty = ".dark {}\n@media print { .dark {} }\n";
    assert_eq!(removed(&format!("{added}{empty}"), &records), format!("{SHEET}{empty}"));

    let sheet = ":root { --a: 0; }\n@media (prefers-color-scheme: dark) { :root { --a: 1; } }\n";
    let (added, records) = add(sheet, &glow("1px"));
    let rest = removed(&added.replace("--a: 1;", ""), &records);
    assert_eq!(tokens(&rest), tokens(&sheet.replace("--a: 1;", "")));
}

#[test]
fn a_repeat_in_the_same_block_stays() {
    let (added, records) = add(SHEET, &glow("1px"));
    let repeat = |text: &str| text.replace(".dark {", ".dark {\n  --glow:1px;");
    assert_eq!(removed(&repeat(&added), &records), repeat(SHEET));
    let adjacent = added.replace("black;", "black; --glow:1px;");
    assert_eq!(removed(&adjacent, &records), adjacent);
}

#[test]
fn blocks_that_could_each_be_the_users_both_stay() {
    let (added, records) = add(SHEET, &pieces(json!({ "css": { ".card": { "top": "0" } } })));
    let text = added.replace(".card {", ".card { left: 0; top: 0 }\n.card {");
    let (rest, kept) = remove_recorded(&text, &[&records[0]]).unwrap();
    assert_eq!((rest, kept), (text, vec![&records[0].brought.piece]));
}

#[test]
fn a_replaced_value_is_put_back_where_it_was() {
    let sheet = "@theme { --gap: 0; }\n:root, :host { --pad: 0; }\n";
    let theme = pieces(json!({ "cssVars": { "light": { "gap": "1", "pad": "1" } } }));
    let (added, records) = add_as(sheet, &theme, Replace::Always);
    let mine = ":root { --gap: 1; --pad: 1 }";
    assert_eq!(removed(&format!("{added}{mine}"), &records), format!("{sheet}{mine}"));
}

#[test]
fn a_place_is_the_same_with_any_line_ends() {
    let (_, records) = add(SHEET, &glow("1px"));
    assert_eq!(add(&format!("\u{feff}{}", SHEET.replace('\n', "\r\n")), &glow("1px")).1, records);
}

/// As a formatter with other settings would leave it.
fn reformatted(text: &str) -> String {
    text.replace("\n  ", "\n\t").replace(": ", ":").replace(" {", "{").replace("\n\n", "\n")
}

fn tokens(text: &str) -> String {
    text.replace(|it: char| it.is_whitespace() || it == ';', "")
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 600, rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn items_leave_in_any_order_after_a_formatter_and_unrelated_edits(
        before in stylesheet(), first in item(), second in item(), is_first_out: bool,
    ) {
        let (text, first) = add(&before, &pieces(first));
        let (text, second) = add(&text, &pieces(second));
        let mine = "\n.mine { top: 0 }\n.dark { --mine: 0 }\n";
        let text = reformatted(&format!("{text}{mine}"));
        let [early, late] = if is_first_out { [first, second] } else { [second, first] };
        let rest = removed(&removed(&text, &early), &late);
        prop_assert_eq!(tokens(&rest), tokens(&format!("{before}{mine}")));
    }

    #[test]
    fn a_copy_of_every_line_that_an_item_brought_stays(
        before in stylesheet(),
        item in item(),
        wrapper in prop::sample::select(vec!["", "@media print", "@layer mine", "@supports (top:0)"]),
        has_places: bool,
    ) {
        let (text, records) = add(&before, &pieces(item));
        let copies = records.iter().map(|record| {
            let Piece { within, name, value } = &record.brought.piece;
            let line = match value {
                None => format!("{name};"),
                Some(body) if name.starts_with('@') => format!("{name}{{{body}}}"),
                Some(value) => format!("{name}:{value};"),
            };
            let heads = within.iter().map(String::as_str).rev().chain([wrapper]);
            heads.filter(|head| !head.is_empty()).fold(line, |inner, head| format!("{head}{{{inner}}}"))
        });
        let mine = format!("\n.mine{{top:0}}{}", copies.collect::<String>());
        let records = if has_places { records } else { without_places(&records) };
        let rest = removed(&format!("{text}{mine}"), &records);
        prop_assert!(rest.ends_with(mine.trim_start()), "{rest}");
        if has_places && !wrapper.is_empty() {
            prop_assert_eq!(tokens(&rest), tokens(&format!("{before}{mine}")));
        }
    }
}
