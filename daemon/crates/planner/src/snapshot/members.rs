//! The other projects that the workspace's record speaks of.

use wensity_base::{Result, paths};
use wensity_project::Location;

use super::Snapshot;

pub(crate) struct Members {
    /// Below the root. An app whose folder was renamed is among them.
    pub with_items: Vec<Location>,
    /// The keys in the record that no project has any more, under any name.
    pub deleted_keys: Vec<String>,
}

impl Snapshot<'_> {
    pub(crate) fn members(&self) -> Result<Members> {
        let root = &self.context.location.root;
        let location = |key: &str| Location { root: root.clone(), dir: paths::join(root, key) };
        let exists = |key: &&str| self.draft.is_package(&location(key).dir);
        let (present, mut gone): (Vec<&str>, Vec<&str>) =
            self.record.keys().filter(|key| *key != ".").partition(exists);
        let mut with_items: Vec<Location> = present.into_iter().map(location).collect();
        if !gone.is_empty() {
            for member in self.context.location.members(self.context.files)? {
                let Ok(Some(old_key)) = Snapshot::read_by_likeness(&self.context.at(&member))
                    .map(|it| it.moves.old_key)
                else {
                    continue;
                };
                gone.retain(|key| *key != old_key);
                with_items.extend((!with_items.contains(&member)).then_some(member));
            }
        }
        Ok(Members { with_items, deleted_keys: gone.into_iter().map(str::to_owned).collect() })
    }
}
