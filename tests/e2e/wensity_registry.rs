//! `@wensity`: its closure, its token blocks, its fonts, and the `wensity.json` that its npm CLI writes.

use serde_json::json;

use crate::support::{World, feed};

fn world() -> World {
    let world = World::vite();
    feed::serve(&world);
    world
}

#[test]
fn a_bare_name_installs_with_its_closure_and_one_copy_of_the_tokens() {
    let world = world();
    let install = world.ok("add data-table");
    let ids: Vec<_> = install["items"]
        .as_array()
        .unwrap()
        .iter()
        .map(|item| item["id"].as_str().unwrap())
        .collect();
    assert_eq!(ids, ["@wensity/data-table", "@wensity/table", "@wensity/button"]);
    assert_eq!(install["nextSteps"]["docsUrl"], "https://feed.test/primitives/data-table");
    assert_eq!(install["warnings"], json!([]));
    assert!(
        world
            .read("src/components/wensity/data-table.tsx")
            .contains("\"@/components/wensity/table\"")
    );
    assert!(world.read("src/lib/utils.ts").contains("export function cn"));
    insta::assert_snapshot!(world.read("src/index.css"), @r#"
    @import "tailwindcss";

    @custom-variant dark (&:is(.dark *));

    body {
      margin: 0; /* mine */
    }

    /* ── Wensity Base Tokens ── */
    :root {
      --surface: #ffffff;
    }

    .dark {
      --surface: #101010;
    }

    @theme inline {
      --font-sans: var(--font-site, sans-serif);
      --color-surface: var(--surface);
    }
    /* ── End Wensity Base Tokens ── */

    /* ── Wensity Primitive Tokens ── */
    @keyframes feed-turn {
      from {
        rotate: 0deg;
      }
      to {
        rotate: 360deg;
      }
    }

    :root {
      --primitive-radius: 0.75rem;
      --primitive-control-solid: #202020;
    }

    .dark {
      --primitive-radius: 0.75rem;
      --primitive-control-solid: #f0f0f0;
    }

    @theme inline {
      --radius-primitive: var(--primitive-radius);
      --color-primitive-control-solid: var(--primitive-control-solid);
    }

    @layer components {
      [data-face="flat"] {
        --face: transparent;
        border-width: 1px;
      }
    }

    @layer base {
      :where([data-primitive]) {
        font-family: var(--font-sans);
      }
    }

    @utility no-bars {
      scrollbar-width: none;

      &::-webkit-scrollbar {
        display: none;
      }
    }
    /* ── End Wensity Primitive Tokens ── */
    "#);
    let requests = world.server.requests();
    assert_eq!(requests.iter().filter(|seen| seen.path == "/r/button.json").count(), 1);
    assert!(requests.iter().all(|seen| seen.headers["x-wensity-client"] == "cli"
        && seen.headers["user-agent"].starts_with("wensity-cli/")));
}

#[test]
fn the_npm_clis_settings_place_and_style_it() {
    let world = world();
    world.write_json(
        "tsconfig.json",
        &json!({ "compilerOptions": { "paths": { "~/*": ["./src/*"] } } }),
    );
    let settings = json!({
        "version": 1, "registry": "https://feed.test/api/registry", "components": "src/kit/wensity", "utils": "src/shared/cn",
        "tailwind": { "config": "tailwind.config.ts", "css": "src/index.css" },
        "aliases": { "components": "~/kit/wensity", "utils": "~/shared/cn" },
        "style": { "iconLibrary": "phosphor", "radius": "medium", "colors": { "dark": { "controlSolid": "#abcdef" } } },
        "theirs": true,
    });
    world.write_json("wensity.json", &settings);
    let install = world.ok("add data-table");
    let source = world.read("src/kit/wensity/data-table.tsx");
    assert!(
        source.contains("\"~/kit/wensity/table\"")
            && source.contains("\"~/shared/cn\"")
            && world.exists("src/shared/cn.ts")
    );
    let css = world.read("src/index.css");
    assert!(
        css.contains("--primitive-radius: 0.375rem")
            && css.contains("--primitive-control-solid: #abcdef")
            && css.contains("#202020")
    );
    assert!(install["warnings"].to_string().contains("style.iconLibrary"));
    assert_eq!(world.read("wensity.json"), format!("{settings:#}\n"));
}

#[test]
fn edits_inside_the_blocks_outlast_the_next_install_and_the_last_removal() {
    let world = world();
    let before = world.read("src/index.css");
    world.ok("add button");
    let edited = world.read("src/index.css").replace("#202020", "rebeccapurple");
    world.write("src/index.css", &edited);
    world.ok("add table");
    world.ok("remove button");
    assert_eq!(world.read("src/index.css"), edited);
    world.ok("remove table");
    let left = world.read("src/index.css");
    assert!(
        left.contains("rebeccapurple")
            && !left.contains("feed-turn")
            && left.starts_with(before.trim_end()),
        "{left}"
    );
}

#[test]
fn a_font_comes_from_fontsource_or_from_next() {
    let world = world();
    assert_eq!(
        world.ok("add font-inter --dry-run")["dependencies"]["packages"],
        json!(["@fontsource-variable/inter"])
    );
    world.ok("add font-inter");
    let css = world.read("src/index.css");
    assert!(
        css.contains("@import \"@fontsource-variable/inter\";")
            && css.contains("--font-sans: 'Inter Variable', sans-serif;"),
        "{css}"
    );

    world.ok("init --template next --name ../site");
    let install = world.ok("add @wensity/font-inter --cwd ../site");
    assert_eq!(install["dependencies"]["status"], "not_required");
    assert!(world.read("../site/src/app/layout.tsx").contains("from \"next/font/google\""));
}

#[test]
fn it_needs_react_18_and_tailwind_4() {
    for (name, range) in [("react", "^17.0.2"), ("tailwindcss", "^3.4.0")] {
        let world = world();
        let mut dependencies = json!({ "react": "^19.0.0", "tailwindcss": "^4.0.0" });
        dependencies[name] = range.into();
        world.write_json("package.json", &json!({ "dependencies": dependencies }));
        world.fails("add button", "incompatible_project");
    }
}
