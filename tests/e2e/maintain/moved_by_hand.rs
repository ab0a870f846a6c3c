//! Files and folders that were moved without wensity.

use serde_json::{Value, json};

use super::{CHIP, CHIP_FILE, chip_with, edit, needing, rename, states, workspace, world};
use crate::support::{World, ui_item};

/// What `status` says of the file at `path`.
#[track_caller]
fn file_status(world: &World, path: &str) -> Value {
    let status = world.ok("status --check");
    let items = status["items"].as_array().unwrap().iter();
    let mut files = items.flat_map(|item| item["files"].as_array().unwrap());
    files.find(|file| file["path"] == path).unwrap_or_else(|| panic!("{status:#}")).clone()
}

#[test]
fn a_file_is_found_by_its_content_and_updated_where_it_is() {
    let edited = CHIP.replace("bg-muted", "bg-mine");
    let reformatted = CHIP.replace('"', "'").replace('\n', "\r\n");
    for path in ["src/components/ui/pill.tsx", "src/kit/chip.tsx", "src/features/tags/Tag.tsx"] {
        for (text, state) in [(CHIP, "clean"), (&edited, "modified"), (&reformatted, "clean")] {
            let world = world();
            world.remove(CHIP_FILE);
            world.write(path, text);
            let expected = json!({ "path": path, "state": state, "movedFrom": CHIP_FILE });
            assert_eq!(file_status(&world, path), expected);
            world.publish(&chip_with("px-3"));
            assert_eq!(world.ok("update")["conflicts"], json!([]));
            assert_eq!(world.read(path), text.replace("px-2", "px-3"));
            assert!(!world.exists(CHIP_FILE));
            assert_eq!(file_status(&world, path)["movedFrom"], Value::Null);
        }
    }
}

#[test]
fn every_command_follows_the_file() {
    let world = world();
    edit(&world, CHIP_FILE, "bg-muted", "bg-mine");
    rename(&world, CHIP_FILE, "src/pill.tsx");
    world.publish(&chip_with("px-3"));
    let commands = ["status", "diff", "outdated", "remove chip", "update --no-install"];
    insta::assert_snapshot!(world.transcripts(&commands), @r#"
    $ status
    exit 0
    --- stdout
    modified    @acme/chip
      modified    src/pill.tsx   moved from src/components/ui/chip.tsx
    --- stderr
    warning: installed items need packages that are missing: clsx, tailwind-merge
      hint: run `npm install clsx tailwind-merge`
    $ diff
    exit 0
    --- stdout
    --- a/src/pill.tsx
    +++ b/src/pill.tsx
    @@ -1,7 +1,7 @@
     import { cn } from "@/lib/utils"
     
     const tones = {
    -  plain: "bg-muted",
    +  plain: "bg-mine",
       loud: "bg-primary",
     }
     
    --- stderr
    $ outdated
    exit 0
    --- stdout
    @acme/chip
      src/pill.tsx   changed upstream

    `wensity diff --upstream` shows the changes, and `wensity update` merges them
    --- stderr
    $ remove chip
    exit 1
    --- stdout
    --- stderr
    error: you edited `src/pill.tsx` of @acme/chip
      hint: `wensity diff` shows the edits; `--force` deletes the file anyway, and `wensity undo` brings it back
    $ update --no-install
    exit 0
    --- stdout
      ~ src/pill.tsx   your edits kept
          Chip: -px-2 +px-3

    Updated @acme/chip in [TIME]
    --- stderr
    warning: `wensity.lock` now has `src/pill.tsx` where you moved it
    "#);
}

#[test]
fn a_file_of_the_users_is_never_taken_for_the_moved_one() {
    let unrelated = "import { cn } from \"@/lib/utils\"\n\nexport function Chip() {\n  return <b>{cn(\"potato\")}</b>\n}\n";
    let candidates: [&[(&str, &str)]; 3] = [
        &[("src/snacks/chip.tsx", unrelated)],
        &[("src/one.tsx", CHIP), ("src/two.tsx", CHIP)],
        &[("node_modules/kit/chip.tsx", CHIP)],
    ];
    for files in candidates {
        let world = world();
        world.remove(CHIP_FILE);
        files.iter().for_each(|(path, text)| world.write(path, text));
        assert_eq!(states(&world), json!({ "@acme/chip": "missing" }), "{files:?}");
        world.publish(&chip_with("px-3"));
        world.ok("update");
        world.ok("remove chip");
        files.iter().for_each(|(path, text)| assert_eq!(world.read(path), *text));
    }
}

#[test]
fn a_copy_is_not_a_move() {
    let world = world();
    world.write("src/pill.tsx", CHIP);
    edit(&world, CHIP_FILE, "bg-muted", "bg-mine");
    world.publish(&chip_with("px-3"));
    world.ok("update");
    assert_eq!(world.read("src/pill.tsx"), CHIP);
    assert_eq!(world.read(CHIP_FILE), CHIP.replace("px-2", "px-3").replace("bg-muted", "bg-mine"));
}

#[test]
fn the_ui_folder_moves_with_its_alias() {
    let world = world();
    world.publish(&needing("menu", &["chip"]));
    world.ok("add @acme/menu");
    edit(&world, CHIP_FILE, "bg-muted", "bg-mine");
    rename(&world, "src/components/ui", "src/kit");
    edit(&world, "components.json", "@/components/ui", "@/kit");
    edit(&world, "src/kit/menu.tsx", "@/components/ui", "@/kit");
    assert_eq!(file_status(&world, "src/kit/menu.tsx")["movedFrom"], "src/components/ui/menu.tsx");

    world.publish(&chip_with("px-3"));
    let mut menu = needing("menu", &["chip"]);
    menu["files"][0]["content"] =
        "import \"@/registry/ui/chip\"\nexport const name = \"next\"\n".into();
    world.publish(&menu);
    assert_eq!(world.ok("update")["conflicts"], json!([]));
    let merged = CHIP.replace("px-2", "px-3").replace("bg-muted", "bg-mine");
    assert_eq!(world.read("src/kit/chip.tsx"), merged);
    assert_eq!(
        world.read("src/kit/menu.tsx"),
        "import \"@/kit/chip\"\nexport const name = \"next\"\n"
    );
    assert_eq!(states(&world), json!({ "@acme/chip": "modified", "@acme/menu": "clean" }));
    assert!(!world.exists("src/components/ui"));
}

#[test]
fn the_stylesheet_moves() {
    const MOVED: &str = "src/styles/app.css";
    let world = World::shadcn();
    let publish = |gap: &str| {
        let mut item = ui_item("chip", CHIP);
        item["cssVars"] = json!({ "light": { "gap": gap } });
        world.publish(&item);
    };
    let without_item = world.read("src/index.css");
    publish("1px");
    world.ok("add @acme/chip");
    rename(&world, "src/index.css", MOVED);
    edit(&world, "components.json", "src/index.css", MOVED);
    let with_item = world.read(MOVED);
    publish("2px");
    assert_eq!(world.ok("update")["conflicts"], json!([]));
    assert_eq!(world.read(MOVED), with_item.replace("1px", "2px"));
    world.ok("remove chip");
    assert_eq!(world.read(MOVED), without_item);
    assert!(!world.exists("src/index.css"));
}

#[test]
fn an_apps_folder_is_renamed_and_its_neighbour_keeps_its_own_record() {
    let mut world = workspace(&["apps/web", "apps/docs"]);
    world.publish(&ui_item("chip", CHIP));
    world.ok("add @acme/chip --cwd apps/web");
    world.ok("add @acme/chip --cwd apps/docs");
    rename(&world, "apps/web", "apps/shop");
    world.publish(&chip_with("px-3"));
    // The neighbour has the same files, and changes the lockfile first.
    world.publish(&needing("dot", &[]));
    world.ok("add @acme/dot --cwd apps/docs");
    insta::assert_snapshot!(world.transcript("status"), @r"
    exit 0
    --- stdout
    In apps/docs
    clean       @acme/chip
    clean       @acme/dot

    In apps/shop
    clean       @acme/chip
      clean       apps/shop/src/components/ui/chip.tsx   moved from apps/web/src/components/ui/chip.tsx
    --- stderr
    warning: installed items need packages that are missing: clsx, tailwind-merge
      hint: run `(cd apps/docs && npm install clsx tailwind-merge)`
      hint: run `(cd apps/shop && npm install clsx tailwind-merge)`
    ");

    world.project = world.root.join("repo/apps/shop");
    edit(&world, CHIP_FILE, "bg-muted", "bg-mine");
    assert_eq!(states(&world), json!({ "@acme/chip": "modified" }));
    assert_eq!(world.ok("update")["conflicts"], json!([]));
    assert_eq!(world.read(CHIP_FILE), CHIP.replace("px-2", "px-3").replace("bg-muted", "bg-mine"));
    assert_eq!(world.ok("status --check --cwd ../..")["problems"], json!([]));

    world.project = world.root.join("repo/apps/docs");
    assert_eq!(world.read(CHIP_FILE), CHIP);
    world.ok("update");
    assert_eq!(world.read(CHIP_FILE), CHIP.replace("px-2", "px-3"));
}
