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
    /// Of the last page, where the server cuts its index into pages.
    pub pagination: Option<Pagination>,
    /// How many were downloaded.
    pub(crate) bytes: usize,
    positions: HashMap<String, usize>,
}

#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Pagination {
    /// How many items match, on all pages.
    pub total: usize,
    pub has_more: bool,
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
            #[serde(default)]
            pagination: Value,
        }
        let Listing { items: entries, meta, pagination } = parse_json(bytes, shown, "an index")?;
        let total = pagination["total"].as_u64().map_or(entries.len(), |total| total as usize);
        let pagination =
            pagination["hasMore"].as_bool().map(|has_more| Pagination { total, has_more });
        let topics = meta["conventions"].as_object().into_iter().flatten();
        let conventions = topics
            .filter_map(|(topic, text)| Some((topic.clone(), text.as_str()?.to_owned())))
            .collect();
        let positions = entries
            .iter()
            .enumerate()
            .map(|(position, entry)| (entry.name.clone(), position))
            .collect();
        Ok(Self {
            entries,
            conventions,
            hash: Hash::of(bytes),
            pagination,
            bytes: bytes.len(),
            positions,
        })
    }

    pub(crate) fn empty() -> Self {
        Self {
            entries: Vec::new(),
            conventions: IndexMap::new(),
            hash: Hash::of(""),
            pagination: None,
            bytes: 0,
            positions: HashMap::new(),
        }
    }

    /// Adds the next page. An item that was published between two requests pushes another onto both pages.
    pub(crate) fn append(&mut self, page: &Self) {
        for entry in &page.entries {
            if !self.positions.contains_key(&entry.name) {
                self.positions.insert(entry.name.clone(), self.entries.len());
                self.entries.push(entry.clone());
            }
        }
        self.conventions.extend(page.conventions.clone());
        self.hash = Hash::of(format!("{}{}", self.hash, page.hash));
        self.pagination = page.pagination;
        self.bytes += page.bytes;
    }

    pub(crate) fn has_more(&self) -> bool {
        self.pagination.is_some_and(|pagination| pagination.has_more)
    }

    pub fn get(&self, name: &str) -> Option<&Entry> {
        self.entries.get(*self.positions.get(name)?)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.entries.iter().map(|entry| entry.name.as_str())
    }
}
