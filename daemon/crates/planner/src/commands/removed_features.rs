//! Warns of the exports, props and variants that an update takes away, and names the files that still use them.

use std::collections::{BTreeMap, BTreeSet};

use wensity_base::RelPath;
use wensity_source::conflicts::{Side, take};
use wensity_source::summary::{Feature, Uses, removed_features};

use crate::builder::PlanBuilder;
use crate::imports::ImportIndex;
use crate::wording::listed;
use crate::{Action, PlannedFile};

/// For each file, this many features get a warning of their own.
const MOST_WARNINGS: usize = 10;
const MOST_NAMED_TOGETHER: usize = 4;

pub(super) fn warnings(plan: &PlanBuilder<'_>) -> Vec<String> {
    let removals = plan.files().values().map(|file| (&file.path, removed_from(file)));
    let removals: Vec<_> = removals.filter(|(_, features)| !features.is_empty()).collect();
    if removals.is_empty() {
        return Vec::new();
    }
    let mut index = ImportIndex::build(plan);
    let mut warnings = Vec::new();
    for (path, features) in removals {
        let shown = plan.shown(path);
        let importers = importers(plan, &mut index, path);
        let users_of = |feature: &Feature| -> Vec<String> {
            let users = importers.iter().filter(|(_, uses)| uses.includes(feature));
            users.map(|(importer, _)| plan.shown(importer)).collect()
        };
        let (used, unused): (Vec<&Feature>, Vec<&Feature>) =
            features.iter().partition(|feature| !users_of(feature).is_empty());
        let (named, rest) = used.split_at(used.len().min(MOST_WARNINGS));
        let groups = named.chunks(1).chain([rest]).filter(|group| !group.is_empty());
        for group in groups {
            let users = listed(&Vec::from_iter(group.iter().flat_map(|it| users_of(it))));
            warnings
                .push(format!("`{shown}` no longer has {}, still used in {users}", join(group)));
        }
        if !unused.is_empty() {
            warnings.push(format!("`{shown}` no longer has {}; no use was found", join(&unused)));
        }
    }
    warnings
}

/// In a conflict, the registry's side counts: the user should know what taking it would break.
fn removed_from(file: &PlannedFile) -> Vec<Feature> {
    let (Action::Merge | Action::Overwrite, Some(old), Some(new)) =
        (file.action, &file.current, &file.proposed)
    else {
        return Vec::new();
    };
    let old = take(&String::from_utf8_lossy(old), Side::Ours);
    let new = take(&String::from_utf8_lossy(new), Side::Theirs);
    removed_features(file.path.as_str(), &old, &new)
}

/// What each file takes from `module` once the plan has run, directly or through files that export from it.
fn importers(
    plan: &PlanBuilder<'_>,
    index: &mut ImportIndex<'_>,
    module: &RelPath,
) -> BTreeMap<RelPath, Uses> {
    let mut sources = BTreeSet::from([module.clone()]);
    loop {
        let mut importers = BTreeMap::new();
        for used in index.uses_of(&sources) {
            let uses = importers.entry(used.importer);
            uses.or_insert_with_key(|importer| read_uses(plan, index, importer, &sources));
        }
        let known = sources.len();
        let passing_on = importers.iter().filter(|(_, uses)| uses.passes_on());
        sources.extend(passing_on.map(|(importer, _)| importer.clone()));
        if sources.len() == known {
            return importers;
        }
    }
}

fn read_uses(
    plan: &PlanBuilder<'_>,
    index: &mut ImportIndex<'_>,
    importer: &RelPath,
    sources: &BTreeSet<RelPath>,
) -> Uses {
    let path = plan.draft.absolute(importer);
    let bytes = plan.draft.read_source(&path).unwrap_or_default();
    let text = take(&String::from_utf8_lossy(&bytes), Side::Ours);
    let mut imports = index.imports_in(&path, &text);
    imports
        .retain(|import| sources.iter().any(|it| import.target.may_be(&plan.draft.absolute(it))));
    let specifiers: Vec<&str> = imports.into_iter().map(|import| &text[import.span]).collect();
    Uses::read(path.as_str(), &text, &specifiers)
}

fn join(features: &[&Feature]) -> String {
    let mut names: Vec<String> =
        features.iter().take(MOST_NAMED_TOGETHER).map(ToString::to_string).collect();
    if features.len() > names.len() {
        names.push(format!("{} more", features.len() - names.len()));
    }
    match names.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        _ => names.concat(),
    }
}
