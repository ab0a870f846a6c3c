//! Where files land, and how their imports follow.

use serde_json::json;

use super::{assert_quiet, assert_warns, created, file, imports, item, patch, targeted, world};
use crate::support::ui_item;

#[test]
fn a_target_starts_at_the_source_root_unless_it_names_the_project() {
    for root in ["src", "resources/js", "app"] {
        let world = world();
        let paths = json!({ "@/*": [format!("./{root}/*")] });
        patch(&world, "tsconfig.json", json!({ "compilerOptions": { "paths": paths } }));
        let targets = [
            ("~/notes.md", "notes.md".to_owned()),
            (".well-known/chip.ts", ".well-known/chip.ts".to_owned()),
            ("public/chip.svg", "public/chip.svg".to_owned()),
            ("components/a.tsx", format!("{root}/components/a.tsx")),
            ("src/components/b.tsx", format!("{root}/components/b.tsx")),
            ("./components/c.tsx", format!("{root}/components/c.tsx")),
            ("components\\d.tsx", format!("{root}/components/d.tsx")),
            ("@/components/e.tsx", format!("{root}/components/e.tsx")),
            ("@components/f/g.tsx", format!("{root}/components/f/g.tsx")),
            ("@ui/h.tsx", format!("{root}/components/ui/h.tsx")),
            ("@lib/i.ts", format!("{root}/lib/i.ts")),
            ("@hooks/j.ts", format!("{root}/hooks/j.ts")),
        ];
        let files: Vec<_> =
            targets.iter().map(|(target, _)| targeted("file", target, "\n")).collect();
        world.publish(&item("targets", json!({ "files": files })));
        let mut expected = targets.map(|(_, path)| path);
        expected.sort();
        assert_eq!(created(&world.ok("add @acme/targets")), expected);
    }
}

#[test]
fn every_type_of_item_and_of_file_installs() {
    let world = world();
    let types = [
        ("ui", "components/ui"),
        ("lib", "lib"),
        ("hook", "hooks"),
        ("component", "components"),
        ("block", "components"),
        ("example", "components"),
        ("internal", "components"),
        ("theme", "components"),
        ("style", "components"),
        ("base", "components"),
        ("item", "components"),
        ("page", "extra"),
        ("file", "extra"),
    ];
    for (kind, folder) in types {
        let name = format!("a-{kind}.ts");
        let file = match folder {
            "extra" => targeted(kind, &format!("extra/{name}"), "export {}\n"),
            _ => file(kind, &format!("registry/{name}"), "export {}\n"),
        };
        world.publish(&item(kind, json!({ "type": format!("registry:{kind}"), "files": [file] })));
        assert_eq!(
            created(&world.ok(&format!("add @acme/{kind}"))),
            [format!("src/{folder}/{name}")]
        );
    }
}

#[test]
fn files_that_move_keep_finding_each_other() {
    let world = world();
    let table = "import type { Row } from \"../lib/rows\"\nimport data from \"../data.json\"\nimport \"./table.css\"\nexport * from \"@/registry/acme/table/hooks/use-rows\"\nexport { Cell } from \"./cell\"\nconst lazy = () => import(\"../lib/rows.js\")\n";
    let files = [
        file("component", "registry/acme/table/parts/table.tsx", table),
        file("component", "registry/acme/table/parts/table.css", "a {}\n"),
        file("ui", "registry/acme/table/parts/cell.tsx", "export const Cell = 1\n"),
        file("lib", "registry/acme/table/lib/rows.ts", "export type Row = 1\n"),
        file("hook", "registry/acme/table/hooks/use-rows.ts", "import \"../parts/cell\"\n"),
        json!({ "type": "registry:file", "path": "registry/acme/table/data.json", "target": "data/rows.json", "content": "[]" }),
    ];
    world.publish(&item("table", json!({ "files": files })));
    assert_quiet(&world.ok("add @acme/table"));
    assert_eq!(
        world.read("src/components/table.tsx"),
        "import type { Row } from \"../lib/rows\"\nimport data from \"@/data/rows.json\"\nimport \"./table.css\"\nexport * from \"@/hooks/use-rows\"\nexport { Cell } from \"@/components/ui/cell\"\nconst lazy = () => import(\"../lib/rows.js\")\n"
    );
    assert_eq!(world.read("src/hooks/use-rows.ts"), "import \"@/components/ui/cell\"\n");
}

#[test]
fn folders_with_an_index_stay_apart() {
    let world = world();
    for name in ["tabs", "tree"] {
        let files = [
            file(
                "component",
                &format!("registry/acme/{name}/index.tsx"),
                "export * from \"./types\"\n",
            ),
            file(
                "component",
                &format!("registry/acme/{name}/types.ts"),
                &format!("export type {name} = 1\n"),
            ),
        ];
        world.publish(&item(name, json!({ "files": files })));
    }
    let install = world.ok("add @acme/tabs @acme/tree");
    let files = ["tabs/index.tsx", "tabs/types.ts", "tree/index.tsx", "tree/types.ts"];
    assert_eq!(created(&install), files.map(|file| format!("src/components/{file}")));
    assert_quiet(&install);
}

#[test]
fn path_moves_what_was_asked_for_and_later_items_find_it() {
    let world = world();
    world.ok("add @acme/button --path kit --cwd src");
    assert_eq!(imports(&world, "src/kit/button.tsx"), ["@/lib/utils"]);
    world.ok("add @acme/panel");
    assert_eq!(imports(&world, "src/components/panel.tsx"), ["@/hooks/use-open", "@/kit/button"]);
    assert!(!world.exists("src/components/ui"));
}

#[test]
fn an_undeclared_sibling_joins_the_plan_and_a_missing_one_is_named() {
    let world = world();
    world.server.json("/shadcn/styles/new-york-v4/badge.json", &ui_item("badge", "export {}\n"));
    let chip = "import \"@/registry/acme/ui/button\"\nimport \"@/components/ui/badge\"\nimport \"@/hooks/use-gone\"\n";
    world.publish(&ui_item("chip", chip));
    let install = world.run("add @acme/chip --json").exits(3).json();
    let items = install["items"].as_array().unwrap().iter();
    let inferred: Vec<_> =
        items.filter(|item| item["inferred"] == true).map(|item| &item["id"]).collect();
    assert_eq!(inferred, ["@acme/button", "@shadcn/badge"]);
    assert_warns(&install, "no file for `@/hooks/use-gone`");
}

#[test]
fn two_items_that_want_one_path_conflict() {
    let world = world();
    for name in ["one", "two"] {
        let files = [file("ui", "ui/chip.tsx", &format!("export const {name} = 1\n"))];
        world.publish(&item(name, json!({ "files": files })));
    }
    let install = world.ok("add @acme/one @acme/two");
    assert_eq!(install["conflicts"][0]["path"], "src/components/ui/chip.tsx");
    assert_eq!(world.read("src/components/ui/chip.tsx"), "export const one = 1\n");
}
