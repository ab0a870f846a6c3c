//! An item's variables join a theme, however the project writes it.

use serde_json::{Value, json};

use super::{item, patch};
use crate::support::World;

const CSS: &str = "src/index.css";

/// What the item makes of `css`. A second run and an update change nothing, and a removal takes it all back.
#[track_caller]
fn merged_into(css: &str, fields: Value) -> String {
    let world = World::shadcn();
    world.write(CSS, css);
    world.publish(&item("look", fields));
    world.ok("add @acme/look");
    let merged = world.read(CSS);
    for again in ["add @acme/look", "update"] {
        world.ok(again);
        assert_eq!(world.read(CSS), merged, "{again}");
    }
    world.ok("remove @acme/look");
    assert_eq!(world.read(CSS), css);
    merged
}

fn sidebar() -> Value {
    json!({ "cssVars": { "light": { "sidebar": "#fafafa" }, "dark": { "sidebar": "#111" } } })
}

#[test]
fn a_variable_that_follows_another_is_defined_in_every_theme() {
    for (value, follows) in [
        ("var(--background)", true),
        ("color-mix(in oklch, var(--background), black 5%)", true),
        ("var(--color-zinc-50)", false),
        ("#eee", false),
    ] {
        let css = format!(
            ":root {{\n  --background: #fff;\n  --sidebar: {value};\n}}\n.dark {{\n  --background: #000;\n}}\n"
        );
        assert_eq!(merged_into(&css, sidebar()).contains("--sidebar: #111"), !follows, "{value}");
    }
    let own =
        json!({ "cssVars": { "light": { "rail": "var(--card)" }, "dark": { "rail": "#111" } } });
    assert!(merged_into(":root {\n  --rail: var(--card);\n}\n", own).contains("--rail: #111"));
}

#[test]
fn colours_that_the_themes_set_directly_are_not_mapped_again() {
    let css = "@import \"tailwindcss\";\n\n@layer theme {\n  :root {\n    @variant light {\n      --color-sidebar: #eee;\n    }\n\n    @variant dark {\n      --color-sidebar: #222;\n    }\n  }\n}\n";
    let more = json!({ "cssVars": { "light": { "rail": "#ddd", "gap": "1rem" }, "dark": { "rail": "#333" } } });
    insta::assert_snapshot!(merged_into(css, super::merged(sidebar(), more)), @r#"
    @import "tailwindcss";

    @layer theme {
      :root {
        --gap: 1rem;

        @variant light {
          --color-sidebar: #eee;
          --rail: #ddd;
        }

        @variant dark {
          --color-sidebar: #222;
          --rail: #333;
        }
      }
    }

    @theme inline {
      --color-rail: var(--rail);
    }
    "#);
}

#[test]
fn dark_values_join_the_projects_own_rule() {
    let variant = "@custom-variant dark (&:where(.dark, .dark *));\n";
    for rule in [
        ":root { --a: 0; }\nhtml.dark { --a: 1; }\n",
        ":root { --a: 0; }\n.dark, [data-theme='dark'] { --a: 1; }\n",
        ":root { --a: 0; }\n:root[data-bs-theme=\"dark\"] { --a: 1; }\n",
        ":root { --a: 0; }\n.dark:root { --a: 1; }\n",
        "html { --a: 0; }\n.dark-mode { --a: 1; }\n",
        ":root { --a: 0; @variant dark { --a: 1; } }\n",
        "@layer base { :root { --a: 0; &.dark { --a: 1; } } }\n",
    ] {
        let merged = merged_into(&format!("{variant}{rule}"), sidebar());
        let words = merged.split_whitespace().collect::<Vec<_>>().join(" ");
        assert!(words.contains("--a: 0; --sidebar: #fafafa;"), "{merged}");
        assert!(words.contains("--a: 1; --sidebar: #111;"), "{merged}");
    }
}

#[test]
fn keyframes_are_in_the_theme_only_if_an_animation_there_names_them() {
    let frames = json!({ "to": { "opacity": "0" } });
    let fields = json!({
        "cssVars": { "theme": { "animate-fade": "fade 1s" } },
        "css": { "@keyframes fade": frames, "@keyframes marquee": frames },
    });
    insta::assert_snapshot!(merged_into("@import \"tailwindcss\";\n", fields), @r#"
    @import "tailwindcss";

    @keyframes marquee {
      to {
        opacity: 0;
      }
    }

    @theme inline {
      --animate-fade: fade 1s;

      @keyframes fade {
        to {
          opacity: 0;
        }
      }
    }
    "#);
}

#[test]
fn a_key_of_a_scale_is_escaped() {
    let fields = json!({
        "cssVars": { "theme": { "spacing-1.5": "6px", "width-1\\/2": "50%" }, "light": { "spacing-2.5": "calc(var(--spacing-1.5) * 2)" } },
        "css": { ".row": { "--gap-0.5": "2px" } },
    });
    insta::assert_snapshot!(merged_into("@import \"tailwindcss\";\n", fields), @r#"
    @import "tailwindcss";

    :root {
      --spacing-2\.5: calc(var(--spacing-1\.5) * 2);
    }

    @theme inline {
      --spacing-1\.5: 6px;
      --width-1\/2: 50%;
      --spacing-2\.5: var(--spacing-2\.5);
    }

    .row {
      --gap-0\.5: 2px;
    }
    "#);
}

#[test]
fn under_v3_a_value_and_its_mapping_agree() {
    const PLAIN: &str = "var(--brand)";
    const HSL: &str = "hsl(var(--brand))";
    const ALPHA: &str = "hsl(var(--brand) / <alpha-value>)";
    // The project's value and mapping, the item's, and what the dark value and the mapping come to.
    for (own, given, expected) in [
        (("#00f", ""), ("0 100% 50%", HSL), ("hsl(0 100% 50%)", PLAIN)),
        (
            ("#00f", ""),
            ("0 100% 50%", ALPHA),
            ("hsl(0 100% 50%)", "rgb(from var(--brand) r g b / <alpha-value>)"),
        ),
        (("", ""), ("#f00", HSL), ("#f00", PLAIN)),
        (("", ""), ("0 100% 50%", PLAIN), ("0 100% 50%", HSL)),
        (("", HSL), ("#f00", PLAIN), ("0 100% 50%", HSL)),
        (("240 100% 50%", ""), ("#f00", PLAIN), ("0 100% 50%", HSL)),
        (("0 0 255", ""), ("0 100% 50%", HSL), ("255 0 0", "rgb(var(--brand))")),
    ] {
        let world = World::shadcn();
        patch(&world, "package.json", json!({ "devDependencies": { "tailwindcss": "^3.4.0" } }));
        let value =
            if own.0.is_empty() { "--a: 0".to_owned() } else { format!("--brand: {}", own.0) };
        world.write(
            CSS,
            format!("@tailwind base;\n@layer base {{\n  :root {{\n    {value};\n  }}\n}}\n"),
        );
        let mapping =
            if own.1.is_empty() { String::new() } else { format!("brand: \"{}\"", own.1) };
        world.write(
            "tailwind.config.js",
            format!("export default {{ theme: {{ extend: {{ colors: {{ {mapping} }} }} }} }}\n"),
        );
        let variables = json!({ "light": { "brand": given.0 }, "dark": { "brand": given.0 } });
        let config =
            json!({ "config": { "theme": { "extend": { "colors": { "brand": given.1 } } } } });
        world.publish(&item("brand", json!({ "cssVars": variables, "tailwind": config })));
        world.ok("add @acme/brand");
        let [css, config] = [CSS, "tailwind.config.js"].map(|path| world.read(path));
        assert!(
            css.split_once(".dark").unwrap().1.contains(&format!("--brand: {};", expected.0)),
            "{css}"
        );
        assert!(config.contains(&format!("brand: \"{}\"", expected.1)), "{config}");
    }
}

#[test]
fn without_variables_a_dark_class_gets_the_dark_colour() {
    let world = World::shadcn();
    patch(&world, "components.json", json!({ "tailwind": { "cssVariables": false } }));
    let light = json!({ "foreground": "zinc-950", "muted-foreground": "zinc-500" });
    let dark = json!({ "foreground": "zinc-50", "muted-foreground": "zinc-400" });
    world.server.json(
        "/shadcn/colors/neutral.json",
        &json!({ "inlineColors": { "light": light, "dark": dark } }),
    );
    let lists = [
        "dark:text-muted-foreground",
        "text-foreground dark:text-muted-foreground/80",
        "hover:text-foreground hover:dark:text-white dark:text-sm text-foreground",
    ];
    let source = lists.map(|list| format!("<a className=\"{list}\" />;\n")).concat();
    world.publish(&crate::support::ui_item("chip", &source));
    world.ok("add @acme/chip");
    insta::assert_snapshot!(world.read("src/components/ui/chip.tsx"), @r#"
    <a className="dark:text-zinc-400" />;
    <a className="text-zinc-950 dark:text-zinc-400/80" />;
    <a className="hover:text-zinc-950 hover:dark:text-white dark:text-sm text-zinc-950 dark:text-zinc-50" />;
    "#);
}
