//! An app in a workspace, whose UI components live in a package of their own.

use serde_json::{Value, json};

use super::{UTILS, assert_quiet, imports, patch, world};
use crate::support::World;

/// `apps/web` reaches `packages/ui` as `@org/ui`, by whatever `ui_manifest` and `paths` declare.
fn monorepo(ui_manifest: Value, paths: Value) -> World {
    let world = world();
    for name in ["package.json", "tsconfig.json", "components.json", "vite.config.ts"] {
        world.write(format!("apps/web/{name}"), world.read(name));
        world.remove(name);
    }
    world.write("packages/ui/src/styles.css", world.read("src/index.css"));
    std::fs::remove_dir_all(world.project.join("src")).unwrap();
    world.write_json("package.json", &json!({ "name": "org" }));
    world.write("pnpm-workspace.yaml", "packages:\n  - apps/*\n  - \"packages/*\"\n");
    world.write_json("packages/ui/package.json", &json!({ "name": "@org/ui" }));
    world.write("packages/ui/src/lib/cn.ts", UTILS);
    patch(&world, "packages/ui/package.json", ui_manifest);
    patch(&world, "apps/web/package.json", json!({ "dependencies": { "@org/ui": "workspace:*" } }));
    patch(&world, "apps/web/tsconfig.json", json!({ "compilerOptions": { "paths": paths } }));
    let settings = json!({
        "aliases": { "ui": "@org/ui/components", "utils": "@org/ui/lib/cn" },
        "tailwind": { "css": "../../packages/ui/src/styles.css" },
    });
    patch(&world, "apps/web/components.json", settings);
    let mut button =
        crate::support::ui_item("button", &format!("import \"radix-ui\"\n{}", super::BUTTON));
    button["dependencies"] = json!(["radix-ui"]);
    world.publish(&button);
    world
}

fn exports() -> Value {
    json!({ "exports": { "./components/*": "./src/components/*.tsx", "./lib/*": "./src/lib/*.ts" } })
}

#[track_caller]
fn shares_the_button(world: &World, utils: &str) {
    let install = world.ok("add @acme/panel --cwd apps/web");
    assert_eq!(
        imports(world, "apps/web/src/components/panel.tsx"),
        ["@/hooks/use-open", "@org/ui/components/button"]
    );
    assert_eq!(imports(world, "packages/ui/src/components/button.tsx"), [utils]);
    assert_eq!(world.read("packages/ui/src/lib/cn.ts"), UTILS);
    assert!(!world.exists("packages/ui/src/lib/utils.ts") && !world.exists("apps/web/src/lib"));
    assert!(world.read("packages/ui/src/styles.css").contains("--panel"));
    let commands = install["dependencies"]["commands"].as_array().unwrap();
    let in_ui =
        commands.iter().find(|command| command["cwd"].as_str().unwrap().ends_with("packages/ui"));
    assert!(in_ui.unwrap()["argv"].as_array().unwrap().contains(&"radix-ui".into()));
    assert!(world.exists("wensity.lock") && !world.exists("apps/web/wensity.lock"));
    assert_quiet(&install);
}

#[test]
fn a_shared_package_found_by_its_exports() {
    shares_the_button(&monorepo(exports(), json!({})), "@org/ui/lib/cn");
}

#[test]
fn a_shared_package_found_by_tsconfig_paths() {
    let paths = json!({ "@org/ui/*": ["../../packages/ui/src/*"] });
    shares_the_button(&monorepo(exports(), paths.clone()), "@org/ui/lib/cn");
    shares_the_button(&monorepo(json!({}), paths), "@org/ui/lib/cn");
}

#[test]
fn a_shared_package_with_settings_of_its_own() {
    let world = monorepo(exports(), json!({}));
    patch(
        &world,
        "packages/ui/package.json",
        json!({ "imports": { "#lib/*": "./src/lib/*.ts", "#ui/*": "./src/components/*.tsx" } }),
    );
    let aliases = json!({ "components": "#ui", "ui": "#ui", "utils": "#lib/cn" });
    world.write_json(
        "packages/ui/components.json",
        &json!({ "tailwind": { "css": "src/styles.css" }, "aliases": aliases }),
    );
    shares_the_button(&world, "#lib/cn");
}

#[test]
fn the_lockfile_at_the_root_names_the_manager() {
    for workspaces in
        [json!(["apps/*", "packages/*"]), json!({ "packages": ["./apps/web/", "packages/**"] })]
    {
        let world = monorepo(exports(), json!({}));
        world.remove("pnpm-workspace.yaml");
        patch(&world, "package.json", json!({ "workspaces": workspaces }));
        world.write("bun.lock", "");
        world.ok("add @acme/button --cwd apps/web");
        assert_eq!(world.manager_runs(), ["bun add radix-ui"]);
    }
}

#[test]
fn the_root_of_a_workspace_asks_for_an_app() {
    let world = monorepo(exports(), json!({}));
    insta::assert_snapshot!(world.refusal("add @starter/button", "incompatible_project"), @r"
    exit 1
    --- stdout
    --- stderr
    error: this is the root of a workspace and does not use React; name an app with `--cwd`
      hint: nothing was changed; `wensity inspect` shows the project as it was read
    ");
}

#[test]
fn exports_of_built_files_lead_to_their_source() {
    let built = json!({ "types": "./dist/components/*.d.ts", "import": "./dist/components/*.js" });
    let exports =
        json!({ "exports": { "./components/*": built, "./lib/*": "./out/esm/lib/*.mjs" } });
    shares_the_button(&monorepo(exports, json!({})), "@org/ui/lib/cn");
}

#[test]
fn undo_in_one_app_leaves_what_another_has_built_on() {
    let world = monorepo(exports(), json!({}));
    for name in ["package.json", "tsconfig.json", "components.json"] {
        world.write(format!("apps/docs/{name}"), world.read(&format!("apps/web/{name}")));
    }
    let run = |app: &str, command: &str| world.ok(&format!("{command} --cwd apps/{app}"));
    run("web", "add @acme/button");
    run("docs", "add @acme/button");
    world.fails("undo --cwd apps/web", "item_in_use");
    world.publish(&crate::support::ui_item("button", "export const Button = 2\n"));
    run("docs", "update");
    run("web", "remove @acme/button");
    world.fails("undo --cwd apps/docs", "item_in_use");
    for app in ["web", "docs", "docs", "web"] {
        run(app, "undo");
    }
    assert!(!world.exists("packages/ui/src/components/button.tsx"));
}

#[test]
fn a_package_counts_on_the_tailwind_of_the_app_that_uses_it() {
    let world = monorepo(exports(), json!({}));
    patch(&world, "packages/ui/package.json", json!({ "peerDependencies": { "react": "^19" } }));
    world.remove("packages/ui/src/styles.css");
    let mut settings: Value =
        serde_json::from_str(&world.read("apps/web/components.json")).unwrap();
    settings["aliases"]["components"] = json!("@org/ui/components");
    settings["tailwind"]["css"] = json!("");
    world.write_json("packages/ui/components.json", &settings);
    let warns_of_tailwind = || {
        let said = world.transcript("add @acme/button --cwd packages/ui --dry-run");
        assert!(said.starts_with("exit 0"), "{said}");
        said.contains("has no Tailwind")
    };
    assert!(!warns_of_tailwind());
    world.remove("apps/web/package.json");
    assert!(warns_of_tailwind());
}
