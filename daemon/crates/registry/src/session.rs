//! One call's view of the registries: the caller's settings and the project's, over the shared caches.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::Duration;

use camino::Utf8PathBuf;
use indexmap::IndexMap;
use reqwest::StatusCode;
use serde_json::Value;
use tokio::sync::OnceCell;
use url::Url;
use wensity_base::{Code, Error, Hash, Result, limits};

use crate::credentials::OriginFile;
use crate::endpoint::{Endpoint, Place};
use crate::http::{Arriving, Network, is_loopback};
use crate::item::parse_json;
use crate::url_secrets::UrlSecrets;
use crate::variables::DotEnv;
use crate::{Address, Cache, Caller, Freshness, Index, Item, SHADCN, STARTER, WENSITY, starter};

pub(crate) const BUILT_IN: [&str; 3] = [WENSITY, STARTER, SHADCN];

/// What all calls share. Every key includes the credential that was used.
#[derive(Clone)]
pub struct Registries(pub(crate) Arc<Shared>);

pub(crate) struct Shared {
    pub network: Network,
    indexes: Cache<(Arc<Index>, Option<String>)>,
    shadcn_files: Cache<Arc<Value>>,
    pub accepted_tokens: Cache<()>,
}

/// What the project says of registries.
#[derive(Debug, Clone)]
pub struct Config {
    /// The project's folder, or the caller's where there is no project.
    pub directory: Utf8PathBuf,
    /// What a bare name means.
    pub default_registry: String,
    /// What `{style}` stands for.
    pub style: String,
    /// `registry` in `wensity.json`.
    pub wensity_url: Option<String>,
    pub registries: IndexMap<String, Value>,
}

/// An item as it was just downloaded. It lives no longer than the call.
#[derive(Debug)]
pub struct Download {
    pub item: Item,
    pub hash: Hash,
    /// An origin, a path from the project, or `embedded`.
    pub origin: String,
    /// `None` for a local file, and for the starter.
    pub(crate) is_from_loopback: Option<bool>,
}

impl Download {
    /// An item that is at hand on this machine. `origin` names it in errors too.
    pub fn local(json: &[u8], origin: &str) -> Result<Self> {
        let item = Item::parse(json, origin)?;
        Ok(Self { item, hash: Hash::of(json), origin: origin.to_owned(), is_from_loopback: None })
    }
}

type Downloaded = Arc<OnceCell<Result<Arc<Download>>>>;

pub struct Session {
    pub(crate) shared: Arc<Shared>,
    pub(crate) caller: Caller,
    pub config: Config,
    pub(crate) credentials: OnceLock<Result<OriginFile>>,
    pub(crate) arriving: Arriving,
    pub(crate) dot_env: OnceLock<DotEnv>,
    pub(crate) discovered: Mutex<BTreeMap<String, String>>,
    pub(crate) url_secrets: Mutex<UrlSecrets>,
    downloads: Mutex<HashMap<Address, Downloaded>>,
}

impl Default for Registries {
    fn default() -> Self {
        let shared = Shared {
            network: Network::default(),
            indexes: Cache::new(64),
            shadcn_files: Cache::new(32),
            accepted_tokens: Cache::new(256),
        };
        Self(Arc::new(shared))
    }
}

impl Registries {
    pub fn session(&self, caller: Caller, config: Config) -> Session {
        let (credentials, arriving, dot_env, discovered, downloads) = Default::default();
        Session {
            shared: self.0.clone(),
            caller,
            config,
            credentials,
            arriving,
            dot_env,
            discovered,
            url_secrets: Mutex::default(),
            downloads,
        }
    }
}

impl Session {
    /// What a person or an agent typed. An agent may name only items of configured registries.
    pub fn address(&self, text: &str) -> Result<Address> {
        let address = Address::parse(text, &self.config.default_registry, &self.caller.directory)?;
        if !self.caller.permissions().may_fetch_any_address && address.namespace().is_none() {
            return Err(Error::new(Code::InvalidInput, "tools take items of configured registries, never a URL or a path")
                .hint("name an item like `@starter/button`; a person can add a registry to `registries` in `components.json`"));
        }
        Ok(self.by_name_if_known(address))
    }

    /// A URL into a known registry is that registry's item, so that it is installed once.
    pub(crate) fn by_name_if_known(&self, address: Address) -> Address {
        let Address::Url(url) = &address else { return address };
        let named = self.namespaces().into_iter().find_map(|namespace| {
            let template = self.known_template(&namespace).ok()??;
            let id = format!("{namespace}/{}", template.name_in(url, &self.config.style)?);
            // A name with a slash in it is more likely another style, or another registry on the same host.
            Address::parse(&id, SHADCN, &self.config.directory)
                .ok()
                .filter(|_| id.matches('/').count() == 1)
        });
        named.unwrap_or(address)
    }

    /// The built-in registries, then the configured ones.
    pub fn namespaces(&self) -> Vec<String> {
        let configured = self
            .config
            .registries
            .keys()
            .map(String::as_str)
            .filter(|namespace| !BUILT_IN.contains(namespace));
        BUILT_IN.into_iter().chain(configured).map(str::to_owned).collect()
    }

    /// The registries that were looked up in shadcn's directory, with their templates.
    pub fn discovered(&self) -> BTreeMap<String, String> {
        self.discovered.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// Downloads it, once a call and never from a cache, so that the registry decides on access each time.
    pub async fn item(&self, address: &Address) -> Result<Arc<Download>> {
        // A refusal of a URL without its token says nothing of the same URL with it.
        let requested = match address {
            Address::Url(url) => Address::Url(self.with_secrets(url)),
            _ => address.clone(),
        };
        let cell = self
            .downloads
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .entry(requested)
            .or_default()
            .clone();
        cell.get_or_init(|| async { self.download(address).await.map(Arc::new) }).await.clone()
    }

    async fn download(&self, address: &Address) -> Result<Download> {
        let id = address.id(&self.config.directory);
        let unknown = || match address {
            Address::Named { namespace, name } => {
                Error::new(Code::UnknownItem, format!("no item `{name}` in {namespace}"))
            }
            _ => Error::new(Code::UnknownItem, format!("no item at `{id}`")),
        };
        if let Address::Named { namespace, name } = address {
            if namespace == STARTER {
                self.known_template(namespace)?;
                let (item, hash) = starter::item(name).ok_or_else(unknown)?;
                return Ok(Download {
                    item,
                    hash,
                    origin: "embedded".to_owned(),
                    is_from_loopback: None,
                });
            }
            self.ensure_may_ask_for(namespace, name).await?;
        }
        let endpoint = self.locate(address).await?;
        let bytes = self
            .fetch(&endpoint, address.namespace(), limits::ITEM_BYTES, None)
            .await?
            .ok_or_else(unknown)?
            .body;
        let is_from_loopback = match &endpoint.place {
            Place::Remote { url, .. } => Some(is_loopback(url)),
            Place::Local(_) => None,
        };
        Ok(Download {
            item: Item::parse(&bytes, &endpoint.shown)?,
            hash: Hash::of(bytes),
            origin: endpoint.shown_origin().to_owned(),
            is_from_loopback,
        })
    }

    pub async fn index(&self, namespace: &str, freshness: Freshness) -> Result<Arc<Index>> {
        if namespace == STARTER {
            return self.known_template(namespace).map(|_| starter::index());
        }
        let endpoint = self.endpoint(namespace, "registry").await?;
        let is_cached = freshness == Freshness::Cached && endpoint.origin().is_some();
        let life = if is_cached { self.caller.index_life() } else { Duration::ZERO };
        let fetch = |stale: Option<(Arc<Index>, Option<String>)>| async {
            let etag = stale.as_ref().and_then(|(_, etag)| etag.as_deref());
            let reply = self
                .fetch(&endpoint, Some(namespace), limits::INDEX_BYTES, etag)
                .await?
                .ok_or_else(|| {
                    Error::new(
                        Code::RegistryInvalid,
                        format!("{namespace} has no index at `{}`", endpoint.shown),
                    )
                    .hint(format!(
                        "without one its items cannot be listed or searched, but `wensity add {namespace}/NAME` works"
                    ))
                })?;
            if let Some((index, etag)) = stale.filter(|(index, _)| {
                reply.status == StatusCode::NOT_MODIFIED || index.hash == Hash::of(&reply.body)
            }) {
                return Ok((index, reply.etag.or(etag)));
            }
            let shown = endpoint.shown.clone();
            let parsed =
                tokio::task::spawn_blocking(move || Index::parse(&reply.body, &shown)).await;
            Ok((
                Arc::new(
                    parsed.unwrap_or_else(|panic| std::panic::resume_unwind(panic.into_panic()))?,
                ),
                reply.etag,
            ))
        };
        Ok(self.shared.indexes.get(self.key_of(&endpoint)?, life, fetch).await?.0)
    }

    /// A file beside `@shadcn`'s items, such as `colors/neutral.json`; `null` if there is none.
    pub async fn shadcn_file(&self, path: &str) -> Result<Arc<Value>> {
        let url = Url::parse(&format!("{}/{path}", self.caller.shadcn_base()?));
        let endpoint = Endpoint::at(
            url.map_err(|cause| Error::new(Code::ConfigInvalid, format!("`{path}`: {cause}")))?,
        );
        let fetch = |_| async {
            let reply = self.fetch(&endpoint, Some(SHADCN), limits::ITEM_BYTES, None).await?;
            reply
                .map_or(Ok(Value::Null), |reply| parse_json(&reply.body, &endpoint.shown, "a file"))
                .map(Arc::new)
        };
        self.shared.shadcn_files.get(self.key_of(&endpoint)?, self.caller.index_life(), fetch).await
    }

    /// Under what key, and for how long, to keep what is learnt from an item. Callers with other credentials
    /// get other keys.
    pub async fn metadata_caching(&self, address: &Address) -> Result<(Hash, Duration)> {
        if address.namespace() == Some(STARTER) {
            return Ok((Hash::of(self.id(address)), Duration::ZERO));
        }
        let endpoint = self.locate(address).await?;
        let is_kept =
            self.caller.permissions().may_get_cached_item_details && endpoint.origin().is_some();
        let life =
            if is_kept { self.caller.index_life().saturating_mul(5) } else { Duration::ZERO };
        Ok((self.key_of(&endpoint)?, life))
    }

    pub(crate) fn key_of(&self, endpoint: &Endpoint) -> Result<Hash> {
        Ok(match &endpoint.place {
            Place::Local(path) => Hash::of(path.as_str()),
            Place::Remote { url, .. } => {
                let headers = self.headers_for(endpoint)?;
                let lines = headers.iter().flat_map(|(name, value)| {
                    [b"\n", name.as_str().as_bytes(), b":", value.as_bytes()]
                });
                Hash::of(
                    [url.as_str().as_bytes()].into_iter().chain(lines).collect::<Vec<_>>().concat(),
                )
            }
        })
    }
}
