//! A git commit as a file system that has nothing else in it, so no path or symlink can lead out of the repository.

use std::collections::{BTreeSet, HashMap};
use std::io;
use std::sync::Mutex;

use camino::{Utf8Path, Utf8PathBuf};
use wensity_base::{Error, RelPath, Result, limits};
use wensity_git::{Failure, Tree, TreeFile};
use wensity_project::{Draft, Files, Kind, Location, Memory};
use wensity_publish::{Assembly, Folder, MANIFEST, assemble};

use crate::state::unpoisoned;

const ROOT: &str = "/repository";
/// How many of the files that say what a project is are fetched before any is asked for, the shallowest first.
const MAX_SETTINGS: usize = 200;
/// Each fetch is a round trip, which a repository must not be able to ask for without end.
const MAX_FETCHES: usize = 300;

pub(super) struct CommitFiles<'a> {
    tree: &'a Tree<'a>,
    explain: &'a (dyn Fn(Failure) -> Error + Sync),
    /// Every file, empty.
    outline: Memory,
    loaded: Mutex<Loaded>,
}

#[derive(Default)]
struct Loaded {
    sizes: HashMap<String, usize>,
    /// By blob. One that is too large for an item is not read.
    contents: HashMap<String, Vec<u8>>,
    bytes: usize,
    fetches: usize,
    /// `Files` cannot tell a lost connection from a file that is not there, so the first failure is kept for the end.
    failure: Option<Error>,
}

impl<'a> CommitFiles<'a> {
    pub(super) fn new(tree: &'a Tree<'a>, explain: &'a (dyn Fn(Failure) -> Error + Sync)) -> Self {
        let is_plain = |path: &&String| RelPath::new(path).is_ok_and(|it| it.as_str() == *path);
        let outline =
            tree.files.keys().filter(is_plain).map(|path| (format!("{ROOT}/{path}"), "")).collect();
        Self { tree, explain, outline, loaded: Mutex::default() }
    }

    pub(super) fn assemble(self) -> Result<Assembly> {
        let mut settings = Vec::from_iter(self.tree.files.keys().filter(|path| is_setting(path)));
        settings.sort_by_key(|path| path.matches('/').count());
        let settings =
            settings.into_iter().take(MAX_SETTINGS).map(|path| Utf8Path::new(ROOT).join(path));
        self.load(&Vec::from_iter(settings))?;
        let location = Location::at(ROOT.into());
        let draft = Draft::new(&self, &location);
        let assembly = assemble(
            &Folder { draft: &draft, root: ROOT.into(), preload: &|paths| self.load(paths) },
            MANIFEST,
        );
        unpoisoned(&self.loaded).failure.take().map_or(assembly, Err)
    }

    fn file(&self, path: &Utf8Path) -> Option<&'a TreeFile> {
        self.tree.files.get(&*wensity_base::paths::below(ROOT.into(), path)?)
    }

    fn load(&self, paths: &[Utf8PathBuf]) -> Result<()> {
        let mut loaded = unpoisoned(&self.loaded);
        let blobs = paths.iter().filter_map(|path| Some(self.file(path)?.blob.as_str()));
        let blobs: BTreeSet<&str> =
            blobs.filter(|blob| !loaded.sizes.contains_key(*blob)).collect();
        if loaded.failure.is_none() && !blobs.is_empty() {
            loaded.failure = self.fetch(&Vec::from_iter(blobs), &mut loaded).err();
        }
        loaded.failure.clone().map_or(Ok(()), Err)
    }

    fn fetch(&self, blobs: &[&str], loaded: &mut Loaded) -> Result<()> {
        loaded.fetches += 1;
        if loaded.fetches > MAX_FETCHES {
            return Err((self.explain)(Failure::Failed(format!(
                "reading it takes more than {MAX_FETCHES} fetches"
            ))));
        }
        let mut sizes = self.tree.fetch(blobs).map_err(self.explain)?;
        loaded.sizes.extend(sizes.iter().map(|(blob, size)| ((*blob).to_owned(), *size)));
        sizes.retain(|_, size| *size <= limits::ITEM_BYTES.max);
        loaded.bytes += sizes.values().sum::<usize>();
        limits::REGISTRY_BYTES.check(loaded.bytes, "this registry")?;
        let keep = |blob: &str, content: &[u8]| {
            drop(loaded.contents.insert(blob.to_owned(), content.to_vec()))
        };
        self.tree.read(&sizes, keep).map_err(self.explain)
    }
}

fn is_setting(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path);
    [MANIFEST, "package.json", "components.json", "wensity.json", "pnpm-workspace.yaml"]
        .contains(&name)
        || ["tsconfig", "jsconfig", "tailwind.config", "vite.config"]
            .iter()
            .any(|start| name.starts_with(start))
        || name.ends_with(".css")
}

impl Files for CommitFiles<'_> {
    /// A file that has not been fetched yet counts as empty.
    fn kind(&self, path: &Utf8Path) -> io::Result<Option<Kind>> {
        Ok(match (self.outline.kind(path)?, self.file(path)) {
            (Some(_), Some(file)) if file.is_symlink => {
                Some(Kind::Symlink(String::from_utf8_lossy(&self.read(path)?).into_owned().into()))
            }
            (Some(_), Some(file)) => {
                let bytes =
                    unpoisoned(&self.loaded).sizes.get(&file.blob).map_or(0, |size| *size as u64);
                Some(Kind::File { bytes })
            }
            (kind, _) => kind,
        })
    }

    fn read(&self, path: &Utf8Path) -> io::Result<Vec<u8>> {
        let file = self.file(path).ok_or(io::ErrorKind::NotFound)?;
        self.load(&[path.to_owned()]).map_err(io::Error::other)?;
        Ok(unpoisoned(&self.loaded)
            .contents
            .get(&file.blob)
            .ok_or(io::ErrorKind::FileTooLarge)?
            .clone())
    }

    fn list(&self, directory: &Utf8Path) -> Vec<String> {
        self.outline.list(directory)
    }

    fn walk(&self, directory: &Utf8Path, depth: usize) -> Vec<Utf8PathBuf> {
        self.outline.walk(directory, depth)
    }

    fn has_program(&self, _: &str) -> bool {
        false
    }
}
