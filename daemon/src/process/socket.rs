//! The listening socket. Only the holder of the start-up lock binds or unlinks it, so racing daemons
//! never take each other's name.
#![expect(clippy::disallowed_methods, reason = "the runtime directory is no project")]

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::os::fd::OwnedFd;
use std::os::unix::fs::MetadataExt;
use std::os::unix::net::{UnixListener, UnixStream};
use std::path::{Path, PathBuf};
use std::time::Duration;

use futures_util::stream::{self, Stream as AsyncStream};
use interprocess::local_socket::tokio::{Listener, Stream, prelude::*};
use interprocess::local_socket::traits::StreamCommon;
use interprocess::os::unix::uds_local_socket;
use nix::unistd::geteuid;
use socket2::SockRef;

use super::connection::Counted;
use super::gauge::Gauge;

/// Out of descriptors, `accept` fails at once until some are closed.
const ACCEPT_RETRY: Duration = Duration::from_millis(50);

pub(crate) struct Socket {
    path: PathBuf,
    inode: u64,
    listener: UnixListener,
}

impl Socket {
    /// `None` when another daemon already answers there.
    pub(crate) fn bind(path: PathBuf) -> io::Result<Option<Self>> {
        let _lock = start_up_lock(&path)?;
        match UnixStream::connect(&path) {
            Ok(_) => return Ok(None),
            Err(error) if error.kind() == ErrorKind::PermissionDenied => return Err(error),
            // Left by a daemon that was killed, if it is there at all.
            Err(_) => drop(fs::remove_file(&path)),
        }
        let listener = UnixListener::bind(&path)?;
        listener.set_nonblocking(true)?;
        Ok(Some(Self { inode: fs::metadata(&path)?.ino(), path, listener }))
    }

    pub(super) fn path(&self) -> &Path {
        &self.path
    }

    pub(super) fn is_still_ours(&self) -> bool {
        fs::symlink_metadata(&self.path).is_ok_and(|metadata| metadata.ino() == self.inode)
    }

    pub(crate) fn remove(self) {
        if let Ok(_lock) = start_up_lock(&self.path)
            && self.is_still_ours()
        {
            let _ = fs::remove_file(&self.path);
        }
    }

    /// The connections of this user. Any other is closed unread.
    pub(crate) fn connections(
        &self,
        open: &Gauge,
    ) -> io::Result<impl AsyncStream<Item = Counted<Stream>> + use<>> {
        // A client learns the pid of whoever last called `listen`, and the daemon has forked since it bound the socket.
        SockRef::from(&self.listener).listen(nix::libc::SOMAXCONN)?;
        let descriptor = OwnedFd::from(self.listener.try_clone()?);
        let listener = Listener::from(uds_local_socket::tokio::Listener::try_from(descriptor)?);
        Ok(stream::unfold((listener, open.clone()), |(listener, open)| async {
            loop {
                match listener.accept().await {
                    Ok(peer) if is_same_user(&peer) => {
                        return Some((Counted::new(peer, &open), (listener, open)));
                    }
                    Ok(_) => {}
                    Err(_) => tokio::time::sleep(ACCEPT_RETRY).await,
                }
            }
        }))
    }
}

fn is_same_user(peer: &Stream) -> bool {
    peer.peer_creds().is_ok_and(|credentials| credentials.euid() == Some(geteuid().as_raw()))
}

fn start_up_lock(socket: &Path) -> io::Result<File> {
    let file =
        File::options().create(true).append(true).open(socket.with_file_name("start-up.lock"))?;
    fs4::FileExt::lock(&file)?;
    Ok(file)
}
