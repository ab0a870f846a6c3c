//! What git does to the records.

use serde_json::json;

use super::git::{commit, git, init};
use super::{CHIP, CHIP_FILE, chip_with, edit, needing, states, world};
use crate::support::{World, ui_item};

#[test]
fn a_fresh_clone_updates_with_edits_kept_whatever_its_line_ends() {
    let mut world = world();
    edit(&world, CHIP_FILE, "bg-muted", "bg-mine");
    init(&world);
    world.publish(&ui_item("chip", &CHIP.replace("px-2", "px-3")));
    let merged = CHIP.replace("px-2", "px-3").replace("bg-muted", "bg-mine");
    for (autocrlf, expected) in [("false", merged.clone()), ("true", merged.replace('\n', "\r\n"))]
    {
        git(&world, &format!("clone -q -c core.autocrlf={autocrlf} ../app ../{autocrlf}")).exits(0);
        world.project = world.root.join(autocrlf);
        assert!(!world.exists(".wensity/local"));
        world.ok("update");
        assert_eq!(world.read(CHIP_FILE), expected);
    }
}

#[test]
fn branches_that_added_different_items_merge_even_with_markers_in_the_lockfile() {
    let world = world();
    let names = ["a", "b", "d", "e", "y", "z"];
    for (position, name) in names.into_iter().enumerate() {
        let mut item = needing(name, &names[..position % 3 / 2]);
        item["dependencies"] = json!(["motion"][..position % 2]);
        world.publish(&item);
    }
    init(&world);
    let (mut random, mut with_markers) = (fastrand::Rng::with_seed(1), 0);
    for round in 0..10 {
        let mut expected = json!({ "@acme/chip": "clean" });
        for side in ["ours", "theirs"] {
            git(&world, &format!("checkout -qf -b {side}{round} main")).exits(0);
            let chosen: Vec<String> = random
                .choose_multiple(names, 1 + round % 3)
                .iter()
                .map(|name| format!("@acme/{name}"))
                .collect();
            world.ok(&format!("add --no-install {}", chosen.join(" ")));
            expected.as_object_mut().unwrap().extend(states(&world).as_object().unwrap().clone());
            commit(&world);
        }
        git(
            &world,
            &format!(
                "-c merge.conflictStyle={} merge -q ours{round}",
                ["merge", "diff3", "zdiff3"][round % 3]
            ),
        );
        with_markers += usize::from(world.read("wensity.lock").contains("<<<<<<<"));
        assert_eq!(states(&world), expected, "{}", world.read("wensity.lock"));
        world.ok("update --no-install");
        assert!(!world.read("wensity.lock").contains("<<<<<<<"));
        assert_eq!(states(&world), expected);
    }
    assert!(with_markers > 0);
}

/// `@acme/chip` is committed with an edit, and has then been updated to `px-3`.
fn updated_since_the_commit() -> World {
    let world = world();
    edit(&world, CHIP_FILE, "bg-muted", "bg-mine");
    init(&world);
    world.publish(&chip_with("px-3"));
    world.ok("update");
    world
}

#[track_caller]
fn assert_merges_again(world: &World) {
    assert_eq!(world.ok("status --check")["problems"], json!([]));
    world.publish(&chip_with("px-4"));
    assert_eq!(world.ok("update")["conflicts"], json!([]));
    assert_eq!(world.read(CHIP_FILE), CHIP.replace("px-2", "px-4").replace("bg-muted", "bg-mine"));
}

#[test]
fn a_base_survives_a_stash_whatever_runs_meanwhile() {
    for stash in ["stash -q", "stash -q --include-untracked"] {
        for meanwhile in [&["add @acme/dot"][..], &["add @acme/dot", "remove dot"], &["status"]] {
            let world = updated_since_the_commit();
            world.publish(&needing("dot", &[]));
            git(&world, stash).exits(0);
            meanwhile.iter().for_each(|command| drop(world.ok(command)));
            commit(&world);
            git(&world, "stash pop -q").exits(0);
            assert_merges_again(&world);
        }
    }
}

#[test]
fn the_committed_base_still_merges_while_an_update_is_stashed() {
    let world = updated_since_the_commit();
    git(&world, "stash -q").exits(0);
    assert_merges_again(&world);
}

#[test]
fn an_update_touches_only_tracked_files_so_commit_all_is_enough_for_a_clone() {
    let mut world = updated_since_the_commit();
    insta::assert_snapshot!(git(&world, "status --porcelain").stdout, @r"
    M .wensity/base/chip.tsx.660de2828f8b.gz
    M src/components/ui/chip.tsx
    M wensity.lock
    ");
    git(&world, "commit -qam update").exits(0);
    git(&world, "clone -q . ../clone").exits(0);
    world.project = world.root.join("clone");
    assert_merges_again(&world);
}

#[test]
fn bases_are_marked_as_generated_and_nothing_of_the_users_is() {
    let world = world();
    init(&world);
    let tracked = git(&world, "ls-files").stdout;
    assert!(tracked.lines().any(|path| path.starts_with(".wensity/base/")), "{tracked}");
    for path in tracked.lines().filter(|path| !path.starts_with(".wensity/.git")) {
        let answer = git(&world, &format!("check-attr linguist-generated {path}")).stdout;
        let is_generated = answer.ends_with(": set\n") || answer.ends_with(": true\n");
        assert_eq!(is_generated, path.starts_with(".wensity/base/"), "{answer}");
    }
}

/// Of all pairs of twelve branches that each add one item to `installed` others, the percentage that git cannot merge.
fn conflict_percentage(installed: usize) -> usize {
    const BRANCHES: usize = 12;
    let world = World::shadcn();
    let mut random = fastrand::Rng::with_seed(installed as u64);
    let mut publish_one = || {
        let name: String = (0..6).map(|_| random.lowercase()).collect();
        let mut item = needing(&name, &[]);
        item["dependencies"] = json!(["motion"]);
        world.publish(&item);
        format!("@acme/{name}")
    };
    let first: Vec<String> = (0..installed).map(|_| publish_one()).collect();
    world.ok(&format!("add --no-install {}", first.join(" ")));
    init(&world);
    for branch in 0..BRANCHES {
        git(&world, &format!("checkout -qb add{branch} main")).exits(0);
        world.ok(&format!("add --no-install {}", publish_one()));
        commit(&world);
    }
    let mut conflicts = 0;
    for ours in 0..BRANCHES {
        for theirs in 0..ours {
            git(&world, &format!("checkout -qf --detach add{ours}")).exits(0);
            if git(&world, &format!("merge -q --no-edit add{theirs}")).status == Some(0) {
                assert_eq!(states(&world).as_object().unwrap().len(), installed + 2);
            } else {
                conflicts += 1;
            }
        }
    }
    let pairs = BRANCHES * (BRANCHES - 1) / 2;
    eprintln!("with {installed} installed, {conflicts} of {pairs} pairs of branches conflict");
    conflicts * 100 / pairs
}

#[test]
fn two_branches_that_each_add_an_item_rarely_conflict() {
    let percentages = [1, 5, 40].map(conflict_percentage);
    assert!(percentages.iter().all(|percentage| *percentage <= 15), "{percentages:?}");
}
