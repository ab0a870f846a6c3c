//! Merges the items' CSS into each stylesheet in one pass, and records who brought what, and where it stands.

use std::cell::LazyCell;
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use camino::{Utf8Path, Utf8PathBuf};
use indexmap::IndexMap;
use wensity_base::{ItemId, RelPath, Result};
use wensity_project::record::Style;
use wensity_registry::{ItemType, WENSITY};
use wensity_source::css::{
    self, Brought, Definitions, Outcome, Piece, Place, RecordedPiece, Replace, Wanted,
};

use super::colors::Colors;
use super::existing::Existing;
use super::imported::imported_texts;
use super::pieces::{Keyed, extend_v3_config, pieces_of};
use super::style_removal::{Pieces, keyed, pieces_in, take_out};
use super::tally::Tally;
use super::{Job, Mode, leftovers};
use crate::builder::PlanBuilder;
use crate::reason::Reason;
use crate::theme;
use crate::wording::listed;

/// One item's part in one stylesheet.
struct ItemStyle<'j, 'a> {
    job: &'j mut Job<'a>,
    /// What the registry has.
    wanted: Rc<Vec<Keyed>>,
    /// What the item brought before, without the pieces that it no longer has.
    recorded: Pieces,
    /// Its pieces that were in the stylesheet before it, and so are the user's.
    found: Pieces,
}

/// One piece that the merge is asked for.
struct Request<'a> {
    /// The position of its item.
    item: usize,
    key: &'a String,
    recorded: Option<&'a RecordedPiece>,
}

pub(super) fn merge(plan: &mut PlanBuilder<'_>, jobs: &mut [Job<'_>]) -> Result<()> {
    let mut sheets: IndexMap<Utf8PathBuf, Vec<ItemStyle<'_, '_>>> = IndexMap::new();
    let mut cut_before = HashMap::new();
    let mut existing = Existing::default();
    for job in jobs.iter_mut().filter(|job| job.brings_news()) {
        let colors = Colors::of(plan, job, &mut existing)?;
        extend_v3_config(plan, job, &colors)?;
        let wanted = pieces_of(plan, job, &colors, &mut cut_before)?;
        if wanted.is_empty() && job.new.css.is_empty() {
            continue;
        }
        let path = job.item.package.layout.css.clone();
        let sheet = plan.draft.destination(&path)?;
        let recorded = keyed(job.new.css.get(&sheet).map_or(&[], Style::pieces));
        if job.mode == Mode::Update
            && !job.new.css.keys().all(|sheet| plan.exists(sheet))
            && !plan.exists(&sheet)
        {
            plan.warn(format!(
                "`{}` is missing, so the CSS of {} was not updated",
                plan.shown(&sheet),
                job.id()
            ));
            job.stay_outdated();
            continue;
        }
        let found = keyed(job.new.found_css.pieces());
        let mut item = ItemStyle { job, wanted, recorded, found };
        if !item.sets_theme()
            || (item.job.mode == Mode::Add && !plan.context.overwrites.contains(&sheet))
        {
            item.wanted =
                existing.without_needless(plan, item.job, &item.wanted, &item.recorded)?;
        }
        if item.job.mode == Mode::Add && item.is_behind() {
            item.job.stay_outdated();
        }
        sheets.entry(path).or_default().push(item);
    }
    sheets.into_iter().try_for_each(|(path, items)| merge_sheet(plan, &path, items))
}

impl ItemStyle<'_, '_> {
    /// Whether the registry has changed or dropped a piece that the item brought, or changed one that it found.
    fn is_behind(&self) -> bool {
        self.unchanged_keys().count() < self.recorded.len()
            || self.wanted.iter().any(|(key, piece)| self.has_changed_since_found(key, piece))
    }

    fn has_changed_since_found(&self, key: &str, piece: &Piece) -> bool {
        self.found.get(key).is_some_and(|old| !old.brought.piece.has_value(piece.value.as_deref()))
    }

    /// The pieces whose recorded value is still the registry's.
    fn unchanged_keys(&self) -> impl Iterator<Item = &String> {
        let is_unchanged = |(key, piece): &&Keyed| {
            self.recorded
                .get(key)
                .is_some_and(|old| old.brought.piece.has_value(piece.value.as_deref()))
        };
        self.wanted.iter().filter(is_unchanged).map(|(key, _)| key)
    }

    /// For a theme, a value that differs is what the user asked to change.
    fn sets_theme(&self) -> bool {
        use ItemType::{Base, Font, Style, Theme};
        let item_type = self.job.item.resolved.download.item.item_type();
        self.job.is_requested()
            && self.job.mode != Mode::Update
            && matches!(item_type, Theme | Style | Base | Font)
    }
}

fn merge_sheet(
    plan: &mut PlanBuilder<'_>,
    path: &Utf8Path,
    mut items: Vec<ItemStyle<'_, '_>>,
) -> Result<()> {
    let sheet = plan.draft.destination(path)?;
    let owned = pieces_in(&sheet, plan.new_record.all().map(|(.., item)| item));
    drop_lost(plan, &sheet, &mut items)?;
    let before = plan.draft.text(path)?;
    let is_v4 = items[0].job.item.package.project.tailwind == Some(4);
    let start = before.as_deref().unwrap_or(if is_v4 { "@import \"tailwindcss\";\n" } else { "" });
    let imported = imported_texts(plan, path, start)?;
    let imported: Vec<&str> = imported.iter().map(String::as_str).collect();
    let is_given_up = plan.context.overwrites.contains(&sheet);
    let (wanted, requests) = requests(&items, is_given_up);
    let recorded: Vec<_> = requests.iter().map(|request| request.recorded).collect();
    let (merged, places) = css::merge_recorded(start, &imported, &wanted, &recorded)
        .map_err(|error| error.into_error(plan.draft.shown(path)))?;
    let mut results = Results {
        owned,
        records: items.iter().map(|item| item.recorded.clone()).collect(),
        found: vec![Pieces::new(); items.len()],
        differing: IndexMap::new(),
        unlike: HashSet::new(),
        old_values: Vec::new(),
        tally: Tally::default(),
    };
    let outcomes = merged.outcomes.into_iter().zip(places);
    for ((request, wanted), (outcome, place)) in requests.iter().zip(&wanted).zip(outcomes) {
        results.note(&items[request.item], request, wanted, outcome, place);
    }
    let mut reasons = results.differences(&items);
    let definitions = LazyCell::new(|| Definitions::of(&merged.text, &imported));
    if !results.old_values.is_empty() {
        reasons.extend(results.repeats(&definitions));
    }
    let updated = items.iter().filter(|item| item.job.mode == Mode::Update);
    reasons.extend(updated.filter_map(|item| gone(plan, &sheet, item, &definitions)));
    if merged.text != start {
        plan.modify(path, merged.text.clone(), results.tally.to_string())?;
        if before.is_none() {
            let shown = plan.draft.shown(path);
            plan.warn(format!(
                "no stylesheet was found, so `{shown}` is new; import it in the app's entry"
            ));
        }
    }
    warn_of_effects(plan, &results.tally);
    reasons.iter().try_for_each(|reason| plan.leave(&sheet, reason, None))?;
    for ((item, record), found) in items.iter_mut().zip(results.records).zip(results.found) {
        // Learning what an unchanged item finds is no reason to rewrite the lockfile.
        if item.job.is_changed {
            item.job.new.found_css = Style::new(found.into_values().collect());
        }
        item.job.new.css.remove(&sheet);
        if !record.is_empty() {
            item.job.new.css.insert(sheet.clone(), Style::new(record.into_values().collect()));
        }
    }
    let new_items = items.iter_mut().filter(|item| item.job.old.is_none());
    let unlike = new_items.filter(|item| results.unlike.contains(item.job.id()));
    leftovers::recognise(plan, &sheet, unlike.map(|item| &mut *item.job).collect(), &definitions);
    if results.tally.replaced > 0 {
        follow_replacements(plan, &sheet, &results.owned);
    }
    plan.note_css_diff(path)
}

/// What the merge of one stylesheet means for the record and for the user.
struct Results {
    /// What any item has brought.
    owned: Pieces,
    /// Each item's new record.
    records: Vec<Pieces>,
    /// For each item, its pieces that are the user's.
    found: Vec<Pieces>,
    /// By an item's position, the variables that keep the user's value.
    differing: IndexMap<usize, Vec<String>>,
    /// The items that have found a value other than their own.
    unlike: HashSet<ItemId>,
    /// The pieces that were replaced, as they were before.
    old_values: Vec<Piece>,
    tally: Tally,
}

impl Results {
    fn note(
        &mut self,
        item: &ItemStyle<'_, '_>,
        request: &Request<'_>,
        &Wanted { piece, replace, .. }: &Wanted<'_>,
        outcome: Outcome,
        place: Option<Place>,
    ) {
        self.tally.count(&outcome, piece);
        let owned = self.owned.get(request.key);
        // The new value was due, so its line has been edited, deleted, or cannot be told from the user's.
        let was_due = matches!(replace, Replace::IfStill(old) | Replace::IfStillThere(old)
            if !old.has_value(piece.value.as_deref()));
        let is_edited = |current: &str| {
            item.job.mode != Mode::Add
                && request.recorded.is_some_and(|old| !old.brought.piece.has_value(Some(current)))
        };
        let recorded = match (outcome, owned) {
            (Outcome::Added(piece), _) => {
                RecordedPiece { brought: Brought { piece, replaced: None }, place }
            }
            (Outcome::Replaced(old), owned) => {
                // What a removal puts back is the user's value, never an item's earlier one.
                let ours = owned.filter(|it| it.brought.piece.has_value(Some(&old)));
                self.old_values.push(Piece { value: Some(old.clone()), ..piece.clone() });
                let replaced = ours.map_or(Some(old), |ours| ours.brought.replaced.clone());
                RecordedPiece { brought: Brought { piece: piece.clone(), replaced }, place }
            }
            (outcome, None) => return self.note_found(item, request, piece, &outcome),
            (Outcome::Differs(current), _)
                if item.sets_theme() || was_due || is_edited(&current) =>
            {
                return self.differing.entry(request.item).or_default().push(piece.name.clone());
            }
            // Another item brought it, and this one now keeps it there too.
            (Outcome::Present | Outcome::Differs(_), Some(owned)) => owned.clone(),
        };
        self.owned.insert(request.key.clone(), recorded.clone());
        self.records[request.item].insert(request.key.clone(), recorded);
    }

    /// The line is the user's. As with an edited line, the recorded value moves only when the line has the new one.
    fn note_found(
        &mut self,
        item: &ItemStyle<'_, '_>,
        request: &Request<'_>,
        piece: &Piece,
        outcome: &Outcome,
    ) {
        let differs = matches!(outcome, Outcome::Differs(_));
        let is_missed =
            item.job.mode != Mode::Add && item.has_changed_since_found(request.key, piece);
        if differs && (item.sets_theme() || is_missed) {
            self.differing.entry(request.item).or_default().push(piece.name.clone());
        }
        self.unlike.extend(differs.then(|| item.job.id().clone()));
        // A statement has no value that could change.
        if piece.value.is_some() {
            let earlier = item.found.get(request.key).filter(|_| differs).cloned();
            let found = earlier.unwrap_or_else(|| RecordedPiece {
                brought: Brought { piece: piece.clone(), replaced: None },
                place: None,
            });
            self.found[request.item].insert(request.key.clone(), found);
        }
    }

    fn differences(&self, items: &[ItemStyle<'_, '_>]) -> Vec<Reason> {
        let reason = |(position, names): (&usize, &Vec<String>)| Reason::CssDiffers {
            names: listed(names),
            item: items[*position].job.id().clone(),
            is_theme: items[*position].sets_theme(),
        };
        self.differing.iter().map(reason).collect()
    }

    /// A new value has no effect while a later line repeats the old one.
    fn repeats(&self, definitions: &Definitions) -> Option<Reason> {
        let repeated = self.old_values.iter().filter(|old| definitions.ends_with(old));
        let names: Vec<&str> = repeated.map(|old| old.name.as_str()).collect();
        (!names.is_empty()).then(|| Reason::CssRepeated { names: listed(&names) })
    }
}

/// A user deletes a piece here and there. When nothing of an item's own is left, a stash or a merge is the likelier
/// cause, so an update says so.
fn gone(
    plan: &PlanBuilder<'_>,
    sheet: &RelPath,
    item: &ItemStyle<'_, '_>,
    definitions: &Definitions,
) -> Option<Reason> {
    let (left, missing): (Vec<&String>, Vec<&String>) =
        item.recorded.keys().partition(|key| definitions.has(key));
    if missing.is_empty() {
        return None;
    }
    let others = plan.record.all().filter(|(key, id, _)| *key != plan.key || *id != item.job.id());
    let of_others = pieces_in(sheet, others.map(|(.., item)| item));
    let are_shared = |keys: &[&String]| keys.iter().all(|key| of_others.contains_key(*key));
    let is_gone = left.is_empty() || (are_shared(&left) && !are_shared(&missing));
    let names: Vec<&str> =
        missing.iter().map(|key| item.recorded[*key].brought.piece.name.as_str()).collect();
    is_gone.then(|| Reason::CssGone { names: listed(&names), item: item.job.id().clone() })
}

/// What to ask of the merge. `is_given_up` says that a person has agreed to lose their values in this stylesheet.
fn requests<'a>(
    items: &'a [ItemStyle<'_, '_>],
    is_given_up: bool,
) -> (Vec<Wanted<'a>>, Vec<Request<'a>>) {
    let mut wanted = Vec::new();
    let mut requests = Vec::new();
    // Of two items that differ on a piece, the one whose value stands would otherwise lose it on every run.
    let upheld: HashSet<&String> = items.iter().flat_map(ItemStyle::unchanged_keys).collect();
    for (position, item) in items.iter().enumerate() {
        let is_marked = item.job.item.resolved.address.namespace() == Some(WENSITY);
        for (key, piece) in item.wanted.iter() {
            let recorded = item.recorded.get(key);
            let replace = match (item.job.mode, recorded.map(|it| &it.brought.piece)) {
                (mode, _) if item.sets_theme() && (mode == Mode::Overwrite || is_given_up) => {
                    Replace::Always
                }
                // The user may have changed or deleted it, and the registry has not.
                (Mode::Update, Some(old)) if old.has_value(piece.value.as_deref()) => continue,
                _ if upheld.contains(key) => Replace::Never,
                (Mode::Update, Some(old)) => Replace::IfStillThere(old),
                (Mode::Overwrite, Some(old)) => Replace::IfStill(old),
                (Mode::Add, _) | (_, None) => Replace::Never,
            };
            wanted.push(Wanted { piece, is_marked, replace });
            requests.push(Request { item: position, key, recorded });
        }
    }
    (wanted, requests)
}

/// What an updated item no longer has goes, unless another item has it.
fn drop_lost(
    plan: &mut PlanBuilder<'_>,
    sheet: &RelPath,
    items: &mut [ItemStyle<'_, '_>],
) -> Result<()> {
    let mut lost = Pieces::new();
    let mut updated = HashSet::new();
    for item in items.iter_mut().filter(|item| item.job.mode != Mode::Add) {
        let has: HashSet<&String> = item.wanted.iter().map(|(key, _)| key).collect();
        lost.extend(item.recorded.extract_if(.., |key, _| !has.contains(key)));
        updated.insert(item.job.id().clone());
    }
    if lost.is_empty() {
        return Ok(());
    }
    let others =
        plan.new_record.all().filter(|(key, id, _)| *key != plan.key || !updated.contains(*id));
    let of_others = pieces_in(sheet, others.map(|(.., item)| item));
    let wanted: HashSet<&String> =
        items.iter().flat_map(|item| item.wanted.iter().map(|(key, _)| key)).collect();
    lost.retain(|key, _| !wanted.contains(key) && !of_others.contains_key(key));
    take_out(plan, sheet, &Vec::from_iter(lost.into_values()))
}

/// The other items that share a replaced piece must know its new value, or none of them could remove it.
fn follow_replacements(plan: &mut PlanBuilder<'_>, sheet: &RelPath, owned: &Pieces) {
    let mut renewed: Vec<(Style, Style)> = Vec::new();
    for style in plan.new_record.all_mut().filter_map(|(_, item)| item.css.get_mut(sheet)) {
        if !renewed.iter().any(|(old, _)| old == style) {
            let pieces = style.pieces().iter();
            let pieces =
                pieces.map(|old| owned.get(&old.brought.piece.key()).unwrap_or(old).clone());
            renewed.push((style.clone(), Style::new(pieces.collect())));
        }
        if let Some((_, new)) = renewed.iter().find(|(old, _)| old == style) {
            *style = new.clone();
        }
    }
}

fn warn_of_effects(plan: &mut PlanBuilder<'_>, tally: &Tally) {
    plan.warnings.extend(tally.caution());
    if tally.has_added_dark_variant {
        let warning = theme::dark_variant_warning(&plan.draft, &plan.project);
        plan.warnings.extend(warning);
    }
}
