//! A registry's list of items. It holds no source, so it may be cached.

use std::collections::HashMap;

use indexmap::IndexMap;
use serde::de::IgnoredAny;
use serde::{Deserialize, Deserializer};
use serde_json::Value;
use wensity_base::{Hash, Result};

use crate::item::{Meta, meta, nullable, parse_json, type_name};
use crate::item_type::ItemType;

#[derive(Debug)]
pub struct Index {
    pub entries: Vec<Entry>,
    /// `meta.conventions`, by topic.
    pub conventions: IndexMap<String, String>,
    /// Of the downloaded bytes.
    pub hash: Hash,
    positions: HashMap<String, usize>,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Entry {
    pub name: String,
    #[serde(rename = "type", default, deserialize_with = "type_name")]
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
    pub registry_dependencies: Vec<String>,
    #[serde(default, deserialize_with = "meta")]
    pub meta: Meta,
    /// The path and the target of each file.
    #[serde(default, deserialize_with = "file_places")]
    pub files: Vec<String>,
}

/// Only a guess hangs on them, so a list of another shape is no error.
fn file_places<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
    #[derive(Deserialize)]
    struct File {
        path: Option<String>,
        target: Option<String>,
    }
    #[derive(Deserialize)]
    #[serde(untagged)]
    enum Files {
        Listed(Vec<File>),
        Other(IgnoredAny),
    }
    let Files::Listed(files) = Files::deserialize(deserializer)? else { return Ok(Vec::new()) };
    Ok(files.into_iter().flat_map(|file| [file.path, file.target]).flatten().collect())
}

impl Entry {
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

impl Index {
    pub(crate) fn parse(bytes: &[u8], shown: &str) -> Result<Self> {
        #[derive(Deserialize)]
        struct Listing {
            items: Vec<Entry>,
            #[serde(default)]
            meta: Value,
        }
        let Listing { items: entries, meta } = parse_json(bytes, shown, "an index")?;
        let topics = meta["conventions"].as_object().into_iter().flatten();
        let conventions = topics
            .filter_map(|(topic, text)| Some((topic.clone(), text.as_str()?.to_owned())))
            .collect();
        let positions = entries
            .iter()
            .enumerate()
            .map(|(position, entry)| (entry.name.clone(), position))
            .collect();
        Ok(Self { entries, conventions, hash: Hash::of(bytes), positions })
    }

    pub fn get(&self, name: &str) -> Option<&Entry> {
        self.entries.get(*self.positions.get(name)?)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.entries.iter().map(|entry| entry.name.as_str())
    }
}
