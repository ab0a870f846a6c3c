//! What a stylesheet lacks joins the plan if it can, and else is named.

use serde_json::json;

use super::{configure, declare, world};
use crate::support::{World, ui_item};

const SHEET: &str = "src/index.css";

fn with_base_color() -> World {
    let world = world();
    world.write(SHEET, "@import \"tailwindcss\";\n");
    let theme = |paper: &str, ink: &str| json!({ "background": paper, "foreground": ink, "primary": ink, "border": "#888", "ring": "#888", "sidebar": paper });
    let colors =
        json!({ "cssVarsV4": { "light": theme("#fff", "#000"), "dark": theme("#000", "#fff") } });
    world.server.json("/shadcn/colors/neutral.json", &colors);
    world
}

fn publish(world: &World, name: &str, classes: &str) {
    world.publish(&ui_item(
        name,
        &format!("export const Part = () => <a className=\"{classes}\" />\n"),
    ));
}

#[test]
fn a_bare_stylesheet_gets_the_base_colours_theme_once() {
    let world = with_base_color();
    publish(&world, "chip", "bg-primary animate-in");
    publish(&world, "dot", "bg-sidebar animate-out");
    insta::assert_snapshot!(world.transcript("add @acme/chip"), @r#"
    exit 0
    --- stdout
      + src/components/ui/chip.tsx
      ~ src/index.css                the neutral theme, `tw-animate-css` added
      $ npm install tw-animate-css

    Added @acme/chip in [TIME]

      import { Part } from "@/components/ui/chip"
    --- stderr
    "#);
    insta::assert_snapshot!(world.read(SHEET), @r#"
    @import "tailwindcss";
    @import "tw-animate-css";

    @custom-variant dark (&:is(.dark *));

    :root {
      --background: #fff;
      --foreground: #000;
      --primary: #000;
      --border: #888;
      --ring: #888;
      --sidebar: #fff;
    }

    .dark {
      --background: #000;
      --foreground: #fff;
      --primary: #fff;
      --border: #888;
      --ring: #888;
      --sidebar: #000;
    }

    @theme inline {
      --color-background: var(--background);
      --color-foreground: var(--foreground);
      --color-primary: var(--primary);
      --color-border: var(--border);
      --color-ring: var(--ring);
      --color-sidebar: var(--sidebar);
    }

    @layer base {
      * {
        @apply border-border outline-ring/50;
      }

      body {
        @apply bg-background text-foreground;
      }
    }
    "#);
    let themed = world.read(SHEET);
    world.ok("add @acme/dot");
    world.ok("remove chip dot");
    assert_eq!(world.read(SHEET), themed);
}

#[test]
fn a_theme_gets_only_the_tokens_that_it_lacks() {
    let world = with_base_color();
    world.write(SHEET, "@import \"tailwindcss\";\n@import \"./theme.css\";\n");
    world.write("src/theme.css", "@theme {\n  --color-primary: red;\n}\n");
    publish(&world, "chip", "bg-primary text-sidebar");
    let plan = world.ok("add @acme/chip --dry-run");
    insta::assert_snapshot!(plan["cssDiff"].as_str().unwrap(), @r#"
    --- a/src/index.css
    +++ b/src/index.css
    @@ -2 +2,15 @@
     @import "./theme.css";
    +
    +@custom-variant dark (&:is(.dark *));
    +
    +:root {
    +  --sidebar: #fff;
    +}
    +
    +.dark {
    +  --sidebar: #000;
    +}
    +
    +@theme inline {
    +  --color-sidebar: var(--sidebar);
    +}
    "#);
}

#[test]
fn the_variants_and_utilities_of_todays_styles_bring_shadcns_stylesheet() {
    for (style, classes) in [("radix-nova", "data-checked:flex"), ("base-nova", "shimmer")] {
        let world = with_base_color();
        configure(&world, "style", style);
        publish(&world, "chip", classes);
        assert_eq!(world.ok("add @acme/chip")["warnings"], json!([]));
        assert_eq!(
            world.read(SHEET),
            "@import \"tailwindcss\";\n@import \"shadcn/tailwind.css\";\n"
        );
        assert!(world.manager_runs()[0].ends_with(" shadcn"));
    }
}

#[test]
fn what_cannot_be_supplied_is_a_warning() {
    let world = world();
    world.write("src/other.css", "@keyframes there { to { opacity: 0 } }\n");
    publish(
        &world,
        "chip",
        "bg-primary text-brand calm:flex animate-[drift_1s] animate-[there_1s]",
    );
    insta::assert_snapshot!(world.transcript("add @acme/chip"), @r#"
    exit 0
    --- stdout
      + src/components/ui/chip.tsx

    Added @acme/chip in [TIME]

      import { Part } from "@/components/ui/chip"
    --- stderr
    warning: `src/index.css` does not define the colour `primary`, used in `src/components/ui/chip.tsx:1`; `wensity add @starter/theme` adds a set of shadcn's tokens
    warning: `src/index.css` does not define the colour `brand`, the variant `calm:` and the keyframes `drift`, used in `src/components/ui/chip.tsx:1`; define that there, or change the code that uses it
    "#);
}

#[test]
fn a_plugin_may_define_anything() {
    let world = with_base_color();
    let sheet = "@import \"tailwindcss\";\n@plugin \"daisyui\";\n";
    world.write(SHEET, sheet);
    publish(&world, "chip", "bg-primary text-base-content");
    assert_eq!(world.ok("add @acme/chip")["warnings"], json!([]));
    assert_eq!(world.read(SHEET), sheet);
}

#[test]
fn an_update_leaves_out_what_the_user_took_out_and_an_add_puts_it_back() {
    let world = with_base_color();
    declare(&world, "tw-animate-css");
    publish(&world, "chip", "animate-in p-1");
    world.ok("add @acme/chip");
    world.write(SHEET, "@import \"tailwindcss\";\n");
    publish(&world, "chip", "animate-in p-2");
    let commands = ["update", "check", "add @acme/chip", "check"];
    insta::assert_snapshot!(world.transcripts(&commands), @r#"
    $ update
    exit 0
    --- stdout
      ~ src/components/ui/chip.tsx
          Part: -p-1 +p-2

    Updated @acme/chip in [TIME]
    --- stderr
    $ check
    exit 1
    --- stdout
    src/components/ui/chip.tsx:1: `src/index.css` does not define the utility `animate-in`
      hint: `wensity add @acme/chip` adds that

    1 problem in 1 component file
    --- stderr
    $ add @acme/chip
    exit 0
    --- stdout
      ~ src/index.css   `tw-animate-css` added

    Added @acme/chip in [TIME]

      import { Part } from "@/components/ui/chip"
    --- stderr
    $ check
    exit 0
    --- stdout
    No problems in 1 component file
    --- stderr
    "#);
}

#[test]
fn under_tailwind_v3_the_config_is_read_and_gets_the_plugin() {
    let world = with_base_color();
    world.write_json(
        "package.json",
        &json!({ "dependencies": { "react": "18", "tailwindcss": "3" } }),
    );
    world.write(SHEET, "@tailwind base;\n@tailwind utilities;\n");
    let config = "module.exports = {\n  theme: { colors: { primary: { foreground: \"red\" } } },\n  plugins: [],\n}\n";
    world.write("tailwind.config.js", config);
    publish(&world, "chip", "text-primary-foreground bg-sidebar animate-in");
    insta::assert_snapshot!(world.transcript("add @acme/chip"), @r#"
    exit 0
    --- stdout
      + src/components/ui/chip.tsx
      ~ tailwind.config.js           `tailwindcss-animate` added
      $ npm install tailwindcss-animate

    Added @acme/chip in [TIME]

      import { Part } from "@/components/ui/chip"
    --- stderr
    warning: `src/index.css` does not define the colour `sidebar`, used in `src/components/ui/chip.tsx:1`; `shadcn init` adds shadcn's tokens for Tailwind v3
    "#);
    assert!(world.read("tailwind.config.js").contains("require(\"tailwindcss-animate\")"));
}
