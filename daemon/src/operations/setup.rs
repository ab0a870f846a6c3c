//! A transaction has one root. So a config in the home directory is a change of its own, locked
//! and journaled in the folder that holds it, after any change to the project.

use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};
use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use wensity_base::{Code, Error, Result};
use wensity_planner::{ChangeKind, Homes, Host, HostSetup, Sources};
use wensity_project::{Draft, Location};
use wensity_proto::v1::change_result::Outcome;
use wensity_proto::v1::{ChangeResult, Install, NextSteps, SetupRequest};
use wensity_registry::{Address, STARTER};

use crate::call::{Call, blocking};
use crate::change::{self, Intent, Planner};
use crate::scope::{self, CallScope, Reader};
use crate::{download, hub};

struct ProjectSetup(HostSetup);

struct UserSetup {
    /// With every symlink followed, since dotfiles are often links.
    file: Utf8PathBuf,
    options: HostSetup,
}

pub(super) async fn run(call: Arc<Call>, request: SetupRequest) -> Result<ChangeResult> {
    let SetupRequest { options: flags, agent, project_id, devtools, force } = request;
    if !call.permissions().may_configure_agents {
        return Err(Error::new(Code::InvalidInput, "only a person can change an agent's config")
            .hint("run it in a terminal"));
    }
    let host = Host::named(&agent)?;
    let needs_project = devtools || !host.is_configured_per_user();
    let location = match scope::locate(&call).await {
        Err(_) if !needs_project => Location::at(call.directory()?.to_owned()),
        located => located?,
    };
    let devtools = match devtools {
        true => Some(choose_id(&call, &location, project_id).await?),
        false => None,
    };
    let mut options = HostSetup::new(host, homes(&call)?, shim()?);
    options.search_path = call.env("PATH").unwrap_or_default().to_owned();
    options.hub_port = devtools.as_ref().and_then(|_| hub::unusual_port(&call));
    options.devtools = devtools;
    options.force = force;
    let user = match host.is_configured_per_user() {
        true => Some(UserSetup::checked(&call, &location, &options).await?),
        false => None,
    };
    let mut outcome = None;
    if needs_project {
        outcome = change::perform(&call, ProjectSetup(options.clone()), location.clone(), flags)
            .await?
            .outcome;
    }
    if let Some((intent, place)) = user {
        outcome = join(outcome, change::perform(&call, intent, place, flags).await?.outcome);
    }
    match &mut outcome {
        // A token would run one transaction, and would not register the project.
        Some(Outcome::Plan(plan)) if options.devtools.is_some() => {
            (plan.plan_token, plan.expires_at) = (None, None)
        }
        Some(Outcome::Install(install)) => conclude(&call, install, &location, &options).await?,
        _ => {}
    }
    Ok(ChangeResult { outcome })
}

pub(super) fn homes(call: &Call) -> Result<Homes> {
    let directory = call.directory()?;
    let folder = |name| call.env(name).map(|path| wensity_base::paths::join(directory, path));
    Ok(Homes { user: folder("HOME"), codex: folder("CODEX_HOME") })
}

pub(super) fn watch_request(id: &str) -> String {
    format!(
        "Call watch_for_issue with project_id {id:?}, fix what arrives, call resolve_issue, and watch again."
    )
}

fn shim() -> Result<Utf8PathBuf> {
    let path = wensity_proto::runtime::sibling_executable("wensity-mcp").ok();
    path.filter(|path| path.is_file()).and_then(|path| path.try_into().ok()).ok_or_else(|| {
        Error::new(Code::Internal, "there is no `wensity-mcp` beside `wensityd`")
            .hint("install wensity again; its three programs belong in one folder")
    })
}

async fn choose_id(call: &Call, location: &Location, given: Option<String>) -> Result<String> {
    let roots = hub::roots(call)?;
    Reader::at(call, location.clone())
        .read(move |context| {
            let dir = &context.location.dir;
            let manifest = Draft::new(context.files, context.location)
                .json(&dir.join("package.json"))?
                .unwrap_or_default();
            let registered =
                roots.read()?.into_iter().find(|(_, root)| root == dir).map(|(id, _)| id);
            let named =
                manifest["name"].as_str().filter(|name| !name.is_empty()).or(dir.file_name());
            let id = given.or(registered).or(named.map(str::to_owned)).unwrap_or_default();
            wensity_hub::Roots::check_id(&id).map(|()| id)
        })
        .await
}

fn join(first: Option<Outcome>, second: Option<Outcome>) -> Option<Outcome> {
    match (first, second) {
        (Some(Outcome::Plan(mut plan)), Some(Outcome::Plan(more))) => {
            plan.files.extend(more.files);
            plan.conflicts.extend(more.conflicts);
            plan.warnings.extend(more.warnings);
            Some(Outcome::Plan(plan))
        }
        (Some(Outcome::Install(mut install)), Some(Outcome::Install(more))) => {
            install
                .file_transaction
                .get_or_insert_default()
                .files
                .extend(more.file_transaction.unwrap_or_default().files);
            install.conflicts.extend(more.conflicts);
            install.warnings.extend(more.warnings);
            Some(Outcome::Install(install))
        }
        (first, second) => first.or(second),
    }
}

/// Registers the project, and says what is left for a person to do.
async fn conclude(
    call: &Call,
    install: &mut Install,
    location: &Location,
    options: &HostSetup,
) -> Result<()> {
    let next = install.next_steps.get_or_insert_with(NextSteps::default);
    let restart =
        format!("Restart {}, and approve the `wensity` server if it asks.", options.host.title());
    let Some(id) = options.devtools.clone() else {
        next.usage = format!("{restart}\n`wensity doctor` checks the setup.");
        return Ok(());
    };
    let is_plain = id.chars().all(|it| it.is_alphanumeric() || "@/-_. ".contains(it));
    let value = if is_plain {
        format!("\"{id}\"")
    } else {
        format!("{{{}}}", serde_json::Value::from(id.as_str()))
    };
    let url = options
        .hub_port
        .map(|port| format!(" hubUrl=\"http://127.0.0.1:{port}\""))
        .unwrap_or_default();
    next.usage = format!(
        "1. Mount the widget once, near the root of your app:\n     import {{ Devtools }} from \"{}\"\n     <Devtools projectId={value}{url} />\n\
         2. Run `wensity hub start`, and open the app.\n3. {restart}\n4. Ask it: {}",
        next.import_path,
        watch_request(&id),
    );
    let roots = hub::roots(call)?;
    let dir = location.dir.clone();
    let name = id.clone();
    if let Some(previous) = blocking(move || roots.register(&name, &dir)).await? {
        install.warnings.push(format!(
            "the id `{id}` stood for `{previous}` until now; `--project` gives each project its own"
        ));
    }
    Ok(())
}

impl UserSetup {
    /// Fails if the file cannot be edited, so that the project is not set up for nothing.
    async fn checked(
        call: &Call,
        project: &Location,
        options: &HostSetup,
    ) -> Result<(Self, Location)> {
        let options = options.clone();
        Reader::at(call, project.clone())
            .read(move |context| {
                let draft = Draft::new(context.files, context.location);
                let file = draft.real(&options.host.config_file(&draft, &options.homes)?)?;
                options.host.entry(&draft, &file)?;
                let root = file.parent().unwrap_or(Utf8Path::new("/")).to_owned();
                Ok((Self { file, options }, Location { root, dir: context.location.dir.clone() }))
            })
            .await
    }
}

impl Intent for UserSetup {
    fn kind(&self) -> ChangeKind {
        ChangeKind::Setup
    }

    fn creates_project(&self) -> bool {
        true
    }

    fn prepare<'a>(
        &'a self,
        call: &'a Call,
        location: &'a Location,
    ) -> BoxFuture<'a, Result<Planner>> {
        let file = self.file.clone();
        let options = self.options.clone();
        let planner = Reader::at(call, location.clone())
            .planner(move |context| options.plan_at_home(context, &file));
        std::future::ready(Ok(planner)).boxed()
    }
}

impl Intent for ProjectSetup {
    fn kind(&self) -> ChangeKind {
        ChangeKind::Setup
    }

    fn prepare<'a>(
        &'a self,
        call: &'a Call,
        location: &'a Location,
    ) -> BoxFuture<'a, Result<Planner>> {
        async move {
            let reader = Reader::at(call, location.clone());
            let options = self.0.clone();
            let mut sources = Sources::default();
            if options.devtools.is_some() {
                let session = CallScope::at(call, &reader).await?.registries;
                sources = download::all(
                    call,
                    &reader,
                    &session,
                    &[Address::named(STARTER, "devtools")],
                    None,
                )
                .await?;
            }
            Ok(reader.planner(move |context| options.plan_in_project(context, &sources)))
        }
        .boxed()
    }
}
