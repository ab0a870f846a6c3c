use serde_json::json;

use super::{CHIP, CHIP_FILE, chip_with, edit, needing, sources, states, workspace, world};
use crate::support::{World, ui_item};

#[test]
fn undo_goes_back_twenty_changes_and_no_further() {
    let world = World::shadcn();
    let mut trees = Vec::new();
    for number in 0..22 {
        trees.push(sources(&world));
        world.publish(&needing(&format!("part-{number}"), &[]));
        world.ok(&format!("add @acme/part-{number}"));
    }
    for tree in trees.iter().rev().take(20) {
        world.ok("undo");
        assert!(sources(&world) == *tree);
    }
    world.fails("undo", "nothing_to_undo");
    let log = world.ok("log");
    assert_eq!(
        (&log["changes"][0]["action"], &log["changes"][39]["undone"]),
        (&json!("undo"), &json!(true))
    );
    assert_eq!(world.read(".wensity/.gitignore"), "local/\n");
}

#[test]
fn undo_refuses_to_lose_a_later_edit() {
    let world = world();
    edit(&world, CHIP_FILE, "bg-muted", "bg-mine");
    assert_eq!(
        world.fails("undo", "file_modified")["error"]["details"]["files"],
        json!([CHIP_FILE])
    );
    world.ok("remove chip --force");
    world.write(CHIP_FILE, "// a new file of mine\n");
    world.fails("undo", "file_modified");
}

#[test]
fn undo_brings_back_an_overwritten_file_byte_for_byte() {
    let world = world();
    world.write(CHIP_FILE, b"\xff\xfe not text\r\n");
    let before = sources(&world);
    world.ok("add @acme/chip --overwrite");
    world.ok("undo");
    assert!(sources(&world) == before);
}

#[test]
fn each_app_of_a_workspace_has_its_own_history() {
    let mut world = workspace(&["apps/a", "apps/b"]);
    world.project = world.root.join("repo/apps/a");
    world.publish(&needing("dot", &[]));
    world.ok("add @acme/dot");
    world.ok("add @acme/dot --cwd ../b");
    world.ok("undo");
    assert_eq!(states(&world), json!({}));
    world.project = world.root.join("repo/apps/b");
    assert_eq!(states(&world), json!({ "@acme/dot": "clean" }));
    edit(&world, "src/components/ui/dot.tsx", "name", "mine");
    assert_eq!(world.ok("diff")["files"].as_array().unwrap().len(), 1);
}

#[test]
fn a_forced_remove_and_an_add_are_undone_around_an_edit_of_the_stylesheet() {
    const CSS: &str = "src/index.css";
    for (from, to) in [
        ("margin: 0;", "margin: 1px;"),
        ("body {", ".mine {\n  color: red;\n}\n\nbody {"),
        ("@import", "/* my first line */\n@import"),
    ] {
        let world = World::shadcn();
        for mut item in [chip_with("px-2"), needing("dot", &[])] {
            item["cssVars"] = json!({ "light": { item["name"].as_str().unwrap(): "1px" } });
            world.publish(&item);
        }
        world.ok("add @acme/chip");
        edit(&world, CHIP_FILE, "bg-muted", "bg-mine");
        let css = world.read(CSS);
        world.ok("remove chip --force");
        world.ok("add @acme/dot");
        edit(&world, CSS, from, to);
        world.ok("undo");
        world.ok("undo");
        assert_eq!(world.read(CHIP_FILE), CHIP.replace("bg-muted", "bg-mine"));
        assert_eq!(world.read(CSS), css.replace(from, to));
        assert_eq!(states(&world), json!({ "@acme/chip": "modified" }));
    }
}

#[test]
fn an_update_is_undone_around_a_later_edit_and_can_be_had_again() {
    let edits: [fn(&str) -> String; 4] = [
        |text| text.replace("bg-muted", "bg-mine"),
        |text| format!("// mine\n{text}"),
        |text| text.replace('"', "'").replace("bg-muted", "bg-mine"),
        |text| text.replace('\n', "\r\n").replace("bg-muted", "bg-mine"),
    ];
    for edited in edits {
        let world = world();
        world.publish(&chip_with("px-3"));
        world.ok("update");
        world.write(CHIP_FILE, edited(&world.read(CHIP_FILE)));
        insta::allow_duplicates! {
            insta::assert_snapshot!(world.transcript("undo"), @r"
            exit 0
            --- stdout
              ~ src/components/ui/chip.tsx   your later edits kept

            Undid the last change, to @acme/chip in [TIME]
            --- stderr
            ");
        }
        assert_eq!(world.read(CHIP_FILE), edited(CHIP));
        world.ok("update");
        assert_eq!(world.read(CHIP_FILE), edited(&CHIP.replace("px-2", "px-3")));
    }
}

#[test]
fn undo_refuses_when_a_later_edit_touches_its_change() {
    let world = world();
    world.publish(&ui_item("chip", &CHIP.replace("<span", "<span role=\"note\"")));
    world.ok("update");
    edit(&world, CHIP_FILE, "note", "status");
    insta::assert_snapshot!(world.refusal("undo", "file_modified"), @r"
    exit 1
    --- stdout
    --- stderr
    error: `src/components/ui/chip.tsx` has been edited since `update @acme/chip`
      hint: nothing was changed, since an undo would lose that edit; take the edit back first, or take an item out with `wensity remove`
      hint: `wensity restore PATH` brings back one file that a change deleted or replaced
    ");
}
