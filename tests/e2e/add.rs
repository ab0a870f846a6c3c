//! `add` and `init`, as a person at a terminal or a script sees them.

use std::os::unix::fs::PermissionsExt;

use serde_json::json;

use crate::support::{Run, World, ui_item};

const CHIP: &str = "export const Chip = () => <span />\n";

#[test]
fn a_first_add_needs_no_init_and_no_network() {
    let world = World::vite();
    let install = world.ok("add @starter/button");
    assert_eq!(install["status"], "installed");
    assert_eq!(install["fileTransaction"]["status"], "committed");
    assert_eq!(install["nextSteps"]["importPath"], "@/components/wensity/button");
    assert!(world.read("src/components/wensity/button.tsx").contains("from \"@/lib/utils\""));
    assert!(world.read("src/index.css").contains("margin: 0; /* mine */"));
    assert!(
        world.exists("wensity.json")
            && world.exists("wensity.lock")
            && world.exists(".wensity/base")
    );
    assert!(!world.exists(".wensity-tmp"));
    assert_eq!(world.manager_runs().len(), 1);
    assert!(world.server.requests().is_empty());
    assert!(
        world.ok("status")["items"].as_array().unwrap().iter().all(|item| item["state"] == "clean")
    );
}

#[test]
fn a_second_add_changes_nothing() {
    let world = World::vite();
    world.ok("add @starter/dialog");
    let before = world.tree();
    world.ok("add @starter/dialog --no-install");
    assert!(world.tree() == before);
}

#[test]
fn prints_what_it_did_and_how_to_use_it() {
    let world = World::shadcn();
    let mut chip = ui_item("chip", CHIP);
    chip["dependencies"] = json!(["motion@^12"]);
    world.publish(&chip);
    insta::assert_snapshot!(world.transcript("add @acme/chip --diff"), @r#"
    exit 0
    --- stdout
    --- /dev/null
    +++ b/src/components/ui/chip.tsx
    @@ -0,0 +1 @@
    +export const Chip = () => <span />

      + src/components/ui/chip.tsx
      $ npm install 'motion@^12'

    Nothing was written. To run this plan, within 10 minutes:

      wensity apply [TOKEN]
    --- stderr
    "#);
    insta::assert_snapshot!(world.transcript("add @acme/chip"), @r#"
    exit 0
    --- stdout
      + src/components/ui/chip.tsx
      $ npm install 'motion@^12'

    Added @acme/chip in [TIME]

      import { Chip } from "@/components/ui/chip"
    --- stderr
    "#);
    world.write("src/components/ui/chip.tsx", "// mine\n");
    insta::assert_snapshot!(world.transcript("add @acme/chip --no-install"), @r#"
    exit 0
    --- stdout
      = src/components/ui/chip.tsx   kept: you edited it

    Nothing to change

      import { Chip } from "@/components/ui/chip"
    --- stderr
    warning: the package manager was not run
      hint: run `npm install 'motion@^12'`
    "#);
    assert_eq!(world.read("src/components/ui/chip.tsx"), "// mine\n");
}

#[test]
fn a_failed_package_manager_leaves_the_files_and_the_command() {
    let world = World::vite();
    world.write("../bin/fail", "");
    let install = world.run("add @starter/button --json").exits(3).json();
    assert_eq!(install["status"], "installed_with_dependency_failure");
    assert!(install["dependencies"]["outputTail"].as_str().unwrap().contains("ERESOLVE"));
    assert_eq!(install["dependencies"]["commands"][0]["argv"][0], "npm");
    assert!(world.exists("src/components/wensity/button.tsx"));
    let mut argv = world.ok("status")["commands"][0]["argv"].as_array().unwrap().clone();
    argv.push("--legacy-peer-deps".into());
    assert_eq!(install["dependencies"]["commands"][0]["argv"].as_array(), Some(&argv));
}

#[test]
fn each_caller_brings_its_own_umask_to_the_one_daemon() {
    let world = World::shadcn();
    for (name, umask, mode) in [("open", "002", 0o664), ("closed", "077", 0o600)] {
        world.publish(&ui_item(name, CHIP));
        let script = format!("umask {umask}; exec \"$0\" add @acme/{name}");
        Run::of(world.program("sh").args(["-c", &script, env!("CARGO_BIN_EXE_wensity")])).exits(0);
        let file = world.project.join(format!("src/components/ui/{name}.tsx"));
        assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, mode);
    }
}

#[test]
fn registry_text_cannot_drive_the_terminal() {
    let world = World::shadcn();
    let mut item = ui_item("chip", "// \u{1b}[2J\n");
    item["description"] = "a\u{1b}]0;title\u{7}\u{9b}31mb".into();
    world.publish(&item);
    world.server.json("/acme/registry.json", &json!({ "name": "acme", "items": [item] }));
    for command in
        ["info @acme/chip", "info @acme/chip --json", "list @acme", "add @acme/chip --diff"]
    {
        let run = world.run(&format!("{command} --color always")).exits(0);
        let shown = run.stdout + &run.stderr;
        assert!(
            !["\u{1b}]", "\u{1b}[2J", "\u{7}", "\u{9b}"]
                .iter()
                .any(|control| shown.contains(control)),
            "{shown:?}"
        );
    }
}

#[test]
fn init_makes_an_app_from_a_template_in_one_package_manager_run() {
    let world = World::empty();
    world.ok("init --template vite --name shop --dry-run");
    assert!(world.tree().is_empty());
    world.ok("init --template vite --name shop");
    assert!(
        world.exists("shop/src/components/wensity/button.tsx") && world.exists("shop/.gitignore")
    );
    assert_eq!(world.manager_runs().len(), 1);
    assert_eq!(world.ok("add card --cwd shop/src")["items"][0]["id"], "@starter/card");
}

#[test]
fn wrong_usage_exits_with_2_and_is_json_when_asked() {
    let world = World::vite();
    assert!(world.run("add").exits(2).stdout.is_empty());
    assert_eq!(
        world.run("add button --frobnicate --json").exits(2).json()["error"]["code"],
        "invalid_input"
    );
}
