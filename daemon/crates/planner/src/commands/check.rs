//! `wensity check`: the installed and the untracked components, the code that uses them, and the record. It is offline.

use std::collections::BTreeSet;

use camino::{Utf8Path, Utf8PathBuf};
use foldhash::HashSet;
use wensity_base::{Error, RelPath, Result};
use wensity_project::record::FILE_NAME;
use wensity_project::{Family, Location, import_candidates};
use wensity_source::conflicts;
use wensity_source::script::is_script;

use super::status::{covered, files_without_base, lost_bases_of, markers_in_lockfile};
use crate::check::{Cause, Checker, Fault};
use crate::imports::{ImportIndex, from_root};
use crate::snapshot::Snapshot;
use crate::{Context, Finding, FindingKind};

#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct CheckReport {
    /// Those with one remedy stand together.
    pub findings: Vec<Finding>,
    /// How many files of components were checked.
    pub components: usize,
    /// How many other files were checked because they import one.
    pub importers: usize,
}

/// The caller's project, or from a workspace's root every member. Messages name files from the caller's project.
pub fn check(context: &Context<'_>) -> Result<CheckReport> {
    let own = Snapshot::read(context)?;
    let lockfile = RelPath::new(FILE_NAME)?;
    let (with_items, mut problems) = covered(&own)?;
    problems.extend(own.stored.has_conflict_markers.then(markers_in_lockfile));
    let mut findings: Vec<Finding> = problems.iter().map(|it| of_record(&lockfile, it)).collect();
    let mut checker = Checker::of_disk(&own);
    let mut all = Components::default();
    let mut faults = Vec::new();
    for location in projects(&own, with_items)? {
        let member_context = context.at(&location);
        let member =
            (location != *context.location).then(|| Snapshot::read(&member_context)).transpose()?;
        let snapshot = member.as_ref().unwrap_or(&own);
        checker.app = location.dir.clone();
        let paths = all.add(snapshot);
        checker.parse_ahead(paths.iter());
        for path in paths {
            faults.extend(checker.component_faults(&path));
            faults.extend(is_script(path.as_str()).then(|| checker.syntax_fault(&path)).flatten());
        }
        for path in files_without_base(snapshot) {
            let finding = of_record(path, &lost_bases_of(&[own.shown(path)]));
            findings.extend((!findings.contains(&finding)).then_some(finding));
        }
    }
    for path in &all.stylesheets {
        faults.extend(checker.stylesheet_import_faults(path));
    }
    let index = ImportIndex::build(&own);
    let reach = checker.importers_of(&index, all.files.clone());
    let modules: HashSet<Utf8PathBuf> =
        reach.modules.iter().map(|it| own.draft.absolute(it)).collect();
    let is_in_scope = |path: &RelPath| {
        !all.files.contains(path) && own.draft.absolute(path).starts_with(&context.location.dir)
    };
    let importers: BTreeSet<RelPath> = reach.importers.into_iter().filter(is_in_scope).collect();
    let dangling: BTreeSet<RelPath> =
        index.with_dangling_imports().into_iter().filter(is_in_scope).collect();
    for path in importers.union(&dangling) {
        let found = checker.import_faults(path, &|module| modules.contains(module));
        faults.extend(found.into_iter().filter(|fault| all.is_concerned_by(&own, fault)));
    }
    for path in all.files.iter().chain(&all.stylesheets).chain(&importers) {
        findings.extend(markers(
            path,
            &checker.text(path).unwrap_or_default(),
            all.is_recorded(path),
        ));
    }
    findings.extend(checker.findings(faults));
    Ok(CheckReport { findings, components: all.files.len(), importers: importers.len() })
}

/// At a workspace's root, the members that have settings count even if they have no items.
fn projects(own: &Snapshot<'_>, mut with_items: Vec<Location>) -> Result<Vec<Location>> {
    let members =
        if own.key == "." { own.context.location.members(own.context.files)? } else { Vec::new() };
    for member in members {
        let has = |family: Family| own.draft.is_file(&member.dir.join(family.file_name()));
        if (has(Family::Shadcn) || has(Family::Wensity)) && !with_items.contains(&member) {
            with_items.push(member);
        }
    }
    Ok(with_items)
}

#[derive(Default)]
struct Components {
    /// Those that exist.
    files: BTreeSet<RelPath>,
    recorded: BTreeSet<RelPath>,
    folders: BTreeSet<Utf8PathBuf>,
    stylesheets: BTreeSet<RelPath>,
}

impl Components {
    /// Takes in one project's, and gives the files that no earlier project had.
    fn add(&mut self, snapshot: &Snapshot<'_>) -> Vec<RelPath> {
        const DEEPEST: usize = 4;
        let Snapshot { draft, project, .. } = snapshot;
        let mut files: BTreeSet<RelPath> = snapshot
            .items()
            .values()
            .flat_map(|item| item.bases())
            .map(|(path, _)| path.clone())
            .collect();
        self.recorded.extend(files.iter().chain(snapshot.moves.files.keys()).cloned());
        for layout in [Family::Shadcn, Family::Wensity].map(|family| project.layout(draft, family))
        {
            for folder in [&layout.ui.path, &layout.wensity.path] {
                let Ok(folder) = draft.real(folder) else { continue };
                if self.folders.insert(folder.clone()) && draft.is_directory(&folder) {
                    let scripts =
                        draft.walk(&folder, DEEPEST).into_iter().filter(|it| is_component(it));
                    files.extend(scripts.filter_map(|path| from_root(snapshot, &path)));
                }
            }
            self.stylesheets.extend(from_root(snapshot, &layout.css));
        }
        self.stylesheets
            .extend(snapshot.items().values().flat_map(|item| item.css.keys().cloned()));
        files
            .into_iter()
            .filter(|path| snapshot.exists(path) && self.files.insert(path.clone()))
            .collect()
    }

    fn is_recorded(&self, path: &RelPath) -> bool {
        self.recorded.contains(path)
    }

    /// The rest of the user's code is the compiler's business.
    fn is_concerned_by(&self, snapshot: &Snapshot<'_>, fault: &Fault) -> bool {
        match &fault.cause {
            Cause::NotOffered { .. } => true,
            Cause::NoFile { expected } => {
                let mut files =
                    import_candidates(expected).filter_map(|it| from_root(snapshot, &it));
                self.folders.iter().any(|folder| expected.starts_with(folder))
                    || files.any(|file| self.is_recorded(&file))
            }
            _ => false,
        }
    }
}

/// A test or a story only uses components.
fn is_component(path: &Utf8Path) -> bool {
    let name = path.file_name().unwrap_or_default();
    is_script(name) && ![".test.", ".spec.", ".stories.", ".d."].iter().any(|it| name.contains(it))
}

fn of_record(path: &RelPath, problem: &Error) -> Finding {
    Finding {
        kind: FindingKind::Record,
        path: path.clone(),
        line: None,
        message: problem.message.clone(),
        hint: problem.hints.concat(),
        breaks_build: false,
    }
}

fn markers(path: &RelPath, text: &str, is_recorded: bool) -> Vec<Finding> {
    if !text.contains("<<<<<<<") {
        return Vec::new();
    }
    let hint = if is_recorded {
        "`wensity resolve` settles that"
    } else {
        "keep one side, and delete the markers"
    };
    let findings = conflicts::find(path.as_str(), text).into_iter().map(|conflict| Finding {
        kind: FindingKind::Conflict,
        path: path.clone(),
        line: Some(conflict.line),
        message: match conflict.component {
            Some(name) => format!("`{name}` has conflict markers"),
            None => "the file has conflict markers".to_owned(),
        },
        hint: hint.to_owned(),
        breaks_build: is_script(path.as_str()),
    });
    findings.collect()
}
