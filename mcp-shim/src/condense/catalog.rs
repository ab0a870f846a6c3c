//! Search, item docs and status.

use std::collections::{HashMap, HashSet};

use serde_json::Value;

use super::{Condenser, each, remove, remove_usual, retain};

const USUAL: [(&str, &str); 3] = [("kind", "component"), ("tier", "free"), ("accessLabel", "Free")];
/// Past this, the text about several items goes without the descriptions of their props.
const LONG_TEXT_BYTES: usize = 24_000;

pub(crate) const SEARCH: Condenser = Condenser {
    brief_means: "Leave out descriptions, and weak matches where there are strong ones.",
    trim: |found| {
        remove(found, &["query", "count"]);
        each(found, "results").for_each(|hit| {
            trim_names(hit);
            remove(hit, &["score"]);
        });
    },
    abridge: |found| {
        if each(found, "results").any(|hit| hit["match"] == "strong") {
            retain(found, "results", |hit| hit["match"] == "strong");
        }
        each(found, "results").for_each(|hit| remove(hit, &["description", "category"]));
    },
    inline: |_| {},
    may_skip_warnings: |_| true,
};

pub(crate) const ITEM: Condenser = Condenser {
    brief_means: "Leave out the descriptions of props, and links.",
    trim: |result| each_item(result, &mut trim_item),
    abridge: |result| {
        each_item(result, &mut |item| {
            remove(item, &["links", "docsUrl", "installCommand"]);
            drop_prop_descriptions(item);
        });
    },
    inline: |result| {
        if each(result, "items").count() > 1 && result.to_string().len() > LONG_TEXT_BYTES {
            each_item(result, &mut drop_prop_descriptions);
            result["propDescriptions"] = "left out; ask for one item to have them".into();
        }
        let mut described = HashMap::new();
        each_item(result, &mut |item| {
            each_component(item, &mut |part| inline_props(part, &mut described));
            each(item, "types").for_each(|it| {
                *it = format!("{} = {}", text(&it["name"]), text(&it["type"])).into()
            });
        });
    },
    may_skip_warnings: |_| false,
};

pub(crate) const STATUS: Condenser = Condenser {
    brief_means: "Only each component's state, and the findings.",
    trim: |status| {
        for state in ["clean", "untracked"] {
            let plain =
                retain(status, "components", |it| it["state"] != state || !it["project"].is_null());
            status[state] = plain.iter().map(|component| component["id"].clone()).collect();
        }
        for component in each(status, "components") {
            retain(component, "files", |file| file["state"] != "clean");
        }
    },
    abridge: |status| each(status, "components").for_each(|it| remove(it, &["files"])),
    inline: |_| {},
    may_skip_warnings: |_| false,
};

/// The id says the name, and most titles only repeat it.
fn trim_names(item: &mut Value) {
    let letters = |name: &Value| text(name).to_lowercase().replace([' ', '-'], "");
    if letters(&item["title"]) == letters(&item["name"]) {
        remove(item, &["title"]);
    }
    remove(item, &["name"]);
    remove_usual(item, &USUAL);
}

fn trim_item(item: &mut Value) {
    trim_names(item);
    if item["canInstall"] == true || item["state"].is_string() {
        remove(item, &["canInstall"]);
    }
    if item["state"].is_string() {
        remove(item, &["installCommand"]);
    }
    if item["links"]["docs"] == item["docsUrl"] {
        remove(item, &["docsUrl"]);
    }
    let mut described = HashSet::from([item["component"].to_string()]);
    described.extend(each(item, "subparts").map(|part| part["name"].to_string()));
    described.extend(each(item, "functions").map(|function| function["name"].to_string()));
    if each(item, "exports").all(|name| described.contains(&name.to_string())) {
        remove(item, &["exports"]);
    }
    // A variant's type lists its values.
    each_component(item, &mut |part| each(part, "props").for_each(|it| remove(it, &["values"])));
}

fn drop_prop_descriptions(item: &mut Value) {
    each_component(item, &mut |part| {
        each(part, "props").for_each(|prop| remove(prop, &["description"]));
    });
}

/// Each prop as one line of TypeScript. One that is like the latest of its name is only named.
fn inline_props(component: &mut Value, described: &mut HashMap<String, String>) {
    for prop in each(component, "props") {
        let mark = if prop["required"] == true { "" } else { "?" };
        let mut line = format!("{}{mark}: {}", text(&prop["name"]), text(&prop["type"]));
        if let Some(default) = prop["defaultValue"].as_str() {
            line += &format!(" = {}", if default.is_empty() { "''" } else { default });
        }
        let comment =
            prop["description"].as_str().map(|it| format!(" // {it}")).unwrap_or_default();
        let is_short = line.len() < 40;
        let whole = format!("{line}{comment}");
        let latest = described.insert(text(&prop["name"]).to_owned(), whole.clone());
        *prop = match latest.as_ref() != Some(&whole) {
            true => whole,
            false if is_short => line,
            false => format!("{}{mark} as above", text(&prop["name"])),
        }
        // In JSON each double quote would cost a backslash.
        .replace('"', "'")
        .into();
    }
}

fn each_item(result: &mut Value, change: &mut dyn FnMut(&mut Value)) {
    match result.get("items") {
        Some(_) => each(result, "items").for_each(change),
        None => change(result),
    }
}

/// The item stands for its main component.
fn each_component(item: &mut Value, change: &mut dyn FnMut(&mut Value)) {
    change(item);
    each(item, "subparts").for_each(change);
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}
