//! Which package manager a project uses, and how each one is asked.

use wensity_base::Result;

use crate::{Draft, Package};

const LOCKFILES: [(&str, Manager); 7] = [
    ("bun.lock", Manager::Bun),
    ("bun.lockb", Manager::Bun),
    ("pnpm-lock.yaml", Manager::Pnpm),
    ("yarn.lock", Manager::Yarn),
    ("package-lock.json", Manager::Npm),
    ("npm-shrinkwrap.json", Manager::Npm),
    ("pnpm-workspace.yaml", Manager::Pnpm),
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Manager {
    Npm,
    Pnpm,
    Yarn,
    Bun,
}

impl Manager {
    pub fn name(self) -> &'static str {
        match self {
            Self::Npm => "npm",
            Self::Pnpm => "pnpm",
            Self::Yarn => "yarn",
            Self::Bun => "bun",
        }
    }

    /// From `pnpm`, `pnpm@10.1.0`, or a user agent such as `pnpm/10.1.0 npm/? node/v22`.
    pub fn named(text: &str) -> Option<Self> {
        let name = text.split(['@', '/']).next()?;
        [Self::Npm, Self::Pnpm, Self::Yarn, Self::Bun]
            .into_iter()
            .find(|manager| manager.name() == name)
    }

    /// `packageManager`, else the nearest lockfile, else the manager that started the caller, else npm.
    pub fn detect(draft: &Draft<'_>, user_agent: Option<&str>) -> Result<Self> {
        Ok(Self::of_project(draft)?.or(user_agent.and_then(Self::named)).unwrap_or(Self::Npm))
    }

    /// The manager that the project's own files name.
    pub(crate) fn of_project(draft: &Draft<'_>) -> Result<Option<Self>> {
        let folders = || {
            draft
                .location
                .dir
                .ancestors()
                .take_while(|folder| folder.starts_with(&draft.location.root))
        };
        for folder in folders() {
            let manifest = draft.json(&folder.join("package.json"))?.unwrap_or_default();
            let named = manifest["packageManager"]
                .as_str()
                .or(manifest["devEngines"]["packageManager"]["name"].as_str());
            if let Some(manager) = named.and_then(Self::named) {
                return Ok(Some(manager));
            }
        }
        let locked = folders().find_map(|folder| {
            LOCKFILES.into_iter().find(|(name, _)| draft.is_file(&folder.join(name)))
        });
        Ok(locked.map(|(_, manager)| manager))
    }

    /// The command, up to the package specs, that adds to `package` when run in its folder.
    pub fn add_command(self, draft: &Draft<'_>, package: &Package) -> Vec<String> {
        self.command(if self == Self::Npm { "install" } else { "add" }, draft, package)
    }

    pub fn remove_command(self, draft: &Draft<'_>, package: &Package) -> Vec<String> {
        self.command(if self == Self::Npm { "uninstall" } else { "remove" }, draft, package)
    }

    fn command(self, verb: &str, draft: &Draft<'_>, package: &Package) -> Vec<String> {
        let words = [self.name(), verb].into_iter().chain(self.root_flag(draft, package));
        words.map(str::to_owned).collect()
    }

    /// What confirms that a workspace's root is really meant. Yarn 1 wants to be told, and later versions reject the flag.
    pub(crate) fn root_flag(self, draft: &Draft<'_>, package: &Package) -> Option<&'static str> {
        let root = &draft.location.root;
        let is_root = package.dir == *root && package.manifest.get("workspaces").is_some();
        match self {
            Self::Pnpm if package.is_pnpm_root(root) => Some("-w"),
            Self::Yarn if is_root && is_yarn_1(draft, package) => Some("-W"),
            _ => None,
        }
    }
}

fn is_yarn_1(draft: &Draft<'_>, root: &Package) -> bool {
    if let Some(pinned) = root.manifest["packageManager"].as_str() {
        return pinned.starts_with("yarn@1.");
    }
    let lockfile = draft.files.read(&root.dir.join("yarn.lock")).unwrap_or_default();
    let is_berrys = lockfile.split(|byte| *byte == b'\n').any(|it| it.starts_with(b"__metadata:"));
    !is_berrys && !draft.is_file(&root.dir.join(".yarnrc.yml"))
}
