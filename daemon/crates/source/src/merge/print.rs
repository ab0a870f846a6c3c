//! Writes merged tokens out: ours as they were, theirs in our style.

use std::borrow::Cow;

use super::classes::{Margin, restyle, split_like};
use super::document::{Bracket, Document, Kind, Token};
use super::layout::{Gap, Group, Layout};
use super::style::{Style, requote};
use super::weave::{Side, Strand, Versions};

/// What the indentation of a line that comes from their side is measured from.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Depth {
    /// Its bracket, which a merge may have moved.
    FromBracket,
    FromEdge,
}

pub(super) fn print(versions: Versions, strands: &[Strand], style: Style) -> String {
    print_strands(versions, strands, style, Depth::FromBracket)
}

/// One whole document in another style. Only their side is restyled, so all of it counts as theirs.
pub(super) fn reprint(document: &Document, style: Style) -> String {
    let strand = |index| Strand { theirs: Some(index), ..Strand::default() };
    let strands: Vec<Strand> = (0..document.tokens.len()).map(strand).collect();
    let versions = Versions { base: document, ours: document, theirs: document };
    print_strands(versions, &strands, style, Depth::FromEdge)
}

fn print_strands(versions: Versions, strands: &[Strand], style: Style, depth: Depth) -> String {
    let their_style = Style::of(versions.theirs);
    let layout = Layout::new(versions, strands, style);
    let printer = Printer { versions, strands, layout, style, their_style, depth };
    let mut text = String::with_capacity(versions.ours.text.len());
    // The indentation of the line on which each open bracket stands.
    let mut margins: Vec<String> = Vec::new();
    let mut indent = String::new();
    for index in 0..strands.len() {
        let margin = margins.last().map_or("", String::as_str);
        let gap = printer.gap(index, margin);
        if let Some((_, last_line)) = gap.rsplit_once('\n') {
            last_line.clone_into(&mut indent);
        }
        let spelling = printer.spelling(index, margin, &indent);
        text.extend([gap.as_ref(), spelling.as_ref()]);
        if let Some((_, last_line)) = spelling.rsplit_once('\n') {
            indent = last_line.chars().take_while(|it| matches!(it, ' ' | '\t')).collect();
        }
        match printer.token(index).kind {
            Kind::Open(_) => margins.push(indent.clone()),
            Kind::Close => drop(margins.pop()),
            _ => {}
        }
    }
    text + versions.ours.gap(versions.ours.tokens.len())
}

/// The indentation of the second line, if there is one.
fn second_indent(text: &str) -> Option<&str> {
    let (_, rest) = text.split_once('\n')?;
    Some(&rest[..rest.len() - rest.trim_start().len()])
}

struct Printer<'a> {
    versions: Versions<'a>,
    strands: &'a [Strand],
    layout: Layout<'a>,
    style: Style,
    their_style: Style,
    depth: Depth,
}

impl<'a> Printer<'a> {
    fn token(&self, index: usize) -> &'a Token {
        self.strands[index].token(self.versions)
    }

    fn gap(&self, index: usize, margin: &str) -> Cow<'a, str> {
        match self.layout.gaps[index] {
            Gap::Inline(gap) => gap.into(),
            Gap::Break(levels) => {
                let inner = self.style.indentation(levels * self.style.width(), self.style);
                format!("\n{margin}{inner}").into()
            }
            Gap::Copied(side, at) => {
                self.reindent(self.versions.of(side).gap(at), side, at, margin)
            }
        }
    }

    /// Keeps the last line of `blank` as far inside its bracket as it was on its own side.
    fn reindent(&self, blank: &'a str, side: Side, at: usize, margin: &str) -> Cow<'a, str> {
        let document = self.versions.of(side);
        let old_margin = document.tokens[at].opener.map_or("", |opener| document.indent(opener));
        let Some((lines, indent)) = blank.rsplit_once('\n') else { return blank.into() };
        let inner = indent.get(old_margin.len()..).unwrap_or("");
        match side {
            Side::Ours if old_margin == margin => blank.into(),
            Side::Ours => format!("{lines}\n{margin}{inner}").into(),
            Side::Theirs if self.depth == Depth::FromEdge => {
                format!("{lines}\n{}", self.style.indentation(indent.len(), self.their_style))
                    .into()
            }
            Side::Theirs => {
                let inner = self.style.indentation(inner.len(), self.their_style);
                format!("{lines}\n{margin}{inner}").into()
            }
        }
    }

    fn spelling(&self, index: usize, margin: &str, indent: &str) -> Cow<'a, str> {
        let strand = &self.strands[index];
        let (side, at) = strand.source();
        let token = self.token(index);
        let written = self.versions.of(side).spelling(at);
        let quotes = match token.kind {
            Kind::Attribute => self.style.single_attribute_quotes,
            _ => self.style.single_quotes,
        };
        let optional = |mark, present| Cow::Borrowed(if present { mark } else { "" });
        match token.kind {
            Kind::Comma | Kind::Terminator if self.is_undisturbed(index) => written.into(),
            Kind::Comma => optional(",", self.needs_comma(index)),
            Kind::Terminator => optional(";", self.needs_terminator(index)),
            Kind::LeadingBar if self.is_undisturbed(index) => written.into(),
            Kind::LeadingBar => {
                optional("|", !matches!(self.layout.gaps.get(index + 1), Some(Gap::Inline(""))))
            }
            Kind::Space => self.space(index, margin),
            Kind::Classes => self.class_list(index, indent),
            Kind::Open(_) | Kind::Close if matches!(token.key.as_str(), "(" | ")") => {
                let inside = if token.kind == Kind::Close { index } else { index + 1 };
                let group = (inside < self.strands.len()).then(|| self.layout.group(inside));
                match group.flatten().is_none_or(|group| self.has_parentheses(group)) {
                    true if written.is_empty() => token.key.as_str().into(),
                    true => self.unguarded(written, side).into(),
                    false => "".into(),
                }
            }
            Kind::Comment if indent != self.versions.of(side).indent(at) => {
                let starred = written.lines().skip(1).all(|it| it.trim_start().starts_with('*'));
                let lines = || written.lines().map(str::trim_start).collect::<Vec<_>>();
                if starred { lines().join(&format!("\n{indent} ")).into() } else { written.into() }
            }
            Kind::String | Kind::Attribute if side == Side::Theirs => {
                requote(written, quotes).into()
            }
            _ => self.unguarded(written, side).into(),
        }
    }

    /// A class list keeps the quotes and the indentation that it has in our file, and gets our style otherwise.
    fn class_list(&self, index: usize, indent: &str) -> Cow<'a, str> {
        let strand = &self.strands[index];
        let (side, at) = strand.source();
        let document = self.versions.of(side);
        let written = document.spelling(at);
        let split = self.split_like_theirs(index);
        let spelling = split.as_deref().or(strand.classes.as_deref()).unwrap_or(written);
        let has_our_quotes = side == Side::Ours && written.get(..1) == spelling.get(..1);
        let has_our_lines = side == Side::Ours
            && document.indent(at) == indent
            && second_indent(written) == second_indent(spelling);
        if has_our_quotes && (has_our_lines || !spelling.contains('\n')) {
            return spelling.to_owned().into();
        }
        let in_tag = self.layout.group(index).is_some_and(|it| it.bracket == Bracket::Attributes);
        let quotes = if in_tag && !spelling.starts_with('{') {
            self.style.single_attribute_quotes
        } else {
            self.style.single_quotes
        };
        let level = self.style.indentation(self.style.width(), self.style);
        let margin =
            Margin { indent, level: &level, starts_line: self.layout.gaps[index].breaks() };
        restyle(spelling, quotes.filter(|_| !has_our_quotes), (!has_our_lines).then_some(margin))
            .into()
    }

    /// A merged list in the several strings into which they have split it, if it stands in a call as theirs does.
    fn split_like_theirs(&self, index: usize) -> Option<String> {
        let Versions { base, theirs, .. } = self.versions;
        let strand = &self.strands[index];
        let at = strand.theirs?;
        let before = &self.token(index.checked_sub(1)?).key;
        let is_argument = matches!(before.as_str(), "(" | "[" | ",")
            && *before == theirs.tokens[at - 1].key
            && self.strands.get(index + 1)?.token(self.versions).kind == Kind::Comma
            && theirs.tokens[at + 1].kind == Kind::Comma;
        let merged = strand.classes.as_deref().filter(|_| is_argument)?;
        split_like(merged, base.spelling(strand.base?), theirs.spelling(at), theirs.class_rules)
    }

    fn unguarded(&self, written: &'a str, side: Side) -> &'a str {
        let is_idle = side == Side::Theirs && self.style.semicolons == Some(true);
        written.strip_prefix(';').filter(|rest| is_idle && !rest.is_empty()).unwrap_or(written)
    }

    /// Whether it is ours, and is followed by what followed it in our file, on the same line or not.
    fn is_undisturbed(&self, index: usize) -> bool {
        let Some(at) = self.strands[index].ours else { return false };
        match self.strands.get(index + 1) {
            Some(next) => {
                next.ours == Some(at + 1)
                    && self.ends_line(index) == self.versions.ours.gap(at + 1).contains('\n')
                    && (self.token(index + 1).kind != Kind::Comment
                        || self.next_code(index).is_none_or(|it| self.strands[it].ours.is_some()))
            }
            None => at + 1 == self.versions.ours.tokens.len(),
        }
    }

    fn ends_line(&self, index: usize) -> bool {
        self.layout.gaps.get(index + 1).is_none_or(|gap| gap.breaks())
    }

    fn next_code(&self, index: usize) -> Option<usize> {
        (index + 1..self.strands.len()).find(|&next| self.token(next).kind != Kind::Comment)
    }

    fn needs_comma(&self, index: usize) -> bool {
        let Some(next) = self.next_code(index) else { return true };
        let wanted = match self.layout.group(index).map(|group| group.bracket) {
            Some(Bracket::Call | Bracket::Parameter) => self.style.trailing_call_commas,
            _ => self.style.trailing_commas,
        };
        // A comma that is not soft before a bracket leaves a hole in an array.
        let is_hole = index > 0 && matches!(self.token(index - 1).key.as_str(), "," | "[");
        self.token(next).kind != Kind::Close
            || is_hole
            || (self.layout.gaps[next].breaks() && wanted == Some(true))
    }

    fn needs_terminator(&self, index: usize) -> bool {
        let wanted = self.style.semicolons != Some(false);
        let Some(next) = self.next_code(index) else { return wanted };
        let breaks = self.layout.gaps[index + 1..=next].iter().any(|gap| gap.breaks());
        if self.token(next).kind == Kind::Close {
            return wanted && breaks;
        }
        let (side, at) = self.strands[next].source();
        let continues = self.versions.of(side).spelling(at).starts_with(['(', '[', '`', '+', '-']);
        wanted || !breaks || continues
    }

    fn has_parentheses(&self, group: Group) -> bool {
        let opener = &self.strands[group.start];
        let model = opener.sources().find(|(side, _)| *side == group.model);
        let (side, at) = model.unwrap_or(opener.source());
        let written = !self.versions.of(side).tokens[at].span.is_empty();
        let bracket_of = |(side, at): (Side, usize)| self.versions.of(side).tokens[at].kind;
        let optional = opener.sources().all(|it| bracket_of(it) == Kind::Open(group.bracket));
        match group.bracket {
            Bracket::Parameter if optional && group.end - group.start == 3 => match side {
                Side::Ours => written,
                Side::Theirs => self.style.parameter_parentheses != Some(false),
            },
            Bracket::Wrap if optional => written || group.broken,
            _ => true,
        }
    }

    /// JSX drops a space at the end or start of a line, and a line break that is not between words.
    fn space(&self, index: usize, margin: &str) -> Cow<'a, str> {
        let (side, at) = self.strands[index].source();
        let written = self.versions.of(side).spelling(at);
        let is_text =
            |at: usize| self.strands.get(at).is_some() && self.token(at).kind == Kind::Text;
        let at_line_edge = self.layout.gaps[index].breaks() || self.ends_line(index);
        if written.starts_with('{') && side == Side::Ours {
            written.into()
        } else if at_line_edge && self.token(index).key == "\0 " {
            if self.style.single_quotes == Some(true) { "{' '}" } else { "{\" \"}" }.into()
        } else if written.contains('\n') && index > 0 && is_text(index - 1) && is_text(index + 1) {
            self.reindent(written, side, at, margin)
        } else if written.contains(['\n', '{']) && self.token(index).key == "\0 " {
            " ".into()
        } else {
            written.into()
        }
    }
}
