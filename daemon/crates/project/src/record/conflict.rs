//! A lockfile in which git has left conflict markers.

use std::cmp::Ordering;
use std::collections::HashSet;

use super::{Bases, ItemRecord};
use crate::Draft;

/// Our version and theirs of a file in which git has left conflict markers; `None` if it has none.
pub(super) fn sides(text: &str) -> Option<[String; 2]> {
    if !text.contains("<<<<<<<") {
        return None;
    }
    let mut sides = [String::new(), String::new()];
    let mut is_in = [true, true];
    let mut has_markers = false;
    for line in text.split_inclusive('\n') {
        is_in = match line.trim_start_matches('\u{feff}').get(..7) {
            Some("<<<<<<<") => [true, false],
            Some("|||||||") => [false, false],
            Some("=======") => [false, true],
            Some(">>>>>>>") => [true, true],
            _ => {
                // A line of the other side leaves a blank one, so that errors have the file's line numbers.
                sides
                    .iter_mut()
                    .zip(is_in)
                    .for_each(|(side, is_in)| side.push_str(if is_in { line } else { "\n" }));
                continue;
            }
        };
        has_markers = true;
        sides.iter_mut().for_each(|side| side.push('\n'));
    }
    has_markers.then_some(sides)
}

/// Where two branches updated one item, whether the user kept their side's files. With our side's record, what their
/// version lacks would count as deleted by the user, and no update would bring it.
pub(super) fn files_are_theirs(
    draft: &Draft<'_>,
    bases: &Bases,
    ours: &ItemRecord,
    theirs: &ItemRecord,
) -> bool {
    let mut leaning_to_theirs = 0;
    for (path, their_file) in &theirs.files {
        let Some(our_file) = ours.files.get(path).filter(|it| it.base != their_file.base) else {
            continue;
        };
        let Ok(Some(current)) = draft.text(&draft.absolute(path)) else { continue };
        let distances = [our_file.base, their_file.base]
            .map(|base| bases.read(draft, path, base).map(|it| differing_lines(&it, &current)));
        leaning_to_theirs += match distances {
            [Some(ours), Some(theirs)] => ours.cmp(&theirs),
            [None, Some(_)] => Ordering::Greater,
            [Some(0), None] => Ordering::Less,
            [_, None] => Ordering::Equal,
        } as i32;
    }
    match leaning_to_theirs {
        0 => absent_css_values(draft, theirs) < absent_css_values(draft, ours),
        leaning => leaning > 0,
    }
}

fn differing_lines(one: &str, other: &str) -> usize {
    let [one, other] = [one, other].map(|text| text.lines().map(str::trim).collect::<HashSet<_>>());
    one.symmetric_difference(&other).count()
}

fn absent_css_values(draft: &Draft<'_>, item: &ItemRecord) -> usize {
    let mut absent = 0;
    for (sheet, style) in &item.css {
        let text = draft.text(&draft.absolute(sheet)).ok().flatten().unwrap_or_default();
        let values = style.pieces().iter().filter_map(|it| it.brought.piece.value.as_deref());
        absent += values.filter(|value| !text.contains(value)).count();
    }
    absent
}
