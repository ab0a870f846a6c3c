//! From what a person or an agent typed to an item or a registry.

use futures_util::future::join_all;
use wensity_base::{Code, Error, Result};

use crate::github::{GitHub, check_ref};
use crate::session::BUILT_IN;
use crate::{Address, SHADCN, Session, check_namespace, is_item_name};

impl Session {
    /// An agent may name only items of configured registries. Where the default registry is a team's own, `a/b/c`
    /// is taken for its item; [`Self::addresses`] asks whether it has one.
    pub fn address(&self, text: &str) -> Result<Address> {
        match self.of_own_default_registry(text) {
            Some(address) => Ok(address),
            None => self.parse(text),
        }
    }

    /// As [`Self::address`], but `a/b/c` is on GitHub unless the default registry has an item of that name.
    pub async fn addresses(&self, texts: &[String]) -> Result<Vec<Address>> {
        let address = async |text: &String| match self.of_own_default_registry(text) {
            Some(own) if self.item(&own).await.is_err_and(|it| it.code == Code::UnknownItem) => {
                Ok(self.parse(text).unwrap_or(own))
            }
            _ => self.address(text),
        };
        join_all(texts.iter().map(address)).await.into_iter().collect()
    }

    fn of_own_default_registry(&self, text: &str) -> Option<Address> {
        let text = text.trim();
        let default = &self.config.default_registry;
        let is_own = check_namespace(default).is_ok() && !BUILT_IN.contains(&default.as_str());
        let is_ambiguous =
            GitHub::of_item(text).is_some() && is_item_name(text) && !text.ends_with(".json");
        (is_own && is_ambiguous).then(|| Address::named(default, text))
    }

    fn parse(&self, text: &str) -> Result<Address> {
        let address = Address::parse(text, &self.config.default_registry, &self.caller.directory)?;
        let address = self.by_namespace_of_repository(&address).unwrap_or(address);
        if !self.may_fetch(&address) {
            return Err(Error::new(Code::InvalidInput, "tools take items of configured registries, never a URL or a path")
                .hint("name an item like `@starter/button`; a person can add a registry to `registries` in `components.json`"));
        }
        Ok(self.with_pinned_ref(self.by_name_if_known(address)))
    }

    pub fn may_fetch(&self, address: &Address) -> bool {
        self.caller.permissions().may_fetch_any_address
            || address.namespace().is_some_and(|namespace| namespace.starts_with('@'))
    }

    /// A URL into a known registry is that registry's item, so that it is installed once.
    pub(crate) fn by_name_if_known(&self, address: Address) -> Address {
        let Address::Url(url) = &address else {
            return self.by_namespace_of_repository(&address).unwrap_or(address);
        };
        let named = self.namespaces().into_iter().find_map(|namespace| {
            let template = self.known_template(&namespace).ok()??;
            let id = format!("{namespace}/{}", template.name_in(url, &self.config.style)?);
            // A name with a slash in it is more likely another style, or another registry on the same host.
            Address::parse(&id, SHADCN, &self.config.directory)
                .ok()
                .filter(|_| id.matches('/').count() == 1)
        });
        named.unwrap_or(address)
    }

    /// The registry that `text` names, as [`Self::index`] takes it. A namespace may lack its `@`.
    pub fn registry(&self, text: &str) -> Result<String> {
        let github = GitHub::parse(text);
        if github.is_none() && !text.contains("://") {
            let namespace = format!("@{}", text.strip_prefix('@').unwrap_or(text));
            return check_namespace(&namespace).map(|()| namespace);
        }
        if !self.caller.permissions().may_fetch_any_address {
            return Err(Error::new(Code::InvalidInput, "tools search configured registries only")
                .hint("name one like `@starter`; a person can add another with `wensity registry add`"));
        }
        match github {
            Some(github) => {
                github.reference.map_or(Ok(()), |it| check_ref(it, Code::InvalidInput))?
            }
            None => drop(Address::parse(text, SHADCN, &self.caller.directory)?),
        }
        Ok(text.to_owned())
    }

    /// The item that the index of `registry` lists as `name`.
    pub fn listed_item(&self, registry: &str, name: &str) -> Result<Address> {
        let directory = &self.caller.directory;
        let address = match GitHub::parse(registry) {
            Some(github) => Some(github.item(name)),
            None if registry.starts_with('@') => Some(Address::named(registry, name)),
            None => self.hold_secrets(&Address::parse(registry, SHADCN, directory)?).sibling(name),
        };
        let address = address.filter(|_| is_item_name(name)).ok_or_else(|| {
            Error::new(
                Code::RegistryInvalid,
                format!("the index lists `{name}`, which cannot be an item's name"),
            )
            .hint("tell the registry's owner")
        })?;
        Ok(self.by_name_if_known(address))
    }
}
