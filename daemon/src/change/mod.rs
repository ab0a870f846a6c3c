//! The one path that every change to a project takes.
//!
//! ```text
//! a command   locate → download → ask ───────► lock → plan ─────────► write → packages
//! a dry run   locate → download → ask → plan → record
//! a token                      look up ──────► lock → download → plan → compare → write → packages
//! ```

mod consent;
mod details;
mod diagnosis;
mod fingerprint;
mod hard_links;
mod packages;
mod records;
mod report;

use std::sync::Arc;

use futures_util::future::BoxFuture;
use wensity_base::{Code, Error, Result};
use wensity_planner::{ChangeKind, Level, Plan};
use wensity_project::Location;
use wensity_proto::v1::change_result::Outcome;
use wensity_proto::v1::{self, ChangeOptions, ChangeResult};

pub(crate) use self::consent::Consent;
pub(crate) use self::details::place;
use self::fingerprint::Fingerprint;
pub(crate) use self::records::Records;
use self::records::{Lookup, Recorded};
pub(crate) use self::report::{adoption_table, command, path_from_project, unified_diff};
use crate::call::{Call, blocking};
use crate::locks::{Held, WhenLocked};
use crate::scope;

/// What a request wants done to a project. It holds no download, so a plan record can keep it.
pub(crate) trait Intent: Send + Sync + 'static {
    fn kind(&self) -> ChangeKind;

    /// Downloads what planning needs.
    fn prepare<'a>(
        &'a self,
        call: &'a Call,
        location: &'a Location,
    ) -> BoxFuture<'a, Result<Planner>>;

    /// What the latest plan found, if this is an adoption.
    fn adoption_table(&self) -> Option<v1::AdoptionTable> {
        None
    }

    /// What the latest plan built, if this is a build.
    fn build_report(&self) -> Option<v1::BuildReport> {
        None
    }

    /// Whether the project's folder may have to be made first.
    fn creates_project(&self) -> bool {
        false
    }
}

/// A command looks at the disk twice: once for all that comes before its plan, and once to make the plan.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Look {
    /// What the call has read already, which is good enough to ask questions about.
    First,
    Fresh,
}

pub(crate) type Planner = Arc<dyn Fn(Look, &Consent) -> Result<Plan> + Send + Sync>;

/// Plans `intent`, and either records the plan or runs it.
pub(crate) async fn perform(
    call: &Call,
    intent: impl Intent,
    location: Location,
    options: Option<ChangeOptions>,
) -> Result<ChangeResult> {
    let options = options.unwrap_or_default();
    let when_locked = WhenLocked::from_wait_flag(options.wait);
    let (planner, consent) = call
        .unless_abandoned(async {
            check_idle(&location, when_locked).await?;
            let planner = scope::asking_for_trust(call, || intent.prepare(call, &location)).await?;
            let planner = hard_links::with_warning(planner, &location);
            let consent = Consent::gather(call, &planner, &options, &location).await?;
            Ok((planner, consent))
        })
        .await?;
    let outcome = if options.dry_run {
        let plan = blocking({
            let consent = consent.clone();
            move || consent.plan(&planner)
        })
        .await?;
        Outcome::Plan(record(call, intent, location, consent, &plan, &options).await?)
    } else {
        let held = lock(call, &intent, &location, when_locked).await?;
        call.progress("Writing files");
        let plan = write(call, &held, move || consent.plan(&planner)).await?;
        let dependencies =
            packages::install(call, &held, &location, &plan.dependencies, &options).await;
        Outcome::Install(report::install(call, &intent, &location, &plan, dependencies).await)
    };
    Ok(ChangeResult { outcome: Some(outcome) })
}

async fn record(
    call: &Call,
    intent: impl Intent,
    location: Location,
    consent: Consent,
    plan: &Plan,
    options: &ChangeOptions,
) -> Result<v1::Plan> {
    let mut reported = report::plan(call, &intent, &location, plan, options).await;
    let outlives_call = call.daemon.socket.is_some() || call.permissions().may_run_private_plans;
    if outlives_call && ensure_checks_pass(plan).is_ok() {
        let fingerprint = Fingerprint::of(plan, &location);
        let recorded = Recorded { intent: Box::new(intent), location, consent, fingerprint };
        let (token, expiry) = call.daemon.records.insert(recorded, call.daemon.clock.now())?;
        reported.plan_token = Some(token);
        reported.expires_at = Some(format!("{expiry:.3}"));
    }
    Ok(reported)
}

/// Runs a recorded plan at most once. Unlike a command, it goes on whenever its client leaves.
pub(crate) async fn apply(
    call: &Call,
    token: &str,
    mut options: ChangeOptions,
) -> Result<ChangeResult> {
    let run = match call.daemon.records.begin(token, call.daemon.clock.now())? {
        Lookup::Ready(run) => run,
        Lookup::Finished(install) => {
            return Ok(ChangeResult {
                outcome: Some(Outcome::Install(v1::Install { replayed: true, ..*install })),
            });
        }
    };
    let recorded = run.recorded.clone();
    let intent = &*recorded.intent;
    let location = &recorded.location;
    options.skip_dependencies |= recorded.consent.skip_dependencies;
    recorded.fingerprint.ensure_same_directory(location)?;
    let when_locked = WhenLocked::from_wait_flag(options.wait);
    if options.dry_run {
        check_idle(location, when_locked).await?;
        let plan = blocking(plan_again(call, recorded.clone()).await?).await?;
        let reported = report::plan(call, intent, location, &plan, &options).await;
        let plan_token = Some(token.to_owned());
        let expires_at = Some(format!("{:.3}", run.expiry));
        return Ok(ChangeResult {
            outcome: Some(Outcome::Plan(v1::Plan { plan_token, expires_at, ..reported })),
        });
    }
    let held = lock(call, intent, location, when_locked).await?;
    let plan = plan_again(call, recorded.clone()).await?;
    call.progress("Writing files");
    let plan = write(call, &held, plan).await?;
    let dependencies = packages::install(call, &held, location, &plan.dependencies, &options).await;
    let install = report::install(call, intent, location, &plan, dependencies).await;
    run.finish(install.clone(), call.daemon.clock.now());
    Ok(ChangeResult { outcome: Some(Outcome::Install(install)) })
}

/// Downloads again, and gives the work that plans again and fails unless the plan is the recorded one.
async fn plan_again(
    call: &Call,
    recorded: Arc<Recorded>,
) -> Result<impl FnOnce() -> Result<Plan> + use<>> {
    let planner = recorded
        .intent
        .prepare(call, &recorded.location)
        .await
        .map_err(fingerprint::stale_if_changed)?;
    let planner = hard_links::with_warning(planner, &recorded.location);
    Ok(move || {
        let plan = recorded.consent.plan(&planner).map_err(fingerprint::stale_if_changed)?;
        recorded.fingerprint.ensure_same_plan(&plan, &recorded.location)?;
        Ok(plan)
    })
}

/// An interrupted write is reported before any download, and before the files that it left are read.
pub(crate) async fn check_idle(location: &Location, when_locked: WhenLocked) -> Result<()> {
    let root = location.root.clone();
    match blocking(move || wensity_journal::check_idle(&root)).await {
        Err(error) if error.code == Code::InstallLocked && when_locked == WhenLocked::Wait => {
            Ok(())
        }
        checked => checked,
    }
}

async fn lock(
    call: &Call,
    intent: &dyn Intent,
    location: &Location,
    when_locked: WhenLocked,
) -> Result<Held> {
    if intent.creates_project() {
        wensity_journal::create_root(&location.root, call.caller.umask)?;
    }
    let held =
        call.daemon.locks.acquire(call, &location.root, intent.kind().name(), when_locked).await?;
    held.with(|lock| lock.interrupted()?.map_or(Ok(()), |write| Err(write.into_error()))).await?;
    Ok(held)
}

async fn write(
    call: &Call,
    held: &Held,
    plan: impl FnOnce() -> Result<Plan> + Send + 'static,
) -> Result<Plan> {
    let umask = call.caller.umask;
    held.with(move |lock| {
        let plan = plan()?;
        ensure_checks_pass(&plan)?;
        lock.apply(&plan.changes, umask)?;
        Ok(plan)
    })
    .await
}

fn ensure_checks_pass(plan: &Plan) -> Result<()> {
    let failed: Vec<_> = plan.checks.iter().filter(|check| check.level == Level::Fail).collect();
    if failed.is_empty() {
        return Ok(());
    }
    let messages: Vec<_> = failed.iter().map(|check| check.message.as_str()).collect();
    let hint = match failed.iter().all(|check| check.id == wensity_planner::Check::UNSAFE) {
        true => {
            "nothing was changed; read it with `--diff`, and pass `--allow-unsafe` if you trust it"
        }
        false => "nothing was changed; `wensity inspect` shows the project as it was read",
    };
    let checks = serde_json::to_value(failed.into_iter().map(report::check).collect::<Vec<_>>());
    Err(Error::new(Code::IncompatibleProject, messages.join("\n"))
        .hint(hint)
        .detail("checks", checks.unwrap_or_default()))
}
