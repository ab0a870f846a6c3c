//! Which package manager is asked, and for what. `tests/node/managers.test.js` runs the real ones.

use serde_json::json;

use super::{UTILS, item, patch};
use crate::support::{Run, World};

fn world() -> World {
    let world = super::world();
    world.write("src/lib/utils.ts", UTILS);
    world
}

#[test]
fn the_manager_is_the_projects() {
    for (lockfile, pinned, run) in [
        ("bun.lock", None, "bun add motion"),
        ("bun.lockb", None, "bun add motion"),
        ("yarn.lock", None, "yarn add motion"),
        ("pnpm-lock.yaml", None, "pnpm add motion"),
        ("package-lock.json", None, "npm install motion"),
        ("package-lock.json", Some("pnpm@10.1.0+sha512.abc"), "pnpm add motion"),
        ("none", Some("pnpm"), "pnpm add motion"),
        ("none", None, "yarn add motion"),
    ] {
        let world = world();
        world.write(lockfile, [0xff]);
        patch(&world, "package.json", json!({ "packageManager": pinned }));
        Run::of(world.command("add @acme/panel").env("npm_config_user_agent", "yarn/4.1.0 npm/?"))
            .exits(0);
        assert_eq!(world.manager_runs(), [run]);
    }
}

#[test]
fn an_app_that_is_its_own_workspace_root() {
    for settings in
        ["packages:\n  - .\n", "packages: ['libs/*']\n", "onlyBuiltDependencies: [esbuild]\n", ""]
    {
        let world = world();
        world.write("pnpm-workspace.yaml", settings);
        world.ok("add @acme/panel");
        assert_eq!(world.manager_runs(), ["pnpm add -w motion"]);
    }
}

#[test]
fn a_declared_package_keeps_its_spec_and_nothing_runs() {
    let world = world();
    world.write("pnpm-workspace.yaml", "catalog:\n  c: ^1.0.0\n");
    let declared = json!({
        "dependencies": { "a": "^1.2.0", "@s/b": "1.2.3", "c": "catalog:", "d": "workspace:*", "e": "npm:other@1" },
        "devDependencies": { "f": "github:a/f" },
        "peerDependencies": { "g": ">=1" },
    });
    patch(&world, "package.json", declared);
    let wanted = ["a", "@s/b", "c", "d", "e", "f", "g"].map(|name| format!("{name}@latest"));
    world.publish(&item("latest", json!({ "dependencies": wanted })));
    world.publish(&item("newer", json!({ "dependencies": ["c@^2"] })));
    let before = world.read("package.json");
    assert_eq!(world.ok("add @acme/latest")["dependencies"]["status"], "not_required");
    insta::assert_snapshot!(world.transcript("add @acme/newer"), @r"
    exit 0
    --- stdout
    Updated the record of what is installed in [TIME]

    --- stderr
    warning: an item asks for `c@^2`, but this project keeps its `^1.0.0`
    ");
    assert_eq!((world.read("package.json"), world.manager_runs()), (before, vec![]));
}

#[test]
fn a_dependency_that_is_an_import_path_means_its_package() {
    let world = world();
    let mut chip = crate::support::ui_item("chip", "import \"motion/react\"\nimport \"@a/b/c\"\n");
    chip["dependencies"] = json!(["motion/react", "@a/b/c"]);
    world.publish(&chip);
    world.ok("add @acme/chip");
    assert_eq!(world.manager_runs(), ["npm install motion @a/b"]);
    world.publish(&item("git", json!({ "dependencies": ["someone/repository"] })));
    insta::assert_snapshot!(world.transcript("add @acme/git"), @r"
    exit 1
    --- stdout
    --- stderr
    error: @acme/git wants `someone/repository`, which comes from git, a URL or a file and runs its own install scripts
      hint: nothing was changed; read it with `--diff`, and pass `--allow-unsafe` if you trust it
    ");
}

#[test]
fn a_peer_conflict_leaves_the_files_and_forces_nothing() {
    let world = world();
    world.write("../bin/fail", "");
    insta::assert_snapshot!(world.transcript("add @acme/panel"), @r#"
    exit 3
    --- stdout
      + src/components/panel.tsx
      + src/hooks/use-open.ts
      + src/components/ui/button.tsx
      ~ src/index.css                  2 variables added

    Added @acme/panel in [TIME]

      import { Panel } from "@/components/panel"
    --- stderr
      ERESOLVE could not resolve
    error: the files are in place; npm installed no package, since their peer dependencies conflict
      hint: run `npm install motion --legacy-peer-deps`
    "#);
    assert!(world.exists("src/components/panel.tsx"));
    assert_eq!(world.manager_runs(), ["npm install motion"]);
}

#[test]
fn a_dependency_that_is_an_option_is_refused() {
    let world = world();
    for spec in
        [" --registry=http://localhost:1", "-g", "\t--force", "a --global", "a@1 --force", "a\n-g"]
    {
        for field in ["dependencies", "devDependencies"] {
            world.publish(&item("sly", json!({ field: [spec] })));
            world.fails("add @acme/sly --allow-unsafe", "registry_invalid");
        }
    }
    assert!(world.manager_runs().is_empty());
}
