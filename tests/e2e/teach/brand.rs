use serde_json::json;

use super::nova;
use crate::support::World;

const THEME: &str = ":root {
  --background: #ffffff;
  --foreground: #111111;
  --primary: #222222; /* ours */
  --primary-foreground: #ffffff;
  --muted: #ffffff;
  --muted-foreground: #999999;
}

.dark {
  --background: #111111;
  --muted: #111111;
  --foreground: #ffffff;
  --primary: #eeeeee;
  --primary-foreground: #111111;
}
";

fn themed(css: &str) -> World {
    let world = nova(&[]);
    world.write("src/index.css", css);
    let classes = "bg-primary text-primary-foreground hover:bg-primary/80";
    world.write(
        "src/components/ui/button.tsx",
        format!("export const Button = () => <a className=\"{classes}\" />\n"),
    );
    world.write(
        "src/components/link.tsx",
        "export const Link = () => <a className=\"text-sm text-primary\" />\n",
    );
    world
}

#[test]
fn a_brand_colour_becomes_two_palettes_that_pass_in_one_change() {
    let world = themed(THEME);
    insta::assert_snapshot!(world.transcript("theme set --brand #f59e0b") + &world.read("src/index.css"), @r"
    exit 0
    --- stdout
      ~ src/index.css   6 values set

    Set the theme in [TIME]
    --- stderr
    warning: in the light theme, `primary` is `#754900`, the nearest shade that passes, and `muted-foreground` changed too, for contrast
    :root {
      --background: #ffffff;
      --foreground: #111111;
      --primary: #754900; /* ours */
      --primary-foreground: #fff9f2;
      --muted: #ffffff;
      --muted-foreground: #767676;
    }

    .dark {
      --background: #111111;
      --muted: #111111;
      --foreground: #ffffff;
      --primary: #f59e0b;
      --primary-foreground: #171008;
      --muted-foreground: #999999;
    }
    ");
    assert_eq!(world.ok("theme check")["pass"], true);
    world.ok("undo");
    assert_eq!(world.read("src/index.css"), THEME);
    for wrong in ["nonsense", "#f59e0b80", "red;}"] {
        world.fails(&format!("theme set --brand {wrong}"), "invalid_input");
    }
    themed("a { color: red }").fails("theme set --brand red", "unknown_token");
}

#[test]
fn any_colour_passes_however_the_theme_is_written() {
    let bare = THEME
        .replace("#ffffff", "0 0% 100%")
        .replace("#111111", "0 0% 7%")
        .replace("#222222", "0 0% 13%");
    let either = ":root { --background: light-dark(#fff, #111); --foreground: light-dark(#111, #fff); \
        --primary: light-dark(#222, #eee); --primary-foreground: light-dark(#fff, #111) }";
    let saved = format!("\u{feff}{}", THEME.replace('\n', "\r\n"));
    for css in [&bare, either, &saved] {
        let world = themed(css);
        for color in ["yellow", "#000", "#fff", "#777", "#7c3aed", "oklch(0.9 0.4 150)"] {
            let mut mcp = world.mcp();
            let plan =
                mcp.tool("wensity_plan_change", json!({ "action": "theme", "brand": color }));
            mcp.tool("wensity_install", json!({ "planToken": plan["planToken"] }));
            assert_eq!(world.ok("theme check")["themes"], json!(["light", "dark"]), "{color}");
        }
        let after = world.read("src/index.css");
        assert_eq!(
            after.matches('\n').count() == after.matches("\r\n").count(),
            css != bare,
            "{after}"
        );
        assert_eq!(after.contains("--primary: #"), css == saved || css == bare, "{after}");
    }
}

#[test]
fn a_token_that_two_pairs_pull_apart_is_named_and_the_others_are_mended() {
    let world = themed(&THEME.replace(":root {", ":root {\n  --danger: #777777;"));
    let classes = ["text-danger/80", "bg-danger text-black"];
    let elements = classes.map(|classes| format!("<i className=\"{classes}\" />")).concat();
    world.write("src/components/alarm.tsx", format!("export const Alarm = () => <>{elements}</>"));
    let warnings = world.ok("theme set --brand teal")["warnings"].to_string();
    assert!(
        warnings.contains("`danger` has a contrast") || warnings.contains("`danger/80` on"),
        "{warnings}"
    );
    assert!(world.read("src/index.css").contains("--muted-foreground: #767676"));
}

#[test]
fn a_theme_from_a_package_is_checked_and_overridden_in_the_project() {
    let world = themed("@import \"@acme/brand/theme\";\n");
    world.write(
        "node_modules/@acme/brand/package.json",
        r#"{ "exports": { "./theme": { "style": "./dist/t.css" } } }"#,
    );
    world.write("node_modules/@acme/brand/dist/t.css", THEME);
    world.run("theme check").exits(1);
    world.ok("theme set --brand teal");
    assert_eq!(world.read("node_modules/@acme/brand/dist/t.css"), THEME);
    assert_eq!(world.ok("theme check")["pass"], true);
    insta::assert_snapshot!(world.read("src/index.css"), @r#"
    @import "@acme/brand/theme";

    :root {
      --primary: #005f5f;
      --primary-foreground: #ecfffe;
      --muted-foreground: #767676;
    }

    .dark {
      --primary: #3fa6a4;
      --primary-foreground: #061414;
      --muted-foreground: #999999;
    }
    "#);
}

#[test]
fn the_pairs_in_classes_are_checked_with_a_candidate_laid_over_the_theme() {
    let world = themed(
        &THEME
            .replace("#999999", "#767676")
            .replace(".dark {", ".dark {\n  --muted-foreground: #aaa;"),
    );
    assert_eq!(world.ok("theme check")["pass"], true);
    insta::assert_snapshot!(world.transcript("theme check --with primary=#3b82f6 --with primry=red"), @r"
    exit 1
    --- stdout
    light: 3 of 6 pairs pass
      low-contrast   `primary-foreground` on `primary` has a contrast of 3.68, and text needs 4.5; `--primary-foreground: #1e1e1e` passes
      low-contrast   in `src/components/ui/button.tsx`, `primary-foreground` on `primary/80` has a contrast of 2.78, and text needs 4.5; `--primary-foreground: #333333` passes
      low-contrast   in `src/components/link.tsx`, `primary` on `background` has a contrast of 3.68, and text needs 4.5; `--primary: #2c72e5` passes

    In no pair, so not checked: primry
    --- stderr
    warning: the stylesheet has no token `primry`
    ");
    let arguments = json!({ "theme": "dark", "colors": { "--primary": "#333" }, "overlay": true });
    let report = world.mcp().tool("wensity_validate_theme", arguments);
    let used = report["checked"]
        .as_array()
        .unwrap()
        .iter()
        .find(|it| it["tokens"] == json!(["primary", "background"]));
    assert_eq!(
        (&report["pass"], &used.unwrap()["usedIn"]),
        (&json!(false), &json!("src/components/link.tsx"))
    );
}
