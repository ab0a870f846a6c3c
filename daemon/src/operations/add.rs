use std::sync::Arc;

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use wensity_base::{Code, Error, Result, limits, paths};
use wensity_planner::{AddOptions, ChangeKind, Sources};
use wensity_project::Location;
use wensity_proto::v1::{AddRequest, ChangeResult};
use wensity_registry::{Address, Entry, Freshness, Item, ItemType, Role, SHADCN, Session};

use crate::call::Call;
use crate::change::{self, Intent, Planner};
use crate::download;
use crate::scope::{self, CallScope, Reader};

/// Item types that `add --all` leaves out: they are alternatives to each other, or only there to be looked at.
const NOT_IN_ALL: [ItemType; 7] = [
    ItemType::Example,
    ItemType::Internal,
    ItemType::Style,
    ItemType::Base,
    ItemType::Theme,
    ItemType::Font,
    ItemType::Page,
];

/// Relative paths are worked out when the plan is made, since its token may be run from anywhere.
struct Add {
    addresses: Vec<Address>,
    /// How many of them were named. The others come from `--all`.
    named: usize,
    kind: Option<String>,
    options: AddOptions,
    warnings: Vec<String>,
}

pub(super) async fn run(call: Arc<Call>, request: AddRequest) -> Result<ChangeResult> {
    let AddRequest { options, items, all, overwrite, path, kind } = request;
    if items.is_empty() && all.is_none() {
        return Err(Error::new(Code::InvalidInput, "no item was named")
            .hint("name at least one, such as `@starter/button`"));
    }
    limits::PLAN_ITEMS.check(items.len(), "this request")?;
    let location = match scope::locate(&call).await {
        Err(error) if error.code == Code::ProjectNotFound && all.is_none() => {
            plain_folder(&call, &items).await.ok_or(error)?
        }
        location => location?,
    };
    let session = CallScope::at(&call, &Reader::at(&call, location.clone())).await?.registries;
    super::catalog::ensure_none_is_own(&session, &items)?;
    let mut addresses = session.addresses(&items).await?;
    let mut warnings = Vec::new();
    if let Some(namespace) = &all {
        let namespace =
            if namespace.is_empty() { &session.config.default_registry } else { namespace };
        let (listed, left_out) =
            scope::asking_for_trust(&call, || everything(&session, namespace, kind.as_deref()))
                .await?;
        addresses.extend(listed);
        warnings.extend(left_out);
    }
    if !overwrite {
        crate::refs::ensure_no_move(&session, &addresses)?;
    }
    let directory = call.real_directory()?;
    let path = path.map(|path| paths::dotted(&location.dir, &paths::join(&directory, path)));
    let add = Add {
        addresses,
        named: items.len(),
        kind: kind.filter(|_| all.is_none()),
        options: AddOptions { overwrite, path },
        warnings,
    };
    super::catalog::suggesting(&call, change::perform(&call, add, location, options)).await
}

/// The caller's folder, which is no project, if the items need none.
async fn plain_folder(call: &Call, items: &[String]) -> Option<Location> {
    let location = Location::at(call.real_directory().ok().filter(|it| it.is_dir())?);
    scope::ensure_allowed(call.permissions(), &location, call.env("HOME")).ok()?;
    let session = CallScope::at(call, &Reader::at(call, location.clone())).await.ok()?.registries;
    let addresses = session.addresses(items).await.ok()?;
    let closure = call.unless_abandoned(session.resolve(&addresses)).await.ok()?;
    let needs_no_project = |item: &Item| {
        wensity_planner::suits_any_project(item)
            && item.dependencies.is_empty()
            && item.dev_dependencies.is_empty()
    };
    closure.iter().all(|it| needs_no_project(&it.download.item)).then_some(location)
}

async fn everything(
    session: &Session,
    namespace: &str,
    kind: Option<&str>,
) -> Result<(Vec<Address>, Option<String>)> {
    if !namespace.contains('/') {
        wensity_registry::check_namespace(namespace)?;
    }
    let registry = session.registry(namespace)?;
    let index = session.index(&registry, Freshness::Cached).await?;
    // The query of an index's URL may hold a secret.
    let namespace = namespace.split('?').next().unwrap_or_default();
    let is_wanted = |entry: &&Entry| match kind {
        Some(kind) => entry.kind() == kind,
        // shadcn's blocks are whole pages, and many share their file names.
        None if namespace == SHADCN => entry.item_type() == ItemType::Ui,
        None => !NOT_IN_ALL.contains(&entry.item_type()),
    };
    let wanted: Vec<&Entry> = index.entries.iter().filter(is_wanted).collect();
    limits::PLAN_ITEMS.check(wanted.len(), namespace)?;
    let has_access = wanted.iter().any(|entry| entry.is_pro())
        && session.authentication(namespace).await.is_ok_and(|login| login.is_accepted());
    let (open, closed): (Vec<&Entry>, Vec<&Entry>) =
        wanted.into_iter().partition(|entry| has_access || !entry.is_pro());
    if open.is_empty() {
        return Err(Error::new(Code::UnknownItem, format!("{namespace} lists no such items"))
            .hint(format!("`wensity list {namespace}` shows what it has")));
    }
    let addresses = open
        .iter()
        .map(|entry| session.listed_item(&registry, &entry.name))
        .collect::<Result<_>>()?;
    Ok((
        addresses,
        (!closed.is_empty()).then(|| {
            format!("{} Pro items were left out; they need `wensity login`, and the hosted Wensity service probably gives them only to its own CLI", closed.len())
        }),
    ))
}

impl Add {
    /// An item that an index lists and its registry lacks does not stop `--all`.
    async fn download(&self, call: &Call, reader: &Reader, session: &Session) -> Result<Sources> {
        let download = async |addresses: &[Address]| {
            download::all(call, reader, session, addresses, self.options.path.clone()).await
        };
        let error = match download(&self.addresses).await {
            Err(error) if !error.invalid_components.is_empty() => error,
            result => return result,
        };
        let is_there =
            |address: &&Address| !error.invalid_components.contains(&session.id(address));
        let rest: Vec<Address> = self.addresses.iter().filter(is_there).cloned().collect();
        if rest.is_empty() || !rest.starts_with(&self.addresses[..self.named]) {
            return Err(error);
        }
        let mut sources = download(&rest).await?;
        let mut lacking = Vec::new();
        for id in &error.invalid_components {
            let name = id.strip_prefix(SHADCN).map(|name| name.trim_start_matches('/'));
            match name.and_then(wensity_registry::successor) {
                Some(successor) => sources
                    .warnings
                    .push(format!("{id} was left out; `{successor}` replaces it in this style")),
                None => lacking.push(id.as_str()),
            }
        }
        if !lacking.is_empty() {
            let lacking = lacking.join(", ");
            sources.warnings.push(format!("the registry lists {lacking}, but does not have it"));
        }
        Ok(sources)
    }
}

impl Intent for Add {
    fn kind(&self) -> ChangeKind {
        ChangeKind::Add
    }

    fn prepare<'a>(
        &'a self,
        call: &'a Call,
        location: &'a Location,
    ) -> BoxFuture<'a, Result<Planner>> {
        async move {
            let reader = Reader::at(call, location.clone());
            let session = CallScope::at(call, &reader).await?.registries;
            let mut sources = self.download(call, &reader, &session).await?;
            let mut requested = sources.items.iter().filter(|item| item.role == Role::Requested);
            if let Some((kind, item)) = self.kind.as_ref().and_then(|kind| {
                Some((kind, requested.find(|item| item.download.item.kind() != kind)?))
            }) {
                let message =
                    format!("{} is a {}, not a {kind}", item.id, item.download.item.kind());
                return Err(Error::new(Code::InvalidInput, message).hint("leave out `--type`"));
            }
            sources.warnings.extend(self.warnings.iter().cloned());
            let options = self.options.clone();
            Ok(reader.planner(move |context| wensity_planner::add(context, &sources, &options)))
        }
        .boxed()
    }
}
