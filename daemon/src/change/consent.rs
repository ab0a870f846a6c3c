//! What a person has agreed to, by flag or at the prompt. An agent can agree to neither question.

use std::collections::{BTreeMap, BTreeSet};

use wensity_base::{Hash, RelPath, Result};
use wensity_planner::{Check, Conflict, ConflictKind, Level, Plan};
use wensity_project::Location;
use wensity_proto::v1::{ChangeOptions, Question};

use super::{Look, Planner, report};
use crate::call::{Call, blocking};

#[derive(Debug, Clone, Default)]
pub(crate) struct Consent {
    pub allow_unsafe: bool,
    pub skip_dependencies: bool,
    /// Each file as it was when the person agreed to lose it.
    overwrites: BTreeMap<RelPath, Option<Hash>>,
}

impl Consent {
    pub(super) async fn gather(
        call: &Call,
        planner: &Planner,
        options: &ChangeOptions,
        location: &Location,
    ) -> Result<Self> {
        let mut consent = Self {
            allow_unsafe: options.allow_unsafe && call.permissions().may_accept_hazards,
            skip_dependencies: options.skip_dependencies,
            overwrites: BTreeMap::new(),
        };
        if !call.can_ask() || options.dry_run {
            return Ok(consent);
        }
        let planner = planner.clone();
        let unasked = consent.clone();
        let plan = blocking(move || planner(Look::First, &unasked)).await?;
        let failed: Vec<&Check> =
            plan.checks.iter().filter(|check| check.level == Level::Fail).collect();
        if !failed.is_empty() {
            consent.allow_unsafe = failed.iter().all(|check| check.id == Check::UNSAFE)
                && ask_about_unsafe(call, &failed).await?;
            if !consent.allow_unsafe {
                return Ok(consent);
            }
        }
        consent.overwrites = ask_about_conflicts(call, &plan, location).await?;
        Ok(consent)
    }

    pub(crate) fn overwrite_paths(&self) -> BTreeSet<RelPath> {
        self.overwrites.keys().cloned().collect()
    }

    /// A file that was saved again while the question stood is no longer the one that was given up.
    pub(super) fn plan(&self, planner: &Planner) -> Result<Plan> {
        let mut consent = self.clone();
        loop {
            let mut plan = planner(Look::Fresh, &consent)?;
            let agreed = consent.overwrites.len();
            consent.overwrites.retain(|path, seen| {
                plan.changes.get(path).is_none_or(|change| change.before == *seen)
            });
            if consent.overwrites.len() == agreed {
                let saved =
                    self.overwrites.keys().filter(|it| !consent.overwrites.contains_key(*it));
                plan.warnings.extend(saved.map(|path| {
                    format!("`{path}` was saved again while the question stood, so it is kept")
                }));
                return Ok(plan);
            }
        }
    }
}

async fn ask_about_unsafe(call: &Call, checks: &[&Check]) -> Result<bool> {
    let question = Question {
        text: "This install brings things that run by themselves. Go on?".to_owned(),
        details: checks.iter().map(|check| check.message.clone()).collect(),
        choices: ["No", "Yes, I trust this registry"].map(str::to_owned).into(),
        diff: None,
    };
    Ok(call.ask(question).await? == 1)
}

/// An answer about a file that differs from the registry's version.
#[derive(Clone, Copy)]
enum Choice {
    Keep,
    Overwrite,
    KeepTheRest,
    OverwriteTheRest,
}

impl Choice {
    const FOR_THE_LAST_FILE: &[Self] = &[Self::Keep, Self::Overwrite];
    const ALL: &[Self] = &[Self::Keep, Self::Overwrite, Self::KeepTheRest, Self::OverwriteTheRest];

    fn label(self) -> &'static str {
        match self {
            Self::Keep => "Keep mine",
            Self::Overwrite => "Overwrite",
            Self::KeepTheRest => "Keep mine, for all the rest",
            Self::OverwriteTheRest => "Overwrite, for all the rest",
        }
    }
}

async fn ask_about_conflicts(
    call: &Call,
    plan: &Plan,
    location: &Location,
) -> Result<BTreeMap<RelPath, Option<Hash>>> {
    let mut conflicts: BTreeMap<&RelPath, Vec<&Conflict>> = BTreeMap::new();
    for conflict in
        plan.conflicts.iter().filter(|conflict| conflict.kind == ConflictKind::Overwritable)
    {
        conflicts.entry(&conflict.path).or_default().push(conflict);
    }
    let mut overwrites = BTreeMap::new();
    let mut standing_choice = None;
    for file in &plan.files {
        let Some(reasons) = conflicts.remove(&file.path) else { continue };
        let path = report::path_from_project(location, &file.path);
        let choice = match standing_choice {
            Some(choice) => choice,
            None => {
                let choices =
                    if conflicts.is_empty() { Choice::FOR_THE_LAST_FILE } else { Choice::ALL };
                let answer = call
                    .ask(Question {
                        text: format!("{path} differs from the registry's version"),
                        details: reasons
                            .iter()
                            .map(|conflict| {
                                format!("{path}: {}", conflict.message.trim_start_matches("kept: "))
                            })
                            .collect(),
                        choices: choices.iter().map(|choice| choice.label().to_owned()).collect(),
                        diff: report::diff(&path, file),
                    })
                    .await?;
                choices.get(answer).copied().unwrap_or(Choice::Keep)
            }
        };
        standing_choice =
            matches!(choice, Choice::KeepTheRest | Choice::OverwriteTheRest).then_some(choice);
        if matches!(choice, Choice::Overwrite | Choice::OverwriteTheRest) {
            overwrites.insert(file.path.clone(), file.current.as_ref().map(Hash::of));
        }
    }
    Ok(overwrites)
}
