//! Imports, exports, props and pages in the result of a plan.

use serde_json::json;

use super::{BUTTON_FILE, OLD_BUTTON, declare, new_button, toolbar, world};
use crate::support::ui_item;

#[test]
fn what_a_kept_file_lacks_is_named_with_the_command_that_mends_it() {
    let world = world();
    world.write(BUTTON_FILE, OLD_BUTTON);
    world.publish(&ui_item("button", &new_button()));
    world.publish(&toolbar());
    let commands = [
        "add @acme/toolbar --dry-run",
        "add @acme/toolbar",
        "add @acme/button --overwrite",
        "check",
    ];
    insta::assert_snapshot!(world.transcripts(&commands), @r#"
    $ add @acme/toolbar --dry-run
    exit 0
    --- stdout
      + src/components/ui/toolbar.tsx
      = src/components/ui/button.tsx    kept: it was there before, and differs from the registry's

    Nothing was written. To run this plan, within 10 minutes:

      wensity apply [TOKEN]
    --- stderr
    warning: `src/components/ui/button.tsx` lacks the export `ButtonIcon` and the size `icon-xs` of `Button`, used in `src/components/ui/toolbar.tsx:1`, `src/components/ui/toolbar.tsx:3`; `wensity add @acme/button --overwrite` replaces your file; to keep your edits, run `wensity adopt @acme/button` and then `wensity update @acme/button`
    warning: `src/components/ui` has 1 component that wensity does not track: `button`; `wensity adopt` records those that came from a registry, so that they get its fixes
    warning: the code would not compile; the lines above say what mends it
    $ add @acme/toolbar
    exit 3
    --- stdout
      + src/components/ui/toolbar.tsx
      = src/components/ui/button.tsx    kept: it was there before, and differs from the registry's

    Added @acme/toolbar in [TIME]

      import { Toolbar } from "@/components/ui/toolbar"
    --- stderr
    warning: `src/components/ui/button.tsx` lacks the export `ButtonIcon` and the size `icon-xs` of `Button`, used in `src/components/ui/toolbar.tsx:1`, `src/components/ui/toolbar.tsx:3`; `wensity add @acme/button --overwrite` replaces your file; to keep your edits, run `wensity adopt @acme/button` and then `wensity update @acme/button`
    warning: `src/components/ui` has 1 component that wensity does not track: `button`; `wensity adopt` records those that came from a registry, so that they get its fixes
    error: the change is made, but the code does not compile yet
      hint: the warnings say what mends it, and `wensity check` tells when all is well
    $ add @acme/button --overwrite
    exit 0
    --- stdout
      ~ src/components/ui/button.tsx

    Added @acme/button in [TIME]

      import { Button } from "@/components/ui/button"
    --- stderr
    $ check
    exit 0
    --- stdout
    No problems in 2 component files
    --- stderr
    "#);
}

#[test]
fn an_installed_file_that_is_behind_is_mended_by_an_update() {
    let world = world();
    world.publish(&ui_item("button", OLD_BUTTON));
    world.ok("add @acme/button");
    world.write(BUTTON_FILE, OLD_BUTTON.replace("flex", "grid"));
    world.publish(&ui_item("button", &new_button()));
    world.publish(&toolbar());
    let result = world.run("add @acme/toolbar --json").exits(3).json();
    assert_eq!(result["status"], "installed_with_errors");
    insta::assert_snapshot!(result["warnings"][0].as_str().unwrap(), @"`src/components/ui/button.tsx` lacks the export `ButtonIcon` and the size `icon-xs` of `Button`, used in `src/components/ui/toolbar.tsx:1`, `src/components/ui/toolbar.tsx:3`; `wensity update @acme/button` brings that, and keeps your edits");
    world.ok("update @acme/button");
    world.ok("check");
}

#[test]
fn an_agent_gets_the_same_in_its_plan_and_its_result() {
    let world = world();
    world.write(BUTTON_FILE, OLD_BUTTON);
    world.publish(&ui_item("button", &new_button()));
    world.publish(&toolbar());
    let mut mcp = world.mcp();
    let plan = mcp.tool("wensity_plan_install", json!({ "items": ["@acme/toolbar"] }));
    let check = plan["checks"].as_array().unwrap().iter().find(|it| it["id"] == "build").unwrap();
    insta::assert_snapshot!(check["message"].as_str().unwrap(), @"`src/components/ui/button.tsx` lacks the export `ButtonIcon` and the size `icon-xs` of `Button`, used in `src/components/ui/toolbar.tsx:1`, `src/components/ui/toolbar.tsx:3`; an install of @acme/button with `overwrite` replaces your file with the registry's, or add that to it yourself");
    let result = mcp.tool("wensity_install", json!({ "planToken": plan["planToken"] }));
    assert_eq!(result["status"], "installed_with_errors");
    assert_eq!(result["warnings"][0], check["message"]);
}

#[test]
fn a_prop_is_missed_where_only_the_registrys_version_lists_it() {
    let world = world();
    declare(&world, "radix-ui");
    let dialog = |more: &str| {
        format!(
            "import {{ Dialog as D }} from 'radix-ui'\nexport const Dialog = (props: React.ComponentProps<typeof D.Root>{more}) => null\n"
        )
    };
    world.write("src/components/ui/dialog.tsx", dialog(""));
    world.publish(&ui_item("dialog", &dialog(" & { closable?: boolean }")));
    let mut item = ui_item(
        "ask",
        "import { Dialog } from './dialog'\nexport const Ask = <Dialog modal closable />\n",
    );
    item["registryDependencies"] = json!(["@acme/dialog"]);
    world.publish(&item);
    let result = world.run("add @acme/ask --json").exits(3).json();
    insta::assert_snapshot!(result["warnings"][0].as_str().unwrap(), @"`src/components/ui/dialog.tsx` lacks the prop `closable` of `Dialog`, used in `src/components/ui/ask.tsx:2`; `wensity add @acme/dialog --overwrite` replaces your file; to keep your edits, run `wensity adopt @acme/dialog` and then `wensity update @acme/dialog`");
}

#[test]
fn an_import_that_leads_nowhere_is_an_error_and_one_that_a_bundler_finds_is_not() {
    let world = world();
    world.write("src/components/ui/shapes.d.ts", "export type Shape = 1\n");
    world.write("src/components/ui/old.js", "module.exports = { any: 1 }\n");
    let text = "import './shapes'\nimport { any } from './old'\nimport 'node:fs'\nimport './a.svg?react'\nimport { useGone } from '@/hooks/use-gone'\n";
    world.publish(&ui_item("chip", text));
    insta::assert_snapshot!(world.transcript("add @acme/chip"), @"
    exit 3
    --- stdout
      + src/components/ui/chip.tsx

    Added @acme/chip in [TIME]

    --- stderr
    warning: there is no file for `@/hooks/use-gone`, imported in `src/components/ui/chip.tsx:5`; neither @acme/chip nor its registry has it, so write `src/hooks/use-gone` or change the import
    error: the change is made, but the code does not compile yet
      hint: the warnings say what mends it, and `wensity check` tells when all is well
    ");
}

#[test]
fn an_unused_import_is_an_error_where_the_tsconfig_forbids_it() {
    let world = world();
    for name in ["chip", "dot"] {
        world
            .publish(&ui_item(name, "import * as React from 'react'\nexport const Part = <a />\n"));
    }
    world.ok("add @acme/chip");
    let options =
        json!({ "paths": { "@/*": ["./src/*"] }, "noUnusedLocals": true, "jsx": "react-jsx" });
    world.write_json("tsconfig.json", &json!({ "compilerOptions": options }));
    let package =
        world.read("package.json").replacen('{', r#"{ "scripts": { "build": "tsc -b" },"#, 1);
    world.write("package.json", package);
    let result = world.run("add @acme/dot --json").exits(3).json();
    insta::assert_snapshot!(result["warnings"][0].as_str().unwrap(), @"`tsconfig.json` forbids the unused `React`, imported in `src/components/ui/dot.tsx:1`; take that import out, or turn `noUnusedLocals` off");
}

#[test]
fn the_projects_earlier_faults_do_not_count() {
    let world = world();
    let chip = "import 'mystery'\nexport const Chip = 1\n\n\n\nexport const Dot = 1\n";
    world.publish(&ui_item("chip", chip));
    world.ok("add @acme/chip");
    world.write("src/components/ui/chip.tsx", format!("import './gone'\n{chip}"));
    world.write("src/App.tsx", "import { Chip, Never } from './components/ui/chip'\n");
    world.publish(&ui_item("chip", &chip.replace("Dot", "Spot")));
    assert_eq!(world.ok("update")["warnings"], json!([]));
    assert_eq!(world.ok("mv chip src/components/ui/pill.tsx")["warnings"], json!([]));
    world.run("check").exits(1);
}

#[test]
fn a_page_needs_a_layout_above_it() {
    let world = world();
    declare(&world, "next");
    world.write("src/app/(shop)/layout.tsx", "export default () => null\n");
    world.write("src/app/(docs)/layout.tsx", "export default () => null\n");
    let page = |name: &str, target: &str| {
        let file = json!({ "path": "page.tsx", "type": "registry:file", "target": target, "content": "export default () => null\n" });
        world.publish(&json!({ "name": name, "type": "registry:block", "files": [file] }));
    };
    page("cart", "~/src/app/(shop)/cart/page.tsx");
    page("login", "~/src/app/(auth)/login/page.tsx");
    insta::assert_snapshot!(world.transcripts(&["add @acme/cart", "add @acme/login"]), @r#"
    $ add @acme/cart
    exit 0
    --- stdout
      + src/app/(shop)/cart/page.tsx

    Added @acme/cart in [TIME]

      import Page from "@/app/(shop)/cart/page"
    --- stderr
    $ add @acme/login
    exit 3
    --- stdout
      + src/app/(auth)/login/page.tsx

    Added @acme/login in [TIME]

      import Page from "@/app/(auth)/login/page"
    --- stderr
    warning: Next.js finds no layout above the page, in `src/app/(auth)/login/page.tsx`; move it below a layout of `src/app` with `wensity mv`, or add a layout
    error: the change is made, but the code does not compile yet
      hint: the warnings say what mends it, and `wensity check` tells when all is well
    "#);
}

#[test]
fn a_note_is_shown_when_it_is_new_and_to_agents_too() {
    let world = world();
    let mut item = ui_item("tooltip", "export const Tooltip = 1\n");
    world.publish(&item);
    world.ok("add @acme/tooltip");
    item["files"][0]["content"] = "export const Tooltip = 2\n".into();
    item["docs"] = "Wrap your app in `TooltipProvider`.".into();
    world.publish(&item);
    let plan = world.mcp().tool("wensity_plan_change", json!({ "action": "update" }));
    let note = json!(["the registry's note on @acme/tooltip: Wrap your app in `TooltipProvider`."]);
    assert_eq!(plan["warnings"], note);
    assert_eq!(world.ok("update")["warnings"], note);
    item["files"][0]["content"] = "export const Tooltip = 3\n".into();
    world.publish(&item);
    assert_eq!(world.ok("update")["warnings"], json!([]));
}
