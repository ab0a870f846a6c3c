//! The npm packages that only the removed items needed. They stay, since the user may have come to rely on them.

use std::collections::{BTreeMap, BTreeSet};

use camino::Utf8Path;
use wensity_base::{Result, paths};
use wensity_project::record::ItemRecord;
use wensity_project::{Installer, Package};

use super::Removal;
use crate::imports::ImportIndex;
use crate::packages::Spec;
use crate::snapshot::Snapshot;

const NEEDED_BY_ANY_APP: [&str; 3] = ["react", "react-dom", "tailwindcss"];

/// For each `package.json` that has such packages, the command that drops them.
pub(super) fn hints(
    snapshot: &Snapshot<'_>,
    index: &ImportIndex<'_>,
    removal: &Removal,
) -> Result<Vec<String>> {
    let Snapshot { draft, context, .. } = snapshot;
    let mut unneeded: BTreeMap<&str, BTreeSet<String>> = BTreeMap::new();
    for (folder, name) in removal.items.iter().flat_map(|id| packages_of(&snapshot.items()[id])) {
        unneeded.entry(folder).or_default().insert(name);
    }
    let staying = snapshot
        .record
        .all()
        .filter(|(key, id, _)| *key != snapshot.key || !removal.items.contains(*id));
    for (folder, name) in staying.flat_map(|(.., item)| packages_of(item)) {
        unneeded.entry(folder).or_default().remove(&name);
    }
    let is_going = |file: &Utf8Path| removal.files.keys().any(|path| draft.absolute(path) == file);
    let imported =
        index.imported_packages(&unneeded.values().flatten().cloned().collect(), is_going);
    let manager = Installer::detect(draft, context.user_agent)?;
    let mut hints = Vec::new();
    for (folder, mut names) in unneeded {
        let package = Package::read(draft, &paths::join(&context.location.root, folder))?;
        names.retain(|name| {
            package.declared(name).is_some()
                && !imported.contains(name)
                && !NEEDED_BY_ANY_APP.contains(&name.as_str())
        });
        if !names.is_empty() {
            let command =
                [manager.remove_command(draft, &package), Vec::from_iter(names)].concat().join(" ");
            let shown = draft.shown(&package.dir);
            let place = if shown.is_empty() { shown } else { format!(" in `{shown}`") };
            hints.push(format!(
                "some packages now look unused; to drop them, run `{command}`{place}"
            ));
        }
    }
    Ok(hints)
}

/// The folder of a `package.json`, and the name of a package that the item needs there.
fn packages_of(item: &ItemRecord) -> impl Iterator<Item = (&str, String)> {
    item.dependencies.iter().chain(&item.dev_dependencies).flat_map(|(folder, specs)| {
        specs.iter().filter_map(|spec| Some((folder.as_str(), Spec::parse(spec).ok()?.name)))
    })
}
