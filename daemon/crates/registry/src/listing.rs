//! Downloads a registry's index, which its server may cut into pages and search by itself.

use std::sync::Arc;
use std::time::Duration;

use reqwest::StatusCode;
use url::Url;
use wensity_base::{Code, Error, Hash, Result, limits};

use crate::endpoint::{Endpoint, Place};
use crate::{Freshness, Index, STARTER, Session, Source, starter};

/// The fewest items that a request for a page asks for. A server may send fewer still.
const PAGE_ITEMS: usize = 100;

impl Session {
    /// Every item of `registry`: a namespace, `owner/repo[#ref]` or the URL of an index.
    pub async fn index(&self, registry: &str, freshness: Freshness) -> Result<Arc<Index>> {
        let (first, endpoint) = self.first_page(registry, freshness).await?;
        let Some(endpoint) = endpoint.filter(|_| first.has_more()) else { return Ok(first) };
        let key = Hash::of(format!("all of {}", self.key_of(&endpoint)?));
        let fetch = |_| async {
            let whole = self.pages(&endpoint, registry, Some(first), None, usize::MAX).await?;
            Ok((Arc::new(whole), None))
        };
        Ok(self.shared.indexes.get(key, self.life(freshness), fetch).await?.0)
    }

    /// At least the best `count` matches, in the server's order. A server that does not search gives its whole index,
    /// which has no `pagination`.
    pub async fn matches_or_index(
        &self,
        registry: &str,
        freshness: Freshness,
        query: &str,
        count: usize,
    ) -> Result<Arc<Index>> {
        // Only a registry that has shown that it searches is told what the user is looking for.
        match self.first_page(registry, freshness).await? {
            (first, Some(endpoint)) if first.pagination.is_some() => {
                self.pages(&endpoint, registry, None, Some(query), count).await.map(Arc::new)
            }
            (whole, _) => Ok(whole),
        }
    }

    /// With the endpoint, if a server is behind it.
    async fn first_page(
        &self,
        registry: &str,
        freshness: Freshness,
    ) -> Result<(Arc<Index>, Option<Endpoint>)> {
        if registry == STARTER {
            return self.known_template(registry).map(|_| (starter::index(), None));
        }
        if let Some(source) = self.source(registry)? {
            return Ok((self.index_of_source(source, freshness).await?, None));
        }
        let endpoint = match Url::parse(registry) {
            Ok(url) => Endpoint::at(url),
            Err(_) => self.endpoint(registry, "registry").await?,
        };
        let is_remote = endpoint.origin().is_some();
        let life = if is_remote { self.life(freshness) } else { Duration::ZERO };
        let fetch = |stale| self.download_index(&endpoint, registry, stale);
        let (index, _) = self.shared.indexes.get(self.key_of(&endpoint)?, life, fetch).await?;
        Ok((index, is_remote.then_some(endpoint)))
    }

    fn life(&self, freshness: Freshness) -> Duration {
        if freshness == Freshness::Cached { self.caller.index_life() } else { Duration::ZERO }
    }

    async fn index_of_source(&self, source: Source, freshness: Freshness) -> Result<Arc<Index>> {
        let life = if source.is_local() { Duration::ZERO } else { self.life(freshness) };
        let key = Hash::of(format!("{source:?}"));
        let fetch = |_| async {
            let registry = self.read_source(source).await?;
            Ok((Arc::new(Index::parse(&registry.index, &registry.origin)?), None))
        };
        Ok(self.shared.indexes.get(key, life, fetch).await?.0)
    }

    /// With its ETag.
    async fn download_index(
        &self,
        endpoint: &Endpoint,
        registry: &str,
        stale: Option<(Arc<Index>, Option<String>)>,
    ) -> Result<(Arc<Index>, Option<String>)> {
        let namespace = Some(registry).filter(|it| it.starts_with('@'));
        let etag = stale.as_ref().and_then(|(_, etag)| etag.as_deref());
        let reply = self.fetch(endpoint, namespace, limits::INDEX_BYTES, etag).await?;
        let reply = reply.ok_or_else(|| no_index(namespace, &endpoint.shown))?;
        if let Some((index, etag)) = stale.filter(|(index, _)| {
            reply.status == StatusCode::NOT_MODIFIED || index.hash == Hash::of(&reply.body)
        }) {
            return Ok((index, reply.etag.or(etag)));
        }
        let shown = endpoint.shown.clone();
        let parsed = tokio::task::spawn_blocking(move || Index::parse(&reply.body, &shown)).await;
        let index = parsed.unwrap_or_else(|panic| std::panic::resume_unwind(panic.into_panic()))?;
        Ok((Arc::new(index), reply.etag))
    }

    /// Asks for one page after another, until there are `count` items or no more.
    async fn pages(
        &self,
        endpoint: &Endpoint,
        registry: &str,
        mut first: Option<Arc<Index>>,
        query: Option<&str>,
        count: usize,
    ) -> Result<Index> {
        let shown = &endpoint.shown;
        let limit = first.as_ref().map_or(0, |it| it.entries.len()).max(PAGE_ITEMS).min(count);
        let mut whole = Index::empty();
        let mut offset = 0;
        for number in 1.. {
            limits::INDEX_PAGES.check(number, format_args!("`{shown}`"))?;
            let page = match first.take() {
                Some(page) => page,
                None => {
                    let endpoint = endpoint.of_page(query, limit, offset);
                    self.download_index(&endpoint, registry, None).await?.0
                }
            };
            let known = whole.entries.len();
            whole.append(&page);
            offset += page.entries.len();
            limits::INDEX_BYTES.check(whole.bytes, format_args!("`{shown}`"))?;
            if !page.has_more() || whole.entries.len() >= count {
                break;
            }
            if whole.entries.len() == known {
                let message = format!("`{shown}` says that it has more items, and sends none");
                return Err(Error::new(Code::RegistryInvalid, message)
                    .hint("its server seems to ignore `offset`; tell the registry's owner"));
            }
        }
        Ok(whole)
    }
}

impl Endpoint {
    fn of_page(&self, query: Option<&str>, limit: usize, offset: usize) -> Self {
        let mut page = self.clone();
        if let Place::Remote { url, .. } = &mut page.place {
            let mut own: Vec<(String, String)> = url.query_pairs().into_owned().collect();
            own.retain(|(name, _)| name != "limit" && name != "offset");
            url.query_pairs_mut()
                .clear()
                .extend_pairs(own)
                .extend_pairs(query.map(|query| ("q", query)))
                .append_pair("limit", &limit.to_string())
                .append_pair("offset", &offset.to_string());
        }
        page
    }
}

fn no_index(namespace: Option<&str>, shown: &str) -> Error {
    let Some(namespace) = namespace else {
        return Error::new(Code::RegistryInvalid, format!("there is no index at `{shown}`"))
            .hint("give the URL of a registry's `registry.json`");
    };
    Error::new(Code::RegistryInvalid, format!("{namespace} has no index at `{shown}`")).hint(format!(
        "without one its items cannot be listed or searched, but `wensity add {namespace}/NAME` works"
    ))
}
