//! One path that several items have.

use serde_json::{Value, json};

use super::{edit, sources};
use crate::support::{World, ui_item};

const FILE: &str = "src/components/ui/nav.tsx";

fn publish(world: &World, name: &str, version: u32) {
    let mut item = ui_item("nav", &source(version));
    item["name"] = name.into();
    world.publish(&item);
}

fn source(version: u32) -> String {
    format!("export const version = {version}\n\nexport const title = \"nav\"\n")
}

#[track_caller]
fn assert_settled(world: &World) {
    let before = sources(world);
    for command in ["update", "update @acme/a", "update @acme/b"] {
        assert_eq!(world.ok(command)["conflicts"], json!([]), "{command}");
    }
    assert!(sources(world) == before);
    assert_eq!(world.ok("outdated")["items"], Value::Array(Vec::new()));
}

#[test]
fn update_never_swaps_one_items_version_for_anothers() {
    let mut transcripts = String::new();
    for (flag, version) in [("", 1), ("--overwrite", 2)] {
        let world = World::shadcn();
        publish(&world, "a", 1);
        publish(&world, "b", 2);
        world.ok("add @acme/a");
        world.ok(&format!("add @acme/b {flag}"));
        edit(&world, FILE, "nav", "mine");
        assert_settled(&world);
        assert_eq!(world.read(FILE), source(version).replace("nav", "mine"));

        publish(&world, if version == 1 { "b" } else { "a" }, 3);
        transcripts += &world.transcript("update");
        assert_eq!(world.read(FILE), source(version).replace("nav", "mine"));
        assert_settled(&world);
    }
    insta::assert_snapshot!(transcripts, @r"
    exit 0
    --- stdout
      = src/components/ui/nav.tsx   kept: another item installed a different version

    Updated the record of what is installed in [TIME]
    --- stderr
    exit 0
    --- stdout
      = src/components/ui/nav.tsx   kept: another item installed a different version

    Updated the record of what is installed in [TIME]
    --- stderr
    ");
}

#[test]
fn a_fix_that_one_item_ships_stays() {
    for fixer in ["a", "b"] {
        let world = World::shadcn();
        ["a", "b"].into_iter().for_each(|name| publish(&world, name, 1));
        world.ok("add @acme/a @acme/b");
        publish(&world, fixer, 2);
        world.ok("update");
        assert_settled(&world);
        assert_eq!(world.read(FILE), source(2));

        ["a", "b"].into_iter().for_each(|name| publish(&world, name, 3));
        assert_eq!(world.ok("update")["conflicts"], json!([]));
        assert_eq!(world.read(FILE), source(3));
    }
}

#[test]
fn the_owner_keeps_it_under_overwrite_and_hands_it_on_when_removed() {
    let world = World::shadcn();
    publish(&world, "a", 1);
    publish(&world, "b", 2);
    for command in ["add @acme/a", "add @acme/b --overwrite", "update --overwrite"] {
        world.ok(command);
    }
    assert_eq!(world.read(FILE), source(2));
    insta::assert_snapshot!(world.transcript("remove @acme/b"), @r"
    exit 0
    --- stdout
    Removed @acme/b in [TIME]
    --- stderr
    warning: `src/components/ui/nav.tsx` stays, since @acme/a has it too; `wensity update @acme/a` brings that version
    ");
    assert_eq!(world.ok("update")["conflicts"], json!([]));
    assert_eq!(world.read(FILE), source(1));
}

#[test]
fn adopt_tells_whose_version_it_is() {
    for version in [1, 2] {
        let world = World::shadcn();
        publish(&world, "a", 1);
        publish(&world, "b", 2);
        world.write(FILE, source(version));
        world.ok("adopt @acme/a @acme/b");
        assert_eq!(super::states(&world), json!({ "@acme/a": "clean", "@acme/b": "clean" }));
        assert_settled(&world);
    }
}
