//! `wensity registry init` and `wensity registry add`.

use std::sync::Arc;

use camino::Utf8PathBuf;
use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use wensity_base::{Code, Error, Result, paths};
use wensity_planner::{self as planner, ChangeKind, NewRegistry};
use wensity_project::Location;
use wensity_proto::v1::{AddRegistriesRequest, ChangeResult, InitRegistryRequest};
use wensity_publish::Identity;
use wensity_registry::{
    GIT_PREFIX, GitHub, SHADCN, STARTER, Session, Source, SourceKind, WENSITY, check_namespace,
    split_ref, with_ref,
};

use crate::call::Call;
use crate::change::{self, Intent, Planner};
use crate::scope::{self, CallScope, Reader};
use crate::sources;

#[derive(Clone)]
enum Edit {
    Init { folder: Option<Utf8PathBuf>, identity: Identity },
    Add { registries: Vec<NewRegistry>, overwrite: bool },
}

pub(crate) async fn init(call: Arc<Call>, request: InitRegistryRequest) -> Result<ChangeResult> {
    super::ensure_person(&call)?;
    let InitRegistryRequest { options, folder, name, homepage } = request;
    let directory = call.real_directory()?;
    // A repository of nothing but components need not be a package.
    let location = match scope::locate(&call).await {
        Err(error) if error.code == Code::ProjectNotFound && directory.is_dir() => {
            Location::at(directory.clone())
        }
        location => location?,
    };
    let given = |text: Option<String>| text.filter(|text| !text.trim().is_empty());
    let identity = Identity { name: given(name), homepage: given(homepage) };
    let folder = folder.map(|folder| paths::join(&directory, folder));
    change::perform(&call, Edit::Init { folder, identity }, location, options).await
}

pub(crate) async fn add(call: Arc<Call>, request: AddRegistriesRequest) -> Result<ChangeResult> {
    super::ensure_person(&call)?;
    let location = scope::locate(&call).await?;
    let session = CallScope::at(&call, &Reader::at(&call, location.clone())).await?.registries;
    let mut registries = Vec::new();
    for typed in &request.registries {
        registries.push(call.unless_abandoned(new_registry(&call, &session, typed)).await?);
    }
    let edit = Edit::Add { registries, overwrite: request.overwrite };
    change::perform(&call, edit, location, request.options).await
}

/// A repository or a folder is read first, so that a mistyped one is never recorded.
async fn new_registry(call: &Call, session: &Session, typed: &str) -> Result<NewRegistry> {
    let (namespace, address) =
        typed.split_once('=').filter(|_| typed.starts_with('@')).unwrap_or((typed, ""));
    if !namespace.starts_with('@') {
        return Err(Error::new(Code::InvalidInput, "the registry has no name")
            .hint("write it like `@acme=git+https://host/ui.git`"));
    }
    check_namespace(namespace)?;
    if [WENSITY, SHADCN, STARTER].contains(&namespace) {
        return Err(Error::new(Code::InvalidInput, format!("{namespace} is built in"))
            .hint("give yours another name"));
    }
    let address = match address.trim() {
        "" => session.url_in_directory(namespace).await?,
        address => as_recorded(call, session, address)?,
    };
    match Source::of_entry(namespace, &address.as_str().into(), &session.config.directory)? {
        Some(source)
            if source.kind != SourceKind::Folder
                && sources::remote_of(&source)?.has_credentials() =>
        {
            return Err(Error::new(
                Code::InvalidInput,
                "the address holds a password or a token, and would be committed",
            )
            .hint("leave it out; git's credential helper supplies it"));
        }
        Some(source) => drop(session.read_source(source).await?),
        None => wensity_registry::check_template(namespace, &address)?,
    }
    Ok(NewRegistry { namespace: namespace.to_owned(), address })
}

/// `owner/repo` is short for its URL, and a path in the settings starts at the project.
fn as_recorded(call: &Call, session: &Session, typed: &str) -> Result<String> {
    let directory = call.real_directory()?;
    let is_there = directory.join(typed).exists();
    if let Some(github) = GitHub::parse(typed).filter(|_| !is_there) {
        return Ok(with_ref(&format!("{GIT_PREFIX}{}", github.url()), github.reference));
    }
    let prefix = if typed.starts_with(GIT_PREFIX) { GIT_PREFIX } else { "" };
    let (path, reference) = split_ref(&typed[prefix.len()..]);
    if path.contains(':') || path.starts_with(['/', '$']) {
        return Ok(typed.to_owned());
    }
    let path = paths::dotted(&session.config.directory, &paths::join(&directory, path));
    Ok(with_ref(&format!("{prefix}{path}"), reference))
}

impl Intent for Edit {
    fn kind(&self) -> ChangeKind {
        match self {
            Self::Init { .. } => ChangeKind::RegistryInit,
            Self::Add { .. } => ChangeKind::RegistryAdd,
        }
    }

    fn prepare<'a>(
        &'a self,
        call: &'a Call,
        location: &'a Location,
    ) -> BoxFuture<'a, Result<Planner>> {
        let edit = self.clone();
        let planner = Reader::at(call, location.clone()).planner(move |context| match &edit {
            Self::Init { folder, identity } => {
                planner::init_registry(context, folder.as_deref(), identity)
            }
            Self::Add { registries, overwrite } => {
                planner::add_registries(context, registries, *overwrite)
            }
        });
        std::future::ready(Ok(planner)).boxed()
    }
}
