//! Config and CSS files give the same plan however an editor saved them, or an error that names the cause.

use serde_json::{Value, json};

use super::world;
use crate::support::World;

const JSON_FILES: [&str; 3] = ["package.json", "tsconfig.json", "components.json"];
const CSS: &str = "src/index.css";

/// What a plan does, apart from the bytes that follow the edited file's own style.
fn outline(world: &World) -> Value {
    let plan = world.ok("add @acme/panel --dry-run");
    let files =
        plan["files"].as_array().unwrap().iter().map(|file| match file["action"].as_str() {
            Some("create") => file.clone(),
            _ => json!([file["path"], file["action"], file["reason"]]),
        });
    json!([files.collect::<Value>(), plan["dependencies"], plan["checks"], plan["warnings"]])
}

#[test]
fn ordinary_ways_of_saving_give_the_same_plan() {
    let forms: [fn(&str) -> String; 8] = [
        |text| format!("\u{feff}{text}"),
        |text| text.replace('\n', "\r\n"),
        |text| text.replace("  ", "\t"),
        |text| text.replace('\n', " \t\n\n"),
        |text| text.replace('\n', ""),
        |text| text.replace('"', "'"),
        |text| format!("/* a }} \"b\" */\n{text}/* é */"),
        |text| text.replace("\"\n", "\",\n").replace("\"@/", "\"@\\/"),
    ];
    let world = world();
    let expected = outline(&world);
    for path in JSON_FILES.into_iter().chain([CSS]) {
        let clean = world.read(path);
        for form in forms {
            world.write(path, form(&clean));
            assert_eq!(outline(&world), expected, "{path}: {:?}", form(&clean));
        }
        world.write(path, clean);
    }
}

#[test]
fn settings_typed_another_way_give_the_same_plan() {
    let world = world();
    let (expected, clean) = (outline(&world), world.read("components.json"));
    for (usual, other) in [
        ("src/index.css", "./src/index.css"),
        ("src/index.css", "src\\\\index.css"),
        ("src/index.css", "@/index.css"),
        ("src/index.css", "/src/index.css"),
        ("\"@/components\"", "\"@/components/\""),
        ("@/lib/utils", "@/lib/utils.ts"),
    ] {
        world.write("components.json", clean.replace(usual, other));
        assert_eq!(outline(&world), expected, "{other}");
    }
}

#[test]
fn a_setting_of_the_wrong_type_is_named() {
    let world = world();
    let clean = world.read("components.json");
    for (usual, other, key) in
        [("\"tsx\": true", "\"tsx\": \"false\"", "`tsx`"), ("\"new-york\"", "4", "`style`")]
    {
        world.write("components.json", clean.replace(usual, other));
        assert!(
            world.fails("add @acme/panel", "config_invalid")["error"]["message"]
                .as_str()
                .unwrap()
                .contains(key)
        );
    }
}

#[test]
fn another_encoding_is_named() {
    let world = world();
    let mut transcripts = String::new();
    for path in JSON_FILES.into_iter().chain([CSS]) {
        let clean = world.read(path);
        let wide: Vec<u8> =
            format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        world.write(path, wide);
        transcripts += &world.refusal("add @acme/panel", "config_invalid");
        world.write(path, clean);
    }
    insta::assert_snapshot!(transcripts, @r"
    exit 1
    --- stdout
    --- stderr
    error: `package.json:1:1`: it is not UTF-8
      hint: nothing was changed; save it as UTF-8
    exit 1
    --- stdout
    --- stderr
    error: `tsconfig.json:1:1`: it is not UTF-8
      hint: nothing was changed; save it as UTF-8
    exit 1
    --- stdout
    --- stderr
    error: `components.json:1:1`: it is not UTF-8
      hint: nothing was changed; save it as UTF-8
    exit 1
    --- stdout
    --- stderr
    error: `src/index.css:1:1`: it is not UTF-8
      hint: nothing was changed; save it as UTF-8
    ");
}
