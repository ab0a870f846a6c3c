use serde_json::json;

use super::{edit, states};
use crate::support::{Terminal, World, ui_item};

const FILE: &str = "src/components/ui/card.tsx";
const MINE: &str = "\r";
const THEIRS: &str = "j\r";
const EDIT: &str = "jj\r";
const SKIP: &str = "jjj\r";
const CTRL_C: &str = "\u{3}";

fn card(title: &str, footer: &str) -> String {
    format!(
        r#"export function CardTitle() {{
  const label = "{title}"
  return <h3>{{label}}</h3>
}}

export function CardFooter() {{
  const label = "{footer}"
  return <footer>{{label}}</footer>
}}
"#
    )
}

/// The user and the registry have both changed both components.
fn before_the_update() -> World {
    let world = World::shadcn();
    world.publish(&ui_item("card", &card("title", "footer")));
    world.ok("add @acme/card");
    world.write(FILE, card("mine1", "mine2"));
    world.publish(&ui_item("card", &card("theirs1", "theirs2")));
    world
}

fn conflicted() -> World {
    let world = before_the_update();
    world.run("update").exits(3);
    world
}

/// `resolve` at a terminal. `script` is the editor, and gets the file as `$1`.
fn start(world: &World, script: &str) -> Terminal {
    let editor = world.root.join("bin/editor");
    world.write(&editor, script);
    let mut command = world.command("resolve");
    command.env("VISUAL", format!("sh {}", editor.display())).env("EDITOR", "false");
    command.env("TMPDIR", &world.root);
    Terminal::start(command)
}

fn answer(terminal: &mut Terminal, component: &str, keys: &str) {
    terminal.wait_for(&format!(" in {component}")).press(keys);
}

/// The text of each copy that was made for the editor, and is still there.
fn copies(world: &World) -> Vec<String> {
    let folders = world.root.read_dir().unwrap().map(|entry| entry.unwrap().path());
    folders.filter_map(|folder| std::fs::read_to_string(folder.join("card.tsx")).ok()).collect()
}

#[test]
fn conflicts_are_reported_with_line_and_component_and_one_side_settles_them() {
    let world = before_the_update();
    let planned = world.ok("update --dry-run")["conflicts"].clone();
    assert_eq!(planned[0]["places"][0], json!({ "line": 2, "component": "CardTitle" }));
    let update = world.transcripts(&["update", "status"]);
    assert_eq!(world.ok("status")["items"][0]["files"][0]["places"], planned[0]["places"]);
    let marked = world.read(FILE);
    let commands = ["resolve", "resolve --ours --dry-run", "resolve card --ours", "resolve --ours"];
    insta::assert_snapshot!(update + &world.transcripts(&commands), @r"
    $ update
    exit 3
    --- stdout
      ! src/components/ui/card.tsx   has conflict markers
          your edits and the registry's changes conflict in 2 places
          src/components/ui/card.tsx:2 in CardTitle
          src/components/ui/card.tsx:13 in CardFooter

    Updated @acme/card in [TIME]
    --- stderr
    error: your edits and the registry's changes conflict
      hint: settle them with `wensity resolve`, or go back with `wensity undo`
    $ status
    exit 0
    --- stdout
    conflicted  @acme/card
      conflicted  src/components/ui/card.tsx
          src/components/ui/card.tsx:2 in CardTitle
          src/components/ui/card.tsx:13 in CardFooter

    `wensity resolve` settles the conflicts
    --- stderr
    $ resolve
    exit 2
    --- stdout
    --- stderr
    error: `resolve` cannot ask which side to take without a terminal
      hint: pass `--ours` to keep your side of every conflict, or `--theirs` to take the registry's
    $ resolve --ours --dry-run
    exit 0
    --- stdout
      ~ src/components/ui/card.tsx   your side kept
          the conflict at line 2, in CardTitle
          the conflict at line 13, in CardFooter

    Nothing was written. To run this plan, within 10 minutes:

      wensity apply [TOKEN]
    --- stderr
    $ resolve card --ours
    exit 0
    --- stdout
      ~ src/components/ui/card.tsx   your side kept
          the conflict at line 2, in CardTitle
          the conflict at line 13, in CardFooter

    Resolved @acme/card in [TIME]
    --- stderr
    $ resolve --ours
    exit 0
    --- stdout
    No conflict to resolve
    --- stderr
    ");
    assert_eq!(world.read(FILE), card("mine1", "mine2"));
    world.ok("undo");
    assert_eq!(world.read(FILE), marked);
    world.fails("resolve cart --ours", "not_installed");
    assert_eq!(world.run("resolve --json").exits(2).json()["error"]["code"], "invalid_input");
    world.run("resolve --ours --theirs").exits(2);
}

#[test]
fn what_theirs_drops_can_be_restored_after_the_history_has_moved_on() {
    let world = conflicted();
    let marked = world.read(FILE);
    let token = world.ok("resolve --theirs --dry-run")["planToken"].clone();
    world.ok(&format!("apply {}", token.as_str().unwrap()));
    assert_eq!(states(&world), json!({ "@acme/card": "clean" }));
    for number in 0..21 {
        world.publish(&ui_item(&format!("item{number}"), "export {}\n"));
        world.ok(&format!("add @acme/item{number}"));
    }
    world.ok(&format!("restore {FILE}"));
    assert_eq!(world.read(FILE), marked);
}

#[test]
fn gits_markers_are_settled_in_the_files_own_line_ends() {
    let world = conflicted();
    let saved = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    world.write(FILE, saved("<<<<<<< HEAD\nconst a = 1\n=======\nconst a = (\n>>>>>>> main\n"));
    let mut terminal = start(&world, "");
    answer(&mut terminal, "a", THEIRS);
    insta::assert_snapshot!(world.transcript_of(&terminal.finish()), @r"
    exit 0
    --- stdout

    src/components/ui/card.tsx:1 in a   1 conflict in this file
      HEAD
      │ const a = 1
      main
      │ const a = (

    Your choice: Take main
      ~ src/components/ui/card.tsx   as you chose
          the conflict at line 1, in a

    Resolved @acme/card in [TIME]
    warning: `src/components/ui/card.tsx` does not parse (line 2, column 1: expected `)` but found `EOF`); mend it, or run `wensity undo`
    --- stderr
    ");
    assert_eq!(world.read(FILE), saved("const a = (\n"));
}

#[test]
fn a_person_walks_the_conflicts_and_skipped_ones_remain() {
    let world = conflicted();
    let mut terminal = start(&world, "");
    answer(&mut terminal, "CardTitle", SKIP);
    answer(&mut terminal, "CardFooter", THEIRS);
    insta::assert_snapshot!(world.transcript_of(&terminal.finish()), @r#"
    exit 3
    --- stdout

    src/components/ui/card.tsx:2 in CardTitle   2 conflicts in this file
        export function CardTitle() {
      yours
      │   const label = "mine1"
      as installed
      │   const label = "title"
      the registry's
      │   const label = "theirs1"

    Your choice: Skip

    src/components/ui/card.tsx:13 in CardFooter   2 conflicts in this file

        export function CardFooter() {
      yours
      │   const label = "mine2"
      as installed
      │   const label = "footer"
      the registry's
      │   const label = "theirs2"

    Your choice: Take the registry's
      ! src/components/ui/card.tsx   as you chose
          1 conflict left
          src/components/ui/card.tsx:2 in CardTitle

    Partly resolved @acme/card in [TIME]
    error: conflicts remain
      hint: run `wensity resolve` again, or edit the files marked `!`
    --- stderr
    "#);
    let mut terminal = start(&world, "");
    answer(&mut terminal, "CardTitle", MINE);
    terminal.finish().exits(0);
    assert_eq!(world.read(FILE), card("mine1", "theirs2"));
}

/// Settles the first conflict that is left, with a text of its own.
const EDITOR: &str = r#"awk '!done && /^<<<<<<</ { inside = 1; print "  const label = \"typed\"" }
!inside { print }
inside && /^>>>>>>>/ { inside = 0; done = 1 }' "$1" > "$1.new" && mv "$1.new" "$1""#;

#[test]
fn the_editor_works_on_a_copy_and_the_walk_goes_on_after_it() {
    let world = conflicted();
    let marked = world.read(FILE);
    let mut terminal = start(&world, EDITOR);
    answer(&mut terminal, "CardTitle", EDIT);
    terminal.wait_for(" in CardFooter");
    assert_eq!(world.read(FILE), marked);
    terminal.press(MINE);
    terminal.finish().exits(0);
    assert_eq!(world.read(FILE), card("typed", "mine2"));
    assert_eq!(copies(&world), [""; 0]);
    world.ok("undo");
    assert_eq!(world.read(FILE), marked);
}

#[test]
fn ctrl_c_and_a_failing_editor_change_nothing() {
    let world = conflicted();
    let before = world.tree();
    let mut terminal = start(&world, "exit 1");
    answer(&mut terminal, "CardTitle", THEIRS);
    answer(&mut terminal, "CardFooter", EDIT);
    terminal.wait_for("`VISUAL` or `EDITOR` names your editor");
    answer(&mut terminal, "CardFooter", CTRL_C);
    assert_eq!(terminal.finish().status, None);
    assert!(world.tree() == before);
}

#[test]
fn a_file_saved_meanwhile_is_kept_and_so_is_the_edit_of_its_copy() {
    let world = conflicted();
    let mut terminal = start(&world, EDITOR);
    answer(&mut terminal, "CardTitle", EDIT);
    terminal.wait_for(" in CardFooter");
    edit(&world, FILE, "<h3>", "<h3 id=\"saved\">");
    let saved = world.read(FILE);
    terminal.press(MINE);
    let screen = terminal.finish().exits(3).stdout;
    assert_eq!(world.read(FILE), saved);
    assert!(
        screen.contains("was saved again while the questions stood, so it is kept"),
        "{screen}"
    );
    assert!(screen.contains(&format!("your edit of `{FILE}` is in `")), "{screen}");
    assert!(matches!(&copies(&world)[..], [copy] if copy.contains("typed")));
}
