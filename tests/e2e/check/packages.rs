//! A plan installs the packages that the project's files import, and no others.

use serde_json::json;

use super::{BUTTON_FILE, configure, world};
use crate::support::ui_item;

#[test]
fn a_package_that_a_style_brings_is_installed_with_its_first_item() {
    let world = world();
    world.publish(&ui_item("button", "export { Button } from 'react-aria-components'\n"));
    assert_eq!(world.ok("add @acme/button")["warnings"], json!([]));
    assert!(world.manager_runs()[0].ends_with(" react-aria-components"));
}

#[test]
fn an_update_after_a_change_of_icons_installs_the_new_library() {
    let world = world();
    let text = "import { IconPlaceholder } from \"@/app/(create)/components/icon-placeholder\"\n\n\
        export const Tick = () => <IconPlaceholder lucide=\"CheckIcon\" tabler=\"IconCheck\" />\n";
    world.publish(&ui_item("tick", text));
    world.ok("add @acme/tick");
    configure(&world, "iconLibrary", "tabler");
    world.ok("update");
    assert!(world.read("src/components/ui/tick.tsx").contains("@tabler/icons-react"));
    assert!(world.manager_runs()[1].ends_with(" @tabler/icons-react"));
}

#[test]
fn a_kept_file_brings_none_of_the_items_packages() {
    let world = world();
    let mut item = ui_item("button", "export { Slot as Button } from 'radix-ui'\n");
    item["dependencies"] = json!(["radix-ui", "a-peer"]);
    world.publish(&item);
    world.write(BUTTON_FILE, "export const Button = () => <button />\n");
    world.ok("add @acme/button");
    assert_eq!(world.manager_runs(), [""; 0]);
    assert_eq!(world.ok("status")["missingPackages"], json!([]));

    world.ok("add @acme/button --overwrite --no-install");
    assert_eq!(world.ok("status")["missingPackages"], json!(["a-peer", "radix-ui"]));
    world.write(BUTTON_FILE, "export const Button = () => <button />\n");
    assert_eq!(world.ok("status")["missingPackages"], json!(["a-peer"]));
}

#[test]
fn an_undeclared_package_is_an_error_once_it_is_known_to_be_absent() {
    let world = world();
    for name in ["chip", "dot"] {
        world.publish(&ui_item(name, "import 'hoisted'\nimport 'mystery/deep'\nimport 'fs'\n"));
    }
    let unknown = world.transcript("add @acme/chip");
    world.write("node_modules/hoisted/package.json", "{}");
    insta::assert_snapshot!(unknown + &world.transcript("add @acme/dot"), @"
    exit 0
    --- stdout
      + src/components/ui/chip.tsx

    Added @acme/chip in [TIME]

    --- stderr
    warning: `package.json` does not declare `hoisted` and `mystery`, imported in `src/components/ui/chip.tsx:1`, `src/components/ui/chip.tsx:2`; run `npm install hoisted mystery`
    exit 3
    --- stdout
      + src/components/ui/dot.tsx

    Added @acme/dot in [TIME]

    --- stderr
    warning: `package.json` does not declare `mystery`, imported in `src/components/ui/dot.tsx:2`; run `npm install mystery`
    error: the change is made, but the code does not compile yet
      hint: the warnings say what mends it, and `wensity check` tells when all is well
    ");
}
