//! The source text around and between a list's classes: read, and written again around other classes.

use std::borrow::Cow;
use std::collections::HashSet;

use super::ClassRules;
use super::class::{Class, has};

const QUOTES: [char; 3] = ['"', '\'', '`'];

fn is_blank(character: char) -> bool {
    character.is_ascii_whitespace()
}

pub(super) struct Spelling<'a> {
    /// At least one.
    strings: Vec<Piece<'a>>,
    /// What follows the last string: the `}` of an attribute, or the `bg-${` of a template.
    end: &'a str,
}

/// One string, or text that has no quotes of its own: an `@apply` list, or a stretch of a template.
struct Piece<'a> {
    /// What stands before it: a brace, a comma or a plus, with white space.
    lead: &'a str,
    quote: Option<char>,
    content: Cow<'a, str>,
}

impl Piece<'_> {
    /// The white space before the first class and after the last.
    fn padding(&self) -> (&str, &str) {
        let content = self.content.as_ref();
        let start = content.len() - content.trim_start_matches(is_blank).len();
        (&content[..start], &content[content.trim_end_matches(is_blank).len()..])
    }

    fn quoted(&self, content: &str, preferred: Option<char>) -> String {
        let Some(preferred) = preferred else { return format!("{}{content}", self.lead) };
        let free = [preferred, '"', '\''].into_iter().find(|it| !content.contains(*it));
        let quote = free.unwrap_or(preferred);
        let content = content.replace(quote, &format!("\\{quote}"));
        format!("{}{quote}{content}{quote}", self.lead)
    }
}

impl<'a> Spelling<'a> {
    pub(super) fn read(text: &'a str) -> Self {
        if text.starts_with('}') || text.ends_with("${") {
            return Self::of_template(text);
        }
        let mut strings = Vec::new();
        let mut rest = text;
        while text.starts_with(['"', '\'', '`', '{'])
            && let Some((lead, quoted)) = rest.find(QUOTES).map(|start| rest.split_at(start))
        {
            let quote = char::from(quoted.as_bytes()[0]);
            let mut quotes = quoted.match_indices(quote).skip(1).map(|(offset, _)| offset);
            let Some(close) = quotes.find(|&it| !quoted[..it].ends_with('\\')) else { break };
            // The readers let no escape through but that of a quote.
            let content = &quoted[1..close];
            let content = if content.contains('\\') {
                content.replace('\\', "").into()
            } else {
                content.into()
            };
            strings.push(Piece { lead, quote: Some(quote), content });
            rest = &quoted[close + 1..];
        }
        if strings.is_empty() {
            return Self::unquoted("", text, "");
        }
        Self { strings, end: rest }
    }

    /// Text that runs into an expression is part of a class that we cannot know, and so of the wrapping.
    fn of_template(text: &'a str) -> Self {
        let start = if text.starts_with('}') { text.find(is_blank) } else { None }.unwrap_or(1);
        let end = match text.strip_suffix("${") {
            Some(text) => text.rfind(is_blank).map_or(start, |blank| blank + 1),
            None => text.len() - 1,
        };
        Self::unquoted(&text[..start], &text[start..end], &text[end..])
    }

    fn unquoted(lead: &'a str, content: &'a str, end: &'a str) -> Self {
        Self { strings: vec![Piece { lead, quote: None, content: content.into() }], end }
    }

    /// For a stretch of a template, what bounds it. For any other list, nothing.
    pub(super) fn template_edges(&self) -> String {
        let first = &self.strings[0];
        let is_template = first.quote.is_none() && !first.lead.is_empty();
        if is_template { format!("{} {}", first.lead, self.end) } else { String::new() }
    }

    /// The bits of classes that run into a template's expressions.
    pub(super) fn fragments(&self) -> [&str; 2] {
        let is_wrapping = |it: char| is_blank(it) || "`${}".contains(it);
        [self.strings[0].lead, self.end].map(|edge| edge.trim_matches(is_wrapping))
    }

    pub(super) fn written(&self) -> impl Iterator<Item = &str> {
        self.strings.iter().flat_map(|piece| piece.content.split_ascii_whitespace())
    }

    /// Of a class that is repeated, only the last counts.
    pub(super) fn classes(&self, rules: ClassRules) -> Vec<Class> {
        let mut classes: Vec<Class> = self.written().map(|it| Class::new(it, rules)).collect();
        let mut seen = HashSet::with_capacity(classes.len());
        let mut is_last: Vec<bool> =
            classes.iter().rev().map(|class| seen.insert(class.meaning.as_str())).collect();
        classes.retain(|_| is_last.pop() == Some(true));
        classes
    }

    pub(super) fn is_one_string(&self) -> bool {
        self.strings.len() == 1
    }

    pub(super) fn is_split_like(&self, other: &Self) -> bool {
        self.strings.len() == other.strings.len()
    }

    /// This wrapping around `classes`. A single string stays one, since its place may allow no comma;
    /// several are divided as those of `split` are.
    pub(super) fn rewritten(&self, classes: &[Class], split: &Self, rules: ClassRules) -> String {
        let shares = match self.strings.len() {
            1 => vec![classes],
            _ => split.divide(classes, rules),
        };
        let mut text = String::new();
        for (index, share) in shares.iter().enumerate() {
            let piece = &self.strings[index.min(self.strings.len() - 1)];
            let is_sum = |piece: &Piece| piece.lead.contains('+');
            let next = &self.strings[(index + 1).min(self.strings.len() - 1)];
            let is_last = index + 1 == shares.len();
            let (mut before, mut after) = piece.padding();
            if is_last {
                after = self.strings[self.strings.len() - 1].padding().1;
            } else if is_sum(next) && after.is_empty() && next.padding().0.is_empty() {
                after = " ";
            }
            if piece.content.trim().is_empty() && share.is_empty() {
                before = "";
            }
            let content = format!("{before}{}{after}", piece.joined(share));
            text.push_str(&piece.quoted(&content, piece.quote));
        }
        text + self.end
    }

    /// Cuts `classes` before the first class of each of these strings.
    fn divide<'c>(&self, classes: &'c [Class], rules: ClassRules) -> Vec<&'c [Class]> {
        let mut shares = Vec::new();
        let mut rest = classes;
        let lists: Vec<Vec<Class>> = self.strings.iter().map(|it| it.classes(rules)).collect();
        for (index, list) in lists.iter().enumerate().skip(1) {
            let is_earlier = |class: &Class| lists[..index].iter().any(|it| has(it, class));
            let belongs = |class: &Class| {
                !is_earlier(class)
                    && list.iter().any(|it| it.meaning == class.meaning || it.covers(class))
            };
            if let Some(start) = rest.iter().position(belongs).filter(|start| *start > 0) {
                shares.push(&rest[..start]);
                rest = &rest[start..];
            }
        }
        shares.push(rest);
        shares
    }
}

impl Piece<'_> {
    fn classes(&self, rules: ClassRules) -> Vec<Class> {
        self.content.split_ascii_whitespace().map(|it| Class::new(it, rules)).collect()
    }

    /// A class that started a line in this string still does.
    fn joined(&self, classes: &[Class]) -> String {
        let line_starts: Vec<&str> = self.content.trim().split('\n').skip(1).collect();
        let mut text = String::new();
        for class in classes {
            let starts =
                |line: &&&str| line.split_ascii_whitespace().next() == Some(&class.written);
            match line_starts.iter().find(starts) {
                _ if text.is_empty() => {}
                Some(line) => text.extend(["\n", &line[..line.len() - line.trim_start().len()]]),
                None => text.push(' '),
            }
            text.push_str(&class.written);
        }
        text
    }
}

/// Where a list is printed.
pub(in crate::merge) struct Margin<'a> {
    /// The indentation of the line on which it starts.
    pub indent: &'a str,
    /// One more level of indentation.
    pub level: &'a str,
    pub starts_line: bool,
}

/// A list in the preferred quotes, with its later lines indented for `margin`. `None` leaves either as it is.
pub(in crate::merge) fn restyle(
    text: &str,
    single: Option<bool>,
    margin: Option<Margin>,
) -> String {
    let spelling = Spelling::read(text);
    let reindent = |text: &str, is_nested: bool| {
        let Some(Margin { indent, level, .. }) = margin else { return text.to_owned() };
        let mut lines = text.split('\n');
        let mut text = lines.next().unwrap_or_default().to_owned();
        for line in lines.map(str::trim_start) {
            text.extend([
                "\n",
                indent,
                if is_nested || !line.is_empty() { level } else { "" },
                line,
            ]);
        }
        text
    };
    let is_inline = margin.as_ref().is_some_and(|it| !it.starts_line);
    let mut restyled = String::new();
    for piece in &spelling.strings {
        let is_argument = piece.lead.contains(',');
        let lead =
            if is_argument && is_inline { ", ".into() } else { reindent(piece.lead, !is_argument) };
        let preferred = single.map(|single| if single { '\'' } else { '"' });
        let quote = piece.quote.map(|own| preferred.filter(|_| own != '`').unwrap_or(own));
        let moved = Piece { lead: &lead, quote, content: reindent(&piece.content, false).into() };
        restyled.push_str(&moved.quoted(&moved.content, quote));
    }
    restyled + spelling.end
}
