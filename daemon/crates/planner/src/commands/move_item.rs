//! `wensity mv`: an installed file to another place, with its record and every import of it.

use std::collections::{BTreeMap, BTreeSet};

use camino::{Utf8Path, Utf8PathBuf};
use wensity_base::{Code, Error, Hash, ItemId, RelPath, Result, paths};
use wensity_project::{Package, import_candidates, without_script_extension};
use wensity_source::script::is_script;

use crate::builder::PlanBuilder;
use crate::imports::{ImportIndex, Target};
use crate::snapshot::{Snapshot, move_in_record};
use crate::{Action, ChangeKind, Context, Plan, PlannedItem};

/// From the old path to the new.
type Moves = BTreeMap<RelPath, RelPath>;

/// A file that moves, or imports one that does.
struct Rewritten {
    path: RelPath,
    content: Vec<u8>,
    /// The base with the same imports changed, so that the change is not taken for an edit.
    base: Option<String>,
}

/// `item` names an installed item, or one installed file. Both it and `target` may be paths from `directory`.
pub fn move_item(
    context: &Context<'_>,
    directory: &Utf8Path,
    item: &str,
    target: &str,
) -> Result<Plan> {
    let mut plan = PlanBuilder::new(context)?;
    let (id, files) = files_named(&plan, directory, item)?;
    let moves = destinations(&plan, &id, &files, directory, target)?;
    let mut index = ImportIndex::build(&plan);
    let importers = index.uses_of(moves.keys()).into_iter().map(|it| it.importer);
    let affected: BTreeSet<RelPath> = importers.chain(moves.keys().cloned()).collect();
    let rewritten =
        affected.iter().cloned().map(|path| rewrite_file(&plan, &mut index, &moves, path));
    let rewritten = rewritten.collect::<Result<Vec<_>>>()?;
    drop(index);
    plan.known_importers = Some(affected);

    for Rewritten { path, content, base } in rewritten {
        let (target, reason) = match moves.get(&path) {
            Some(target) => (target, format!("moved from {}", plan.shown(&path))),
            None => (&path, "imports updated".to_owned()),
        };
        if *target != path {
            plan.delete(&path, None)?;
        } else if plan.draft.read(&plan.draft.absolute(&path))?.as_deref() == Some(&content) {
            plan.warn(format!(
                "`{}` may load a moved file by a pattern; check it",
                plan.shown(&path)
            ));
            continue;
        }
        plan.write_bytes(
            &plan.draft.absolute(target),
            Some(content.into()),
            Action::Modify,
            Some(reason),
        )?;
        if let Some(base) = base {
            let base = plan.add_base(&base);
            let records =
                plan.new_record.all_mut().filter_map(|(_, item)| item.files.get_mut(&path));
            records.for_each(|record| record.base = base);
        }
    }
    for (old, new) in &moves {
        update_manifest(&mut plan, old, new)?;
    }
    move_in_record(&mut plan.new_record, &moves);
    let planned = PlannedItem::recorded(&id, plan.items().get(&id));
    plan.result.items.push(planned);
    plan.seal()?;
    let mut entry = plan.history_entry(ChangeKind::Move)?;
    entry.add_moves(&moves);
    plan.enter_in_history(entry)
}

fn files_named(
    snapshot: &Snapshot<'_>,
    directory: &Utf8Path,
    name: &str,
) -> Result<(ItemId, Vec<RelPath>)> {
    if let Ok(path) = snapshot.draft.destination(&paths::join(directory, name))
        && let Some((id, _)) =
            snapshot.items().iter().find(|(_, item)| item.files.contains_key(&path))
    {
        return Ok((id.clone(), vec![path]));
    }
    let id = snapshot.find_installed(name)?;
    let files = snapshot.items()[&id].files.keys().cloned().collect();
    Ok((id, files))
}

fn destinations(
    snapshot: &Snapshot<'_>,
    id: &ItemId,
    files: &[RelPath],
    directory: &Utf8Path,
    target: &str,
) -> Result<Moves> {
    let refuse =
        |message: String, hint: &str| Err(Error::new(Code::InvalidInput, message).hint(hint));
    let path = paths::join(directory, target);
    let is_folder =
        target.ends_with('/') || path.extension().is_none() || snapshot.draft.is_directory(&path);
    let mut present: Vec<&RelPath> = files.iter().filter(|file| snapshot.exists(file)).collect();
    if !is_folder && present.len() > 1 {
        present.retain(|file| file.as_path().file_stem() == Some(id.name()));
        if present.len() != 1 {
            return refuse(
                format!("{id} has several files"),
                "name a folder for all of them, or the path of one in place of the item",
            );
        }
    }
    let Some(first) = present.first() else {
        return refuse(
            format!("{id} has no file to move"),
            "`wensity status` lists the files that are missing",
        );
    };
    let holds_all =
        |folder: &&Utf8Path| present.iter().all(|file| file.as_path().starts_with(folder));
    let common = first.as_path().ancestors().skip(1).find(holds_all).unwrap_or("".into());
    let mut moves = Moves::new();
    for file in &present {
        let below = file.as_path().strip_prefix(common).unwrap_or(file.as_path());
        let typed = if is_folder { path.join(below) } else { path.clone() };
        let new = snapshot.typed_path(&typed)?;
        let is_recorded =
            snapshot.record.all().flat_map(|(.., item)| item.bases()).any(|(it, _)| *it == new);
        let current = snapshot.draft.absolute(file);
        let other = answering_to_same_import(snapshot, &new).find(|other| *other != current);
        let changes_only_case = typed != current
            && paths::text(&typed).to_lowercase() == current.as_str().to_lowercase();
        if new == **file && changes_only_case {
            return refuse(
                format!(
                    "this disk takes `{}` for `{}`",
                    snapshot.draft.shown(&typed),
                    snapshot.shown(file)
                ),
                "nothing was changed; move it to another name first, and from there to this one",
            );
        } else if new == **file {
            continue;
        } else if new.as_path().extension() != file.as_path().extension() {
            return refuse(
                format!("`{}` must keep its extension", snapshot.shown(file)),
                "name a folder, or a file with the same extension",
            );
        } else if let Some(taken) = other.or(is_recorded.then(|| snapshot.draft.absolute(&new))) {
            return refuse(
                format!("`{}` is there already", snapshot.draft.shown(&taken)),
                "nothing was changed; name another path",
            );
        }
        moves.insert((*file).clone(), new);
    }
    Ok(moves)
}

/// The files that an import of `path` could also mean: `pill.ts` and `pill/index.tsx` for `pill.tsx`, and the reverse.
fn answering_to_same_import(
    snapshot: &Snapshot<'_>,
    path: &RelPath,
) -> impl Iterator<Item = Utf8PathBuf> {
    let path = snapshot.draft.absolute(path);
    let folder = without_script_extension(path.as_str()).strip_suffix("/index");
    let mut files = Vec::from_iter(import_candidates(&path));
    files.extend(folder.into_iter().flat_map(|folder| import_candidates(folder.into())));
    files.into_iter().filter(|file| snapshot.draft.is_file(file))
}

/// Rewrites the `exports` and `main` by which a `package.json` names a file that moves within its package.
fn update_manifest(plan: &mut PlanBuilder<'_>, old: &RelPath, new: &RelPath) -> Result<()> {
    let [old, new] = [old, new].map(|path| plan.draft.absolute(path));
    let package = Package::owning(&plan.draft, &old);
    let manifest = package.join("package.json");
    let [old_entry, new_entry] =
        [&old, &new].map(|file| format!("\"{}\"", paths::dotted(&package, file)));
    let Some(bytes) = plan.draft.read(&manifest)? else { return Ok(()) };
    match str::from_utf8(&bytes) {
        Ok(text) if text.contains(&old_entry) && new.starts_with(&package) => {
            plan.modify(&manifest, text.replace(&old_entry, &new_entry), "path updated")?;
        }
        Ok(text) if text.contains(&old_entry) => {
            let shown = plan.draft.shown(&manifest);
            plan.warn(format!("`{shown}` still names {old_entry}, which has left that package"));
        }
        _ => {}
    }
    Ok(())
}

fn rewrite_file<'a>(
    snapshot: &Snapshot<'a>,
    index: &mut ImportIndex<'a>,
    moves: &Moves,
    path: RelPath,
) -> Result<Rewritten> {
    let bytes = snapshot.draft.read(&snapshot.draft.absolute(&path))?.unwrap_or_default();
    let base: Option<Hash> =
        snapshot.record.all().find_map(|(.., item)| Some(item.files.get(&path)?.base));
    let mut rewriter =
        Rewriter { snapshot, index, moves, path: &path, is_installed: base.is_some() };
    let content = match str::from_utf8(&bytes) {
        Ok(text) => rewriter.rewrite(text).into_bytes(),
        Err(_) if moves.contains_key(&path) => bytes.to_vec(),
        Err(_) => {
            let message = format!(
                "`{}` imports a file that would move, and is not UTF-8",
                snapshot.shown(&path)
            );
            return Err(Error::new(Code::ConfigInvalid, message)
                .hint("nothing was changed; save it as UTF-8"));
        }
    };
    let base = base.and_then(|base| snapshot.base(&path, base)).map(|base| rewriter.rewrite(&base));
    Ok(Rewritten { path, content, base })
}

struct Rewriter<'r, 'a> {
    snapshot: &'r Snapshot<'a>,
    index: &'r mut ImportIndex<'a>,
    moves: &'r Moves,
    /// The importer, before any move.
    path: &'r RelPath,
    is_installed: bool,
}

impl Rewriter<'_, '_> {
    fn rewrite(&mut self, text: &str) -> String {
        let importer = self.snapshot.draft.absolute(self.path);
        let mut rewritten = text.to_owned();
        for import in self.index.imports_in(&importer, text).into_iter().rev() {
            let written = &text[import.span.clone()];
            let (written, query) = written.split_at(written.find('?').unwrap_or(written.len()));
            if let Some(specifier) = self.new_specifier(&importer, written, &import.target) {
                rewritten.replace_range(import.span, &(specifier + query));
            }
        }
        rewritten
    }

    /// `None` where the import still leads to its file.
    fn new_specifier(
        &mut self,
        importer: &Utf8Path,
        written: &str,
        target: &Target,
    ) -> Option<String> {
        let draft = &self.snapshot.draft;
        let file = match target {
            Target::File(file) => file.clone(),
            Target::UnknownAlias(_) => {
                self.moves.keys().map(|it| draft.absolute(it)).find(|it| target.may_be(it))?
            }
            // A pattern, or a file that a build generates, is still meant from the importer's old folder.
            Target::Folder(_) | Target::Nothing
                if written.starts_with("./") || written.starts_with("../") =>
            {
                let moved = self.after_move(importer);
                let old_folder = importer.parent()?;
                let new_folder = moved.parent()?;
                return (old_folder != new_folder)
                    .then(|| paths::dotted(new_folder, &paths::join(old_folder, written)));
            }
            Target::Folder(_) | Target::Package(_) | Target::Nothing => return None,
        };
        let [new_importer, new_file] = [importer, &file].map(|path| self.after_move(path));
        let resolver = &mut self.index.resolver;
        let is_relative = written.starts_with('.');
        let way = |from: &Utf8Path, to: &Utf8Path| paths::dotted(from.parent().unwrap_or(from), to);
        let is_unaffected = match is_relative {
            true => way(importer, &file) == way(&new_importer, &new_file),
            false => {
                file == new_file
                    && resolver.package_of(importer) == resolver.package_of(&new_importer)
            }
        };
        if is_unaffected {
            return None;
        }
        // An installed file is written as an update would write it. The user's own keeps its manner, and so
        // does the path of an image or a stylesheet, which `url()` and `new URL()` would not find by an alias.
        let specifier = match is_relative && !(self.is_installed && is_script(file.as_str())) {
            true => way(&new_importer, &new_file),
            false => resolver.specifier_like(written, &new_importer, &new_file),
        };
        let stem = without_script_extension(&specifier);
        let ending = &written[without_script_extension(written).len()..];
        Some(match (ending, is_relative) {
            ("", false) => specifier,
            ("", true) => stem
                .strip_suffix("/index")
                .filter(|it| !it.ends_with('.'))
                .unwrap_or(stem)
                .to_owned(),
            (ending, _) => format!("{stem}{ending}"),
        })
    }

    fn after_move(&self, path: &Utf8Path) -> Utf8PathBuf {
        let draft = &self.snapshot.draft;
        let moved = self.moves.iter().find(|(old, _)| draft.absolute(old) == path);
        moved.map_or_else(|| path.to_owned(), |(_, new)| draft.absolute(new))
    }
}
