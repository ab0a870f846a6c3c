//! `registry init`: an item for each component in a folder that the registry does not list yet.

use std::collections::{BTreeMap, BTreeSet};

use camino::{Utf8Path, Utf8PathBuf};
use foldhash::HashSet;
use heck::{ToKebabCase, ToTitleCase};
use serde_json::{Map, Value, json};
use wensity_base::{Code, Error, Result, limits, paths};
use wensity_project::Project;
use wensity_registry::{is_item_name, namespace_for};
use wensity_source::script::is_script;
use wensity_source::{json, props};

use crate::manifest::Manifest;
use crate::packages::{AuthorPackage, Packages};
use crate::placement::{HELPER, ItemFile, last_part, stem};
use crate::schema::REGISTRY_SCHEMA;
use crate::{Folder, MANIFEST, Severity};

const SEARCH_DEPTH: usize = 8;
/// A file with one of these among the dotted parts of its name, or a folder of such a name, is not for other apps.
const NOT_SHIPPED: [&str; 9] =
    ["test", "spec", "stories", "story", "cy", "d", "__tests__", "__mocks__", "__fixtures__"];
const MAX_DESCRIPTION_CHARS: usize = 300;
/// shadcn asks for a homepage. This one is reserved for examples.
const NO_HOMEPAGE: &str = "https://example.com";

/// What a new registry is called. `package.json` gives what is `None`.
#[derive(Debug, Clone, Default)]
pub struct Identity {
    pub name: Option<String>,
    pub homepage: Option<String>,
}

#[non_exhaustive]
pub struct Discovered {
    /// Of `registry.json`. What the file had before keeps its bytes.
    pub text: String,
    /// Of the new items.
    pub names: Vec<String>,
    pub warnings: Vec<String>,
}

/// `sources` is the folder of components; `None` means the project's own.
pub fn discover(
    folder: &Folder<'_>,
    sources: Option<&Utf8Path>,
    identity: &Identity,
) -> Result<Discovered> {
    let path = folder.root.join(MANIFEST);
    let existing = folder.draft.text(&path)?;
    let manifest =
        if existing.is_some() { existing_manifest(folder)? } else { Manifest::default() };
    let package = Packages::new(folder, &[]).of(&path)?;
    let own = [&*package.layout.components.path, &package.layout.ui.path];
    let folders = if sources.is_some() { sources.as_slice() } else { &own };
    let listed: HashSet<&str> = manifest
        .items
        .iter()
        .flat_map(|it| &it.files)
        .map(|(_, file)| file.path.as_str())
        .collect();
    let mut groups = components(folder, &package, folders)?;
    if groups.is_empty() {
        let shown = Some(folder.draft.shown(folders[0])).filter(|it| !it.is_empty());
        return Err(Error::new(
            Code::InvalidInput,
            format!("there is no component in `{}`", shown.as_deref().unwrap_or(".")),
        )
        .hint("name the folder that has them, as in `wensity registry init src/components`"));
    }
    groups.retain(|files| !listed.contains(files[0].path.as_str()));
    let mut taken: HashSet<String> =
        manifest.items.iter().map(|item| item.name.to_lowercase()).collect();
    taken.insert("registry".to_owned());
    let mut warnings = Vec::new();
    let mut names = Vec::new();
    let mut items = Vec::new();
    for files in groups {
        let name = free_name(&files[0].path, &mut taken);
        items.push(item(folder, &name, &files));
        names.push(name);
    }
    let text = match existing {
        Some(text) => json::append(MANIFEST, &text, "items", &items)?,
        None => {
            let name = identity.name.clone().unwrap_or_else(|| usual_name(&package.project));
            let homepage = identity.homepage.clone().or_else(|| usual_homepage(&package.project));
            warnings.extend(homepage.is_none().then(|| {
                format!(
                    "`homepage` in `{MANIFEST}` is a placeholder; put the registry's address there"
                )
            }));
            let homepage = homepage.as_deref().unwrap_or(NO_HOMEPAGE);
            format!(
                "{:#}\n",
                json!({ "$schema": REGISTRY_SCHEMA, "name": name, "homepage": homepage, "items": items })
            )
        }
    };
    Ok(Discovered { text, names, warnings })
}

fn existing_manifest(folder: &Folder<'_>) -> Result<Manifest> {
    let mut faults = Vec::new();
    let manifest = Manifest::read(folder, MANIFEST, &mut faults)?;
    match faults.iter().find(|fault| fault.severity == Severity::Registry) {
        Some(fault) => Err(Error::new(
            Code::RegistryInvalid,
            format!("`{}:{}`: {}", fault.file, fault.line, fault.message),
        )
        .hint(&fault.hint)),
        None => Ok(manifest),
    }
}

/// The files of each component, its main one first. A component is a script, or a folder with an `index` or with a
/// script of the folder's name.
fn components(
    folder: &Folder<'_>,
    package: &AuthorPackage,
    folders: &[&Utf8Path],
) -> Result<Vec<Vec<ItemFile>>> {
    let found = folders.iter().flat_map(|it| folder.draft.walk(it, SEARCH_DEPTH));
    let is_shipped = |file: &Utf8PathBuf| {
        let Ok(path) = folder.path_of(file) else { return false };
        let is_set_apart =
            path.split('/').any(|part| part.starts_with("__") && NOT_SHIPPED.contains(&part))
                || last_part(&path).split('.').skip(1).any(|part| NOT_SHIPPED.contains(&part));
        is_script(&path)
            && !is_set_apart
            && folder.admit(&path).is_ok()
            && stem(&package.place_of(file)) != HELPER
    };
    let scripts: BTreeSet<Utf8PathBuf> = found.filter(is_shipped).collect();
    limits::REGISTRY_FILES.check(scripts.len(), "this folder")?;
    let is_collection = |dir: &Utf8Path| {
        folders.contains(&dir) || dir.ends_with("ui") || dir.ends_with("components")
    };
    let is_index = |file: &Utf8Path| file.file_stem() == Some("index");
    let mut mains: BTreeMap<&Utf8Path, &Utf8PathBuf> = BTreeMap::new();
    for (file, dir) in scripts.iter().filter_map(|file| Some((file, file.parent()?))) {
        if !is_collection(dir)
            && (is_index(file) || (file.file_stem() == dir.file_name() && !mains.contains_key(dir)))
        {
            mains.insert(dir, file);
        }
    }
    let mut groups: BTreeMap<&Utf8PathBuf, Vec<ItemFile>> = BTreeMap::new();
    for file in &scripts {
        let above = file.ancestors().skip(1).take_while(|dir| !folders.contains(dir));
        let main = above.filter_map(|dir| mains.get(dir)).last().copied();
        // What only gathers a folder's exports would make every item need all the others.
        if main.is_none() && is_index(file) {
            continue;
        }
        let path = folder.path_of(file).unwrap_or_default();
        let group = groups.entry(main.unwrap_or(file)).or_default();
        let position = if main.is_none_or(|main| main == file) { 0 } else { group.len() };
        group.insert(position, ItemFile::landing_at(&path, &place_of(package, folders, file)));
    }
    // `ui/button` should be the one that is called `button`.
    let mut groups = Vec::from_iter(groups.into_values());
    groups.sort_by_key(|files| files[0].kind != crate::placement::UI);
    Ok(groups)
}

/// Components from a folder of the author's own naming land among the app's components.
fn place_of(package: &AuthorPackage, folders: &[&Utf8Path], file: &Utf8Path) -> String {
    let place = package.place_of(file);
    if ["components/", "hooks/", "lib/"].iter().any(|folder| place.starts_with(folder)) {
        return place;
    }
    let Some(top) = folders.iter().find(|folder| file.starts_with(folder)) else { return place };
    let below = file.strip_prefix(top).unwrap_or(file);
    let named = Utf8Path::new(top.file_name().unwrap_or_default()).join(below);
    let usual =
        [("ui", "components/ui"), ("components", "components"), ("hooks", "hooks"), ("lib", "lib")];
    let known = usual.into_iter().find_map(|(name, place)| {
        Some(format!(
            "{place}/{}",
            paths::below(name.into(), &named).or(paths::below(name.into(), below))?
        ))
    });
    known.unwrap_or_else(|| format!("components/{}", paths::text(below)))
}

/// The file's name, with as many of its folders as it takes to tell it from the others.
fn free_name(path: &str, taken: &mut HashSet<String>) -> String {
    let parts: Vec<&str> = stem(path).split('/').collect();
    let names = (0..parts.len()).rev().map(|start| parts[start..].join("-").to_kebab_case());
    let numbered = (2..).map(|number| format!("item-{number}"));
    names
        .chain(numbered)
        .find(|name| is_item_name(name) && taken.insert(name.clone()))
        .unwrap_or_default()
}

fn item(folder: &Folder<'_>, name: &str, files: &[ItemFile]) -> Value {
    let mut item = Map::new();
    item.insert("name".to_owned(), name.into());
    item.insert("type".to_owned(), files[0].kind.as_str().into());
    item.insert("title".to_owned(), name.to_title_case().into());
    item.extend(
        description(folder, name, files).map(|text| ("description".to_owned(), text.into())),
    );
    item.insert("files".to_owned(), files.iter().map(|file| file.json(None)).collect());
    item.into()
}

/// The first sentence of the doc comment on the export that is named like the item, or else on the first export.
fn description(folder: &Folder<'_>, name: &str, files: &[ItemFile]) -> Option<String> {
    let read =
        |file: &ItemFile| props::Module::read(&file.path, &folder.text(&file.path).ok()?).ok();
    let modules: Vec<_> = files.iter().filter_map(read).collect();
    let mut documented = modules.iter().flat_map(props::Module::documented_exports);
    let namesake = documented.find(|(export, _)| export.to_kebab_case() == name);
    let first = || {
        let module = modules.first()?;
        // Where the namesake has no comment, that of a part would describe the wrong thing.
        let has_namesake = module.export_names().any(|it| it.to_kebab_case() == name);
        module.documented_exports().next().filter(|_| !has_namesake)
    };
    let (_, text) = namesake.or_else(first)?;
    let mut ends = text.match_indices(". ").map(|(end, _)| end + 1);
    let end =
        ends.find(|end| text[end + 1..].starts_with(char::is_uppercase)).unwrap_or(text.len());
    Some(text[..end].chars().take(MAX_DESCRIPTION_CHARS).collect())
}

/// `acme` for the package `@acme/ui`.
fn usual_name(project: &Project) -> String {
    let name = project.package.manifest["name"].as_str().or(project.package.dir.file_name());
    namespace_for(name.unwrap_or_default().split('/').next().unwrap_or_default())[1..].to_owned()
}

fn usual_homepage(project: &Project) -> Option<String> {
    let manifest = &project.package.manifest;
    let urls = [&manifest["homepage"], &manifest["repository"]["url"], &manifest["repository"]];
    let urls = urls
        .into_iter()
        .filter_map(Value::as_str)
        .map(|url| url.trim_start_matches("git+").trim_end_matches(".git"));
    urls.into_iter()
        .find(|url| url.starts_with("https://") && !url.contains('@'))
        .map(str::to_owned)
}
