use serde_json::{Value, json};

use super::{nova, serve, text};
use crate::support::{Reply, World, ui_item};

const PICK: &str = r#"import { Pick as Primitive } from "kit/pick"
export const Pick = Primitive.Root
export function PickTrigger({ side = "top", ...props }: Primitive.Trigger.Props & { size?: "sm" }) {}
"#;

/// Laid out as pnpm does it, with the types of a package that only `kit` can see.
fn install_kit(world: &World) {
    let store = "node_modules/.pnpm/kit@1/node_modules";
    let files = [
        (
            "kit/package.json",
            r#"{ "exports": { "./*": { "import": { "types": "./esm/*.d.mts" } } } }"#,
        ),
        ("kit/esm/pick.d.mts", "export * as Pick from './parts.mjs'"),
        (
            "kit/esm/parts.d.mts",
            "\u{feff}import * as React from 'react'\r\nimport type { Anchored } from 'popper'\r\n\
             interface Valued<T> {\r\n/** The chosen one. */\r\nvalue?: T | undefined\r\nonChange?: ((value: T) => void) | undefined }\r\n\
             export declare function Root(props: Valued<string>): React.JSX.Element\r\n\
             export declare const Trigger: React.ForwardRefExoticComponent<Trigger.Props>\r\n\
             export declare namespace Trigger { type Props = Omit<Anchored, 'internal'> & React.ComponentPropsWithRef<'button'> }",
        ),
        ("popper/package.json", r#"{ "main": "lib/index.js" }"#),
        (
            "popper/lib/index.d.ts",
            "declare const SIDES: readonly ['top', 'left']\nexport interface Anchored { side?: (typeof SIDES)[number]; internal: true }",
        ),
    ];
    for (path, content) in files {
        world.write(format!("{store}/{path}"), content);
    }
    let link = world.project.join("node_modules/kit");
    std::os::unix::fs::symlink(".pnpm/kit@1/node_modules/kit", link).unwrap();
}

#[test]
fn a_package_is_named_until_it_is_installed_and_then_its_props_are_listed() {
    let world = nova(&[ui_item("pick", PICK)]);
    let mut mcp = world.mcp();
    let before = mcp.tool("wensity_get_item", json!({ "item": "pick" }));
    assert_eq!((&before["propsFrom"], &before["props"]), (&json!(["kit"]), &json!([])));
    assert_eq!(before["dependencies"]["npm"], json!(["kit"]));
    install_kit(&world);
    insta::assert_snapshot!(text(&mcp.call("wensity_get_item", json!({ "item": "pick" }))), @r#"{"ok":true,"id":"@shadcn/pick","props":["value?: string // The chosen one.","onChange?: (value: string) => void"],"subparts":[{"name":"PickTrigger","props":["size?: 'sm'","side?: 'top' | 'left' = top"],"extends":["React.ComponentProps<\"button\">"]}],"usage":"import { Pick } from \"@/components/ui/pick\"\n\nexport function Example() {\n  return <Pick />\n}\n","dependencies":{"npm":["kit"]},"installCommand":"wensity add @shadcn/pick","importPath":"@/components/ui/pick","component":"Pick"}"#);
}

#[test]
fn types_that_go_round_in_circles_end() {
    let world =
        nova(&[ui_item("loop", "import { P } from 'kit'\nexport function Loop(p: P<1>) {}")]);
    world.write("node_modules/kit/package.json", "{}");
    world.write(
        "node_modules/kit/index.d.ts",
        "export * from './index'\nexport type P<T> = { a: T } & P<[T]> & P<Missing>",
    );
    assert_eq!(world.ok("info loop")["props"][0]["name"], "a");
}

fn chip(props: &str) -> Value {
    ui_item("chip", &format!("export function Chip(props: {{ {props} }}) {{}}\n"))
}

#[test]
fn the_projects_copy_is_described_whatever_has_become_of_it() {
    let world = nova(&[chip("tone?: string")]);
    let mut mcp = world.mcp();
    let mut seen = || {
        let docs = mcp.tool("wensity_get_item", json!({ "item": "chip" }));
        json!([docs["state"], docs["props"][0]["name"], docs["behind"]])
    };
    let write = |prop: &str| {
        world.write(
            "src/components/ui/chip.tsx",
            format!("export function Chip(props: {{ {prop}?: string }}) {{}}\n"),
        );
    };
    assert_eq!(seen(), json!([null, "tone", null]));
    write("mine");
    assert_eq!(seen(), json!(["untracked", "mine", null]));
    world.remove("src/components/ui/chip.tsx");
    world.ok("add chip");
    assert_eq!(seen(), json!(["clean", "tone", null]));
    // Of the same length, so that only its content tells.
    write("mood");
    assert_eq!(seen(), json!(["edited", "mood", null]));

    serve(&world, &[chip("tone?: string; size?: number")]);
    insta::assert_snapshot!(world.transcript("info chip"), @r#"
    exit 0
    --- stdout
    @shadcn/chip  component, Free, installed, edited

    <Chip>
      mood  string

      import { Chip } from "@/components/ui/chip"

      export function Example() {
        return <Chip />
      }

    Install           wensity add @shadcn/chip
    --- stderr
    warning: this is your copy, and the registry has a newer version; an update of @shadcn/chip brings it
    "#);
    world.server.route("/shadcn/styles/base-nova/chip.json", |_| Reply::new(404, "gone"));
    assert_eq!(world.ok("info chip")["props"][0]["name"], "mood");
}

#[test]
fn a_javascript_project_keeps_the_registrys_types() {
    let source = "export function Chip({ tone }: { tone?: \"calm\" | \"loud\" }) {}\n";
    let world = nova(&[ui_item("chip", source)]);
    world.write(
        "components.json",
        world.read("components.json").replace("\"tsx\": true", "\"tsx\": false"),
    );
    world.ok("add chip");
    world.write(
        "src/components/ui/chip.jsx",
        "export function Chip({ tone = \"loud\", icon }) {}\n",
    );
    let props = world.ok("info chip")["props"].take();
    assert_eq!(
        json!([props[0]["type"], props[0]["defaultValue"], props[1]["name"]]),
        json!(["\"calm\" | \"loud\"", "loud", "icon"])
    );
}

#[test]
fn several_items_come_in_one_call_and_an_unknown_one_fails_alone() {
    let world = nova(&[
        chip("/** Its look. */ tone?: string"),
        ui_item("dot", "export const Dot = () => null"),
    ]);
    let mut mcp = world.mcp();
    let mut all = mcp.tool("wensity_get_item", json!({ "items": ["chip", "chpi", "dot"] }));
    assert_eq!(
        json!([all["items"][0]["id"], all["items"][1]["id"]]),
        json!(["@shadcn/chip", "@shadcn/dot"])
    );
    assert_eq!(all["failures"][0]["suggestions"][0], "chip");
    assert_eq!(all["items"][0]["props"][0]["description"], "Its look.");
    all = mcp.tool("wensity_get_item", json!({ "items": ["chip"], "brief": true }));
    assert_eq!(all["items"][0]["props"], json!([{ "name": "tone", "type": "string" }]));
    let many: Vec<String> = (0..21).map(|n| format!("item-{n}")).collect();
    assert_eq!(
        mcp.tool("wensity_get_item", json!({ "items": many }))["error"]["code"],
        "invalid_input"
    );
}
