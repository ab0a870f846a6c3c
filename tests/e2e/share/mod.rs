//! Registries in git and in folders, and writing, checking and building one.

mod build;
mod guards;
mod inference;
mod journey;
mod refs;
mod settings;
mod validate;

use serde_json::{Value, json};

use crate::support::{Repository, World};

const CHIP: &str = r#"/** A small label. It is not a button. */
export function Chip({ label }: { label: string }) {
  const text = label.toLowerCase()

  return <span className="rounded px-2">{text}</span>
}
"#;
const CARD: &str = r#"import { Chip } from "@/components/ui/chip"

export function Card() {
  return <Chip label="new" />
}
"#;
const CHIP_PATH: &str = "src/components/ui/chip.tsx";
const CARD_PATH: &str = "src/components/ui/card.tsx";

/// An entry of `registry.json` with one `registry:ui` file.
fn entry(name: &str, path: &str) -> Value {
    json!({ "name": name, "type": "registry:ui", "files": [{ "path": path, "type": "registry:ui" }] })
}

fn manifest(items: &[Value]) -> String {
    format!("{:#}\n", json!({ "name": "acme", "homepage": "https://acme.test", "items": items }))
}

/// An app whose git takes the folder `github` for GitHub.
fn consumer() -> World {
    let world = World::shadcn();
    let github = world.root.join("github");
    world.write(
        "../home/.gitconfig",
        format!("[url \"{}/\"]\ninsteadOf = https://github.com/\n", github.display()),
    );
    world
}

/// `acme/ui` on GitHub, with `chip` and with `card`, which imports it.
fn acme_ui(world: &World) -> Repository<'_> {
    let repository = Repository::init(world, "github/acme/ui.git");
    let manifest = manifest(&[entry("chip", CHIP_PATH), entry("card", CARD_PATH)]);
    repository.commit(
        "2026-01-01",
        &[("registry.json", &manifest), (CHIP_PATH, CHIP), (CARD_PATH, CARD)],
    );
    repository
}

/// An app that has `chip` and `card`, and lists them in its `registry.json`.
fn author() -> World {
    let world = World::shadcn();
    world.write(CHIP_PATH, CHIP);
    world.write(CARD_PATH, CARD);
    world.write("registry.json", manifest(&[entry("chip", CHIP_PATH), entry("card", CARD_PATH)]));
    world
}

fn json_at(world: &World, path: &str) -> Value {
    serde_json::from_str(&world.read(path)).unwrap()
}

/// What the lockfile says of the item's ref and commit.
fn recorded(world: &World, id: &str) -> Value {
    json_at(world, "wensity.lock")["packages"]["."][id]["git"].clone()
}

fn edit(world: &World, path: &str, from: &str, to: &str) {
    let text = world.read(path);
    assert!(text.contains(from), "{path} lacks `{from}`");
    world.write(path, text.replace(from, to));
}
