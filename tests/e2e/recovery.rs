//! One lock for all clients, and what is left when a client or the daemon dies.

use serde_json::json;

use crate::support::{Run, Running, World, wait_until};

const ADD: &str = "add @starter/dialog --json";

/// Starts `ADD`, and returns when it stands before file operation `step`.
fn add_paused_at(world: &World, step: usize) -> Running {
    let gate = world.root.join("gate");
    let add = Running::start(
        world.command(ADD).env("WENSITY_TEST_FAULT", format!("pause:{step}:{}", gate.display())),
    );
    wait_until("the write pauses", || world.exists("../gate.reached"));
    add
}

#[test]
fn a_cli_install_and_an_agents_exclude_each_other() {
    let world = World::vite();
    world.ok("add @starter/button --no-install");
    let mut mcp = world.mcp();
    let plan = mcp.tool("wensity_plan_install", json!({ "items": ["@starter/card"] }));
    let token = json!({ "planToken": plan["planToken"] });

    world.write("../bin/hold", "");
    let cli = Running::start(&mut world.command(ADD));
    wait_until("the CLI runs the package manager", || world.manager_runs().len() == 1);
    let refused = mcp.tool("wensity_install", token.clone());
    assert_eq!(refused["error"]["code"], "install_locked");
    assert!(refused["error"]["message"].as_str().unwrap().contains(&format!("pid {}", cli.0.id())));
    world.remove("../bin/hold");
    cli.finish().exits(0);

    world.write("../bin/hold", "");
    let install = mcp.send("tools/call", json!({ "name": "wensity_install", "arguments": token }));
    wait_until("the shim runs the package manager", || world.manager_runs().len() == 2);
    world.fails("add @starter/badge", "install_locked");
    world.fails("add @starter/badge --no-daemon", "install_locked");
    let queued = Running::start(&mut world.command("add @starter/badge --wait"));
    world.remove("../bin/hold");
    assert_eq!(mcp.receive(install)["structuredContent"]["status"], "installed");
    queued.finish().exits(0);
    assert!(
        ["dialog", "card", "badge"]
            .iter()
            .all(|name| world.exists(&format!("src/components/wensity/{name}.tsx")))
    );
}

#[test]
fn a_write_outlives_its_client() {
    for mode in ["", "1"] {
        let world = World::vite();
        let gate = world.root.join("gate");
        let mut add = world.command(ADD);
        add.env("WENSITY_NO_DAEMON", mode)
            .env("WENSITY_TEST_FAULT", format!("pause:10:{}", gate.display()));
        let mut add = Running::start(&mut add);
        wait_until("the write pauses", || world.exists("../gate.reached"));
        add.0.kill().unwrap();
        add.finish();
        world.write(gate, "");
        wait_until("the write ends", || !world.exists(".wensity-tmp"));
        let status = world.ok("status");
        assert!(
            status["items"].as_array().unwrap().iter().any(|item| item["id"] == "@starter/dialog")
        );
        assert!(status["items"].as_array().unwrap().iter().all(|item| item["state"] == "clean"));
        assert_eq!(status["commands"][0]["argv"][0], "npm");
        assert_eq!(world.ok("recover")["commands"], status["commands"]);
    }
}

#[test]
fn a_package_manager_keeps_the_project_locked_after_its_client_is_killed() {
    for (mode, kills_daemon) in [("", false), ("", true), ("1", false)] {
        let world = World::vite();
        world.write("../bin/hold", "");
        let mut add = Running::start(world.command(ADD).env("WENSITY_NO_DAEMON", mode));
        wait_until("the package manager runs", || world.manager_runs().len() == 1);
        add.0.kill().unwrap();
        add.0.wait().unwrap();
        if kills_daemon {
            world.kill_daemon();
        }
        wait_until("the daemon lets go", || {
            let refused = world.run("add @starter/card --json").fails_with("install_locked");
            refused["error"]["details"]["holder"].as_str().unwrap().starts_with("npm install")
        });
        let report = world.ok("doctor");
        let checks = report["checks"].as_array().unwrap();
        let check = checks.iter().find(|check| check["id"] == "lock").unwrap();
        assert!(check["message"].as_str().unwrap().starts_with("`npm install"), "{check}");
        assert!(report["nextSteps"].to_string().contains("wait until it has finished, or stop it"));

        let queued = Running::start(&mut world.command("add @starter/card --wait"));
        assert_eq!(world.manager_runs().len(), 1);
        world.remove("../bin/hold");
        queued.finish().exits(0);
        assert_eq!(world.manager_runs().len(), 2);
        assert!(!world.exists(".wensity-tmp"));
    }
}

#[test]
fn a_server_that_the_package_manager_leaves_behind_holds_no_lock() {
    let world = World::vite();
    world.write("../bin/hold", "");
    let server = "while [ -e \"$(dirname \"$0\")/hold\" ]; do sleep 0.02; done";
    world.write("../bin/npm", format!("#!/bin/sh\n({server}) >/dev/null 2>&1 &\n"));
    world.run(ADD).exits(0);
    world.ok("add @starter/card");
    assert!(!world.exists(".wensity-tmp"));
}

/// The first file operation at which a death leaves some files new and others old.
fn step_with_a_mixed_project() -> usize {
    let is_mixed = |step: &usize| {
        let world = World::vite();
        let run =
            Run::of(world.command(ADD).env("WENSITY_TEST_FAULT", format!("kill:{step}"))).exits(1);
        let files = run.json()["error"]["details"]["files"].to_string();
        files.contains("\"old\"") && files.contains("\"new\"")
    };
    (5..).step_by(5).find(is_mixed).unwrap()
}

#[test]
fn after_the_daemon_dies_mid_write_recover_reaches_either_end() {
    let without_history = |world: &World| {
        let mut tree = world.tree();
        tree.retain(|path, _| !path.starts_with(".wensity/local/"));
        tree
    };
    let untouched = World::vite();
    let finished = World::vite();
    finished.run(ADD).exits(0);
    let step = step_with_a_mixed_project();
    for (flag, expected) in [("--rollback", untouched), ("--finish", finished)] {
        let world = World::vite();
        let add = add_paused_at(&world, step);
        world.kill_daemon();
        add.finish().fails_with("recovery_required");
        world.fails("add @starter/card", "recovery_required");
        world.fails("add @starter/card --dry-run", "recovery_required");
        assert!(world.run("recover").exits(1).stderr.contains("wensity recover --rollback"));
        world.ok(&format!("recover {flag}"));
        assert!(without_history(&world) == without_history(&expected), "{flag}");
        world.ok("recover");
    }
}

#[test]
fn a_panic_ends_one_request() {
    let world = World::vite();
    let pid = world.ok("daemon start")["pid"].clone();
    Run::of(world.command(ADD).env("WENSITY_TEST_FAULT", "panic:3")).fails_with("internal");
    world.run(ADD).exits(0);
    assert_eq!(world.ok("daemon status")["pid"], pid);
}
