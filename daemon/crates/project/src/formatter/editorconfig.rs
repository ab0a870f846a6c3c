//! `.editorconfig`, from which formatters take the indentation that their own config leaves open.

use camino::Utf8Path;

use super::{covers, folders_above, number};
use crate::Draft;

#[derive(Default)]
pub(super) struct Indentation {
    pub tabs: Option<bool>,
    pub width: Option<usize>,
}

/// A nearer file wins, and in one file a later section.
pub(super) fn indentation(draft: &Draft<'_>, file: &Utf8Path) -> Indentation {
    let mut found = Indentation::default();
    for folder in folders_above(draft, file) {
        let text = draft.text(&folder.join(".editorconfig")).ok().flatten().unwrap_or_default();
        let mut here = Indentation::default();
        let mut applies = false;
        let mut is_root = false;
        for line in text.trim_start_matches('\u{feff}').lines().map(str::trim) {
            if let Some(pattern) = line.strip_prefix('[').and_then(|it| it.strip_suffix(']')) {
                applies = covers(folder, [pattern].into_iter(), file);
            }
            let line = line.to_lowercase();
            match line.split_once('=').map(|(key, value)| (key.trim(), value.trim())) {
                Some(("root", "true")) => is_root = true,
                Some(("indent_style", style)) if applies => here.tabs = Some(style == "tab"),
                Some(("indent_size", size)) if applies => here.width = number(&size.into()),
                _ => {}
            }
        }
        found = Indentation { tabs: found.tabs.or(here.tabs), width: found.width.or(here.width) };
        if is_root {
            break;
        }
    }
    found
}
