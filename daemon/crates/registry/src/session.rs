//! One call's view of the registries: the caller's settings and the project's, over the shared caches.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::Duration;

use camino::Utf8PathBuf;
use indexmap::IndexMap;
use serde_json::Value;
use tokio::sync::OnceCell;
use url::Url;
use wensity_base::{Code, Error, Hash, Result, limits};

use crate::credentials::OriginFile;
use crate::endpoint::{Endpoint, Place};
use crate::http::{Arriving, Network, is_loopback};
use crate::item::parse_json;
use crate::pins::Pins;
use crate::url_secrets::UrlSecrets;
use crate::variables::DotEnv;
use crate::{
    Address, Cache, Caller, Index, Item, Revision, SHADCN, STARTER, SourceReader, WENSITY,
    is_item_name, links, starter,
};

pub(crate) const BUILT_IN: [&str; 3] = [WENSITY, STARTER, SHADCN];

/// What all calls share. Every key includes the credential that was used.
#[derive(Clone)]
pub struct Registries(pub(crate) Arc<Shared>);

pub(crate) struct Shared {
    pub network: Network,
    pub indexes: Cache<(Arc<Index>, Option<String>)>,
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
    /// For an item of a git repository.
    pub revision: Option<Revision>,
    /// The web addresses in its `meta.links`, by name.
    pub links: BTreeMap<String, String>,
    /// `None` for a local file, and for the starter.
    pub(crate) is_from_loopback: Option<bool>,
    /// The names of the dependencies that are known to be in the item's own registry, by how it spells them.
    pub(crate) siblings: HashMap<String, String>,
}

impl Download {
    /// An item that is at hand on this machine. `origin` names it in errors too.
    pub fn local(json: &[u8], origin: &str) -> Result<Self> {
        let download = Self::new(Item::parse(json, origin)?, Hash::of(json), origin);
        Ok(Self { links: links::of_item(json), ..download })
    }

    fn new(item: Item, hash: Hash, origin: &str) -> Self {
        let origin = origin.to_owned();
        Self {
            item,
            hash,
            origin,
            revision: None,
            links: BTreeMap::new(),
            is_from_loopback: None,
            siblings: HashMap::new(),
        }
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
    pub(crate) pins: Mutex<Pins>,
    pub(crate) source_reader: Option<Arc<dyn SourceReader>>,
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
            pins: Mutex::default(),
            source_reader: None,
            downloads,
        }
    }
}

impl Session {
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
                return Ok(Download::new(item, hash, "embedded"));
            }
            if let Some(source) = self.source(namespace)? {
                return self.download_from(source, address, name).await?.ok_or_else(unknown);
            }
            self.ensure_may_ask_for(namespace, name).await?;
        }
        let endpoint = self.locate(address).await?;
        let bytes = self
            .fetch(&endpoint, address.namespace(), limits::ITEM_BYTES, None)
            .await?
            .ok_or_else(unknown)?
            .body;
        let item = Item::parse(&bytes, &endpoint.shown)?;
        let mut download = Download::new(item, Hash::of(&bytes), endpoint.shown_origin());
        download.links = links::of_item(&bytes);
        match &endpoint.place {
            Place::Remote { url, .. } => download.is_from_loopback = Some(is_loopback(url)),
            Place::Local(_) => download.siblings = self.files_beside(address, &download.item).await,
        }
        Ok(download)
    }

    /// The bare dependencies of an item on this machine that lie beside it, as in a copy of shadcn's registry.
    async fn files_beside(&self, address: &Address, item: &Item) -> HashMap<String, String> {
        let mut found = HashMap::new();
        for name in item.registry_dependencies.iter().filter(|name| is_item_name(name)) {
            if let Some(sibling) = address.sibling(name).filter(|it| it != address)
                && let Ok(Endpoint { place: Place::Local(path), .. }) = self.locate(&sibling).await
                && path.is_file()
            {
                found.insert(name.clone(), name.clone());
            }
        }
        found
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
        let namespace = address.namespace().unwrap_or_default();
        if namespace == STARTER || self.source(namespace)?.is_some() {
            return Ok((
                Hash::of(format!("{address:?} {}", self.config.directory)),
                Duration::ZERO,
            ));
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
