//! `wensity resolve`. Nothing is written until the last question is answered, and then in one change.

mod walk;

use wensity_proto::v1::change_result::Outcome;
use wensity_proto::v1::{
    ChangeResult, ConflictSide, Failure, FileAction, MarkedFilesRequest, ResolveRequest,
};

use self::walk::Walk;
use crate::args::ChangeFlags;
use crate::output::Exit;
use crate::render;
use crate::session::Session;
use crate::terminal::can_prompt;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Installed items; all of them unless named
    #[arg(value_name = "ITEM")]
    items: Vec<String>,
    /// Keep your side of every conflict
    #[arg(long, conflicts_with = "theirs")]
    ours: bool,
    /// Take the registry's side of every conflict
    #[arg(long)]
    theirs: bool,
    #[command(flatten)]
    change: ChangeFlags,
}

pub(crate) async fn run(args: Args, session: &Session) -> Result<Exit, Failure> {
    let Args { items, ours, theirs, change } = args;
    let mut request = ResolveRequest { options: change.options(), items, ..Default::default() };
    if ours || theirs {
        request.set_side(if ours { ConflictSide::Ours } else { ConflictSide::Theirs });
        return session.change(&change, request).await;
    }
    if change.yes || !can_prompt(session.output) {
        let obstacle = match (change.yes, session.output.json) {
            (true, _) => "with `--yes`",
            (_, true) => "with `--json`",
            _ => "without a terminal",
        };
        let failure = Failure::invalid_input(format!("`resolve` cannot ask which side to take {obstacle}"))
            .hint("pass `--ours` to keep your side of every conflict, or `--theirs` to take the registry's");
        session.output.failure(&failure);
        return Ok(Exit::Usage);
    }
    let mut walk = Walk::new(session);
    let result = ask_and_write(&mut walk, session, &change, request).await;
    let mut unwritten = Vec::new();
    for (path, copy) in walk.copies {
        match result.as_ref().is_ok_and(|result| has_written(result, &path)) {
            true => copy.discard(),
            false => {
                unwritten.push(format!("your edit of `{path}` is in `{}`", copy.path.display()))
            }
        }
    }
    let exit = result.and_then(|result| session.report(result));
    session.output.notice(|page| unwritten.iter().for_each(|it| render::warning(page, it)));
    exit
}

async fn ask_and_write(
    walk: &mut Walk<'_>,
    session: &Session,
    change: &ChangeFlags,
    mut request: ResolveRequest,
) -> Result<ChangeResult, Failure> {
    let wait = request.options.is_some_and(|options| options.wait);
    let marked = session.call(MarkedFilesRequest { items: request.items.clone(), wait }).await?;
    for file in marked.files {
        request.settled.extend(walk.through(file).await?);
    }
    session.call_change(change, request).await
}

fn has_written(result: &ChangeResult, path: &str) -> bool {
    let Some(Outcome::Install(install)) = &result.outcome else { return false };
    let mut files = install.file_transaction.iter().flat_map(|transaction| &transaction.files);
    files.any(|file| file.path == path && file.action() != FileAction::Skip)
}
