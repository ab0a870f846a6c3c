//! Joins our ranking with that of registries whose servers search by themselves.

use wensity_catalog::{Hit, Page, Place, Preference, Ranking, Search};

use super::shelves::{Listing, Shelf};

/// A server's scores cannot be compared with ours, so its matches and ours take turns, each in its own order.
/// What a server offers counts as a strong match.
pub(super) fn with_servers_matches(
    shelves: &[Shelf],
    search: &Search<'_>,
    prefer: &dyn Fn(Place) -> Preference,
) -> Ranking {
    let (ranked, plain): (Vec<usize>, Vec<usize>) =
        (0..shelves.len()).partition(|at| shelves[*at].is_ranked);
    let indexes: Vec<&wensity_catalog::Index> =
        plain.iter().map(|at| &*shelves[*at].index).collect();
    let of_shelf = |place: Place| Place { index: plain[place.index], ..place };
    let from_start =
        Search { offset: 0, limit: search.offset.saturating_add(search.limit), ..*search };
    let mut ranking = wensity_catalog::rank(&indexes, &from_start, &|it| prefer(of_shelf(it)));
    ranking.strong = ranking.strong.iter().copied().map(of_shelf).collect();
    let mut total = ranking.page.total;
    let ours = ranking.page.hits.iter().map(|hit| Hit { place: of_shelf(hit.place), ..*hit });
    let mut turns: Vec<(usize, Hit)> = ours.enumerate().collect();
    for index in ranked {
        let Shelf { listing: Listing::Registry(listing), index: matches, .. } = &shelves[index]
        else {
            continue;
        };
        let admitted =
            matches.entries().iter().enumerate().filter(|(_, it)| search.filter.admits(it));
        let places: Vec<Place> = admitted.map(|(entry, _)| Place { index, entry }).collect();
        let unsent = listing
            .pagination
            .filter(|it| it.has_more)
            .map(|it| it.total.saturating_sub(listing.entries.len()));
        total += places.len() + unsent.unwrap_or(0);
        turns.extend(places.iter().map(|&place| Hit { place, score: 0.0 }).enumerate());
        ranking.strong.extend(places);
    }
    turns.sort_by_key(|(turn, hit)| (*turn, hit.place.index));
    let hits = turns.into_iter().map(|(_, hit)| hit).skip(search.offset).take(search.limit);
    ranking.page = Page { hits: hits.collect(), total };
    ranking
}
