//! `adopt` finds the version that each file was installed from, with real git.

mod fetching;
mod versions;

use std::path::PathBuf;

use serde_json::{Value, json};

use crate::support::{Reply, Repository, Server, World, ui_item};

const CHIP_FILE: &str = "src/components/ui/chip.tsx";
const SOURCE: &str = "site/registry/plain/ui/chip.tsx";

fn chip(classes: &str) -> String {
    format!(
        r#"const tones = {{
  plain: "bg-muted",
  loud: "bg-primary",
}}

export function Chip({{ tone = "plain" }}: {{ tone?: keyof typeof tones }}) {{
  return <span data-tone={{tones[tone]}} className="{classes}" />
}}
"#
    )
}

/// The project has `@acme/chip` as it was on 2024-02-02, and no record of it.
fn world() -> World {
    let world = World::shadcn();
    world.publish(&ui_item("chip", &chip("rounded px-4")));
    let index = json!({ "name": "acme", "items": [{ "name": "chip", "type": "registry:ui" }] });
    world.server.json("/acme/registry.json", &index);
    let empty = json!({ "name": "shadcn", "items": [] });
    world.server.json("/shadcn/styles/new-york-v4/registry.json", &empty);
    world.write(CHIP_FILE, chip("rounded px-2"));
    world
}

/// The chip had `px-1` in the first format of built items, `px-2` and `px-3` in two folders, and has `px-4` now.
fn upstream(world: &World) -> Repository<'_> {
    let repository = Repository::init(world, "upstream");
    repository.git(&["config", "uploadpack.allowFilter", "true"]);
    let built = json!({ "files": [{ "name": "chip.tsx", "content": chip("rounded px-1") }] });
    repository.commit("2024-01-01", &[("site/public/registry/chip.json", &built.to_string())]);
    repository.commit("2024-02-02", &[("site/components/ui/chip.tsx", &chip("rounded px-2"))]);
    repository.git(&["rm", "-q", "site/components/ui/chip.tsx"]);
    repository.commit(
        "2024-03-03",
        &[
            (SOURCE, &chip("rounded px-3")),
            ("site/registry/bold/ui/chip/index.tsx", &chip("rounded px-2")),
            ("site/registry/plain/ui/card.tsx", "export const Card = 1\n"),
            ("test/fixtures/ui/chip.tsx", &chip("rounded px-9")),
            ("README.md", "A registry\n"),
        ],
    );
    repository.commit("2024-04-04", &[(SOURCE, &chip("rounded px-4"))]);
    repository
}

fn set_history(world: &World, address: &str) {
    let url = format!("{}/acme/{{name}}.json", world.server.origin);
    world.set_registry("@acme", json!({ "url": url, "history": address }));
}

/// The date or the ref of the version that `adopt` would record for the one file, or else its kind.
#[track_caller]
fn version(world: &World, flags: &str) -> String {
    version_in(&world.ok(&format!("adopt --dry-run {flags}")))
}

#[track_caller]
fn version_in(result: &Value) -> String {
    let file = &result["adoption"]["files"][0];
    let version = file["versionName"].as_str().or(file["version"].as_str());
    version.unwrap_or_else(|| panic!("{result:#}")).to_owned()
}

/// The one clone in the user's cache.
fn clone_of(world: &World) -> PathBuf {
    let entries = std::fs::read_dir(world.root.join("home/.cache/wensity/git")).unwrap();
    let mut folders = entries.map(|entry| entry.unwrap().path()).filter(|path| path.is_dir());
    folders.next().unwrap().join("repository")
}

fn go_down(server: &Server) {
    server.route("/ui.git/info/refs", |_| Reply::new(503, "down"));
}
