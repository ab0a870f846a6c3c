//! `adopt`: finds the items that the project's files came from.

use std::sync::{Arc, Mutex};

use futures_util::FutureExt;
use futures_util::future::{BoxFuture, join_all};
use wensity_base::Result;
use wensity_planner::{self as planner, Adoption, ChangeKind, Evidence, Sources};
use wensity_project::Location;
use wensity_proto::v1::{AdoptRequest, AdoptWithHistoryRequest, AdoptionTable, ChangeResult};
use wensity_registry::{Address, Freshness};

use super::catalog::name_to_adopt;
use crate::call::Call;
use crate::change::{self, Intent, Planner};
use crate::download;
use crate::evidence::{Histories, Search, gather};
use crate::scope::{self, CallScope, Reader};
use crate::state::unpoisoned;

struct Adopt {
    addresses: Vec<Address>,
    search: Search,
    /// Of the latest plan.
    table: Arc<Mutex<Option<AdoptionTable>>>,
}

/// The client of this request may not know how to run git.
pub(super) async fn run(call: Arc<Call>, request: AdoptRequest) -> Result<ChangeResult> {
    perform(&call, request, Search::default()).await
}

pub(super) async fn run_with_history(
    call: Arc<Call>,
    request: AdoptWithHistoryRequest,
) -> Result<ChangeResult> {
    let histories = Histories::chosen(&call, request.history.as_deref(), request.no_history)?;
    let search = Search { histories, base: request.base };
    perform(&call, request.adoption.unwrap_or_default(), search).await
}

async fn perform(
    call: &Call,
    AdoptRequest { options, items }: AdoptRequest,
    search: Search,
) -> Result<ChangeResult> {
    let session = CallScope::of(call).await?.registries;
    let items = Vec::from_iter(items.iter().map(|item| name_to_adopt(&session, item).to_owned()));
    let addresses = session.addresses(&items).await?;
    let adopt = Adopt { addresses, search, table: Arc::default() };
    change::perform(call, adopt, scope::locate(call).await?, options).await
}

impl Intent for Adopt {
    fn kind(&self) -> ChangeKind {
        ChangeKind::Adopt
    }

    fn prepare<'a>(
        &'a self,
        call: &'a Call,
        location: &'a Location,
    ) -> BoxFuture<'a, Result<Planner>> {
        async move {
            let reader = Reader::at(call, location.clone());
            let scope = CallScope::at(call, &reader).await?;
            let ((sources, evidence), adoption) = match self.addresses.as_slice() {
                [] => (
                    download_adoptable(call, &reader, &scope, &self.search).await?,
                    Adoption::Guessed,
                ),
                named => {
                    let sources =
                        download::all(call, &reader, &scope.registries, named, None).await?;
                    (
                        with_evidence(call, &reader, &scope, &self.search, sources).await?,
                        Adoption::Named,
                    )
                }
            };
            let table = self.table.clone();
            Ok(reader.planner(move |context| {
                let (plan, report) = planner::adopt_with(context, &sources, adoption, &evidence)?;
                *unpoisoned(&table) = Some(change::adoption_table(context.location, &report));
                Ok(plan)
            }))
        }
        .boxed()
    }

    fn adoption_table(&self) -> Option<AdoptionTable> {
        unpoisoned(&self.table).clone()
    }
}

/// The items that the untracked files may have come from, and their earlier versions.
pub(super) async fn download_adoptable(
    call: &Call,
    reader: &Reader,
    scope: &CallScope,
    search: &Search,
) -> Result<(Sources, Evidence)> {
    with_evidence(call, reader, scope, search, download_namesakes(call, reader, scope).await?).await
}

async fn with_evidence(
    call: &Call,
    reader: &Reader,
    scope: &CallScope,
    search: &Search,
    sources: Sources,
) -> Result<(Sources, Evidence)> {
    let mut sources = download::with_icon_map(&scope.registries, sources).await;
    let evidence = gather(call, reader, &scope.registries, search, &mut sources).await?;
    Ok((sources, evidence))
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
