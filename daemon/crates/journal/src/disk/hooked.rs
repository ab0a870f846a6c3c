//! A disk that calls a hook before each operation. Releases do not have it.

use std::io;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::{Access, Disk, Found, Owner};

pub(crate) struct Hooked<D, H> {
    disk: D,
    /// Gets the operation's number, from 1, and its name. Its failure is the operation's.
    hook: H,
    done: AtomicUsize,
}

impl<D, H: Fn(usize, &str) -> io::Result<()>> Hooked<D, H> {
    pub(crate) fn new(disk: D, hook: H) -> Self {
        Self { disk, hook, done: AtomicUsize::new(0) }
    }

    fn before(&self, operation: &str) -> io::Result<&D> {
        (self.hook)(self.done.fetch_add(1, Ordering::Relaxed) + 1, operation)?;
        Ok(&self.disk)
    }
}

impl<D, H> Disk for Hooked<D, H>
where
    D: std::ops::Deref<Target: Disk> + Send + Sync,
    H: Fn(usize, &str) -> io::Result<()> + Send + Sync,
{
    fn read(&self, path: &str) -> io::Result<Found> {
        self.before("read")?.read(path)
    }

    fn is_directory(&self, path: &str) -> io::Result<bool> {
        self.before("is_directory")?.is_directory(path)
    }

    fn list(&self, directory: &str) -> io::Result<Vec<String>> {
        self.before("list")?.list(directory)
    }

    fn inherited_owner(&self, path: &str) -> Option<Owner> {
        self.disk.inherited_owner(path)
    }

    /// A failed write leaves part of the file, as a full disk does.
    fn create(&self, path: &str, bytes: &[u8], access: Access) -> io::Result<()> {
        self.before("create")?;
        if let Err(error) = self.before("write") {
            self.disk.create(path, &bytes[..bytes.len() / 2], access)?;
            return Err(error);
        }
        self.disk.create(path, bytes, access)
    }

    fn make_directory(&self, path: &str, mode: u32) -> io::Result<()> {
        self.before("make_directory")?.make_directory(path, mode)
    }

    fn rename(&self, from: &str, to: &str) -> io::Result<()> {
        self.before("rename")?.rename(from, to)
    }

    fn exchange(&self, one: &str, other: &str) -> io::Result<()> {
        self.before("exchange")?.exchange(one, other)
    }

    fn remove(&self, path: &str) -> io::Result<()> {
        self.before("remove")?.remove(path)
    }

    fn remove_directory(&self, path: &str) -> io::Result<()> {
        self.before("remove_directory")?.remove_directory(path)
    }

    fn flush(&self, paths: &[&str]) -> io::Result<()> {
        paths.iter().try_for_each(|path| self.before("flush")?.flush(&[path]))
    }

    fn barrier(&self) -> io::Result<()> {
        self.before("barrier")?.barrier()
    }
}

/// The hook for `kill:N`, `fail:N`, `panic:N` or `pause:N:FILE`. A pause creates `FILE.reached`, and
/// lasts until `FILE` exists.
#[cfg(feature = "test-hooks")]
#[expect(clippy::disallowed_methods, reason = "a signal to the test, outside any project")]
pub(crate) fn fault(spec: &str) -> impl Fn(usize, &str) -> io::Result<()> + use<> {
    let parts: Vec<String> = spec.splitn(3, ':').map(str::to_owned).collect();
    move |number, _| {
        match parts.as_slice() {
            [_, step, ..] if *step != number.to_string() => {}
            // No destructor runs and no thread goes on, as after `kill -9`.
            [kind, _] if kind == "kill" => std::process::exit(137),
            [kind, _] if kind == "panic" => panic!("an injected panic"),
            [_, _, gate] => {
                std::fs::write(format!("{gate}.reached"), "")?;
                while !std::path::Path::new(gate).exists() {
                    std::thread::sleep(std::time::Duration::from_millis(1));
                }
            }
            _ => return Err(io::Error::other("an injected fault")),
        }
        Ok(())
    }
}
