//! What adds packages to a project: one of Node's managers, which Expo may stand in front of, or Deno.

use wensity_base::Result;

use crate::workspace::parse_yaml;
use crate::{Draft, Manager, Package};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Installer {
    Node(Manager),
    Deno,
}

impl Installer {
    /// The program that must be on the `PATH`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Node(manager) => manager.name(),
            Self::Deno => "deno",
        }
    }

    /// As [`Manager::named`].
    pub fn named(text: &str) -> Option<Self> {
        let is_deno = text.split(['@', '/']).next() == Some("deno");
        if is_deno { Some(Self::Deno) } else { Manager::named(text).map(Self::Node) }
    }

    /// As [`Manager::detect`]. Edge functions leave a `deno.lock` in projects of Node's, so any sign of Node's wins.
    pub fn detect(draft: &Draft<'_>, user_agent: Option<&str>) -> Result<Self> {
        if let Some(manager) = Manager::of_project(draft)? {
            return Ok(Self::Node(manager));
        }
        let has = |name: &str| {
            [&draft.location.dir, &draft.location.root]
                .iter()
                .any(|it| draft.is_file(&it.join(name)))
        };
        if has("deno.lock") || crate::deno::CONFIGS.into_iter().any(has) {
            return Ok(Self::Deno);
        }
        Ok(user_agent.and_then(Self::named).unwrap_or(Self::Node(Manager::Npm)))
    }

    /// The commands that add these specs to `package`, when run in its folder.
    pub fn add_commands(
        self,
        draft: &Draft<'_>,
        package: &Package,
        runtime: &[String],
        development: &[String],
    ) -> Vec<Vec<String>> {
        let both = [runtime, development].concat();
        // An import map has no section for tools.
        let sections = match self == Self::Deno && !draft.is_file(&package.dir.join("package.json"))
        {
            true => [(&both[..], None), (&[][..], None)],
            false => [(runtime, None), (development, Some("-D"))],
        };
        let sections = sections.into_iter().filter(|(specs, _)| !specs.is_empty());
        let commands = sections.map(|(specs, flag)| self.add_command(draft, package, specs, flag));
        let is_expo_installed = || {
            let mut folders = package.dir.ancestors();
            folders.any(|it| draft.is_file(&it.join("node_modules/expo/package.json")))
        };
        let needs_expo_first = !both.is_empty() && self.uses_expo(package) && !is_expo_installed();
        let first = needs_expo_first.then(|| words(&[self.name(), "install"]));
        first.into_iter().chain(commands).collect()
    }

    fn uses_expo(self, package: &Package) -> bool {
        // A library only names Expo as a peer, and has no SDK of its own to go by.
        self != Self::Deno && package.manifest["dependencies"]["expo"].is_string()
    }

    fn add_command(
        self,
        draft: &Draft<'_>,
        package: &Package,
        specs: &[String],
        flag: Option<&str>,
    ) -> Vec<String> {
        let flags = words(flag.as_slice());
        match self {
            Self::Deno => {
                [words(&["deno", "add"]), flags, specs.iter().map(|it| for_deno(it)).collect()]
                    .concat()
            }
            // Expo picks the versions that suit its SDK, for any package that is named without one.
            Self::Node(manager) if self.uses_expo(package) => {
                let runner = if manager == Manager::Npm { "npx" } else { manager.name() };
                let specs = specs.iter().map(|spec| spec.trim_end_matches("@latest").to_owned());
                let passed_on: Vec<&str> =
                    manager.root_flag(draft, package).into_iter().chain(flag).collect();
                let separator = (!passed_on.is_empty()).then_some("--");
                let end = [words(separator.as_slice()), words(&passed_on)].concat();
                [words(&[runner, "expo", "install"]), specs.collect(), end].concat()
            }
            Self::Node(manager) => {
                [manager.add_command(draft, package), flags, specs.into()].concat()
            }
        }
    }

    /// The command, up to the packages' names, that takes them out of `package`.
    pub fn remove_command(self, draft: &Draft<'_>, package: &Package) -> Vec<String> {
        match self {
            Self::Node(manager) => manager.remove_command(draft, package),
            Self::Deno => words(&["deno", "remove"]),
        }
    }

    /// The installed packages, as `name@version`, whose build scripts pnpm has left unrun for want of approval.
    pub fn unapproved_builds(self, draft: &Draft<'_>) -> Vec<String> {
        let path = draft.location.root.join("node_modules/.modules.yaml");
        let read = || {
            let bytes =
                draft.files.read(&path).ok().filter(|_| self == Self::Node(Manager::Pnpm))?;
            let state = parse_yaml(path.as_str(), &String::from_utf8_lossy(&bytes)).ok()?;
            serde_json::from_value(state["ignoredBuilds"].clone()).ok()
        };
        read().unwrap_or_default()
    }
}

fn words(words: &[&str]) -> Vec<String> {
    words.iter().map(|word| (*word).to_owned()).collect()
}

/// Deno wants to be told the registry, unless the spec already names one, as in `alias@npm:name`.
fn for_deno(spec: &str) -> String {
    if spec.contains(':') { spec.to_owned() } else { format!("npm:{spec}") }
}
