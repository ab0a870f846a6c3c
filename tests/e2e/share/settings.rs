//! `registry init` and `registry add`.

use serde_json::json;

use super::{CHIP, acme_ui, consumer, edit, json_at};
use crate::support::World;

#[test]
fn init_makes_an_item_of_each_component_and_later_adds_only_the_new() {
    let world = World::shadcn();
    for (path, text) in [
        ("ui/chip.tsx", CHIP),
        ("ui/chip.test.tsx", ""),
        ("ui/chip.stories.tsx", ""),
        ("ui/index.ts", "export * from './chip'"),
        ("chip.tsx", "export const Chip = 1"),
        (
            "DataTable/index.tsx",
            "/** Rows, e.g. of users. Sortable. */\nexport default function DataTable() {}",
        ),
        ("DataTable/Row.tsx", "/** A row. */\nexport const Row = 1"),
    ] {
        world.write(format!("src/components/{path}"), text);
    }
    insta::assert_snapshot!(world.transcripts(&["registry init", "registry init", "registry init src/none"]), @r"
    $ registry init
    exit 0
    --- stdout
      + registry.json   3 items listed

    Listed chip, data-table, components-chip in [TIME]
    --- stderr
    warning: `homepage` in `registry.json` is a placeholder; put the registry's address there
    $ registry init
    exit 0
    --- stdout
    Nothing to change
    --- stderr
    $ registry init src/none
    exit 1
    --- stdout
    --- stderr
    error: there is no component in `src/none`
      hint: name the folder that has them, as in `wensity registry init src/components`
    ");
    edit(&world, "registry.json", "\"items\"", "// mine\n  \"items\"");
    world.write("src/hooks/use-open.ts", "/** Opens and closes. */\nexport function useOpen() {}");
    world.ok("registry init src/hooks");
    insta::assert_snapshot!("listed_components", world.read("registry.json"));
    world.ok("registry validate");
}

#[test]
fn add_keeps_components_json_readable_for_shadcn_and_bare_names_as_they_were() {
    let world = consumer();
    acme_ui(&world);
    world.server.json(
        "/shadcn/registries.json",
        &json!([{ "name": "@listed", "url": "https://listed.test/{name}.json" }]),
    );
    insta::assert_snapshot!(world.transcript("registry add @team=acme/ui @web=https://web.test/r/{name}.json @listed"), @r"
    exit 0
    --- stdout
      + wensity.json
      ~ components.json   @web added; @listed added

    Recorded @team, @web, @listed in [TIME]

      wensity list @team
    --- stderr
    ");
    let [own, shadcn] = ["wensity.json", "components.json"].map(|name| json_at(&world, name));
    assert_eq!(own["registries"], json!({ "@team": "git+https://github.com/acme/ui.git" }));
    assert_eq!(own["defaultRegistry"], "@shadcn");
    assert_eq!(
        Vec::from_iter(shadcn["registries"].as_object().unwrap().keys()),
        ["@acme", "@web", "@listed"]
    );
    let refusals = [
        ("@team=acme/ui#main", "invalid_input"),
        ("@shadcn=acme/ui", "invalid_input"),
        ("acme/ui", "invalid_input"),
        ("@a=https://web.test/r", "config_invalid"),
        ("@a=https://web.test/{name}.json?token=abc", "invalid_input"),
        ("@a=git+https://me:abc@127.0.0.1:1/ui.git", "invalid_input"),
        ("@a=git+ext::true", "config_invalid"),
        ("@a=./nowhere", "unknown_registry"),
    ];
    insta::assert_snapshot!(refusals.map(|(typed, code)| world.refusal(&format!("registry add {typed}"), code)).concat(), @r#"
    exit 1
    --- stdout
    --- stderr
    error: this project has another @team already
      hint: nothing was changed; `--overwrite` replaces it
    exit 1
    --- stdout
    --- stderr
    error: @shadcn is built in
      hint: give yours another name
    exit 1
    --- stdout
    --- stderr
    error: the registry has no name
      hint: write it like `@acme=git+https://host/ui.git`
    exit 1
    --- stdout
    --- stderr
    error: the setting for `@a` in `registries` has no URL with `{name}` in it
      hint: write it like `"https://host/r/{name}.json"`, or `{ "url": …, "headers": …, "params": … }`
      hint: a git repository is written `"git+https://host/ui.git"`, and a folder of sources `"./ui"`
    exit 1
    --- stdout
    --- stderr
    error: the address holds a token, and would be committed
      hint: write `${VARIABLE}` in its place, or leave it out and run `wensity login @a`
    exit 1
    --- stdout
    --- stderr
    error: the address holds a password or a token, and would be committed
      hint: leave it out; git's credential helper supplies it
    exit 1
    --- stdout
    --- stderr
    error: the address after `git+` cannot be used: it names a program for git to run
      hint: give the HTTPS or SSH address of a git repository, or its path
    exit 1
    --- stdout
    --- stderr
    error: there is no `[ROOT]/app/nowhere/registry.json`
      hint: `wensity registry init` writes one from a folder of components
      hint: the folder comes from `registries`
    "#);
    assert!(world.run("log").stdout.contains("registry add @team"));
    world.ok("undo");
    assert!(!world.exists("wensity.json"));
}
