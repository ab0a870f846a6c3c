//! Asks about each conflict of a file, and applies the answers to its text in memory.

use wensity_proto::v1::{
    Failure, MarkedConflict, MarkedFile, MarkedSection, ReadMarkersRequest, SettledFile,
};

use crate::editor::TemporaryCopy;
use crate::output::print_to_stderr;
use crate::render;
use crate::session::Session;
use crate::terminal::select;

#[derive(Clone, Copy)]
enum Choice {
    Ours,
    Theirs,
    Edit,
    Skip,
}

pub(super) struct Walk<'a> {
    session: &'a Session,
    /// Each copy whose edit was taken, with the path of its file.
    pub copies: Vec<(String, TemporaryCopy)>,
}

impl<'a> Walk<'a> {
    pub(super) fn new(session: &'a Session) -> Self {
        Self { session, copies: Vec::new() }
    }

    /// `None` if the answers leave the file as it is.
    pub(super) async fn through(
        &mut self,
        original: MarkedFile,
    ) -> Result<Option<SettledFile>, Failure> {
        let mut file = original.clone();
        // The texts of the skipped conflicts, since an editor may move or settle any of them.
        let mut skipped: Vec<String> = Vec::new();
        while let Some(conflict) = first_not_in(&file, &skipped) {
            let range = conflict.start as usize..conflict.end as usize;
            let replaced_by = |section: &Option<MarkedSection>| {
                let taken = section.as_ref().map_or("", |section| &section.text);
                [&file.text[..range.start], taken, &file.text[range.end..]].concat()
            };
            let text = match ask(&file, conflict)? {
                Choice::Ours => replaced_by(&conflict.ours),
                Choice::Theirs => replaced_by(&conflict.theirs),
                Choice::Edit => match self.edit(&file, conflict) {
                    Some(text) => text,
                    None => continue,
                },
                Choice::Skip => {
                    skipped.push(file.text[range].to_owned());
                    continue;
                }
            };
            file = self.session.call(ReadMarkersRequest { path: file.path.clone(), text }).await?;
        }
        let is_changed = file.text != original.text;
        let settled = SettledFile { path: file.path, seen_hash: original.hash, text: file.text };
        Ok(is_changed.then_some(settled))
    }

    /// `None` if the editor failed or changed nothing.
    fn edit(&mut self, file: &MarkedFile, conflict: &MarkedConflict) -> Option<String> {
        let warn = |message: String| self.session.output.warnings(&[message]);
        let copy = TemporaryCopy::new(&file.path, &file.text)
            .inspect_err(|error| warn(format!("cannot make a copy to edit: {error}")))
            .ok()?;
        let line = conflict.place.as_ref().map_or(1, |place| place.line as usize);
        match (copy.edit(line), copy.holds(&file.text)) {
            (Ok(text), false) => {
                self.copies.push((file.path.clone(), copy));
                return Some(text);
            }
            (Err(error), false) => {
                warn(format!("{error}; your edit was not taken, and is in `{}`", copy.path.display()));
                return None;
            }
            (Ok(_), true) => warn(
                "nothing was saved; an editor with a window of its own has to wait, as `code --wait` does".to_owned(),
            ),
            (Err(error), true) => warn(format!("{error}; `VISUAL` or `EDITOR` names your editor")),
        }
        copy.discard();
        None
    }
}

/// Two conflicts may have the same text, so each entry of `skipped` stands for one.
fn first_not_in<'a>(file: &'a MarkedFile, skipped: &[String]) -> Option<&'a MarkedConflict> {
    let mut unmatched: Vec<&String> = skipped.iter().collect();
    file.conflicts.iter().find(|conflict| {
        let text = &file.text[conflict.start as usize..conflict.end as usize];
        let position = unmatched.iter().position(|skipped| *skipped == text);
        position.map(|position| unmatched.swap_remove(position)).is_none()
    })
}

fn ask(file: &MarkedFile, conflict: &MarkedConflict) -> Result<Choice, Failure> {
    print_to_stderr(|page| {
        page.end();
        render::conflict(page, file, conflict);
        page.end();
    });
    let label = |section: &Option<MarkedSection>, own_label: &str, own_words: &str| {
        match section.as_ref().map_or("", |section| &section.label) {
            label if label == own_label || label.is_empty() => own_words.to_owned(),
            // git's conflicts are between branches, and neither side need be the registry's.
            label => format!("Take {label}"),
        }
    };
    let choices = [
        (Choice::Ours, label(&conflict.ours, "yours", "Keep mine")),
        (Choice::Theirs, label(&conflict.theirs, "registry", "Take the registry's")),
        (Choice::Edit, "Edit the file".to_owned()),
        (Choice::Skip, "Skip".to_owned()),
    ];
    let labels = choices.iter().map(|(_, label)| label.as_str());
    match select("Your choice", labels) {
        Ok(position) => Ok(position.map_or(Choice::Skip, |position| choices[position].0)),
        Err(error) => Err(Failure::invalid_input(format!("the question got no answer: {error}"))
            .hint("nothing was changed; `--ours` and `--theirs` need no terminal")),
    }
}
