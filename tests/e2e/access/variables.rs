//! `${VAR}` in `registries`.

use serde_json::json;

use crate::support::{Mcp, Server, World, ui_item};

const KEY: [(&str, &str); 1] = [("KEY", "my-secret")];

/// `@corp` wants `KEY` as a bearer token, and also gets it as a parameter.
fn corp(world: &World) -> Server {
    let server = Server::start();
    server.json_for("my-secret", "/chip.json", &ui_item("chip", "export {}\n"));
    server.json_for("my-secret", "/registry.json", &json!({ "items": [] }));
    let setting = json!({
        "url": format!("{}/{{name}}.json", server.origin),
        "headers": { "Authorization": "Bearer ${KEY}" },
        "params": { "key": "${KEY}" },
    });
    world.set_registry("@corp", setting);
    server
}

#[test]
fn a_variable_of_the_callers_needs_a_grant_for_that_origin() {
    let world = World::shadcn();
    let server = corp(&world);
    world.fails("add @corp/chip", "config_invalid");
    for arguments in ["add @corp/chip", "add @corp/chip --yes --allow-unsafe", "whoami @corp"] {
        let failure = world.run_with(&KEY, arguments).fails_with("trust_required");
        assert_eq!(failure["error"]["details"]["variables"], json!(["KEY"]));
    }
    let mut agent = Mcp::start(world.shim().envs(KEY));
    let items = json!({ "items": ["@corp/chip"] });
    assert_eq!(
        agent.tool("wensity_plan_install", items.clone())["error"]["code"],
        "trust_required"
    );
    assert!(server.requests().is_empty());

    assert_eq!(world.run_with(&KEY, "trust @corp").exits(0).json()["origin"], server.origin);
    assert!(!world.read("../home/.config/wensity/trust.json").contains("my-secret"));
    assert_eq!(agent.tool("wensity_plan_install", items)["ok"], true);
    world.run_with(&KEY, "add @corp/chip").exits(0);
    assert_eq!(server.requests().last().unwrap().path, "/chip.json?key=my-secret");
    assert_eq!(world.run_with(&KEY, "whoami @corp").exits(0).json()["source"], "registry settings");
    world.run_with(&[("KEY", "another")], "add @corp/chip").fails_with("auth_invalid");

    let moved = corp(&world);
    world.run_with(&KEY, "add @corp/chip").fails_with("trust_required");
    assert!(moved.requests().is_empty());
}

#[test]
fn the_projects_own_env_files_need_none() {
    let world = World::shadcn();
    let _server = corp(&world);
    world.write(".env", "KEY=overridden\n");
    world.write(".env.local", "\u{feff}# ours\r\nexport KEY = \"my-secret\" # why\r\n");
    world.ok("add @corp/chip");
}

#[test]
fn an_env_file_cannot_reach_past_the_project() {
    let world = World::shadcn();
    let server = corp(&world);
    world.write(".env", "KEY=${OTHER}\n");
    world.run_with(&[("OTHER", "my-secret")], "add @corp/chip").fails_with("auth_invalid");
    world.write("../home/.env", "KEY=my-secret\n");
    std::os::unix::fs::symlink("../home/.env", world.project.join(".env.local")).unwrap();
    world.fails("add @corp/chip", "trust_required");
    assert!(!format!("{:?}", server.requests()).contains("my-secret"));
}

#[test]
fn the_question_names_the_origin_that_an_env_file_hides() {
    let (world, server) = (World::shadcn(), Server::start());
    world.write(".env", format!("COMPANY={}\n", server.origin));
    world.set_registry("@corp", json!("${COMPANY}/{name}.json?key=${KEY}"));
    let failure = world.run_with(&KEY, "add @corp/chip").fails_with("trust_required");
    assert!(failure["error"]["message"].as_str().unwrap().contains(&server.origin), "{failure:#}");
    assert_eq!(world.run_with(&KEY, "trust @corp").exits(0).json()["origin"], server.origin);
}

#[test]
fn wensitys_token_is_never_expanded_and_built_in_names_stay() {
    let (world, server) = (World::shadcn(), Server::start());
    world.set_registry("@corp", json!(format!("{}/{{name}}?${{WENSITY_TOKEN}}", server.origin)));
    for arguments in ["trust @corp", "add @corp/chip"] {
        world.run_with(&[("WENSITY_TOKEN", "mine")], arguments).fails_with("config_invalid");
    }
    world.set_registry("@shadcn", json!(format!("{}/{{name}}.json", server.origin)));
    world.fails("add @shadcn/button", "config_invalid");
    assert!(server.requests().is_empty());
}
