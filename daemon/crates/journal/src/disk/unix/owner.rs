//! Reading and setting who owns a file.

use std::fs::Metadata;
use std::os::fd::AsFd;
use std::os::unix::fs::{MetadataExt, fchown};

use rustix::process::geteuid;

use crate::disk::{Access, Owner};

const ROOT: u32 = 0;

impl Access {
    pub(crate) fn of(metadata: &Metadata) -> Self {
        let owner = Owner { user: metadata.uid(), group: metadata.gid() };
        Self { mode: metadata.mode() & 0o777, owner: Some(owner) }
    }

    /// The user whose file it is, or will be once this process has written it.
    pub(crate) fn user(self) -> Option<u32> {
        Some(self.owner.map_or(geteuid().as_raw(), |owner| owner.user))
    }
}

impl Owner {
    /// Who gets what is made in `folder`: its owner, if root works in another user's folder.
    pub(super) fn inherited_from(folder: impl AsFd) -> Option<Self> {
        let folder = rustix::fs::fstat(folder).ok()?;
        (geteuid().is_root() && folder.st_uid != ROOT)
            .then_some(Self { user: folder.st_uid, group: folder.st_gid })
    }

    /// Only root can give a file away. Another writer can still keep a group that it belongs to.
    pub(super) fn give(self, file: impl AsFd) {
        let _ = fchown(&file, Some(self.user), Some(self.group))
            .or_else(|_| fchown(&file, None, Some(self.group)));
    }
}
