//! Project layouts and inputs that have broken other installers. A test covers a kind, in several forms.

mod addresses;
mod aliases;
mod cn_package;
mod content;
mod formatters;
mod frameworks;
mod hostile;
mod installers;
mod layouts;
mod monorepos;
mod odd_items;
mod packages;
mod placement;
mod saved_forms;
mod shadcn_settings;
mod styles;
mod themes;
mod twins;
mod workspace_root;

use serde_json::{Value, json};

use crate::support::{World, ui_item};

const BUTTON: &str = "import { cn } from \"@/registry/acme/lib/utils\"\n\nexport const Button = () => <button className={cn(\"p-2\")} />\n";
const PANEL: &str = "import { useOpen } from \"@/registry/acme/hooks/use-open\"\nimport { Button } from \"@/registry/acme/ui/button\"\n\nexport const Panel = () => useOpen() && <Button />\n";
const UTILS: &str = "export const cn = (...names: string[]) => names.join(\" \")\n";

fn file(kind: &str, path: &str, content: &str) -> Value {
    json!({ "type": format!("registry:{kind}"), "path": path, "content": content })
}

fn targeted(kind: &str, target: &str, content: &str) -> Value {
    let mut file = file(kind, &format!("registry/{}", target.rsplit('/').next().unwrap()), content);
    file["target"] = target.into();
    file
}

fn item(name: &str, fields: Value) -> Value {
    merged(json!({ "name": name, "type": "registry:component" }), fields)
}

/// Objects are merged, and `null` removes a key.
fn merged(base: Value, change: Value) -> Value {
    let (Value::Object(mut base), Value::Object(change)) = (base, change.clone()) else {
        return change;
    };
    for (key, value) in change {
        if value.is_null() {
            base.shift_remove(&key);
        } else {
            let slot = base.entry(key).or_insert(Value::Null);
            *slot = merged(slot.take(), value);
        }
    }
    base.into()
}

fn patch(world: &World, path: &str, change: Value) {
    world.write_json(path, &merged(serde_json::from_str(&world.read(path)).unwrap(), change));
}

/// `@acme/panel` has a hook and a variable, and needs `@acme/button`, which needs `cn`.
fn publish_panel(world: &World) {
    world.publish(&ui_item("button", BUTTON));
    let hook =
        file("hook", "registry/acme/hooks/use-open.ts", "export const useOpen = () => true\n");
    world.publish(&item(
        "panel",
        json!({
            "files": [file("component", "registry/acme/components/panel.tsx", PANEL), hook],
            "registryDependencies": ["@acme/button"],
            "dependencies": ["motion"],
            "cssVars": { "light": { "panel": "#fff" } },
        }),
    ));
}

/// [`World::shadcn`] with [`publish_panel`].
fn world() -> World {
    let world = World::shadcn();
    publish_panel(&world);
    world
}

/// The specifiers of a file's `from "…"` clauses.
#[track_caller]
fn imports(world: &World, path: &str) -> Vec<String> {
    let text = world.read(path);
    text.split("from \"").skip(1).map(|rest| rest.split('"').next().unwrap().to_owned()).collect()
}

/// The paths that a result says it created.
fn created(install: &Value) -> Vec<&str> {
    let files = install["fileTransaction"]["files"].as_array().unwrap().iter();
    let mut paths: Vec<&str> = files
        .filter(|file| file["action"] == "create")
        .map(|file| file["path"].as_str().unwrap())
        .collect();
    paths.sort_unstable();
    paths
}

#[track_caller]
fn assert_warns(result: &Value, words: &str) {
    assert!(result["warnings"].to_string().contains(words), "{:#}", result["warnings"]);
}

#[track_caller]
fn assert_quiet(result: &Value) {
    assert_eq!((&result["warnings"], &result["conflicts"]), (&json!([]), &json!([])));
}
