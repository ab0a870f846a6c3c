//! The clone in the user's cache, and all that can go wrong on the way to it.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::sync::{Mutex, mpsc};

use super::{
    CHIP_FILE, SOURCE, chip, clone_of, go_down, set_history, upstream, version, version_in, world,
};
use crate::support::{
    Reply, Repository, Run, Running, Server, Terminal, World, ui_item, wait_until,
};

fn has_blob(world: &World, upstream: &Repository<'_>, path: &str) -> bool {
    let id = upstream.git(&["rev-parse", &format!("HEAD:{path}")]);
    let mut git = world.program("git");
    git.arg("--git-dir").arg(clone_of(world)).args(["cat-file", "-e", &id]);
    Run::of(git.env("GIT_ALLOW_PROTOCOL", "none")).status == Some(0)
}

fn script(world: &World, path: &str, body: &str) {
    world.write(path, format!("#!/bin/sh\n{body}\n"));
    fs::set_permissions(world.project.join(path), fs::Permissions::from_mode(0o755)).unwrap();
}

fn warnings(world: &World, server: &Server, flags: &str) -> String {
    let result = world.ok(&format!("adopt --dry-run {flags}"));
    let warnings = result["warnings"].as_array().unwrap().iter().map(|it| it.as_str().unwrap());
    Vec::from_iter(warnings).join("\n").replace(&server.origin, "[GIT]")
}

#[test]
fn only_the_wanted_blobs_are_fetched_and_only_once() {
    let world = world();
    let upstream = upstream(&world);
    let server = Server::start();
    set_history(&world, &upstream.serve(&server));
    assert_eq!(version(&world, ""), "2024-02-02");
    assert!(has_blob(&world, &upstream, SOURCE));
    for unneeded in ["README.md", "site/registry/plain/ui/card.tsx", "test/fixtures/ui/chip.tsx"] {
        assert!(!has_blob(&world, &upstream, unneeded), "{unneeded}");
    }
    let fetches = || server.requests().iter().filter(|it| it.path.contains("/info/refs")).count();
    assert_eq!(fetches(), 2);

    upstream.commit("2024-05-05", &[(SOURCE, &chip("rounded px-5"))]);
    assert_eq!(version(&world, ""), "2024-02-02");
    assert_eq!(fetches(), 2);
    world.skip_minutes(61);
    world.write(CHIP_FILE, chip("rounded px-5"));
    assert_eq!(version(&world, ""), "2024-05-05");
    assert!(!has_blob(&world, &upstream, "README.md"));
}

#[test]
fn a_server_without_filters_sends_everything() {
    let world = world();
    let upstream = upstream(&world);
    upstream.git(&["config", "uploadpack.allowFilter", "false"]);
    set_history(&world, &upstream.serve(&world.server));
    assert_eq!(version(&world, ""), "2024-02-02");
    assert!(has_blob(&world, &upstream, "README.md"));
}

#[test]
fn a_dead_server_costs_a_warning_and_a_cached_history_still_serves() {
    let world = world();
    let upstream = upstream(&world);
    let server = Server::start();
    set_history(&world, &upstream.serve(&server));
    go_down(&server);
    insta::assert_snapshot!(warnings(&world, &server, ""), @"fixes from before today will not arrive for files of unknown version, since the history of @acme was not fetched from [GIT]/ui.git (unable to access '[GIT]/ui.git/': The requested URL returned error: 503); run `wensity adopt` again when it can be reached, or name a copy with `--history`");
    assert_eq!(version_in(&world.ok("adopt")), "unknown");

    upstream.serve(&server);
    assert_eq!(version(&world, ""), "2024-02-02");
    go_down(&server);
    world.skip_minutes(61);
    insta::assert_snapshot!(warnings(&world, &server, ""), @"an earlier copy of the history of @acme was used, since [GIT]/ui.git cannot be reached (unable to access '[GIT]/ui.git/': The requested URL returned error: 503)");
    assert_eq!(version(&world, ""), "2024-02-02");

    // The card's blobs were never fetched.
    world.publish(&ui_item("card", "export const Card = 2\n"));
    world.write("src/components/ui/card.tsx", "export const Card = 1\n");
    assert_eq!(version(&world, "@acme/card"), "unknown");
    assert!(warnings(&world, &server, "@acme/card").starts_with("fixes from before today"));
}

#[test]
fn without_git_the_files_are_adopted_all_the_same() {
    let mut world = world();
    set_history(&world, "../upstream");
    world.variables.push(("PATH", format!("{}/bin", world.root.display())));
    insta::assert_snapshot!(world.transcript("adopt"), @r"
    exit 0
    --- stdout
      chip   acme, of unknown version

    Adopted 1: 1 of unknown version.
    --- stderr
    warning: fixes from before today will not arrive for files of unknown version, since the history of @acme was not fetched from [ROOT]/upstream (`git` is not installed, or not on the PATH); install git and run `wensity adopt` again
    ");
    world.fails("adopt --base HEAD", "invalid_input");
}

#[test]
fn an_address_is_never_an_option_or_a_program() {
    let world = world();
    script(&world, "../bin/git", "touch \"$HOME/ran\"");
    for address in ["--upload-pack=true", "ext::true", "ssh://-oProxyCommand=true/ui", "other://ui"]
    {
        world.fails(&format!("adopt --history={address}"), "invalid_input");
        set_history(&world, address);
        world.fails("adopt", "config_invalid");
    }
    assert_eq!(version(&world, "--no-history"), "unknown");
    assert!(!world.exists("../home/ran"));
}

#[test]
fn no_hook_runs_and_the_callers_repository_is_left_alone() {
    let mut world = world();
    upstream(&world);
    Repository::init(&world, "app").commit("2024-07-07", &[]);
    script(&world, "../hooks/reference-transaction", "touch \"$HOME/ran\"");
    let hooks = world.root.join("hooks").display().to_string();
    let settings =
        format!("[core]\nhooksPath = {hooks}\nfsmonitor = {hooks}/reference-transaction\n");
    world.write("../home/.gitconfig", settings);
    let own = world.project.join(".git").display().to_string();
    world.variables = vec![
        ("GIT_DIR", own.clone()),
        ("GIT_OBJECT_DIRECTORY", format!("{own}/objects")),
        ("XDG_CACHE_HOME", world.root.join("caches").display().to_string()),
    ];
    let before = world.tree();
    assert_eq!(version(&world, "--history ../upstream"), "2024-02-02");
    assert!(world.tree() == before);
    assert!(!world.exists("../home/ran"));
    assert!(world.exists("../caches/wensity/git"));
}

#[test]
fn a_password_is_neither_shown_nor_stored_nor_asked_for() {
    let mut world = world();
    let server = Server::start();
    let url = upstream(&world).serve(&server);
    let with_password = url.replace("://", "://me:hunter2@");
    let fetched = world.transcript(&format!("adopt --dry-run --verbose --history {with_password}"));
    assert!(fetched.contains("2024-02-02") && !fetched.contains("hunter2"), "{fetched}");
    let stored = Run::of(world.program("grep").args(["-r", "hunter2", "../home", "../run", "."]));
    assert_eq!(stored.stdout, "");

    world.skip_minutes(61);
    server.route("/ui.git/info/refs", |_| Reply::new(401, "").header("www-authenticate", "Basic"));
    script(&world, "../bin/ask", "touch \"$HOME/asked\"");
    world.variables.push(("GIT_ASKPASS", "ask".to_owned()));
    insta::assert_snapshot!(warnings(&world, &server, &format!("--history {with_password}")), @"an earlier copy of the history of @acme was used, since [GIT]/ui.git cannot be reached (Authentication failed for '[GIT]/ui.git/')");
    assert!(warnings(&world, &server, &format!("--history {url}")).contains("prompts disabled"));
    assert!(!world.exists("../home/asked"));

    let at_terminal = world.command(&format!("adopt --dry-run --history {url}"));
    script(&world, "../bin/ask", "touch \"$HOME/asked\"; echo wrong");
    Terminal::start(at_terminal).finish().exits(0);
    assert!(world.exists("../home/asked"));
}

#[test]
fn several_commands_at_once_share_one_fetch() {
    let world = world();
    let server = Server::start();
    set_history(&world, &upstream(&world).serve(&server));
    let start =
        |flags| Running::start(&mut world.command(&format!("adopt --dry-run --json {flags}")));
    for running in ["", "", "--no-daemon"].map(start) {
        assert_eq!(version_in(&running.finish().exits(0).json()), "2024-02-02");
    }
    assert_eq!(server.requests().iter().filter(|it| it.path.contains("/info/refs")).count(), 2);
}

#[test]
fn an_interrupted_fetch_and_a_damaged_clone_do_no_harm() {
    let world = world();
    let upstream = upstream(&world);
    let server = Server::start();
    set_history(&world, &upstream.serve(&server));
    let (release, released) = mpsc::channel::<()>();
    let released = Mutex::new(released);
    server.route("/ui.git/git-upload-pack", move |_| {
        let _ = released.lock().unwrap().recv();
        Reply::new(503, "down")
    });
    let mut running = Running::start(&mut world.command("adopt"));
    wait_until("git asks for commits", || server.requests().len() == 2);
    running.0.kill().unwrap();
    running.finish();
    upstream.serve(&server);
    assert_eq!(version(&world, ""), "2024-02-02");
    drop(release);

    fs::remove_dir_all(clone_of(&world).join("objects")).unwrap();
    assert_eq!(version(&world, ""), "2024-02-02");
}

#[test]
fn a_history_larger_than_one_message_arrives_whole() {
    let world = world();
    let upstream = upstream(&world);
    for version in 0..6 {
        let text = format!("// {}\n{}", "x".repeat(1 << 20), chip(&format!("m-{version}")));
        upstream.commit("2024-05-05", &[(SOURCE, &text)]);
    }
    upstream.commit("2024-06-06", &[(SOURCE, &chip("rounded px-6"))]);
    world.write(CHIP_FILE, chip("rounded px-6"));
    assert_eq!(version(&world, "--history ../upstream"), "2024-06-06");
}
