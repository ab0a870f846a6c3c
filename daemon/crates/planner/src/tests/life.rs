//! One file, from its install to its removal.

use serde_json::{Value, json};

use super::{App, ROOT, item, sources};
use crate::{RestoreOptions, move_item, outdated, restore, undo};

const FILE: &str = "src/ui/chip.tsx";

fn source(tone: &str, size: &str) -> String {
    format!(
        "const tone = \"{tone}\"\n\nconst size = \"{size}\"\n\nexport function Chip() {{\n  return <b className={{tone + size}} />\n}}\n"
    )
}

fn chip(size: &str) -> Value {
    item("chip", &source("plain", size))
}

/// With the chip installed and edited.
fn app() -> App {
    let mut app = App::new();
    assert_eq!(app.add(&chip("small")), "Create src/ui/chip.tsx");
    app.edit(FILE, "plain", "mine");
    app
}

fn restore_file(app: &mut App) -> String {
    let options = RestoreOptions { paths: vec![format!("{ROOT}/{FILE}").into()], ..<_>::default() };
    app.run(|context| restore(context, &options))
}

#[test]
fn a_file_that_is_away_keeps_its_base() {
    let mut app = app();
    let away = app.take(FILE);
    assert_eq!(app.update(&chip("large")), "Skip src/ui/chip.tsx");
    app.write(FILE, &away);
    assert_eq!(app.update(&chip("large")), "Merge src/ui/chip.tsx");
    assert_eq!(app.read(FILE).unwrap(), source("mine", "large"));
}

#[test]
fn a_file_moved_by_hand_is_found_by_its_content_and_a_lookalike_is_not() {
    let mut app = app();
    let text = app.take(FILE);
    app.write("src/ui/tag.tsx", &text.replace("Chip", "Tag"));
    assert_eq!(app.update(&chip("medium")), "Skip src/ui/chip.tsx");
    app.write("src/parts/Pill.tsx", &text);
    assert_eq!(app.update(&chip("large")), "Merge src/parts/Pill.tsx");
    assert_eq!(app.read("src/parts/Pill.tsx").unwrap(), source("mine", "large"));
    assert_eq!(app.run(undo), "Overwrite src/parts/Pill.tsx");
    assert_eq!(app.read("src/parts/Pill.tsx").unwrap(), text);
}

#[test]
fn a_deleted_file_that_is_added_again_is_up_to_date() {
    let mut app = app();
    app.take(FILE);
    assert_eq!(app.add(&chip("large")), "Create src/ui/chip.tsx");
    assert!(app.ask(|context| outdated(context, &sources(&chip("large")))).unwrap().is_empty());
}

#[test]
fn a_removal_names_every_obstacle_and_sees_through_any_alias() {
    let mut app = app();
    app.write("src/page.tsx", "import { Chip } from '~ui/chip'\n");
    app.write("src/notes.ts", "// import { Chip } from '@/ui/chip'\n");
    assert_eq!(
        app.remove("chip", false),
        "file_modified: you edited `src/ui/chip.tsx` of @acme/chip\n@acme/chip is still imported by `src/page.tsx`"
    );
}

#[test]
fn a_move_rewrites_imports_in_their_own_manner_and_is_undone_with_later_edits() {
    let mut app = app();
    let page = "import a from '~ui/chip'\nimport b from './ui/chip.js'\nvi.mock(\"@/ui/chip\")\n";
    app.write("src/page.tsx", page);
    app.run(|context| move_item(context, ROOT.into(), "chip", "src/ui/data/Chip.tsx"));
    assert_eq!(app.read("src/page.tsx").unwrap(), page.replace("/chip", "/data/Chip"));
    app.edit("src/ui/data/Chip.tsx", "mine", "later");
    app.run(undo);
    assert_eq!(app.read("src/page.tsx").unwrap(), page);
    assert_eq!(app.read(FILE).unwrap(), source("later", "small"));
    assert_eq!(app.read("src/ui/data/Chip.tsx"), None);
}

#[test]
fn restoring_an_older_version_takes_its_base_back_too() {
    let mut app = app();
    app.update(&chip("large"));
    assert_eq!(restore_file(&mut app), "Overwrite src/ui/chip.tsx");
    assert_eq!(app.read(FILE).unwrap(), source("mine", "small"));
    app.update(&chip("large"));
    assert_eq!(app.read(FILE).unwrap(), source("mine", "large"));
}

#[test]
fn an_edit_that_was_forced_out_outlives_the_undo_history() {
    let mut app = app();
    assert_eq!(app.remove("chip", true), "Delete src/ui/chip.tsx");
    for number in 0..25 {
        app.add(&item(&format!("part{number}"), "export {}\n"));
    }
    assert_eq!(restore_file(&mut app), "Create src/ui/chip.tsx");
    app.update(&chip("large"));
    assert_eq!(app.read(FILE).unwrap(), source("mine", "large"));
}

#[test]
fn an_undo_takes_its_css_from_among_the_users_lines() {
    let mut app = App::new();
    app.add(
        &json!({ "name": "glow", "type": "registry:item", "css": { ".glow": { "color": "red" } } }),
    );
    app.edit("src/index.css", "color: red;", "color: red;\n  margin: 0;");
    assert_eq!(app.run(undo), "Merge src/index.css");
    assert_eq!(
        app.read("src/index.css").unwrap(),
        "@import \"tailwindcss\";\n\n.glow {\n  margin: 0;\n}\n"
    );
}
