//! Prettier's config, in any of its forms.

use camino::Utf8Path;
use serde_json::Value;
use wensity_source::merge::Format;
use wensity_source::script::{exported_literal, is_script};

use super::{Config, covers, editorconfig, folders_above, number, shared_config};
use crate::Draft;
use crate::workspace::parse_yaml;

/// In the order of their precedence.
const FILES: [&str; 20] = [
    ".prettierrc",
    ".prettierrc.json",
    ".prettierrc.yaml",
    ".prettierrc.yml",
    ".prettierrc.json5",
    ".prettierrc.js",
    "prettier.config.js",
    ".prettierrc.ts",
    "prettier.config.ts",
    ".prettierrc.mjs",
    "prettier.config.mjs",
    ".prettierrc.mts",
    "prettier.config.mts",
    ".prettierrc.cjs",
    "prettier.config.cjs",
    ".prettierrc.cts",
    "prettier.config.cts",
    ".prettierrc.toml",
    ".oxfmtrc.json",
    ".oxfmtrc.jsonc",
];

/// Null for a config that is there and cannot be read without running it.
pub(super) fn read(draft: &Draft<'_>, folder: &Utf8Path) -> Option<Value> {
    let listing = draft.listing(folder);
    let in_manifest = || {
        let manifest = draft.json(&folder.join("package.json")).ok()??;
        manifest.get("prettier").cloned()
    };
    let in_file = || {
        let name = FILES.into_iter().find(|name| listing.has(name))?;
        Some(parse(draft, &folder.join(name)).unwrap_or_default())
    };
    Some(match in_manifest().or_else(in_file)? {
        Value::String(shared) => shared_config(draft, folder, &shared)
            .and_then(|it| parse(draft, &it))
            .unwrap_or_default(),
        config => config,
    })
}

fn parse(draft: &Draft<'_>, path: &Utf8Path) -> Option<Value> {
    let text = draft.text(path).ok()??;
    let text = text.trim_start_matches('\u{feff}');
    match path.extension() {
        Some("toml") => wensity_source::toml::parse_object(path.as_str(), text).ok(),
        _ if is_script(path.as_str()) => exported_literal(path.as_str(), text),
        // JSON5, which takes in JSON with comments, is a literal of JavaScript's.
        _ => exported_literal("config.js", &format!("export default {text}"))
            .or_else(|| parse_yaml(path.as_str(), text).ok()),
    }
}

pub(super) fn format(draft: &Draft<'_>, config: &Config, file: &Utf8Path) -> Option<Format> {
    let is_ignored_in = |folder: &Utf8Path| {
        let patterns =
            draft.text(&folder.join(".prettierignore")).ok().flatten().unwrap_or_default();
        !patterns.is_empty()
            && covers(folder, patterns.trim_start_matches('\u{feff}').lines(), file)
    };
    let mut options = config.json.as_object()?.clone();
    if folders_above(draft, file).any(is_ignored_in)
        || config.covers(&config.json["ignorePatterns"], file)
    {
        return None;
    }
    for rule in config.json["overrides"].as_array().into_iter().flatten() {
        if config.covers(&rule["files"], file) && !config.covers(&rule["excludeFiles"], file) {
            options.extend(rule["options"].as_object().cloned().unwrap_or_default());
        }
    }
    let options = Value::from(options);
    let flag = |name: &str, default: bool| options[name].as_bool().or(Some(default));
    let commas = options["trailingComma"].as_str().unwrap_or("all");
    let indentation = editorconfig::indentation(draft, file);
    Some(Format {
        single_quotes: flag("singleQuote", false),
        single_attribute_quotes: flag("jsxSingleQuote", false),
        semicolons: flag("semi", true),
        trailing_commas: Some(commas != "none"),
        trailing_call_commas: Some(commas == "all"),
        parameter_parentheses: Some(options["arrowParens"] != "avoid"),
        padded_braces: flag("bracketSpacing", true),
        tag_end_on_own_line: Some(options["bracketSameLine"] != true),
        tabs: flag("useTabs", indentation.tabs.unwrap_or(false)),
        indent_width: number(&options["tabWidth"]).or(indentation.width).or(Some(2)),
    })
}
