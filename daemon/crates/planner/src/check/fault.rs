//! What the check finds, and how it is said.

use camino::Utf8PathBuf;
use indexmap::{IndexMap, IndexSet};
use wensity_base::RelPath;
use wensity_project::Family;
use wensity_source::summary::Feature;
use wensity_source::vocabulary::StyleName;

use super::Checker;
use crate::wording::listed;

/// One thing that is wrong, at one place.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding {
    pub kind: FindingKind,
    pub path: RelPath,
    /// Counted from 1; `None` where the whole file is meant.
    pub line: Option<usize>,
    pub message: String,
    pub hint: String,
    /// The code is certain not to compile.
    pub breaks_build: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum FindingKind {
    Import,
    Export,
    Prop,
    Package,
    Style,
    Page,
    Syntax,
    Conflict,
    Record,
}

/// A finding before it is put into words.
#[derive(Debug, Clone)]
pub(crate) struct Fault {
    pub path: RelPath,
    pub line: usize,
    pub cause: Cause,
    /// What lacks, as a message names it.
    pub name: String,
    pub weight: Weight,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Weight {
    /// The code may well work without it. A plan supplies it if it can, and else nothing is said.
    Harmless,
    Likely,
    BreaksBuild,
}

#[derive(Debug, Clone)]
pub(crate) enum Cause {
    /// `expected` is the path that the import spells, which may lack its extension.
    NoFile {
        expected: Utf8PathBuf,
    },
    NotOffered {
        module: Utf8PathBuf,
        feature: Feature,
    },
    /// `folder` has the `package.json`.
    Undeclared {
        folder: Utf8PathBuf,
        package: String,
    },
    /// `owner` is the folder of the package whose settings name the stylesheet.
    Undefined {
        stylesheet: Utf8PathBuf,
        owner: Utf8PathBuf,
        family: Family,
        name: StyleName,
    },
    UnusedImport {
        tsconfig: Utf8PathBuf,
    },
    /// `router` is the folder that Next.js takes its pages from.
    NoLayout {
        router: Utf8PathBuf,
    },
    Syntax,
}

impl Fault {
    pub(super) fn new(path: &RelPath, line: usize, cause: Cause, name: impl ToString) -> Self {
        Self { path: path.clone(), line, cause, name: name.to_string(), weight: Weight::Likely }
    }

    pub(super) fn certain(self) -> Self {
        Self { weight: Weight::BreaksBuild, ..self }
    }

    /// What tells the fault from the others of its file, wherever lines and files have moved.
    pub(super) fn identity(&self) -> &str {
        match &self.cause {
            Cause::NoFile { expected } => expected.file_name().unwrap_or_default(),
            _ => &self.name,
        }
    }

    fn kind(&self) -> FindingKind {
        match &self.cause {
            Cause::NoFile { .. } | Cause::UnusedImport { .. } => FindingKind::Import,
            Cause::NotOffered { feature: Feature::Export { .. }, .. } => FindingKind::Export,
            Cause::NotOffered { .. } => FindingKind::Prop,
            Cause::Undeclared { .. } => FindingKind::Package,
            Cause::Undefined { .. } => FindingKind::Style,
            Cause::NoLayout { .. } => FindingKind::Page,
            Cause::Syntax => FindingKind::Syntax,
        }
    }
}

/// The faults that one step mends, in one sentence.
pub(super) struct Summary {
    pub text: String,
    pub breaks_build: bool,
}

impl Checker<'_> {
    pub(crate) fn findings(&mut self, faults: Vec<Fault>) -> Vec<Finding> {
        let mut findings = Vec::new();
        for ((subject, _), faults) in self.by_cause(faults) {
            let hint = self.remedy(&faults);
            findings.extend(faults.into_iter().map(|fault| Finding {
                kind: fault.kind(),
                line: Some(fault.line).filter(|_| fault.kind() != FindingKind::Page),
                message: format!("{subject} {}", fault.name),
                hint: hint.clone(),
                breaks_build: fault.weight == Weight::BreaksBuild,
                path: fault.path,
            }));
        }
        findings
    }

    pub(super) fn summaries(&mut self, faults: Vec<Fault>) -> Vec<Summary> {
        let groups = self.by_cause(faults).into_iter().map(|((subject, _), faults)| {
            let names = joined(faults.iter().map(|fault| fault.name.as_str()).collect());
            let place = |fault: &Fault| match fault.kind() {
                FindingKind::Page => self.snapshot.shown(&fault.path),
                _ => format!("{}:{}", self.snapshot.shown(&fault.path), fault.line),
            };
            let places = listed(&Vec::from_iter(faults.iter().map(place)));
            let link = match faults[0].kind() {
                FindingKind::Import | FindingKind::Package => "imported in",
                FindingKind::Page | FindingKind::Syntax => "in",
                _ => "used in",
            };
            Summary {
                text: format!("{subject} {names}, {link} {places}; {}", self.remedy(&faults)),
                breaks_build: faults.iter().any(|fault| fault.weight == Weight::BreaksBuild),
            }
        });
        groups.collect()
    }

    /// By how their messages start, and by the kind of their remedy.
    fn by_cause(&mut self, mut faults: Vec<Fault>) -> IndexMap<(String, String), Vec<Fault>> {
        faults.retain(|fault| fault.weight != Weight::Harmless);
        let faults = self.without_styles_from_elsewhere(faults);
        let shown = |path: &Utf8PathBuf| self.snapshot.draft.shown(path);
        let mut groups: IndexMap<(String, String), Vec<Fault>> = IndexMap::new();
        for fault in faults {
            let key = match &fault.cause {
                Cause::NoFile { expected } => ("there is no file for".to_owned(), shown(expected)),
                Cause::NotOffered { module, .. } => {
                    (format!("`{}` lacks", shown(module)), String::new())
                }
                Cause::Undeclared { folder, package } => (
                    format!("`{}` does not declare", shown(&folder.join("package.json"))),
                    if package == "next" { package.clone() } else { String::new() },
                ),
                Cause::Undefined { stylesheet, name, .. } => (
                    format!("`{}` does not define", shown(stylesheet)),
                    format!("{:?}", (name.shadcn_token().is_some(), name.library())),
                ),
                Cause::NoLayout { router } => ("Next.js".to_owned(), shown(router) + &fault.name),
                Cause::UnusedImport { tsconfig } => {
                    (format!("`{}` forbids the unused", shown(tsconfig)), String::new())
                }
                Cause::Syntax => ("the code does not parse:".to_owned(), String::new()),
            };
            groups.entry(key).or_default().push(fault);
        }
        groups
    }
}

/// The first few of `names`, and how many more there are.
fn joined(names: IndexSet<&str>) -> String {
    const MOST_NAMED: usize = 4;
    let mut shown: Vec<String> = names.iter().take(MOST_NAMED).map(|&it| it.to_owned()).collect();
    if names.len() > shown.len() {
        shown.push(format!("{} more", names.len() - shown.len()));
    }
    match shown.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        _ => shown.concat(),
    }
}
