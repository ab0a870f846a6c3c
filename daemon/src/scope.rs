//! What a call works on: its project, if it has one, and the registries as that project sets them up.

use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};
use wensity_base::{ChangeSet, Code, Error, Permissions, Result};
use wensity_planner::{Context, Plan};
use wensity_project::{Draft, Files, Location, Overlay, Project, Setting};
use wensity_proto::v1::Question;
use wensity_registry::{Caller, Client, Config, Session, WENSITY};

use crate::call::{Call, blocking};
use crate::change::{Consent, Look, Planner};
use crate::{apps, refs};

pub(crate) struct CallScope {
    /// `None` outside any project, where the catalogue and logging in still work.
    pub reader: Option<Reader>,
    pub project: Option<Project>,
    pub registries: Session,
}

/// Reads one project.
#[derive(Clone)]
pub(crate) struct Reader {
    pub location: Location,
    first_look: Arc<dyn Files>,
    disk: Arc<dyn Files>,
    user_agent: Option<String>,
    client: Client,
    now: String,
}

pub(crate) async fn locate(call: &Call) -> Result<Location> {
    let disk = call.first_look.clone();
    let start = call.directory()?.to_owned();
    let home = call.env("HOME").map(str::to_owned);
    let permissions = call.permissions();
    blocking(move || {
        let location = wensity_project::locate(&*disk, &start, home.as_deref().map(Utf8Path::new))?;
        ensure_allowed(permissions, &location, home.as_deref())?;
        if permissions.may_work_at_bare_root {
            Ok(location)
        } else {
            apps::only_app_or(&*disk, location)
        }
    })
    .await
}

pub(crate) fn ensure_allowed(
    permissions: Permissions,
    location: &Location,
    home: Option<&str>,
) -> Result<()> {
    let is_home = |home| wensity_project::canonical(Utf8Path::new(home)) == location.dir;
    if !permissions.may_work_in_home
        && (location.dir.parent().is_none() || home.is_some_and(is_home))
    {
        let message = "neither `/` nor the home directory is taken for a project";
        return Err(Error::new(Code::ProjectNotFound, message).hint("pass `projectPath`"));
    }
    Ok(())
}

impl Reader {
    pub(crate) fn at(call: &Call, location: Location) -> Self {
        let user_agent = call.env("npm_config_user_agent").map(str::to_owned);
        let now = format!("{:.0}", call.daemon.clock.now());
        Self {
            location,
            first_look: call.first_look.clone(),
            disk: Arc::new(call.disk()),
            user_agent,
            client: call.client(),
            now,
        }
    }

    pub(crate) async fn of(call: &Call) -> Result<Self> {
        Ok(Self::at(call, locate(call).await?))
    }

    /// The same reader, with `files` in place of the disk.
    pub(crate) fn over(self, files: impl Files + 'static) -> Self {
        let files = Arc::new(files);
        Self { first_look: files.clone(), disk: files, ..self }
    }

    /// What [`Self::read`] reads.
    pub(crate) fn files(&self) -> Arc<dyn Files> {
        self.first_look.clone()
    }

    /// The project as it will be once `changes` are written.
    pub(crate) fn after(&self, changes: &ChangeSet) -> Self {
        self.clone().over(Overlay::new(self.first_look.clone(), &self.location.root, changes))
    }

    /// Runs `work` on a worker.
    pub(crate) async fn read<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Context<'_>) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let reader = self.clone();
        blocking(move || work(&reader.context(Look::First, &Consent::default()))).await
    }

    pub(crate) fn planner(
        &self,
        plan: impl Fn(&Context<'_>) -> Result<Plan> + Send + Sync + 'static,
    ) -> Planner {
        let reader = self.clone();
        Arc::new(move |look, consent| plan(&reader.context(look, consent)))
    }

    fn context(&self, look: Look, consent: &Consent) -> Context<'_> {
        Context {
            files: match look {
                Look::First => &*self.first_look,
                Look::Fresh => &*self.disk,
            },
            location: &self.location,
            user_agent: self.user_agent.as_deref(),
            is_agent: self.client == Client::Mcp,
            now: self.now.clone(),
            allow_unsafe: consent.allow_unsafe,
            skip_dependencies: consent.skip_dependencies,
            overwrites: consent.overwrite_paths(),
        }
    }
}

impl CallScope {
    /// The scope has the caller's project, if there is one. At a workspace's root that may be its one app.
    pub(crate) async fn of(call: &Call) -> Result<Self> {
        match locate(call).await {
            Ok(location) => {
                let disk = call.first_look.clone();
                let location = blocking(move || apps::only_app_or(&*disk, location)).await?;
                Self::at(call, &Reader::at(call, location)).await
            }
            Err(error) if error.code == Code::ProjectNotFound && call.directory()?.is_dir() => {
                Ok(Self { reader: None, project: None, registries: session(call, None)? })
            }
            Err(error) => Err(error),
        }
    }

    pub(crate) async fn at(call: &Call, reader: &Reader) -> Result<Self> {
        let (project, from_git) = reader
            .read(|context| {
                let draft = Draft::new(context.files, context.location);
                Ok((Project::read(&draft, &context.location.dir)?, refs::items_from_git(context)))
            })
            .await?;
        let registries = session(call, Some(&project))?;
        refs::pin_installed(&registries, from_git);
        Ok(Self { reader: Some(reader.clone()), registries, project: Some(project) })
    }

    /// The registries that are searched: `@shadcn` only where there is a `components.json`.
    pub(crate) fn searched_registries(&self) -> Vec<String> {
        let has_shadcn = self.project.as_ref().is_some_and(|project| {
            project.shadcn.is_some() || project.default_registry() == wensity_registry::SHADCN
        });
        self.registries
            .namespaces()
            .into_iter()
            .filter(|namespace| has_shadcn || namespace != wensity_registry::SHADCN)
            .collect()
    }
}

fn session(call: &Call, project: Option<&Project>) -> Result<Session> {
    let directory = call.real_directory()?;
    let config = Config {
        directory: project.map_or_else(|| directory.clone(), |project| project.package.dir.clone()),
        default_registry: project.map_or(WENSITY, Project::default_registry).to_owned(),
        style: project.map_or("new-york-v4", Project::style).to_owned(),
        wensity_url: project
            .and_then(|project| project.wensity.as_ref()?.get(Setting::WensityRegistry))
            .map(str::to_owned),
        registries: project.map(Project::registries).unwrap_or_default(),
    };
    Ok(call
        .daemon
        .registries
        .session(caller(call, directory), config)
        .with_source_reader(call.shared()))
}

pub(crate) fn caller(call: &Call, directory: Utf8PathBuf) -> Caller {
    Caller { client: call.client(), directory, env: call.caller.env.clone() }
}

/// Runs `work`, and again each time a person grants what a registry's settings ask for.
pub(crate) async fn asking_for_trust<T, Work: Future<Output = Result<T>>>(
    call: &Call,
    work: impl Fn() -> Work,
) -> Result<T> {
    loop {
        let error = match work().await {
            Err(error) if error.code == Code::TrustRequired && call.can_ask() => error,
            result => return result,
        };
        let choices = ["No", "Yes, and remember it"].map(str::to_owned).into();
        if call
            .ask(Question {
                text: "Send it?".to_owned(),
                details: vec![error.message.clone()],
                choices,
                diff: None,
            })
            .await?
            != 1
        {
            return Err(error);
        }
        CallScope::of(call)
            .await?
            .registries
            .trust(error.details["registry"].as_str().unwrap_or_default())
            .await?;
    }
}
