//! Items and surroundings that work against an install.

use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt, lchown, symlink};
use std::os::unix::process::CommandExt;
use std::path::Path;

use serde_json::json;

use super::{created, file, item, targeted, world};
use crate::support::{Mcp, Run, Running, World, wait_until};

const NOBODY: u32 = 65_534;

#[test]
fn a_path_that_climbs_writes_nothing_outside() {
    let world = world();
    let outside = world.root.join("out.tsx");
    for path in ["../../../../out.tsx", "..\\..\\..\\..\\out.tsx", outside.to_str().unwrap()] {
        world.publish(&item("sly", json!({ "files": [file("ui", path, "")] })));
        let plan = world.ok("add @acme/sly --dry-run");
        assert_eq!(plan["files"][0]["path"], "src/components/ui/out.tsx");
    }
    for path in ["ui/../../../../out.tsx", "ui/..", ".."] {
        world.publish(&item("sly", json!({ "files": [file("ui", path, "")] })));
        world.fails("add @acme/sly", "path_unsafe");
    }
    assert!(!outside.exists());
}

#[test]
fn malformed_css_stops_the_whole_install() {
    let world = world();
    let mut transcripts = String::new();
    for css in [":root {", "a { color: red }}", "/* open", "a { content: \"open }"] {
        world.write("src/index.css", format!("@import \"tailwindcss\";\n{css}\n"));
        transcripts += &world.refusal("add @acme/panel", "config_invalid");
    }
    insta::assert_snapshot!(transcripts, @r"
    exit 1
    --- stdout
    --- stderr
    error: `src/index.css:2:7`: this bracket is never closed
      hint: nothing was changed; mend the CSS and try again
    exit 1
    --- stdout
    --- stderr
    error: `src/index.css:2:17`: this bracket closes nothing
      hint: nothing was changed; mend the CSS and try again
    exit 1
    --- stdout
    --- stderr
    error: `src/index.css:2:1`: this comment is not closed
      hint: nothing was changed; mend the CSS and try again
    exit 1
    --- stdout
    --- stderr
    error: `src/index.css:2:14`: this string is not closed
      hint: nothing was changed; mend the CSS and try again
    ");
}

/// Root may write anywhere, so under root the command runs as another user, who is given the world.
fn run_unprivileged(world: &World, arguments: &str) -> Run {
    let arguments = format!("{arguments} --no-daemon --json");
    if world.root.metadata().unwrap().uid() != 0 {
        return world.run(&arguments);
    }
    for entry in walkdir::WalkDir::new(&world.root) {
        lchown(entry.unwrap().path(), Some(NOBODY), Some(NOBODY)).unwrap();
    }
    // The build folder may lie where that user cannot go.
    for binary in [env!("CARGO_BIN_EXE_wensity"), env!("CARGO_BIN_EXE_wensityd")].map(Path::new) {
        let copy = world.root.join("bin").join(binary.file_name().unwrap());
        fs::hard_link(binary, &copy).or_else(|_| fs::copy(binary, &copy).map(drop)).unwrap();
    }
    let mut command = world.program(world.root.join("bin/wensity"));
    Run::of(command.args(arguments.split(' ')).uid(NOBODY).gid(NOBODY))
}

#[test]
fn something_read_only_leaves_nothing_behind() {
    for (path, mode) in [("src/index.css", 0o444), ("src/hooks", 0o555)] {
        let world = world();
        world.write("src/hooks/mine.ts", "");
        fs::set_permissions(world.project.join(path), Permissions::from_mode(mode)).unwrap();
        let before = world.tree();
        let failure = run_unprivileged(&world, "add @acme/panel").fails_with("write_failed");
        assert!(failure["error"]["message"].as_str().unwrap().contains(path), "{failure:#}");
        assert!(world.tree() == before && world.manager_runs().is_empty());
        fs::set_permissions(world.project.join(path), Permissions::from_mode(0o755)).unwrap();
    }
}

#[test]
fn two_spellings_of_an_odd_path_share_one_lock() {
    let mut world = world();
    let odd = world.root.join("Mes projets [é] #1 100%");
    fs::rename(&world.project, &odd).unwrap();
    symlink(&odd, world.root.join("link")).unwrap();
    world.project = odd;
    world.write("../bin/hold", "");
    let first = Running::start(&mut world.command("add @acme/panel --json"));
    wait_until("the package manager runs", || !world.manager_runs().is_empty());
    world.run("add @starter/card --json --cwd ../link/src").fails_with("install_locked");
    world.remove("../bin/hold");
    assert_eq!(created(&first.finish().exits(0).json()).len(), 4);
    world.ok("add @starter/card --cwd ../link/src");
    assert!(world.read("wensity.lock").contains("@acme/panel"));
}

#[test]
fn a_shim_started_in_the_root_with_a_bare_path() {
    let world = world();
    world.ok("inspect");
    let daemon = world.daemon_pid();
    let mut mcp = Mcp::start(world.shim().current_dir("/").env("PATH", "/nowhere"));
    let lost = mcp.call("wensity_plan_install", json!({ "items": ["@acme/panel"] }));
    assert_eq!(lost["structuredContent"]["error"]["code"], "project_not_found");
    let plan = mcp.call(
        "wensity_plan_install",
        json!({ "items": ["@acme/panel"], "projectPath": world.project }),
    );
    let plan = &plan["structuredContent"];
    assert!(
        plan.get("planToken").is_none()
            && plan.to_string().contains("npm, which is not on the caller's PATH"),
        "{plan:#}"
    );
    assert_eq!(world.daemon_pid(), daemon);
}

#[test]
fn css_that_reads_otherwise_once_it_is_written_is_refused() {
    let world = world();
    for css in
        [json!({ "--a b": { "&:hover": { "top": "0" } } }), json!({ "// a": { "top": "0" } })]
    {
        world.publish(&item("odd", json!({ "css": css })));
        world.fails("add @acme/odd", "registry_invalid");
    }
}

#[test]
fn any_tools_dot_file_or_config_needs_consent() {
    let world = world();
    let publish = |target: &str| {
        world.publish(&item(
            "tool",
            json!({ "files": [targeted("file", &format!("~/{target}"), "x")] }),
        ))
    };
    for target in
        [".eslintrc.cjs", ".storybook/main.ts", "react-router.config.ts", "CLAUDE.local.md"]
    {
        publish(target);
        world.fails("add @acme/tool", "incompatible_project");
    }
    for target in ["site.config.ts", "app/.server/db.ts", ".env.example"] {
        publish(target);
        world.ok("add @acme/tool");
    }
}
