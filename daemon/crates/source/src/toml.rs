//! TOML, read and edited as JSON values. An edit keeps comments, order and line ends.

use serde_json::Value;
use toml_edit::{DocumentMut, Item, Key, Table, TableLike};
use wensity_base::{Code, Error, Result};

use crate::text::{gap_after, line_column, normalize, split_bom, styled_like};

/// The tables, arrays, strings, integers and booleans of `text`. Any other value reads as null.
pub fn parse_object(file: &str, text: &str) -> Result<Value> {
    Ok(table_to_json(parse(file, text)?.as_table()))
}

/// Sets the value at `path`, and opens the tables on the way that are missing.
pub fn set(file: &str, text: &str, path: &[&str], value: &Value) -> Result<String> {
    let mut document = parse(file, text)?;
    let Some((key, parents)) = path.split_last() else { return Ok(text.to_owned()) };
    if let Some(appended) = with_new_table(text, path, value).filter(|it| parse(file, it).is_ok()) {
        return Ok(appended);
    }
    let mut table: &mut dyn TableLike = document.as_table_mut();
    for parent in parents {
        if !table.contains_key(parent) {
            let mut opened = Table::new();
            opened.set_implicit(true);
            table.insert(parent, Item::Table(opened));
        }
        table = table
            .get_mut(parent)
            .and_then(Item::as_table_like_mut)
            .ok_or_else(|| invalid(file, (1, 1), &format!("its `{parent}` is not a table")))?;
    }

    match (table.get_mut(key), from_json(value)) {
        (Some(Item::Value(old)), mut new) => {
            *new.decor_mut() = old.decor().clone();
            *old = new;
        }
        (Some(Item::Table(old)), toml_edit::Value::InlineTable(inline)) => {
            old.clear();
            old.extend(inline.into_table());
        }
        (_, toml_edit::Value::InlineTable(inline)) => {
            table.insert(key, Item::Table(inline.into_table()));
        }
        (_, new) => drop(table.insert(key, Item::Value(new))),
    }
    Ok(styled_like(text, &document.to_string()))
}

/// `text`, byte for byte, and then `value` as a table. It does not parse if `path` is taken, or is inside an inline table.
fn with_new_table(text: &str, path: &[&str], value: &Value) -> Option<String> {
    let toml_edit::Value::InlineTable(table) = from_json(value) else { return None };
    let keys: Vec<String> = path.iter().map(|key| Key::new(*key).to_string()).collect();
    let gap = gap_after(text);
    let added = styled_like(text, &format!("{gap}[{}]\n{}", keys.join("."), table.into_table()));
    Some(format!("{text}{}", split_bom(&added).1))
}

fn parse(file: &str, text: &str) -> Result<DocumentMut> {
    let text = normalize(text);
    text.parse().map_err(|error: toml_edit::TomlError| {
        let offset = error.span().map_or(0, |span| span.start);
        invalid(file, line_column(&text, offset), error.message())
    })
}

fn invalid(file: &str, position: (usize, usize), message: &str) -> Error {
    Error::in_file(Code::ConfigInvalid, file, position, message)
        .hint("nothing was changed; mend the TOML and try again")
}

fn table_to_json(table: &dyn TableLike) -> Value {
    let entry = |item: &Item| match item.as_table_like() {
        Some(table) => table_to_json(table),
        None => item.as_value().map_or(Value::Null, to_json),
    };
    table.iter().map(|(key, item)| (key, entry(item))).collect()
}

fn to_json(value: &toml_edit::Value) -> Value {
    match value.as_array() {
        Some(array) => array.iter().map(to_json).collect(),
        None if value.is_integer() => value.as_integer().into(),
        None => value.as_str().map_or_else(|| value.as_bool().into(), Value::from),
    }
}

fn from_json(value: &Value) -> toml_edit::Value {
    match value {
        Value::Array(values) => values.iter().map(from_json).collect(),
        Value::Object(entries) => {
            entries.iter().map(|(key, value)| (key.as_str(), from_json(value))).collect()
        }
        Value::String(text) => text.into(),
        Value::Bool(flag) => (*flag).into(),
        Value::Number(number) if let Some(integer) = number.as_i64() => integer.into(),
        other => other.to_string().into(),
    }
}
