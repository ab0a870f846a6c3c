//! The `paths` of a project's tsconfig, wherever `extends` and `references` keep them.

use std::collections::HashSet;

use camino::{Utf8Path, Utf8PathBuf};
use serde_json::Value;
use wensity_base::{Result, limits, paths};

use crate::Draft;
use crate::aliases::{Aliases, Mapping};
use crate::workspace::Workspace;

const NAMES: [&str; 5] = [
    "tsconfig.json",
    "jsconfig.json",
    "tsconfig.app.json",
    "tsconfig.web.json",
    "tsconfig.base.json",
];

#[derive(Debug, Clone, Default)]
pub(crate) struct TsConfig {
    /// The files that would have to declare a new alias: the top one, and the one for the app's sources.
    pub files: Vec<Utf8PathBuf>,
    pub mappings: Vec<Mapping>,
    pub base_url: Option<Utf8PathBuf>,
}

#[derive(Default)]
struct Options {
    /// With the folder of the file that declares them.
    paths: Option<(Value, Utf8PathBuf)>,
    base_url: Option<Utf8PathBuf>,
}

struct Reader<'a> {
    draft: &'a Draft<'a>,
    workspace: Option<&'a Workspace>,
    dir: &'a Utf8Path,
}

pub(crate) fn read(
    draft: &Draft<'_>,
    workspace: Option<&Workspace>,
    dir: &Utf8Path,
) -> Result<TsConfig> {
    let top = NAMES.into_iter().map(|name| dir.join(name)).find(|path| draft.is_file(path));
    let Some(top) = top else { return Ok(TsConfig::default()) };
    let reader = Reader { draft, workspace, dir };
    let references = draft.json(&top)?.unwrap_or_default()["references"].clone();
    let references = references
        .as_array()
        .into_iter()
        .flatten()
        .filter_map(|reference| reader.existing(paths::join(dir, reference["path"].as_str()?)));
    // A reference into another package speaks for that package. Those for tools and tests come last.
    let is_own = |path: &Utf8PathBuf| {
        path.ancestors().skip(1).find(|folder| draft.is_package(folder)) == Some(dir)
    };
    let is_for_tools = |path: &Utf8PathBuf| {
        ["node", "test", "spec", "e2e"]
            .iter()
            .any(|word| path.file_name().is_some_and(|name| name.contains(word)))
    };
    let (tools, app): (Vec<_>, Vec<_>) = references.filter(is_own).partition(is_for_tools);
    let mut config = TsConfig {
        files: [&top].into_iter().chain(app.first()).cloned().collect(),
        ..TsConfig::default()
    };
    for file in app.iter().chain([&top]).chain(&tools) {
        let Options { paths, base_url } = reader.options(file, &mut HashSet::new(), 0)?;
        if let Some((patterns, declared_in)) = paths {
            let base = base_url.as_ref().unwrap_or(&declared_in);
            for (pattern, targets) in patterns.as_object().into_iter().flatten() {
                config.mappings.extend(
                    reader.target(base, targets).map(|target| Mapping::probing(pattern, &target)),
                );
            }
        }
        config.base_url = config.base_url.or(base_url);
    }
    Ok(config)
}

impl Reader<'_> {
    fn options(
        &self,
        file: &Utf8Path,
        seen: &mut HashSet<Utf8PathBuf>,
        depth: usize,
    ) -> Result<Options> {
        limits::NESTING.check(depth, format_args!("`extends` in `{}`", self.draft.shown(file)))?;
        let (true, Some(config), Some(folder)) =
            (seen.insert(file.to_owned()), self.draft.json(file)?, file.parent())
        else {
            return Ok(Options::default());
        };
        let own = &config["compilerOptions"];
        let mut options = Options {
            paths: own.get("paths").map(|paths| (paths.clone(), folder.to_owned())),
            base_url: own["baseUrl"].as_str().map(|base| self.path(folder, base)),
        };
        let parents = config["extends"]
            .as_array()
            .map_or(std::slice::from_ref(&config["extends"]), Vec::as_slice);
        // Of several parents the last wins. One that is missing may be generated, or not yet installed.
        for parent in
            parents.iter().rev().filter_map(|parent| self.parent(folder, parent.as_str()?))
        {
            let inherited = self.options(&self.draft.real(&parent)?, seen, depth + 1)?;
            options = Options {
                paths: options.paths.or(inherited.paths),
                base_url: options.base_url.or(inherited.base_url),
            };
        }
        Ok(options)
    }

    fn path(&self, base: &Utf8Path, path: &str) -> Utf8PathBuf {
        paths::join(base, path.replace("${configDir}", self.dir.as_str()).replace('\\', "/"))
    }

    /// TypeScript tries each of a pattern's targets, so a new file belongs in the first that is in use.
    fn target(&self, base: &Utf8Path, targets: &Value) -> Option<Utf8PathBuf> {
        let targets = targets.as_array().map_or(std::slice::from_ref(targets), Vec::as_slice);
        let mut targets =
            targets.iter().filter_map(|target| Some(self.path(base, target.as_str()?)));
        let is_in_use = |target: &Utf8PathBuf| {
            let is_installed = paths::relative(self.dir, target).contains("node_modules");
            !is_installed && self.draft.is_directory(&target.with_file_name(""))
        };
        targets.clone().find(is_in_use).or_else(|| targets.next())
    }

    fn parent(&self, folder: &Utf8Path, specifier: &str) -> Option<Utf8PathBuf> {
        if specifier.starts_with(['.', '/']) {
            return self.existing(paths::join(folder, specifier));
        }
        let (name, subpath) = crate::package::split_specifier(specifier);
        let installed = folder
            .ancestors()
            .map(|above| above.join("node_modules").join(name))
            .find(|package| self.draft.is_directory(package));
        let package = installed.or_else(|| Some(self.workspace?.member(self.draft, name)?.0))?;
        let manifest =
            self.draft.json(&package.join("package.json")).ok().flatten().unwrap_or_default();
        let exports =
            Aliases { mappings: Mapping::of_manifest(&manifest["exports"], name, &package) };
        let exported = exports.resolve(specifier).filter(|path| path.extension() == Some("json"));
        let named = manifest["tsconfig"].as_str().filter(|_| subpath.is_empty());
        self.existing(exported.unwrap_or_else(|| {
            paths::join(&package, named.unwrap_or(subpath.trim_start_matches('/')))
        }))
    }

    fn existing(&self, path: Utf8PathBuf) -> Option<Utf8PathBuf> {
        [path.clone(), format!("{path}.json").into(), path.join("tsconfig.json")]
            .into_iter()
            .find(|path| self.draft.is_file(path))
    }
}
