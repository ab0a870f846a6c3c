//! A named pipe stands in for the socket, and is named after the socket's path. The daemon keeps a file open at
//! that path, shared with nobody, so that only one daemon has the name.

use std::fs::File;
use std::io::{self, ErrorKind};
use std::os::windows::fs::OpenOptionsExt;
use std::os::windows::io::{HandleOrInvalid, IntoRawHandle, OwnedHandle};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Duration;

use tokio::net::windows::named_pipe::{ClientOptions, NamedPipeClient, NamedPipeServer};
use widestring::U16CString;
use windows_sys::Win32::Foundation::{ERROR_PIPE_BUSY, ERROR_SHARING_VIOLATION};
use windows_sys::Win32::Storage::FileSystem::{FILE_FLAG_OVERLAPPED, PIPE_ACCESS_DUPLEX};
use windows_sys::Win32::System::Pipes::{
    CreateNamedPipeW, PIPE_REJECT_REMOTE_CLIENTS, PIPE_UNLIMITED_INSTANCES, WaitNamedPipeW,
};

use super::is_error;
use super::user::User;

pub const MAX_PATH_BYTES: usize = 32_767;

const BUFFER_BYTES: u32 = 64 << 10;
/// A pipe has one free instance, and is busy until the daemon has made the next.
const BUSY_ATTEMPTS: u32 = 100;
const BUSY_PAUSE: Duration = Duration::from_millis(2);

pub type ClientEnd = NamedPipeClient;
pub type DaemonEnd = NamedPipeServer;

#[derive(Clone)]
pub(super) struct Pipe {
    pub name: String,
    /// An administrator's daemon runs beside the same user's ordinary one.
    claim: PathBuf,
    user: User,
}

impl Pipe {
    pub(super) fn for_path(path: &Path) -> io::Result<Self> {
        let user = User::current()?;
        let claim = path.with_extension(if user.is_elevated { "admin" } else { "user" });
        let seed = format!("{} {}", user.id, claim.display()).to_lowercase();
        let name = format!(r"\\.\pipe\wensity-{}", &blake3::hash(seed.as_bytes()).to_hex()[..32]);
        Ok(Self { name, claim, user })
    }

    /// One more instance of the pipe, which serves one client.
    pub(super) fn create(&self) -> io::Result<OwnedHandle> {
        let name = U16CString::from_str_truncate(&self.name);
        let instance = self.user.exclusively(|attributes| {
            // SAFETY: `name` ends in a null, and the result is a new handle or the invalid one.
            let handle = unsafe {
                HandleOrInvalid::from_raw_handle(CreateNamedPipeW(
                    name.as_ptr(),
                    PIPE_ACCESS_DUPLEX | FILE_FLAG_OVERLAPPED,
                    PIPE_REJECT_REMOTE_CLIENTS,
                    PIPE_UNLIMITED_INSTANCES,
                    BUFFER_BYTES,
                    BUFFER_BYTES,
                    0,
                    attributes,
                ))
            };
            OwnedHandle::try_from(handle).map_err(|_| io::Error::last_os_error())
        })?;
        self.user.ensure_owns(&instance)?;
        Ok(instance)
    }

    pub(super) fn accepts_clients(&self) -> bool {
        let name = U16CString::from_str_truncate(&self.name);
        // SAFETY: `name` ends in a null.
        unsafe { WaitNamedPipeW(name.as_ptr(), 1) != 0 }
    }
}

pub(super) fn serve(instance: OwnedHandle) -> io::Result<NamedPipeServer> {
    // SAFETY: it is a pipe from `Pipe::create`, and so is open for overlapped use.
    unsafe { NamedPipeServer::from_raw_handle(instance.into_raw_handle()) }
}

pub async fn connect(path: &Path) -> io::Result<ClientEnd> {
    let pipe = Pipe::for_path(path)?;
    for _ in 0..BUSY_ATTEMPTS {
        match ClientOptions::new().open(&pipe.name) {
            Ok(client) => return pipe.user.ensure_owns(&client).map(|()| client),
            Err(error) if is_error(&error, ERROR_PIPE_BUSY) => tokio::time::sleep(BUSY_PAUSE).await,
            Err(error) => return Err(error),
        }
    }
    Err(ErrorKind::ConnectionRefused.into())
}

pub fn daemon_pid(_: &ClientEnd) -> Option<i32> {
    None
}

pub struct Socket {
    pipe: Pipe,
    /// Made at once, so that a client can connect before the daemon listens.
    first_instance: Mutex<Option<OwnedHandle>>,
    _claim: File,
}

impl Socket {
    pub fn bind(path: &Path) -> io::Result<Option<Self>> {
        let pipe = Pipe::for_path(path)?;
        let claim = match File::options().create(true).append(true).share_mode(0).open(&pipe.claim)
        {
            Err(error) if is_error(&error, ERROR_SHARING_VIOLATION) => return Ok(None),
            claim => claim?,
        };
        Ok(Some(Self { first_instance: Mutex::new(Some(pipe.create()?)), pipe, _claim: claim }))
    }

    /// Nobody can delete a file that is open like the claim.
    pub fn is_still_ours(&self) -> bool {
        true
    }

    pub fn remove(self) {}

    pub fn listen(&self) -> io::Result<Listener> {
        let first = self.first_instance.lock().ok().and_then(|mut first| first.take());
        let free = serve(first.map_or_else(|| self.pipe.create(), Ok)?)?;
        Ok(Listener { pipe: self.pipe.clone(), free })
    }
}

pub struct Listener {
    pipe: Pipe,
    free: NamedPipeServer,
}

impl Listener {
    pub async fn accept(&mut self) -> io::Result<DaemonEnd> {
        let connected = self.free.connect().await;
        let taken = std::mem::replace(&mut self.free, serve(self.pipe.create()?)?);
        connected.map(|()| taken)
    }
}
