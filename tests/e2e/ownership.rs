//! Owners, modes and hard links. Run as root, these tests work in another user's project; otherwise in their own.

use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};
use std::os::unix::process::CommandExt;

use nix::unistd::{getegid, geteuid};
use serde_json::json;

use crate::support::{Run, World, ui_item};

const NOBODY: u32 = 65_534;
const ADD: &str = "add @acme/keyed --no-install";
const FILE: &str = "src/components/ui/keyed.tsx";

#[derive(Debug, Clone, Copy, PartialEq)]
struct Owner {
    user: u32,
    group: u32,
}

fn project_owner() -> Owner {
    match geteuid().is_root() {
        true => Owner { user: NOBODY, group: NOBODY },
        false => Owner { user: geteuid().as_raw(), group: getegid().as_raw() },
    }
}

fn owner_of(world: &World, path: &str) -> Owner {
    let file = world.project.join(path).metadata().unwrap();
    Owner { user: file.uid(), group: file.gid() }
}

fn mode_of(world: &World, path: &str) -> u32 {
    world.project.join(path).metadata().unwrap().mode() & 0o777
}

fn set_mode(world: &World, path: &str, mode: u32) {
    fs::set_permissions(world.project.join(path), Permissions::from_mode(mode)).unwrap();
}

/// The owner's project, with a private `.env`, and an item that adds a key to it.
fn world() -> World {
    let world = World::shadcn();
    world.write(".env", "SECRET=mine\n");
    set_mode(&world, ".env", 0o600);
    let mut item = ui_item("keyed", "export {}\n");
    item["envVars"] = json!({ "ACME_KEY": "" });
    world.publish(&item);
    let Owner { user, group } = project_owner();
    for entry in walkdir::WalkDir::new(&world.project) {
        chown(entry.unwrap().path(), Some(user), Some(group)).unwrap();
    }
    world
}

#[track_caller]
fn assert_all_is_the_owners(world: &World) {
    let mut strays = world.tree();
    strays.retain(|path, _| owner_of(world, path) != project_owner());
    assert_eq!(strays.into_keys().collect::<Vec<_>>(), [""; 0]);
    assert_eq!(mode_of(world, ".env"), 0o600);
}

#[test]
fn add_and_undo_leave_every_file_and_folder_to_the_projects_owner() {
    let world = world();
    world.ok(ADD);
    assert!(world.read(".env").contains("ACME_KEY") && world.exists(FILE));
    assert_all_is_the_owners(&world);
    world.ok("undo");
    assert_eq!(world.read(".env"), "SECRET=mine\n");
    assert_all_is_the_owners(&world);

    world.ok("init --template vite --no-install --cwd new/app");
    assert!(world.exists("new/app/package.json"));
    assert_all_is_the_owners(&world);
}

#[test]
fn the_hubs_history_is_the_owners_too() {
    let world = world();
    world.ok("register --project shop");
    crate::hub::report_an_issue(&world, "shop");
    world.ok("hub stop");
    assert!(world.exists(".wensity/local/hub/.gitignore"));
    assert_all_is_the_owners(&world);
}

/// A project whose `add` was killed just after it had replaced `.env`.
fn interrupted_world() -> World {
    let killed_at = |step: usize| {
        let world = world();
        world.run_with(&[("WENSITY_TEST_FAULT", &format!("kill:{step}"))], ADD).exits(1);
        world
    };
    (10..).step_by(3).map(killed_at).find(|world| world.read(".env").contains("ACME_KEY")).unwrap()
}

#[test]
fn recovery_keeps_owners_and_the_owner_can_run_it() {
    for end in ["--rollback", "--finish"] {
        let world = interrupted_world();
        assert_all_is_the_owners(&world);
        // Without the staged files, recovery has to write new ones from the journal.
        world.tree().keys().filter(|path| path.ends_with(".swap")).for_each(|it| world.remove(it));
        world.ok(&format!("recover {end}"));
        assert_eq!(world.exists(FILE), end == "--finish");
        assert_all_is_the_owners(&world);
    }

    let world = interrupted_world();
    // The owner may be unable to reach the build folder.
    let binaries = [env!("CARGO_BIN_EXE_wensity"), env!("CARGO_BIN_EXE_wensityd")];
    Run::of(world.program("cp").args(binaries).arg("../bin")).exits(0);
    set_mode(&world, "..", 0o755);
    let mut recover = world.program(world.root.join("bin/wensity"));
    recover.uid(project_owner().user).gid(project_owner().group);
    Run::of(recover.args(["recover", "--rollback", "--no-daemon"])).exits(0);
    assert_eq!(world.read(".env"), "SECRET=mine\n");
}

#[test]
fn a_file_that_is_kept_from_the_owner_stays_so_and_so_do_its_copies() {
    let world = world();
    let writer = Owner { user: geteuid().as_raw(), group: getegid().as_raw() };
    chown(world.project.join(".env"), Some(writer.user), Some(writer.group)).unwrap();
    world.ok(ADD);
    let history = world.tree().into_keys().find(|path| path.ends_with("/1.gz")).unwrap();
    for path in [".env", &history] {
        assert_eq!((owner_of(&world, path), mode_of(&world, path)), (writer, 0o600), "{path}");
    }
}

#[test]
fn undo_brings_a_deleted_file_back_with_its_mode() {
    for mode in [0o755, 0o600] {
        let world = world();
        world.ok(ADD);
        set_mode(&world, FILE, mode);
        world.ok("remove @acme/keyed");
        assert!(!world.exists(FILE));
        world.ok("undo");
        assert_eq!(mode_of(&world, FILE), mode);
        assert_all_is_the_owners(&world);
    }
}

#[test]
fn a_hard_link_that_a_change_breaks_is_reported() {
    let world = world();
    fs::hard_link(world.project.join(".env"), world.root.join("shared.env")).unwrap();
    let warnings = json!([
        "this change breaks the hard link of `.env`: the other names keep the old content; link them again with `ln -f`, or use a symlink"
    ]);
    let plan = world.ok(&format!("{ADD} --dry-run"));
    assert_eq!(plan["warnings"], warnings);
    let applied = world.ok(&format!("apply {}", plan["planToken"].as_str().unwrap()));
    assert_eq!(applied["warnings"], warnings);
    assert_eq!(world.read("../shared.env"), "SECRET=mine\n");
    assert_eq!(world.ok("undo")["warnings"], json!([]));
}
