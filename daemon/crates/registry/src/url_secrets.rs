//! The secrets that URLs carry in their queries. A call holds them apart from its addresses, which become ids, and
//! puts them back only into requests.

use std::collections::HashMap;
use std::sync::{MutexGuard, PoisonError};

use url::{Origin, Url};

use crate::query::{self, Parameter, Secrecy};
use crate::{Address, Session};

#[derive(Default)]
pub(crate) struct UrlSecrets {
    /// Each URL that has secrets, as it was written, by its public form. A signed URL works only as it is.
    written: HashMap<Url, Url>,
    /// What a person typed goes with every item of that origin.
    by_origin: HashMap<Origin, Vec<Parameter>>,
}

impl Session {
    fn url_secrets(&self) -> MutexGuard<'_, UrlSecrets> {
        self.url_secrets.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The address that the caller typed, without its secrets. For the rest of this call they are sent with every item
    /// of its origin, and to no other origin.
    pub fn hold_secrets(&self, address: &Address) -> Address {
        if let Address::Url(url) = address
            && self.caller.permissions().may_fetch_any_address
        {
            let secrets: Vec<Parameter> = query::secrets(url).collect();
            if !secrets.is_empty() {
                self.url_secrets().by_origin.entry(url.origin()).or_insert(secrets);
            }
        }
        self.hold_own_secrets(address)
    }

    /// As `hold_secrets`, for a dependency's address, whose secrets go with that item alone.
    pub(crate) fn hold_own_secrets(&self, address: &Address) -> Address {
        let Address::Url(url) = address else { return address.clone() };
        let public = query::public(url);
        if query::secrets(url).next().is_some() {
            self.url_secrets().written.entry(public.clone()).or_insert_with(|| url.clone());
        }
        Address::Url(public)
    }

    /// What to request for an item's URL.
    pub(crate) fn with_secrets(&self, url: &Url) -> Url {
        if query::secrets(url).next().is_some() {
            return url.clone();
        }
        let held = self.url_secrets();
        if let Some(written) = held.written.get(url) {
            return written.clone();
        }
        let mut url = url.clone();
        if let Some(secrets) = held.by_origin.get(&url.origin()) {
            query::append(&mut url, secrets);
        }
        url
    }
}

impl Address {
    /// Names each parameter that the id leaves out only for the look of its value, since it may choose the item.
    pub fn unrecorded_parameters(&self) -> Vec<String> {
        let Self::Url(url) = self else { return Vec::new() };
        let doubtful = query::secrets(url).filter(|it| it.secrecy == Secrecy::ByValue);
        doubtful.map(|parameter| parameter.name).collect()
    }
}
