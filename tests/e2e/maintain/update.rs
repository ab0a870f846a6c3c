use serde_json::json;

use super::{CHIP, CHIP_FILE, chip_with, edit, needing, sources, states, world};
use crate::support::{Reply, ui_item};

#[test]
fn an_edit_and_an_upstream_change_are_shown_and_then_merged() {
    let world = world();
    edit(&world, CHIP_FILE, "  loud:", "  mine: \"bg-accent\",\n  loud:");
    world.publish(&ui_item("chip", &CHIP.replace("px-2", "px-3")));
    let commands = ["status", "outdated", "diff", "diff chip --upstream", "update", "outdated"];
    insta::assert_snapshot!(world.transcripts(&commands), @r#"
    $ status
    exit 0
    --- stdout
    modified    @acme/chip
      modified    src/components/ui/chip.tsx
    --- stderr
    warning: installed items need packages that are missing: clsx, tailwind-merge
      hint: run `npm install clsx tailwind-merge`
    $ outdated
    exit 0
    --- stdout
    @acme/chip
      src/components/ui/chip.tsx   changed upstream

    `wensity diff --upstream` shows the changes, and `wensity update` merges them
    --- stderr
    $ diff
    exit 0
    --- stdout
    --- a/src/components/ui/chip.tsx
    +++ b/src/components/ui/chip.tsx
    @@ -2,6 +2,7 @@
     
     const tones = {
       plain: "bg-muted",
    +  mine: "bg-accent",
       loud: "bg-primary",
     }
     
    --- stderr
    $ diff chip --upstream
    exit 0
    --- stdout
    --- a/src/components/ui/chip.tsx
    +++ b/src/components/ui/chip.tsx
    @@ -6,5 +6,5 @@
     }
     
     export function Chip({ tone = "plain" }: { tone?: keyof typeof tones }) {
    -  return <span className={cn("rounded px-2", tones[tone])} />
    +  return <span className={cn("rounded px-3", tones[tone])} />
     }
    --- stderr
    $ update
    exit 0
    --- stdout
      ~ src/components/ui/chip.tsx   your edits kept
          Chip: -px-2 +px-3

    Updated @acme/chip in [TIME]
    --- stderr
    $ outdated
    exit 0
    --- stdout
    Everything is up to date
    --- stderr
    "#);
    assert_eq!(
        world.read(CHIP_FILE),
        CHIP.replace("px-2", "px-3").replace("  loud:", "  mine: \"bg-accent\",\n  loud:")
    );
}

#[test]
fn formatting_is_no_edit_and_is_kept() {
    let world = world();
    let reformatted = |text: &str| {
        format!("\u{feff}{}", text.replace('"', "'").replace("  ", "\t").replace('\n', "\r\n"))
    };
    world.write(CHIP_FILE, reformatted(CHIP));
    assert_eq!(states(&world), json!({ "@acme/chip": "clean" }));
    assert_eq!(world.ok("diff")["files"], json!([]));
    assert_eq!(world.ok("add @acme/chip")["conflicts"], json!([]));
    let next = CHIP.replace("  loud:", "  calm: \"bg-card\",\n  loud:");
    world.publish(&ui_item("chip", &next));
    world.ok("update");
    assert_eq!(world.read(CHIP_FILE), reformatted(&next));
    world.ok("undo");
    world.ok("remove chip");
    assert!(!world.exists(CHIP_FILE));
}

#[test]
fn a_true_conflict_is_known_at_plan_time_and_gets_markers_once() {
    let world = world();
    edit(&world, CHIP_FILE, "bg-primary", "bg-mine");
    world.publish(&ui_item("chip", &CHIP.replace("bg-primary", "bg-theirs")));
    assert_eq!(world.ok("update --dry-run")["conflicts"][0]["path"], CHIP_FILE);
    assert_eq!(world.run("update --json").exits(3).json()["status"], "installed_with_conflicts");
    let marked = world.read(CHIP_FILE);
    assert!(
        ["<<<<<<<", "bg-mine", "=======", "bg-theirs", ">>>>>>>"]
            .iter()
            .all(|part| marked.contains(part))
    );
    assert_eq!(
        world.run("status --check --json").exits(1).json()["items"][0]["state"],
        "conflicted"
    );

    world.publish(&ui_item("chip", &CHIP.replace("px-2", "px-3")));
    insta::assert_snapshot!(world.transcript("update"), @r"
    exit 3
    --- stdout
      ! src/components/ui/chip.tsx   kept: settle its conflict markers, then update again
          src/components/ui/chip.tsx:5 in tones

    Updated the record of what is installed in [TIME]
    --- stderr
    error: your edits and the registry's changes conflict
      hint: settle them with `wensity resolve`, or go back with `wensity undo`
    ");
    assert_eq!(world.read(CHIP_FILE), marked);
    assert_eq!(world.ok("outdated")["items"][0]["id"], "@acme/chip");
    world.ok("update --overwrite");
    assert_eq!(world.read(CHIP_FILE), CHIP.replace("px-2", "px-3"));
}

#[test]
fn files_dependencies_and_packages_that_an_item_gains_or_loses_follow() {
    let world = world();
    let with_files = |names: &[&str]| {
        let mut item = needing("kit", &[]);
        item["files"] = names
            .iter()
            .map(|name| ui_item(name, "export const a = 1\n")["files"][0].clone())
            .collect();
        item
    };
    world.publish(&with_files(&["kit", "plain", "edited", "imported"]));
    world.ok("add @acme/kit");
    edit(&world, "src/components/ui/edited.tsx", "1", "2");
    world.write("src/App.tsx", "import { a } from './components/ui/imported'\n");
    let mut next = with_files(&["kit", "gained"]);
    (next["registryDependencies"], next["dependencies"]) =
        (json!(["@acme/dot"]), json!(["motion"]));
    world.publish(&next);
    world.publish(&needing("dot", &[]));
    assert_eq!(world.ok("update kit")["conflicts"].as_array().unwrap().len(), 2);
    let exists = ["plain", "edited", "imported", "gained", "dot"]
        .map(|name| world.exists(&format!("src/components/ui/{name}.tsx")));
    assert_eq!(exists, [false, true, true, true, true]);
    assert_eq!(world.manager_runs().last().unwrap(), "npm install motion");
}

#[test]
fn css_values_that_the_user_left_alone_follow() {
    let world = world();
    let publish = |name: &str, variables| {
        let mut item = needing(name, &[]);
        item["cssVars"] = json!({ "light": variables });
        world.publish(&item);
    };
    let before = world.read("src/index.css");
    publish(
        "one",
        json!({ "moves": "1px", "mine": "1px", "deleted": "1px", "lost": "1px", "shared": "1px" }),
    );
    publish("two", json!({ "moves": "1px", "shared": "1px" }));
    world.ok("add @acme/one @acme/two");
    edit(&world, "src/index.css", "--mine: 1px", "--mine: 5px");
    edit(&world, "src/index.css", "\n  --deleted: 1px;", "");
    publish("one", json!({ "moves": "2px", "mine": "2px", "deleted": "1px", "gained": "2px" }));
    insta::assert_snapshot!(world.transcript("update one"), @r"
    exit 0
    --- stdout
      ~ src/index.css   1 declaration removed; 1 variable added, 1 value replaced
          kept your `--mine`, where @acme/one has other values

    Updated @acme/one in [TIME]
    --- stderr
    ");
    assert_eq!(
        world.read("src/index.css"),
        format!(
            "{before}\n:root {{\n  --moves: 2px;\n  --mine: 5px;\n  --shared: 1px;\n  --gained: 2px;\n}}\n"
        )
    );
    world.ok("remove one");
    world.ok("remove two");
    assert_eq!(world.read("src/index.css"), format!("{before}\n:root {{\n  --mine: 5px;\n}}\n"));
}

#[test]
fn a_missing_base_or_a_vanished_item_does_not_stop_the_others() {
    let world = world();
    std::fs::remove_dir_all(world.project.join(".wensity/base")).unwrap();
    edit(&world, CHIP_FILE, "bg-muted", "bg-mine");
    ["gone", "fine"].into_iter().for_each(|name| world.publish(&needing(name, &[])));
    world.ok("add @acme/gone @acme/fine");
    world.server.route("/acme/gone.json", |_| Reply::new(404, ""));
    world.publish(&ui_item("chip", &CHIP.replace("px-2", "px-3")));
    world.publish(&ui_item("fine", "export const next = 2\n"));
    insta::assert_snapshot!(world.transcript("update"), @"
    exit 0
    --- stdout
      = src/components/ui/chip.tsx   kept: the copy of it as installed is missing from `.wensity/base`; restore that from git, or pass `--overwrite`
      ~ src/components/ui/fine.tsx
          next: new export
          name: removed export

    Updated @acme/chip, @acme/fine in [TIME]
    --- stderr
    warning: @acme/gone was left as it is: no item `gone` in @acme
    ");
    assert_eq!(world.read("src/components/ui/fine.tsx"), "export const next = 2\n");
    assert_eq!(world.read(CHIP_FILE), CHIP.replace("bg-muted", "bg-mine"));
}

#[test]
fn a_file_that_was_never_ours_is_not_merged_into_and_a_deleted_one_stays_deleted() {
    let world = world();
    world.write("src/components/ui/own.tsx", "// all mine\n");
    world.publish(&needing("own", &[]));
    world.ok("add @acme/own");
    world.remove(CHIP_FILE);
    world.publish(&ui_item("own", "export const next = 2\n"));
    world.publish(&ui_item("chip", "export const next = 2\n"));
    assert_eq!(world.ok("update")["conflicts"].as_array().unwrap().len(), 2);
    assert!(world.read("src/components/ui/own.tsx") == "// all mine\n" && !world.exists(CHIP_FILE));
    world.run("status --check").exits(1);
}

#[test]
fn with_nothing_new_nothing_changes_and_a_wrong_name_gets_a_suggestion() {
    let world = world();
    let before = world.tree();
    world.ok("update --no-install");
    assert!(world.tree() == before);
    assert_eq!(world.fails("update chpi", "not_installed")["suggestions"], json!(["@acme/chip"]));
}

#[test]
fn a_damaged_or_newer_lockfile_is_an_error_and_stays() {
    let world = world();
    let whole = world.read("wensity.lock");
    for text in [
        &whole[..whole.len() / 2],
        &whole.replace("\"lockfileVersion\": 2", "\"lockfileVersion\": 3"),
    ] {
        world.write("wensity.lock", text);
        ["status", "update", "remove chip", "add @starter/button", "undo"]
            .into_iter()
            .for_each(|command| drop(world.fails(command, "lockfile_invalid")));
    }
}

#[test]
fn an_agent_updates_removes_and_undoes_without_seeing_source() {
    let world = world();
    let mut mcp = world.mcp();
    let before = sources(&world);
    world.publish(&ui_item(
        "chip",
        &CHIP.replace("px-2", "px-canary").replace("<span", "<span title=\"canary\""),
    ));
    for arguments in [
        json!({ "action": "update" }),
        json!({ "action": "remove", "items": ["chip"] }),
        json!({ "action": "undo" }),
        json!({ "action": "undo" }),
    ] {
        let plan = mcp.call("wensity_plan_change", arguments.clone());
        let install = mcp.call(
            "wensity_install",
            json!({ "planToken": plan["structuredContent"]["planToken"] }),
        );
        assert_eq!(install["structuredContent"]["action"], arguments["action"], "{plan:#}");
        assert!(!format!("{plan}{install}").contains("canary"));
    }
    assert!(sources(&world) == before);
    let log = world.ok("log");
    assert_eq!(
        log["changes"]
            .as_array()
            .unwrap()
            .iter()
            .map(|change| change["by"].as_str().unwrap())
            .collect::<Vec<_>>(),
        ["agent", "agent", "agent", "agent", "cli"]
    );
}

#[test]
fn a_diff_shows_the_edit_and_not_the_formatter() {
    let world = world();
    let formatted = world.read(CHIP_FILE).replace('"', "'").replace("  ", "\t");
    world.write(CHIP_FILE, formatted.replace("bg-muted", "bg-accent"));
    let diffs = world.ok("diff");
    let lines = diffs["files"][0]["diff"].as_str().unwrap().lines().skip(2);
    let changed: Vec<_> = lines.filter(|line| line.starts_with(['+', '-'])).collect();
    assert_eq!(changed, ["-\tplain: 'bg-muted',", "+\tplain: 'bg-accent',"]);
}

#[test]
fn undo_warns_of_an_import_that_it_leaves_dangling() {
    let world = world();
    world.write("src/App.tsx", "import { Chip } from \"@/components/ui/chip\"\n");
    insta::assert_snapshot!(world.transcript("undo"), @"
    exit 3
    --- stdout
      - src/components/ui/chip.tsx
      - src/lib/utils.ts

    Undid the last change, to @acme/chip in [TIME]
    --- stderr
    warning: there is no file for `@/components/ui/chip`, imported in `src/App.tsx:1`; take the import out
    error: the change is made, but the code does not compile yet
      hint: the warnings say what mends it, and `wensity check` tells when all is well
    ");
}

#[test]
fn a_change_that_came_while_the_file_was_away_is_merged_once_it_is_back() {
    let edited = CHIP.replace("bg-muted", "bg-mine");
    for (text, meanwhile) in [(CHIP, "update"), (&edited, "update"), (&edited, "update chip")] {
        let world = world();
        world.remove(CHIP_FILE);
        world.publish(&chip_with("px-3"));
        assert_eq!(world.ok(meanwhile)["conflicts"][0]["path"], CHIP_FILE);
        world.write(CHIP_FILE, text);
        assert_eq!(world.ok("outdated")["items"][0]["files"], json!([CHIP_FILE]));
        assert_eq!(world.ok("update")["conflicts"], json!([]));
        assert_eq!(world.read(CHIP_FILE), text.replace("px-2", "px-3"));
    }
}

#[test]
fn a_deleted_file_that_is_added_again_is_up_to_date() {
    for commands in
        [&["add @acme/chip"][..], &["add @acme/chip --overwrite"], &["update", "add @acme/chip"]]
    {
        let world = world();
        world.remove(CHIP_FILE);
        world.publish(&chip_with("px-3"));
        commands.iter().for_each(|command| drop(world.ok(command)));
        assert_eq!(world.read(CHIP_FILE), CHIP.replace("px-2", "px-3"));
        assert_eq!(world.ok("outdated --check")["items"], json!([]), "{commands:?}");
        assert_eq!(states(&world), json!({ "@acme/chip": "clean" }));
    }
}

#[test]
fn nothing_to_change_is_said_exactly_when_no_byte_changes() {
    let world = world();
    let check = |command: &str| {
        let before = world.tree();
        let said = world.run(command).exits(0).stdout;
        let says_nothing = said.lines().any(|line| line.starts_with("Nothing to change"));
        assert_eq!(says_nothing, world.tree() == before, "`{command}` said:\n{said}");
    };
    check("update --no-install");
    check("add @acme/chip --no-install");
    // The user has made the registry's change already, so only the record moves.
    edit(&world, CHIP_FILE, "px-2", "px-3");
    world.publish(&chip_with("px-3"));
    check("update --no-install");
    // A dependency becomes an item that was asked for.
    world.publish(&needing("dot", &[]));
    world.publish(&needing("menu", &["dot"]));
    check("add @acme/menu");
    check("add @acme/dot");
    // An item with nothing but a record.
    world.publish(
        &json!({ "name": "kit", "type": "registry:item", "registryDependencies": ["@acme/dot"] }),
    );
    check("add @acme/kit");
    check("remove --unused");
    check("remove --unused");
}
