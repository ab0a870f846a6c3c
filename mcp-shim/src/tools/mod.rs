//! One file a family of tools.

mod auth;
mod catalog;
mod change;
pub(crate) mod hub;
mod project;
mod theme;

use crate::tool::Tool;

/// In the order an agent uses them.
pub(crate) fn installer() -> Vec<Tool> {
    vec![
        catalog::search(),
        catalog::get_item(),
        catalog::get_conventions(),
        catalog::get_install_command(),
        auth::status(),
        project::inspect(),
        project::status(),
        change::plan_install(),
        change::plan_change(),
        change::install(),
        theme::get_theme(),
        theme::validate_theme(),
    ]
}
