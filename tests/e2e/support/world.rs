//! One test's whole world: a home, a daemon, a registry, a project and a package manager of its own.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use serde_json::{Value, json};
use tempfile::TempDir;

use super::{Mcp, Run, Server, is_alive, wait_until};

/// Records each run. It waits while `hold` exists, and fails if `fail` does.
/// The real package managers run in `tests/node`.
const PACKAGE_MANAGER: &str = r#"#!/bin/sh
here=$(dirname "$0")
echo "$(basename "$0") $*" >> "$here/runs"
while [ -e "$here/hold" ]; do sleep 0.02; done
if [ -e "$here/fail" ]; then echo "ERESOLVE could not resolve" >&2; exit 1; fi
"#;

pub(crate) struct World {
    /// Canonical. It holds `home`, `run`, `bin` and `app`.
    pub root: PathBuf,
    /// Where commands run, and what relative paths start from.
    pub project: PathBuf,
    /// `@wensity` is under `/r`, `@shadcn` under `/shadcn`, and `@acme` under `/acme`.
    pub server: Server,
    /// Every program gets these, in place of the usual ones of the same names.
    pub variables: Vec<(&'static str, String)>,
    _directory: TempDir,
}

impl World {
    /// With an empty project folder.
    pub(crate) fn empty() -> Self {
        // Not `TMPDIR`: on macOS it is too long for a socket's path.
        let directory = tempfile::Builder::new().prefix("wensity-").tempdir_in("/tmp").unwrap();
        let root = directory.path().canonicalize().unwrap();
        let world = Self {
            project: root.join("app"),
            root,
            server: Server::start(),
            variables: Vec::new(),
            _directory: directory,
        };
        fs::create_dir(&world.project).unwrap();
        fs::create_dir(world.root.join("home")).unwrap();
        for manager in ["npm", "npx", "pnpm", "yarn", "bun", "deno"] {
            let path = world.root.join("bin").join(manager);
            world.write(&path, PACKAGE_MANAGER);
            fs::set_permissions(path, fs::Permissions::from_mode(0o755)).unwrap();
        }
        world.server.json("/shadcn/registries.json", &json!([]));
        world.server.json("/r/registry.json", &json!({ "name": "wensity", "items": [] }));
        world
    }

    /// With a Vite, React 19 and Tailwind v4 app that has the `@/` alias and no installer's config.
    pub(crate) fn vite() -> Self {
        let world = Self::empty();
        let dependencies = json!({ "react": "^19.1.0", "react-dom": "^19.1.0" });
        let tools = json!({ "tailwindcss": "^4.1.0", "typescript": "^5.8.0", "vite": "^7.0.0" });
        let package = json!({ "name": "app", "type": "module", "dependencies": dependencies, "devDependencies": tools });
        world.write_json("package.json", &package);
        world.write_json(
            "tsconfig.json",
            &json!({ "compilerOptions": { "paths": { "@/*": ["./src/*"] } } }),
        );
        world.write(
            "vite.config.ts",
            "export default {\n  resolve: { alias: { \"@\": \"/src\" } },\n}\n",
        );
        world.write(
            "src/index.css",
            "@import \"tailwindcss\";\n\nbody {\n  margin: 0; /* mine */\n}\n",
        );
        world
    }

    /// `vite`, with a `components.json` that also names the registry `@acme`.
    pub(crate) fn shadcn() -> Self {
        let world = Self::vite();
        let config = json!({
            "style": "new-york", "rsc": false, "tsx": true, "iconLibrary": "lucide",
            "tailwind": { "config": "", "css": "src/index.css", "baseColor": "neutral", "cssVariables": true },
            "aliases": { "components": "@/components", "ui": "@/components/ui", "utils": "@/lib/utils" },
            "registries": { "@acme": format!("{}/acme/{{name}}.json", world.server.origin) },
        });
        world.write_json("components.json", &config);
        world
    }

    /// Serves `item` as `@acme/<its name>`.
    pub(crate) fn publish(&self, item: &Value) {
        self.server.json(&format!("/acme/{}.json", item["name"].as_str().unwrap()), item);
    }

    /// Any program, in the project, with nothing of the real environment.
    pub(crate) fn program(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        command.env_clear().current_dir(&self.project).stdin(Stdio::null());
        command.env("PATH", format!("{}/bin:/usr/bin:/bin", self.root.display()));
        command
            .env("HOME", self.root.join("home"))
            .env("WENSITY_RUNTIME_DIR", self.root.join("run"));
        command
            .env("WENSITY_API_URL", &self.server.origin)
            .env("REGISTRY_URL", format!("{}/shadcn", self.server.origin));
        command.envs(self.variables.iter().cloned());
        command
    }

    /// `wensity` with these arguments, which are split at spaces.
    pub(crate) fn command(&self, arguments: &str) -> Command {
        let mut command = self.program(env!("CARGO_BIN_EXE_wensity"));
        command.args(arguments.split_whitespace());
        command
    }

    pub(crate) fn run(&self, arguments: &str) -> Run {
        Run::of(&mut self.command(arguments))
    }

    /// The `--json` result of a command that must succeed.
    #[track_caller]
    pub(crate) fn ok(&self, arguments: &str) -> Value {
        self.run(&format!("{arguments} --json")).exits(0).json()
    }

    /// The `--json` failure of a command that must fail with `code` and leave the project untouched.
    #[track_caller]
    pub(crate) fn fails(&self, arguments: &str, code: &str) -> Value {
        let before = self.tree();
        let failure = self.run(&format!("{arguments} --json")).fails_with(code);
        assert!(self.tree() == before, "`{arguments}` failed and changed the project");
        failure
    }

    /// Status, stdout and stderr, with what varies between runs taken out.
    pub(crate) fn transcript(&self, arguments: &str) -> String {
        self.transcript_of(&self.run(arguments))
    }

    /// The transcripts of several commands, each under its command line.
    pub(crate) fn transcripts(&self, commands: &[&str]) -> String {
        commands
            .iter()
            .map(|command| format!("$ {command}\n{}", self.transcript(command)))
            .collect()
    }

    /// The transcript of a command that `fails` with `code`.
    #[track_caller]
    pub(crate) fn refusal(&self, arguments: &str, code: &str) -> String {
        self.fails(arguments, code);
        self.transcript(arguments)
    }

    pub(crate) fn transcript_of(&self, run: &Run) -> String {
        let text = format!(
            "exit {}\n--- stdout\n{}--- stderr\n{}",
            run.status.unwrap(),
            run.stdout,
            run.stderr
        );
        let text = text
            .replace(self.root.to_str().unwrap(), "[ROOT]")
            .replace(&self.server.origin, "[ORIGIN]");
        let scrub = |line: &str| match (line.rsplit_once(" in "), line.split_once("wensity apply "))
        {
            (Some((start, time)), _) if time.ends_with(" ms") || time.ends_with(" s") => {
                format!("{start} in [TIME]\n")
            }
            (_, Some((start, _))) => format!("{start}wensity apply [TOKEN]\n"),
            _ => format!("{line}\n"),
        };
        text.lines().map(scrub).collect()
    }

    pub(crate) fn shim(&self) -> Command {
        self.program(env!("CARGO_BIN_EXE_wensity-mcp"))
    }

    pub(crate) fn mcp(&self) -> Mcp {
        Mcp::start(&mut self.shim())
    }

    pub(crate) fn write(&self, path: impl AsRef<Path>, content: impl AsRef<[u8]>) {
        let path = self.project.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    pub(crate) fn write_json(&self, path: impl AsRef<Path>, value: &Value) {
        self.write(path, format!("{value:#}\n"));
    }

    #[track_caller]
    pub(crate) fn read(&self, path: &str) -> String {
        fs::read_to_string(self.project.join(path))
            .unwrap_or_else(|error| panic!("{path}: {error}"))
    }

    pub(crate) fn exists(&self, path: &str) -> bool {
        self.project.join(path).exists()
    }

    pub(crate) fn remove(&self, path: &str) {
        fs::remove_file(self.project.join(path)).unwrap();
    }

    /// Every file of the project with its bytes; folders and links have none.
    pub(crate) fn tree(&self) -> BTreeMap<String, Option<Vec<u8>>> {
        let entries =
            walkdir::WalkDir::new(&self.project).min_depth(1).into_iter().map(Result::unwrap);
        let entries = entries.map(|entry| {
            let path =
                entry.path().strip_prefix(&self.project).unwrap().to_str().unwrap().to_owned();
            (path, entry.file_type().is_file().then(|| fs::read(entry.path()).unwrap()))
        });
        entries.collect()
    }

    /// Each run of a package manager so far, as its command line.
    pub(crate) fn manager_runs(&self) -> Vec<String> {
        fs::read_to_string(self.root.join("bin/runs"))
            .unwrap_or_default()
            .lines()
            .map(str::to_owned)
            .collect()
    }

    pub(crate) fn daemon_pid(&self) -> Option<i32> {
        let mut status = self.command("daemon status --json");
        let status: Value =
            serde_json::from_slice(&status.current_dir("/").output().ok()?.stdout).ok()?;
        status["pid"].as_i64()?.try_into().ok()
    }

    pub(crate) fn kill_daemon(&self) {
        let pid = self.daemon_pid().expect("a running daemon");
        kill(Pid::from_raw(pid), Signal::SIGKILL).unwrap();
        wait_until("the daemon is dead", || !is_alive(pid));
    }

    /// Moves the daemon's clock forward.
    pub(crate) fn skip_minutes(&self, minutes: u64) {
        Run::of(
            self.command("daemon status")
                .env("WENSITY_TEST_SKIP_MS", (minutes * 60_000).to_string()),
        )
        .exits(0);
    }
}

impl Drop for World {
    fn drop(&mut self) {
        if let Some(pid) = self.daemon_pid() {
            let _ = kill(Pid::from_raw(pid), Signal::SIGKILL);
        }
    }
}
