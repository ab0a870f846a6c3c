//! What `adopt` found: a row for each file, and the counts.

use wensity_proto::v1::{AdoptedFile, AdoptedVersion, AdoptionTable};

use super::{DIM, GREEN, PLAIN, Page, YELLOW, counted};

pub(super) fn table(page: &mut Page, table: &AdoptionTable) {
    let paths = table.files.iter().map(|file| &file.path).chain(&table.unrecognised);
    let width = paths.map(|path| name_of(path).chars().count()).max().unwrap_or(0) + 3;
    for file in &table.files {
        page.text("  ").column(PLAIN, name_of(&file.path), width).text(origin(file));
        match (file.version(), file.edits as usize) {
            (AdoptedVersion::Unknown, _) => page.styled(YELLOW, ", of unknown version"),
            (_, 0) => page.text(", not edited"),
            (_, edits) => {
                page.styled(YELLOW, format!(", with {} of yours", counted(edits, "edit")))
            }
        }
        .end();
    }
    for path in &table.unrecognised {
        page.text("  ")
            .column(PLAIN, name_of(path), width)
            .styled(DIM, "yours; no registry has it")
            .end();
    }
}

/// `verb` opens the line.
pub(super) fn counts(page: &mut Page, verb: &str, AdoptionTable { files, .. }: &AdoptionTable) {
    let count = |accept: fn(&AdoptedFile) -> bool| files.iter().filter(|file| accept(file)).count();
    let unknown = count(|file| file.version() == AdoptedVersion::Unknown);
    let edited = count(|file| file.edits > 0);
    let behind = count(|file| file.behind);
    let all = [
        (files.len() - unknown - edited, "not edited"),
        (edited, "edited"),
        (unknown, "of unknown version"),
        (behind, "behind"),
    ];
    let parts: Vec<String> = all
        .iter()
        .filter(|(count, _)| *count > 0)
        .map(|(count, what)| format!("{count} {what}"))
        .collect();
    page.styled(GREEN.bold(), verb).text(format!(" {}: {}.", files.len(), parts.join(", ")));
    if behind > 0 {
        page.text(format!(
            " `wensity update` brings {} up to date.",
            if behind == 1 { "it" } else { "them" }
        ));
    }
    page.end();
}

fn origin(file: &AdoptedFile) -> String {
    let (registry, item) =
        file.item.strip_prefix('@').and_then(|id| id.split_once('/')).unwrap_or((&file.item, ""));
    let owner = match item.is_empty() || item == name_of(&file.path) {
        true => registry.to_owned(),
        false => format!("{registry}'s {item}"),
    };
    match file.version() {
        AdoptedVersion::Published => format!("{owner} of {}", file.version_name()),
        AdoptedVersion::Current => format!("{owner} of today"),
        AdoptedVersion::Given => format!("{owner} as at {}", file.version_name()),
        AdoptedVersion::Unknown | AdoptedVersion::Unspecified => owner,
    }
}

/// `button` for `ui/button.tsx` and for `ui/button/index.tsx`.
fn name_of(path: &str) -> &str {
    let stem = path.rsplit_once('.').map_or(path, |(stem, _)| stem);
    stem.trim_end_matches("/index").rsplit('/').next().unwrap_or(stem)
}
