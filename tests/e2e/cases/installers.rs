//! Deno, Expo and Yarn's two families, and what is said when a manager fails.

use serde_json::json;

use super::{UTILS, assert_quiet, imports, item, patch, publish_panel};
use crate::support::{Terminal, World};

fn world() -> World {
    let world = World::shadcn();
    world.publish(&item(
        "kit",
        json!({ "dependencies": ["motion@latest", "zod@^4"], "devDependencies": ["tool"] }),
    ));
    world
}

fn replace_manager(world: &World, name: &str, script: &str) {
    world.write(format!("../bin/{name}"), format!("#!/bin/sh\n{script}\n"));
}

#[test]
fn deno_is_asked_unless_node_has_a_lockfile_too() {
    for (files, runs) in [
        (&["deno.lock"][..], ["deno add npm:motion@latest npm:zod@^4", "deno add -D npm:tool"]),
        (
            &["deno.lock", "package-lock.json"],
            ["npm install motion@latest zod@^4", "npm install -D tool"],
        ),
    ] {
        let world = world();
        files.iter().for_each(|file| world.write(file, "{}"));
        world.ok("add @acme/kit");
        assert_eq!(world.manager_runs(), runs);
    }
}

#[test]
fn a_project_may_have_only_denos_config() {
    for (alias, expected) in [
        (
            "\"@/\": \"./src/\",",
            ["@/hooks/use-open.ts", "@/components/ui/button.tsx", "@/lib/utils.ts"],
        ),
        ("", ["../hooks/use-open.ts", "./ui/button.tsx", "../../lib/utils.ts"]),
    ] {
        let world = world();
        publish_panel(&world);
        for file in ["package.json", "tsconfig.json"] {
            world.remove(file);
        }
        alias.is_empty().then(|| patch(&world, "components.json", json!({ "aliases": null })));
        let packages = r#""react": "npm:react@^19", "tailwindcss": "npm:tailwindcss@^4", "zod": "npm:zod@^4.1""#;
        world
            .write("deno.jsonc", format!("// mine\n{{ \"imports\": {{ {alias} {packages} }} }}\n"));
        world.write("src/lib/utils.ts", UTILS);
        assert_quiet(&world.ok("add @acme/panel @acme/kit --cwd src"));
        let files = ["src/components/panel.tsx", "src/components/ui/button.tsx"];
        assert_eq!(files.map(|file| imports(&world, file)).concat(), expected);
        assert_eq!(world.manager_runs(), ["deno add npm:motion npm:tool"]);
        assert_eq!(world.ok("inspect")["packageManager"], "deno");
        world.fails("remove @acme/button", "item_in_use");
    }
}

#[test]
fn expo_picks_the_versions() {
    for (lockfile, is_installed, runs) in [
        ("package-lock.json", true, "npx expo install motion zod@^4; npx expo install tool -- -D"),
        (
            "bun.lock",
            false,
            "bun install; bun expo install motion zod@^4; bun expo install tool -- -D",
        ),
    ] {
        let world = world();
        world.write(lockfile, "");
        patch(&world, "package.json", json!({ "dependencies": { "expo": "~55.0.0" } }));
        is_installed.then(|| world.write("node_modules/expo/package.json", "{}"));
        world.ok("add @acme/kit");
        assert_eq!(world.manager_runs().join("; "), runs);
    }
}

#[test]
fn yarns_lockfile_tells_which_yarn_it_is() {
    for (lockfile, run) in [
        ("# yarn lockfile v1\n", "yarn add -W motion@latest zod@^4"),
        ("# generated\r\n\r\n__metadata:\r\n  version: 8\r\n", "yarn add motion@latest zod@^4"),
    ] {
        let world = world();
        world.write("yarn.lock", lockfile);
        patch(&world, "package.json", json!({ "workspaces": ["packages/*"] }));
        world.ok("add @acme/kit");
        assert_eq!(world.manager_runs()[0], run);
    }
}

#[test]
fn npm_sends_no_audit_and_no_funding_request() {
    let world = world();
    replace_manager(&world, "npm", "echo $npm_config_audit $npm_config_fund > ../bin/runs");
    world.ok("add @acme/kit");
    assert_eq!(world.manager_runs(), ["false false"]);
}

#[test]
fn a_package_that_does_not_exist_is_named_and_left_out_of_the_hint() {
    let world = world();
    replace_manager(
        &world,
        "npm",
        "echo 'npm error notarget No matching version found for zod@^4.'; exit 1",
    );
    insta::assert_snapshot!(world.transcript("add @acme/kit"), @"
    exit 3
    --- stdout
    Updated the record of what is installed in [TIME]

    --- stderr
      npm error notarget No matching version found for zod@^4.
    error: the files are in place; npm installed no package, since it cannot find `zod@^4`
      hint: run `npm install motion@latest`
      hint: run `npm install -D tool`
    ");
}

#[test]
fn a_peer_conflict_is_explained_when_npm_wrote_to_the_terminal() {
    let world = world();
    world.write("../bin/fail", "");
    let run = Terminal::start(world.command("add @acme/kit")).finish().exits(3);
    let hint = "run `npm install -D tool --legacy-peer-deps`";
    assert!(run.stdout.contains(hint), "{}", run.stdout);
    assert_eq!(run.stdout.matches("ERESOLVE").count(), 1);
    let asked = "npm install motion@latest zod@^4";
    let again = format!("{asked} --dry-run --offline --ignore-scripts");
    assert_eq!(world.manager_runs(), [asked, &again]);
}
