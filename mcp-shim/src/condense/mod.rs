//! Makes a result's text short, since a model pays for every token of it on every later turn.
//!
//! The text drops what is empty, usual or already said, and stays JSON. The structured content keeps every field,
//! unless the caller asks for a brief result: then both lose the same, and some detail besides.

mod catalog;
mod change;

use std::collections::HashSet;
use std::sync::{Mutex, PoisonError};

use serde_json::Value;

pub(crate) use self::catalog::{ITEM, SEARCH, STATUS};
pub(crate) use self::change::{INSTALL, PLAN};

/// Every structured result must have these, and no model needs them.
const VERSIONS: [&str; 2] = ["version", "registrySchemaVersion"];
/// Fields whose `false` is news.
const TELLING_WHEN_FALSE: [&str; 3] = ["ok", "canInstall", "breaksBuild"];
const MAX_REMEMBERED: usize = 1000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Length {
    Full,
    Brief,
}

/// How one tool's results are shortened. `trim` and `abridge` keep to the tool's output schema.
pub(crate) struct Condenser {
    /// Describes the argument `brief`.
    pub brief_means: &'static str,
    trim: fn(&mut Value),
    abridge: fn(&mut Value),
    /// For the text alone.
    inline: fn(&mut Value),
    /// Whether this result may count the warnings that the session has had before, and not repeat them.
    may_skip_warnings: fn(&Value) -> bool,
}

/// The warnings that this session has been given.
#[derive(Default)]
pub(crate) struct Said(Mutex<HashSet<String>>);

impl Condenser {
    /// Gives what the text shows. A brief result is shortened itself.
    pub(crate) fn apply(&self, structured: &mut Value, length: Length, said: &Said) -> Value {
        let mut shown = structured.clone();
        let repeated = said.take_in(&shown["warnings"]);
        if !repeated.is_empty() && (self.may_skip_warnings)(&shown) {
            retain(&mut shown, "warnings", |warning| !repeated.contains(warning));
            shown["warningsAsBefore"] = repeated.len().into();
        }
        (self.trim)(&mut shown);
        if length == Length::Brief {
            (self.abridge)(&mut shown);
        }
        drop_empty(&mut shown);
        if length == Length::Brief {
            structured.clone_from(&shown);
        }
        (self.inline)(&mut shown);
        remove(&mut shown, &VERSIONS);
        shown
    }
}

impl Said {
    /// Gives those of `warnings` that are no news.
    fn take_in(&self, warnings: &Value) -> Vec<Value> {
        let mut said = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if said.len() > MAX_REMEMBERED {
            said.clear();
        }
        let warnings = warnings.as_array().into_iter().flatten();
        warnings.filter(|warning| !said.insert(warning.to_string())).cloned().collect()
    }
}

fn drop_empty(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(drop_empty),
        Value::Object(fields) => {
            fields.values_mut().for_each(drop_empty);
            fields.retain(|name, field| match field {
                Value::Bool(false) => TELLING_WHEN_FALSE.contains(&name.as_str()),
                Value::String(text) => !text.is_empty() || name == "defaultValue",
                Value::Array(items) => !items.is_empty() || name == "results",
                Value::Object(fields) => !fields.is_empty(),
                _ => true,
            });
        }
        _ => {}
    }
}

fn remove(object: &mut Value, names: &[&str]) {
    if let Some(fields) = object.as_object_mut() {
        fields.retain(|name, _| !names.contains(&name.as_str()));
    }
}

/// Removes each of these fields that has its usual value.
fn remove_usual(object: &mut Value, usual: &[(&str, &str)]) {
    if let Some(fields) = object.as_object_mut() {
        fields
            .retain(|name, value| !usual.iter().any(|usual| name == usual.0 && *value == usual.1));
    }
}

/// The entries of the list `name`, if there is one.
fn each<'a>(object: &'a mut Value, name: &str) -> impl Iterator<Item = &'a mut Value> + use<'a> {
    object.get_mut(name).and_then(Value::as_array_mut).into_iter().flatten()
}

/// Gives the entries of the list `name` that were not kept.
fn retain(object: &mut Value, name: &str, keeps: impl Fn(&Value) -> bool) -> Vec<Value> {
    let list = object.get_mut(name).and_then(Value::as_array_mut);
    list.map(|list| list.extract_if(.., |entry| !keeps(entry)).collect()).unwrap_or_default()
}
