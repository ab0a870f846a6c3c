//! The planner on a project in memory.

mod adoption;
mod layers;
mod life;
mod mishaps;
mod styles;

use std::sync::Arc;

use camino::Utf8Path;
use serde_json::{Value, json};
use wensity_base::Result;
use wensity_project::{Files, Location, Memory};
use wensity_registry::{Address, Download, Resolved, Role};

use crate::{Context, Plan, Sources};

const ROOT: &str = "/app";

struct App {
    files: Memory,
    location: Location,
}

impl App {
    /// A shadcn app with the `@/` alias.
    fn new() -> Self {
        let mut app = Self { files: Memory::default(), location: Location::at(ROOT.into()) };
        app.write("package.json", r#"{ "dependencies": { "react": "19", "tailwindcss": "4" } }"#);
        app.write("tsconfig.json", r#"{ "compilerOptions": { "paths": { "@/*": ["./src/*"], "~ui/*": ["./src/ui/*"] } } }"#);
        app.write("components.json", r#"{ "tailwind": { "css": "src/index.css" }, "aliases": { "components": "@/components", "ui": "@/ui" } }"#);
        app.write("src/index.css", "@import \"tailwindcss\";\n");
        app
    }

    fn write(&mut self, path: &str, text: &str) {
        self.files.insert(Utf8Path::new(ROOT).join(path), text);
    }

    fn read(&self, path: &str) -> Option<String> {
        String::from_utf8(self.files.read(&Utf8Path::new(ROOT).join(path)).ok()?).ok()
    }

    /// Deletes the file, and gives its text.
    fn take(&mut self, path: &str) -> String {
        String::from_utf8(self.files.remove(&Utf8Path::new(ROOT).join(path)).unwrap()).unwrap()
    }

    fn edit(&mut self, path: &str, from: &str, to: &str) {
        let text = self.take(path);
        assert!(text.contains(from), "{text}");
        self.write(path, &text.replace(from, to));
    }

    fn ask<T>(&self, question: impl FnOnce(&Context<'_>) -> T) -> T {
        question(&Context {
            files: &self.files,
            location: &self.location,
            user_agent: None,
            is_agent: false,
            now: String::new(),
            allow_unsafe: false,
            skip_dependencies: false,
            overwrites: <_>::default(),
        })
    }

    /// Carries the plan out. Gives a line for each file that it reports, or the error.
    fn run(&mut self, plan: impl FnOnce(&Context<'_>) -> Result<Plan>) -> String {
        let plan = match self.ask(plan) {
            Ok(plan) => plan,
            Err(error) => return format!("{}: {error}", error.code),
        };
        for (path, change) in &plan.changes {
            let path = Utf8Path::new(ROOT).join(path.as_path());
            match &change.after {
                Some(content) => self.files.insert(path, content.to_vec()),
                None => drop(self.files.remove(&path)),
            }
        }
        let lines = plan.files.iter().map(|file| format!("{:?} {}", file.action, file.path));
        lines.collect::<Vec<_>>().join("\n")
    }

    fn add(&mut self, item: &Value) -> String {
        self.run(|context| crate::add(context, &sources(item), &<_>::default()))
    }

    fn update(&mut self, item: &Value) -> String {
        self.run(|context| crate::update(context, &sources(item), <_>::default()))
    }

    fn remove(&mut self, name: &str, force: bool) -> String {
        self.run(|context| {
            crate::remove(context, &crate::RemoveOptions { items: vec![name.to_owned()], force })
        })
    }
}

fn item(name: &str, content: &str) -> Value {
    json!({ "name": name, "type": "registry:ui", "files": [{ "path": format!("ui/{name}.tsx"), "content": content }] })
}

fn sources(item: &Value) -> Sources {
    let name = item["name"].as_str().unwrap();
    let resolved = Resolved {
        address: Address::named("@acme", name),
        id: format!("@acme/{name}"),
        role: Role::Requested,
        needs: Vec::new(),
        download: Arc::new(Download::local(item.to_string().as_bytes(), "acme").unwrap()),
    };
    Sources { items: vec![resolved], ..Sources::default() }
}
