//! Reads the conflict markers that an update or git has left in a file.
//!
//! ```text
//! <<<<<<< yours
//! ||||||| as installed      this section may be absent
//! =======
//! >>>>>>> registry
//! ```

mod components;
#[cfg(test)]
mod tests;

use std::ops::Range;

use crate::text::split_bom;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Ours,
    Theirs,
}

#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Conflict {
    /// Of the `<<<<<<<`, counted from 1.
    pub line: usize,
    /// The top-level declaration that the conflict stands in.
    pub component: Option<String>,
    /// The conflict's bytes, markers included.
    pub range: Range<usize>,
    pub ours: Section,
    pub base: Option<Section>,
    pub theirs: Section,
}

#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Section {
    /// What follows the marker, such as `yours` or `HEAD`.
    pub label: String,
    /// Whole lines, without the markers.
    pub range: Range<usize>,
}

impl Conflict {
    fn section(&self, side: Side) -> &Section {
        match side {
            Side::Ours => &self.ours,
            Side::Theirs => &self.theirs,
        }
    }
}

/// The conflicts of `text`, in order. One that stands inside another is a part of that one's text.
pub fn find(path: &str, text: &str) -> Vec<Conflict> {
    let mut conflicts = read(text);
    components::name(path, text, &mut conflicts);
    conflicts
}

/// `text` with one side taken in every conflict. Every other byte stays.
pub fn take(text: &str, side: Side) -> String {
    /// git nests conflicts when it merges files that were committed with their markers.
    const DEEPEST_NESTING: usize = 8;
    let mut text = text.to_owned();
    for _ in 0..DEEPEST_NESTING {
        let conflicts = read(&text);
        if conflicts.is_empty() {
            break;
        }
        text = OneSide::of(&text, &conflicts, side).text;
    }
    text
}

struct OneSide {
    text: String,
    /// Where the lines of each conflict stand in `text`.
    places: Vec<Range<usize>>,
}

impl OneSide {
    fn of(marked: &str, conflicts: &[Conflict], side: Side) -> Self {
        let mut text = String::with_capacity(marked.len());
        let mut places = Vec::new();
        let mut done = 0;
        for conflict in conflicts {
            text.push_str(&marked[done..conflict.range.start]);
            let start = text.len();
            text.push_str(&marked[conflict.section(side).range.clone()]);
            places.push(start..text.len());
            done = conflict.range.end;
        }
        text.push_str(&marked[done..]);
        Self { text, places }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum MarkerKind {
    Opening,
    Base,
    Separator,
    Closing,
}

struct Marker<'a> {
    kind: MarkerKind,
    label: &'a str,
    line: usize,
    /// Of the whole line.
    range: Range<usize>,
}

impl<'a> Marker<'a> {
    fn parse(text: &'a str, line: usize, start: usize) -> Option<Self> {
        let (sign, rest) = text.split_at_checked("<<<<<<<".len())?;
        let label = rest.trim();
        let kind = match sign {
            _ if !label.is_empty() && !rest.starts_with(' ') => return None,
            "<<<<<<<" => MarkerKind::Opening,
            "|||||||" => MarkerKind::Base,
            "=======" if label.is_empty() => MarkerKind::Separator,
            ">>>>>>>" => MarkerKind::Closing,
            _ => return None,
        };
        Some(Self { kind, label, line, range: start..start + text.len() })
    }
}

fn read(text: &str) -> Vec<Conflict> {
    let (bom, body) = split_bom(text);
    let mut conflicts: Vec<Conflict> = Vec::new();
    let mut unclosed: Vec<Vec<Marker<'_>>> = Vec::new();
    let mut offset = bom.len();
    for (index, line) in body.split_inclusive('\n').enumerate() {
        let marker = Marker::parse(line, index + 1, offset);
        offset += line.len();
        let Some(marker) = marker else { continue };
        let kind = marker.kind;
        if kind == MarkerKind::Opening {
            unclosed.push(Vec::new());
        }
        let Some(markers) = unclosed.last_mut() else { continue };
        markers.push(marker);
        if kind == MarkerKind::Closing
            && let Some(conflict) = unclosed.pop().as_deref().and_then(between)
        {
            while conflicts.pop_if(|inner| inner.line > conflict.line).is_some() {}
            conflicts.push(conflict);
        }
    }
    conflicts
}

/// `None` where the sides cannot be told apart, as when one underlines a Markdown heading with `=======`.
fn between(markers: &[Marker<'_>]) -> Option<Conflict> {
    let [opening, inner @ .., closing] = markers else { return None };
    let base_position = inner.iter().position(|marker| marker.kind == MarkerKind::Base);
    let base = base_position.map(|position| &inner[position]);
    let [separator] = &inner[base_position.map_or(0, |position| position + 1)..] else {
        return None;
    };
    let section = |named_by: &Marker<'_>, from: &Marker<'_>, to: &Marker<'_>| Section {
        label: named_by.label.to_owned(),
        range: from.range.end..to.range.start,
    };
    (separator.kind == MarkerKind::Separator).then(|| Conflict {
        line: opening.line,
        component: None,
        range: opening.range.start..closing.range.end,
        ours: section(opening, opening, base.unwrap_or(separator)),
        base: base.map(|base| section(base, base, separator)),
        theirs: section(closing, separator, closing),
    })
}
