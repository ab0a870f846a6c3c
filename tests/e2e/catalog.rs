//! Search, item docs, install commands and conventions.

use serde_json::{Value, json};

use crate::support::{Reply, World};

const CHIP: &str = r#"import { cva, type VariantProps } from "class-variance-authority"
const chip = cva("secret-class", { variants: { tone: { calm: "", loud: "" } }, defaultVariants: { tone: "calm" } })
interface Props extends React.ComponentProps<"span">, VariantProps<typeof chip> {
  /** What it says. */
  label: string
}
export function Chip({ label }: Props) { return label }
export function ChipIcon({ size = 16 }: { size?: number }) { return size }
"#;

fn item(name: &str, kind: &str, content: &str, more: Value) -> Value {
    let file = json!({ "path": format!("registry/acme/{kind}/{name}.tsx"), "type": format!("registry:{kind}"), "content": content });
    let mut item = json!({ "name": name, "type": format!("registry:{kind}"), "files": [file] });
    item.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    item
}

/// Serves `items`, and their index, under `folder`.
fn serve(world: &World, folder: &str, items: &[Value]) {
    world.server.json(&format!("{folder}/registry.json"), &json!({ "items": items }));
    for item in items {
        world.server.json(&format!("{folder}/{}.json", item["name"].as_str().unwrap()), item);
    }
}

/// A project whose components live under `~/kit`, with `items` in `@acme`.
fn acme(items: &[Value]) -> World {
    let world = World::vite();
    world.write_json(
        "tsconfig.json",
        &json!({ "compilerOptions": { "paths": { "~/*": ["./src/*"] } } }),
    );
    world.write_json(
        "components.json",
        &json!({
            "tailwind": { "css": "src/index.css" },
            "aliases": { "components": "~/parts", "ui": "~/kit", "utils": "~/lib/utils" },
            "registries": { "@acme": format!("{}/acme/{{name}}.json", world.server.origin) },
        }),
    );
    serve(&world, "/acme", items);
    serve(&world, "/r", &[]);
    serve(&world, "/shadcn/styles/new-york-v4", &[]);
    world
}

fn ids(found: &Value) -> Vec<&str> {
    found["results"].as_array().unwrap().iter().map(|hit| hit["id"].as_str().unwrap()).collect()
}

fn requests_for(world: &World, path: &str) -> usize {
    world.server.requests().iter().filter(|seen| seen.path == path).count()
}

#[test]
fn search_ranks_every_registry_and_marks_what_is_installed() {
    let more = json!({ "categories": ["Overlays"], "dependencies": ["vaul@^1"], "meta": { "tags": ["touch"] } });
    let world =
        acme(&[item("drawer", "ui", CHIP, more), item("alert-dialog", "ui", CHIP, json!({}))]);
    let mut mcp = world.mcp();
    let mut search = |arguments| mcp.tool("wensity_search", arguments);
    assert_eq!(
        ids(&search(json!({ "query": "confirm a destructive delete" })))[..2],
        ["@acme/alert-dialog", "@starter/dialog"]
    );
    for filter in [
        json!({ "category": "overlays", "registry": "@acme" }),
        json!({ "tag": "touch" }),
        json!({ "dependency": "vaul" }),
    ] {
        assert_eq!(ids(&search(filter)), ["@acme/drawer"]);
    }
    assert_eq!(
        ids(&search(json!({ "similarTo": "@starter/dialog", "registry": "@acme" }))),
        ["@acme/alert-dialog", "@acme/drawer"]
    );
    assert_eq!(
        search(json!({ "similarTo": "@acme/drawr" }))["suggestions"],
        json!(["@acme/drawer"])
    );

    let second = search(json!({ "registry": "@acme", "limit": 1, "offset": 1 }));
    assert_eq!((ids(&second), &second["total"]), (vec!["@acme/alert-dialog"], &json!(2)));
    let nothing = search(json!({ "query": "xqzvw" }));
    assert_eq!(
        (&nothing["ok"], &nothing["count"], nothing["message"].is_string()),
        (&json!(true), &json!(0), true)
    );
    assert!(
        search(json!({ "kind": "componnet" }))["message"].as_str().unwrap().contains("`component`")
    );
    assert_eq!(search(json!({ "query": "a".repeat(1001) }))["error"]["code"], "limit_exceeded");

    world.ok("add @acme/drawer --no-install");
    let drawer = world.ok("search bottom sheet");
    assert_eq!(
        (ids(&drawer)[0], &drawer["results"][0]["installed"]),
        ("@acme/drawer", &json!(true))
    );
}

#[test]
fn an_index_is_cached_until_refresh_and_one_that_is_down_costs_a_warning() {
    let world = acme(&[]);
    assert_eq!(world.ok("search zorblat")["count"], 0);
    serve(&world, "/acme", &[item("zorblat", "ui", CHIP, json!({}))]);
    assert_eq!(world.ok("search zorblat")["count"], 0);
    assert_eq!(ids(&world.ok("search zorblat --refresh")), ["@acme/zorblat"]);

    world.server.route("/acme/registry.json", |_| Reply::new(500, "down"));
    let found = world.ok("search button --refresh");
    assert_eq!(ids(&found)[0], "@starter/button");
    assert!(found["warnings"][0].as_str().unwrap().starts_with("@acme was left out"));
    world.fails("search button --registry @acme --refresh", "network_error");
}

#[test]
fn docs_come_from_the_source_and_hold_none_of_it() {
    let world = acme(&[item("chip", "ui", CHIP, json!({ "description": "A chip." }))]);
    insta::assert_snapshot!(world.transcript("info @acme/chip"), @r#"
    exit 0
    --- stdout
    @acme/chip  component, Free
    A chip.

    <Chip>  extends React.ComponentProps<"span">
      label  string  required
             What it says.
      tone   "calm" | "loud" = calm
    <ChipIcon>
      size  number = 16

      import { Chip } from "~/kit/chip"

      export function Example() {
        return <Chip label="Text" />
      }

    Packages          class-variance-authority
    Install           wensity add @acme/chip
    --- stderr
    "#);

    let (mut mcp, before) = (world.mcp(), requests_for(&world, "/acme/chip.json"));
    let result = mcp.call("wensity_get_item", json!({ "item": "@acme/chip" }));
    assert!(!result.to_string().contains("secret-class"));
    let docs = mcp.tool("wensity_get_item", json!({ "item": "@acme/chip" }));
    assert_eq!(
        (&docs["exports"], &docs["props"][1]["values"]),
        (&json!(["Chip", "ChipIcon"]), &json!(["calm", "loud"]))
    );
    assert!(requests_for(&world, "/acme/chip.json") <= before + 1);

    world.write("components.json", world.read("components.json").replace("~/kit", "~/moved"));
    assert_eq!(
        mcp.tool("wensity_get_item", json!({ "item": "@acme/chip" }))["importPath"],
        "~/moved/chip"
    );
    assert_eq!(
        mcp.tool("wensity_get_item", json!({ "item": "@acme/chpi" }))["suggestions"],
        json!(["@acme/chip"])
    );
}

#[test]
fn usage_is_the_registrys_example_with_this_projects_imports() {
    let demo = "import { Chip } from \"@/registry/acme/ui/chip\"\nimport { Card } from \"@/registry/acme/ui/card\"\nexport default () => <Card><Chip label=\"a\" /></Card>\n";
    let world = acme(&[
        item("chip", "ui", CHIP, json!({})),
        item("chip-demo", "example", demo, json!({})),
        item("pill", "ui", CHIP, json!({ "meta": { "example": "<Chip label=\"b\" />" } })),
    ]);
    serve(
        &world,
        "/shadcn/styles/new-york-v4",
        &[item("card", "ui", &CHIP.replace("Chip", "Card"), json!({}))],
    );
    let chip = world.ok("info @acme/chip");
    assert_eq!(chip["usage"], demo.replace("@/registry/acme/ui", "~/kit"));
    assert_eq!(chip["usageNeeds"], json!(["@shadcn/card"]));
    assert_eq!(
        world.ok("info @acme/pill")["usage"],
        "import { Chip } from \"~/kit/pill\"\n\n<Chip label=\"b\" />"
    );
}

#[test]
fn an_item_with_a_fault_is_still_described() {
    let world = acme(&[
        item("torn", "ui", "export function Torn( {", json!({ "description": "Torn." })),
        item("needy", "ui", CHIP, json!({ "registryDependencies": ["@acme/gone"] })),
    ]);
    let torn = world.ok("info @acme/torn");
    assert_eq!((&torn["description"], &torn["props"]), (&json!("Torn."), &json!([])));
    insta::assert_snapshot!(world.transcript("info @acme/torn"), @r"
    exit 0
    --- stdout
    @acme/torn  component, Free
    Torn.

    Install           wensity add @acme/torn
    --- stderr
    warning: `registry/acme/ui/torn.tsx` does not parse (line 1, column 24: expected `}` but found `EOF`), so its props are unknown
    ");
    let needy = world.ok("info @acme/needy");
    assert_eq!(
        (&needy["canInstall"], &needy["props"][0]["name"]),
        (&json!(false), &json!("label"))
    );
}

#[test]
fn a_pro_item_is_shown_without_being_requested() {
    let world = World::vite();
    serve(&world, "/r", &[item("orb", "ui", CHIP, json!({ "categories": ["pro", "Effects"] }))]);
    let hit = world.ok("search orb --tier pro")["results"][0].clone();
    assert_eq!((&hit["accessLabel"], &hit["category"]), (&json!("Needs Pro"), &json!("Effects")));
    let docs = world.ok("info @wensity/orb");
    assert_eq!((&docs["accessLabel"], &docs["canInstall"]), (&json!("Needs Pro"), &json!(false)));
    assert_eq!(requests_for(&world, "/r/orb.json"), 0);
}

#[test]
fn the_catalogue_works_outside_a_project() {
    let world = World::empty();
    assert_eq!(ids(&world.ok("search modal --registry @starter"))[0], "@starter/dialog");
    assert_eq!(world.ok("info @starter/button")["importPath"], "@/components/wensity/button");
    let command =
        world.mcp().tool("wensity_get_install_command", json!({ "items": ["@starter/badge"] }));
    assert_eq!(command["command"], "wensity add @starter/badge");
    world.fails("conventions", "project_not_found");
    assert!(world.tree().is_empty());
}

#[test]
fn the_install_command_runs_only_a_local_binary() {
    let world = acme(&[
        item(
            "chip",
            "ui",
            "export const Chip = () => null",
            json!({ "dependencies": ["a@>=1 <3"], "registryDependencies": ["@acme/dot"] }),
        ),
        item("dot", "ui", "export const Dot = () => null", json!({ "devDependencies": ["b"] })),
    ]);
    let mut mcp = world.mcp();
    let mut ask = |arguments| mcp.tool("wensity_get_install_command", arguments);
    let plain = ask(json!({ "items": ["@acme/chip"], "packageManager": "yarn" }));
    assert_eq!(plain["command"], "wensity add @acme/chip");
    assert_eq!(plain["packageCommand"], "yarn add 'a@>=1 <3' && yarn add -D b");
    assert_eq!(plain["items"][1], json!({ "id": "@acme/dot", "name": "dot", "requested": false }));

    world.write_json(
        "package.json",
        &json!({ "packageManager": "pnpm@10.0.0", "devDependencies": { "wensity-rs": "0.1.0" } }),
    );
    assert_eq!(
        ask(json!({ "items": ["@acme/chip"] }))["command"],
        "pnpm exec wensity add @acme/chip"
    );
    let wrong = ask(json!({ "items": ["@acme/chpi", "@acme/dot", "@acme/modal"] }));
    assert_eq!(wrong["invalidComponents"], json!(["@acme/chpi", "@acme/modal"]));
    assert_eq!(wrong["suggestions"].as_array().unwrap()[..2], ["@acme/chip", "@starter/dialog"]);
    assert_eq!(
        ask(json!({ "items": ["@acme/dot"], "packageManager": "pip" }))["error"]["code"],
        "invalid_input"
    );
}

#[test]
fn conventions_are_true_of_the_project() {
    let world = acme(&[]);
    world.server.json(
        "/acme/registry.json",
        &json!({ "items": [], "meta": { "conventions": { "forms": "Use Acme's fields." } } }),
    );
    world.write_json("package.json", &json!({ "dependencies": { "react": "19", "next": "16", "lucide-react": "1", "react-hook-form": "7" } }));
    world.write(
        "src/kit/input.tsx",
        "export function Input(props: React.ComponentProps<\"input\">) {}",
    );
    world.write(
        "src/kit/switch.tsx",
        "\"use client\"\nimport { Switch as SwitchPrimitive } from \"radix-ui\"\nexport function Switch(props: React.ComponentProps<typeof SwitchPrimitive.Root>) {}",
    );
    insta::assert_snapshot!(world.transcript("conventions"), @r#"
    exit 0
    --- stdout
    imports
      - Components are files of this project, not a package. Import each from its own file: `~/kit/<name>`.
      - `cn` comes from `~/lib/utils`. The first install creates it.
      - Take icons from `lucide-react`.

    styling
      - Style with Tailwind v4 classes. The theme is extended with `@theme` in CSS.
      - Join classes with `cn(base, isActive && extra, className)`: of two that conflict, the later wins.

    forms
      - Forms use `react-hook-form`.
      - With react-hook-form, spread `{...register("name")}` on `Input`.
      - With react-hook-form, use a `Controller` for `Switch`: `checked={field.value} onCheckedChange={field.onChange}`.
      - @acme: Use Acme's fields.

    controlled
      - Keep a control either controlled or uncontrolled for its whole life: a held value is never `undefined`.
      - `Input`: `defaultValue` to start from a value, or `value` and `onChange`, which gets an event, to hold it yourself.
      - `Switch`: `defaultChecked` to start from a value, or `checked` and `onCheckedChange` to hold it yourself.

    composition
      - In `Switch`, a part that renders an element, such as a trigger, becomes another element with `asChild` and one child: `<Trigger asChild><Button>Open</Button></Trigger>`.
      - An item's sub-parts are exported from its own file; its usage shows how they nest.

    animation
      - No script animation library is installed: use CSS transitions and keyframes.
      - Put movement behind `motion-safe:`, for those who ask for less of it.

    ssr
      - Files are server components by default. Start a file with `"use client"` once it uses state, effects or event handlers.
      - Already client components, which a server component can render but not pass a handler to: `Switch`.
      - Pages also render on the server: read `window`, `document` and `localStorage` in effects and handlers only.

    theming
      - Design tokens are CSS variables, and installs add theirs to `src/index.css`. Change a look there, not in a component.
      - After changing a colour, check contrast with `wensity theme check` or `wensity_validate_theme`.
    --- stderr
    "#);
    assert_eq!(world.ok("conventions ssr")["topics"].as_array().unwrap().len(), 1);
    assert_eq!(world.fails("conventions froms", "unknown_topic")["suggestions"], json!(["forms"]));
}

#[test]
fn info_names_the_main_part_and_describes_an_edited_copy() {
    let source =
        "export function Collapse() {}\nexport function Tree(props: { depth: number }) {}\n";
    let world = acme(&[item("file-tree", "ui", source, json!({}))]);
    world.ok("add @acme/file-tree");
    let docs = world.ok("info @acme/file-tree");
    assert_eq!(docs["component"], "Tree");
    assert!(!docs.to_string().contains("edited"));
    world.write("src/kit/file-tree.tsx", source.replace("depth", "height"));
    insta::assert_snapshot!(world.transcript("info @acme/file-tree"), @r#"
    exit 0
    --- stdout
    @acme/file-tree  component, Free, installed, edited

    <Tree>
      height  number  required
    <Collapse>

      import { Tree } from "~/kit/file-tree"

      export function Example() {
        return <Tree height={0} />
      }

    Install           wensity add @acme/file-tree
    --- stderr
    "#);
}

#[test]
fn search_takes_an_id_or_a_filter_alone_and_refuses_a_missing_folder() {
    let world = acme(&[item("button", "ui", CHIP, json!({ "dependencies": ["cobe"] }))]);
    for query in ["@acme/button", "--dependency cobe"] {
        let found = world.ok(&format!("search {query}"));
        assert_eq!(
            (&found["results"][0]["id"], &found["total"]),
            (&json!("@acme/button"), &json!(1))
        );
    }
    for command in ["search button", "info button"] {
        world.fails(&format!("{command} --cwd nowhere"), "project_not_found");
    }
}

#[test]
fn many_unknown_names_get_five_suggestions() {
    let wrong = acme(&[]).fails("add modal dropdown toggle hint textbox", "unknown_item");
    assert_eq!(wrong["suggestions"].as_array().unwrap().len(), 5);
}
