//! Drops the entries of long lists, in data and in markup, that show nothing new.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::ops::Range;

use oxc_ast::AstKind;
use oxc_ast::ast::{ArrayExpression, ArrayExpressionElement, Expression, JSXChild, Program};
use oxc_ast_visit::Visit;
use oxc_span::{GetSpan, Span};

use super::PATH;
use crate::edit::{self, Edit};
use crate::parse::parse;
use crate::script::layout::{before_space, delete_entries};
use crate::script::syntax::{end, range, start};

const KEPT_ENTRIES: usize = 3;
const KEPT_SIBLINGS: usize = 2;
/// How many there are of these is part of what they say: the columns of a table, the digits of a code.
const COUNTED_PARTS: [&str; 7] = ["Cell", "Head", "Slot", "Panel", "Handle", "td", "th"];

/// `None` if `code` does not parse.
pub(super) fn trimmed(code: &str, parts: &HashSet<&str>) -> Option<String> {
    let edits = parse(PATH, code, |program| Lists::of(program, parts).edits()).ok()?;
    Some(edit::apply(code, edits))
}

#[derive(Default)]
struct Lists<'a> {
    source: &'a str,
    arrays: Vec<Vec<Span>>,
    /// The child elements of each element, with their tags.
    siblings: Vec<Vec<(Range<usize>, &'a str)>>,
    /// Where each part and each variable is first used, and where each array first has each key.
    /// The key is the word, after the start of its outermost array and its depth there.
    firsts: HashMap<(usize, usize, &'a str), usize>,
    strings: Vec<(&'a str, usize)>,
    /// The strings that a default or a comparison names, which must stay among the entries.
    pinned: HashSet<&'a str>,
    /// The code takes an entry by a number that a shorter list lacks.
    is_indexed: bool,
    open_arrays: Vec<usize>,
    open_pins: usize,
}

impl<'a> Lists<'a> {
    fn of(program: &Program<'a>, parts: &HashSet<&str>) -> Self {
        let mut lists = Self { source: program.source_text, ..Self::default() };
        lists.visit_program(program);
        lists.firsts.retain(|(_, depth, word), _| {
            *depth > 0 || word.starts_with(char::is_lowercase) || parts.contains(word)
        });
        lists
    }

    fn edits(&self) -> Vec<Edit> {
        let pinned = self.strings.iter().filter(|(text, _)| self.pinned.contains(text));
        let needed: BTreeSet<usize> =
            self.firsts.values().chain(pinned.map(|it| &it.1)).copied().collect();
        let is_spare = |range: Range<usize>| needed.range(range).next().is_none();
        let mut edits = Vec::new();
        for entries in self.arrays.iter().filter(|_| !self.is_indexed) {
            let marked = entries.iter().enumerate();
            let marked = marked.map(|(at, it)| (*it, at >= KEPT_ENTRIES && is_spare(range(it))));
            edits.extend(delete_entries(self.source, &Vec::from_iter(marked)));
        }
        let delete = |it: &Range<usize>| Edit::delete(before_space(self.source, it.start)..it.end);
        let is_separator = |tag: &str| tag.ends_with("Separator");
        for siblings in &self.siblings {
            let mut counts: HashMap<&str, usize> = HashMap::new();
            for (position, (range, tag)) in siblings.iter().enumerate() {
                let count = counts.entry(tag).and_modify(|it| *it += 1).or_insert(1);
                let stays = is_separator(tag) || COUNTED_PARTS.iter().any(|it| tag.ends_with(it));
                if *count > KEPT_SIBLINGS && !stays && is_spare(range.clone()) {
                    let before = siblings[..position].last().filter(|it| is_separator(it.1));
                    edits.extend(before.map(|it| &it.0).into_iter().chain([range]).map(delete));
                }
            }
        }
        edits
    }

    fn add_array(&mut self, array: &ArrayExpression<'a>) {
        self.open_arrays.push(start(array));
        let is_data = |it: &ArrayExpressionElement<'_>| {
            use ArrayExpressionElement::{ObjectExpression, StringLiteral};
            matches!(it, ObjectExpression(_) | StringLiteral(_))
        };
        if array.elements.iter().all(is_data) {
            self.arrays.push(array.elements.iter().map(GetSpan::span).collect());
        }
    }

    fn add_children(&mut self, children: &[JSXChild<'a>]) {
        let elements = children.iter().filter_map(|child| {
            let JSXChild::Element(element) = child else { return None };
            Some((start(child)..end(child), &self.source[range(&element.opening_element.name)]))
        });
        self.siblings.push(elements.collect());
    }

    fn pins(&self, node: AstKind<'a>) -> bool {
        match node {
            AstKind::JSXAttribute(it) => self.source[range(&it.name)].starts_with("default"),
            AstKind::BinaryExpression(it) => it.operator.is_equality(),
            AstKind::CallExpression(call) => call.callee_name() == Some("useState"),
            _ => false,
        }
    }
}

impl<'a> Visit<'a> for Lists<'a> {
    fn enter_node(&mut self, node: AstKind<'a>) {
        self.open_pins += usize::from(self.pins(node));
        match node {
            AstKind::ArrayExpression(array) => self.add_array(array),
            AstKind::JSXElement(element) => self.add_children(&element.children),
            AstKind::JSXFragment(fragment) => self.add_children(&fragment.children),
            AstKind::IdentifierReference(it) => {
                self.firsts.entry((0, 0, it.name.as_str())).or_insert(start(it));
            }
            AstKind::ObjectProperty(it) if !self.open_arrays.is_empty() => {
                let key =
                    (self.open_arrays[0], self.open_arrays.len(), &self.source[range(&it.key)]);
                self.firsts.entry(key).or_insert(start(it));
            }
            AstKind::StringLiteral(it) if self.open_pins > 0 => {
                self.pinned.insert(it.value.as_str());
            }
            AstKind::StringLiteral(it) => self.strings.push((it.value.as_str(), start(it))),
            AstKind::ComputedMemberExpression(member) => {
                self.is_indexed |= matches!(&member.expression,
                    Expression::NumericLiteral(index) if index.value >= KEPT_ENTRIES as f64);
            }
            _ => {}
        }
    }

    fn leave_node(&mut self, node: AstKind<'a>) {
        self.open_pins -= usize::from(self.pins(node));
        if matches!(node, AstKind::ArrayExpression(_)) {
            self.open_arrays.pop();
        }
    }
}
