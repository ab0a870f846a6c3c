//! Lines up two sequences, and two sides' changes to a third.

use std::hash::Hash;
use std::ops::Range;

pub(super) use crate::diff::matches;

/// `old` in the base became `new`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Hunk {
    pub old: Range<usize>,
    pub new: Range<usize>,
}

/// All that lies between `matches`, in sequences of these lengths.
pub(super) fn hunks_between(
    matches: impl IntoIterator<Item = (usize, usize)>,
    old_length: usize,
    new_length: usize,
) -> Vec<Hunk> {
    let mut hunks = Vec::new();
    let mut next = (0, 0);
    for (old, new) in matches.into_iter().chain([(old_length, new_length)]) {
        if (old, new) != next {
            hunks.push(Hunk { old: next.0..old, new: next.1..new });
        }
        next = (old + 1, new + 1);
    }
    hunks
}

pub(super) fn diff<T: Ord + Hash>(old: &[T], new: &[T]) -> Vec<Hunk> {
    hunks_between(matches(old, new), old.len(), new.len())
}

/// A stretch of the base that a side changed, and what stands for it on each side.
pub(super) struct Region {
    pub base: Range<usize>,
    pub ours: Range<usize>,
    pub theirs: Range<usize>,
}

/// Groups the hunks that overlap or touch.
pub(super) fn regions(ours: &[Hunk], theirs: &[Hunk]) -> Vec<Region> {
    let mut hunks: Vec<(usize, &Hunk)> =
        ours.iter().map(|hunk| (0, hunk)).chain(theirs.iter().map(|hunk| (1, hunk))).collect();
    hunks.sort_by_key(|(_, hunk)| (hunk.old.start, hunk.old.end));
    let mut hunks = hunks.into_iter().peekable();
    // Where each side's latest hunk ends, in the base and on that side.
    let mut ends = [(0, 0); 2];
    let place = |ends: [(usize, usize); 2], at: usize| ends.map(|(old, new)| new + at - old);
    let mut regions = Vec::new();
    while let Some((side, first)) = hunks.next() {
        let starts = place(ends, first.old.start);
        let mut furthest = first;
        ends[side] = (first.old.end, first.new.end);
        while let Some((side, next)) = hunks.next_if(|(_, next)| next.old.start <= furthest.old.end)
        {
            ends[side] = (next.old.end, next.new.end);
            if next.old.end > furthest.old.end {
                furthest = next;
            }
        }
        let stops = place(ends, furthest.old.end);
        regions.push(Region {
            base: first.old.start..furthest.old.end,
            ours: starts[0]..stops[0],
            theirs: starts[1]..stops[1],
        });
    }
    regions
}
