//! The changes to what is already installed: update, remove, adopt, mv, restore and undo.

use std::sync::Arc;

use camino::Utf8PathBuf;
use futures_util::FutureExt;
use futures_util::future::{BoxFuture, join_all};
use wensity_base::{Code, Error, Result, paths};
use wensity_planner::{
    self as planner, Adoption, ChangeKind, RemoveOptions, RestoreOptions, Sources, UpdateOptions,
};
use wensity_project::Location;
use wensity_proto::v1::{
    AdoptRequest, ChangeOptions, ChangeResult, MoveItemRequest, RemoveRequest, RemoveUnusedRequest,
    RestoreRequest, UndoRequest, UpdateRequest,
};
use wensity_registry::{Address, Freshness};

use crate::call::Call;
use crate::change::{self, Intent, Planner};
use crate::scope::{self, CallScope, Reader};
use crate::{download, typed_names};

enum Maintenance {
    Update(Vec<String>, UpdateOptions),
    Remove(RemoveOptions),
    RemoveUnused(RemoveOptions),
    Adopt(Vec<Address>),
    Move { directory: Utf8PathBuf, item: String, target: String },
    Restore(RestoreOptions),
    Undo,
}

pub(super) async fn update(
    call: Arc<Call>,
    UpdateRequest { options, items, overwrite }: UpdateRequest,
) -> Result<ChangeResult> {
    perform(&call, Maintenance::Update(items, UpdateOptions { overwrite }), options).await
}

pub(super) async fn remove(
    call: Arc<Call>,
    RemoveRequest { options, items, force }: RemoveRequest,
) -> Result<ChangeResult> {
    if items.is_empty() {
        return Err(Error::new(Code::InvalidInput, "no item was named")
            .hint("name the installed items to remove"));
    }
    perform(&call, Maintenance::Remove(removal(&call, items, force)), options).await
}

pub(super) async fn remove_unused(
    call: Arc<Call>,
    request: RemoveUnusedRequest,
) -> Result<ChangeResult> {
    let RemoveRequest { options, items, force } = request.removal.unwrap_or_default();
    perform(&call, Maintenance::RemoveUnused(removal(&call, items, force)), options).await
}

fn removal(call: &Call, items: Vec<String>, force: bool) -> RemoveOptions {
    RemoveOptions { items, force: force && call.permissions().may_force }
}

pub(super) async fn move_item(
    call: Arc<Call>,
    MoveItemRequest { options, item, path }: MoveItemRequest,
) -> Result<ChangeResult> {
    let directory = call.real_directory()?;
    perform(&call, Maintenance::Move { directory, item, target: path }, options).await
}

pub(super) async fn restore(call: Arc<Call>, request: RestoreRequest) -> Result<ChangeResult> {
    let directory = call.real_directory()?;
    let mut options = RestoreOptions::default();
    options.paths = request.paths.iter().map(|path| paths::join(&directory, path)).collect();
    options.force = request.force && call.permissions().may_force;
    options.from = request.from;
    perform(&call, Maintenance::Restore(options), request.options).await
}

pub(super) async fn adopt(
    call: Arc<Call>,
    AdoptRequest { options, items }: AdoptRequest,
) -> Result<ChangeResult> {
    let session = CallScope::of(&call).await?.registries;
    perform(
        &call,
        Maintenance::Adopt(items.iter().map(|item| session.address(item)).collect::<Result<_>>()?),
        options,
    )
    .await
}

pub(super) async fn undo(
    call: Arc<Call>,
    UndoRequest { options }: UndoRequest,
) -> Result<ChangeResult> {
    perform(&call, Maintenance::Undo, options).await
}

async fn perform(
    call: &Call,
    maintenance: Maintenance,
    options: Option<ChangeOptions>,
) -> Result<ChangeResult> {
    change::perform(call, maintenance, scope::locate(call).await?, options).await
}

impl Intent for Maintenance {
    fn kind(&self) -> ChangeKind {
        match self {
            Self::Update(..) => ChangeKind::Update,
            Self::Remove(_) | Self::RemoveUnused(_) => ChangeKind::Remove,
            Self::Move { .. } => ChangeKind::Move,
            Self::Restore(_) => ChangeKind::Restore,
            Self::Adopt(_) => ChangeKind::Adopt,
            Self::Undo => ChangeKind::Undo,
        }
    }

    fn prepare<'a>(
        &'a self,
        call: &'a Call,
        location: &'a Location,
    ) -> BoxFuture<'a, Result<Planner>> {
        async move {
            let reader = Reader::at(call, location.clone());
            Ok(match self {
                Self::Update(names, options) => {
                    let sources = download_installed(call, &reader, names.clone()).await?;
                    let options = *options;
                    reader.planner(move |context| planner::update(context, &sources, options))
                }
                Self::Move { directory, item, target } => {
                    let item =
                        typed_names::offline(call, &reader, vec![item.clone()]).await?.concat();
                    let directory = directory.clone();
                    let target = target.clone();
                    reader.planner(move |context| {
                        planner::move_item(context, &directory, &item, &target)
                    })
                }
                Self::Restore(options) => {
                    let options = options.clone();
                    reader.planner(move |context| planner::restore(context, &options))
                }
                Self::Remove(options) | Self::RemoveUnused(options) => {
                    let is_named = matches!(self, Self::Remove(_));
                    let remove = if is_named { planner::remove } else { planner::remove_unused };
                    let mut options = options.clone();
                    options.items = typed_names::offline(call, &reader, options.items).await?;
                    reader.planner(move |context| remove(context, &options))
                }
                Self::Adopt(addresses) => {
                    let scope = CallScope::at(call, &reader).await?;
                    let (sources, adoption) = match addresses.is_empty() {
                        true => {
                            (download_namesakes(call, &reader, &scope).await?, Adoption::Guessed)
                        }
                        false => (
                            download::all(call, &reader, &scope.registries, addresses, None)
                                .await?,
                            Adoption::Named,
                        ),
                    };
                    reader.planner(move |context| planner::adopt(context, &sources, adoption))
                }
                Self::Undo => reader.planner(planner::undo),
            })
        }
        .boxed()
    }
}

/// Today's version of the installed items that `names` mean, or of all of them.
pub(super) async fn download_installed(
    call: &Call,
    reader: &Reader,
    names: Vec<String>,
) -> Result<Sources> {
    let session = CallScope::at(call, reader).await?.registries;
    let names = typed_names::with_session(reader, &session, names).await?;
    let ids = reader.read(move |context| planner::installed_ids(context, &names)).await?;
    download::each(call, reader, &session, &ids).await
}

/// The items that are named like a file of the project.
async fn download_namesakes(call: &Call, reader: &Reader, scope: &CallScope) -> Result<Sources> {
    let names = reader.read(planner::adoptable_names).await?;
    let namespaces = scope.searched_registries();
    let indexes = join_all(
        namespaces.iter().map(|namespace| scope.registries.index(namespace, Freshness::Cached)),
    )
    .await;
    let mut ids = Vec::new();
    let mut warnings = Vec::new();
    for (namespace, index) in namespaces.iter().zip(indexes) {
        match index {
            Ok(index) => ids.extend(
                names
                    .iter()
                    .filter(|name| index.get(name).is_some())
                    .map(|name| format!("{namespace}/{name}")),
            ),
            Err(error) => warnings.push(format!("{namespace} was not searched: {error}")),
        }
    }
    let mut sources = download::each(call, reader, &scope.registries, &ids).await?;
    sources.warnings.extend(warnings);
    Ok(sources)
}
