use serde_json::{Value, json};

use crate::support::{World, ui_item};

const CSS: &str = "src/index.css";

fn world_with(css: &str) -> World {
    let world = World::shadcn();
    world.write(CSS, format!("@import \"tailwindcss\";\n{css}\n"));
    world
}

fn rules(report: &Value) -> Vec<&str> {
    report["violations"].as_array().unwrap().iter().map(|it| it["rule"].as_str().unwrap()).collect()
}

#[test]
fn the_starter_installs_without_a_warning_and_passes_in_all_three_themes() {
    let world = World::vite();
    assert_eq!(world.ok("add @starter/button @starter/card --no-install")["warnings"], json!([]));
    let report = world.ok("theme check");
    assert_eq!(report["themes"], json!(["light", "dark", "high-contrast"]));
    assert_eq!((&report["pass"], report["checked"].as_array().unwrap().len()), (&json!(true), 57));

    let mut mcp = world.mcp();
    let card = mcp.tool("wensity_get_theme", json!({ "token": "--card" }));
    assert_eq!(card["tokens"][0]["usedBy"], json!(["@starter/card"]));
    assert_eq!(card["tokens"][0]["values"]["dark"], "oklch(0.21 0.014 275)");
    assert!(
        card["example"].as_str().unwrap().contains(".dark {\n  --card: oklch(0.21 0.014 275);")
    );
    let unknown = mcp.tool("wensity_get_theme", json!({ "token": "primry" }));
    assert_eq!(
        (&unknown["error"]["code"], &unknown["suggestions"][0]),
        (&json!("unknown_token"), &json!("primary"))
    );
}

#[test]
fn check_and_show_follow_imports_and_declared_pairs() {
    let world = world_with("@import './styles/tokens.css';\n.dark { --background: #111 }");
    world.write(
        "src/styles/tokens.css",
        "@import '../brand';\n:root { --background: #fff; --foreground: #555 }",
    );
    world.write(
        "src/brand.css",
        "\u{feff}:root {\r\n  --icon: #777;\r\n  --spare: red;\r\n  --gap: var(--gone);\r\n}",
    );
    world.ok("init --registry @starter --no-install");
    let mut config: Value = serde_json::from_str(&world.read("wensity.json")).unwrap();
    config["contrast"] =
        json!([{ "foreground": "icon", "background": "background", "kind": "non-text" }]);
    world.write_json("wensity.json", &config);

    insta::assert_snapshot!(world.transcript("theme check"), @r#"
    exit 1
    --- stdout
    light: 2 of 2 pairs pass
    dark: 1 of 2 pairs pass
      low-contrast   `foreground` on `background` has a contrast of 2.53, and text needs 4.5; `--foreground: #7c7c7c` passes

    In no pair, so not checked: spare
    --- stderr
    warning: `gap` has no value: `--gone` is not defined in the stylesheet
    "#);
    insta::assert_snapshot!(world.transcript("theme show --theme dark"), @r#"
    exit 0
    --- stdout
    The dark theme of src/index.css

           icon        #777
           spare       red
           background  #111
           foreground  #555

       Aa  foreground on background   2.53  fails 4.5
       Aa  icon on background         4.22  passes 3.0
    --- stderr
    warning: `gap` has no value: `--gone` is not defined in the stylesheet
    "#);
    assert_eq!(world.ok("theme check --theme light")["pass"], true);
    assert!(world.run("theme show --color always").stdout.contains("48;2;255;0;0m"));

    config["contrast"][0]["kind"] = json!("large");
    world.write_json("wensity.json", &config);
    world.fails("theme check", "config_invalid");
}

#[test]
fn an_unknown_theme_and_broken_css_are_refused() {
    let world = world_with(":root { --background: #fff");
    assert_eq!(world.fails("theme check", "config_invalid")["error"]["details"]["line"], 2);
    world.run("theme check --theme sepia").exits(2);
    let mut mcp = world.mcp();
    for arguments in [json!({ "theme": "sepia" }), json!({})] {
        assert_eq!(mcp.tool("wensity_validate_theme", arguments)["error"]["code"], "invalid_input");
    }
    assert!(
        mcp.request("resources/read", json!({ "uri": "wensity://tokens/sepia" }))["code"].is_i64()
    );
}

#[test]
fn a_candidate_is_checked_alone_and_needs_no_project() {
    let world = World::empty();
    let mut mcp = world.mcp();
    let mut validate = |theme, colors| {
        mcp.tool("wensity_validate_theme", json!({ "theme": theme, "colors": colors }))
    };
    let colors = json!({ "foreground": "#666", "background": "#fff", "brand": "red" });
    let light = validate("light", colors.clone());
    assert_eq!((&light["pass"], &light["unchecked"]), (&json!(true), &json!(["brand"])));
    let violation = &validate("high-contrast", colors)["violations"][0];
    assert_eq!(violation["tokens"], json!(["foreground", "background"]));
    assert_eq!((&violation["expected"], &violation["actual"]), (&json!("7.0"), &json!("5.74")));
    assert_eq!(
        rules(&validate("dark", json!({ "foreground": "nope" }))),
        ["invalid-color", "missing-token"]
    );
    assert_eq!(rules(&validate("dark", json!({}))), ["missing-token"]);
}

#[test]
fn resources_and_export_give_resolved_tokens() {
    let world = world_with(":root { --ink: var(--base); --base: #000 } .dark { --base: #fff }");
    let mut mcp = world.mcp();
    for (theme, value) in [("light", "#000"), ("dark", "#fff"), ("high-contrast", "#000")] {
        let reply =
            mcp.request("resources/read", json!({ "uri": format!("wensity://tokens/{theme}") }));
        let content = &reply["contents"][0];
        assert_eq!(content["mimeType"], "application/json");
        assert_eq!(content["text"], json!({ "ink": value, "base": value }).to_string());
    }
    assert_eq!(
        world.run("theme export --theme dark").exits(0).json()["ink"]["$value"]["hex"],
        "#ffffff"
    );
}

#[test]
fn a_plan_warns_of_the_failing_pair_that_it_brings() {
    let world = world_with(":root { --background: #fff; --foreground: #ccc }");
    let mut item = ui_item("tip", "export const Tip = () => null\n");
    item["cssVars"] = json!({ "light": { "tip": "#fff", "tip-foreground": "#999" } });
    world.publish(&item);
    insta::assert_snapshot!(world.transcripts(&["add @acme/tip --dry-run", "add @acme/tip"]), @r#"
    $ add @acme/tip --dry-run
    exit 0
    --- stdout
      + src/components/ui/tip.tsx
      ~ src/index.css               4 variables added

    Nothing was written. To run this plan, within 10 minutes:

      wensity apply [TOKEN]
    --- stderr
    warning: in the light theme, `tip-foreground` on `tip` has a contrast of 2.85, and text needs 4.5; `--tip-foreground: #767676` passes
    $ add @acme/tip
    exit 0
    --- stdout
      + src/components/ui/tip.tsx
      ~ src/index.css               4 variables added

    Added @acme/tip in [TIME]

      import { Tip } from "@/components/ui/tip"
    --- stderr
    warning: in the light theme, `tip-foreground` on `tip` has a contrast of 2.85, and text needs 4.5; `--tip-foreground: #767676` passes
    "#);
}

#[test]
fn the_override_example_uses_the_projects_own_selectors_and_bare_rgb_is_a_colour() {
    let dark = "@media (prefers-color-scheme: dark) {\n  :root {\n    --foreground: 237 237 237;\n  }\n}\n";
    let world =
        world_with(&format!(":root {{ --background: 255 255 255; --foreground: 0 0 0 }}\n{dark}"));
    let theme = world.mcp().tool("wensity_get_theme", json!({ "token": "foreground" }));
    assert_eq!(theme["example"], format!(":root {{\n  --foreground: 0 0 0;\n}}\n{dark}"));
    assert_eq!(rules(&world.run("theme check --json").exits(1).json()), ["low-contrast"]);
}
