use serde_json::json;

use super::edit;
use crate::support::{Terminal, World, ui_item};

const FILE: &str = "src/components/ui/button.tsx";
const BUTTON: &str = r#"import { cva, type VariantProps } from "class-variance-authority"

const buttonVariants = cva("inline-flex items-center rounded-[4px] text-sm font-medium", {
  variants: {
    size: {
      sm: "h-8",
      icon: "size-9",
    },
  },
})

function Button({ size }: VariantProps<typeof buttonVariants> & { quiet?: boolean }) {
  return <button className={buttonVariants({ size })} />
}

export function ButtonIcon() {
  return <i title="Icon" />
}

export { Button, buttonVariants }
"#;

fn world() -> World {
    let world = World::shadcn();
    world.publish(&ui_item("button", BUTTON));
    world.ok("add @acme/button");
    world
}

#[test]
fn edits_and_updates_are_said_in_short_to_people_and_agents() {
    let world = world();
    edit(&world, FILE, "title=\"Icon\"", "title=\"Mine\"");
    let next = BUTTON
        .replace("rounded-[4px]", "rounded-lg")
        .replace("      sm:", "      \"icon-xs\": \"size-6\",\n      sm:");
    world.publish(&ui_item("button", &next));
    let summary = json!(["Button: new size icon-xs, -rounded-[4px] +rounded-lg"]);
    assert_eq!(world.ok("diff --summary --upstream")["files"][0]["summary"], summary);
    let arguments = json!({ "name": "wensity_plan_change", "arguments": { "action": "update" } });
    let without_source = json!(["Button: new size icon-xs, classes changed"]);
    let for_agent = world.mcp().request("tools/call", arguments);
    assert_eq!(for_agent["structuredContent"]["files"][0]["summary"], without_source);
    let commands = ["diff --summary", "diff --summary --upstream", "update --dry-run", "update"];
    insta::assert_snapshot!(world.transcripts(&commands), @r"
    $ diff --summary
    exit 0
    --- stdout
    src/components/ui/button.tsx
      ButtonIcon: changed
    --- stderr
    $ diff --summary --upstream
    exit 0
    --- stdout
    src/components/ui/button.tsx
      Button: new size icon-xs, -rounded-[4px] +rounded-lg
    --- stderr
    $ update --dry-run
    exit 0
    --- stdout
      ~ src/components/ui/button.tsx   your edits kept
          Button: new size icon-xs, -rounded-[4px] +rounded-lg
      $ npm install class-variance-authority

    Nothing was written. To run this plan, within 10 minutes:

      wensity apply [TOKEN]
    --- stderr
    $ update
    exit 0
    --- stdout
      ~ src/components/ui/button.tsx   your edits kept
          Button: new size icon-xs, -rounded-[4px] +rounded-lg
      $ npm install class-variance-authority

    Updated @acme/button in [TIME]
    --- stderr
    ");
}

#[test]
fn what_an_update_removes_is_named_with_the_files_that_use_it() {
    let world = world();
    let sources = [
        ("components/index.ts", "export * from './ui/button'"),
        ("Toolbar.tsx", "import { Button as B } from '@/components'\n;<B size='icon' />"),
        ("Form.tsx", "import { Button } from './components/ui/button'\n;<Button size='sm' />"),
        ("Menu.tsx", "import { ButtonIcon } from '@/components/ui/button'"),
        ("Other.tsx", "import { Button } from 'other'\n;<Button size='icon' quiet />"),
    ];
    for (path, source) in sources {
        world.write(format!("src/{path}"), source);
    }
    let next = BUTTON
        .replace("      icon: \"size-9\",\n", "")
        .replace(" & { quiet?: boolean }", "")
        .replace("ButtonIcon", "ButtonGlyph");
    world.publish(&ui_item("button", &next));
    insta::assert_snapshot!(world.transcript("update"), @"
    exit 3
    --- stdout
      ~ src/components/ui/button.tsx
          Button: removed size icon, removed prop quiet
          ButtonGlyph: new component
          ButtonIcon: removed component
      $ npm install class-variance-authority

    Updated @acme/button in [TIME]
    --- stderr
    warning: `src/components/ui/button.tsx` lacks the export `ButtonIcon` and the size `icon` of `Button`, used in `src/Menu.tsx:1`, `src/Toolbar.tsx:2`; change the code that uses it
    error: the change is made, but the code does not compile yet
      hint: the warnings say what mends it, and `wensity check` tells when all is well
    ");
    assert_eq!(world.ok("undo")["warnings"], serde_json::json!([]));
}

#[test]
fn at_a_terminal_a_diff_marks_the_changed_words_of_long_lines() {
    let world = world();
    edit(&world, FILE, "rounded-[4px]", "rounded-lg");
    edit(&world, FILE, "h-8", "h-7");
    let shown = Terminal::start(world.command("diff")).finish();
    insta::assert_snapshot!(world.transcript_of(&shown), @r#"
    exit 0
    --- stdout
    --- a/src/components/ui/button.tsx
    +++ b/src/components/ui/button.tsx
    @@ -1,9 +1,9 @@
     import { cva, type VariantProps } from "class-variance-authority"
     
    -const buttonVariants = cva("inline-flex items-center «rounded-[4px]» text-sm font-medium", {
    +const buttonVariants = cva("inline-flex items-center «rounded-lg» text-sm font-medium", {
       variants: {
         size: {
    -      sm: "h-8",
    +      sm: "h-7",
           icon: "size-9",
         },
       },
    --- stderr
    "#);
    assert_eq!(
        shown.stdout.replace(['«', '»'], "").trim_end(),
        world.run("diff").stdout.trim_end()
    );
}
