//! The changes to what is already installed: update, remove, mv, restore and undo.

use std::sync::Arc;

use camino::Utf8PathBuf;
use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use wensity_base::{Code, Error, Result, paths};
use wensity_planner::{
    self as planner, ChangeKind, RemoveOptions, RestoreOptions, Sources, UpdateOptions,
};
use wensity_project::Location;
use wensity_proto::v1::{
    ChangeOptions, ChangeResult, MoveItemRequest, RemoveRequest, RemoveUnusedRequest,
    RestoreRequest, SetThemeRequest, UndoRequest, UpdateRequest,
};
use wensity_registry::Session;

use crate::call::Call;
use crate::change::{self, Intent, Planner};
use crate::scope::{self, CallScope, Reader};
use crate::{download, refs, typed_names};

enum Maintenance {
    Update(Vec<String>, UpdateOptions),
    Remove(RemoveOptions),
    RemoveUnused(RemoveOptions),
    Move { directory: Utf8PathBuf, item: String, target: String },
    Restore(RestoreOptions),
    Undo,
    Brand(String),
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

pub(super) async fn undo(
    call: Arc<Call>,
    UndoRequest { options }: UndoRequest,
) -> Result<ChangeResult> {
    perform(&call, Maintenance::Undo, options).await
}

pub(super) async fn set_theme(
    call: Arc<Call>,
    SetThemeRequest { options, brand }: SetThemeRequest,
) -> Result<ChangeResult> {
    perform(&call, Maintenance::Brand(brand), options).await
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
            Self::Undo => ChangeKind::Undo,
            Self::Brand(_) => ChangeKind::Theme,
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
                Self::Brand(color) => {
                    let color = color.clone();
                    reader.planner(move |context| planner::set_brand(context, &color))
                }
                Self::Update(names, options) => {
                    let session = CallScope::at(call, &reader).await?.registries;
                    let mut sources =
                        download_named(call, &reader, &session, names.clone()).await?;
                    sources.warnings.extend(session.overruled_refs());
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
    download_named(call, reader, &CallScope::at(call, reader).await?.registries, names).await
}

async fn download_named(
    call: &Call,
    reader: &Reader,
    session: &Session,
    names: Vec<String>,
) -> Result<Sources> {
    let names = typed_names::with_session(reader, session, names).await?;
    let names = refs::move_as_typed(reader, session, names).await?;
    let ids = reader.read(move |context| planner::installed_ids(context, &names)).await?;
    download::each(call, reader, session, &ids).await
}
