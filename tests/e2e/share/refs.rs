//! Addresses on GitHub, and what a branch, a tag and a commit each mean.

use serde_json::{Value, json};

use super::{CHIP, CHIP_PATH, acme_ui, consumer, entry, manifest, recorded};
use crate::support::{Repository, ui_item};

#[test]
fn a_branch_is_followed_and_a_commit_stays() {
    let world = consumer();
    let repository = acme_ui(&world);
    let first = repository.git(&["rev-parse", "HEAD"]);
    world.ok(&format!("add acme/ui/chip#{first}"));
    repository.git(&["checkout", "-q", "-b", "release/next"]);
    repository.commit("2026-01-02", &[(CHIP_PATH, &CHIP.replace("px-2", "px-3"))]);
    world.ok("update");
    assert_eq!(world.read(CHIP_PATH), CHIP);

    world.ok("update acme/ui#release/next");
    repository.commit("2026-01-03", &[(CHIP_PATH, &CHIP.replace("px-2", "px-5"))]);
    repository.git(&["checkout", "-q", "main"]);
    world.ok("update");
    assert!(world.read(CHIP_PATH).contains("px-5"));

    world.ok("update acme/ui/chip#HEAD");
    assert_eq!(recorded(&world, "acme/ui/chip"), json!({ "commit": first }));
    world.ok("remove acme/ui/chip#main");
    assert!(!world.exists(CHIP_PATH));
}

#[test]
fn a_tag_that_is_moved_changes_nothing_until_it_is_named_again() {
    let world = consumer();
    let repository = acme_ui(&world);
    repository.git(&["tag", "v1"]);
    world.ok("add acme/ui/chip#v1");
    repository.commit("2026-01-02", &[(CHIP_PATH, &CHIP.replace("px-2", "px-3"))]);
    repository.git(&["tag", "-f", "v1"]);
    // As on a teammate's machine.
    std::fs::remove_dir_all(world.root.join("home/.cache")).unwrap();
    insta::assert_snapshot!(world.transcript("update"), @r"
    exit 0
    --- stdout
    Nothing to change
    --- stderr
    warning: the tag `v1` of `https://github.com/acme/ui.git` has been moved, and its items stay as they were installed; `wensity update acme/ui#v1` follows it
    ");
    assert_eq!(world.read(CHIP_PATH), CHIP);
    world.ok("update acme/ui#v1");
    assert!(world.read(CHIP_PATH).contains("px-3"));
}

#[test]
fn a_namespace_moves_with_the_ref_in_its_settings() {
    let world = consumer();
    let repository = acme_ui(&world);
    repository.git(&["tag", "v1"]);
    repository.commit("2026-01-02", &[(CHIP_PATH, &CHIP.replace("px-2", "px-3"))]);
    repository.git(&["tag", "v2"]);
    world.ok("registry add @team=acme/ui#v1");
    world.ok("add acme/ui/card");
    assert_eq!(recorded(&world, "@team/chip")["ref"], "v1");
    insta::assert_snapshot!(world.transcripts(&["outdated", "update chip#v2"]), @r"
    $ outdated
    exit 0
    --- stdout
    @team/card
      at v1   newer: v2
    @team/chip
      at v1   newer: v2

    A namespace stays at its tag until you change that in `registries`, and run `wensity update`
    --- stderr
    $ update chip#v2
    exit 1
    --- stdout
    --- stderr
    error: @team/chip takes no `#ref`, since it is not named `owner/repo/item`
      hint: a namespace has its ref in `registries`; `wensity registry add --overwrite` changes it
    ");
    world.ok("registry add @team=acme/ui#v2 --overwrite");
    world.ok("update");
    assert!(world.read(CHIP_PATH).contains("px-3"));
}

#[test]
fn a_dependency_on_github_has_its_own_ref_and_an_installed_item_keeps_its() {
    let world = consumer();
    let repository = acme_ui(&world);
    repository.git(&["tag", "v1"]);
    repository.commit("2026-01-02", &[(CHIP_PATH, &CHIP.replace("px-2", "px-3"))]);
    repository.git(&["tag", "v2"]);
    for (name, need) in [("old", "acme/ui/chip#v1"), ("new", "acme/ui/chip#v2")] {
        let mut item = ui_item(name, "export const value = 1\n");
        item["registryDependencies"] = json!([need]);
        world.publish(&item);
    }
    world.ok("add @acme/old @acme/new");
    assert_eq!(world.read(CHIP_PATH), CHIP);
    insta::assert_snapshot!(world.transcript("add @acme/new"), @r#"
    exit 0
    --- stdout
    Nothing to change

      import { value } from "@/components/ui/new"
    --- stderr
    warning: @acme/new asks for acme/ui/chip at `v2`, which stays at `v1`; `wensity update acme/ui/chip#v2` moves it
    "#);
    assert_eq!(recorded(&world, "acme/ui/chip")["ref"], "v1");
}

#[test]
fn what_is_missing_has_a_message_of_its_own() {
    let world = consumer();
    acme_ui(&world).git(&["tag", "v1.0.0"]);
    Repository::init(&world, "github/acme/empty.git");
    Repository::init(&world, "github/acme/plain.git").commit("2026-01-01", &[("README.md", "")]);
    let refusals = [
        ("add acme/nothing/chip", "unknown_registry"),
        ("add acme/ui/chip#v1.0.1", "unknown_registry"),
        ("add acme/ui/chip#abc1234", "unknown_registry"),
        ("add acme/ui/chip#0123456789012345678901234567890123456789", "unknown_registry"),
        ("add acme/ui/chips#v1.0.0", "unknown_item"),
        ("add acme/empty/chip", "registry_invalid"),
        ("add acme/plain/chip", "registry_invalid"),
        ("add acme/ui/chip#--all", "invalid_input"),
    ];
    insta::assert_snapshot!(refusals.map(|(command, code)| world.refusal(command, code)).concat(), @r"
    exit 1
    --- stdout
    --- stderr
    error: there is no git repository at `https://github.com/acme/nothing.git`
      hint: check the address; for a private one, run `gh auth setup-git`, or set `GH_TOKEN`
    exit 1
    --- stdout
    --- stderr
    error: `https://github.com/acme/ui.git` has no branch or tag `v1.0.1`
      hint: did you mean `v1.0.0`?
      hint: `git ls-remote https://github.com/acme/ui.git` lists them
    exit 1
    --- stdout
    --- stderr
    error: `https://github.com/acme/ui.git` has no branch or tag `abc1234`
      hint: a commit is named by all 40 characters of its hash
    exit 1
    --- stdout
    --- stderr
    error: `https://github.com/acme/ui.git` has no commit `0123456789012345678901234567890123456789`
      hint: check the hash, and that the commit has been pushed
    exit 1
    --- stdout
    --- stderr
    error: no item `chips` in acme/ui#v1.0.0
      hint: did you mean `acme/ui/chip#v1.0.0`?
    exit 1
    --- stdout
    --- stderr
    error: `https://github.com/acme/empty.git` has no commit on its default branch
      hint: push one, or name a branch after a `#`
    exit 1
    --- stdout
    --- stderr
    error: `https://github.com/acme/plain.git` has no `registry.json` at its root
      hint: its owner can write one with `wensity registry init`, and must commit it
    exit 1
    --- stdout
    --- stderr
    error: `#--all` does not name a branch, a tag or a commit
      hint: write it like `#main` or `#v1.2.0`, or give a commit's whole hash
    ");
    let path = world.root.join("bin");
    let failure = world
        .run_with(&[("PATH", path.to_str().unwrap())], "add acme/ui/chip")
        .fails_with("incompatible_project");
    assert_eq!(failure["error"]["hints"][0], "install git 2.30 or later");
}

#[test]
fn a_teams_default_registry_keeps_its_names_with_slashes() {
    let world = consumer();
    acme_ui(&world);
    world.write_json("wensity.json", &json!({ "defaultRegistry": "@acme" }));
    world.server.json("/acme/acme/ui/card.json", &ui_item("own-card", "export const Own = 1\n"));
    let added = world.ok("add acme/ui/card acme/ui/chip");
    let ids: Vec<&Value> =
        added["items"].as_array().unwrap().iter().map(|item| &item["id"]).collect();
    assert_eq!(ids, ["@acme/acme/ui/card", "acme/ui/chip"]);
}

#[test]
fn every_command_that_reads_takes_a_repository() {
    let world = consumer();
    let repository = acme_ui(&world);
    let nested = json!({ "items": [entry("forms/field", "field.tsx")] }).to_string();
    let mut top: Value = serde_json::from_str(&manifest(&[entry("chip", CHIP_PATH)])).unwrap();
    top["include"] = json!(["forms/registry.json"]);
    let files = [
        ("forms/registry.json", &*nested),
        ("forms/field.tsx", "export const Field = 1\n"),
        ("registry.json", &top.to_string()),
    ];
    repository.commit("2026-01-02", &files);
    repository.git(&["tag", "v2"]);
    let commands = [
        "search chip --registry acme/ui",
        "search acme/ui#v2 --query field",
        "search acme/ui",
        "view acme/ui/forms/field#v2",
        "info acme/ui/chip#v2",
        "registry validate acme/ui",
        "add --all acme/ui#v2",
        "list acme/ui",
        "status",
    ];
    insta::assert_snapshot!("reading_a_repository", world.transcripts(&commands));
}

#[test]
fn an_agent_reaches_a_repository_only_through_a_namespace() {
    let world = consumer();
    acme_ui(&world);
    let mut mcp = world.mcp();
    let plan = json!({ "items": ["acme/ui/card"] });
    assert_eq!(mcp.tool("wensity_plan_install", plan.clone())["error"]["code"], "invalid_input");
    let search = json!({ "registry": "acme/ui" });
    assert_eq!(mcp.tool("wensity_search", search)["error"]["code"], "invalid_input");
    world.ok("registry add @team=acme/ui");
    let planned = mcp.tool("wensity_plan_install", plan);
    mcp.call("wensity_install", json!({ "planToken": planned["planToken"] }));
    assert!(recorded(&world, "@team/chip")["commit"].is_string());
}

#[test]
fn a_damaged_clone_is_made_again() {
    let world = consumer();
    acme_ui(&world).git(&["tag", "v1"]);
    world.ok("add acme/ui/chip#v1");
    let files =
        walkdir::WalkDir::new(world.root.join("home/.cache")).into_iter().map(Result::unwrap);
    for file in files
        .filter(|it| it.file_type().is_file() && it.path().iter().any(|part| part == "objects"))
    {
        std::fs::remove_file(file.path()).unwrap();
    }
    world.ok("add acme/ui/card#v1");
}
