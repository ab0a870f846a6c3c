//! The utils file with `cn`. That file is the user's: wensity makes it if it is missing and adds to it, but never
//! replaces it.

use std::collections::{BTreeSet, HashMap};

use camino::{Utf8Path, Utf8PathBuf};
use indexmap::{IndexMap, IndexSet};
use wensity_base::Result;
use wensity_project::Package;
use wensity_source::script::{self, CN_PACKAGE, Outcome};

use super::Job;
use crate::Action;
use crate::builder::PlanBuilder;
use crate::packages::{Section, Spec};
use crate::reason::Reason;

pub(super) const PACKAGES: [&str; 2] = ["clsx", "tailwind-merge"];

#[derive(Default)]
struct Demand {
    /// The first item's version of the file.
    text: Option<String>,
    names: BTreeSet<String>,
    jobs: BTreeSet<usize>,
}

pub(super) fn provide(plan: &mut PlanBuilder<'_>, jobs: &mut [Job<'_>]) -> Result<()> {
    let mut demands: IndexMap<Utf8PathBuf, Demand> = IndexMap::new();
    for (position, job) in jobs.iter_mut().enumerate() {
        for helper in std::mem::take(&mut job.item.helpers) {
            let demand = demands.entry(helper.path).or_default();
            demand.text = demand.text.take().or(helper.text);
            demand.names.extend(helper.imported_names);
            demand.jobs.insert(position);
        }
    }
    let mut bases: HashMap<_, _> =
        plan.record.all().flat_map(|(.., item)| item.helpers.clone()).collect();
    for (path, demand) in demands {
        let destination = plan.draft.destination(&path)?;
        let is_new = !plan.draft.is_file(&path);
        if let (true, Some(text)) = (is_new, &demand.text) {
            plan.write(&path, &plan.formatted(&path, text), Action::Create, None)?;
        }
        let wants_cn = demand.names.contains("cn")
            || demand.text.as_ref().is_some_and(|text| text.contains("cn"));
        let added = if wants_cn || !plan.draft.is_file(&path) {
            ensure_cn(plan, &path)?
        } else {
            Vec::new()
        };
        plan.leave(&destination, &Reason::HasHelper, None)?;
        let text = plan.draft.text(&path)?.unwrap_or_default();
        if is_new {
            bases.insert(destination.clone(), plan.add_base(&text));
        }
        for job in demand.jobs {
            jobs[job]
                .new
                .helpers
                .extend(bases.get(&destination).map(|base| (destination.clone(), *base)));
            added.iter().for_each(|spec| {
                super::packages::record(
                    plan,
                    &mut jobs[job].new,
                    &Package::owning(&plan.draft, &path),
                    Section::Runtime,
                    spec,
                )
            });
        }
    }
    Ok(())
}

/// Makes the file export `cn`. Returns the packages that this takes.
pub(crate) fn ensure_cn(plan: &mut PlanBuilder<'_>, path: &Utf8Path) -> Result<Vec<Spec>> {
    if may_have_cn(plan, path) {
        return Ok(Vec::new());
    }
    let is_new = !plan.draft.is_file(path);
    let package = Package::owning(&plan.draft, path);
    let has_package = Package::read(&plan.draft, &package)?.declared(CN_PACKAGE).is_some();
    let add = if has_package { script::add_cn_from_package } else { script::add_cn };
    if is_new && let Outcome::Edited(text) = add(path.as_str(), "") {
        plan.modify(path, plan.formatted(path, &text), "the `cn` helper")?;
    } else if !plan.edit_script(path, "`cn` added", add)? {
        return Ok(Vec::new());
    }
    let names = if has_package { &[CN_PACKAGE][..] } else { &PACKAGES };
    let specs = names.iter().copied().map(Spec::parse).collect::<Result<Vec<_>>>()?;
    specs.iter().for_each(|spec| plan.packages.want(&package, Section::Runtime, spec));
    Ok(specs)
}

/// Follows `export *`. A module that cannot be read may well have it.
fn may_have_cn(plan: &PlanBuilder<'_>, path: &Utf8Path) -> bool {
    let mut files = IndexSet::from([path.to_owned()]);
    let mut position = 0;
    while let Some(file) = files.get_index(position).cloned() {
        let text = plan.draft.text(&file).ok().flatten().unwrap_or_default();
        let Ok(module) = script::scan(file.as_str(), &text) else { return position > 0 };
        if module.exports.iter().any(|name| name == "cn") {
            return true;
        }
        for specifier in &module.star_exports {
            let Some(next) = plan.project.resolve_import(&plan.draft, &file, specifier) else {
                return true;
            };
            files.insert(next);
        }
        position += 1;
    }
    false
}
