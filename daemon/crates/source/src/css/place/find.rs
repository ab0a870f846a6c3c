//! Finds the line that stands at a recorded place.

use std::collections::HashMap;

use super::survey::{Line, Survey, line_name};
use super::unrecorded::FirstFormat;
use super::{Fingerprint, HolderHints, Place};
use crate::css::index::Index;
use crate::css::lex::canonical;
use crate::css::piece::{Piece, leaf};
use crate::css::remove::Brought;
use crate::css::tree::Node;

pub(in crate::css) struct Finder<'a> {
    survey: Survey<'a>,
    first_format: FirstFormat,
    /// By a line's name and its canonical chain.
    lines: HashMap<(String, Vec<String>), Vec<Line<'a>>>,
    /// The pieces of one block share their hints, so each chain's blocks are weighed once for them all.
    lookalikes: HashMap<(Vec<String>, HolderHints), Vec<Candidate>>,
}

/// In what a holder is like the recorded one.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Likeness {
    samples: usize,
    has_same_above: bool,
    has_same_below: bool,
    /// It has not changed sides with the rules that were above and below it.
    is_in_order: bool,
    has_same_names: bool,
    has_same_text: bool,
}

#[derive(Clone, Copy)]
struct Candidate {
    holder: usize,
    likeness: Likeness,
}

impl Likeness {
    /// Better in some way and worse in none. Where the signs disagree, either holder could be the user's.
    fn beats(self, other: Self) -> bool {
        // A short block put beside the item's takes one of its neighbours, and leaves it the other.
        let has_the_neighbours = if self.samples > other.samples {
            self.has_a_neighbour() >= other.has_a_neighbour()
        } else {
            self.has_same_above >= other.has_same_above
                && self.has_same_below >= other.has_same_below
        };
        self != other
            && self.samples >= other.samples
            && has_the_neighbours
            && self.is_in_order >= other.is_in_order
            && self.has_same_names >= other.has_same_names
            && self.has_same_text >= other.has_same_text
    }

    fn has_a_neighbour(self) -> bool {
        self.has_same_above || self.has_same_below
    }
}

impl<'a> Finder<'a> {
    /// Only `pieces` can be found.
    pub(in crate::css) fn new<'p>(
        text: &'a str,
        nodes: &'a [Node],
        index: &Index<'_>,
        pieces: impl IntoIterator<Item = &'p Piece>,
    ) -> Self {
        let survey = Survey::of(text, nodes, pieces);
        let mut lines = HashMap::<_, Vec<_>>::new();
        for (name, named) in &survey.lines {
            for line in named {
                let chain = survey.holders[line.holder].chain.clone();
                lines.entry((name.clone(), chain)).or_default().push(*line);
            }
        }
        let first_format = FirstFormat::of(&survey, index);
        Self { survey, first_format, lines, lookalikes: HashMap::new() }
    }

    /// The item's own line, with whatever value it has now. `None` if it is gone, or cannot be told from the user's.
    pub(in crate::css) fn find(
        &mut self,
        index: &Index<'_>,
        brought: &Brought,
        place: Option<&Place>,
    ) -> Option<&'a Node> {
        match place {
            Some(place) => self.find_at(&brought.piece, place),
            None => self.first_format.find(&self.survey, index, brought),
        }
    }

    fn find_at(&mut self, piece: &Piece, place: &Place) -> Option<&'a Node> {
        let survey = &self.survey;
        let hints = &place.holder;
        let name = line_name(piece);
        let chain: Vec<String> = place.within.iter().map(|head| canonical(head)).collect();
        let lines = self.lines.get(&(name.clone(), chain.clone()))?;
        let lookalikes = self
            .lookalikes
            .entry((chain, hints.clone()))
            .or_insert_with_key(|(chain, _)| lookalikes(survey, chain, hints));
        let holding = lines.iter().map(|line| weigh(survey, line.holder, hints));
        let candidates: Vec<Candidate> = holding.chain(lookalikes.iter().copied()).collect();
        let best = candidates
            .iter()
            .copied()
            .reduce(|best, next| if next.likeness.beats(best.likeness) { next } else { best })?;
        let mut others = candidates.iter().filter(|other| other.holder != best.holder);
        if !others.all(|other| best.likeness.beats(other.likeness)) {
            return None;
        }
        let own_samples = usize::from(hints.samples.contains(&Fingerprint::of(&name)));
        let Likeness { samples, is_in_order, has_same_text, .. } = best.likeness;
        // Removing the item that shared the block takes its lines and its neighbours away at once.
        let is_left_alone = hints.is_shared && !survey.holders[best.holder].has_other_lines;
        let is_recognised = is_in_order
            || is_left_alone
            || has_same_text
            || best.likeness.has_a_neighbour()
            || samples > own_samples;
        let held: Vec<&Line<'a>> = lines.iter().filter(|line| line.holder == best.holder).collect();
        line_among(survey, &held, piece, place).filter(|_| is_recognised)
    }
}

/// The blocks that could be the recorded one even if the piece has been deleted from it.
fn lookalikes(survey: &Survey<'_>, chain: &[String], hints: &HolderHints) -> Vec<Candidate> {
    let blocks = survey.blocks.get(chain).into_iter().flatten();
    let is_lookalike = |block: &Candidate| {
        let is_emptied = survey.contents(block.holder).names.is_empty();
        block.likeness.samples > 0 || (is_emptied && block.likeness.has_a_neighbour())
    };
    // Two blocks of one likeness are a tie already, so a third changes nothing.
    let mut counts = HashMap::<Likeness, usize>::new();
    let is_needed = |block: &Candidate| {
        *counts.entry(block.likeness).and_modify(|count| *count += 1).or_insert(1) <= 2
    };
    blocks
        .map(|&block| weigh(survey, block, hints))
        .filter(is_lookalike)
        .filter(is_needed)
        .collect()
}

fn weigh(survey: &Survey<'_>, holder: usize, recorded: &HolderHints) -> Candidate {
    let contents = survey.contents(holder);
    let offset = survey.holders[holder].node.span.start;
    let offsets = |rule: &Option<Fingerprint>| survey.rule_offsets.get(rule.as_ref()?);
    let likeness = Likeness {
        samples: recorded.samples.iter().filter(|name| contents.names.contains(name)).count(),
        has_same_above: recorded.above.is_some() && recorded.above == contents.hints.above,
        has_same_below: recorded.below.is_some() && recorded.below == contents.hints.below,
        is_in_order: offsets(&recorded.above).is_none_or(|above| *above.start() <= offset)
            && offsets(&recorded.below).is_none_or(|below| offset <= *below.end()),
        has_same_names: recorded.names == contents.hints.names,
        has_same_text: recorded.text == contents.hints.text,
    };
    Candidate { holder, likeness }
}

/// The item's line among those of one block that have its name.
fn line_among<'a>(
    survey: &Survey<'a>,
    lines: &[&Line<'a>],
    piece: &Piece,
    place: &Place,
) -> Option<&'a Node> {
    if let [only] = lines {
        return Some(only.node);
    }
    let text_of = |node: &Node| &survey.text[node.span.clone()];
    let Some(position) = lines.iter().position(|line| survey.follows(line) == place.follows) else {
        let mut unchanged = lines.iter().filter(|line| {
            leaf(survey.text, line.node).is_some_and(|(_, value)| piece.has_value(value))
        });
        return unchanged.next().filter(|_| unchanged.next().is_none()).map(|line| line.node);
    };
    let found = lines[position].node;
    // The user's repeat may have been put directly above the item's line, or below a repeat of its neighbour.
    let is_rival = |line: &&Line<'_>| {
        let is_next = line.previous.is_some_and(|previous| previous.span == found.span);
        let has_same_value =
            || leaf(survey.text, line.node).is_some_and(|(_, value)| piece.has_value(value));
        (is_next && has_same_value() && text_of(line.node) != text_of(found))
            || survey.follows(line) == place.follows
    };
    (!lines[position + 1..].iter().any(is_rival)).then_some(found)
}
