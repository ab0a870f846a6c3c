//! Libraries, routers and spellings that are not what a registry has in mind.

use serde_json::json;

use super::{UTILS, assert_quiet, created, imports, item, patch, targeted, world};
use crate::support::World;

const LAYOUT: &str =
    "import \"./globals.css\"\nexport default ({ children }) => <html>{children}</html>\n";

fn set_aliases(world: &World, aliases: serde_json::Value) {
    patch(world, "components.json", json!({ "aliases": null }));
    patch(world, "components.json", json!({ "aliases": aliases }));
}

#[test]
fn a_library_whose_aliases_are_a_folder_and_its_own_name() {
    let listed = json!({ "exports": { ".": "./src/index.ts", "./button": "./src/button.tsx" } });
    for (manifest, button, utils) in [
        (listed, "@org/ui/button", "@org/ui"),
        (json!({ "exports": "./src/index.ts" }), "./button", "@org/ui"),
        (json!({ "main": "src/index.ts" }), "./button", "./index"),
    ] {
        let world = world();
        world.write("tsconfig.json", "{}");
        world.write("src/index.ts", UTILS);
        patch(&world, "package.json", json!({ "name": "@org/ui" }));
        patch(&world, "package.json", manifest);
        set_aliases(&world, json!({ "utils": "@org/ui", "components": "src/", "ui": "src/" }));
        let install = world.ok("add @acme/panel");
        assert_eq!(created(&install), ["src/button.tsx", "src/hooks/use-open.ts", "src/panel.tsx"]);
        assert_eq!(imports(&world, "src/panel.tsx"), ["./hooks/use-open", button]);
        assert_eq!(imports(&world, "src/button.tsx"), [utils]);
        assert_quiet(&install);
    }
}

#[test]
fn an_alias_of_a_librarys_index_means_its_folder() {
    for (target, ui, folder) in [
        ("libs/ui/src/index.ts", "@org/ui", "libs/ui/src"),
        ("libs/ui/src", "@org/ui", "libs/ui/src"),
        ("libs/ui/src/index.ts", "@org/ui/lib", "libs/ui/src/lib"),
    ] {
        let world = world();
        world.remove("tsconfig.json");
        world.remove("src/index.css");
        let paths = json!({ "@org/ui": [target], "@org/utils": ["libs/utils/src/index.ts"] });
        world.write_json(
            "tsconfig.base.json",
            &json!({ "compilerOptions": { "baseUrl": ".", "paths": paths } }),
        );
        world.write("libs/ui/src/index.ts", "export {}\n");
        world.write("libs/utils/src/index.ts", UTILS);
        world.write("apps/web/src/styles.css", "@import \"tailwindcss\";\n");
        patch(
            &world,
            "components.json",
            json!({ "tailwind": { "css": "apps/web/src/styles.css" } }),
        );
        set_aliases(&world, json!({ "utils": "@org/utils", "ui": ui }));
        assert_eq!(world.ok("inspect")["sourceRoot"], "apps/web/src");
        let install = world.ok("add @acme/panel");
        let button = format!("{folder}/button.tsx");
        let own = ["apps/web/src/components/panel.tsx", "apps/web/src/hooks/use-open.ts"];
        assert_eq!(created(&install), [own[0], own[1], &button]);
        assert_eq!(
            imports(&world, own[0]),
            ["../hooks/use-open".to_owned(), format!("../../../../{folder}/button")]
        );
        assert_eq!(imports(&world, &button), ["@org/utils"]);
        assert_quiet(&install);
    }
}

#[test]
fn the_source_root_is_around_the_stylesheet() {
    for root in ["client/src", "src/renderer/src"] {
        let world = World::vite();
        world.write("tsconfig.json", "{}");
        world.remove("src/index.css");
        world.write("src/server.ts", "");
        world.write(format!("{root}/assets/main.css"), "@import \"tailwindcss\";\n");
        assert_eq!(world.ok("inspect")["sourceRoot"], root);
    }
}

#[test]
fn an_undeclared_alias_is_written_if_the_project_writes_it() {
    let world = world();
    world.write("tsconfig.json", "{}");
    world.write("src/main.tsx", "import { App } from '@/app'\n");
    world.ok("add @acme/button");
    assert_eq!(imports(&world, "src/components/ui/button.tsx"), ["@/lib/utils"]);
}

#[test]
fn a_page_lands_under_the_real_root_layout() {
    let passes_on = "export default ({ children }) => children\n";
    let of_a_tool = "export default ({ children }) => <html>{children}</html>\n";
    for (layouts, app, top) in [
        (&[("app", LAYOUT)][..], "app", "app"),
        (&[("src/app/[locale]", LAYOUT)], "src/app", "src/app/[locale]"),
        (&[("app", passes_on), ("app/[locale]", LAYOUT)], "app", "app/[locale]"),
        (&[("app", LAYOUT), ("app/[team]", passes_on)], "app", "app"),
        (&[("src/app/(cms)", of_a_tool), ("src/app/(site)", LAYOUT)], "src/app", "src/app/(site)"),
    ] {
        let world = world();
        patch(&world, "package.json", json!({ "dependencies": { "next": "15" } }));
        patch(&world, "components.json", json!({ "tailwind": { "css": "src/globals.css" } }));
        world.write("src/globals.css", "@import \"tailwindcss\";\n");
        layouts.iter().for_each(|(folder, text)| world.write(format!("{folder}/layout.tsx"), text));
        let files = [
            targeted("page", "app/board/page.tsx", "import data from \"./data.json\"\n"),
            targeted("file", "app/board/data.json", "[]\n"),
            targeted("file", "app/api/board/route.ts", "export {}\n"),
            targeted("file", "middleware.ts", "export {}\n"),
        ];
        world.publish(&item("board", json!({ "files": files })));
        let install = world.ok("add @acme/board");
        let page = format!("{top}/board/page.tsx");
        let mut expected = [
            page.clone(),
            format!("{top}/board/data.json"),
            format!("{app}/api/board/route.ts"),
            app.replace("app", "middleware.ts"),
        ];
        expected.sort();
        assert_eq!(created(&install), expected);
        assert_eq!(imports(&world, &page), ["./data.json"]);
        assert_quiet(&install);
    }
}

#[test]
fn folders_and_files_keep_the_projects_spelling() {
    let world = world();
    world.write("src/Components/UI/Button.tsx", "export const Button = () => null\n");
    world.write("src/hooks/useOpen.ts", "export const useOpen = () => true\n");
    world.write("src/Lib/Utils.ts", UTILS);
    insta::assert_snapshot!(world.transcript("add @acme/panel"), @r#"
    exit 0
    --- stdout
      + src/Components/panel.tsx
      = src/Components/UI/Button.tsx   kept: it was there before, and differs from the registry's
      ~ src/index.css                  2 variables added
      $ npm install motion

    Added @acme/panel in [TIME]

      import { Panel } from "@/Components/panel"
    --- stderr
    warning: `src/Components/UI` has 1 component that wensity does not track: `Button`; `wensity adopt` records those that came from a registry, so that they get its fixes
    "#);
    let expected = ["@/hooks/useOpen", "@/Components/UI/Button"];
    assert_eq!(imports(&world, "src/Components/panel.tsx"), expected);
    world.ok("add @acme/button --overwrite");
    assert_eq!(imports(&world, "src/Components/UI/Button.tsx"), ["@/Lib/Utils"]);
}

#[test]
fn an_undeclared_import_finds_the_projects_spelling() {
    let world = world();
    world.write("artisan", "");
    world.write("src/Pages/Home.tsx", "");
    world.write("src/components/ui/Card/index.tsx", "export const Card = 1\n");
    let page =
        targeted("page", "app/login/page.tsx", "import { Card } from \"@/components/ui/card\"\n");
    world.publish(&item("login", json!({ "files": [page] })));
    assert_eq!(created(&world.ok("add @acme/login")), ["src/Pages/login.tsx"]);
    assert_eq!(imports(&world, "src/Pages/login.tsx"), ["@/components/ui/Card"]);
}
