//! The npm packages that items need.

use std::collections::{BTreeMap, BTreeSet};

use camino::{Utf8Path, Utf8PathBuf};
use wensity_base::{Result, paths};
use wensity_project::Package;
use wensity_project::record::ItemRecord;
use wensity_source::script::{UNIFIED_RADIX, icon_packages, is_radix_primitive};

use super::{Job, fonts};
use crate::builder::PlanBuilder;
use crate::packages::{Section, Spec};

/// Items count on `shadcn init` for these, and so leave them undeclared.
const ASSUMED: [&str; 6] = [
    "class-variance-authority",
    "clsx",
    "tailwind-merge",
    "lucide-react",
    "radix-ui",
    "@base-ui/react",
];
const ICON_LIBRARIES: [&str; 6] =
    ["lucide", "radix", "tabler", "hugeicons", "phosphor", "remixicon"];
const NODE_MODULES: [&str; 12] = [
    "fs",
    "path",
    "os",
    "url",
    "crypto",
    "util",
    "stream",
    "events",
    "http",
    "https",
    "buffer",
    "child_process",
];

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
        ASSUMED.contains(&name)
            || name.starts_with("@radix-ui/")
            || ICON_LIBRARIES.iter().any(|library| icon_packages(library).contains(&name))
    };
    let assumed = job
        .item
        .imported_packages
        .iter()
        .map(|(_, name)| name.clone())
        .filter(|name| is_assumed(name));
    let runtime = item
        .dependencies
        .iter()
        .cloned()
        .chain(fonts::package(job))
        .chain(assumed)
        .map(|text| (Section::Runtime, text));
    let wanted: Vec<_> = runtime
        .chain(item.dev_dependencies.iter().map(|text| (Section::Development, text.clone())))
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
            if !job.brings_news() {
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

pub(super) fn warn_of_undeclared(plan: &mut PlanBuilder<'_>, jobs: &[Job<'_>]) {
    let mut manifests = BTreeMap::new();
    for (job, (dir, name)) in jobs
        .iter()
        .filter(|job| job.brings_news())
        .flat_map(|job| job.item.imported_packages.iter().map(move |import| (job, import)))
    {
        let is_wanted = plan.packages.is_wanted(dir, name);
        let mut is_declared_in = |dir: &Utf8Path| {
            let package = manifests
                .entry(dir.to_owned())
                .or_insert_with(|| Package::read(&plan.draft, dir).ok());
            package.as_ref().is_some_and(|package| {
                package.declared(name).is_some() || package.manifest["name"] == *name
            })
        };
        let is_given = ["react", "react-dom", "server-only", "client-only"]
            .iter()
            .chain(&NODE_MODULES)
            .any(|given| given == name);
        if !is_wanted
            && !is_given
            && !is_declared_in(dir)
            && !is_declared_in(&plan.context.location.root)
        {
            plan.warn(format!(
                "{} imports `{name}`, which neither it nor this project declares",
                job.id()
            ));
        }
    }
}
