//! `wensity restore`.

use serde_json::json;

use super::{CHIP, CHIP_FILE, chip_with, edit, needing, sources, states, world};
use crate::support::World;

/// The `--json` run of a `restore`, which must succeed and ask no registry.
#[track_caller]
fn restore(world: &World, arguments: &str) {
    let requests = world.server.requests().len();
    world.ok(&format!("restore {arguments}"));
    assert_eq!(world.server.requests().len(), requests);
}

#[test]
fn a_deleted_file_comes_back_as_it_was_last_known() {
    let world = world();
    world.remove(CHIP_FILE);
    insta::assert_snapshot!(world.transcript(&format!("restore {CHIP_FILE}")), @r"
    exit 0
    --- stdout
      + src/components/ui/chip.tsx   as it was installed

    Restored 1 file in [TIME]
    --- stderr
    ");
    assert_eq!(world.read(CHIP_FILE), CHIP);

    // The update saw the edit, so that is known too.
    edit(&world, CHIP_FILE, "bg-muted", "bg-mine");
    world.publish(&chip_with("px-3"));
    world.ok("update");
    let merged = world.read(CHIP_FILE);
    world.remove(CHIP_FILE);
    restore(&world, CHIP_FILE);
    assert_eq!(world.read(CHIP_FILE), merged);
    assert_eq!(world.ok("outdated")["items"], json!([]));
}

#[test]
fn a_clone_without_history_restores_several_files_from_any_folder() {
    let mut world = world();
    world.publish(&needing("dot", &[]));
    world.ok("add @acme/dot");
    let before = sources(&world);
    for folder in [".wensity/local", "src/components/ui"] {
        std::fs::remove_dir_all(world.project.join(folder)).unwrap();
    }
    world.project = world.root.join("app/src/components");
    restore(&world, "ui/chip.tsx ./ui/dot.tsx");
    world.project = world.root.join("app");
    assert!(sources(&world) == before);
}

#[test]
fn a_replaced_file_comes_back_and_the_next_update_brings_the_change_again() {
    let edited = CHIP.replace("bg-muted", "bg-mine");
    for command in ["update", "update --overwrite", "add @acme/chip --overwrite"] {
        let world = world();
        world.write(CHIP_FILE, &edited);
        world.publish(&chip_with("px-3"));
        world.ok(command);
        restore(&world, CHIP_FILE);
        assert_eq!(world.read(CHIP_FILE), edited, "{command}");
        assert_eq!(world.ok("outdated")["items"][0]["id"], "@acme/chip", "{command}");
        assert_eq!(world.ok("update")["conflicts"], json!([]));
        assert_eq!(world.read(CHIP_FILE), edited.replace("px-2", "px-3"), "{command}");
    }
}

#[test]
fn an_edit_is_overwritten_only_by_force_and_even_then_can_be_had_back() {
    let world = world();
    world.publish(&chip_with("px-3"));
    world.ok("update");
    edit(&world, CHIP_FILE, "px-3", "px-mine");
    let edited = sources(&world);
    insta::assert_snapshot!(world.refusal(&format!("restore {CHIP_FILE}"), "file_modified"), @r"
    exit 1
    --- stdout
    --- stderr
    error: you edited `src/components/ui/chip.tsx`, and restoring it would lose that
      hint: nothing was changed; `--force` restores it anyway, and `wensity undo` takes that back
    ");
    restore(&world, &format!("{CHIP_FILE} --force --dry-run"));
    assert!(sources(&world) == edited);
    restore(&world, &format!("{CHIP_FILE} --force"));
    assert_eq!(world.read(CHIP_FILE), CHIP);
    world.ok("undo");
    assert!(sources(&world) == edited);
}

#[test]
fn from_names_an_older_change() {
    let world = world();
    for padding in ["px-3", "px-4", "px-5"] {
        world.publish(&chip_with(padding));
        world.ok("update");
    }
    let log = world.run("log").stdout;
    let second_update = log.lines().nth(1).unwrap().split(' ').next().unwrap();
    restore(&world, &format!("{CHIP_FILE} --from {second_update}"));
    assert_eq!(world.read(CHIP_FILE), CHIP.replace("px-2", "px-3"));
    assert_eq!(states(&world), json!({ "@acme/chip": "clean" }));
    world.ok("update");
    assert_eq!(world.read(CHIP_FILE), CHIP.replace("px-2", "px-5"));
}

#[test]
fn a_dropped_edit_outlives_the_twenty_changes_of_the_history() {
    let world = world();
    let [dot, own] = ["dot", "own"].map(|name| format!("src/components/ui/{name}.tsx"));
    ["dot", "own", "filler"].into_iter().for_each(|name| world.publish(&needing(name, &[])));
    world.ok("add @acme/dot");
    edit(&world, CHIP_FILE, "bg-muted", "bg-mine");
    edit(&world, &dot, "name", "mine");
    world.write(&own, b"\xff\xfe mine, and not text\r\n");
    let read_all = || [CHIP_FILE, &dot, &own].map(|path| world.tree().remove(path).flatten());
    let edited = read_all();
    world.ok("remove chip --force");
    world.ok("update dot --overwrite");
    world.ok("add @acme/own --overwrite");
    for _ in 0..11 {
        world.ok("add @acme/filler");
        world.ok("remove filler");
    }
    // The `cn` helper that the chip imports went with it.
    world.run(&format!("restore {CHIP_FILE} {dot} {own}")).exits(3);
    assert_eq!(read_all(), edited);
}

#[test]
fn what_cannot_be_restored_is_named_and_nothing_else_is_written() {
    let world = world();
    world.remove(CHIP_FILE);
    let before = world.tree();
    insta::assert_snapshot!(world.transcripts(&[
        "restore src/components/ui/chip.tsx src/never.tsx",
        "restore src/components/ui/chip.tsx --from 99",
        "restore vite.config.ts",
        "restore ../outside.tsx",
    ]), @r"
    $ restore src/components/ui/chip.tsx src/never.tsx
    exit 1
    --- stdout
    --- stderr
    error: wensity has no copy of `src/never.tsx`
      hint: only installed files, and those that a change replaced, can be restored; git may have it
    $ restore src/components/ui/chip.tsx --from 99
    exit 1
    --- stdout
    --- stderr
    error: change 99 did not replace `src/components/ui/chip.tsx`, or has been undone
      hint: `wensity log` lists the changes, with their numbers
    $ restore vite.config.ts
    exit 1
    --- stdout
    --- stderr
    error: wensity has no copy of `vite.config.ts`
      hint: only installed files, and those that a change replaced, can be restored; git may have it
    $ restore ../outside.tsx
    exit 1
    --- stdout
    --- stderr
    error: refusing to write `../outside.tsx`: it leaves the project
      hint: nothing was changed; name a path in the project's source
    ");
    assert!(world.tree() == before);
}
