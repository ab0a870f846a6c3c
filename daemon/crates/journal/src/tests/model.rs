//! A disk in memory that can lose power.
//!
//! A file's content lasts only once the file is synced; before that any prefix of it may be left. A change
//! to a folder lasts only once that folder is synced, and a rename only once both its folders are; before
//! that it is kept or dropped, whole, whatever happens to the changes around it.
//!
//! To be synced is to be flushed, and then to meet a barrier. That is macOS's rule, the weakest of the three systems.

use std::collections::BTreeMap;
use std::io::{self, ErrorKind};
use std::sync::Mutex;

use crate::disk::{Access, Disk, Found, Owner, split};

type Inode = usize;
/// A folder, and a name in it.
type Slot = (Inode, String);
pub(super) type Tree = BTreeMap<String, Vec<u8>>;

#[derive(Clone)]
enum Node {
    Directory,
    File { bytes: Vec<u8>, mode: u32, is_synced: bool },
}

#[derive(Clone)]
struct Pending {
    /// Each entry, what it held and what it holds.
    entries: Vec<(Slot, Option<Inode>, Option<Inode>)>,
    unsynced_directories: Vec<Inode>,
}

#[derive(Clone)]
struct State {
    nodes: Vec<Node>,
    entries: BTreeMap<Slot, Inode>,
    durable: BTreeMap<Slot, Inode>,
    log: Vec<Pending>,
    /// What is in the drive's cache: each file or folder, and how much of the log its flush saw.
    flushed: Vec<(Inode, usize)>,
    /// Flushes and barriers.
    syncs: usize,
}

pub(super) struct Model {
    state: Mutex<State>,
    pub has_exchange: bool,
    /// The number of a flush or barrier that does nothing, from 1.
    pub skipped_sync: Option<usize>,
}

impl State {
    fn find(&self, path: &str) -> Option<Inode> {
        let mut names = path.split('/').filter(|name| !name.is_empty());
        names.try_fold(0, |parent, name| self.entries.get(&(parent, name.to_owned())).copied())
    }

    fn slot(&self, path: &str) -> io::Result<Slot> {
        let (directory, name) = split(path);
        Ok((self.find(directory).ok_or(ErrorKind::NotFound)?, name.to_owned()))
    }

    fn free_slot(&self, path: &str) -> io::Result<Slot> {
        if self.find(path).is_some() {
            Err(ErrorKind::AlreadyExists.into())
        } else {
            self.slot(path)
        }
    }

    fn existing(&self, path: &str) -> io::Result<(Slot, Inode)> {
        Ok((self.slot(path)?, self.find(path).ok_or(ErrorKind::NotFound)?))
    }

    fn change(&mut self, changes: Vec<(Slot, Option<Inode>)>) -> io::Result<()> {
        let unsynced_directories = changes.iter().map(|((directory, _), _)| *directory).collect();
        let entries = changes
            .into_iter()
            .map(|(slot, new)| (slot.clone(), set(&mut self.entries, slot, new), new));
        let pending = Pending { entries: entries.collect(), unsynced_directories };
        self.log.push(pending);
        Ok(())
    }

    fn add(&mut self, path: &str, node: Node) -> io::Result<()> {
        let slot = self.free_slot(path)?;
        self.nodes.push(node);
        self.change(vec![(slot, Some(self.nodes.len() - 1))])
    }

    fn children(&self, directory: Inode) -> impl Iterator<Item = (&str, Inode)> {
        self.entries
            .iter()
            .filter(move |(slot, _)| slot.0 == directory)
            .map(|(slot, inode)| (slot.1.as_str(), *inode))
    }
}

fn set(entries: &mut BTreeMap<Slot, Inode>, slot: Slot, inode: Option<Inode>) -> Option<Inode> {
    match inode {
        Some(inode) => entries.insert(slot, inode),
        None => entries.remove(&slot),
    }
}

impl Model {
    pub(super) fn new(tree: &Tree) -> Self {
        let state = State {
            nodes: vec![Node::Directory],
            entries: BTreeMap::new(),
            durable: BTreeMap::new(),
            log: Vec::new(),
            flushed: Vec::new(),
            syncs: 0,
        };
        let model = Self { state: Mutex::new(state), has_exchange: true, skipped_sync: None };
        tree.iter().for_each(|(path, bytes)| model.save(path, bytes));
        let mut state = model.state.lock().unwrap();
        state.durable = state.entries.clone();
        state.log.clear();
        drop(state);
        model
    }

    pub(super) fn fork(&self) -> Self {
        Self { state: Mutex::new(self.state.lock().unwrap().clone()), ..*self }
    }

    pub(super) fn syncs(&self) -> usize {
        self.state.lock().unwrap().syncs
    }

    /// An editor's save, into the file that is there.
    pub(super) fn save(&self, path: &str, bytes: &[u8]) {
        path.match_indices('/').for_each(|(slash, _)| drop(self.make_directory(&path[..slash], 0)));
        let mut state = self.state.lock().unwrap();
        let node = Node::File { bytes: bytes.to_vec(), mode: 0o644, is_synced: true };
        match state.find(path) {
            Some(inode) => state.nodes[inode] = node,
            None => state.add(path, node).unwrap(),
        }
    }

    /// `keep` decides the fate of each thing that was not synced.
    pub(super) fn lose_power(&self, mut keep: impl FnMut() -> bool) {
        let state = &mut *self.state.lock().unwrap();
        // A change that lasts needs the earlier changes to the same entries, so decide from the last one back.
        let mut needed: Vec<Slot> = Vec::new();
        let mut kept = Vec::new();
        for pending in state.log.drain(..).rev() {
            let slots = || pending.entries.iter().map(|(slot, ..)| slot);
            if pending.unsynced_directories.is_empty()
                || slots().any(|slot| needed.contains(slot))
                || keep()
            {
                needed.extend(slots().cloned());
                kept.push(pending);
            }
        }
        for (slot, old, new) in kept.into_iter().rev().flat_map(|pending| pending.entries) {
            assert_eq!(set(&mut state.durable, slot, new), old);
        }
        state.entries = state.durable.clone();
        state.flushed.clear();
        for node in &mut state.nodes {
            if let Node::File { bytes, is_synced: is_synced @ false, .. } = node {
                bytes.truncate(if keep() {
                    bytes.len()
                } else {
                    bytes.len() / 2 * usize::from(keep())
                });
                *is_synced = true;
            }
        }
    }

    /// Every file outside `.wensity-tmp`.
    pub(super) fn tree(&self) -> Tree {
        let state = self.state.lock().unwrap();
        let (mut tree, mut folders) = (Tree::new(), vec![(String::new(), 0)]);
        while let Some((prefix, folder)) = folders.pop() {
            for (name, inode) in
                state.children(folder).filter(|(name, _)| *name != crate::record::TMP)
            {
                match &state.nodes[inode] {
                    Node::Directory => folders.push((format!("{prefix}{name}/"), inode)),
                    Node::File { bytes, .. } => {
                        drop(tree.insert(format!("{prefix}{name}"), bytes.clone()))
                    }
                }
            }
        }
        tree
    }
}

impl Disk for Model {
    fn read(&self, path: &str) -> io::Result<Found> {
        let state = self.state.lock().unwrap();
        Ok(match state.find(path).map(|inode| &state.nodes[inode]) {
            None => Found::Absent,
            Some(Node::Directory) => Found::Other,
            Some(Node::File { bytes, mode, .. }) => {
                Found::File { bytes: bytes.clone(), access: Access { mode: *mode, owner: None } }
            }
        })
    }

    fn is_directory(&self, path: &str) -> io::Result<bool> {
        Ok(matches!(self.read(path)?, Found::Other))
    }

    fn list(&self, directory: &str) -> io::Result<Vec<String>> {
        let state = self.state.lock().unwrap();
        let directory = state.find(directory).ok_or(ErrorKind::NotFound)?;
        Ok(state.children(directory).map(|(name, _)| name.to_owned()).collect())
    }

    fn inherited_owner(&self, _: &str) -> Option<Owner> {
        None
    }

    fn create(&self, path: &str, bytes: &[u8], Access { mode, .. }: Access) -> io::Result<()> {
        self.state
            .lock()
            .unwrap()
            .add(path, Node::File { bytes: bytes.to_vec(), mode, is_synced: false })
    }

    fn make_directory(&self, path: &str, _: u32) -> io::Result<()> {
        self.state.lock().unwrap().add(path, Node::Directory)
    }

    fn rename(&self, from: &str, to: &str) -> io::Result<()> {
        let mut state = self.state.lock().unwrap();
        let ((from, inode), to) = (state.existing(from)?, state.free_slot(to)?);
        state.change(vec![(from, None), (to, Some(inode))])
    }

    fn exchange(&self, one: &str, other: &str) -> io::Result<()> {
        if !self.has_exchange {
            return Err(ErrorKind::Unsupported.into());
        }
        let mut state = self.state.lock().unwrap();
        let (one, other) = (state.existing(one)?, state.existing(other)?);
        state.change(vec![(one.0, Some(other.1)), (other.0, Some(one.1))])
    }

    fn remove(&self, path: &str) -> io::Result<()> {
        let mut state = self.state.lock().unwrap();
        let (slot, _) = state.existing(path)?;
        state.change(vec![(slot, None)])
    }

    fn remove_directory(&self, path: &str) -> io::Result<()> {
        if self.list(path)?.is_empty() {
            self.remove(path)
        } else {
            Err(ErrorKind::DirectoryNotEmpty.into())
        }
    }

    fn flush(&self, paths: &[&str]) -> io::Result<()> {
        let state = &mut *self.state.lock().unwrap();
        for path in paths {
            let inode = state.find(path).ok_or(ErrorKind::NotFound)?;
            state.syncs += 1;
            if self.skipped_sync != Some(state.syncs) {
                state.flushed.push((inode, state.log.len()));
            }
        }
        Ok(())
    }

    fn barrier(&self) -> io::Result<()> {
        let state = &mut *self.state.lock().unwrap();
        state.syncs += 1;
        if self.skipped_sync == Some(state.syncs) {
            return Ok(());
        }
        for (inode, seen) in state.flushed.drain(..) {
            match &mut state.nodes[inode] {
                Node::File { is_synced, .. } => *is_synced = true,
                Node::Directory => state.log[..seen]
                    .iter_mut()
                    .for_each(|it| it.unsynced_directories.retain(|other| *other != inode)),
            }
        }
        Ok(())
    }
}
