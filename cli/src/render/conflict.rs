//! Conflicts: where they stand, and their sides.

use wensity_proto::v1::{ConflictPlace, MarkedConflict, MarkedFile, MarkedSection};

use super::words::{self, Line};
use super::{BOLD, CYAN, DIM, GREEN, PLAIN, Page, counted};

/// `path:line`, which terminals and editors can follow, with the component.
fn place(path: &str, place: &ConflictPlace) -> String {
    let component = place.component.as_ref().map(|name| format!(" in {name}")).unwrap_or_default();
    format!("{path}:{}{component}", place.line)
}

pub(crate) fn conflict_places(page: &mut Page, path: &str, places: &[ConflictPlace]) {
    const MOST: usize = 10;
    for each in places.iter().take(MOST) {
        page.text("      ").text(place(path, each)).end();
    }
    if places.len() > MOST {
        page.text(format!("      and {} more", places.len() - MOST)).end();
    }
}

/// Each side has the words marked in which it differs from the installed version, or else from the other side.
pub(crate) fn conflict(page: &mut Page, file: &MarkedFile, conflict: &MarkedConflict) {
    const CONTEXT_LINES: usize = 2;
    let heading = conflict.place.as_ref().map(|it| place(&file.path, it)).unwrap_or_default();
    let count = format!("   {} in this file", counted(file.conflicts.len(), "conflict"));
    page.styled(BOLD, heading).styled(DIM, count).end();
    let before = file.text[..conflict.start as usize].trim_start_matches('\u{feff}').lines().rev();
    let before = before.take(CONTEXT_LINES).take_while(|line| !line.starts_with(">>>>>>>"));
    for line in Vec::from_iter(before).into_iter().rev() {
        page.text("    ").styled(DIM, line).end();
    }
    let MarkedConflict { ours, base, theirs, .. } = conflict;
    let sections = [
        (ours, base.as_ref().or(theirs.as_ref()), GREEN),
        (base, None, PLAIN),
        (theirs, base.as_ref().or(ours.as_ref()), CYAN),
    ];
    for (section, compared, style) in sections {
        let Some(MarkedSection { label, text }) = section else { continue };
        let label = if label == "registry" { "the registry's" } else { label };
        page.text("  ").styled(style.bold(), label).end();
        let lines: Vec<&str> = text.lines().collect();
        let others: Vec<&str> = compared.iter().flat_map(|other| other.text.lines()).collect();
        let [lines, _] = words::compare(&lines, &others);
        if lines.is_empty() {
            page.text("  │ ").styled(DIM, "(nothing)").end();
        }
        lines.iter().for_each(|line: &Line<'_>| line.draw(page.text("  │ "), style).end());
    }
}
