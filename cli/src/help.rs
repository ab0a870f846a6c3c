//! `--help`, with the commands grouped by job and an example of each.

use std::fmt::Write;

use clap::{Command, CommandFactory};

use crate::args::Cli;
use crate::render::{BOLD, DIM};

/// Each example starts with its command's name.
const GROUPS: [(&str, &[&str]); 9] = [
    ("Every day", &["add button dialog", "status", "update", "diff button", "check", "undo"]),
    ("Start a project", &["init --template vite --preset nova --name my-app", "adopt --dry-run"]),
    (
        "Find components",
        &["search \"pick a date\"", "list @shadcn", "info dialog", "view dialog", "conventions"],
    ),
    (
        "Change the look",
        &["migrate style base-nova", "apply --preset vega --only theme,font", "theme check"],
    ),
    (
        "Look after installed components",
        &[
            "outdated --check",
            "resolve --ours",
            "remove carousel",
            "mv button src/ui/Button.tsx",
            "restore src/components/ui/card.tsx",
            "log",
        ],
    ),
    ("Share components", &["registry init src/components", "build --output public/r"]),
    ("Private registries", &["login", "logout", "whoami", "trust @acme"]),
    (
        "Coding agents",
        &[
            "setup --agent claude-code",
            "mcp",
            "hub start",
            "register --project my-app",
            "unregister --project my-app",
            "stats",
        ],
    ),
    (
        "This computer",
        &["doctor", "inspect", "recover --rollback", "daemon status", "completions zsh"],
    ),
];

/// The command line with its help filled in. Only a run that shows help pays for that.
pub(crate) fn command() -> Command {
    let mut command = Cli::command();
    let heading = BOLD.underline();
    let mut listing = String::new();
    for (position, (title, examples)) in GROUPS.into_iter().enumerate() {
        let _ = writeln!(listing, "{heading}{title}:{heading:#}");
        for example in examples {
            let name = example.split(' ').next().unwrap_or(example);
            let about = command
                .find_subcommand(name)
                .and_then(Command::get_about)
                .cloned()
                .unwrap_or_default();
            let _ = writeln!(listing, "  {BOLD}{name:<13}{BOLD:#}{about}");
            if position == 0 || *example == examples[0] {
                let _ = writeln!(listing, "  {:13}{DIM}$ wensity {example}{DIM:#}", "");
            }
            let after = format!("{heading}Example:{heading:#}\n  wensity {example}");
            command = command.mut_subcommand(name, |it| it.after_help(after));
        }
        listing.push('\n');
    }
    command.help_template(format!(
        "{{about}}\n\n{{usage-heading}} {{usage}}\n\n{listing}{heading}Global options:{heading:#}\n{{options}}\n"
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_command_is_in_one_group_with_an_example_that_parses() {
        let mut grouped = Vec::new();
        for example in GROUPS.iter().flat_map(|(_, examples)| *examples) {
            let words =
                example.split('"').enumerate().flat_map(|(position, part)| match position % 2 {
                    0 => part.split_whitespace().collect(),
                    _ => vec![part],
                });
            let parsed = Cli::command().try_get_matches_from(["wensity"].into_iter().chain(words));
            grouped.push(parsed.unwrap().subcommand_name().unwrap().to_owned());
        }
        let command = Cli::command();
        let mut shown: Vec<&str> = command
            .get_subcommands()
            .filter(|it| !it.is_hide_set())
            .map(Command::get_name)
            .collect();
        grouped.sort();
        shown.sort_unstable();
        assert_eq!(grouped, shown);
    }
}
