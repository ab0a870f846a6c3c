//! What a file says once it has landed, and what happens to the files that the user already has.

use serde_json::json;

use super::{BUTTON, UTILS, assert_quiet, file, item, patch, targeted, world};
use crate::support::ui_item;

#[test]
fn a_licence_comment_stays_whatever_goes_after_it() {
    for licence in
        ["/*! MIT, Example Ltd */\n", "// MIT\n// Example Ltd\n\n", "/**\n * @license MIT\n */\n"]
    {
        let world = world();
        patch(&world, "components.json", json!({ "tsx": false }));
        let source = format!(
            "{licence}\"use client\"\nimport type {{ A }} from \"react\"\nexport const a: A = 1\n"
        );
        world.publish(&ui_item("chip", &source));
        world.ok("add @acme/chip");
        assert_eq!(
            world.read("src/components/ui/chip.jsx"),
            format!("{licence}export const a = 1\n")
        );
    }
}

#[test]
fn all_forty_client_components_follow_rsc() {
    for rsc in [false, true] {
        let world = world();
        patch(&world, "components.json", json!({ "rsc": rsc }));
        let source = |n: usize| {
            let directive = ["\"use client\"\n\n", "'use client';\n\n", "\"use client\";\n"][n % 3];
            format!("{directive}export const text = \"use client\"\n")
        };
        (0..40).for_each(|n| world.publish(&ui_item(&format!("c{n}"), &source(n))));
        world.ok(&(0..40).fold("add".to_owned(), |command, n| format!("{command} @acme/c{n}")));
        for n in 0..40 {
            let expected =
                if rsc { source(n) } else { "export const text = \"use client\"\n".into() };
            assert_eq!(world.read(&format!("src/components/ui/c{n}.tsx")), expected);
        }
    }
}

#[test]
fn no_script_transform_touches_other_files() {
    let world = world();
    let settings = json!({ "tsx": false, "rtl": true, "tailwind": { "prefix": "tw" } });
    patch(&world, "components.json", settings);
    let text =
        "\"use client\"\nimport a from \"@/registry/acme/ui/button\"\n<a className=\"ml-2\" />\n";
    let names = ["a.css", "a.json", "a.md", "a.svg", "a.glsl", "LICENSE"];
    let files = names.map(|name| file("component", name, text));
    world.publish(&item("assets", json!({ "files": files })));
    assert_quiet(&world.ok("add @acme/assets"));
    names.iter().for_each(|name| assert_eq!(world.read(&format!("src/components/{name}")), text));
}

#[test]
fn the_utils_file_keeps_the_users_helpers() {
    let own = "// mine\nexport const slug = (text: string) => text\n";
    for path in ["src/lib/utils.ts", "src/lib/utils.tsx", "src/lib/utils/index.ts"] {
        for (before, has_cn) in [
            (own.to_owned(), false),
            (format!("{own}{UTILS}"), true),
            (format!("{own}export {{ cn }} from \"cn\"\n"), true),
        ] {
            let world = world();
            world.write(path, &before);
            world.publish(&item(
                "utils",
                json!({ "files": [file("lib", "lib/utils.ts", "export function cn() {}\n")] }),
            ));
            world.ok("add @acme/utils @acme/button --overwrite");
            let after = world.read(path);
            assert_eq!(after == before, has_cn, "{after}");
            assert!(
                has_cn
                    || (after.contains(own.trim_start_matches("// mine\n"))
                        && after.contains("// mine")
                        && after.contains("function cn("))
            );
            assert_eq!(world.exists("src/lib/utils.ts"), path == "src/lib/utils.ts");
        }
    }
}

#[test]
fn a_utils_file_that_passes_modules_on_gets_cn_only_if_they_lack_it() {
    for (passed_on, has_cn) in [(UTILS, true), ("export const slug = 1\n", false)] {
        let world = world();
        world.write("src/lib/utils.ts", "export * from \"./text\"\n");
        world.write("src/lib/text.ts", passed_on);
        world.ok("add @acme/button");
        assert_eq!(world.read("src/lib/utils.ts").contains("function cn("), !has_cn);
    }
}

#[test]
fn an_edited_dependency_stays_and_the_rest_installs() {
    let world = world();
    world.ok("add @acme/button");
    let edited = world.read("src/components/ui/button.tsx").replace("p-2", "p-9");
    world.write("src/components/ui/button.tsx", &edited);
    for command in ["add @acme/panel", "add @acme/panel --overwrite --yes"] {
        assert_eq!(world.ok(command)["conflicts"][0]["path"], "src/components/ui/button.tsx");
        assert_eq!(world.read("src/components/ui/button.tsx"), edited);
        assert!(world.exists("src/components/panel.tsx"));
    }
}

#[test]
fn line_ends_are_the_projects_and_no_difference() {
    for (theirs, ours) in [("\r\n", "\n"), ("\n", "\r\n")] {
        let world = world();
        for path in ["package.json", "components.json", "tsconfig.json", "src/index.css"] {
            world.write(path, world.read(path).replace('\n', ours));
        }
        world.publish(&ui_item("button", &BUTTON.replace('\n', theirs)));
        world.ok("add @acme/panel");
        for path in ["src/components/ui/button.tsx", "src/lib/utils.ts", "src/index.css"] {
            let text = world.read(path);
            assert_eq!(text, text.replace("\r\n", "\n").replace('\n', ours), "{path}");
        }
        let path = "src/components/ui/button.tsx";
        world.write(path, world.read(path).replace(ours, theirs));
        let before = world.tree();
        assert_quiet(&world.ok("add @acme/panel"));
        assert!(world.tree() == before);
    }
}

#[test]
fn only_missing_variables_join_the_env_file() {
    let world = world();
    world.write(".env", "# mine\r\nexport KEPT=1");
    let fields = json!({ "envVars": { "KEPT": "2", "URL": "a b" }, "files": [targeted("file", "~/.env", "KEPT=3\nMORE=4\n")] });
    world.publish(&item("env", fields));
    world.ok("add @acme/env");
    assert_eq!(world.read(".env"), "# mine\r\nexport KEPT=1\r\nURL=\"a b\"\r\nMORE=4\r\n");
}

#[test]
fn a_javascript_project_keeps_the_types_unless_it_says_otherwise() {
    let world = world();
    world.write("jsconfig.json", world.read("tsconfig.json"));
    world.remove("tsconfig.json");
    insta::assert_snapshot!(world.transcript("add @acme/panel --dry-run"), @r#"
    exit 0
    --- stdout
      + src/components/panel.tsx
      + src/hooks/use-open.ts
      + src/components/ui/button.tsx
      + src/lib/utils.ts               the `cn` helper
      ~ src/index.css                  2 variables added
      $ npm install motion clsx tailwind-merge

    Nothing was written. To run this plan, within 10 minutes:

      wensity apply [TOKEN]
    --- stderr
    warning: this is a JavaScript project and the files are TypeScript, so its build must compile `.tsx`; `"tsx": false` in `components.json` strips the types
    "#);
    patch(&world, "components.json", json!({ "tsx": false }));
    assert_quiet(&world.ok("add @acme/panel"));
    assert!(world.exists("src/components/panel.jsx") && world.exists("src/hooks/use-open.js"));
    assert!(!world.read("src/lib/utils.js").contains("ClassValue"));
}
