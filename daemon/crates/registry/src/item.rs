//! An item in the shadcn format. Unknown fields are ignored, and `null` is taken for absence.

use indexmap::IndexMap;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer};
use serde_json::{Map, Value};
use wensity_base::{Code, Error, Result, limits};

use crate::item_type::ItemType;

#[derive(Debug, Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Item {
    pub name: String,
    /// Without `registry:`.
    #[serde(rename = "type", deserialize_with = "type_name")]
    pub type_name: String,
    #[serde(default, deserialize_with = "nullable")]
    pub title: String,
    #[serde(default, deserialize_with = "nullable")]
    pub description: String,
    #[serde(default, deserialize_with = "nullable")]
    pub categories: Vec<String>,
    #[serde(default, deserialize_with = "nullable")]
    pub dependencies: Vec<String>,
    #[serde(default, deserialize_with = "nullable")]
    pub dev_dependencies: Vec<String>,
    #[serde(default, deserialize_with = "nullable")]
    pub registry_dependencies: Vec<String>,
    #[serde(default, deserialize_with = "nullable")]
    pub files: Vec<File>,
    #[serde(default, deserialize_with = "nullable")]
    pub css_vars: CssVars,
    #[serde(default, deserialize_with = "nullable")]
    pub css: Map<String, Value>,
    #[serde(default)]
    pub tailwind: Value,
    #[serde(default, deserialize_with = "scalars")]
    pub env_vars: IndexMap<String, String>,
    pub font: Option<Font>,
    /// The settings of `components.json` that a `base` was made for.
    #[serde(default)]
    pub config: Value,
    #[serde(default, deserialize_with = "nullable")]
    pub docs: String,
    #[serde(default, deserialize_with = "meta")]
    pub meta: Meta,
    /// Plain CSS; only `@starter` has it.
    #[serde(skip)]
    pub stylesheet: Option<&'static str>,
    /// The source of an example; only `@starter` has it.
    #[serde(skip)]
    pub example: Option<&'static str>,
}

#[derive(Debug, Clone, Deserialize)]
pub struct File {
    pub path: String,
    pub content: Option<String>,
    /// Without `registry:`; empty means the item's.
    #[serde(rename = "type", default, deserialize_with = "type_name")]
    pub type_name: String,
    #[serde(default, deserialize_with = "nullable")]
    pub target: String,
}

#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
pub struct CssVars {
    #[serde(default, deserialize_with = "scalars")]
    pub theme: IndexMap<String, String>,
    #[serde(default, deserialize_with = "scalars")]
    pub light: IndexMap<String, String>,
    #[serde(default, deserialize_with = "scalars")]
    pub dark: IndexMap<String, String>,
}

#[derive(Debug, Clone, Deserialize)]
pub struct Font {
    pub family: String,
    pub import: String,
    pub variable: String,
    #[serde(default, deserialize_with = "nullable")]
    pub weight: Vec<String>,
    #[serde(default, deserialize_with = "nullable")]
    pub subsets: Vec<String>,
    pub selector: Option<String>,
    pub dependency: Option<String>,
}

/// What we read of `meta`, where anything may stand. `meta.wensity` wins.
#[derive(Debug, Clone, Default)]
pub struct Meta {
    pub kind: Option<String>,
    pub category: Option<String>,
    pub access: Option<String>,
    pub docs_url: Option<String>,
    pub tags: Vec<String>,
    /// Code that uses the item.
    pub example: Option<String>,
}

impl Meta {
    pub(crate) fn is_pro(&self, categories: &[String]) -> bool {
        let is_pro = |text: &String| text.eq_ignore_ascii_case("pro");
        self.access.as_ref().map_or_else(|| categories.iter().any(is_pro), is_pro)
    }

    /// `component`, `block`, `hook`, `theme` and so on.
    pub(crate) fn kind<'a>(&'a self, type_name: &'a str) -> &'a str {
        let is_ui = ItemType::named(type_name) == ItemType::Ui;
        self.kind.as_deref().unwrap_or(if is_ui { "component" } else { type_name })
    }
}

impl File {
    pub fn item_type(&self) -> ItemType {
        ItemType::named(&self.type_name)
    }
}

impl Item {
    /// Whether installing it would do nothing.
    pub fn is_empty(&self) -> bool {
        self.files.is_empty()
            && !self.has_styles()
            && self.env_vars.is_empty()
            && self.dependencies.is_empty()
            && self.dev_dependencies.is_empty()
            && self.registry_dependencies.is_empty()
    }

    /// Whether it brings anything for a stylesheet or for Tailwind's config.
    pub fn has_styles(&self) -> bool {
        self.stylesheet.is_some()
            || self.font.is_some()
            || !self.css.is_empty()
            || self.css_vars != Default::default()
            || self.tailwind["config"].as_object().is_some_and(|config| !config.is_empty())
    }

    /// `shown` names the source in errors.
    pub fn parse(bytes: &[u8], shown: &str) -> Result<Self> {
        let mut item: Self = parse_json(bytes, shown, "an item")?;
        limits::PLAN_FILES.check(item.files.len(), format_args!("`{shown}`"))?;
        limits::PLAN_ITEMS.check(item.registry_dependencies.len(), format_args!("`{shown}`"))?;
        for file in item.files.iter_mut().filter(|file| file.type_name.is_empty()) {
            file.type_name.clone_from(&item.type_name);
        }
        Ok(item)
    }

    pub fn item_type(&self) -> ItemType {
        ItemType::named(&self.type_name)
    }

    pub fn is_pro(&self) -> bool {
        self.meta.is_pro(&self.categories)
    }

    pub fn kind(&self) -> &str {
        self.meta.kind(&self.type_name)
    }
}

pub(crate) fn parse_json<T: DeserializeOwned>(
    bytes: &[u8],
    shown: &str,
    expected: &str,
) -> Result<T> {
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    limits::check_json_nesting(bytes, format_args!("`{shown}`"))?;
    serde_json::from_slice(bytes).map_err(|error| {
        // serde quotes the value that it did not expect, which may be source.
        let text = error.to_string();
        let cause =
            match text.split(" at line ").next().filter(|_| !text.starts_with("invalid type")) {
                _ if bytes.trim_ascii_start().starts_with(b"<") => "it is a web page",
                cause => cause.unwrap_or("a field has the wrong type"),
            };
        Error::in_file(
            Code::RegistryInvalid,
            shown,
            (error.line(), error.column()),
            format!("not {expected} in the shadcn format: {cause}"),
        )
        .hint("check the registry's address, or tell its owner")
    })
}

pub(crate) fn nullable<'de, D: Deserializer<'de>, T: Deserialize<'de> + Default>(
    deserializer: D,
) -> Result<T, D::Error> {
    Ok(Option::deserialize(deserializer)?.unwrap_or_default())
}

pub(crate) fn type_name<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    let name: String = nullable(deserializer)?;
    Ok(name.strip_prefix("registry:").unwrap_or(&name).to_owned())
}

pub(crate) fn meta<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Meta, D::Error> {
    let meta = Value::deserialize(deserializer)?;
    let text = |key: &str| meta["wensity"][key].as_str().or(meta[key].as_str()).map(str::to_owned);
    let tags = meta["tags"].as_array().into_iter().flatten().filter_map(Value::as_str);
    let docs_url = text("componentUrl")
        .or(meta["links"]["docs"].as_str().map(str::to_owned))
        .filter(|url| crate::links::is_web_address(url));
    Ok(Meta {
        kind: text("kind"),
        category: text("category"),
        access: text("access"),
        docs_url,
        example: text("example"),
        tags: tags.map(str::to_owned).collect(),
    })
}

/// Real registries write numbers where the schema says strings.
fn scalars<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<IndexMap<String, String>, D::Error> {
    let entries: IndexMap<String, Value> = nullable(deserializer)?;
    let text = |(key, value)| match value {
        Value::String(text) => Ok((key, text)),
        Value::Number(_) | Value::Bool(_) => Ok((key, value.to_string())),
        _ => Err(serde::de::Error::custom("a variable's value must be a string")),
    };
    entries.into_iter().map(text).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::json;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 1000, rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn a_bad_field_is_refused_by_position_without_quoting_it(
            key in "files|css|cssVars|meta|font|envVars|dependencies|unknown",
            value in prop::sample::select(vec![json!(null), json!("SOURCE"), json!(["SOURCE"]), json!({ "light": "SOURCE" }), json!([{ "path": 1 }])]),
        ) {
            let text = json!({ "name": "a", "type": "registry:ui", &key: value }).to_string();
            match Item::parse(format!("\u{feff}{text}").as_bytes(), "a.json") {
                Ok(item) => prop_assert_eq!(item.kind(), "component"),
                Err(error) => prop_assert!(error.message.starts_with("`a.json:1:") && !error.message.contains("SOURCE") && !value.is_null()),
            }
        }
    }
}
