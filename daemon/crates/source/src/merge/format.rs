//! Prints a script under a formatter's settings. Its lines break where they did, so it is not a whole formatter.

use super::read::Language;
use super::style::Style;
use super::{Format, Merger, print};
use crate::script::is_script;
use crate::text::{normalize, styled_like};

impl Merger {
    /// `text` under `format`, where `None` leaves a matter as it is.
    /// Anything but a script that says the same afterwards comes back as it is.
    pub fn formatted(self, path: &str, text: &str, format: Format) -> String {
        let language = Language::of(path, self.rules()).filter(|_| is_script(path));
        let printed = language.and_then(|language| reprint(language, &normalize(text), format));
        printed.map_or_else(|| text.to_owned(), |printed| styled_like(text, &printed))
    }
}

fn reprint(language: Language<'_>, text: &str, format: Format) -> Option<String> {
    let document = language.read(text)?;
    let mut style = format.or(Style::of(&document));
    if style.tabs == Some(true) {
        style.indent_width = Some(1);
    }
    let printed = print::reprint(&document, style);
    language.read(&printed)?.says_the_same_as(&document).then_some(printed)
}
