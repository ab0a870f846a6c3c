//! Ordinary mishaps after which an edit, or a registry's change, is easily lost.

use serde_json::{Value, json};

use super::{App, ROOT, item};
use crate::{RestoreOptions, move_item, remove_unused, restore, undo};

const FILE: &str = "src/ui/chip.tsx";
const COPY: &str = "src/promo/chip.tsx";

fn source(tone: &str, size: &str) -> String {
    format!(
        "const tone = \"{tone}\"\n\nconst size = \"{size}\"\n\nexport const Chip = tone + size\n"
    )
}

fn chip(size: &str) -> Value {
    item("chip", &source("plain", size))
}

fn rule(name: &str, color: &str) -> Value {
    json!({ "name": name, "type": "registry:item", "css": { format!(".{name}"): { "color": color } } })
}

fn app() -> App {
    let mut app = App::new();
    app.add(&chip("small"));
    app
}

fn restoring(path: &str) -> RestoreOptions {
    RestoreOptions { paths: vec![format!("{ROOT}/{path}").into()], ..<_>::default() }
}

#[test]
fn restoring_from_an_older_change_sees_an_edit_that_a_later_change_carried_along() {
    let mut app = app();
    app.update(&chip("medium"));
    app.edit(FILE, "plain", "mine");
    app.update(&chip("large"));
    let options = RestoreOptions { from: Some(2), ..restoring(FILE) };
    assert_eq!(
        app.run(|context| restore(context, &options)),
        "file_modified: you edited `src/ui/chip.tsx`, and restoring it would lose that"
    );
    app.run(|context| restore(context, &RestoreOptions { force: true, ..options }));
    assert_eq!(app.read(FILE).unwrap(), source("plain", "small"));
}

#[test]
fn css_that_a_restore_took_along_comes_back_with_the_next_update() {
    let mut app = App::new();
    app.add(&rule("glow", "red"));
    app.add(&rule("shine", "blue"));
    let options = RestoreOptions { from: Some(1), ..restoring("src/index.css") };
    assert_eq!(app.run(|context| restore(context, &options)), "Overwrite src/index.css");
    app.update(&rule("shine", "blue"));
    assert_eq!(
        app.read("src/index.css").unwrap(),
        "@import \"tailwindcss\";\n\n.shine {\n  color: blue;\n}\n"
    );
}

#[test]
fn a_copy_is_not_taken_for_a_deleted_file_while_the_user_imports_both() {
    let mut app = app();
    app.write(COPY, &source("promo", "small"));
    app.write("src/page.tsx", "import a from '@/ui/chip'\nimport b from './promo/chip'\n");
    app.take(FILE);
    assert_eq!(app.add(&chip("large")), "Create src/ui/chip.tsx");
    assert_eq!(app.read(COPY).unwrap(), source("promo", "small"));
}

#[test]
fn a_file_that_only_seems_to_have_moved_can_be_restored() {
    let mut app = app();
    app.write(COPY, &source("promo", "small"));
    app.take(FILE);
    assert_eq!(
        app.run(|context| restore(context, &restoring(FILE))),
        "invalid_input: `src/ui/chip.tsx` seems to have been moved to `src/promo/chip.tsx`"
    );
    app.run(|context| restore(context, &RestoreOptions { force: true, ..restoring(FILE) }));
    assert_eq!(app.update(&chip("large")), "Overwrite src/ui/chip.tsx");
    assert_eq!(app.read(COPY).unwrap(), source("promo", "small"));
}

/// Leaves the lockfile as git does when each of two branches has updated the item.
fn update_on_both_branches(app: &mut App, theirs: &Value, ours: &Value, kept: &str) {
    app.update(theirs);
    let their_lockfile = app.read("wensity.lock").unwrap();
    let their_file = app.read(kept).unwrap();
    app.update(ours);
    let our_lockfile = app.take("wensity.lock");
    app.write(
        "wensity.lock",
        &format!("<<<<<<<\n{our_lockfile}=======\n{their_lockfile}>>>>>>>\n"),
    );
    app.write(kept, &their_file);
}

#[test]
fn after_a_git_conflict_the_record_is_that_of_the_side_whose_file_was_kept() {
    let mut app = app();
    app.edit(FILE, "plain", "mine");
    update_on_both_branches(&mut app, &chip("medium"), &chip("large"), FILE);
    app.update(&chip("large"));
    assert_eq!(app.read(FILE).unwrap(), source("mine", "large"));

    let mut app = App::new();
    app.add(&rule("glow", "red"));
    update_on_both_branches(
        &mut app,
        &rule("glow", "teal"),
        &rule("glow", "blue"),
        "src/index.css",
    );
    app.update(&rule("glow", "blue"));
    assert_eq!(
        app.read("src/index.css").unwrap(),
        "@import \"tailwindcss\";\n\n.glow {\n  color: blue;\n}\n"
    );
}

#[test]
fn a_move_is_refused_where_another_file_would_answer_its_imports() {
    let mut app = app();
    app.write("src/pill.ts", "");
    assert_eq!(
        app.run(|context| move_item(context, ROOT.into(), "chip", "src/pill/index.tsx")),
        "invalid_input: `src/pill.ts` is there already"
    );
    assert_eq!(
        app.run(|context| move_item(context, ROOT.into(), "chip", "src/ui/chip/index.tsx")),
        "Delete src/ui/chip.tsx\nCreate src/ui/chip/index.tsx"
    );
}

#[test]
fn a_file_that_a_library_exports_is_in_use_and_its_export_follows_a_move() {
    let mut app = app();
    app.edit(
        "package.json",
        "{ ",
        r#"{ "version": "1.0.0", "exports": { "./chip": "./src/ui/chip.tsx" }, "#,
    );
    app.run(|context| move_item(context, ROOT.into(), "chip", "src/parts"));
    let manifest: Value = app.read("package.json").unwrap().parse().unwrap();
    assert_eq!(manifest["exports"]["./chip"], "./src/parts/chip.tsx");
    assert_eq!(app.run(|context| remove_unused(context, &<_>::default())), "");
    app.edit("package.json", r#""exports""#, r#""private": true, "exports""#);
    assert_eq!(
        app.run(|context| remove_unused(context, &<_>::default())),
        "Delete src/parts/chip.tsx"
    );
}

#[test]
fn a_file_that_is_deleted_after_a_move_comes_back_with_its_edits() {
    let mut app = app();
    app.edit(FILE, "plain", "mine");
    app.run(|context| move_item(context, ROOT.into(), "chip", COPY));
    app.take(COPY);
    app.run(|context| restore(context, &restoring(COPY)));
    assert_eq!(app.read(COPY).unwrap(), source("mine", "small"));
}

#[test]
fn a_move_follows_every_way_of_naming_a_module() {
    let mut app = app();
    let test = "vi.importActual<typeof import('@/ui/chip')>('@/ui/chip')\nrequire.resolve('./ui/chip')\ndeclare module '@/ui/chip' {}\n";
    let own = "import made from './generated'\nimport.meta.glob('./icons/*.svg')\nnew URL('./logo.svg', import.meta.url)\n";
    app.write("src/chip.test.ts", test);
    app.write("src/ui/logo.svg", "");
    app.write(FILE, own);
    app.run(|context| move_item(context, ROOT.into(), "chip", COPY));
    assert_eq!(app.read("src/chip.test.ts").unwrap(), test.replace("/ui/", "/promo/"));
    assert_eq!(app.read(COPY).unwrap(), own.replace("./", "../ui/"));
}

#[test]
fn an_undo_says_so_when_git_has_taken_the_files_back_already() {
    let mut app = app();
    app.update(&chip("large"));
    app.write(FILE, &source("plain", "small"));
    assert_eq!(
        app.ask(undo).unwrap().warnings,
        ["no file changes: they are already as they were before `update @acme/chip`"]
    );
}
