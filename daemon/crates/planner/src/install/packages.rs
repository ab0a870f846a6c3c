//! The npm packages that items need.

use std::collections::BTreeSet;
use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};
use wensity_base::{Result, paths};
use wensity_project::record::{ItemRecord, Ownership};
use wensity_project::{Package, is_framework, is_given};
use wensity_registry::SHADCN;
use wensity_source::script::{UNIFIED_RADIX, icon_packages, is_radix_primitive};

use super::{Job, fonts};
use crate::builder::PlanBuilder;
use crate::imports::imports_package;
use crate::packages::{Section, Spec};

/// Items count on `shadcn init` for these, and so leave them undeclared.
const ASSUMED: [&str; 7] = [
    "class-variance-authority",
    "clsx",
    "tailwind-merge",
    "lucide-react",
    "radix-ui",
    "@base-ui/react",
    "react-aria-components",
];
const ICON_LIBRARIES: [&str; 6] =
    ["lucide", "radix", "tabler", "hugeicons", "phosphor", "remixicon"];

pub(super) fn record(
    plan: &PlanBuilder<'_>,
    item: &mut ItemRecord,
    package: &Utf8Path,
    section: Section,
    spec: &Spec,
) {
    let key = Some(paths::relative(&plan.context.location.root, package))
        .filter(|key| !key.is_empty())
        .unwrap_or_else(|| ".".to_owned());
    // A URL may hold a secret.
    if !spec.is_unpublished() {
        let specs = match section {
            Section::Runtime => &mut item.dependencies,
            Section::Development => &mut item.dev_dependencies,
        };
        specs.entry(key).or_default().insert(spec.text.clone());
    }
}

/// A package goes to each `package.json` whose files import it, or else to the one that gets the item's CSS.
pub(super) fn collect(plan: &mut PlanBuilder<'_>, job: &mut Job<'_>) -> Result<()> {
    let item = &job.item.resolved.download.item;
    let is_assumed = |name: &str| {
        // shadcn's own items import nothing that is not on npm, and some count on their dependencies' packages.
        let is_shadcns = job.item.resolved.address.namespace() == Some(SHADCN)
            && !is_framework(name)
            && !is_given(name)
            && Spec::parse(name).is_ok_and(|spec| !spec.is_unpublished());
        is_shadcns
            || ASSUMED.contains(&name)
            || name.starts_with("@radix-ui/")
            || ICON_LIBRARIES.iter().any(|library| icon_packages(library).contains(&name))
    };
    let assumed = job
        .item
        .imported_packages
        .iter()
        .map(|(_, name)| name.clone())
        .filter(|name| is_assumed(name))
        .map(|name| (Section::Runtime, name));
    let runtime = item
        .dependencies
        .iter()
        .cloned()
        .chain(fonts::package(job))
        .map(|text| (Section::Runtime, text));
    let wanted: Vec<_> = runtime
        .chain(item.dev_dependencies.iter().map(|text| (Section::Development, text.clone())))
        .chain(assumed)
        .collect();
    let imports =
        |package: &str| job.item.imported_packages.iter().any(|(_, name)| name == package);
    let is_replaced = |name: &str| {
        let is_unified = is_radix_primitive(name) && imports(UNIFIED_RADIX);
        (is_unified || job.item.superseded_packages.contains(name)) && !imports(name)
    };
    let mut seen = BTreeSet::new();
    for (section, text) in wanted.into_iter().filter(|(_, text)| !text.trim().is_empty()) {
        // `motion/react` is an import path, though a package manager would take it for a git repository.
        let name = Package::name_in(&text);
        let is_import_path =
            text[name.len()..].starts_with('/') && !text.contains(['#', ':']) && imports(name);
        let spec = Spec::parse(if is_import_path { name } else { &text })?;
        if is_replaced(&spec.name) || (!spec.name.is_empty() && !seen.insert(spec.name.clone())) {
            continue;
        }
        let usage = use_of(plan, job, &spec.name);
        if usage == Usage::Unneeded {
            continue;
        }
        let importing = job
            .item
            .imported_packages
            .iter()
            .filter(|(_, name)| *name == spec.name)
            .map(|(dir, _)| dir);
        let mut dirs: Vec<Utf8PathBuf> = importing.cloned().collect();
        dirs.extend(dirs.is_empty().then(|| job.item.package.project.package.dir.clone()));
        for dir in dirs {
            record(plan, &mut job.new, &dir, section, &spec);
            if !job.brings_news() && usage != Usage::NewlyImported {
                continue;
            }
            if spec.is_unpublished()
                && Package::read(&plan.draft, &dir)?.declared(&spec.name).is_none()
            {
                plan.hazards.insert(format!("{} wants `{}`, which comes from git, a URL or a file and runs its own install scripts", job.id(), spec.text));
            }
            plan.packages.want(&dir, section, &spec);
        }
    }
    Ok(())
}

/// A package that only the registry's version of a kept file would import is of no use to the project.
fn use_of(plan: &PlanBuilder<'_>, job: &Job<'_>, package: &str) -> Usage {
    let mut usage = Usage::Unneeded;
    let mut is_imported_upstream = false;
    let helpers =
        job.item.helpers.iter().filter_map(|it| Some((it.path.clone(), it.text.as_deref()?)));
    let files = job.item.files.iter().map(|it| (plan.draft.absolute(&it.path), &*it.text));
    for (path, upstream) in files.chain(helpers) {
        is_imported_upstream |= imports_package(upstream, package);
        let imports = |bytes: Arc<[u8]>| imports_package(&String::from_utf8_lossy(&bytes), package);
        let is_in = |content: Result<Option<Arc<[u8]>>>| content.ok().flatten().map(imports);
        // A helper that is not there yet is about to be written.
        let will =
            is_in(plan.draft.read(&path)).unwrap_or_else(|| imports_package(upstream, package));
        if will && plan.draft.is_file(&path) && is_in(plan.draft.original(&path)) != Some(true) {
            return Usage::NewlyImported;
        } else if will {
            usage = Usage::Needed;
        }
    }
    // What no file imports is a peer of what they do import, or is for the item's CSS.
    let files = &job.new.files;
    let is_all_kept =
        !files.is_empty() && files.values().all(|it| it.ownership == Ownership::Skipped);
    let has_css = !job.item.resolved.download.item.css.is_empty();
    if !is_imported_upstream && (has_css || !is_all_kept) { Usage::Needed } else { usage }
}

#[derive(PartialEq)]
enum Usage {
    Unneeded,
    Needed,
    /// By a file that this plan writes. New settings can bring that about in an item that has not changed.
    NewlyImported,
}
