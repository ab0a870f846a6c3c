//! The changes to what is already installed: update, remove, adopt and undo.

use std::sync::Arc;

use futures_util::FutureExt;
use futures_util::future::{BoxFuture, join_all};
use wensity_base::{Code, Error, Result};
use wensity_planner::{self as planner, Adoption, RemoveOptions, Sources, UpdateOptions};
use wensity_project::Location;
use wensity_proto::v1::{
    AdoptRequest, ChangeOptions, ChangeResult, RemoveRequest, UndoRequest, UpdateRequest,
};
use wensity_registry::{Address, Freshness};

use crate::call::Call;
use crate::change::{self, Intent, Planner};
use crate::site::{self, Reader, Site};
use crate::{download, typed_names};

enum Maintenance {
    Update(Vec<String>, UpdateOptions),
    Remove(RemoveOptions),
    Adopt(Vec<Address>),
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
    perform(
        &call,
        Maintenance::Remove(RemoveOptions { items, force: force && call.permissions().may_force }),
        options,
    )
    .await
}

pub(super) async fn adopt(
    call: Arc<Call>,
    AdoptRequest { options, items }: AdoptRequest,
) -> Result<ChangeResult> {
    let session = Site::of(&call).await?.registries;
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
    change::perform(call, maintenance, site::locate(call).await?, options).await
}

impl Intent for Maintenance {
    fn action(&self) -> &'static str {
        match self {
            Self::Update(..) => "update",
            Self::Remove(_) => "remove",
            Self::Adopt(_) => "adopt",
            Self::Undo => "undo",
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
                    let (sources, options) =
                        (download_installed(call, &reader, names.clone()).await?, *options);
                    reader.planner(move |context| planner::update(context, &sources, options))
                }
                Self::Remove(options) => {
                    let mut options = options.clone();
                    options.items = typed_names::offline(call, &reader, options.items).await?;
                    reader.planner(move |context| planner::remove(context, &options))
                }
                Self::Adopt(addresses) => {
                    let site = Site::at(call, &reader).await?;
                    let (sources, adoption) = match addresses.is_empty() {
                        true => {
                            (download_namesakes(call, &reader, &site).await?, Adoption::Guessed)
                        }
                        false => (
                            download::all(call, &reader, &site.registries, addresses, None).await?,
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
    let session = Site::at(call, reader).await?.registries;
    let names = typed_names::with_session(reader, &session, names).await?;
    let ids = reader.read(move |context| planner::installed_ids(context, &names)).await?;
    download::each(call, reader, &session, &ids).await
}

/// The items that are named like a file of the project.
async fn download_namesakes(call: &Call, reader: &Reader, site: &Site) -> Result<Sources> {
    let (names, namespaces) =
        (reader.read(planner::adoptable_names).await?, site.searched_registries());
    let indexes = join_all(
        namespaces.iter().map(|namespace| site.registries.index(namespace, Freshness::Cached)),
    )
    .await;
    let (mut ids, mut warnings) = (Vec::new(), Vec::new());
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
    let mut sources = download::each(call, reader, &site.registries, &ids).await?;
    sources.warnings.extend(warnings);
    Ok(sources)
}
