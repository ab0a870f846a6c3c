//! Which text becomes the base.

use serde_json::json;

use super::{CHIP_FILE, SOURCE, chip, set_history, upstream, version, version_in, world};
use crate::support::{Repository, World, ui_item};

#[test]
fn an_edited_file_gets_the_fixes_that_it_missed() {
    let world = world();
    let url = format!("file://{}", upstream(&world).path.display());
    world.write(CHIP_FILE, chip("rounded px-2").replace("bg-primary", "bg-mine"));
    let adopted = world.transcript(&format!("adopt --history {url}"));
    insta::assert_snapshot!(adopted, @r"
    exit 0
    --- stdout
      chip   acme of 2024-02-02, with 1 edit of yours

    Adopted 1: 1 edited, 1 behind. `wensity update` brings it up to date.
    --- stderr
    ");
    world.ok("update");
    assert_eq!(world.read(CHIP_FILE), chip("rounded px-4").replace("bg-primary", "bg-mine"));
}

#[test]
fn every_path_and_format_counts_from_the_day_it_reached_the_default_branch() {
    let world = world();
    let upstream = upstream(&world);
    upstream.git(&["switch", "-qc", "side"]);
    upstream.commit("2024-05-05", &[(SOURCE, &chip("rounded px-5"))]);
    upstream.commit("2024-05-06", &[(SOURCE, &chip("rounded px-6"))]);
    upstream.git(&["switch", "-q", "main"]);
    upstream.git(&["merge", "-q", "--no-ff", "--no-commit", "side"]);
    upstream.commit("2024-06-06", &[]);
    set_history(&world, "../upstream");
    for (classes, date) in [("px-1", "2024-01-01"), ("px-3", "2024-03-03"), ("px-6", "2024-06-06")]
    {
        world.write(CHIP_FILE, chip(&format!("rounded {classes}")));
        assert_eq!(version(&world, ""), date);
    }
    // A side branch's draft and a test's fixture were never sent to anyone.
    for classes in ["px-5", "px-9"] {
        world.write(CHIP_FILE, chip(&format!("rounded {classes}")));
        assert_eq!(world.ok("adopt --dry-run")["adoption"]["files"][0]["edits"], 1);
    }
}

#[test]
fn the_projects_own_history_settles_it() {
    let world = world();
    upstream(&world);
    set_history(&world, "../upstream");
    // The project is a folder of a larger repository.
    let own = Repository::init(&world, "");
    world.write("../.gitignore", "/*\n!/app\n");
    for classes in ["rounded px-1", "rounded px-2", "rounded px-3"] {
        own.git(&["update-ref", "-d", "HEAD"]);
        world.write(CHIP_FILE, chip(classes));
        let installed = version(&world, "");
        own.commit("2024-07-07", &[]);
        for padding in 10..35 {
            own.commit(
                "2024-08-08",
                &[(&format!("app/{CHIP_FILE}"), &chip(&format!("rounded px-{padding}")))],
            );
        }
        assert_eq!(version(&world, ""), installed);
    }
}

#[test]
fn an_edit_that_equals_an_older_version_is_still_an_edit() {
    let world = world();
    upstream(&world);
    set_history(&world, "../upstream");
    let own = Repository::init(&world, "app");
    for classes in ["rounded px-4", "rounded px-2"] {
        own.commit("2024-07-07", &[(CHIP_FILE, &chip(classes))]);
    }
    world.ok("adopt");
    world.ok("update");
    assert_eq!(world.read(CHIP_FILE), chip("rounded px-2"));
}

#[test]
fn a_commit_of_the_users_is_the_base_only_on_their_word() {
    let world = world();
    let own = Repository::init(&world, "app");
    own.commit("2024-07-07", &[(CHIP_FILE, &chip("rounded px-7"))]);
    own.git(&["tag", "installed"]);
    own.commit(
        "2024-08-08",
        &[(CHIP_FILE, &chip("rounded px-7").replace("bg-primary", "bg-mine"))],
    );
    assert_eq!(version(&world, ""), "unknown");

    for revision in ["nowhere", "--output=written", "^HEAD", "HEAD:package.json"] {
        world.fails(&format!("adopt --base={revision}"), "invalid_input");
    }
    assert_eq!(version_in(&world.ok("adopt --base HEAD")), "HEAD");
    assert_eq!(version_in(&world.ok("adopt @acme/chip --base installed")), "installed");
    world.ok("update");
    assert_eq!(world.read(CHIP_FILE), chip("rounded px-4").replace("bg-primary", "bg-mine"));
}

#[test]
fn a_plan_of_adopt_can_be_applied() {
    let world = world();
    upstream(&world);
    let plan = world.ok("adopt --dry-run --history ../upstream");
    let applied = world.ok(&format!("apply {}", plan["planToken"].as_str().unwrap()));
    assert_eq!(version_in(&applied), "2024-02-02");
    world.ok("update");
    assert_eq!(world.read(CHIP_FILE), chip("rounded px-4"));
}

fn serve_as_shadcn(world: &World, text: &str) {
    let index = json!({ "name": "shadcn", "items": [{ "name": "chip", "type": "registry:ui" }] });
    world.server.json("/shadcn/styles/new-york-v4/registry.json", &index);
    world.server.json("/shadcn/styles/new-york-v4/chip.json", &ui_item("chip", text));
}

#[test]
fn a_mirror_of_shadcn_has_a_history_only_when_the_project_names_one() {
    let world = world();
    upstream(&world);
    serve_as_shadcn(&world, &chip("rounded px-4"));
    // Were the default tried, it would lead here and nowhere else.
    let rewrite = format!(
        "[url \"{}/upstream\"]\ninsteadOf = https://github.com/shadcn-ui/ui.git\n",
        world.root.display()
    );
    world.write("../home/.gitconfig", rewrite);
    assert_eq!(version(&world, "chip"), "unknown");
    assert!(!world.exists("../home/.cache"));

    world.set_registry("@shadcn", json!({ "history": "https://github.com/shadcn-ui/ui.git" }));
    assert_eq!(version(&world, "chip"), "2024-02-02");
    assert_eq!(version(&world, "chip --no-history"), "unknown");
}

#[test]
fn a_given_history_is_not_taken_for_that_of_another_registry() {
    let world = world();
    upstream(&world);
    serve_as_shadcn(&world, &chip("border shadow"));
    let result = world.ok("adopt --history ../upstream");
    assert_eq!(result["adoption"]["files"][0]["item"], "@acme/chip");
    assert_eq!(version_in(&result), "2024-02-02");
}
