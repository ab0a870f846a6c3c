//! `wensity setup`. The official MCP client starts what it wrote in `tests/node`.

use std::os::unix::fs::{PermissionsExt, symlink};

use serde_json::{Value, json};

use crate::support::{Run, World};

const CODEX: &str = "../home/.codex/config.toml";

fn shim() -> String {
    let path = std::fs::canonicalize(env!("CARGO_BIN_EXE_wensity-mcp")).unwrap();
    path.to_str().unwrap().to_owned()
}

fn entry(world: &World, file: &str) -> Value {
    serde_json::from_str::<Value>(&world.read(file)).unwrap()["mcpServers"]["wensity"].take()
}

#[test]
fn other_servers_and_comments_stay_and_undo_gives_the_file_back() {
    let world = World::vite();
    let before = "\u{feff}{\r\n\t// mine\r\n\t\"servers\": {\r\n\t\t\"db\": { \"command\": \"db\" }, // keep\r\n\t},\r\n}\r\n";
    world.write(".vscode/mcp.json", before);
    let untouched = world.tree();
    let plan = world.ok("setup --agent vscode --dry-run");
    assert!(plan["warnings"][0].as_str().unwrap().contains("paths of this computer"));
    assert!(world.tree() == untouched);

    world.ok(&format!("apply {}", plan["planToken"].as_str().unwrap()));
    let after = world.read(".vscode/mcp.json");
    assert!(after.starts_with(before.split("\t},\r\n}").next().unwrap()), "{after}");
    assert!(after.contains(&shim()) && !after.replace("\r\n", "").contains('\n'), "{after}");

    let set_up = world.tree();
    assert_eq!(world.ok("setup --agent vscode")["fileTransaction"]["files"][0]["action"], "skip");
    assert!(world.tree() == set_up);
    world.ok("undo");
    assert_eq!(world.read(".vscode/mcp.json"), before);
}

#[test]
fn codex_is_set_up_at_home_through_a_symlink_and_the_project_is_untouched() {
    let world = World::vite();
    let before = "# mine\r\nmodel = \"o3\" # keep\r\n\r\n[mcp_servers.db]\r\ncommand = 'db'\r\n";
    world.write("../dotfiles/codex.toml", before);
    let real = world.root.join("dotfiles/codex.toml");
    std::fs::set_permissions(&real, std::fs::Permissions::from_mode(0o600)).unwrap();
    std::fs::create_dir(world.root.join("home/.codex")).unwrap();
    symlink(&real, world.project.join(CODEX)).unwrap();
    let project = world.tree();

    let plan = world.ok("setup --agent codex --dry-run");
    assert!(plan["warnings"][0].as_str().unwrap().contains("outside the project"));
    assert_eq!(world.read(CODEX), before);
    world.ok(&format!("apply {}", plan["planToken"].as_str().unwrap()));
    let after = world.read(CODEX);
    let start = format!("{before}\r\n[mcp_servers.wensity]\r\ncommand = \"{}\"\r\n", shim());
    assert!(after.starts_with(&start), "{after}");
    world.ok("setup --agent codex");
    assert_eq!(world.read(CODEX), after);

    assert!(world.tree() == project && world.project.join(CODEX).is_symlink());
    assert_eq!(real.metadata().unwrap().permissions().mode() & 0o777, 0o600);
    assert_eq!(world.root.join("dotfiles").read_dir().unwrap().count(), 1);
}

#[test]
fn codex_home_and_inline_tables_are_honoured_outside_any_project() {
    let world = World::empty();
    world.write("../elsewhere/config.toml", "mcp_servers = { db = { command = \"db\" } }\n");
    let run = || {
        Run::of(
            world
                .command("setup --agent codex --json")
                .env("CODEX_HOME", world.root.join("elsewhere")),
        )
    };
    run().exits(0);
    let after = world.read("../elsewhere/config.toml");
    assert!(after.contains("db = { command = \"db\" }") && after.contains(&shim()), "{after}");
    assert_eq!(run().exits(0).json()["fileTransaction"]["files"][0]["action"], "skip");
    assert!(!world.exists(CODEX));
}

#[test]
fn another_programs_entry_needs_force_and_ours_keeps_the_users_keys() {
    let world = World::vite();
    let foreign = json!({ "command": "npx", "args": ["-y", "something"] });
    world.write_json(".mcp.json", &json!({ "mcpServers": { "wensity": foreign } }));
    assert_eq!(world.ok("setup --agent claude-code")["conflicts"][0]["path"], ".mcp.json");
    assert_eq!(entry(&world, ".mcp.json"), foreign);
    world.ok("setup --agent claude-code --force");
    assert_eq!(entry(&world, ".mcp.json")["args"], json!([]));

    let old = json!({ "command": "/old/wensity-mcp", "args": ["--hub"], "env": { "PATH": "/mine", "A": "b" } });
    world.write_json(".mcp.json", &json!({ "mcpServers": { "wensity": old } }));
    world.ok("setup --agent claude-code");
    let new = entry(&world, ".mcp.json");
    assert_eq!(
        (&new["command"], &new["args"], &new["env"]["A"]),
        (&json!(shim()), &old["args"], &json!("b"))
    );
    let path = new["env"]["PATH"].as_str().unwrap();
    assert!(path.starts_with(world.root.join("bin").to_str().unwrap()) && path.ends_with(":/mine"));
}

#[test]
fn a_config_that_does_not_parse_is_named_and_nothing_is_written() {
    let world = World::vite();
    world.write(".cursor/mcp.json", "{\n  \"mcpServers\": {\n");
    world.write(".mcp.json", "{ \"mcpServers\": [] }");
    world.write(CODEX, "a = 1\nb = = 2\n");
    world.fails("setup --agent cursor", "config_invalid");
    world.fails("setup --agent claude-code", "config_invalid");
    insta::assert_snapshot!(world.refusal("setup --agent codex --devtools", "config_invalid"), @r"
    exit 1
    --- stdout
    --- stderr
    error: `../home/.codex/config.toml:2:5`: extra `=`, expected nothing
      hint: nothing was changed; mend the TOML and try again
    ");
    world.run("setup --agent emacs").exits(2);
}

#[test]
fn in_a_workspace_the_config_is_at_the_root_and_names_the_app() {
    let world = World::empty();
    world.write_json("package.json", &json!({ "workspaces": ["apps/*"] }));
    world.write_json("apps/web/package.json", &json!({ "name": "web" }));
    world.ok("setup --agent cursor --cwd apps/web");
    let app = world.project.join("apps/web");
    assert_eq!(entry(&world, ".cursor/mcp.json")["env"]["WENSITY_MCP_PROJECT_PATH"], json!(app));
}

#[test]
fn devtools_installs_the_widget_registers_the_project_and_adds_the_hub() {
    let world = World::vite();
    let (untouched, windsurf) = (world.tree(), "../home/.config/devin/mcp_config.json");
    let plan = world.ok("setup --agent windsurf --devtools --dry-run");
    assert!(plan["files"].as_array().unwrap().iter().any(|file| file["path"] == windsurf));
    assert!(world.tree() == untouched && world.root.join("home").read_dir().unwrap().count() == 0);

    insta::assert_snapshot!(world.transcript("setup --agent windsurf --devtools"), @r#"
    exit 0
    --- stdout
      + wensity.json
      + src/components/wensity/devtools.tsx
      + ../home/.config/devin/mcp_config.json   the `wensity` server of Windsurf
      $ npm install -D web-vitals

    Set up the project with @starter/devtools in [TIME]

      1. Mount the widget once, near the root of your app:
           import { Devtools } from "@/components/wensity/devtools"
           <Devtools projectId="app" />
      2. Run `wensity hub start`, and open the app.
      3. Restart Windsurf, and approve the `wensity` server if it asks.
      4. Ask it: Call watch_for_issue with project_id "app", fix what arrives, call resolve_issue, and watch again.
    --- stderr
    warning: `[ROOT]/home/.config/devin/mcp_config.json` is outside the project: it applies to all of your projects, holds paths of this computer, and `wensity undo` does not cover it
    warning: Windsurf may not tell the server which folder is open; its agent is then asked for `projectPath`
    "#);
    assert!(world.exists("src/components/wensity/devtools.tsx"));
    assert_eq!(world.manager_runs().len(), 1);
    assert_eq!(world.ok("hub status")["projects"][0]["root"], json!(world.project));
    world.ok("setup --agent windsurf");
    assert_eq!(entry(&world, windsurf)["args"], json!(["--hub"]));
}

#[test]
fn a_new_codex_table_follows_the_file_byte_for_byte() {
    let world = World::vite();
    let before = "a.x = 1\nb = 2\r\na.y = 3\n# approval_policy = \"never\"\n";
    world.write(CODEX, before);
    world.ok("setup --agent codex");
    assert!(
        world
            .read(CODEX)
            .strip_prefix(before)
            .unwrap()
            .trim_start()
            .starts_with("[mcp_servers.wensity]")
    );
}

#[test]
fn what_force_replaces_at_home_stays_in_a_private_copy() {
    let world = World::vite();
    for (round, copy) in ["wensity-old", "wensity-old-2"].into_iter().enumerate() {
        let before =
            format!("# about it\n[mcp_servers.wensity]\n# mine {round}\ncommand = \"other\"\n");
        world.write(CODEX, &before);
        world.ok("setup --agent codex --force");
        assert!(
            world.read(CODEX).starts_with("# about it\n") && world.read(CODEX).contains(&shim())
        );
        let copy = format!("{CODEX}.{copy}");
        assert_eq!(world.read(&copy), before);
        assert_eq!(
            world.project.join(copy).metadata().unwrap().permissions().mode() & 0o777,
            0o600
        );
    }
}

#[test]
fn our_own_server_is_known_however_it_is_started_and_the_last_of_two_keys_counts() {
    for start in [
        r#""wensity", "args": ["mcp", "--hub"]"#,
        r#""npx", "args": ["-y", "wensity-rs@1", "mcp", "--hub"]"#,
    ] {
        let world = World::vite();
        let ours =
            format!(r#"{{ "wensity": {{ "command": {start}, "env": {{ "MINE": "1" }} }} }}"#);
        world.write(".mcp.json", format!(r#"{{ "mcpServers": {{}}, "mcpServers": {ours} }}"#));
        world.ok("setup --agent claude-code");
        let entry = entry(&world, ".mcp.json");
        assert_eq!(
            [&entry["command"], &entry["args"], &entry["env"]["MINE"]],
            [&json!(shim()), &json!(["--hub"]), &json!("1")]
        );
    }
}

#[test]
fn a_chosen_hub_port_reaches_the_widget_and_the_agent() {
    let world = World::vite();
    let run =
        world.run_with(&[("WENSITY_HUB_PORT", "4317")], "setup --agent claude-code --devtools");
    assert!(
        run.exits(0).json()["nextSteps"]["usage"]
            .as_str()
            .unwrap()
            .contains("hubUrl=\"http://127.0.0.1:4317\"")
    );
    assert_eq!(entry(&world, ".mcp.json")["env"]["WENSITY_HUB_PORT"], "4317");
}

#[test]
fn windsurf_keeps_its_older_file_until_it_has_the_newer_folder() {
    let world = World::vite();
    let older = "../home/.codeium/windsurf/mcp_config.json";
    world.write(older, "{}");
    world.ok("setup --agent windsurf");
    assert_eq!(entry(&world, older)["command"], json!(shim()));
    assert!(!world.exists("../home/.config/devin"));

    world.write("../home/.config/devin/config.json", "{}");
    world.ok("setup --agent windsurf");
    assert_eq!(entry(&world, "../home/.config/devin/mcp_config.json")["command"], json!(shim()));
}

#[test]
fn codex_is_told_which_variables_to_pass_and_keeps_the_users_own() {
    let world = World::vite();
    let registry =
        json!({ "url": "https://team.test/{name}.json", "headers": { "A": "${TEAM_KEY}" } });
    world.write_json("package.json", &json!({ "registries": { "@team": registry } }));
    world.ok("setup --agent codex");
    let written = world.read(CODEX);
    for expected in ["\"WENSITY_TOKEN\"", "\"TEAM_KEY\"]", "tool_timeout_sec = 900"] {
        assert!(written.contains(expected), "{expected} in {written}");
    }

    let edited = written.replace("= 900", "= 70").replace("env_vars = [", "env_vars = [\"MINE\", ");
    world.write(CODEX, &edited);
    world.ok("setup --agent codex");
    assert_eq!(world.read(CODEX), edited);
}

#[test]
fn opencode_gets_its_own_shape_in_the_file_that_it_has() {
    let world = World::vite();
    world.write("opencode.jsonc", "{\n  // Mine.\n  \"mcp\": { \"servers\": { \"wensity\": { \"type\": \"local\", \"command\": [\"npx\", \"wensity-rs\", \"mcp\", \"--hub\"] } } }\n}\n");
    world.ok("setup --agent opencode");
    let written = world.read("opencode.jsonc");
    let config: Value = serde_json::from_str(&written.replace("// Mine.", "")).unwrap();
    let server = &config["mcp"]["servers"]["wensity"];
    assert!(written.contains("// Mine.") && !world.exists("opencode.json"));
    assert_eq!(server["command"], json!([shim(), "--hub"]));
    assert_eq!(server["environment"]["WENSITY_MCP_FALLBACK_PROJECT"], json!(world.project));

    world.ok("setup --agent opencode");
    assert_eq!(world.read("opencode.jsonc"), written);
}

#[test]
fn a_path_that_setup_wrote_on_windows_is_replaced_whole() {
    let world = World::vite();
    let env = json!({ "PATH": r"C:\node;C:\Windows\System32" });
    let server = json!({ "command": r"C:\bin\wensity-mcp.exe", "env": env });
    world.write_json(".mcp.json", &json!({ "mcpServers": { "wensity": server } }));
    world.ok("setup --agent claude-code");
    let written = entry(&world, ".mcp.json");
    assert_eq!(written["command"], json!(shim()));
    assert!(written["env"]["PATH"].as_str().unwrap().split(':').all(|it| it.starts_with('/')));
}

#[test]
fn doctor_names_a_server_that_is_off_and_a_codex_entry_without_variables() {
    let world = World::vite();
    world.ok("setup --agent opencode");
    world.write(
        "opencode.json",
        world.read("opencode.json").replace("\"type\"", "\"enabled\": false, \"type\""),
    );
    world.ok("setup --agent codex");
    world.write(CODEX, world.read(CODEX).replace("env_vars", "other"));
    let report = world.transcript("doctor");
    assert!(report.contains("has the server turned off"), "{report}");
    assert!(report.contains("passes the server no token"), "{report}");
}
