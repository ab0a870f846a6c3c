//! Where a registry's files are: its template, filled in.

use std::collections::BTreeSet;

use camino::Utf8PathBuf;
use indexmap::IndexMap;
use reqwest::header::{AUTHORIZATION, HeaderMap, HeaderName, HeaderValue};
use serde::Deserialize;
use serde_json::Value;
use url::Url;
use wensity_base::{Code, Error, Result, paths};

use crate::http::check_url;
use crate::query;
use crate::variables::Expander;

/// An entry of `registries`.
#[derive(Debug, Clone, Default, Deserialize)]
pub(crate) struct Template {
    pub url: String,
    #[serde(default)]
    headers: IndexMap<String, String>,
    #[serde(default)]
    params: IndexMap<String, String>,
}

#[derive(Clone)]
pub(crate) enum Place {
    Remote { url: Url, headers: HeaderMap },
    Local(Utf8PathBuf),
}

#[derive(Clone)]
pub(crate) struct Endpoint {
    pub place: Place,
    /// For messages and the lockfile: no variable is expanded in it, and it has no secret.
    pub shown: String,
    /// `None` when a request sends none of the user's variables.
    pub personal: Option<Personal>,
}

/// What a person is asked to grant.
#[derive(Clone)]
pub(crate) struct Personal {
    pub variables: BTreeSet<String>,
    /// The origin, which the project's `.env` cannot disguise. The user's variables stay unexpanded in it.
    pub destination: String,
}

impl Template {
    pub(crate) fn plain(url: String) -> Self {
        Self { url, ..Self::default() }
    }

    pub(crate) fn parse(namespace: &str, setting: &Value) -> Result<Self> {
        let template = setting
            .as_str()
            .map(|url| Self::plain(url.to_owned()))
            .or_else(|| Self::deserialize(setting).ok());
        template.filter(|template| template.url.contains("{name}")).ok_or_else(|| {
            Error::new(Code::ConfigInvalid, format!("the setting for `{namespace}` in `registries` has no URL with `{{name}}` in it"))
                .hint("write it like `\"https://host/r/{name}.json\"`, or `{ \"url\": …, \"headers\": …, \"params\": … }`")
                .hint("a git repository is written `\"git+https://host/ui.git\"`, and a folder of sources `\"./ui\"`")
        })
    }

    /// The name that this template turns into `url`, if any.
    pub(crate) fn name_in<'a>(&self, url: &'a Url, style: &str) -> Option<&'a str> {
        let template = self.url.replace("{style}", style);
        let (before, after) = template.split_once("{name}")?;
        // A query that the template lacks makes it another variant, or carries a token.
        url.as_str().strip_prefix(before)?.strip_suffix(after).filter(|it| !it.contains(['?', '&']))
    }

    pub(crate) fn fill(
        &self,
        name: &str,
        style: &str,
        directory: &camino::Utf8Path,
        mut expander: Expander<'_>,
    ) -> Result<Endpoint> {
        let namespace = expander.namespace;
        let invalid = |what: &str| {
            Error::new(Code::ConfigInvalid, format!("`{namespace}` has {what}"))
                .hint("check its entry in `registries`")
        };
        let with_name = |text: &str| text.replace("{style}", style).replace("{name}", name);
        let shown = with_name(&self.url).split('?').next().unwrap_or_default().to_owned();
        let address = with_name(&expander.expand(&self.url)?);
        if !address.contains("://") {
            return Ok(Endpoint {
                place: Place::Local(paths::join(directory, address)),
                shown,
                personal: None,
            });
        }
        let mut url = Url::parse(&address).map_err(|_| invalid("a malformed URL"))?;
        check_url(&url, Code::ConfigInvalid).map_err(|error| {
            if self.url.contains("${") { invalid("a URL that is not plain HTTPS") } else { error }
        })?;
        for (key, value) in &self.params {
            url.query_pairs_mut().append_pair(key, &expander.expand(value)?);
        }
        let mut headers = HeaderMap::new();
        for (key, value) in &self.headers {
            let header = HeaderName::try_from(key)
                .ok()
                .zip(HeaderValue::try_from(expander.expand(value)?).ok());
            let (key, value) =
                header.ok_or_else(|| invalid(&format!("a header `{key}` that cannot be sent")))?;
            headers.insert(key, value);
        }
        let own = with_name(&expander.expand_own(&self.url)?);
        let destination = Url::parse(&own).map_or_else(
            |_| own.split('?').next().unwrap_or_default().to_owned(),
            |url| url.origin().ascii_serialization(),
        );
        let personal = Some(Personal { variables: expander.personal, destination })
            .filter(|personal| !personal.variables.is_empty());
        Ok(Endpoint { place: Place::Remote { url, headers }, shown, personal })
    }
}

/// Refuses a URL that could not be an entry of `registries`, or should not be committed as one.
pub fn check_template(namespace: &str, url: &str) -> Result<()> {
    Template::parse(namespace, &url.into())?;
    if !url.contains("://") || url.contains("${") {
        return Ok(());
    }
    let example =
        Url::parse(&url.replace("{name}", "item").replace("{style}", "style")).map_err(|_| {
            Error::new(Code::InvalidInput, format!("`{namespace}` has a malformed URL"))
                .hint("write it like `https://host/r/{name}.json`")
        })?;
    check_url(&example, Code::InvalidInput)?;
    match query::secrets(&example).find(|it| it.secrecy == query::Secrecy::ByName) {
        Some(_) => Err(Error::new(Code::InvalidInput, "the address holds a token, and would be committed")
            .hint(format!("write `${{VARIABLE}}` in its place, or leave it out and run `wensity login {namespace}`"))),
        None => Ok(()),
    }
}

impl Endpoint {
    pub(crate) fn at(url: Url) -> Self {
        let shown = query::public(&url).into();
        Self { place: Place::Remote { url, headers: HeaderMap::new() }, shown, personal: None }
    }

    /// Whether the settings give it headers. Only a token of ours is marked as sensitive.
    pub(crate) fn has_own_headers(&self) -> bool {
        matches!(&self.place, Place::Remote { headers, .. } if headers.values().any(|it| !it.is_sensitive()))
    }

    /// The settings' header is sent in place of a saved token.
    pub(crate) fn has_own_authorization(&self) -> bool {
        matches!(&self.place, Place::Remote { headers, .. } if headers.contains_key(AUTHORIZATION))
    }

    /// The origin to show, or the path of a local file.
    pub(crate) fn shown_origin(&self) -> &str {
        match self.place {
            Place::Local(_) => &self.shown,
            Place::Remote { .. } => {
                let host = self.shown.find("://").map_or(0, |scheme| scheme + 3);
                self.shown[host..]
                    .find('/')
                    .map_or(&self.shown, |slash| &self.shown[..host + slash])
            }
        }
    }

    pub(crate) fn origin(&self) -> Option<String> {
        match &self.place {
            Place::Remote { url, .. } => Some(url.origin().ascii_serialization()),
            Place::Local(_) => None,
        }
    }
}
