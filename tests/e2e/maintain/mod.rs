//! The life of installed items.

mod addresses;
mod history;
mod remove;
mod sequences;
mod shared;
mod styles;
mod team;
mod update;

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::support::{World, ui_item};

const CHIP_FILE: &str = "src/components/ui/chip.tsx";
const CHIP: &str = r#"import { cn } from "@/lib/utils"

const tones = {
  plain: "bg-muted",
  loud: "bg-primary",
}

export function Chip({ tone = "plain" }: { tone?: keyof typeof tones }) {
  return <span className={cn("rounded px-2", tones[tone])} />
}
"#;

/// With `@acme/chip` installed.
fn world() -> World {
    let world = World::shadcn();
    world.publish(&ui_item("chip", CHIP));
    world.ok("add @acme/chip");
    world
}

/// An item that imports each of `needs`, and declares them.
fn needing(name: &str, needs: &[&str]) -> Value {
    let imports: String =
        needs.iter().map(|need| format!("import \"@/registry/ui/{need}\"\n")).collect();
    let mut item = ui_item(name, &format!("{imports}export const name = \"{name}\"\n"));
    item["registryDependencies"] =
        needs.iter().map(|need| json!(format!("@acme/{need}"))).collect();
    item
}

#[track_caller]
fn edit(world: &World, path: &str, from: &str, to: &str) {
    let text = world.read(path);
    assert!(text.contains(from), "no `{from}` in {path}:\n{text}");
    world.write(path, text.replacen(from, to, 1));
}

/// Each installed item's state, by id.
fn states(world: &World) -> Value {
    world.ok("status")["items"]
        .as_array()
        .unwrap()
        .iter()
        .map(|item| (item["id"].as_str().unwrap(), item["state"].clone()))
        .collect()
}

/// Everything but this machine's history, and the folder that holds it.
fn sources(world: &World) -> BTreeMap<String, Option<Vec<u8>>> {
    let mut tree = world.tree();
    tree.retain(|path, _| {
        !path.starts_with(".wensity/local")
            && ![".wensity", ".wensity/.gitignore"].contains(&path.as_str())
    });
    tree
}
