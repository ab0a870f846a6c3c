//! Starting a project with shadcn's presets, and changing its look.

mod migrations;
mod presets;
mod prompts;

use std::collections::HashMap;

use serde_json::{Value, json};

use crate::support::{Reply, World, ui_item};

const BUTTON_FILE: &str = "src/components/ui/button.tsx";
const STYLESHEET: &str = "src/index.css";

fn button(classes: &str) -> String {
    format!(
        r#"import {{ cn }} from "@/lib/utils"

type Props = React.ComponentProps<"button"> & {{ variant?: string; size?: string }}

export function Button({{ className, variant, size, ...props }}: Props) {{
  return <button className={{cn("{classes}", className)}} {{...props}} />
}}
"#
    )
}

fn colors(primary: &str, border: &str) -> Value {
    let light = json!({ "background": "oklch(1 0 0)", "primary": primary, "border": border });
    json!({ "light": light, "dark": { "background": "oklch(0.1 0 0)", "primary": "oklch(0.9 0 0)" } })
}

fn colors_of(name: &str) -> Value {
    match name {
        "stone" | "taupe" => colors("oklch(0.3 0.05 50)", "oklch(0.8 0.05 50)"),
        _ => colors("oklch(0.205 0 0)", "oklch(0.922 0 0)"),
    }
}

/// A small `@shadcn` in a few styles, with the `/init` route.
fn serve_shadcn(world: &World) {
    let styles = [
        ("new-york-v4", "h-9 rounded-md pl-4"),
        ("base-nova", "h-8 rounded-lg pl-4"),
        ("radix-nova", "h-8 rounded-lg pl-4"),
        ("base-sera", "h-10 rounded-none pl-4"),
        ("radix-sera", "h-10 rounded-none pl-4"),
    ];
    for (style, classes) in styles {
        let serve = |name: &str, json: Value| {
            world.server.json(&format!("/shadcn/styles/{style}/{name}.json"), &json)
        };
        serve("button", ui_item("button", &button(classes)));
        serve("badge", ui_item("badge", "export const Badge = () => <b />\n"));
        let listed = ["badge", "button"].map(|name| json!({ "name": name, "type": "registry:ui" }));
        serve("registry", json!({ "name": "shadcn", "items": listed }));
        for (name, import) in [("geist", "Geist"), ("noto-sans", "Noto_Sans")] {
            let family = format!("'{} Variable', sans-serif", import.replace('_', " "));
            let font = json!({ "family": family, "provider": "google", "import": import, "variable": "--font-sans", "subsets": ["latin"] });
            serve(
                &format!("font-{name}"),
                json!({ "name": format!("font-{name}"), "type": "registry:font", "font": font }),
            );
        }
    }
    for name in ["neutral", "stone"] {
        let file = json!({ "cssVars": colors_of(name), "cssVarsV4": colors_of(name) });
        world.server.json(&format!("/shadcn/colors/{name}.json"), &file);
    }
    world.server.route("/init", |seen| Reply::json(&base_item(&query_of(&seen.path))));
}

fn query_of(path: &str) -> HashMap<&str, &str> {
    path.split(['?', '&']).filter_map(|pair| pair.split_once('=')).collect()
}

fn base_item(query: &HashMap<&str, &str>) -> Value {
    let has = |part: &str| query.get("only").is_none_or(|only| only.contains(part));
    let mut item = json!({ "name": "preset", "type": "registry:base", "extends": "none" });
    if !query.contains_key("only") {
        let style = format!("{}-{}", query["base"], query["style"]);
        item["config"] = json!({
            "style": style, "iconLibrary": query["iconLibrary"], "rtl": query["rtl"] == "true",
            "aliases": { "ui": "@/elsewhere" },
        });
        item["css"] = json!({ "@layer base": { "body": { "@apply bg-background": {} } } });
    }
    if has("theme") {
        item["config"]["tailwind"] = json!({ "baseColor": query["baseColor"] });
        item["cssVars"] = colors_of(query["baseColor"]);
    }
    if has("font") {
        item["registryDependencies"] = json!([format!("font-{}", query["font"])]);
    }
    item
}

/// An app from before wensity: it has shadcn's button with an edit, the neutral tokens, and a primary colour of its own.
fn old_app() -> World {
    let world = World::shadcn();
    serve_shadcn(&world);
    world.write(BUTTON_FILE, button("h-9 rounded-md pl-4 uppercase"));
    world.write("src/lib/utils.ts", UTILS);
    let tokens =
        ":root {\n  --background: #fff;\n  --primary: hotpink;\n  --border: hsl(0 0% 89.8%);\n}\n";
    world.write(STYLESHEET, format!("@import \"tailwindcss\";\n\n{tokens}"));
    world
}

const UTILS: &str = r#"import { type ClassValue, clsx } from "clsx"
import { twMerge } from "tailwind-merge"

export function cn(...inputs: ClassValue[]) {
  return twMerge(clsx(inputs))
}
"#;

/// Runs `command`, and checks that its dry run wrote nothing and that `undo` takes it back. Then runs it again.
#[track_caller]
fn reversible(world: &World, command: &str) -> String {
    let files = || {
        let mut tree = world.tree();
        tree.retain(|path, bytes| !path.starts_with(".wensity") && bytes.is_some());
        tree
    };
    let before = files();
    world.ok(&format!("{command} --dry-run"));
    assert!(files() == before, "the dry run wrote");
    let transcript = world.transcript(command);
    world.run("undo");
    assert!(files() == before, "undo left something of\n{transcript}");
    world.run(command);
    transcript
}
