//! New files follow the project's formatter. `tests/node/formatter.test.js` has Prettier judge them.

use super::patch;
use crate::support::{World, ui_item};

const CHIP: &str = "src/components/ui/chip.tsx";
const SOURCE: &str = "import \"react\"\n\nexport function Chip() {\n  return <a id=\"a\" />\n}\n";

fn installed(files: &[(&str, &str)]) -> World {
    let world = World::shadcn();
    files.iter().for_each(|(path, text)| world.write(path, text));
    world.publish(&ui_item("chip", SOURCE));
    world.ok("add @acme/chip");
    world
}

fn styled(quote: &str, end: &str, indent: &str) -> String {
    format!(
        "import {quote}react{quote}{end}\n\nexport function Chip() {{\n{indent}return <a id=\"a\" />{end}\n}}\n"
    )
}

#[test]
fn each_form_of_config_is_read() {
    let shared = [
        (".prettierrc", "\"@org/style\"\n"),
        ("node_modules/@org/style/package.json", r#"{ "exports": { ".": "./index.js" } }"#),
        ("node_modules/@org/style/index.js", "module.exports = { singleQuote: true, tabWidth: 4 }"),
    ];
    let biome = r#"{ "formatter": { "indentStyle": "space", "indentWidth": 4 }, "javascript": { "formatter": { "quoteStyle": "single" } } }"#;
    for files in [
        &[(".prettierrc", "\u{feff}{ \"singleQuote\": true, /* mine */ \"tabWidth\": 4 }\r\n")][..],
        &[(".prettierrc", "singleQuote: true\ntabWidth: 4\n")],
        &[(".prettierrc.toml", "singleQuote = true\ntabWidth = 4\n")],
        &[(
            "prettier.config.ts",
            "const config = { singleQuote: true, tabWidth: 4 } satisfies Config\nexport default config\n",
        )],
        &[(
            ".prettierrc",
            r#"{ "tabWidth": 4, "overrides": [{ "files": "*.{ts,tsx}", "options": { "singleQuote": true } }] }"#,
        )],
        &[
            (".prettierrc", r#"{ "singleQuote": true }"#),
            (".editorconfig", "[*]\nindent_size = 4\n[*.md]\nindent_size = 1\n"),
        ],
        &[(".oxfmtrc.json", r#"{ "singleQuote": true, "tabWidth": 4 }"#)],
        &shared,
        &[("biome.jsonc", biome)],
        &[("biome.json", r#"{ "extends": ["./base.json"] }"#), ("base.json", biome)],
    ] {
        assert_eq!(installed(files).read(CHIP), styled("'", ";", "    "), "{files:?}");
    }
    assert_eq!(installed(&[("biome.json", "{}")]).read(CHIP), styled("\"", ";", "\t"));
}

#[test]
fn a_file_stays_as_it_is_where_the_formatter_would_leave_it_or_is_not_understood() {
    for files in [
        &[(".prettierrc", "{}"), (".prettierignore", "src/components/ui\n")][..],
        &[(".prettierrc", "{ \"semi\": ")],
        &[("prettier.config.js", "import base from \"base\"\nexport default { ...base }\n")],
        &[("biome.json", r#"{ "files": { "includes": ["**", "!src/components/ui"] } }"#)],
        &[("biome.json", r#"{ "formatter": { "enabled": false } }"#)],
        &[("biome.json", r#"{ "extends": ["not-installed"] }"#)],
    ] {
        assert_eq!(installed(files).read(CHIP), SOURCE, "{files:?}");
    }
}

#[test]
fn a_formatted_file_is_not_edited_and_an_update_keeps_its_format() {
    let world = World::shadcn();
    patch(
        &world,
        "package.json",
        serde_json::json!({ "prettier": { "singleQuote": true, "useTabs": true } }),
    );
    world.publish(&ui_item("chip", SOURCE));
    world.ok("add @acme/chip");
    assert_eq!(world.ok("status")["items"][0]["state"], "clean");
    world.publish(&ui_item("chip", &SOURCE.replace("react", "react-dom")));
    world.ok("update");
    assert_eq!(world.read(CHIP), styled("'", ";", "\t").replace("react", "react-dom"));
    world.ok("remove @acme/chip");
}
