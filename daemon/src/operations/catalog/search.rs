use std::collections::BTreeSet;
use std::sync::Arc;

use wensity_base::{Code, Error, Result, limits, suggest};
use wensity_catalog::conventions::Library;
use wensity_catalog::{Entry, Filter, Hit, Place, Preference, Ranking, Search};
use wensity_proto::v1::{MatchStrength, SearchHit, SearchRequest, SearchResults};
use wensity_registry::{
    Address, Freshness, GitHub, SHADCN, STARTER, Session, WENSITY, split_ref, successor,
};

use super::own::{PROJECT, own_id};
use super::server_matches::with_servers_matches;
use super::shelves::{self, Inquiry, Listing, Shelf, Shelves, shelf};
use super::{access_label, category, configured_library, installed_ids, package_name, tier};
use crate::call::{Call, blocking};
use crate::scope::CallScope;

const DEFAULT_LIMIT: u32 = 8;
const NOTHING_FITS: &str = "Nothing seems to fit: these only share words with the need. Try other words, or build it from smaller parts.";

/// The shelves, and what the project makes of the items on them.
struct Stock {
    shelves: Shelves,
    scope: Arc<CallScope>,
    installed: BTreeSet<String>,
    default_registry: String,
    is_shadcn_project: bool,
    library: Option<Library>,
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
    let scope = Arc::new(CallScope::of(call).await?);
    let installed = installed_ids(&scope).await;
    // An item's id means that item of that registry.
    if let Some((namespace, name)) = query.trim().split_once('/')
        && given(&request.registry).is_none()
        && (namespace == PROJECT || scope.registries.namespaces().iter().any(|it| it == namespace))
    {
        (request.registry, request.query) = (Some(namespace.to_owned()), Some(name.to_owned()));
    }
    let advice = take_registry_from_query(&mut request, &installed);
    let advice = advice.filter(|_| call.permissions().may_fetch_any_address);
    let stock = Arc::new(Stock {
        shelves: shelves::gather(call, &scope, &installed, &request, limit).await?,
        scope: scope.clone(),
        installed,
        default_registry: scope.registries.config.default_registry.clone(),
        is_shadcn_project: scope.project.as_ref().is_some_and(|it| it.shadcn.is_some()),
        library: scope.project.as_ref().and_then(configured_library),
    });
    let hint = match &scope.reader {
        Some(reader)
            if scope.registries.config.registries.is_empty()
                && given(&request.registry).is_none() =>
        {
            crate::apps::hint(call, reader.location.clone()).await
        }
        _ => None,
    };
    let model = match given(&request.similar_to) {
        Some(item) => Some(model(call, &scope.registries, item).await?),
        None => None,
    };
    let (ranking, message) = {
        let stock = stock.clone();
        blocking(move || Ok(rank(&stock, model, &request, limit))).await?
    };
    let mut unlocked = BTreeSet::new();
    let with_pro = ranking.page.hits.iter().filter(|hit| stock.is_pro(hit.place));
    for shelf in with_pro.map(|hit| hit.place.index).collect::<BTreeSet<_>>() {
        let login = scope.registries.authentication(&stock.shelves.all[shelf].namespace).await;
        unlocked.extend(login.is_ok_and(|it| it.is_accepted()).then_some(shelf));
    }
    let results = ranking.page.hits.iter().map(|hit| stock.result(hit, &ranking, &unlocked));
    let results: Vec<SearchHit> = results.collect();
    // That a registry which the project does not use is down matters only where the others have nothing.
    let left_out = stock.shelves.left_out.iter().filter(|(namespace, _)| {
        namespace != WENSITY
            || stock.uses(WENSITY)
            || query.trim().is_empty()
            || ranking.strong.is_empty()
    });
    Ok(SearchResults {
        count: results.len() as u32,
        total: ranking.page.total as u32,
        results,
        message,
        warnings: left_out.map(|(_, warning)| warning.clone()).chain(advice).chain(hint).collect(),
        query,
    })
}

impl Stock {
    fn id(&self, Place { index, entry }: Place) -> String {
        let shelf = &self.shelves.all[index];
        match &shelf.listing {
            Listing::Registry(listing) => {
                typed_id(&self.scope.registries, &shelf.namespace, &listing.entries[entry].name)
            }
            Listing::Own(components) => own_id(&components[entry]),
        }
    }

    fn listed(&self, place: Place) -> Option<&wensity_registry::Entry> {
        let Listing::Registry(listing) = &self.shelves.all[place.index].listing else {
            return None;
        };
        Some(&listing.entries[place.entry])
    }

    fn is_pro(&self, place: Place) -> bool {
        self.listed(place).is_some_and(|entry| entry.is_pro())
    }

    fn uses(&self, namespace: &str) -> bool {
        self.default_registry == namespace
            || self.installed.iter().any(|id| id.split('/').next() == Some(namespace))
    }

    fn preference(&self, place: Place) -> Preference {
        let shelf = &self.shelves.all[place.index];
        let Some(listed) = self.listed(place) else { return Preference::InProject };
        let id = self.id(place);
        let packages = &shelf.index.entries()[place.entry].packages;
        let libraries: Vec<Library> =
            packages.iter().filter_map(|it| Library::of_package(it)).collect();
        let is_foreign =
            self.library.is_some_and(|it| !libraries.is_empty() && !libraries.contains(&it));
        let is_emptied = successor(&listed.name).is_some() && listed.files.is_empty();
        match shelf.namespace.as_str() {
            _ if self.installed.contains(split_ref(&id).0)
                || self.shelves.untracked.contains_key(&id) =>
            {
                Preference::InProject
            }
            STARTER if self.is_shadcn_project && self.default_registry != STARTER => {
                Preference::LastResort
            }
            SHADCN if is_emptied => Preference::LastResort,
            own if own == self.default_registry => Preference::OfLibrary,
            _ if is_foreign => Preference::IllFitting,
            _ => Preference::Neutral,
        }
    }

    /// `unlocked` holds the positions of the shelves whose Pro items this machine may have.
    fn result(&self, hit: &Hit, ranking: &Ranking, unlocked: &BTreeSet<usize>) -> SearchHit {
        let shelf = &self.shelves.all[hit.place.index];
        let entry = &shelf.index.entries()[hit.place.entry];
        let id = self.id(hit.place);
        let is_pro = self.is_pro(hit.place);
        let is_strong = ranking.strong.contains(&hit.place);
        SearchHit {
            installed: self.installed.contains(split_ref(&id).0),
            import_path: match &shelf.listing {
                Listing::Own(components) => Some(components[hit.place.entry].import_path.clone()),
                Listing::Registry(_) => self.shelves.untracked.get(&id).cloned(),
            },
            id,
            name: entry.name.clone(),
            title: entry.title.clone(),
            description: entry.description.clone(),
            kind: entry.kind.clone(),
            category: self
                .listed(hit.place)
                .map(|it| category(&it.meta, &it.categories))
                .unwrap_or_default(),
            tier: tier(is_pro),
            access_label: access_label(is_pro, || unlocked.contains(&hit.place.index)),
            score: (f64::from(hit.score) * 100.0).round() / 100.0,
            r#match: if is_strong { MatchStrength::Strong } else { MatchStrength::Weak }.into(),
        }
    }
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
pub(super) fn given(value: &Option<String>) -> Option<&str> {
    value.as_deref().map(str::trim).filter(|value| !value.is_empty())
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
    stock: &Stock,
    model: Option<(Shelf, usize)>,
    request: &SearchRequest,
    limit: u32,
) -> (Ranking, Option<String>) {
    let indexes: Vec<&wensity_catalog::Index> =
        stock.shelves.all.iter().map(|shelf| &*shelf.index).collect();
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
    let prefer = |place| stock.preference(place);
    let ranking = match stock.shelves.all.iter().any(|shelf| shelf.is_ranked) {
        true => with_servers_matches(&stock.shelves.all, &search, &prefer),
        false => wensity_catalog::rank(&indexes, &search, &prefer),
    };
    let message = match ranking.page.total {
        _ if !ranking.page.hits.is_empty() => {
            ranking.strong.is_empty().then(|| NOTHING_FITS.to_owned())
        }
        0 => Some(unknown_filter(&indexes, &filter).unwrap_or_else(|| {
            "Nothing matched. Try other words or fewer filters, or list everything.".to_owned()
        })),
        total => Some(format!("The offset is past the last of the {total} results.")),
    };
    (ranking, message)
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
