//! A change of the registry's CSS arrives, or the update names it.

use serde_json::{Value, json};

use super::{App, ROOT, item, sources};
use crate::{RestoreOptions, restore};

const CSS: &str = "src/index.css";
const BARE: &str = "@import \"tailwindcss\";\n";
const KEPT: &str = "kept your `--gap`, where @acme/chip has other values";

fn styled(name: &str, code: &str, variables: Value) -> Value {
    let mut item = item(name, code);
    item["cssVars"] = json!({ "light": variables });
    item
}

fn chip(code: &str, gap: &str) -> Value {
    styled("chip", code, json!({ "gap": gap, "edge": "0" }))
}

/// Updates the item, and gives the messages of the conflicts.
fn update(app: &mut App, item: &Value) -> Vec<String> {
    let plan = app.ask(|context| crate::update(context, &sources(item), <_>::default())).unwrap();
    app.update(item);
    plan.conflicts.into_iter().map(|conflict| conflict.message).collect()
}

#[test]
fn a_line_that_was_there_first_is_named_when_the_registry_changes_it_and_never_touched() {
    for value in ["1px", "9px"] {
        let mut app = App::new();
        let css = format!("{BARE}\n:root {{\n  --gap: {value};\n}}\n");
        app.write(CSS, &css);
        app.add(&chip("a()", "1px"));
        assert_eq!(update(&mut app, &chip("b()", "1px")), [""; 0]);
        // An `add` in between must not pass the change off as seen.
        app.add(&chip("b()", "2px"));
        assert_eq!(update(&mut app, &chip("b()", "2px")), [KEPT]);
        assert_eq!(update(&mut app, &chip("b()", "2px")), [""; 0]);
        app.remove("chip", true);
        assert_eq!(app.read(CSS).unwrap(), css);
    }
}

#[test]
fn a_change_made_while_the_item_was_removed_is_named_for_its_restored_line() {
    let mut app = App::new();
    app.add(&chip("a()", "1px"));
    let css = app.read(CSS);
    app.remove("chip", false);
    let options = RestoreOptions { paths: vec![format!("{ROOT}/{CSS}").into()], ..<_>::default() };
    app.run(|context| restore(context, &options));
    app.add(&chip("a()", "2px"));
    assert_eq!(update(&mut app, &chip("a()", "2px")), [KEPT]);
    assert_eq!(update(&mut app, &chip("a()", "2px")), [""; 0]);
    assert_eq!(app.read(CSS), css);
}

#[test]
fn what_many_items_find_is_stored_once() {
    let mut app = App::new();
    let names = || (0..10).map(|number| format!("gap{number}"));
    let lines: String = names().map(|name| format!("  --{name}: 1px;\n")).collect();
    app.write(CSS, &format!("{BARE}\n:root {{\n{lines}}}\n"));
    let item = |name, gap| styled(name, "a()", names().map(|it| (it, gap)).collect());
    app.add(&item("chip", "1px"));
    app.add(&item("tag", "1px"));
    assert_eq!(app.read("wensity.lock").unwrap().matches("\"--gap7\"").count(), 1);
    assert_eq!(update(&mut app, &item("tag", "2px")).len(), 1);
}

#[test]
fn a_repeat_that_keeps_the_old_value_in_force_is_named() {
    let mut app = App::new();
    app.add(&chip("a()", "1px"));
    app.edit(CSS, "--edge: 0;", "--edge: 0;\n  --gap: 1px;");
    assert_eq!(
        update(&mut app, &chip("a()", "2px")),
        ["kept your repeat of `--gap`, which has the old value; delete it to get the new one"]
    );
    assert!(app.read(CSS).unwrap().contains("--gap: 2px;\n  --edge: 0;\n  --gap: 1px;"));
}

#[test]
fn a_line_that_cannot_be_told_from_its_repeat_is_named() {
    let mut app = App::new();
    app.add(&chip("a()", "1px"));
    app.edit(CSS, "--gap: 1px;", "--mine: 0;\n  --gap: 1px;\n  --gap: 1px;");
    let css = app.read(CSS);
    assert_eq!(update(&mut app, &chip("a()", "2px")), [KEPT]);
    assert_eq!(app.read(CSS), css);
}

#[test]
fn one_deleted_piece_is_passed_over_and_the_loss_of_all_is_named() {
    let mut app = App::new();
    app.add(&chip("a()", "1px"));
    let whole = app.read(CSS);
    app.edit(CSS, "--edge: 0;", "");
    assert_eq!(update(&mut app, &chip("b()", "1px")), [""; 0]);
    app.write(CSS, BARE);
    assert_eq!(
        update(&mut app, &chip("c()", "1px")),
        ["no longer has `--gap`, `--edge`; `wensity add @acme/chip` brings that back"]
    );
    assert_eq!(app.read(CSS).unwrap(), BARE);
    app.add(&chip("c()", "1px"));
    assert_eq!(app.read(CSS), whole);
}

#[test]
fn an_item_left_with_only_the_pieces_that_it_shares_is_named() {
    let mut app = App::new();
    app.add(&styled("tag", "a()", json!({ "edge": "0" })));
    app.add(&chip("a()", "1px"));
    app.edit(CSS, "--gap: 1px;", "");
    assert_eq!(
        update(&mut app, &chip("b()", "1px")),
        ["no longer has `--gap`; `wensity add @acme/chip` brings that back"]
    );
}
