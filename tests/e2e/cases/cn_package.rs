//! Items that import `cn` from the npm package of that name.

use serde_json::json;

use super::{UTILS, assert_quiet, file, imports, item, merged, patch};
use crate::support::{World, ui_item};

const CHIP: &str = "src/components/ui/chip.tsx";
const HELPER: &str = "src/lib/utils.ts";
const SOURCE: &str = "import { cn } from \"cn\"\n\nexport const Chip = cn(\"p-2\")\n";
const REEXPORT: &str = "export { cn } from \"cn\"\n";

fn publish_chip(world: &World, source: &str) {
    world.publish(&merged(ui_item("chip", source), json!({ "dependencies": ["cn"] })));
}

fn world() -> World {
    let world = super::world();
    publish_chip(&world, SOURCE);
    world
}

fn declare_package(world: &World) {
    patch(world, "package.json", json!({ "dependencies": { "cn": "^0.2.0" } }));
}

#[test]
fn the_projects_helper_takes_the_place_of_the_package() {
    for is_declared in [false, true] {
        let world = world();
        world.write(HELPER, UTILS);
        is_declared.then(|| declare_package(&world));
        let utils =
            json!({ "files": [file("lib", "lib/utils.ts", REEXPORT)], "dependencies": ["cn"] });
        world.publish(&item("utils", utils));
        assert_quiet(&world.ok("add @acme/chip @acme/utils"));
        assert_eq!(imports(&world, CHIP), ["@/lib/utils"]);
        assert_eq!((world.read(HELPER), world.manager_runs()), (UTILS.to_owned(), vec![]));
        world.ok("status --check");
    }
}

#[test]
fn a_project_with_neither_gets_a_helper() {
    let world = world();
    world.ok("add @acme/chip");
    assert_eq!(imports(&world, CHIP), ["@/lib/utils"]);
    assert_eq!(world.manager_runs(), ["npm install clsx tailwind-merge"]);
}

#[test]
fn a_project_that_uses_the_package_keeps_it_and_gets_no_clsx() {
    let old_helper = "import { clsx } from \"clsx\"\nimport { twMerge } from \"tailwind-merge\"\nexport const cn = (...all) => twMerge(clsx(all))\n";
    let utils = json!({ "files": [file("lib", "lib/utils.ts", old_helper)], "dependencies": ["clsx", "tailwind-merge"] });
    for (has_helper, others) in
        [(true, "@acme/utils"), (false, "@acme/utils"), (false, "@acme/button")]
    {
        let world = world();
        declare_package(&world);
        has_helper.then(|| world.write(HELPER, REEXPORT));
        world.publish(&item("utils", utils.clone()));
        assert_quiet(&world.ok(&format!("add @acme/chip {others}")));
        assert_eq!(imports(&world, CHIP), ["cn"]);
        assert_eq!((world.read(HELPER), world.manager_runs()), (REEXPORT.to_owned(), vec![]));
    }
}

#[test]
fn an_installed_file_keeps_its_choice_through_an_update() {
    let world = world();
    world.write(HELPER, UTILS);
    world.ok("add @acme/chip");
    declare_package(&world);
    world.write(HELPER, REEXPORT);
    publish_chip(&world, &SOURCE.replace("p-2", "p-3"));
    world.ok("update");
    assert_eq!(world.read(CHIP), SOURCE.replace("p-2", "p-3").replace("\"cn\"", "\"@/lib/utils\""));
}

#[test]
fn another_export_of_the_package_still_comes_from_it() {
    let world = world();
    world.write(HELPER, UTILS);
    publish_chip(&world, "import { cn, twJoin } from \"cn\"\n");
    world.ok("add @acme/chip");
    assert_eq!(imports(&world, CHIP), ["cn"]);
    assert_eq!(world.manager_runs(), ["npm install cn"]);
}
