//! Whether a match meets the need, or only shares a word with it.
//!
//! Scores rank, and say nothing by themselves: "rich text editor" scores high on a menubar, whose menus editors have.
//! So an item meets a need in one of two ways. It is an instance of a pattern that the query is most like, among all
//! that the thesaurus knows. Or it scores as well as such an instance would, and answers most of the words.

use std::collections::HashMap;

use crate::index::Index;
use crate::query::Slot;
use crate::text::{is_stop_word, words};
use crate::thesaurus::PatternId;

/// A pattern is what the query asks for if it scores this share of the best pattern's, and of the words' weight.
const SHARE_OF_BEST_PATTERN: f32 = 0.85;
const SHARE_OF_WORDS_FOR_PATTERN: f32 = 0.36;
/// The share of the words that must point to it. A select is for choosing a currency, and is no "currency converter".
const COVERED_BY_NAME: f32 = 0.3;
const COVERED_BY_PURPOSE: f32 = 0.5;
/// How surely an item must be linked to such a pattern: by its name, or by the start of its description.
const SURE_INSTANCE: f32 = 0.6;
/// What an item needs that is no instance of one.
const SHARE_OF_WORDS_FOR_ITEM: f32 = 0.6;
/// The last word of a compound says what the thing is: a "gradient editor" is no gradient. A pattern that lacks that
/// word, and any item, needs this much.
const SHARE_OF_COMPOUND: f32 = 0.72;

pub(crate) struct Need {
    patterns: Vec<PatternId>,
    /// The score that meets it without any of those.
    enough: f32,
}

/// What a query's words say for one pattern.
#[derive(Default)]
struct Evidence {
    score: f32,
    /// Of those that point to it at all.
    weight_of_words: f32,
    /// The query holds one of its names.
    is_named: bool,
}

impl Need {
    /// `slots` are those of `text`, and `unknown_weight` is that of its words which have none.
    pub(crate) fn of(text: &str, slots: &[Slot], unknown_weight: f32) -> Self {
        let words = unknown_weight + slots.iter().map(|slot| slot.weight).sum::<f32>();
        let mut evidence: HashMap<PatternId, Evidence> = HashMap::new();
        for slot in slots {
            for (pattern, strength) in &slot.patterns {
                let found = evidence.entry(*pattern).or_default();
                found.score += slot.weight * strength;
                found.weight_of_words += slot.weight;
                found.is_named |= slot.named_patterns.contains(pattern);
            }
        }
        let near_best =
            SHARE_OF_BEST_PATTERN * evidence.values().map(|it| it.score).fold(0.0, f32::max);
        evidence.retain(|_, it| {
            let covered = if it.is_named { COVERED_BY_NAME } else { COVERED_BY_PURPOSE };
            it.score >= near_best.max(SHARE_OF_WORDS_FOR_PATTERN * words)
                && it.weight_of_words >= covered * words
        });
        let is_compound = is_compound(text);
        let head = slots.last().filter(|_| unknown_weight == 0.0);
        evidence.retain(|pattern, it| {
            let has_head = head.is_some_and(|slot| slot.patterns.contains_key(pattern));
            !is_compound || has_head || it.score >= SHARE_OF_COMPOUND * words
        });
        let share = if is_compound { SHARE_OF_COMPOUND } else { SHARE_OF_WORDS_FOR_ITEM };
        Self { patterns: evidence.into_keys().collect(), enough: near_best.max(share * words) }
    }

    /// The entries of `index` that meet it, given their `scores`. A component does what its demo does.
    pub(crate) fn met_by(&self, index: &Index, scores: &[f32]) -> Vec<usize> {
        let instances = self.patterns.iter().flat_map(|pattern| &index.instances[*pattern]);
        let sure = instances.filter(|it| it.weight >= SURE_INSTANCE).map(|it| it.entry as usize);
        let by_text =
            (0..scores.len()).filter(|it| scores[*it] > 0.0 && scores[*it] >= self.enough);
        let with_original = |entry: usize| {
            index.standings[entry].original.map(|it| it as usize).into_iter().chain([entry])
        };
        sure.chain(by_text).flat_map(with_original).collect()
    }
}

/// A few words with nothing between them, as most names of things are.
fn is_compound(text: &str) -> bool {
    let words = words(text);
    (2..=4).contains(&words.len()) && !words.iter().any(|word| is_stop_word(word))
}
