//! What a person sees: the prompts in a real terminal, `view`, and the hints.

use insta::assert_snapshot;
use serde_json::json;

use super::{BUTTON_FILE, old_app, serve_shadcn};
use crate::support::{Terminal, World};

const DOWN: &str = "\u{1b}[B";
const CTRL_C: &str = "\u{3}";

fn bare_app() -> World {
    let world = World::vite();
    serve_shadcn(&world);
    world
}

#[test]
fn a_bare_init_asks_for_the_library() {
    let world = bare_app();
    let mut terminal = Terminal::start(world.command("init"));
    terminal.wait_for("Choose a component library").press("\r");
    terminal.wait_for("React Aria").press(DOWN);
    terminal.wait_for("Radix").press("\r");
    terminal.finish().exits(0);
    assert!(world.read("components.json").contains("radix-nova"));
    assert_eq!(world.ok("add button")["items"][0]["id"], "@shadcn/button");
    Terminal::start(world.command("init")).finish().exits(0);

    let world = bare_app();
    let mut terminal = Terminal::start(world.command("init"));
    terminal.wait_for("Choose a component library").press("\u{1b}[A");
    terminal.wait_for("starter").press("\r");
    terminal.finish().exits(0);
    assert_eq!(world.ok("add button")["items"][0]["id"], "@starter/button");
}

#[test]
fn ctrl_c_at_a_prompt_changes_nothing() {
    for (world, command, prompt) in
        [(bare_app(), "init", "Choose a component"), (old_app(), "add", "Type to search")]
    {
        let before = world.tree();
        let mut terminal = Terminal::start(world.command(command));
        terminal.wait_for(prompt).press(CTRL_C);
        assert_ne!(terminal.finish().status, Some(0));
        assert!(world.tree() == before);
    }
}

#[test]
fn the_picker_searches_marks_what_is_installed_and_takes_several() {
    let world = old_app();
    world.remove(BUTTON_FILE);
    world.ok("add badge");
    world.run("add").exits(2);
    let mut terminal = Terminal::start(world.command("add"));
    terminal.wait_for("badge  (installed)").press("u");
    terminal.wait_for("button").press("\r");
    terminal.wait_for("Install 1 item: button").press("g");
    terminal.wait_for("badge").press("\r");
    terminal.wait_for("Install 2 items: button, badge").press("\r");
    terminal.finish().exits(0);
    assert!(world.exists(BUTTON_FILE));
}

#[test]
fn view_prints_an_items_files_as_text() {
    let world = old_app();
    world.publish(&crate::support::ui_item("chip", "// \u{1b}[2J\nexport const Chip = 1\n"));
    assert_snapshot!(world.transcript("view @acme/chip badge"), @r"
    exit 0
    --- stdout
    @acme/chip: ui/chip.tsx

    // �[2J
    export const Chip = 1

    @shadcn/badge: ui/badge.tsx

    export const Badge = () => <b />
    --- stderr
    ");
}

#[test]
fn an_unknown_bare_name_gets_one_hint_and_that_is_shadcns_item() {
    let world = bare_app();
    assert_snapshot!(world.transcripts(&["add button", "add @starter/dialg"]), @r"
    $ add button
    exit 1
    --- stdout
    --- stderr
    error: no item `button` in @wensity
      hint: did you mean `@shadcn/button`?
    $ add @starter/dialg
    exit 1
    --- stdout
    --- stderr
    error: no item `dialg` in @starter
      hint: did you mean `@starter/dialog`?
    ");
    assert_eq!(
        world.fails("add button", "unknown_item")["suggestions"][0],
        json!("@shadcn/button")
    );
}

#[test]
fn quiet_never_prints_more() {
    let world = old_app();
    world.write("src/components/ui/badge.tsx", "export const Badge = 2\n");
    for command in ["add button badge --dry-run", "add button badge", "status", "update"] {
        let [usual, quiet] = ["", "--quiet"].map(|flag| world.run(&format!("{command} {flag}")));
        let [usual, quiet] = [usual, quiet].map(|run| run.stdout + &run.stderr);
        assert!(quiet.lines().count() <= usual.lines().count(), "{command}\n{usual}\n{quiet}");
    }
}
