//! `wensity adopt`: records components that are already in the project, and changes none of them.

use std::collections::{BTreeSet, HashMap, HashSet};

use similar::TextDiff;
use wensity_base::{Code, Error, ItemId, RelPath, Result};
use wensity_project::record::{FileRecord, Holders, Ownership, base_hash};
use wensity_project::{Family, without_script_extension};
use wensity_registry::Role;
use wensity_source::script::is_script;

use crate::builder::PlanBuilder;
use crate::install::{Job, Mode};
use crate::reason::Reason;
use crate::render::{Rendered, render};
use crate::snapshot::Snapshot;
use crate::{ChangeKind, Context, Plan, Sources};

/// Below this share of words in common, a file only happens to have an item's name.
const LEAST_LIKENESS: f32 = 0.5;
const SEARCH_DEPTH: usize = 3;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Adoption {
    /// The user named the requested items.
    Named,
    /// The requested items are guesses from file names.
    Guessed,
}

/// The names of the scripts and folders where items would be.
pub fn adoptable_names(context: &Context<'_>) -> Result<BTreeSet<String>> {
    let snapshot = Snapshot::read(context)?;
    let layouts = [Family::Shadcn, Family::Wensity]
        .map(|family| snapshot.project.layout(&snapshot.draft, family));
    let folders: BTreeSet<_> = layouts
        .iter()
        .flat_map(|it| [&it.ui, &it.components, &it.wensity, &it.hooks, &it.lib])
        .map(|place| &place.path)
        .collect();
    let files = folders
        .into_iter()
        .flat_map(|folder| snapshot.draft.walk(folder, SEARCH_DEPTH))
        .filter(|path| is_script(path.as_str()));
    Ok(files
        .flat_map(|path| {
            without_script_extension(path.as_str())
                .rsplit('/')
                .take(2)
                .map(str::to_owned)
                .collect::<Vec<_>>()
        })
        .collect())
}

/// An item that some of the project's files may have come from.
struct Candidate<'a> {
    item: Rendered<'a>,
    is_named: bool,
    likeness: f32,
}

pub fn adopt(context: &Context<'_>, sources: &Sources, adoption: Adoption) -> Result<Plan> {
    let mut plan = PlanBuilder::new(context)?;
    plan.warnings.extend(sources.warnings.iter().cloned());
    let mut owners: HashMap<RelPath, ItemId> = HashMap::new();
    for (_, id, item) in plan.record.all() {
        owners.extend(item.files.keys().map(|path| (path.clone(), id.clone())));
    }
    let mut holders = holders(&plan);
    let mut new_holders = Holders::new();
    for Candidate { item, is_named, .. } in candidates(&plan, sources, adoption)? {
        let is_free = |path| owners.get(path).is_none_or(|owner| *owner == item.id);
        if is_named || item.files.iter().any(|file| is_free(&file.path)) {
            for file in &item.files {
                owners.entry(file.path.clone()).or_insert_with(|| item.id.clone());
            }
            let taken = record(&mut plan, item, &holders)?;
            holders.extend(taken.clone());
            new_holders.extend(taken);
        }
    }
    plan.new_record.share_bases(&new_holders);
    let installed: HashSet<ItemId> = plan.new_items().keys().cloned().collect();
    for id in plan.result.items.iter().map(|item| ItemId::new(&item.id)).collect::<Vec<_>>() {
        plan.new_items()
            .entry(id)
            .and_modify(|item| item.needs.retain(|id| installed.contains(id)));
    }
    if plan.result.items.is_empty() {
        plan.warn("nothing new in this project matches an item of the configured registries");
    }
    plan.finish(ChangeKind::Adopt)
}

/// The likeliest first: where two registries have an item of one name, the file is that one's.
fn candidates<'a>(
    snapshot: &Snapshot<'_>,
    sources: &'a Sources,
    adoption: Adoption,
) -> Result<Vec<Candidate<'a>>> {
    let mut candidates = Vec::new();
    for item in render(snapshot, sources, None)? {
        let is_named = adoption == Adoption::Named && item.resolved.role == Role::Requested;
        match likeness(snapshot, &item)? {
            None if is_named => return Err(not_there(snapshot, &item)),
            Some(likeness) if is_named || likeness >= LEAST_LIKENESS => {
                candidates.push(Candidate { item, is_named, likeness });
            }
            _ => {}
        }
    }
    candidates.sort_by(|one, other| {
        other.is_named.cmp(&one.is_named).then(other.likeness.total_cmp(&one.likeness))
    });
    Ok(candidates)
}

/// From 0 to 1, over those of its files that exist; `None` if none does.
fn likeness(snapshot: &Snapshot<'_>, item: &Rendered<'_>) -> Result<Option<f32>> {
    let mut ratios = Vec::new();
    for file in &item.files {
        let Some(current) = snapshot.current(&file.path)? else { continue };
        let [ours, theirs] = [&current, &file.text].map(|text| {
            text.split(|it: char| !it.is_alphanumeric())
                .filter(|word| !word.is_empty())
                .collect::<Vec<_>>()
        });
        ratios.push(
            TextDiff::configure()
                .timeout(std::time::Duration::from_millis(200))
                .diff_slices(&ours, &theirs)
                .ratio(),
        );
    }
    Ok((!ratios.is_empty()).then(|| ratios.iter().sum::<f32>() / ratios.len() as f32))
}

/// Today's version becomes the base, and the difference counts as the user's edits. Returns the files whose base that is.
fn record(plan: &mut PlanBuilder<'_>, item: Rendered<'_>, holders: &Holders) -> Result<Holders> {
    let mut job = Job::new(plan, item, Mode::Add);
    job.stay_outdated();
    job.new.requested |= job.is_requested();
    let mut taken = Holders::new();
    for file in &job.item.files {
        let is_ours = job.new.files.get(&file.path).is_some_and(|it| it.ownership.may_delete());
        let (false, Some(current)) = (is_ours, plan.current(&file.path)?) else { continue };
        let is_same = plan.merger().same_code(file.path.as_str(), &current, &file.text);
        let reason = if is_same { Reason::Adopted } else { Reason::AdoptedWithDifferences };
        plan.leave(&file.path, &reason, None)?;
        let record = match holders.get(&file.path).filter(|_| !is_same) {
            // Another app of the workspace has this item, at a version that is known.
            Some((holder, record)) if holder == job.id() => record.clone(),
            Some((_, record)) => record.seen_by_item_with(base_hash(&file.text)),
            None => {
                let record = FileRecord::new(plan.add_base(&file.text), Ownership::Adopted);
                taken.insert(file.path.clone(), (job.id().clone(), record.clone()));
                record
            }
        };
        job.new.files.insert(file.path.clone(), record.with_source(Some(file.source.clone())));
    }
    if job.old.as_ref().is_none_or(|old| old.files != job.new.files) {
        plan.new_items().insert(job.item.id, job.new);
        plan.result.items.push(job.item.planned);
    }
    Ok(taken)
}

fn holders(snapshot: &Snapshot<'_>) -> Holders {
    let mut holders = Holders::new();
    for (_, id, item) in snapshot.record.all() {
        let held = item
            .files
            .iter()
            .filter(|(_, it)| !it.is_held_by_another() && it.ownership.may_delete());
        for (path, record) in held {
            holders.entry(path.clone()).or_insert_with(|| (id.clone(), record.clone()));
        }
    }
    holders
}

fn not_there(snapshot: &Snapshot<'_>, item: &Rendered<'_>) -> Error {
    let expected =
        item.files.first().map(|file| format!("; it would be at `{}`", snapshot.shown(&file.path)));
    Error::new(
        Code::NotInstalled,
        format!(
            "no file of {} is in this project{}",
            item.resolved.id,
            expected.unwrap_or_default()
        ),
    )
    .hint(format!("`wensity add {}` installs it", item.resolved.id))
}
