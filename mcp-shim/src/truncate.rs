//! Shortens a result that is past its cap: prose first, then the ends of lists. Paths, commands, URLs,
//! usage and the plan token are never cut, so anything in a result can be passed back or run.

use serde_json::Value;

const PROSE: [&str; 14] = [
    "description",
    "title",
    "example",
    "message",
    "hints",
    "warnings",
    "reason",
    "text",
    "cssDiff",
    "outputTail",
    "type",
    "defaultValue",
    "suggestion",
    "query",
];
const PROSE_LENGTHS: [usize; 4] = [4000, 1000, 300, 120];

/// An object with more fields than any message has is a map, and may lose entries as a list does.
const MAX_MESSAGE_FIELDS: usize = 32;

#[derive(Clone, Copy, PartialEq)]
enum Cut {
    Prose,
    AnyText,
}

pub(crate) fn to_fit(result: &mut Value, fits: impl Fn(&Value) -> bool) {
    result["truncated"] = true.into();
    for length in PROSE_LENGTHS {
        shorten(result, "", Cut::Prose, length);
        if fits(result) {
            return;
        }
    }
    while drop_from_heaviest_list(result) {
        if let Some(count) = result["results"].as_array().map(Vec::len) {
            result["count"] = count.into();
        }
        if fits(result) {
            return;
        }
    }
    // What is left is a name or a path far longer than any real one.
    shorten(result, "", Cut::AnyText, PROSE_LENGTHS[2]);
}

fn shorten(value: &mut Value, key: &str, cut: Cut, length: usize) {
    match value {
        Value::String(text)
            if text.len() > length && (cut == Cut::AnyText || PROSE.contains(&key)) =>
        {
            text.truncate(text.floor_char_boundary(length - '…'.len_utf8()));
            text.push('…');
        }
        Value::Array(items) => items.iter_mut().for_each(|item| shorten(item, key, cut, length)),
        Value::Object(fields) => {
            fields.iter_mut().for_each(|(key, field)| shorten(field, key, cut, length))
        }
        _ => {}
    }
}

/// Takes a quarter off the heaviest list. False when all are empty.
fn drop_from_heaviest_list(result: &mut Value) -> bool {
    match heaviest_list(result).map(|(_, list)| list) {
        Some(Value::Array(items)) => items.truncate(items.len() * 3 / 4),
        Some(Value::Object(fields)) => {
            let kept = fields.len() * 3 / 4;
            *fields = std::mem::take(fields).into_iter().take(kept).collect();
        }
        _ => return false,
    }
    true
}

fn heaviest_list(value: &mut Value) -> Option<(usize, &mut Value)> {
    let is_list = match &*value {
        Value::Array(items) => !items.is_empty(),
        Value::Object(fields) => fields.len() > MAX_MESSAGE_FIELDS,
        _ => false,
    };
    if is_list {
        return Some((value.to_string().len(), value));
    }
    let fields = value.as_object_mut()?.values_mut();
    fields.filter_map(heaviest_list).max_by_key(|(weight, _)| *weight)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::to_fit;

    #[test]
    fn cuts_prose_before_lists() {
        let mut result =
            json!({ "cssDiff": "é".repeat(9000), "files": vec![json!({ "path": "a" }); 50] });
        to_fit(&mut result, |value| value.to_string().len() <= 2000);
        assert_eq!(result["files"].as_array().unwrap().len(), 50);
        assert!(result["cssDiff"].as_str().unwrap().ends_with('…'));
        assert_eq!(result["truncated"], true);
    }

    #[test]
    fn drops_whole_entries_from_the_end() {
        let hits: Vec<_> =
            (0..500).map(|n| json!({ "id": format!("{}{n}", "x".repeat(200)) })).collect();
        let command = json!({ "argv": vec!["package"; 100] });
        let mut result =
            json!({ "count": 500, "results": hits, "dependencies": { "commands": [command] } });
        to_fit(&mut result, |value| value.to_string().len() <= 8000);
        let kept = result["results"].as_array().unwrap();
        assert!(!kept.is_empty() && kept[..] == hits[..kept.len()]);
        assert_eq!(result["count"], kept.len());
        assert_eq!(result["dependencies"]["commands"][0], command);
    }
}
