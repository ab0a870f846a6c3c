use std::borrow::Borrow;
use std::fmt;

use serde::{Deserialize, Serialize};

/// What an item is called in results and in the lockfile: an address from which it can be fetched again, such as
/// `@acme/button`, `acme/ui/button`, `https://host/r/button.json?style=plain` or `./button.json`. An id holds no
/// secret and no git ref.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct ItemId(String);

impl ItemId {
    pub fn new(id: impl Into<String>) -> Self {
        Self(id.into())
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The item's name without its registry, folder or query: `button` for each example above.
    pub fn name(&self) -> &str {
        if let Some((_, name)) = self.0.strip_prefix('@').and_then(|named| named.split_once('/')) {
            return name;
        }
        let path = self.0.split(['?', '#']).next().unwrap_or_default();
        // A scheme or a Windows drive ends in a colon.
        let is_on_github = !path.starts_with(['.', '/']) && !path.contains(":/");
        if let Some(name) = path.splitn(3, '/').nth(2).filter(|_| is_on_github) {
            return name;
        }
        path.rsplit('/').next().unwrap_or(path).trim_end_matches(".json")
    }
}

impl Borrow<str> for ItemId {
    fn borrow(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for ItemId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::ItemId;

    #[test]
    fn the_name_is_the_same_in_every_form_of_address() {
        for id in [
            "@acme/button",
            "https://a.test/r/button.json?from=a/b",
            "./r/button.json",
            "acme/ui/button",
        ] {
            assert_eq!(ItemId::new(id).name(), "button");
        }
    }
}
