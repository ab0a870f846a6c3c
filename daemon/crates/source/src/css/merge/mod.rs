//! Adds the pieces that a stylesheet lacks.

mod habits;
mod places;
mod write;

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap, HashSet};

use self::habits::DarkMode;
use self::places::{Written, places_of};
use super::index::Index;
use super::item::DARK_VARIANT;
use super::layout::{Pending, block_body, indent_unit, own_indent};
use super::lex::canonical;
use super::markers::Region;
use super::piece::{Piece, Scope, at_keyword, keys, leaf, rule_key, scopes, variable_key};
use super::place::{Finder, Place, RecordedPiece};
use super::remove::Brought;
use super::tree::{CssError, Node, Shape, parse};
use crate::edit::Edit;

/// Statements that stand at the top of the file, in this order.
const LEADING: [&str; 5] = ["@charset", "@import", "@plugin", "@source", "@custom-variant"];

pub struct Wanted<'a> {
    pub piece: &'a Piece,
    /// It belongs between `@wensity`'s marker comments.
    pub is_marked: bool,
    pub replace: Replace<'a>,
}

/// What happens to a value that differs.
#[derive(Clone, Copy)]
pub enum Replace<'a> {
    Never,
    Always,
    /// Only while it is still as this piece left it.
    IfStill(&'a Piece),
    /// As `IfStill`, and a piece that has been deleted is not put back.
    IfStillThere(&'a Piece),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Outcome {
    /// As it was written, which for `@apply` may be with fewer classes.
    Added(Piece),
    Present,
    /// The value that stays.
    Differs(String),
    /// The value that it had.
    Replaced(String),
}

pub struct Merged {
    pub text: String,
    /// One for each wanted piece.
    pub outcomes: Vec<Outcome>,
}

/// Where pending pieces go. At one offset they are written in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Anchor {
    /// After the statements of this rank in `LEADING`, and those before it.
    Leading(usize),
    /// As the last child of the block that starts here.
    Inside(usize),
    /// As the sibling before the block that starts here.
    Before(usize),
    End(Region),
}

struct Merger<'a> {
    text: &'a str,
    nodes: &'a [Node],
    index: Index<'a>,
    /// The values that the imported files and this merge give, by key.
    elsewhere: HashMap<String, Option<String>>,
    blocks: HashMap<usize, &'a Node>,
    pending: BTreeMap<Anchor, Pending>,
    edits: Vec<Edit>,
    dark_mode: DarkMode,
    /// The variables that are wanted with a value for the dark.
    with_dark_value: HashSet<&'a str>,
    finder: Finder<'a>,
    /// The line that the piece now being merged has added or given a value.
    written: Option<Written>,
}

/// [`merge_recorded`], for a caller that keeps no places.
pub fn merge(text: &str, imported: &[&str], wanted: &[Wanted<'_>]) -> Result<Merged, CssError> {
    Ok(write_pieces(text, imported, wanted, &[])?.0)
}

/// The first to want a piece decides its value. What the `imported` stylesheets define counts as present.
///
/// `recorded[i]` is the earlier record of `wanted[i]`, and says which line a new value may replace.
/// Each piece that is added or replaced comes back with its place.
pub fn merge_recorded(
    text: &str,
    imported: &[&str],
    wanted: &[Wanted<'_>],
    recorded: &[Option<&RecordedPiece>],
) -> Result<(Merged, Vec<Option<Place>>), CssError> {
    let (merged, written) = write_pieces(text, imported, wanted, recorded)?;
    let places = places_of(&merged.text, &written)?;
    Ok((merged, places))
}

fn write_pieces(
    text: &str,
    imported: &[&str],
    wanted: &[Wanted<'_>],
    recorded: &[Option<&RecordedPiece>],
) -> Result<(Merged, Vec<Option<Written>>), CssError> {
    let nodes = parse(text)?;
    let index = Index::of(text, &nodes);
    let records: Vec<Option<Cow<'_, RecordedPiece>>> = wanted
        .iter()
        .enumerate()
        .map(|(position, wanted)| wanted.record(recorded.get(position).copied().flatten()))
        .collect();
    let earlier = records.iter().flatten().map(|record| &record.brought.piece);
    let finder = Finder::new(text, &nodes, &index, earlier);
    let blocks = index.blocks.values().flatten().map(|block| (block.span.start, *block)).collect();
    let mut merger = Merger {
        text,
        nodes: &nodes,
        dark_mode: DarkMode::of(text, &index),
        with_dark_value: (wanted.iter().map(|wanted| wanted.piece))
            .filter(|piece| piece.within.last().is_some_and(|head| head == ".dark"))
            .map(|piece| piece.name.as_str())
            .collect(),
        index,
        elsewhere: HashMap::new(),
        blocks,
        pending: BTreeMap::new(),
        edits: Vec::new(),
        finder,
        written: None,
    };
    for (other, other_nodes) in
        imported.iter().filter_map(|other| Some((other, parse(other).ok()?)))
    {
        let index = Index::of(other, &other_nodes);
        let value = |nodes: Vec<&Node>| {
            leaf(other, nodes[0]).and_then(|(_, value)| value).map(str::to_owned)
        };
        merger.elsewhere.extend(index.leaves.into_iter().map(|(key, nodes)| (key, value(nodes))));
        merger.index.applied.extend(index.applied);
    }
    let (outcomes, written) = wanted
        .iter()
        .zip(&records)
        .map(|(wanted, record)| (merger.want(wanted, record.as_deref()), merger.written.take()))
        .unzip();
    Ok((Merged { text: merger.finish(), outcomes }, written))
}

impl Wanted<'_> {
    /// The record that says which line is the item's own, if a value may be replaced.
    fn record<'r>(&self, given: Option<&'r RecordedPiece>) -> Option<Cow<'r, RecordedPiece>> {
        match (self.replace, given) {
            (Replace::Never, _) | (Replace::Always, None) => None,
            (_, Some(given)) => Some(Cow::Borrowed(given)),
            (Replace::IfStill(old) | Replace::IfStillThere(old), None) => {
                let brought = Brought { piece: old.clone(), replaced: None };
                Some(Cow::Owned(RecordedPiece { brought, place: None }))
            }
        }
    }
}

impl<'a> Merger<'a> {
    fn want(&mut self, wanted: &Wanted<'_>, record: Option<&RecordedPiece>) -> Outcome {
        let mut piece = wanted.piece.clone();
        if let (DarkMode::Selector(selector), [dark]) = (&self.dark_mode, &mut piece.within[..])
            && dark == ".dark"
        {
            dark.clone_from(selector);
        }
        let within: Vec<String> = piece.within.iter().map(|head| canonical(head)).collect();
        if let Some(classes) = piece.name.strip_prefix("@apply") {
            let is_new =
                |class: &&str| self.index.applied.insert((rule_key(&within), (*class).to_owned()));
            let missing: Vec<&str> = classes.split_whitespace().filter(is_new).collect();
            if missing.is_empty() {
                return Outcome::Present;
            }
            piece.name = format!("@apply {}", missing.join(" "));
        }
        let key = keys(&within, &piece.name, piece.value.as_deref()).swap_remove(0);
        let fits = self.follow_bare_colours(&mut piece);
        if let Some(outcome) = self.compare(&key, &piece, wanted.replace, record) {
            return outcome;
        }
        if !fits || matches!(wanted.replace, Replace::IfStillThere(_)) {
            return Outcome::Differs(String::new());
        }
        // The variant would take the project's `dark:` classes away from what they follow now.
        if matches!(self.dark_mode, DarkMode::Rule(rule) if !rule.is_by_class)
            && !wanted.is_marked
            && piece.name == DARK_VARIANT
        {
            return Outcome::Present;
        }
        let region = if wanted.is_marked { Region::of_token(&piece) } else { Region::Own };
        let (anchor, depth) = self.anchor(&piece, &within, region);
        self.written = Some(Written { piece: piece.clone(), key: key.clone(), position: 0 });
        self.elsewhere.insert(key, piece.value.clone());
        self.pending.entry(anchor).or_default().add(&piece.within[depth..], piece.clone());
        Outcome::Added(piece)
    }

    /// `None` if nothing defines the piece yet.
    fn compare(
        &mut self,
        key: &str,
        piece: &Piece,
        replace: Replace<'_>,
        record: Option<&RecordedPiece>,
    ) -> Option<Outcome> {
        let verdict = |value: Option<&str>| match value {
            Some(value) if piece.value.is_some() && !piece.has_value(Some(value)) => {
                Outcome::Differs(value.to_owned())
            }
            _ => Outcome::Present,
        };
        let value_of = |node: &Node| leaf(self.text, node).and_then(|(_, value)| value);
        // A variable in `@theme` is on `:root` too, unless it only points there.
        let in_theme = || {
            let nodes = self
                .index
                .leaves
                .get(&variable_key(Scope::Theme, &piece.name))
                .filter(|_| key == variable_key(Scope::Light, &piece.name))?;
            nodes.last().filter(|node| {
                value_of(node).is_some_and(|value| !value.contains(&format!("var({}", piece.name)))
            })
        };
        if let Some(value) =
            self.elsewhere.get(key).filter(|_| !self.index.leaves.contains_key(key))
        {
            return Some(verdict(value.as_deref()));
        }
        let last = *self.index.leaves.get(key).and_then(|nodes| nodes.last()).or_else(in_theme)?;
        let own =
            record.and_then(|it| self.finder.find(&self.index, &it.brought, it.place.as_ref()));
        let node = own.unwrap_or(last);
        let current = value_of(node);
        let may_replace = match replace {
            Replace::Never => false,
            Replace::Always => true,
            Replace::IfStill(old) | Replace::IfStillThere(old) => {
                own.is_some() && old.has_value(current)
            }
        };
        Some(match (verdict(current), &piece.value) {
            (Outcome::Differs(old), Some(new)) if may_replace => {
                self.edits.push(replacement(self.text, node, new));
                self.written = Written::over(node, piece, key, &self.index);
                self.index.leaves.remove(key);
                self.elsewhere.insert(key.to_owned(), Some(new.clone()));
                Outcome::Replaced(old)
            }
            (outcome, _) => outcome,
        })
    }

    /// Where the piece goes, and how many of its enclosing blocks are already there.
    fn anchor(&self, piece: &Piece, within: &[String], region: Region) -> (Anchor, usize) {
        let rank = LEADING.iter().position(|keyword| *keyword == at_keyword(&piece.name));
        if let (Some(rank), true) = (rank, within.is_empty()) {
            // Tailwind puts rules in the place of a local import, and a browser ignores an import after a rule.
            let is_remote = at_keyword(&piece.name) == "@import" && piece.name.contains("//");
            return (Anchor::Leading(if is_remote { 0 } else { rank }), 0);
        }
        if let Some(anchor) =
            piece.is_variable().then(|| self.theme_anchor(&piece.name, within, region)).flatten()
        {
            return anchor;
        }
        let deepest = (1..=within.len()).rev().find_map(|depth| {
            let block = self.index.blocks.get(&(region, within[..depth].to_vec()))?.last()?;
            Some((Anchor::Inside(block.span.start), depth))
        });
        deepest.unwrap_or((Anchor::End(region), 0))
    }

    fn children_of(&self, start: usize) -> &'a [Node] {
        let Shape::Block { children, .. } = &self.blocks[&start].shape else {
            unreachable!("only blocks are indexed")
        };
        children
    }

    /// A nested rule may hold the dark values, which must come later.
    fn before_nested_rules(&self, start: usize) -> Anchor {
        let mut starts = self.children_of(start).iter().map(|child| child.span.start);
        starts
            .find(|child| self.blocks.contains_key(child))
            .map_or(Anchor::Inside(start), Anchor::Before)
    }

    /// `:root` and `.dark` weigh the same, so the dark block must be the later one, and in no weaker layer.
    fn theme_anchor(
        &self,
        name: &str,
        within: &[String],
        region: Region,
    ) -> Option<(Anchor, usize)> {
        let find = |selector: &str| {
            let paths =
                [vec![selector.to_owned()], vec!["@layer base".to_owned(), selector.to_owned()]];
            let found = paths.map(|path| {
                self.index.blocks.get(&(region, path)).map(Vec::as_slice).unwrap_or_default()
            });
            let [plain, layered] = found.map(|blocks| blocks.iter().map(|block| block.span.start));
            plain
                .map(|start| (true, start))
                .chain(layered.map(|start| (false, start)))
                .collect::<Vec<_>>()
        };
        let light = find(":root").first().copied();
        let dark = find(".dark").into_iter().max();
        let parents = within.len().checked_sub(1)?;
        let rule = match self.dark_mode {
            // Under Tailwind v3, whose pieces are in a layer, a media query need not be what turns dark mode on.
            DarkMode::Rule(rule)
                if region == Region::Own && (parents == 0 || !rule.is_by_media) =>
            {
                Some(rule)
            }
            _ => None,
        };
        match (within.last()?.as_str(), light, dark) {
            _ if scopes(within).len() != 1
                || within[..parents].iter().any(|head| head != "@layer base") =>
            {
                None
            }
            (".dark", ..) if let Some(rule) = rule => {
                Some((Anchor::Inside(rule.dark), within.len()))
            }
            (":root", ..) if let Some(rule) = rule => {
                let light = rule.light.filter(|_| self.with_dark_value.contains(name));
                Some((self.before_nested_rules(light.unwrap_or(rule.root)), within.len()))
            }
            (":root", Some((_, start)), _) => Some((self.before_nested_rules(start), within.len())),
            (":root", None, Some((_, start))) => Some((Anchor::Before(start), parents)),
            (".dark", _, Some((_, start))) if dark > light => {
                Some((Anchor::Inside(start), within.len()))
            }
            (".dark", Some((true, _)), _) => Some((Anchor::End(region), parents)),
            (".dark", Some((false, _)), _) if parents > 0 => {
                let layer = self.index.blocks.get(&(region, within[..1].to_vec()))?.last()?;
                Some((Anchor::Inside(layer.span.start), parents))
            }
            (".dark", Some(_), _) => Some((Anchor::End(region), 0)),
            _ => None,
        }
    }
}

/// Gives a declaration or an indivisible block another value.
fn replacement(text: &str, node: &Node, new: &str) -> Edit {
    match &node.shape {
        Shape::Block { body, .. } => Edit::replace(
            body.clone(),
            block_body(
                new,
                own_indent(text, node.span.start).unwrap_or_default(),
                indent_unit(text),
            ),
        ),
        Shape::Declaration { value } => Edit::replace(value.clone(), new),
        Shape::Comment | Shape::Statement => Edit::insert(node.span.end, ""),
    }
}
