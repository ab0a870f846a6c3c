//! What a build adds to an item.

use serde_json::{Value, json};

use super::{CARD_PATH, CHIP_PATH, author, edit, entry, json_at, manifest};
use crate::support::World;

const STYLESHEET: &str = r#"@import "tailwindcss";
@import "./motion.css";

:root { --primary: #111; --brand: var(--hue); --hue: #f80; --unused: 1px; --color-2: red; --local: 1px; }
.dark { --primary: #eee; --brand: #fa3; }

@theme inline {
  --color-primary: var(--primary);
  --color-brand: var(--brand);
  --color-blue-500: #00f;
  --radius-lg: 1rem;
  --shadow-glow: 0 0 4px var(--brand);
}
"#;
const MOTION: &str = r#"@theme { --animate-wiggle: wiggle 1s infinite; }
@keyframes wiggle { from, to { rotate: 0deg } 50% { rotate: 3deg } }
@keyframes drift { to { translate: 1px } }
@keyframes label { to { opacity: 0 } }
@utility step { counter-increment: step; }
@utility glass { backdrop-filter: blur(2px); &:hover { @apply opacity-90; } }
"#;

/// The built item without its files' text.
fn built(world: &World, name: &str) -> Value {
    let mut item = json_at(world, &format!("public/r/{name}.json"));
    item.as_object_mut().unwrap().shift_remove("$schema");
    for file in item["files"].as_array_mut().unwrap() {
        file.as_object_mut().unwrap().shift_remove("content");
    }
    item
}

#[test]
fn packages_siblings_and_files_come_from_the_imports_and_the_result_works() {
    let world = author();
    let ranges = r#""motion": "^12.4.0", "zod": "~3.25.0", "canvas-confetti": "1.9.3", "@types/canvas-confetti": "^1.9.0", "next": "16", "react":"#;
    edit(&world, "package.json", "\"react\":", ranges);
    edit(&world, "tsconfig.json", "\"@/*\"", "\"@kit/*\": [\"./src/components/ui/*\"], \"@/*\"");
    world.write("src/lib/utils.ts", "export const cn = () => ''\nexport const sleep = () => {}\n");
    world.write("src/hooks/use-open.ts", "import type { User } from \"../types/user\"\nexport const useOpen = (user: User) => user\n");
    world.write("src/types/user.ts", "import \"zod\"\nexport type User = {}\n");
    world.write("src/components/ui/card.css", ".card { color: red }\n");
    world.write("src/components/ui/button.tsx", "export const Button = 1\n");
    let imports = [
        "import \"node:path\"",
        "import \"motion/react\"",
        "import \"canvas-confetti\"",
        "import \"./card.css\"",
        "export { Chip } from \"@kit/chip\"",
        "export { Button } from \"./button\"",
        "export { useOpen } from \"@/hooks/use-open\"",
        "export { sleep } from \"@/lib/utils\"\n",
    ];
    world.write(CARD_PATH, imports.join("\n"));
    insta::assert_snapshot!(world.transcript("build"), @r"
    exit 0
    --- stdout
      + public/r/card.json
      + public/r/chip.json
      + public/r/registry.json

    Added what the items need (4 npm packages, 2 items, 4 files, 2 import paths):
      card   motion@^12.4.0, canvas-confetti@1.9.3, @types/canvas-confetti@^1.9.0, src/components/ui/card.css, @acme/chip, @kit/chip → @/components/ui/chip, @shadcn/button, src/hooks/use-open.ts, src/lib/utils.ts as lib/acme-utils.ts, @/lib/utils → @/lib/acme-utils, src/types/user.ts, zod@~3.25.0

    Built 2 items into public/r in [TIME]
    --- stderr
    ");
    insta::assert_snapshot!(format!("{:#}", built(&world, "card")), @r#"
    {
      "name": "card",
      "dependencies": [
        "motion@^12.4.0",
        "canvas-confetti@1.9.3",
        "zod@~3.25.0"
      ],
      "devDependencies": [
        "@types/canvas-confetti@^1.9.0"
      ],
      "registryDependencies": [
        "@acme/chip",
        "button"
      ],
      "files": [
        {
          "path": "src/components/ui/card.tsx",
          "type": "registry:ui"
        },
        {
          "path": "src/components/ui/card.css",
          "type": "registry:ui"
        },
        {
          "path": "src/hooks/use-open.ts",
          "type": "registry:hook"
        },
        {
          "path": "lib/acme-utils.ts",
          "type": "registry:lib"
        },
        {
          "path": "src/types/user.ts",
          "type": "registry:lib",
          "target": "types/user.ts"
        }
      ],
      "type": "registry:ui"
    }
    "#);

    let other = World::shadcn();
    other.server.json(
        "/shadcn/styles/new-york-v4/button.json",
        &crate::support::ui_item("button", "export const Button = 1\n"),
    );
    other.set_registry(
        "@acme",
        json!(format!("{}/public/r/{{name}}.json", world.project.display())),
    );
    let added = other.ok("add @acme/card");
    assert_eq!(added["warnings"], json!([]));
    assert!(other.read(CARD_PATH).contains("from \"@/lib/acme-utils\""));
}

#[test]
fn the_theme_gives_what_is_in_use_and_no_app_has_already() {
    let world = author();
    world.write("src/index.css", STYLESHEET);
    world.write("src/motion.css", MOTION);
    let chip = r#"const looks = { warm: "hover:bg-brand/50 text-primary bg-blue-500 border-2 rounded-lg shadow-glow" }
export const Chip = ({ label }) => (
  <i step={1} className="glass animate-wiggle p-(--local)" style={{ "--local": 2, animation: "drift 2s" }}>
    {label}</i>
)
"#;
    world.write(CHIP_PATH, chip);
    world.ok("build");
    insta::assert_snapshot!(format!("{:#}", built(&world, "chip")), @r##"
    {
      "name": "chip",
      "files": [
        {
          "path": "src/components/ui/chip.tsx",
          "type": "registry:ui"
        }
      ],
      "cssVars": {
        "theme": {
          "color-brand": "var(--brand)",
          "shadow-glow": "0 0 4px var(--brand)",
          "animate-wiggle": "wiggle 1s infinite"
        },
        "light": {
          "brand": "var(--hue)",
          "hue": "#f80"
        },
        "dark": {
          "brand": "#fa3"
        }
      },
      "css": {
        "@utility glass": {
          "backdrop-filter": "blur(2px)",
          "&:hover": {
            "@apply opacity-90": {}
          }
        },
        "@keyframes wiggle": {
          "from, to": {
            "rotate": "0deg"
          },
          "50%": {
            "rotate": "3deg"
          }
        },
        "@keyframes drift": {
          "to": {
            "translate": "1px"
          }
        }
      },
      "type": "registry:ui"
    }
    "##);
}

#[test]
fn a_v3_theme_comes_from_the_config() {
    let world = author();
    edit(&world, "package.json", "^4.1.0", "^3.4.0");
    world.write(
        "src/index.css",
        "@tailwind base;\n@layer base { :root { --brand: 30 100% 50%; } }\n",
    );
    let config = r#"export default { theme: { extend: {
  colors: { primary: "hsl(var(--primary))", brand: { DEFAULT: "hsl(var(--brand))", soft: "bisque" } },
  animation: { wiggle: "wiggle 1s" }, keyframes: { wiggle: { to: { opacity: "0" } }, other: {} },
} } }"#;
    world.write("tailwind.config.js", config);
    edit(&world, CHIP_PATH, "px-2", "bg-brand-soft text-primary animate-wiggle");
    world.ok("build");
    let chip = built(&world, "chip");
    let extension = json!({
        "colors": { "brand": { "DEFAULT": "hsl(var(--brand))", "soft": "bisque" } },
        "animation": { "wiggle": "wiggle 1s" }, "keyframes": { "wiggle": { "to": { "opacity": "0" } } },
    });
    assert_eq!(chip["tailwind"]["config"]["theme"]["extend"], extension);
    assert_eq!(chip["cssVars"], json!({ "light": { "brand": "30 100% 50%" } }));
}

#[test]
fn what_the_author_has_declared_stands_and_shows_how_to_name_a_sibling() {
    let world = author();
    edit(&world, "package.json", "\"react\":", "\"motion\": \"^12.4.0\", \"react\":");
    world.write("src/index.css", STYLESHEET);
    edit(&world, CHIP_PATH, "px-2", "bg-brand");
    world.write(CHIP_PATH, format!("import \"motion\"\n{}", world.read(CHIP_PATH)));
    let with = |name: &str, path: &str, fields: Value| {
        let mut item = entry(name, path);
        item.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
        item
    };
    let items = [
        with(
            "chip",
            CHIP_PATH,
            json!({ "dependencies": ["motion@11"], "cssVars": { "light": { "brand": "red" } } }),
        ),
        with(
            "by-url",
            CARD_PATH,
            json!({ "registryDependencies": ["https://acme.test/r/chip.json"] }),
        ),
        with("bare", CARD_PATH, json!({ "registryDependencies": ["chip"] })),
        with("foreign", CARD_PATH, json!({ "registryDependencies": ["@other/chip"] })),
        entry("card", CARD_PATH),
    ];
    world.write("registry.json", manifest(&items));
    let additions = world.ok("build")["build"]["additions"].clone();
    let sibling = |item: &str| json!({ "item": item, "kind": "item", "value": "https://acme.test/r/chip.json" });
    assert_eq!(additions, json!([sibling("bare"), sibling("card")]));
    assert_eq!(
        built(&world, "bare")["registryDependencies"],
        json!(["https://acme.test/r/chip.json"])
    );
}

#[test]
fn the_authors_hook_class_rules_and_pictures_travel_with_the_item() {
    let world = author();
    let rules = "@layer components { .fold[data-open] { animation: drop 1s } .other { top: 0 } }\n\
        .dark .fold { color: red }\n@keyframes drop { to { height: 0 } }\n";
    world.write("src/index.css", format!("@import \"tailwindcss\";\n{rules}"));
    world.write("src/hooks/use-mobile.ts", "export const useIsTablet = () => true\n");
    world.write("src/components/ui/chip.module.css", ".a { background: url('./dot.svg') }\n");
    world.write("src/components/ui/dot.svg", "<svg/>\n");
    let chip = "import { useIsTablet } from '@/hooks/use-mobile'\nimport './chip.module.css'\n\
        export const Chip = ({ other }) => <i className='fold'>{useIsTablet() && other}</i>\n";
    world.write(CHIP_PATH, chip);
    world.ok("build");
    let chip = built(&world, "chip");
    let paths = chip["files"].as_array().unwrap().iter().map(|file| file["path"].clone());
    insta::assert_snapshot!(format!("{:#}", json!([Vec::from_iter(paths), chip["css"]])), @r#"
    [
      [
        "src/components/ui/chip.tsx",
        "src/hooks/use-mobile.ts",
        "src/components/ui/chip.module.css",
        "src/components/ui/dot.svg"
      ],
      {
        "@layer components": {
          ".fold[data-open]": {
            "animation": "drop 1s"
          }
        },
        "@keyframes drop": {
          "to": {
            "height": "0"
          }
        }
      }
    ]
    "#);
}

#[test]
fn a_mistyped_sibling_is_a_fault_and_a_block_of_shadcns_is_not() {
    let world = author();
    let mut card = entry("card", CARD_PATH);
    card["registryDependencies"] = json!(["chipp", "login-01"]);
    world.write("registry.json", manifest(&[entry("chip", CHIP_PATH), card]));
    insta::assert_snapshot!(world.transcript("registry validate"), @r"
    exit 1
    --- stdout
    registry.json:25: item `card`: it needs `chipp`, which this registry does not have
      hint: did you mean `chip`?

    1 fault in 2 items
    --- stderr
    ");
}
