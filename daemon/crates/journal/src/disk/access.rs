//! Who may read and write a file. Root often works in another user's project, under `sudo` or in a container,
//! and what it writes there must stay that user's.

use std::fs::Metadata;
use std::os::fd::AsFd;
use std::os::unix::fs::{MetadataExt, fchown};

use serde::{Deserialize, Serialize};

const ROOT: u32 = 0;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Access {
    pub mode: u32,
    /// `None` leaves the file to whoever writes it.
    pub owner: Option<Owner>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Owner {
    pub user: u32,
    pub group: u32,
}

impl Access {
    pub(crate) fn of(metadata: &Metadata) -> Self {
        let owner = Owner { user: metadata.uid(), group: metadata.gid() };
        Self { mode: metadata.mode() & 0o777, owner: Some(owner) }
    }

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

impl Owner {
    /// Who gets what is made in `folder`: its owner, if root works in another user's folder.
    pub(crate) fn inherited_from(folder: impl AsFd) -> Option<Self> {
        let folder = rustix::fs::fstat(folder).ok()?;
        (rustix::process::geteuid().is_root() && folder.st_uid != ROOT)
            .then_some(Self { user: folder.st_uid, group: folder.st_gid })
    }

    /// Only root can give a file away. Another writer can still keep a group that it belongs to.
    pub(crate) fn give(self, file: impl AsFd) {
        let _ = fchown(&file, Some(self.user), Some(self.group))
            .or_else(|_| fchown(&file, None, Some(self.group)));
    }
}
