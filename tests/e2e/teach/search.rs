use serde_json::{Value, json};

use super::{nova, text};
use crate::support::{Reply, World, ui_item};

fn controls() -> World {
    let item = |name| ui_item(name, "export function Control() {}\n");
    nova(&["menubar", "textarea", "dialog", "switch", "checkbox", "button"].map(item))
}

fn first(world: &World, query: &str) -> Value {
    world.ok(&format!("search {query}"))["results"][0].take()
}

#[test]
fn a_need_that_nothing_meets_is_admitted() {
    let world = controls();
    insta::assert_snapshot!(world.transcript("search rich text editor --limit 2"), @r"
    exit 0
    --- stdout
    @shadcn/textarea   [weak] 
    @starter/textarea  [weak] A multi-line text box for a message or a comment, which grows with its text.
    Nothing seems to fit: these only share words with the need. Try other words, or build it from smaller parts.

    2 more with `--offset 2`
    --- stderr
    ");
    let found = world.ok("search modal");
    assert_eq!((&found["results"][0]["match"], found.get("message")), (&json!("strong"), None));
}

#[test]
fn what_the_project_has_comes_first_and_the_starter_never_does() {
    let world = controls();
    for query in ["button", "modal", "select", "tooltip on a button"] {
        let found = world.ok(&format!("search {query}"));
        let ids: Vec<_> = found["results"]
            .as_array()
            .unwrap()
            .iter()
            .map(|it| it["id"].as_str().unwrap())
            .collect();
        assert!(
            !ids[0].starts_with("@starter") || ids.iter().all(|id| id.starts_with("@starter")),
            "{ids:?}"
        );
    }
    let rival = ui_item("button", "export function Button() {}\n");
    world.server.json("/acme/registry.json", &json!({ "items": [rival] }));
    world.publish(&rival);
    assert_eq!(first(&world, "button --refresh")["id"], "@shadcn/button");
    world.ok("add @acme/button");
    assert_eq!(first(&world, "button")["id"], "@acme/button");
}

#[test]
fn the_teams_own_components_are_found_and_described() {
    let world = controls();
    world.write("src/components/ui/dialog.tsx", "export function Dialog() {}\n");
    world.write("src/components/billing/PlanCard.stories.tsx", "export const Story = () => null\n");
    world.write(
        "src/components/billing/PlanCard.tsx",
        "/** A subscription with its price. */\nexport default function PlanCard(props: { price: number }) {}\n",
    );
    insta::assert_snapshot!(
        world.transcripts(&[
            "search subscription price --limit 1",
            "search modal --limit 1",
            "list @project",
            "info @project/billing/PlanCard",
            "add @project/billing/PlanCard",
        ]),
        @r#"
    $ search subscription price --limit 1
    exit 0
    --- stdout
    @project/billing/PlanCard  [in this project] A subscription with its price.
    --- stderr
    $ search modal --limit 1
    exit 0
    --- stdout
    @shadcn/dialog  [in this project] 

    1 more with `--offset 1`
    --- stderr
    $ list @project
    exit 0
    --- stdout
    @project/billing/PlanCard  [in this project] A subscription with its price.
    @project/ui/dialog         [in this project] 
    --- stderr
    $ info @project/billing/PlanCard
    exit 0
    --- stdout
    @project/billing/PlanCard  component, Free, in this project
    A subscription with its price.

    <PlanCard>
      price  number  required

      import PlanCard from "@/components/billing/PlanCard"

      export function Example() {
        return <PlanCard price={0} />
      }

    --- stderr
    $ add @project/billing/PlanCard
    exit 1
    --- stdout
    --- stderr
    error: `@project/billing/PlanCard` is a file of this project, with nothing to install
      hint: leave it out, and import it as it is
    "#
    );
    let failure = world.fails("info @project/billing/PlanCrad", "unknown_item");
    assert_eq!(failure["suggestions"][0], "@project/billing/PlanCard");
    world.fails("info @project/../../package", "unknown_item");
}

#[test]
fn a_warning_is_given_once_and_none_for_a_registry_that_is_not_used() {
    let world = controls();
    for registry in ["/r", "/acme"] {
        world.server.route(&format!("{registry}/registry.json"), |_| Reply::new(404, "none"));
    }
    let mut mcp = world.mcp();
    let mut search = || mcp.call("wensity_search", json!({ "query": "modal", "limit": 1 }));
    let (first, second) = (search(), search());
    assert_eq!(first["structuredContent"], second["structuredContent"]);
    assert!(text(&first).contains("@acme was left out") && !text(&first).contains("@wensity"));
    insta::assert_snapshot!(text(&second), @r#"{"ok":true,"total":2,"results":[{"id":"@shadcn/dialog","match":"strong"}],"warningsAsBefore":1}"#);
}

#[test]
fn conventions_follow_the_style_before_anything_is_installed() {
    let world = controls();
    insta::assert_snapshot!(world.transcripts(&["conventions composition", "conventions imports"]), @r"
    $ conventions composition
    exit 0
    --- stdout
    composition
      - In Base UI components, a part that renders an element, such as a trigger, becomes the element passed to `render`: `<Trigger render={<Button />}>Open</Trigger>`.
      - In Base UI, add `nativeButton={false}` where `render` is no `<button>`. A menu's label throws outside a group, and its items take `onClick`, not `onSelect`.
      - An item's sub-parts are exported from its own file; its usage shows how they nest.
    --- stderr
    $ conventions imports
    exit 0
    --- stdout
    imports
      - Components are files of this project, not a package. Import each from its own file: `@/components/ui/<name>`.
      - `cn` comes from `@/lib/utils`. The first install creates it.
      - Take icons from `lucide-react`, which the first component with an icon installs.
    --- stderr
    ");
    world
        .write("components.json", world.read("components.json").replace("base-nova", "radix-nova"));
    assert!(world.ok("conventions composition").to_string().contains("`asChild` and one child"));
}
