use wensity_proto::v1::{ApplyRequest, Failure, MigrateRequest, MigrationKind, PresetChoice};

use crate::args::{ChangeFlags, HistoryFlags};
use crate::output::Exit;
use crate::session::Session;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// As printed by --dry-run, or given to an agent
    #[arg(required_unless_present_any = ["preset", "only"], conflicts_with_all = ["preset", "HistoryFlags"])]
    plan_token: Option<String>,
    /// A preset of shadcn's: its name, such as vega, or its code or URL
    #[arg(long)]
    preset: Option<String>,
    /// Take only these parts of the preset, and leave the components
    #[arg(long, value_name = "PARTS", value_delimiter = ',', value_parser = ["theme", "font"], requires = "preset", conflicts_with = "plan_token")]
    only: Vec<String>,
    /// Replace your own token values too
    #[arg(short, long, conflicts_with = "plan_token")]
    overwrite: bool,
    #[command(flatten)]
    history: HistoryFlags,
    #[command(flatten)]
    change: ChangeFlags,
}

pub(crate) async fn run(args: Args, session: &Session) -> Result<Exit, Failure> {
    let Args { plan_token, preset, only, overwrite, history, change } = args;
    let options = change.options();
    if let Some(plan_token) = plan_token {
        return session.change(&change, ApplyRequest { options, plan_token }).await;
    }
    let request = MigrateRequest {
        options,
        kind: MigrationKind::Preset.into(),
        preset: Some(PresetChoice { preset, only, ..PresetChoice::default() }),
        overwrite,
        history: history.history,
        no_history: history.no_history,
        ..MigrateRequest::default()
    };
    session.change(&change, request).await
}
