//! Each way to name an item.

use serde_json::json;

use super::{created, item, patch, world};
use crate::support::{World, ui_item};

const CHIP: &str = "export const Chip = () => <i />\n";
const LANDED: [&str; 1] = ["src/components/ui/chip.tsx"];

#[test]
fn a_bare_name_is_shadcns_in_the_projects_style() {
    for (style, tailwind, folder) in [
        ("new-york", "^4", "new-york-v4"),
        ("new-york", "^3", "new-york"),
        ("base-nova", "^4", "base-nova"),
    ] {
        let world = world();
        patch(&world, "components.json", json!({ "style": style }));
        patch(&world, "package.json", json!({ "devDependencies": { "tailwindcss": tailwind } }));
        world.server.json(&format!("/shadcn/styles/{folder}/chip.json"), &ui_item("chip", CHIP));
        let install = world.ok("add chip");
        assert_eq!(install["items"][0]["id"], "@shadcn/chip");
        assert_eq!(created(&install), LANDED);
    }
}

#[test]
fn a_namespace_from_the_directory_is_recorded_even_in_a_new_config() {
    for world in [World::shadcn(), World::vite()] {
        let url = format!("{}/listed/{{name}}.json", world.server.origin);
        world.server.json("/shadcn/registries.json", &json!([{ "name": "@listed", "url": url }]));
        world.server.json("/listed/chip.json", &ui_item("chip", CHIP));
        world.ok("add @listed/chip");
        assert_eq!(world.read(LANDED[0]), CHIP);
        assert!(world.read("components.json").contains(&format!("\"@listed\": \"{url}\"")));
    }
}

#[test]
fn a_namespace_with_a_style_and_a_key_from_the_env_file() {
    let world = world();
    let registry = json!({ "url": format!("{}/own/{{style}}/{{name}}", world.server.origin), "headers": { "X-Key": "${KEY}" } });
    patch(&world, "components.json", json!({ "registries": { "@own": registry } }));
    world.write(".env.local", "KEY=secret\n");
    world.server.json("/own/new-york-v4/chip", &ui_item("chip", CHIP));
    assert_eq!(created(&world.ok("add @own/chip")), LANDED);
    assert!(!world.read("wensity.lock").contains("secret"));
}

#[test]
fn a_url_a_file_and_a_local_registry() {
    for address in ["ORIGIN/acme/kit.json", "../r/kit.json --cwd src", "@local/kit --cwd src"] {
        let world = world();
        let needs = |chip: &str| item("kit", json!({ "registryDependencies": [chip] }));
        world.publish(&ui_item("chip", CHIP));
        world.publish(&needs(&format!("{}/acme/chip.json", world.server.origin)));
        world.write_json("r/chip.json", &ui_item("chip", CHIP));
        world.write_json("r/kit.json", &needs("@local/chip"));
        patch(&world, "components.json", json!({ "registries": { "@local": "./r/{name}.json" } }));
        let install = world.ok(&format!("add {}", address.replace("ORIGIN", &world.server.origin)));
        assert_eq!(created(&install), LANDED);
    }
}

#[test]
fn all_takes_what_a_registry_lists_but_not_its_demos_and_themes() {
    let world = world();
    world.publish(&ui_item("chip", CHIP));
    let items = [("chip", "ui"), ("button", "ui"), ("chip-demo", "example"), ("night", "theme")]
        .map(|(name, kind)| json!({ "name": name, "type": format!("registry:{kind}") }));
    world.server.json("/acme/registry.json", &json!({ "name": "acme", "items": items }));
    assert_eq!(
        created(&world.ok("add --all @acme")),
        ["src/components/ui/button.tsx", LANDED[0], "src/lib/utils.ts"]
    );
}

#[test]
fn a_bare_dependency_that_shadcn_lacks_is_the_registrys_own() {
    let world = world();
    world.publish(&item("kit", json!({ "registryDependencies": ["chip", "button"] })));
    world.publish(&ui_item("chip", CHIP));
    world.server.json("/shadcn/styles/new-york-v4/button.json", &ui_item("button", CHIP));
    let install = world.ok("add @acme/kit");
    let ids: Vec<_> = install["items"].as_array().unwrap().iter().map(|item| &item["id"]).collect();
    assert_eq!(ids, ["@acme/kit", "@acme/chip", "@shadcn/button"]);
    let mut transcripts = String::new();
    for need in ["@shadcn/chip", "gone"] {
        world.publish(&item("set", json!({ "registryDependencies": [need] })));
        transcripts += &world.refusal("add @acme/set", "unknown_item");
    }
    insta::assert_snapshot!(transcripts, @r"
    exit 1
    --- stdout
    --- stderr
    error: no item `chip` in @shadcn (needed through @acme/set → @shadcn/chip)
      hint: `wensity list @shadcn` shows its items, and `wensity search` finds one by need
    exit 1
    --- stdout
    --- stderr
    error: no item `gone` in @shadcn (needed through @acme/set → @shadcn/gone)
      hint: `wensity list @shadcn` shows its items, and `wensity search` finds one by need
    ");
}

#[test]
fn a_missing_dependency_is_named_with_its_chain() {
    let world = world();
    world.publish(&item("kit", json!({ "registryDependencies": ["@acme/gone"] })));
    insta::assert_snapshot!(world.refusal("add @acme/kit", "unknown_item"), @r"
    exit 1
    --- stdout
    --- stderr
    error: no item `gone` in @acme (needed through @acme/kit → @acme/gone)
      hint: if @acme is private, it may need `wensity login @acme`
      hint: `wensity list @acme` shows its items, and `wensity search` finds one by need
    ");
}

#[test]
fn all_goes_on_past_an_item_that_only_the_index_has() {
    let world = world();
    let listed = ["gone", "button"].map(|name| json!({ "name": name, "type": "registry:ui" }));
    world.server.json("/acme/registry.json", &json!({ "items": listed }));
    world.fails("add @acme/gone --all @acme", "unknown_item");
    insta::assert_snapshot!(world.transcript("add --all @acme"), @r#"
    exit 0
    --- stdout
      + src/components/ui/button.tsx
      + src/lib/utils.ts               the `cn` helper
      $ npm install clsx tailwind-merge

    Added @acme/button in [TIME]

      import { Button } from "@/components/ui/button"
    --- stderr
    warning: the registry lists @acme/gone, but does not have it
    "#);
    assert!(world.exists("src/components/ui/button.tsx"));
}
