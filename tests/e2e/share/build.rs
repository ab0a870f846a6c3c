//! What `build` does with its output folder.

use serde_json::json;

use super::{CARD, CARD_PATH, CHIP, CHIP_PATH, author, edit, entry, json_at, manifest};
use crate::support::World;

#[test]
fn a_build_is_one_change_and_a_second_has_nothing_to_do() {
    let world = author();
    insta::assert_snapshot!(world.transcripts(&["build --dry-run", "build", "build"]), @r"
    $ build --dry-run
    exit 0
    --- stdout
      + public/r/card.json
      + public/r/chip.json
      + public/r/registry.json

    Would add what the items need (1 item):
      card   @acme/chip

    Nothing was written. To run this plan, within 10 minutes:

      wensity apply [TOKEN]
    --- stderr
    $ build
    exit 0
    --- stdout
      + public/r/card.json
      + public/r/chip.json
      + public/r/registry.json

    Added what the items need (1 item):
      card   @acme/chip

    Built 2 items into public/r in [TIME]
    --- stderr
    $ build
    exit 0
    --- stdout
    Nothing to change
    --- stderr
    ");
    assert_eq!(
        json_at(&world, "public/r/card.json")["registryDependencies"],
        json!(["@acme/chip"])
    );
    assert_eq!(
        json_at(&world, "public/r/registry.json")["items"][1]["registryDependencies"],
        json!(["chip"])
    );
    world.ok("undo");
    assert!(!world.exists("public"));
}

#[test]
fn sources_as_people_save_them_build_the_same_bytes() {
    let [plain, saved] = [author(), author()];
    for path in [CHIP_PATH, CARD_PATH, "registry.json"] {
        saved.write(path, format!("\u{feff}// ours\n{}", saved.read(path)).replace('\n', "\r\n"));
    }
    plain.write(CHIP_PATH, format!("// ours\n{CHIP}"));
    plain.write(CARD_PATH, format!("// ours\n{CARD}"));
    edit(&saved, "registry.json", CHIP_PATH, ".\\\\src\\\\components\\\\ui\\\\chip.tsx");
    let [plain, saved] = [plain, saved].map(|world| {
        world.ok("build");
        world.read("public/r/.built-files")
    });
    assert_eq!(plain, saved);
}

#[test]
fn only_its_own_stale_files_are_removed() {
    let world = author();
    let names = ["chip", "gone", "formatted", "edited", "nested/gone"];
    world.write("registry.json", manifest(&names.map(|name| entry(name, CHIP_PATH))));
    world.write_json("public/r/by-hand.json", &entry("by-hand", "a.tsx"));
    world.ok("build");
    world.write("public/r/formatted.json", json_at(&world, "public/r/formatted.json").to_string());
    edit(&world, "public/r/edited.json", "px-2", "px-9");
    world.write("registry.json", manifest(&[entry("chip", CHIP_PATH)]));
    insta::assert_snapshot!(world.transcript("build"), @r"
    exit 0
    --- stdout
      ~ public/r/registry.json
      - public/r/formatted.json     its item is gone
      - public/r/gone.json          its item is gone
      - public/r/nested/gone.json   its item is gone

    Built 1 item into public/r in [TIME]
    --- stderr
    warning: the registry no longer has the item of `public/r/edited.json`, which was edited and so stays
    ");
    assert!(world.exists("public/r/by-hand.json") && world.exists("public/r/edited.json"));
    world.ok("undo");
    world.ok("build");
    assert!(!world.exists("public/r/gone.json"));
}

#[test]
fn nothing_of_the_users_is_lost_to_a_built_file() {
    let world = author();
    world.write("public/r/chip.json", "{ \"mine\": true }");
    let refusals = [
        world.refusal("build", "file_modified"),
        world.refusal("build --output .", "invalid_input"),
    ];
    insta::assert_snapshot!(refusals.concat(), @r"
    exit 1
    --- stdout
    --- stderr
    error: `public/r/chip.json` is in the way, and is no built item
      hint: nothing was changed; move it, or choose another folder with `--output`
    exit 1
    --- stdout
    --- stderr
    error: the build would replace its own source `registry.json`
      hint: nothing was changed; choose another folder with `--output`
    ");
    world.remove("public/r/chip.json");
    world.ok("build");
    edit(&world, "public/r/chip.json", "px-2", "px-9");
    insta::assert_snapshot!(world.transcript("build"), @r"
    exit 0
    --- stdout
      ~ public/r/chip.json

    Added what the items need (1 item):
      card   @acme/chip

    Built 2 items into public/r in [TIME]
    --- stderr
    warning: this replaces what no `wensity build` wrote in `public/r/chip.json`; `wensity undo` brings it back
    ");
    world.ok("undo");
    assert!(world.read("public/r/chip.json").contains("px-9"));
}

#[test]
fn the_registry_and_the_output_may_be_elsewhere() {
    let world = author();
    world.write("config/items.json", world.read("registry.json"));
    world.ok("build config/items.json --output ../site/r");
    let files = std::fs::read_dir(world.root.join("site/r")).unwrap().count();
    assert_eq!(files, 4, "the items, the index and the ledger");

    let bare = World::empty();
    bare.write("kit/chip.tsx", CHIP);
    bare.write("kit/registry.json", manifest(&[entry("chip", "chip.tsx")]));
    bare.ok("build kit");
    assert_eq!(json_at(&bare, "public/r/chip.json")["files"][0]["content"], CHIP);
}

#[test]
fn a_built_registry_installs_under_any_namespace_and_by_its_url() {
    let author = author();
    edit(&author, "registry.json", "\"acme\"", "\"Design Kit\"");
    author.ok("build");
    let world = World::shadcn();
    let server = world.other_registry("@team");
    for name in ["card", "chip", "registry"] {
        server.json(&format!("/{name}.json"), &json_at(&author, &format!("public/r/{name}.json")));
    }
    assert_eq!(world.ok("add @team/card")["items"][1]["id"], "@team/chip");

    let other = World::shadcn();
    let listed = other.ok(&format!("list {}/registry.json", server.origin));
    other.ok(&format!("add {}", listed["results"][1]["id"].as_str().unwrap()));
    assert_eq!(other.read(CHIP_PATH), CHIP);
}
