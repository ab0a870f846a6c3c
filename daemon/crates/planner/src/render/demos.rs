//! A registry's demos, with the imports, icons and classes that they would have in this project.

use std::collections::HashMap;

use camino::Utf8PathBuf;
use wensity_base::Result;
use wensity_source::script::{self, Import, example};

use super::imports::{Resolver, Target};
use super::place::{self, Placed};
use crate::Sources;
use crate::snapshot::Snapshot;

pub(crate) struct FittedDemo {
    /// It keeps its types, whatever the project's language.
    pub text: String,
    /// By specifier, as `text` spells it. Any other import is a package's.
    pub files: HashMap<String, DemoFile>,
}

/// A file that a demo imports.
pub(crate) enum DemoFile {
    /// With the position of its item among the sources, if one of them has it.
    At(Utf8PathBuf, Option<usize>),
    /// The project's `cn`.
    Helper,
    /// With the names of the items that might have it.
    Missing(Vec<String>),
}

/// `demos` are of the first item of `sources`, and are for the app, wherever that item lands.
pub(crate) fn fit_demos(
    snapshot: &Snapshot<'_>,
    sources: &Sources,
    demos: &[&str],
) -> Result<Vec<FittedDemo>> {
    let (places, placed) = place::place_all(snapshot, &sources.items, None)?;
    let Some(first) = placed.first().filter(|file| file.item == 0) else { return Ok(Vec::new()) };
    let resolver = Resolver::new(snapshot, &sources.items, &placed);
    let app = &places[0].app;
    let path = app.project.source_root.join("example.tsx");
    let reader = Placed { path, package: app.clone(), ..*first };
    let settings = script::Settings { strip_types: false, ..app.transform_settings(sources) };
    let fit = |demo: &&str| {
        let mut files = HashMap::new();
        let mut rewrite = |import: &Import| {
            let target = resolver.resolve(&reader, import);
            let specifier = resolver.specifier(&reader, import, &target);
            let file = match target {
                Target::Planned(file) => Some(DemoFile::At(file.path.clone(), Some(file.item))),
                Target::Existing(path) => Some(DemoFile::At(path, None)),
                Target::Helper(_) => Some(DemoFile::Helper),
                Target::Missing { names, .. } => Some(DemoFile::Missing(names)),
                Target::Package(_) | Target::Other => None,
            };
            let spelled = specifier.clone().unwrap_or_else(|| import.specifier.clone());
            files.extend(file.map(|file| (spelled, file)));
            specifier
        };
        let demo = example::in_style(demo, app.project.style());
        let demo = match app.project.framework.is_next() {
            true => demo,
            false => example::without_next(&demo),
        };
        let text = script::transform("example.tsx", &demo, &settings, &mut rewrite).text;
        FittedDemo { text, files }
    };
    Ok(demos.iter().map(fit).collect())
}
