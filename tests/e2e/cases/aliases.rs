//! However a project declares its aliases, files land where those point and import each other by them.

use serde_json::json;

use super::{UTILS, assert_quiet, created, imports, patch, world};
use crate::support::World;

#[track_caller]
fn lands_under(world: &World, folder: &str) {
    let install = world.ok("add @acme/panel");
    let files =
        ["components/panel.tsx", "components/ui/button.tsx", "hooks/use-open.ts", "lib/utils.ts"];
    assert_eq!(created(&install), files.map(|file| format!("{folder}/{file}")));
    assert_eq!(
        imports(world, &format!("{folder}/components/panel.tsx")),
        ["@/hooks/use-open", "@/components/ui/button"]
    );
    assert_quiet(&install);
}

#[test]
fn paths_in_a_referenced_tsconfig() {
    for (reference, file, target) in [
        ("./tsconfig.app.json", "tsconfig.app.json", "./client/*"),
        ("./config/web.json", "config/web.json", "../client/*"),
        ("client", "client/tsconfig.json", "./*"),
    ] {
        let world = world();
        let references = json!([{ "path": "./tsconfig.node.json" }, { "path": reference }]);
        world.write_json("tsconfig.json", &json!({ "files": [], "references": references }));
        world.write_json(
            "tsconfig.node.json",
            &json!({ "compilerOptions": { "paths": { "@/*": ["./server/*"] } } }),
        );
        world.write_json(file, &json!({ "compilerOptions": { "paths": { "@/*": [target] } } }));
        lands_under(&world, "client");
    }
}

#[test]
fn paths_through_extends() {
    let paths = |target: &str| json!({ "compilerOptions": { "paths": { "@/*": [target] } } });
    let based = json!({ "compilerOptions": { "baseUrl": "..", "paths": { "@/*": ["client/*"] } } });
    for (config, file, base) in [
        (json!({ "extends": "./config/base" }), "config/base.json", paths("../client/*")),
        (json!({ "extends": "./config/base.json" }), "config/base.json", based),
        (json!({ "extends": ["./gone.json", "./a.json"] }), "a.json", paths("./client/*")),
        (
            json!({ "extends": "./config/base.json", "compilerOptions": { "baseUrl": "client" } }),
            "config/base.json",
            paths("*"),
        ),
        (
            json!({ "extends": "@org/tsconfig/app.json" }),
            "node_modules/@org/tsconfig/app.json",
            paths("${configDir}/client/*"),
        ),
        (
            json!({ "extends": "shared" }),
            "node_modules/shared/tsconfig.json",
            paths("../../client/*"),
        ),
    ] {
        let world = world();
        world.write_json("tsconfig.json", &config);
        world.write_json(file, &base);
        lands_under(&world, "client");
    }
}

#[test]
fn paths_in_a_parent_that_a_package_exports_by_pattern_or_condition() {
    for exports in [
        json!({ "./*": "./configs/*.json" }),
        json!({ "./app": { "default": "./configs/app.json" } }),
    ] {
        let world = world();
        world.write_json("tsconfig.json", &json!({ "extends": "shared/app" }));
        world.write_json("node_modules/shared/package.json", &json!({ "exports": exports }));
        world.write_json(
            "node_modules/shared/configs/app.json",
            &json!({ "compilerOptions": { "paths": { "@/*": ["${configDir}/client/*"] } } }),
        );
        lands_under(&world, "client");
    }
}

#[test]
fn of_several_targets_the_one_that_exists() {
    let world = world();
    world.write("client/main.tsx", "");
    let paths = json!({ "@/*": ["./.generated/*", "./client/*"] });
    patch(&world, "tsconfig.json", json!({ "compilerOptions": { "paths": paths } }));
    lands_under(&world, "client");
}

#[test]
fn an_edit_keeps_the_mark_the_comments_and_the_trailing_commas() {
    let world = World::vite();
    world.write("package.json", format!("\u{feff}{}", world.read("package.json")));
    let config = "\u{feff}{\r\n  // mine\r\n  \"compilerOptions\": {\r\n    \"strict\": true, /* too */\r\n  },\r\n}\r\n";
    world.write("tsconfig.json", config);
    world.ok("init");
    let edited = world.read("tsconfig.json");
    let start = config.strip_suffix("  },\r\n}\r\n").unwrap();
    assert!(edited.starts_with(start) && edited.ends_with("  },\r\n}\r\n"), "{edited:?}");
    assert_eq!(edited.matches('\n').count(), edited.matches("\r\n").count());
    assert_eq!(
        world.ok("add @starter/card")["nextSteps"]["importPath"],
        "@/components/wensity/card"
    );
}

#[test]
fn package_imports_get_an_extension_where_the_mapping_has_none() {
    let by_folder = json!({
        "#components/*": "./src/components/*.tsx",
        "#hooks/*": { "types": "./src/hooks/*.ts", "default": "./dist/hooks/*.js" },
        "#lib/*": ["./src/lib/*.ts"],
    });
    for (mappings, start, expected) in [
        (by_folder, "#", ["#hooks/use-open", "#components/ui/button", "#lib/utils"]),
        (
            json!({ "#*": "./src/*" }),
            "#",
            ["#hooks/use-open.ts", "#components/ui/button.tsx", "#lib/utils.ts"],
        ),
        (
            json!({ "#/*": "./src/*" }),
            "#/",
            ["#/hooks/use-open.ts", "#/components/ui/button.tsx", "#/lib/utils.ts"],
        ),
    ] {
        let world = world();
        world.write("tsconfig.json", "{}");
        patch(&world, "package.json", json!({ "imports": mappings }));
        let aliases = json!({ "components": format!("{start}components"), "ui": null, "utils": format!("{start}lib/utils") });
        patch(&world, "components.json", json!({ "aliases": aliases }));
        assert_quiet(&world.ok("add @acme/panel"));
        let found = ["src/components/panel.tsx", "src/components/ui/button.tsx"]
            .map(|file| imports(&world, file));
        assert_eq!(found.concat(), expected);
    }
}

#[test]
fn the_configured_specifiers_are_written_exactly() {
    for (paths, aliases, expected) in [
        (
            json!({ "~/*": ["./src/*"] }),
            json!({ "components": "~/components", "ui": "~/components/ui", "utils": "~/shared/cn" }),
            ["~/hooks/use-open", "~/components/ui/button", "~/shared/cn"],
        ),
        (
            json!({ "@org/ui/*": ["./src/*"], "@/*": ["./src/*"] }),
            json!({ "utils": "@org/ui/shared/cn" }),
            ["@/hooks/use-open", "@/components/ui/button", "@org/ui/shared/cn"],
        ),
        (
            json!({ "@ui/*": ["./src/components/ui/*"], "@parts/*": ["./src/components/*"], "@use/*": ["./src/hooks/*"], "@cn": ["./src/shared/cn.ts"] }),
            json!({ "components": "@parts", "ui": "@ui", "hooks": "@use", "utils": "@cn" }),
            ["@use/use-open", "@ui/button", "@cn"],
        ),
        (
            json!({}),
            json!({ "components": "src/components", "ui": "src/components/ui", "utils": "src/shared/cn" }),
            ["src/hooks/use-open", "src/components/ui/button", "src/shared/cn"],
        ),
    ] {
        let world = world();
        world.write_json(
            "tsconfig.json",
            &json!({ "compilerOptions": { "baseUrl": ".", "paths": paths } }),
        );
        world.write("src/shared/cn.ts", UTILS);
        patch(&world, "components.json", json!({ "aliases": aliases }));
        let install = world.ok("add @acme/panel");
        let found = ["src/components/panel.tsx", "src/components/ui/button.tsx"]
            .map(|file| imports(&world, file));
        assert_eq!(found.concat(), expected);
        assert_eq!(created(&install).len(), 3);
        assert_quiet(&install);
    }
}

#[test]
fn a_utils_alias_that_names_an_installed_package_is_left_to_it() {
    let world = world();
    patch(&world, "package.json", json!({ "dependencies": { "@org/ui": "^1.0.0" } }));
    patch(&world, "components.json", json!({ "aliases": { "utils": "@org/ui/lib/cn" } }));
    let install = world.ok("add @acme/button");
    assert_eq!(imports(&world, "src/components/ui/button.tsx"), ["@org/ui/lib/cn"]);
    assert_eq!(created(&install), ["src/components/ui/button.tsx"]);
    assert_quiet(&install);
}

#[test]
fn an_alias_that_nothing_declares_makes_no_folder_of_its_name() {
    let world = world();
    world.write("tsconfig.json", "{}");
    insta::assert_snapshot!(world.transcript("add @acme/panel"), @r#"
    exit 0
    --- stdout
      + src/components/panel.tsx
      + src/hooks/use-open.ts
      + src/components/ui/button.tsx
      + src/lib/utils.ts               the `cn` helper
      ~ src/index.css                  2 variables added
      $ npm install motion clsx tailwind-merge

    Added @acme/panel in [TIME]

      import { Panel } from "./components/panel"
    --- stderr
    warning: `@/components` of `components.json` is in no tsconfig `paths` or package `imports`, so it was taken to be `src/components` and imports are relative; `wensity init` adds a missing `@/` alias
    "#);
    assert_eq!(imports(&world, "src/components/ui/button.tsx"), ["../../lib/utils"]);
    assert!(!world.exists("@") && !world.exists("src/@"));
}

#[test]
fn with_no_alias_at_all_imports_are_relative() {
    let world = world();
    world.remove("components.json");
    world.write("tsconfig.json", "{}");
    world.ok(&format!("add {}/acme/button.json", world.server.origin));
    assert_eq!(imports(&world, "src/components/ui/button.tsx"), ["../../lib/utils"]);
}
