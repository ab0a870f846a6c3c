//! Reads and edits TypeScript and JavaScript by span: whatever is not the subject of an edit,
//! comments and formatting included, keeps its bytes.

mod as_child;
mod classes;
mod cn_migration;
mod config_object;
pub mod example;
mod icon_conversion;
mod icon_migration;
mod icons;
mod imports;
mod layout;
mod middleware;
mod next_font;
mod radix;
mod references;
mod strip;
pub(crate) mod syntax;
mod tailwind;
#[cfg(test)]
mod tests;
mod transform;
mod utils_file;
mod vite;

use oxc_ast::ast::Program;

pub use self::classes::Prefix;
pub(crate) use self::classes::class_lists;
pub use self::classes::class_strings;
pub(crate) use self::classes::sites as class_sites;
pub use self::cn_migration::{REPLACED_BY_CN, migrate_cn};
pub use self::config_object::exported_literal;
pub use self::icon_conversion::{ICON_LIBRARIES, convert_icons, placeholder_icons};
pub use self::icon_migration::{has_other_icons, migrate_icons, uses_icons_by_name};
pub use self::icons::{icon_packages, needs_icon_map};
pub(crate) use self::imports::module_of;
pub use self::imports::{Import, Module, scan};
pub use self::next_font::{NextFont, add_next_fonts, replace_next_font};
pub use self::radix::{UNIFIED_RADIX, is_radix_primitive, migrate_radix};
pub use self::strip::javascript_path;
pub use self::tailwind::{extend_tailwind_config, tailwind_prefix};
pub use self::transform::{Settings, Transformed, transform};
pub use self::utils_file::{CN_PACKAGE, add_cn, add_cn_from_package};
pub use self::vite::add_vite_alias;
use crate::edit::{self, Edit};
use crate::parse::parse;
pub use crate::parse::{SyntaxError, is_script};
use crate::text::LineEnd;

/// The result of editing one of the user's files.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Outcome {
    Unchanged,
    Edited(String),
    /// Why the edit cannot be made, and the step to take by hand.
    Manual(String),
}

/// Applies the edits that `plan` finds, in the file's own line ends. `plan` fails with a reason.
fn edit_user_file(
    path: &str,
    source: &str,
    step: &str,
    plan: impl FnOnce(&Program<'_>) -> Result<Vec<Edit>, String> + Send,
) -> Outcome {
    let manual = |reason: &str| Outcome::Manual(format!("{reason}; {step}"));
    let mut edits = match parse(path, source, plan) {
        Ok(Ok(edits)) if edits.is_empty() => return Outcome::Unchanged,
        Ok(Ok(edits)) => edits,
        Ok(Err(reason)) => return manual(&reason),
        Err(error) => return manual(&format!("it does not parse ({error})")),
    };
    let line_end = LineEnd::of(source);
    for edit in &mut edits {
        edit.text = line_end.apply(&edit.text).into_owned();
    }
    let edited = edit::apply(source, edits);
    match parse(path, &edited, |_| ()) {
        Ok(()) => Outcome::Edited(edited),
        Err(_) => manual("it cannot be edited safely"),
    }
}
