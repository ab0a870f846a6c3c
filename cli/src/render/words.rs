//! Marks the changed words of long lines, such as one class among thirty.

use std::time::{Duration, Instant};

use anstream::{AutoStream, ColorChoice};
use anstyle::Style;
use similar::{Algorithm, DiffTag, capture_diff_slices_deadline};

use super::Page;

/// In a shorter line, the eye finds the change by itself.
const LONG_LINE: usize = 40;
const MOST_TIME: Duration = Duration::from_millis(20);

pub(super) struct Line<'a> {
    text: &'a str,
    /// Empty if none is marked. Otherwise the whole line.
    words: Vec<Word<'a>>,
}

struct Word<'a> {
    text: &'a str,
    is_changed: bool,
}

impl Line<'_> {
    pub(super) fn draw<'p>(&self, page: &'p mut Page, style: Style) -> &'p mut Page {
        if self.words.is_empty() {
            return page.styled(style, self.text);
        }
        for run in self.words.chunk_by(|a, b| a.is_changed == b.is_changed) {
            let text: String = run.iter().map(|word| word.text).collect();
            page.styled(if run[0].is_changed { style.invert() } else { style }, text);
        }
        page
    }

    fn is_worth_marking(&self) -> bool {
        let changed = self.words.iter().filter(|word| word.is_changed);
        let changed: usize = changed.map(|word| word.text.len()).sum();
        // A line that is nearly all new reads better as a whole.
        self.text.len() >= LONG_LINE && changed * 3 <= self.text.trim().len() * 2
    }
}

/// Compares two blocks of lines word by word, wherever the lines break.
pub(super) fn compare<'a>(old: &[&'a str], new: &[&'a str]) -> [Vec<Line<'a>>; 2] {
    let is_wanted = !old.is_empty() && !new.is_empty() && has_colour();
    let line = |text: &&'a str| Line { text, words: if is_wanted { split(text) } else { vec![] } };
    let mut blocks = [old, new].map(|lines| Vec::from_iter(lines.iter().map(line)));
    let [mut old_words, mut new_words] = blocks.each_mut().map(|lines| {
        let words = lines.iter_mut().flat_map(|line| &mut line.words);
        Vec::from_iter(words.filter(|word| !word.text.trim().is_empty()))
    });
    let [old_texts, new_texts] =
        [&old_words, &new_words].map(|words| Vec::from_iter(words.iter().map(|word| word.text)));
    let deadline = Some(Instant::now() + MOST_TIME);
    for step in capture_diff_slices_deadline(Algorithm::Myers, &old_texts, &new_texts, deadline) {
        if step.tag() != DiffTag::Equal {
            let changed =
                old_words[step.old_range()].iter_mut().chain(&mut new_words[step.new_range()]);
            changed.for_each(|word| word.is_changed = true);
        }
    }
    for line in blocks.iter_mut().flatten().filter(|line| !line.is_worth_marking()) {
        line.words.clear();
    }
    blocks
}

/// A class such as `hover:bg-primary/90` is one word. Each space, quote and bracket of the code is another.
fn split(line: &str) -> Vec<Word<'_>> {
    let stands_alone = |it: char| it.is_whitespace() || "\"'`(){}<>,;".contains(it);
    let pieces = line.split_inclusive(stands_alone).flat_map(|piece| {
        let word = piece.strip_suffix(stands_alone).unwrap_or(piece);
        [word, &piece[word.len()..]]
    });
    pieces.filter(|text| !text.is_empty()).map(|text| Word { text, is_changed: false }).collect()
}

fn has_colour() -> bool {
    let choices = [AutoStream::choice(&std::io::stdout()), AutoStream::choice(&std::io::stderr())];
    choices.iter().any(|choice| *choice != ColorChoice::Never)
}
