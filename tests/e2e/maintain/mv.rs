//! `wensity mv`.

use serde_json::json;

use super::{CHIP, CHIP_FILE, chip_with, edit, needing, sources, states, workspace, world};
use crate::support::{World, ui_item};

#[test]
fn the_file_its_record_and_its_importer_move_and_an_update_follows() {
    let world = world();
    edit(&world, CHIP_FILE, "bg-muted", "bg-mine");
    world.write("src/App.tsx", "import { Chip } from \"@/components/ui/chip\"\n");
    world.publish(&chip_with("px-3"));
    let commands = ["mv chip src/kit/pill.tsx", "status", "update --no-install"];
    insta::assert_snapshot!(world.transcripts(&commands), @r"
    $ mv chip src/kit/pill.tsx
    exit 0
    --- stdout
      ~ src/App.tsx                  imports updated
      - src/components/ui/chip.tsx
      + src/kit/pill.tsx             moved from src/components/ui/chip.tsx

    Moved @acme/chip in [TIME]
    --- stderr
    $ status
    exit 0
    --- stdout
    modified    @acme/chip
      modified    src/kit/pill.tsx
    --- stderr
    warning: installed items need packages that are missing: clsx, tailwind-merge
      hint: run `npm install clsx tailwind-merge`
    $ update --no-install
    exit 0
    --- stdout
      ~ src/kit/pill.tsx   your edits kept
          Chip: -px-2 +px-3

    Updated @acme/chip in [TIME]
    --- stderr
    ");
    assert_eq!(world.read("src/App.tsx"), "import { Chip } from \"@/kit/pill\"\n");
    let merged = CHIP.replace("px-2", "px-3").replace("bg-muted", "bg-mine");
    assert_eq!(world.read("src/kit/pill.tsx"), merged);
    world.ok("add @acme/chip");
    assert!(!world.exists(CHIP_FILE));
    world.run("remove chip --force").exits(3);
    assert!(!world.exists("src/kit/pill.tsx"));
}

#[test]
fn every_kind_of_import_is_rewritten_in_its_own_style_and_nothing_else_is() {
    // The importer, its text with `%` for the specifier, and the specifier before and after.
    let importers = [
        ("src/a.tsx", "import { Chip } from '%';\n", "@/components/ui/chip", "@/kit/pill"),
        ("src/b.tsx", "import { Chip } from \"%\"\n", "./components/ui/chip", "./kit/pill"),
        ("src/components/ui/index.ts", "export * from \"%\"\n", "./chip", "../../kit/pill"),
        ("src/c.ts", "export { Chip as Tag } from \"%\"\n", "@/components/ui/chip", "@/kit/pill"),
        (
            "src/d.tsx",
            "const Chip = lazy(() => import(\"%\"))\n",
            "@/components/ui/chip",
            "@/kit/pill",
        ),
        (
            "src/e.ts",
            "import type { Chip } from \"%\"\n",
            "./components/ui/chip.tsx",
            "./kit/pill.tsx",
        ),
        ("src/f.ts", "import { Chip } from \"%\"\n", "./components/ui/chip.js", "./kit/pill.js"),
        ("src/g.cjs", "const { Chip } = require(\"%\")\n", "./components/ui/chip", "./kit/pill"),
        ("src/h.tsx", "\u{feff}// é\r\nimport \"%\"\r\n", "@/components/ui/chip", "@/kit/pill"),
        (
            "src/i.astro",
            "---\nimport { Chip } from \"%\"\n---\n<Chip />\n",
            "@/components/ui/chip",
            "@/kit/pill",
        ),
        (
            "src/j.mdx",
            "import { Chip } from \"%\"\n\n# Title\n",
            "@/components/ui/chip",
            "@/kit/pill",
        ),
        ("src/kit/k.tsx", "import { Chip } from \"%\"\n", "../components/ui/chip", "./pill"),
    ];
    let bystanders = [
        (
            "src/note.ts",
            "// import \"@/components/ui/chip\"\nexport const a = \"@/components/ui/chip\"\n",
        ),
        ("src/other/chip.tsx", "export const Chip = 1\n"),
        ("src/other/use.tsx", "import \"./chip\"\nimport \"@/components/ui/chip-group\"\n"),
    ];
    let world = world();
    for (path, text, before, _) in importers {
        world.write(path, text.replace('%', before));
    }
    bystanders.iter().for_each(|(path, text)| world.write(path, text));
    world.ok("mv chip src/kit/pill.tsx");
    let found = importers.map(|(path, ..)| world.read(path));
    assert_eq!(found, importers.map(|(_, text, _, after)| text.replace('%', after)));
    assert_eq!(bystanders.map(|(path, _)| world.read(path)), bystanders.map(|(_, text)| text));
}

#[test]
fn an_installed_importer_stays_clean_and_later_ones_import_the_new_place() {
    let world = world();
    world.publish(&needing("menu", &["chip"]));
    world.ok("add @acme/menu");
    world.ok("mv chip src/kit/pill.tsx");
    assert_eq!(states(&world), json!({ "@acme/chip": "clean", "@acme/menu": "clean" }));
    assert_eq!(world.ok("outdated")["items"], json!([]));

    let mut menu = needing("menu", &["chip"]);
    menu["files"][0]["content"] = "import \"@/registry/ui/chip\"\nexport const next = 2\n".into();
    world.publish(&menu);
    world.publish(&needing("bar", &["chip"]));
    world.ok("update menu");
    world.ok("add @acme/bar");
    assert_eq!(
        world.read("src/components/ui/menu.tsx"),
        "import \"@/kit/pill\"\nexport const next = 2\n"
    );
    assert_eq!(
        world.read("src/components/ui/bar.tsx"),
        "import \"@/kit/pill\"\nexport const name = \"bar\"\n"
    );
    assert!(!world.exists(CHIP_FILE));
}

/// With `@acme/table` installed, whose `table.tsx` imports `./row`.
fn world_with_table() -> World {
    let world = World::shadcn();
    let mut table = ui_item("table", "import { Row } from \"./row\"\nexport const Table = Row\n");
    let row = ui_item("row", "export const Row = 1\n")["files"][0].clone();
    table["files"].as_array_mut().unwrap().push(row);
    world.publish(&table);
    world.ok("add @acme/table");
    world
}

#[test]
fn a_folder_takes_all_of_an_items_files() {
    for folder in ["src/grid", "src/grid/"] {
        let world = world_with_table();
        let table = world.read("src/components/ui/table.tsx");
        world.ok(&format!("mv table {folder}"));
        assert_eq!(world.read("src/grid/table.tsx"), table);
        assert!(world.exists("src/grid/row.tsx") && !world.exists("src/components/ui/row.tsx"));
        assert_eq!(states(&world), json!({ "@acme/table": "clean" }));
        assert_eq!(world.ok("outdated")["items"], json!([]));
    }
}

#[test]
fn one_of_several_files_is_named_by_its_path_and_keeps_its_own_imports() {
    let world = world_with_table();
    // A file's name for a whole item means the file that is named after the item.
    world.ok("mv table src/grid.tsx");
    let first_line = || world.read("src/grid.tsx").lines().next().unwrap().to_owned();
    assert_eq!(first_line(), "import { Row } from \"@/components/ui/row\"");
    world.ok("mv src/components/ui/row.tsx src/parts/line.tsx");
    assert_eq!(first_line(), "import { Row } from \"@/parts/line\"");
    assert_eq!(states(&world), json!({ "@acme/table": "clean" }));
    assert_eq!(world.ok("outdated")["items"], json!([]));
    let before = sources(&world);
    world.ok("update");
    assert!(sources(&world) == before);
}

#[test]
fn relative_imports_that_the_user_added_to_the_file_still_resolve() {
    let world = world();
    world.write("src/components/icon.tsx", "export const Icon = 1\n");
    world.write("src/components/ui/chip.css", ".chip {}\n");
    world.write(CHIP_FILE, format!("import \"../icon\"\nimport \"./chip.css\"\n{CHIP}"));
    world.ok("mv chip src/pill.tsx");
    let imports = "import \"@/components/icon\"\nimport \"./components/ui/chip.css\"\n";
    assert_eq!(world.read("src/pill.tsx"), format!("{imports}{CHIP}"));
}

#[test]
fn paths_start_from_the_callers_folder() {
    let mut world = world();
    world.project = world.root.join("app/src/components");
    world.ok("mv chip pill.tsx");
    assert_eq!(world.read("pill.tsx"), CHIP);
    world.ok("mv pill.tsx ..");
    world.project = world.root.join("app");
    assert_eq!(world.read("src/pill.tsx"), CHIP);
}

#[test]
fn importers_in_other_members_of_the_workspace_follow() {
    let world = workspace(&["apps/web", "packages/ui"]);
    let exports = "\"exports\": { \"./*\": \"./src/components/*.tsx\" }, \"name\"";
    edit(&world, "packages/ui/package.json", "\"name\"", exports);
    world.publish(&ui_item("chip", CHIP));
    world.ok("add @acme/chip --cwd packages/ui");
    let app =
        "import \"@org/ui/ui/chip\"\nimport \"../../../packages/ui/src/components/ui/chip\"\n";
    world.write("apps/web/src/App.tsx", app);
    world.ok("mv chip src/components/pill.tsx --cwd packages/ui");
    assert_eq!(world.read("apps/web/src/App.tsx"), app.replace("ui/chip", "pill"));
}

#[test]
fn a_dry_run_writes_nothing_and_undo_gives_every_byte_back() {
    let world = world();
    world.publish(&needing("menu", &["chip"]));
    world.ok("add @acme/menu");
    world.write("src/App.tsx", "import { Chip } from \"./components/ui/chip\"\n");
    let before = sources(&world);
    insta::assert_snapshot!(world.transcript("mv chip src/kit --dry-run"), @r"
    exit 0
    --- stdout
      ~ src/App.tsx                  imports updated
      - src/components/ui/chip.tsx
      + src/kit/chip.tsx             moved from src/components/ui/chip.tsx
      ~ src/components/ui/menu.tsx   imports updated

    Nothing was written. To run this plan, within 10 minutes:

      wensity apply [TOKEN]
    --- stderr
    ");
    let plan = world.ok("mv chip src/kit --dry-run");
    assert!(sources(&world) == before);
    world.ok(&format!("apply {}", plan["planToken"].as_str().unwrap()));
    assert_eq!(world.read("src/kit/chip.tsx"), CHIP);
    world.ok("undo");
    assert!(sources(&world) == before);
}

#[test]
fn a_target_that_is_taken_or_outside_the_project_is_refused() {
    let world = world();
    world.write("src/taken.tsx", "// mine\n");
    world.write("src/full/chip.tsx", "// mine\n");
    world.write("src/twin.ts", "// mine\n");
    let before = world.tree();
    insta::assert_snapshot!(world.transcripts(&[
        "mv chip src/taken.tsx",
        "mv chip src/full",
        "mv chip src/twin.tsx",
        "mv chip ../outside.tsx",
        "mv chip .wensity/chip.tsx",
        "mv chpi src/pill.tsx",
        "mv src/taken.tsx src/pill.tsx",
    ]), @r"
    $ mv chip src/taken.tsx
    exit 1
    --- stdout
    --- stderr
    error: `src/taken.tsx` is there already
      hint: nothing was changed; name another path
    $ mv chip src/full
    exit 1
    --- stdout
    --- stderr
    error: `src/full/chip.tsx` is there already
      hint: nothing was changed; name another path
    $ mv chip src/twin.tsx
    exit 1
    --- stdout
    --- stderr
    error: `src/twin.ts` is there already
      hint: nothing was changed; name another path
    $ mv chip ../outside.tsx
    exit 1
    --- stdout
    --- stderr
    error: refusing to write `../outside.tsx`: it leaves the project
      hint: nothing was changed; name a path in the project's source
    $ mv chip .wensity/chip.tsx
    exit 1
    --- stdout
    --- stderr
    error: refusing to write `.wensity/chip.tsx`: wensity keeps its own records there
      hint: nothing was changed; name a path in the project's source
    $ mv chpi src/pill.tsx
    exit 1
    --- stdout
    --- stderr
    error: `chpi` is not installed here
      hint: did you mean `@acme/chip`?
      hint: `wensity status` lists what is, and `wensity adopt` records components that another tool installed
    $ mv src/taken.tsx src/pill.tsx
    exit 1
    --- stdout
    --- stderr
    error: `src/taken.tsx` is not installed here
      hint: `wensity status` lists what is, and `wensity adopt` records components that another tool installed
    ");
    assert!(world.tree() == before && !world.exists("../outside.tsx"));
}
