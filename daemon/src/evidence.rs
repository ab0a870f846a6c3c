//! Asks git what `adopt` cannot download: each registry's earlier versions, and the project's.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use camino::Utf8PathBuf;
use wensity_base::{Code, Error, RelPath, Result};
use wensity_git::{Checkout, Failure, History, Remote, Wanted, name_of, published_history};
use wensity_planner::{Evidence, PublishedFile, Sources};
use wensity_registry::{Resolved, SHADCN, STARTER, Session};

use crate::call::Call;
use crate::git::{self, with_git};
use crate::scope::Reader;

const ADDRESS_HINT: &str = "give the HTTPS or SSH address of a git repository, or its path";

/// Where to look.
#[derive(Default)]
pub(crate) struct Search {
    pub histories: Histories,
    /// `--base`
    pub base: Option<String>,
}

#[derive(Default)]
pub(crate) enum Histories {
    #[default]
    None,
    Configured,
    /// `--history`. The registries that it is not the repository of keep their own.
    Given(Remote),
}

type ItemsByRegistry<'a> = BTreeMap<&'a str, Vec<&'a Resolved>>;

impl Histories {
    /// From `--history` and `--no-history`.
    pub(crate) fn chosen(call: &Call, address: Option<&str>, is_off: bool) -> Result<Self> {
        match address {
            _ if is_off => Ok(Self::None),
            Some(address) => Self::given(call, address),
            None => Ok(Self::Configured),
        }
    }

    fn given(call: &Call, address: &str) -> Result<Self> {
        let refused = |why| {
            Error::new(Code::InvalidInput, format!("`--history` cannot be used: {why}"))
                .hint(ADDRESS_HINT)
        };
        if !call.permissions().may_fetch_any_address {
            return Err(refused("tools take the history of configured registries only"));
        }
        Remote::parse(address, &call.real_directory()?).map(Self::Given).map_err(refused)
    }
}

/// A history that cannot be had adds a warning to `sources`.
pub(crate) async fn gather(
    call: &Call,
    reader: &Reader,
    session: &Session,
    search: &Search,
    sources: &mut Sources,
) -> Result<Evidence> {
    let mut gathered = Gathered::default();
    let untracked = reader.read(wensity_planner::untracked).await?;
    let root = reader.location.root.clone();
    if let Some(revision) = &search.base {
        let files = [untracked.files.as_slice(), &untracked.adopted].concat();
        let texts = files_at(call, root.clone(), revision.clone(), files).await?;
        gathered.evidence.given_base = Some((revision.clone(), texts));
    }
    if matches!(search.histories, Histories::None) || untracked.files.is_empty() {
        return Ok(gathered.evidence);
    }

    let mut registries = by_registry(&sources.items);
    if let (Histories::Given(remote), false) = (&search.histories, registries.is_empty()) {
        let history = read(call, remote, registries.values().flatten().copied()).await?;
        let owner = owner(&registries, history.as_ref().ok());
        registries.remove(owner);
        gathered.add(owner, remote, history);
    }
    for (namespace, items) in registries {
        if let Some(remote) = configured(session, namespace)? {
            gathered.add(namespace, &remote, read(call, &remote, items).await?);
        }
    }

    let Gathered { mut evidence, warnings } = gathered;
    sources.warnings.extend(warnings);
    // The user's revisions only choose among published versions.
    if !evidence.published.is_empty() {
        // A project need not be in git, nor have a commit yet.
        evidence.revisions = with_git(call, move |git| {
            Ok(Checkout::new(git, &root).revisions(&untracked.files).unwrap_or_default())
        })
        .await?;
    }
    Ok(evidence)
}

#[derive(Default)]
struct Gathered {
    evidence: Evidence,
    warnings: Vec<String>,
}

impl Gathered {
    fn add(&mut self, namespace: &str, remote: &Remote, history: Result<History, Failure>) {
        let (history, failure) = match history {
            Ok(history) => {
                let failure = history.fetch_failure.clone().filter(|_| history.is_incomplete);
                (history, failure)
            }
            Err(failure) => (History::default(), Some(failure)),
        };
        let address = remote.shown();
        if let Some(failure) = failure {
            let remedy = match failure {
                Failure::NotInstalled => "install git and run `wensity adopt` again",
                _ => {
                    "run `wensity adopt` again when it can be reached, or name a copy with `--history`"
                }
            };
            self.warnings.push(format!(
                "fixes from before today will not arrive for files of unknown version, since the history of {namespace} was not fetched from {address} ({failure}); {remedy}"
            ));
            self.evidence.unreachable.insert(namespace.to_owned());
        } else if let Some(failure) = &history.fetch_failure {
            self.warnings.push(format!(
                "an earlier copy of the history of {namespace} was used, since {address} cannot be reached ({failure})"
            ));
        }
        if !history.versions.is_empty() {
            let files = history.versions.into_iter().map(|(name, versions)| {
                let versions = versions.into_iter().map(|it| PublishedFile::new(it.date, it.text));
                (name, versions.collect())
            });
            self.evidence.published.insert(namespace.to_owned(), files.collect());
        }
    }
}

fn by_registry(items: &[Resolved]) -> ItemsByRegistry<'_> {
    let mut registries = ItemsByRegistry::new();
    for item in items {
        if let Some(namespace) = item.address.namespace().filter(|it| *it != STARTER) {
            registries.entry(namespace).or_default().push(item);
        }
    }
    registries
}

fn configured(session: &Session, namespace: &str) -> Result<Option<Remote>> {
    let Some(address) = session.history(namespace)? else { return Ok(None) };
    Remote::parse(&address, &session.config.directory).map(Some).map_err(|why| {
        let message = format!("`history` of `{namespace}` in `registries` cannot be used: {why}");
        Error::new(Code::ConfigInvalid, message).hint(ADDRESS_HINT)
    })
}

/// The registry whose repository `--history` names. Two may have a `button`, and neither's may become the base of
/// the other's, so it is the one with the most of today's files in that history.
fn owner<'a>(registries: &ItemsByRegistry<'a>, history: Option<&History>) -> &'a str {
    let likelihood = |(namespace, items): &(&&str, &Vec<&Resolved>)| {
        let mut exact = 0;
        let mut namesakes = 0;
        for file in items.iter().flat_map(|item| &item.download.item.files) {
            if let Some(versions) = history.and_then(|it| it.versions.get(name_of(&file.path))) {
                let is_today = |text: &str| Some(text) == file.content.as_deref();
                exact += usize::from(versions.iter().any(|version| is_today(&version.text)));
                namesakes += 1;
            }
        }
        (exact, namesakes, **namespace == SHADCN)
    };
    registries.iter().max_by_key(likelihood).map_or(SHADCN, |(namespace, _)| namespace)
}

async fn read(
    call: &Call,
    remote: &Remote,
    items: impl IntoIterator<Item = &Resolved>,
) -> Result<Result<History, Failure>> {
    let mut wanted = Wanted::default();
    for item in items {
        item.download.item.files.iter().for_each(|file| wanted.add_file(item.name(), &file.path));
    }
    let Some(cache) = git::cache(call) else {
        return Ok(Err(Failure::Failed("neither `XDG_CACHE_HOME` nor `HOME` is set".to_owned())));
    };
    let remote = remote.clone();
    with_git(call, move |git| Ok(published_history(git, &cache, &remote, &wanted))).await
}

async fn files_at(
    call: &Call,
    root: Utf8PathBuf,
    revision: String,
    files: Vec<RelPath>,
) -> Result<HashMap<RelPath, Arc<str>>> {
    with_git(call, move |git| {
        Checkout::new(git, &root).files_at(&revision, &files).map_err(|failure| {
            Error::new(Code::InvalidInput, format!("`--base {revision}` cannot be read: {failure}"))
                .hint("name a commit, a branch or a tag of this project's git repository")
        })
    })
    .await
}
