use std::sync::Arc;

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use wensity_base::{Code, Error, Result, paths};
use wensity_planner::{ChangeKind, InitOptions};
use wensity_project::Location;
use wensity_proto::v1::{ChangeResult, InitRequest};
use wensity_registry::{Address, Freshness, STARTER};

use crate::call::Call;
use crate::change::{self, Intent, Planner};
use crate::download;
use crate::scope::{self, CallScope, Reader};

struct Init {
    addresses: Vec<Address>,
    options: InitOptions,
}

pub(super) async fn run(call: Arc<Call>, request: InitRequest) -> Result<ChangeResult> {
    let InitRequest { options, items, registry, template, name, force } = request;
    let unknown = |name: &str| {
        Error::new(Code::InvalidInput, format!("no template `{name}`"))
            .hint("there are `vite` and `next`")
    };
    let template = template
        .map(|name| wensity_registry::template(&name).ok_or_else(|| unknown(&name)))
        .transpose()?;
    let location = match template {
        Some(_) => Location::of(
            &*call.first_look,
            &paths::join(call.directory()?, name.unwrap_or_default()),
        )?,
        None => scope::locate(&call).await?,
    };
    let default_registry = registry.or(template.as_ref().map(|_| STARTER.to_owned()));
    let mut session = CallScope::at(&call, &Reader::at(&call, location.clone())).await?.registries;
    if let Some(namespace) = &default_registry {
        wensity_registry::check_namespace(namespace)?;
        session.config.default_registry.clone_from(namespace);
    }
    let mut addresses =
        items.iter().map(|item| session.address(item)).collect::<Result<Vec<_>>>()?;
    // The template's page shows it.
    addresses.extend(template.as_ref().map(|_| Address::named(STARTER, "button")));
    change::perform(
        &call,
        Init { addresses, options: InitOptions { default_registry, template, force } },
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
            Ok(reader.planner(move |context| wensity_planner::init(context, &sources, &options)))
        }
        .boxed()
    }
}
