use serde_json::json;

use super::{CHIP, CHIP_FILE, edit, needing, sources, states, workspace, world};
use crate::support::{World, ui_item};

#[test]
fn add_then_remove_gives_the_sources_back_and_names_the_unused_packages() {
    let world = World::shadcn();
    edit(
        &world,
        "package.json",
        "\"react\":",
        "\"clsx\": \"^2\", \"@base-ui/react\": \"^1\", \"react\":",
    );
    world.write("src/mine.ts", "import clsx from 'clsx'\n");
    let before = sources(&world);
    world.ok("add @starter/dialog @starter/field");
    insta::assert_snapshot!(world.transcript("remove dialog field"), @r"
    exit 0
    --- stdout
      - src/components/wensity/button.tsx
      - src/lib/utils.ts
      - src/components/wensity/dialog.tsx
      - src/components/wensity/field.tsx
      - src/components/wensity/form.tsx
      - src/components/wensity/input.tsx
      - src/components/wensity/label.tsx
      ~ src/index.css                       158 declarations removed

    Removed @starter/dialog, @starter/field in [TIME]
    --- stderr
    warning: some packages now look unused; to drop them, run `npm uninstall @base-ui/react`
    ");
    assert!(sources(&world) == before, "{:?}", sources(&world).keys());
}

#[test]
fn an_edited_needed_or_imported_item_takes_force() {
    let world = world();
    world.publish(&needing("menu", &["chip"]));
    world.ok("add @acme/menu");
    assert_eq!(
        world.fails("remove chip", "item_in_use")["error"]["details"]["neededBy"],
        json!(["@acme/menu"])
    );
    world.ok("remove menu");

    world.write(
        "src/note.ts",
        "// import { Chip } from \"@/components/ui/chip\"\nimport \"./chip\"\n",
    );
    let importers = [
        ("src/a.tsx", "const Chip = lazy(() => import('@/components/ui/chip'))"),
        ("src/b.astro", "---\nimport { Chip } from './components/ui/chip.tsx'\n---"),
    ];
    importers.iter().for_each(|(path, text)| world.write(path, text));
    assert_eq!(
        world.fails("remove chip", "item_in_use")["error"]["details"]["importers"],
        json!(["src/a.tsx", "src/b.astro"])
    );
    importers.iter().for_each(|(path, _)| world.remove(path));

    edit(&world, CHIP_FILE, "const tones", "// why\nconst tones");
    world.fails("remove chip", "file_modified");
    world.ok("remove chip --force");
    assert!(!world.exists(CHIP_FILE));
    world.ok("undo");
    assert!(world.read(CHIP_FILE).contains("// why"));
}

#[test]
fn a_dependency_stays_if_it_is_asked_for_needed_edited_or_imported() {
    let world = world();
    let dependencies = ["chip", "shared", "edited", "imported", "unused"];
    ["shared", "edited", "unused", "deep"]
        .into_iter()
        .for_each(|name| world.publish(&needing(name, &[])));
    [needing("imported", &["deep"]), needing("other", &["shared"]), needing("top", &dependencies)]
        .iter()
        .for_each(|item| world.publish(item));
    world.ok("add @acme/top @acme/other");
    edit(&world, "src/components/ui/edited.tsx", "name", "mine");
    world.write("src/App.tsx", "export * from \"@/components/ui/imported\"\n");
    world.ok("remove top --force");
    let left: Vec<String> =
        states(&world).as_object().unwrap().keys().map(|id| id.replace("@acme/", "")).collect();
    assert_eq!(left, ["chip", "deep", "edited", "imported", "other", "shared"]);
    assert!(!world.exists("src/components/ui/unused.tsx"));
}

#[test]
fn a_file_that_was_there_before_goes_only_once_adopted() {
    let world = World::shadcn();
    world.publish(&ui_item("chip", CHIP));
    world.write(CHIP_FILE, CHIP);
    world.write("src/lib/utils.ts", "export const cn = String\n");
    for add in ["add @acme/chip", "add @acme/chip --overwrite"] {
        world.ok(add);
        world.ok("remove chip --force");
        assert_eq!(world.read(CHIP_FILE), CHIP);
    }
    world.ok("adopt @acme/chip");
    world.ok("remove chip");
    assert!(!world.exists(CHIP_FILE) && world.exists("src/lib/utils.ts"));
    world.fails("adopt @acme/chip", "not_installed");
}

#[test]
fn the_cn_helper_is_the_users_to_edit_and_to_keep() {
    let world = world();
    edit(&world, "src/lib/utils.ts", "export function", "export const mine = 1\nexport function");
    assert_eq!(states(&world), json!({ "@acme/chip": "clean" }));
    world.ok("remove chip --force");
    assert!(world.read("src/lib/utils.ts").contains("mine"));
}

#[test]
fn a_theme_that_replaced_values_gives_them_back() {
    let world = World::shadcn();
    let css = "@import \"tailwindcss\";\n:root { --gap: 1px /* mine */; }\n";
    world.write("src/index.css", css);
    world.publish(&json!({ "name": "wide", "type": "registry:theme", "cssVars": { "light": { "gap": "9px" } } }));
    assert_eq!(world.ok("add @acme/wide")["conflicts"][0]["path"], "src/index.css");
    world.ok("add @acme/wide --overwrite");
    assert_eq!(world.read("src/index.css"), css.replace("1px", "9px"));
    world.ok("remove wide");
    assert_eq!(world.read("src/index.css"), css);
}

#[test]
fn every_reason_to_refuse_is_named_at_once() {
    let world = world();
    edit(&world, CHIP_FILE, "bg-muted", "bg-mine");
    world.write("src/App.tsx", "import { Chip } from \"@/components/ui/chip\"\n");
    let before = world.tree();
    let details = &world.run("remove chip --json").exits(1).json()["error"]["details"];
    assert_eq!(details["files"], json!([CHIP_FILE]));
    assert_eq!(details["importers"], json!(["src/App.tsx"]));
    world.publish(&needing("menu", &["chip"]));
    assert!(world.tree() == before);
    world.ok("add @acme/menu");
    insta::assert_snapshot!(world.transcript("remove chip"), @r"
    exit 1
    --- stdout
    --- stderr
    error: @acme/chip is needed by @acme/menu
        you edited `src/components/ui/chip.tsx` of @acme/chip
        @acme/chip is still imported by `src/App.tsx`
      hint: remove that too, or pass `--force`
      hint: `wensity diff` shows the edits; `--force` deletes the file anyway, and `wensity undo` brings it back
      hint: take those imports out, or pass `--force`
    ");
}

#[test]
fn an_import_is_seen_through_an_alias_of_any_name() {
    let paths = json!({
        "@/*": ["./src/*"],
        "~kit/*": ["./src/components/ui/*"],
        "pill": ["./src/components/ui/chip.tsx"],
        "@short/*": ["./src/components/ui/ch*"],
    });
    for specifier in ["~kit/chip", "pill", "@short/ip", "#tag", "src/components/ui/chip"] {
        let world = world();
        let options = json!({ "baseUrl": ".", "paths": paths });
        world.write_json("tsconfig.json", &json!({ "compilerOptions": options }));
        let imports = format!("\"imports\": {{ \"#tag\": \"./{CHIP_FILE}\" }}, \"name\"");
        edit(&world, "package.json", "\"name\"", &imports);
        world.write("src/App.tsx", format!("import {{ Chip }} from \"{specifier}\"\n"));
        let failure = world.fails("remove chip", "item_in_use");
        assert_eq!(failure["error"]["details"]["importers"], json!(["src/App.tsx"]), "{specifier}");
    }
}

#[test]
fn an_import_from_another_member_counts_and_its_own_file_of_that_name_does_not() {
    let world = workspace(&["apps/web", "packages/ui"]);
    let exports = "\"exports\": { \"./pill\": \"./src/components/ui/chip.tsx\" }, \"name\"";
    edit(&world, "packages/ui/package.json", "\"name\"", exports);
    world.publish(&ui_item("chip", CHIP));
    world.ok("add @acme/chip --cwd packages/ui");
    world.write("apps/web/src/App.tsx", "import { Chip } from \"@org/ui/pill\"\n");
    world.fails("remove chip --cwd packages/ui", "item_in_use");
    world.write(format!("apps/web/{CHIP_FILE}"), "export const Chip = 1\n");
    world.write("apps/web/src/App.tsx", "import { Chip } from \"@/components/ui/chip\"\n");
    world.ok("remove chip --cwd packages/ui");
}

#[test]
fn a_theme_is_in_use_while_a_class_or_a_var_names_its_token() {
    let world = World::shadcn();
    let variables = json!({ "light": { "brand": "#f00" }, "dark": { "brand": "#900" } });
    world.publish(&json!({ "name": "look", "type": "registry:theme", "cssVars": variables }));
    world.ok("add @acme/look");
    for (path, text) in [
        ("src/App.tsx", "export default <p className=\"p-2 bg-brand\" />\n"),
        ("src/App.tsx", "export default <p className=\"dark:hover:text-brand/50\" />\n"),
        ("src/App.tsx", "export default <p className=\"bg-(--brand)\" />\n"),
        ("src/App.tsx", "export default <p style={{ color: \"var(--brand)\" }} />\n"),
        ("src/card.css", ".card { color: var(--color-brand, red) }\n"),
        ("src/card.css", ".card { @apply border-brand; }\n"),
        ("index.html", "<body class=\"bg-brand\"></body>\n"),
    ] {
        world.write(path, text);
        let run = world.run("remove look --json");
        assert_eq!(run.json()["error"]["code"], "item_in_use", "{text}");
        world.remove(path);
    }
    world.write("src/App.tsx", "export default <p className=\"bg-brand\" />\n");
    insta::assert_snapshot!(world.refusal("remove look", "item_in_use"), @r"
    exit 1
    --- stdout
    --- stderr
    error: @acme/look defines `--color-brand`, still used by `src/App.tsx`
      hint: stop using those, or pass `--force`
    ");
    world.ok("remove look --force");
    world.ok("undo");

    world.write(
        "src/App.tsx",
        "export const brand = <p className=\"bg-branded\">var(--brand-x)</p>\n",
    );
    world.ok("remove look");
}
