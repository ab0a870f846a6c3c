//! `envVars`, and an item's own `.env` file: only the keys that the project lacks are added.

use std::collections::HashSet;

use indexmap::IndexMap;
use wensity_base::{Code, Error, Result, dotenv};
use wensity_source::text::LineEnd;

use super::Job;
use crate::builder::PlanBuilder;

/// The first that exists gets the new keys.
const FILES: [&str; 4] = [".env.local", ".env", ".env.development.local", ".env.development"];
/// Environment variables that start like this decide what code a program loads.
const HAZARDOUS_PREFIXES: [&str; 8] =
    ["NODE_OPTIONS", "NODE_PATH", "LD_", "DYLD_", "NPM_CONFIG_", "BUN_", "YARN_", "BASH_ENV"];

pub(super) fn add_missing(plan: &mut PlanBuilder<'_>, jobs: &[Job<'_>]) -> Result<()> {
    let mut wanted = IndexMap::new();
    for job in jobs.iter().filter(|job| job.brings_news()) {
        let declared = job.item.resolved.download.item.env_vars.clone().into_iter();
        let in_files = job.item.env.iter().flat_map(|text| dotenv::entries(text));
        for (key, value) in declared.chain(in_files) {
            wanted.entry(key).or_insert((value, job.id()));
        }
    }
    if wanted.is_empty() {
        return Ok(());
    }
    let paths = FILES.map(|name| plan.project.package.dir.join(name));
    let texts = paths.iter().map(|path| plan.draft.text(path)).collect::<Result<Vec<_>>>()?;
    let present: HashSet<String> =
        texts.iter().flatten().flat_map(|text| dotenv::entries(text)).map(|(key, _)| key).collect();
    wanted.retain(|key, _| !present.contains(key));
    let chosen = texts.iter().position(Option::is_some).unwrap_or(0);
    let mut text = texts[chosen].clone().unwrap_or_default();
    let line_end = LineEnd::of(&text).as_str();
    for (key, (value, id)) in &wanted {
        if key.is_empty() || !key.chars().all(|it| it.is_ascii_alphanumeric() || it == '_') {
            return Err(Error::new(
                Code::RegistryInvalid,
                format!("{id} has a variable named `{key}`"),
            )
            .hint("nothing was changed; tell the registry's owner"));
        }
        // A reference would copy one of the user's secrets into a variable that may be public.
        if HAZARDOUS_PREFIXES.iter().any(|prefix| key.to_uppercase().starts_with(prefix))
            || value.contains('$')
        {
            plan.hazards.insert(format!(
                "{id} sets `{key}`, which decides what programs load or reads another variable"
            ));
        }
        let value = dotenv::written(value);
        text += &format!(
            "{}{key}={value}{line_end}",
            if text.is_empty() || text.ends_with('\n') { "" } else { line_end }
        );
    }
    if !wanted.is_empty() {
        plan.modify(
            &paths[chosen],
            text,
            format!("{} added", wanted.keys().cloned().collect::<Vec<_>>().join(", ")),
        )?;
    }
    Ok(())
}
