//! A plan in the making. Every write to the project goes through here, and so is reported to the user.

use std::collections::BTreeSet;
use std::ops::Deref;
use std::sync::Arc;

use camino::Utf8Path;
use indexmap::{IndexMap, IndexSet};
use serde_json::Value;
use wensity_base::{Hash, ItemId, RelPath, Result};
use wensity_project::record::{Items, Record};
use wensity_project::{Draft, Formatters, Project};
use wensity_source::json;
use wensity_source::script::Outcome;
use wensity_source::text::{LineEnd, normalize, styled_like};

use crate::packages::Packages;
use crate::reason::Reason;
use crate::snapshot::{Snapshot, move_in_record};
use crate::{Action, Check, Conflict, ConflictKind, Context, Level, Plan, PlannedFile};

/// A builder reads as the [`Snapshot`] that it started from, with its own writes laid over the files.
pub(crate) struct PlanBuilder<'a> {
    snapshot: Snapshot<'a>,
    /// The record as it will be once the plan has run.
    pub new_record: Record,
    pub packages: Packages,
    /// Things that would run by themselves.
    pub hazards: IndexSet<String>,
    pub warnings: IndexSet<String>,
    /// The parts of the result that need no further work.
    pub result: Plan,
    /// Set by a plan that installs items, which alone may add what they lack.
    pub supplies: Option<Supplies>,
    /// Who imports the files that the plan deletes, if the command has searched the workspace already.
    pub known_importers: Option<BTreeSet<RelPath>>,
    files: IndexMap<RelPath, PlannedFile>,
    /// By stylesheet.
    css_diffs: IndexMap<String, String>,
    line_end: LineEnd,
    formatters: Formatters,
}

/// What the check needs in order to complete a stylesheet.
pub(crate) struct Supplies {
    /// `@shadcn`'s `colors/<base>.json`.
    pub base_color: Option<Arc<Value>>,
    /// The files of the items that an `add` names. They get what they lack even if they were there before.
    pub asked_for: Vec<RelPath>,
}

impl<'a> Deref for PlanBuilder<'a> {
    type Target = Snapshot<'a>;

    fn deref(&self) -> &Snapshot<'a> {
        &self.snapshot
    }
}

impl<'a> PlanBuilder<'a> {
    pub(crate) fn new(context: &'a Context<'a>) -> Result<Self> {
        let snapshot = Snapshot::read(context)?;
        Ok(Self {
            new_record: snapshot.record.clone(),
            line_end: usual_line_end(&snapshot.draft, &snapshot.project),
            snapshot,
            packages: Packages::default(),
            hazards: IndexSet::new(),
            warnings: IndexSet::new(),
            result: Plan::default(),
            supplies: None,
            known_importers: None,
            files: IndexMap::new(),
            formatters: Formatters::default(),
            css_diffs: IndexMap::new(),
        })
    }

    /// Takes in a config file that the plan has written.
    pub(crate) fn reload_settings(&mut self) -> Result<()> {
        self.snapshot.project = Project::read(&self.draft, &self.context.location.dir)?;
        Ok(())
    }

    /// As [`Snapshot::call_off_move`], in the new record too.
    pub(crate) fn call_off_move(&mut self, old: &RelPath) {
        if let Some(new) = self.snapshot.call_off_move(old) {
            move_in_record(&mut self.new_record, &[(new, old.clone())].into());
        }
    }

    /// Lets the next stage of the plan start from what the earlier ones have recorded.
    pub(crate) fn begin_stage(&mut self) {
        self.snapshot.record = self.new_record.clone();
    }

    /// This project's items, as they will be.
    pub(crate) fn new_items(&mut self) -> &mut Items {
        self.new_record.items_mut(&self.snapshot.key)
    }

    /// Has the item's file `source` rendered for `path`, where the user keeps it.
    pub(crate) fn assume_path(&mut self, id: ItemId, source: String, path: RelPath) {
        self.snapshot.assumed_paths.insert((id, source), path);
    }

    /// Keeps a registry's version of a file, for the record to name.
    pub(crate) fn add_base(&mut self, text: &str) -> Hash {
        self.snapshot.bases.add(text)
    }

    pub(crate) fn warn(&mut self, warning: impl Into<String>) {
        self.warnings.insert(warning.into());
    }

    pub(crate) fn check(&mut self, id: &'static str, level: Level, message: impl Into<String>) {
        self.result.checks.push(Check { id, level, message: message.into() });
    }

    pub(crate) fn conflict(&mut self, path: &RelPath, kind: ConflictKind, message: String) {
        self.result.conflicts.push(Conflict { path: path.clone(), message, kind });
    }

    /// `text` with the line ends and byte order mark of the file at `path`, or else of the project.
    pub(crate) fn styled(&self, path: &Utf8Path, text: &str) -> Result<String> {
        Ok(match self.draft.read(path)?.filter(|bytes| bytes.contains(&b'\n')) {
            Some(current) => styled_like(&String::from_utf8_lossy(&current), text),
            None if text.starts_with("#!") => styled_like("", text),
            None => styled_like(self.line_end.as_str(), text),
        })
    }

    /// `text` with the quotes, semicolons and indentation that the project's formatter wants at `path`.
    pub(crate) fn formatted(&self, path: &Utf8Path, text: &str) -> String {
        match self.formatters.format_of(&self.draft, path) {
            Some(format) => self.merger().formatted(path.as_str(), text, format),
            None => text.to_owned(),
        }
    }

    /// Writes exactly `content`, or deletes the file, and tells the user.
    pub(crate) fn write_bytes(
        &mut self,
        path: &Utf8Path,
        content: Option<Arc<[u8]>>,
        action: Action,
        reason: Option<String>,
    ) -> Result<RelPath> {
        let destination = self.snapshot.draft.write(path, content.clone())?;
        destination.ensure_not_reserved()?;
        let current = self.draft.original(path)?;
        let action = match (&current, &content) {
            (None, Some(_)) => Action::Create,
            _ if current == content => Action::Skip,
            _ => action,
        };
        // The reason why an earlier step left the file alone no longer holds.
        let earlier = self.files.get(&destination).filter(|file| file.is_written());
        let earlier = earlier.and_then(|file| file.reason.clone());
        // What later steps do to a new file is part of creating it.
        let reason = reason.filter(|_| current.is_some() || !self.files.contains_key(&destination));
        let reason =
            earlier.into_iter().chain(reason).reduce(|first, second| format!("{first}; {second}"));
        self.files.insert(
            destination.clone(),
            PlannedFile { path: destination.clone(), action, reason, current, proposed: content },
        );
        Ok(destination)
    }

    /// Writes a whole file in the line ends that it or the project has.
    pub(crate) fn write(
        &mut self,
        path: &Utf8Path,
        text: &str,
        action: Action,
        reason: Option<String>,
    ) -> Result<RelPath> {
        self.write_bytes(path, Some(self.styled(path, text)?.into_bytes().into()), action, reason)
    }

    /// Writes the result of a span edit, every other byte of which must stay.
    pub(crate) fn modify(
        &mut self,
        path: &Utf8Path,
        text: String,
        reason: impl Into<String>,
    ) -> Result<RelPath> {
        if self.draft.is_file(path) {
            self.write_bytes(
                path,
                Some(text.into_bytes().into()),
                Action::Modify,
                Some(reason.into()),
            )
        } else {
            self.write(path, &text, Action::Create, Some(reason.into()))
        }
    }

    /// Applies an edit of one of the user's scripts, or warns of the step to take by hand. True if it edited.
    pub(crate) fn edit_script(
        &mut self,
        path: &Utf8Path,
        reason: &str,
        edit: impl FnOnce(&str, &str) -> Outcome,
    ) -> Result<bool> {
        match edit(path.as_str(), &self.draft.text(path)?.unwrap_or_default()) {
            Outcome::Edited(text) => return self.modify(path, text, reason).map(|_| true),
            Outcome::Manual(step) => {
                self.warn(format!("`{}` was left as it is: {step}", self.draft.shown(path)))
            }
            Outcome::Unchanged => {}
        }
        Ok(false)
    }

    pub(crate) fn set_json(
        &mut self,
        path: &Utf8Path,
        keys: &[&str],
        value: &Value,
        reason: &str,
    ) -> Result<()> {
        let text = self.draft.text(path)?.unwrap_or_else(|| "{}\n".to_owned());
        let edited = json::set(&self.draft.shown(path), &text, keys, value)?;
        if edited != text {
            self.modify(path, edited, reason)?;
        }
        Ok(())
    }

    pub(crate) fn delete(&mut self, path: &RelPath, reason: Option<String>) -> Result<()> {
        self.write_bytes(&self.draft.absolute(path), None, Action::Delete, reason).map(drop)
    }

    /// Tells the user why a file stays as it is. `proposed` is what overwriting it would write.
    pub(crate) fn leave(
        &mut self,
        path: &RelPath,
        reason: &Reason,
        proposed: Option<&str>,
    ) -> Result<()> {
        let absolute = self.draft.absolute(path);
        let current = self.draft.original(&absolute)?;
        let proposed = match proposed {
            Some(text) => Some(self.styled(&absolute, text)?.into_bytes().into()),
            None => current.clone(),
        };
        if let Some(kind) = reason.conflict_kind() {
            self.conflict(path, kind, reason.to_string());
        }
        self.files.entry(path.clone()).or_insert(PlannedFile {
            path: path.clone(),
            action: Action::Skip,
            reason: Some(reason.to_string()),
            current,
            proposed,
        });
        Ok(())
    }

    /// Adds what the plan does to a stylesheet to the one diff that an agent is shown.
    pub(crate) fn note_css_diff(&mut self, path: &Utf8Path) -> Result<()> {
        let [old, new] = [self.draft.original(path)?, self.draft.read(path)?].map(|bytes| {
            normalize(&String::from_utf8_lossy(&bytes.unwrap_or_default())).into_owned()
        });
        let shown = self.draft.shown(path);
        let names = [&*format!("a/{shown}"), &format!("b/{shown}")];
        let unified = wensity_source::diff::unified(&old, &new, names, 1);
        // A second edit of one stylesheet renews its part of the diff.
        self.css_diffs.insert(shown, unified);
        Ok(())
    }

    pub(crate) fn files(&self) -> &IndexMap<RelPath, PlannedFile> {
        &self.files
    }

    /// For files that are not reported one by one: the undo history, and a config that reports itself.
    pub(crate) fn draft_mut(&mut self) -> &mut Draft<'a> {
        &mut self.snapshot.draft
    }

    /// Adds the lockfile and the bases to the plan.
    pub(crate) fn write_record(&mut self) -> Result<()> {
        let Snapshot { stored, bases, draft, .. } = &mut self.snapshot;
        stored.replace_with(&self.new_record, bases, draft)
    }

    pub(crate) fn into_plan(self) -> Plan {
        Plan {
            changes: self.draft.changes(),
            files: self.files.into_values().collect(),
            css_diff: self.css_diffs.into_values().collect(),
            warnings: self.warnings.into_iter().collect(),
            ..self.result
        }
    }
}

/// By a vote, so that one file saved oddly decides nothing.
fn usual_line_end(draft: &Draft<'_>, project: &Project) -> LineEnd {
    let dir = &project.package.dir;
    let configs = ["package.json", "components.json", "wensity.json"].map(|name| dir.join(name));
    let sources =
        ["lib/utils.ts", "index.css", "main.tsx", "App.tsx", "app/globals.css", "app/layout.tsx"]
            .map(|path| project.source_root.join(path));
    let texts = configs
        .iter()
        .chain(&project.tsconfigs)
        .chain(&sources)
        .filter_map(|path| draft.text(path).ok()?);
    let votes: Vec<LineEnd> = texts
        .filter(|text| text.trim_end().contains('\n'))
        .map(|text| LineEnd::of(&text))
        .collect();
    if votes.iter().filter(|vote| **vote == LineEnd::CrLf).count() * 2 > votes.len() {
        LineEnd::CrLf
    } else {
        LineEnd::Lf
    }
}
