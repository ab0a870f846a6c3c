use wensity_proto::v1::{Failure, ViewRequest, ViewedItem};

use crate::output::Exit;
use crate::render::{BOLD, PLAIN, Page};
use crate::session::Session;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// `button`, `@ns/button`, a URL, or a path to an item's JSON
    #[arg(value_name = "ITEM", required = true)]
    items: Vec<String>,
}

pub(crate) async fn run(Args { items }: Args, session: &Session) -> Result<Exit, Failure> {
    let viewed = session.call(ViewRequest { items }).await?;
    session.output.data(&viewed, |page| viewed.items.iter().for_each(|item| draw(page, item)));
    Ok(Exit::Done)
}

fn draw(page: &mut Page, item: &ViewedItem) {
    let files = item.files.iter().map(|file| (file.path.as_str(), file.content.as_str()));
    for (title, text) in files.chain(item.css.as_deref().map(|css| ("its CSS", css))) {
        page.gap();
        page.styled(BOLD, format!("{}: {title}", item.id)).end();
        page.gap();
        page.block("", PLAIN, text);
    }
    if item.files.is_empty() && item.css.is_none() {
        page.text(format!("{} has no files", item.id)).end();
    }
}
