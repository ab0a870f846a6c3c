//! What one script asks of the rest of its project, and what it offers, from a single parse.

mod props;
#[cfg(test)]
mod tests;
mod uses;

use foldhash::HashSet;
use oxc_ast::ast::Program;

pub use self::props::Props;
pub use self::uses::{Forward, Use};
use crate::conflicts::{Side, take};
use crate::parse::{SyntaxError, is_script, parse};
use crate::script::{Module, class_sites, module_of};

#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Survey {
    pub module: Module,
    /// The exports, props and prop values that it takes from other modules.
    pub uses: Vec<Use>,
    /// The exports that it only passes on.
    pub forwards: Vec<Forward>,
    /// The local names that it imports and never uses, with their lines.
    pub unused_imports: Vec<(String, usize)>,
    /// It may export names that `module` does not list, as CommonJS does.
    pub has_hidden_exports: bool,
    /// Each of its classes, with the line that first has it.
    pub classes: Vec<(String, usize)>,
}

impl Survey {
    /// Of a conflict the registry's side counts, since the user should know what taking it would break.
    /// Of a page that is no script, such as MDX or Astro, only the simplest lines are read.
    pub fn read(path: &str, text: &str) -> Result<Self, SyntaxError> {
        if !is_script(path) {
            return parse("page.tsx", &script_of_page(path, text), Self::of);
        }
        parse(path, text, Self::of).or_else(|error| match text.contains("<<<<<<<") {
            true => parse(path, &take(text, Side::Theirs), Self::of),
            false => Err(error),
        })
    }

    fn of(program: &Program<'_>) -> Self {
        let text = program.source_text;
        let lines = Lines::of(text);
        let mut module = module_of(program);
        let uses::Found { mut uses, forwards, mut unused_imports } = uses::find(program, &lines);
        unused_imports.retain(|(name, _)| !name.starts_with('_') && !text.contains("{@link"));
        if text.contains("@ts-") {
            let is_excused = |line: usize| {
                let above = line.checked_sub(2).and_then(|above| text.lines().nth(above));
                above.is_some_and(|it| it.contains("@ts-ignore") || it.contains("@ts-expect-error"))
            };
            uses.retain(|it| !is_excused(it.line) && !text.contains("@ts-nocheck"));
            unused_imports.retain(|(_, line)| !is_excused(*line) && !text.contains("@ts-nocheck"));
            module.imports.retain(|it| !is_excused(it.line));
        }
        let has_hidden_exports = ["module.exports", "exports.", "export ="]
            .iter()
            .any(|mark| module.exports.is_empty() && text.contains(mark));
        Self {
            module,
            uses,
            forwards,
            unused_imports,
            has_hidden_exports,
            classes: classes(program, &lines),
        }
    }
}

fn classes(program: &Program<'_>, lines: &Lines) -> Vec<(String, usize)> {
    let mut seen = HashSet::default();
    let mut classes = Vec::new();
    for site in class_sites::find(program).filter(|site| site.is_classes) {
        let mut list = &program.source_text[site.range.clone()];
        // A word that runs into an expression is only a part of a class.
        if site.joined_before {
            list = list.trim_start_matches(|it: char| !it.is_whitespace());
        }
        if site.joined_after {
            list = list.trim_end_matches(|it: char| !it.is_whitespace());
        }
        let line = lines.at(site.range.start);
        let new = list.split_ascii_whitespace().filter(|class| seen.insert(*class));
        classes.extend(new.map(|class| (class.to_owned(), line)));
    }
    classes
}

/// A page as a script: its one-line imports and, in MDX, its plain tags, each on its own line. Those in a fenced
/// example are left out.
fn script_of_page(path: &str, text: &str) -> String {
    let mut is_fenced = false;
    let lines = text.lines().map(str::trim).map(|line| {
        is_fenced ^= line.starts_with("```") || line.starts_with("~~~");
        let is_whole = line.trim_end_matches(';').ends_with(['"', '\'']);
        let is_plain_tag = |tag: &&str| {
            let name = tag.strip_prefix('<').filter(|_| path.ends_with(".mdx"));
            name.is_some_and(|it| it.starts_with(char::is_uppercase))
                && !tag.contains(['{', '\''])
                && tag.matches('"').count().is_multiple_of(2)
        };
        match line.split_once('>').map(|(tag, _)| tag).filter(is_plain_tag) {
            _ if is_fenced => String::new(),
            Some(tag) => format!(";{}/>", tag.trim_end_matches('/')),
            None if line.starts_with("import ") && line.contains(" from ") && is_whole => {
                line.into()
            }
            None => String::new(),
        }
    });
    lines.collect::<Vec<_>>().join("\n")
}

/// Where each line of a text ends.
struct Lines(Vec<usize>);

impl Lines {
    fn of(text: &str) -> Self {
        Self(text.match_indices('\n').map(|(offset, _)| offset).collect())
    }

    /// Counted from 1.
    fn at(&self, offset: usize) -> usize {
        self.0.partition_point(|end| *end < offset) + 1
    }
}
