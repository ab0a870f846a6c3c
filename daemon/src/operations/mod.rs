//! One file an operation, or a small family of them.

mod add;
mod adopt;
mod auth;
pub(crate) mod catalog;
mod check;
mod compare;
mod components;
mod daemon;
mod doctor;
mod hub;
mod hub_tools;
mod init;
mod inspect;
mod maintain;
mod migrate;
mod publish;
mod recover;
mod resolve;
mod setup;
mod status;
mod theme;

use std::sync::Arc;

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use wensity_base::Result;
use wensity_proto::Operation;
use wensity_proto::v1::reply::Outcome;
use wensity_proto::v1::request::Operation as Requested;
use wensity_proto::v1::{ApplyRequest, ChangeResult};

use crate::call::Call;
use crate::{apps, change};

/// The operation's name for the log, and its work.
type Dispatched = (&'static str, BoxFuture<'static, Result<Outcome>>);

pub(crate) fn dispatch(call: Arc<Call>, operation: Requested) -> Dispatched {
    match operation {
        Requested::Add(request) => handle(call, request, add::run),
        Requested::Init(request) => handle(call, request, init::run),
        Requested::Start(request) => handle(call, request, init::start),
        Requested::Migrate(request) => handle(call, request, migrate::run),
        Requested::Apply(request) => handle(call, request, apply),
        Requested::Recover(request) => handle(call, request, recover::run),
        Requested::Update(request) => handle(call, request, maintain::update),
        Requested::Remove(request) => handle(call, request, maintain::remove),
        Requested::Adopt(request) => handle(call, request, adopt::run),
        Requested::AdoptWithHistory(request) => handle(call, request, adopt::run_with_history),
        Requested::Undo(request) => handle(call, request, maintain::undo),
        Requested::MoveItem(request) => handle(call, request, maintain::move_item),
        Requested::Restore(request) => handle(call, request, maintain::restore),
        Requested::RemoveUnused(request) => handle(call, request, maintain::remove_unused),
        Requested::Resolve(request) => handle(call, request, resolve::run),

        Requested::Inspect(request) => handle(call, request, inspect::run),
        Requested::Status(request) => handle(call, request, status::run),
        Requested::Components(request) => handle(call, request, components::run),
        Requested::Check(request) => handle(call, request, check::run),
        Requested::Outdated(request) => handle(call, request, compare::outdated),
        Requested::Diff(request) => handle(call, request, compare::diff),
        Requested::Log(request) => handle(call, request, status::log),
        Requested::Unused(request) => handle(call, request, status::unused),
        Requested::DiffSummary(request) => handle(call, request, compare::diff_summary),
        Requested::MarkedFiles(request) => handle(call, request, resolve::marked_files),
        Requested::ReadMarkers(request) => handle(call, request, resolve::read_markers),

        Requested::Search(request) => handle(call, request, catalog::search),
        Requested::Item(request) => handle(call, request, catalog::item),
        Requested::Items(request) => handle(call, request, catalog::items),
        Requested::View(request) => handle(call, request, catalog::view),
        Requested::InstallCommand(request) => handle(call, request, catalog::install_command),
        Requested::Conventions(request) => handle(call, request, catalog::conventions),

        Requested::AuthStatus(request) => handle(call, request, auth::status),
        Requested::Login(request) => handle(call, request, auth::login),
        Requested::Logout(request) => handle(call, request, auth::logout),
        Requested::Trust(request) => handle(call, request, auth::trust),

        Requested::ThemeTokens(request) => handle(call, request, theme::tokens),
        Requested::ResolveTheme(request) => handle(call, request, theme::resolve),
        Requested::ValidateTheme(request) => handle(call, request, theme::validate),
        Requested::OverlayTheme(request) => handle(call, request, theme::overlay),
        Requested::SetTheme(request) => handle(call, request, maintain::set_theme),
        Requested::ExportTheme(request) => handle(call, request, theme::export),

        Requested::HubStart(request) => handle(call, request, hub::start),
        Requested::HubStop(request) => handle(call, request, hub::stop),
        Requested::HubStatus(request) => handle(call, request, hub::status),
        Requested::Register(request) => handle(call, request, hub::register),
        Requested::Unregister(request) => handle(call, request, hub::unregister),
        Requested::Stats(request) => handle(call, request, hub::stats),
        Requested::ListProjects(request) => handle(call, request, hub_tools::list_projects),
        Requested::Snapshot(request) => handle(call, request, hub_tools::snapshot),
        Requested::DetectedIssues(request) => handle(call, request, hub_tools::detected_issues),
        Requested::Impact(request) => handle(call, request, hub_tools::impact),
        Requested::FixSuggestions(request) => handle(call, request, hub_tools::fix_suggestions),
        Requested::WatchPerformance(request) => handle(call, request, hub_tools::watch_performance),
        Requested::WatchForIssue(request) => handle(call, request, hub_tools::watch_for_issue),
        Requested::AcknowledgeIssue(request) => handle(call, request, hub_tools::acknowledge_issue),
        Requested::ResolveIssue(request) => handle(call, request, hub_tools::resolve_issue),
        Requested::ReleaseProject(request) => handle(call, request, hub_tools::release_project),
        Requested::Heartbeat(request) => handle(call, request, hub_tools::heartbeat),

        Requested::Build(request) => handle(call, request, publish::build),
        Requested::InitRegistry(request) => handle(call, request, publish::init),
        Requested::AddRegistries(request) => handle(call, request, publish::add),
        Requested::ValidateRegistry(request) => handle(call, request, publish::validate),

        Requested::Setup(request) => handle(call, request, setup::run),
        Requested::Doctor(request) => handle(call, request, doctor::run),

        Requested::DaemonStatus(request) => handle(call, request, daemon::status),
        Requested::DaemonStop(request) => handle(call, request, daemon::stop),
    }
}

fn handle<O, Work>(call: Arc<Call>, request: O, handler: fn(Arc<Call>, O) -> Work) -> Dispatched
where
    O: Operation + 'static,
    Work: Future<Output = Result<O::Output>> + Send + 'static,
{
    let work = handler(call.clone(), request).map(|output| output.map(O::into_outcome));
    let explained = async move {
        match work.await {
            Ok(outcome) => Ok(outcome),
            Err(error) => Err(apps::explain(&call, error).await),
        }
    };
    (O::NAME, explained.boxed())
}

async fn apply(call: Arc<Call>, request: ApplyRequest) -> Result<ChangeResult> {
    change::apply(&call, request.plan_token.trim(), request.options.unwrap_or_default()).await
}
