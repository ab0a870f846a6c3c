//! What keeps a registry's fixes from reaching the project, and what the user can do about it. All of it is offline.

use std::collections::{BTreeSet, HashSet};
use std::fmt;

use heck::ToKebabCase;
use wensity_base::{RelPath, Result};
use wensity_project::record::{Ownership, Record};
use wensity_project::{Family, without_script_extension};
use wensity_registry::SHADCN;
use wensity_source::script::is_script;

use crate::Context;
use crate::snapshot::{LocalState, Snapshot};
use crate::wording::{counted, listed};

/// shadcn's components. Without asking a registry, only such a name suggests that a file is not the user's own.
const WELL_KNOWN: &str = "accordion alert alert-dialog aspect-ratio avatar badge breadcrumb button \
    button-group calendar card carousel chart checkbox collapsible combobox command context-menu \
    dialog drawer dropdown-menu empty field form hover-card input input-group input-otp item kbd \
    label menubar native-select navigation-menu pagination popover progress radio-group resizable \
    scroll-area select separator sheet sidebar skeleton slider sonner spinner switch table tabs \
    textarea toast toaster toggle toggle-group tooltip";

#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Advice {
    pub message: String,
    pub hint: String,
}

impl fmt::Display for Advice {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}; {}", self.message, self.hint)
    }
}

#[non_exhaustive]
pub struct ProjectAdvice {
    pub untracked: Option<Advice>,
    pub unknown_versions: Option<Advice>,
    pub old_style: Option<Advice>,
}

pub fn advise(context: &Context<'_>) -> Result<ProjectAdvice> {
    let snapshot = Snapshot::read(context)?;
    Ok(ProjectAdvice {
        untracked: untracked(&snapshot, &snapshot.record),
        unknown_versions: unknown_versions(&snapshot, &files_of_unknown_version(&snapshot)?),
        old_style: old_style(&snapshot, &snapshot.record),
    })
}

/// Points to `adopt` if the ui folder seems to have a registry's components that `record` lacks.
pub(super) fn untracked(snapshot: &Snapshot<'_>, record: &Record) -> Option<Advice> {
    let Snapshot { draft, project, .. } = snapshot;
    let files = || record.all().flat_map(|(.., item)| &item.files);
    let tracked: HashSet<_> = files()
        .filter(|(_, file)| file.ownership != Ownership::Skipped)
        .map(|(path, _)| draft.absolute(path))
        .collect();
    let folder = draft.real(&project.layout(draft, Family::Shadcn).ui.path).ok()?;
    let scripts = draft.walk(&folder, 1);
    let names = (scripts.iter())
        .filter(|path| is_script(path.as_str()) && !tracked.contains(*path))
        .filter_map(|path| path.file_name().map(without_script_extension));
    let is_empty = record.items(&snapshot.key).is_empty();
    let is_well_known = |name: &str| {
        let name = name.to_kebab_case();
        WELL_KNOWN.split(' ').any(|known| known == name)
    };
    let names: Vec<&str> = names.filter(|name| is_empty || is_well_known(name)).collect();
    // The few that an adoption of the whole project leaves over only share a name with an item.
    let adopted = files().filter(|(_, file)| file.ownership == Ownership::Adopted).count();
    (names.len() > if is_empty { 0 } else { adopted }).then(|| Advice {
        message: format!(
            "`{}` has {} that wensity does not track: {}",
            draft.shown(&folder),
            counted(names.len(), "component"),
            listed(&names)
        ),
        hint: "`wensity adopt` records those that came from a registry, so that they get its fixes"
            .to_owned(),
    })
}

/// The files whose differences from their base may be missed fixes as well as edits.
pub(super) fn files_of_unknown_version(snapshot: &Snapshot<'_>) -> Result<BTreeSet<RelPath>> {
    let mut paths = BTreeSet::new();
    for (path, file) in snapshot.items().values().flat_map(|item| &item.files) {
        if file.is_of_unknown_version()
            && snapshot.local_state(path, file.base)? == LocalState::Edited
        {
            paths.insert(path.clone());
        }
    }
    Ok(paths)
}

pub(super) fn unknown_versions<'a>(
    snapshot: &Snapshot<'_>,
    paths: impl IntoIterator<Item = &'a RelPath>,
) -> Option<Advice> {
    let shown: Vec<String> = paths.into_iter().map(|path| snapshot.shown(path)).collect();
    let (verb, whose) = if shown.len() == 1 { ("is", "its") } else { ("are", "their") };
    (!shown.is_empty()).then(|| Advice {
        message: format!(
            "{} {verb} of unknown version, so fixes from before {whose} adoption will not arrive",
            listed(&shown)
        ),
        hint: "to get them, run `wensity adopt --history URL` with the registry's git repository, then `wensity update`"
            .to_owned(),
    })
}

/// A style matters to a project that has shadcn's items, or has yet to adopt them.
pub(super) fn old_style(snapshot: &Snapshot<'_>, record: &Record) -> Option<Advice> {
    let project = &snapshot.project;
    let items = record.items(&snapshot.key);
    let has_shadcn_items = items.keys().any(|id| id.as_str().split('/').next() == Some(SHADCN));
    if project.shadcn.is_none() || !(has_shadcn_items || items.is_empty()) {
        return None;
    }
    let deprecated = "shadcn has deprecated the `default` style, which gets few of its fixes";
    let switch = "run `wensity migrate style new-york`";
    let upgrade = "upgrade to Tailwind v4";
    let (message, step) = match (project.style(), project.tailwind) {
        ("default", Some(3)) => (deprecated, format!("{upgrade} and {switch}")),
        ("default", _) => (deprecated, switch.to_owned()),
        ("new-york", _) => (
            "shadcn's `new-york` style for Tailwind v3 is its legacy version, which gets few of its fixes",
            format!("{upgrade} and {switch}"),
        ),
        _ => return None,
    };
    let hint = format!("to get them all, and a new look, {step}");
    Some(Advice { message: message.to_owned(), hint })
}
