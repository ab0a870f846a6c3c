//! Registries that are read from their sources, with no build: a git repository or a folder.

use std::collections::HashMap;
use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};
use futures_util::future::BoxFuture;
use serde_json::Value;
use wensity_base::{Code, Error, Hash, Result};

use crate::github::{DEFAULT_REF, GitHub, check_ref, split_ref};
use crate::session::BUILT_IN;
use crate::{Address, Download, Item, Session};

pub const GIT_PREFIX: &str = "git+";

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Source {
    /// A repository's address or a folder's path, as it was written. It may hold a password.
    pub address: String,
    /// What a relative path starts from.
    pub directory: Utf8PathBuf,
    pub kind: SourceKind,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum SourceKind {
    Folder,
    /// With a branch, a tag or a commit; `None` for the default branch.
    Git(Option<String>),
}

/// Reading one takes git and a parser of scripts, which this crate has neither of.
pub trait SourceReader: Send + Sync {
    fn read(&self, source: Source) -> BoxFuture<'_, Result<Arc<SourceRegistry>>>;
}

pub struct SourceRegistry {
    /// Where it is, with no secret and no path of this machine's making.
    pub origin: String,
    pub revision: Option<Revision>,
    /// The JSON of its index.
    pub index: Vec<u8>,
    /// By name. A fault in one item does not keep the others from being installed.
    pub items: HashMap<String, Result<SourceItem>>,
}

pub struct SourceItem {
    pub json: Vec<u8>,
    /// The names of the registry's own items that it needs, by how `json` spells them.
    pub siblings: HashMap<String, String>,
}

/// Where in a repository's history an item was read.
#[derive(Debug, Clone, Default)]
pub struct Revision {
    /// As it was asked for; `None` for the default branch.
    pub reference: Option<String>,
    pub commit: String,
    pub is_tag: bool,
    /// The tags of later versions, the latest first.
    pub newer_tags: Vec<String>,
    /// The commit that the tag names today, where that is not the installed one.
    pub moved_to: Option<String>,
}

impl Source {
    /// What an entry of `registries` names, unless that is a URL with `{name}` in it.
    pub fn of_entry(namespace: &str, entry: &Value, directory: &Utf8Path) -> Result<Option<Self>> {
        let Some(text) = entry.as_str().or(entry["url"].as_str()).map(str::trim) else {
            return Ok(None);
        };
        let source = |address: &str, kind| {
            Some(Self { address: address.to_owned(), directory: directory.to_owned(), kind })
        };
        let Some(repository) = text.strip_prefix(GIT_PREFIX) else {
            let is_folder = (text.starts_with('.') || Utf8Path::new(text).has_root())
                && !text.contains("{name}");
            return Ok(source(text, SourceKind::Folder).filter(|_| is_folder));
        };
        if repository.contains('{') || entry.get("headers").or(entry.get("params")).is_some() {
            let message = format!(
                "`{namespace}` is a git repository, so it takes no `{{name}}`, variable, header or parameter"
            );
            return Err(Error::new(Code::ConfigInvalid, message).hint(
                "write it like `\"git+https://host/ui.git#v1\"`; git brings its own credentials",
            ));
        }
        let (address, reference) = split_ref(repository);
        reference.map(|it| check_ref(it, Code::ConfigInvalid)).transpose()?;
        Ok(source(address, SourceKind::at(reference)))
    }

    /// Whether it is on this machine, where reading it again costs little.
    pub fn is_local(&self) -> bool {
        !self.address.contains(':') || self.address.starts_with("file:")
    }

    /// `owner/repo`, if it is a repository on GitHub.
    fn on_github(&self) -> Option<&str> {
        let starts = ["https://github.com/", "ssh://git@github.com/", "git@github.com:"];
        let path = starts.iter().find_map(|start| self.address.strip_prefix(start))?;
        Some(path.trim_end_matches('/').trim_end_matches(".git"))
    }
}

impl SourceKind {
    fn at(reference: Option<&str>) -> Self {
        Self::Git(reference.filter(|it| *it != DEFAULT_REF).map(str::to_owned))
    }
}

impl Session {
    /// Without a reader, a session reaches no source registry.
    #[must_use]
    pub fn with_source_reader(mut self, reader: Arc<dyn SourceReader>) -> Self {
        self.source_reader = Some(reader);
        self
    }

    /// `None` for a registry that serves built items.
    pub fn source(&self, registry: &str) -> Result<Option<Source>> {
        let directory = &self.config.directory;
        if let Some(github) = GitHub::parse(registry) {
            let kind = SourceKind::at(github.reference);
            return Ok(Some(Source { address: github.url(), directory: directory.clone(), kind }));
        }
        match self.config.registries.get(registry).filter(|_| !BUILT_IN.contains(&registry)) {
            Some(entry) => Source::of_entry(registry, entry, directory),
            None => Ok(None),
        }
    }

    pub async fn read_source(&self, source: Source) -> Result<Arc<SourceRegistry>> {
        match &self.source_reader {
            Some(reader) => reader.read(source).await,
            None => {
                Err(Error::new(Code::UnknownRegistry, "this program reads only built registries")
                    .hint("give the session a `SourceReader`"))
            }
        }
    }

    /// An item of a repository that the project has given a namespace is that namespace's, so it is installed once.
    pub(crate) fn by_namespace_of_repository(&self, address: &Address) -> Option<Address> {
        let (github, Address::Named { name, .. }) = (address.github()?, address) else {
            return None;
        };
        let is_it = |namespace: &&String| {
            self.source(namespace).ok().flatten().is_some_and(|source| {
                source.on_github().is_some_and(|it| it.eq_ignore_ascii_case(github.repository))
                    && (github.reference.is_none()
                        || source.kind == SourceKind::at(github.reference))
            })
        };
        let namespace = self.config.registries.keys().find(is_it)?;
        self.pin_of(address).is_none().then(|| Address::named(namespace, name))
    }

    /// `None` if the registry has no item `name`.
    pub(crate) async fn download_from(
        &self,
        source: Source,
        address: &Address,
        name: &str,
    ) -> Result<Option<Download>> {
        let mut registry = self.read_source(source.clone()).await?;
        let mut revision = registry.revision.clone();
        // Whoever owns the repository can move a tag, and an item that was installed by it must stay as it is.
        if let Some(tag) = revision.as_mut().filter(|it| it.is_tag)
            && let Some(pin) = self.pin_of(address).filter(|pin| pin.reference == tag.reference)
            && let Some(installed) = pin.commit.filter(|commit| *commit != tag.commit)
        {
            check_ref(&installed, Code::LockfileInvalid)?;
            let kind = SourceKind::at(Some(&installed));
            registry = self.read_source(Source { kind, ..source.clone() }).await?;
            tag.moved_to = Some(std::mem::replace(&mut tag.commit, installed));
        }
        let Some(item) = registry.items.get(name) else { return Ok(None) };
        let SourceItem { json, siblings } = item.as_ref().map_err(Error::clone)?;
        Ok(Some(Download {
            item: Item::parse(json, &self.id(address))?,
            links: crate::links::of_item(json),
            hash: Hash::of(json),
            origin: registry.origin.clone(),
            revision,
            is_from_loopback: Some(source.is_local()),
            siblings: siblings.clone(),
        }))
    }
}
