//! Finds recorded files that the user has moved by hand, and a project whose folder was renamed.

use std::collections::{BTreeMap, HashSet};

use aho_corasick::AhoCorasick;
use camino::{Utf8Path, Utf8PathBuf};
use wensity_base::{Hash, RelPath};
use wensity_project::record::{Bases, Record, base_hash};
use wensity_project::{Draft, Family, Package, Project, without_script_extension};
use wensity_source::script::scan;

use super::Words;

const DEEPEST: usize = 32;
/// The share of words that a file must have in common with a base to be taken for the missing file.
const LIKENESS_UNDER_SAME_NAME: f32 = 0.5;
const LIKENESS_UNDER_OTHER_NAME: f32 = 0.8;

#[derive(Debug, Default)]
pub(crate) struct Moves {
    /// From the path in the lockfile to where the file is now.
    pub files: BTreeMap<RelPath, RelPath>,
    /// The key under which the lockfile still has this project.
    pub old_key: Option<String>,
}

impl Moves {
    /// Brings `record` in line with the disk.
    pub(super) fn follow(
        draft: &Draft<'_>,
        project: &Project,
        bases: &Bases,
        record: &mut Record,
    ) -> Self {
        let mut moves = Self::default();
        moves.follow_renamed_project(draft, record);
        let mut found = find_by_content(draft, project, bases, record);
        found.extend(find_by_case(draft, record));
        found.extend(find_stylesheets(draft, project, record));
        move_in_record(record, &found);
        for (old, new) in found {
            let stored = moves.origin_of(&old).cloned().unwrap_or(old);
            moves.files.insert(stored, new);
        }
        moves
    }

    /// Where the lockfile has the file that is now at `path`.
    pub(crate) fn origin_of(&self, path: &RelPath) -> Option<&RelPath> {
        self.files.iter().find(|(_, new)| *new == path).map(|(old, _)| old)
    }

    /// A record whose folder is gone is this project's, if most of its files are here.
    fn follow_renamed_project(&mut self, draft: &Draft<'_>, record: &mut Record) {
        let key = draft.location.key();
        let is_gone = |old: &&str| !draft.is_package(&draft.location.root.join(old));
        let paths_of = |key: &str| {
            let items = record.items(key).values();
            items.flat_map(|item| item.bases().map(|(path, _)| path).chain(item.css.keys()))
        };
        // Two apps often have the same components, so a file that this one installed itself proves nothing.
        let own: HashSet<&RelPath> = paths_of(&key).collect();
        let paths_here = |old_key: &str| {
            let moved = paths_of(old_key).filter_map(|path| {
                let below = path.as_path().strip_prefix(old_key).ok()?;
                Some((path.clone(), RelPath::new(&format!("{key}/{below}")).ok()?))
            });
            let moved: BTreeMap<RelPath, RelPath> = moved.collect();
            let is_here =
                |path: &&RelPath| !own.contains(path) && draft.is_file(&draft.absolute(path));
            let present = moved.values().filter(is_here).count();
            (present * 2 > moved.len()).then(|| (present, old_key.to_owned(), moved))
        };
        let others = record.keys().filter(|old| *old != key && key != ".").filter(is_gone);
        let Some((_, old_key, moved)) = others.filter_map(paths_here).max() else { return };
        move_in_record(record, &moved);
        for (id, mut item) in std::mem::take(record.items_mut(&old_key)) {
            for specs in [&mut item.dependencies, &mut item.dev_dependencies] {
                if let Some(own) = specs.remove(&old_key) {
                    specs.insert(key.clone(), own);
                }
            }
            record.items_mut(&key).entry(id).or_insert(item);
        }
        self.files = moved;
        self.old_key = Some(old_key);
    }
}

/// Gives the files their new paths, in every item that has them.
pub(crate) fn move_in_record(record: &mut Record, moves: &BTreeMap<RelPath, RelPath>) {
    if moves.is_empty() {
        return;
    }
    for (_, item) in record.all_mut() {
        // A record of version 1 has only its path to say which of the item's files it is.
        for (path, file) in item.files.iter_mut().filter(|(path, _)| moves.contains_key(*path)) {
            file.source.get_or_insert_with(|| path.to_string());
        }
        item.move_files(|path| moves.get(path).cloned());
    }
}

/// The CSS of a stylesheet that is gone is looked for in the one that the project has now.
fn find_stylesheets(
    draft: &Draft<'_>,
    project: &Project,
    record: &Record,
) -> Vec<(RelPath, RelPath)> {
    let items = record.items(&draft.location.key()).iter();
    let sheets = items.flat_map(|(id, item)| item.css.iter().map(move |sheet| (id, sheet)));
    let gone = sheets.filter(|(_, (sheet, _))| !draft.is_file(&draft.absolute(sheet)));
    gone.filter_map(|(id, (sheet, style))| {
        let family = Family::of(id.as_str().split('/').next());
        let now = project.layout(draft, family).css;
        let text = draft.text(&now).ok()??;
        let has_some = style.pieces().iter().any(|it| text.contains(&it.brought.piece.name));
        Some((sheet.clone(), draft.destination(&now).ok().filter(|_| has_some)?))
    })
    .collect()
}

/// Where case is ignored, a file that was renamed from `card.tsx` to `Card.tsx` still answers to its old name.
fn find_by_case(draft: &Draft<'_>, record: &Record) -> BTreeMap<RelPath, RelPath> {
    let own = record.items(&draft.location.key()).values().flat_map(|item| item.bases());
    own.filter_map(|(path, _)| {
        let real = draft.real(&draft.absolute(path)).ok()?;
        let now = wensity_base::paths::below(&draft.location.root, &real)?;
        let is_respelled =
            now != path.as_str() && now.to_lowercase() == path.as_str().to_lowercase();
        Some((path.clone(), is_respelled.then(|| RelPath::new(&now).ok())??))
    })
    .collect()
}

/// A recorded file that is not where the record has it.
struct MissingFile<'a> {
    path: &'a RelPath,
    hash: Hash,
    /// Empty if the base is lost, and then only an unedited file is found.
    base: String,
    exports: Vec<String>,
}

fn find_by_content(
    draft: &Draft<'_>,
    project: &Project,
    bases: &Bases,
    record: &Record,
) -> BTreeMap<RelPath, RelPath> {
    let own = record.items(&draft.location.key()).values().flat_map(|item| item.bases());
    let absent: BTreeMap<&RelPath, Hash> =
        own.filter(|(path, _)| !draft.is_file(&draft.absolute(path))).collect();
    let mut missing: Vec<MissingFile<'_>> = Vec::new();
    for (path, hash) in absent {
        let base = bases.read(draft, path, hash).unwrap_or_default();
        missing.push(MissingFile {
            path,
            hash,
            exports: named_exports(path.as_str(), &base),
            base,
        });
    }
    if missing.is_empty() {
        return BTreeMap::new();
    }
    let candidates = untracked_files(draft, project, record);
    // A namesake is the usual case, and is found without reading the whole project.
    let mut found = best_matches(draft, &missing, &candidates, Search::Namesakes);
    missing.retain(|file| !found.contains_key(file.path));
    if !missing.is_empty() {
        let taken: HashSet<Utf8PathBuf> = found.values().map(|path| draft.absolute(path)).collect();
        let rest: Vec<_> = candidates.into_iter().filter(|path| !taken.contains(path)).collect();
        found.extend(best_matches(draft, &missing, &rest, Search::Everywhere));
    }
    found
}

/// The files that no item has, in this project and in the workspace's packages that it uses. Another app's copy of
/// a component is not this one's.
fn untracked_files(draft: &Draft<'_>, project: &Project, record: &Record) -> Vec<Utf8PathBuf> {
    let location = draft.location;
    let ui_package =
        Package::owning(draft, &project.layout(draft, Family::Shadcn).ui.path.join("_"));
    let is_used = |dir: &Utf8PathBuf| {
        let manifest = draft.json(&dir.join("package.json")).ok().flatten().unwrap_or_default();
        *dir == ui_package
            || manifest["name"].as_str().is_some_and(|it| project.package.declared(it).is_some())
    };
    let members = location.members(draft.files).unwrap_or_default().into_iter().map(|it| it.dir);
    let used = members.filter(|dir| !dir.starts_with(&location.dir)).filter(is_used);
    let tracked: HashSet<Utf8PathBuf> = record
        .all()
        .flat_map(|(.., item)| item.bases())
        .map(|(path, _)| draft.absolute(path))
        .collect();
    let files = used.chain([location.dir.clone()]).flat_map(|dir| draft.walk(&dir, DEEPEST));
    files.filter(|path| !tracked.contains(path)).collect()
}

#[derive(Clone, Copy)]
enum Search {
    Namesakes,
    Everywhere,
}

/// Pairs missing files with candidates, the most alike first. A file with two equally good candidates stays missing.
fn best_matches(
    draft: &Draft<'_>,
    missing: &[MissingFile<'_>],
    candidates: &[Utf8PathBuf],
    search: Search,
) -> BTreeMap<RelPath, RelPath> {
    let names: Vec<String> = missing.iter().map(|file| plain_name(file.path.as_path())).collect();
    let extensions: HashSet<_> =
        missing.iter().map(|file| file.path.as_path().extension()).collect();
    // A file that is alike has the base's first export, so one pass over its text finds whose it may be.
    let marks = missing.iter().map(|file| file.exports.first().map_or("\0", String::as_str));
    let Ok(marks) = AhoCorasick::new(marks) else { return BTreeMap::new() };
    let mut pairs: Vec<(f32, usize, &Utf8PathBuf)> = Vec::new();
    for candidate in candidates {
        let name = plain_name(candidate);
        let is_worth_reading = match search {
            Search::Namesakes => names.contains(&name),
            Search::Everywhere => extensions.contains(&candidate.extension()),
        };
        let Some(bytes) = is_worth_reading.then(|| draft.read_source(candidate)).flatten() else {
            continue;
        };
        let text = String::from_utf8_lossy(&bytes);
        let hash = base_hash(&text);
        let marked: HashSet<usize> =
            marks.find_overlapping_iter(&*text).map(|it| it.pattern().as_usize()).collect();
        for (position, file) in missing.iter().enumerate() {
            let least = match search {
                Search::Namesakes if names[position] == name => LIKENESS_UNDER_SAME_NAME,
                Search::Everywhere if marked.contains(&position) || hash == file.hash => {
                    LIKENESS_UNDER_OTHER_NAME
                }
                Search::Namesakes | Search::Everywhere => continue,
            };
            let likeness = if hash == file.hash {
                1.0
            } else {
                Words::of(&file.base).likeness(&Words::of(&text))
            };
            if likeness >= least && file.is_exported_by(candidate, &text) {
                pairs.push((likeness, position, candidate));
            }
        }
    }
    pairs.sort_by(|one, other| other.0.total_cmp(&one.0).then(one.1.cmp(&other.1)));
    let mut found = BTreeMap::new();
    let mut settled = HashSet::new();
    let mut taken = HashSet::new();
    for equals in pairs.chunk_by(|one, other| (one.0, one.1) == (other.0, other.1)) {
        if let (true, [(_, position, candidate)]) = (settled.insert(equals[0].1), equals)
            && taken.insert(*candidate)
            && let Ok(path) = draft.destination(candidate)
        {
            found.insert(missing[*position].path.clone(), path);
        }
    }
    found
}

impl MissingFile<'_> {
    /// Two components can be alike in all but their names, as shadcn's menus are.
    fn is_exported_by(&self, path: &Utf8Path, text: &str) -> bool {
        let exports = named_exports(path.as_str(), text);
        self.exports.iter().filter(|name| exports.contains(name)).count() * 2 >= self.exports.len()
    }
}

pub(crate) fn named_exports(path: &str, text: &str) -> Vec<String> {
    let exports = scan(path, text).map(|module| module.exports).unwrap_or_default();
    exports.into_iter().filter(|name| name != "default").collect()
}

/// `DatePicker.tsx`, `date-picker.jsx` and `date-picker/index.tsx` have one name.
pub(crate) fn plain_name(path: &Utf8Path) -> String {
    let path = wensity_base::paths::text(path);
    let stem = without_script_extension(&path);
    let name = stem.strip_suffix("/index").unwrap_or(stem).rsplit('/').next().unwrap_or_default();
    name.replace(['-', '_'], "").to_lowercase()
}
