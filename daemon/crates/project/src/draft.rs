//! The project as it will be: the disk, with a plan's writes laid over it.
//!
//! Each file is read once, so the hash that a change set expects is that of the bytes that were planned on.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};
use foldhash::{HashMap, HashSet};
use serde_json::Value;
use wensity_base::{Change, ChangeSet, Code, Error, Hash, RelPath, Result, limits, paths};
use wensity_source::json;
use wensity_source::text::line_column;

use crate::spelling::Listing;
use crate::{Files, Kind, Location, deno};

const MAX_SYMLINK_HOPS: usize = 40;

pub struct Draft<'a> {
    pub files: &'a dyn Files,
    pub location: &'a Location,
    /// By path as given: the real path, and what is there. Text hashes faster than a path.
    found: RefCell<HashMap<String, (Utf8PathBuf, Option<Kind>)>>,
    /// By real path.
    originals: RefCell<HashMap<Utf8PathBuf, Arc<[u8]>>>,
    listings: RefCell<HashMap<String, Rc<Listing>>>,
    writes: BTreeMap<Utf8PathBuf, Option<Arc<[u8]>>>,
    /// The last name of each of `writes`. Most paths that are asked about are ruled out by it, with no search.
    written_names: HashSet<String>,
}

impl<'a> Draft<'a> {
    pub fn new(files: &'a dyn Files, location: &'a Location) -> Self {
        Self {
            files,
            location,
            found: RefCell::default(),
            originals: RefCell::default(),
            listings: RefCell::default(),
            writes: BTreeMap::new(),
            written_names: HashSet::default(),
        }
    }

    /// How messages name a file: from the project's folder.
    pub fn shown(&self, path: &Utf8Path) -> String {
        paths::relative(&self.location.dir, path)
    }

    pub fn absolute(&self, path: &RelPath) -> Utf8PathBuf {
        paths::with_forward_slashes(self.location.root.join(path.as_path()))
    }

    /// `path` with every symlink followed, whether or not it exists.
    pub fn real(&self, path: &Utf8Path) -> Result<Utf8PathBuf> {
        Ok(paths::with_forward_slashes(self.find(path, 0)?.0))
    }

    /// Where a write to `path` would land. Fails unless that is a place for a file, below the root.
    pub fn destination(&self, path: &Utf8Path) -> Result<RelPath> {
        let as_named = RelPath::new(&paths::relative(&self.location.root, path))?;
        let (real, kind) = self.find(path, 0)?;
        let refuse = |cause: &str| {
            Error::new(
                Code::PathUnsafe,
                format!("refusing to write `{}`: {cause}", self.shown(path)),
            )
            .hint("nothing was changed; move it aside. `wensity add` can also put an item elsewhere with `--path`")
            .detail("path", as_named.as_str())
        };
        let is_file = |ancestor: &Utf8Path| kind.is_none() && self.is_file(ancestor);
        match real.strip_prefix(&self.location.root) {
            Err(_) => Err(refuse("a symlink takes it out of the project")),
            Ok(_) if matches!(kind, Some(Kind::Directory | Kind::Special)) => {
                Err(refuse("it is not a file"))
            }
            Ok(below) if real.ancestors().skip(1).take(below.components().count()).any(is_file) => {
                Err(refuse("a file stands where its folder should be"))
            }
            Ok(below) => RelPath::new(&paths::text(below)),
        }
    }

    fn find(&self, path: &Utf8Path, hops: usize) -> Result<(Utf8PathBuf, Option<Kind>)> {
        if let Some(found) = self.found.borrow().get(path.as_str()) {
            return Ok(found.clone());
        }
        if paths::is_on_other_share(&self.location.root, path) {
            return Ok((path.to_owned(), None));
        }
        if let Some(below) = path.parent().filter(|_| path.ends_with("..")) {
            let below = self.find(below, hops)?.0;
            return self.find(below.parent().unwrap_or(&below), hops);
        }
        let (Some(parent), Some(name)) = (path.parent(), path.file_name()) else {
            return Ok((path.to_owned(), Some(Kind::Directory)));
        };
        // The root is already real.
        let (parent, parent_kind) = if paths::text(path) == paths::text(&self.location.root) {
            (parent.to_owned(), Some(Kind::Directory))
        } else {
            self.find(parent, hops)?
        };
        let here = parent.join(name);
        let kind = if parent_kind == Some(Kind::Directory) {
            self.files.kind(&here).map_err(|cause| self.unreadable(path, cause))?
        } else {
            None
        };
        let found = match kind {
            Some(Kind::Symlink(_)) if hops == MAX_SYMLINK_HOPS => {
                return Err(self.unreadable(path, "its symlinks go round in a circle"));
            }
            Some(Kind::Symlink(target)) => self.find(&parent.join(target), hops + 1)?,
            kind => (here, kind),
        };
        self.found.borrow_mut().insert(path.as_str().to_owned(), found.clone());
        Ok(found)
    }

    pub fn is_file(&self, path: &Utf8Path) -> bool {
        self.find(path, 0).is_ok_and(|(real, kind)| {
            self.written(&real).map_or(matches!(kind, Some(Kind::File { .. })), Option::is_some)
        })
    }

    pub fn is_directory(&self, path: &Utf8Path) -> bool {
        self.find(path, 0).is_ok_and(|(real, kind)| {
            kind == Some(Kind::Directory) || self.written_below(&real).next().is_some()
        })
    }

    /// Whether `folder` has a `package.json`, or Deno's config in its place.
    pub fn is_package(&self, folder: &Utf8Path) -> bool {
        ["package.json"].iter().chain(&deno::CONFIGS).any(|name| self.is_file(&folder.join(name)))
    }

    /// What the disk has in `folder`, whatever the plan does there.
    pub(crate) fn listing(&self, folder: &Utf8Path) -> Rc<Listing> {
        let mut listings = self.listings.borrow_mut();
        let list = || Rc::new(Listing::of(self.files.list(folder)));
        listings.entry(folder.to_string()).or_insert_with(list).clone()
    }

    /// What the plan puts at the real path `path`, if it writes there: a content, or `None` for a deletion.
    fn written(&self, path: &Utf8Path) -> Option<&Option<Arc<[u8]>>> {
        self.written_names.contains(path.file_name()?).then(|| self.writes.get(path))?
    }

    fn written_below<'s>(
        &'s self,
        directory: &'s Utf8Path,
    ) -> impl Iterator<Item = &'s Utf8PathBuf> {
        let below = self
            .writes
            .range(directory.to_owned()..)
            .take_while(move |(path, _)| path.starts_with(directory));
        below
            .filter(move |(path, content)| content.is_some() && *path != directory)
            .map(|(path, _)| path)
    }

    /// As [`Files::walk`].
    pub fn walk(&self, directory: &Utf8Path, depth: usize) -> Vec<Utf8PathBuf> {
        let mut files = self.files.walk(directory, depth);
        files.retain(|path| self.written(path).is_none());
        files.extend(self.written_below(directory).cloned());
        files
    }

    /// The file on the disk, whatever the plan does to it.
    pub fn original(&self, path: &Utf8Path) -> Result<Option<Arc<[u8]>>> {
        let (real, Some(Kind::File { bytes })) = self.find(path, 0)? else { return Ok(None) };
        if let Some(content) = self.originals.borrow().get(&real) {
            return Ok(Some(content.clone()));
        }
        limits::FILE_BYTES.check(bytes as usize, format_args!("`{}`", self.shown(path)))?;
        let content: Arc<[u8]> = match self.files.read(&real) {
            // A dry run holds no lock, so another change may have deleted the file since it was seen.
            Err(cause) if cause.kind() == std::io::ErrorKind::NotFound => return Ok(None),
            read => read.map_err(|cause| self.unreadable(path, cause))?.into(),
        };
        self.originals.borrow_mut().insert(real, content.clone());
        Ok(Some(content))
    }

    pub fn read(&self, path: &Utf8Path) -> Result<Option<Arc<[u8]>>> {
        self.written(&self.real(path)?)
            .map_or_else(|| self.original(path), |content| Ok(content.clone()))
    }

    /// As [`Files::read_source`]. The content is not kept, so a search of a large project stays small.
    pub fn read_source(&self, path: &Utf8Path) -> Option<Vec<u8>> {
        match self.written(path) {
            Some(written) => written.as_deref().map(<[u8]>::to_vec),
            None => self.files.read_source(path),
        }
    }

    /// A config or CSS file, which must be UTF-8 and within the limit for those.
    pub fn text(&self, path: &Utf8Path) -> Result<Option<String>> {
        if let (_, Some(Kind::File { bytes })) = self.find(path, 0)? {
            limits::CONFIG_BYTES.check(bytes as usize, format_args!("`{}`", self.shown(path)))?;
        }
        let Some(bytes) = self.read(path)? else { return Ok(None) };
        let text = String::from_utf8(bytes.to_vec()).map_err(|error| {
            let position =
                line_column(&String::from_utf8_lossy(&bytes), error.utf8_error().valid_up_to());
            Error::in_file(Code::ConfigInvalid, self.shown(path), position, "it is not UTF-8")
                .hint("nothing was changed; save it as UTF-8")
        });
        text.map(Some)
    }

    pub fn json(&self, path: &Utf8Path) -> Result<Option<Value>> {
        self.text(path)?
            .map(|text| json::parse_object(Code::ConfigInvalid, &self.shown(path), &text))
            .transpose()
    }

    /// `None` deletes the file.
    pub fn write(&mut self, path: &Utf8Path, content: Option<Arc<[u8]>>) -> Result<RelPath> {
        let destination = self.destination(path)?;
        self.original(path)?;
        self.written_names.extend(destination.as_path().file_name().map(str::to_owned));
        self.writes.insert(self.absolute(&destination), content);
        Ok(destination)
    }

    /// The writes that change something.
    pub fn changes(&self) -> ChangeSet {
        let originals = self.originals.borrow();
        let changed =
            self.writes.iter().filter(|(path, after)| originals.get(*path) != after.as_ref());
        let change = |(path, after): (&Utf8PathBuf, &Option<Arc<[u8]>>)| {
            let relative = RelPath::new(&paths::relative(&self.location.root, path)).ok()?;
            Some((
                relative,
                Change { before: originals.get(path).map(Hash::of), after: after.clone() },
            ))
        };
        changed.filter_map(change).collect()
    }

    fn unreadable(&self, path: &Utf8Path, cause: impl std::fmt::Display) -> Error {
        Error::new(Code::ConfigInvalid, format!("cannot read `{}`: {cause}", self.shown(path)))
            .hint("nothing was changed; check the file and its permissions")
    }
}

#[test]
#[expect(clippy::disallowed_methods, reason = "a test's own folder")]
fn a_file_that_goes_between_a_look_and_a_read_is_absent() {
    let folder = tempfile::tempdir().unwrap();
    let location = Location::at(crate::canonical(folder.path().try_into().unwrap()));
    let file = location.root.join("13.gz");
    std::fs::write(&file, "old").unwrap();
    let disk = crate::Disk { search_path: String::new() };
    let draft = Draft::new(&disk, &location);
    assert!(draft.is_file(&file));
    std::fs::remove_file(&file).unwrap();
    assert_eq!(draft.original(&file).unwrap(), None);
}
