//! What a search looks through: the registries' indexes, and the project's own components.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;
use std::time::Duration;

use futures_util::future::join_all;
use wensity_base::{Hash, Result};
use wensity_catalog::Entry;
use wensity_catalog::docs::{self, File};
use wensity_planner::{Context, OwnComponent};
use wensity_proto::v1::SearchRequest;
use wensity_registry::{Freshness, Index, SHADCN, Session};

use super::own::{PROJECT, is_name_free};
use super::search::given;
use super::{package_name, tier};
use crate::call::{Call, blocking};
use crate::scope::{CallScope, asking_for_trust};

/// Its listing and its index have the same entries in the same order.
#[derive(Clone)]
pub(super) struct Shelf {
    pub namespace: String,
    pub listing: Listing,
    pub index: Arc<wensity_catalog::Index>,
    /// The registry's server has searched, and the entries are its matches, the best first.
    pub is_ranked: bool,
}

/// What to ask of a registry.
#[derive(Clone, Copy)]
pub(super) struct Inquiry<'a> {
    pub freshness: Freshness,
    /// The query and how many matches are wanted, for a server that searches by itself.
    pub query: Option<(&'a str, usize)>,
}

impl<'a> Inquiry<'a> {
    fn of(request: &'a SearchRequest, limit: u32) -> Self {
        let freshness = if request.refresh { Freshness::Refresh } else { Freshness::Cached };
        let filters =
            [&request.kind, &request.category, &request.tag, &request.tier, &request.dependency];
        // The filters are ours, so with one it takes all of a server's matches to fill a page.
        let is_filtered = filters.into_iter().any(|filter| given(filter).is_some());
        let count =
            if is_filtered { u32::MAX } else { limit.saturating_add(request.offset.unwrap_or(0)) };
        let query = given(&request.query).filter(|_| given(&request.similar_to).is_none());
        Self { freshness, query: query.map(|query| (query, count as usize)) }
    }
}

#[derive(Clone)]
pub(super) enum Listing {
    Registry(Arc<Index>),
    Own(Arc<Vec<OwnComponent>>),
}

#[derive(Default)]
pub(super) struct Shelves {
    /// The default registry comes first, to win ties.
    pub all: Vec<Shelf>,
    /// Of several registries, one that fails is left out. Each with its warning.
    pub left_out: Vec<(String, String)>,
    /// By id, the import path of each item that the project has a file of and no record.
    pub untracked: HashMap<String, String>,
}

pub(super) async fn gather(
    call: &Call,
    scope: &CallScope,
    installed: &BTreeSet<String>,
    request: &SearchRequest,
    limit: u32,
) -> Result<Shelves> {
    let inquiry = Inquiry::of(request, limit);
    let session = &scope.registries;
    let asked = given(&request.registry).map(|name| session.registry(name)).transpose()?;
    let wants_own = asked.as_deref() == Some(PROJECT) && is_name_free(session);
    let mut shelves = Shelves::default();
    match &asked {
        Some(_) if wants_own => {}
        Some(namespace) => {
            let shelf = asking_for_trust(call, || async {
                shelf(call, &CallScope::of(call).await?.registries, namespace, inquiry).await
            });
            shelves.all.push(shelf.await?);
        }
        None => {
            let mut namespaces = scope.searched_registries();
            let has_shadcn_items = installed.iter().any(|id| id.split('/').next() == Some(SHADCN));
            if has_shadcn_items && !namespaces.iter().any(|namespace| namespace == SHADCN) {
                namespaces.push(SHADCN.to_owned());
            }
            namespaces.sort_by_key(|namespace| *namespace != session.config.default_registry);
            let outcomes = namespaces.iter().map(|it| shelf(call, session, it, inquiry));
            for (namespace, outcome) in namespaces.iter().zip(join_all(outcomes).await) {
                match outcome {
                    Ok(shelf) => shelves.all.push(shelf),
                    Err(error) => {
                        let warning = format!("{namespace} was left out: {error}");
                        shelves.left_out.push((namespace.clone(), warning));
                    }
                }
            }
        }
    }
    let Some(reader) = &scope.reader else { return Ok(shelves) };
    let mut own = reader.read(wensity_planner::own_components).await.unwrap_or_default();
    own.retain(|component| !shelves.claims(component, &session.config.default_registry, installed));
    // A plain listing is of what can be installed.
    let is_need = given(&request.query).or(given(&request.similar_to)).is_some();
    if wants_own || (asked.is_none() && is_need && is_name_free(session) && !own.is_empty()) {
        let (own, hash, sources) = reader.read(move |context| Ok(read_own(context, own))).await?;
        let listing = own.clone();
        let build = |_| {
            let entries = move || listing.iter().zip(&sources).map(own_entry).collect();
            blocking(move || Ok(Arc::new(wensity_catalog::Index::new(entries()))))
        };
        let index = call.daemon.catalog.indexes.get(hash, Duration::MAX, build).await?;
        shelves.all.push(Shelf {
            namespace: PROJECT.to_owned(),
            listing: Listing::Own(own),
            index,
            is_ranked: false,
        });
    }
    Ok(shelves)
}

impl Shelves {
    /// Takes `component` for the item of its name, if the project's registry or shadcn's has one.
    fn claims(
        &mut self,
        component: &OwnComponent,
        default: &str,
        installed: &BTreeSet<String>,
    ) -> bool {
        let Some(name) = &component.item_name else { return false };
        let mut homes = self.all.iter().filter(|it| [default, SHADCN].contains(&&*it.namespace));
        let home = homes.find(|shelf| shelf.index.position(name).is_some());
        let id = home.map(|shelf| format!("{}/{name}", shelf.namespace));
        // Under another spelling, the item's own file would be described, and not this one.
        let is_in_place = component.path.file_stem() == Some(name);
        let Some(id) = id.filter(|id| is_in_place && !installed.contains(id)) else { return false };
        self.untracked.insert(id, component.import_path.clone());
        true
    }
}

/// The components with their texts, and a hash of it all.
fn read_own(
    context: &Context<'_>,
    own: Vec<OwnComponent>,
) -> (Arc<Vec<OwnComponent>>, Hash, Vec<String>) {
    let read = |it: &OwnComponent| context.files.read_source(&it.path).unwrap_or_default();
    let sources: Vec<String> =
        own.iter().map(|it| String::from_utf8_lossy(&read(it)).into_owned()).collect();
    let hashes =
        own.iter().zip(&sources).map(|(it, text)| format!("{} {}\n", it.name, Hash::of(text)));
    let hash = Hash::of(String::from_iter(hashes));
    (Arc::new(own), hash, sources)
}

fn own_entry((component, source): (&OwnComponent, &String)) -> Entry {
    let (folders, name) = component.name.rsplit_once('/').unwrap_or(("", &component.name));
    let read = docs::read(name, &[File { path: component.path.as_str(), source }], &[]);
    let main = read.main.unwrap_or_default();
    Entry {
        name: name.to_owned(),
        title: main.name,
        description: main.description,
        kind: "component".to_owned(),
        categories: folders.split('/').filter(|it| !it.is_empty()).map(str::to_owned).collect(),
        tags: read.parts.into_iter().map(|(_, part)| part.name).collect(),
        packages: Vec::new(),
        tier: tier(false),
    }
}

pub(super) async fn shelf(
    call: &Call,
    session: &Session,
    namespace: &str,
    Inquiry { freshness, query }: Inquiry<'_>,
) -> Result<Shelf> {
    let listing = match query {
        Some((query, count)) => {
            session.matches_or_index(namespace, freshness, query, count).await?
        }
        None => session.index(namespace, freshness).await?,
    };
    let is_ranked = query.is_some() && listing.pagination.is_some();
    let build = |_| {
        let listing = listing.clone();
        blocking(move || {
            Ok(Arc::new(wensity_catalog::Index::new(
                listing.entries.iter().map(searchable).collect(),
            )))
        })
    };
    let index = call.daemon.catalog.indexes.get(listing.hash, Duration::MAX, build).await?;
    Ok(Shelf {
        namespace: namespace.to_owned(),
        listing: Listing::Registry(listing),
        index,
        is_ranked,
    })
}

fn searchable(entry: &wensity_registry::Entry) -> Entry {
    Entry {
        name: entry.name.clone(),
        title: entry.title.clone(),
        description: entry.description.clone(),
        kind: entry.kind().to_owned(),
        categories: entry.categories.iter().chain(&entry.meta.category).cloned().collect(),
        tags: entry.meta.tags.clone(),
        packages: entry.dependencies.iter().map(|spec| package_name(spec).to_owned()).collect(),
        tier: tier(entry.is_pro()),
    }
}
