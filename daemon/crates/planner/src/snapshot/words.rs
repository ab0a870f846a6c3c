//! A text as its words, for telling quickly how alike two files are, whatever their formatting and order.

use std::cmp::Ordering;
use std::hash::BuildHasher;

use foldhash::fast::FixedState;

/// Two components with this many classes each, and few of them in common, are not versions of each other.
const ENOUGH_CLASSES: usize = 6;
const LEAST_SHARED_CLASSES: f32 = 0.3;

/// Sorted hashes. A class such as `hover:bg-muted/50` is one word.
pub(crate) struct Words {
    all: Vec<u64>,
}

/// The lowest bit of a hash says whether its word has a hyphen, as nearly every class does and no name can.
const HYPHENATED: u64 = 1;

impl Words {
    pub(crate) fn of(text: &str) -> Self {
        let is_separator =
            |byte: &u8| byte.is_ascii_whitespace() || b"\"'`,;(){}<>=".contains(byte);
        let words = text.as_bytes().split(is_separator).filter(|word| !word.is_empty());
        let hash = |word: &[u8]| {
            FixedState::default().hash_one(word) & !HYPHENATED | u64::from(word.contains(&b'-'))
        };
        let mut all: Vec<u64> = words.map(hash).collect();
        all.sort_unstable();
        Self { all }
    }

    /// How many words one has and the other lacks.
    pub(crate) fn distance(&self, other: &Self) -> usize {
        self.all.len() + other.all.len() - 2 * shared(&self.all, &other.all)
    }

    /// The share of their words that the two have in common, from 0 to 1.
    pub(crate) fn likeness(&self, other: &Self) -> f32 {
        share(&self.all, &other.all)
    }

    /// As [`Self::likeness`], with each word counted once, so that what every React file repeats weighs little.
    pub(crate) fn resemblance(&self, other: &Self) -> f32 {
        let [one, other] = [self, other].map(|words| {
            let mut distinct = words.all.clone();
            distinct.dedup();
            distinct
        });
        let [ours, theirs] = [&one, &other]
            .map(|it| Vec::from_iter(it.iter().copied().filter(|hash| hash & HYPHENATED != 0)));
        let fewer = ours.len().min(theirs.len());
        let is_styled_otherwise = fewer >= ENOUGH_CLASSES
            && (shared(&ours, &theirs) as f32) < fewer as f32 * LEAST_SHARED_CLASSES;
        if is_styled_otherwise { 0.0 } else { share(&one, &other) }
    }
}

fn share(one: &[u64], other: &[u64]) -> f32 {
    (2 * shared(one, other)) as f32 / (one.len() + other.len()).max(1) as f32
}

fn shared(one: &[u64], other: &[u64]) -> usize {
    let mut count = 0;
    let mut left = 0;
    let mut right = 0;
    while left < one.len() && right < other.len() {
        let order = one[left].cmp(&other[right]);
        count += usize::from(order == Ordering::Equal);
        left += usize::from(order != Ordering::Greater);
        right += usize::from(order != Ordering::Less);
    }
    count
}
