//! Writes an app from a template, alone or in a workspace with a package for its components.

use camino::Utf8Path;
use serde_json::{Value, json};
use wensity_base::{Code, Error, Result, paths};
use wensity_project::{Family, Installer, Settings};
use wensity_source::json;

use super::add::write_settings;
use crate::builder::PlanBuilder;
use crate::reason::Reason;
use crate::{Action, Command, Plan};

/// Where a new workspace has its app.
pub const MONOREPO_APP: &str = "apps/web";
const UI_FOLDER: &str = "packages/ui";
const UI_PACKAGE: &str = "@workspace/ui";
/// What the templates say, which are written for `@starter`.
const STARTER_COMPONENTS: &str = "@/components/wensity";
const BARE_STYLESHEET: &str = "@import \"tailwindcss\";\n";

pub(super) struct NewApp<'a> {
    pub template: &'a [(String, &'static str)],
    pub family: Family,
    pub is_monorepo: bool,
}

impl NewApp<'_> {
    pub(super) fn write(&self, plan: &mut PlanBuilder<'_>) -> Result<()> {
        let dir = plan.context.location.dir.clone();
        let top = if self.is_monorepo { plan.context.location.root.clone() } else { dir.clone() };
        if plan.draft.is_package(&top) {
            return Err(Error::new(Code::InvalidInput, format!("`{top}` already holds a project"))
                .hint("name a new folder with `--name`, or leave out `--template`"));
        }
        for (path, text) in self.template {
            let text = self.fitted(path, text, &dir)?;
            create(
                plan,
                &if path == ".gitignore" { top.join(path) } else { dir.join(path) },
                &text,
            )?;
        }
        if self.is_monorepo {
            return self.write_workspace(plan, &top);
        }
        plan.reload_settings()
    }

    fn fitted(&self, path: &str, text: &str, dir: &Utf8Path) -> Result<String> {
        if path == "package.json" {
            let text = json::set(path, text, &["name"], &package_name(dir).into())?;
            return match self.is_monorepo {
                true => json::set(path, &text, &["dependencies", UI_PACKAGE], &"*".into()),
                false => Ok(text),
            };
        }
        Ok(match (self.is_monorepo, self.family) {
            (true, _) if text == BARE_STYLESHEET => {
                format!("@import \"{UI_PACKAGE}/globals.css\";\n")
            }
            (true, _) => self
                .with_registry(text)
                .replace(STARTER_COMPONENTS, &format!("{UI_PACKAGE}/components")),
            (false, Family::Shadcn) => {
                self.with_registry(text).replace(STARTER_COMPONENTS, "@/components/ui")
            }
            (false, Family::Wensity) => text.to_owned(),
        })
    }

    fn with_registry(&self, text: &str) -> String {
        match self.family {
            Family::Shadcn => text.replace("@starter", "@shadcn"),
            Family::Wensity => text.to_owned(),
        }
    }

    fn write_workspace(&self, plan: &mut PlanBuilder<'_>, root: &Utf8Path) -> Result<()> {
        let app = plan.context.location.dir.clone();
        let manager = Installer::detect(&plan.draft, plan.context.user_agent)?.name();
        let script = |name: &str| format!("cd {MONOREPO_APP} && {manager} run {name}");
        let mut manifest = json!({
            "name": package_name(root), "private": true, "scripts": { "dev": script("dev"), "build": script("build") },
        });
        if manager == "pnpm" {
            let settings = "packages:\n  - apps/*\n  - packages/*\nlinkWorkspacePackages: true\n";
            create(plan, &root.join("pnpm-workspace.yaml"), settings)?;
        } else {
            manifest["workspaces"] = json!(["apps/*", "packages/*"]);
        }
        create_json(plan, &root.join("package.json"), &manifest)?;

        let ui = root.join(UI_FOLDER);
        let of_app = plan.draft.json(&app.join("package.json"))?.unwrap_or_default();
        let versions = |section: &str, names: &[&str]| -> Value {
            names.iter().map(|name| (*name, of_app[section][name].clone())).collect()
        };
        let manifest = json!({
            "name": UI_PACKAGE, "version": "0.0.0", "private": true, "type": "module",
            "exports": {
                "./globals.css": "./src/globals.css", "./components/*": "./src/components/*.tsx",
                "./hooks/*": "./src/hooks/*.ts", "./lib/*": "./src/lib/*.ts",
            },
            "dependencies": versions("dependencies", &["react", "react-dom"]),
            "devDependencies": versions("devDependencies", &["@types/react", "@types/react-dom", "tailwindcss", "typescript"]),
        });
        create_json(plan, &ui.join("package.json"), &manifest)?;
        let options = json!({
            "target": "es2023", "module": "esnext", "moduleResolution": "bundler", "jsx": "react-jsx", "strict": true,
            "skipLibCheck": true, "noEmit": true, "paths": { format!("{UI_PACKAGE}/*"): ["./src/*"] },
        });
        create_json(
            plan,
            &ui.join("tsconfig.json"),
            &json!({ "compilerOptions": options, "include": ["src"] }),
        )?;
        // Tailwind looks for classes only in the app that it builds.
        create(plan, &ui.join("src/globals.css"), &format!("{BARE_STYLESHEET}@source \"./\";\n"))?;
        plan.reload_settings()?;
        self.write_workspace_settings(plan, &ui)
    }

    /// Sends the app's components, helpers and tokens to the package in `ui`.
    fn write_workspace_settings(&self, plan: &mut PlanBuilder<'_>, ui: &Utf8Path) -> Result<()> {
        let from_app = |path: &str| paths::relative(&plan.context.location.dir, &ui.join(path));
        let alias = |path: &str| Value::from(format!("{UI_PACKAGE}/{path}"));
        let mut settings = Settings::infer(&plan.draft, &plan.project, self.family);
        let json = &mut settings.json;
        json["tailwind"]["css"] = from_app("src/globals.css").into();
        json["aliases"]["utils"] = alias("lib/utils");
        if self.family == Family::Wensity {
            json["components"] = from_app("src/components").into();
            json["utils"] = from_app("src/lib/utils").into();
            json["aliases"]["components"] = alias("components");
            return write_settings(plan, &settings);
        }
        json["aliases"]["ui"] = alias("components");
        let mut of_package = json.clone();
        of_package["tailwind"]["css"] = "src/globals.css".into();
        for folder in ["components", "lib", "hooks"] {
            of_package["aliases"][folder] = alias(folder);
        }
        create_json(plan, &ui.join(Family::Shadcn.file_name()), &of_package)?;
        write_settings(plan, &settings)
    }
}

/// Adding packages to one member of a workspace need not install the others.
pub(super) fn install_workspace(plan: &mut Plan, root: &Utf8Path) {
    let argv = vec![plan.dependencies.package_manager.clone(), "install".to_owned()];
    plan.dependencies.commands.push(Command { cwd: root.to_owned(), argv });
}

fn create(plan: &mut PlanBuilder<'_>, path: &Utf8Path, text: &str) -> Result<()> {
    if plan.draft.is_file(path) {
        let path = plan.draft.destination(path)?;
        return plan.leave(&path, &Reason::ThereBeforeTemplate, Some(text));
    }
    plan.write(path, text, Action::Create, None).map(drop)
}

fn create_json(plan: &mut PlanBuilder<'_>, path: &Utf8Path, json: &Value) -> Result<()> {
    create(plan, path, &format!("{json:#}\n"))
}

fn package_name(dir: &Utf8Path) -> String {
    let name = dir.file_name().unwrap_or_default().to_lowercase();
    let name = name.replace(|it: char| !it.is_ascii_alphanumeric(), "-");
    Some(name.trim_matches('-')).filter(|name| !name.is_empty()).unwrap_or("app").to_owned()
}
