//! `build` and the `registry` commands.

mod build;
mod settings;
mod validate;

use camino::Utf8Path;
use wensity_base::{Code, Error, Result, paths};
use wensity_project::{Draft, Files};
use wensity_proto::v1::{Addition, AdditionKind, RegistryFault};
use wensity_publish::{self as publish, Assembly, MANIFEST};

pub(super) use self::build::run as build;
pub(super) use self::settings::{add, init};
pub(super) use self::validate::run as validate;
use crate::call::{Call, blocking};
use crate::sources::LocalRegistry;

fn ensure_person(call: &Call) -> Result<()> {
    if call.permissions().may_manage_registries {
        return Ok(());
    }
    Err(Error::new(Code::InvalidInput, "only a person can build or add a registry")
        .hint("run it in a terminal"))
}

/// The registry at the path that the caller typed. With none, that of the caller's folder or else of its project.
async fn local_registry(call: &Call, typed: Option<String>) -> Result<LocalRegistry> {
    let disk = call.disk();
    let directory = call.real_directory()?;
    let home = call.env("HOME").map(str::to_owned);
    blocking(move || {
        let find = |path: &Utf8Path| LocalRegistry::find(&disk, path, home.as_deref());
        let Some(typed) = typed else {
            let project = || {
                wensity_project::locate(&disk, &directory, home.as_deref().map(Utf8Path::new)).ok()
            };
            return find(&directory.join(MANIFEST))
                .or_else(|error| project().and_then(|it| find(&it.dir).ok()).ok_or(error));
        };
        Ok(as_shadcn_reads(&disk, find(&paths::join(&directory, typed))?, &directory))
    })
    .await
}

/// shadcn starts the paths of a `registry.json` without `include` at the working directory. That holds here too,
/// where the first of them is found there.
fn as_shadcn_reads(
    files: &dyn Files,
    registry: LocalRegistry,
    directory: &Utf8Path,
) -> LocalRegistry {
    let path = registry.root.join(&registry.manifest);
    let draft = Draft::new(files, &registry.location);
    let Ok(manifest) = path.strip_prefix(directory) else { return registry };
    let json = (registry.root != directory)
        .then(|| draft.json(&path).ok())
        .flatten()
        .flatten()
        .unwrap_or_default();
    let first = json["items"]
        .as_array()
        .into_iter()
        .flatten()
        .find_map(|item| item["files"][0]["path"].as_str());
    if !json["include"][0].is_null() || !first.is_some_and(|it| draft.is_file(&directory.join(it)))
    {
        return registry;
    }
    LocalRegistry { root: directory.to_owned(), manifest: manifest.to_string(), ..registry }
}

/// `folder` is the way from where the reader of the paths stands to the registry.
fn faults(assembly: &Assembly, folder: &str) -> Vec<RegistryFault> {
    let faults = assembly.faults.iter().map(|fault| RegistryFault {
        path: paths::join(folder.into(), &fault.file).into(),
        line: fault.line as u32,
        message: fault.message.clone(),
        hint: fault.hint.clone(),
        stops_build: fault.stops_build(),
    });
    faults.collect()
}

fn additions(assembly: &Assembly) -> Vec<Addition> {
    let all =
        assembly.items.iter().flat_map(|item| item.additions.iter().map(move |it| (item, it)));
    let additions = all.map(|(item, addition)| {
        let kind = match addition.kind {
            publish::AdditionKind::Package => AdditionKind::Package,
            publish::AdditionKind::Item => AdditionKind::Item,
            publish::AdditionKind::File => AdditionKind::File,
            publish::AdditionKind::Variable => AdditionKind::Variable,
            publish::AdditionKind::Rule => AdditionKind::Rule,
            publish::AdditionKind::Import => AdditionKind::Import,
            publish::AdditionKind::Target => AdditionKind::Target,
        };
        Addition { item: item.name.clone(), kind: kind.into(), value: addition.value.clone() }
    });
    additions.collect()
}
