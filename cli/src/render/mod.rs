//! Drawing results as text that reads well with or without colour.

mod adoption;
mod build;
mod change;
mod conflict;
mod diff;
mod message;
mod page;
mod paths;
mod words;

pub(crate) use build::additions;
pub(crate) use change::{report_install, report_plan};
pub(crate) use conflict::{conflict, conflict_places};
pub(crate) use diff::{diff, diff_summary};
pub(crate) use message::{failure, hint, is_bookkeeping, missing_packages, warning};
pub(crate) use page::{BOLD, CYAN, DIM, GREEN, PLAIN, Page, RED, YELLOW, printable};

/// `1 file`, `2 files`.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// In a list made at a workspace's root, names each member above its first item. `current` is the last one named.
pub(crate) fn project_heading<'a>(
    page: &mut Page,
    current: &mut Option<&'a str>,
    project: Option<&'a str>,
) {
    if let Some(folder) = project.filter(|_| *current != project) {
        page.gap();
        page.styled(BOLD, format!("In {folder}")).end();
    }
    *current = project;
}
