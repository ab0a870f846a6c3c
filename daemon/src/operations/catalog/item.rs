use std::sync::Arc;
use std::time::Duration;

use futures_util::future::join_all;
use wensity_base::{Code, Error, Hash, Result};
use wensity_planner::{self as planner, Context};
use wensity_project::{Seen, Watched};
use wensity_proto::v1::{
    ItemDependencies, ItemDocs, ItemFailure, ItemRequest, ItemsDocs, ItemsRequest,
};
use wensity_registry::{Address, Freshness, Resolved, SHADCN, Session, successor};

use super::item_source::{self, with_description};
use super::{access_label, category, install_command, installed_ids, own, stand_in, tier};
use crate::call::{Call, blocking};
use crate::scope::{CallScope, Reader, asking_for_trust};

/// More than fit in one result of a tool.
const MAX_ITEMS: usize = 20;
const MAX_NOTE_BYTES: usize = 2000;
const REFUSALS: [Code; 5] = [
    Code::AuthRequired,
    Code::EntitlementRequired,
    Code::AuthInvalid,
    Code::AuthRevoked,
    Code::AuthUserMissing,
];

pub(crate) async fn run(call: Arc<Call>, request: ItemRequest) -> Result<ItemDocs> {
    let docs = asking_for_trust(&call, || docs_for(&call, &request.item));
    call.unless_abandoned(super::suggesting(&call, docs)).await
}

pub(crate) async fn run_for_several(call: Arc<Call>, request: ItemsRequest) -> Result<ItemsDocs> {
    let mut items = request.items;
    let mut seen = std::collections::HashSet::new();
    items.retain(|item| seen.insert(item.clone()));
    if !(1..=MAX_ITEMS).contains(&items.len()) {
        return Err(Error::new(Code::InvalidInput, format!("{} items were named", items.len()))
            .hint(format!("name from 1 to {MAX_ITEMS} in one call")));
    }
    let each = items.iter().map(|item| run(call.clone(), ItemRequest { item: item.clone() }));
    let mut all = ItemsDocs::default();
    let mut first_error = None;
    for (item, docs) in items.iter().zip(join_all(each).await) {
        match docs {
            Ok(docs) => all.items.push(docs),
            Err(error) => {
                let failure = crate::error::to_failure(first_error.insert(error).clone());
                let item = item.clone();
                let error = failure.error;
                let suggestions = failure.suggestions;
                all.failures.push(ItemFailure { item, error, suggestions });
            }
        }
    }
    first_error.filter(|_| items.len() == 1).map_or(Ok(all), Err)
}

async fn docs_for(call: &Call, item: &str) -> Result<ItemDocs> {
    let scope = CallScope::of(call).await?;
    let session = &scope.registries;
    let reader = stand_in::reader(call, &scope);
    if let Some(name) = own::own_name(session, item).map(str::to_owned) {
        return reader.read(move |context| own_docs(context, &name)).await;
    }
    let address = session.addresses(&[item.to_owned()]).await?.remove(0);
    let id = session.id(&address);
    let mut docs = match cached_docs(call, &scope, &reader, &address).await {
        Ok(docs) => docs,
        Err(error) => match docs_without_registry(&reader, &address, &id, &error).await? {
            Some(docs) => docs,
            None => listed_docs(session, &address, error).await?,
        },
    };
    docs.installed = installed_ids(&scope).await.contains(&id);
    docs.id = id;
    let typed = address.id_with_ref(&session.config.directory);
    if docs.behind {
        let id = &docs.id;
        docs.warnings.push(format!(
            "this is your copy, and the registry has a newer version; an update of {id} brings it"
        ));
    }
    reader
        .read(move |context| {
            docs.install_command = install_command::line(context, None, &[typed])?;
            Ok(docs)
        })
        .await
}

async fn cached_docs(
    call: &Call,
    scope: &CallScope,
    reader: &Reader,
    address: &Address,
) -> Result<ItemDocs> {
    let session = &scope.registries;
    let (source, life) = session.metadata_caching(address).await?;
    let key = Hash::of(format!("{source} {} {:?}", session.id(address), scope.project));
    let read = |_| async {
        let watched = Watched::new(reader.files());
        let docs =
            download_docs(call, scope, &reader.clone().over(watched.clone()), address).await?;
        Ok(Arc::new((docs, watched.take_seen())))
    };
    let cache = &call.daemon.catalog.docs;
    let mut entry: Arc<(ItemDocs, Seen)> = cache.get(key, life, read).await?;
    let known = entry.clone();
    let files = reader.files();
    if !life.is_zero() && !blocking(move || Ok(known.1.holds_for(&*files))).await? {
        entry = cache.get(key, Duration::ZERO, read).await?;
    }
    Ok(entry.0.clone())
}

fn own_docs(context: &Context<'_>, name: &str) -> Result<ItemDocs> {
    let component = own::find(planner::own_components(context)?, name)?;
    let name = name.rsplit('/').next().unwrap_or(name);
    let description = planner::describe_file(context, name, &component.path)?;
    Ok(with_description(ItemDocs { id: own::own_id(&component), ..bare_docs(name) }, description))
}

/// The project's copy needs no registry to be described. `None` if it has none.
async fn docs_without_registry(
    reader: &Reader,
    address: &Address,
    id: &str,
    error: &Error,
) -> Result<Option<ItemDocs>> {
    if error.code == Code::TrustRequired {
        return Ok(None);
    }
    let id = id.to_owned();
    let is_shadcns = address.namespace() == Some(SHADCN);
    let warnings =
        vec![format!("this is your copy alone, without the registry's example: {error}")];
    let read = move |context: &Context<'_>| {
        let name = id.rsplit('/').next().unwrap_or_default();
        let untracked = || {
            let mut own = planner::own_components(context).ok().filter(|_| is_shadcns)?.into_iter();
            let component = own.find(|it| it.item_name.as_deref() == Some(name))?;
            planner::describe_file(context, name, &component.path).ok()
        };
        let description =
            planner::describe_installed(context, &id).ok().flatten().or_else(untracked);
        Ok(description.map(|it| with_description(ItemDocs { warnings, ..bare_docs(name) }, it)))
    };
    reader.read(read).await
}

fn bare_docs(name: &str) -> ItemDocs {
    ItemDocs {
        name: name.to_owned(),
        kind: "component".to_owned(),
        tier: tier(false),
        access_label: access_label(false, || true),
        ..ItemDocs::default()
    }
}

/// An item that this machine may not download is described from the index. Any other failure stands.
async fn listed_docs(session: &Session, address: &Address, error: Error) -> Result<ItemDocs> {
    let (Address::Named { namespace, name }, true) = (address, REFUSALS.contains(&error.code))
    else {
        return Err(error);
    };
    let index = session.index(namespace, Freshness::Cached).await.ok();
    let Some(entry) = index.as_ref().and_then(|index| index.get(name)) else { return Err(error) };
    Ok(ItemDocs {
        name: name.clone(),
        title: entry.title.clone(),
        description: entry.description.clone(),
        kind: entry.kind().to_owned(),
        category: category(&entry.meta, &entry.categories),
        tier: tier(entry.is_pro()),
        access_label: access_label(true, || false),
        dependencies: Some(ItemDependencies {
            npm: entry.dependencies.clone(),
            components: entry.registry_dependencies.clone(),
        }),
        docs_url: entry.meta.docs_url.clone().unwrap_or_default(),
        warnings: [format!("props and usage are unknown: {error}")]
            .into_iter()
            .chain(error.hints.iter().cloned())
            .collect(),
        ..ItemDocs::default()
    })
}

async fn download_docs(
    call: &Call,
    scope: &CallScope,
    reader: &Reader,
    address: &Address,
) -> Result<ItemDocs> {
    let session = &scope.registries;
    let downloaded = item_source::download(call, scope, reader, address).await?;
    let item = &downloaded.sources.items[0];
    let obstacle = downloaded.obstacle.as_ref();
    let mut docs = ItemDocs { can_install: obstacle.is_none(), ..metadata(session, item).await };
    docs.warnings.extend(obstacle.map(|error| format!("it cannot be installed: {error}")));
    if item.download.item.is_empty() {
        let successor = successor(item.name()).filter(|_| address.namespace() == Some(SHADCN));
        let advice = successor.map(|name| format!(" in this style; {SHADCN}/{name} replaces it"));
        docs.warnings.push(format!("it has nothing to install{}", advice.unwrap_or_default()));
    }
    Ok(match item_source::describe(session, reader, downloaded).await {
        Ok(description) => with_description(docs, description),
        Err(error) => {
            docs.warnings.push(format!("it cannot be placed in this project: {error}"));
            ItemDocs { can_install: false, ..docs }
        }
    })
}

async fn metadata(session: &Session, resolved: &Resolved) -> ItemDocs {
    let item = &resolved.download.item;
    // An index may say more of an item than its own file does.
    let index = match resolved.address.namespace() {
        Some(namespace) => session.index(namespace, Freshness::Cached).await.ok(),
        None => None,
    };
    let entry = index.as_ref().and_then(|index| index.get(resolved.name()));
    let own_or = |own: String, listed: Option<String>| {
        if own.is_empty() { listed.unwrap_or_default() } else { own }
    };
    let note = item.docs.trim();
    let is_pro = item.is_pro() || entry.is_some_and(|entry| entry.is_pro());
    ItemDocs {
        name: resolved.name().to_owned(),
        title: own_or(item.title.clone(), entry.map(|it| it.title.clone())),
        description: own_or(item.description.clone(), entry.map(|it| it.description.clone())),
        kind: item.kind().to_owned(),
        category: own_or(
            category(&item.meta, &item.categories),
            entry.map(|it| category(&it.meta, &it.categories)),
        ),
        tier: tier(is_pro),
        access_label: access_label(is_pro, || true),
        dependencies: Some(ItemDependencies {
            npm: item.dependencies.clone(),
            components: resolved.needs.clone(),
        }),
        docs_url: own_or(
            item.meta.docs_url.clone().unwrap_or_default(),
            entry.and_then(|it| it.meta.docs_url.clone()),
        ),
        note: Some(note[..note.floor_char_boundary(MAX_NOTE_BYTES)].to_owned())
            .filter(|it| !it.is_empty()),
        links: resolved.download.links.clone(),
        ..ItemDocs::default()
    }
}
