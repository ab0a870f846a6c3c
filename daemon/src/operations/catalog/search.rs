use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use futures_util::future::join_all;
use wensity_base::{Code, Error, Result, limits, suggest};
use wensity_catalog::{Entry, Filter, Hit, Page, Place, Search};
use wensity_proto::v1::{SearchHit, SearchRequest, SearchResults};
use wensity_registry::{Address, Freshness, GitHub, Index, SHADCN, Session, split_ref};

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
    /// The registry's server has searched, and the entries are its matches, the best first.
    is_ranked: bool,
}

/// What to ask of a registry.
#[derive(Clone, Copy)]
struct Inquiry<'a> {
    freshness: Freshness,
    /// The query and how many matches are wanted, for a server that searches by itself.
    query: Option<(&'a str, usize)>,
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
    let advice = take_registry_from_query(&mut request, &installed);
    let (shelves, mut warnings) = shelves(call, &scope, &installed, &request, limit).await?;
    warnings.extend(advice.filter(|_| call.permissions().may_fetch_any_address));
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
        let id = typed_id(&scope.registries, &shelves[hit.place.index].namespace, &entry.name);
        SearchHit {
            installed: installed.contains(split_ref(&id).0),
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

/// A query that starts with an index's URL, or with a repository that items are installed from, searches that. Words
/// like `ui/ux` look like a repository too, so for any other this only gives advice.
fn take_registry_from_query(
    request: &mut SearchRequest,
    installed: &BTreeSet<String>,
) -> Option<String> {
    let query = given(&request.query).filter(|_| given(&request.registry).is_none())?;
    let (first, rest) = query.split_once(' ').unwrap_or((query, ""));
    let is_known = |github: GitHub<'_>| {
        let start = format!("{}/", github.repository);
        github.reference.is_some() || installed.iter().any(|id| id.starts_with(&start))
    };
    match GitHub::parse(first) {
        Some(github) if !is_known(github) => {
            return Some(format!(
                "`{first}` was taken for words; `--registry {first}` searches the repository of that name"
            ));
        }
        None if !first.contains("://") => {}
        _ => (request.registry, request.query) = (Some(first.to_owned()), Some(rest.to_owned())),
    }
    None
}

/// What `add` takes for the item `name` of `registry`.
fn typed_id(session: &Session, registry: &str, name: &str) -> String {
    if registry.starts_with('@') {
        return format!("{registry}/{name}");
    }
    let address = session.listed_item(registry, name);
    address.map_or_else(|_| name.to_owned(), |it| it.id_with_ref(&session.config.directory))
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
    limit: u32,
) -> Result<(Vec<Shelf>, Vec<String>)> {
    let freshness = if request.refresh { Freshness::Refresh } else { Freshness::Cached };
    let filters =
        [&request.kind, &request.category, &request.tag, &request.tier, &request.dependency];
    // The filters are ours, so with one it takes all of a server's matches to fill a page.
    let is_filtered = filters.into_iter().any(|filter| given(filter).is_some());
    let count =
        if is_filtered { u32::MAX } else { limit.saturating_add(request.offset.unwrap_or(0)) };
    let query = given(&request.query).filter(|_| given(&request.similar_to).is_none());
    let inquiry = Inquiry { freshness, query: query.map(|query| (query, count as usize)) };
    let session = &scope.registries;
    if let Some(name) = given(&request.registry) {
        let namespace = session.registry(name)?;
        let shelf = asking_for_trust(call, || async {
            shelf(call, &CallScope::of(call).await?.registries, &namespace, inquiry).await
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
        join_all(namespaces.iter().map(|namespace| shelf(call, session, namespace, inquiry))).await;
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
    Ok(Shelf { namespace: namespace.to_owned(), listing, index, is_ranked })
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
    let shelf =
        shelf(call, session, namespace, Inquiry { freshness: Freshness::Cached, query: None })
            .await?;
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
    let page = match shelves.iter().any(|shelf| shelf.is_ranked) {
        true => with_servers_matches(shelves, &search),
        false => wensity_catalog::search(&indexes, &search),
    };
    let message = match page.total {
        _ if !page.hits.is_empty() => None,
        0 => Some(unknown_filter(&indexes, &filter).unwrap_or_else(|| {
            "Nothing matched. Try other words or fewer filters, or list everything.".to_owned()
        })),
        total => Some(format!("The offset is past the last of the {total} results.")),
    };
    (page, message)
}

/// A server's scores cannot be compared with ours, so its matches and ours take turns, each in its own order.
fn with_servers_matches(shelves: &[Shelf], search: &Search<'_>) -> Page {
    let (ranked, plain): (Vec<usize>, Vec<usize>) =
        (0..shelves.len()).partition(|at| shelves[*at].is_ranked);
    let indexes: Vec<&wensity_catalog::Index> =
        plain.iter().map(|at| &*shelves[*at].index).collect();
    let limit = search.offset.saturating_add(search.limit);
    let Page { hits, mut total } =
        wensity_catalog::search(&indexes, &Search { offset: 0, limit, ..*search });
    let of_shelf =
        |hit: Hit| Hit { place: Place { index: plain[hit.place.index], ..hit.place }, ..hit };
    let mut turns: Vec<(usize, Hit)> = hits.into_iter().map(of_shelf).enumerate().collect();
    for index in ranked {
        let Shelf { listing, index: matches, .. } = &shelves[index];
        let admitted =
            matches.entries().iter().enumerate().filter(|(_, it)| search.filter.admits(it));
        let before = turns.len();
        turns.extend(
            admitted
                .map(|(entry, _)| Hit { place: Place { index, entry }, score: 0.0 })
                .enumerate(),
        );
        let unsent = listing
            .pagination
            .filter(|it| it.has_more)
            .map(|it| it.total.saturating_sub(listing.entries.len()));
        total += turns.len() - before + unsent.unwrap_or(0);
    }
    turns.sort_by_key(|(turn, hit)| (*turn, hit.place.index));
    Page {
        hits: turns
            .into_iter()
            .map(|(_, hit)| hit)
            .skip(search.offset)
            .take(search.limit)
            .collect(),
        total,
    }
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
