//! JSON as people save it: with comments, trailing commas and a byte order mark, all of which an edit keeps.

use std::collections::HashMap;

use jsonc_parser::common::Ranged;
use jsonc_parser::cst::{CstInputValue, CstObject, CstObjectProp, CstRootNode};
use jsonc_parser::errors::ParseError;
use jsonc_parser::{CollectOptions, ParseOptions, ast};
use serde_json::Value;
use wensity_base::{Code, Error, Result, limits};

use crate::text::split_bom;

fn options() -> ParseOptions {
    // With a comma missing it is anyone's guess what was meant.
    ParseOptions {
        allow_missing_commas: false,
        allow_loose_object_property_names: false,
        ..ParseOptions::default()
    }
}

/// The object in `text`, which is an empty one if the text is blank. Errors have `code`, and name `file`.
pub fn parse_object(code: Code, file: &str, text: &str) -> Result<Value> {
    limits::check_json_nesting(text.as_bytes(), format_args!("`{file}`"))?;
    match jsonc_parser::parse_to_serde_value(split_bom(text).1, &options())
        .map_err(|error| invalid(code, file, &error))?
    {
        Value::Null => Ok(Value::Object(serde_json::Map::new())),
        object @ Value::Object(_) => Ok(object),
        _ => Err(not_an_object(code, file, "it")),
    }
}

/// Sets the value at `path`, and opens the objects on the way that are missing.
pub fn set(file: &str, text: &str, path: &[&str], value: &Value) -> Result<String> {
    let (bom, body) = split_bom(text);
    limits::check_json_nesting(body.as_bytes(), format_args!("`{file}`"))?;
    let root = CstRootNode::parse(body, &options())
        .map_err(|error| invalid(Code::ConfigInvalid, file, &error))?;
    let Some((key, parents)) = path.split_last() else { return Ok(text.to_owned()) };
    let mut object = root
        .object_value_or_create()
        .ok_or_else(|| not_an_object(Code::ConfigInvalid, file, "it"))?;
    for parent in parents {
        object = last_named(&object, parent)
            .unwrap_or_else(|| object.append(parent, CstInputValue::Object(Vec::new())))
            .object_value()
            .ok_or_else(|| not_an_object(Code::ConfigInvalid, file, &format!("its `{parent}`")))?;
    }
    match last_named(&object, key) {
        Some(property) => property.set_value(input(value)),
        None => drop(object.append(key, input(value))),
    }
    Ok(format!("{bom}{root}"))
}

/// Adds `values` to the end of the array at the top-level `key`, which is made if it is missing.
pub fn append(file: &str, text: &str, key: &str, values: &[Value]) -> Result<String> {
    let (bom, body) = split_bom(text);
    limits::check_json_nesting(body.as_bytes(), format_args!("`{file}`"))?;
    let root = CstRootNode::parse(body, &options())
        .map_err(|error| invalid(Code::ConfigInvalid, file, &error))?;
    let Some(array) =
        root.object_value().and_then(|object| last_named(&object, key)?.array_value())
    else {
        return set(file, text, &[key], &values.into());
    };
    values.iter().for_each(|value| drop(array.append(input(value))));
    Ok(format!("{bom}{root}"))
}

/// The line on which each value of a JSON text starts, by its pointer, such as `/items/0/name`.
pub struct Lines(HashMap<String, usize>);

impl Lines {
    /// The caller has checked the text's nesting. A text that does not parse has everything on its first line.
    pub fn of(text: &str) -> Self {
        // Every value below a key repeats it, so the values below a very long one take their parent's line.
        const MAX_POINTER_BYTES: usize = 256;
        let text = split_bom(text).1;
        let parsed = jsonc_parser::parse_to_ast(text, &CollectOptions::default(), &options());
        let root = parsed.ok().and_then(|parsed| parsed.value);
        let ends: Vec<usize> = text.match_indices('\n').map(|(offset, _)| offset).collect();
        let mut lines = HashMap::new();
        let mut pending = Vec::from_iter(root.iter().map(|root| (String::new(), root)));
        while let Some((pointer, value)) = pending.pop() {
            match value {
                _ if pointer.len() > MAX_POINTER_BYTES => {}
                ast::Value::Object(object) => pending.extend(
                    object
                        .properties
                        .iter()
                        .map(|it| (format!("{pointer}/{}", it.name.as_str()), &it.value)),
                ),
                ast::Value::Array(array) => pending.extend(
                    array
                        .elements
                        .iter()
                        .enumerate()
                        .map(|(at, it)| (format!("{pointer}/{at}"), it)),
                ),
                _ => {}
            }
            lines.entry(pointer).or_insert(ends.partition_point(|end| *end < value.start()) + 1);
        }
        Self(lines)
    }

    /// For a value that is missing, the line of the nearest one around it.
    pub fn at(&self, pointer: &str) -> usize {
        let mut outwards = std::iter::successors(Some(pointer), |it| Some(it.rsplit_once('/')?.0));
        outwards.find_map(|pointer| self.0.get(pointer).copied()).unwrap_or(1)
    }
}

/// Of a key that stands twice, readers take the last.
fn last_named(object: &CstObject, key: &str) -> Option<CstObjectProp> {
    object.properties().into_iter().rfind(|property| {
        property.name().is_some_and(|name| name.decoded_value().is_ok_and(|name| name == key))
    })
}

fn input(value: &Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(flag) => CstInputValue::Bool(*flag),
        Value::Number(number) => CstInputValue::Number(number.to_string()),
        Value::String(text) => CstInputValue::String(text.clone()),
        Value::Array(values) => CstInputValue::Array(values.iter().map(input).collect()),
        Value::Object(entries) => CstInputValue::Object(
            entries.iter().map(|(key, value)| (key.clone(), input(value))).collect(),
        ),
    }
}

fn invalid(code: Code, file: &str, error: &ParseError) -> Error {
    Error::in_file(code, file, (error.line_display(), error.column_display()), error.kind())
        .hint("nothing was changed; mend the JSON and try again")
}

fn not_an_object(code: Code, file: &str, what: &str) -> Error {
    Error::in_file(code, file, (1, 1), format_args!("{what} is not a JSON object"))
        .hint("nothing was changed; mend the JSON and try again")
}
