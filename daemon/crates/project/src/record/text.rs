//! The text of `wensity.lock`. Version 2 only adds to version 1, so one parser reads both.
//!
//! git cannot merge two insertions at one place. So a project's items stand between fixed dividers (`"#00": 0`),
//! each after the one that its id hashes to, and two branches that each add an item rarely meet.

use std::collections::BTreeMap;
use std::fmt::Display;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use wensity_base::{Code, Error, Hash, ItemId, RelPath, Result};
use wensity_source::json;

use super::{ItemRecord, Items, PackedItem, Record, SharedStyles};

pub(super) const VERSION: u64 = 2;
const DIVIDERS: u8 = 64;

#[derive(Deserialize)]
struct Parsed {
    #[serde(default)]
    packages: BTreeMap<String, BTreeMap<ItemId, PackedItem>>,
    #[serde(default)]
    styles: SharedStyles,
}

/// The record, and the version of its format.
pub(super) fn parse(shown: &str, text: &str) -> Result<(Record, u64)> {
    let lenient = |_| {
        json::parse_object(Code::LockfileInvalid, shown, text)
            .map_err(|error| error.hint("git may have a whole copy of it"))
    };
    let mut value: Value = serde_json::from_str(text).or_else(lenient)?;
    let version = match value["lockfileVersion"].as_u64() {
        Some(version @ 1..=VERSION) => version,
        Some(version) if version > VERSION => {
            let message =
                format!("`{shown}` has version {version}, and this wensity reads {VERSION}");
            return Err(Error::new(Code::LockfileInvalid, message)
                .hint("upgrade wensity; the file was not changed"));
        }
        _ => return Err(damaged(shown, "it has no `lockfileVersion`")),
    };
    let projects = value.get_mut("packages").and_then(Value::as_object_mut);
    for items in projects.into_iter().flatten().filter_map(|(_, items)| items.as_object_mut()) {
        items.retain(|id, _| !id.starts_with('#'));
    }
    let parsed: Parsed = serde_json::from_value(value).map_err(|cause| damaged(shown, cause))?;
    let mut record = Record::default();
    for (key, items) in parsed.packages {
        for (id, packed) in items {
            let item = parsed.styles.unpack(packed);
            check_paths(&key, &item).map_err(|cause| damaged(shown, cause))?;
            record.items_mut(&key).insert(id, item);
        }
    }
    Ok((record, version))
}

/// A lockfile can arrive in a cloned repository, so its paths are as untrusted as a registry's.
fn check_paths(key: &str, item: &ItemRecord) -> Result<()> {
    let mut paths = item.files.keys().chain(item.helpers.keys()).chain(item.css.keys());
    paths.try_for_each(RelPath::ensure_not_reserved)?;
    let folders = item.dependencies.keys().chain(item.dev_dependencies.keys()).map(String::as_str);
    let mut folders = folders.chain([key]).filter(|folder| *folder != ".");
    folders.try_for_each(|folder| RelPath::new(folder).map(drop))
}

pub(super) fn damaged(shown: &str, cause: impl Display) -> Error {
    Error::new(Code::LockfileInvalid, format!("`{shown}` is damaged: {cause}"))
        .hint("it was not changed; restore it from git, or delete it and run `wensity adopt`")
}

/// One line for each field, file and piece of CSS, so that diffs stay short.
pub(super) fn render(record: &Record) -> String {
    let mut styles = SharedStyles::default();
    let projects: Vec<String> =
        record.keys().map(|key| field(key, render_items(record.items(key), &mut styles))).collect();
    let fields = [
        field("lockfileVersion", VERSION),
        field("packages", block("{}", projects)),
        field("styles", render_styles(&to_value(&styles))),
    ];
    block("{}", fields) + "\n"
}

fn render_items(items: &Items, styles: &mut SharedStyles) -> String {
    let mut sections: Vec<Vec<String>> =
        (0..=DIVIDERS).map(|number| vec![field(&format!("#{number:02}"), 0)]).collect();
    for (id, item) in items {
        // The last divider has no items after it, so every item's last line ends in a comma.
        let section = Hash::of(id.as_str()).first_byte() % DIVIDERS;
        let packed = to_value(&styles.pack(item));
        sections[usize::from(section)].push(field(id.as_str(), render_item(&packed)));
    }
    block("{}", sections.concat())
}

fn render_item(item: &Value) -> String {
    render_object(item, |name, value| match name {
        "files" => render_object(value, |_, file| file.to_string()),
        "css" => render_styles(value),
        "foundCss" => render_style(value),
        _ => value.to_string(),
    })
}

fn render_styles(styles: &Value) -> String {
    render_object(styles, |_, style| render_style(style))
}

fn render_style(style: &Value) -> String {
    match style {
        Value::Array(pieces) => block("[]", pieces.iter().map(Value::to_string)),
        hash => hash.to_string(),
    }
}

fn render_object(object: &Value, render: impl Fn(&str, &Value) -> String) -> String {
    let fields = object.as_object().into_iter().flatten();
    block("{}", fields.map(|(name, value)| field(name, render(name, value))))
}

fn field(name: &str, value: impl Display) -> String {
    format!("{}: {value}", Value::from(name))
}

fn block(brackets: &str, entries: impl IntoIterator<Item = String>) -> String {
    let entries = Vec::from_iter(entries).join(",\n").replace('\n', "\n  ");
    let (open, close) = brackets.split_at(1);
    if entries.is_empty() { brackets.to_owned() } else { format!("{open}\n  {entries}\n{close}") }
}

fn to_value(value: &impl Serialize) -> Value {
    serde_json::to_value(value).expect("the lockfile has string keys")
}
