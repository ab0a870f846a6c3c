//! The life of installed items.

mod addresses;
mod advice;
mod checks;
mod git;
mod history;
mod merge;
mod migrations;
mod moved_by_hand;
mod mv;
mod remove;
mod resolve;
mod restore;
mod sequences;
mod shared;
mod styles;
mod summary;
mod team;
mod unused;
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

/// `@acme/chip` with another class in place of `px-2`.
fn chip_with(padding: &str) -> Value {
    ui_item("chip", &CHIP.replace("px-2", padding))
}

/// A workspace with nothing installed, whose members are copies of `World::shadcn` in these folders.
fn workspace(members: &[&str]) -> World {
    let mut world = World::shadcn();
    let app = world.tree();
    world.project = world.root.join("repo");
    world.write_json("package.json", &json!({ "workspaces": ["apps/*", "packages/*"] }));
    for member in members {
        for (path, bytes) in &app {
            bytes.iter().for_each(|bytes| world.write(format!("{member}/{path}"), bytes));
        }
        let name = member.rsplit('/').next().unwrap();
        edit(&world, &format!("{member}/package.json"), "\"app\"", &format!("\"@org/{name}\""));
    }
    world
}

/// Moves a file or a folder as a file manager does, and tells wensity nothing.
fn rename(world: &World, from: &str, to: &str) {
    let target = world.project.join(to);
    std::fs::create_dir_all(target.parent().unwrap()).unwrap();
    std::fs::rename(world.project.join(from), target).unwrap();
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
            && ![".wensity", ".wensity/.gitignore", ".wensity/.gitattributes"]
                .contains(&path.as_str())
    });
    tree
}
