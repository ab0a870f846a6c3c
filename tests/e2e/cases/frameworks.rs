//! Each framework as its own generator leaves it, with no installer's config.

use serde_json::json;

use super::{BUTTON, assert_warns, created, imports, item, targeted};
use crate::support::{World, ui_item};

struct Case {
    framework: &'static str,
    package: &'static str,
    /// The first is the stylesheet.
    files: &'static [&'static str],
    /// An alias and its folder.
    alias: Option<(&'static str, &'static str)>,
    root: &'static str,
    page: &'static str,
}

#[rustfmt::skip]
const CASES: [Case; 12] = [
    Case { framework: "next-app", package: "next", files: &["app/globals.css", "app/layout.tsx"], alias: Some(("@", ".")), root: "", page: "app/login/page.tsx" },
    Case { framework: "next-app", package: "next", files: &["src/app/globals.css", "src/app/layout.tsx"], alias: Some(("@", "./src")), root: "src/", page: "app/login/page.tsx" },
    Case { framework: "next-app", package: "next", files: &["app/globals.css", "app/[lang]/layout.tsx", "pages/api/a.ts"], alias: Some(("@", ".")), root: "", page: "app/[lang]/login/page.tsx" },
    Case { framework: "next-pages", package: "next", files: &["styles/globals.css", "pages/_app.tsx"], alias: Some(("@", ".")), root: "", page: "pages/login.tsx" },
    Case { framework: "next-pages", package: "next", files: &["src/styles/globals.css", "src/pages/_app.tsx"], alias: None, root: "src/", page: "pages/login.tsx" },
    Case { framework: "vite", package: "vite", files: &["src/index.css"], alias: None, root: "src/", page: "app/login/page.tsx" },
    Case { framework: "react-router", package: "@react-router/dev", files: &["app/app.css", "app/root.tsx"], alias: Some(("~", "./app")), root: "app/", page: "routes/login.tsx" },
    Case { framework: "tanstack-start", package: "@tanstack/react-start", files: &["src/styles.css"], alias: Some(("#", "./src")), root: "src/", page: "app/login/page.tsx" },
    Case { framework: "astro", package: "astro", files: &["src/styles/global.css"], alias: None, root: "src/", page: "app/login/page.tsx" },
    Case { framework: "laravel", package: "laravel-vite-plugin", files: &["resources/css/app.css", "artisan", "app/User.php"], alias: Some(("@", "./resources/js")), root: "resources/js/", page: "pages/login.tsx" },
    Case { framework: "unknown", package: "parcel", files: &["assets/css/site.css"], alias: None, root: "", page: "app/login/page.tsx" },
    Case { framework: "unknown", package: "webpack", files: &["src/theme/main.css"], alias: Some(("@", "./src")), root: "src/", page: "app/login/page.tsx" },
];

fn project(case: &Case) -> World {
    let world = World::empty();
    let dependencies = json!({ "react": "^19", "tailwindcss": "^4", case.package: "latest" });
    world.write_json("package.json", &json!({ "dependencies": dependencies }));
    let paths =
        case.alias.map(|(alias, folder)| json!({ format!("{alias}/*"): [format!("{folder}/*")] }));
    world.write_json(
        "tsconfig.json",
        &json!({ "compilerOptions": { "paths": paths.unwrap_or(json!({})) } }),
    );
    case.files.iter().for_each(|file| world.write(file, ""));
    world.write(case.files[0], "@import \"tailwindcss\";\n");
    let page = targeted(
        "page",
        "app/login/page.tsx",
        "import { Button } from \"@/components/ui/button\"\n",
    );
    let login = item(
        "login",
        json!({ "files": [page], "registryDependencies": ["button"], "cssVars": { "light": { "primary": "#000" } } }),
    );
    world.server.json("/shadcn/styles/new-york-v4/login.json", &login);
    world.server.json(
        "/shadcn/styles/new-york-v4/button.json",
        &ui_item("button", &format!("\"use client\"\n{BUTTON}")),
    );
    world
}

#[test]
fn a_first_add_from_a_subfolder_fits_each_framework() {
    for case in &CASES {
        let (world, root) = (project(case), case.root);
        assert_eq!(world.ok("inspect")["framework"], case.framework);
        let folder = case.files[0].rsplit_once('/').unwrap().0;
        let install = world.ok(&format!("add @shadcn/login --cwd {folder}"));
        let mut expected = ["components/ui/button.tsx", "lib/utils.ts", case.page]
            .map(|file| format!("{root}{file}"))
            .to_vec();
        expected.push("components.json".to_owned());
        expected.sort();
        assert_eq!(created(&install), expected);
        let button = format!("{root}components/ui/button.tsx");
        let utils = case.alias.map_or("../..", |(alias, _)| alias).to_owned() + "/lib/utils";
        assert_eq!(imports(&world, &button), [utils]);
        assert_eq!(world.read(&button).contains("use client"), case.framework == "next-app");
        assert!(world.read(case.files[0]).contains("--color-primary: var(--primary)"));
        if !["next-app", "next-pages", "laravel"].contains(&case.framework) {
            assert_warns(&install, "is a page");
        }
    }
}

#[test]
fn init_leaves_each_framework_with_an_alias() {
    for case in &CASES {
        let world = project(case);
        let install = world.ok("init @starter/card");
        let alias = case.alias.map_or("@", |(alias, _)| alias);
        assert_eq!(install["nextSteps"]["importPath"], format!("{alias}/components/wensity/card"));
        assert!(world.exists(&format!("{}components/wensity/card.tsx", case.root)));
        let before = world.tree();
        world.ok("init");
        assert!(world.tree() == before);
    }
}

#[test]
fn the_next_template_is_a_next_app() {
    let world = World::empty();
    world.ok("init --template next --name shop");
    assert_eq!(world.ok("inspect --cwd shop")["framework"], "next-app");
    assert!(world.read("shop/src/app/globals.css").contains("--primary"));
}
