//! The top of a script: its hashbang, its directives, its leading imports and their comments.
//!
//! Linters sort, group, join and split imports, so a header is compared and merged as a set of
//! bindings. Only imports that run for their side effects have an order.

mod combine;
mod draft;
mod exports;
mod import;
mod read;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use oxc_ast::ast::Program;

use super::style::Style;
use super::weave::Side;
use crate::parse::parse;
use draft::Draft;
pub(super) use import::Binding;
use import::Import;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct MergedHeader {
    pub text: String,
    pub has_conflict: bool,
}

#[derive(Debug, Clone)]
pub(super) struct Header<'t> {
    pub text: &'t str,
    items: Vec<Item>,
}

/// A statement of the header, or a comment between its statements.
#[derive(Debug, Clone)]
struct Item {
    /// The white space before the item.
    gap: String,
    text: String,
    kind: Kind,
}

#[derive(Debug, Clone)]
enum Kind {
    Comment,
    Plain(Plain),
    Import(Import),
}

/// A statement that binds no name.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
struct Plain {
    role: Role,
    /// The directive or the module, without quotes.
    value: String,
    /// The attributes of an import, and the comments inside it.
    details: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
enum Role {
    Hashbang,
    Directive,
    SideEffect,
}

/// The header, which may be empty, and the rest, which starts with the header's last line break.
pub(super) fn split<'t>(path: &str, text: &'t str) -> Option<(Header<'t>, &'t str)> {
    let header = parse(path, text, |program| Header::of(program, text)).ok()?;
    let rest = &text[header.text.len()..];
    Some((header, rest))
}

/// Undoes [`split`], also where a merge has emptied the header or given a file its first one.
pub(super) fn join(header: &str, rest: &str) -> String {
    if header.is_empty() {
        return rest.trim_start_matches('\n').to_owned();
    }
    let gap = if rest.is_empty() || rest.starts_with(['\n', ' ']) { "" } else { "\n\n" };
    [header, gap, rest].concat()
}

/// Brings the changes from `base` to `theirs` into the text of `ours`.
pub(super) fn merge(
    base: &Header,
    ours: &Header,
    theirs: &Header,
    style: Style,
    prefer: Side,
) -> MergedHeader {
    combine::combine(base, ours, theirs, style, prefer)
}

/// `body` with each `export { … }` list sorted. `None` if that changes nothing.
pub(super) fn with_sorted_exports(path: &str, body: &str) -> Option<String> {
    exports::sort(path, body)
}

impl<'t> Header<'t> {
    /// The header of `text`, which `program` was parsed from.
    pub(super) fn of(program: &Program<'_>, text: &'t str) -> Self {
        let (items, end) = read::items(program);
        Self { text: &text[..end], items }
    }

    /// Whether a binding is marked `type` does not count, because linters add and remove the mark.
    pub(super) fn says_the_same_as(&self, other: &Header) -> bool {
        let mine = self.bindings_by_name();
        let others = other.bindings_by_name();
        mine.len() == others.len()
            && (mine.values().zip(others.values())).all(|(a, b)| a.is_same_as(b))
            && [Role::Hashbang, Role::Directive, Role::SideEffect]
                .into_iter()
                .all(|role| self.plain(role) == other.plain(role))
            && self.comment_counts() == other.comment_counts()
    }

    pub(super) fn without_directive(&self, directive: &str) -> Self {
        let is_it = |item: &Item| {
            item.has_role(Role::Directive) && item.plain().is_some_and(|it| it.value == directive)
        };
        Self {
            text: self.text,
            items: self.items.iter().filter(|it| !is_it(it)).cloned().collect(),
        }
    }

    pub(super) fn bindings(&self) -> impl Iterator<Item = &Binding> {
        self.items.iter().filter_map(Item::import).flat_map(|import| &import.bindings)
    }

    /// The text without the bindings that have the local names `removed`, and with `added`.
    pub(super) fn with_bindings(
        &self,
        removed: &[&str],
        added: &[Binding],
        style: Style,
    ) -> String {
        let mut draft = Draft::new(self, style);
        draft.remove_bindings(&removed.iter().copied().collect());
        for binding in added {
            draft.add_binding(binding, self);
        }
        draft.finish()
    }

    fn bindings_by_name(&self) -> BTreeMap<&str, &Binding> {
        self.bindings().map(|binding| (binding.local.as_str(), binding)).collect()
    }

    fn plain(&self, role: Role) -> Vec<&Plain> {
        self.items.iter().filter_map(Item::plain).filter(|plain| plain.role == role).collect()
    }

    fn comment_counts(&self) -> BTreeMap<String, usize> {
        let mut counts = BTreeMap::new();
        for comment in self.items.iter().flat_map(Item::comments) {
            *counts.entry(words(comment)).or_default() += 1;
        }
        counts
    }
}

impl Item {
    fn import(&self) -> Option<&Import> {
        if let Kind::Import(import) = &self.kind { Some(import) } else { None }
    }

    fn plain(&self) -> Option<&Plain> {
        if let Kind::Plain(plain) = &self.kind { Some(plain) } else { None }
    }

    fn has_role(&self, role: Role) -> bool {
        self.plain().is_some_and(|plain| plain.role == role)
    }

    fn is_comment(&self) -> bool {
        matches!(self.kind, Kind::Comment)
    }

    fn starts_a_line(&self) -> bool {
        self.gap.contains('\n')
    }

    /// The item itself if it is a comment, or the comments inside it.
    fn comments(&self) -> impl Iterator<Item = &str> {
        let inside = self.import().into_iter().flat_map(|import| &import.comments);
        let own = self.is_comment().then_some(self.text.as_str());
        own.into_iter().chain(inside.map(|comment| comment.text.as_str()))
    }
}

/// A comment in the form in which comments are compared.
fn words(comment: &str) -> String {
    comment.split_whitespace().collect::<Vec<_>>().join(" ")
}
