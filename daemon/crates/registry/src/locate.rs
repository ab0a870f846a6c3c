//! From an address to its endpoint: built-in registries, configured ones, and shadcn's directory.

use std::sync::{Arc, PoisonError};

use url::Url;
use wensity_base::{Code, Error, Result, suggest};

use crate::endpoint::{Endpoint, Place, Template};
use crate::history::sets_only_history;
use crate::session::BUILT_IN;
use crate::variables::{DotEnv, Expander};
use crate::{Address, SHADCN, STARTER, Session, WENSITY};

/// What shadcn's CLI writes for `@wensity`. It is a copy of the feed's free items, and the feed has those and more.
const WENSITY_IN_DIRECTORY: &str =
    "https://raw.githubusercontent.com/ksparth12/wensity-shadcn-registry/main/{name}.json";

impl Session {
    pub(crate) async fn locate(&self, address: &Address) -> Result<Endpoint> {
        match address {
            Address::Named { namespace, name } => {
                if let (SHADCN, Some(url)) = (namespace.as_str(), self.preset_url(name)?) {
                    return Ok(Endpoint::at(url));
                }
                let mut endpoint = self.endpoint(namespace, name).await?;
                if let Place::Remote { url, .. } = &mut endpoint.place {
                    *url = self.with_secrets(url);
                }
                Ok(endpoint)
            }
            Address::Url(url) => Ok(Endpoint::at(item_behind_v0_link(self.with_secrets(url)))),
            Address::File(path) => Ok(Endpoint {
                place: Place::Local(path.clone()),
                shown: address.id(&self.config.directory),
                personal: None,
            }),
        }
    }

    /// Refused unless every personal variable in it has been granted.
    pub(crate) async fn endpoint(&self, namespace: &str, name: &str) -> Result<Endpoint> {
        let endpoint = self.ungranted_endpoint(namespace, name).await?;
        self.ensure_granted(namespace, &endpoint)?;
        Ok(endpoint)
    }

    pub(crate) async fn ungranted_endpoint(&self, namespace: &str, name: &str) -> Result<Endpoint> {
        let template = match self.known_template(namespace)? {
            Some(template) => template,
            None => Box::pin(self.discover(namespace)).await?,
        };
        let dot_env = || self.dot_env.get_or_init(|| DotEnv::read(&self.config.directory));
        let expander = Expander {
            caller: &self.caller,
            dot_env: &dot_env,
            namespace,
            personal: <_>::default(),
        };
        template.fill(name, &self.config.style, &self.config.directory, expander)
    }

    pub(crate) fn known_template(&self, namespace: &str) -> Result<Option<Template>> {
        if self.source(namespace)?.is_some() {
            let message =
                format!("{namespace} is read from its sources, and takes no token of wensity's");
            return Err(Error::new(Code::InvalidInput, message).hint(
                "a private repository is read with git's own credentials, as `git clone` would",
            ));
        }
        let configured = self.config.registries.get(namespace);
        let is_redefined = configured.is_some_and(|it| !sets_only_history(it));
        let is_moved = is_redefined && configured.is_some_and(|it| it != WENSITY_IN_DIRECTORY);
        if is_redefined && BUILT_IN.contains(&namespace) && namespace != WENSITY {
            return Err(Error::new(
                Code::ConfigInvalid,
                format!("`{namespace}` is built in, and cannot be redefined in `registries`"),
            )
            .hint("remove that entry, or give it another name"));
        }
        Ok(match namespace {
            WENSITY if !is_moved => {
                Some(Template::plain(format!("{}/r/{{name}}.json", self.wensity_origin()?)))
            }
            SHADCN => Some(Template::plain(format!(
                "{}/styles/{{style}}/{{name}}.json",
                self.caller.shadcn_base()?
            ))),
            STARTER => None,
            _ => configured.map(|setting| Template::parse(namespace, setting)).transpose()?,
        })
    }

    /// The URL that shadcn's directory has for `namespace`.
    pub async fn url_in_directory(&self, namespace: &str) -> Result<String> {
        Ok(self.discover(namespace).await?.url)
    }

    async fn discover(&self, namespace: &str) -> Result<Template> {
        let directory = if self.caller.permissions().may_discover_registries {
            self.shadcn_file("registries.json").await
        } else {
            Ok(Arc::default())
        };
        let listed = || directory.iter().filter_map(|list| list.as_array()).flatten();
        let url = listed()
            .find(|entry| entry["name"] == namespace)
            .and_then(|entry| entry["url"].as_str());
        // The directory is remote, so it may point neither at a file nor at the user's variables.
        if let Some(url) = url.filter(|url| url.contains("://") && !url.contains("${")) {
            self.discovered
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .insert(namespace.to_owned(), url.to_owned());
            return Template::parse(namespace, &url.into());
        }
        let known = self.namespaces();
        let names = known
            .iter()
            .map(String::as_str)
            .chain(listed().filter_map(|entry| entry["name"].as_str()));
        let error = Error::new(Code::UnknownRegistry, format!("no registry `{namespace}`"))
            .hint(format!("add `\"{namespace}\": \"https://host/r/{{name}}.json\"` to `registries` in `components.json` or `wensity.json`"))
            .suggesting(suggest(namespace, names));
        Err(directory.as_ref().err().into_iter().fold(error, |error, cause| {
            error.hint(format!("shadcn's directory of registries was not read: {cause}"))
        }))
    }

    pub(crate) fn wensity_origin(&self) -> Result<String> {
        self.caller.wensity_origin(self.config.wensity_url.as_deref())
    }
}

/// A link to a chat on v0 is a page, and the item is at the same address with `/json` after it.
fn item_behind_v0_link(mut url: Url) -> Url {
    let path = url.path().trim_end_matches('/');
    if path.contains("/chat/b/") && !path.ends_with("/json") {
        url.set_path(&format!("{path}/json"));
    }
    url
}
