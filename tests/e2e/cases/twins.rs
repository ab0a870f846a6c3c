//! Files that are not at an item's path, and answer to its import or its route all the same.

use serde_json::json;

use super::{assert_quiet, file, item, patch, targeted, world};
use crate::support::ui_item;

const BUTTON: &str = "src/components/ui/button.tsx";

#[test]
fn a_new_file_never_hides_the_users_module() {
    for own in ["button/index.tsx", "button.jsx", "button.ts"] {
        let world = world();
        world.write(format!("src/components/ui/{own}"), "export const Button = 1\n");
        assert!(world.ok("add @acme/panel")["conflicts"].to_string().contains(own));
        assert!(!world.exists(BUTTON) && world.exists("src/components/panel.tsx"));
    }
}

#[test]
fn a_page_in_a_route_group_is_the_same_route() {
    let world = world();
    patch(&world, "package.json", json!({ "dependencies": { "next": "15" } }));
    world.write("src/app/layout.tsx", "");
    world.write("src/app/(auth)/login/page.tsx", "");
    world.publish(&item(
        "login",
        json!({ "files": [targeted("page", "app/login/page.tsx", "export default 1\n")] }),
    ));
    insta::assert_snapshot!(world.transcript("add @acme/login"), @r#"
    exit 0
    --- stdout
      + src/app/login/page.tsx

    Added @acme/login in [TIME]

      import { Page } from "@/app/login/page"
    --- stderr
    warning: `src/app/login/page.tsx` and `src/app/(auth)/login/page.tsx` are one route, which Next refuses; keep one
    "#);
}

#[test]
fn an_undeclared_file_is_found_under_an_item_of_another_name() {
    let world = world();
    let helper = item(
        "lib-strict",
        json!({ "files": [file("lib", "registry/lib/strict.ts", "export const strict = 1\n")] }),
    );
    world.publish(&helper);
    world.server.json(
        "/acme/registry.json",
        &json!({ "items": [{ "name": "odd", "files": ["x"] }, helper] }),
    );
    world.publish(&ui_item("chip", "import { strict } from \"@/lib/strict\"\n"));
    assert_quiet(&world.ok("add @acme/chip"));
    assert!(world.exists("src/lib/strict.ts"));
}

#[test]
fn a_default_cn_is_exported_by_name_and_not_declared_again() {
    let world = world();
    let own = "export default function cn() {}\n";
    world.write("src/lib/utils.ts", own);
    world.ok("add @acme/button");
    assert_eq!(world.read("src/lib/utils.ts"), format!("{own}\nexport {{ cn }}\n"));
}
