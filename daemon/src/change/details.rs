//! The parts of a report that take parsing: what an update does to each file, and where the conflicts stand.

use wensity_planner::{Action, ChangeKind, ConflictKind, Plan, PlannedFile};
use wensity_proto::v1::ConflictPlace;
use wensity_source::conflicts::{self, Conflict, Side};
use wensity_source::summary::{ClassChanges, summarize_as};

use crate::call::{Call, blocking};

/// For each of the plan's files: what an update does to it, or which conflicts a resolution settles.
pub(super) async fn summaries(call: &Call, kind: ChangeKind, plan: &Plan) -> Vec<Vec<String>> {
    if kind == ChangeKind::Resolve {
        let files = plan.files.iter().map(|it| (it.action != Action::Skip).then(|| it.clone()));
        return read_each(files.collect(), settled_conflicts).await;
    }
    let is_changed = |file: &&PlannedFile| {
        kind == ChangeKind::Update && matches!(file.action, Action::Merge | Action::Overwrite)
    };
    let files = plan.files.iter().map(|file| Some(file).filter(is_changed).cloned());
    let classes =
        if call.permissions().may_see_source { ClassChanges::Named } else { ClassChanges::Unnamed };
    read_each(files.collect(), move |file| {
        let [old, new] = [&file.current, &file.proposed]
            .map(|bytes| String::from_utf8_lossy(bytes.as_deref().unwrap_or_default()));
        // What is in conflict has not arrived. Its other side would show the user's edits as the registry's removals.
        let [old, new] = [&old, &new].map(|text| conflicts::take(text, Side::Ours));
        summarize_as(classes, file.path.as_str(), &old, &new).lines()
    })
    .await
}

/// Empty for a file that keeps some, which are reported as conflicts.
fn settled_conflicts(file: &PlannedFile) -> Vec<String> {
    let [before, after] = [&file.current, &file.proposed].map(|bytes| {
        let text = String::from_utf8_lossy(bytes.as_deref().unwrap_or_default());
        conflicts::find(file.path.as_str(), &text)
    });
    let settled = before.iter().filter(|_| after.is_empty()).map(|conflict| {
        let around = conflict.component.as_ref().map(|name| format!(", in {name}"));
        format!("the conflict at line {}{}", conflict.line, around.unwrap_or_default())
    });
    settled.collect()
}

/// For each of the plan's conflicts, in the file as it is once the plan has run.
pub(super) async fn places(plan: &Plan) -> Vec<Vec<ConflictPlace>> {
    let files = plan.conflicts.iter().map(|conflict| {
        let has_markers = conflict.kind == ConflictKind::Markers;
        plan.files.iter().find(|file| has_markers && file.path == conflict.path).cloned()
    });
    read_each(files.collect(), |file| {
        let bytes = if file.action == Action::Skip { &file.current } else { &file.proposed };
        let text = String::from_utf8_lossy(bytes.as_deref().unwrap_or_default());
        conflicts::find(file.path.as_str(), &text).iter().map(place).collect()
    })
    .await
}

pub(crate) fn place(conflict: &Conflict) -> ConflictPlace {
    ConflictPlace {
        line: conflict.line.try_into().unwrap_or(u32::MAX),
        component: conflict.component.clone(),
    }
}

/// Empty if there is nothing to read. A change that is already written is reported even if reading fails.
async fn read_each<T: Send + 'static>(
    files: Vec<Option<PlannedFile>>,
    read: impl Fn(&PlannedFile) -> Vec<T> + Send + 'static,
) -> Vec<Vec<T>> {
    if files.iter().all(Option::is_none) {
        return Vec::new();
    }
    let work =
        move || Ok(files.iter().map(|it| it.as_ref().map_or_else(Vec::new, &read)).collect());
    blocking(work).await.unwrap_or_default()
}
