use std::sync::Arc;

use futures_util::future::join;
use wensity_base::{Code, Error, Hash, Result};
use wensity_catalog::docs::{self, File};
use wensity_planner::{Context, Sources};
use wensity_proto::v1::{ItemDependencies, ItemDocs, ItemRequest, PartDocs, PropDocs, TypeDocs};
use wensity_registry::{Address, Freshness, Resolved, Role, SHADCN, Session};
use wensity_source::props::Prop;

use super::{access_label, category, install_command, installed_ids, package_name, stand_in, tier};
use crate::call::Call;
use crate::download;
use crate::scope::{CallScope, asking_for_trust};

/// A longer demo is mostly data or artwork, and teaches less than a minimal render.
const MAX_DEMO_BYTES: usize = 8000;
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

async fn docs_for(call: &Call, item: &str) -> Result<ItemDocs> {
    let scope = CallScope::of(call).await?;
    let session = &scope.registries;
    let installed = installed_ids(&scope).await;
    let address = session.addresses(&[item.to_owned()]).await?.remove(0);
    let is_installed = installed.contains(&session.id(&address));
    let (source, life) = session.metadata_caching(&address).await?;
    // Import paths follow from the project's settings, and from where an install has put the item.
    let key =
        Hash::of(format!("{source} {} {is_installed} {:?}", session.id(&address), scope.project));
    let read = |_| async { download_docs(call, &scope, &address).await.map(Arc::new) };
    let mut docs = match call.daemon.catalog.docs.get(key, life, read).await {
        Ok(docs) => Arc::unwrap_or_clone(docs),
        Err(error) => listed_docs(session, &address, error).await?,
    };
    docs.id = session.id(&address);
    docs.installed = is_installed;
    let typed = address.id_with_ref(&session.config.directory);
    stand_in::reader(call, &scope)
        .read(move |context| {
            docs.install_command = install_command::line(context, None, &[typed])?;
            if is_installed && is_edited(context, &docs.id) {
                let warning = "your copy has been edited, and these are the registry's props";
                docs.warnings.push(format!("{warning}; `wensity diff` shows the edits"));
            }
            Ok(docs)
        })
        .await
}

/// A file whose base is missing gives a warning in place of its diff.
fn is_edited(context: &Context<'_>, id: &str) -> bool {
    wensity_planner::local_diffs(context, &[id.to_owned()])
        .is_ok_and(|(diffs, warnings)| !diffs.is_empty() || !warnings.is_empty())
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

async fn download_docs(call: &Call, scope: &CallScope, address: &Address) -> Result<ItemDocs> {
    let session = &scope.registries;
    let reader = stand_in::reader(call, scope);
    let (sources, demo) = join(
        download::all(call, &reader, session, std::slice::from_ref(address), None),
        demo(session, address),
    )
    .await;
    let (mut sources, obstacle) = match (sources, session.item(address).await) {
        (Ok(sources), _) => (sources, None),
        // The item is there, so the fault lies with something that it needs.
        (Err(error), Ok(download)) => {
            let needs = download.item.registry_dependencies.clone();
            let alone = Resolved {
                address: address.clone(),
                id: session.id(address),
                role: Role::Requested,
                needs,
                download,
            };
            (Sources { items: vec![alone], ..Sources::default() }, Some(error))
        }
        (Err(error), Err(_)) => return Err(error),
    };
    let mut docs =
        ItemDocs { can_install: obstacle.is_none(), ..metadata(session, &sources.items[0]).await };
    docs.warnings.extend(obstacle.map(|error| format!("it cannot be installed: {error}")));
    sources.examples.extend(demo.map(|demo| (sources.items[0].id.clone(), demo)));
    let (mut docs, lacking) =
        reader.read(move |context| Ok(with_source_docs(docs, context, &sources))).await?;
    for names in lacking {
        let found = listed_item(session, address, &names).await;
        docs.usage_needs.extend(found.filter(|id| !docs.usage_needs.contains(id)));
    }
    Ok(docs)
}

/// The id of the first of `names` that the registry of `address` lists, or else shadcn's.
async fn listed_item(session: &Session, address: &Address, names: &[String]) -> Option<String> {
    for namespace in address.namespace().into_iter().chain([SHADCN]) {
        let Ok(index) = session.index(namespace, Freshness::Cached).await else { continue };
        if let Some(name) = names.iter().find(|name| index.get(name).is_some()) {
            return Some(Address::named(namespace, name).id_with_ref(&session.config.directory));
        }
    }
    None
}

/// shadcn's convention: the item `<name>-demo` has a file of that name, which uses `<name>`.
async fn demo(session: &Session, address: &Address) -> Option<String> {
    let Address::Named { namespace, name } = address else { return None };
    let index = session.index(namespace, Freshness::Cached).await.ok()?;
    let entry = ["demo", "demo-1"]
        .iter()
        .find_map(|suffix| index.get(&format!("{name}-{suffix}")))
        .filter(|entry| !entry.is_pro())?;
    let demo = session.item(&Address::named(namespace, &entry.name)).await.ok()?;
    let file = match demo.item.files.as_slice() {
        [only] => only,
        files => files.iter().find(|file| file.path.contains(&entry.name))?,
    };
    file.content.clone().filter(|content| content.len() <= MAX_DEMO_BYTES)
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
        ..ItemDocs::default()
    }
}

/// Also gives, for each file that the example lacks, the names of the items that might have it.
fn with_source_docs(
    mut docs: ItemDocs,
    context: &Context<'_>,
    sources: &Sources,
) -> (ItemDocs, Vec<Vec<String>>) {
    let usage = match wensity_planner::describe(context, sources) {
        Ok(usage) => usage,
        Err(error) => {
            docs.warnings.push(format!("it cannot be placed in this project: {error}"));
            return (ItemDocs { can_install: false, ..docs }, Vec::new());
        }
    };
    let own: Vec<File<'_>> = usage
        .scripts
        .iter()
        .map(|script| File { path: script.path, source: script.source })
        .collect();
    let others = sources.items[1..].iter().flat_map(|other| &other.download.item.files);
    let others: Vec<File<'_>> = others
        .filter_map(|file| Some(File { path: &file.path, source: file.content.as_deref()? }))
        .collect();
    let read = docs::read(&docs.name, &own, &others);
    for (name, r#type) in read
        .main
        .iter()
        .chain(read.parts.iter().map(|(_, part)| part))
        .flat_map(|it| it.types.clone())
    {
        if docs.types.iter().all(|known| known.name != name) {
            docs.types.push(TypeDocs { name, r#type });
        }
    }
    let part = |(file, part): (usize, wensity_source::props::Component)| PartDocs {
        name: part.name,
        description: Some(part.description).filter(|text| !text.is_empty()),
        props: part.props.into_iter().map(prop_docs).collect(),
        extends: part.extends,
        import_path: (file > 0).then(|| usage.scripts[file].import_path.clone()),
    };
    docs.subparts = read.parts.into_iter().map(part).collect();
    if let Some(main) = read.main {
        docs.description =
            if docs.description.is_empty() { main.description } else { docs.description };
        docs.component = Some(main.name);
        docs.props = main.props.into_iter().map(prop_docs).collect();
        docs.extends = main.extends;
    }
    docs.warnings.extend(read.warnings);
    let import_path = usage.scripts.first().map(|main| main.import_path.clone());
    let brought = sources.items.iter().flat_map(|it| &it.download.item.dependencies);
    let mut packages = usage.lacking.packages;
    for spec in brought {
        packages.remove(package_name(spec));
    }
    docs.warnings.extend(
        packages
            .iter()
            .map(|name| format!("the example imports `{name}`, which this project does not have")),
    );
    let docs = ItemDocs { exports: read.exports, import_path, usage: usage.example, ..docs };
    (docs, usage.lacking.items)
}

fn prop_docs(prop: Prop) -> PropDocs {
    PropDocs {
        required: prop.is_required(),
        name: prop.name,
        r#type: prop.type_text,
        default_value: prop.default_value,
        description: prop.description,
        values: prop.variants,
    }
}
