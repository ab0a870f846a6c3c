//! The check of a project: at the end of every plan, and as `wensity check`.

mod command;
mod modules;
mod packages;
mod styles;

use serde_json::{Value, json};

use crate::support::{World, ui_item};

const BUTTON_FILE: &str = "src/components/ui/button.tsx";
const OLD_BUTTON: &str = r#"import { cva, type VariantProps } from "class-variance-authority"

export const buttonVariants = cva("flex", {
  variants: {
    size: {
      sm: "h-8",
    },
  },
})

export function Button(props: React.ComponentProps<"button"> & VariantProps<typeof buttonVariants>) {
  return <button {...props} />
}
"#;
const TOOLBAR: &str = r#"import { Button, ButtonIcon } from "@/components/ui/button"

export const Toolbar = () => <Button size="icon-xs" type="button"><ButtonIcon /></Button>
"#;

fn new_button() -> String {
    OLD_BUTTON.replace("\"h-8\",", "\"h-8\",\n      \"icon-xs\": \"size-6\",")
        + "\nexport const ButtonIcon = () => <i />\n"
}

fn toolbar() -> Value {
    let mut item = ui_item("toolbar", TOOLBAR);
    item["registryDependencies"] = json!(["@acme/button"]);
    item
}

fn declare(world: &World, package: &str) {
    let mut manifest: Value = serde_json::from_str(&world.read("package.json")).unwrap();
    manifest["dependencies"][package] = "*".into();
    world.write_json("package.json", &manifest);
}

fn configure(world: &World, key: &str, value: &str) {
    let mut settings: Value = serde_json::from_str(&world.read("components.json")).unwrap();
    settings[key] = value.into();
    world.write_json("components.json", &settings);
}

fn world() -> World {
    let world = World::shadcn();
    declare(&world, "class-variance-authority");
    world
}
