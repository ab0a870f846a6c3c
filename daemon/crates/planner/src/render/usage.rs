//! How to import an item in this project, and an example of using it.

use std::collections::{BTreeSet, HashSet};

use wensity_base::Result;
use wensity_registry::ItemType;
use wensity_source::props::{Component, Module, Reader, derived_usage, document, main_component};
use wensity_source::script::{self, Import};

use super::imports::{Resolver, Target};
use super::place::{Placed, Purpose};
use super::{Rendered, render};
use crate::snapshot::Snapshot;
use crate::{Context, Sources};

/// How to use an item in this project.
pub struct Usage<'a> {
    pub example: String,
    /// The main one first.
    pub scripts: Vec<Script<'a>>,
    pub lacking: Lacking,
}

/// What the example imports, and neither the install brings nor the project has.
#[derive(Default)]
pub struct Lacking {
    /// For each file, the names of the items that might have it.
    pub items: Vec<Vec<String>>,
    pub packages: BTreeSet<String>,
}

/// A script as the registry has it.
pub struct Script<'a> {
    pub path: &'a str,
    pub source: &'a str,
    pub import_path: String,
}

/// How to use the first item of `sources`, as an install would report it.
pub fn describe<'a>(context: &Context<'_>, sources: &'a Sources) -> Result<Usage<'a>> {
    let item = render(&Snapshot::read(context)?, sources, None)?.swap_remove(0);
    Ok(Usage { example: item.planned.usage, scripts: item.scripts, lacking: item.example_lacks })
}

/// Gives each item its import path and the registry's example, and returns the items that have no example.
pub(super) fn fill_in<'a>(
    resolver: &Resolver<'_>,
    sources: &Sources,
    placed: &[Placed<'a>],
    rendered: &mut [Rendered<'a>],
) -> Vec<MainFile<'a>> {
    let mut without_example = Vec::new();
    for files in placed.chunk_by(|one, other| one.item == other.item) {
        let item = &mut rendered[files[0].item];
        let Some(main) = main_file(files, item.resolved.name()) else { continue };
        // An example is for the app, wherever the item itself lands.
        let package = &item.app;
        let reader = Placed {
            path: package.project.source_root.join("example.tsx"),
            package: package.clone(),
            ..*main
        };
        let others = files.iter().filter(|file| {
            !std::ptr::eq(*file, main)
                && file.purpose == Purpose::Source
                && script::is_script(file.path.as_str())
        });
        let script = |file: &Placed<'a>| Script {
            path: &file.file.path,
            source: file.content,
            import_path: package.project.specifier(&package.layout, &reader.path, &file.path),
        };
        item.scripts = [main].into_iter().chain(others).map(script).collect();
        let import_path = &item.scripts[0].import_path;
        let mut lacking = Lacking::default();
        let mut rewrite = |import: &Import| {
            let target = resolver.resolve(&reader, import);
            match &target {
                Target::Missing { names, .. } => lacking.items.push(names.clone()),
                Target::Package(name) if package.project.package.declared(name).is_none() => {
                    lacking.packages.insert(name.clone());
                }
                _ => {}
            }
            resolver.specifier(&reader, import, &target)
        };
        let own = &item.resolved.download.item;
        let example = own
            .example
            .or(own.meta.example.as_deref())
            .or(sources.examples.get(&item.resolved.id).map(String::as_str));
        let settings = package.transform_settings(sources);
        let example = example
            .map(|text| script::transform("example.tsx", text, &settings, &mut rewrite).text);
        match example.and_then(|text| importing(text, main, import_path)) {
            Some(example) => {
                item.example_lacks = lacking;
                item.planned.usage = example;
            }
            None => without_example.push(MainFile {
                item: main.item,
                item_name: item.resolved.name(),
                script: script(main),
            }),
        }
        item.planned.import_path.clone_from(import_path);
    }
    without_example
}

/// `example` if it imports the item from `import_path`, or is a bare snippet that can be made to.
fn importing(example: String, main: &Placed<'_>, import_path: &str) -> Option<String> {
    if example.contains(import_path) {
        return Some(example);
    }
    let module = Module::read(&main.file.path, main.content).ok()?;
    let words: HashSet<&str> =
        example.split(|it: char| !it.is_alphanumeric() && it != '_').collect();
    let used = document(std::slice::from_ref(&module), 0)
        .into_iter()
        .filter(|it| words.contains(it.name.as_str()));
    let (default, named): (Vec<_>, Vec<_>) =
        used.partition(|component| component.is_default_export);
    let named: Vec<String> = named.into_iter().map(|component| component.name).collect();
    let named = (!named.is_empty()).then(|| format!("{{ {} }}", named.join(", ")));
    let bindings: Vec<String> =
        default.into_iter().take(1).map(|it| it.name).chain(named).collect();
    let specifier = serde_json::Value::from(import_path);
    (!bindings.is_empty() && !words.contains("import"))
        .then(|| format!("import {} from {specifier}\n\n{example}", bindings.join(", ")))
}

/// The script that is named like the item, else its first component, else any script.
fn main_file<'a, 'b>(files: &'b [Placed<'a>], name: &str) -> Option<&'b Placed<'a>> {
    let scripts = files
        .iter()
        .rev()
        .filter(|file| file.purpose != Purpose::Env && script::is_script(file.path.as_str()));
    scripts.max_by_key(|file| {
        let is_named = file.path.file_stem() == Some(name)
            || (file.path.file_stem() == Some("index")
                && file.path.parent().is_some_and(|folder| folder.ends_with(name)));
        (
            is_named,
            file.purpose == Purpose::Source,
            file.file.item_type() != ItemType::Page,
            file.path.as_str().ends_with('x'),
        )
    })
}

/// The script from which an item's usage is derived.
pub(super) struct MainFile<'a> {
    /// The position of its item.
    pub item: usize,
    item_name: &'a str,
    script: Script<'a>,
}

impl MainFile<'_> {
    /// A plan opens no package, so it has an example only of what the file alone shows to be right.
    pub(super) fn derive_usage(&self) -> Option<String> {
        let Script { path, source, import_path } = &self.script;
        let module = Module::read(path, source).ok()?;
        let described = Reader::new(&|_, _| None).components(&module);
        let components: Vec<Component> = described.iter().map(|it| it.component.clone()).collect();
        let main = main_component(&components, self.item_name);
        main.and_then(|main| derived_usage(&module, &described, main, import_path))
            .or_else(|| import_line(&module, main.map(|main| &components[main]), import_path))
    }
}

/// What stands for a usage where no example is sure to run: the import of `main`, or else of the likeliest export.
pub(crate) fn import_line(
    module: &Module,
    main: Option<&Component>,
    import_path: &str,
) -> Option<String> {
    let file = import_path.rsplit('/').next().unwrap_or_default().replace(['-', '_'], "");
    let named = module.export_names().find(|export| export.eq_ignore_ascii_case(&file));
    let binding = match main {
        Some(main) if main.is_default_export => main.name.clone(),
        Some(main) => format!("{{ {} }}", main.name),
        None => format!("{{ {} }}", named.or(module.export_names().next())?),
    };
    Some(format!("import {binding} from {}\n", serde_json::Value::from(import_path)))
}
