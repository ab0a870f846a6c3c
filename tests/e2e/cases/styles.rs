//! The stylesheet and the Tailwind v3 config, as people write them.

use serde_json::json;

use super::{item, patch, world};
use crate::support::World;

const CSS: &str = "src/index.css";

#[test]
fn what_two_items_both_bring_is_added_once() {
    let world = world();
    for (name, quote, step) in [("one", "\"", "to"), ("two", "'", "100%")] {
        let css = json!({
            format!("@import {quote}tw-animate-css{quote}"): {},
            "@keyframes spin": { step: { "rotate": "1turn" } },
            "@layer base": { "body": { "@apply bg-white": {} } },
        });
        world.publish(&item(name, json!({ "css": css })));
    }
    world.ok("add @acme/one @acme/two");
    let css = world.read(CSS);
    for once in ["tw-animate-css", "@keyframes spin", "rotate", "@apply bg-white"] {
        assert_eq!(css.matches(once).count(), 1, "{css}");
    }
    super::assert_quiet(&world.ok("add @acme/two @acme/one --overwrite"));
    assert_eq!(world.read(CSS), css);
}

#[test]
fn a_customised_root_gains_only_the_new_variable() {
    for own in [
        ":root {\n  --gap: 3px; /* mine */\n}\n",
        "@layer base {\n\t:root {\n\t\t--gap: 3px\n\t}\n}\n",
        ":root,\n:host {\n  --gap: 3px;\n}\n",
        "html { --gap: 3px }",
        ":root{--gap:3px}a{color:red}",
        ":root {\r\n  --gap: 3px;\r\n}\r\n",
    ] {
        let world = world();
        let before = format!("\u{feff}@import 'tailwindcss';{own}");
        world.write(CSS, &before);
        world.publish(&item(
            "vars",
            json!({ "cssVars": { "light": { "gap": "1px", "new": "2px" } } }),
        ));
        world.ok("add @acme/vars");
        let after = world.read(CSS);
        let mut rest = after.chars();
        assert!(before.chars().all(|kept| rest.any(|it| it == kept)), "{after}");
        assert!(after.starts_with('\u{feff}') && !after.contains("1px"), "{after}");
        assert_eq!(
            (after.matches("--").count(), after.matches("--new").count()),
            (2, 1),
            "{after}"
        );
    }
}

#[test]
fn a_theme_that_was_asked_for_replaces_values_only_when_told_to() {
    let world = world();
    world.write(CSS, "@import \"tailwindcss\";\n:root { --gap: 3px }\n");
    world.publish(&item(
        "airy",
        json!({ "type": "registry:theme", "cssVars": { "light": { "gap": "9px" } } }),
    ));
    assert_eq!(world.ok("add @acme/airy")["conflicts"][0]["path"], CSS);
    world.ok("add @acme/airy --overwrite");
    assert_eq!(world.read(CSS), "@import \"tailwindcss\";\n:root { --gap: 9px }\n");
}

#[test]
fn a_symlinked_stylesheet_stays_a_link() {
    let world = world();
    world.write("styles/shared.css", world.read(CSS));
    world.remove(CSS);
    std::os::unix::fs::symlink("../styles/shared.css", world.project.join(CSS)).unwrap();
    world.ok("add @acme/panel");
    assert!(world.project.join(CSS).is_symlink());
    assert!(world.read("styles/shared.css").contains("--panel: #fff"));
}

fn v3_world(config_name: &str, config: &str) -> World {
    let world = world();
    patch(&world, "package.json", json!({ "devDependencies": { "tailwindcss": "^3.4.0" } }));
    world.write(CSS, "@tailwind base;\n@tailwind utilities;\n");
    world.write(config_name, config);
    let tailwind = json!({ "config": { "theme": { "extend": { "colors": { "brand": "hsl(var(--brand))" } } } } });
    world.publish(&item(
        "brand",
        json!({ "tailwind": tailwind, "cssVars": { "light": { "brand": "1 2% 3%" } } }),
    ));
    world
}

#[test]
fn a_v3_config_is_spliced_without_reprinting() {
    let object = "{\n  // mine\n  ...shared,\n  theme: {\n    extend: {\n      width: ({ theme }) => theme('spacing'), /* too */\n      colors: { ...palette, ink:   '#000' },\n    },\n  },\n}";
    for (name, before) in [
        ("tailwind.config.js", format!("module.exports = {object}\n")),
        ("tailwind.config.mjs", format!("export default {object};\n")),
        (
            "tailwind.config.ts",
            format!("const config = {object} satisfies Config\n\nexport default config\n"),
        ),
    ] {
        let world = v3_world(name, &before);
        world.ok("add @acme/brand");
        let after = world.read(name);
        assert_eq!(after.replace(", brand: 'hsl(var(--brand))'", ""), before, "{after}");
        assert_ne!(after, before);
        assert!(world.read(CSS).contains("@layer base {\n  :root {\n    --brand: 1 2% 3%;"));
        world.ok("add @acme/brand");
        assert_eq!(world.read(name), after);
    }
}

#[test]
fn a_computed_v3_config_gets_manual_steps() {
    let before = "module.exports = require('./make')()\n";
    let world = v3_world("tailwind.config.js", before);
    insta::assert_snapshot!(world.transcript("add @acme/brand"), @r#"
    exit 0
    --- stdout
      ~ src/index.css   1 variable added

    Added @acme/brand in [TIME]

    --- stderr
    warning: `tailwind.config.js` was left as it is: it is not written as a plain object; merge this into it: {"theme":{"extend":{"colors":{"brand":"hsl(var(--brand))"}}}}
    "#);
    assert_eq!(world.read("tailwind.config.js"), before);
}

fn after_adding(own: &str, fields: serde_json::Value) -> String {
    let world = world();
    world.write(CSS, own);
    world.write("src/more.css", ":root { --brand: blue }");
    world.write("node_modules/@acme/theme/t.css", ":root { --brand: blue }");
    world.write("node_modules/@acme/theme/package.json", r#"{ "style": "t.css" }"#);
    world.publish(&item("look", fields));
    world.ok("add @acme/look");
    world.read(CSS)
}

#[test]
fn dark_values_go_where_the_projects_dark_mode_is() {
    let vars = json!({ "cssVars": { "light": { "gap": "1px" }, "dark": { "gap": "2px" } } });
    for dark in [
        "@media (prefers-color-scheme: dark) { :root { --a: 2; } }",
        "[data-theme=\"dark\"] { --a: 2; }",
    ] {
        let css = after_adding(
            &format!("@import \"tailwindcss\";\n:root {{ --a: 1; }}\n{dark}\n"),
            vars.clone(),
        );
        assert!(!css.contains(".dark"), "{css}");
        assert_eq!(
            css.split("--a: 2;").nth(1).unwrap().split_whitespace().nth(1),
            Some("2px;"),
            "{css}"
        );
    }
}

#[test]
fn the_users_value_stands_behind_a_line_comment_or_any_import() {
    for own in [
        "@use \"x\";\n// don't edit\n:root {\n  // brand\n  --brand: blue; //\n}\n",
        "@import \"./more\";\n",
        "@import \"@acme/theme\";\n",
        "@import \"@acme/theme/t.css\";\n",
    ] {
        let vars = json!({ "cssVars": { "light": { "brand": "red" }, "dark": { "gap": "2px" } } });
        let css = after_adding(own, vars);
        assert!(!css.contains("red") && css.starts_with(own.lines().next().unwrap()), "{css}");
    }
}

#[test]
fn a_dark_value_comes_after_the_light_one_and_under_the_projects_switch() {
    let vars = json!({ "cssVars": { "light": { "gap": "1px" }, "dark": { "gap": "2px" } } });
    for own in [
        ":root {\n  --a: 1;\n  @variant dark {\n    --a: 2;\n  }\n}\n",
        ":root { --a: 1; }\n@media (prefers-color-scheme: dark) { :root { --a: 2; } }\n:root { --b: 1; }\n",
        "@custom-variant dark (&:where([data-theme=\"dark\"], [data-theme=\"dark\"] *));\n",
    ] {
        let css = after_adding(own, vars.clone());
        assert!(
            css.find("1px").unwrap() < css.find("2px").unwrap() && !css.contains(".dark"),
            "{css}"
        );
    }
    let world = world();
    world.write("src/App.tsx", "export default () => <p className=\"dark:text-white\" />\n");
    world.publish(&item("look", vars));
    insta::assert_snapshot!(world.transcript("add @acme/look"), @r#"
    exit 0
    --- stdout
      ~ src/index.css   2 variables and 1 rule added

    Added @acme/look in [TIME]

    --- stderr
    warning: `dark:` classes, as in `src/App.tsx`, now follow `class="dark"` on `<html>`, and no longer the system's setting
    "#);
}

#[test]
fn a_bare_triple_of_the_users_is_one_in_every_theme_and_mapped_inside_hsl() {
    for (dark, written) in [("hsl(0 0% 90%)", Some("--brand: 0 0% 90%;")), ("#fff", None)] {
        let vars =
            json!({ "cssVars": { "light": { "brand": "#000" }, "dark": { "brand": dark } } });
        let css = after_adding(":root { --brand: 240 5% 26%; }", vars);
        assert!(css.contains("--color-brand: hsl(var(--brand));") && !css.contains(dark), "{css}");
        assert!(written.is_none_or(|written| css.contains(written)), "{css}");
    }
}

#[test]
fn the_prefix_is_found_and_reaches_apply() {
    for (version, file, text, class) in [
        ("4", CSS, "@import \"tailwindcss\" prefix(tw);\n", "tw:"),
        ("3", "tailwind.config.js", "export default { prefix: 'tw-' }\n", "tw-"),
    ] {
        let world = World::vite();
        patch(&world, "package.json", json!({ "devDependencies": { "tailwindcss": version } }));
        world.write(file, text);
        let mut button =
            crate::support::ui_item("button", "export const B = () => <b className=\"p-2\" />\n");
        button["css"] = json!({ "body": { "@apply m-1": {} } });
        world.write_json("button.json", &button);
        world.ok("add ./button.json");
        assert!(world.read("src/components/ui/button.tsx").contains(&format!("{class}p-2")));
        assert!(world.read(CSS).contains(&format!("@apply {class}m-1")));
    }
}

#[test]
fn the_starter_takes_the_prefix_too() {
    let world = World::vite();
    world.write(CSS, "@import \"tailwindcss\" prefix(tw);\n");
    world.ok("add @starter/badge");
    assert!(world.read("src/components/wensity/badge.tsx").contains("tw:inline-flex"));
}
