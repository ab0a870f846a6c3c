//! Chooses the example: the registry's where one runs in this project, else one derived from the source.

use std::collections::{HashMap, HashSet};

use wensity_base::Result;
use wensity_project::Package;
use wensity_source::props::{Module, Reader, derived_usage};
use wensity_source::script::{self, example};

use super::fitness::{Candidate, Judge};
use super::modules::{Modules, is_package};
use super::{Demos, DescribedFile, Description};
use crate::Sources;
use crate::render::{Rendered, fit_demos, import_line};

/// A longer example is mostly data or artwork, and teaches less than a derived one.
const MAX_EXAMPLE_BYTES: usize = 8000;
/// What each flaw counts for, in bytes of length.
const COST_OF_ITEM: usize = 300;
const COST_OF_PACKAGE: usize = 3000;
const COST_OF_PART: usize = 150;
const COST_OF_CONTENT: usize = 1500;
const COST_OF_SPECIAL_CASE: usize = 1000;
/// An example that is named after one of these shows an exception.
const SPECIAL_CASES: [&str; 6] = ["Disabled", "Invalid", "Error", "Loading", "Empty", "Rtl"];

/// Sets the usage if the registry has an example that runs.
pub(super) fn choose(
    modules: &Modules<'_>,
    sources: &Sources,
    rendered: &[Rendered<'_>],
    demos: &Demos,
    description: &mut Description,
) -> Result<()> {
    let item = &rendered[0].resolved.download.item;
    let own = item.example.or(item.meta.example.as_deref());
    let texts: Vec<&str> = own.into_iter().chain(demos.texts.iter().map(String::as_str)).collect();
    let components = description.files.iter().flat_map(|file| &file.components);
    let parts: HashSet<&str> = components.map(|it| it.component.name.as_str()).collect();
    let judge = Judge::new(modules, rendered, demos, &description.files);
    let mut chosen = None;
    for (position, demo) in fit_demos(modules.snapshot, sources, &texts)?.iter().enumerate() {
        let mut codes = example::compositions(&demo.text, &parts);
        // The item's own example may be a bare element, to which the plan has added its import.
        if codes.is_empty() && own.is_some() && position == 0 {
            codes.push(rendered[0].planned.usage.clone());
        }
        codes.retain(|code| code.len() <= MAX_EXAMPLE_BYTES);
        chosen = best(codes.into_iter().filter_map(|code| judge.fit(code, &demo.files)).collect());
        if chosen.is_some() {
            break;
        }
    }
    let Some(Candidate { code, items, packages, wanted, .. }) = chosen else { return Ok(()) };
    if wanted.is_empty() {
        description.usage = in_projects_language(&rendered[0], code);
        description.usage_items = items;
        description.usage_packages = packages;
    }
    description.wanted_items = wanted;
    Ok(())
}

/// The shortest that has the parts which most of them have. Authors put the plainest first, so that one has a lead.
fn best(candidates: Vec<Candidate>) -> Option<Candidate> {
    let mut counts: HashMap<String, usize> = HashMap::new();
    for part in candidates.iter().flat_map(|it| &it.parts) {
        *counts.entry(part.clone()).or_default() += 1;
    }
    let is_content = |part: &str| part.ends_with("Content");
    counts.retain(|part, count| *count * if is_content(part) { 4 } else { 2 } >= candidates.len());
    let cost = |(position, it): &(usize, Candidate)| {
        let name = it.code.rsplit("export ").next().and_then(|it| it.split('(').next());
        let is_special = name.is_some_and(|name| SPECIAL_CASES.iter().any(|it| name.contains(it)));
        let lacking = counts.keys().filter(|part| !it.parts.contains(*part));
        it.code.len() / if *position == 0 { 3 } else { 1 }
            + COST_OF_ITEM * (it.items.len() + it.wanted.len())
            + COST_OF_PACKAGE * it.packages.len()
            + lacking
                .map(|part| if is_content(part) { COST_OF_CONTENT } else { COST_OF_PART })
                .sum::<usize>()
            + COST_OF_SPECIAL_CASE * usize::from(is_special)
    };
    candidates.into_iter().enumerate().min_by_key(cost).map(|(_, candidate)| candidate)
}

fn in_projects_language(item: &Rendered<'_>, code: String) -> String {
    let settings = script::Settings { strip_types: item.app.strips_types(), ..Default::default() };
    script::transform("example.tsx", &code, &settings, &mut |_| None).text
}

/// Derives a usage where there is none yet, and adds the signatures of the packages' functions that it calls.
pub(super) fn complete(modules: &Modules<'_>, description: &mut Description) {
    let Some(DescribedFile { module: Some(module), components, import_path, .. }) =
        description.files.first()
    else {
        return;
    };
    // An example that needs another package is better than an import alone, and worse than one that runs as it is.
    if description.usage.is_empty() || !description.usage_packages.is_empty() {
        let derived =
            description.main.and_then(|main| derived_usage(module, components, main, import_path));
        let is_on_server =
            modules.snapshot.project.framework == wensity_project::Framework::NextApp;
        if derived.is_some() {
            description.usage_items.clear();
            description.usage_packages.clear();
        }
        description.usage = match derived {
            // A server component can neither pass a function nor call a hook.
            Some(code) if is_on_server && code.contains("=>") => {
                format!("\"use client\"\n\n{code}")
            }
            Some(code) => code,
            None if !description.usage.is_empty() => std::mem::take(&mut description.usage),
            None => {
                let main = description.main.map(|main| &components[main].component);
                import_line(module, main, import_path).unwrap_or_default()
            }
        };
    }
    let import = |importer: &Module, specifier: &str| modules.import(importer, specifier);
    let mut reader = Reader::new(&import);
    let imports = script::scan("example.tsx", &description.usage).unwrap_or_default().imports;
    for import in imports.iter().filter(|it| is_package(modules.snapshot, &it.specifier)) {
        let is_the_items = description.packages.contains(Package::name_in(&import.specifier));
        for name in import.names.iter().filter(|_| is_the_items) {
            let function = reader.imported_function(module, &import.specifier, name);
            description.usage_functions.extend(function.map(|it| (import.specifier.clone(), it)));
        }
    }
}
