use wensity_proto::v1::{Failure, MigrateRequest, MigrationKind};

use crate::args::{ChangeFlags, HistoryFlags};
use crate::output::Exit;
use crate::session::Session;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// What to change
    migration: Migration,
    /// The new style, icon library or base colour
    #[arg(conflicts_with = "to")]
    name: Option<String>,
    /// The same as NAME
    #[arg(short, long, value_name = "NAME")]
    to: Option<String>,
    /// The old icon library or base colour, if components.json does not name it
    #[arg(short, long, value_name = "NAME")]
    from: Option<String>,
    /// Replace your own token values too
    #[arg(short, long)]
    overwrite: bool,
    #[command(flatten)]
    history: HistoryFlags,
    #[command(flatten)]
    change: ChangeFlags,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Migration {
    /// Another of shadcn's styles, such as base-nova
    Style,
    /// Another icon library, in your own code too
    Icons,
    /// Another grey for the tokens, such as stone
    BaseColor,
    /// From the @radix-ui/react-* packages to radix-ui
    Radix,
    /// Classes that suit right-to-left languages too
    Rtl,
    /// From clsx and tailwind-merge to the package cn
    Cn,
}

pub(crate) async fn run(args: Args, session: &Session) -> Result<Exit, Failure> {
    let Args { migration, name, to, from, overwrite, history, change } = args;
    let to = name.or(to).unwrap_or_default();
    let kind = match migration {
        Migration::Style => MigrationKind::Style,
        Migration::Icons => MigrationKind::Icons,
        Migration::BaseColor => MigrationKind::BaseColor,
        _ if !to.is_empty() => {
            return Err(Failure::invalid_input(format!(
                "this migration takes no name, but got `{to}`"
            ))
            .hint("it covers the whole project; `--dry-run` shows which files"));
        }
        Migration::Radix => MigrationKind::Radix,
        Migration::Rtl => MigrationKind::Rtl,
        Migration::Cn => MigrationKind::Cn,
    };
    let HistoryFlags { history, no_history } = history;
    let options = change.options();
    let request = MigrateRequest {
        options,
        kind: kind.into(),
        to,
        from,
        preset: None,
        overwrite,
        history,
        no_history,
    };
    session.change(&change, request).await
}
