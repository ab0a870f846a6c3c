//! What the user does next.

use super::registry::NAMES;
use super::{CSS, Sequence};
use crate::maintain::git::{commit, git};
use crate::maintain::rename;

type Step = fn(&mut Sequence);

/// Each step, after how often it is taken.
const STEPS: [(usize, Step); 16] = [
    (4, Sequence::add),
    (6, Sequence::edit_component),
    (3, Sequence::edit_stylesheet),
    (1, Sequence::reformat),
    (1, Sequence::settle_conflicts),
    (5, Sequence::change_upstream),
    (5, Sequence::update),
    (2, Sequence::move_by_command),
    (2, Sequence::move_by_hand),
    (4, Sequence::remove),
    (3, Sequence::undo),
    (2, Sequence::restore),
    (2, Sequence::commit),
    (2, Sequence::stash_or_pop),
    (2, Sequence::switch_branch),
    (2, Sequence::merge),
];

fn is_marker(line: &str) -> bool {
    ["<<<<<<<", "=======", ">>>>>>>"].iter().any(|marker| line.starts_with(marker))
}

impl Sequence {
    pub(super) fn step(&mut self) {
        let steps: Vec<_> =
            STEPS.iter().flat_map(|(weight, step)| std::iter::repeat_n(step, *weight)).collect();
        let changes = self.changes.len();
        self.random.choice(steps).unwrap()(self);
        if self.changes.len() > changes && self.one_in(6) {
            self.undo();
        }
    }

    fn one_in(&mut self, times: u8) -> bool {
        self.random.u8(..times) == 0
    }

    fn sometimes(&mut self, flag: &'static str) -> &'static str {
        if self.one_in(3) { flag } else { "" }
    }

    fn any_item(&mut self) -> &'static str {
        self.random.choice(NAMES).unwrap()
    }

    fn components(&self) -> Vec<String> {
        let paths = self.world.tree().into_keys();
        paths.filter(|path| path.starts_with("src/") && path.ends_with(".tsx")).collect()
    }

    fn any_component(&mut self) -> Option<String> {
        let components = self.components();
        self.random.choice(components)
    }

    /// A new name in the same folder, or the same name in a new folder.
    fn new_path(&mut self, path: &str) -> String {
        let (folder, name) = path.rsplit_once('/').unwrap();
        let unique = self.log.len();
        if self.random.bool() {
            format!("{folder}/renamed{unique}.tsx")
        } else {
            format!("src/folder{unique}/{name}")
        }
    }

    fn add(&mut self) {
        let command = format!("add @acme/{}{}", self.any_item(), self.sometimes(" --overwrite"));
        self.run(&command);
    }

    fn change_upstream(&mut self) {
        self.log.push("the registry changes".to_owned());
        self.registry.change(&self.world, &mut self.random);
    }

    fn update(&mut self) {
        let command = match self.random.u8(..6) {
            0 => format!("update {} --overwrite", self.any_item()),
            1 => format!("update {}", self.any_item()),
            _ => "update".to_owned(),
        };
        self.run(&command);
    }

    fn remove(&mut self) {
        let command = format!("remove {}{}", self.any_item(), self.sometimes(" --force"));
        self.run(&command);
    }

    fn undo(&mut self) {
        self.run("undo");
    }

    fn restore(&mut self) {
        let mut paths = self.components();
        paths.extend(self.dropped.values().map(|dropped| dropped.path.clone()));
        paths.push(CSS.to_owned());
        let path = self.random.choice(paths).unwrap();
        let command = format!("restore {path}{}", self.sometimes(" --force"));
        self.run(&command);
    }

    fn move_by_command(&mut self) {
        let command = match self.any_component() {
            Some(path) if self.random.bool() => format!("mv {path} {}", self.new_path(&path)),
            _ => format!("mv {} src/folder{}", self.any_item(), self.log.len()),
        };
        self.run(&command);
    }

    fn move_by_hand(&mut self) {
        let Some(path) = self.any_component() else { return };
        let target = self.new_path(&path);
        self.log.push(format!("the user moves {path} to {target}"));
        rename(&self.world, &path, &target);
        self.has_strayed = true;
    }

    fn new_word(&self) -> String {
        format!("mine{}x", self.log.len())
    }

    /// Replaces one line of a file with `edited(line, word)`, which must hold the word.
    fn edit_line(&mut self, path: &str, edited: impl Fn(&str, &str) -> String) {
        let word = self.new_word();
        let mut lines: Vec<String> = self.world.read(path).lines().map(str::to_owned).collect();
        let position = self.random.usize(..lines.len());
        lines[position] = edited(&lines[position], &word);
        self.log.push(format!("the user writes {:?} in {path}", lines[position]));
        self.world.write(path, lines.join("\n") + "\n");
        self.written.push(word);
    }

    fn edit_component(&mut self) {
        let Some(path) = self.any_component() else { return };
        let is_inside_a_line = self.random.bool();
        self.edit_line(&path, |line, word| match line.split_once("up") {
            Some((start, end)) if is_inside_a_line => format!("{start}{word} up{end}"),
            _ => format!("/* {word} */\n{line}"),
        });
    }

    fn edit_stylesheet(&mut self) {
        let css = self.world.read(CSS);
        let declarations = css.lines().filter(|line| line.starts_with("  --")).collect::<Vec<_>>();
        match self.random.choice(declarations) {
            Some(declaration) if self.one_in(3) => {
                let width = self.log.len();
                let copy = format!("@media (width: {width}px) {{ :root {{{declaration} }} }}");
                self.log.push(format!("the user appends {copy:?} to {CSS}"));
                self.world.write(CSS, format!("{css}{copy}\n"));
                self.written.push(copy);
            }
            _ => self.edit_line(CSS, |line, word| match line.strip_suffix(';') {
                Some(start) if line.starts_with("  --") => format!("{start} {word};"),
                _ => format!("/* {word} */\n{line}"),
            }),
        }
    }

    fn reformat(&mut self) {
        self.log.push("a formatter runs".to_owned());
        for path in self.components() {
            self.world.write(&path, self.world.read(&path).replace('"', "'"));
        }
    }

    /// Keeps both sides of every conflict.
    pub(super) fn settle_conflicts(&mut self) {
        for path in self.components().into_iter().chain([CSS.to_owned()]) {
            let text = self.world.read(&path);
            if text.lines().any(is_marker) {
                self.log.push(format!("the user keeps both sides in {path}"));
                let lines = text.split_inclusive('\n').filter(|line| !is_marker(line));
                self.world.write(&path, lines.collect::<String>());
            }
        }
    }

    /// Whether git succeeded.
    fn git(&mut self, arguments: &str) -> bool {
        let status = git(&self.world, arguments).status.unwrap();
        self.log.push(format!("git {arguments}: exit {status}"));
        self.has_strayed |= !arguments.starts_with("commit");
        status == 0
    }

    fn commit_everything(&mut self) {
        self.log.push("git add -A, and commit".to_owned());
        commit(&self.world);
    }

    fn commit(&mut self) {
        if self.random.bool() {
            self.commit_everything();
        } else {
            self.git("commit -qam change");
        }
    }

    fn stash_or_pop(&mut self) {
        if git(&self.world, "stash list").stdout.is_empty() {
            let command = format!("stash -q{}", self.sometimes(" --include-untracked"));
            self.git(&command);
        } else if self.combine("stash apply -q") {
            self.git("stash drop -q");
        }
    }

    fn switch_branch(&mut self) {
        self.commit_everything();
        let command = format!("checkout -q {}", self.other_branch());
        assert!(self.git(&command));
    }

    fn other_branch(&self) -> &'static str {
        let current = git(&self.world, "branch --show-current").stdout;
        if current.trim() == "main" { "other" } else { "main" }
    }

    fn merge(&mut self) {
        self.combine(&format!("merge -q --no-edit {}", self.other_branch()));
    }

    /// Runs a git command that may conflict, settles its conflicts, and says whether its result was kept.
    fn combine(&mut self, command: &str) -> bool {
        self.commit_everything();
        if self.git(command) {
            return true;
        }
        let has_conflicts = !git(&self.world, "ls-files --unmerged").stdout.is_empty();
        self.settle_conflicts();
        let css = self.world.read(CSS);
        if !has_conflicts || css.matches('{').count() != css.matches('}').count() {
            self.git("reset -q --hard");
            self.git("clean -qfd");
            return false;
        }
        // Markers in the lockfile are wensity's to settle.
        self.run("update");
        self.commit_everything();
        true
    }
}
