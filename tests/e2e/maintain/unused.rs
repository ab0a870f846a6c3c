//! Items that none of the user's code reaches.

use serde_json::json;

use super::{edit, needing, sources, states, workspace};
use crate::support::World;

/// `menu` imports `icon`, `card` imports `frame`, and the app imports `menu` alone.
fn world() -> World {
    let world = World::shadcn();
    ["icon", "frame", "dot"].into_iter().for_each(|name| world.publish(&needing(name, &[])));
    world.publish(&needing("menu", &["icon"]));
    world.publish(&needing("card", &["frame"]));
    world.ok("add @acme/menu @acme/card @acme/dot");
    world.write("src/App.tsx", "import \"@/components/ui/menu\"\n");
    world
}

fn unused(world: &World) -> Vec<String> {
    let status = world.ok("status --unused");
    let items = status["items"].as_array().unwrap();
    assert!(items.iter().all(|item| item["unused"] == true), "{status:#}");
    items.iter().map(|item| item["id"].as_str().unwrap().replace("@acme/", "")).collect()
}

#[test]
fn unused_items_are_listed_removed_and_brought_back_by_undo() {
    let world = world();
    let before = sources(&world);
    assert_eq!(unused(&world), ["card", "dot", "frame"]);
    let commands = ["status --unused", "remove --unused", "status --unused", "remove --unused"];
    insta::assert_snapshot!(world.transcripts(&commands), @r"
    $ status --unused
    exit 0
    --- stdout
    clean       @acme/card
    clean       @acme/dot
    clean       @acme/frame

    None of your code reaches these; `wensity remove --unused` removes them
    --- stderr
    $ remove --unused
    exit 0
    --- stdout
      - src/components/ui/card.tsx
      - src/components/ui/dot.tsx
      - src/components/ui/frame.tsx

    Removed @acme/card, @acme/dot, @acme/frame in [TIME]
    --- stderr
    $ status --unused
    exit 0
    --- stdout
    No item is unused
    --- stderr
    $ remove --unused
    exit 0
    --- stdout
    Nothing to change
    --- stderr
    ");
    assert_eq!(states(&world), json!({ "@acme/icon": "clean", "@acme/menu": "clean" }));
    world.ok("undo");
    assert!(sources(&world) == before);
}

#[test]
fn any_import_is_a_use_and_a_mention_is_not() {
    let world = world();
    for (path, text, expected) in [
        ("src/a.tsx", "const Card = lazy(() => import('@/components/ui/card'))", &["dot"][..]),
        ("src/a.ts", "export * from './components/ui/frame'", &["card", "dot"]),
        ("src/a.astro", "---\nimport '@/components/ui/dot'\n---", &["card", "frame"]),
        ("docs/a.mdx", "import '../src/components/ui/dot'\n\n# Dot", &["card", "frame"]),
        ("src/a.ts", "// import '@/components/ui/dot'", &["card", "dot", "frame"]),
    ] {
        world.write(path, text);
        assert_eq!(unused(&world), expected, "{text}");
        world.remove(path);
    }
}

#[test]
fn items_that_only_import_each_other_are_unused() {
    let world = world();
    edit(&world, "src/components/ui/frame.tsx", "export", "import \"./card\"\nexport");
    assert_eq!(unused(&world), ["card", "dot", "frame"]);
}

#[test]
fn an_edited_item_stays_with_what_it_imports_unless_forced() {
    let world = world();
    edit(&world, "src/components/ui/card.tsx", "name", "mine");
    insta::assert_snapshot!(world.transcript("remove --unused"), @r"
    exit 0
    --- stdout
      - src/components/ui/dot.tsx

    Removed @acme/dot in [TIME]
    --- stderr
    warning: @acme/card stays: you edited `src/components/ui/card.tsx`
    ");
    assert_eq!(unused(&world), ["card", "frame"]);
    world.ok("remove --unused --force");
    assert_eq!(states(&world), json!({ "@acme/icon": "clean", "@acme/menu": "clean" }));
}

#[test]
fn a_page_with_its_imports_and_a_theme_in_use_are_used() {
    let world = world();
    edit(&world, "package.json", "\"react\":", "\"next\": \"^15\", \"react\":");
    world.write("src/app/layout.tsx", "export default function Layout() {}\n");
    let mut login = needing("login", &["card"]);
    login["type"] = "registry:block".into();
    login["files"][0]["type"] = "registry:page".into();
    login["files"][0]["target"] = "app/login/page.tsx".into();
    world.publish(&login);
    let variables = json!({ "light": { "brand": "#f00" } });
    world.publish(&json!({ "name": "brand", "type": "registry:theme", "cssVars": variables }));
    world.ok("add @acme/login @acme/brand ");
    world.write("src/Logo.tsx", "export default <p className=\"text-brand\" />\n");
    assert_eq!(unused(&world), ["dot"]);
}

#[test]
fn an_item_that_another_member_imports_is_used() {
    let mut world = workspace(&["apps/web", "packages/ui"]);
    let exports = "\"exports\": { \"./*\": \"./src/components/ui/*.tsx\" }, \"name\"";
    edit(&world, "packages/ui/package.json", "\"name\"", exports);
    world.write("apps/web/src/App.tsx", "import \"@org/ui/icon\"\n");
    ["icon", "dot"].into_iter().for_each(|name| world.publish(&needing(name, &[])));
    world.project = world.root.join("repo/packages/ui");
    world.ok("add @acme/icon @acme/dot");
    assert_eq!(unused(&world), ["dot"]);
}
