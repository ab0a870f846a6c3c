//! A caller at a workspace's root, whose registries are set in its apps.

use serde_json::json;

use crate::support::{World, ui_item};

fn workspace(apps: &[&str]) -> World {
    let world = World::shadcn();
    let files =
        ["package.json", "tsconfig.json", "components.json", "vite.config.ts", "src/index.css"];
    for name in files {
        apps.iter().for_each(|app| world.write(format!("{app}/{name}"), world.read(name)));
        world.remove(name);
    }
    world.write_json("package.json", &json!({ "name": "org", "workspaces": ["apps/*"] }));
    world.write_json("apps/api/package.json", &json!({ "name": "api" }));
    let chip = ui_item("chip", "export const Chip = () => null\n");
    world.publish(&chip);
    world.server.json("/acme/registry.json", &json!({ "items": [chip] }));
    world
}

#[test]
fn a_search_and_an_agent_use_the_one_app() {
    let world = workspace(&["apps/web"]);
    assert_eq!(world.ok("search chip")["results"][0]["id"], "@acme/chip");
    assert_eq!(world.ok("info @acme/chip")["id"], "@acme/chip");
    let refusal = world.fails("add @acme/chip", "unknown_registry").to_string();
    assert!(refusal.contains("set in `apps/web`; name the folder with `--cwd`"), "{refusal}");

    let mut agent = world.mcp();
    let found = agent.tool("wensity_search", json!({ "query": "chip", "registry": "@acme" }));
    assert_eq!(found["results"][0]["id"], "@acme/chip");
    let plan = agent.tool("wensity_plan_install", json!({ "items": ["@acme/chip"] }));
    agent.tool("wensity_install", json!({ "planToken": plan["planToken"] }));
    assert!(world.exists("apps/web/src/components/ui/chip.tsx"));
}

#[test]
fn several_apps_are_named() {
    let world = workspace(&["apps/shop", "apps/web"]);
    let named = "registries are set in `apps/shop`, `apps/web`; name the folder with";
    let warnings = world.ok("search chip")["warnings"].to_string();
    assert!(warnings.contains(&format!("{named} `--cwd`")), "{warnings}");

    let mut agent = world.mcp();
    let refusal = agent.tool("wensity_plan_install", json!({ "items": ["@acme/chip"] }));
    assert_eq!(refusal["error"]["code"], "unknown_registry");
    assert!(refusal.to_string().contains(&format!("{named} `projectPath`")), "{refusal}");
    let in_app = json!({ "items": ["@acme/chip"], "projectPath": "apps/shop" });
    assert_eq!(agent.tool("wensity_plan_install", in_app)["ok"], true);
}
