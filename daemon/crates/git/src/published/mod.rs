//! Every text that a registry has published for some files, from the history of its default branch.

mod index;
mod wanted;

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use serde::Deserialize;

use self::index::Index;
use self::wanted::Kind;
pub use self::wanted::{Wanted, name_of};
use crate::changes::Change;
use crate::mirror::{Extent, Head, Mirror};
use crate::{Cache, Failure, Git, Remote, objects};

/// Far past any real registry's history of one project's components.
const MAX_TEXT_BYTES: usize = 256 << 20;

#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Version {
    /// When the text first appeared, as `YYYY-MM-DD`.
    pub date: String,
    pub text: Arc<str>,
}

#[derive(Debug, Default)]
#[non_exhaustive]
pub struct History {
    /// Each distinct text, oldest first, by [`name_of`] its file.
    pub versions: HashMap<String, Vec<Version>>,
    /// Why the repository could not be reached, so that `versions` has only what was cached.
    pub fetch_failure: Option<Failure>,
    /// Whether the cache lacked some files. Those have no versions at all, since the closest may be among the lacking.
    pub is_incomplete: bool,
}

pub fn published_history(
    git: &dyn Git,
    cache: &Cache,
    remote: &Remote,
    wanted: &Wanted,
) -> Result<History, Failure> {
    let mirror = Mirror::lock(git, cache, remote, Extent::History)?;
    let read = |head| {
        git.progress(&format!("Reading the history of {}", remote.shown()))?;
        read(git, &mirror, head, wanted)
    };
    match read(mirror.head()?) {
        // git cannot read the clone, as after a cleaner has deleted some of its files.
        Err(Failure::Failed(_)) => {
            mirror.discard();
            read(mirror.head()?)
        }
        result => result,
    }
}

fn read(
    git: &dyn Git,
    mirror: &Mirror<'_>,
    head: Head,
    wanted: &Wanted,
) -> Result<History, Failure> {
    let index = Index::of(git, mirror, &head.commit)?;
    let mut ids = Vec::new();
    let mut first_changes: HashMap<&str, Vec<Change<'_>>> = HashMap::new();
    for change in index.changes().filter(|change| wanted.kind_at(change.path).is_some()) {
        let of_blob = first_changes.entry(change.blob).or_default();
        if of_blob.is_empty() {
            ids.push(change.blob);
        }
        if of_blob.iter().all(|known| name_of(known.path) != name_of(change.path)) {
            of_blob.push(change);
        }
    }

    let repository = mirror.command();
    let mut blobs = objects::look_up(git, &repository, &ids)?;
    let lacking: Vec<_> = blobs.iter().filter(|it| it.size.is_none()).map(|it| it.id).collect();
    let mut fetch_failure = head.refresh_failure;
    if !lacking.is_empty() && fetch_failure.is_none() {
        fetch_failure = mirror.fetch_blobs(&lacking).err();
        blobs = objects::look_up(git, &repository, &ids)?;
    }

    let mut texts = Texts::default();
    objects::read(git, &repository, &blobs, |id, content| {
        for change in &first_changes[id] {
            texts.add_blob(change, content, wanted);
        }
    })?;
    let mut is_incomplete = texts.bytes > MAX_TEXT_BYTES;
    for change in blobs.iter().filter(|it| it.size.is_none()).flat_map(|it| &first_changes[it.id]) {
        texts.versions.remove(name_of(change.path));
        is_incomplete = true;
    }
    Ok(History { versions: texts.versions, fetch_failure, is_incomplete })
}

#[derive(Default)]
struct Texts {
    versions: HashMap<String, Vec<Version>>,
    seen: HashMap<String, HashSet<Arc<str>>>,
    bytes: usize,
}

#[derive(Deserialize)]
struct BuiltItem {
    files: Vec<BuiltFile>,
}

#[derive(Deserialize)]
struct BuiltFile {
    path: Option<String>,
    /// What the first format had in place of `path`.
    name: Option<String>,
    content: Option<String>,
}

impl Texts {
    fn add_blob(&mut self, change: &Change<'_>, content: &str, wanted: &Wanted) {
        let content = content.trim_start_matches('\u{feff}');
        if Kind::of(change.path) == Some(Kind::Source) {
            return self.add(change.path, change.date, &with_registry_imports(content));
        }
        let files = serde_json::from_str(content).map_or(Vec::new(), |item: BuiltItem| item.files);
        for file in files {
            if let (Some(path), Some(text)) = (file.path.or(file.name), file.content)
                && wanted.has_file(&path)
            {
                self.add(&path, change.date, &text);
            }
        }
    }

    fn add(&mut self, path: &str, date: &str, text: &str) {
        let name = name_of(path);
        let seen = self.seen.entry(name.to_owned()).or_default();
        if text.trim().is_empty() || seen.contains(text) || self.bytes > MAX_TEXT_BYTES {
            return;
        }
        let text = Arc::<str>::from(text);
        seen.insert(text.clone());
        self.bytes += text.len();
        let version = Version { date: date.to_owned(), text };
        self.versions.entry(name.to_owned()).or_default().push(version);
    }
}

/// shadcn keeps its built styles in `styles/STYLE/ui`, and serves them with the imports of `registry/STYLE/ui`.
fn with_registry_imports(source: &str) -> Cow<'_, str> {
    const KEPT: &str = "from \"@/styles/";
    let is_component = |line: &str| line.contains(KEPT) && line.contains("/ui/");
    if !source.contains(KEPT) {
        return source.into();
    }
    let lines = source.split_inclusive('\n').map(|line| match is_component(line) {
        true => line.replace(KEPT, "from \"@/registry/"),
        false => line.to_owned(),
    });
    lines.collect::<String>().into()
}
