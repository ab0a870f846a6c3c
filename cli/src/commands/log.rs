use wensity_proto::v1::{Failure, Log, LogRequest};

use crate::output::Exit;
use crate::render::{BOLD, CYAN, DIM, Page, YELLOW, counted};
use crate::session::Session;

const MAX_NAMES: usize = 4;

pub(crate) async fn run(session: &Session) -> Result<Exit, Failure> {
    let log = session.call(LogRequest {}).await?;
    session.output.data(&log, |page| draw(page, &log, session));
    session.output.warnings(&log.warnings);
    Ok(Exit::Done)
}

fn draw(page: &mut Page, log: &Log, session: &Session) {
    if log.changes.is_empty() {
        page.text("No changes have been made here on this machine").end();
    }
    for change in &log.changes {
        let names = if change.items.len() > MAX_NAMES {
            counted(change.items.len(), "item")
        } else {
            change.items.join(" ")
        };
        page.column(BOLD, &change.number.to_string(), 5)
            .column(DIM, &change.time.replace('T', " ").replace('Z', " UTC"), 25)
            .column(CYAN, &change.by, 7)
            .column(BOLD, &change.action, 8.max(change.action.len() + 1))
            .text(names);
        page.styled(DIM, format!("   {}", counted(change.files.len(), "file")));
        if change.undone {
            page.styled(YELLOW, "   undone");
        }
        page.end();
        change
            .files
            .iter()
            .filter(|_| session.output.is_verbose())
            .for_each(|path| page.text("  ").text(path).end());
    }
}
