//! Biome's config.

use camino::Utf8Path;
use serde_json::Value;
use wensity_source::merge::Format;

use super::{Config, covers, editorconfig, number, shared_config, strings};
use crate::Draft;

const FILES: [&str; 2] = ["biome.json", "biome.jsonc"];

/// The config laid over those that it extends. Its `extends` is left with the ones that were not found.
pub(super) fn read(draft: &Draft<'_>, folder: &Utf8Path) -> Option<Value> {
    let in_folder = |folder: &Utf8Path| {
        let listing = draft.listing(folder);
        Some(folder.join(FILES.into_iter().find(|name| listing.has(name))?))
    };
    let own = draft.json(&in_folder(folder)?).ok().flatten().unwrap_or_default();
    let mut config = Value::Object(serde_json::Map::new());
    let mut missing = Vec::new();
    for name in strings(&own["extends"]) {
        let path = match name {
            "//" => in_folder(&draft.location.root),
            _ => shared_config(draft, folder, name),
        };
        match path.and_then(|path| draft.json(&path).ok()?) {
            Some(base) => lay_over(&mut config, &base),
            None => missing.push(name),
        }
    }
    lay_over(&mut config, &own);
    config.as_object_mut()?.insert("extends".to_owned(), missing.into());
    Some(config)
}

fn lay_over(base: &mut Value, top: &Value) {
    match (base, top) {
        (Value::Object(base), Value::Object(top)) => {
            for (key, value) in top {
                lay_over(base.entry(key).or_insert(Value::Null), value);
            }
        }
        (Value::Array(base), Value::Array(top)) => base.extend(top.iter().cloned()),
        (base, top) => *base = top.clone(),
    }
}

/// Biome 2 has one list in which `!` excludes, and Biome 1 has two lists.
fn selects(config: &Config, section: &Value, file: &Utf8Path) -> bool {
    let patterns = strings(&section["includes"]).chain(strings(&section["include"]));
    let (excluded, included): (Vec<&str>, Vec<&str>) = patterns.partition(|it| it.starts_with('!'));
    let excluded = excluded.into_iter().map(|pattern| pattern.trim_start_matches('!'));
    (included.is_empty() || covers(&config.folder, included.into_iter(), file))
        && !covers(&config.folder, excluded.chain(strings(&section["ignore"])), file)
}

pub(super) fn format(draft: &Draft<'_>, config: &Config, file: &Utf8Path) -> Option<Format> {
    let mut json = config.json.clone();
    let overrides = config.json["overrides"].as_array().into_iter().flatten();
    overrides.filter(|it| selects(config, it, file)).for_each(|it| lay_over(&mut json, it));
    let general = &json["formatter"];
    let of_scripts = &json["javascript"]["formatter"];
    let option = |name: &str| of_scripts.get(name).or(general.get(name));
    if option("enabled").is_some_and(|it| it == false)
        || !selects(config, &json["files"], file)
        || !selects(config, general, file)
    {
        return None;
    }
    // A base that is not installed may set any option, so then only what is written counts.
    let is_whole = strings(&json["extends"]).next().is_none();
    let is = |name: &str, value: Value, default: bool| {
        option(name).map(|given| *given == value).or(is_whole.then_some(default))
    };
    let indentation = match general["useEditorconfig"] == true {
        true => editorconfig::indentation(draft, file),
        false => editorconfig::Indentation::default(),
    };
    Some(Format {
        single_quotes: is("quoteStyle", "single".into(), false),
        single_attribute_quotes: is("jsxQuoteStyle", "single".into(), false),
        semicolons: is("semicolons", "always".into(), true),
        trailing_commas: is("trailingCommas", "none".into(), false).map(|none| !none),
        trailing_call_commas: is("trailingCommas", "all".into(), true),
        parameter_parentheses: is("arrowParentheses", "always".into(), true),
        padded_braces: is("bracketSpacing", true.into(), true),
        tag_end_on_own_line: is("bracketSameLine", false.into(), true),
        tabs: is("indentStyle", "tab".into(), indentation.tabs.unwrap_or(true)),
        indent_width: option("indentWidth").and_then(number).or(indentation.width).or(Some(2)),
    })
}
