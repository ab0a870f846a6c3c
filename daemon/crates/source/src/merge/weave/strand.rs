//! The tokens of a merged file, and where each comes from.

use crate::merge::classes;
use crate::merge::document::{Document, Token};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(in crate::merge) enum Side {
    Ours,
    Theirs,
}

impl Side {
    pub(in crate::merge) fn pick<T>(self, ours: T, theirs: T) -> T {
        match self {
            Self::Ours => ours,
            Self::Theirs => theirs,
        }
    }

    pub(in crate::merge) fn other(self) -> Self {
        self.pick(Self::Theirs, Self::Ours)
    }
}

#[derive(Clone, Copy)]
pub(in crate::merge) struct Versions<'a> {
    pub base: &'a Document<'a>,
    pub ours: &'a Document<'a>,
    pub theirs: &'a Document<'a>,
}

impl<'a> Versions<'a> {
    pub(in crate::merge) fn of(self, side: Side) -> &'a Document<'a> {
        side.pick(self.ours, self.theirs)
    }
}

/// A token of the result, and its index in each version that has it. One of the sides does.
#[derive(Debug, Clone, Default)]
pub(in crate::merge) struct Strand {
    pub base: Option<usize>,
    pub ours: Option<usize>,
    pub theirs: Option<usize>,
    /// The spelling of a class list that both sides edited.
    pub classes: Option<String>,
}

impl Strand {
    pub(super) fn of(side: Side, index: usize) -> Self {
        Self {
            ours: side.pick(Some(index), None),
            theirs: side.pick(None, Some(index)),
            ..Self::default()
        }
    }

    /// The sides that have it, ours first.
    pub(in crate::merge) fn sources(&self) -> impl Iterator<Item = (Side, usize)> {
        let ours = self.ours.map(|index| (Side::Ours, index));
        ours.into_iter().chain(self.theirs.map(|index| (Side::Theirs, index)))
    }

    pub(in crate::merge) fn source(&self) -> (Side, usize) {
        self.sources().next().expect("a strand comes from a side")
    }

    pub(in crate::merge) fn token<'a>(&self, versions: Versions<'a>) -> &'a Token {
        let (side, index) = self.source();
        &versions.of(side).tokens[index]
    }

    pub(in crate::merge) fn reads_as(&self, versions: Versions, read: &Token) -> bool {
        if let Some(classes) = &self.classes {
            return read.key == classes::key(classes, versions.ours.class_rules);
        }
        self.sources().any(|(side, index)| {
            let token = &versions.of(side).tokens[index];
            token.key == read.key && (token.role == read.role || !token.is_content())
        })
    }
}
