use wensity_proto::v1::{
    CheckLevel, DoctorReport, DoctorRequest, Failure, HubStatus, HubStatusRequest,
};

use crate::output::Exit;
use crate::render::{BOLD, GREEN, PLAIN, Page, RED, YELLOW};
use crate::session::Session;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The project to follow through the hub; the one registered here unless given
    #[arg(long, value_name = "ID")]
    project: Option<String>,
}

pub(crate) async fn run(args: Args, session: &Session) -> Result<Exit, Failure> {
    let probe = session.client.probe_shared().await;
    let hub = match &probe {
        Ok(()) => session.client.call_hub(&session.directory, HubStatusRequest {}).await,
        // The hub runs in the daemon, so asking for it would be another wait.
        Err(_) => Ok(HubStatus::default()),
    };
    let hub = hub.unwrap_or_else(|failure| HubStatus {
        warnings: failure.error.into_iter().map(|error| error.message).collect(),
        ..HubStatus::default()
    });
    let mut report =
        session.call(DoctorRequest { project_id: args.project, hub: Some(hub) }).await?;
    if let Err(failure) = probe {
        fail_daemon_check(&mut report, failure);
    }
    session.output.data(&report, |page| draw(page, &report));
    Ok(if report.ok { Exit::Done } else { Exit::Failed })
}

/// The report came from a private daemon, which knows nothing of the shared one.
fn fail_daemon_check(report: &mut DoctorReport, failure: Failure) {
    let error = failure.error.unwrap_or_default();
    if let Some(check) = report.checks.iter_mut().find(|check| check.id == "daemon") {
        check.set_level(CheckLevel::Fail);
        check.message = error.message;
    }
    report.next_steps.splice(0..0, error.hints);
    report.ok = false;
}

fn draw(page: &mut Page, report: &DoctorReport) {
    let width = report.checks.iter().map(|check| check.id.chars().count()).max().unwrap_or(0) + 2;
    for check in &report.checks {
        let (style, mark) = match check.level() {
            CheckLevel::Fail => (RED, "✗ "),
            CheckLevel::Warn => (YELLOW, "! "),
            _ => (GREEN, "✓ "),
        };
        page.styled(style, mark).column(PLAIN, &check.id, width).text(&check.message).end();
    }
    if !report.next_steps.is_empty() {
        page.gap();
        page.styled(BOLD, "Next steps").end();
    }
    for (index, step) in report.next_steps.iter().enumerate() {
        page.text(format!("  {}. {step}", index + 1)).end();
    }
}
