//! Rewrites Tailwind classes: inline colours, markers, direction and prefix, in that order.
//!
//! The prefix comes last, so that the other steps see plain classes and what they add gets it too.

mod colors;
mod markers;
mod rtl;
pub(crate) mod sites;

use std::fmt;

use oxc_ast::ast::Program;

use self::sites::{Form, StringSite};
use super::layout::delete_attribute;
use super::transform::{Changes, Settings};
use crate::edit::Edit;

/// Where each list of classes stands, without its quotes, in source order.
pub(crate) fn class_lists(program: &Program<'_>) -> Vec<std::ops::Range<usize>> {
    sites::find(program).filter(|site| site.is_classes).map(|site| site.range).collect()
}

/// The text of each list of classes. Empty if `source` does not parse.
pub fn class_strings<'a>(path: &str, source: &'a str) -> Vec<&'a str> {
    let lists = crate::parse::parse(path, source, class_lists).unwrap_or_default();
    lists.into_iter().map(|range| &source[range]).collect()
}

/// The `tailwind.prefix` setting, which each major version writes in its own place.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Prefix<'a> {
    /// `hover:tw-flex`
    V3(&'a str),
    /// `tw:hover:flex`
    V4(&'a str),
}

impl Prefix<'_> {
    pub fn is_valid(self) -> bool {
        let (Self::V3(prefix) | Self::V4(prefix)) = self;
        prefix.chars().all(|it| it.is_alphanumeric() || "-_:".contains(it))
    }

    pub fn apply(self, class: &str) -> String {
        match self {
            Self::V3(prefix) => {
                let Class { variants, utility, modifier } = Class::new(class);
                let name = utility.trim_start_matches(['!', '-']);
                // An arbitrary property has no name to prefix.
                if name.starts_with('[') || name.starts_with(prefix) {
                    return class.to_owned();
                }
                let signs = &utility[..utility.len() - name.len()];
                format!("{variants}{signs}{prefix}{name}{modifier}")
            }
            Self::V4(prefix) => {
                let prefix = format!("{}:", prefix.trim_end_matches([':', '-']));
                // `dark` is the selector of a custom variant, not a utility.
                if class == "dark" || class.starts_with(&prefix) {
                    class.to_owned()
                } else {
                    prefix + class
                }
            }
        }
    }
}

/// `md:hover:` `bg-primary` `/90`
#[derive(Clone, Copy)]
struct Class<'a> {
    variants: &'a str,
    utility: &'a str,
    modifier: &'a str,
}

impl<'a> Class<'a> {
    fn new(class: &'a str) -> Self {
        let mut depth = 0;
        let mut utility = 0;
        let mut modifier = class.len();
        for (offset, byte) in class.bytes().enumerate() {
            match byte {
                b'[' | b'(' => depth += 1,
                b']' | b')' => depth -= 1,
                b':' if depth == 0 => (utility, modifier) = (offset + 1, class.len()),
                b'/' if depth == 0 => modifier = offset,
                _ => {}
            }
        }
        let variants = &class[..utility];
        let modifier_text = &class[modifier..];
        Self { variants, utility: &class[utility..modifier], modifier: modifier_text }
    }

    fn with(self, utility: impl fmt::Display) -> String {
        format!("{}{utility}{}", self.variants, self.modifier)
    }
}

pub(super) fn rewrite(program: &Program<'_>, settings: &Settings<'_>, changes: &mut Changes) {
    let source = program.source_text;
    let prefix = settings.prefix.filter(|&whole @ (Prefix::V3(prefix) | Prefix::V4(prefix))| {
        let is_valid = whole.is_valid();
        if !is_valid {
            changes
                .warnings
                .push(format!("`{prefix}` is not a Tailwind prefix, so it is left out"));
        }
        is_valid && !prefix.is_empty()
    });
    let settings = &Settings { prefix, ..*settings };
    if !(settings.rtl
        || settings.prefix.is_some()
        || settings.inline_colors.is_some()
        || source.contains("cn-"))
    {
        return;
    }
    for site in sites::find(program) {
        let Some(text) = rewrite_site(&source[site.range.clone()], &site, settings) else {
            continue;
        };
        changes.edits.push(match site.form {
            Form::Attribute(span) if text.is_empty() => delete_attribute(source, span),
            Form::Key => Edit::replace(site.range, format!("\"{text}\"")),
            Form::Shorthand => Edit::insert(site.range.start, format!("\"{text}\": ")),
            _ => Edit::replace(site.range, text),
        });
    }
    if settings.rtl {
        rtl::rewrite_sides(program, settings.style, changes);
    }
}

/// The new text of a string, if any class in it changes. Its white space is kept where it can be.
fn rewrite_site(text: &str, site: &StringSite, settings: &Settings<'_>) -> Option<String> {
    let is_space = |character: char| character.is_ascii_whitespace();
    // A word that an expression starts or finishes is not a whole class.
    let from = if site.joined_before { text.find(is_space)? } else { 0 };
    let to = if site.joined_after { text.rfind(is_space).unwrap_or(from) } else { text.len() };
    let head = &text[..from];
    let body = &text[from..to];
    let tail = &text[to..];

    let words: Vec<&str> = body.split_ascii_whitespace().collect();
    let mut classes: Vec<String> = words.iter().map(|&word| word.to_owned()).collect();
    if let Some(colors) = settings.inline_colors {
        classes = colors::inline(classes, colors, site.is_classes);
    }
    if site.has_markers {
        classes = markers::resolve(classes, settings);
    }
    if site.is_classes && settings.rtl {
        classes = rtl::mirror_all(&classes);
    }
    classes.retain(|class| !(site.has_markers && class.starts_with("cn-")));
    let mut tail = tail.to_owned();
    if let Some(prefix) = settings.prefix.filter(|_| site.is_classes) {
        classes = classes.iter().map(|class| prefix.apply(class)).collect();
        if !tail.trim().is_empty() {
            let word = tail.trim_start();
            tail = format!("{}{}", &tail[..tail.len() - word.len()], prefix.apply(word));
        }
    }
    if classes == words && tail == text[to..] {
        return None;
    }
    Some(format!("{head}{}{tail}", respace(body, &classes)))
}

/// Lays `classes` out in the white space of `old`.
fn respace(old: &str, classes: &[String]) -> String {
    let mut text = String::with_capacity(old.len());
    let mut rest = old;
    let mut classes = classes.iter();
    for (word, class) in old.split_ascii_whitespace().zip(classes.by_ref()) {
        let space = rest.len() - rest.trim_ascii_start().len();
        text.extend([&rest[..space], class]);
        rest = &rest[space + word.len()..];
    }
    text.extend(classes.flat_map(|class| [" ", class]));
    text + &old[old.trim_ascii_end().len()..]
}
