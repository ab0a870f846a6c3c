//! The socket between a client and the shared daemon. Only the holder of the start-up lock binds or unlinks it, so
//! racing daemons never take each other's name.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::os::fd::OwnedFd;
use std::os::unix::fs::MetadataExt;
use std::os::unix::net::{UnixListener, UnixStream};
use std::path::{Path, PathBuf};

use interprocess::local_socket::tokio::{self as local, prelude::*};
use interprocess::local_socket::traits::StreamCommon;
use interprocess::local_socket::{GenericFilePath, ToFsName};
use interprocess::os::unix::uds_local_socket;
use nix::unistd::geteuid;
use socket2::SockRef;

/// macOS's limit, kept on Linux too so that one setting works on both.
pub const MAX_PATH_BYTES: usize = 103;

pub type ClientEnd = local::Stream;
pub type DaemonEnd = local::Stream;

/// Fails with `PermissionDenied` if this process may not use the socket.
pub async fn connect(path: &Path) -> io::Result<ClientEnd> {
    ClientEnd::connect(path.to_fs_name::<GenericFilePath>()?).await
}

/// The daemon's process, where the system tells it.
pub fn daemon_pid(socket: &ClientEnd) -> Option<i32> {
    socket.peer_creds().ok()?.pid()
}

/// A socket's name, taken. It needs no async runtime.
pub struct Socket {
    path: PathBuf,
    inode: u64,
    listener: UnixListener,
}

impl Socket {
    /// `None` when another daemon already answers there.
    pub fn bind(path: &Path) -> io::Result<Option<Self>> {
        let _lock = start_up_lock(path)?;
        match UnixStream::connect(path) {
            Ok(_) => return Ok(None),
            Err(error) if error.kind() == ErrorKind::PermissionDenied => return Err(error),
            // Left by a daemon that was killed, if it is there at all.
            Err(_) => drop(fs::remove_file(path)),
        }
        let listener = UnixListener::bind(path)?;
        listener.set_nonblocking(true)?;
        Ok(Some(Self { inode: fs::metadata(path)?.ino(), path: path.to_owned(), listener }))
    }

    pub fn is_still_ours(&self) -> bool {
        fs::symlink_metadata(&self.path).is_ok_and(|metadata| metadata.ino() == self.inode)
    }

    /// Frees the name for another daemon. Open connections go on.
    pub fn remove(self) {
        if let Ok(_lock) = start_up_lock(&self.path)
            && self.is_still_ours()
        {
            let _ = fs::remove_file(&self.path);
        }
    }

    pub fn listen(&self) -> io::Result<Listener> {
        // A client learns the pid of whoever last called `listen`, and the daemon has forked since it bound the socket.
        SockRef::from(&self.listener).listen(nix::libc::SOMAXCONN)?;
        let descriptor = OwnedFd::from(self.listener.try_clone()?);
        Ok(Listener(uds_local_socket::tokio::Listener::try_from(descriptor)?.into()))
    }
}

pub struct Listener(local::Listener);

impl Listener {
    /// The next connection of this user. Any other is closed unread.
    pub async fn accept(&mut self) -> io::Result<DaemonEnd> {
        loop {
            let peer = self.0.accept().await?;
            if peer.peer_creds().is_ok_and(|peer| peer.euid() == Some(geteuid().as_raw())) {
                return Ok(peer);
            }
        }
    }
}

fn start_up_lock(socket: &Path) -> io::Result<File> {
    let file =
        File::options().create(true).append(true).open(socket.with_file_name("start-up.lock"))?;
    fs4::FileExt::lock(&file)?;
    Ok(file)
}
