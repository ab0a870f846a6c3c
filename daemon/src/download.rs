//! Downloads all that a plan needs: the closure, the siblings that items forget to declare, and shadcn's tables.

use std::collections::HashSet;

use camino::Utf8Path;
use futures_util::future::join_all;
use wensity_base::{Code, Error, Result, limits};
use wensity_planner::{MissingImport, Sources};
use wensity_project::without_script_extension;
use wensity_registry::{Address, FILE_WITHOUT_CONTENT, Freshness, Resolved, Role, SHADCN, Session};

use crate::call::Call;
use crate::scope::Reader;

/// Fails if any of `addresses` cannot be had. `path` is `--path`.
pub(crate) async fn all(
    call: &Call,
    reader: &Reader,
    session: &Session,
    addresses: &[Address],
    path: Option<String>,
) -> Result<Sources> {
    call.progress("Downloading");
    let items = session.resolve(addresses).await?;
    let warnings = addresses.iter().filter_map(|it| unrecorded_parameters(session, it)).collect();
    let sources = Sources { items, warnings, ..Sources::default() };
    let (mut sources, missing) = complete(reader, session, sources, path).await?;
    let notes = retired_dependencies(&sources.items, &missing)?;
    sources.warnings.extend(notes.into_iter().chain(session.overruled_refs()));
    Ok(sources)
}

/// Warns of each dependency that shadcn's style has dropped, and fails if the project lacks a file of it that is imported.
fn retired_dependencies(items: &[Resolved], missing: &[MissingImport]) -> Result<Vec<String>> {
    let mut warnings = Vec::new();
    for item in items {
        for dependency in &item.download.item.registry_dependencies {
            let name = dependency.trim_end_matches(".json").rsplit('/').next().unwrap_or_default();
            let is_here = || item.needs.iter().any(|id| id.contains(name));
            let Some(successor) = wensity_registry::successor(name).filter(|_| !is_here()) else {
                continue;
            };
            let message = format!(
                "{} needs `{name}`, which this style of {SHADCN} no longer has; `{successor}` replaces it",
                item.id
            );
            if missing.iter().any(|it| wensity_registry::successor(&it.stem) == Some(successor)) {
                return Err(Error::new(Code::UnknownItem, message)
                    .hint(format!(
                        "nothing was changed; look for a version of it that uses `{successor}`"
                    ))
                    .detail("chain", vec![item.id.clone(), format!("{SHADCN}/{name}")])
                    .detail("successor", successor));
            }
            warnings.push(message);
        }
    }
    Ok(warnings)
}

fn unrecorded_parameters(session: &Session, address: &Address) -> Option<String> {
    let names = address.unrecorded_parameters().join("`, `");
    (!names.is_empty()).then(|| {
        let id = session.id(address);
        format!("{id} is recorded without `{names}`, which looks like a secret; give the whole address to `wensity update`")
    })
}

/// An item that cannot be downloaded costs a warning, unless none can be. A file without content fails the call.
pub(crate) async fn each(
    call: &Call,
    reader: &Reader,
    session: &Session,
    ids: &[String],
) -> Result<Sources> {
    call.progress("Downloading");
    let ids = Vec::from_iter(ids.iter().filter(|id| !wensity_registry::is_preset(id)));
    let closures = join_all(ids.iter().map(|id| async move {
        let address = Address::parse(id, SHADCN, &session.config.directory)?;
        if !session.may_fetch(&address) {
            return Err(Error::new(
                Code::InvalidInput,
                "tools take items of configured registries only",
            )
            .hint("a person can run `wensity update`"));
        }
        session.resolve(&[address]).await
    }));
    let mut sources = Sources::default();
    let mut first_error = None;
    let mut others = Vec::new();
    for (id, closure) in ids.iter().zip(closures.await) {
        match closure {
            Ok(mut closure) => {
                others.extend(closure.split_off(1));
                sources.items.extend(closure);
            }
            Err(error) if error.code == Code::TrustRequired && call.can_ask() => return Err(error),
            Err(error) if error.details.contains_key(FILE_WITHOUT_CONTENT) => {
                let others = (ids.len() > 1).then_some("to go on without it, name the other items");
                return Err(others.into_iter().fold(error, Error::hint));
            }
            Err(error) => {
                let remedy = error.hints.first().filter(|_| error.code == Code::AuthRequired);
                let remedy = remedy.map(|hint| format!("; {hint}")).unwrap_or_default();
                sources.warnings.push(format!("{id} was left as it is: {error}{remedy}"));
                first_error = first_error
                    .or(Some(error)
                        .filter(|error| error.code != Code::UnknownItem || ids.len() == 1));
            }
        }
    }
    if let (true, Some(error)) = (sources.items.is_empty(), first_error) {
        return Err(error);
    }
    join(&mut sources.items, others);
    Ok(complete(reader, session, sources, None).await?.0)
}

fn join(items: &mut Vec<Resolved>, more: impl IntoIterator<Item = Resolved>) {
    let mut known: HashSet<String> = items.iter().map(|item| item.id.clone()).collect();
    items.extend(more.into_iter().filter(|item| known.insert(item.id.clone())));
}

/// Gives too the imports that nothing was found for.
async fn complete(
    reader: &Reader,
    session: &Session,
    mut sources: Sources,
    path: Option<String>,
) -> Result<(Sources, Vec<MissingImport>)> {
    let mut tried = HashSet::new();
    let (needs, base_color, missing) = loop {
        let items = sources.items.clone();
        let path = path.clone();
        let (mut needs, base_color) = reader
            .read(move |context| {
                wensity_planner::needs_and_base_color(context, &items, path.as_deref())
            })
            .await?;
        let missing = needs.siblings.clone();
        needs.siblings.retain(|import| tried.insert(import.clone()));
        limits::PLAN_ITEMS.check(tried.len().max(sources.items.len()), "this plan")?;
        let count = sources.items.len();
        join(
            &mut sources.items,
            join_all(needs.siblings.iter().map(|import| sibling(session, import)))
                .await
                .into_iter()
                .flatten(),
        );
        if sources.items.len() == count {
            break (needs, base_color, missing);
        }
    };
    if let Some(color) = needs.colors {
        let colors = session.shadcn_file(&format!("colors/{color}.json")).await?;
        sources.warnings.extend(colors.is_null().then(|| {
            format!("@shadcn has no base colour `{color}`, so the files keep their token classes")
        }));
        sources.colors = Some(colors);
    } else if let Some(color) = base_color {
        // Without it the plan names the tokens that lack, which is no reason to fail.
        sources.colors = session.shadcn_file(&format!("colors/{color}.json")).await.ok();
    }
    if needs.icons {
        sources.icons = Some(session.shadcn_file("icons/index.json").await?);
    }
    sources.warnings.extend(crate::refs::moved_tags(&sources.items));
    sources.discovered = session.discovered();
    Ok((sources, missing))
}

/// Earlier versions of shadcn's items may have other icons than today's. Without the map those count as edits, which
/// is no reason to fail.
pub(crate) async fn with_icon_map(session: &Session, mut sources: Sources) -> Sources {
    let is_shadcns = |item: &Resolved| item.address.namespace() == Some(wensity_registry::SHADCN);
    if sources.icons.is_none() && sources.items.iter().any(is_shadcns) {
        sources.icons = session.shadcn_file("icons/index.json").await.ok();
    }
    sources
}

/// The first candidate that has the missing file, with what it needs. A guess that fails is no error.
async fn sibling(session: &Session, import: &MissingImport) -> Vec<Resolved> {
    let has_file = |path: &str| {
        without_script_extension(path).trim_end_matches("/index").rsplit('/').next()
            == Some(&import.stem)
    };
    let closure_of = async |candidate: &Address| {
        let files = &session.item(candidate).await.ok()?.item.files;
        files.iter().find(|file| has_file(&file.path) || has_file(&file.target))?;
        let mut closure = session.resolve(std::slice::from_ref(candidate)).await.ok()?;
        closure[0].role = Role::Inferred;
        Some(closure)
    };
    for candidate in &import.candidates {
        if let Some(closure) = closure_of(candidate).await {
            return closure;
        }
    }
    let Some(listed) = listed_with(session, import).await else { return Vec::new() };
    closure_of(&listed).await.unwrap_or_default()
}

/// The smallest item that the index lists with the missing file.
async fn listed_with(session: &Session, import: &MissingImport) -> Option<Address> {
    let namespace = import.namespace.as_ref()?;
    let index = session.index(namespace, Freshness::Cached).await.ok()?;
    let is_it = |file: &String| {
        let stem = without_script_extension(file).trim_end_matches("/index");
        Utf8Path::new(stem).ends_with(&import.path)
    };
    let entries = index.entries.iter().filter(|entry| entry.files.iter().any(is_it));
    Some(Address::named(namespace, &entries.min_by_key(|entry| entry.files.len())?.name))
}
