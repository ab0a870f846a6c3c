//! The check at the end of every plan. Only what the plan brings counts, never the project's earlier faults.

use std::collections::BTreeSet;

use foldhash::HashSet;
use wensity_base::{RelPath, Result};
use wensity_source::script::is_script;
use wensity_source::summary::takes_away;

use super::{Checker, Fault, supply};
use crate::builder::PlanBuilder;
use crate::imports::ImportIndex;
use crate::snapshot::Snapshot;
use crate::{Action, Check, Level, PlannedFile};

const MOST_MESSAGES: usize = 20;

pub(crate) fn check_plan(plan: &mut PlanBuilder<'_>) -> Result<()> {
    if plan.supplies.is_none() && !plan.files().values().any(PlannedFile::is_written) {
        return Ok(());
    }
    let mut checker = Checker::of_plan(plan);
    let files = Files::of(plan, &mut checker);
    let mut faults = files.brought_faults(plan, &mut checker)?;
    let additions = supply::additions(plan, &mut checker, &faults);
    if !additions.is_empty() {
        let scripts = checker.into_scripts();
        additions.into_iter().try_for_each(|addition| addition.write(plan))?;
        checker = Checker::of_plan(plan);
        checker.reuse(scripts);
        faults = files.brought_faults(plan, &mut checker)?;
    }
    let mut summaries = checker.summaries(faults);
    drop(checker);
    summaries.sort_by_key(|summary| !summary.breaks_build);
    let more = summaries.len().saturating_sub(MOST_MESSAGES);
    for summary in summaries.into_iter().take(MOST_MESSAGES) {
        let id = if summary.breaks_build { Check::BUILD } else { Check::PROJECT };
        plan.check(id, Level::Warn, summary.text);
    }
    if more > 0 {
        let message = format!("and {more} more such warnings, which `wensity check` lists");
        plan.check(Check::PROJECT, Level::Warn, message);
    }
    Ok(())
}

/// The files in which a plan can bring a fault about.
struct Files {
    /// What it writes for an item, or deletes.
    components: BTreeSet<RelPath>,
    /// The user's files that it edits, and those that import from a file that loses something.
    others: BTreeSet<RelPath>,
}

impl Files {
    fn of(plan: &PlanBuilder<'_>, checker: &mut Checker<'_>) -> Self {
        let written = plan.files().values().filter(|file| file.is_written());
        let is_component = |file: &&PlannedFile| {
            file.action == Action::Delete
                || checker.item_of(&plan.draft.absolute(&file.path)).is_some()
        };
        let (components, others): (Vec<_>, Vec<_>) =
            written.clone().filter(|file| may_import(&file.path)).partition(is_component);
        let paths =
            |files: Vec<&PlannedFile>| files.into_iter().map(|it| it.path.clone()).collect();
        let mut files = Self { components: paths(components), others: paths(others) };
        let importers = plan.known_importers.clone().unwrap_or_else(|| {
            let losing: BTreeSet<RelPath> =
                paths(written.filter(|it| loses_something(it)).collect());
            match losing.is_empty() {
                true => losing,
                false => checker.importers_of(&ImportIndex::build(plan), losing).importers,
            }
        });
        files.others.extend(importers.into_iter().filter(|it| !files.components.contains(it)));
        files
    }

    fn faults(
        &self,
        checker: &mut Checker<'_>,
        is_wanted: impl Fn(&RelPath) -> bool,
    ) -> Vec<Fault> {
        checker.parse_ahead(self.components.iter().chain(&self.others).filter(|it| is_wanted(it)));
        let mut faults = Vec::new();
        for path in self.components.iter().filter(|path| is_wanted(path)) {
            faults.extend(checker.component_faults(path));
        }
        for path in self.others.iter().filter(|path| is_wanted(path)) {
            faults.extend(checker.import_faults(path, &|_| true));
        }
        faults
    }

    fn brought_faults(
        &self,
        plan: &PlanBuilder<'_>,
        checker: &mut Checker<'_>,
    ) -> Result<Vec<Fault>> {
        let mut faults = self.faults(checker, |_| true);
        let has_action =
            |path: &RelPath, action| plan.files().get(path).is_some_and(|it| it.action == action);
        let faulty: HashSet<RelPath> = faults.iter().map(|fault| fault.path.clone()).collect();
        let has_deleted = self.components.iter().any(|path| has_action(path, Action::Delete));
        if faulty.is_empty()
            || (!has_deleted && faulty.iter().all(|it| has_action(it, Action::Create)))
        {
            return Ok(faults);
        }
        let disk = Snapshot::read_by_likeness(plan.context)?;
        let is_wanted = |path: &RelPath| faulty.contains(path) || has_action(path, Action::Delete);
        let earlier = self.faults(&mut Checker::of_disk(&disk), is_wanted);
        // A file that moves takes its faults along.
        let is_same_file = |old: &Fault, new: &Fault| {
            old.path == new.path
                || (has_action(&old.path, Action::Delete) && has_action(&new.path, Action::Create))
        };
        faults.retain(|new| {
            !earlier.iter().any(|old| old.identity() == new.identity() && is_same_file(old, new))
        });
        Ok(faults)
    }
}

fn may_import(path: &RelPath) -> bool {
    is_script(path.as_str()) || matches!(path.as_path().extension(), Some("mdx" | "astro"))
}

/// Whether the plan takes away something that another file may count on.
fn loses_something(file: &PlannedFile) -> bool {
    match (&file.current, &file.proposed) {
        (None, _) => false,
        (Some(_), None) => true,
        (Some(old), Some(new)) => {
            let [old, new] = [old, new].map(|bytes| String::from_utf8_lossy(bytes));
            takes_away(file.path.as_str(), &old, &new)
        }
    }
}
