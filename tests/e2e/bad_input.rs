//! Each kind of bad input gets its code, a hint and an untouched project.

use serde_json::json;

use crate::support::{Reply, Run, World, ui_item};

#[test]
fn no_project() {
    let world = World::empty();
    for command in ["add @starter/button", "init", "status", "inspect", "recover"] {
        world.fails(command, "project_not_found");
    }
    world.fails("add @starter/button --cwd nowhere", "project_not_found");
}

#[test]
fn broken_json_is_named_with_line_and_column() {
    let mut transcripts = String::new();
    for file in ["package.json", "tsconfig.json", "components.json", "wensity.json"] {
        let world = World::shadcn();
        world.write(file, "{\n  \"a\": ]\n}\n");
        transcripts += &world.refusal("add @starter/button", "config_invalid");
    }
    insta::assert_snapshot!(transcripts, @r"
    exit 1
    --- stdout
    --- stderr
    error: `package.json:2:8`: Unexpected close bracket
      hint: nothing was changed; mend the JSON and try again
    exit 1
    --- stdout
    --- stderr
    error: `tsconfig.json:2:8`: Unexpected close bracket
      hint: nothing was changed; mend the JSON and try again
    exit 1
    --- stdout
    --- stderr
    error: `components.json:2:8`: Unexpected close bracket
      hint: nothing was changed; mend the JSON and try again
    exit 1
    --- stdout
    --- stderr
    error: `wensity.json:2:8`: Unexpected close bracket
      hint: nothing was changed; mend the JSON and try again
    ");
}

#[test]
fn broken_css() {
    let world = World::vite();
    world.write("src/index.css", "@import \"tailwindcss\";\n:root {\n  --a: 1;\n");
    world.fails("add @starter/button", "config_invalid");
}

#[test]
fn an_unknown_item_comes_with_suggestions() {
    let world = World::vite();
    assert_eq!(
        world.fails("add @starter/buton", "unknown_item")["suggestions"][0],
        "@starter/button"
    );
    insta::assert_snapshot!(world.transcript("add @starter/buton"), @r#"
    exit 1
    --- stdout
    --- stderr
    error: no item `buton` in @starter
      hint: did you mean `@starter/button`?
    "#);
    world.fails("add @nobody/button", "unknown_registry");
}

#[test]
fn an_unsafe_path() {
    let world = World::shadcn();
    for target in
        ["~/../outside.tsx", "~/.git/hooks/pre-commit", "~/node_modules/a.js", "~/WENSITY.lock"]
    {
        let mut item = ui_item("chip", "");
        item["files"][0]["target"] = target.into();
        world.publish(&item);
        world.fails("add @acme/chip", "path_unsafe");
    }
    assert!(!world.exists("../outside.tsx"));
}

#[test]
fn an_item_that_is_not_json() {
    let world = World::shadcn();
    world.server.route("/acme/chip.json", |_| Reply::new(200, "<!doctype html>"));
    world.fails("add @acme/chip", "registry_invalid");
}

#[test]
fn an_unreachable_registry_points_to_the_starter() {
    let world = World::vite();
    let closed_port = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let before = world.tree();
    let mut add = world.command("add button --json");
    let failure = Run::of(add.env("WENSITY_API_URL", format!("http://{closed_port}")))
        .fails_with("network_error");
    assert!(failure["error"]["hints"].to_string().contains("@starter/button"), "{failure:#}");
    assert!(world.tree() == before);
}

#[test]
fn a_project_without_react_gets_a_plan_but_no_token() {
    let world = World::vite();
    world.write_json(
        "package.json",
        &json!({ "name": "app", "devDependencies": { "tailwindcss": "^4" } }),
    );
    let plan = world.run("add @starter/button --dry-run --json").exits(1).json();
    assert!(plan.get("planToken").is_none());
    assert!(plan["checks"].as_array().unwrap().iter().any(|check| check["level"] == "fail"));
    world.fails("add @starter/button", "incompatible_project");
}
