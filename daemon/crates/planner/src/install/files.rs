//! Gathers the facts about each of an item's files, and carries out what [`decide`] makes of them.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use wensity_base::{Hash, ItemId, RelPath, Result};
use wensity_project::record::{FileRecord, Ownership, base_hash};

use super::decide::{Arrival, Decision, OnDisk, Recorded, Situation, Upstream, decide};
use super::{Job, Mode, checks, namesakes};
use crate::builder::PlanBuilder;
use crate::imports::ImportIndex;
use crate::reason::Reason;
use crate::render::RenderedFile;
use crate::snapshot::{LocalState, Snapshot};
use crate::wording::counted;
use crate::{Action, ConflictKind};

/// The first item of this plan that had something to say about a path.
struct Claim {
    id: ItemId,
    file: RenderedFile,
    record: FileRecord,
}

pub(super) struct FileInstaller {
    /// What the record knew of each path before this plan, whichever item has it.
    pub known: HashMap<RelPath, FileRecord>,
    /// By lower-case path, since some file systems ignore case.
    claims: HashMap<String, Claim>,
}

impl FileInstaller {
    pub(super) fn new(snapshot: &Snapshot<'_>) -> Self {
        let known = snapshot.record.all().flat_map(|(.., item)| item.files.clone()).collect();
        Self { known, claims: HashMap::new() }
    }

    pub(super) fn install(&mut self, plan: &mut PlanBuilder<'_>, job: &mut Job<'_>) -> Result<()> {
        for file in job.item.files.clone() {
            if let Some(record) = self.install_file(plan, job, &file)? {
                let source = Some(file.source);
                // A deleted file may have come back at another place.
                job.new.files.retain(|path, old| old.source != source || plan.exists(path));
                job.new.files.insert(file.path, record.with_source(source));
            }
        }
        Ok(())
    }

    /// The item's new record of the file, if it has one.
    fn install_file(
        &mut self,
        plan: &mut PlanBuilder<'_>,
        job: &Job<'_>,
        file: &RenderedFile,
    ) -> Result<Option<FileRecord>> {
        let own = job.old.as_ref().and_then(|old| old.files.get(&file.path));
        let others =
            self.known.get(&file.path).filter(|it| it.ownership != Ownership::Skipped).cloned();
        let record = own.or(others.as_ref());
        let (situation, version) = assess(plan, job.mode, file, own, record)?;
        let decision = match decide(situation, job.id()) {
            Decision::Leave(Reason::Deleted(_)) if !job.brings_news() => {
                Decision::Leave(Reason::StillDeleted)
            }
            Decision::Leave(Reason::Edited)
                if record.is_some_and(FileRecord::is_of_unknown_version) =>
            {
                Decision::Leave(Reason::OfUnknownVersion)
            }
            decision => decision,
        };
        // An item with nothing new for a file leaves it to any other item that has.
        let is_claimed = decision != Decision::Leave(Reason::UpToDate);
        let claim_key = file.path.as_str().to_lowercase();
        if let Some(claim) = self.claims.get(&claim_key).filter(|_| is_claimed) {
            return Ok(yield_to(plan, claim, job.id(), file, own));
        }
        if own.is_none() && !plan.exists(&file.path) && !may_create(plan, job, file)? {
            return Ok(None);
        }
        let record = match (decision, record) {
            (Decision::Bring(arrival), _) => bring(plan, job.id(), file, arrival, record)?,
            (Decision::Leave(reason), record) => {
                plan.leave(&file.path, &reason, is_claimed.then_some(&file.text))?;
                // Writes the base again if it has been lost.
                plan.add_base(&file.text);
                match (situation.recorded, record) {
                    (Recorded::AsThisItems, Some(record)) => record.seen_by_item_with(record.base),
                    (Recorded::AsAnotherItems, Some(record)) => record.seen_by_item_with(version),
                    _ => FileRecord::new(version, Ownership::Skipped),
                }
            }
            (Decision::Delete | Decision::Forget, _) => unreachable!("the item has this file"),
        };
        if is_claimed {
            let claim = Claim { id: job.id().clone(), file: file.clone(), record: record.clone() };
            self.claims.insert(claim_key, claim);
        }
        Ok(Some(record))
    }

    /// Files that their items no longer have go too, unless they are edited, still imported or the user's own.
    pub(super) fn drop_lost(
        &self,
        plan: &mut PlanBuilder<'_>,
        lost: BTreeMap<RelPath, ItemId>,
    ) -> Result<()> {
        let mut doomed = BTreeSet::new();
        for (path, id) in lost {
            let record = &self.known[&path];
            let situation = Situation {
                mode: Mode::Update,
                recorded: if record.ownership.may_delete() {
                    Recorded::AsThisItems
                } else {
                    Recorded::AsUsersOwn
                },
                upstream: Upstream::Gone,
                on_disk: OnDisk::Other(plan.local_state(&path, record.base)?),
            };
            match decide(situation, &id) {
                Decision::Delete => drop(doomed.insert(path)),
                Decision::Leave(reason) => plan.leave(&path, &reason, None)?,
                Decision::Forget | Decision::Bring(_) => {}
            }
        }
        if doomed.is_empty() {
            return Ok(());
        }
        let uses = ImportIndex::build(plan).uses_of(&doomed);
        while let Some(used) =
            uses.iter().find(|it| doomed.contains(&it.file) && !doomed.contains(&it.importer))
        {
            doomed.remove(&used.file);
            let reason = Reason::DroppedButImported { importer: plan.shown(&used.importer) };
            plan.leave(&used.file, &reason, None)?;
        }
        doomed
            .iter()
            .try_for_each(|path| plan.delete(path, Some("its item no longer has it".to_owned())))
    }
}

/// An update of an unchanged item adds no file that was never installed, as after an adoption.
fn may_create(plan: &mut PlanBuilder<'_>, job: &Job<'_>, file: &RenderedFile) -> Result<bool> {
    let stem = file.path.as_path().file_stem();
    let was_elsewhere = job.old_paths().any(|old| old.as_path().file_stem() == stem);
    Ok((job.brings_news() || was_elsewhere) && !namesakes::forbid(plan, job, &file.path)?)
}

/// The file's situation, and the hash of the item's version. `own` is this item's record of the path, and `record`
/// that or else another item's.
fn assess(
    snapshot: &Snapshot<'_>,
    mode: Mode,
    file: &RenderedFile,
    own: Option<&FileRecord>,
    record: Option<&FileRecord>,
) -> Result<(Situation, Hash)> {
    let RenderedFile { path, text, .. } = file;
    let version = base_hash(text);
    let recorded = match record {
        None => Recorded::No,
        Some(record) if record.ownership == Ownership::Skipped => Recorded::AsUsersOwn,
        Some(record) if record.base == version => Recorded::AsThisItems,
        Some(_) if own.is_some_and(|own| !own.is_held_by_another()) => Recorded::AsThisItems,
        Some(_) => Recorded::AsAnotherItems,
    };
    let is_unchanged = own.is_some_and(|own| own.version() == version)
        || record.is_some_and(|it| it.base == version);
    let base = record.map_or(version, |record| record.base);
    let on_disk = match snapshot.local_state(path, base)? {
        LocalState::Pristine | LocalState::Reformatted if base == version => OnDisk::SameAsUpstream,
        state @ (LocalState::Missing | LocalState::NotText | LocalState::WithMarkers) => {
            OnDisk::Other(state)
        }
        // An update replaces such a file even if the registry has only reformatted its version.
        LocalState::Pristine if mode == Mode::Update => OnDisk::Other(LocalState::Pristine),
        _ if snapshot
            .current(path)?
            .is_some_and(|it| snapshot.merger().same_code(path.as_str(), &it, text)) =>
        {
            OnDisk::SameAsUpstream
        }
        state => OnDisk::Other(state),
    };
    let situation = Situation {
        mode: if snapshot.context.overwrites.contains(path) { Mode::Overwrite } else { mode },
        recorded,
        upstream: if is_unchanged { Upstream::Unchanged } else { Upstream::Changed },
        on_disk,
    };
    Ok((situation, version))
}

/// Another item of this plan has already decided the file.
fn yield_to(
    plan: &mut PlanBuilder<'_>,
    claim: &Claim,
    id: &ItemId,
    file: &RenderedFile,
    own: Option<&FileRecord>,
) -> Option<FileRecord> {
    let is_same_path = claim.file.path == file.path;
    if is_same_path && plan.merger().same_code(file.path.as_str(), &claim.file.text, &file.text) {
        return Some(claim.record.clone());
    }
    let first = &claim.id;
    let message = format!("{first} and {id} both have this file, and differ; it is {first}'s");
    plan.conflict(&claim.file.path, ConflictKind::Kept, message);
    own.map(|own| own.seen_by_item_with(base_hash(&file.text)))
}

fn bring(
    plan: &mut PlanBuilder<'_>,
    id: &ItemId,
    file: &RenderedFile,
    arrival: Arrival,
    record: Option<&FileRecord>,
) -> Result<FileRecord> {
    let RenderedFile { path, text, .. } = file;
    let absolute = plan.draft.absolute(path);
    if arrival != Arrival::AlreadyThere {
        checks::note_hazard(plan, path, id);
    }
    match (arrival, record) {
        (Arrival::AlreadyThere, _) => plan.leave(path, &Reason::AlreadyThere, None)?,
        (Arrival::Merge, Some(record)) => merge_into(plan, file, record)?,
        // No formatter has touched the file so far, so one would bury the registry's change.
        (Arrival::Replace, Some(record))
            if plan.local_state(path, record.base)? == LocalState::Pristine =>
        {
            plan.write(&absolute, text, Action::Overwrite, None)?;
        }
        _ => drop(plan.write(
            &absolute,
            &plan.formatted(&absolute, text),
            Action::Overwrite,
            None,
        )?),
    }
    let ownership = match (arrival, record.map(|record| record.ownership)) {
        (Arrival::Create, _) => Ownership::Created,
        (_, None | Some(Ownership::Skipped)) => Ownership::Preexisting,
        (_, Some(ownership)) => ownership,
    };
    let mut new = FileRecord::new(plan.add_base(text), ownership);
    // A merge into a file of unknown version still leaves out the fixes from before its adoption.
    let stays_unknown =
        arrival == Arrival::Merge && record.is_some_and(FileRecord::is_of_unknown_version);
    new.is_version_known = ownership == Ownership::Adopted && !stays_unknown;
    Ok(new)
}

fn merge_into(plan: &mut PlanBuilder<'_>, file: &RenderedFile, record: &FileRecord) -> Result<()> {
    let base = record.base;
    let is_unknown = record.is_of_unknown_version();
    let RenderedFile { path, text, .. } = file;
    let absolute = plan.draft.absolute(path);
    let is_edited = plan.local_state(path, base)? == LocalState::Edited;
    let current = plan.current(path)?.unwrap_or_default();
    // Only a reformatted file gets here without its base, and it says the same.
    let base = plan.base(path, base).unwrap_or_else(|| current.clone());
    let merged = plan.merger().merge(path.as_str(), &base, &current, text);
    let reason = match (merged.conflicts, is_edited) {
        (0, true) if is_unknown => "of unknown version; its differences kept",
        (0, true) => "your edits kept",
        (0, false) => "your formatting kept",
        (_, false) => return plan.write(&absolute, text, Action::Overwrite, None).map(drop),
        (conflicts, true) => {
            let places = counted(conflicts, "place");
            let ours = if is_unknown { "this file of unknown version" } else { "your edits" };
            let message = format!("{ours} and the registry's changes conflict in {places}");
            plan.conflict(path, ConflictKind::Markers, message);
            "has conflict markers"
        }
    };
    let content = Some(merged.text.into_bytes().into());
    plan.write_bytes(&absolute, content, Action::Merge, Some(reason.to_owned())).map(drop)
}
