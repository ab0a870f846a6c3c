use wensity_proto::v1::{Failure, OutdatedItems, OutdatedRequest};

use crate::output::Exit;
use crate::render::{self, BOLD, DIM, Page, YELLOW};
use crate::session::Session;

const MAX_TAGS: usize = 5;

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
        if let Some(tag) = &item.tag {
            let newer = item.newer_tags[..item.newer_tags.len().min(MAX_TAGS)].join(", ");
            let more = if item.newer_tags.len() > MAX_TAGS { ", …" } else { "" };
            page.text(format!("  at {tag}"))
                .styled(YELLOW, format!("   newer: {newer}{more}"))
                .end();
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
    let tagged = |is_named: bool| {
        items.iter().find(|it| it.tag.is_some() && it.id.starts_with('@') == is_named)
    };
    if let Some(item) = tagged(false) {
        let repository = item.id.split('/').take(2).collect::<Vec<_>>().join("/");
        page.text(format!(
            "A tag stays until you name another, as in `wensity update {repository}#{}`",
            item.newer_tags[0]
        ))
        .end();
    }
    if tagged(true).is_some() {
        page.text("A namespace stays at its tag until you change that in `registries`, and run `wensity update`").end();
    }
    if items.iter().any(|item| !item.differing_since_adoption.is_empty()) {
        page.text("Where `wensity diff ITEM` shows no edit of yours, `wensity update ITEM --overwrite` takes the registry's version").end();
    }
}
