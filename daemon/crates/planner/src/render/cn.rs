//! Whose `cn` a file gets. shadcn's items import it from the package `cn`, which would bypass a helper of the project's.

use camino::Utf8Path;
use wensity_source::script::{self, CN_PACKAGE, Module};

use super::package::TargetPackage;
use super::place::Placed;
use crate::snapshot::Snapshot;

fn scan(snapshot: &Snapshot<'_>, path: &Utf8Path) -> Option<Module> {
    script::scan(path.as_str(), &snapshot.draft.text(path).ok()??).ok()
}

fn imports_package(module: &Module) -> bool {
    module.imports.iter().any(|import| import.specifier == CN_PACKAGE)
}

/// Whether `file` goes on importing the package. The user's version of the file decides, and else the project's habit.
pub(super) fn keeps_package(snapshot: &Snapshot<'_>, file: &Placed<'_>) -> bool {
    let takes_cn =
        |module: &Module| module.imports.iter().any(|it| it.names.iter().any(|name| name == "cn"));
    match scan(snapshot, &file.path).filter(takes_cn) {
        Some(users) => imports_package(&users),
        None => *file.package.uses_cn_package.get_or_init(|| uses_package(snapshot, &file.package)),
    }
}

/// Being declared is not enough beside a helper of the project's own: a single install may have brought the package.
fn uses_package(snapshot: &Snapshot<'_>, package: &TargetPackage) -> bool {
    let layout = &package.layout;
    let is_declared = package.project.package.declared(CN_PACKAGE).is_some();
    let is_in_components = || {
        let files = snapshot.draft.walk(&layout.ui.path, 1);
        files.iter().filter_map(|file| scan(snapshot, file)).any(|it| imports_package(&it))
    };
    match scan(snapshot, &layout.utils.path).filter(|it| it.exports.iter().any(|name| name == "cn"))
    {
        Some(helper) => imports_package(&helper) || (is_declared && is_in_components()),
        None => is_declared && !layout.is_cn_installed,
    }
}

/// Whether an item's own helper gives way: to the user's file, or to one that re-exports the project's package.
pub(super) fn is_superseded(snapshot: &Snapshot<'_>, helper: &Placed<'_>) -> bool {
    let has_only_cn =
        || script::scan(&helper.file.path, helper.content).is_ok_and(|it| it.exports == ["cn"]);
    snapshot.draft.is_file(&helper.path)
        || (helper.package.project.package.declared(CN_PACKAGE).is_some() && has_only_cn())
}

/// Whether the helper that the project has imports `package`.
pub(super) fn helper_imports(snapshot: &Snapshot<'_>, helper: &Utf8Path, package: &str) -> bool {
    scan(snapshot, helper).is_some_and(|it| it.imports.iter().any(|it| it.specifier == package))
}
