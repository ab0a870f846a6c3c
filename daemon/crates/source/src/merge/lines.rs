//! Merges by lines, and writes conflict markers.

use std::ops::Range;

use super::Merged;
use super::align::{diff, matches, regions};

pub(super) fn merge(base: &str, ours: &str, theirs: &str) -> Merged {
    let [base, ours, theirs] = [base, ours, theirs].map(split);
    let mut merged = Merged::clean("");
    let mut done = 0;
    for region in regions(&diff(&base, &ours), &diff(&base, &theirs)) {
        merged.text.extend(base[done..region.base.start].iter().copied());
        done = region.base.end;
        let local = &ours[region.ours];
        let incoming = &theirs[region.theirs];
        if local == &base[region.base.clone()] {
            merged.text.extend(incoming.iter().copied());
        } else if incoming == &base[region.base.clone()] || incoming == local {
            merged.text.extend(local.iter().copied());
        } else {
            push_conflict(&mut merged, [local, &base[region.base], incoming]);
        }
    }
    merged.text.extend(base[done..].iter().copied());
    merged
}

/// `None` where a change of one side reaches into a change of the other.
pub(super) fn merge_neighbours(base: &str, ours: &str, theirs: &str) -> Option<String> {
    let [base, ours, theirs] = [base, ours, theirs].map(split);
    let mut changes = Vec::new();
    for side in [&theirs, &ours] {
        changes.extend(diff(&base, side).into_iter().map(|hunk| (hunk.old, &side[hunk.new])));
    }
    changes.sort_by_key(|(old, _)| (old.start, old.end));
    changes.dedup();
    let mut lines: Vec<&str> = Vec::new();
    let mut done = 0;
    for (old, new) in changes {
        lines.extend(base.get(done..old.start)?);
        lines.extend(new);
        done = old.end;
    }
    lines.extend(&base[done..]);
    lines.iter().rev().skip(1).all(|line| line.ends_with('\n')).then(|| lines.concat())
}

/// One text from two, with a conflict wherever their lines differ. Each conflict shows its part of `base` too.
pub(super) fn mark_differences(base: &str, ours: &str, theirs: &str) -> Merged {
    let [base, ours, theirs] = [base, ours, theirs].map(split);
    let [to_ours, to_theirs] =
        [&ours, &theirs].map(|side| matches(&trimmed(&base), &trimmed(side)));
    let mut merged = Merged::clean("");
    let mut done = 0;
    let mut hunks = diff(&ours, &theirs).into_iter().peekable();
    while let Some(mut hunk) = hunks.next() {
        // As in git, conflicts that stand close together read better as one.
        while let Some(next) = hunks.next_if(|next| next.old.start - hunk.old.end <= 3) {
            hunk.old.end = next.old.end;
            hunk.new.end = next.new.end;
        }
        merged.text.extend(ours[done..hunk.old.start].iter().copied());
        done = hunk.old.end;
        let one = in_base(&to_ours, &hunk.old, (base.len(), ours.len()));
        let other = in_base(&to_theirs, &hunk.new, (base.len(), theirs.len()));
        let was = base.get(one.start.max(other.start)..one.end.min(other.end)).unwrap_or_default();
        push_conflict(&mut merged, [&ours[hunk.old], was, &theirs[hunk.new]]);
    }
    merged.text.extend(ours[done..].iter().copied());
    merged
}

/// Where a side's `lines` stand in the base, going by the nearest lines that the two still share.
fn in_base(
    matches: &[(usize, usize)],
    lines: &Range<usize>,
    lengths: (usize, usize),
) -> Range<usize> {
    let before = matches[..matches.partition_point(|(_, side)| *side < lines.start)].last();
    let before = before.map_or((0, 0), |(base, side)| (base + 1, side + 1));
    let after =
        *matches.get(matches.partition_point(|(_, side)| *side < lines.end)).unwrap_or(&lengths);
    // Changed lines beside the conflict most likely took the place of as many.
    let narrow = before.0 + (lines.start - before.1)..after.0.saturating_sub(after.1 - lines.end);
    if narrow.is_empty() { before.0..after.0 } else { narrow }
}

fn trimmed<'a>(lines: &[&'a str]) -> Vec<&'a str> {
    lines.iter().map(|line| line.trim()).collect()
}

fn split(text: &str) -> Vec<&str> {
    text.split_inclusive('\n').collect()
}

fn push_conflict(merged: &mut Merged, [ours, base, theirs]: [&[&str]; 3]) {
    merged.conflicts += 1;
    for part in [
        &["<<<<<<< yours\n"],
        ours,
        &["||||||| as installed\n"],
        base,
        &["=======\n"],
        theirs,
        &[">>>>>>> registry\n"],
    ] {
        if !merged.text.is_empty() && !merged.text.ends_with('\n') {
            merged.text.push('\n');
        }
        merged.text.extend(part.iter().copied());
    }
}
