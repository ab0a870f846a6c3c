//! A file's *base* is the registry's version that last arrived in it: the common ancestor in an update's merge.
//!
//! The record names a base by its hash. The base is stored in `.wensity/base` under a name that follows from the
//! component's path, so an update changes a file that git already tracks, and `git stash` or `git commit -a` keep
//! the base together with the lockfile. A base that is replaced goes to `.wensity/local/bases`, where `undo` and
//! another branch still find it.

use std::cell::OnceCell;
use std::collections::{BTreeMap, HashMap, HashSet};

use camino::{Utf8Path, Utf8PathBuf};
use wensity_base::{Hash, RelPath, Result, limits};
use wensity_source::parallel;
use wensity_source::text::normalize;

use super::{Record, compress, decompress};
use crate::Draft;

const COMMITTED: &str = ".wensity/base";
const REPLACED: &str = ".wensity/local/bases";
/// Leaves room for the rest of a base's name within a file system's limit of 255 bytes.
const LONGEST_NAME: usize = 200;

/// Line ends are left out, so that a checkout with other ones has the same bases.
pub fn base_hash(text: &str) -> Hash {
    Hash::of(normalize(text).as_bytes())
}

/// How the files in `.wensity/base` are named.
#[derive(Clone, Copy)]
pub(super) enum Naming {
    /// As in format version 1.
    ByHash,
    ByPath,
}

/// By a name in `.wensity/base`: the component, and the base that the file of that name holds.
type BaseFiles<'a> = BTreeMap<String, (&'a RelPath, Hash)>;

impl Naming {
    pub(super) fn files_of(self, record: &Record) -> BaseFiles<'_> {
        let mut files = BaseFiles::new();
        for (path, hash) in record.all().flat_map(|(.., item)| item.bases()) {
            let name = name_by_path(path);
            // After a git merge, two items may disagree about a file's base.
            let is_taken = files.get(&name).is_some_and(|(_, other)| *other != hash);
            let name = match self {
                Self::ByPath if !is_taken => name,
                Self::ByPath | Self::ByHash => name_by_hash(hash),
            };
            files.insert(name, (path, hash));
        }
        files
    }
}

fn name_by_hash(hash: Hash) -> String {
    format!("{hash}.gz")
}

fn name_by_path(path: &RelPath) -> String {
    let name = path.as_path().file_name().unwrap_or_default().trim_start_matches('.');
    let name = &name[..name.floor_char_boundary(LONGEST_NAME)];
    format!("{name}.{}.gz", &Hash::of(path.as_str()).to_string()[..12])
}

fn file_in(draft: &Draft<'_>, folder: &str, name: &str) -> Utf8PathBuf {
    draft.location.root.join(folder).join(name)
}

fn read_file(draft: &Draft<'_>, file: &Utf8Path) -> Option<String> {
    String::from_utf8(decompress(&draft.read(file).ok()??, limits::ITEM_BYTES)?).ok()
}

fn read_if_it_holds(draft: &Draft<'_>, file: &Utf8Path, hash: Hash) -> Option<String> {
    read_file(draft, file).filter(|text| Hash::of(text) == hash)
}

/// The bases that a workspace has, and those that a plan adds.
#[derive(Default)]
pub struct Bases {
    added: HashMap<Hash, String>,
    /// Every file of `.wensity/base` by what it holds, read only when a base is not where its name says.
    listed: OnceCell<HashMap<Hash, Utf8PathBuf>>,
}

impl Bases {
    /// Takes a registry's version of a file. It is stored if the record comes to name it.
    pub fn add(&mut self, text: &str) -> Hash {
        let text = normalize(text);
        let hash = Hash::of(text.as_bytes());
        self.added.entry(hash).or_insert_with(|| text.into_owned());
        hash
    }

    /// The base of the file at `path`, wherever this machine still has it.
    pub fn read(&self, draft: &Draft<'_>, path: &RelPath, hash: Hash) -> Option<String> {
        let unedited_file = || {
            let bytes = draft.original(&draft.absolute(path)).ok()??;
            let text = normalize(str::from_utf8(&bytes).ok()?).into_owned();
            (Hash::of(&text) == hash).then_some(text)
        };
        let added = self.added.get(&hash).cloned();
        added
            .or_else(|| Self::read_committed(draft, path, hash))
            .or_else(unedited_file)
            .or_else(|| self.search(draft, hash))
    }

    /// The base of the file at `path`, if it is where a fresh clone would have it too.
    pub fn read_committed(draft: &Draft<'_>, path: &RelPath, hash: Hash) -> Option<String> {
        let names = [name_by_path(path), name_by_hash(hash)];
        names.iter().find_map(|it| read_if_it_holds(draft, &file_in(draft, COMMITTED, it), hash))
    }

    pub(crate) fn search(&self, draft: &Draft<'_>, hash: Hash) -> Option<String> {
        let list = || {
            let folder = draft.location.root.join(COMMITTED);
            let files = draft.files.list(&folder).into_iter().map(|name| folder.join(name));
            files.filter_map(|file| Some((Hash::of(read_file(draft, &file)?), file))).collect()
        };
        let by_hash = |folder| file_in(draft, folder, &name_by_hash(hash));
        let mut named = [REPLACED, COMMITTED].map(by_hash).into_iter();
        named
            .find_map(|file| read_if_it_holds(draft, &file, hash))
            .or_else(|| read_if_it_holds(draft, self.listed.get_or_init(list).get(&hash)?, hash))
    }

    pub(crate) fn write_by_hash(draft: &mut Draft<'_>, text: &str) -> Result<Hash> {
        let hash = base_hash(text);
        let file = file_in(draft, COMMITTED, &name_by_hash(hash));
        draft.write(&file, Some(compress(normalize(text).as_bytes()).into()))?;
        Ok(hash)
    }

    /// Makes `.wensity/base` hold `new` in place of `old`. A file that neither names is left alone: it may belong to
    /// a stash or to another branch.
    pub(super) fn save(
        &self,
        old: &BaseFiles<'_>,
        new: &BaseFiles<'_>,
        draft: &mut Draft<'_>,
    ) -> Result<()> {
        let gone = old.keys().filter(|name| !new.contains_key(*name));
        let mut writes: Vec<(&String, Option<String>)> = gone.map(|name| (name, None)).collect();
        for (name, &(path, hash)) in new {
            let is_changed = old.get(name).is_none_or(|(_, old)| *old != hash);
            if (is_changed || self.added.contains_key(&hash))
                && read_if_it_holds(draft, &file_in(draft, COMMITTED, name), hash).is_none()
                && let Some(text) = self.read(draft, path, hash)
            {
                writes.push((name, Some(text)));
            }
        }
        let still_named: HashSet<Hash> = new.values().map(|(_, hash)| *hash).collect();
        let contents =
            parallel::map(&writes, |(_, text)| Some(compress(text.as_ref()?.as_bytes()).into()));
        for ((name, _), content) in writes.into_iter().zip(contents) {
            let file = file_in(draft, COMMITTED, name);
            let replaced = read_file(draft, &file).map(Hash::of);
            if let Some(replaced) = replaced.filter(|hash| !still_named.contains(hash)) {
                let copy = file_in(draft, REPLACED, &name_by_hash(replaced));
                draft.write(&copy, draft.read(&file)?)?;
            }
            draft.write(&file, content)?;
        }
        Ok(())
    }
}
