//! The only use of `similar` in the daemon. It compiles all of its algorithms again for each type that it compares,
//! so everything is compared as numbers or as lines, from here.

use std::hash::Hash;
use std::time::{Duration, Instant};

use foldhash::HashMap;
use similar::{Algorithm, DiffTag, TextDiff, capture_diff_slices_deadline};

/// Past this a shown diff is still right, but no longer the shortest.
const MOST_TIME_TO_SHOW: Duration = Duration::from_millis(200);
/// Past this a merge is still right, but its hunks are larger and conflict sooner.
const MOST_TIME_TO_MATCH: Duration = Duration::from_secs(1);

/// As `diff -U context_lines` prints it, under the old name and the new.
pub fn unified(old: &str, new: &str, names: [&str; 2], context_lines: usize) -> String {
    let changes = TextDiff::configure().timeout(MOST_TIME_TO_SHOW).diff_lines(old, new);
    changes.unified_diff().context_radius(context_lines).header(names[0], names[1]).to_string()
}

/// The positions of the elements that the two have in common, in order.
pub(crate) fn matches<T: Eq + Hash>(old: &[T], new: &[T]) -> Vec<(usize, usize)> {
    if old == new {
        return (0..old.len()).zip(0..new.len()).collect();
    }
    let mut numbers = HashMap::default();
    let mut number_of = |element| {
        let next = numbers.len();
        *numbers.entry(element).or_insert(next)
    };
    let old: Vec<usize> = old.iter().map(&mut number_of).collect();
    let new: Vec<usize> = new.iter().map(&mut number_of).collect();
    let deadline = Some(Instant::now() + MOST_TIME_TO_MATCH);
    let operations = capture_diff_slices_deadline(Algorithm::Patience, &old, &new, deadline);
    let equal = operations.into_iter().filter(|operation| operation.tag() == DiffTag::Equal);
    equal.flat_map(|operation| operation.old_range().zip(operation.new_range())).collect()
}
