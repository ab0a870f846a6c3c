//! The files of one commit of a repository. Nothing is checked out, so no filter, hook or submodule of it has a say.

use std::collections::{BTreeMap, HashMap};

use crate::mirror::{Extent, Mirror};
use crate::{Cache, Failure, Git, Remote, changes, objects, tags};

const SYMLINK_MODE: &str = "120000";
const BRANCHES: &str = "refs/heads/";
const TAGS: &str = "refs/tags/";

pub struct Tree<'a> {
    git: &'a dyn Git,
    mirror: Mirror<'a>,
    pub commit: String,
    pub is_tag: bool,
    /// The tags of later versions, the latest first.
    pub newer_tags: Vec<String>,
    /// By path.
    pub files: BTreeMap<String, TreeFile>,
}

pub struct TreeFile {
    pub blob: String,
    pub is_symlink: bool,
}

pub enum TreeFailure {
    Git(Failure),
    /// With the names of the branches and tags that there are.
    NoSuchRef(Vec<String>),
}

impl From<Failure> for TreeFailure {
    fn from(failure: Failure) -> Self {
        Self::Git(failure)
    }
}

impl<'a> Tree<'a> {
    /// `reference` is a branch, a tag or a commit's whole hash; `None` means the default branch. The clone stays
    /// locked while the tree lives.
    pub fn open(
        git: &'a dyn Git,
        cache: &Cache,
        remote: &'a Remote,
        reference: Option<&str>,
    ) -> Result<Self, TreeFailure> {
        let mirror = Mirror::lock(git, cache, remote, Extent::Tips)?;
        let was_cloned = mirror.prepare_for_tips()?;
        let commit = String::new();
        let mut tree = Self {
            git,
            mirror,
            commit,
            is_tag: false,
            newer_tags: Vec::new(),
            files: <_>::default(),
        };
        match tree.load(reference) {
            // git may be unable to read the clone, as after a cleaner has deleted some of its files.
            Err(TreeFailure::Git(Failure::Failed(_))) if was_cloned && !tree.mirror.is_sound() => {
                tree.mirror.discard();
                tree.mirror.prepare_for_tips()?;
                tree.load(reference)?;
            }
            loaded => loaded?,
        }
        Ok(tree)
    }

    fn load(&mut self, reference: Option<&str>) -> Result<(), TreeFailure> {
        let name = match reference {
            None => "HEAD".to_owned(),
            Some(hash) if is_hash(hash) => hash.to_lowercase(),
            Some(name) => self.look_up(name)?,
        };
        // What a hash names never changes, so a commit that is at hand needs no server.
        self.commit = match reference.and_then(|_| self.mirror.tip(&name).ok()) {
            Some(commit) => commit,
            None => self.mirror.fetch_tip(&name).and_then(|()| self.mirror.tip(&name))?,
        };
        let listing =
            self.git.run(self.mirror.command().args(["ls-tree", "-r", "-z", &self.commit]))?;
        let lines = listing.split(|byte| *byte == 0).filter_map(|line| str::from_utf8(line).ok());
        self.files = lines
            .filter_map(|line| {
                let (about, path) = line.split_once('\t')?;
                let is_symlink = about.starts_with(SYMLINK_MODE);
                let blob = about.rsplit(' ').next()?.to_owned();
                (is_symlink || changes::is_regular_file(about))
                    .then(|| (path.to_owned(), TreeFile { blob, is_symlink }))
            })
            .collect();
        Ok(())
    }

    /// The hash of the branch `name`, or else of the tag, as shadcn chooses.
    fn look_up(&mut self, name: &str) -> Result<String, TreeFailure> {
        let listing = self.mirror.list_refs()?;
        let lines = listing.lines().filter_map(|line| line.split_once('\t'));
        // An annotated tag has a second line, for its commit.
        let refs: BTreeMap<&str, &str> = lines
            .filter(|(hash, _)| is_hash(hash))
            .map(|(hash, name)| (name.trim_end_matches("^{}"), hash))
            .collect();
        let below = |folder| refs.keys().filter_map(move |name| name.strip_prefix(folder));
        let spellings = [BRANCHES, TAGS, ""].map(|folder| format!("{folder}{name}"));
        let Some((name, hash)) = spellings.iter().find_map(|it| refs.get_key_value(it.as_str()))
        else {
            let names = below(BRANCHES).chain(below(TAGS));
            return Err(TreeFailure::NoSuchRef(names.map(str::to_owned).collect()));
        };
        if let Some(tag) = name.strip_prefix(TAGS) {
            self.is_tag = true;
            self.newer_tags = tags::newer(tag, below(TAGS));
        }
        Ok((*hash).to_owned())
    }

    /// The size of each of `blobs`. Those that the clone lacks are fetched together.
    pub fn fetch<'b>(&self, blobs: &[&'b str]) -> Result<HashMap<&'b str, usize>, Failure> {
        let look_up = || objects::look_up(self.git, &self.mirror.command(), blobs);
        let mut found = look_up()?;
        let lacking: Vec<_> = found.iter().filter(|it| it.size.is_none()).map(|it| it.id).collect();
        if !lacking.is_empty() {
            self.mirror.fetch_blobs(&lacking)?;
            found = look_up()?;
        }
        let size = |blob: objects::Blob<'b>| match blob.size {
            Some(size) => Ok((blob.id, size)),
            None => Err(Failure::Failed(format!("the server did not send the object {}", blob.id))),
        };
        found.into_iter().map(size).collect()
    }

    /// Gives `each` the content of every blob, which [`Self::fetch`] has given the size of.
    pub fn read<'b>(
        &self,
        sizes: &HashMap<&'b str, usize>,
        each: impl FnMut(&'b str, &[u8]),
    ) -> Result<(), Failure> {
        let blobs = sizes.iter().map(|(id, size)| objects::Blob { id, size: Some(*size) });
        objects::read_bytes(
            self.git,
            &self.mirror.command(),
            &Vec::from_iter(blobs),
            usize::MAX,
            each,
        )
    }
}

fn is_hash(text: &str) -> bool {
    text.len() == 40 && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}
