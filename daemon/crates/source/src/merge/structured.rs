//! Merges three files that parse, and accepts a result only once it has been read again and checked.
//!
//! A conflict starts as small as the tokens that differ. It grows to whole items, then to whole declarations and at
//! last to the file, until taking either side throughout gives a file that parses and whose names all resolve.

use std::collections::BTreeSet;

use super::file::{File, Parts};
use super::read::Language;
use super::scopes::Inputs;
use super::style::Style;
use super::tree::Tree;
use super::weave::{Settlement, Side, Versions, weave};
use super::{Merged, Merger, forward_ref, header, lines, print};
use crate::script::is_script;

/// How often conflicts may grow before the whole file is one.
const MOST_ROUNDS: usize = 5;
/// The label of an export list, as a name in conflict.
const EXPORT_LISTS: [&str; 2] = ["export{", "exporttype"];
const CLIENT_DIRECTIVE: &str = "use client";

struct Session<'a> {
    merger: Merger,
    language: Language<'a>,
    files: [&'a File<'a>; 3],
    trees: [&'a Tree<'a>; 3],
    style: Style,
}

/// One side's view of the merge: every change, with its own in each conflict.
struct Resolution {
    text: String,
    has_conflict: bool,
}

/// `None` if one of the texts does not parse.
pub(super) fn merge(merger: Merger, path: &str, texts: [&str; 3]) -> Option<Merged> {
    let [base, ours, theirs] = texts;
    let merged = with_files(merger, path, texts, |language, files| {
        let [old, local, incoming] = files;
        if old.says_the_same_as(incoming) || local.says_the_same_as(incoming) {
            return Some(Merged::clean(ours));
        }
        if old.says_the_same_as(local) {
            return Some(Merged::clean(
                restyle(merger, language, path, local, incoming).unwrap_or(theirs.to_owned()),
            ));
        }
        // The names are checked against the files as they were written, where `ref` was still bound.
        let scopes = if is_script(path) { Some(Inputs::read(path, texts)?) } else { None };
        let merge = |language: Language<'_>, files: [&File<'_>; 3]| {
            with_session(merger, language, files, |it| it.merge_edits(path, base, scopes.as_ref()))?
        };
        let aligned = is_script(path).then(|| forward_ref::align_components(path, texts)).flatten();
        let as_functions = aligned
            .and_then(|it| with_files(merger, path, it.each_ref().map(String::as_str), merge)?);
        as_functions.or_else(|| merge(language, files))
    })?;
    Some(merged.unwrap_or_else(|| {
        let [base, theirs] = [base, theirs].map(|text| merger.formatted_like(path, ours, text));
        lines::mark_differences(&base, ours, &theirs)
    }))
}

/// What `text` says, in the formatting of `model`, where that can be done safely.
pub(super) fn restyled(merger: Merger, path: &str, model: &str, text: &str) -> Option<String> {
    let language = Language::of(path, merger.rules())?;
    let [model, text] = [Parts::of(language, path, model)?, Parts::of(language, path, text)?];
    restyle(merger, language, path, &model.read()?, &text.read()?)
}

fn restyle(
    merger: Merger,
    language: Language<'_>,
    path: &str,
    model: &File<'_>,
    file: &File<'_>,
) -> Option<String> {
    let none = BTreeSet::new();
    let settlement =
        Settlement { prefer: Side::Theirs, takes_whole_items: true, whole_declarations: &none };
    let text =
        with_session(merger, language, [model, model, file], |it| it.resolve(settlement))??.text;
    let is_faithful = Parts::of(language, path, &text)?.read()?.says_the_same_as(file);
    is_faithful.then_some(text)
}

fn with_files<T>(
    merger: Merger,
    path: &str,
    texts: [&str; 3],
    work: impl FnOnce(Language<'_>, [&File<'_>; 3]) -> T,
) -> Option<T> {
    let language = Language::of(path, merger.rules())?;
    let [base, ours, theirs] = texts.map(|text| Parts::of(language, path, text));
    let [base, ours, theirs] = [base?, ours?, theirs?];
    Some(work(language, [&base.read()?, &ours.read()?, &theirs.read()?]))
}

fn with_session<T>(
    merger: Merger,
    language: Language<'_>,
    files: [&File<'_>; 3],
    work: impl FnOnce(&Session<'_>) -> T,
) -> Option<T> {
    let [base, ours, theirs] = files.map(|file| Tree::of(&file.body, file.parts.header.is_some()));
    let style = files[1].style().or(files[2].style());
    Some(work(&Session { merger, language, files, trees: [&base?, &ours?, &theirs?], style }))
}

impl Session<'_> {
    /// `None` if only the whole file is a safe conflict.
    fn merge_edits(&self, path: &str, base: &str, scopes: Option<&Inputs>) -> Option<Merged> {
        let mut whole_declarations = BTreeSet::new();
        let mut takes_whole_items = false;
        for _ in 0..MOST_ROUNDS {
            let resolve = |prefer| {
                self.resolve(Settlement {
                    prefer,
                    takes_whole_items,
                    whole_declarations: &whole_declarations,
                })
            };
            let sides = resolve(Side::Ours).and_then(|ours| match ours.has_conflict {
                true => Some(vec![ours.text, resolve(Side::Theirs)?.text]),
                false => Some(vec![ours.text]),
            });
            let Some(mut sides) = sides else {
                (!std::mem::replace(&mut takes_whole_items, true)).then_some(())?;
                continue;
            };
            let faulty = match scopes {
                Some(scopes) => self.mend(scopes, &mut sides)?,
                None => BTreeSet::new(),
            };
            match sides.as_slice() {
                [ours, theirs] if faulty.is_empty() && ours != theirs => {
                    let base = self.merger.formatted_like(path, ours, base);
                    return Some(lines::mark_differences(&base, ours, theirs));
                }
                [text, ..] if faulty.is_empty() => return Some(Merged::clean(text)),
                _ if faulty.is_subset(&whole_declarations) => return None,
                _ => whole_declarations.extend(faulty),
            }
        }
        None
    }

    /// Mends the imports of each text. Returns the top-level names that have to do with any other fault.
    fn mend(&self, scopes: &Inputs, texts: &mut [String]) -> Option<BTreeSet<String>> {
        let mut names = BTreeSet::new();
        for text in texts {
            let checked = scopes.check(text, self.style)?;
            *text = checked.text;
            for fault in checked.faults {
                names.extend(
                    fault
                        .declaration
                        .map_or(EXPORT_LISTS.map(str::to_owned).to_vec(), |name| vec![name]),
                );
                names.insert(fault.name);
            }
        }
        Some(names)
    }

    /// Whether the user has added a hook or an event handler, which a server component cannot have.
    fn adds_client_code(&self) -> bool {
        let [base, ours, _] = self.files.map(|file| {
            let names = file.body.tokens.iter().map(|token| token.key.as_str());
            let rests =
                names.filter_map(|name| name.strip_prefix("use").or(name.strip_prefix("on")));
            rests.filter(|rest| rest.starts_with(char::is_uppercase)).count()
        });
        ours > base
    }

    /// `None` unless the text reads back as exactly the tokens that were woven, each in its old role.
    fn resolve(&self, settlement: Settlement<'_>) -> Option<Resolution> {
        let [base, ours, theirs] = self.files;
        let woven = weave(self.trees, self.merger.rules(), settlement)?;
        let versions = Versions { base: &base.body, ours: &ours.body, theirs: &theirs.body };
        let body = print::print(versions, &woven.strands, self.style);
        let read = self.language.read(&body)?.tokens;
        let is_faithful = read.len() == woven.strands.len()
            && read
                .iter()
                .zip(&woven.strands)
                .all(|(read, strand)| strand.reads_as(versions, read));
        let header = match self.files.map(|file| file.parts.header.as_ref()) {
            [Some(base), Some(ours), Some(theirs)] => {
                // The directive then counts as the user's, and stays even if the registry drops it.
                let is_needed = ours.text.contains(CLIENT_DIRECTIVE) && self.adds_client_code();
                let older = is_needed.then(|| base.without_directive(CLIENT_DIRECTIVE));
                let base = older.as_ref().unwrap_or(base);
                Some(header::merge(base, ours, theirs, self.style, settlement.prefer))
            }
            _ => None,
        };
        is_faithful.then(|| Resolution {
            text: ours.parts.join(header.as_ref().map_or("", |header| &header.text), &body),
            has_conflict: woven.has_conflict || header.is_some_and(|header| header.has_conflict),
        })
    }
}
