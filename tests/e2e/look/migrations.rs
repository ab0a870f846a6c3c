use insta::assert_snapshot;
use serde_json::json;

use super::{BUTTON_FILE, STYLESHEET, button, old_app, reversible};
use crate::support::{World, ui_item};

const CHIP_FILE: &str = "src/components/ui/chip.tsx";

/// The app has `@shadcn/chip`, installed and not edited.
fn with_chip(source: &str) -> World {
    let world = old_app();
    world.server.json("/shadcn/styles/new-york-v4/chip.json", &ui_item("chip", source));
    world.ok("add chip");
    world
}

#[track_caller]
fn assert_chip_is_clean_and_current(world: &World) {
    let status = world.ok("status");
    let chip = status["items"].as_array().unwrap().iter().find(|it| it["id"] == "@shadcn/chip");
    assert_eq!(chip.unwrap()["state"], "clean");
    let before = world.read(CHIP_FILE);
    world.ok("update chip");
    assert_eq!(world.read(CHIP_FILE), before);
}

#[test]
fn a_new_style_adopts_first_and_names_the_calls_to_change() {
    let world = old_app();
    let page = "import { Button } from \"@/components/ui/button\"\n\nexport const Page = () => (\n  <Button asChild>\n    <a />\n  </Button>\n)\n";
    world.write("src/page.tsx", page);
    assert_snapshot!(reversible(&world, "migrate style base-nova"), @r"
    exit 3
    --- stdout
      ~ src/components/ui/button.tsx   of unknown version; its differences kept
      ~ components.json                `style` set

    Also adopted 1: 1 of unknown version.

    Changed 2 files in [TIME]
    --- stderr
    warning: `asChild` is gone: pass the child as `render={<Child />}`, with `nativeButton={false}` where a button becomes a link; in src/page.tsx:4
    warning: @acme was not searched: @acme has no index at `[ORIGIN]/acme/registry.json`
    warning: the version that `button` came from is unknown, so fixes from before today will not arrive; `wensity adopt --history URL` with the registry's git repository finds it
    error: the change is made, but the code does not compile yet
      hint: the warnings say what mends it, and `tsc --noEmit` tells when all is well
    ");
    assert_eq!(world.read(BUTTON_FILE), button("h-8 rounded-lg pl-4 uppercase"));
    assert_eq!(world.read("src/page.tsx"), page);
    world.ok("migrate style sera");
    assert_eq!(world.read(BUTTON_FILE), button("h-10 rounded-none pl-4 uppercase"));
}

#[test]
fn a_base_colour_changes_the_stock_tokens_in_their_notation() {
    let world = old_app();
    world.write(
        "src/theme.css",
        world
            .read(STYLESHEET)
            .replace("@import \"tailwindcss\";\n\n", "")
            .replace("hsl(0 0% 89.8%)", "0 0% 89.8%"),
    );
    world.write(STYLESHEET, "@import \"tailwindcss\";\n@import \"./theme.css\";\n");
    assert_snapshot!(reversible(&world, "migrate base-color stone"), @r"
    exit 0
    --- stdout
      ~ components.json   `tailwind.baseColor` set
      ~ src/theme.css     1 token changed

    Changed 2 files in [TIME]
    --- stderr
    warning: kept your own `--primary`, which the old base colour did not set; `--overwrite` replaces them too
    ");
    assert_snapshot!(world.read("src/theme.css"), @r"
    :root {
      --background: #fff;
      --primary: hotpink;
      --border: 21 42.5% 74.3%;
    }
    ");
}

#[test]
fn icons_change_in_the_users_code_too_and_the_rest_is_listed() {
    let chip = "import { IconPlaceholder } from \"@/app/icon-placeholder\"\n\nexport const Chip = () => <IconPlaceholder lucide=\"XIcon\" tabler=\"IconX\" hugeicons=\"Cancel01Icon\" />\n";
    let world = with_chip(chip);
    let home = json!({ "lucide": "House", "tabler": "IconHome", "hugeicons": "Home01Icon" });
    world.server.json("/shadcn/icons/index.json", &json!({ "House": home }));
    let page = "import { House, Rocket, X } from 'lucide-react';\r\n\r\nexport const links = [{ icon: House }, { icon: Rocket }];\r\nexport const Close = () => <X className='size-4' />;\r\n";
    world.write("src/page.tsx", page);
    assert_snapshot!(reversible(&world, "migrate icons tabler"), @r"
    exit 0
    --- stdout
      ~ components.json              `iconLibrary` set
      ~ src/components/ui/chip.tsx   icons from tabler
      ~ src/page.tsx                 icons from tabler
      $ npm install @tabler/icons-react

    Also adopted 1: 1 of unknown version.

    Changed 3 files in [TIME]
    --- stderr
    warning: @acme was not searched: @acme has no index at `[ORIGIN]/acme/registry.json`
    warning: the version that `button` came from is unknown, so fixes from before today will not arrive; `wensity adopt --history URL` with the registry's git repository finds it
    warning: these uses of `lucide-react` have no certain counterpart, so change them by hand: `Rocket` in `src/page.tsx`
    ");
    assert_snapshot!(world.read("src/page.tsx").replace("\r\n", "¶\n"), @r"
    import { Rocket } from 'lucide-react';¶
    import { IconHome, IconX } from '@tabler/icons-react';¶
    ¶
    export const links = [{ icon: IconHome }, { icon: Rocket }];¶
    export const Close = () => <IconX className='size-4' />;¶
    ");
    assert_chip_is_clean_and_current(&world);

    let with_tabler = world.read(CHIP_FILE);
    world.ok("migrate icons hugeicons");
    assert_snapshot!(world.read("src/page.tsx").replace('\r', ""), @r"
    import { Rocket } from 'lucide-react';
    import { IconHome } from '@tabler/icons-react';
    import { HugeiconsIcon } from '@hugeicons/react';
    import { Cancel01Icon } from '@hugeicons/core-free-icons';

    export const links = [{ icon: IconHome }, { icon: Rocket }];
    export const Close = () => <HugeiconsIcon icon={Cancel01Icon} strokeWidth={2} className='size-4' />;
    ");
    world.ok("migrate icons --to tabler");
    assert_eq!(world.read(CHIP_FILE), with_tabler);
}

#[test]
fn comments_in_imports_stay_and_so_does_an_icon_with_props_of_its_library() {
    let world = with_chip("export const Chip = 1\n");
    let icon = |lucide: &str, radix: &str| json!({ "lucide": lucide, "radix": radix });
    let icons = json!({ "X": icon("X", "Cross2Icon"), "Check": icon("Check", "CheckIcon") });
    world.server.json("/shadcn/icons/index.json", &icons);
    let page = "import {\n  X, // closes\n  Check,\n} from \"lucide-react\"\nimport {\n  Root, // the frame\n} from \"@radix-ui/react-tabs\"\n\n\
        export const Page = () => <Root><X /><Check size={12} /></Root>\nexport const more = import(\"lucide-react\")\n";
    world.write("src/page.tsx", page);
    let result = world.ok("migrate icons radix");
    assert_snapshot!(result["warnings"].as_array().unwrap().last().unwrap().as_str().unwrap(), @r"these uses of `lucide-react` have no certain counterpart, so change them by hand: `Check` in `src/page.tsx`; the import in `src/page.tsx`");
    world.ok("migrate radix");
    assert_snapshot!(world.read("src/page.tsx"), @r#"
    import {
      // closes
      Check,
    } from "lucide-react"
    import { Tabs as TabsPrimitive } from "radix-ui"
    import { Cross2Icon } from "@radix-ui/react-icons"
    // the frame

    export const Page = () => <TabsPrimitive.Root><Cross2Icon /><Check size={12} /></TabsPrimitive.Root>
    export const more = import("lucide-react")
    "#);
}

#[test]
fn radix_is_one_package_afterwards() {
    let world = with_chip(
        "import * as TabsPrimitive from \"@radix-ui/react-tabs\"\n\nexport const Chip = TabsPrimitive.Root\n",
    );
    world.write(
        "src/own.tsx",
        "import { Slot } from \"@radix-ui/react-slot\"\n\nexport const Own = () => <Slot />\n",
    );
    world.write(
        "src/broken.tsx",
        "import { Slot } from \"@radix-ui/react-slot\"\n\nexport const = \n",
    );
    assert_snapshot!(reversible(&world, "migrate radix"), @r"
    exit 0
    --- stdout
      ~ src/components/ui/chip.tsx   imports from `radix-ui`
      ~ src/own.tsx                  imports from `radix-ui`
      $ npm install radix-ui

    Also adopted 1: 1 of unknown version.

    Changed 2 files in [TIME]
    --- stderr
    warning: @acme was not searched: @acme has no index at `[ORIGIN]/acme/registry.json`
    warning: the version that `button` came from is unknown, so fixes from before today will not arrive; `wensity adopt --history URL` with the registry's git repository finds it
    warning: `src/broken.tsx` does not parse, so it was left as it is; mend it and run this again
    ");
    assert_snapshot!(world.read(CHIP_FILE) + &world.read("src/own.tsx"), @r#"
    import { Tabs as TabsPrimitive } from "radix-ui"

    export const Chip = TabsPrimitive.Root
    import { Slot as SlotPrimitive } from "radix-ui"

    export const Own = () => <SlotPrimitive.Slot />
    "#);
    assert_chip_is_clean_and_current(&world);
}

#[test]
fn rtl_mirrors_the_components_once() {
    let world = with_chip("export const Chip = () => <b className=\"ml-2 translate-x-1\" />\n");
    world.write("src/page.tsx", "export const Page = () => <b className=\"ml-2\" />\n");
    assert_snapshot!(reversible(&world, "migrate rtl"), @r#"
    exit 0
    --- stdout
      ~ src/components/ui/button.tsx   classes for both directions
      ~ components.json                `rtl` set
      ~ src/components/ui/chip.tsx     classes for both directions

    Also adopted 1: 1 of unknown version.

    Changed 3 files in [TIME]
    --- stderr
    warning: @acme was not searched: @acme has no index at `[ORIGIN]/acme/registry.json`
    warning: the version that `button` came from is unknown, so fixes from before today will not arrive; `wensity adopt --history URL` with the registry's git repository finds it
    warning: set `dir="rtl"` on `<html>`, and wrap the app in the provider of `wensity add direction`; `wensity update` also mirrors the icons that point sideways
    "#);
    assert_eq!(world.read(BUTTON_FILE), button("h-9 rounded-md ps-4 uppercase"));
    world.ok("migrate rtl");
    assert_snapshot!(world.read(CHIP_FILE) + &world.read("src/page.tsx"), @r#"
    export const Chip = () => <b className="ms-2 translate-x-1 rtl:-translate-x-1" />
    export const Page = () => <b className="ml-2" />
    "#);
    assert_chip_is_clean_and_current(&world);
}

#[test]
fn cn_replaces_the_usual_helper_and_keeps_a_changed_one() {
    let world = old_app();
    let own = "import clsx from \"clsx\"\nimport { extendTailwindMerge, twJoin } from \"tailwind-merge\"\n\nexport const cn = (a: string) => extendTailwindMerge({})(clsx(twJoin(a)))\n";
    world.write("src/own.ts", own);
    assert_snapshot!(reversible(&world, "migrate cn"), @r"
    exit 0
    --- stdout
      ~ src/lib/utils.ts   imports from `cn`
      ~ src/own.ts         imports from `cn`
      $ npm install cn

    Also adopted 1: 1 of unknown version.

    Changed 2 files in [TIME]
    --- stderr
    warning: @acme was not searched: @acme has no index at `[ORIGIN]/acme/registry.json`
    warning: the version that `button` came from is unknown, so fixes from before today will not arrive; `wensity adopt --history URL` with the registry's git repository finds it
    warning: these uses of `tailwind-merge` have no certain counterpart, so change them by hand: `extendTailwindMerge` in `src/own.ts`
    ");
    assert_snapshot!(world.read("src/lib/utils.ts") + &world.read("src/own.ts"), @r#"
    export { cn } from "cn"
    import { extendTailwindMerge } from "tailwind-merge"
    import { clsx, twJoin } from "cn"

    export const cn = (a: string) => extendTailwindMerge({})(clsx(twJoin(a)))
    "#);
}

#[test]
fn a_project_that_cannot_take_a_migration_is_told_why() {
    assert_snapshot!(World::vite().refusal("migrate rtl", "incompatible_project"), @r"
    exit 1
    --- stdout
    --- stderr
    error: this needs shadcn's `components.json`, which the project lacks
      hint: `wensity init --preset nova` sets the project up for shadcn; in a workspace, name the app with `--cwd`
    ");
    let world = old_app();
    world.write("package.json", world.read("package.json").replace("^4.1.0", "^3.4.0"));
    assert_snapshot!(world.refusal("migrate style base-nova", "incompatible_project"), @r"
    exit 1
    --- stdout
    --- stderr
    error: the style `base-nova` needs Tailwind v4, and this project has v3
      hint: nothing was changed; set up Tailwind v4 first
    ");
}
