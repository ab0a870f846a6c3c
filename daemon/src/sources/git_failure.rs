//! What git's failure to read a registry means for the user.

use wensity_base::{Code, Error, suggest};
use wensity_git::{Failure, TreeFailure};

use crate::git::NEEDS_A_PERSON;

const REFUSED: [&str; 3] = ["Authentication failed", "returned error: 401", "returned error: 403"];
const NO_REPOSITORY: [&str; 3] =
    ["not found", "does not appear to be a git repository", "could not be found"];
const NO_COMMIT: [&str; 3] = ["not our ref", "couldn't find remote ref", "unadvertised object"];

pub(super) fn explain(failure: TreeFailure, origin: &str, reference: Option<&str>) -> Error {
    let failure = match failure {
        TreeFailure::NoSuchRef(names) => {
            return no_such_ref(origin, reference.unwrap_or_default(), &names);
        }
        TreeFailure::Git(failure) => failure,
    };
    let says = |phrases: &[&str]| matches!(&failure, Failure::Failed(stderr) if phrases.iter().any(|it| stderr.contains(it)));
    let credentials = match origin.starts_with("https://github.com/") {
        true => "for a private one, run `gh auth setup-git`, or set `GH_TOKEN`".to_owned(),
        false => format!(
            "for a private one, set up git's credentials until `git ls-remote {origin}` works"
        ),
    };
    if failure == Failure::NotInstalled {
        Error::new(
            Code::IncompatibleProject,
            format!("`{origin}` is a git repository, and {failure}"),
        )
        .hint("install git 2.30 or later")
    } else if says(&NO_COMMIT) {
        match reference {
            Some(commit) => {
                Error::new(Code::UnknownRegistry, format!("`{origin}` has no commit `{commit}`"))
                    .hint("check the hash, and that the commit has been pushed")
            }
            None => Error::new(
                Code::RegistryInvalid,
                format!("`{origin}` has no commit on its default branch"),
            )
            .hint("push one, or name a branch after a `#`"),
        }
    } else if says(&REFUSED) {
        Error::new(Code::AuthInvalid, format!("`{origin}` did not accept git's credentials"))
            .hint(format!("check the address; {credentials}"))
    } else if says(&NEEDS_A_PERSON) {
        let message =
            format!("`{origin}` does not exist, or wants credentials that git does not have");
        Error::new(Code::AuthRequired, message).hint(format!("check the address; {credentials}"))
    } else if says(&NO_REPOSITORY) {
        Error::new(Code::UnknownRegistry, format!("there is no git repository at `{origin}`"))
            .hint(format!("check the address; {credentials}"))
    } else {
        Error::new(Code::NetworkError, format!("could not read `{origin}`: {failure}"))
            .hint("check the network, git's proxy settings and the address")
    }
}

fn no_such_ref(origin: &str, reference: &str, names: &[String]) -> Error {
    let is_short_hash =
        reference.len() >= 7 && reference.bytes().all(|byte| byte.is_ascii_hexdigit());
    let hint = match is_short_hash {
        true => "a commit is named by all 40 characters of its hash".to_owned(),
        false => format!("`git ls-remote {origin}` lists them"),
    };
    Error::new(Code::UnknownRegistry, format!("`{origin}` has no branch or tag `{reference}`"))
        .hint(hint)
        .suggesting(suggest(reference, names.iter().map(String::as_str)))
}
