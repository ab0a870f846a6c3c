//! A monorepo's members and catalogs, from `pnpm-workspace.yaml`, `workspaces` in `package.json`, or `deno.json`.

use std::collections::HashMap;

use camino::{Utf8Path, Utf8PathBuf};
use globset::GlobBuilder;
use serde_json::Value;
use wensity_base::{Code, Error, Result};
use yaml_rust2::parser::{Event, Parser};
use yaml_rust2::{Yaml, YamlLoader};

use crate::{Draft, Package, deno};

const DEEPEST_MEMBER: usize = 6;

#[derive(Debug, Clone)]
pub(crate) struct Workspace {
    root: Utf8PathBuf,
    patterns: Vec<String>,
    /// By catalog and package. The unnamed catalog is `default`.
    catalogs: HashMap<(String, String), String>,
    pub has_pnpm_file: bool,
}

impl Workspace {
    pub(crate) fn read(draft: &Draft<'_>, root: &Utf8Path) -> Result<Option<Self>> {
        let yaml_path = root.join("pnpm-workspace.yaml");
        let manifest_path = root.join("package.json");
        let yaml = draft.text(&yaml_path)?;
        let (settings, manifest) = match &yaml {
            Some(text) => (parse_yaml(&draft.shown(&yaml_path), text)?, Value::Null),
            // A broken `package.json` far above the project is none of our business.
            None if draft
                .text(&manifest_path)
                .ok()
                .flatten()
                .is_some_and(|text| text.contains("\"workspaces\"")) =>
            {
                let manifest = draft.json(&manifest_path)?.unwrap_or_default();
                (manifest["workspaces"].clone(), manifest)
            }
            None => match deno::Config::read(draft, root).ok().flatten() {
                Some(config) if !config.json["workspace"].is_null() => {
                    (config.json["workspace"].clone(), Value::Null)
                }
                _ => return Ok(None),
            },
        };
        let patterns = settings
            .as_array()
            .or(settings["packages"].as_array())
            .or(settings["members"].as_array())
            .into_iter()
            .flatten()
            .filter_map(Value::as_str);
        let patterns = patterns
            .map(|pattern| pattern.replace("./", "").trim_end_matches('/').to_owned())
            .collect();
        let mut catalogs = HashMap::new();
        for holder in [&settings, &manifest] {
            let named = holder["catalogs"]
                .as_object()
                .into_iter()
                .flatten()
                .map(|(name, catalog)| (name.as_str(), catalog));
            for (name, catalog) in named.chain([("default", &holder["catalog"])]) {
                let entries = catalog.as_object().into_iter().flatten();
                catalogs.extend(entries.filter_map(|(package, range)| {
                    Some(((name.to_owned(), package.clone()), range.as_str()?.to_owned()))
                }));
            }
        }
        Ok(Some(Self { root: root.to_owned(), patterns, catalogs, has_pnpm_file: yaml.is_some() }))
    }

    pub(crate) fn contains(&self, package: &Utf8Path) -> bool {
        let Ok(path) = package.strip_prefix(&self.root) else { return false };
        let matches = |pattern: &str| {
            GlobBuilder::new(pattern)
                .literal_separator(true)
                .build()
                .is_ok_and(|glob| glob.compile_matcher().is_match(path))
        };
        let is_excluded =
            self.patterns.iter().filter_map(|pattern| pattern.strip_prefix('!')).any(matches);
        path.as_str().is_empty()
            || (!is_excluded && self.patterns.iter().any(|pattern| matches(pattern)))
    }

    pub(crate) fn catalog(&self, catalog: &str, package: &str) -> Option<&str> {
        let catalog = if catalog.is_empty() { "default" } else { catalog };
        self.catalogs.get(&(catalog.to_owned(), package.to_owned())).map(String::as_str)
    }

    /// The folder of each package below the root, in the order of the patterns.
    pub(crate) fn member_folders(&self, draft: &Draft<'_>) -> impl Iterator<Item = Utf8PathBuf> {
        let included = self.patterns.iter().filter(|pattern| !pattern.starts_with('!'));
        let files = included.flat_map(|pattern| {
            let parts: Vec<&str> = pattern.split('/').collect();
            let literal =
                parts.iter().take_while(|part| !part.contains(['*', '?', '{', '['])).count();
            let depth = if pattern.contains("**") { DEEPEST_MEMBER } else { parts.len() - literal };
            draft.walk(&self.root.join(parts[..literal].join("/")), depth + 1)
        });
        files
            .filter(|path| {
                path.file_name()
                    .is_some_and(|it| it == "package.json" || deno::CONFIGS.contains(&it))
            })
            .filter_map(|path| Some(path.parent()?.components().collect::<Utf8PathBuf>()))
            .filter(|folder| *folder != self.root && self.contains(folder))
    }

    /// The folder and the manifest of the member called `name`.
    pub(crate) fn member(&self, draft: &Draft<'_>, name: &str) -> Option<(Utf8PathBuf, Value)> {
        self.member_folders(draft).find_map(|folder| {
            let manifest = Package::manifest_in(draft, &folder).ok()?;
            (manifest["name"] == name).then_some((folder, manifest))
        })
    }
}

pub(crate) fn parse_yaml(file: &str, text: &str) -> Result<Value> {
    let invalid = |error: yaml_rust2::ScanError| {
        Error::in_file(
            Code::ConfigInvalid,
            file,
            (error.marker().line(), error.marker().col() + 1),
            error.info(),
        )
        .hint("nothing was changed; mend the YAML and try again")
    };
    let text = text.trim_start_matches('\u{feff}');
    // The loader recurses, and copies an anchor for each of its aliases.
    let mut parser = Parser::new_from_str(text);
    let mut depth = 0;
    let mut open_anchors = Vec::new();
    loop {
        match parser.next_token().map_err(invalid)?.0 {
            Event::StreamEnd => break,
            Event::SequenceStart(anchor, _) | Event::MappingStart(anchor, _) => {
                open_anchors.push(anchor)
            }
            Event::SequenceEnd | Event::MappingEnd => drop(open_anchors.pop()),
            Event::Alias(_) if open_anchors.iter().any(|anchor| *anchor != 0) => depth += 8,
            _ => {}
        }
        wensity_base::limits::NESTING
            .check(depth + open_anchors.len(), format_args!("`{file}`"))?;
    }
    Ok(YamlLoader::load_from_str(text).map_err(invalid)?.first().map_or(Value::Null, to_json))
}

fn to_json(yaml: &Yaml) -> Value {
    match yaml {
        Yaml::String(text) | Yaml::Real(text) => text.as_str().into(),
        Yaml::Integer(number) => number.to_string().into(),
        Yaml::Boolean(flag) => (*flag).into(),
        Yaml::Array(values) => values.iter().map(to_json).collect(),
        Yaml::Hash(entries) => entries
            .iter()
            .filter_map(|(key, value)| Some((key.as_str()?, to_json(value))))
            .collect(),
        _ => Value::Null,
    }
}
