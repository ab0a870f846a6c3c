//! What `status --check` and `outdated --check` find, in one app and at a workspace's root.

use serde_json::{Value, json};

use super::git::{commit, git, init};
use super::{CHIP, CHIP_FILE, chip_with, edit, needing, workspace, world};
use crate::support::{World, ui_item};

#[track_caller]
fn assert_one_problem(world: &World) {
    let status = world.run("status --check --json").exits(1).json();
    let [problem] = status["problems"].as_array().unwrap().as_slice() else { panic!("{status:#}") };
    assert!(problem["message"].is_string() && problem["hint"].is_string(), "{problem:#}");
    assert_eq!(world.ok("status")["problems"], status["problems"]);
}

#[test]
fn outdated_fails_its_check_only_while_the_registry_is_ahead() {
    let world = world();
    edit(&world, CHIP_FILE, "bg-muted", "bg-mine");
    world.ok("outdated --check");
    let mut item = chip_with("px-3");
    world.publish(&item);
    insta::assert_snapshot!(world.transcript("outdated --check"), @r"
    exit 1
    --- stdout
    @acme/chip
      src/components/ui/chip.tsx   changed upstream

    `wensity diff --upstream` shows the changes, and `wensity update` merges them
    --- stderr
    ");
    world.publish(&needing("dot", &[]));
    for (field, value) in [
        ("cssVars", json!({ "light": { "gap": "1px" } })),
        ("registryDependencies", json!(["@acme/dot"])),
        ("dependencies", json!(["motion"])),
    ] {
        world.ok("update");
        world.ok("outdated --check");
        item[field] = value;
        world.publish(&item);
        assert_eq!(world.run("outdated --check --json").exits(1).json(), world.ok("outdated"));
    }
}

#[test]
fn markers_in_the_lockfile_are_a_problem_until_a_change_writes_it() {
    let world = world();
    init(&world);
    for (branch, padding) in [("ours", "px-3"), ("theirs", "px-4")] {
        git(&world, &format!("checkout -qb {branch} main")).exits(0);
        world.publish(&chip_with(padding));
        world.ok("update");
        commit(&world);
    }
    git(&world, "merge -q ours").exits(1);
    git(&world, &format!("checkout --ours {CHIP_FILE} .wensity")).exits(0);
    let commands = ["status --check", "update --no-install", "status --check"];
    insta::assert_snapshot!(world.transcripts(&commands), @r"
    $ status --check
    exit 1
    --- stdout
    clean       @acme/chip
    --- stderr
    warning: `wensity.lock` has git's conflict markers
      hint: `wensity update` writes it again with the items of both sides; then `git add` it
    warning: installed items need packages that are missing: clsx, tailwind-merge
      hint: run `npm install clsx tailwind-merge`
    $ update --no-install
    exit 0
    --- stdout
    Updated the record of what is installed in [TIME]
    --- stderr
    warning: `wensity.lock` had git's conflict markers, and now has the items of both sides; `git add` it and `.wensity/base`
    $ status --check
    exit 0
    --- stdout
    clean       @acme/chip
    --- stderr
    warning: installed items need packages that are missing: clsx, tailwind-merge
      hint: run `npm install clsx tailwind-merge`
    ");
    assert_eq!(world.ok("status --check")["problems"], json!([]));
    assert_eq!(world.read(CHIP_FILE), CHIP.replace("px-2", "px-4"));
}

#[test]
fn an_update_over_markers_exits_3_whether_or_not_there_is_more_to_bring() {
    let world = world();
    let with_tone = |tone: &str| ui_item("chip", &CHIP.replace("= \"plain\"", tone));
    edit(&world, CHIP_FILE, "= \"plain\"", "= \"loud\"");
    world.publish(&with_tone("= \"calm\""));
    world.run("update").exits(3);
    let marked = world.read(CHIP_FILE);
    for tone in ["= \"calm\"", "= \"quiet\""] {
        world.publish(&with_tone(tone));
        assert_eq!(world.run("update --json").exits(3).json()["conflicts"][0]["path"], CHIP_FILE);
        assert_eq!(world.read(CHIP_FILE), marked);
    }
}

#[test]
fn a_lost_or_damaged_base_is_named_and_had_again_from_the_registry() {
    for damage in [None, Some("not gzip")] {
        let world = world();
        edit(&world, CHIP_FILE, "bg-muted", "bg-mine");
        for (path, bytes) in world.tree() {
            if path.starts_with(".wensity/base/") && bytes.is_some() {
                match damage {
                    None => world.remove(&path),
                    Some(text) => world.write(&path, text),
                }
            }
        }
        assert_one_problem(&world);
        insta::allow_duplicates! {
            insta::assert_snapshot!(world.transcript("status --check"), @r"
            exit 1
            --- stdout
            modified    @acme/chip
              modified    src/components/ui/chip.tsx
            --- stderr
            warning: `.wensity/base` lacks its copy of `src/components/ui/chip.tsx` as installed, which an update needs to keep your edits
              hint: whoever installed or updated it can `git add .wensity/base`; `wensity update` also gets it again, unless the registry has changed a file that you edited
            warning: installed items need packages that are missing: clsx, tailwind-merge
              hint: run `npm install clsx tailwind-merge`
            ");
        }
        world.ok("update");
        world.ok("status --check");
        world.publish(&chip_with("px-3"));
        world.ok("update");
        let merged = CHIP.replace("px-2", "px-3").replace("bg-muted", "bg-mine");
        assert_eq!(world.read(CHIP_FILE), merged);
    }
}

/// `apps/web` has `chip` and `dot`, `apps/docs` has `dot`, and `apps/bare` has nothing.
fn three_apps() -> World {
    let world = workspace(&["apps/web", "apps/docs", "apps/bare"]);
    world.publish(&chip_with("px-2"));
    world.publish(&needing("dot", &[]));
    world.ok("add @acme/chip @acme/dot --cwd apps/web");
    world.ok("add @acme/dot --cwd apps/docs");
    world
}

fn projects_and_ids(result: &Value) -> Value {
    let items = result["items"].as_array().unwrap();
    items.iter().map(|item| json!([item["project"], item["id"]])).collect()
}

#[test]
fn the_root_of_a_workspace_reports_every_member() {
    let world = three_apps();
    assert_eq!(
        projects_and_ids(&world.ok("status --check")),
        json!([["apps/docs", "@acme/dot"], ["apps/web", "@acme/chip"], ["apps/web", "@acme/dot"]])
    );
    world.ok("outdated --check");
    world.publish(&chip_with("px-3"));
    world.remove("apps/docs/src/components/ui/dot.tsx");
    assert_eq!(projects_and_ids(&world.ok("outdated")), json!([["apps/web", "@acme/chip"]]));
    insta::assert_snapshot!(world.transcripts(&["status --check", "outdated --check"]), @r"
    $ status --check
    exit 1
    --- stdout
    In apps/docs
    missing     @acme/dot
      missing     apps/docs/src/components/ui/dot.tsx

    In apps/web
    clean       @acme/chip
    clean       @acme/dot
    --- stderr
    warning: installed items need packages that are missing: clsx, tailwind-merge
      hint: run `(cd apps/web && npm install clsx tailwind-merge)`
    $ outdated --check
    exit 1
    --- stdout
    In apps/web
    @acme/chip
      apps/web/src/components/ui/chip.tsx   changed upstream

    `wensity diff --upstream` shows the changes, and `wensity update` merges them
    --- stderr
    ");
    world.ok("status --check --cwd apps/web");
    world.ok("outdated --check --cwd apps/bare");
}

#[test]
fn a_record_without_its_folder_is_named_and_kept() {
    let world = three_apps();
    let away = world.root.join("away");
    std::fs::rename(world.project.join("apps/web"), &away).unwrap();
    assert_one_problem(&world);
    insta::assert_snapshot!(world.transcripts(&["status --check", "outdated"]), @r"
    $ status --check
    exit 1
    --- stdout
    In apps/docs
    clean       @acme/dot
    --- stderr
    warning: `wensity.lock` has 2 items in `apps/web`, and there is no such project
      hint: if the app is gone for good, `wensity remove --unused` at the workspace's root drops its record
    $ outdated
    exit 0
    --- stdout
    What could be checked is up to date
    --- stderr
    warning: `wensity.lock` has 2 items in `apps/web`, and there is no such project
    ");

    world.ok("remove dot --cwd apps/docs");
    std::fs::rename(&away, world.project.join("apps/web")).unwrap();
    assert_eq!(world.ok("status --check")["items"].as_array().unwrap().len(), 2);
}
