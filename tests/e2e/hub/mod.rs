//! The browser hub, through its HTTP API, its commands and its tools. Chromium drives the widget in `tests/node`.

mod agents;
mod browser_api;
mod doctor;
mod life;
mod page;

/// Starts the hub, and has a page of `project` show one issue.
pub(crate) fn report_an_issue(world: &crate::support::World, project: &str) {
    page::Page::of(world, project).report(&[page::issue("a", "")]);
}
