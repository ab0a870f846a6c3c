//! Items that are not React components, or are no longer there.

use serde_json::json;

use super::{assert_warns, created, file, item, merged, patch, targeted};
use crate::support::{World, ui_item};

#[test]
fn a_comment_is_no_part_of_a_variables_value() {
    let world = World::shadcn();
    world.write(".env", "PEM=\"a\nURL=b\"\nexport KEPT=1 # mine\n");
    let text = "URL=http://a # where\nNAME=\"a # b\" # quoted\nEMPTY= # later\nKEPT=2\nJSON='{\"a\": 1}'\n";
    world.publish(&item("keys", json!({ "files": [targeted("file", "~/.env", text)] })));
    world.ok("add @acme/keys");
    insta::assert_snapshot!(world.read(".env"), @r#"
    PEM="a
    URL=b"
    export KEPT=1 # mine
    URL=http://a
    NAME="a # b"
    EMPTY=
    JSON='{"a": 1}'
    "#);
}

#[test]
fn another_frameworks_files_are_refused_or_warned_of() {
    let world = World::shadcn();
    let files =
        [file("ui", "ui/chip/Chip.vue", "<template />\n"), file("ui", "ui/tag.svelte", "<a />\n")];
    world.publish(&item("chip", json!({ "files": files })));
    insta::assert_snapshot!(world.refusal("add @acme/chip", "incompatible_project"), @"
    exit 1
    --- stdout
    --- stderr
    error: this project does not use Vue, and so cannot build `src/components/ui/chip/Chip.vue`
        this project does not use Svelte, and so cannot build `src/components/ui/tag.svelte`
      hint: nothing was changed; `wensity inspect` shows the project as it was read
    ");
    patch(&world, "package.json", json!({ "dependencies": { "vue": "^3", "svelte": "^5" } }));
    insta::assert_snapshot!(world.transcript("add @acme/chip"), @"
    exit 0
    --- stdout
      + src/components/ui/chip/Chip.vue
      + src/components/ui/tag.svelte

    Added @acme/chip in [TIME]

    --- stderr
    warning: imports in Vue files are not fitted to the project, so check those of `src/components/ui/chip/Chip.vue`; `shadcn-vue` installs Vue components
    warning: imports in Svelte files are not fitted to the project, so check those of `src/components/ui/tag.svelte`; `shadcn-svelte` installs Svelte components
    ");
}

#[test]
fn a_retired_item_of_shadcns_names_its_successor() {
    let world = World::shadcn();
    let serve = |name: &str, item| {
        world.server.json(&format!("/shadcn/styles/new-york-v4/{name}.json"), &item)
    };
    let form = json!({ "name": "form", "type": "registry:ui" });
    let chip = ui_item("chip", "export const Chip = 1\n");
    serve("registry", json!({ "items": [form, chip, ui_item("toast", "")] }));
    serve("form", form);
    serve("chip", chip);
    let block = ui_item("notice", "import { useToast } from \"@/hooks/use-toast\"\n");
    world.publish(&merged(block, json!({ "registryDependencies": ["toast"] })));
    let refusals =
        ["add form", "add toast", "add @acme/notice"].map(|it| world.refusal(it, "unknown_item"));
    insta::assert_snapshot!(refusals.concat(), @"
    exit 1
    --- stdout
    --- stderr
    error: this style of @shadcn no longer has `form`; `field` replaces it
      hint: did you mean `@shadcn/field`?
    exit 1
    --- stdout
    --- stderr
    error: this style of @shadcn no longer has `toast`; `sonner` replaces it
      hint: did you mean `@shadcn/sonner`?
    exit 1
    --- stdout
    --- stderr
    error: @acme/notice needs `toast`, which this style of @shadcn no longer has; `sonner` replaces it
      hint: nothing was changed; look for a version of it that uses `sonner`
    ");

    world.write("src/hooks/use-toast.ts", "export const useToast = 1\n");
    assert_warns(&world.ok("add @acme/notice"), "`sonner` replaces it");
    let all = world.ok("add --all");
    assert_eq!(created(&all), ["src/components/ui/chip.tsx"]);
    assert_warns(&all, "@shadcn/form was left out; `field` replaces it");
    assert!(!world.read("wensity.lock").contains("@shadcn/form"));
}

#[test]
fn documents_need_no_settings_and_no_project() {
    for has_manifest in [true, false] {
        let world = World::empty();
        has_manifest.then(|| world.write("package.json", "{}\n"));
        let publish = |text| {
            world.publish(&item(
                "guide",
                json!({ "files": [targeted("file", "~/docs/guide.md", text)] }),
            ))
        };
        publish("# One\n");
        let install = world.ok(&format!("add {}/acme/guide.json", world.server.origin));
        assert_eq!(created(&install), ["docs/guide.md"]);
        super::assert_quiet(&install);
        publish("# Two\n");
        world.ok("update --cwd docs");
        assert_eq!(world.read("docs/guide.md"), "# Two\n");
        world.ok("undo");
        world.ok("undo");
        assert!(!world.exists("docs/guide.md"));
    }
    let world = World::empty();
    world.publish(&ui_item("chip", "export const Chip = 1\n"));
    world.fails(&format!("add {}/acme/chip.json", world.server.origin), "project_not_found");
}
