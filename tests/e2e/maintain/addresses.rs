//! Items that are named by a URL with a query, and registries that leave out a file's content.

use serde_json::{Value, json};

use super::{CHIP, CHIP_FILE, needing, states, world};
use crate::support::{Reply, Server, World, ui_item};

const TOKEN: &str = "hunter-two";

/// `/variants/badge.json` is another file for each `style`, and says its `version`.
fn serve_variants(world: &World, version: u32) {
    world.server.route("/variants/badge.json", move |seen| {
        let style = seen.path.split_once("style=").map_or("plain", |(_, style)| style);
        let content = format!("export const {style} = {version}\n");
        Reply::json(&ui_item(&format!("badge-{style}"), &content))
    });
}

fn serve_with_token(server: &Server, item: &Value) {
    let reply = Reply::json(item);
    server.route(&format!("/r/{}.json", item["name"].as_str().unwrap()), move |seen| {
        let is_allowed = seen.path.contains(&format!("token={TOKEN}"));
        if is_allowed { reply.clone() } else { Reply::new(401, "") }
    });
}

#[test]
fn each_variant_is_an_item_of_its_own_and_stays_that_variant() {
    let world = World::shadcn();
    let url = format!("{}/variants/badge.json", world.server.origin);
    serve_variants(&world, 1);
    for query in ["?style=fancy", "?style=bold", ""] {
        world.ok(&format!("add {url}{query}"));
    }
    serve_variants(&world, 2);
    world.ok("update");
    for style in ["fancy", "bold", "plain"] {
        let file = world.read(&format!("src/components/ui/badge-{style}.tsx"));
        assert_eq!(file, format!("export const {style} = 2\n"));
    }
    world.ok(&format!("remove {url}?style=bold"));
    assert_eq!(states(&world), json!({ &url: "clean", format!("{url}?style=fancy"): "clean" }));
}

#[test]
fn a_url_into_a_configured_registry_keeps_its_query() {
    let world = World::shadcn();
    world.publish(&ui_item("chip", CHIP));
    let url = format!("{}/acme/chip.json", world.server.origin);
    world.ok(&format!("add {url}?style=fancy"));
    world.ok("update");
    assert_eq!(world.server.requests().last().unwrap().path, "/acme/chip.json?style=fancy");
    world.ok(&format!("remove {url}?style=fancy"));

    world.ok(&format!("add {url}"));
    assert_eq!(states(&world), json!({ "@acme/chip": "clean" }));
    world.ok(&format!("remove {url}"));
    assert_eq!(states(&world), json!({}));
}

#[test]
fn a_token_reaches_its_origin_alone_is_never_kept_and_can_be_given_again() {
    let world = World::shadcn();
    let (private, other) = (Server::start(), Server::start());
    let url = |name: &str| format!("{}/r/{name}.json", private.origin);
    let publish_menu = |version: u32| {
        let content = format!("import \"@/registry/ui/undeclared\"\nexport const v = {version}\n");
        let mut menu = ui_item("menu", &content);
        menu["registryDependencies"] = json!([url("row"), format!("{}/icon.json", other.origin)]);
        serve_with_token(&private, &menu);
    };
    let mut row = needing("row", &[]);
    row["registryDependencies"] = json!([url("menu")]);
    serve_with_token(&private, &row);
    serve_with_token(&private, &needing("undeclared", &[]));
    other.json("/icon.json", &needing("icon", &[]));
    publish_menu(1);

    let typed = format!("{}?token={TOKEN}", url("menu"));
    let mut shown = world.ok(&format!("add {typed}")).to_string();
    assert_eq!(states(&world).as_object().unwrap().len(), 4);

    publish_menu(2);
    let refusal = world.fails(&format!("update {}", url("menu")), "auth_required").to_string();
    let remedy = format!("`wensity update '{}?token=…'`", url("menu"));
    assert!(refusal.contains(&remedy), "{refusal}");
    assert!(world.ok("update")["warnings"].to_string().contains(&remedy));

    for command in ["info", "diff", "diff --upstream", "update --dry-run", "update"] {
        let run = world.run(&format!("{command} {typed}")).exits(0);
        shown += &(run.stdout + &run.stderr);
    }
    assert!(world.read("src/components/ui/menu.tsx").contains("v = 2"));
    shown += &world.ok("log").to_string();
    shown +=
        &world.fails(&format!("remove {}?token={TOKEN}", url("no")), "not_installed").to_string();
    for (path, bytes) in world.tree() {
        assert!(!String::from_utf8_lossy(&bytes.unwrap_or_default()).contains(TOKEN), "{path}");
    }
    shown += &world.ok(&format!("remove {typed} {} --force", url("row"))).to_string();
    assert!(!world.exists("src/components/ui/menu.tsx"));
    assert!(!shown.contains(TOKEN), "{shown}");
    assert!(other.requests().iter().all(|seen| !format!("{seen:?}").contains(TOKEN)));
}

#[test]
fn a_parameter_that_only_looks_like_a_secret_is_named() {
    let world = World::shadcn();
    serve_variants(&world, 1);
    let url = format!("{}/variants/badge.json", world.server.origin);
    let warning = format!(
        "{url} is recorded without `id`, which looks like a secret; give the whole address to `wensity update`"
    );
    assert_eq!(world.ok(&format!("add {url}?id=9f86d081884c7d65"))["warnings"], json!([warning]));
}

#[test]
fn a_file_without_content_changes_nothing() {
    let world = world();
    world.publish(&needing("other", &[]));
    world.ok("add @acme/other");
    world.publish(&ui_item("other", "export const name = \"new\"\n"));
    world.publish(&needing("menu", &["chip"]));
    let mut chip = ui_item("chip", CHIP);
    chip["files"][0].as_object_mut().unwrap().remove("content");
    world.publish(&chip);
    for command in [
        "update",
        "update chip",
        "update chip --overwrite",
        "add @acme/chip --overwrite",
        "add @acme/menu",
        "outdated",
        "diff --upstream",
    ] {
        let failure = world.fails(command, "registry_invalid");
        assert_eq!(failure["error"]["details"]["fileWithoutContent"], "ui/chip.tsx");
    }
    assert_eq!(world.ok("info @acme/chip")["canInstall"], false);
    world.ok("update other");

    world.publish(&ui_item("chip", &CHIP.replace("px-2", "px-3")));
    world.ok("update");
    assert!(world.read(CHIP_FILE).contains("px-3"));
}
