use wensity_proto::v1::{AddRequest, Failure};

use crate::args::ChangeFlags;
use crate::output::Exit;
use crate::picker;
use crate::session::Session;
use crate::terminal::can_prompt;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// `button`, `@ns/button`, `owner/repo/button[#ref]`, a URL, or a path to an item's JSON; at a terminal, leave it out to choose from a list
    #[arg(value_name = "ITEM")]
    items: Vec<String>,
    /// Install every component of a registry, the default one unless named
    #[arg(long, value_name = "@NS", num_args = 0..=1, default_missing_value = "")]
    all: Option<String>,
    /// Replace files of the items asked for where they differ
    #[arg(short, long)]
    overwrite: bool,
    /// Put the files in DIR
    #[arg(short, long, value_name = "DIR", value_hint = clap::ValueHint::DirPath)]
    path: Option<String>,
    /// Take only items of this kind
    #[arg(long = "type", value_name = "KIND", value_parser = ["component", "block"])]
    kind: Option<String>,
    #[command(flatten)]
    change: ChangeFlags,
}

pub(crate) async fn run(args: Args, session: &Session) -> Result<Exit, Failure> {
    let Args { mut items, all, overwrite, path, kind, change } = args;
    if items.is_empty() && all.is_none() {
        if !can_prompt(session.output) || change.yes {
            let failure = Failure::invalid_input("no item was named")
                .hint("name one, as in `wensity add button`; `wensity list` shows them");
            session.output.failure(&failure);
            return Ok(Exit::Usage);
        }
        items = picker::pick(session, kind.clone()).await?;
    }
    session
        .change(
            &change,
            AddRequest { options: change.options(), items, all, overwrite, path, kind },
        )
        .await
}
