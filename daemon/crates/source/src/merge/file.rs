//! A file as the merge sees it: a script's imports, which are a set, and the rest, which is a tree.

use super::document::Document;
use super::header::{self, Header};
use super::read::Language;
use super::style::Style;
use crate::script::is_script;

/// Put before a text that has no imports, so that its first statement starts a line wherever it is moved to.
const LEADING_GAP: &str = "\n\n";

pub(super) struct Parts<'t> {
    language: Language<'t>,
    path: &'t str,
    text: &'t str,
    pub header: Option<Header<'t>>,
    header_text: &'t str,
    body: String,
}

pub(super) struct File<'p> {
    pub parts: &'p Parts<'p>,
    pub body: Document<'p>,
}

impl<'t> Parts<'t> {
    /// `None` if a script does not parse.
    pub(super) fn of(language: Language<'t>, path: &'t str, text: &'t str) -> Option<Self> {
        let (header, body) = match is_script(path) {
            true => header::split(path, text).map(|(header, body)| (Some(header), body))?,
            false => (None, text),
        };
        let header_text = &text[..text.len() - body.len()];
        let body =
            if header_text.is_empty() { [LEADING_GAP, body].concat() } else { body.to_owned() };
        Some(Self { language, path, text, header, header_text, body })
    }

    pub(super) fn read(&self) -> Option<File<'_>> {
        Some(File { parts: self, body: self.language.read(&self.body)? })
    }

    /// One text from a merged header and body, which opens as this one does.
    pub(super) fn join(&self, header: &str, body: &str) -> String {
        if header.is_empty() {
            let blank = &self.text[..self.text.len() - self.text.trim_start().len()];
            return [blank, body.trim_start()].concat();
        }
        header::join(header, body)
    }
}

impl File<'_> {
    pub(super) fn says_the_same_as(&self, other: &File<'_>) -> bool {
        let headers = self.parts.header.as_ref().zip(other.parts.header.as_ref());
        headers.is_none_or(|(one, other)| one.says_the_same_as(other))
            && (self.body.says_the_same_as(&other.body) || self.differs_only_in_export_order(other))
    }

    fn differs_only_in_export_order(&self, other: &File<'_>) -> bool {
        if self.parts.header.is_none() || self.body.shape.len() != other.body.shape.len() {
            return false;
        }
        let sorted = [self, other]
            .map(|file| header::with_sorted_exports(file.parts.path, &file.parts.body));
        let [one, other] = [(self, &sorted[0]), (other, &sorted[1])].map(|(file, sorted)| {
            file.parts.language.read(sorted.as_deref().unwrap_or(&file.parts.body))
        });
        one.zip(other).is_some_and(|(one, other)| one.says_the_same_as(&other))
    }

    pub(super) fn style(&self) -> Style {
        let of_header = self.parts.language.read(self.parts.header_text).map(|it| Style::of(&it));
        Style::of(&self.body).or(of_header.unwrap_or_default())
    }
}
