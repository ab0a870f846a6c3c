//! How every plan ends: the package commands, the last checks, the record and the undo history.

use wensity_base::{Result, limits};
use wensity_project::Installer;
use wensity_project::record::FILE_NAME;

use crate::builder::PlanBuilder;
use crate::history::NewEntry;
use crate::wording::listed;
use crate::{ChangeKind, Check, Level, Plan, PlannedFile, check, theme};

impl PlanBuilder<'_> {
    pub(crate) fn finish(mut self, kind: ChangeKind) -> Result<Plan> {
        self.seal()?;
        let entry = self.history_entry(kind)?;
        self.enter_in_history(entry)
    }

    /// For a plan that touches no installed item, so that there is nothing to check and no record to write.
    pub(crate) fn finish_without_record(mut self, kind: ChangeKind) -> Result<Plan> {
        self.new_record = self.stored.record.clone();
        let entry = self.history_entry(kind)?;
        self.enter_in_history(entry)
    }

    /// Adds all but the history.
    pub(crate) fn seal(&mut self) -> Result<()> {
        for (path, id) in self.new_record.hand_on_orphans() {
            let shown = self.shown(&path);
            self.warn(format!(
                "`{shown}` stays, since {id} has it too; `wensity update {id}` brings that version"
            ));
        }
        limits::PLAN_FILES.check(self.files().len(), "this plan")?;
        if self.files().values().any(PlannedFile::changes_css) {
            let warnings = theme::contrast_warnings(&self.draft, &self.project);
            self.warnings.extend(warnings);
        }
        // After the contrast: a theme that the check supplies is shadcn's stock one, and no choice of the user's.
        check::check_plan(self)?;
        self.add_package_commands()?;
        let level = if self.context.allow_unsafe { Level::Warn } else { Level::Fail };
        for hazard in std::mem::take(&mut self.hazards) {
            self.check(Check::UNSAFE, level, hazard);
        }
        self.explain_lockfile_changes();
        self.write_record()
    }

    /// What the plan has done so far, as a step that `undo` can take back.
    pub(crate) fn history_entry(&self, kind: ChangeKind) -> Result<NewEntry> {
        let asked = self.result.items.iter().filter(|item| item.requested);
        let items = asked.map(|item| item.id.clone()).collect();
        NewEntry::of_change(self, kind, items, &self.new_record, self.files())
    }

    pub(crate) fn enter_in_history(mut self, entry: NewEntry) -> Result<Plan> {
        entry.write(self.draft_mut())?;
        Ok(self.into_plan())
    }

    fn add_package_commands(&mut self) -> Result<()> {
        let manager = Installer::detect(&self.draft, self.context.user_agent)?;
        let packages = std::mem::take(&mut self.packages);
        let (dependencies, warnings) = packages.into_commands(&self.draft, manager)?;
        self.warnings.extend(warnings);
        if !dependencies.commands.is_empty() && !self.context.skip_dependencies {
            let name = manager.name();
            match self.context.files.has_program(name) {
                true => self.check("package_manager", Level::Pass, format!("{name} is on the PATH")),
                false => self.check("package_manager", Level::Fail, format!("this project uses {name}, which is not on the caller's PATH; put it there, or skip the packages with `--no-install` (`skipDependencies` in a tool)")),
            }
        }
        self.result.dependencies = dependencies;
        Ok(())
    }

    /// The lockfile may change in ways that the command did not ask for.
    fn explain_lockfile_changes(&mut self) {
        let mut paths = self.new_record.all().flat_map(|(.., item)| item.bases()).peekable();
        if paths.peek().is_none() || !self.stored.is_outdated_by(&self.new_record) {
            return;
        }
        let followed = paths.filter(|(path, _)| self.moves.origin_of(path).is_some());
        let followed: Vec<String> = followed.map(|(path, _)| self.shown(path)).collect();
        if !followed.is_empty() {
            let it = if followed.len() == 1 { "it" } else { "them" };
            self.warn(format!("`{FILE_NAME}` now has {} where you moved {it}", listed(&followed)));
        }
        if self.stored.has_conflict_markers {
            self.warn(format!(
                "`{FILE_NAME}` had git's conflict markers, and now has the items of both sides; `git add` it and `.wensity/base`"
            ));
        }
        if self.stored.is_older_format() {
            self.warn(format!(
                "`{FILE_NAME}` has a newer format now, and the files in `.wensity/base` new names; `git add` both, and have your team upgrade wensity"
            ));
        }
    }
}
