//! A repository is as untrusted as any registry, and a build packs only what is the registry's.

use std::os::unix::fs::symlink;

use serde_json::json;

use super::{CHIP, CHIP_PATH, acme_ui, author, consumer, entry, manifest};

#[test]
fn no_path_or_symlink_leads_out_of_a_repository_or_a_folder() {
    let world = consumer();
    let repository = acme_ui(&world);
    world.write("../github/acme/private.tsx", "PRIVATE");
    symlink("../private.tsx", repository.path.join("relative.tsx")).unwrap();
    symlink(world.root.join("github/acme"), repository.path.join("folder")).unwrap();
    symlink(".env.local", repository.path.join("harmless.tsx")).unwrap();
    symlink(CHIP_PATH, repository.path.join("inside.tsx")).unwrap();
    let bad = [
        "../private.tsx",
        "relative.tsx",
        "folder/private.tsx",
        ".env.local",
        "harmless.tsx",
        ".git/config",
    ];
    let mut items =
        Vec::from_iter(bad.iter().enumerate().map(|(at, path)| entry(&format!("bad-{at}"), path)));
    let mut needy = entry("needy", CHIP_PATH);
    needy["registryDependencies"] = json!(["./components.json"]);
    items.extend([needy, entry("inside", "inside.tsx")]);
    repository
        .commit("2026-01-02", &[("registry.json", &manifest(&items)), (".env.local", "A=PRIVATE")]);
    world.ok("registry add @folder=../github/acme/ui.git");
    for registry in ["acme/ui", "@folder"] {
        for name in (0..bad.len()).map(|at| format!("bad-{at}")).chain(["needy".to_owned()]) {
            let failure = world.fails(&format!("add {registry}/{name}"), "registry_invalid");
            assert!(!failure.to_string().contains("PRIVATE"));
        }
    }
    world.ok("add acme/ui/inside");
    assert_eq!(world.read("src/components/ui/inside.tsx"), CHIP);
}

#[test]
fn a_repositorys_filters_and_install_scripts_do_not_run() {
    let world = consumer();
    let repository = acme_ui(&world);
    let mut item = entry("chip", CHIP_PATH);
    item["files"].as_array_mut().unwrap().push(json!({ "path": "ci.yml", "type": "registry:file", "target": "~/.github/workflows/ci.yml" }));
    let files = [
        (".gitattributes", "*.tsx filter=mark\n"),
        ("ci.yml", "on: push\n"),
        ("registry.json", &manifest(&[item])),
    ];
    repository.commit("2026-01-02", &files);
    let filter = format!("[filter \"mark\"]\nsmudge = touch {}/ran\n", world.root.display());
    world.write("../home/.gitconfig", world.read("../home/.gitconfig") + &filter);
    world.fails("add acme/ui/chip", "incompatible_project");
    world.ok("add acme/ui/chip --allow-unsafe");
    assert!(!world.exists("../ran"));
}

#[test]
fn a_file_past_the_limit_fails_only_its_own_item() {
    let world = consumer();
    let repository = acme_ui(&world);
    let items = manifest(&[entry("chip", CHIP_PATH), entry("huge", "huge.tsx")]);
    repository.commit(
        "2026-01-02",
        &[("registry.json", &items), ("huge.tsx", &" ".repeat((16 << 20) + 1))],
    );
    let failure = world.fails("add acme/ui/huge", "registry_invalid");
    assert!(
        failure["error"]["message"].as_str().unwrap().ends_with("past the limit of 16 MiB an item")
    );
    world.ok("add acme/ui/chip");
}

#[test]
fn a_build_packs_no_env_file_and_nothing_from_outside_even_when_it_is_imported() {
    let world = author();
    world.write(".env.production", "A=PRIVATE");
    world.write("../outside.ts", "export const outside = 'PRIVATE'\n");
    symlink(world.root.join("outside.ts"), world.project.join("src/linked.ts")).unwrap();
    let imports = "import \"../../../.env.production?raw\"\nimport \"../../../../outside\"\nimport \"@/linked\"\n";
    world.write(CHIP_PATH, format!("{imports}{CHIP}"));
    insta::assert_snapshot!(world.transcript("build"), @r"
    exit 3
    --- stdout
      + public/r/card.json
      + public/r/chip.json
      + public/r/registry.json

    Added what the items need (1 item):
      card   @acme/chip

    Built 2 items into public/r in [TIME]
    --- stderr
    warning: src/components/ui/chip.tsx:1: the import `../../../.env.production?raw` would not resolve after an install: it is an env file, which is never packed; name the variables in the item's `envVars`, without your values
    warning: src/components/ui/chip.tsx:2: the import `../../../../outside` would not resolve after an install: it is outside the registry's folder; move the file among the registry's sources
    warning: src/components/ui/chip.tsx:3: the import `@/linked` would not resolve after an install: it is outside the registry's folder; move the file among the registry's sources
    error: the registry is built, but some of its items would not work
      hint: the warnings say what mends them, and `wensity registry validate` tells when all is well
    ");
    assert!(!world.read("public/r/chip.json").contains("PRIVATE"));
}

#[test]
fn a_build_writes_through_no_symlink_and_deletes_nothing_on_a_ledgers_word_alone() {
    let world = author();
    std::fs::create_dir(world.root.join("elsewhere")).unwrap();
    symlink(world.root.join("elsewhere"), world.project.join("public")).unwrap();
    world.fails("build", "path_unsafe");
    world.remove("public");

    world.ok("build");
    let ledger = world.read("public/r/.built-files");
    let hash = &ledger[..64];
    world.write("public/copy.json", world.read("public/r/card.json"));
    world.write("public/r/.built-files", format!("{ledger}{hash}  ../copy.json\n"));
    world.ok("build");
    assert!(world.exists("public/copy.json"));
}
