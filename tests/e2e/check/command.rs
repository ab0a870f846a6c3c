//! `wensity check`.

use serde_json::json;

use super::{BUTTON_FILE, OLD_BUTTON, TOOLBAR, world};
use crate::support::{World, ui_item};

#[test]
fn untracked_components_and_their_users_are_checked_and_the_rest_is_not() {
    let world = world();
    world.write(BUTTON_FILE, OLD_BUTTON);
    world.write("src/components/index.ts", "export * from './ui/button'\n");
    world.write(
        "src/Own.tsx",
        "import { nothing } from './Form'\nimport './gone'\nimport 'mystery'\n",
    );
    world.write("src/Form.tsx", "import { Button as B } from '@/components'\n;<B size='sm' />\n");
    let clean = world.transcript("check");
    world.write(
        "src/Form.tsx",
        "\u{feff}import { Button as B } from '@/components'\r\n\r\n;<B size='xl' />\r\n",
    );
    world.write("src/Page.tsx", "import '@/components/ui/card'\n");
    world.write("src/components/ui/toolbar.tsx", TOOLBAR);
    world.write(
        "src/components/ui/chip.tsx",
        "import 'motion/react'\n;<a className='bg-brand' />\n",
    );
    world.write("src/components/ui/half.tsx", "\nexport const = 1\n");
    let before = world.tree();
    insta::assert_snapshot!(clean + &world.transcript("check"), @"
    exit 0
    --- stdout
    No problems in 1 component file and 2 files that import from there
    --- stderr
    exit 1
    --- stdout
    src/components/ui/chip.tsx:1: `package.json` does not declare `motion`
      hint: run `npm install motion`

    src/components/ui/chip.tsx:2: `src/index.css` does not define the colour `brand`
      hint: define that there, or change the code that uses it

    src/components/ui/half.tsx:2: the code does not parse: unexpected token
      hint: mend the code; until then the file is not checked

    src/components/ui/toolbar.tsx:1: `src/components/ui/button.tsx` lacks the export `ButtonIcon`
    src/components/ui/toolbar.tsx:3: `src/components/ui/button.tsx` lacks the size `icon-xs` of `Button`
    src/Form.tsx:3: `src/components/ui/button.tsx` lacks the size `xl` of `Button`
      hint: `wensity adopt` and then `wensity update` bring its registry's version; or add that to the file, or change the code that uses it

    src/Page.tsx:1: there is no file for `@/components/ui/card`
      hint: `wensity add card` brings it, if the registry has it

    7 problems in 4 component files and 2 files that import from there
    --- stderr
    ");
    let report = world.run("check --json").exits(1).json();
    insta::assert_snapshot!(format!("{:#}", report["findings"][0]), @r#"
    {
      "kind": "package",
      "path": "src/components/ui/chip.tsx",
      "line": 1,
      "message": "`package.json` does not declare `motion`",
      "hint": "run `npm install motion`",
      "breaksBuild": false
    }
    "#);
    assert!(world.tree() == before);
}

#[test]
fn markers_a_lost_base_and_a_deleted_file_are_found() {
    let world = world();
    world.publish(&ui_item("chip", "export const Chip = 1\n"));
    world.publish(&ui_item("dot", "export const Dot = 1\n"));
    world.ok("add @acme/chip @acme/dot");
    let marked =
        "<<<<<<< HEAD\nexport const Chip = 1\n=======\nexport const Chip = 2\n>>>>>>> other\n";
    world.write("src/components/ui/chip.tsx", marked);
    world.remove("src/components/ui/dot.tsx");
    world.write("src/App.tsx", "import { Dot } from '@/components/ui/dot'\n");
    world.remove(world.tree().keys().find(|path| path.starts_with(".wensity/base/chip")).unwrap());
    insta::assert_snapshot!(world.transcript("check"), @"
    exit 1
    --- stdout
    src/components/ui/chip.tsx: `.wensity/base` lacks its copy of `src/components/ui/chip.tsx` as installed, which an update needs to keep your edits
      hint: whoever installed or updated it can `git add .wensity/base`; `wensity update` also gets it again, unless the registry has changed a file that you edited

    src/components/ui/chip.tsx:1: `Chip` has conflict markers
      hint: `wensity resolve` settles that

    src/App.tsx:1: there is no file for `@/components/ui/dot`
      hint: `wensity restore src/components/ui/dot.tsx` brings it back

    3 problems in 1 component file
    --- stderr
    ");
}

#[test]
fn the_root_of_a_workspace_covers_every_member() {
    let world = World::empty();
    world.write_json("package.json", &json!({ "workspaces": ["apps/*", "packages/*"] }));
    let dependencies = json!({ "react": "19", "class-variance-authority": "*" });
    let ui = json!({ "name": "@kit/ui", "exports": { "./*": "./src/*.tsx" }, "dependencies": dependencies });
    world.write_json("packages/ui/package.json", &ui);
    let aliases = json!({ "components": "./src", "ui": "./src" });
    world.write_json("packages/ui/components.json", &json!({ "aliases": aliases }));
    world.write("packages/ui/src/button.tsx", OLD_BUTTON);
    world.write_json("apps/web/package.json", &json!({ "dependencies": { "@kit/ui": "*" } }));
    world.write(
        "apps/web/Page.tsx",
        "import { Button } from '@kit/ui/button'\n;<Button size='xl' />\n",
    );
    insta::assert_snapshot!(world.transcripts(&["check", "check --cwd packages/ui"]), @"
    $ check
    exit 1
    --- stdout
    apps/web/Page.tsx:2: `packages/ui/src/button.tsx` lacks the size `xl` of `Button`
      hint: `wensity adopt` and then `wensity update` bring its registry's version; or add that to the file, or change the code that uses it

    1 problem in 1 component file and 1 file that imports from there
    --- stderr
    $ check --cwd packages/ui
    exit 0
    --- stdout
    No problems in 1 component file
    --- stderr
    ");
}
