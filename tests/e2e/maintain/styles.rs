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
fn remove_warns_of_a_variable_that_is_still_used() {
    let world = world();
    edit(&world, CSS, "body {", "body {\n  color: var(--brand);");
    insta::assert_snapshot!(world.transcript("remove @acme/look"), @r"
    exit 0
    --- stdout
      ~ src/index.css   5 pieces removed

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

    Nothing to change
    --- stderr
    ");
    assert!(!world.read(CSS).contains("green"));
}
