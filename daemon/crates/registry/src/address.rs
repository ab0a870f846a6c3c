//! The ways to name an item.

use camino::{Utf8Path, Utf8PathBuf};
use url::Url;
use wensity_base::{Code, Error, Result, paths};

use crate::github::{GitHub, check_ref, split_ref, with_ref};
use crate::http::check_url;
use crate::query;

pub const WENSITY: &str = "@wensity";
pub const SHADCN: &str = "@shadcn";
pub const STARTER: &str = "@starter";
const MAX_CHARS: usize = 2_000;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Address {
    /// `namespace` is `@acme`, or `owner/repo[#ref]` for a repository on GitHub.
    Named {
        namespace: String,
        name: String,
    },
    Url(Url),
    File(Utf8PathBuf),
}

impl Address {
    /// A bare name belongs to `namespace`, and a relative path starts at `directory`.
    pub fn parse(text: &str, namespace: &str, directory: &Utf8Path) -> Result<Self> {
        let text = text.trim();
        if text.len() > MAX_CHARS {
            return Err(invalid(&text[..text.floor_char_boundary(40)]));
        }
        if !text.starts_with(['.', '/', '@']) && text.contains("://") {
            let url = Url::parse(text).map_err(|_| invalid(text))?;
            return check_url(&url, Code::InvalidInput).map(|()| Self::Url(url));
        }
        if text.ends_with(".json") && !text.starts_with('@') {
            return Ok(Self::File(paths::join(directory, text)));
        }
        if let Some((github, name)) = GitHub::of_item(text) {
            github.reference.map(|it| check_ref(it, Code::InvalidInput)).transpose()?;
            return is_item_name(name).then(|| github.item(name)).ok_or_else(|| invalid(text));
        }
        let (namespace, name) = if text.starts_with('@') {
            text.split_once('/').ok_or_else(|| invalid(text))?
        } else {
            (namespace, text)
        };
        check_namespace(namespace)?;
        match split_ref(name) {
            _ if is_item_name(name) => Ok(Self::named(namespace, name)),
            (name, Some(_)) if is_item_name(name) => Err(invalid(text).hint(
                "a `#ref` follows `owner/repo/item`, or a namespace's `git+URL` in `registries`",
            )),
            _ => Err(invalid(text)),
        }
    }

    pub fn named(namespace: &str, name: &str) -> Self {
        Self::Named { namespace: namespace.to_owned(), name: name.to_owned() }
    }

    pub fn namespace(&self) -> Option<&str> {
        match self {
            Self::Named { namespace, .. } => Some(namespace),
            Self::Url(_) | Self::File(_) => None,
        }
    }

    /// Where the same registry would have the item `name`, in the same variant.
    pub fn sibling(&self, name: &str) -> Option<Self> {
        match self {
            Self::Named { namespace, .. } => Some(Self::named(namespace, name)),
            Self::Url(url) => {
                let mut sibling = url.join(&format!("./{name}.json")).ok()?;
                sibling.set_query(query::public(url).query());
                Some(Self::Url(sibling))
            }
            Self::File(path) => Some(Self::File(path.with_file_name(format!("{name}.json")))),
        }
    }

    /// What results and the lockfile call it: an address to fetch it from again, with no secret and no absolute path.
    pub fn id(&self, project: &Utf8Path) -> String {
        match self {
            Self::Named { namespace, name } => format!("{}/{name}", split_ref(namespace).0),
            Self::Url(url) => query::public(url).into(),
            Self::File(path) => paths::dotted(project, path),
        }
    }

    /// The id with its git ref, as a command takes it.
    pub fn id_with_ref(&self, project: &Utf8Path) -> String {
        with_ref(&self.id(project), self.github().and_then(|github| github.reference))
    }
}

/// A name becomes part of a URL or a path, and must not be able to change the rest of it.
pub fn is_item_name(name: &str) -> bool {
    name.split('/').all(|part| {
        !part.starts_with('.')
            && !part.is_empty()
            && part.chars().all(|it| it.is_alphanumeric() || "-_.+@:".contains(it))
    })
}

/// The namespace that a registry of this name is meant to have: `@acme-ui` for `Acme UI`.
pub fn namespace_for(name: &str) -> String {
    let words = name.split(|it: char| !it.is_ascii_alphanumeric() && it != '_');
    let words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
    format!("@{}", words.join("-").to_lowercase())
}

pub fn check_namespace(namespace: &str) -> Result<()> {
    let name = namespace
        .strip_prefix('@')
        .filter(|name| name.starts_with(|first: char| first.is_ascii_alphanumeric()));
    if name
        .is_some_and(|name| name.chars().all(|it| it.is_ascii_alphanumeric() || "-_".contains(it)))
    {
        return Ok(());
    }
    Err(Error::new(Code::InvalidInput, format!("`{namespace}` is not a registry's name"))
        .hint("a registry is named like `@acme`"))
}

fn invalid(text: &str) -> Error {
    // The query may hold a secret.
    let text = text.split_once('?').map_or(text.to_owned(), |(path, _)| format!("{path}?…"));
    Error::new(Code::InvalidInput, format!("`{text}` does not name an item")).hint(
        "name one like `button`, `@acme/button`, `owner/repo/button`, `https://host/r/button.json` or `./button.json`",
    )
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn id(text: &str) -> Result<String> {
        Ok(Address::parse(text, WENSITY, "/app/src".into())?.id("/app".into()))
    }

    #[test]
    fn reads_each_form() {
        assert_eq!(id(" button ").unwrap(), "@wensity/button");
        assert_eq!(id("@acme/forms/login").unwrap(), "@acme/forms/login");
        assert_eq!(id("forms/login").unwrap(), "@wensity/forms/login");
        assert_eq!(id("acme/ui/forms/login#release/1").unwrap(), "acme/ui/forms/login");
        assert_eq!(id("a_b/ui/login").unwrap(), "@wensity/a_b/ui/login");
        assert_eq!(id("../r/a.json").unwrap(), "./r/a.json");
        assert_eq!(id("https://a.test/r/a.json?key=secret").unwrap(), "https://a.test/r/a.json");
        assert_eq!(id("https://a.test/a?token=1&style=b#c").unwrap(), "https://a.test/a?style=b");
        assert_eq!(
            id("a.test/a?token=1").unwrap_err().message,
            "`a.test/a?…` does not name an item"
        );
        for text in [
            "",
            "@acme",
            "@/a",
            "@acme/../a",
            "acme/ui/../a",
            "acme/ui/a#",
            "acme/ui/a#--upload-pack=x",
            "acme/ui/a#main:refs/heads/x",
            "@acme/a#v1",
            "a?b",
            "a b",
            "${A}",
            "http://a.test/a.json",
            "https://u:p@a.test/a",
            "file:///a.json",
        ] {
            assert_eq!(id(text).unwrap_err().code, Code::InvalidInput, "{text}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 2000, rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn an_id_names_the_same_item_and_a_name_stays_in_its_registry(text in r"(@|/|\.|a|é|\?|#|%2e|\\|\.json|https://){0,8}") {
            let Ok(address) = Address::parse(&text, WENSITY, "/app".into()) else { return Ok(()) };
            let id = address.id("/app".into());
            prop_assert_eq!(Address::parse(&id, SHADCN, "/app".into()).unwrap().id("/app".into()), id);
            if let Address::Named { name, .. } = address {
                let url = Url::parse(&format!("https://a.test/r/{name}.json")).unwrap();
                prop_assert!(url.path().starts_with("/r/") && url.path().ends_with(".json"));
            }
        }
    }
}
