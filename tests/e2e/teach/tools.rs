use serde_json::{Value, json};

use super::{nova, serve, text};
use crate::support::{Mcp, World, ui_item};

fn source(name: &str, classes: &str) -> String {
    // Classes merge whatever both sides do to them, and an id does not.
    let attribute = if name == "Card" { "id" } else { "className" };
    format!("export function {name}() {{\n  return <div {attribute}=\"{classes}\" />\n}}\n")
}

fn items(classes: &str) -> Vec<Value> {
    let item = |(name, component, classes)| ui_item(name, &source(component, classes));
    [
        ("card", "Card", classes),
        ("chip", "Chip", classes),
        ("dot", "Dot", "flex"),
        ("pin", "Pin", "flex"),
        ("tag", "Tag", "flex"),
    ]
    .map(item)
    .into()
}

/// `card` is edited where the registry has changed it, `chip` is behind, `dot` edited, `pin` clean and `tag` untracked.
fn lived_in() -> World {
    let world = nova(&items("p-1"));
    world.ok("add card chip dot pin");
    world.write("src/components/ui/card.tsx", source("Card", "p-2"));
    world.write("src/components/ui/dot.tsx", source("Dot", "flex gap-1"));
    world.write("src/components/ui/tag.tsx", source("Tag", "flex"));
    serve(&world, &items("p-3"));
    world
}

fn run(mcp: &mut Mcp, plan: &Value) -> Value {
    mcp.call("wensity_install", json!({ "planToken": plan["structuredContent"]["planToken"] }))
}

#[test]
fn an_agent_sees_every_state_and_settles_a_conflict_that_undo_brings_back() {
    let world = lived_in();
    world.write(
        "src/page.tsx",
        "import { Gone } from \"@/components/ui/pin\"\nexport default Gone\n",
    );
    let mut mcp = world.mcp();
    insta::assert_snapshot!(text(&mcp.call("wensity_status", json!({}))), @r#"{"ok":true,"components":[{"id":"@shadcn/card","state":"behind","files":[{"path":"src/components/ui/card.tsx","state":"behind","edits":["Card: changed"],"upstream":["Card: changed"]}]},{"id":"@shadcn/chip","state":"behind","files":[{"path":"src/components/ui/chip.tsx","state":"behind","upstream":["Chip: classes changed"]}]},{"id":"@shadcn/dot","state":"edited","files":[{"path":"src/components/ui/dot.tsx","state":"edited","edits":["Dot: +gap-1"]}]}],"findings":[{"kind":"export","path":"src/page.tsx","line":1,"message":"`src/components/ui/pin.tsx` lacks the export `Gone`","hint":"an update of @shadcn/pin brings that if the registry has it; or add that to the file, or change the code that uses it","breaksBuild":true}],"clean":["@shadcn/pin"],"untracked":["@project/ui/tag"]}"#);
    let offline = mcp.tool("wensity_status", json!({ "offline": true }));
    assert_eq!(offline["components"][1]["state"], "clean");

    let update = mcp.call("wensity_plan_change", json!({ "action": "update" }));
    insta::assert_snapshot!(text(&update), @r#"{"ok":true,"action":"update","files":[{"path":"src/components/ui/card.tsx","action":"merge","reason":"has conflict markers"},{"path":"src/components/ui/chip.tsx","action":"overwrite","summary":["Chip: classes changed"]}],"conflicts":[{"path":"src/components/ui/card.tsx","message":"your edits and the registry's changes conflict in 1 place","markers":true,"places":[{"line":2,"component":"Card"}]}],"unchangedFiles":2}"#);
    run(&mut mcp, &update);
    let card = mcp.tool("wensity_status", json!({}))["components"][0].take();
    assert_eq!(
        json!([card["state"], card["files"][0]["conflicts"]]),
        json!(["conflicted", [{ "line": 2, "component": "Card" }]])
    );

    let marked = world.read("src/components/ui/card.tsx");
    let resolve = mcp.call("wensity_plan_change", json!({ "action": "resolve", "side": "theirs" }));
    insta::assert_snapshot!(text(&resolve), @r#"{"ok":true,"action":"resolve","items":[{"id":"@shadcn/card","requested":true}],"files":[{"path":"src/components/ui/card.tsx","action":"overwrite","reason":"the registry's side taken","summary":["the conflict at line 2, in Card"]}]}"#);
    run(&mut mcp, &resolve);
    assert_eq!(world.read("src/components/ui/card.tsx"), source("Card", "p-3"));
    world.ok("undo");
    assert_eq!(world.read("src/components/ui/card.tsx"), marked);
}

#[test]
fn an_agent_adopts_and_migrates_by_a_plan() {
    let world = lived_in();
    let mut mcp = world.mcp();
    let before = world.tree();
    let adopt =
        mcp.call("wensity_plan_change", json!({ "action": "adopt", "items": ["@project/ui/tag"] }));
    assert!(world.tree() == before);
    assert_eq!(
        run(&mut mcp, &adopt)["structuredContent"]["adoption"]["files"][0]["item"],
        "@shadcn/tag"
    );

    world.write("src/components/ui/pin.tsx", source("Pin", "ml-2"));
    let migrate =
        mcp.call("wensity_plan_change", json!({ "action": "migrate", "migration": "rtl" }));
    run(&mut mcp, &migrate);
    assert_eq!(world.read("src/components/ui/pin.tsx"), source("Pin", "ms-2"));

    for wrong in [
        json!({ "action": "migrate" }),
        json!({ "action": "theme" }),
        json!({ "action": "update", "side": "theirs" }),
        json!({ "action": "update", "brief": "yes" }),
    ] {
        assert_eq!(mcp.tool("wensity_plan_change", wrong)["error"]["code"], "invalid_input");
    }
}

#[test]
fn an_install_does_not_repeat_its_plan_and_the_structured_content_keeps_every_field() {
    let world = nova(&items("p-1"));
    let mut mcp = world.mcp();
    let plan = mcp.call("wensity_plan_install", json!({ "items": ["card"] }));
    let install = run(&mut mcp, &plan);
    insta::assert_snapshot!([text(&plan), text(&install)].join("\n"), @r#"
    {"ok":true,"action":"add","items":[{"id":"@shadcn/card","requested":true,"importPath":"@/components/ui/card"}],"files":[{"path":"src/components/ui/card.tsx","action":"create"}]}
    {"ok":true,"action":"add","status":"installed","items":[{"id":"@shadcn/card","requested":true,"importPath":"@/components/ui/card"}],"fileTransaction":{"status":"committed","filesChanged":1},"dependencies":{"status":"not_required"},"nextSteps":{"importPath":"@/components/ui/card"}}
    "#);
    let full = &install["structuredContent"];
    assert!(
        full["fileTransaction"]["files"][0]["hash"].is_string()
            && full["nextSteps"]["usage"].is_string()
    );

    let plan = mcp.tool("wensity_plan_install", json!({ "items": ["chip"], "brief": true }));
    assert_eq!(
        plan["files"],
        json!([{ "path": "src/components/ui/chip.tsx", "action": "create" }])
    );
    let install =
        mcp.tool("wensity_install", json!({ "planToken": plan["planToken"], "brief": true }));
    assert_eq!((&install["status"], install.get("items")), (&json!("installed"), None));
}
