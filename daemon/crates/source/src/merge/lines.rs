//! Merges by lines, and writes conflict markers.

use super::Merged;
use super::align::diff;
use super::weave::regions;

pub(super) fn merge(base: &str, ours: &str, theirs: &str) -> Merged {
    let [base, ours, theirs] = [base, ours, theirs].map(split);
    let mut merged = Merged::clean("");
    let mut done = 0;
    for region in regions(&diff(&base, &ours), &diff(&base, &theirs), |_, _| false) {
        merged.text.extend(base[done..region.base.start].iter().copied());
        done = region.base.end;
        let (local, incoming) = (&ours[region.ours], &theirs[region.theirs]);
        if local == &base[region.base.clone()] {
            merged.text.extend(incoming.iter().copied());
        } else if incoming == &base[region.base] || incoming == local {
            merged.text.extend(local.iter().copied());
        } else {
            push_conflict(&mut merged, local, incoming);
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

/// One text from two, with a conflict wherever their lines differ.
pub(super) fn mark_differences(ours: &str, theirs: &str) -> Merged {
    let [ours, theirs] = [ours, theirs].map(split);
    let mut merged = Merged::clean("");
    let mut done = 0;
    let mut hunks = diff(&ours, &theirs).into_iter().peekable();
    while let Some(mut hunk) = hunks.next() {
        // As in git, conflicts that stand close together read better as one.
        while let Some(next) = hunks.next_if(|next| next.old.start - hunk.old.end <= 3) {
            (hunk.old.end, hunk.new.end) = (next.old.end, next.new.end);
        }
        merged.text.extend(ours[done..hunk.old.start].iter().copied());
        done = hunk.old.end;
        push_conflict(&mut merged, &ours[hunk.old], &theirs[hunk.new]);
    }
    merged.text.extend(ours[done..].iter().copied());
    merged
}

fn split(text: &str) -> Vec<&str> {
    text.split_inclusive('\n').collect()
}

fn push_conflict(merged: &mut Merged, ours: &[&str], theirs: &[&str]) {
    merged.conflicts += 1;
    for part in [&["<<<<<<< yours\n"], ours, &["=======\n"], theirs, &[">>>>>>> registry\n"]] {
        if !merged.text.is_empty() && !merged.text.ends_with('\n') {
            merged.text.push('\n');
        }
        merged.text.extend(part.iter().copied());
    }
}
