//! `wensity doctor`: every link from the daemon to the browser, checked without changing any.

mod agents;
mod hub;
mod project;
mod registries;

use std::sync::Arc;

use wensity_base::{Code, Error, Result};
use wensity_proto::v1::{Check, CheckLevel, DoctorReport, DoctorRequest};

use crate::call::Call;
use crate::scope::{self, Reader};

const SCHEMA_VERSION: u32 = 1;

#[derive(Default)]
struct Findings {
    checks: Vec<Check>,
    next_steps: Vec<String>,
}

impl Findings {
    fn pass(&mut self, id: &str, message: impl Into<String>) {
        self.checks.push(Check {
            id: id.to_owned(),
            level: CheckLevel::Pass.into(),
            message: message.into(),
        });
    }

    fn problem(
        &mut self,
        id: &str,
        level: CheckLevel,
        message: impl Into<String>,
        step: impl Into<String>,
    ) {
        self.checks.push(Check { id: id.to_owned(), level: level.into(), message: message.into() });
        let step = step.into();
        if !step.is_empty() && !self.next_steps.contains(&step) {
            self.next_steps.push(step);
        }
    }

    fn error(&mut self, id: &str, level: CheckLevel, error: &Error) {
        let step =
            error.hints.first().map_or("", |hint| hint.trim_start_matches("nothing was changed; "));
        self.problem(id, level, &error.message, step);
    }

    fn extend(&mut self, more: Self) {
        self.checks.extend(more.checks);
        self.next_steps.extend(more.next_steps);
    }
}

pub(super) async fn run(call: Arc<Call>, request: DoctorRequest) -> Result<DoctorReport> {
    let mut findings = Findings::default();
    findings.pass(
        "daemon",
        match &call.daemon.socket {
            Some(socket) => {
                format!("wensityd {} answers at {}", wensity_proto::VERSION, socket.display())
            }
            None => format!(
                "wensityd {} runs privately, for one command at a time",
                wensity_proto::VERSION
            ),
        },
    );
    let location = match scope::locate(&call).await {
        Ok(location) => Some(location),
        Err(error) => {
            let level = if error.code == Code::ProjectNotFound {
                CheckLevel::Warn
            } else {
                CheckLevel::Fail
            };
            findings.error("project", level, &error);
            None
        }
    };
    if let Some(location) = &location {
        findings.extend(
            Reader::at(&call, location.clone()).read(|context| Ok(project::check(context))).await?,
        );
    }
    registries::check(&call, &mut findings).await;
    let status = request.hub.unwrap_or_default();
    let selection = hub::select(&status, request.project_id, location.as_ref());
    findings.extend(agents::check(&call, location, selection != hub::Selection::Unused).await?);
    let state = hub::check(&status, &selection, &mut findings);
    Ok(DoctorReport {
        schema_version: SCHEMA_VERSION,
        ok: findings.checks.iter().all(|check| check.level() != CheckLevel::Fail),
        state: state.to_owned(),
        hub_url: status.url,
        generated_at: format!("{:.3}", call.daemon.clock.now()),
        selected_project_id: if let hub::Selection::One(id) = selection { Some(id) } else { None },
        checks: findings.checks,
        projects: status.projects,
        next_steps: findings.next_steps,
    })
}
