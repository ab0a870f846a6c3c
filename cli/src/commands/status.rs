use wensity_proto::JsonEnum;
use wensity_proto::v1::{Failure, FileState, FileStatus, Status, StatusRequest, UnusedRequest};

use crate::output::Exit;
use crate::render::{self, DIM, GREEN, Page, RED, YELLOW};
use crate::session::Session;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Exit with 1 when a file is missing or holds conflict markers, or the record needs attention
    #[arg(long)]
    check: bool,
    /// List only the items that none of your code reaches
    #[arg(long)]
    unused: bool,
}

pub(crate) async fn run(args: Args, session: &Session) -> Result<Exit, Failure> {
    let status = match args.unused {
        true => session.call(UnusedRequest {}).await?,
        false => session.call(StatusRequest {}).await?,
    };
    session.output.data(&status, |page| draw(page, &status, &args));
    session.output.notice(|page| {
        for problem in status.problems.iter().chain(&status.advice) {
            render::warning(page, &problem.message);
            render::hint(page, &problem.hint);
        }
        render::missing_packages(
            page,
            &session.directory,
            &status.missing_packages,
            &status.commands,
        );
    });
    let mut files = status.items.iter().flat_map(|item| &item.files);
    let is_broken =
        files.any(|file| matches!(file.state(), FileState::Missing | FileState::Conflicted));
    Ok(if args.check && (is_broken || !status.problems.is_empty()) {
        Exit::Failed
    } else {
        Exit::Done
    })
}

fn state_name(file: &FileStatus) -> String {
    if file.unknown_version { "unknown".to_owned() } else { file.state().json_name().to_string() }
}

fn draw(page: &mut Page, status: &Status, args: &Args) {
    const STATE_WIDTH: usize = 12;
    let style = |state| match state {
        FileState::Clean => GREEN,
        FileState::Modified => YELLOW,
        _ => RED,
    };
    if status.items.is_empty() {
        page.text(if args.unused { "No item is unused" } else { "No items are installed" }).end();
    }
    let mut project = None;
    for item in &status.items {
        render::project_heading(page, &mut project, item.project.as_deref());
        let mut worst = item.files.iter().filter(|file| file.state() == item.state());
        let state = worst.clone().find(|file| !file.unknown_version).or_else(|| worst.next());
        let state = state.map_or_else(|| item.state().json_name().to_string(), state_name);
        page.column(style(item.state()), &state, STATE_WIDTH).text(&item.id).end();
        for file in
            item.files.iter().filter(|it| it.state() != FileState::Clean || it.moved_from.is_some())
        {
            page.text("  ")
                .column(style(file.state()), &state_name(file), STATE_WIDTH)
                .text(&file.path);
            if file.unknown_version {
                page.styled(DIM, "   of unknown version");
            }
            if let Some(old) = &file.moved_from {
                page.styled(DIM, format!("   moved from {old}"));
            }
            page.end();
            render::conflict_places(page, &file.path, &file.places);
        }
    }
    if status.items.iter().any(|item| item.state() == FileState::Conflicted) {
        page.gap();
        page.text("`wensity resolve` settles the conflicts").end();
    }
    if args.unused && !status.items.is_empty() {
        page.gap();
        page.text("None of your code reaches these; `wensity remove --unused` removes them").end();
    }
}
