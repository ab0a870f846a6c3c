//! Gives a registry file the migrations that the project has been through, so that they are not
//! taken for the user's edits and no update takes them back.

use std::borrow::Cow;

use wensity_source::script::{self, Import, UNIFIED_RADIX, icon_packages};

use super::place::Placed;
use crate::snapshot::Snapshot;

/// The file that the project has where a registry file lands.
struct UsersFile {
    text: String,
    imports: Vec<Import>,
}

impl UsersFile {
    fn read(snapshot: &Snapshot<'_>, file: &Placed<'_>) -> Option<Self> {
        let text = snapshot.draft.text(&file.path).ok()??;
        // A file in the middle of an edit or a conflict does not parse, but its imports may.
        let imports = match script::scan(file.path.as_str(), &text) {
            Ok(module) => module.imports,
            Err(_) => (text.lines())
                .filter(|line| line.starts_with("import "))
                .filter_map(|line| script::scan(file.path.as_str(), line).ok())
                .flat_map(|module| module.imports)
                .collect(),
        };
        Some(Self { text, imports })
    }

    fn imports(&self, package: &str) -> bool {
        self.imports.iter().any(|import| import.specifier == package)
    }

    fn names_from(&self, package: &str) -> Vec<&str> {
        let imports = self.imports.iter().filter(|import| import.specifier == package);
        imports.flat_map(|import| &import.names).map(String::as_str).collect()
    }

    fn has_icons_of(&self, library: &str) -> bool {
        icon_packages(library).iter().any(|package| self.imports(package))
    }
}

/// Whether [`follow`] would use the registry's icon map.
pub(super) fn needs_icon_map(snapshot: &Snapshot<'_>, file: &Placed<'_>) -> bool {
    file.package.icon_library().is_some_and(|library| {
        script::has_other_icons(file.content, library)
            && UsersFile::read(snapshot, file).is_some_and(|users| users.has_icons_of(library))
    })
}

/// The text of `file` after the project's migrations. Takes the icon map out of `settings` where the
/// user's file has settled which icons it has.
pub(super) fn follow<'a>(
    snapshot: &Snapshot<'_>,
    file: &Placed<'a>,
    language: &str,
    settings: &mut script::Settings<'_>,
) -> Cow<'a, str> {
    let mut text = Cow::Borrowed(file.content);
    let has_single_packages = text.contains("@radix-ui/react-");
    let library = settings.icon_library.filter(|library| script::has_other_icons(&text, library));
    if !script::is_script(language) || (!has_single_packages && library.is_none()) {
        return text;
    }
    let users = UsersFile::read(snapshot, file);
    if has_single_packages
        && let Some(migrated) = follow_radix(file, users.as_ref(), language, &text)
    {
        text = Cow::Owned(migrated);
    }
    if let (Some(library), Some(users), Some(map)) = (library, &users, settings.icon_map) {
        if script::uses_icons_by_name(file.path.as_str(), &users.text, library) {
            let stays = |package: &str, icon: &str| users.names_from(package).contains(&icon);
            let migrated = script::migrate_icons(language, &text, library, map, &stays);
            text = migrated.map_or(text, Cow::Owned);
            settings.icon_map = None;
        } else if users.has_icons_of("lucide") && !users.has_icons_of(library) {
            settings.icon_map = None;
        }
    }
    text
}

/// The user's file decides. Where it has nothing from Radix, `package.json` does.
fn follow_radix(
    file: &Placed<'_>,
    users: Option<&UsersFile>,
    language: &str,
    text: &str,
) -> Option<String> {
    let has_single_package = |users: &UsersFile| {
        users.imports.iter().any(|import| script::is_radix_primitive(&import.specifier))
    };
    let package = &file.package.project.package;
    match users {
        Some(users) if users.imports(UNIFIED_RADIX) => {
            let moves = |single: &str| !users.imports(single);
            script::migrate_radix(language, text, &moves, &users.names_from(UNIFIED_RADIX))
        }
        Some(users) if has_single_package(users) => None,
        _ => {
            package.declared(UNIFIED_RADIX)?;
            script::migrate_radix(language, text, &|single| package.declared(single).is_none(), &[])
        }
    }
}
