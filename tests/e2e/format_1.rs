//! Everything that the first release stored opens whole. `tests/fixtures/format-1/README.md` describes the fixtures.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::support::{Repository, World, ui_item};

const ORIGIN: &str = "http://127.0.0.1:0";
const LINK: &str = "http://127.0.0.1:0/loose/link.json";
const CSS: &str = "src/index.css";

/// A project's text files by path, without wensity's own records.
type Sources = BTreeMap<String, String>;

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/format-1").join(name)
}

fn fixture_json(name: &str) -> Value {
    serde_json::from_slice(&fs::read(fixture(name)).unwrap()).unwrap()
}

fn copy_fixture(world: &World, name: &str, destination: &str) {
    let folder = fixture(name);
    for entry in walkdir::WalkDir::new(&folder).into_iter().map(Result::unwrap) {
        if entry.file_type().is_file() {
            let path = entry.path().strip_prefix(&folder).unwrap().to_str().unwrap();
            let path = format!("{destination}/{}", path.replace("_gitignore", ".gitignore"));
            world.write(path, fs::read(entry.path()).unwrap());
        }
    }
}

/// The project `name`, with the registry that it was installed from.
fn open(name: &str) -> World {
    let mut world = World::empty();
    world.variables = vec![
        ("HTTP_PROXY", world.server.origin.clone()),
        ("WENSITY_API_URL", ORIGIN.to_owned()),
        ("REGISTRY_URL", format!("{ORIGIN}/shadcn")),
    ];
    copy_fixture(&world, name, ".");
    publish_with(&world, &[]);
    world
}

/// Serves every item, with each of `replacements` made in its JSON.
fn publish_with(world: &World, replacements: &[(&str, &str)]) {
    for (path, item) in fixture_json("registry.json").as_object().unwrap() {
        let text =
            replacements.iter().fold(item.to_string(), |text, (from, to)| text.replace(from, to));
        world.server.json(path, &serde_json::from_str(&text).unwrap());
    }
}

fn sources(world: &World) -> Sources {
    let is_record = |path: &str| {
        path.starts_with(".wensity") || path == "wensity.lock" || path == ".gitattributes"
    };
    let files = world.tree().into_iter().filter(|(path, _)| !is_record(path));
    files.filter_map(|(path, bytes)| Some((path, String::from_utf8(bytes?).unwrap()))).collect()
}

/// `sources`, with the files of a recorded step as they were `"before"` or `"after"` it.
fn at(side: &str, step: &Value, mut sources: Sources) -> Sources {
    for (path, versions) in step["files"].as_object().unwrap() {
        match versions[side].as_str() {
            Some(text) => sources.insert(path.clone(), text.to_owned()),
            None => sources.remove(path),
        };
    }
    sources
}

/// The `field` of each object in `list`.
fn column<'a>(list: &'a Value, field: &str) -> Vec<&'a str> {
    list.as_array().unwrap().iter().map(|row| row[field].as_str().unwrap()).collect()
}

/// Each installed item's state, by id.
fn states(world: &World, folder: &str) -> Value {
    let items = &world.ok(&format!("status --cwd {folder}"))["items"];
    column(items, "id").into_iter().zip(column(items, "state")).collect()
}

fn app_states() -> Value {
    json!({
        "@acme/chip": "modified", "@acme/dot": "clean", "@acme/legacy": "modified", "@acme/look": "clean",
        "@acme/note": "clean", "@acme/tag": "clean", "@wensity/button": "clean", LINK: "clean",
    })
}

#[test]
fn status_diff_and_log_tell_what_was_recorded() {
    let world = open("app");
    assert_eq!(states(&world, "."), app_states());
    assert_eq!(
        world.ok("status")["missingPackages"],
        json!(["clsx", "tailwind-merge", "left-pad"])
    );

    let diff = world.run("diff").exits(0).stdout;
    let changed: Vec<&str> =
        diff.lines().filter(|line| line.starts_with("-e") || line.starts_with("+e")).collect();
    let edit = ["-export const size = \"small\"", "+export const size = \"mine\""];
    assert_eq!(changed, [edit, edit].concat(), "the edits of `chip` and `legacy`");

    let log = world.ok("log");
    assert_eq!(
        column(&log["changes"], "action"),
        ["undo", "add", "update", "remove", "add", "add", "adopt", "add", "add", "add", "add"]
    );
    assert_eq!(log["changes"][1]["items"], json!(["@acme/spare"]));
    assert_eq!(log["changes"][1]["undone"], true);
}

#[test]
fn commands_that_change_nothing_leave_every_byte() {
    let reading = ["status --check", "outdated", "diff", "log", "inspect", "update --dry-run"];
    for (name, folder) in [("app", "."), ("workspace", "apps/b"), ("workspace", "apps/c")] {
        let world = open(name);
        let before = world.tree();
        for command in reading.iter().chain(&["undo --dry-run", "recover", "update --no-install"]) {
            let run = world.run(&format!("{command} --cwd {folder}"));
            assert!(matches!(run.status, Some(0 | 3)), "{command}: {run:#?}");
            assert!(world.tree() == before, "`{command}` changed `{name}/{folder}`");
        }
    }
}

#[test]
fn update_merges_every_file_and_style_on_its_old_base() {
    let world = open("app");
    let replacements = [("plain", "bold"), ("orange", "pink"), ("green", "teal")];
    publish_with(&world, &replacements);
    let mut expected = sources(&world);
    for text in expected.values_mut() {
        *text = replacements.iter().fold(text.clone(), |text, (from, to)| text.replace(from, to));
    }
    world.ok("update");
    assert_eq!(sources(&world), expected);
    assert_eq!(states(&world, "."), app_states());
}

#[test]
fn remove_takes_out_what_each_item_brought() {
    let world = open("app");
    world.ok("remove @acme/look");
    assert_eq!(world.read(CSS), fixture_json("app.steps.json")[1]["files"][CSS]["before"]);

    world.fails("remove @acme/dot", "item_in_use");
    world.fails("remove @acme/chip", "file_modified");
    world.ok("remove @acme/tag");
    assert!(!world.exists("src/components/ui/tag.tsx") && world.exists("src/lib/shared.ts"));
    world.ok(&format!("remove @acme/note {LINK}"));
    assert!(!world.exists("src/extra") && !world.exists("src/components/ui/link.tsx"));
    world.ok("remove @acme/chip --force");
    assert!(!world.exists("src/lib/shared.ts"));
    assert_eq!(
        states(&world, "."),
        json!({ "@acme/legacy": "modified", "@wensity/button": "clean" })
    );
}

/// Takes back each recorded step, the last first: a command by `undo`, and an edit by hand.
fn undo_every_step(world: &World, name: &str) {
    for step in fixture_json(&format!("{name}.steps.json")).as_array().unwrap().iter().rev() {
        let expected = at("before", step, sources(world));
        match step["cwd"].as_str() {
            Some(folder) => drop(world.ok(&format!("undo --cwd {folder}"))),
            None => expected.iter().for_each(|(path, text)| world.write(path, text)),
        }
        assert_eq!(sources(world), expected, "{}", step["command"]);
    }
    assert!(!world.exists("wensity.lock"));
}

#[test]
fn undo_goes_all_the_way_back() {
    for name in ["app", "workspace"] {
        undo_every_step(&open(name), name);
    }
}

#[test]
fn the_old_history_still_undoes_after_this_build_has_written_the_lockfile() {
    let world = open("app");
    world.ok("add @acme/spare");
    world.ok("undo");
    assert_eq!(states(&world, "."), app_states());
    undo_every_step(&world, "app");
    world.fails("undo", "nothing_to_undo");
}

#[test]
fn a_workspace_keeps_each_apps_items_and_settings() {
    let world = open("workspace");
    assert_eq!(states(&world, "apps/a"), json!({ "@acme/dot": "clean", "@acme/look": "clean" }));
    assert_eq!(states(&world, "apps/b"), json!({ "@acme/dot": "clean", "@acme/note": "clean" }));
    assert_eq!(states(&world, "apps/c"), json!({ "@wensity/button": "clean" }));

    world.ok("remove @acme/dot --cwd apps/a");
    assert!(world.exists("packages/ui/src/dot.tsx"), "the other app still has it");
    publish_with(&world, &[("plain", "bold")]);
    world.ok("update --cwd apps/b");
    assert!(world.read("packages/ui/src/dot.tsx").contains("bold"));

    let settings = world.read("apps/c/wensity.json");
    world.server.json("/r/card.json", &ui_item("card", "export {}\n"));
    world.ok("add card --cwd apps/c");
    assert!(world.exists("apps/c/src/components/wensity/card.tsx"));
    assert_eq!(world.read("apps/c/wensity.json"), settings);
}

#[test]
fn an_interrupted_write_reaches_either_end() {
    let step = &fixture_json("interrupted.steps.json")[0];
    let installed = json!({ "@acme/dot": "clean", "@acme/look": "clean" });
    for (flag, side, items) in
        [("--rollback", "before", json!({})), ("--finish", "after", installed)]
    {
        let world = open("interrupted");
        world.fails("add @acme/note", "recovery_required");
        let expected = at(side, step, sources(&world));
        world.ok(&format!("recover {flag}"));
        assert_eq!(sources(&world), expected);
        assert_eq!(states(&world, "."), items);
        assert!(!world.exists(".wensity-tmp"));
    }
}

#[test]
fn the_token_the_grant_and_the_hubs_history_still_count() {
    let world = open("app");
    copy_fixture(&world, "config", "../home/.config/wensity");
    let projects = "../home/.config/wensity/hub-projects.json";
    world.write(projects, world.read(projects).replace("[ROOT]", world.root.to_str().unwrap()));

    world.server.json_for("saved-token", "/api/cli/whoami", &json!({}));
    assert_eq!(world.ok("whoami")["source"], "credentials file");

    let team = |variable: &str| {
        let headers = json!({ "X-Key": format!("${{{variable}}}") });
        let url = format!("{ORIGIN}/team/{{name}}.json");
        world.set_registry("@team", json!({ "url": url, "headers": headers }));
        world.run_with(&[(variable, "secret")], "add @team/pill")
    };
    world.server.json("/team/pill.json", &ui_item("pill", "export {}\n"));
    team("OTHER_KEY").fails_with("trust_required");
    team("TEAM_KEY").exits(0);
    assert_eq!(world.server.last_header("x-key").as_deref(), Some("secret"));

    let stats = world.ok("stats");
    assert_eq!((&stats["projectId"], &stats["detected"]), (&json!("shop"), &json!(1)));
}

#[test]
fn adopting_again_finds_the_version_of_an_adopted_file() {
    let world = open("app");
    let file = "src/components/ui/legacy.tsx";
    let installed = world.read(file).replace("mine", "tiny");
    let repository = Repository::init(&world, "upstream");
    repository.commit("2024-01-01", &[("ui/legacy.tsx", &installed)]);
    repository.commit("2024-02-02", &[("ui/legacy.tsx", &installed.replace("tiny", "mine"))]);
    repository.commit("2024-03-03", &[("ui/legacy.tsx", &installed.replace("tiny", "small"))]);

    let result = world.ok("adopt @acme/legacy --history ../upstream");
    assert_eq!(result["adoption"]["files"][0]["versionName"], "2024-02-02");
    world.ok("update @acme/legacy");
    assert_eq!(world.read(file), installed.replace("tiny", "small"));
}
