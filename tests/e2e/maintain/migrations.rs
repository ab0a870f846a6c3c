//! Projects that have been through `shadcn migrate`.

use insta::assert_snapshot;
use serde_json::json;

use super::{CHIP_FILE, edit, states};
use crate::support::{World, ui_item};

const SINGLE: &str = r#"import * as LabelPrimitive from "@radix-ui/react-label"
import { Slot } from "@radix-ui/react-slot"

export function Chip({ asChild }: { asChild?: boolean }) {
  const Comp = asChild ? Slot : LabelPrimitive.Root
  return <Comp className="px-2" />
}
"#;
const UNIFIED: &str = r#"import { Label as LabelPrimitive, Slot as SlotPrimitive } from "radix-ui"

export function Chip({ asChild }: { asChild?: boolean }) {
  const Comp = asChild ? SlotPrimitive.Slot : LabelPrimitive.Root
  return <Comp className="px-2" />
}
"#;

fn publish_with_single_packages(world: &World, padding: &str) {
    let mut item = ui_item("chip", &SINGLE.replace("px-2", padding));
    item["dependencies"] = json!(["@radix-ui/react-label", "@radix-ui/react-slot@^1"]);
    world.publish(&item);
}

#[test]
fn an_update_never_takes_a_file_back_from_radix_ui() {
    let world = World::shadcn();
    publish_with_single_packages(&world, "px-2");
    world.write(CHIP_FILE, UNIFIED);
    world.ok("adopt @acme/chip");
    assert_eq!(states(&world), json!({ "@acme/chip": "clean" }));
    publish_with_single_packages(&world, "px-3");
    assert_snapshot!(world.transcript("update"), @"
    exit 0
    --- stdout
      ~ src/components/ui/chip.tsx
          Chip: -px-2 +px-3
      $ npm install radix-ui

    Updated @acme/chip in [TIME]
    --- stderr
    ");
    assert_eq!(world.read(CHIP_FILE), UNIFIED.replace("px-2", "px-3"));
}

#[test]
fn a_new_file_goes_by_package_json_and_an_old_one_by_its_imports() {
    let declare = |world: &World| {
        edit(world, "package.json", "\"react\":", "\"radix-ui\": \"^1\", \"react\":")
    };
    let world = World::shadcn();
    publish_with_single_packages(&world, "px-2");
    declare(&world);
    assert_snapshot!(world.transcript("add @acme/chip"), @r#"
    exit 0
    --- stdout
      + src/components/ui/chip.tsx

    Added @acme/chip in [TIME]

      import { Chip } from "@/components/ui/chip"
    --- stderr
    "#);
    assert_eq!(world.read(CHIP_FILE), UNIFIED);

    let world = World::shadcn();
    publish_with_single_packages(&world, "px-2");
    world.ok("add @acme/chip --no-install");
    declare(&world);
    publish_with_single_packages(&world, "px-3");
    world.ok("update");
    assert_eq!(world.read(CHIP_FILE), SINGLE.replace("px-2", "px-3"));
}

#[test]
fn icons_follow_the_file() {
    let chip = |icon: &str, package: &str, padding: &str| {
        format!(
            "import {{ {icon} }} from \"{package}\"\n\nexport const Chip = () => <{icon} className=\"{padding}\" />\n"
        )
    };
    let radix = |padding: &str| chip("Cross2Icon", "@radix-ui/react-icons", padding);
    for (icon, package) in [("X", "lucide-react"), ("Cross2Icon", "@radix-ui/react-icons")] {
        let world = World::shadcn();
        let map = json!({ "X": { "lucide": "X", "radix": "Cross2Icon" } });
        world.server.json("/shadcn/icons/index.json", &map);
        world.publish(&ui_item("chip", &radix("px-2")));
        world.write(CHIP_FILE, chip(icon, package, "px-2"));
        world.ok("adopt @acme/chip");
        assert_eq!(states(&world), json!({ "@acme/chip": "clean" }), "{package}");
        world.publish(&ui_item("chip", &radix("px-3")));
        world.ok("update");
        assert_eq!(world.read(CHIP_FILE), chip(icon, package, "px-3"));
    }

    let without_map = World::shadcn();
    without_map.publish(&ui_item("chip", &radix("px-2")));
    without_map.write(CHIP_FILE, chip("X", "lucide-react", "px-2"));
    without_map.ok("adopt @acme/chip");
    assert_eq!(states(&without_map), json!({ "@acme/chip": "modified" }));
}

#[test]
fn a_file_migrated_to_right_to_left_is_not_edited() {
    let chip = |classes: &str| format!("export const Chip = () => <b className=\"{classes}\" />\n");
    let world = World::shadcn();
    edit(&world, "components.json", "\"rsc\":", "\"rtl\": true, \"rsc\":");
    world.publish(&ui_item("chip", &chip("-ml-1 text-left space-x-2 hover:translate-x-1")));
    let migrated = "-ms-1 text-start space-x-2 rtl:space-x-reverse hover:translate-x-1 rtl:hover:-translate-x-1";
    world.write(CHIP_FILE, chip(migrated));
    world.ok("adopt @acme/chip");
    assert_eq!(states(&world), json!({ "@acme/chip": "clean" }));
}
