//! The projects that the hub knows, and what anyone may read of them.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use camino::Utf8PathBuf;
use tokio::sync::watch;
use wensity_base::{Code, Error, Result, suggest};

use crate::Millis;
use crate::ledger::Impact;
use crate::project::{Move, Project, Summary};
use crate::roots::Roots;
use crate::snapshot::Report;
use crate::workflow::Tracked;

const MAX_PROJECTS: usize = 100;

pub(crate) type Projects = BTreeMap<String, Project>;

pub struct Hub {
    roots: Roots,
    clock: Box<dyn Fn() -> Millis + Send + Sync>,
    projects: Mutex<Projects>,
    /// Held while saving, so that an older state never lands on a newer one.
    saving: Mutex<()>,
    /// Wakes the agents that wait, and the task that saves.
    pub(crate) changes: watch::Sender<()>,
    pub(crate) is_stopped: watch::Sender<bool>,
}

impl Hub {
    /// Reads nothing and starts nothing.
    pub fn new(roots: Roots, clock: impl Fn() -> Millis + Send + Sync + 'static) -> Arc<Self> {
        let (projects, saving, changes, is_stopped) = Default::default();
        Arc::new(Self { roots, clock: Box::new(clock), projects, saving, changes, is_stopped })
    }

    /// The projects that have reported or are registered, and what is wrong with the files that they are kept in.
    pub fn projects(&self) -> (Vec<Summary>, Vec<String>) {
        let (mut projects, now) = self.lock();
        let registered = self.registered(&mut projects);
        for id in registered.iter().flat_map(BTreeMap::keys).take(MAX_PROJECTS) {
            // One that finds no room is left out.
            let _ = self.open(&mut projects, id, now);
        }
        let summaries: Vec<Summary> =
            projects.values().map(|project| project.summary(now)).collect();
        let unreadable =
            registered.err().map(|error| format!("{error}; no project's history is being saved"));
        let warnings = unreadable
            .into_iter()
            .chain(summaries.iter().flat_map(|summary| summary.warnings.clone()));
        let warnings = warnings.collect();
        (summaries, warnings)
    }

    pub fn project(&self, id: &str) -> Result<Summary> {
        self.read(id, |project, now| project.summary(now))
    }

    /// The issues on show, the worst first.
    pub fn issues(&self, id: &str) -> Result<Vec<Tracked>> {
        let mut issues: Vec<Tracked> =
            self.read(id, |project, _| project.current_issues().cloned().collect())?;
        issues.sort_by_key(|tracked| std::cmp::Reverse(tracked.issue.severity));
        Ok(issues)
    }

    pub fn issue(&self, id: &str, issue_id: &str) -> Result<Tracked> {
        self.read(id, |project, _| project.history.find(issue_id).cloned())?
            .ok_or_else(|| no_issue(id, issue_id))
    }

    pub fn impact(&self, id: &str) -> Result<Impact> {
        self.read(id, |project, _| project.history.ledger.impact(id))
    }

    pub fn acknowledge(&self, id: &str, issue_id: &str) -> Result<Tracked> {
        self.advance(id, issue_id, Move::Acknowledge)
    }

    /// Asks later snapshots to decide whether the issue is fixed.
    pub fn resolve(&self, id: &str, issue_id: &str) -> Result<Tracked> {
        self.advance(id, issue_id, Move::Resolve)
    }

    pub(crate) fn receive(&self, report: Report) -> Result<()> {
        let (mut projects, now) = self.lock();
        if self.open(&mut projects, &report.project_id, now).is_err() {
            make_room(&mut projects, now)?;
            projects.insert(report.project_id.clone(), Project::new(&report.project_id));
        }
        let project = self.open(&mut projects, &report.project_id, now)?;
        project.history.observe(&report, now);
        project.last_seen_at = Some(now);
        project.latest = Some(Arc::new(report));
        self.changes.send_replace(());
        Ok(())
    }

    /// Writes each history that has changed. It waits for the disk, but holds up no request meanwhile.
    pub(crate) fn save(&self) {
        let _in_turn = self.saving.lock().unwrap_or_else(PoisonError::into_inner);
        let unsaved = |project: &Project| {
            Some((
                project.id.clone(),
                project.store.as_ref()?.unsaved(&project.id, &project.history)?,
            ))
        };
        let writes: Vec<_> = self.lock().0.values().filter_map(unsaved).collect();
        for (id, write) in writes {
            let outcome = write.run();
            if let Some(store) =
                self.lock().0.get_mut(&id).and_then(|project| project.store.as_mut())
            {
                store.note(&write, outcome);
            }
        }
    }

    /// The projects, with no expired lease among them, and the time.
    pub(crate) fn lock(&self) -> (MutexGuard<'_, Projects>, Millis) {
        let mut projects = self.projects.lock().unwrap_or_else(PoisonError::into_inner);
        let now = (self.clock)();
        projects.values_mut().for_each(|project| project.end_expired_lease(now));
        (projects, now)
    }

    pub(crate) fn read<T>(
        &self,
        id: &str,
        work: impl FnOnce(&mut Project, Millis) -> T,
    ) -> Result<T> {
        let (mut projects, now) = self.lock();
        Ok(work(self.open(&mut projects, id, now)?, now))
    }

    pub(crate) fn change<T>(
        &self,
        id: &str,
        work: impl FnOnce(&mut Project, Millis) -> T,
    ) -> Result<T> {
        let output = self.read(id, work)?;
        self.changes.send_replace(());
        Ok(output)
    }

    /// Looks at the list of roots each time, since any version of wensity may register a project while the hub runs.
    pub(crate) fn open<'a>(
        &self,
        projects: &'a mut Projects,
        id: &str,
        now: Millis,
    ) -> Result<&'a mut Project> {
        let mut registered = self.registered(projects).unwrap_or_default();
        let root = registered.remove(id);
        if !projects.contains_key(id) {
            if root.is_none() {
                let known = projects
                    .keys()
                    .chain(registered.keys().filter(|id| !projects.contains_key(*id)));
                return Err(no_project(id).suggesting(suggest(id, known.map(String::as_str))));
            }
            make_room(projects, now)?;
        }
        let project = projects.entry(id.to_owned()).or_insert_with(|| Project::new(id));
        if let Some(root) =
            root.filter(|root| project.store.as_ref().is_none_or(|store| store.root != *root))
        {
            project.move_to(root, now);
        }
        Ok(project)
    }

    /// Also forgets each project that has been unregistered.
    fn registered(&self, projects: &mut Projects) -> Result<BTreeMap<String, Utf8PathBuf>> {
        let roots = self.roots.read()?;
        projects.retain(|id, project| project.store.is_none() || roots.contains_key(id));
        Ok(roots)
    }

    pub(crate) fn advance(&self, id: &str, issue_id: &str, asked: Move) -> Result<Tracked> {
        self.change(id, |project, now| project.advance(issue_id, asked, now))?
            .ok_or_else(|| no_issue(id, issue_id))
    }
}

/// At the limit, forgets the project that has been quiet for longest.
fn make_room(projects: &mut Projects, now: Millis) -> Result<()> {
    if projects.len() < MAX_PROJECTS {
        return Ok(());
    }
    let quiet =
        projects.values().filter(|project| !project.is_active(now) && project.lease.is_none());
    let Some(id) =
        quiet.min_by_key(|project| project.last_seen_at).map(|project| project.id.clone())
    else {
        return Err(Error::new(
            Code::LimitExceeded,
            format!("the hub has its limit of {MAX_PROJECTS} active projects"),
        )
        .hint("close the pages that you no longer need"));
    };
    projects.remove(&id);
    Ok(())
}

fn no_project(id: &str) -> Error {
    Error::new(
        Code::HubProjectNotFound,
        format!("no project `{id}` is registered or has reported to the hub"),
    )
    .hint("open its page in a browser, or run `wensity register --project ID` in its folder")
}

fn no_issue(id: &str, issue_id: &str) -> Error {
    Error::new(Code::IssueNotFound, format!("no issue `{issue_id}` in the project `{id}`"))
        .hint("`get_detected_issues` lists the current ones")
}
