use insta::assert_snapshot;
use serde_json::{Value, json};

use super::{BUTTON_FILE, STYLESHEET, button, old_app, reversible, serve_shadcn};
use crate::support::World;

fn init_requests(world: &World) -> String {
    let paths = world.server.requests().into_iter().map(|seen| seen.path);
    let mut paths: Vec<String> = paths.filter(|path| path.starts_with("/init")).collect();
    paths.dedup();
    paths.join("\n")
}

fn settings(world: &World, path: &str) -> Value {
    serde_json::from_str(&world.read(path)).unwrap()
}

#[test]
fn init_sets_an_app_up_and_bare_names_then_mean_shadcn() {
    let world = World::vite();
    serve_shadcn(&world);
    assert_snapshot!(reversible(&world, "init --base radix --rtl --pointer"), @r"
    exit 0
    --- stdout
      + components.json
      ~ src/index.css     9 variables and 4 rules added
      $ npm install @fontsource-variable/geist

    Set up the project with @shadcn/preset:radix:nova:rtl:pointer in [TIME]

    --- stderr
    warning: Vite's config does not run Tailwind, so nothing will be styled; add the plugin `@tailwindcss/vite` to it
    ");
    assert_snapshot!(init_requests(&world), @r"/init?base=radix&menuColor=default&menuAccent=subtle&radius=default&font=geist&iconLibrary=lucide&theme=neutral&baseColor=neutral&style=nova&rtl=true&pointer=true");
    assert_snapshot!("files_after_init", world.read("components.json") + &world.read(STYLESHEET));
    world.ok("add button");
    assert_eq!(world.read(BUTTON_FILE), button("h-8 rounded-lg ps-4"));
    assert_snapshot!(world.transcripts(&["update", "status"]), @r"
    $ update
    exit 0
    --- stdout
    Nothing to change
    --- stderr
    $ status
    exit 0
    --- stdout
    clean       @shadcn/button
    clean       @shadcn/font-geist
    clean       @shadcn/preset:radix:nova:rtl:pointer
    --- stderr
    warning: installed items need packages that are missing: clsx, tailwind-merge, @fontsource-variable/geist
      hint: run `npm install clsx tailwind-merge @fontsource-variable/geist`
    ");
}

#[test]
fn a_code_and_a_url_are_sent_without_tracking() {
    let world = World::vite();
    serve_shadcn(&world);
    let origin = &world.server.origin;
    let query = "base=base&style=nova&baseColor=stone&iconLibrary=lucide&font=geist&rtl=false";
    world.ok("init --dry-run --preset b2fA");
    world.ok(&format!("init --dry-run --preset {origin}/create?preset=b2fA&base=radix"));
    world.ok(&format!("init --dry-run --preset {origin}/init?{query}&track=1"));
    assert_snapshot!(init_requests(&world), @r"
    /init?base=base&menuColor=default&menuAccent=subtle&radius=default&font=geist&iconLibrary=lucide&theme=neutral&baseColor=neutral&style=nova&rtl=false&preset=b2fA
    /init?base=radix&menuColor=default&menuAccent=subtle&radius=default&font=geist&iconLibrary=lucide&theme=neutral&baseColor=neutral&style=nova&rtl=false&preset=b2fA
    /init?base=base&style=nova&baseColor=stone&iconLibrary=lucide&font=geist&rtl=false
    /init?base=base&baseColor=stone&font=geist&iconLibrary=lucide&rtl=false&style=nova
    ");
}

#[test]
fn an_unknown_name_or_a_damaged_code_changes_nothing() {
    let world = old_app();
    let refusals = [
        "apply --preset blue",
        "apply --preset b2f-",
        "init --preset wsty1abc",
        "migrate style nva",
        "migrate icons feather",
        "migrate base-color pink",
        "migrate style",
    ]
    .map(|command| {
        world.refusal(command, "invalid_input").replace("exit 1\n--- stdout\n--- stderr\n", "")
    });
    assert_snapshot!(refusals.concat(), @r"
    error: `blue` is neither the name of a preset nor a whole code
      hint: choose from nova, vega, maia, lyra, mira, luma, sera, rhea, or copy the code or the URL from shadcn's preset builder
    error: `b2f-` is neither the name of a preset nor a whole code
      hint: choose from nova, vega, maia, lyra, mira, luma, sera, rhea, or copy the code or the URL from shadcn's preset builder
    error: that is a code of Wensity's own preset builder, whose format is not public, so it cannot be read
      hint: choose from nova, vega, maia, lyra, mira, luma, sera, rhea, or copy the code or the URL from shadcn's preset builder
    error: there is no style `nva`
      hint: choose from nova, vega, maia, lyra, mira, luma, sera, rhea, new-york and default; `base-`, `radix-` or `aria-` in front, as in `base-nova`, also changes the library
    error: there is no icon library `feather`
      hint: choose from lucide, tabler, hugeicons, phosphor, remixicon, radix
    error: there is no base colour `pink`
      hint: choose from neutral, stone, zinc, gray, slate, mauve, olive, mist, taupe
    error: no style was named
      hint: choose from nova, vega, maia, lyra, mira, luma, sera, rhea, new-york and default; `base-`, `radix-` or `aria-` in front, as in `base-nova`, also changes the library
    ");
}

#[test]
fn apply_keeps_edits_and_the_users_own_tokens() {
    let world = old_app();
    assert_snapshot!(reversible(&world, "apply --preset sera"), @r"
    exit 0
    --- stdout
      ~ src/components/ui/button.tsx   of unknown version; its differences kept
      ~ components.json                `style` set; `rtl` set; `tailwind.baseColor` set
      ~ src/index.css                  2 tokens changed; 6 variables and 4 rules added
          kept your `--primary`, where @shadcn/preset:radix:sera has other values
      $ npm install @fontsource-variable/noto-sans

    Also adopted 1: 1 of unknown version.

    Changed 3 files in [TIME]
    --- stderr
    warning: @acme was not searched: @acme has no index at `[ORIGIN]/acme/registry.json`
    warning: the version that `button` came from is unknown, so fixes from before today will not arrive; `wensity adopt --history URL` with the registry's git repository finds it
    ");
    assert_eq!(world.read(BUTTON_FILE), button("h-10 rounded-none pl-4 uppercase"));
    assert_snapshot!(world.read(STYLESHEET), @r#"
    @import "tailwindcss";
    @import "@fontsource-variable/noto-sans";

    @custom-variant dark (&:is(.dark *));

    :root {
      --background: oklch(1 0 0);
      --primary: hotpink;
      --border: oklch(0.8 0.05 50);
    }

    .dark {
      --background: oklch(0.1 0 0);
      --primary: oklch(0.9 0 0);
    }

    @theme inline {
      --color-background: var(--background);
      --color-primary: var(--primary);
      --color-border: var(--border);
      --font-sans: 'Noto Sans Variable', sans-serif;
    }

    @layer base {
      body {
        @apply bg-background;
      }

      html {
        @apply font-sans;
      }
    }
    "#);
    assert_eq!(settings(&world, "components.json")["aliases"]["ui"], "@/components/ui");
    world.ok("apply --preset sera --overwrite");
    assert!(!world.read(STYLESHEET).contains("hotpink"));
}

#[test]
fn a_part_of_a_preset_leaves_the_rest_for_the_next_one() {
    let world = World::vite();
    serve_shadcn(&world);
    world.ok("init --preset sera button");
    let of_sera = world.read(STYLESHEET);
    world.ok("apply --preset nova --only font");
    let css = world.read(STYLESHEET);
    assert!(
        css.contains("'Geist Variable'")
            && !css.to_lowercase().contains("noto")
            && css.contains("0.3 0.05 50"),
        "{css}"
    );
    assert_eq!(world.ok("apply --preset nova --only theme")["conflicts"], json!([]));
    assert!(world.read(STYLESHEET).contains("--primary: oklch(0.205 0 0)"));
    assert_eq!(world.read(BUTTON_FILE), button("h-10 rounded-none pl-4"));
    world.ok("apply --preset sera");
    assert_eq!(world.read(STYLESHEET), of_sera);
}

#[test]
fn in_next_a_new_font_takes_the_place_of_the_old_one() {
    let world = World::empty();
    serve_shadcn(&world);
    world.ok("init --defaults");
    assert!(world.read("src/app/page.tsx").contains(r#"from "@/components/ui/button""#));
    let layout = world.read("src/app/layout.tsx");
    assert!(layout.contains("const geist = Geist("), "{layout}");
    world.ok("apply --preset sera --only font");
    assert_eq!(
        world.read("src/app/layout.tsx"),
        layout.replace("Geist", "Noto_Sans").replace("geist", "notoSans")
    );
}

#[test]
fn a_font_is_replaced_although_the_layout_loads_the_old_one_twice() {
    let world = World::empty();
    serve_shadcn(&world);
    world.ok("init --defaults");
    let layout = "import { Geist } from \"next/font/google\"\n\nconst own = Geist({ variable: \"--own\" })\n\
        const geist = Geist({ variable: \"--font-sans\" })\n\n\
        export default () => <html className={`font-mono ${own.variable} ${geist.variable}`} />\n";
    world.write("src/app/layout.tsx", layout);
    world.ok("apply --preset sera --only font");
    assert_snapshot!(world.read("src/app/layout.tsx"), @r#"
    import { Geist, Noto_Sans } from "next/font/google"

    const own = Geist({ variable: "--own" })
    const notoSans = Noto_Sans({ variable: "--font-sans" })

    export default () => <html className={`font-sans ${own.variable} ${notoSans.variable}`} />
    "#);
}

#[test]
fn init_without_a_preset_leaves_the_look_of_an_app_that_has_one() {
    assert_snapshot!(old_app().refusal("init --pointer", "invalid_input"), @r"
    exit 1
    --- stdout
    --- stderr
    error: the project is set up for shadcn already, and the usual preset would change its look
      hint: `wensity migrate` changes one thing, such as `rtl`; `--preset NAME` changes the whole look
    ");
}

#[test]
fn init_and_check_name_what_keeps_the_stylesheet_from_working() {
    let world = World::vite();
    serve_shadcn(&world);
    world.write("vite.config.ts", "export default {}\n");
    world.write(STYLESHEET, "body {\n  margin: 0;\n}\n");
    assert_snapshot!(format!("{:#}", world.ok("init --preset nova --no-install")["warnings"]), @r#"
    [
      "`src/index.css` does not load Tailwind; start it with `@import \"tailwindcss\";`",
      "Vite's config does not run Tailwind, so nothing will be styled; add the plugin `@tailwindcss/vite` to it"
    ]
    "#);
    world.write(STYLESHEET, format!("@import \"./gone.css\";\n{}", world.read(STYLESHEET)));
    assert_snapshot!(world.transcript("check"), @r"
    exit 1
    --- stdout
    src/index.css:1: there is no file for `./gone.css`
      hint: write that file, or change the import

    src/index.css:2: `package.json` does not declare `@fontsource-variable/geist`
      hint: run `npm install @fontsource-variable/geist`

    2 problems
    --- stderr
    ");
}

#[test]
fn the_untouched_defaults_of_create_next_app_give_way() {
    let stylesheet = "@import \"tailwindcss\";\n\n:root {\n  --background: #ffffff;\n}\n\n\
        @theme inline {\n  --font-sans: var(--font-geist-sans);\n}\n\n\
        @media (prefers-color-scheme: dark) {\n  :root {\n    --background: #0a0a0a;\n    --foreground: #ededed;\n  }\n}\n\n\
        body {\n  background: var(--background);\n  color: var(--foreground);\n  font-family: Arial, Helvetica, sans-serif;\n}\n";
    let after_init = |stylesheet: String| {
        let world = World::empty();
        serve_shadcn(&world);
        world.write("package.json", r#"{ "dependencies": { "next": "16", "tailwindcss": "^4" } }"#);
        world.write("app/layout.tsx", "export default () => <html><body /></html>\n");
        world.write("app/globals.css", stylesheet);
        assert_eq!(world.ok("init --preset nova")["conflicts"], json!([]));
        world.read("app/globals.css")
    };
    let css = after_init(stylesheet.to_owned());
    assert_snapshot!(css, @r#"
    @import "tailwindcss";

    @custom-variant dark (&:is(.dark *));

    :root {
      --background: oklch(1 0 0);
      --primary: oklch(0.205 0 0);
      --border: oklch(0.922 0 0);
    }

    @theme inline {
      --font-sans: var(--font-sans);
      --color-background: var(--background);
      --color-primary: var(--primary);
      --color-border: var(--border);
    }

    .dark {
      --background: oklch(0.1 0 0);
      --primary: oklch(0.9 0 0);
    }

    @layer base {
      body {
        @apply bg-background;
      }

      html {
        @apply font-sans;
      }
    }
    "#);
    assert_eq!(after_init(stylesheet.replace('\n', "\r\n")), css.replace('\n', "\r\n"));
    assert!(after_init(stylesheet.replace("#ededed", "pink")).contains("--foreground: pink"));
}

#[test]
fn a_workspace_has_its_components_in_a_package() {
    for (flags, name) in [("", "wensity.json"), ("--preset nova", "components.json")] {
        let world = World::empty();
        serve_shadcn(&world);
        world.ok(&format!("init --template vite --monorepo {flags}"));
        assert!(
            world.read("packages/ui/src/components/button.tsx").contains("@workspace/ui/lib/utils")
        );
        assert!(world.read("packages/ui/src/globals.css").contains("--primary:"));
        assert!(world.read("apps/web/src/App.tsx").contains("@workspace/ui/components/button"));
        assert!(world.exists(&format!("apps/web/{name}")) && world.exists("wensity.lock"));
        assert_eq!(world.manager_runs().last().unwrap(), "npm install");
        assert_eq!(world.ok("status --cwd apps/web")["items"][0]["state"], "clean");
    }
}
