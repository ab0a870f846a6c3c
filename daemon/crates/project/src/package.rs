//! One `package.json`, and what it declares.

use camino::{Utf8Path, Utf8PathBuf};
use nodejs_semver::Range;
use serde_json::Value;
use wensity_base::Result;

use crate::workspace::Workspace;
use crate::{Draft, Location, deno};

const SECTIONS: [&str; 4] =
    ["dependencies", "devDependencies", "peerDependencies", "optionalDependencies"];

#[derive(Debug, Clone)]
pub struct Package {
    pub dir: Utf8PathBuf,
    pub manifest: Value,
    pub(crate) workspace: Option<Workspace>,
    pub(crate) deno: Option<deno::Config>,
}

/// The package's name, and the rest with its leading slash.
pub(crate) fn split_specifier(specifier: &str) -> (&str, &str) {
    let slash = specifier.match_indices('/').nth(usize::from(specifier.starts_with('@')));
    specifier.split_at(slash.map_or(specifier.len(), |(position, _)| position))
}

/// Whether some version is in both. A tag or a protocol may be anything, so it overlaps.
pub fn ranges_overlap(one: &str, other: &str) -> bool {
    parse_range(one).zip(parse_range(other)).is_none_or(|(one, other)| one.allows_any(&other))
}

/// Whether Node or every framework provides the module, so that nobody declares it.
pub fn is_given(name: &str) -> bool {
    const GIVEN: &str = "react react-dom server-only client-only bun assert async_hooks buffer \
        child_process cluster console constants crypto dgram diagnostics_channel dns domain events fs \
        http http2 https inspector module net os path perf_hooks process punycode querystring readline \
        repl stream string_decoder timers tls tty url util v8 vm wasi worker_threads zlib";
    GIVEN.split(' ').any(|given| given == name)
}

/// An item cannot bring one of these: a project is built on it or it is not.
pub fn is_framework(name: &str) -> bool {
    ["react", "react-dom", "react-native", "next", "expo", "astro"].contains(&name)
}

fn parse_range(spec: &str) -> Option<Range> {
    let spec = spec
        .strip_prefix("npm:")
        .and_then(|aliased| aliased.rsplit_once('@'))
        .map_or(spec, |(_, range)| range);
    Range::parse(spec)
        .ok()
        .filter(|_| !spec.contains([':', '/']) && spec.contains(|it: char| it.is_ascii_digit()))
}

impl Package {
    pub fn read(draft: &Draft<'_>, dir: &Utf8Path) -> Result<Self> {
        Ok(Self {
            dir: dir.to_owned(),
            manifest: Self::manifest_in(draft, dir)?,
            workspace: Workspace::read(draft, &draft.location.root)?,
            deno: deno::Config::read(draft, dir)?,
        })
    }

    /// `package.json`, or else Deno's config, which has a `name` and `exports` of the same meaning.
    pub(crate) fn manifest_in(draft: &Draft<'_>, dir: &Utf8Path) -> Result<Value> {
        Ok(match draft.json(&dir.join("package.json"))? {
            Some(manifest) => manifest,
            None => deno::Config::read(draft, dir)?.map(|it| it.json).unwrap_or_default(),
        })
    }

    /// The folder of the package that `file` belongs to.
    pub fn owning(draft: &Draft<'_>, file: &Utf8Path) -> Utf8PathBuf {
        let Location { root, dir } = draft.location;
        let mut folders = file.ancestors().skip(1).take_while(|folder| folder.starts_with(root));
        // A `package.json` inside the project is a fixture or a marker, not a member.
        let owner = if root != dir && file.starts_with(dir) {
            None
        } else {
            folders.find(|folder| draft.is_package(folder))
        };
        owner.unwrap_or(dir).to_owned()
    }

    /// The name of the package that a bare `specifier` imports from.
    pub fn name_in(specifier: &str) -> &str {
        split_specifier(specifier).0
    }

    /// The spec under which `name` is declared, with a catalog looked up.
    pub fn declared(&self, name: &str) -> Option<&str> {
        let spec = SECTIONS.iter().find_map(|section| self.manifest[section][name].as_str());
        let in_import_map = || self.deno.as_ref()?.packages().find(|(own, _)| *own == name);
        let spec = spec.or_else(|| Some(in_import_map()?.1))?;
        let from_catalog =
            || self.workspace.as_ref()?.catalog(spec.strip_prefix("catalog:")?, name);
        Some(from_catalog().unwrap_or(spec))
    }

    /// The major version of a declared package: the installed one where the spec leaves it open.
    pub fn major(&self, draft: &Draft<'_>, name: &str) -> Option<u64> {
        let spec = self.declared(name)?;
        let installed = || {
            let manifest = self.dir.ancestors().find_map(|above| {
                draft.json(&above.join("node_modules").join(name).join("package.json")).ok()?
            })?;
            manifest["version"].as_str()?.split('.').next()?.parse().ok()
        };
        let lowest = |range: &str| Some(parse_range(range)?.min_version()?.major());
        let highest_choice = spec.split("||").filter_map(lowest).max();
        if spec.contains(['>', '|']) {
            installed().or(highest_choice.filter(|_| !spec.contains('>') || spec.contains('<')))
        } else {
            highest_choice.or_else(installed)
        }
    }

    pub fn is_pnpm_root(&self, root: &Utf8Path) -> bool {
        self.dir == root && self.workspace.as_ref().is_some_and(|workspace| workspace.has_pnpm_file)
    }
}
