//! `wensity adopt`: records components that are already in the project, and changes none of them.

mod closest;
mod evidence;
mod untracked;

use std::collections::{HashMap, HashSet};

use wensity_base::{Code, Error, Hash, ItemId, RelPath, Result};
use wensity_project::record::{FileRecord, Holders, Ownership, base_hash};
use wensity_registry::{Role, SHADCN};
use wensity_source::summary::summarize;

use self::closest::{Found, find_base};
pub use self::evidence::{AdoptedFile, AdoptionReport, Evidence, PublishedFile, Version};
pub use self::untracked::{Untracked, adoptable_names, untracked};
use self::untracked::{renamed_files, untracked_files};
use crate::builder::PlanBuilder;
use crate::install::{Job, Mode};
use crate::reason::Reason;
use crate::render::{Rendered, RenderedFile, render, with_version_renderer};
use crate::snapshot::Snapshot;
use crate::wording::listed;
use crate::{ChangeKind, Context, Plan, Sources};

/// Below this, a file only happens to have an item's name.
const LEAST_RESEMBLANCE: f32 = 0.5;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Adoption {
    /// The user named the requested items.
    Named,
    /// The requested items are guesses from file names.
    Guessed,
}

/// An item that some of the project's files may have come from.
struct Candidate<'a> {
    item: Rendered<'a>,
    is_named: bool,
    /// For each of its files that the project has and that needs one, its base.
    bases: HashMap<RelPath, Found>,
    resemblance: f32,
}

/// As [`adopt_with`], knowing only today's versions.
pub fn adopt(context: &Context<'_>, sources: &Sources, adoption: Adoption) -> Result<Plan> {
    Ok(adopt_with(context, sources, adoption, &Evidence::default())?.0)
}

pub fn adopt_with(
    context: &Context<'_>,
    sources: &Sources,
    adoption: Adoption,
    evidence: &Evidence,
) -> Result<(Plan, AdoptionReport)> {
    let mut plan = PlanBuilder::new(context)?;
    let report = adopt_into(&mut plan, sources, adoption, evidence)?;
    if plan.result.items.is_empty() && report.adopted.is_empty() {
        plan.warn("nothing new in this project matches an item of the configured registries");
    }
    let old_style = super::advice::old_style(&plan, &plan.new_record);
    plan.warnings.extend(old_style.map(|advice| advice.to_string()));
    Ok((plan.finish(ChangeKind::Adopt)?, report))
}

pub(super) fn adopt_into(
    plan: &mut PlanBuilder<'_>,
    sources: &Sources,
    adoption: Adoption,
    evidence: &Evidence,
) -> Result<AdoptionReport> {
    plan.warnings.extend(sources.warnings.iter().cloned());
    for renamed in renamed_files(plan, &render(plan, sources, None)?)? {
        plan.assume_path(renamed.item, renamed.source, renamed.path);
    }
    let mut owners: HashMap<RelPath, ItemId> = HashMap::new();
    for (_, id, item) in plan.record.all() {
        owners.extend(item.files.keys().map(|path| (path.clone(), id.clone())));
    }
    let mut adopter = Adopter {
        holders: holders(plan),
        new_holders: Holders::new(),
        report: AdoptionReport::default(),
    };
    for candidate in candidates(plan, sources, adoption, evidence)? {
        let Candidate { item, is_named, bases, .. } = &candidate;
        let is_free = |path| owners.get(path).is_none_or(|owner| *owner == item.id);
        if *is_named || bases.keys().any(is_free) {
            for file in &item.files {
                owners.entry(file.path.clone()).or_insert_with(|| item.id.clone());
            }
            if *is_named {
                adopter.take_over_from_namesake(plan, item);
            }
            adopter.record(plan, candidate)?;
        }
    }
    let Adopter { new_holders, mut report, .. } = adopter;
    plan.new_record.share_bases(&new_holders);
    forget_absent_dependencies(plan);
    report.adopted.sort_by(|one, other| one.path.cmp(&other.path));
    if adoption == Adoption::Guessed {
        report.unrecognised = untracked_files(plan, |layout| vec![&layout.ui]);
        report.unrecognised.retain(|path| !owners.contains_key(path));
    }
    warn_of_unknown_versions(plan, &report, evidence);
    Ok(report)
}

/// The likeliest first: where two registries have an item of one name, the file is that one's.
fn candidates<'a>(
    snapshot: &Snapshot<'_>,
    sources: &'a Sources,
    adoption: Adoption,
    evidence: &Evidence,
) -> Result<Vec<Candidate<'a>>> {
    let mut candidates = Vec::new();
    with_version_renderer(snapshot, sources, |render_version| {
        for item in render(snapshot, sources, None)? {
            let is_named = adoption == Adoption::Named && item.resolved.role == Role::Requested;
            if is_named && !item.files.iter().any(|file| snapshot.exists(&file.path)) {
                return Err(not_there(snapshot, &item));
            }
            let recorded = snapshot.items().get(&item.id);
            let mut bases = HashMap::new();
            for file in &item.files {
                let record = recorded.and_then(|item| item.files.get(&file.path));
                let is_settled = record
                    .is_some_and(|it| it.ownership.may_delete() && !it.is_of_unknown_version());
                // `--base` may correct any adopted file.
                let is_corrected = evidence.given_base.is_some()
                    && record.is_some_and(|it| it.ownership == Ownership::Adopted);
                if let (true, Some(current)) =
                    (!is_settled || is_corrected, snapshot.current(&file.path)?)
                {
                    bases.insert(
                        file.path.clone(),
                        find_base(snapshot, evidence, &item, file, &current, render_version),
                    );
                }
            }
            // A file that the record already gives to this item need not prove itself again.
            let is_recorded = |path: &RelPath| {
                recorded
                    .and_then(|it| it.files.get(path))
                    .is_some_and(|it| it.ownership != Ownership::Skipped)
            };
            bases.retain(|path, found| {
                is_named || is_recorded(path) || found.resemblance >= LEAST_RESEMBLANCE
            });
            // One file that a block shares with others does not make the block.
            if !bases.is_empty()
                && (is_named || recorded.is_some() || bases.len() * 2 >= item.files.len())
            {
                let resemblance =
                    bases.values().map(|it| it.resemblance).sum::<f32>() / item.files.len() as f32;
                candidates.push(Candidate { item, is_named, bases, resemblance });
            }
        }
        Ok(())
    })?;
    // A team's registry often holds copies of shadcn's files, and the team's fixes are the ones that it wants.
    let is_shadcns = |it: &Candidate<'_>| it.item.resolved.address.namespace() == Some(SHADCN);
    candidates.sort_by(|one, other| {
        (other.is_named.cmp(&one.is_named))
            .then(other.resemblance.total_cmp(&one.resemblance))
            .then(is_shadcns(one).cmp(&is_shadcns(other)))
    });
    Ok(candidates)
}

struct Adopter {
    /// The item whose version each tracked file is.
    holders: Holders,
    new_holders: Holders,
    report: AdoptionReport,
}

impl Adopter {
    /// An earlier `adopt` may have given the files to another registry's item of the same name.
    fn take_over_from_namesake(&mut self, plan: &mut PlanBuilder<'_>, item: &Rendered<'_>) {
        let is_adopted_file = |(path, record): (&RelPath, &FileRecord)| {
            record.ownership == Ownership::Adopted && item.files.iter().any(|it| it.path == *path)
        };
        let namesake = plan.new_items().iter().find(|(id, other)| {
            **id != item.id
                && id.name() == item.id.name()
                && !other.files.is_empty()
                && other.files.iter().all(is_adopted_file)
        });
        let Some(old) = namesake.map(|(id, _)| id.clone()) else { return };
        plan.new_items().remove(&old);
        for other in plan.new_items().values_mut() {
            if other.needs.remove(&old) {
                other.needs.insert(item.id.clone());
            }
        }
        self.holders.retain(|_, (holder, _)| *holder != old);
        plan.warn(format!("{} takes the place of {old}", item.id));
    }

    fn record(
        &mut self,
        plan: &mut PlanBuilder<'_>,
        Candidate { item, mut bases, .. }: Candidate<'_>,
    ) -> Result<()> {
        let mut job = Job::new(plan, item, Mode::Add);
        job.stay_outdated();
        job.new.requested |= job.is_requested();
        for file in &job.item.files {
            let Some(found) = bases.remove(&file.path) else { continue };
            let record =
                self.record_file(plan, job.id(), file, job.new.files.get(&file.path), found)?;
            // What the item has come to need since, such as packages and CSS, must arrive with its next update.
            if record.version() != base_hash(&file.text) {
                job.new.hash = Hash::of("");
            }
            job.new.files.insert(file.path.clone(), record.with_source(Some(file.source.clone())));
        }
        if job.old.as_ref().is_none_or(|old| !old.is_same_install(&job.new)) {
            plan.new_items().insert(job.item.id, job.new);
            plan.result.items.push(job.item.planned);
        }
        Ok(())
    }

    fn record_file(
        &mut self,
        plan: &mut PlanBuilder<'_>,
        id: &ItemId,
        file: &RenderedFile,
        own: Option<&FileRecord>,
        mut found: Found,
    ) -> Result<FileRecord> {
        let path = &file.path;
        let merger = plan.merger();
        match self.holders.get(path).filter(|_| own.is_none_or(FileRecord::is_held_by_another)) {
            // Another app of the workspace has this item, at a version that is known.
            Some((holder, record)) if holder == id => return Ok(record.clone()),
            Some((_, record)) => return Ok(record.seen_by_item_with(base_hash(&file.text))),
            None => {}
        }
        // With nothing better known, a base that the record already has stays.
        let earlier = own
            .filter(|own| own.ownership != Ownership::Skipped && found.version == Version::Unknown);
        if let Some(text) = earlier.and_then(|earlier| plan.base(path, earlier.base)) {
            found.text = text;
        }
        let is_behind = !merger.same_code(path.as_str(), &found.text, &file.text);
        let base = if is_behind { &found.text } else { &file.text };
        let current = plan.current(path)?.unwrap_or_default();
        let is_edited = !merger.same_code(path.as_str(), base, &current);
        let edits = if is_edited {
            summarize(path.as_str(), base, &current).changes.len().max(1)
        } else {
            0
        };
        let mut record = FileRecord::new(plan.add_base(base), Ownership::Adopted);
        record.is_version_known = found.version != Version::Unknown;
        let reason =
            if record.is_version_known { Reason::Adopted } else { Reason::AdoptedWithoutVersion };
        plan.leave(path, &reason, None)?;
        self.holders.insert(path.clone(), (id.clone(), record.clone()));
        self.new_holders.insert(path.clone(), (id.clone(), record.clone()));
        let edits = if record.is_version_known { edits } else { 0 };
        self.report.adopted.push(AdoptedFile {
            item: id.clone(),
            path: path.clone(),
            version: found.version,
            edits,
            is_behind,
        });
        Ok(record)
    }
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

/// An adopted item needs only the items that the project has.
fn forget_absent_dependencies(plan: &mut PlanBuilder<'_>) {
    let installed: HashSet<ItemId> = plan.new_items().keys().cloned().collect();
    for id in Vec::from_iter(plan.result.items.iter().map(|item| ItemId::new(&item.id))) {
        plan.new_items()
            .entry(id)
            .and_modify(|item| item.needs.retain(|id| installed.contains(id)));
    }
}

fn warn_of_unknown_versions(
    plan: &mut PlanBuilder<'_>,
    report: &AdoptionReport,
    evidence: &Evidence,
) {
    let is_explained = |file: &&AdoptedFile| {
        let namespace = file.item.as_str().split_once('/').map(|(namespace, _)| namespace);
        namespace.is_some_and(|namespace| evidence.unreachable.contains(namespace))
    };
    let unknown = report.adopted.iter().filter(|file| file.version == Version::Unknown);
    let unknown = unknown.filter(|file| !is_explained(file));
    let unknown: Vec<&str> = unknown.map(|file| file.item.name()).collect();
    if !unknown.is_empty() {
        plan.warn(format!(
            "the version that {} came from is unknown, so fixes from before today will not arrive; `wensity adopt --history URL` with the registry's git repository finds it",
            listed(&unknown)
        ));
    }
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
