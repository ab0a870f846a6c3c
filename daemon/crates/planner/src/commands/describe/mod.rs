//! `wensity info`: what a component takes and how it is used, as this project has it or would get it.

mod fitness;
mod modules;
mod usage;

use std::collections::BTreeSet;

use camino::{Utf8Path, Utf8PathBuf};
use wensity_base::Result;
use wensity_project::record::ItemRecord;
use wensity_project::{Family, Package};
use wensity_source::props::{Component, Described, Function, Module, Reader, main_component};
use wensity_source::script::{self, is_script};

use self::modules::{Modules, Offered, is_package};
use super::compare;
use crate::render::{Rendered, render};
use crate::snapshot::{LocalState, Snapshot};
use crate::{Context, Sources};

/// A block has a dozen files. The rest of a larger item is not worth the wait.
const MAX_FILES: usize = 200;

/// What an example can be made from.
#[derive(Default, Clone)]
#[non_exhaustive]
pub struct Demos {
    /// The code of the item's demos, the likeliest first.
    pub texts: Vec<String>,
    /// How many of the sources' items, from the end, only the demos import.
    pub extra_items: usize,
    /// The [`Description::wanted_items`] that could not be had.
    pub unavailable: BTreeSet<Vec<String>>,
}

#[derive(Default)]
#[non_exhaustive]
pub struct Description {
    /// The main file first.
    pub files: Vec<DescribedFile>,
    /// The position of the main component among the main file's.
    pub main: Option<usize>,
    pub usage: String,
    /// The ids of the items that the usage imports, which neither the project has nor this item brings.
    pub usage_items: Vec<String>,
    /// The same for packages.
    pub usage_packages: BTreeSet<String>,
    /// The functions that the usage takes from the item's packages, each with its specifier.
    pub usage_functions: Vec<(String, Function)>,
    /// For each file that the best example lacks, the names of the items that might have it. With those among the
    /// sources, or among the unavailable ones, another description has an example that is sure.
    pub wanted_items: Vec<Vec<String>>,
    /// The packages that the item's files import.
    pub packages: BTreeSet<String>,
    /// Those whose props are not listed, since they are not installed.
    pub absent_packages: BTreeSet<String>,
    /// `None` where the project does not have the item.
    pub state: Option<CopyState>,
    /// The registry has changed the item since it was installed.
    pub is_behind: bool,
    pub warnings: Vec<String>,
}

#[non_exhaustive]
pub struct DescribedFile {
    pub import_path: String,
    pub exports: Vec<String>,
    pub components: Vec<Described>,
    pub functions: Vec<Function>,
    path: Utf8PathBuf,
    module: Option<Module>,
}

/// What has become of the project's copy of an item.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum CopyState {
    Untracked,
    Clean,
    Edited,
    Missing,
    Conflicted,
}

/// Describes the first item of `sources`.
pub fn describe_item(
    context: &Context<'_>,
    sources: &Sources,
    demos: &Demos,
) -> Result<Description> {
    let snapshot = Snapshot::read(context)?;
    let rendered = render(&snapshot, sources, None)?;
    let item = &rendered[0];
    let modules = Modules::new(&snapshot, offered(&snapshot, &rendered)?);
    let scripts = item.scripts.iter().filter_map(|script| {
        let offered = modules.offered.iter().find(|it| it.name == script.path)?;
        Some((offered.path.clone(), script.import_path.clone()))
    });
    let scripts: Vec<(Utf8PathBuf, String)> = scripts.collect();
    let mut description = describe(&modules, item.resolved.name(), &scripts);
    let is_in_project =
        |path: &Utf8Path| modules.offered_at(path).is_some_and(|it| it.is_in_project);
    for file in &item.files {
        let path = snapshot.draft.absolute(&file.path);
        let own = is_in_project(&path).then(|| snapshot.current(&file.path)).transpose()?.flatten();
        description.packages.extend(packages_of(
            &snapshot,
            &path,
            own.as_ref().unwrap_or(&file.text),
        ));
    }
    if let Some(record) = snapshot.items().get(&item.id) {
        description.state = Some(state_of(&snapshot, record)?);
        description.is_behind = compare::is_behind(&snapshot, item, record)?;
    } else if scripts.first().is_some_and(|(path, _)| is_in_project(path)) {
        description.state = Some(CopyState::Untracked);
    }
    usage::choose(&modules, sources, &rendered, demos, &mut description)?;
    usage::complete(&modules, &mut description);
    Ok(description)
}

/// Describes the installed item `id` with no help from its registry. `None` if it is not installed.
pub fn describe_installed(context: &Context<'_>, id: &str) -> Result<Option<Description>> {
    let snapshot = Snapshot::read(context)?;
    let Some((id, record)) = snapshot.items().get_key_value(id) else { return Ok(None) };
    let mut paths: Vec<Utf8PathBuf> =
        record.files.keys().map(|it| snapshot.draft.absolute(it)).collect();
    paths.retain(|path| is_script(path.as_str()));
    paths.sort_by_key(|path| path.file_stem() != Some(id.name()));
    let state = Some(state_of(&snapshot, record)?);
    Ok(Some(Description { state, ..describe_files(&snapshot, id.name(), &paths) }))
}

/// Describes a file of the project that no item has.
pub fn describe_file(context: &Context<'_>, name: &str, path: &Utf8Path) -> Result<Description> {
    let description = describe_files(&Snapshot::read(context)?, name, &[path.to_owned()]);
    Ok(Description { state: Some(CopyState::Untracked), ..description })
}

fn describe_files(snapshot: &Snapshot<'_>, name: &str, paths: &[Utf8PathBuf]) -> Description {
    let Snapshot { project, draft, .. } = snapshot;
    let layout = project.layout(draft, Family::of(Some(project.default_registry())));
    let reader = project.source_root.join("example.tsx");
    let scripts =
        paths.iter().map(|path| (path.clone(), project.specifier(&layout, &reader, path)));
    let modules = Modules::new(snapshot, Vec::new());
    let mut description = describe(&modules, name, &Vec::from_iter(scripts));
    for module in description.files.iter().filter_map(|file| file.module.as_ref()) {
        description.packages.extend(packages_of(snapshot, module.path().as_ref(), module.source()));
    }
    usage::complete(&modules, &mut description);
    description
}

/// `scripts` are the paths of an item's files with their import paths, the main one first.
fn describe(modules: &Modules<'_>, name: &str, scripts: &[(Utf8PathBuf, String)]) -> Description {
    let import = |importer: &Module, specifier: &str| modules.import(importer, specifier);
    let mut reader = Reader::new(&import);
    let mut description = Description::default();
    for (path, import_path) in scripts.iter().take(MAX_FILES) {
        let offered = modules.offered_at(path);
        let module = modules.at(path).and_then(|module| {
            let shown = match offered.filter(|it| !it.is_in_project) {
                Some(offered) => offered.name.to_owned(),
                None => modules.snapshot.draft.shown(path),
            };
            let warning =
                |error| format!("`{shown}` does not parse ({error}), so its props are unknown");
            module.map_err(|error| description.warnings.push(warning(error))).ok()
        });
        let mut exports: Vec<String> =
            module.iter().flat_map(Module::export_names).map(str::to_owned).collect();
        exports.dedup();
        let mut components: Vec<Described> =
            module.iter().flat_map(|it| reader.components(it)).collect();
        let lost_types =
            offered.filter(|it| it.is_in_project && !it.is_only_untyped && is_untyped(it));
        if let Some(Ok(typed)) = lost_types.map(Offered::module) {
            borrow_types(&mut components, reader.components(&typed));
        }
        let functions = module.iter().flat_map(|it| reader.functions(it)).collect();
        let path = path.clone();
        let import_path = import_path.clone();
        description.files.push(DescribedFile {
            import_path,
            exports,
            components,
            functions,
            path,
            module,
        });
    }
    let main = description.files.first().into_iter().flat_map(|file| &file.components);
    let main: Vec<Component> = main.map(|it| it.component.clone()).collect();
    description.main = main_component(&main, name);
    description.absent_packages = modules.absent_packages.take();
    description
}

/// Whether the project's language has taken the file's types away.
fn is_untyped(offered: &Offered<'_>) -> bool {
    let is_typescript = |path: &str| path.ends_with(".ts") || path.ends_with(".tsx");
    is_typescript(offered.name) && !is_typescript(offered.path.as_str())
}

/// An edited JavaScript file shows only the names that it takes apart. The registry's version has the rest.
fn borrow_types(edited: &mut [Described], typed: Vec<Described>) {
    for mut typed in typed {
        let Some(own) = edited.iter_mut().find(|it| it.component.name == typed.component.name)
        else {
            continue;
        };
        for prop in std::mem::take(&mut own.component.props) {
            match typed.component.props.iter_mut().find(|it| it.name == prop.name) {
                Some(known) => {
                    known.default_value = prop.default_value.or(known.default_value.take())
                }
                None if ["className", "children"].contains(&prop.name.as_str()) => {}
                None => typed.component.props.push(prop),
            }
        }
        *own = typed;
    }
}

fn offered<'a>(snapshot: &Snapshot<'_>, items: &[Rendered<'a>]) -> Result<Vec<Offered<'a>>> {
    let mut all = Vec::new();
    for (item, script) in
        items.iter().flat_map(|it| it.scripts.iter().map(move |script| (it, script)))
    {
        let file = item.files.iter().find(|file| file.source == script.path);
        let path = file.map(|file| snapshot.draft.absolute(&file.path));
        let mut offered = Offered {
            path: path.unwrap_or_else(|| item.app.layout.utils.path.clone()),
            name: script.path,
            source: script.source,
            is_in_project: false,
            is_only_untyped: false,
        };
        let recorded =
            file.and_then(|file| snapshot.items().get(&item.id)?.files.get_key_value(&file.path));
        let is_anothers = file.is_some_and(|file| {
            recorded.is_none()
                && snapshot.items().values().any(|it| it.files.contains_key(&file.path))
        });
        offered.is_in_project = snapshot.draft.is_file(&offered.path) && !is_anothers;
        if let (Some((path, record)), true) = (recorded, is_untyped(&offered)) {
            offered.is_only_untyped = !snapshot.local_state(path, record.base)?.may_hold_edits();
        }
        all.push(offered);
    }
    Ok(all)
}

fn packages_of(snapshot: &Snapshot<'_>, path: &Utf8Path, text: &str) -> Vec<String> {
    let module = is_script(path.as_str()).then(|| script::scan(path.as_str(), text).ok()).flatten();
    let imports = module.iter().flat_map(|module| &module.imports);
    let packages = imports.filter(|it| is_package(snapshot, &it.specifier));
    let names = packages.map(|import| Package::name_in(&import.specifier));
    names.filter(|name| !["react", "react-dom"].contains(name)).map(str::to_owned).collect()
}

fn state_of(snapshot: &Snapshot<'_>, record: &ItemRecord) -> Result<CopyState> {
    let mut worst = CopyState::Clean;
    for (path, file) in &record.files {
        worst = worst.max(match snapshot.local_state(path, file.base)? {
            LocalState::Pristine | LocalState::Reformatted => CopyState::Clean,
            LocalState::Edited | LocalState::BaseLost | LocalState::NotText => CopyState::Edited,
            LocalState::Missing => CopyState::Missing,
            LocalState::WithMarkers => CopyState::Conflicted,
        });
    }
    Ok(worst)
}
