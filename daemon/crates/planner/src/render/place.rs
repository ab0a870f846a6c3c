//! Where each file of each item lands.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use camino::{Utf8Path, Utf8PathBuf};
use wensity_base::{Code, Error, ItemId, Result, paths};
use wensity_project::{Family, Layout, without_script_extension};
use wensity_registry::{File, ItemType, Resolved, Role};
use wensity_source::script;

use super::package::{TargetPackage, TargetPackages};
use super::recorded::{UsualPlace, recorded_paths};
use super::routes::Routes;
use crate::snapshot::Snapshot;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    Source,
    /// The item's copy of the `cn` helper.
    Helper,
    Env,
}

pub(super) struct Placed<'a> {
    /// The position of the file's item in the plan.
    pub item: usize,
    pub file: &'a File,
    pub content: &'a str,
    pub path: Utf8PathBuf,
    pub purpose: Purpose,
    /// The package in which the file lands.
    pub package: Rc<TargetPackage>,
    /// Next 16 calls its middleware a proxy.
    pub is_proxy: bool,
    pub strips_types: bool,
}

pub(super) struct ItemPlace {
    pub package: Rc<TargetPackage>,
    pub app: Rc<TargetPackage>,
    pub path: Option<String>,
    pub warnings: Vec<String>,
}

pub(super) fn place_all<'a>(
    snapshot: &Snapshot<'_>,
    items: &'a [Resolved],
    path: Option<&str>,
) -> Result<(Vec<ItemPlace>, Vec<Placed<'a>>)> {
    let packages = TargetPackages { snapshot, known: Default::default() };
    let shared = shared_items(&packages, items)?;
    let mut places = Vec::new();
    let mut placed = Vec::new();
    for (position, resolved) in items.iter().enumerate() {
        let family = Family::of(resolved.address.namespace());
        let app = packages.app(family)?;
        let ui_package = packages.owning(&ui_folder(&app).join("probe"), family)?;
        let recorded = || snapshot.items().get(resolved.id.as_str())?.path.clone();
        let given = path.filter(|_| resolved.role == Role::Requested);
        let path = given.map(str::to_owned).or_else(recorded);
        let first = placed.len();
        let package = if shared.contains(resolved.id.as_str()) { &ui_package } else { &app };
        let mut placer = Placer {
            snapshot,
            resolved,
            app: &app,
            package,
            path: path.as_deref(),
            warnings: app.layout.warnings.clone(),
        };
        for (file, content, path, purpose) in placer.files()? {
            let is_proxy = placer.is_next_middleware(&path);
            let package = packages.owning(&path, family)?;
            let path = if is_proxy {
                path.with_file_name(format!("proxy.{}", path.extension().unwrap_or("ts")))
            } else {
                path
            };
            let is_stripped = purpose == Purpose::Source
                && package.strips_types()
                && script::javascript_path(path.as_str()) != path.as_str()
                && can_strip(&file.path, content);
            let path =
                if is_stripped { script::javascript_path(path.as_str()).into() } else { path };
            snapshot.draft.destination(&path)?.ensure_not_reserved()?;
            let strips_types = package.strips_types();
            placed.push(Placed {
                item: position,
                file,
                content,
                path,
                purpose,
                package,
                is_proxy,
                strips_types,
            });
        }
        if given.is_none() {
            keep_recorded_paths(&packages, resolved, &mut placed[first..])?;
        }
        let warnings = placer.warnings;
        places.push(ItemPlace { package: ui_package, app, path, warnings });
    }
    Ok((places, placed))
}

fn keep_recorded_paths(
    packages: &TargetPackages<'_>,
    resolved: &Resolved,
    files: &mut [Placed<'_>],
) -> Result<()> {
    let mut files: Vec<_> = files.iter_mut().filter(|it| it.purpose == Purpose::Source).collect();
    let usual: Vec<_> =
        files.iter().map(|it| UsualPlace { file: it.file, path: &it.path }).collect();
    let recorded = recorded_paths(packages.snapshot, &ItemId::new(&resolved.id), &usual);
    for (file, path) in files.iter_mut().zip(recorded) {
        let is_elsewhere = |path: &Utf8PathBuf| {
            packages.snapshot.draft.real(&file.path).is_ok_and(|it| it != *path)
        };
        if let Some(path) = path.filter(is_elsewhere) {
            file.package = packages.owning(&path, file.package.family)?;
            file.strips_types = script::javascript_path(path.as_str()) == path.as_str();
            file.path = path;
        }
    }
    Ok(())
}

/// A file whose types cannot be taken out keeps its extension.
fn can_strip(path: &str, content: &str) -> bool {
    script::transform(
        path,
        content,
        &script::Settings { strip_types: true, ..script::Settings::default() },
        &mut |_| None,
    )
    .parsed
}

fn ui_folder(package: &TargetPackage) -> &Utf8Path {
    if package.family == Family::Wensity {
        &package.layout.wensity.path
    } else {
        &package.layout.ui.path
    }
}

/// The UI items and all that they need. In a monorepo these go to the shared package, which cannot import from an app.
fn shared_items<'a>(
    packages: &TargetPackages<'_>,
    items: &'a [Resolved],
) -> Result<HashSet<&'a str>> {
    let mut pending = Vec::new();
    for resolved in items {
        let app = packages.app(Family::of(resolved.address.namespace()))?;
        let is_ui =
            |file: &File| file.item_type() == ItemType::Ui || file.target.starts_with("@ui/");
        let has_shared_ui =
            packages.owning(&ui_folder(&app).join("probe"), app.family)?.project.package.dir
                != app.project.package.dir;
        pending.extend(
            (has_shared_ui && resolved.download.item.files.iter().any(is_ui))
                .then_some(resolved.id.as_str()),
        );
    }
    let needs: HashMap<&str, &Vec<String>> =
        items.iter().map(|resolved| (resolved.id.as_str(), &resolved.needs)).collect();
    let mut shared = HashSet::new();
    while let Some(id) = pending.pop() {
        if shared.insert(id) {
            pending.extend(needs.get(id).copied().into_iter().flatten().map(String::as_str));
        }
    }
    Ok(shared)
}

struct Placer<'p, 'a> {
    snapshot: &'p Snapshot<'p>,
    resolved: &'a Resolved,
    app: &'p TargetPackage,
    /// The app, or the shared package.
    package: &'p TargetPackage,
    path: Option<&'p str>,
    warnings: Vec<String>,
}

impl<'a> Placer<'_, 'a> {
    fn files(&mut self) -> Result<Vec<(&'a File, &'a str, Utf8PathBuf, Purpose)>> {
        let mut files: Vec<(&File, &str, Utf8PathBuf, Purpose)> = Vec::new();
        for file in &self.resolved.download.item.files {
            // Only an item that is being described can lack it.
            let Some(content) = file.content.as_deref() else { continue };
            let is_first = files.iter().all(|(.., purpose)| *purpose != Purpose::Source);
            let usual = self.snapshot.draft.spelled(&self.usual_path(file)?);
            let utils = &self.package.layout.utils.path;
            let named = without_script_extension(if file.target.is_empty() {
                &file.path
            } else {
                &file.target
            })
            .trim_start_matches('@');
            let has_cn = || {
                script::scan(&file.path, content)
                    .is_ok_and(|module| module.exports.iter().any(|name| name == "cn"))
            };
            let is_helper = without_script_extension(usual.as_str())
                == without_script_extension(utils.as_str())
                || ((named == "utils" || format!("/{named}").ends_with("/lib/utils")) && has_cn());
            files.push(
                match self.path.map(|path| paths::join(&self.app.project.package.dir, path)) {
                    _ if is_helper => (file, content, utils.clone(), Purpose::Helper),
                    _ if is_env_file(&usual) => (file, content, usual, Purpose::Env),
                    Some(_)
                        if file.item_type() == ItemType::Page || file.target.starts_with("~/") =>
                    {
                        (file, content, usual, Purpose::Source)
                    }
                    Some(path) if script::is_script(path.as_str()) => {
                        (file, content, if is_first { path } else { usual }, Purpose::Source)
                    }
                    Some(path) => (
                        file,
                        content,
                        self.snapshot
                            .draft
                            .spelled(&path.join(usual.file_name().unwrap_or_default())),
                        Purpose::Source,
                    ),
                    None => (file, content, usual, Purpose::Source),
                },
            );
        }
        let mut claims: HashMap<Utf8PathBuf, HashSet<&str>> = HashMap::new();
        for (file, _, path, _) in &files {
            claims.entry(path.clone()).or_default().insert(&file.path);
        }
        // Two files of one item that would share a name keep the folders that told them apart.
        for (file, _, path, _) in files.iter_mut().filter(|(file, _, _, purpose)| {
            *purpose == Purpose::Source && (file.target.is_empty() || self.path.is_some())
        }) {
            let folder = Utf8Path::new(&file.path).parent().and_then(Utf8Path::file_name);
            if let (true, Some(folder), Some(name)) =
                (claims[&*path].len() > 1, folder, path.file_name())
            {
                *path = path.with_file_name(folder).join(name);
            }
        }
        Ok(files)
    }

    fn usual_path(&mut self, file: &File) -> Result<Utf8PathBuf> {
        let Layout { components, lib, hooks, wensity, .. } = &self.package.layout;
        let target = file.target.replace('\\', "/");
        let source = file.path.replace('\\', "/");
        if target.is_empty() {
            let folder = match file.item_type() {
                ItemType::Ui => ui_folder(self.package),
                ItemType::Lib => &lib.path,
                ItemType::Hook => &hooks.path,
                _ if self.package.family == Family::Wensity => &wensity.path,
                _ => &components.path,
            };
            let parts: Vec<&str> = source.split('/').collect();
            let below = parts
                .iter()
                .position(|part| {
                    folder
                        .file_name()
                        .is_some_and(|it| it.eq_ignore_ascii_case(part) && it != "src")
                })
                .map(|position| position + 1)
                .or_else(|| self.own_folder(file, &parts))
                .unwrap_or(parts.len() - 1);
            return inside(folder, &parts[below..].join("/"), file);
        }
        let folders = [
            ("@components/wensity/", &*wensity.path),
            ("@components/", &components.path),
            ("@ui/", ui_folder(self.package)),
            ("@lib/", &lib.path),
            ("@hooks/", &hooks.path),
        ];
        if let Some((folder, below)) = folders
            .into_iter()
            .find_map(|(prefix, folder)| Some((folder, target.strip_prefix(prefix)?)))
        {
            return inside(folder, below, file);
        }
        let project = &self.app.project;
        let target =
            target.trim_start_matches("./").trim_start_matches("@/").trim_start_matches('@');
        if target.starts_with('/') {
            return Err(leaves(file));
        }
        if target.starts_with(['~', '.']) || target.starts_with("public/") {
            return inside(&project.package.dir, target.trim_start_matches("~/"), file);
        }
        let target = target.strip_prefix("src/").unwrap_or(target);
        let mut routes =
            Routes { snapshot: self.snapshot, app: self.app, warnings: &mut self.warnings };
        if let Some(path) = routes.place(target, file.item_type()) {
            return Ok(path);
        }
        let own_prefix =
            format!("{}/", paths::relative(&project.package.dir, &project.source_root));
        // A component that the item puts in `components/ui` belongs wherever this project keeps those.
        match target.strip_prefix("components/ui/") {
            Some(below) => inside(&self.package.layout.ui.path, below, file),
            None => Ok(paths::join(
                &project.source_root,
                target.strip_prefix(&own_prefix).unwrap_or(target),
            )),
        }
    }

    /// An item that is a folder with an `index` stays one, or every such item would want the same name.
    fn own_folder(&self, file: &File, parts: &[&str]) -> Option<usize> {
        let position =
            parts[..parts.len() - 1].iter().position(|part| *part == self.resolved.name())?;
        let index = format!("{}/index", parts[..=position].join("/"));
        let is_index = |other: &File| {
            other.item_type() == file.item_type()
                && other.target.is_empty()
                && without_script_extension(&other.path) == index
        };
        self.resolved.download.item.files.iter().any(is_index).then_some(position)
    }

    fn is_next_middleware(&self, path: &Utf8Path) -> bool {
        let project = &self.app.project;
        let is_at_top = path.parent().is_some_and(|folder| {
            [&project.source_root, &project.package.dir, &project.package.dir.join("src")]
                .iter()
                .any(|it| *it == folder)
        });
        path.file_stem() == Some("middleware")
            && is_at_top
            && project.package.major(&self.snapshot.draft, "next").is_some_and(|major| major >= 16)
    }
}

/// `.env.example` is an ordinary file.
fn is_env_file(path: &Utf8Path) -> bool {
    path.file_name().is_some_and(|name| {
        [".env", ".env.local", ".env.development", ".env.development.local"].contains(&name)
    })
}

fn inside(folder: &Utf8Path, below: &str, file: &File) -> Result<Utf8PathBuf> {
    Some(paths::join(folder, below))
        .filter(|path| path.starts_with(folder) && path != folder)
        .ok_or_else(|| leaves(file))
}

fn leaves(file: &File) -> Error {
    let named = if file.target.is_empty() { &file.path } else { &file.target };
    Error::new(
        Code::PathUnsafe,
        format!("refusing to write `{named}`: it leaves the folder that it belongs in"),
    )
    .hint("nothing was changed; tell the registry's owner")
    .detail("path", named.as_str())
}
