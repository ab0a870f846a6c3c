//! What an agent is told of a project as it really is: usage, props, search, status and the plans that it may make.

mod brand;
mod props;
mod search;
mod tools;
mod usage;

use serde_json::{Value, json};

use crate::support::{World, ui_item};

const STYLE: &str = "/shadcn/styles/base-nova";

/// A `base-nova` project whose `@shadcn` has `items`.
fn nova(items: &[Value]) -> World {
    let world = World::shadcn();
    world.write("components.json", world.read("components.json").replace("new-york", "base-nova"));
    world.server.json("/acme/registry.json", &json!({ "items": [] }));
    serve(&world, items);
    world
}

fn serve(world: &World, items: &[Value]) {
    world.server.json(&format!("{STYLE}/registry.json"), &json!({ "items": items }));
    for item in items {
        world.server.json(&format!("{STYLE}/{}.json", item["name"].as_str().unwrap()), item);
    }
}

fn demo(name: &str, content: &str) -> Value {
    let mut item = ui_item(name, content);
    item["type"] = "registry:example".into();
    item
}

/// What a host that shows only the text gives its model.
fn text(result: &Value) -> String {
    let text = result["content"][0]["text"].as_str().unwrap();
    let mut shown: Value = serde_json::from_str(text.split_once('\n').unwrap().1).unwrap();
    shown
        .as_object_mut()
        .unwrap()
        .retain(|name, _| !["planToken", "projectRoot"].contains(&&**name));
    shown.to_string()
}
