//! The one check of a project: whether its components compile, and find the CSS that they count on.
//!
//! A [`Checker`] reads a snapshot, so the same code judges the disk for `wensity check` and the result of a plan.
//! Where it cannot tell, it says nothing.

mod fault;
mod modules;
mod pages;
mod plan;
mod remedy;
mod stylesheet;
mod supply;
mod unused;

use std::collections::BTreeSet;
use std::rc::Rc;

use camino::{Utf8Path, Utf8PathBuf};
use foldhash::HashMap;
use wensity_base::{ItemId, RelPath};
use wensity_project::record::{FileRecord, Record};
use wensity_project::{Family, Package, Project};
use wensity_source::parallel;
use wensity_source::script::SyntaxError;
use wensity_source::survey::{Props, Survey};

pub(crate) use self::fault::{Cause, Fault};
pub use self::fault::{Finding, FindingKind};
pub(crate) use self::plan::check_plan;
use self::stylesheet::Stylesheet;
use crate::builder::PlanBuilder;
use crate::imports::{ImportIndex, Resolver, from_root};
use crate::snapshot::Snapshot;

struct Script {
    text: String,
    survey: Result<Survey, SyntaxError>,
}

impl Script {
    fn of(path: &Utf8Path, bytes: &[u8]) -> Self {
        let text = String::from_utf8_lossy(bytes).into_owned();
        Self { survey: Survey::read(path.as_str(), &text), text }
    }
}

/// The scripts that a checker has parsed, which spare the next checker that work.
struct ParsedScripts {
    scripts: HashMap<Utf8PathBuf, Option<Rc<Script>>>,
    props: HashMap<Utf8PathBuf, Option<Rc<Props>>>,
}

pub(crate) struct Reach {
    /// The modules, with the files that pass their exports on.
    pub modules: BTreeSet<RelPath>,
    pub importers: BTreeSet<RelPath>,
}

pub(crate) struct Checker<'a> {
    /// The folder of the app whose stylesheet serves a shared package that has no settings of its own.
    pub app: Utf8PathBuf,
    snapshot: &'a Snapshot<'a>,
    record: &'a Record,
    /// The plan whose result the snapshot shows.
    plan: Option<&'a PlanBuilder<'a>>,
    resolver: Resolver<'a>,
    scripts: HashMap<Utf8PathBuf, Option<Rc<Script>>>,
    props: HashMap<Utf8PathBuf, Option<Rc<Props>>>,
    /// By the folder of the importer and the specifier.
    targets: HashMap<(String, String), modules::Target>,
    /// By the folder of a package, and the settings that name the stylesheet.
    stylesheets: HashMap<(Utf8PathBuf, Family), Option<Rc<Stylesheet>>>,
}

impl<'a> Checker<'a> {
    pub(crate) fn of_disk(snapshot: &'a Snapshot<'a>) -> Self {
        Self {
            app: snapshot.project.package.dir.clone(),
            snapshot,
            record: &snapshot.record,
            plan: None,
            resolver: Resolver::without_search(snapshot),
            scripts: HashMap::default(),
            props: HashMap::default(),
            targets: HashMap::default(),
            stylesheets: HashMap::default(),
        }
    }

    fn of_plan(plan: &'a PlanBuilder<'a>) -> Self {
        Self { record: &plan.new_record, plan: Some(plan), ..Self::of_disk(plan) }
    }

    fn into_scripts(self) -> ParsedScripts {
        ParsedScripts { scripts: self.scripts, props: self.props }
    }

    /// Takes over what was parsed of the files that have not changed since.
    fn reuse(&mut self, ParsedScripts { mut scripts, mut props }: ParsedScripts) {
        let draft = &self.snapshot.draft;
        scripts.retain(|path, script| {
            draft.read_source(path).as_deref() == script.as_ref().map(|it| it.text.as_bytes())
        });
        props.retain(|path, _| scripts.contains_key(path));
        self.scripts = scripts;
        self.props = props;
    }

    /// All that can be wrong with a file of a component.
    pub(crate) fn component_faults(&mut self, path: &RelPath) -> Vec<Fault> {
        let mut faults = self.import_faults(path, &|_| true);
        faults.extend(self.unused_import_faults(path));
        faults.extend(self.style_faults(path));
        faults.extend(self.page_fault(path));
        faults
    }

    pub(crate) fn syntax_fault(&mut self, path: &RelPath) -> Option<Fault> {
        let script = self.script(&self.snapshot.draft.absolute(path))?;
        let error = script.survey.as_ref().err()?;
        Some(Fault::new(path, error.line, Cause::Syntax, &error.message).certain())
    }

    /// The file's text, if it can be read.
    pub(crate) fn text(&mut self, path: &RelPath) -> Option<String> {
        Some(self.script(&self.snapshot.draft.absolute(path))?.text.clone())
    }

    /// The files that import one of `modules`, directly or through files that pass its exports on.
    pub(crate) fn importers_of(
        &mut self,
        index: &ImportIndex<'_>,
        mut modules: BTreeSet<RelPath>,
    ) -> Reach {
        loop {
            let importers: BTreeSet<RelPath> =
                index.uses_of(&modules).into_iter().map(|it| it.importer).collect();
            let known = modules.len();
            modules.extend(importers.iter().filter(|it| self.passes_exports_on(it)).cloned());
            if modules.len() == known {
                return Reach { modules, importers };
            }
        }
    }

    fn passes_exports_on(&mut self, path: &RelPath) -> bool {
        let script = self.script(&self.snapshot.draft.absolute(path));
        let survey = script.as_ref().and_then(|script| script.survey.as_ref().ok());
        survey.is_some_and(|it| !it.forwards.is_empty() || !it.module.star_exports.is_empty())
    }

    fn script(&mut self, path: &Utf8Path) -> Option<Rc<Script>> {
        if let Some(script) = self.scripts.get(path) {
            return script.clone();
        }
        let script = self.source(path).map(|bytes| Rc::new(Script::of(path, &bytes)));
        self.scripts.insert(path.to_owned(), script.clone());
        script
    }

    /// Parses at once, on all cores, files that will be checked one by one.
    pub(crate) fn parse_ahead<'p>(&mut self, paths: impl Iterator<Item = &'p RelPath>) {
        let files = paths.map(|path| self.snapshot.draft.absolute(path));
        let unparsed = files.filter(|file| !self.scripts.contains_key(file));
        let sources: Vec<_> =
            unparsed.filter_map(|file| Some((self.source(&file)?, file))).collect();
        let scripts = parallel::map(&sources, |(bytes, file)| Script::of(file, bytes));
        for ((_, file), script) in sources.into_iter().zip(scripts) {
            self.scripts.insert(file, Some(Rc::new(script)));
        }
    }

    fn source(&self, path: &Utf8Path) -> Option<Vec<u8>> {
        let draft = &self.snapshot.draft;
        draft.is_file(path).then(|| draft.read_source(path))?
    }

    fn project_of(&mut self, file: &Utf8Path) -> Rc<Project> {
        self.resolver.project(&Package::owning(&self.snapshot.draft, file))
    }

    /// The item that has the file, by preference one whose version the file is.
    fn item_of(&self, file: &Utf8Path) -> Option<(&'a ItemId, &'a FileRecord)> {
        let path = from_root(self.snapshot, file)?;
        let items =
            self.record.all().filter_map(|(_, id, item)| Some((id, item.files.get(&path)?)));
        items.min_by_key(|(_, file)| file.is_held_by_another())
    }
}
