//! What must hold after each command, and at the end of a sequence.

use serde_json::Value;

use super::registry::NAMES;
use super::{CSS, Change, Dropped, Sequence, Tree};
use crate::maintain::git::git;
use crate::maintain::sources;
use crate::support::Run;

const REFUSALS: [&str; 6] = [
    "not_installed",
    "file_modified",
    "item_in_use",
    "nothing_to_undo",
    "invalid_input",
    "path_unsafe",
];

/// How the checks at the end were met, over all seeds.
#[derive(Debug, Default)]
pub(super) struct Tally {
    pub files_updated: usize,
    pub files_in_conflict: usize,
    lines_in_place: usize,
    lines_restored: usize,
    lines_in_git: usize,
}

/// The user's files: neither the lockfile nor `.wensity`.
fn texts(tree: &Tree) -> impl Iterator<Item = (&str, &str)> {
    let files = tree.iter().filter(|(path, _)| path.starts_with("src/"));
    files
        .filter_map(|(path, bytes)| Some((path.as_str(), str::from_utf8(bytes.as_ref()?).unwrap())))
}

fn path_with<'a>(tree: &'a Tree, line: &str) -> Option<&'a str> {
    texts(tree).find(|(_, text)| text.contains(line)).map(|(path, _)| path)
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

impl Sequence {
    /// Runs a command that may be refused, checks what it did, and gives its `--json` result.
    pub(super) fn run(&mut self, command: &str) -> Value {
        let before = sources(&self.world);
        let result = self.world.run(&format!("{command} --json")).json();
        let after = sources(&self.world);
        let outcome = [&result["error"]["message"], &result["conflicts"]];
        let outcome = outcome.into_iter().find(|part| !part.is_null()).unwrap_or(&Value::Null);
        self.log.push(format!("wensity {command}: {outcome}"));

        if let Some(code) = result["error"]["code"].as_str() {
            assert!(REFUSALS.contains(&code), "{result:#}");
            assert!(before == after, "a failure changed the project");
            let is_untouched = self.changes.last().is_some_and(|last| last.after == before);
            assert!(command != "undo" || !is_untouched, "undo was refused, with no later edit");
            return result;
        }
        let number = self.world.ok("log")["changes"][0]["number"].as_u64().unwrap();
        self.check_dropped_lines(command, number, &before, &after);
        if command == "undo" {
            let undone = self.changes.pop().unwrap();
            if undone.after == before {
                assert_eq!(Vec::from_iter(texts(&after)), Vec::from_iter(texts(&undone.before)));
                assert!(
                    self.has_strayed || after == undone.before,
                    "undo did not give the record back"
                );
            }
        } else if number > self.newest_change {
            self.changes.push(Change { before, after });
        }
        self.newest_change = number;
        result
    }

    /// Only force takes a line of the user's away, and then it can be restored, whether or not git has it.
    fn check_dropped_lines(&mut self, command: &str, change: u64, before: &Tree, after: &Tree) {
        let is_forced = command.ends_with("--force") || command.ends_with("--overwrite");
        let goes_back = command == "undo" || command.starts_with("restore");
        for line in self.written.iter().filter(|line| path_with(after, line).is_none()) {
            let Some(path) = path_with(before, line) else { continue };
            // Going back over the restoring of a line drops that line again.
            let was_dropped = self.dropped.contains_key(line);
            assert!(is_forced || (goes_back && was_dropped), "`{line}` is gone from {path}");
            let dropped = Dropped { path: path.to_owned(), change };
            if is_forced {
                self.dropped.insert(line.clone(), dropped);
            }
            self.restore_in_a_copy(line).unwrap_or_else(|run| panic!("`{line}` is lost: {run:#?}"));
        }
    }

    /// Fails, with what the command said, unless the line comes back.
    fn restore_in_a_copy(&self, line: &str) -> Result<(), Run> {
        let Dropped { path, change } = &self.dropped[line];
        let copy = tempfile::tempdir_in(&self.world.root).unwrap();
        for (path, bytes) in self.world.tree() {
            bytes.iter().for_each(|bytes| self.world.write(copy.path().join(&path), bytes));
        }
        let mut restore = self.world.command(&format!("restore {path} --force --from {change}"));
        let run = Run::of(restore.current_dir(&copy));
        let files = walkdir::WalkDir::new(copy.path().join("src")).into_iter();
        let mut texts = files.filter_map(|file| std::fs::read_to_string(file.unwrap().path()).ok());
        if texts.any(|text| text.contains(line)) { Ok(()) } else { Err(run) }
    }

    pub(super) fn check_every_line(&self, tally: &mut Tally) {
        let tree = sources(&self.world);
        let in_git = git(&self.world, "log --all --patch -m --text -- src").exits(0).stdout;
        for line in &self.written {
            if path_with(&tree, line).is_some() {
                tally.lines_in_place += 1;
            } else if self.dropped.contains_key(line) && self.restore_in_a_copy(line).is_ok() {
                tally.lines_restored += 1;
            } else {
                assert!(in_git.contains(line), "`{line}` is lost");
                tally.lines_in_git += 1;
            }
        }
    }

    /// One more `update` brings every upstream change of every installed item, or names the file as a conflict.
    pub(super) fn check_last_update(&mut self, tally: &mut Tally) {
        self.settle_conflicts();
        self.registry.change_last_lines(&self.world);
        let update = self.run("update");
        assert!(update["error"].is_null(), "{update:#}");
        let conflict_in = |path: &str| {
            list(&update["conflicts"]).iter().find(|conflict| conflict["path"] == path)
        };
        let tree = sources(&self.world);
        let status = self.world.ok("status");
        for item in list(&status["items"]) {
            let name =
                NAMES.into_iter().find(|name| item["id"] == format!("@acme/{name}")).unwrap();
            let paths = list(&item["files"]).iter().map(|file| file["path"].as_str().unwrap());
            let paths: Vec<&str> = paths.collect();
            let mut conflicts = paths.iter().filter_map(|path| conflict_in(path)).count();
            for file in self.registry.files_of(name) {
                let stamps = self.registry.stamps_of(file);
                let has_arrived = texts(&tree).any(|(path, text)| {
                    paths.contains(&path) && stamps.iter().all(|stamp| text.contains(stamp))
                });
                if has_arrived {
                    tally.files_updated += 1;
                } else {
                    let files = Vec::from_iter(texts(&tree));
                    assert!(
                        conflicts > 0,
                        "`{file}` of {name} lacks one of {stamps:?}: {item} {files:#?}"
                    );
                    conflicts -= 1;
                    tally.files_in_conflict += 1;
                }
            }
            let css = self.world.read(CSS);
            for (variable, stamp) in self.registry.variables_of(name) {
                let declaration = format!("  --{variable}: ");
                let mut values = css.lines().filter_map(|line| line.strip_prefix(&declaration));
                // A value that the user edited is the user's, and was named when the registry changed it.
                let is_settled =
                    values.any(|value| value.contains(stamp) || value.contains("mine"));
                let is_named = list(&update["conflicts"]).iter().any(|conflict| {
                    conflict["path"] == CSS
                        && conflict.to_string().contains(&format!("--{variable}"))
                });
                assert!(is_settled || is_named, "`--{variable}` of {name} is not {stamp}:\n{css}");
            }
        }
    }
}
