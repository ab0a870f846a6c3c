//! `add` without a name: the default registry's components, to search and choose from.

use dialoguer::FuzzySelect;
use dialoguer::console::{Term, truncate_str};
use wensity_proto::v1::{Failure, InspectRequest, SearchHit, SearchRequest};

use crate::render::{counted, printable};
use crate::session::Session;
use crate::terminal::{cancelled, prompting};

const ROWS: usize = 12;
/// What the prompt puts before a row, and one column so that no row wraps.
const MARGIN: usize = 3;

/// The ids of the chosen items, at least one.
pub(crate) async fn pick(session: &Session, kind: Option<String>) -> Result<Vec<String>, Failure> {
    let registry = Some(session.call(InspectRequest {}).await?.default_registry);
    let kind = kind.or_else(|| Some("component".to_owned()));
    let request =
        SearchRequest { registry, kind, limit: Some(u32::MAX), ..SearchRequest::default() };
    let hits = session.call(request).await?.results;
    if hits.is_empty() {
        return Err(Failure::invalid_input("the default registry lists no such items")
            .hint("name the item to add"));
    }
    let mut chosen: Vec<&SearchHit> = Vec::new();
    loop {
        // After each choice the search is empty again, so one more Enter installs.
        let install = (!chosen.is_empty()).then(|| {
            let names: Vec<&str> = chosen.iter().map(|hit| hit.name.as_str()).collect();
            format!("Install {}: {}", counted(chosen.len(), "item"), names.join(", "))
        });
        let first_hit = usize::from(install.is_some());
        let rows =
            install.into_iter().chain(hits.iter().map(|hit| row(hit, chosen.contains(&hit))));
        let width = usize::from(Term::stderr().size().1).saturating_sub(MARGIN);
        let prompt = FuzzySelect::new()
            .with_prompt("Type to search, Enter to choose")
            .items(rows.map(|row| truncate_str(&printable(&row), width, "…").into_owned()))
            .highlight_matches(false)
            .max_length(ROWS)
            .report(false)
            .default(0);
        let position = prompting(|| prompt.interact_opt()).ok().flatten().ok_or_else(cancelled)?;
        let Some(hit) = position.checked_sub(first_hit).map(|position| &hits[position]) else {
            return Ok(chosen.into_iter().map(|hit| hit.id.clone()).collect());
        };
        if chosen.extract_if(.., |it| *it == hit).count() == 0 {
            chosen.push(hit);
        }
    }
}

fn row(hit: &SearchHit, is_chosen: bool) -> String {
    let mark = if is_chosen { "[x]" } else { "[ ]" };
    let installed = if hit.installed { "  (installed)" } else { "" };
    format!("{mark} {}{installed}", hit.name)
}
