//! Chooses the white space before each merged token.
//!
//! A list is on one line or has a line for each item, and is never half of each. So that is
//! settled for each bracket first, three ways like any other change, and its items follow.

use super::document::{Bracket, Kind, Token};
use super::style::Style;
use super::weave::{Side, Strand, Versions};

#[derive(Debug, Clone, Copy)]
pub(super) enum Gap<'a> {
    Inline(&'a str),
    /// The line break that a side has before one of its tokens.
    Copied(Side, usize),
    /// A new line, so many levels inside its bracket.
    Break(usize),
}

impl Gap<'_> {
    pub(super) fn breaks(self) -> bool {
        !matches!(self, Self::Inline(_))
    }
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Group {
    /// The index of its opening strand.
    pub start: usize,
    pub end: usize,
    pub bracket: Bracket,
    /// The side whose layout it takes.
    pub model: Side,
    pub broken: bool,
}

/// Counts from the start of the file, so that two of them tell what a group holds.
#[derive(Clone, Copy, Default)]
struct Tally {
    /// Tokens that only we have.
    ours: usize,
    /// Tokens that only they have.
    theirs: usize,
    /// Groups that take several lines because theirs do.
    broken: usize,
}

pub(super) struct Layout<'a> {
    pub groups: Vec<Group>,
    /// For each strand, the group that it stands in or closes.
    pub group_of: Vec<Option<usize>>,
    pub gaps: Vec<Gap<'a>>,
}

impl<'a> Layout<'a> {
    pub(super) fn new(versions: Versions<'a>, strands: &[Strand], style: Style) -> Self {
        let mut layout = Self { groups: Vec::new(), group_of: Vec::new(), gaps: Vec::new() };
        layout.find_groups(versions, strands);
        for index in 0..strands.len() {
            let gap = layout.choose_gap(versions, strands, index, style);
            let after_line_comment = index.checked_sub(1).is_some_and(|previous| {
                let previous = strands[previous].token(versions);
                previous.kind == Kind::Comment && previous.key.starts_with("//")
            });
            layout.gaps.push(if after_line_comment && !gap.breaks() { Gap::Break(1) } else { gap });
        }
        layout
    }

    pub(super) fn group(&self, index: usize) -> Option<Group> {
        self.group_of[index].map(|group| self.groups[group])
    }

    fn find_groups(&mut self, versions: Versions, strands: &[Strand]) {
        let mut open: Vec<(usize, Tally)> = Vec::new();
        let mut tally = Tally::default();
        for (index, strand) in strands.iter().enumerate() {
            self.group_of.push(open.last().map(|(group, _)| *group));
            tally.ours += usize::from(strand.theirs.is_none());
            tally.theirs += usize::from(strand.ours.is_none());
            let (token, (model, _)) = (strand.token(versions), strand.source());
            if let Kind::Open(bracket) = token.kind {
                open.push((self.groups.len(), tally));
                tally.broken += usize::from(model == Side::Theirs && token.broken);
                let start = index;
                let end = strands.len();
                self.groups.push(Group { start, end, bracket, model, broken: token.broken });
            } else if token.kind == Kind::Close
                && let Some((group, before)) = open.pop()
            {
                let group = &mut self.groups[group];
                group.end = index;
                let Strand { base: Some(base), ours: Some(ours), theirs: Some(theirs), .. } =
                    strands[group.start]
                else {
                    continue;
                };
                let incoming = &versions.theirs.tokens[theirs];
                let changed = tally.theirs > before.theirs
                    || strand
                        .base
                        .zip(strand.theirs)
                        .is_none_or(|(base_end, their_end)| base_end - base != their_end - theirs);
                let was_empty = strand.ours == Some(ours + 1);
                let relaid = incoming.broken != versions.base.tokens[base].broken;
                let fits = incoming.broken || tally.ours == before.ours;
                let outgrown = incoming.broken && tally.broken > before.broken;
                let follow = was_empty || outgrown || (relaid && fits);
                if changed && follow && incoming.broken != group.broken {
                    tally.broken += usize::from(incoming.broken);
                    (group.model, group.broken) = (Side::Theirs, incoming.broken);
                }
            }
        }
    }

    fn choose_gap(
        &self,
        versions: Versions<'a>,
        strands: &[Strand],
        index: usize,
        style: Style,
    ) -> Gap<'a> {
        let strand = &strands[index];
        let token = strand.token(versions);
        let previous = index.checked_sub(1).map(|previous| &strands[previous]);
        let follows = |&(side, at): &(Side, usize)| match previous {
            Some(previous) => at > 0 && previous.sources().any(|it| it == (side, at - 1)),
            None => at == 0,
        };
        let copy = |(side, at): (Side, usize)| match versions.of(side).gap(at) {
            gap if gap.contains('\n') => Gap::Copied(side, at),
            gap => Gap::Inline(gap),
        };
        let group = self.group(index);
        let is_boundary =
            strand.sources().any(|(side, at)| versions.of(side).tokens[at].is_boundary());
        let Some(group) = group.filter(|it| is_boundary || it.start + 1 == index) else {
            let source = strand.sources().find(follows).unwrap_or(strand.source());
            return copy(rewrapped(versions, strands, index).unwrap_or(source));
        };
        let agrees = |&(side, at): &(Side, usize)| {
            let tokens = &versions.of(side).tokens;
            tokens[at].opener.is_some_and(|opener| {
                tokens[opener].broken == group.broken
                    && (opener + 1 == at) == (group.start + 1 == index)
            })
        };
        let mut candidates = strand.sources().filter(agrees);
        let source = strand.sources().filter(agrees).find(follows).or_else(|| candidates.next());
        let opener = strands[group.start].token(versions);
        let is_edge = token.kind == Kind::Close || group.start + 1 == index;
        let ends_tag = group.bracket == Bracket::Attributes && token.key == ">";
        match source {
            Some(source @ (Side::Ours, _)) => copy(source),
            _ if ends_tag && (!group.broken || style.tag_end_on_own_line == Some(false)) => {
                Gap::Inline("")
            }
            _ if ends_tag => Gap::Break(0),
            Some(source) => match copy(source) {
                Gap::Inline(_) if is_edge && is_padded(strands, versions, group) => padding(style),
                // A pattern that ends in a rest element has no comma to be known by.
                Gap::Inline(" ") if is_edge && opener.key == "{" => padding(style),
                gap => gap,
            },
            None if group.broken => Gap::Break(usize::from(token.kind != Kind::Close)),
            None => flat_gap(group, opener, is_edge, style),
        }
    }
}

/// Their gap, where they broke or joined a line beside a change of theirs and we left it alone.
fn rewrapped(versions: Versions, strands: &[Strand], index: usize) -> Option<(Side, usize)> {
    let Strand { base: Some(base), ours: Some(ours), theirs: Some(theirs), .. } = strands[index]
    else {
        return None;
    };
    let breaks = |gap: &str| gap.contains('\n');
    let was = breaks(versions.base.gap(base));
    let nearby = &strands[index.saturating_sub(12)..strands.len().min(index + 12)];
    (breaks(versions.ours.gap(ours)) == was
        && breaks(versions.theirs.gap(theirs)) != was
        && nearby.iter().any(|strand| strand.ours.is_none())
        && nearby.iter().all(|strand| strand.theirs.is_some()))
    .then_some((Side::Theirs, theirs))
}

/// Whether it is a list in braces, of values or of a type's members.
fn is_padded(strands: &[Strand], versions: Versions, group: Group) -> bool {
    strands[group.start].token(versions).key == "{"
        && matches!(strands[group.end - 1].token(versions).kind, Kind::Comma | Kind::Terminator)
}

fn padding(style: Style) -> Gap<'static> {
    Gap::Inline(if style.padded_braces == Some(false) { "" } else { " " })
}

fn flat_gap(group: Group, opener: &Token, is_edge: bool, style: Style) -> Gap<'static> {
    match group.bracket {
        Bracket::Children => Gap::Inline(""),
        Bracket::Attributes => Gap::Inline(" "),
        _ if !is_edge => Gap::Inline(" "),
        _ if opener.key == "{" => padding(style),
        _ => Gap::Inline(""),
    }
}
