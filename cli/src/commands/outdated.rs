use wensity_proto::v1::{Failure, OutdatedItems, OutdatedRequest};

use crate::output::Exit;
use crate::render::{self, BOLD, DIM, Page, YELLOW};
use crate::session::Session;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Exit with 1 when an item is behind its registry, or could not be checked
    #[arg(long)]
    check: bool,
}

pub(crate) async fn run(args: Args, session: &Session) -> Result<Exit, Failure> {
    let outdated = session.call(OutdatedRequest {}).await?;
    session.output.data(&outdated, |page| draw(page, &outdated));
    session.output.warnings(&outdated.warnings);
    session.output.notice(|page| {
        for advice in &outdated.advice {
            render::warning(page, &advice.message);
            render::hint(page, &advice.hint);
        }
    });
    let is_behind = outdated.items.iter().any(|item| item.changed_upstream);
    Ok(if args.check && (is_behind || !outdated.warnings.is_empty()) {
        Exit::Failed
    } else {
        Exit::Done
    })
}

fn draw(page: &mut Page, OutdatedItems { items, warnings, .. }: &OutdatedItems) {
    let mut project = None;
    for item in items {
        render::project_heading(page, &mut project, item.project.as_deref());
        page.styled(BOLD, &item.id).end();
        item.files.iter().for_each(|path| {
            page.text("  ").text(path).styled(YELLOW, "   changed upstream").end()
        });
        if item.changed_upstream && item.files.is_empty() {
            page.text("  ").styled(YELLOW, "same files, but the registry has changed the CSS or packages that come with them").end();
        }
        item.differing_since_adoption
            .iter()
            .for_each(|path| page.text("  ").text(path).styled(DIM, "   of unknown version").end());
    }
    page.gap();
    if items.is_empty() {
        let what = if warnings.is_empty() { "Everything" } else { "What could be checked" };
        page.text(format!("{what} is up to date")).end();
    }
    if items.iter().any(|item| item.changed_upstream) {
        page.text("`wensity diff --upstream` shows the changes, and `wensity update` merges them")
            .end();
    }
    if items.iter().any(|item| !item.differing_since_adoption.is_empty()) {
        page.text("Where `wensity diff ITEM` shows no edit of yours, `wensity update ITEM --overwrite` takes the registry's version").end();
    }
}
