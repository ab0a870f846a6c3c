//! Downloads an item with its demos, and reads its props and its usage as the project has it or would get it.

use std::sync::Arc;

use futures_util::future::{join, join_all};
use wensity_base::Result;
use wensity_planner::{CopyState, Demos, Description, Sources};
use wensity_project::Setting;
use wensity_proto::v1::{ComponentState, FunctionDocs, ItemDocs, PartDocs, PropDocs, TypeDocs};
use wensity_registry::{Address, Entry, Freshness, ItemType, Resolved, Role, SHADCN, Session};
use wensity_source::props::{Function, Prop};
use wensity_source::script::needs_icon_map;

use super::package_name;
use crate::call::Call;
use crate::download;
use crate::scope::{CallScope, Reader};

const MAX_DEMOS: usize = 3;
/// A gallery of thirty examples has 60 KB.
const MAX_DEMO_BYTES: usize = 200_000;
/// Each round may find that the best example needs an item that is not to be had.
const MAX_ROUNDS: usize = 4;

/// An item with all that it needs, or else with why that cannot be had.
pub(super) struct Downloaded {
    pub sources: Sources,
    pub obstacle: Option<wensity_base::Error>,
    demos: Vec<String>,
}

pub(super) async fn download(
    call: &Call,
    scope: &CallScope,
    reader: &Reader,
    address: &Address,
) -> Result<Downloaded> {
    let session = &scope.registries;
    let closure = download::all(call, reader, session, std::slice::from_ref(address), None);
    let (sources, demos) = join(closure, demos(session, address)).await;
    let (mut sources, obstacle) = match (sources, session.item(address).await) {
        (Ok(sources), _) => (sources, None),
        // The item is there, so the fault lies with something that it needs.
        (Err(error), Ok(download)) => {
            let alone = Resolved {
                address: address.clone(),
                id: session.id(address),
                role: Role::Requested,
                needs: download.item.registry_dependencies.clone(),
                download,
            };
            (Sources { items: vec![alone], ..Sources::default() }, Some(error))
        }
        (Err(error), Err(_)) => return Err(error),
    };
    let icons = scope.project.as_ref().and_then(|it| it.shadcn.as_ref()?.get(Setting::IconLibrary));
    if demos.iter().any(|demo| needs_icon_map(demo, icons)) {
        sources = download::with_icon_map(session, sources).await;
    }
    Ok(Downloaded { sources, obstacle, demos })
}

/// shadcn's convention: the item `<name>-demo` or `<name>-example` has a file of that name, which uses `<name>`.
/// Without either, other examples that are named after it may do.
async fn demos(session: &Session, address: &Address) -> Vec<String> {
    let Address::Named { namespace, name } = address else { return Vec::new() };
    let Ok(index) = session.index(namespace, Freshness::Cached).await else { return Vec::new() };
    let usual = ["demo", "example", "demo-1"].map(|suffix| index.get(&format!("{name}-{suffix}")));
    let mut entries: Vec<&Entry> = usual.into_iter().flatten().collect();
    if entries.is_empty() {
        let is_about_it = |it: &&Entry| {
            it.item_type() == ItemType::Example
                && it.name.strip_prefix(name.as_str()).is_some_and(|rest| rest.starts_with('-'))
        };
        entries.extend(index.entries.iter().filter(is_about_it));
        // The last of a series of demos is the whole one.
        entries.reverse();
        entries.sort_by_key(|it| !it.name.contains("demo"));
    }
    let free = entries.into_iter().filter(|entry| !entry.is_pro()).take(MAX_DEMOS);
    let texts = free.map(|entry| async move {
        let demo = session.item(&Address::named(namespace, &entry.name)).await.ok()?;
        let file = match demo.item.files.as_slice() {
            [only] => only,
            files => files.iter().find(|file| file.path.contains(&entry.name))?,
        };
        file.content
            .clone()
            .filter(|content| content.len() <= MAX_DEMO_BYTES && !demo.item.is_pro())
    });
    join_all(texts).await.into_iter().flatten().collect()
}

/// Downloads the other items that the best example imports too, so that it is checked against them.
pub(super) async fn describe(
    session: &Session,
    reader: &Reader,
    Downloaded { sources, demos: texts, .. }: Downloaded,
) -> Result<Description> {
    let address = sources.items[0].address.clone();
    let mut demos = Demos::default();
    demos.texts = texts;
    let mut inputs = Arc::new((sources, demos));
    let mut round = 1;
    loop {
        let given = inputs.clone();
        let describe = move |context: &wensity_planner::Context<'_>| {
            wensity_planner::describe_item(context, &given.0, &given.1)
        };
        let description = reader.read(describe).await?;
        let Some((sources, demos)) = Arc::get_mut(&mut inputs) else { return Ok(description) };
        if description.wanted_items.is_empty() || round == MAX_ROUNDS {
            return Ok(description);
        }
        let closures =
            description.wanted_items.iter().map(|names| closure(session, &address, names));
        for (names, closure) in description.wanted_items.iter().zip(join_all(closures).await) {
            // If the file is still missing with that item at hand, no other will be tried.
            demos.unavailable.insert(names.clone());
            for item in closure.into_iter().flatten() {
                if sources.items.iter().all(|known| known.id != item.id) {
                    sources.items.push(Resolved { role: Role::Inferred, ..item });
                    demos.extra_items += 1;
                }
            }
        }
        round += 1;
    }
}

/// The first of `names` that the registry of `beside` lists, or else shadcn's, with what it needs.
async fn closure(session: &Session, beside: &Address, names: &[String]) -> Option<Vec<Resolved>> {
    for namespace in beside.namespace().into_iter().chain([SHADCN]) {
        let Ok(index) = session.index(namespace, Freshness::Cached).await else { continue };
        if let Some(name) = names.iter().find(|name| index.get(name).is_some()) {
            return session.resolve(&[Address::named(namespace, name)]).await.ok();
        }
    }
    None
}

/// `docs` with what its files say.
pub(super) fn with_description(mut docs: ItemDocs, description: Description) -> ItemDocs {
    let mut types = Vec::new();
    for (position, file) in description.files.into_iter().enumerate() {
        let import_path = (position > 0).then(|| file.import_path.clone());
        for (index, described) in file.components.into_iter().enumerate() {
            let component = described.component;
            types.extend(component.types);
            let props = component.props.into_iter().map(prop_docs).collect();
            if position == 0 && Some(index) == description.main {
                docs.description = Some(docs.description)
                    .filter(|it| !it.is_empty())
                    .unwrap_or(component.description);
                docs.component = Some(component.name);
                docs.props = props;
                docs.extends = component.extends;
            } else {
                docs.subparts.push(PartDocs {
                    name: component.name,
                    description: Some(component.description).filter(|text| !text.is_empty()),
                    props,
                    extends: component.extends,
                    import_path: import_path.clone(),
                });
            }
        }
        let functions = file.functions.into_iter();
        docs.functions
            .extend(functions.map(|it| function_docs(it, import_path.clone(), &mut types)));
        if position == 0 {
            docs.exports = file.exports;
            docs.import_path = Some(file.import_path);
        }
    }
    let of_packages = description.usage_functions.into_iter();
    docs.functions.extend(of_packages.map(|(from, it)| function_docs(it, Some(from), &mut types)));
    for (name, r#type) in types {
        if docs.types.iter().all(|known| known.name != name) {
            docs.types.push(TypeDocs { name, r#type });
        }
    }
    let npm = &mut docs.dependencies.get_or_insert_default().npm;
    for package in description.packages {
        npm.extend(npm.iter().all(|spec| package_name(spec) != package).then_some(package));
    }
    docs.warnings.extend(description.warnings);
    let lacking = description.usage_packages.iter();
    docs.warnings.extend(
        lacking
            .map(|name| format!("the example imports `{name}`, which this project does not have")),
    );
    docs.warnings.extend((!description.absent_packages.is_empty()).then(|| {
        let names =
            Vec::from_iter(description.absent_packages.iter().map(String::as_str)).join("`, `");
        format!(
            "the props that come from `{names}` are listed once that is installed; ask again then"
        )
    }));
    ItemDocs {
        usage: description.usage,
        usage_needs: description.usage_items,
        usage_packages: description.usage_packages.into_iter().collect(),
        props_from: description.absent_packages.into_iter().collect(),
        state: state(description.state, description.is_behind).into(),
        behind: description.is_behind,
        ..docs
    }
}

fn state(of_copy: Option<CopyState>, is_behind: bool) -> ComponentState {
    match of_copy {
        Some(CopyState::Conflicted) => ComponentState::Conflicted,
        Some(CopyState::Missing) => ComponentState::Missing,
        Some(CopyState::Edited) => ComponentState::Edited,
        Some(CopyState::Untracked) => ComponentState::Untracked,
        Some(_) if is_behind => ComponentState::Behind,
        Some(_) => ComponentState::Clean,
        None => ComponentState::Unspecified,
    }
}

fn function_docs(
    function: Function,
    import_path: Option<String>,
    types: &mut Vec<(String, String)>,
) -> FunctionDocs {
    types.extend(function.types);
    FunctionDocs {
        name: function.name,
        signature: function.signature,
        description: Some(function.description).filter(|text| !text.is_empty()),
        import_path,
    }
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
