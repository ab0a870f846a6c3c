use wensity_proto::v1::{DiffRequest, DiffSummaryRequest, Failure};

use crate::output::Exit;
use crate::render::{self, BOLD};
use crate::session::Session;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Installed items; all of them unless named
    #[arg(value_name = "ITEM")]
    items: Vec<String>,
    /// Show what the registry changed, not what you did
    #[arg(long)]
    upstream: bool,
    /// Say in a few lines which components, classes and props changed
    #[arg(long)]
    summary: bool,
}

pub(crate) async fn run(args: Args, session: &Session) -> Result<Exit, Failure> {
    let Args { items, upstream, summary } = args;
    let request = DiffRequest { items, upstream };
    let (file_count, warnings) = if summary {
        let summaries = session.call(DiffSummaryRequest { diff: Some(request) }).await?;
        session.output.data(&summaries, |page| {
            for file in &summaries.files {
                page.styled(BOLD, &file.path).end();
                render::diff_summary(page, "  ", &file.summary);
            }
        });
        (summaries.files.len(), summaries.warnings)
    } else {
        let diffs = session.call(request).await?;
        session.output.data(&diffs, |page| {
            diffs.files.iter().for_each(|file| render::diff(page, &file.diff));
        });
        (diffs.files.len(), diffs.warnings)
    };
    if file_count == 0 && warnings.is_empty() {
        session.output.notice(|page| {
            page.text(if upstream { "No file changed upstream" } else { "No local edits" }).end()
        });
    }
    session.output.warnings(&warnings);
    Ok(Exit::Done)
}
