use std::sync::Arc;

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use wensity_base::{Code, Error, Result, paths};
use wensity_planner::{ChangeKind, InitOptions, MONOREPO_APP, MigrateOptions};
use wensity_project::Location;
use wensity_proto::v1::{ChangeResult, InitRequest, MigrateRequest, MigrationKind, StartRequest};
use wensity_registry::{Address, Freshness, STARTER};

use crate::call::Call;
use crate::change::{self, Intent, Planner};
use crate::download;
use crate::scope::{self, CallScope, Reader};

struct Init {
    addresses: Vec<Address>,
    options: InitOptions,
    is_monorepo: bool,
}

pub(super) async fn run(call: Arc<Call>, request: InitRequest) -> Result<ChangeResult> {
    start(call, StartRequest { init: Some(request), ..StartRequest::default() }).await
}

pub(super) async fn start(call: Arc<Call>, request: StartRequest) -> Result<ChangeResult> {
    let StartRequest { init, preset, monorepo: is_monorepo, defaults } = request;
    let InitRequest { options, items, registry, template, name, force } = init.unwrap_or_default();
    let is_new = name.is_some()
        || is_monorepo
        || scope::locate(&call).await.is_err_and(|it| it.code == Code::ProjectNotFound);
    let template = template.or((defaults && is_new).then(|| "next".to_owned()));
    let unknown = |name: &str| {
        Error::new(Code::InvalidInput, format!("no template `{name}`"))
            .hint("choose from vite, next, react-router, start, astro")
    };
    let template = template
        .map(|name| wensity_registry::template(&name).ok_or_else(|| unknown(&name)))
        .transpose()?;
    let is_monorepo = is_monorepo && template.is_some();
    let location = match template {
        Some(_) => {
            let folder = paths::join(call.directory()?, name.unwrap_or_default());
            let location = Location::of(&*call.first_look, &folder)?;
            match is_monorepo {
                true => Location { dir: location.dir.join(MONOREPO_APP), root: location.dir },
                false => location,
            }
        }
        None => scope::locate(&call).await?,
    };
    if preset.is_some() {
        let mut setup = MigrateOptions::default();
        setup.is_first_setup = true;
        setup.template = template;
        setup.is_monorepo = is_monorepo;
        let kind = MigrationKind::Preset.into();
        let request = MigrateRequest { options, kind, preset, ..MigrateRequest::default() };
        return super::migrate::perform(&call, request, setup, items, location).await;
    }
    let default_registry = registry.or(template.as_ref().map(|_| STARTER.to_owned()));
    let mut session = CallScope::at(&call, &Reader::at(&call, location.clone())).await?.registries;
    if let Some(namespace) = &default_registry {
        wensity_registry::check_namespace(namespace)?;
        session.config.default_registry.clone_from(namespace);
    }
    let mut addresses = session.addresses(&items).await?;
    // The template's page shows it.
    addresses.extend(template.as_ref().map(|_| Address::named(STARTER, "button")));
    change::perform(
        &call,
        Init { addresses, options: InitOptions { default_registry, template, force }, is_monorepo },
        location,
        options,
    )
    .await
}

impl Intent for Init {
    fn kind(&self) -> ChangeKind {
        ChangeKind::Init
    }

    fn creates_project(&self) -> bool {
        self.options.template.is_some()
    }

    fn prepare<'a>(
        &'a self,
        call: &'a Call,
        location: &'a Location,
    ) -> BoxFuture<'a, Result<Planner>> {
        async move {
            let reader = Reader::at(call, location.clone());
            let session = CallScope::at(call, &reader).await?.registries;
            // A registry that is not configured is looked up, so that it can be recorded.
            if let Some(namespace) = self
                .options
                .default_registry
                .as_ref()
                .filter(|namespace| !session.namespaces().contains(namespace))
                && let Err(error) = session.index(namespace, Freshness::Cached).await
                && error.code == Code::UnknownRegistry
            {
                return Err(error);
            }
            let sources = download::all(call, &reader, &session, &self.addresses, None).await?;
            let options = self.options.clone();
            let init = if self.is_monorepo {
                wensity_planner::init_monorepo
            } else {
                wensity_planner::init
            };
            Ok(reader.planner(move |context| init(context, &sources, &options)))
        }
        .boxed()
    }
}
