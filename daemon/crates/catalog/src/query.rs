//! Reads a query into slots: one for each meaningful word, holding the terms that can fill it.

use std::collections::HashMap;
use std::sync::LazyLock;

use crate::index::Index;
use crate::text::{Term, is_number, is_stop_word, stem, words};
use crate::thesaurus::{PatternId, Relation, THESAURUS};

const MAX_SLOTS: usize = 32;
const MAX_CORRECTIONS: usize = 4;
const SYNONYM: f32 = 0.7;
const CORRECTION: f32 = 0.75;
const COMPLETION: f32 = 0.6;
/// In "a banner at the top of a form" the form is only the setting.
const SETTING: f32 = 0.75;
const SETTING_WORDS: [&str; 9] =
    ["for", "in", "inside", "within", "at", "on", "when", "while", "after"];

/// Words that frame a need, and count only as part of a phrase such as "show more".
const FRAMING: f32 = 0.4;
const FRAMING_WORDS: &str = "show display user visitor people page site website app look feel effect style \
    help see go keep one up down out over how what where new not no all other each";
static FRAMING_TERMS: LazyLock<Vec<Term>> =
    LazyLock::new(|| FRAMING_WORDS.split(' ').map(stem).collect());
const RECURRENCE: f32 = 0.25;

pub(crate) struct Slot {
    /// The word's rarity, times its part in the query.
    pub weight: f32,
    /// Each with how well it stands for the word.
    pub terms: Vec<(Term, f32)>,
    /// How strongly the word, among the others, points to each pattern.
    pub patterns: HashMap<PatternId, f32>,
    /// Those that the word is part of a whole name of.
    pub named_patterns: Vec<PatternId>,
}

pub(crate) struct Query<'a> {
    indexes: &'a [&'a Index],
    slots: Vec<Slot>,
    /// What the words would weigh that nothing is spelt like, and that therefore have no slot.
    pub unknown_weight: f32,
}

impl<'a> Query<'a> {
    pub(crate) fn new(indexes: &'a [&'a Index]) -> Self {
        Self { indexes, slots: Vec::new(), unknown_weight: 0.0 }
    }

    pub(crate) fn add_text(&mut self, text: &str, importance: f32) {
        let words = words(text);
        // `check box` is `checkbox`, and `log in` is `login`.
        let joined: Vec<Option<Term>> =
            words.windows(2).map(|pair| self.joined(&pair[0], &pair[1])).collect();
        let mut part = importance;
        let mut has_subject = false;
        for (position, word) in words.iter().enumerate() {
            if has_subject && SETTING_WORDS.contains(&word.as_str()) {
                part = importance * SETTING;
            }
            if is_stop_word(word) || self.slots.len() >= MAX_SLOTS {
                continue;
            }
            has_subject = true;
            let around = &joined[position.saturating_sub(1)..joined.len().min(position + 1)];
            let compounds = around.iter().flatten().map(|term| (term.clone(), 1.0));
            let term = stem(word);
            let part = if FRAMING_TERMS.contains(&term) { part * FRAMING } else { part };
            if self.knows(&term) || is_number(word) || around.iter().any(Option::is_some) {
                self.add_slot([(term, 1.0)].into_iter().chain(compounds).collect(), part);
            } else if let Some(halves) = self.split(word) {
                halves.into_iter().for_each(|half| self.add_slot(vec![(half, 1.0)], part));
            } else {
                self.add_slot(self.guesses(word), part);
            }
        }
    }

    /// A slot that the pattern's instances fill, and those of the patterns near it less well.
    pub(crate) fn add_pattern(&mut self, pattern: PatternId, weight: f32) {
        let neighbours = THESAURUS
            .phrases
            .iter()
            .filter(|it| it.pattern == pattern && it.relation == Relation::Neighbour);
        let named = neighbours.flat_map(|near| {
            THESAURUS.names_starting_with(&near.terms[0]).filter(|it| it.terms == near.terms)
        });
        let patterns = named.map(|name| (name.pattern, 0.8)).chain([(pattern, 1.0)]).collect();
        self.slots.push(Slot { weight, terms: Vec::new(), patterns, named_patterns: Vec::new() });
    }

    pub(crate) fn into_slots(mut self) -> Vec<Slot> {
        let mut fillers: HashMap<&str, Vec<(usize, f32)>> = HashMap::new();
        for (slot, Slot { terms, .. }) in self.slots.iter().enumerate() {
            terms
                .iter()
                .for_each(|(term, fit)| fillers.entry(term).or_default().push((slot, *fit)));
        }
        fillers.values_mut().for_each(|slots| slots.sort_by(|a, b| b.1.total_cmp(&a.1)));
        let mut phrases: Vec<usize> =
            fillers.keys().flat_map(|term| THESAURUS.phrases_with(term)).copied().collect();
        phrases.sort_unstable();
        phrases.dedup();
        let mut evidence = Vec::new();
        let mut named = Vec::new();
        for phrase in phrases.into_iter().map(|id| &THESAURUS.phrases[id]) {
            let mut filled: Vec<(usize, f32)> = Vec::new();
            for slots in phrase.terms.iter().filter_map(|term| fillers.get(&**term)) {
                let free =
                    slots.iter().find(|(slot, _)| filled.iter().all(|(taken, _)| taken != slot));
                filled.extend(free);
            }
            let is_name = matches!(phrase.relation, Relation::Name | Relation::Alias);
            if is_name
                && filled.len() == phrase.terms.len()
                && filled.iter().all(|(_, fit)| *fit > SYNONYM)
            {
                named.extend(filled.iter().map(|(slot, _)| (*slot, phrase.pattern)));
            }
            let strength = phrase_strength(phrase.relation, filled.len(), phrase.terms.len());
            evidence.extend(
                filled.into_iter().map(|(slot, fit)| (slot, phrase.pattern, strength * fit)),
            );
            if let [term] = phrase.terms.as_slice() {
                // Both halves of `check box` point to the pattern.
                evidence.extend(
                    fillers[&**term]
                        .iter()
                        .map(|(slot, fit)| (*slot, phrase.pattern, strength * fit)),
                );
            }
        }
        for (slot, pattern) in named {
            self.slots[slot].named_patterns.push(pattern);
        }
        let mut totals: HashMap<(usize, PatternId), (f32, f32)> = HashMap::new();
        for (slot, pattern, strength) in evidence {
            let (best, rest) = totals.entry((slot, pattern)).or_default();
            (*best, *rest) = (best.max(strength), *rest + best.min(strength));
        }
        for ((slot, pattern), (best, rest)) in totals {
            // A word that a pattern's entry keeps coming back to is central to it.
            self.slots[slot].patterns.insert(pattern, best + RECURRENCE * rest / (rest + 1.0));
        }
        self.slots
    }

    fn add_slot(&mut self, mut terms: Vec<(Term, f32)>, part: f32) {
        let Some((first, _)) = terms.first() else {
            self.unknown_weight += part * self.rarity("");
            return;
        };
        if self.slots.iter().any(|slot| slot.terms.first().is_some_and(|(term, _)| term == first)) {
            return;
        }
        let rarity = self.rarity(first);
        for (term, fit) in terms.clone() {
            terms.extend(
                THESAURUS.synonyms(&term).iter().map(|synonym| (synonym.clone(), fit * SYNONYM)),
            );
        }
        // A rare word gains nothing by standing for a common one.
        terms.iter_mut().for_each(|(term, fit)| *fit *= (self.rarity(term) / rarity).min(1.0));
        self.slots.push(Slot {
            weight: part * rarity,
            terms,
            patterns: HashMap::new(),
            named_patterns: Vec::new(),
        });
    }

    /// Inverse document frequency, over the registries searched and the thesaurus alike.
    fn rarity(&self, term: &str) -> f32 {
        let frequency: f32 = self
            .indexes
            .iter()
            .filter_map(|index| index.postings.get(term))
            .map(|it| it.frequency)
            .sum();
        let size: f32 = self.indexes.iter().map(|index| index.size).sum();
        let share = 0.5 * frequency / (size + 20.0) + 0.5 * THESAURUS.share_of_patterns_with(term);
        (1.0 + 1.0 / (share + 0.004)).ln()
    }

    fn knows(&self, term: &str) -> bool {
        THESAURUS.knows(term) || self.indexes.iter().any(|index| index.postings.contains_key(term))
    }

    fn joined(&self, first: &str, second: &str) -> Option<Term> {
        let term = stem(&format!("{first}{second}"));
        // `user's` is not `users`.
        (!is_stop_word(first) && second.len() > 1 && self.knows(&term)).then_some(term)
    }

    /// `datepicker` as two known words, as near the middle as can be.
    fn split(&self, word: &str) -> Option<[Term; 2]> {
        let cuts = (3..word.len().saturating_sub(2)).filter(|cut| word.is_char_boundary(*cut));
        let halves = cuts
            .map(|cut| (cut.abs_diff(word.len() - cut), [stem(&word[..cut]), stem(&word[cut..])]));
        halves
            .filter(|(_, halves)| halves.iter().all(|half| self.knows(half)))
            .min()
            .map(|(_, halves)| halves)
    }

    /// The nearest corrections, else completions.
    fn guesses(&self, word: &str) -> Vec<(Term, f32)> {
        let dictionaries =
            || self.indexes.iter().map(|index| &index.dictionary).chain([&THESAURUS.dictionary]);
        let mut corrections: Vec<_> = dictionaries().flat_map(|it| it.corrections(word)).collect();
        corrections.sort_unstable();
        corrections.dedup();
        let nearest = corrections.iter().take_while(|(distance, _)| *distance == corrections[0].0);
        let corrections =
            nearest.take(MAX_CORRECTIONS).map(|(_, term)| (Term::clone(term), CORRECTION));
        let completions = dictionaries()
            .flat_map(|it| it.completions(word))
            .map(|term| (term.clone(), COMPLETION));
        corrections.chain(completions).collect()
    }
}

/// A whole phrase says far more than one of its words, and a long one more than a short one.
fn phrase_strength(relation: Relation, matched: usize, length: usize) -> f32 {
    let closeness = match relation {
        Relation::Name => 1.1,
        Relation::Alias => 1.0,
        Relation::Purpose => 0.85,
        Relation::Neighbour => 0.4,
    };
    let coverage = matched as f32 / length as f32;
    closeness * (0.25 + 0.75 * coverage * coverage) * (0.85 + 0.15 * matched.min(3) as f32)
}
