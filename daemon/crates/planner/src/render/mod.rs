//! Fits items to a project: where each file lands, and what it says there.

mod cn;
mod demos;
mod imports;
mod migrations;
mod package;
mod place;
mod recorded;
mod routes;
mod usage;
mod versions;

use std::collections::BTreeSet;
use std::rc::Rc;

use camino::Utf8PathBuf;
use wensity_base::{ItemId, RelPath, Result};
use wensity_registry::{Address, File, ItemType, Resolved, Role, SHADCN};
use wensity_source::parallel;
use wensity_source::script::{self, CN_PACKAGE, Import};

pub(crate) use self::demos::{DemoFile, fit_demos};
use self::imports::{Resolver, Target};
pub(crate) use self::package::TargetPackage;
use self::place::{Placed, Purpose};
use self::usage::MainFile;
pub(crate) use self::usage::import_line;
pub use self::usage::{Script, Usage, describe};
pub(crate) use self::versions::{RenderVersion, with_version_renderer};
use crate::snapshot::Snapshot;
use crate::{Context, PlannedItem, Sources};

pub(crate) struct Rendered<'a> {
    pub id: ItemId,
    pub resolved: &'a Resolved,
    /// The package and the settings that its CSS goes by.
    pub package: Rc<TargetPackage>,
    pub app: Rc<TargetPackage>,
    /// `--path`, from the project.
    pub path: Option<String>,
    pub files: Vec<RenderedFile>,
    /// The text of its `.env` files.
    pub env: Vec<&'a str>,
    /// The `cn` helpers that it brings or imports from.
    pub helpers: Vec<Helper>,
    /// The items whose files it imports.
    pub imported_items: BTreeSet<String>,
    /// The folder of a `package.json`, and a package that a file there imports.
    pub imported_packages: BTreeSet<(Utf8PathBuf, String)>,
    /// The packages that it declares for a `cn` that the project's own takes the place of.
    pub superseded_packages: BTreeSet<String>,
    pub warnings: Vec<String>,
    pub scripts: Vec<Script<'a>>,
    pub example_lacks: usage::Lacking,
    pub planned: PlannedItem,
}

#[derive(Clone)]
pub(crate) struct RenderedFile {
    /// The file's path in the registry.
    pub source: String,
    pub path: RelPath,
    pub text: String,
}

pub(crate) struct Helper {
    pub path: Utf8PathBuf,
    /// The item's own version of the file.
    pub text: Option<String>,
    pub imported_names: Vec<String>,
}

/// What must still be downloaded before items can be rendered.
#[derive(Default)]
pub struct Needs {
    pub siblings: Vec<MissingImport>,
    /// A base colour, under `cssVariables: false`.
    pub colors: Option<String>,
    pub icons: bool,
}

/// An import that nothing satisfies, and the items that might, the likeliest first.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct MissingImport {
    pub candidates: Vec<Address>,
    /// The name, without its extension, of the file that is missing.
    pub stem: String,
    /// The importer's registry, whose index may list the file under an item of another name.
    pub namespace: Option<String>,
    /// The file as the import spells it.
    pub path: String,
}

pub fn needs(context: &Context<'_>, items: &[Resolved], path: Option<&str>) -> Result<Needs> {
    Ok(needs_and_base_color(context, items, path)?.0)
}

/// With them, the base colour that could supply tokens which the stylesheet seems to lack. A plan can do without it.
pub fn needs_and_base_color(
    context: &Context<'_>,
    items: &[Resolved],
    path: Option<&str>,
) -> Result<(Needs, Option<String>)> {
    let snapshot = Snapshot::read(context)?;
    let (packages, placed) = place::place_all(&snapshot, items, path)?;
    let resolver = Resolver::new(&snapshot, items, &placed);
    let mut needs = Needs {
        colors: packages
            .iter()
            .find_map(|item| item.package.inline_base_color().map(str::to_owned)),
        ..Needs::default()
    };
    let sources: Vec<&Placed<'_>> =
        placed.iter().filter(|file| file.purpose == Purpose::Source).collect();
    for file in &sources {
        needs.icons |= script::needs_icon_map(file.content, file.package.icon_library())
            || migrations::needs_icon_map(&snapshot, file);
    }
    let scripts = sources.iter().filter(|file| script::is_script(file.path.as_str()));
    let texts: Vec<_> = scripts.clone().map(|file| (&file.file.path, file.content)).collect();
    let modules = parallel::map(&texts, |(path, text)| script::scan(path, text));
    for (file, module) in scripts.zip(modules) {
        for import in module.into_iter().flat_map(|module| module.imports) {
            if let Target::Missing { names, wanted, .. } = resolver.resolve(file, &import) {
                needs.siblings.extend(missing_import(&items[file.item], &names, wanted));
            }
        }
    }
    let base_color =
        sources.iter().find_map(|file| file.package.base_color_for(&snapshot, file.content));
    Ok((needs, base_color.map(str::to_owned)))
}

fn missing_import(importer: &Resolved, names: &[String], path: String) -> Option<MissingImport> {
    let is_name = |name: &&String| {
        Address::parse(name, SHADCN, "/".into())
            .is_ok_and(|address| address.namespace() == Some(SHADCN))
    };
    let names: Vec<&String> = names.iter().filter(is_name).collect();
    let mut candidates: Vec<Address> =
        names.iter().filter_map(|name| importer.address.sibling(name)).collect();
    candidates.extend(
        names
            .first()
            .filter(|_| importer.address.namespace() != Some(SHADCN))
            .map(|name| Address::named(SHADCN, name)),
    );
    candidates.retain(|candidate| *candidate != importer.address);
    let namespace = importer.address.namespace().map(str::to_owned);
    Some(MissingImport { stem: (*names.first()?).clone(), candidates, namespace, path })
}

/// `path` is `--path`, which moves the requested items. The others stay where the lockfile has them.
pub(crate) fn render<'a>(
    snapshot: &Snapshot<'_>,
    sources: &'a Sources,
    path: Option<&str>,
) -> Result<Vec<Rendered<'a>>> {
    let (packages, placed) = place::place_all(snapshot, &sources.items, path)?;
    let resolver = Resolver::new(snapshot, &sources.items, &placed);
    let mut rendered: Vec<Rendered<'a>> = Vec::new();
    for (resolved, place::ItemPlace { package, app, path, warnings }) in
        sources.items.iter().zip(packages)
    {
        let planned = PlannedItem {
            id: resolved.id.clone(),
            name: resolved.name().to_owned(),
            requested: resolved.role == Role::Requested,
            inferred: resolved.role == Role::Inferred,
            origin: resolved.download.origin.clone(),
            hash: Some(resolved.download.hash),
            docs_url: resolved.download.item.meta.docs_url.clone().unwrap_or_default(),
            ..PlannedItem::default()
        };
        rendered.push(Rendered {
            id: ItemId::new(&resolved.id),
            resolved,
            package,
            app,
            path,
            files: Vec::new(),
            scripts: Vec::new(),
            env: Vec::new(),
            helpers: Vec::new(),
            imported_items: BTreeSet::new(),
            imported_packages: BTreeSet::new(),
            superseded_packages: BTreeSet::new(),
            warnings,
            example_lacks: usage::Lacking::default(),
            planned,
        });
    }
    let without_example = usage::fill_in(&resolver, sources, &placed, &mut rendered);
    let (usages, files) = parallel::map_beside(&without_example, MainFile::derive_usage, || {
        render_files(snapshot, &resolver, sources, &placed, &mut rendered)
    });
    files?;
    for (main, usage) in without_example.iter().zip(usages) {
        rendered[main.item].planned.usage = usage.unwrap_or_default();
    }
    Ok(rendered)
}

fn render_files<'a>(
    snapshot: &Snapshot<'_>,
    resolver: &Resolver<'_>,
    sources: &Sources,
    placed: &[Placed<'a>],
    rendered: &mut [Rendered<'a>],
) -> Result<()> {
    let sets_heading_font = sources.items.iter().any(|resolved| {
        let item = &resolved.download.item;
        item.font.as_ref().is_some_and(|font| font.variable == "--font-heading")
            || item.css_vars.theme.keys().any(|name| name.ends_with("font-heading"))
    });
    for file in placed {
        let item = &mut rendered[file.item];
        if file.purpose == Purpose::Env {
            item.env.push(file.content);
            continue;
        }
        let mut settings = file.package.transform_settings(sources);
        settings.heading_font |= sets_heading_font;
        settings.strip_types = file.strips_types;
        let text = render_file(snapshot, resolver, file, &settings, item);
        match file.purpose {
            Purpose::Helper => item.helpers.push(Helper {
                path: file.path.clone(),
                text: Some(text).filter(|_| {
                    snapshot.draft.is_file(&file.path) || !cn::is_superseded(snapshot, file)
                }),
                imported_names: Vec::new(),
            }),
            _ => item.files.push(RenderedFile {
                source: file.file.path.clone(),
                path: snapshot.draft.destination(&file.path)?,
                text,
            }),
        }
    }
    for item in rendered {
        let layouts = [&item.app.layout, &item.package.layout];
        item.helpers.retain(|helper| {
            !layouts.iter().any(|layout| layout.is_cn_installed && layout.utils.path == helper.path)
        });
    }
    Ok(())
}

fn render_file(
    snapshot: &Snapshot<'_>,
    resolver: &Resolver<'_>,
    file: &Placed<'_>,
    settings: &script::Settings<'_>,
    item: &mut Rendered<'_>,
) -> String {
    let shown = snapshot.draft.shown(&file.path);
    let package = &file.package.project.package.dir;
    let is_superseded = file.purpose == Purpose::Helper && cn::is_superseded(snapshot, file);
    let mut rewrite = |import: &Import| {
        let target = resolver.resolve(file, import);
        if import.specifier == CN_PACKAGE && matches!(target, Target::Helper(_)) {
            item.superseded_packages.insert(CN_PACKAGE.to_owned());
        }
        match &target {
            Target::Package(name)
                if is_superseded && !cn::helper_imports(snapshot, &file.path, name) =>
            {
                item.superseded_packages.insert(name.clone());
            }
            Target::Package(name) => {
                item.imported_packages.insert((package.clone(), name.clone()));
            }
            Target::Helper(path) => item.helpers.push(Helper {
                path: path.clone(),
                text: None,
                imported_names: import.names.clone(),
            }),
            Target::Planned(other) if other.item != file.item => {
                item.imported_items.insert(resolver.items[other.item].id.clone());
            }
            Target::Planned(_) | Target::Existing(_) | Target::Missing { .. } | Target::Other => {}
        }
        resolver.specifier(file, import, &target).filter(|specifier| *specifier != import.specifier)
    };
    let mut settings = match is_universal(file.file) {
        true => {
            script::Settings { strip_types: settings.strip_types, ..script::Settings::default() }
        }
        false => script::Settings { middleware_to_proxy: file.is_proxy, ..*settings },
    };
    let language = if script::is_script(file.path.as_str()) && script::is_script(&file.file.path) {
        &file.file.path
    } else {
        file.path.as_str()
    };
    let content = migrations::follow(snapshot, file, language, &mut settings);
    let transformed = script::transform(language, &content, &settings, &mut rewrite);
    item.imported_packages
        .extend(transformed.packages.iter().map(|name| (package.clone(), (*name).to_owned())));
    item.warnings.extend(transformed.warnings.iter().map(|warning| format!("`{shown}` {warning}")));
    transformed.text
}

/// Such a file is meant for any project, so it gets none of the style transforms.
fn is_universal(file: &File) -> bool {
    matches!(file.item_type(), ItemType::File | ItemType::Item)
}
