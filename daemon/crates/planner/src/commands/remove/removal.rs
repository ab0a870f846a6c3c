//! What goes when some items do.

use std::collections::{BTreeMap, BTreeSet};

use wensity_base::{Hash, ItemId, RelPath};
use wensity_project::record::{ItemRecord, Items};
use wensity_source::css::RecordedPiece;

use crate::install::unshared_pieces;
use crate::snapshot::Snapshot;

pub(super) struct Removal {
    pub items: BTreeSet<ItemId>,
    /// The files that wensity made or adopted and that only these items have, with their bases.
    pub files: BTreeMap<RelPath, Hash>,
    /// By stylesheet, the CSS that only these items have.
    pub css: BTreeMap<RelPath, Vec<RecordedPiece>>,
}

impl Removal {
    /// Of the `asked` and the `unused` items with the dependencies that only they need, apart from the `held` ones.
    pub(super) fn of(
        snapshot: &Snapshot<'_>,
        asked: &BTreeSet<ItemId>,
        unused: &BTreeSet<ItemId>,
        held: &BTreeSet<ItemId>,
    ) -> Self {
        let installed = snapshot.items();
        let below = with_dependencies(installed, asked.union(unused), &BTreeSet::new());
        let is_wanted = |(id, item): &(&ItemId, &ItemRecord)| {
            (item.requested && !unused.contains(*id)) || held.contains(*id) || !below.contains(*id)
        };
        let wanted = installed.iter().filter(is_wanted).map(|(id, _)| id);
        let items = &below - &with_dependencies(installed, wanted, asked);

        let going = || items.iter().map(|id| &installed[id]);
        let staying = || {
            let others = snapshot
                .record
                .all()
                .filter(|(key, id, _)| *key != snapshot.key || !items.contains(*id));
            others.map(|(.., item)| item)
        };
        let kept: BTreeSet<&RelPath> =
            staying().flat_map(ItemRecord::bases).map(|it| it.0).collect();
        let mut files = BTreeMap::new();
        for item in going() {
            let may_delete = |path| item.files.get(path).is_none_or(|it| it.ownership.may_delete());
            let own = item.bases().filter(|(path, _)| may_delete(*path) && !kept.contains(path));
            files.extend(own.map(|(path, base)| (path.clone(), base)));
        }
        let sheets: BTreeSet<&RelPath> = going().flat_map(|item| item.css.keys()).collect();
        let css =
            sheets.into_iter().map(|it| (it.clone(), unshared_pieces(it, going(), staying())));
        Self { css: css.collect(), files, items }
    }
}

/// `from` and all that they need, without passing through the `barred` items.
fn with_dependencies<'a>(
    items: &'a Items,
    from: impl Iterator<Item = &'a ItemId>,
    barred: &BTreeSet<ItemId>,
) -> BTreeSet<ItemId> {
    let mut reached = BTreeSet::new();
    let mut pending: Vec<&ItemId> = from.collect();
    while let Some(id) = pending.pop() {
        if let Some(item) =
            items.get(id).filter(|_| !barred.contains(id) && reached.insert(id.clone()))
        {
            pending.extend(&item.needs);
        }
    }
    reached
}
