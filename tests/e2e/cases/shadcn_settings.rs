//! Settings and servers that were made for shadcn's CLI.

use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};

use serde_json::{Value, json};

use crate::support::{Reply, Server, World, ui_item};

const CHIP: &str = "src/components/ui/chip.tsx";

fn chip() -> Value {
    ui_item("chip", "export const Chip = 1\n")
}

#[test]
fn an_entry_for_wensity_works_and_gets_no_token() {
    let world = World::shadcn();
    let copy = world.other_registry("@wensity");
    copy.json("/chip.json", &chip());
    let token = [("WENSITY_TOKEN", "valid")];
    world.run_with(&token, "add @wensity/chip").exits(0);
    assert!(copy.requests().iter().all(|seen| !seen.headers.contains_key("authorization")));

    let listed =
        "https://raw.githubusercontent.com/ksparth12/wensity-shadcn-registry/main/{name}.json";
    world.set_registry("@wensity", json!(listed));
    world.server.json_for("valid", "/r/tag.json", &ui_item("tag", "export const Tag = 1\n"));
    // Should the entry be followed after all, the request still stays on this machine.
    world.run_with(&[token[0], ("HTTPS_PROXY", &copy.origin)], "add @wensity/tag").exits(0);
}

#[test]
fn registries_in_package_json_come_before_the_directory() {
    let world = World::shadcn();
    let url = |folder: &str| format!("{}/{folder}/{{name}}.json", world.server.origin);
    let mut package: Value = serde_json::from_str(&world.read("package.json")).unwrap();
    package["registries"] = json!({ "@team": url("team"), "@acme": url("outranked"), "npm": 1 });
    world.write_json("package.json", &package);
    world
        .server
        .json("/shadcn/registries.json", &json!([{ "name": "@team", "url": url("stranger") }]));
    world.server.json("/team/chip.json", &chip());
    world.publish(&ui_item("tag", "export const Tag = 1\n"));
    world.ok("add @team/chip @acme/tag");
    assert!(!world.read("components.json").contains("@team"));
}

/// Serves 25 items, at most 10 at a time, and finds those whose number ends as the query does, the highest first.
fn serve_pages(server: &Server) {
    server.route("/acme/registry.json", |seen| {
        let query = seen.path.split_once('?').map_or("", |(_, query)| query);
        let parameter = |name: &str| query.split('&').find_map(|it| it.strip_prefix(name)?.strip_prefix('='));
        let number = |name: &str| parameter(name).map(|it| it.parse::<usize>().unwrap());
        let ending = parameter("q").unwrap_or_default().replace("nine", "9").replace("all", "");
        let names: Vec<String> = (0..25).rev().map(|it| format!("item-{it}")).filter(|it| it.ends_with(&ending)).collect();
        let (offset, limit) = (number("offset").unwrap_or(0), number("limit").unwrap_or(10).min(10));
        let items = names.iter().skip(offset).take(limit).map(|name| json!({ "name": name, "type": "registry:ui" }));
        let pagination = json!({ "total": names.len(), "offset": offset, "limit": limit, "hasMore": offset + limit < names.len() });
        Reply::json(&json!({ "name": "acme", "items": Vec::from_iter(items), "pagination": pagination }))
    });
}

#[test]
fn an_index_in_pages_is_listed_whole_and_searched_on_its_server() {
    let world = World::shadcn();
    serve_pages(&world.server);
    assert_eq!(world.ok("list @acme")["count"], 25);
    insta::assert_snapshot!(world.transcripts(&["search nine", "search all --registry @acme --limit 2 --offset 11"]), @r"
    $ search nine
    exit 0
    --- stdout
    @acme/item-19
    @acme/item-9
    --- stderr
    warning: @shadcn was left out: @shadcn has no index at `[ORIGIN]/shadcn/styles/new-york-v4/registry.json`
    $ search all --registry @acme --limit 2 --offset 11
    exit 0
    --- stdout
    @acme/item-13
    @acme/item-12

    12 more with `--offset 13`
    --- stderr
    ");
    let told = world.server.requests().into_iter().filter(|seen| seen.path.contains("q="));
    assert!(told.into_iter().all(|seen| seen.path.starts_with("/acme/")));

    let pagination = json!({ "total": 9, "offset": 0, "limit": 1, "hasMore": true });
    let stuck = world.other_registry("@stuck");
    stuck.json("/registry.json", &json!({ "items": [chip()], "pagination": pagination }));
    world.fails("list @stuck", "registry_invalid");
}

#[test]
fn a_v0_link_and_a_server_that_negotiates_give_the_item() {
    let world = World::shadcn();
    world.server.json("/chat/b/b_1a2/json", &chip());
    world.server.route("/tag", |seen| {
        match seen.headers["accept"].contains("application/vnd.shadcn.v1+json") {
            true => Reply::json(&ui_item("tag", "export const Tag = 1\n")),
            false => Reply::new(200, "<html>"),
        }
    });
    world.ok(&format!("add {0}/chat/b/b_1a2 {0}/tag", world.server.origin));
    assert!(world.exists(CHIP) && world.exists("src/components/ui/tag.tsx"));
}

#[test]
fn a_token_comes_from_the_first_of_shadcns_env_files() {
    let world = World::shadcn();
    let url = format!("{}/acme/{{name}}.json", world.server.origin);
    world.set_registry(
        "@acme",
        json!({ "url": url, "headers": { "Authorization": "Bearer ${TOKEN}" } }),
    );
    for name in [".env", ".env.development", ".env.development.local", ".env.local"] {
        world.write(name, format!("TOKEN=in{name}"));
        world.server.json_for(&format!("in{name}"), "/acme/chip.json", &chip());
        world.ok("view @acme/chip");
    }
}

#[test]
fn what_a_server_says_of_a_refusal_is_passed_on() {
    let world = World::shadcn();
    let refusals = [
        (400, "message", "network_error"),
        (402, "detail", "entitlement_required"),
        (410, "detail", "unknown_item"),
    ];
    let transcripts = refusals.map(|(status, field, code)| {
        let reply = Reply::new(status, json!({ field: "Ask for the new plan" }).to_string());
        world.server.route("/acme/chip.json", move |_| reply.clone());
        world.refusal("add @acme/chip", code)
    });
    insta::assert_snapshot!(transcripts.concat(), @r#"
    exit 1
    --- stdout
    --- stderr
    error: `[ORIGIN]/acme/chip.json` answered 400 Bad Request
      hint: the registry says: "Ask for the new plan"
    exit 1
    --- stdout
    --- stderr
    error: `[ORIGIN]` does not give this account access to `[ORIGIN]/acme/chip.json`
      hint: run `wensity login @acme` in a terminal, and never paste a token into a chat
      hint: the registry says: "Ask for the new plan"
    exit 1
    --- stdout
    --- stderr
    error: `[ORIGIN]/acme/chip.json` is gone; the registry says: "Ask for the new plan"
      hint: did you mean `@starter/badge`?
      hint: if @acme is private, it may need `wensity login @acme`
      hint: `wensity list @acme` shows its items, and `wensity search` finds one by need
    "#);
}

/// Takes one SOCKS5 connection (RFC 1928), leads it to `server` whatever it asks for, and gives what that was.
fn socks_proxy(listener: &TcpListener, server: &str) -> Vec<u8> {
    let (mut client, _) = listener.accept().unwrap();
    let mut request = [0; 512];
    assert!(client.read(&mut request).unwrap() > 0);
    client.write_all(&[5, 0]).unwrap();
    let length = client.read(&mut request).unwrap();
    client.write_all(&[5, 0, 0, 1, 0, 0, 0, 0, 0, 0]).unwrap();
    let upstream = TcpStream::connect(server).unwrap();
    for (mut from, mut to) in [(&client, &upstream), (&upstream, &client)]
        .map(|(a, b)| (a.try_clone().unwrap(), b.try_clone().unwrap()))
    {
        std::thread::spawn(move || std::io::copy(&mut from, &mut to));
    }
    request[..length].to_vec()
}

#[test]
fn all_proxy_names_a_socks_proxy_which_looks_up_the_host() {
    let world = World::shadcn();
    world.publish(&chip());
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let proxy = format!("socks://{}", listener.local_addr().unwrap());
    let server = world.server.origin.replace("http://", "");
    let url = format!("http://{}/acme/chip.json", server.replace("127.0.0.1", "localhost"));
    let asked = std::thread::spawn(move || socks_proxy(&listener, &server));
    world.run_with(&[("ALL_PROXY", &proxy)], &format!("view {url}")).exits(0);
    crate::support::wait_until("the proxy is asked", || asked.is_finished());
    assert!(String::from_utf8_lossy(&asked.join().unwrap()).contains("localhost"));
}

#[test]
fn bare_dependencies_of_a_copied_item_are_found_beside_it() {
    for address in ["./copy/card.json", "@copy/card"] {
        let world = World::shadcn();
        world.set_registry("@copy", json!("./copy/{name}.json"));
        let mut card = ui_item("card", "export const Card = 1\n");
        card["registryDependencies"] = json!(["chip"]);
        world.write_json("copy/card.json", &card);
        world.write_json("copy/chip.json", &chip());
        world.ok(&format!("add {address}"));
        assert!(world.exists(CHIP));
        assert!(world.server.requests().is_empty());
    }
}
