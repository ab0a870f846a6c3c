//! Progress and questions while a call runs. Without a terminal nothing prompts and nothing spins.

use std::io::{self, IsTerminal};

use dialoguer::Select;
use dialoguer::console::Term;
use indicatif::ProgressBar;
use wensity_proto::v1::{Command, Failure, Question};
use wensity_proto::{CommandOutput, Frontend};

use crate::output::{Output, Verbosity, print_to_stderr};
use crate::render::{self, BOLD, DIM, printable};

/// In a log, only a step that lasts this many ticks is worth a line.
const TICKS_BEFORE_A_LOG_LINE: u32 = 20;

pub(crate) struct Terminal {
    output: Output,
    is_attended: bool,
    may_prompt: bool,
    step: Option<String>,
    ticks_in_step: u32,
    spinner: Option<ProgressBar>,
}

impl Terminal {
    pub(crate) fn new(output: Output) -> Self {
        let is_attended = io::stderr().is_terminal() && !output.json;
        let may_prompt = can_prompt(output);
        Self { output, is_attended, may_prompt, step: None, ticks_in_step: 0, spinner: None }
    }

    pub(crate) fn never_prompt(&mut self) {
        self.may_prompt = false;
    }

    fn end_step(&mut self) {
        self.step = None;
        self.ticks_in_step = 0;
        if let Some(spinner) = self.spinner.take() {
            spinner.finish_and_clear();
        }
    }
}

impl Frontend for Terminal {
    fn is_interactive(&self) -> bool {
        self.may_prompt
    }

    fn progress(&mut self, text: String) {
        self.end_step();
        match self.output.verbosity {
            Verbosity::Quiet => {}
            Verbosity::Normal => self.step = Some(text),
            Verbosity::Verbose => print_to_stderr(|page| page.styled(DIM, text).end()),
        }
    }

    fn progress_detail(&mut self, text: &str) {
        if let (Some(step), Some(spinner)) = (&self.step, &self.spinner) {
            spinner.set_message(printable(&format!("{step}: {text}")).into_owned());
        }
    }

    fn release_terminal(&mut self) {
        self.end_step();
    }

    fn tick(&mut self) {
        let Some(step) = &self.step else { return };
        self.ticks_in_step += 1;
        if self.is_attended {
            let spinner = || ProgressBar::new_spinner().with_message(printable(step).into_owned());
            self.spinner.get_or_insert_with(spinner).tick();
        } else if self.ticks_in_step == TICKS_BEFORE_A_LOG_LINE {
            self.output.notice(|page| page.text(step).end());
        }
    }

    fn ask(&mut self, question: &Question) -> usize {
        self.end_step();
        print_to_stderr(|page| {
            question.details.iter().for_each(|line| page.text("  ").text(line).end())
        });
        let mut choices: Vec<&str> = question.choices.iter().map(String::as_str).collect();
        choices.extend(question.diff.as_ref().map(|_| "Show the diff"));
        loop {
            match (select(&question.text, choices.iter().copied()), &question.diff) {
                (Ok(Some(choice)), Some(diff)) if choice == question.choices.len() => {
                    print_to_stderr(|page| render::diff(page, diff));
                }
                (Ok(choice), _) => return choice.unwrap_or(0),
                (Err(_), _) => return 0,
            }
        }
    }

    fn prepare_command(&mut self, command: &Command) -> CommandOutput {
        if !self.is_attended || self.output.verbosity == Verbosity::Quiet {
            self.progress(format!("Running `{}`", command.shell_line()));
            return CommandOutput::Captured;
        }
        self.end_step();
        print_to_stderr(|page| page.styled(DIM, "$ ").styled(BOLD, command.shell_line()).end());
        CommandOutput::Shown
    }
}

pub(crate) fn can_prompt(output: Output) -> bool {
    io::stderr().is_terminal() && io::stdin().is_terminal() && !output.json
}

/// The position of the choice made, or `None` after Escape.
pub(crate) fn select<'a>(
    question: &str,
    choices: impl Iterator<Item = &'a str>,
) -> dialoguer::Result<Option<usize>> {
    let select = Select::new().with_prompt(printable(question)).items(choices.map(printable));
    prompting(|| select.default(0).interact_opt())
}

/// The value of the choice made, of pairs of a value and its label.
pub(crate) fn choose<'a>(question: &str, choices: &[(&'a str, &str)]) -> Result<&'a str, Failure> {
    let position = select(question, choices.iter().map(|(_, label)| *label));
    position.ok().flatten().map(|position| choices[position].0).ok_or_else(cancelled)
}

pub(crate) fn cancelled() -> Failure {
    Failure::invalid_input("nothing was chosen, so nothing was changed")
}

/// Runs a prompt. Ctrl-C ends the process only once the terminal is as it was.
pub(crate) fn prompting<T>(prompt: impl FnOnce() -> T) -> T {
    wensity_platform::programs::postpone_interrupts(|| {
        let answer = prompt();
        let _ = Term::stderr().show_cursor();
        answer
    })
}

impl Drop for Terminal {
    fn drop(&mut self) {
        self.end_step();
    }
}
