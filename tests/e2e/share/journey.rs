//! From one app's components to another app's merged update, with real git.

use serde_json::json;

use super::{
    CARD, CARD_PATH, CHIP, CHIP_PATH, acme_ui, consumer, edit, entry, json_at, manifest, recorded,
};
use crate::support::{Repository, Run, Server, World};

/// `me:secret`
const BASIC: &str = "Basic bWU6c2VjcmV0";

fn fixed_chip() -> String {
    CHIP.replace("label.toLowerCase()", "label.trim().toLowerCase()")
}

fn assert_merged(world: &World) {
    assert_eq!(world.read(CHIP_PATH), fixed_chip().replace("px-2", "px-4"));
}

#[test]
fn one_apps_components_reach_another_and_its_fix_is_merged_there() {
    let world = consumer();
    let first = Repository::init(&world, "github/acme/ui.git");
    for name in ["tsconfig.json", "components.json", "src/index.css"] {
        world.write(first.path.join(name), world.read(name));
    }
    let package = json!({ "name": "@acme/web", "homepage": "https://acme.test", "dependencies": { "react": "^19.1.0", "motion": "^12.4.0" } });
    world.write_json(first.path.join("package.json"), &package);
    world.write(first.path.join(CHIP_PATH), CHIP);
    world.write(first.path.join(CARD_PATH), format!("import \"motion/react\"\n{CARD}"));
    let listed = Run::of(world.command("registry init").current_dir(&first.path));
    insta::assert_snapshot!(world.transcript_of(&listed), @r"
    exit 0
    --- stdout
      + registry.json   2 items listed

    Listed card, chip in [TIME]
    --- stderr
    ");
    assert_eq!(
        json_at(&world, "../github/acme/ui.git/registry.json")["items"][1]["description"],
        "A small label."
    );
    first.commit("2026-01-01", &[]);

    insta::assert_snapshot!(world.transcripts(&["list acme/ui", "add acme/ui/card"]), @r#"
    $ list acme/ui
    exit 0
    --- stdout
    acme/ui/card
    acme/ui/chip  A small label.
    --- stderr
    $ add acme/ui/card
    exit 0
    --- stdout
      + src/components/ui/card.tsx
      + src/components/ui/chip.tsx
      $ npm install 'motion@^12.4.0'

    Added acme/ui/card in [TIME]

      import { Card } from "@/components/ui/card"
    --- stderr
    "#);
    assert_eq!(
        recorded(&world, "acme/ui/chip"),
        json!({ "commit": first.git(&["rev-parse", "HEAD"]) })
    );
    let card = recorded(&world, "acme/ui/card");
    edit(&world, CHIP_PATH, "px-2", "px-4");
    first.commit("2026-01-02", &[(CHIP_PATH, &fixed_chip())]);

    insta::assert_snapshot!(world.transcripts(&["outdated", "update"]), @r"
    $ outdated
    exit 0
    --- stdout
    acme/ui/chip
      src/components/ui/chip.tsx   changed upstream

    `wensity diff --upstream` shows the changes, and `wensity update` merges them
    --- stderr
    $ update
    exit 0
    --- stdout
      ~ src/components/ui/chip.tsx   your edits kept
          Chip: changed

    Updated acme/ui/chip in [TIME]
    --- stderr
    ");
    assert_merged(&world);
    assert_eq!(recorded(&world, "acme/ui/chip")["commit"], first.git(&["rev-parse", "HEAD"]));
    assert_eq!(
        recorded(&world, "acme/ui/card"),
        card,
        "an unchanged item keeps its line of the lockfile"
    );
}

#[test]
fn a_tag_stays_until_another_is_named() {
    let world = consumer();
    let repository = acme_ui(&world);
    repository.git(&["tag", "-a", "-m", "first", "v1.0.0"]);
    world.ok("add acme/ui/card#v1.0.0");
    let first = json!({ "ref": "v1.0.0", "commit": repository.git(&["rev-parse", "HEAD"]) });
    assert_eq!(recorded(&world, "acme/ui/chip"), first);
    edit(&world, CHIP_PATH, "px-2", "px-4");
    repository.commit("2026-01-02", &[(CHIP_PATH, &fixed_chip())]);
    repository.git(&["tag", "v1.1.0"]);
    repository.git(&["tag", "v2.0.0+$(date)"]);

    let commands =
        ["update", "outdated --check", "add acme/ui/card#v1.1.0", "update card#v1.1.0", "outdated"];
    insta::assert_snapshot!(world.transcripts(&commands), @r"
    $ update
    exit 0
    --- stdout
    Nothing to change
    --- stderr
    $ outdated --check
    exit 0
    --- stdout
    acme/ui/card
      at v1.0.0   newer: v1.1.0
    acme/ui/chip
      at v1.0.0   newer: v1.1.0

    A tag stays until you name another, as in `wensity update acme/ui#v1.1.0`
    --- stderr
    $ add acme/ui/card#v1.1.0
    exit 1
    --- stdout
    --- stderr
    error: acme/ui/card is installed at `v1.0.0`
      hint: `wensity update acme/ui/card#v1.1.0` moves it, and keeps your edits
    $ update card#v1.1.0
    exit 0
    --- stdout
      ~ src/components/ui/chip.tsx   your edits kept
          Chip: changed

    Updated acme/ui/chip in [TIME]
    --- stderr
    $ outdated
    exit 0
    --- stdout
    Everything is up to date
    --- stderr
    ");
    assert_merged(&world);
    assert_eq!(recorded(&world, "acme/ui/chip")["ref"], "v1.1.0");
    world.ok("undo");
    assert_eq!(recorded(&world, "acme/ui/chip"), first);
}

#[test]
fn a_private_server_is_read_with_gits_credentials_and_never_gets_githubs_token() {
    let mut world = consumer();
    world.variables.push(("GH_TOKEN", "for-github-alone".to_owned()));
    let repository = acme_ui(&world);
    repository.git(&["config", "uploadpack.allowFilter", "true"]);
    let server = Server::start();
    let url = repository.serve_to(&server, Some(BASIC));
    let add = format!("registry add @team=git+{url}");
    world.fails(&add, "auth_required");
    let helper = |password: &str| {
        format!(
            "[credential]\nhelper = \"!f() {{ echo username=me; echo password={password}; }}; f\"\n"
        )
    };
    world.write("../home/.gitconfig", helper("wrong"));
    world.fails(&add, "auth_invalid");

    world.write("../home/.gitconfig", helper("secret"));
    world.ok(&add);
    world.ok("add @team/card");
    edit(&world, CHIP_PATH, "px-2", "px-4");
    repository.commit("2026-01-02", &[(CHIP_PATH, &fixed_chip())]);
    world.ok("update");
    assert_merged(&world);
    let sent =
        server.requests().into_iter().filter_map(|seen| seen.headers.get("authorization").cloned());
    assert!(sent.into_iter().all(|header| header.starts_with("Basic bWU6")));
    assert!(!world.read("wensity.lock").contains("secret"));
}

#[test]
fn a_repository_is_its_own_history_for_adopt() {
    let world = consumer();
    let repository = acme_ui(&world);
    repository.commit("2026-02-01", &[(CHIP_PATH, &fixed_chip())]);
    world.write(CHIP_PATH, CHIP.replace("px-2", "px-4"));
    let adopted = world.ok("adopt acme/ui/chip");
    assert_eq!(adopted["adoption"]["files"][0]["versionName"], "2026-01-01", "{adopted:#}");
    world.ok("update");
    assert_merged(&world);
}

#[test]
fn a_file_that_two_registries_have_is_the_teams_and_the_user_can_say_otherwise() {
    let world = consumer();
    let repository = acme_ui(&world);
    let chip = crate::support::ui_item("chip", CHIP);
    world.server.json("/shadcn/styles/new-york-v4/chip.json", &chip);
    world.server.json("/shadcn/styles/new-york-v4/registry.json", &json!({ "items": [chip] }));
    world.ok("registry add @team=git+https://github.com/acme/ui.git");
    world.write(CHIP_PATH, CHIP.replace("px-2", "px-4"));
    let installed = |command: &str| {
        world.ok(command);
        let items = world.ok("status")["items"].take();
        Vec::from_iter(items.as_array().unwrap().iter().map(|item| item["id"].clone()))
    };
    assert_eq!(installed("adopt"), ["@team/chip"]);
    assert_eq!(installed("adopt @shadcn/chip"), ["@shadcn/chip"]);
    repository.commit("2026-02-01", &[(CHIP_PATH, &fixed_chip())]);
    assert_eq!(installed("adopt @team/chip"), ["@team/chip"]);
    world.ok("update");
    assert_merged(&world);
}

#[test]
fn a_monorepos_package_is_shared_through_an_include_at_the_root() {
    let world = consumer();
    let repository = Repository::init(&world, "github/acme/mono.git");
    let package = json!({
        "name": "@repo/ui", "exports": { "./*": "./src/*.tsx" }, "dependencies": { "motion": "catalog:" },
    });
    let listed = manifest(&[entry("chip", "src/chip.tsx"), entry("card", "src/card.tsx")]);
    let card =
        format!("import \"motion\"\n{}", CARD.replace("@/components/ui/chip", "@repo/ui/chip"));
    let files = [
        ("registry.json", r#"{ "include": ["packages/ui/registry.json"] }"#),
        ("pnpm-workspace.yaml", "packages: [packages/*]\ncatalog: { motion: ^12.1.0 }\n"),
        ("packages/ui/package.json", &package.to_string()),
        ("packages/ui/registry.json", &listed),
        ("packages/ui/src/chip.tsx", CHIP),
        ("packages/ui/src/card.tsx", &card),
    ];
    repository.commit("2026-01-01", &files);
    world.ok("add acme/mono/card");
    assert_eq!(world.read(CHIP_PATH), CHIP);
    assert_eq!(world.read(CARD_PATH), format!("import \"motion\"\n{CARD}"));
    assert_eq!(world.manager_runs(), ["npm install motion@^12.1.0"]);
}

#[test]
fn a_folder_is_a_registry_with_no_build() {
    let world = consumer();
    let folder = acme_ui(&world).path;
    world.ok("registry add @team=../github/acme/ui.git");
    world.ok("add @team/card");
    edit(&world, CHIP_PATH, "px-2", "px-4");
    world.write(folder.join(CHIP_PATH), fixed_chip());
    world.ok("update");
    assert_merged(&world);
    assert_eq!(
        json_at(&world, "wensity.lock")["packages"]["."]["@team/chip"]["origin"],
        "../github/acme/ui.git"
    );
}
