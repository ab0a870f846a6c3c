//! An item that is installed from git stays at its branch, tag or commit, whatever asks for it.

use std::collections::{BTreeSet, HashMap};
use std::sync::{MutexGuard, PoisonError};

use crate::github::{DEFAULT_REF, GitHub, check_ref};
use crate::{Address, Session};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Pin {
    /// `None` for the default branch.
    pub reference: Option<String>,
    /// The installed commit. `None` once the user has asked for `reference` anew.
    pub commit: Option<String>,
}

#[derive(Default)]
pub(crate) struct Pins {
    by_id: HashMap<String, Pin>,
    overruled: BTreeSet<String>,
}

impl Pin {
    /// As it follows a `#`.
    pub fn shown(&self) -> &str {
        self.reference.as_deref().unwrap_or(DEFAULT_REF)
    }
}

impl Session {
    fn pins(&self) -> MutexGuard<'_, Pins> {
        self.pins.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// A ref that git could misread, as from a lockfile that someone has edited, pins nothing.
    pub fn pin(&self, id: &str, pin: Pin) {
        if check_ref(pin.shown(), wensity_base::Code::LockfileInvalid).is_ok() {
            self.pins().by_id.insert(id.to_owned(), pin);
        }
    }

    pub fn pin_of(&self, address: &Address) -> Option<Pin> {
        self.pins().by_id.get(&self.id(address)).cloned()
    }

    /// A warning for each dependency that was asked for at another ref than its installed one.
    pub fn overruled_refs(&self) -> Vec<String> {
        self.pins().overruled.iter().cloned().collect()
    }

    /// An address on GitHub that names no ref means the installed one.
    pub(crate) fn with_pinned_ref(&self, address: Address) -> Address {
        match address.github() {
            Some(GitHub { reference: None, .. }) => self.at_pin(&address).unwrap_or(address),
            _ => address,
        }
    }

    /// What `item` gets when it asks for `need`.
    pub(crate) fn pinned_dependency(&self, item: &Address, need: Address) -> Address {
        let (Some(pinned), Some(pin)) = (self.at_pin(&need), self.pin_of(&need)) else {
            return need;
        };
        if let Some(asked) =
            need.github().and_then(|it| it.reference).filter(|it| *it != pin.shown())
        {
            let id = self.id(&need);
            let warning = format!(
                "{} asks for {id} at `{asked}`, which stays at `{}`; `wensity update {id}#{asked}` moves it",
                self.id(item),
                pin.shown()
            );
            self.pins().overruled.insert(warning);
        }
        pinned
    }

    fn at_pin(&self, address: &Address) -> Option<Address> {
        let (github, Address::Named { name, .. }) = (address.github()?, address) else {
            return None;
        };
        let pin = self.pin_of(address)?;
        Some(GitHub { reference: pin.reference.as_deref(), ..github }.item(name))
    }
}
