//! One ranking over several registries.

use std::collections::BTreeSet;

use crate::entry::Filter;
use crate::index::{Index, Posting};
use crate::need::Need;
use crate::query::{Query, Slot};
use crate::text::squash;

/// A match that scores less than this share of the best one is noise.
const CUTOFF: f32 = 0.25;
/// For all but the best of a family's variants, so that a page shows different things.
const REPEAT: f32 = 0.6;
/// What the weaker of an item's own text and its patterns adds to the stronger.
const CORROBORATION: f32 = 0.25;
/// Enough to choose among items that all do the job, and too little to lift one that does not.
const IN_PROJECT: f32 = 1.2;
const OF_LIBRARY: f32 = 1.05;
const ILL_FITTING: f32 = 0.8;
const LAST_RESORT: f32 = 0.5;
const SHARED_PATTERN: f32 = 8.0;

#[derive(Clone, Copy, Default)]
pub struct Search<'a> {
    /// With no text and no `similar_to`, everything is listed in the registries' own order.
    pub text: &'a str,
    /// An entry of an index, which need not be among those searched.
    pub similar_to: Option<(&'a Index, usize)>,
    pub filter: Filter<'a>,
    pub offset: usize,
    pub limit: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    /// Among the indexes searched. The earlier one wins a tie.
    pub index: usize,
    pub entry: usize,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Hit {
    pub place: Place,
    pub score: f32,
}

#[derive(Debug, PartialEq)]
pub struct Page {
    pub hits: Vec<Hit>,
    /// Before paging.
    pub total: usize,
}

/// How a project stands to an item, whatever the need.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Preference {
    InProject,
    /// From the registry that the project's components come from.
    OfLibrary,
    Neutral,
    /// Built on another library than the project's, or with nothing to install.
    IllFitting,
    /// Comes first only where nothing else is found.
    LastResort,
}

#[derive(Debug)]
#[non_exhaustive]
pub struct Ranking {
    pub page: Page,
    /// The matches, on any page, that seem to meet the need. The others only share a word with it.
    pub strong: BTreeSet<Place>,
}

pub fn search(indexes: &[&Index], request: &Search) -> Page {
    rank(indexes, request, &|_| Preference::Neutral).page
}

/// As [`search`], for a project that prefers some items.
pub fn rank(indexes: &[&Index], request: &Search, prefer: &dyn Fn(Place) -> Preference) -> Ranking {
    if request.text.trim().is_empty() && request.similar_to.is_none() {
        let page = list(indexes, request);
        return Ranking { strong: page.hits.iter().map(|hit| hit.place).collect(), page };
    }
    let (slots, need) = slots(indexes, request);
    let mut hits = Vec::new();
    let mut strong = BTreeSet::new();
    for (position, index) in indexes.iter().enumerate() {
        let model = request
            .similar_to
            .filter(|(home, _)| std::ptr::eq(*home, *index))
            .map(|(_, entry)| entry);
        let is_model = |entry: usize| {
            model.is_some_and(|model| {
                entry == model || index.standings[entry].original == Some(model as u32)
            })
        };
        let own_scores = scores(index, &slots);
        let met = need.met_by(index, &own_scores);
        strong.extend(met.into_iter().map(|entry| Place { index: position, entry }));
        let scores = ranked(index, own_scores).into_iter().enumerate();
        let matches = scores.filter(|(entry, score)| {
            *score > 0.0 && !is_model(*entry) && request.filter.admits(&index.entries()[*entry])
        });
        hits.extend(
            matches.map(|(entry, score)| Hit { place: Place { index: position, entry }, score }),
        );
    }
    let best = hits.iter().map(|hit| hit.score).fold(0.0, f32::max);
    hits.retain(|hit| hit.score >= CUTOFF * best);
    strong.extend(put_exact_names_first(indexes, request, &mut hits, best));
    // Items that are like another meet no need that they could fall short of.
    strong.extend(hits.iter().filter(|_| request.text.trim().is_empty()).map(|hit| hit.place));
    strong.retain(|place| hits.binary_search_by_key(place, |hit| hit.place).is_ok());
    apply_preferences(&mut hits, &strong, prefer);
    Ranking { page: page(hits, request), strong }
}

fn apply_preferences(
    hits: &mut [Hit],
    strong: &BTreeSet<Place>,
    prefer: &dyn Fn(Place) -> Preference,
) {
    let mut last_resorts = Vec::new();
    let mut best_other = 0.0_f32;
    for hit in hits {
        let preference = prefer(hit.place);
        hit.score *= match preference {
            Preference::InProject if strong.contains(&hit.place) => IN_PROJECT,
            Preference::InProject | Preference::OfLibrary => OF_LIBRARY,
            Preference::Neutral => 1.0,
            Preference::IllFitting => ILL_FITTING,
            Preference::LastResort => LAST_RESORT,
        };
        match preference {
            Preference::LastResort => last_resorts.push(hit),
            _ => best_other = best_other.max(hit.score),
        }
    }
    let best = last_resorts.iter().map(|hit| hit.score).fold(0.0, f32::max);
    if best >= best_other && best_other > 0.0 {
        last_resorts.into_iter().for_each(|hit| hit.score *= 0.98 * best_other / best);
    }
}

fn list(indexes: &[&Index], request: &Search) -> Page {
    let mut page = Page { hits: Vec::new(), total: 0 };
    for (position, index) in indexes.iter().enumerate() {
        for (entry, _) in
            index.entries().iter().enumerate().filter(|(_, entry)| request.filter.admits(entry))
        {
            if page.total >= request.offset && page.hits.len() < request.limit {
                page.hits.push(Hit { place: Place { index: position, entry }, score: 0.0 });
            }
            page.total += 1;
        }
    }
    page
}

fn slots(indexes: &[&Index], request: &Search) -> (Vec<Slot>, Need) {
    let mut query = Query::new(indexes);
    query.add_text(request.text, 1.0);
    if let Some((index, entry)) = request.similar_to {
        let model = &index.entries()[entry];
        query.add_text(&model.name, 0.7);
        model.categories.iter().chain(&model.tags).for_each(|label| query.add_text(label, 0.3));
        query.add_text(&model.description, 0.2);
        for (pattern, strength) in index.patterns_of(entry).into_iter().filter(|(_, it)| *it > 0.3)
        {
            query.add_pattern(pattern, SHARED_PATTERN * strength);
        }
    }
    let unknown = query.unknown_weight;
    let slots = query.into_slots();
    let need = Need::of(request.text, &slots, unknown);
    (slots, need)
}

/// By entry: the sum over the slots of how well the entry fills each.
fn scores(index: &Index, slots: &[Slot]) -> Vec<f32> {
    let count = index.entries().len();
    let mut scores = vec![0.0; count];
    let mut by_text = vec![0.0; count];
    let mut by_pattern = vec![0.0; count];
    for slot in slots {
        for (term, fit) in &slot.terms {
            raise(&mut by_text, index.postings.get(term).map_or(&[], |it| &it.list), *fit);
        }
        for (pattern, strength) in &slot.patterns {
            raise(&mut by_pattern, &index.instances[*pattern], *strength);
        }
        for ((score, text), pattern) in scores.iter_mut().zip(&mut by_text).zip(&mut by_pattern) {
            let text = std::mem::take(text);
            let pattern = std::mem::take(pattern);
            *score += slot.weight * (text.max(pattern) + CORROBORATION * text.min(pattern));
        }
    }
    scores
}

fn raise(values: &mut [f32], postings: &[Posting], factor: f32) {
    for posting in postings {
        let value = &mut values[posting.entry as usize];
        *value = value.max(factor * posting.weight);
    }
}

/// Applies the priors, and keeps each component above its variants and each family's variants apart.
fn ranked(index: &Index, mut scores: Vec<f32>) -> Vec<f32> {
    let mut best_variant: Vec<Option<u32>> = vec![None; scores.len()];
    for (entry, standing) in (0..).zip(&index.standings) {
        scores[entry as usize] *= standing.prior;
        let is_component = standing.prior >= 1.0;
        let best = &mut best_variant[standing.family as usize];
        if !is_component && best.is_none_or(|best| scores[entry as usize] > scores[best as usize]) {
            *best = Some(entry);
        }
    }
    for (entry, standing) in (0..).zip(&index.standings) {
        if entry != standing.family && best_variant[standing.family as usize] != Some(entry) {
            scores[entry as usize] *= REPEAT;
        }
    }
    for (entry, standing) in index.standings.iter().enumerate() {
        if let Some(original) = standing.original {
            scores[original as usize] = scores[original as usize].max(1.02 * scores[entry]);
        }
    }
    scores
}

/// Gives their places.
fn put_exact_names_first(
    indexes: &[&Index],
    request: &Search,
    hits: &mut Vec<Hit>,
    best: f32,
) -> Vec<Place> {
    let mut places = Vec::new();
    let name = squash(request.text);
    for (position, index) in indexes.iter().enumerate().filter(|_| !name.is_empty()) {
        for entry in
            index.named(&name).filter(|entry| request.filter.admits(&index.entries()[*entry]))
        {
            let place = Place { index: position, entry };
            let is_verbatim = index.entries()[entry].name == request.text.trim();
            let hit = Hit { place, score: best + if is_verbatim { 2.0 } else { 1.0 } };
            match hits.binary_search_by_key(&place, |hit| hit.place) {
                Ok(found) => hits[found] = hit,
                Err(gap) => hits.insert(gap, hit),
            }
            places.push(place);
        }
    }
    places
}

fn page(mut hits: Vec<Hit>, request: &Search) -> Page {
    let order = |a: &Hit, b: &Hit| b.score.total_cmp(&a.score).then(a.place.cmp(&b.place));
    let total = hits.len();
    let end = request.offset.saturating_add(request.limit);
    if end < total {
        hits.select_nth_unstable_by(end, order);
        hits.truncate(end);
    }
    hits.sort_unstable_by(order);
    Page { hits: hits.split_off(request.offset.min(hits.len())), total }
}
