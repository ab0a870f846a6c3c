//! What the user has done to an item's CSS.

use serde_json::json;

use super::edit;
use crate::support::World;

const CSS: &str = "src/index.css";

fn publish(world: &World, colour: &str) {
    let (variables, rules) =
        (json!({ "brand": "red" }), json!({ ".card": { "color": colour, "margin": "0" } }));
    let vars = json!({ "light": variables, "dark": variables });
    world.publish(
        &json!({ "name": "look", "type": "registry:item", "cssVars": vars, "css": rules }),
    );
}

fn world() -> World {
    let world = World::shadcn();
    publish(&world, "red");
    world.ok("add @acme/look");
    world
}

#[test]
fn remove_keeps_every_selector_and_comment_of_the_users() {
    for (from, to) in [
        (".dark {", ".dark, [data-theme=\"night\"] {"),
        (":root {", ":root, .light {"),
        (":root {", ":root /* mine */ {"),
        ("--brand: red", "--brand: /* mine */ red"),
        ("--brand: red", "--brand /* mine */: red"),
        ("margin: 0;", "margin: 0; // mine"),
    ] {
        let world = world();
        edit(&world, CSS, from, to);
        world.ok("remove @acme/look");
        assert!(
            world.read(CSS).contains(to.trim_start_matches("margin: 0;")),
            "{to}\n{}",
            world.read(CSS)
        );
    }
}

#[test]
fn remove_refuses_or_warns_of_a_variable_that_is_still_used() {
    let world = world();
    edit(&world, CSS, "body {", "body {\n  color: var(--brand);");
    world.fails("remove @acme/look", "item_in_use");
    insta::assert_snapshot!(world.transcript("remove @acme/look --force"), @r"
    exit 0
    --- stdout
      ~ src/index.css   5 declarations removed

    Removed @acme/look in [TIME]
    --- stderr
    warning: `src/index.css` still uses `--brand`, which it no longer defines
    ");
}

#[test]
fn a_deleted_declaration_stays_deleted_when_the_registry_changes_it() {
    let world = world();
    edit(&world, CSS, "  color: red;\n", "");
    publish(&world, "green");
    insta::assert_snapshot!(world.transcript("update"), @r"
    exit 0
    --- stdout
      = src/index.css   kept your `color`, where @acme/look has other values

    Updated the record of what is installed in [TIME]
    --- stderr
    ");
    assert!(!world.read(CSS).contains("green"));
}

#[test]
fn a_line_that_the_user_repeats_is_neither_rewritten_nor_removed() {
    let publish_glow = |world: &World, colour: &str| {
        let vars = json!({ "dark": { "glow": colour } });
        world.publish(&json!({ "name": "glow", "type": "registry:item", "cssVars": vars }));
    };
    for mine in [
        "\n@media (prefers-color-scheme: dark) {\n  :root {\n    --glow: #111;\n  }\n}\n",
        "\n@layer base {\n  .dark {\n    --glow: #111;\n  }\n}\n",
        "\n.dark,\n.night {\n  --glow: #111;\n}\n",
    ] {
        let world = World::shadcn();
        let before = world.read(CSS);
        publish_glow(&world, "#111");
        world.ok("add @acme/glow");
        let added = world.read(CSS);
        world.write(CSS, format!("{added}{mine}"));

        publish_glow(&world, "#222");
        world.ok("update");
        assert_eq!(world.read(CSS), format!("{}{mine}", added.replace("#111", "#222")));

        publish_glow(&world, "#111");
        world.ok("update");
        world.ok("remove @acme/glow");
        assert_eq!(world.read(CSS), format!("{before}{mine}"));
    }
}
