//! Agents: which project one means, the lease that makes it that project's only watcher, and its waits.
//! A session is one `wensity-mcp` process.

use std::sync::Arc;
use std::time::Duration;

use wensity_base::{Code, Error, Result};

use crate::Millis;
use crate::hub::Hub;
use crate::project::{Delivery, Project};
use crate::snapshot::Report;

/// How often a session renews its lease.
pub const HEARTBEAT: Duration = Duration::from_secs(5);

impl Hub {
    /// The project that a session means when it names none. It is never a guess between two.
    pub fn only_project(&self, session: &str) -> Result<String> {
        let (projects, now) = self.lock();
        let active: Vec<&Project> =
            projects.values().filter(|project| project.is_active(now)).collect();
        if active.len() > 1 {
            let ids: Vec<&str> = active.iter().map(|project| project.id.as_str()).collect();
            return Err(Error::new(
                Code::ProjectAmbiguous,
                format!("{} projects are active", ids.len()),
            )
            .hint("name one; `list_projects` shows their pages")
            .detail("projects", ids));
        }
        let watched = projects.values().find(|project| project.is_watched_by(session));
        watched.or(active.first().copied()).map(|project| project.id.clone()).ok_or_else(|| {
            Error::new(Code::HubProjectNotFound, "no page is reporting to the hub")
                .hint("open the app in a browser with `<Devtools />` mounted, or name a registered project")
        })
    }

    /// Makes the session the project's watcher, ready for an issue.
    pub fn claim(&self, session: &str, id: &str) -> Result<()> {
        let (mut projects, now) = self.lock();
        if let Some(other) =
            projects.values().find(|project| project.is_watched_by(session) && project.id != id)
        {
            return Err(Error::new(
                Code::SessionAlreadyWatching,
                format!("this session watches `{}`", other.id),
            )
            .hint("call `release_project` first"));
        }
        let project = self.open(&mut projects, id, now)?;
        refuse_rival(project, session).inspect_err(|_| project.conflict_at = Some(now))?;
        project.lease_to(session, now);
        project.lease.iter_mut().for_each(|lease| lease.is_busy = false);
        Ok(())
    }

    /// Fails if another session watches the project, since its issues are then that one's to move on.
    pub fn ensure_no_rival(&self, session: &str, id: &str) -> Result<()> {
        self.read(id, |project, _| refuse_rival(project, session))?
    }

    /// False when the session has no lease to renew.
    pub fn renew(&self, session: &str) -> bool {
        self.with_lease(session, |project, now| project.lease_to(session, now)).is_some()
    }

    pub fn is_watching(&self, session: &str) -> bool {
        self.with_lease(session, |_, _| {}).is_some()
    }

    pub async fn stopped(&self) {
        let _ = self.is_stopped.subscribe().wait_for(|is_stopped| *is_stopped).await;
    }

    /// Ends the lease of a session that has gone. An issue that may not have reached it is queued again.
    pub fn disconnect(&self, session: &str) -> Option<String> {
        let id = self.with_lease(session, Project::end_lease)?;
        self.changes.send_replace(());
        Some(id)
    }

    /// Ends a lease at its holder's wish, and names the project.
    pub fn release(&self, session: &str) -> Option<String> {
        self.renew(session);
        self.disconnect(session)
    }

    /// Waits for an issue to be sent. Dropping the future loses none.
    pub async fn next_issue(&self, session: &str, id: &str) -> Result<Delivery> {
        self.claim(session, id)?;
        let delivery = self.wait(session, id, Project::deliver).await?;
        self.changes.send_replace(());
        Ok(delivery)
    }

    pub async fn next_snapshot(&self, session: &str, id: &str) -> Result<Arc<Report>> {
        self.claim(session, id)?;
        let before = self.read(id, |project, _| project.latest.clone())?;
        let is_new = |report: &Arc<Report>| {
            before.as_ref().is_none_or(|before| !Arc::ptr_eq(before, report))
        };
        self.wait(session, id, |project, _| project.latest.clone().filter(is_new)).await
    }

    async fn wait<T>(
        &self,
        session: &str,
        id: &str,
        look: impl Fn(&mut Project, Millis) -> Option<T>,
    ) -> Result<T> {
        let mut changes = self.changes.subscribe();
        loop {
            match self.read(id, |project, now| {
                project.is_watched_by(session).then(|| look(project, now))
            })? {
                Some(Some(found)) => return Ok(found),
                Some(None) => drop(changes.changed().await),
                None => {
                    return Err(Error::new(Code::LeaseEnded, format!("this session no longer watches `{id}`"))
                        .hint("it was released, or the hub was stopped; watch again only if the person wants that"));
                }
            }
        }
    }

    fn with_lease(&self, session: &str, work: impl FnOnce(&mut Project, Millis)) -> Option<String> {
        let (mut projects, now) = self.lock();
        let project = projects.values_mut().find(|project| project.is_watched_by(session))?;
        work(project, now);
        Some(project.id.clone())
    }

    /// Ends every lease, and with them every wait.
    pub(crate) fn dismiss_agents(&self) {
        let (mut projects, now) = self.lock();
        projects.values_mut().for_each(|project| project.end_lease(now));
        self.is_stopped.send_replace(true);
        self.changes.send_replace(());
    }
}

fn refuse_rival(project: &Project, session: &str) -> Result<()> {
    if project.lease.is_none() || project.is_watched_by(session) {
        return Ok(());
    }
    Err(Error::new(Code::LeaseConflict, format!("another agent is watching `{}`", project.id))
        .hint("go on in that session, or have it call `release_project`"))
}
