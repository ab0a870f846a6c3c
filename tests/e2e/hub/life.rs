use std::fs;
use std::net::{TcpListener, TcpStream};
use std::os::unix::fs::PermissionsExt;

use serde_json::json;

use super::page::{Page, agent, issue};
use crate::support::{Mcp, Run, World, wait_until};

#[test]
fn the_hub_listens_only_between_start_and_stop() {
    let world = World::empty();
    world.ok("register --project shop");
    world.ok("stats");
    assert_eq!(world.ok("hub status")["running"], false);
    assert!(!world.root.join("run/hub.sock").exists());

    let (page, mut agent) = (Page::of(&world, "shop"), agent(&world));
    let wait = page.watched_by(&mut agent);
    assert_eq!(world.ok("hub stop")["wasRunning"], true);
    assert_eq!(agent.receive(wait)["structuredContent"]["error"]["code"], "lease-ended");
    assert!(
        TcpStream::connect(&page.address).is_err() && !world.root.join("run/hub.sock").exists()
    );
    assert_eq!(world.run("hub stop").exits(0).stdout, "The hub is not running\n");
    assert_eq!(agent.tool("list_projects", json!({}))["running"], true);
}

#[test]
fn bad_settings_are_clear_errors() {
    let world = World::empty();
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let start = |port: &str, origins: &str| {
        Run::of(
            world
                .command("hub start --json")
                .envs([("WENSITY_HUB_PORT", port), ("WENSITY_HUB_ALLOWED_ORIGINS", origins)]),
        )
    };
    let busy =
        start(&taken.local_addr().unwrap().port().to_string(), "").fails_with("port_unavailable");
    assert!(busy["error"]["message"].as_str().unwrap().ends_with("it is in use"));
    start("70000", "").fails_with("invalid_input");
    start("0", "*").fails_with("invalid_input");
    world.fails("register --project shop --root missing", "project_not_found");
    world.fails("stats", "project-not-found");
    assert_eq!(world.ok("hub status")["running"], false);
}

#[test]
fn totals_survive_a_restart_and_a_damaged_file_is_set_aside() {
    let world = World::empty();
    world.ok("register --project shop");
    Page::of(&world, "shop").report(&[issue("a", "")]);
    world.ok("daemon stop");
    assert_eq!(world.ok("stats")["detected"], 1);
    insta::assert_snapshot!(world.transcript("stats"), @r"
    exit 0
    --- stdout
    shop

    Issues detected       1
    Sent to an agent      0
    Issues fixed          0
    Verified fixes        0
    Failed verifications  0
    Regressions caught    0
    --- stderr
    ");

    let state = world.tree().into_keys().find(|path| path.ends_with(".json")).unwrap();
    assert!(state.starts_with(".wensity/local/hub/"), "{state}");
    world.write(&state, "{\"version\":1,");
    Page::of(&world, "shop").report(&[]);
    let warning = world.run("stats").exits(0).stderr;
    assert!(warning.contains("set aside"), "{warning}");
    assert_eq!(world.read(warning.split('`').nth(1).unwrap()), "{\"version\":1,");
}

#[test]
fn an_unregistered_project_is_forgotten_and_keeps_its_history() {
    let world = World::empty();
    world.ok("register --project shop");
    Page::of(&world, "shop").report(&[issue("a", "")]);
    world.ok("hub stop");
    let saved = world.tree();
    let page = Page::of(&world, "shop");
    insta::assert_snapshot!(world.transcripts(&["unregister --project shpo", "unregister --project shop"]), @r"
    $ unregister --project shpo
    exit 1
    --- stdout
    --- stderr
    error: no project `shpo` is registered
      hint: did you mean `shop`?
      hint: `wensity hub status` lists those that are
    $ unregister --project shop
    exit 0
    --- stdout
    Unregistered `shop`; its history stays in [ROOT]/app
    --- stderr
    ");
    assert_eq!(world.ok("hub status")["projects"], json!([]));
    world.fails("unregister --project shop", "project-not-found");

    page.report(&[]);
    world.ok("hub stop");
    assert_eq!(world.tree(), saved);
    world.ok("register --project shop");
    assert_eq!(world.ok("stats")["detected"], 1);
}

#[test]
fn another_version_finds_the_running_hub() {
    let world = World::empty();
    let page = Page::of(&world, "shop");
    page.report(&[issue("a", "")]);
    // A build is told by its `wensityd`, and this one could start nothing.
    let other = world.root.join("other");
    world.write(other.join("wensityd"), "#!/bin/sh\nexit 1\n");
    fs::set_permissions(other.join("wensityd"), fs::Permissions::from_mode(0o755)).unwrap();
    let binaries = [env!("CARGO_BIN_EXE_wensity"), env!("CARGO_BIN_EXE_wensity-mcp")];
    Run::of(world.program("cp").args(binaries).arg(&other)).exits(0);

    let mut agent = Mcp::start(world.program(other.join("wensity-mcp")).arg("--hub"));
    assert_eq!(agent.tool("get_detected_issues", json!({}))["total"], 1);
    Run::of(world.program(other.join("wensity")).args(["hub", "stop"])).exits(0);
    assert!(TcpStream::connect(&page.address).is_err());
}

#[test]
fn a_private_daemons_hub_ends_with_its_agent() {
    let world = World::empty();
    let mut agent = Mcp::start(
        world.shim().arg("--hub").envs([("WENSITY_NO_DAEMON", "1"), ("WENSITY_HUB_PORT", "0")]),
    );
    let address =
        agent.tool("list_projects", json!({}))["url"].as_str().unwrap().replace("http://", "");
    let page = Page { address, project: "shop".to_owned() };
    page.report(&[]);
    let wait = page.watched_by(&mut agent);
    page.dispatch(&issue("a", ""));
    assert_eq!(agent.receive(wait)["structuredContent"]["issue"]["id"], "a");
    drop(agent);
    wait_until("the port is free", || TcpStream::connect(&page.address).is_err());
    assert_eq!(world.daemon_pid(), None);
}

#[test]
fn an_issue_that_waits_for_an_agent_outlives_a_killed_daemon() {
    let world = World::empty();
    world.ok("register --project shop");
    let page = Page::of(&world, "shop");
    page.report(&[]);
    let mut first = agent(&world);
    first.tool("watch_for_issue", json!({ "timeout_seconds": 0 }));
    assert_eq!(page.dispatch(&issue("a", "Waiting")).0, 200);
    wait_until("the history is saved", || {
        let files = fs::read_dir(world.project.join(".wensity/local/hub")).into_iter().flatten();
        let mut histories = files
            .map(|file| file.unwrap().path())
            .filter(|path| path.extension().is_some_and(|it| it == "json"));
        histories.any(|path| fs::read_to_string(path).unwrap().contains("Waiting"))
    });
    world.kill_daemon();
    drop(first);
    let delivery = agent(&world).tool("watch_for_issue", json!({ "project_id": "shop" }));
    assert_eq!(delivery["issue"]["title"], "Waiting", "{delivery:#}");
}
