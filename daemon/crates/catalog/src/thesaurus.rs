//! What the field calls things. `data/patterns.txt` explains its own format.

use std::collections::HashMap;
use std::sync::LazyLock;

use crate::spelling::Dictionary;
use crate::text::{Analyzer, Term, squash, stem};

pub(crate) static THESAURUS: LazyLock<Thesaurus> = LazyLock::new(|| {
    Thesaurus::parse(include_str!("../data/patterns.txt"), include_str!("../data/synonyms.txt"))
});

pub(crate) type PatternId = usize;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Relation {
    Name,
    Alias,
    Purpose,
    Neighbour,
}

pub(crate) struct Phrase {
    pub pattern: PatternId,
    pub relation: Relation,
    pub terms: Vec<Term>,
}

#[derive(Default)]
struct Mentions {
    phrases: Vec<usize>,
    /// Those of `phrases` that are names and start with the term.
    names: Vec<usize>,
    pattern_count: usize,
}

pub(crate) struct Thesaurus {
    pub phrases: Vec<Phrase>,
    pub pattern_count: usize,
    pub dictionary: Dictionary,
    mentions: HashMap<Term, Mentions>,
    by_package: HashMap<&'static str, PatternId>,
    by_joined_name: HashMap<Term, Vec<PatternId>>,
    synonyms: HashMap<Term, Vec<Term>>,
}

impl Thesaurus {
    fn parse(patterns: &'static str, synonym_groups: &str) -> Self {
        let mut analyzer = Analyzer::default();
        let mut phrases = Vec::new();
        let mut pattern_count = 0;
        let mut by_package = HashMap::new();
        let mut by_joined_name: HashMap<Term, Vec<PatternId>> = HashMap::new();
        for line in content_lines(patterns) {
            let (key, values) =
                line.split_once(": ").expect("a line of the thesaurus is `key: values`");
            pattern_count += usize::from(key == "names");
            let pattern = pattern_count - 1;
            let values = values.split(", ");
            let relation = match key {
                "names" => Relation::Name,
                "also" => Relation::Alias,
                "for" => Relation::Purpose,
                "near" => Relation::Neighbour,
                "packages" => {
                    by_package.extend(values.map(|package| (package, pattern)));
                    continue;
                }
                _ => panic!("the thesaurus has the unknown key `{key}`"),
            };
            for value in values {
                if relation == Relation::Name {
                    by_joined_name.entry(stem(&squash(value))).or_default().push(pattern);
                }
                phrases.push(Phrase { pattern, relation, terms: analyzer.terms(value) });
            }
        }
        phrases.retain(|phrase| !phrase.terms.is_empty());
        let mut synonyms: HashMap<Term, Vec<Term>> = HashMap::new();
        for group in content_lines(synonym_groups).map(|line| analyzer.terms(line)) {
            for term in &group {
                synonyms
                    .entry(term.clone())
                    .or_default()
                    .extend(group.iter().filter(|it| *it != term).cloned());
            }
        }
        let mentions = mentions(&phrases);
        let dictionary = Dictionary::new(analyzer);
        Self { phrases, pattern_count, dictionary, mentions, by_package, by_joined_name, synonyms }
    }

    pub(crate) fn knows(&self, term: &str) -> bool {
        self.mentions.contains_key(term) || self.synonyms.contains_key(term)
    }

    /// Indexes into `phrases`.
    pub(crate) fn phrases_with(&self, term: &str) -> &[usize] {
        self.mentions.get(term).map_or(&[], |it| &it.phrases)
    }

    pub(crate) fn names_starting_with(&self, term: &str) -> impl Iterator<Item = &Phrase> {
        self.mentions.get(term).into_iter().flat_map(|it| &it.names).map(|id| &self.phrases[*id])
    }

    pub(crate) fn share_of_patterns_with(&self, term: &str) -> f32 {
        self.mentions.get(term).map_or(0, |it| it.pattern_count) as f32 / self.pattern_count as f32
    }

    pub(crate) fn pattern_of_package(&self, package: &str) -> Option<PatternId> {
        self.by_package.get(package).copied()
    }

    /// For a name written as one word, such as `datepicker`.
    pub(crate) fn patterns_named(&self, joined: &str) -> &[PatternId] {
        self.by_joined_name.get(joined).map_or(&[], Vec::as_slice)
    }

    pub(crate) fn synonyms(&self, term: &str) -> &[Term] {
        self.synonyms.get(term).map_or(&[], Vec::as_slice)
    }
}

fn content_lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().filter(|line| !line.is_empty() && !line.starts_with('#'))
}

fn mentions(phrases: &[Phrase]) -> HashMap<Term, Mentions> {
    let mut all: HashMap<Term, Mentions> = HashMap::new();
    for (id, phrase) in phrases.iter().enumerate() {
        for (position, term) in phrase.terms.iter().enumerate() {
            let mentions = all.entry(term.clone()).or_default();
            let last_pattern = mentions.phrases.last().map(|last| phrases[*last].pattern);
            mentions.pattern_count += usize::from(last_pattern != Some(phrase.pattern));
            mentions.phrases.push(id);
            if position == 0 && phrase.relation == Relation::Name {
                mentions.names.push(id);
            }
        }
    }
    all
}
