//! Recorded plans: a token runs exactly what was planned, at most once.

use serde_json::{Value, json};

use crate::support::{World, ui_item};

fn world_with_chip() -> World {
    let world = World::shadcn();
    world.publish(&chip("export const Chip = 1\n"));
    world
}

fn chip(content: &str) -> Value {
    let mut item = ui_item("chip", content);
    item["dependencies"] = json!(["motion"]);
    item
}

fn plan(world: &World, item: &str) -> String {
    format!("apply {}", world.ok(&format!("add {item} --dry-run"))["planToken"].as_str().unwrap())
}

#[test]
fn a_plan_writes_nothing_runs_once_and_then_replays() {
    let world = world_with_chip();
    let before = world.tree();
    let apply = plan(&world, "@acme/chip");
    assert_eq!(world.ok(&format!("{apply} --dry-run"))["files"][0]["action"], "create");
    assert!(world.tree() == before);
    assert!(world.ok(&apply).get("replayed").is_none());
    world.remove("src/components/ui/chip.tsx");
    assert_eq!(world.ok(&apply)["replayed"], true);
    assert!(!world.exists("src/components/ui/chip.tsx"));
    assert_eq!(world.manager_runs().len(), 1);
}

#[test]
fn any_change_since_the_plan_makes_it_stale() {
    type Change = fn(&World);
    let changes: [(&str, Change); 6] = [
        ("source", |world| world.publish(&chip("export const Chip = 2\n"))),
        ("target", |world| world.write("src/components/ui/chip.tsx", "// mine\n")),
        ("package_manager", |world| world.write("pnpm-lock.yaml", "")),
        ("packages", |world| {
            world.write(
                "package.json",
                world.read("package.json").replace("\"react\":", "\"motion\": \"12\", \"react\":"),
            );
        }),
        ("path", |world| {
            std::os::unix::fs::symlink("../../home", world.project.join("src/components")).unwrap()
        }),
        ("directory", |world| {
            std::fs::rename(&world.project, world.root.join("moved")).unwrap();
            world.write("package.json", "{}");
        }),
    ];
    for (reason, change) in changes {
        let world = world_with_chip();
        let apply = plan(&world, "@acme/chip");
        change(&world);
        assert_eq!(world.fails(&apply, "plan_stale")["error"]["details"]["reason"], reason);
    }
}

#[test]
fn an_unrelated_install_leaves_a_plan_good() {
    let world = world_with_chip();
    world.publish(&ui_item("other", "export const Other = 1\n"));
    let apply = plan(&world, "@acme/chip");
    world.ok("add @acme/other");
    world.ok(&apply);
    assert_eq!(world.ok("status")["items"].as_array().unwrap().len(), 2);
}

#[test]
fn a_plan_lasts_ten_minutes() {
    let world = world_with_chip();
    let apply = plan(&world, "@acme/chip");
    world.skip_minutes(9);
    world.ok(&format!("{apply} --dry-run"));
    world.skip_minutes(1);
    world.fails(&apply, "plan_expired");
}

#[test]
fn an_unknown_token_says_when_another_version_made_it() {
    let world = world_with_chip();
    let apply = format!("apply {}", "0".repeat(72));
    insta::assert_snapshot!(world.refusal(&apply, "plan_not_found"), @r"
    exit 1
    --- stdout
    --- stderr
    error: this plan was made by another version of wensity
      hint: run it with the version that made it, or plan again
    ");
    world.fails("apply nonsense", "plan_not_found");
}
