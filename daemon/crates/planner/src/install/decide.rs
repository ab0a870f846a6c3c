//! What happens to one file of an item. It is decided here alone, from four facts and without reading anything.

use wensity_base::ItemId;

use super::Mode;
use crate::reason::Reason;
use crate::snapshot::LocalState;

/// What the record says of the file's path.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Recorded {
    No,
    /// The user had a file there before, which is no version of the item's.
    AsUsersOwn,
    AsThisItems,
    /// Several items have the path, and the file holds another's version.
    AsAnotherItems,
}

/// The registry's file, beside the version that this item had when it was last installed or updated.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Upstream {
    Unchanged,
    Changed,
    /// The item no longer has the file.
    Gone,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum OnDisk {
    /// The file says what the registry's version says.
    SameAsUpstream,
    /// How the file compares with its base. A file that has none counts as edited.
    Other(LocalState),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Situation {
    pub mode: Mode,
    pub recorded: Recorded,
    pub upstream: Upstream,
    pub on_disk: OnDisk,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Decision {
    /// The registry's version arrives in the file, and only then does it become the base.
    Bring(Arrival),
    /// The file and its base stay, so a later update still brings what the registry changed.
    Leave(Reason),
    Delete,
    /// The record of the file goes, and the user need not be told.
    Forget,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Arrival {
    Create,
    Replace,
    Merge,
    AlreadyThere,
}

#[rustfmt::skip]
pub(super) fn decide(Situation { mode, recorded, upstream, on_disk }: Situation, id: &ItemId) -> Decision {
    use Decision::{Bring, Delete, Forget, Leave};
    use LocalState::{BaseLost, Edited, Missing, NotText, Pristine, Reformatted, WithMarkers};
    use Mode::{Add, Overwrite, Update};
    use OnDisk::{Other, SameAsUpstream};
    use Recorded::{AsAnotherItems, AsThisItems, AsUsersOwn, No};
    use Upstream::{Changed, Gone, Unchanged};

    match (mode, recorded, upstream, on_disk) {
        (_, AsThisItems | AsAnotherItems, Gone, Other(Pristine | Reformatted)) => Delete,
        (_, No | AsUsersOwn, Gone, _) | (_, _, Gone, Other(Missing)) => Forget,
        (_, _, Gone, _) => Leave(Reason::DroppedButEdited(id.clone())),

        (Update, AsThisItems, _, Other(WithMarkers)) => Leave(Reason::HasMarkers),
        (Update, AsThisItems | AsAnotherItems, Unchanged, _) => Leave(Reason::UpToDate),
        (Update, AsThisItems, Changed, Other(Missing)) => Leave(Reason::Deleted(id.clone())),
        (Update, AsAnotherItems, Changed, Other(_)) => Leave(Reason::AnotherItemsVersion),

        (_, _, _, Other(Missing)) => Bring(Arrival::Create),
        (_, _, _, SameAsUpstream) => Bring(Arrival::AlreadyThere),
        (Overwrite, _, _, _) => Bring(Arrival::Replace),

        (Update, AsThisItems, Changed, Other(Pristine)) => Bring(Arrival::Replace),
        (Update, AsThisItems, Changed, Other(Reformatted | Edited)) => Bring(Arrival::Merge),
        (Update, AsThisItems, Changed, Other(NotText)) => Leave(Reason::NotText),
        (Update, AsThisItems, Changed, Other(BaseLost)) => Leave(Reason::BaseLost),

        (Update, AsUsersOwn, Unchanged, _) => Leave(Reason::StillUsersOwn),
        (_, No | AsUsersOwn, _, _) => Leave(Reason::UsersOwn),
        (Add, AsAnotherItems, _, _) => Leave(Reason::AnotherItemsVersion),
        (Add, AsThisItems, _, Other(Pristine | Reformatted)) => Leave(Reason::BehindRegistry),
        (Add, AsThisItems, _, _) => Leave(Reason::Edited),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const MODES: [Mode; 3] = [Mode::Add, Mode::Update, Mode::Overwrite];
    const ON_DISK: [OnDisk; 8] = [
        OnDisk::Other(LocalState::Missing),
        OnDisk::SameAsUpstream,
        OnDisk::Other(LocalState::Pristine),
        OnDisk::Other(LocalState::Reformatted),
        OnDisk::Other(LocalState::Edited),
        OnDisk::Other(LocalState::BaseLost),
        OnDisk::Other(LocalState::WithMarkers),
        OnDisk::Other(LocalState::NotText),
    ];

    /// Each combination of these gives, for each of `ON_DISK`, the decision in the text.
    type Row<'a> = (&'a [Mode], &'a [Recorded], &'a [Upstream], &'a str);

    fn word(decision: &Decision) -> &'static str {
        match decision {
            Decision::Bring(Arrival::Create) => "create",
            Decision::Bring(Arrival::Replace) => "replace",
            Decision::Bring(Arrival::Merge) => "merge",
            Decision::Bring(Arrival::AlreadyThere) => "accept",
            Decision::Leave(reason) if reason.conflict_kind().is_some() => "report",
            Decision::Leave(_) => "leave",
            Decision::Delete => "delete",
            Decision::Forget => "forget",
        }
    }

    #[test]
    #[rustfmt::skip]
    fn every_situation_has_its_row() {
        use Mode::{Add, Overwrite, Update};
        use Recorded::{AsAnotherItems, AsThisItems, AsUsersOwn, No};
        use Upstream::{Changed, Gone, Unchanged};

        let both = [Unchanged, Changed];
        let all = [No, AsUsersOwn, AsThisItems, AsAnotherItems];
        let table: [Row<'_>; 10] = [
            // On disk:                                             missing same   pristine reformatted edited base lost markers not text
            (&[Add],       &all,                           &both,        "create accept report  report  report  report  report  report"),
            (&[Overwrite], &all,                           &both,        "create accept replace replace replace replace replace replace"),
            (&[Update],    &[AsThisItems],                 &[Changed],   "report accept replace merge   merge   report  report  report"),
            (&[Update],    &[AsThisItems],                 &[Unchanged], "leave  leave  leave   leave   leave   leave   report  leave"),
            (&[Update],    &[AsAnotherItems],              &[Changed],   "report accept report  report  report  report  report  report"),
            (&[Update],    &[AsAnotherItems],              &[Unchanged], "leave  leave  leave   leave   leave   leave   leave   leave"),
            (&[Update],    &[No, AsUsersOwn],              &[Changed],   "create accept report  report  report  report  report  report"),
            (&[Update],    &[AsUsersOwn],                  &[Unchanged], "create accept leave   leave   leave   leave   leave   leave"),
            (&MODES,       &[AsThisItems, AsAnotherItems], &[Gone],      "forget report delete  delete  report  report  report  report"),
            (&MODES,       &[No, AsUsersOwn],              &[Gone],      "forget forget forget  forget  forget  forget  forget  forget"),
        ];
        for (modes, records, upstreams, expected) in table {
            for &mode in modes {
                for &recorded in records {
                    for &upstream in upstreams {
                        let id = ItemId::new("@acme/chip");
                        let row = ON_DISK.map(|on_disk| word(&decide(Situation { mode, recorded, upstream, on_disk }, &id)));
                        assert_eq!(row.to_vec(), Vec::from_iter(expected.split_whitespace()), "{mode:?} {recorded:?} {upstream:?}");
                    }
                }
            }
        }
    }
}
