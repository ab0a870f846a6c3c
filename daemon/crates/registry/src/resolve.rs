//! The dependency closure. A dependency is requested as soon as it is known, and once.

use std::collections::{HashMap, HashSet, VecDeque};
use std::sync::Arc;

use futures_util::stream::{FuturesUnordered, StreamExt};
use wensity_base::{Code, Error, Result, limits, suggest};

use crate::http::is_loopback;
use crate::{
    Address, Download, Freshness, SHADCN, STARTER, Session, WENSITY, namespace_for, retired,
    starter,
};

/// The detail of an error that names a file which its registry sent without content.
pub const FILE_WITHOUT_CONTENT: &str = "fileWithoutContent";

/// After these failures a dependency is looked for in the registry of the item that needs it.
const MAY_BE_A_SIBLING: [Code; 2] = [Code::UnknownItem, Code::UnknownRegistry];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Requested,
    Declared,
    /// Another item imports it without declaring it.
    Inferred,
}

#[derive(Debug, Clone)]
pub struct Resolved {
    pub address: Address,
    pub id: String,
    pub role: Role,
    /// The ids of the items that it needs.
    pub needs: Vec<String>,
    pub download: Arc<Download>,
}

impl Resolved {
    /// The registry's name for it, which the item's own `name` need not match.
    pub fn name(&self) -> &str {
        match &self.address {
            Address::Named { name, .. } => name,
            _ => &self.download.item.name,
        }
    }
}

/// Each item that has been asked for, and the first item that needed it.
type Parents = HashMap<Address, Option<Address>>;
/// Each item that has arrived, with what it needs.
type Found = HashMap<Address, (Arc<Download>, Vec<Address>)>;

impl Session {
    /// The requested items in order, then what they need, nearest first. Cycles are legal.
    /// A dependency that shadcn has retired is left out. Every file of the result has its content,
    /// and no address holds a secret.
    pub async fn resolve(&self, requested: &[Address]) -> Result<Vec<Resolved>> {
        let requested: &Vec<Address> =
            &requested.iter().map(|it| self.with_pinned_ref(self.hold_secrets(it))).collect();
        let mut parents = Parents::new();
        let mut running = FuturesUnordered::new();
        let fetch = |address: Address, depth: usize| async move {
            let downloaded = self.item(&address).await.and_then(|download| {
                retired::error(&address)
                    .filter(|_| download.item.is_empty())
                    .map_or(Ok(download), Err)
            });
            (downloaded, address, depth)
        };
        limits::PLAN_ITEMS.check(requested.len(), "this request")?;
        running.extend(
            requested
                .iter()
                .filter(|address| parents.insert((*address).clone(), None).is_none())
                .map(|address| fetch(address.clone(), 0)),
        );
        let mut found = HashMap::new();
        let mut unknown = HashMap::new();
        let mut files = 0;
        let mut lacking: Vec<(Address, Error, usize)> = Vec::new();
        loop {
            let Some((downloaded, address, depth)) = running.next().await else {
                let Some((address, error, depth)) = lacking.pop() else { break };
                let Some(own) = self.redirect(&address, &error, &mut found).await else {
                    // The project may still have its own copy, which the caller can tell.
                    if retired::error(&address).is_some() {
                        found.values_mut().for_each(|(_, needs)| needs.retain(|it| *it != address));
                        continue;
                    }
                    let error = self.explain(error, &address).await;
                    return Err(self.with_chain(error, &address, &parents));
                };
                let parent = parents.remove(&address).flatten();
                let new =
                    own.into_iter().filter(|own| !parents.contains_key(own)).collect::<Vec<_>>();
                parents.extend(new.iter().map(|own| (own.clone(), parent.clone())));
                running.extend(new.into_iter().map(|own| fetch(own, depth)));
                continue;
            };
            let download = match downloaded {
                Ok(download) => download,
                Err(error) if error.code == Code::UnknownItem && depth == 0 => {
                    unknown.insert(address, error);
                    continue;
                }
                Err(error) if depth > 0 && MAY_BE_A_SIBLING.contains(&error.code) => {
                    lacking.push((address, error, depth));
                    continue;
                }
                Err(error) => {
                    return Err(self.with_chain(
                        self.explain(error, &address).await,
                        &address,
                        &parents,
                    ));
                }
            };
            self.ensure_contents(&address, &download)
                .map_err(|error| self.with_chain(error, &address, &parents))?;
            files += download.item.files.len();
            limits::PLAN_FILES.check(files, "this plan")?;
            let needs = self.needs_of(&address, &download)?;
            for need in &needs {
                if !parents.contains_key(need) {
                    parents.insert(need.clone(), Some(address.clone()));
                    limits::DEPENDENCY_DEPTH
                        .check(depth + 1, format_args!("`{}`", self.id(need)))?;
                    limits::PLAN_ITEMS.check(parents.len(), "this plan")?;
                    running.push(fetch(need.clone(), depth + 1));
                }
            }
            found.insert(address, (download, needs));
        }
        self.refuse_unknown(requested, &unknown).await?;
        Ok(self.in_order(requested, found))
    }

    /// A file that is listed without its content would pass for one that the item has dropped.
    fn ensure_contents(&self, address: &Address, download: &Download) -> Result<()> {
        let Some(file) = download.item.files.iter().find(|file| file.content.is_none()) else {
            return Ok(());
        };
        let message = format!("`{}` lists `{}` without its content", self.id(address), file.path);
        Err(Error::new(Code::RegistryInvalid, message)
            .hint("nothing was changed; try again later, or tell the registry's owner")
            .detail(FILE_WITHOUT_CONTENT, file.path.as_str()))
    }

    async fn refuse_unknown(
        &self,
        requested: &[Address],
        unknown: &HashMap<Address, Error>,
    ) -> Result<()> {
        let missing: Vec<&Address> =
            requested.iter().filter(|address| unknown.contains_key(address)).collect();
        if let Some(first) = missing.first() {
            let mut error = self.explain(unknown[first].clone(), first).await;
            error.invalid_components = missing.iter().map(|address| self.id(address)).collect();
            let others = error.invalid_components[1..].join("`, `");
            return Err(if others.is_empty() {
                error
            } else {
                error.hint(format!("also unknown: `{others}`"))
            });
        }
        Ok(())
    }

    /// Some registries name their own items bare, or by a namespace that this project has not given them. Where
    /// `lacking` cannot be had, each item that needs it is pointed at its own registry's. `None` if one of those has
    /// none either.
    async fn redirect(
        &self,
        lacking: &Address,
        error: &Error,
        found: &mut Found,
    ) -> Option<HashSet<Address>> {
        let Address::Named { namespace, name } = lacking else { return None };
        let mut redirected = HashSet::new();
        for (address, (download, needs)) in found {
            for need in needs.iter_mut().filter(|need| *need == lacking) {
                let is_bare = download.item.registry_dependencies.contains(name);
                let is_own = is_bare
                    || (error.code == Code::UnknownRegistry
                        && self.own_namespace(address).await.as_ref() == Some(namespace));
                let own = address.sibling(name).filter(|own| is_own && own != lacking)?;
                self.item(&own).await.ok()?;
                need.clone_from(&own);
                redirected.insert(own);
            }
        }
        Some(redirected)
    }

    /// The namespace that goes with the name in the index of the item's registry.
    async fn own_namespace(&self, address: &Address) -> Option<String> {
        let endpoint = self.locate(&address.sibling("registry")?).await.ok()?;
        let index =
            self.fetch(&endpoint, address.namespace(), limits::INDEX_BYTES, None).await.ok()??;
        let index: serde_json::Value = crate::item::parse_json(&index.body, "", "").ok()?;
        Some(namespace_for(index["name"].as_str()?))
    }

    /// The order of arrival varies, and a plan must not. Of an item that is asked for at two git refs, the nearer counts.
    fn in_order(&self, requested: &[Address], mut found: Found) -> Vec<Resolved> {
        let asked: HashSet<&Address> = requested.iter().collect();
        let mut resolved = Vec::new();
        let mut queue = VecDeque::from(requested.to_vec());
        let mut ids = HashSet::new();
        while let Some(address) = queue.pop_front() {
            let found = found.remove(&address).filter(|_| ids.insert(self.id(&address)));
            let Some((download, needs)) = found else { continue };
            let role = if asked.contains(&address) { Role::Requested } else { Role::Declared };
            resolved.push(Resolved {
                id: self.id(&address),
                needs: needs.iter().map(|need| self.id(need)).collect(),
                address,
                role,
                download,
            });
            queue.extend(needs);
        }
        resolved
    }

    pub fn id(&self, address: &Address) -> String {
        address.id(&self.config.directory)
    }

    fn needs_of(&self, address: &Address, download: &Download) -> Result<Vec<Address>> {
        let invalid = |cause: String| {
            Error::new(Code::RegistryInvalid, format!("`{}` {cause}", self.id(address)))
                .hint("nothing was changed; tell the registry's owner")
        };
        let need = |text: &String| {
            let beside = match address {
                Address::File(path) => path.parent().filter(|folder| folder.join(text).is_file()),
                _ => None,
            };
            let need = Address::parse(text, SHADCN, beside.unwrap_or(&self.config.directory))
                .map_err(|cause| invalid(format!("has a bad dependency: {cause}")))?;
            // As in shadcn, a whole address on GitHub does not take the ref of the item that names it.
            let is_as_written = need.github().is_some() && address.github().is_some();
            let sibling = download.siblings.get(text).filter(|_| !is_as_written);
            let need = sibling.and_then(|name| address.sibling(name)).unwrap_or(need);
            match (&need, download.is_from_loopback) {
                (Address::File(_), Some(_)) => Err(invalid(format!(
                    "is remote, and may not depend on the local file `{text}`"
                ))),
                (Address::Url(url), Some(false)) if is_loopback(url) => {
                    Err(invalid(format!("is remote, and may not depend on `{}`", self.id(&need))))
                }
                _ => {
                    let need = self.hold_own_secrets(&self.by_name_if_known(need));
                    Ok(self.pinned_dependency(address, need))
                }
            }
        };
        download
            .item
            .registry_dependencies
            .iter()
            .filter(|text| !text.trim().is_empty())
            .map(need)
            .collect()
    }

    fn with_chain(&self, mut error: Error, address: &Address, parents: &Parents) -> Error {
        let mut chain: Vec<String> =
            std::iter::successors(Some(address), |link| parents.get(*link)?.as_ref())
                .map(|link| self.id(link))
                .collect();
        if chain.len() == 1 {
            return error;
        }
        chain.reverse();
        error.message = format!("{} (needed through {})", error.message, chain.join(" → "));
        error.detail("chain", chain)
    }

    /// Adds to an item's failure what else the user could have meant. No registry is ever swapped for another.
    pub async fn explain(&self, mut error: Error, address: &Address) -> Error {
        let Address::Named { namespace, name } = address else {
            return if error.hints.is_empty() { error.hint("check the address") } else { error };
        };
        if error.code == Code::UnknownItem {
            if let Some(retired) = retired::error(address) {
                return retired;
            }
            let index = self.index(namespace, Freshness::Cached).await.ok();
            if index.as_ref().is_some_and(|index| index.get(name).is_some()) {
                return error
                    .hint("its index lists it, so the registry is incomplete; tell its owner");
            }
            if index.is_none() && self.config.registries.contains_key(namespace) {
                error = error.hint(format!(
                    "if {namespace} is private, it may need `wensity login {namespace}`"
                ));
            }
            let close = index.map(|index| suggest(name, index.names())).unwrap_or_default();
            let as_typed = |name: String| {
                if *namespace == self.config.default_registry {
                    name
                } else {
                    Address::named(namespace, &name).id_with_ref(&self.config.directory)
                }
            };
            error = error.suggesting(close.into_iter().map(as_typed).collect());
            if error.suggestions.is_empty() {
                error = error.hint(format!("`wensity list {namespace}` shows its items, and `wensity search` finds one by need"));
            }
            if namespace == WENSITY && error.suggestions.is_empty() {
                error = error.hint("it may be a Pro item, which the public feed leaves out; the hosted Wensity service probably gives those only to its own CLI");
            }
        }
        let is_offered = namespace == WENSITY
            && matches!(error.code, Code::NetworkError | Code::UnknownItem)
            && starter::index().get(name).is_some();
        if is_offered {
            error.hint(format!("`{STARTER}/{name}` is built in, and works offline"))
        } else {
            error
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Caller, Client, Config, Registries};

    #[test]
    fn only_an_item_from_this_machine_may_depend_on_it() {
        let caller = Caller { client: Client::Cli, directory: "/app".into(), env: <_>::default() };
        let config = Config {
            directory: "/app".into(),
            default_registry: SHADCN.to_owned(),
            style: "new-york".to_owned(),
            wensity_url: None,
            registries: <_>::default(),
        };
        let session = Registries::default().session(caller, config);
        let text =
            br#"{"name":"a","type":"ui","registryDependencies":["http://localhost/b.json"]}"#;
        let is_allowed = |is_from_loopback| {
            let download = Download { is_from_loopback, ..Download::local(text, "a").unwrap() };
            session.needs_of(&Address::named("@acme", "a"), &download).is_ok()
        };
        assert_eq!([None, Some(true), Some(false)].map(is_allowed), [true, true, false]);
    }
}
