//! Who may read and write a file. Root often works in another user's project, under `sudo` or in a container,
//! and what it writes there must stay that user's.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Access {
    pub mode: u32,
    /// `None` leaves the file to whoever writes it, and is all that Windows has.
    pub owner: Option<Owner>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Owner {
    pub user: u32,
    pub group: u32,
}

impl Access {
    /// Whether the file is kept from `reader`, as far as its owner and mode tell.
    pub(crate) fn shuts_out(self, reader: Owner) -> bool {
        let read_bit = match self.owner {
            Some(owner) if owner.user == reader.user => return false,
            Some(owner) if owner.group == reader.group => 0o040,
            _ => 0o004,
        };
        self.mode & read_bit == 0
    }
}
