use wensity_proto::v1::{CheckReport, CheckRequest, Failure};

use crate::output::Exit;
use crate::render::{self, BOLD, GREEN, Page, RED, counted};
use crate::session::Session;

pub(crate) async fn run(session: &Session) -> Result<Exit, Failure> {
    let report = session.call(CheckRequest {}).await?;
    session.output.data(&report, |page| draw(page, &report));
    Ok(if report.findings.is_empty() { Exit::Done } else { Exit::Failed })
}

/// Each finding starts with `path:line:`, which editors and CI link. Those with one remedy share its hint.
fn draw(page: &mut Page, report: &CheckReport) {
    for group in report.findings.chunk_by(|one, other| one.hint == other.hint) {
        for finding in group {
            let line = finding.line.map(|line| format!(":{line}")).unwrap_or_default();
            page.styled(BOLD, format!("{}{line}:", finding.path)).text(" ");
            page.text(&finding.message).end();
        }
        render::hint(page, &group[0].hint);
        page.gap();
    }
    let components = counted(report.components as usize, "component file");
    let checked = match report.importers {
        0 => components,
        1 => format!("{components} and 1 file that imports from there"),
        count => format!("{components} and {count} files that import from there"),
    };
    match report.findings.len() {
        0 => page.styled(GREEN.bold(), "No problems"),
        count => page.styled(RED.bold(), counted(count, "problem")),
    };
    // With no components, the problems are in the stylesheet or the record.
    if report.components > 0 || report.findings.is_empty() {
        page.text(format!(" in {checked}"));
    }
    page.end();
}
