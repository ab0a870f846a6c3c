//! `registry validate`.

use std::os::unix::fs::symlink;

use super::author;

const TOP: &str = r#"{
  "name": "acme",
  "include": ["kit/registry.json", "absent/registry.json", "../registry.json", "broken/registry.json"],
  "items": [
    { "name": "chip", "type": "registry:iu", "dependencies": "motion" },
    {
      "name": "page",
      "type": "registry:block",
      "registryDependencies": ["@acme/chips"],
      "files": [
        { "path": "src/page.tsx", "type": "registry:page" },
        { "path": "src/absent.tsx", "type": "registry:ui" }
      ]
    },
    { "name": "../up", "type": "registry:ui" },
    { "type": "registry:ui" }
  ]
}
"#;
const KIT: &str = r#"{
  "include": ["loop/registry.json"],
  "items": [{ "name": "Chip", "type": "registry:ui" }]
}
"#;

#[test]
fn every_fault_is_reported_in_one_run_with_its_line() {
    let world = author();
    insta::assert_snapshot!(world.transcript("registry validate"), @r"
    exit 0
    --- stdout
    A build or an install adds what the items need (1 item):
      card   @acme/chip

    No faults in 2 items
    --- stderr
    ");
    world.write("registry.json", TOP);
    world.write("kit/registry.json", KIT);
    symlink("..", world.project.join("kit/loop")).unwrap();
    world.write("broken/registry.json", "{\n  \"items\": [\n}\n");
    world.write("src/logo.png", b"\x89PNG\0");
    world.write(
        "src/page.tsx",
        "import \"./nowhere\"\nimport \"left-pad\"\nimport \"./logo.png\"\n",
    );
    insta::assert_snapshot!(world.transcript("registry validate"), @r"
    exit 1
    --- stdout
    broken/registry.json:3: Unexpected close brace
      hint: mend the JSON

    kit/registry.json:2: the includes go round in a circle: registry.json → kit/registry.json → registry.json
      hint: take this include out

    registry.json:1: the registry has no `homepage`
      hint: shadcn asks for a `name` and a `homepage` in the top `registry.json`

    registry.json:3: the include `../registry.json` leaves this file's folder
      hint: give a relative path without `..`

    registry.json:3: the include `absent/registry.json` does not exist
      hint: a path starts at the folder of the `registry.json` that has it

    registry.json:5: item `chip`: `dependencies` must be an array
      hint: shadcn's schema of an item asks for that

    registry.json:5: item `chip`: `kit/registry.json:3` has that name already
      hint: rename one of the two

    registry.json:5: item `chip`: `type` cannot be `registry:iu`
      hint: did you mean `registry:ui`?

    registry.json:9: item `page`: it needs `@acme/chips`, which this registry does not have
      hint: did you mean `Chip`?

    registry.json:11: item `page`: `files.0.target` is missing
      hint: a `registry:page` says there where it is installed, such as `~/docs/guide.md`

    registry.json:12: item `page`: `src/absent.tsx` does not exist
      hint: a path starts at the folder of the `registry.json` that has it

    registry.json:15: item `../up`: that cannot be a name
      hint: use letters, digits and `-`, as in `date-picker`

    registry.json:16: item 4: `name` is missing
      hint: shadcn's schema of an item asks for it

    src/page.tsx:1: the import `./nowhere` would not resolve after an install: it leads to no file
      hint: mend the import, or name the item that has the file in `registryDependencies`

    src/page.tsx:2: the import `left-pad` would not resolve after an install: it is no package of `package.json`, and no alias
      hint: install the package, or name it in the item's `dependencies`

    src/page.tsx:3: the import `./logo.png` would not resolve after an install: it is not UTF-8 text
      hint: an item carries only text; save it as UTF-8, or serve it from a URL

    16 faults in 5 items
    --- stderr
    ");
    let failure = world.fails("build", "registry_invalid");
    assert_eq!(failure["error"]["details"]["faults"].as_array().unwrap().len(), 12);
}
