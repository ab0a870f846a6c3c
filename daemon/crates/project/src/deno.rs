//! `deno.json`, whose import map holds both a project's packages and its aliases.

use camino::Utf8Path;
use serde_json::Value;
use wensity_base::{Result, paths};

use crate::Draft;
use crate::aliases::Mapping;

pub(crate) const CONFIGS: [&str; 2] = ["deno.json", "deno.jsonc"];

#[derive(Debug, Clone)]
pub(crate) struct Config {
    pub json: Value,
    /// Each specifier with its target. A local target is an absolute path.
    imports: Vec<(String, String)>,
}

impl Config {
    pub(crate) fn read(draft: &Draft<'_>, dir: &Utf8Path) -> Result<Option<Self>> {
        let mut paths = CONFIGS.iter().map(|name| dir.join(name));
        let Some(path) = paths.find(|path| draft.is_file(path)) else { return Ok(None) };
        let json = draft.json(&path)?.unwrap_or_default();
        let (map, map_path) = match json["importMap"].as_str() {
            Some(file) if json["imports"].is_null() => {
                let map_path = paths::join(dir, file);
                (draft.json(&map_path)?.unwrap_or_default(), map_path)
            }
            _ => (json.clone(), path),
        };
        let entry = |(specifier, target): (&String, &Value)| {
            let target = match target.as_str()? {
                local if local.starts_with('.') => paths::join(map_path.parent()?, local).into(),
                remote => remote.to_owned(),
            };
            Some((specifier.clone(), target))
        };
        let imports = map["imports"].as_object().into_iter().flatten().filter_map(entry).collect();
        Ok(Some(Self { json, imports }))
    }

    /// The name of each package, with its range if it is that npm package, and else with its whole address.
    pub(crate) fn packages(&self) -> impl Iterator<Item = (&str, &str)> {
        let remote = self.imports.iter().filter(|(_, target)| !Utf8Path::new(target).has_root());
        remote.map(|(specifier, target)| {
            let name = specifier.trim_end_matches('/');
            let npm = target.strip_prefix("npm:").map(|spec| spec.trim_matches('/'));
            match npm.and_then(|spec| spec.strip_prefix(name)) {
                Some("") => (name, "*"),
                range => (name, range.and_then(|it| it.strip_prefix('@')).unwrap_or(target)),
            }
        })
    }

    /// A specifier that ends in a slash maps a whole folder.
    pub(crate) fn mappings(&self) -> impl Iterator<Item = Mapping> {
        let local = self.imports.iter().filter(|(_, target)| Utf8Path::new(target).has_root());
        local.map(|(specifier, target)| {
            let star = if specifier.ends_with('/') { "*" } else { "" };
            let target = paths::join(target.as_str().into(), star);
            let mapping = Mapping::probing(&format!("{specifier}{star}"), &target);
            if self.wants_extensions() { mapping.exact() } else { mapping }
        })
    }

    /// Deno tries no extensions on an import, unless it is told to be sloppy.
    pub(crate) fn wants_extensions(&self) -> bool {
        !self.json["unstable"].as_array().is_some_and(|it| it.contains(&"sloppy-imports".into()))
    }
}
