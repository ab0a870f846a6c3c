//! The commands that change what is already installed.

use wensity_proto::v1::{
    AdoptRequest, AdoptWithHistoryRequest, Failure, MoveItemRequest, RemoveRequest,
    RemoveUnusedRequest, RestoreRequest, UndoRequest, UpdateRequest,
};

use crate::args::{ChangeFlags, HistoryFlags};
use crate::output::Exit;
use crate::session::Session;

#[derive(clap::Args)]
pub(crate) struct Update {
    /// Installed items; all of them unless named
    #[arg(value_name = "ITEM")]
    items: Vec<String>,
    /// Replace edited files instead of merging them
    #[arg(short, long)]
    overwrite: bool,
    #[command(flatten)]
    change: ChangeFlags,
}

#[derive(clap::Args)]
pub(crate) struct Remove {
    /// Installed items
    #[arg(value_name = "ITEM", required_unless_present = "unused")]
    items: Vec<String>,
    /// Remove every item that none of your code reaches
    #[arg(long)]
    unused: bool,
    /// Remove them although they are edited, needed or imported
    #[arg(short, long)]
    force: bool,
    #[command(flatten)]
    change: ChangeFlags,
}

#[derive(clap::Args)]
pub(crate) struct Move {
    /// An installed item, or the path of one installed file
    item: String,
    /// The file's new path, or a folder for all of the item's files
    #[arg(value_hint = clap::ValueHint::AnyPath)]
    path: String,
    #[command(flatten)]
    change: ChangeFlags,
}

#[derive(clap::Args)]
pub(crate) struct Restore {
    /// Files; a folder stands for the installed files that are missing from it
    #[arg(value_name = "PATH", required = true, value_hint = clap::ValueHint::AnyPath)]
    paths: Vec<String>,
    /// Overwrite your edits
    #[arg(short, long)]
    force: bool,
    /// Take the files from before this change of `wensity log`, not the latest
    #[arg(long, value_name = "NUMBER")]
    from: Option<u32>,
    #[command(flatten)]
    change: ChangeFlags,
}

#[derive(clap::Args)]
pub(crate) struct Adopt {
    /// The items that the files came from; unless named, the configured registries are searched
    #[arg(value_name = "ITEM")]
    items: Vec<String>,
    #[command(flatten)]
    history: HistoryFlags,
    /// A commit of yours at which the files were not edited yet
    #[arg(long, value_name = "GIT_REF")]
    base: Option<String>,
    #[command(flatten)]
    change: ChangeFlags,
}

#[derive(clap::Args)]
pub(crate) struct Undo {
    #[command(flatten)]
    change: ChangeFlags,
}

pub(crate) async fn update(
    Update { items, overwrite, change }: Update,
    session: &Session,
) -> Result<Exit, Failure> {
    session.change(&change, UpdateRequest { options: change.options(), items, overwrite }).await
}

pub(crate) async fn remove(
    Remove { items, unused, force, change }: Remove,
    session: &Session,
) -> Result<Exit, Failure> {
    let removal = RemoveRequest { options: change.options(), items, force };
    match unused {
        true => session.change(&change, RemoveUnusedRequest { removal: Some(removal) }).await,
        false => session.change(&change, removal).await,
    }
}

pub(crate) async fn move_item(
    Move { item, path, change }: Move,
    session: &Session,
) -> Result<Exit, Failure> {
    session.change(&change, MoveItemRequest { options: change.options(), item, path }).await
}

pub(crate) async fn restore(
    Restore { paths, force, from, change }: Restore,
    session: &Session,
) -> Result<Exit, Failure> {
    session.change(&change, RestoreRequest { options: change.options(), paths, force, from }).await
}

pub(crate) async fn adopt(
    Adopt { items, history: HistoryFlags { history, no_history }, base, change }: Adopt,
    session: &Session,
) -> Result<Exit, Failure> {
    let adoption = Some(AdoptRequest { options: change.options(), items });
    session.change(&change, AdoptWithHistoryRequest { adoption, history, no_history, base }).await
}

pub(crate) async fn undo(Undo { change }: Undo, session: &Session) -> Result<Exit, Failure> {
    session.change(&change, UndoRequest { options: change.options() }).await
}
