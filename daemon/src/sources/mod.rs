//! Reads the registries that have no build: git repositories and folders.

mod commit;
mod git_failure;

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use camino::{Utf8Path, Utf8PathBuf};
use futures_util::FutureExt;
use futures_util::future::{BoxFuture, Shared};
use wensity_base::{Code, Error, Result, limits, paths};
use wensity_git::{Remote, Tree};
use wensity_project::{Draft, Files, Location};
use wensity_publish::{Assembly, Fault, Folder, MANIFEST, Severity, assemble};
use wensity_registry::{Revision, Source, SourceKind, SourceReader, SourceRegistry, check_ref};

use self::commit::CommitFiles;
use crate::call::{Call, blocking};
use crate::error::panicked;
use crate::git::{self, with_git};
use crate::state::unpoisoned;

type Reading = Shared<BoxFuture<'static, Result<Arc<SourceRegistry>>>>;

/// What one call has read. It reads each source once, so all its steps see the same commit.
#[derive(Default)]
pub(crate) struct ReadSources {
    readings: Mutex<HashMap<Source, Reading>>,
    /// The client runs one git at a time, so a second reading would only hold a worker.
    turn: tokio::sync::Mutex<()>,
}

impl SourceReader for Call {
    fn read(&self, source: Source) -> BoxFuture<'_, Result<Arc<SourceRegistry>>> {
        let mut readings = unpoisoned(&self.sources.readings);
        if !readings.contains_key(&source) && readings.len() == limits::SOURCE_REGISTRIES.max {
            return std::future::ready(Err(limits::SOURCE_REGISTRIES.exceeded("this command")))
                .boxed();
        }
        let reading = readings.entry(source.clone()).or_insert_with(|| {
            let call = self.shared();
            // In a task of its own, a reading that nobody waits for any more still takes git's answers off the stream.
            let task = tokio::spawn(async move {
                let read = read(&call, source).await?;
                blocking(move || read.for_install().map(Arc::new)).await
            });
            task.map(|read| read.unwrap_or_else(|_| Err(panicked()))).boxed().shared()
        });
        reading.clone().boxed()
    }
}

pub(crate) struct ReadSource {
    pub assembly: Assembly,
    origin: String,
    revision: Option<Revision>,
}

pub(crate) async fn read(call: &Call, source: Source) -> Result<ReadSource> {
    let _turn = call.sources.turn.lock().await;
    let SourceKind::Git(reference) = source.kind.clone() else {
        let disk = call.disk();
        let home = call.env("HOME").map(str::to_owned);
        return blocking(move || {
            let registry = LocalRegistry::find(
                &disk,
                &paths::join(&source.directory, &source.address),
                home.as_deref(),
            )
            .map_err(|error| error.hint("the folder comes from `registries`"))?;
            Ok(ReadSource {
                assembly: registry.assemble(&disk)?,
                origin: source.address,
                revision: None,
            })
        })
        .await;
    };
    let remote = remote_of(&source)?;
    let origin = if source.is_local() { source.address } else { remote.shown().to_owned() };
    let cache = git::cache(call).ok_or_else(|| {
        Error::new(Code::ConfigInvalid, format!("there is no folder for a copy of `{origin}`"))
            .hint("set `HOME` or `XDG_CACHE_HOME`")
    })?;
    with_git(call, move |git| {
        let explain = |failure| git_failure::explain(failure, &origin, reference.as_deref());
        let tree = Tree::open(git, &cache, &remote, reference.as_deref()).map_err(explain)?;
        if !tree.files.contains_key(MANIFEST) {
            return Err(Error::new(
                Code::RegistryInvalid,
                format!("`{origin}` has no `{MANIFEST}` at its root"),
            )
            .hint("its owner can write one with `wensity registry init`, and must commit it"));
        }
        let assembly = CommitFiles::new(&tree, &|failure| explain(failure.into())).assemble()?;
        let Tree { commit, is_tag, mut newer_tags, .. } = tree;
        newer_tags.retain(|tag| check_ref(tag, Code::RegistryInvalid).is_ok());
        let revision = Revision { reference, commit, is_tag, newer_tags, moved_to: None };
        Ok(ReadSource { assembly, origin, revision: Some(revision) })
    })
    .await
}

pub(crate) fn remote_of(source: &Source) -> Result<Remote> {
    Remote::parse(&source.address, &source.directory).map_err(|why| {
        Error::new(Code::ConfigInvalid, format!("the address after `git+` cannot be used: {why}"))
            .hint("give the HTTPS or SSH address of a git repository, or its path")
    })
}

impl ReadSource {
    fn for_install(self) -> Result<SourceRegistry> {
        let Self { assembly, origin, revision } = self;
        let error = |fault: &Fault| {
            Error::new(Code::RegistryInvalid, format!("`{origin}` is faulty at `{}:{}`: {}", fault.file, fault.line, fault.message))
                .hint("nothing was changed; tell its owner, to whom `wensity registry validate` shows every fault")
        };
        let mut items = HashMap::new();
        for fault in &assembly.faults {
            match &fault.severity {
                Severity::Registry => return Err(error(fault)),
                Severity::Item(name) => {
                    items.entry(name.clone()).or_insert_with(|| Err(error(fault)));
                }
                // The check of every plan names an import that does not resolve.
                Severity::Format | Severity::Install => {}
            }
        }
        items.extend(assembly.items.iter().map(|item| (item.name.clone(), Ok(item.for_install()))));
        Ok(SourceRegistry { index: assembly.index(), origin, revision, items })
    }
}

/// A source registry on this machine.
#[derive(Clone)]
pub(crate) struct LocalRegistry {
    /// The project that it is in, or else its own folder.
    pub location: Location,
    /// What the paths of its files start from.
    pub root: Utf8PathBuf,
    /// From `root`.
    pub manifest: String,
}

impl LocalRegistry {
    /// `path` is that of a `registry.json` or of its folder.
    pub(crate) fn find(files: &dyn Files, path: &Utf8Path, home: Option<&str>) -> Result<Self> {
        let everywhere = Location::at("/".into());
        let draft = Draft::new(files, &everywhere);
        let path = if draft.is_file(path) || path.extension() == Some("json") {
            path.to_owned()
        } else {
            path.join(MANIFEST)
        };
        if !draft.is_file(&path) {
            return Err(Error::new(Code::UnknownRegistry, format!("there is no `{path}`"))
                .hint("`wensity registry init` writes one from a folder of components"));
        }
        let root = draft.real(path.parent().unwrap_or(&path))?;
        let location = match wensity_project::locate(files, &root, home.map(Utf8Path::new)) {
            Err(error) if error.code == Code::ProjectNotFound => Location::at(root.clone()),
            location => location?,
        };
        Ok(Self { location, root, manifest: path.file_name().unwrap_or(MANIFEST).to_owned() })
    }

    pub(crate) fn assemble(&self, files: &dyn Files) -> Result<Assembly> {
        let draft = Draft::new(files, &self.location);
        assemble(&Folder { draft: &draft, root: &self.root, preload: &|_| Ok(()) }, &self.manifest)
    }
}
