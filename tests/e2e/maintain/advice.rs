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
    assert_snapshot!(world.transcripts(&commands), @r#"
    $ status --check
    exit 0
    --- stdout
    No items are installed
    --- stderr
    warning: `src/components/ui` has 2 components that wensity does not track: `button`, `rating`
      hint: `wensity adopt` records those that came from a registry, so that they get its fixes
    $ update
    exit 0
    --- stdout
    Nothing to change
    --- stderr
    warning: `src/components/ui` has 2 components that wensity does not track: `button`, `rating`; `wensity adopt` records those that came from a registry, so that they get its fixes
    $ add @acme/one
    exit 0
    --- stdout
      + src/components/ui/one.tsx

    Added @acme/one in [TIME]

      import { mine } from "@/components/ui/one"
    --- stderr
    warning: `src/components/ui` has 1 component that wensity does not track: `button`; `wensity adopt` records those that came from a registry, so that they get its fixes
    $ add @acme/two
    exit 0
    --- stdout
      + src/components/ui/two.tsx

    Added @acme/two in [TIME]

      import { mine } from "@/components/ui/two"
    --- stderr
    "#);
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
    assert_snapshot!(world.transcripts(&["status", "update"]), @"
    $ status
    exit 0
    --- stdout
    clean       @acme/chip
    --- stderr
    $ update
    exit 0
    --- stdout
      + src/lib/utils.ts   the `cn` helper
      $ npm install clsx tailwind-merge

    Updated @acme/chip in [TIME]
    --- stderr
    ");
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
    assert_snapshot!(world.transcripts(&commands), @r#"
    $ status
    exit 0
    --- stdout
    unknown     @acme/chip
      unknown     src/components/ui/chip.tsx   of unknown version
    --- stderr
    warning: `src/components/ui/chip.tsx` is of unknown version, so fixes from before its adoption will not arrive
      hint: to get them, run `wensity adopt --history URL` with the registry's git repository, then `wensity update`
    $ diff --summary
    exit 0
    --- stdout
    src/components/ui/chip.tsx
      tones: changed
    --- stderr
    warning: `src/components/ui/chip.tsx` is of unknown version, so fixes from before its adoption will not arrive, and show here like edits of yours; to get them, run `wensity adopt --history URL` with the registry's git repository, then `wensity update`
    $ outdated --check
    exit 0
    --- stdout
    @acme/chip
      src/components/ui/chip.tsx   of unknown version

    Where `wensity diff ITEM` shows no edit of yours, `wensity update ITEM --overwrite` takes the registry's version
    --- stderr
    warning: `src/components/ui/chip.tsx` is of unknown version, so fixes from before its adoption will not arrive
      hint: to get them, run `wensity adopt --history URL` with the registry's git repository, then `wensity update`
    $ update
    exit 0
    --- stdout
      + src/lib/utils.ts   the `cn` helper
      $ npm install clsx tailwind-merge

    Updated @acme/chip in [TIME]
    --- stderr
    warning: `src/components/ui/chip.tsx` is of unknown version, so fixes from before its adoption will not arrive; to get them, run `wensity adopt --history URL` with the registry's git repository, then `wensity update`
    $ add @acme/chip
    exit 0
    --- stdout
      = src/components/ui/chip.tsx   kept: it is of unknown version, and differs from the registry's

    Nothing to change

      import { Chip } from "@/components/ui/chip"
    --- stderr
    "#);
    world.publish(&chip_with("px-3"));
    assert_snapshot!(world.transcripts(&["update", "update chip --overwrite", "status"]), @"
    $ update
    exit 0
    --- stdout
      ~ src/components/ui/chip.tsx   of unknown version; its differences kept
          Chip: -px-2 +px-3

    Updated @acme/chip in [TIME]
    --- stderr
    warning: `src/components/ui/chip.tsx` is of unknown version, so fixes from before its adoption will not arrive; to get them, run `wensity adopt --history URL` with the registry's git repository, then `wensity update`
    $ update chip --overwrite
    exit 0
    --- stdout
      ~ src/components/ui/chip.tsx
          tones: changed

    Updated @acme/chip in [TIME]
    --- stderr
    $ status
    exit 0
    --- stdout
    clean       @acme/chip
    --- stderr
    warning: installed items need packages that are missing: clsx, tailwind-merge
      hint: run `npm install clsx tailwind-merge`
    ");
}

#[test]
fn an_edit_after_adopting_a_known_version_is_an_edit() {
    let world = World::shadcn();
    world.publish(&ui_item("chip", CHIP));
    world.write(CHIP_FILE, CHIP);
    world.ok("adopt @acme/chip");
    edit(&world, CHIP_FILE, "bg-muted", "bg-accent");
    assert_snapshot!(world.transcripts(&["status", "outdated"]), @"
    $ status
    exit 0
    --- stdout
    modified    @acme/chip
      modified    src/components/ui/chip.tsx
    --- stderr
    $ outdated
    exit 0
    --- stdout
    Everything is up to date
    --- stderr
    ");
}

#[test]
fn an_old_style_is_named_with_a_way_out_that_works() {
    let world = World::shadcn();
    world.server.json("/shadcn/styles/default/chip.json", &chip_with("px-2"));
    world.server.json("/shadcn/styles/new-york-v4/chip.json", &chip_with("px-3"));
    edit(&world, "components.json", "new-york", "default");
    world.write(CHIP_FILE, CHIP);
    let commands = ["adopt @shadcn/chip", "outdated --check", "update"];
    assert_snapshot!(world.transcripts(&commands), @r"
    $ adopt @shadcn/chip
    exit 0
    --- stdout
      chip   shadcn of today, not edited

    Adopted 1: 1 not edited.
    --- stderr
    warning: shadcn has deprecated the `default` style, which gets few of its fixes; to get them all, and a new look, run `wensity migrate style new-york`
    $ outdated --check
    exit 0
    --- stdout
    Everything is up to date
    --- stderr
    warning: shadcn has deprecated the `default` style, which gets few of its fixes
      hint: to get them all, and a new look, run `wensity migrate style new-york`
    $ update
    exit 0
    --- stdout
      + src/lib/utils.ts   the `cn` helper
      $ npm install clsx tailwind-merge

    Updated @shadcn/chip in [TIME]
    --- stderr
    warning: shadcn has deprecated the `default` style, which gets few of its fixes; to get them all, and a new look, run `wensity migrate style new-york`
    ");

    assert_eq!(world.ok("migrate style new-york")["warnings"], json!([]));
    assert_eq!(world.read(CHIP_FILE), CHIP.replace("px-2", "px-3"));
    assert_eq!(doctor_check(&world, "style"), None);

    edit(&world, "package.json", "^4.1.0", "^3.4.0");
    world.write("src/index.css", "@tailwind utilities;\n");
    assert_snapshot!(doctor_check(&world, "style").unwrap(), @r#"{"id":"style","level":"warn","message":"shadcn's `new-york` style for Tailwind v3 is its legacy version, which gets few of its fixes"}"#);
}
