//! Interleaves both sides' changes into one sequence of tokens.

use std::collections::HashSet;
use std::ops::Range;

use super::align::{Hunk, align};
use super::classes;
use super::document::{Document, Kind, Token};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Side {
    Ours,
    Theirs,
}

#[derive(Clone, Copy)]
pub(super) struct Versions<'a> {
    pub base: &'a Document<'a>,
    pub ours: &'a Document<'a>,
    pub theirs: &'a Document<'a>,
}

impl<'a> Versions<'a> {
    pub(super) fn of(self, side: Side) -> &'a Document<'a> {
        match side {
            Side::Ours => self.ours,
            Side::Theirs => self.theirs,
        }
    }
}

/// A token of the result, and its index in each version that has it. One of the sides does.
#[derive(Debug, Clone, Default)]
pub(super) struct Strand {
    pub base: Option<usize>,
    pub ours: Option<usize>,
    pub theirs: Option<usize>,
    /// The spelling of a class list that both sides edited.
    pub classes: Option<String>,
}

impl Strand {
    /// The sides that have it, ours first.
    pub(super) fn sources(&self) -> impl Iterator<Item = (Side, usize)> {
        let ours = self.ours.map(|index| (Side::Ours, index));
        ours.into_iter().chain(self.theirs.map(|index| (Side::Theirs, index)))
    }

    pub(super) fn source(&self) -> (Side, usize) {
        self.sources().next().expect("a strand comes from a side")
    }

    pub(super) fn token<'a>(&self, versions: Versions<'a>) -> &'a Token {
        let (side, index) = self.source();
        &versions.of(side).tokens[index]
    }

    pub(super) fn reads_as(&self, versions: Versions, read: &Token) -> bool {
        if let Some(classes) = &self.classes {
            return read.key == classes::key(classes, versions.ours.class_rules);
        }
        self.sources().any(|(side, index)| {
            let token = &versions.of(side).tokens[index];
            token.key == read.key && (token.role == read.role || !token.is_content())
        })
    }
}

/// A stretch of the base that a side changed, and what stands for it on each side.
pub(super) struct Region {
    pub base: Range<usize>,
    pub ours: Range<usize>,
    pub theirs: Range<usize>,
}

/// Groups hunks that overlap, and those that touch unless they are `independent`.
pub(super) fn regions(
    ours: &[Hunk],
    theirs: &[Hunk],
    independent: impl Fn(&Hunk, &Hunk) -> bool,
) -> Vec<Region> {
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
        while let Some((side, next)) = hunks.next_if(|(_, next)| {
            let touches = next.old.start == furthest.old.end;
            next.old.start < furthest.old.end || (touches && !independent(furthest, next))
        }) {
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

enum Choice {
    Take(Side),
    Both,
    Classes(String),
    Conflict,
}

pub(super) struct Weave {
    regions: Vec<(Region, Choice)>,
    base_length: usize,
    overrules_an_edit: bool,
}

impl Weave {
    pub(super) fn new(versions: Versions) -> Self {
        let Versions { base, ours, theirs } = versions;
        let (local, incoming) = (align(base, ours), align(base, theirs));
        // A changed string is no reason to doubt where the item beside it belongs.
        let is_string = |hunk: &Hunk| {
            hunk.is_one_for_one()
                && matches!(
                    base.tokens[hunk.old.start].kind,
                    Kind::String | Kind::Attribute | Kind::Classes
                )
        };
        let independent = |left: &Hunk, right: &Hunk| {
            (is_string(left) || is_string(right))
                && base.tokens.get(right.old.start).is_some_and(Token::is_boundary)
        };
        let arrivals: HashSet<&str> = [(ours, &local), (theirs, &incoming)]
            .into_iter()
            .flat_map(|(side, hunks)| hunks.iter().flat_map(|hunk| &side.tokens[hunk.new.clone()]))
            .map(|token| token.key.as_str())
            .collect();
        let mut overrules_an_edit = false;
        let choose = |region: Region| {
            let mut choice = choose(versions, &region);
            // Both took it away here, but one of them may only have moved it.
            if matches!(choice, Choice::Both) && region.ours.is_empty() {
                let mut gone = base.tokens[region.base.clone()].iter().filter(|it| it.is_content());
                overrules_an_edit |=
                    gone.clone().count() > 0 && gone.all(|it| arrivals.contains(it.key.as_str()));
            }
            if matches!(choice, Choice::Both | Choice::Classes(_)) {
                overrules_an_edit |= crosses_class_lists(versions, &region);
            }
            if overrules_an_edit {
                choice = Choice::Conflict;
            }
            (region, choice)
        };
        let regions = regions(&local, &incoming, independent).into_iter().map(choose).collect();
        Self { regions, base_length: base.tokens.len(), overrules_an_edit }
    }

    pub(super) fn has_conflicts(&self) -> bool {
        self.regions.iter().any(|(_, choice)| matches!(choice, Choice::Conflict))
    }

    /// Makes a conflict of each change that shares a unit with one. `units` numbers our tokens, and their end.
    pub(super) fn widen(&mut self, units: &[usize]) {
        let last =
            |region: &Region| units[region.ours.start.max(region.ours.end.saturating_sub(1))];
        for cluster in
            self.regions.chunk_by_mut(|(left, _), (right, _)| last(left) == units[right.ours.start])
        {
            if cluster.iter().any(|(_, choice)| matches!(choice, Choice::Conflict)) {
                cluster.iter_mut().for_each(|(_, choice)| *choice = Choice::Conflict);
            }
        }
    }

    pub(super) fn overrules_an_edit(&self) -> bool {
        self.overrules_an_edit
    }

    /// The merged tokens, with `winner` taking every conflict.
    pub(super) fn resolve(&self, winner: Side) -> Vec<Strand> {
        let mut strands = Vec::new();
        let mut at = [0; 3];
        let shared = |[base, ours, theirs]: [usize; 3], until: usize| {
            (0..until - base).map(move |step| Strand {
                base: Some(base + step),
                ours: Some(ours + step),
                theirs: Some(theirs + step),
                classes: None,
            })
        };
        for (region, choice) in &self.regions {
            strands.extend(shared(at, region.base.start));
            at = [region.base.end, region.ours.end, region.theirs.end];
            let (ours, theirs) = (region.ours.clone().map(Some), region.theirs.clone().map(Some));
            let blank = Strand::default;
            match (choice, winner) {
                (Choice::Take(Side::Ours), _) | (Choice::Conflict, Side::Ours) => {
                    strands.extend(ours.map(|ours| Strand { ours, ..blank() }));
                }
                (Choice::Take(Side::Theirs), _) | (Choice::Conflict, Side::Theirs) => {
                    strands.extend(theirs.map(|theirs| Strand { theirs, ..blank() }));
                }
                (Choice::Both, _) => {
                    strands.extend(ours.zip(theirs).map(|(ours, theirs)| Strand {
                        ours,
                        theirs,
                        ..blank()
                    }))
                }
                (Choice::Classes(classes), _) => strands.push(Strand {
                    base: Some(region.base.start),
                    ours: Some(region.ours.start),
                    theirs: Some(region.theirs.start),
                    classes: Some(classes.clone()),
                }),
            }
        }
        strands.extend(shared(at, self.base_length));
        strands
    }
}

/// Whether a class list that both sides edited is overruled by what they did to the other lists of its call.
fn crosses_class_lists(versions: Versions, region: &Region) -> bool {
    let Region { base, ours, theirs } = region;
    let places = [(versions.base, base), (versions.ours, ours), (versions.theirs, theirs)];
    let [Some(base), Some(ours), Some(theirs)] = places.map(|(document, range)| {
        (range.len() == 1).then(|| document.class_lists_of_call(range.start)).flatten()
    }) else {
        return false;
    };
    let meanings = |lists: &[&str]| -> HashSet<String> {
        let listed = lists.iter().flat_map(|list| classes::listed(list));
        listed.map(|class| classes::meaning(&class, versions.ours.class_rules)).collect()
    };
    let here = meanings(&[versions.theirs.spelling(region.theirs.start)]);
    let [base, ours, theirs] = [base, ours, theirs].map(|lists| meanings(&lists));
    let added = &ours - &base;
    (&(&theirs - &here) - &ours)
        .iter()
        .any(|new| base.contains(new) || added.iter().any(|own| classes::overrides(new, own)))
}

fn choose(versions: Versions, region: &Region) -> Choice {
    let base = &versions.base.tokens[region.base.clone()];
    let ours = &versions.ours.tokens[region.ours.clone()];
    let theirs = &versions.theirs.tokens[region.theirs.clone()];
    let same = |a: &[Token], b: &[Token]| a.iter().map(|it| &it.key).eq(b.iter().map(|it| &it.key));
    match (base, ours, theirs) {
        _ if same(ours, theirs) => Choice::Both,
        _ if same(base, ours) => Choice::Take(Side::Theirs),
        _ if same(base, theirs) => Choice::Take(Side::Ours),
        ([a], [b], [c]) if [a, b, c].iter().all(|it| it.kind == Kind::Classes) => {
            let base = versions.base.spelling(region.base.start);
            let ours = versions.ours.spelling(region.ours.start);
            let theirs = versions.theirs.spelling(region.theirs.start);
            classes::merge(base, ours, theirs, Side::Ours, versions.ours.class_rules)
                .map_or(Choice::Conflict, Choice::Classes)
        }
        _ => Choice::Conflict,
    }
}
