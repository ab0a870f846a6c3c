//! Why a package manager failed, and the command that gets past it. Nothing is forced or approved for the user.

use camino::Utf8Path;
use wensity_planner::Dependencies;
use wensity_project::{Draft, Installer, Location, Package};
use wensity_proto::v1::{Command, CommandOutcome};

use crate::call::{Call, blocking};

/// What npm, pnpm, Yarn, Bun and Deno say of a package or a version that does not exist.
const NOT_FOUND: [&str; 11] = [
    "Could not find npm package",
    "does not exist",
    "404 Not Found",
    "No matching version",
    "is not in the npm registry",
    "Not found",
    "Couldn't find any versions",
    "No candidates found",
    "No version matching",
    " - 404",
    "was not found",
];

pub(super) struct Diagnosis {
    /// `None` where only the manager's own output tells.
    pub reason: Option<String>,
    pub remedy: Vec<Command>,
    /// The packages arrived all the same, so the next command can run.
    pub has_installed: bool,
}

/// `remaining` starts with the command that failed.
pub(super) async fn of(
    call: &Call,
    location: &Location,
    planned: &Dependencies,
    remaining: &[Command],
    outcome: &CommandOutcome,
) -> Diagnosis {
    let (command, later) = remaining.split_first().expect("the failed command is the first");
    let planned_specs = || planned.packages.iter().chain(&planned.dev_packages);
    let is_spec = |word: &&String| {
        planned_specs().any(|spec| name_of(spec) == name_of(word.trim_start_matches("npm:")))
    };
    let specs: Vec<String> = command.argv.iter().skip(2).filter(is_spec).cloned().collect();
    let output = [outcome.output_tail.as_str(), &outcome.dry_run_tail].concat();
    let instead = |reason: String, argv: Vec<String>| {
        let own = (!argv.is_empty()).then(|| Command { argv, ..command.clone() });
        let remedy = own.into_iter().chain(later.iter().cloned()).collect();
        Diagnosis { reason: Some(reason), remedy, has_installed: false }
    };
    let manager = &planned.package_manager;
    if let Some(builds) = builds_if_declared(call, location, command, &specs).await {
        // Builds that an earlier install left waiting need not be why this one failed.
        if builds.is_empty()
            || (output.contains("ERR_PNPM_") && !output.contains("ERR_PNPM_IGNORED_BUILDS"))
        {
            let reason =
                format!("the packages are declared, but {manager} did not finish installing them");
            return instead(reason, vec![manager.clone(), "install".to_owned()]);
        }
        let names = builds.join("`, `");
        let reason = format!(
            "the packages are installed, but {manager} runs the build scripts of `{names}` only once you approve them"
        );
        let argv = [vec![manager.clone(), "approve-builds".to_owned()], builds].concat();
        let remedy = vec![Command { argv, ..command.clone() }];
        return Diagnosis { reason: Some(reason), remedy, has_installed: true };
    }
    if output.contains("ERESOLVE") {
        let conflict =
            peer_conflict(&output).unwrap_or("their peer dependencies conflict".to_owned());
        let reason = format!("npm installed no package, since {conflict}");
        // Each later command would meet the same conflict.
        let remedy = remaining.iter().map(ignoring_peers).collect();
        return Diagnosis { reason: Some(reason), remedy, has_installed: false };
    }
    let is_unknown = |spec: &&String| {
        let mut lines = output.lines().filter(|line| NOT_FOUND.iter().any(|it| line.contains(it)));
        lines.any(|line| mentions(line, name_of(spec.trim_start_matches("npm:"))))
    };
    if let Some(unknown) = specs.iter().find(is_unknown) {
        let others = command.argv.iter().filter(|word| *word != unknown && specs.len() > 1);
        let reason = format!("{manager} installed no package, since it cannot find `{unknown}`");
        return instead(reason, others.cloned().collect());
    }
    Diagnosis { reason: None, remedy: remaining.to_vec(), has_installed: false }
}

fn ignoring_peers(command: &Command) -> Command {
    let mut argv = command.argv.clone();
    // Expo hands on to npm what follows `--`.
    if argv[0] == "npx" && !argv.iter().any(|word| word == "--") {
        argv.push("--".to_owned());
    }
    argv.push("--legacy-peer-deps".to_owned());
    Command { argv, ..command.clone() }
}

/// The packages whose builds wait for approval, if the command has declared all of `specs` before it failed.
async fn builds_if_declared(
    call: &Call,
    location: &Location,
    command: &Command,
    specs: &[String],
) -> Option<Vec<String>> {
    let disk = call.disk();
    let location = location.clone();
    let folder = command.cwd.clone();
    let specs = specs.to_vec();
    let look = move || {
        let draft = Draft::new(&disk, &location);
        let package = Package::read(&draft, Utf8Path::new(&folder))?;
        let is_declared =
            |spec: &String| package.declared(name_of(spec.trim_start_matches("npm:"))).is_some();
        if specs.is_empty() || !specs.iter().all(is_declared) {
            return Ok(None);
        }
        let builds = Installer::detect(&draft, None)?.unapproved_builds(&draft);
        let names = builds.iter().map(|build| name_of(build).to_owned());
        Ok(Some(names.filter(|name| !name.starts_with(['-', '!'])).collect()))
    };
    blocking(look).await.ok()?
}

fn name_of(spec: &str) -> &str {
    spec.match_indices('@').find(|(at, _)| *at > 0).map_or(spec, |(at, _)| &spec[..at])
}

/// Whether `line` has the package `name` as a word, or at the end of a URL.
fn mentions(line: &str, name: &str) -> bool {
    let line = line.replace("%2f", "/").replace("%2F", "/");
    let is_in_name = |it: char| it.is_alphanumeric() || "-_.".contains(it);
    line.match_indices(name).any(|(at, _)| {
        !line[..at].ends_with(is_in_name) && !line[at + name.len()..].starts_with(is_in_name)
    })
}

/// From npm's `Found: react@18.3.1`, and the `peer react@"^19.1.0" from react-dom@19.1.0` that it could not resolve.
fn peer_conflict(output: &str) -> Option<String> {
    let found = output.split_once("Found: ")?.1.lines().next()?;
    let unresolved = output.split_once("Could not resolve dependency:")?.1.lines().nth(1)?;
    let (wanted, by) = unresolved.split_once(" from ")?;
    let wanted = wanted.split_once(" peer")?.1.split_once(' ')?.1.replace('"', "");
    Some(format!("`{}` wants `{wanted}` and the project has `{}`", by.trim(), found.trim()))
}
