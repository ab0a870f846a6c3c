use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use futures_util::future::join_all;
use wensity_base::{Code, Error, Result, limits, suggest};
use wensity_catalog::{Entry, Filter, Hit, Page, Search};
use wensity_proto::v1::{SearchHit, SearchRequest, SearchResults};
use wensity_registry::{Address, Freshness, Index, SHADCN, Session, check_namespace};

use super::{access_label, category, installed_ids, package_name, tier};
use crate::call::{Call, blocking};
use crate::scope::{CallScope, asking_for_trust};

const DEFAULT_LIMIT: u32 = 8;

/// One registry. Its two indexes list the same entries in the same order.
#[derive(Clone)]
struct Shelf {
    namespace: String,
    listing: Arc<Index>,
    index: Arc<wensity_catalog::Index>,
}

pub(crate) async fn run(call: Arc<Call>, request: SearchRequest) -> Result<SearchResults> {
    call.unless_abandoned(find(&call, request)).await
}

pub(super) async fn find(call: &Call, mut request: SearchRequest) -> Result<SearchResults> {
    let query = request.query.clone().unwrap_or_default();
    limits::QUERY_CHARS.check(query.chars().count(), "the query")?;
    let limit = request.limit.unwrap_or(DEFAULT_LIMIT).min(call.permissions().max_search_results);
    if limit == 0 {
        return Err(
            Error::new(Code::InvalidInput, "the limit is 0").hint("ask for at least one result")
        );
    }
    let scope = CallScope::of(call).await?;
    let installed = installed_ids(&scope).await;
    // An item's id means that item of that registry.
    if let Some((namespace, name)) = query.trim().split_once('/')
        && given(&request.registry).is_none()
        && scope.registries.namespaces().iter().any(|known| known == namespace)
    {
        (request.registry, request.query) = (Some(namespace.to_owned()), Some(name.to_owned()));
    }
    let (shelves, mut warnings) = shelves(call, &scope, &installed, &request).await?;
    if let Some(reader) = &scope.reader
        && scope.registries.config.registries.is_empty()
        && given(&request.registry).is_none()
    {
        warnings.extend(crate::apps::hint(call, reader.location.clone()).await);
    }
    let model = match given(&request.similar_to) {
        Some(item) => Some(model(call, &scope.registries, item).await?),
        None => None,
    };
    let (page, message) = {
        let shelves = shelves.clone();
        blocking(move || Ok(rank(&shelves, model, &request, limit))).await?
    };
    let entry = |hit: &Hit| &shelves[hit.place.index].listing.entries[hit.place.entry];
    let mut unlocked = BTreeSet::new();
    for shelf in page
        .hits
        .iter()
        .filter(|hit| entry(hit).is_pro())
        .map(|hit| hit.place.index)
        .collect::<BTreeSet<_>>()
    {
        let authentication = scope.registries.authentication(&shelves[shelf].namespace).await;
        unlocked.extend(authentication.is_ok_and(|it| it.is_accepted()).then_some(shelf));
    }
    let result = |hit: &Hit| {
        let entry = entry(hit);
        let id = format!("{}/{}", shelves[hit.place.index].namespace, entry.name);
        SearchHit {
            installed: installed.contains(&id),
            id,
            name: entry.name.clone(),
            title: entry.title.clone(),
            description: entry.description.clone(),
            kind: entry.kind().to_owned(),
            category: category(&entry.meta, &entry.categories),
            tier: tier(entry.is_pro()),
            access_label: access_label(entry.is_pro(), || unlocked.contains(&hit.place.index)),
            score: (f64::from(hit.score) * 100.0).round() / 100.0,
        }
    };
    let results: Vec<SearchHit> = page.hits.iter().map(result).collect();
    Ok(SearchResults {
        query,
        count: results.len() as u32,
        total: page.total as u32,
        results,
        message,
        warnings,
    })
}

/// Models often spell "left out" as an empty string.
fn given(value: &Option<String>) -> Option<&str> {
    value.as_deref().map(str::trim).filter(|value| !value.is_empty())
}

/// The default registry comes first, to win ties. Of several, one that fails costs a warning.
async fn shelves(
    call: &Call,
    scope: &CallScope,
    installed: &BTreeSet<String>,
    request: &SearchRequest,
) -> Result<(Vec<Shelf>, Vec<String>)> {
    let freshness = if request.refresh { Freshness::Refresh } else { Freshness::Cached };
    let session = &scope.registries;
    if let Some(name) = given(&request.registry) {
        let namespace = format!("@{}", name.strip_prefix('@').unwrap_or(name));
        check_namespace(&namespace)?;
        let shelf = asking_for_trust(call, || async {
            shelf(call, &CallScope::of(call).await?.registries, &namespace, freshness).await
        });
        return Ok((vec![shelf.await?], Vec::new()));
    }
    let mut namespaces = scope.searched_registries();
    let has_shadcn_items = installed.iter().any(|id| id.split('/').next() == Some(SHADCN));
    if has_shadcn_items && !namespaces.iter().any(|namespace| namespace == SHADCN) {
        namespaces.push(SHADCN.to_owned());
    }
    namespaces.sort_by_key(|namespace| *namespace != session.config.default_registry);
    let outcomes =
        join_all(namespaces.iter().map(|namespace| shelf(call, session, namespace, freshness)))
            .await;
    let mut shelves = Vec::new();
    let mut warnings = Vec::new();
    for (namespace, outcome) in namespaces.iter().zip(outcomes) {
        match outcome {
            Ok(shelf) => shelves.push(shelf),
            Err(error) => warnings.push(format!("{namespace} was left out: {error}")),
        }
    }
    Ok((shelves, warnings))
}

async fn shelf(
    call: &Call,
    session: &Session,
    namespace: &str,
    freshness: Freshness,
) -> Result<Shelf> {
    let listing = session.index(namespace, freshness).await?;
    let build = |_| {
        let listing = listing.clone();
        blocking(move || {
            Ok(Arc::new(wensity_catalog::Index::new(
                listing.entries.iter().map(searchable).collect(),
            )))
        })
    };
    let index = call.daemon.catalog.indexes.get(listing.hash, Duration::MAX, build).await?;
    Ok(Shelf { namespace: namespace.to_owned(), listing, index })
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

/// The item that results should be like. Its registry need not be one of those searched.
async fn model(call: &Call, session: &Session, item: &str) -> Result<(Shelf, usize)> {
    let address = session.address(item)?;
    let Address::Named { namespace, name } = &address else {
        return Err(Error::new(Code::InvalidInput, "only an item of a registry has similar ones")
            .hint("name one like `@starter/dialog`"));
    };
    let shelf = shelf(call, session, namespace, Freshness::Cached).await?;
    match shelf.index.position(name) {
        Some(entry) => Ok((shelf, entry)),
        None => Err(session
            .explain(
                Error::new(Code::UnknownItem, format!("no item `{name}` in {namespace}")),
                &address,
            )
            .await),
    }
}

fn rank(
    shelves: &[Shelf],
    model: Option<(Shelf, usize)>,
    request: &SearchRequest,
    limit: u32,
) -> (Page, Option<String>) {
    let indexes: Vec<&wensity_catalog::Index> = shelves.iter().map(|shelf| &*shelf.index).collect();
    let filter = Filter {
        kind: given(&request.kind),
        category: given(&request.category),
        tag: given(&request.tag),
        tier: given(&request.tier),
        package: given(&request.dependency).map(package_name),
    };
    let search = Search {
        text: given(&request.query).unwrap_or_default(),
        similar_to: model.as_ref().map(|(shelf, entry)| (&*shelf.index, *entry)),
        filter,
        offset: request.offset.unwrap_or(0) as usize,
        limit: limit as usize,
    };
    let page = wensity_catalog::search(&indexes, &search);
    let message = match page.total {
        _ if !page.hits.is_empty() => None,
        0 => Some(unknown_filter(&indexes, &filter).unwrap_or_else(|| {
            "Nothing matched. Try other words or fewer filters, or list everything.".to_owned()
        })),
        total => Some(format!("The offset is past the last of the {total} results.")),
    };
    (page, message)
}

/// Where a filter is to blame for an empty result, the values that it could have had.
fn unknown_filter(indexes: &[&wensity_catalog::Index], filter: &Filter<'_>) -> Option<String> {
    const MAX_SHOWN: usize = 12;
    type Values = fn(&Entry) -> &[String];
    let none = Filter::default();
    let filters: [(&str, Option<&str>, Filter<'_>, Values); 5] = [
        ("kind", filter.kind, Filter { kind: filter.kind, ..none }, |entry| {
            std::slice::from_ref(&entry.kind)
        }),
        ("tier", filter.tier, Filter { tier: filter.tier, ..none }, |entry| {
            std::slice::from_ref(&entry.tier)
        }),
        ("category", filter.category, Filter { category: filter.category, ..none }, |entry| {
            &entry.categories
        }),
        ("tag", filter.tag, Filter { tag: filter.tag, ..none }, |entry| &entry.tags),
        ("dependency", filter.package, Filter { package: filter.package, ..none }, |entry| {
            &entry.packages
        }),
    ];
    let entries = || indexes.iter().flat_map(|index| index.entries());
    filters.into_iter().find_map(|(name, wanted, alone, values)| {
        let wanted = wanted.filter(|_| !entries().any(|entry| alone.admits(entry)))?;
        let known: BTreeSet<&str> = entries().flat_map(values).map(String::as_str).collect();
        let advice = match suggest(wanted, known.iter().copied()) {
            close if !close.is_empty() => format!(" Did you mean `{}`?", close.join("`, `")),
            _ if known.is_empty() => String::new(),
            _ => format!(
                " Some that items have: `{}`.",
                known.into_iter().take(MAX_SHOWN).collect::<Vec<_>>().join("`, `")
            ),
        };
        Some(format!("No item has the {name} `{wanted}`.{advice}"))
    })
}
