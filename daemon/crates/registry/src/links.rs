//! `meta.links` of an item: where its documentation, its examples and its library's reference are.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

const MAX_LINKS: usize = 8;
const MAX_LINK_BYTES: usize = 300;

/// The web addresses in `meta.links` of the item `json`, by name.
pub(crate) fn of_item(json: &[u8]) -> BTreeMap<String, String> {
    #[derive(Deserialize)]
    struct Item {
        meta: Value,
    }
    let json = json.strip_prefix("\u{feff}".as_bytes()).unwrap_or(json);
    let has_links = str::from_utf8(json).is_ok_and(|text| text.contains("\"links\""));
    let item = has_links.then(|| serde_json::from_slice::<Item>(json).ok()).flatten();
    let links = item.iter().filter_map(|item| item.meta["links"].as_object()).flatten();
    let links = links.filter_map(|(name, url)| Some((name.clone(), url.as_str()?.to_owned())));
    let is_short = |name: &str, url: &str| name.len() + url.len() <= MAX_LINK_BYTES;
    links.filter(|(name, url)| is_web_address(url) && is_short(name, url)).take(MAX_LINKS).collect()
}

pub(crate) fn is_web_address(url: &str) -> bool {
    url.starts_with("https://") || url.starts_with("http://")
}
