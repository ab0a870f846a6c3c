use wensity_proto::v1::{Failure, MatchStrength, SearchRequest, SearchResults};

use crate::output::Exit;
use crate::render::{BOLD, DIM, GREEN, Page, YELLOW};
use crate::session::Session;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Only this one: `@ns`, `owner/repo[#ref]` or the URL of an index
    registry: Option<String>,
    /// Only items of this kind, such as `component` or `block`
    #[arg(long = "type", value_name = "KIND")]
    kind: Option<String>,
    /// Only items in this category
    #[arg(long)]
    category: Option<String>,
}

pub(crate) async fn run(args: Args, session: &Session) -> Result<Exit, Failure> {
    let Args { registry, kind, category } = args;
    let request = SearchRequest {
        registry,
        kind,
        category,
        limit: Some(u32::MAX),
        ..SearchRequest::default()
    };
    let found = session.call(request).await?;
    session.output.data(&found, |page| draw(page, &found));
    session.output.warnings(&found.warnings);
    Ok(Exit::Done)
}

pub(super) fn draw(page: &mut Page, found: &SearchResults) {
    let width = found.results.iter().map(|hit| hit.id.chars().count()).max().unwrap_or(0) + 2;
    for hit in &found.results {
        page.column(BOLD, &hit.id, width);
        if hit.installed {
            page.styled(GREEN, "[installed] ");
        }
        if hit.import_path.is_some() {
            page.styled(GREEN, "[in this project] ");
        }
        if hit.r#match() == MatchStrength::Weak {
            page.styled(DIM, "[weak] ");
        }
        if hit.access_label != "Free" {
            page.styled(YELLOW, format!("[{}] ", hit.access_label));
        }
        page.styled(DIM, &hit.description).end_within_terminal();
    }
    if let Some(message) = &found.message {
        page.text(message).end();
    }
}
