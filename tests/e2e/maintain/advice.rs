//! What the commands say of untracked components, files of unknown version and old styles.

use insta::assert_snapshot;
use serde_json::{Value, json};

use super::{CHIP, CHIP_FILE, chip_with, edit};
use crate::support::{World, ui_item};

const OWN: &str = "export const mine = 1\n";

fn doctor_check(world: &World, id: &str) -> Option<Value> {
    let report = world.run("doctor --json").json();
    report["checks"].as_array().unwrap().iter().find(|check| check["id"] == id).cloned()
}

#[test]
fn untracked_components_lead_to_adopt_and_add_says_so_once() {
    let world = World::shadcn();
    world.write("src/components/ui/button.tsx", OWN);
    world.write("src/components/ui/rating.tsx", OWN);
    world.publish(&ui_item("one", OWN));
    world.publish(&ui_item("two", OWN));
    assert_eq!(doctor_check(&world, "untracked").unwrap()["level"], "warn");
    let commands = ["status --check", "update", "add @acme/one", "add @acme/two"];
    assert_snapshot!(world.transcripts(&commands), @"");
}

#[test]
fn the_files_that_an_adoption_leaves_are_the_users_own() {
    let world = World::shadcn();
    world.publish(&ui_item("chip", CHIP));
    world.write(CHIP_FILE, CHIP);
    world.write("src/components/ui/calendar.tsx", OWN);
    world.write("src/components/ui/rating.tsx", OWN);
    world.ok("adopt @acme/chip");
    assert_eq!(doctor_check(&world, "untracked"), None);
    assert_snapshot!(world.transcripts(&["status", "update"]), @"");
}

#[test]
fn a_file_of_unknown_version_is_not_called_edited() {
    let world = World::shadcn();
    world.publish(&ui_item("chip", CHIP));
    world.write(CHIP_FILE, CHIP.replace("bg-muted", "bg-accent"));
    world.ok("adopt @acme/chip");
    let file = json!({ "path": CHIP_FILE, "state": "modified", "unknownVersion": true });
    assert_eq!(world.ok("status")["items"][0]["files"], json!([file]));
    let commands = ["status", "diff --summary", "outdated --check", "update", "add @acme/chip"];
    assert_snapshot!(world.transcripts(&commands), @"");
    world.publish(&chip_with("px-3"));
    assert_snapshot!(world.transcripts(&["update", "update chip --overwrite", "status"]), @"");
}

#[test]
fn an_edit_after_adopting_a_known_version_is_an_edit() {
    let world = World::shadcn();
    world.publish(&ui_item("chip", CHIP));
    world.write(CHIP_FILE, CHIP);
    world.ok("adopt @acme/chip");
    edit(&world, CHIP_FILE, "bg-muted", "bg-accent");
    assert_snapshot!(world.transcripts(&["status", "outdated"]), @"");
}

#[test]
fn an_old_style_is_named_with_a_way_out_that_works() {
    let world = World::shadcn();
    world.server.json("/shadcn/styles/default/chip.json", &chip_with("px-2"));
    world.server.json("/shadcn/styles/new-york-v4/chip.json", &chip_with("px-3"));
    edit(&world, "components.json", "new-york", "default");
    world.write(CHIP_FILE, CHIP);
    let commands = ["adopt @shadcn/chip", "outdated --check", "update"];
    assert_snapshot!(world.transcripts(&commands), @"");

    edit(&world, "components.json", "default", "new-york");
    assert_eq!(world.ok("update")["warnings"], json!([]));
    assert_eq!(world.read(CHIP_FILE), CHIP.replace("px-2", "px-3"));
    assert_eq!(doctor_check(&world, "style"), None);

    edit(&world, "package.json", "^4.1.0", "^3.4.0");
    world.write("src/index.css", "@tailwind utilities;\n");
    assert_snapshot!(doctor_check(&world, "style").unwrap(), @"");
}
