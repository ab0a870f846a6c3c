//! Puts rendered items into the plan: files, the `cn` helper, CSS, variables, packages and the record of each.

mod checks;
mod colors;
mod decide;
mod dialects;
mod env;
mod existing;
mod files;
mod fonts;
mod helper;
mod imported;
mod job;
mod leftovers;
mod namesakes;
mod notes;
mod packages;
mod pieces;
mod retoken;
mod style_removal;
mod styles;
mod tally;
mod tokens;

use std::collections::{BTreeMap, HashMap, HashSet};

use wensity_base::{ItemId, RelPath, Result};
use wensity_project::record::{FileRecord, Holders, Ownership};

use self::files::FileInstaller;
pub(crate) use self::fonts::replace_layout_fonts;
pub(crate) use self::helper::ensure_cn;
pub(crate) use self::job::{Job, Mode, content_hash};
pub(crate) use self::retoken::{StockValues, retoken, token_pieces, tokens_of};
pub(crate) use self::style_removal::{take_out, unshared_pieces};
use crate::Sources;
use crate::builder::{PlanBuilder, Supplies};

pub(crate) fn install(
    plan: &mut PlanBuilder<'_>,
    mut jobs: Vec<Job<'_>>,
    sources: &Sources,
) -> Result<()> {
    checks::compatibility(plan, &jobs)?;
    dialects::check(plan, &jobs)?;
    let mut files = FileInstaller::new(plan);
    for job in holders_first(&mut jobs) {
        files.install(plan, job)?;
    }
    jobs.iter_mut().try_for_each(|job| packages::collect(plan, job))?;
    helper::provide(plan, &mut jobs)?;
    styles::merge(plan, &mut jobs)?;
    fonts::declare_in_layout(plan, &jobs)?;
    env::add_missing(plan, &jobs)?;
    jobs.iter_mut().for_each(|job| notes::show(plan, job));
    let asked_for = jobs.iter().filter(|job| job.is_requested() && job.mode != Mode::Update);
    let asked_for = asked_for.flat_map(|job| &job.new.files);
    let asked_for = asked_for.filter(|(_, file)| file.ownership != Ownership::Skipped);
    plan.supplies = Some(Supplies {
        base_color: sources.colors.clone(),
        asked_for: asked_for.map(|(path, _)| path.clone()).collect(),
    });
    let mut lost: BTreeMap<RelPath, ItemId> = BTreeMap::new();
    for job in &jobs {
        let paths = job.old_paths().filter(|path| !job.new.files.contains_key(*path));
        lost.extend(paths.map(|path| (path.clone(), job.id().clone())));
    }
    record(plan, jobs, &files.known);
    for path in plan.new_record.all().flat_map(|(.., item)| item.files.keys()) {
        lost.remove(path);
    }
    files.drop_lost(plan, lost)
}

/// The item whose version a shared file is has the first say in it.
fn holders_first<'j, 'a>(jobs: &'j mut [Job<'a>]) -> Vec<&'j mut Job<'a>> {
    let files_of = |job: &Job<'_>| match (&job.old, job.mode) {
        (Some(old), Mode::Update | Mode::Overwrite) => old.files.clone(),
        _ => BTreeMap::new(),
    };
    let held = jobs.iter().flat_map(files_of).filter(|(_, file)| !file.is_held_by_another());
    let held: HashSet<RelPath> = held.map(|(path, _)| path).collect();
    let mut in_turn: Vec<&mut Job<'a>> = jobs.iter_mut().collect();
    in_turn.sort_by_cached_key(|job| {
        files_of(job).iter().any(|(path, file)| file.is_held_by_another() && held.contains(path))
    });
    in_turn
}

/// `known` is what the record said of each path before this plan.
fn record(plan: &mut PlanBuilder<'_>, jobs: Vec<Job<'_>>, known: &HashMap<RelPath, FileRecord>) {
    let mut holders = Holders::new();
    for Job { item, new, .. } in jobs {
        for (path, file) in &new.files {
            let is_same =
                |old: &FileRecord| (old.base, old.ownership) == (file.base, file.ownership);
            if !known.get(path).is_some_and(is_same) {
                holders.entry(path.clone()).or_insert_with(|| (item.id.clone(), file.clone()));
            }
        }
        plan.warnings.extend(item.warnings);
        plan.result.items.push(item.planned);
        plan.new_items().insert(item.id, new);
    }
    plan.new_record.share_bases(&holders);
}
