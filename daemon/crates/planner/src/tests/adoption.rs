//! Which version a file is adopted at, and what the next update then brings.

use std::collections::HashMap;

use serde_json::Value;
use wensity_base::RelPath;

use super::{App, item, sources};
use crate::{Adoption, Evidence, PublishedFile, Version, adopt_with};

const FILE: &str = "src/ui/info-chip.tsx";

fn source(tone: &str, size: &str, role: &str) -> String {
    format!(
        "const tone = \"{tone}\"\n\nconst size = \"{size}\"\n\nexport function InfoChip() {{\n  return <b role=\"{role}\" title={{tone + size}} />\n}}\n"
    )
}

fn today() -> Value {
    item("info-chip", &source("plain", "large", "status"))
}

fn history() -> Evidence {
    let versions = [
        ("2023-04-01", source("plain", "small", "note")),
        ("2024-06-01", source("plain", "small", "status")),
        ("2025-02-01", source("plain", "large", "status")),
    ];
    let versions = versions.map(|(date, text)| PublishedFile::new(date.to_owned(), text.into()));
    let files = HashMap::from([("info-chip".to_owned(), versions.to_vec())]);
    Evidence { published: HashMap::from([("@acme".to_owned(), files)]), ..<_>::default() }
}

fn app_with(path: &str, text: &str) -> App {
    let mut app = App::new();
    app.write(path, text);
    app
}

/// Each adopted file's version and number of edits.
fn adopt(app: &mut App, evidence: &Evidence) -> Vec<(Version, usize)> {
    let adopting = |context: &crate::Context<'_>| {
        adopt_with(context, &sources(&today()), Adoption::Guessed, evidence)
    };
    let (plan, report) = app.ask(adopting).unwrap();
    app.run(|_| Ok(plan));
    report.adopted.into_iter().map(|file| (file.version, file.edits)).collect()
}

fn published(date: &str) -> Version {
    Version::Published(date.to_owned())
}

#[test]
fn the_closest_published_version_is_the_base() {
    let mut app = app_with(FILE, &source("mine", "small", "note"));
    assert_eq!(adopt(&mut app, &history()), [(published("2023-04-01"), 1)]);
    app.update(&today());
    assert_eq!(app.read(FILE).unwrap(), source("mine", "large", "status"));
}

#[test]
fn a_formatter_is_no_edit() {
    let formatted = source("plain", "small", "note").replace('"', "'").replace('\n', "\r\n");
    assert_eq!(adopt(&mut app_with(FILE, &formatted), &history()), [(published("2023-04-01"), 0)]);
}

#[test]
fn a_published_version_in_the_users_history_settles_it() {
    // Their edit happens to be what an older version said.
    let mut app = app_with(FILE, &source("mine", "small", "note"));
    let mut evidence = history();
    let revisions = vec![source("plain", "small", "status").into()];
    evidence.revisions.insert(RelPath::new(FILE).unwrap(), revisions);
    assert_eq!(adopt(&mut app, &evidence)[0].0, published("2024-06-01"));
    app.update(&today());
    assert_eq!(app.read(FILE).unwrap(), source("mine", "large", "note"));
}

#[test]
fn a_first_commit_that_holds_edits_is_not_the_base() {
    let edited = source("mine", "small", "note");
    let mut app = app_with(FILE, &edited);
    let mut evidence = history();
    evidence.revisions.insert(RelPath::new(FILE).unwrap(), vec![edited.into()]);
    adopt(&mut app, &evidence);
    app.update(&today());
    assert_eq!(app.read(FILE).unwrap(), source("mine", "large", "status"));
}

#[test]
fn a_ref_that_the_user_names_is_the_base() {
    let mut app = app_with(FILE, &source("mine", "small", "note"));
    let texts = [(RelPath::new(FILE).unwrap(), source("plain", "small", "note").into())];
    let evidence = Evidence { given_base: Some(("v1".to_owned(), texts.into())), ..<_>::default() };
    assert_eq!(adopt(&mut app, &evidence), [(Version::Given("v1".to_owned()), 1)]);
    app.update(&today());
    assert_eq!(app.read(FILE).unwrap(), source("mine", "large", "status"));
}

#[test]
fn an_unknown_version_loses_nothing_and_can_be_found_later() {
    let edited = source("mine", "small", "note");
    let mut app = app_with(FILE, &edited);
    assert_eq!(adopt(&mut app, &Evidence::default()), [(Version::Unknown, 0)]);
    app.update(&today());
    assert_eq!(app.read(FILE).unwrap(), edited);
    assert_eq!(adopt(&mut app, &history()), [(published("2023-04-01"), 1)]);
    app.update(&today());
    assert_eq!(app.read(FILE).unwrap(), source("mine", "large", "status"));
}

#[test]
fn a_renamed_file_is_adopted_and_updated_where_it_is() {
    for path in ["src/ui/InfoChip.tsx", "src/ui/info-chip/index.tsx"] {
        let mut app = app_with(path, &source("mine", "small", "note"));
        assert_eq!(adopt(&mut app, &history()), [(published("2023-04-01"), 1)], "{path}");
        app.update(&today());
        assert_eq!(app.read(path).unwrap(), source("mine", "large", "status"));
        assert_eq!(app.read(FILE), None);
    }
}

#[test]
fn a_file_that_only_shares_a_name_is_not_claimed() {
    let own = "import { useStock } from './stock'\nexport default function Inventory({ sku }) {\n  const { left, price } = useStock(sku)\n  return left ? <p>{left} at {price}</p> : null\n}\n";
    assert_eq!(adopt(&mut app_with(FILE, own), &history()), []);
}
