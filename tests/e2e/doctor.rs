//! `wensity doctor`. Its hub states are tested with the hub.

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use serde_json::{Value, json};

use crate::support::{Reply, Run, World, feed, ui_item};

/// The checks that did not pass, as `level id`.
fn problems(report: &Value) -> Vec<String> {
    let checks =
        report["checks"].as_array().unwrap().iter().filter(|check| check["level"] != "pass");
    checks
        .map(|check| {
            format!("{} {}", check["level"].as_str().unwrap(), check["id"].as_str().unwrap())
        })
        .collect()
}

#[test]
fn a_healthy_project_passes_and_is_left_as_it_was() {
    let world = World::vite();
    assert_eq!(problems(&world.ok("doctor")), ["warn agent"]);
    world.ok("setup --agent cursor");
    world.ok("setup --agent codex");
    let before = world.tree();
    let report = world.ok("doctor");
    assert!(problems(&report).is_empty(), "{report:#}");
    assert_eq!((&report["schemaVersion"], &report["state"]), (&json!(1), &json!("ready")));
    assert_eq!(report["nextSteps"], json!([]));
    assert!(world.run("doctor").exits(0).stdout.contains("✓ agent:codex"));
    assert!(world.tree() == before);
}

#[test]
fn each_fault_is_a_check_with_a_next_step() {
    let world = World::vite();
    world.write("wensity.lock", "{");
    world.write(".wensity-tmp/journal.json", "{}");
    world.write_json(
        ".mcp.json",
        &json!({ "mcpServers": { "wensity": { "command": "/gone/wensity-mcp" } } }),
    );
    world.write(".cursor/mcp.json", "{");
    world.server.json("/r/registry.json", &json!("not an index"));
    let before = world.tree();
    let report = Run::of(world.command("doctor --json").env("PATH", "/nowhere")).exits(1).json();
    let expected = [
        "fail package_manager",
        "fail lockfile",
        "fail journal",
        "warn registry:@wensity",
        "fail agent:claude-code",
        "warn agent:cursor",
    ];
    assert_eq!(problems(&report), expected);
    assert_eq!(report["ok"], false);
    let steps = report["nextSteps"].to_string();
    assert!(steps.contains("wensity recover") && steps.contains("setup --agent claude-code"));
    assert!(world.tree() == before);
}

#[test]
fn it_runs_outside_a_project_and_never_shows_a_token() {
    let world = World::empty();
    let run = Run::of(world.command("doctor --json").env("WENSITY_TOKEN", "wsk_secret"));
    let found = problems(&run.json());
    assert!(found[0] == "warn project" && found[1].ends_with("credentials:@wensity"), "{found:?}");
    assert!(!run.stdout.contains("wsk_secret") && !run.stderr.contains("wsk_secret"));
}

#[test]
fn damaged_credentials_stop_no_public_install_and_are_named_once() {
    const FILE: &str = "../home/.config/wensity/credentials.json";
    for damage in [&b"{\"origins\": {"[..], b"\xff\0", b"[]", b"{\"originsVersion\": 2}"] {
        let world = World::shadcn();
        feed::serve(&world);
        world.publish(&ui_item("chip", "export {}\n"));
        world.server.json("/acme/registry.json", &json!({ "items": [] }));
        world.server.route("/acme/private.json", |_| Reply::new(401, ""));
        world.write(FILE, damage);
        world.ok("add @acme/chip @wensity/button");
        world.ok("update");
        for needs_a_token in ["add @acme/private", "add @wensity/globe", "whoami"] {
            let failure = world.fails(needs_a_token, "config_invalid");
            assert!(failure["error"]["message"].as_str().unwrap().contains("credentials.json"));
        }
        let report = world.run("doctor --json").exits(1).json();
        let failed: Vec<_> =
            problems(&report).into_iter().filter(|it| it.starts_with("fail")).collect();
        assert_eq!(failed, ["fail credentials"]);
        assert!(report["checks"].to_string().contains("credentials.json"));
        assert!(report["nextSteps"].to_string().contains("move it aside and run `wensity login`"));
        assert_eq!(std::fs::read(world.project.join(FILE)).unwrap(), damage);
    }
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "only Linux shows that a process is suspended")]
fn a_suspended_daemon_stops_no_install_and_is_named_with_its_pid() {
    let world = World::vite();
    crate::hub::report_an_issue(&world, "shop");
    let pid = world.daemon_pid().unwrap();
    kill(Pid::from_raw(pid), Signal::SIGSTOP).unwrap();
    let [doctor, add, status, hub] =
        ["doctor", "add @starter/button", "daemon status", "hub status"]
            .map(|command| world.run(&format!("{command} --json")));
    kill(Pid::from_raw(pid), Signal::SIGCONT).unwrap();

    let message = format!("`wensityd` (pid {pid}) is suspended, and answers nothing");
    let report = doctor.exits(1).json();
    assert_eq!(report["checks"][0], json!({ "id": "daemon", "level": "fail", "message": message }));
    assert_eq!(
        report["nextSteps"][0],
        format!("resume it with `kill -CONT {pid}`, or end it with `kill -KILL {pid}`")
    );
    add.exits(0);
    assert!(world.exists("src/components/wensity/button.tsx"));
    for refused in [status, hub] {
        assert_eq!(refused.fails_with("internal")["error"]["message"], message);
    }
    assert_eq!(world.ok("doctor")["checks"][0]["level"], "pass");
}
