//! Starting a daemon. Windows has no fork, so a daemon detaches by starting itself again with no inherited handle.

use std::fs::{self, File};
use std::hash::{BuildHasher, RandomState};
use std::io;
use std::os::windows::fs::OpenOptionsExt;
use std::os::windows::io::{AsHandle, AsRawHandle, FromRawHandle, IntoRawHandle, OwnedHandle};
use std::path::{Path, PathBuf};
use std::ptr::null;

use tokio::net::windows::named_pipe::{NamedPipeClient, NamedPipeServer};
use tokio::process::Command;
use tokio::signal::windows::{ctrl_c, ctrl_close};
use widestring::U16CString;
use windows_sys::Win32::Foundation::WAIT_TIMEOUT;
use windows_sys::Win32::Storage::FileSystem::FILE_FLAG_OVERLAPPED;
use windows_sys::Win32::System::Environment::GetCommandLineW;
use windows_sys::Win32::System::Pipes::DisconnectNamedPipe;
use windows_sys::Win32::System::Threading::{
    CREATE_BREAKAWAY_FROM_JOB, CreateProcessW, DETACHED_PROCESS, GetExitCodeProcess,
    PROCESS_INFORMATION, STARTUPINFOW, WaitForSingleObject,
};

use super::socket::{Pipe, Socket, serve};
use super::succeeded;

/// The executable of the first start. It is set for the second, which is the daemon itself.
const STARTED_BY: &str = "WENSITYD_STARTED_BY";
const COPY_PREFIX: &str = "wensityd-";
const POLL_MILLISECONDS: u32 = 2;

pub fn command(executable: &Path) -> Command {
    let mut command = Command::new(executable);
    // Windows' networking does not start without this one variable.
    let system_root = std::env::var_os("SystemRoot").map(|folder| ("SystemRoot", folder));
    command.env_clear().envs(system_root).creation_flags(DETACHED_PROCESS);
    command
}

pub fn installed_executable() -> io::Result<PathBuf> {
    std::env::var_os(STARTED_BY).map_or_else(std::env::current_exe, |path| Ok(path.into()))
}

pub struct HangUp(OwnedHandle);

impl HangUp {
    pub fn hang_up(self) -> io::Result<()> {
        // SAFETY: the handle is open.
        succeeded(unsafe { DisconnectNamedPipe(self.0.as_raw_handle()) })
    }
}

pub async fn connect_to_stdin(command: &mut Command) -> io::Result<(NamedPipeServer, HangUp)> {
    let unique = RandomState::new().hash_one(std::process::id()).to_string();
    let pipe = Pipe::for_path(Path::new(&unique))?;
    let instance = pipe.create()?;
    let mut theirs = File::options();
    command
        .stdin(theirs.read(true).write(true).custom_flags(FILE_FLAG_OVERLAPPED).open(&pipe.name)?);
    let hang_up = HangUp(instance.try_clone()?);
    let ours = serve(instance)?;
    ours.connect().await?;
    Ok((ours, hang_up))
}

pub struct StdinConnection(OwnedHandle);

impl StdinConnection {
    pub fn take() -> io::Result<Self> {
        io::stdin().as_handle().try_clone_to_owned().map(Self)
    }

    pub fn open(self) -> io::Result<NamedPipeClient> {
        // SAFETY: the handle is ours. One that is not open for overlapped use is refused with an error.
        unsafe { NamedPipeClient::from_raw_handle(self.0.into_raw_handle()) }
    }
}

pub fn bind_and_detach(path: &Path) -> io::Result<Option<Socket>> {
    if std::env::var_os(STARTED_BY).is_some() {
        return Socket::bind(path);
    }
    let pipe = Pipe::for_path(path)?;
    let installed = std::env::current_exe()?;
    // SAFETY: on Windows this is always safe.
    unsafe { std::env::set_var(STARTED_BY, &installed) };
    // A terminal or an agent may end all the processes of its job, and may forbid leaving it.
    let start = |executable: &Path| {
        start_again(executable, CREATE_BREAKAWAY_FROM_JOB).or_else(|_| start_again(executable, 0))
    };
    // A policy may forbid programs in the user's profile.
    let daemon = copy_beside(path, &installed)
        .and_then(|copy| start(&copy))
        .or_else(|_| start(&installed))?;
    while !pipe.accepts_clients() {
        let mut status = 0;
        // SAFETY: the handle is open.
        unsafe {
            if WaitForSingleObject(daemon.as_raw_handle(), POLL_MILLISECONDS) == WAIT_TIMEOUT {
                continue;
            }
            succeeded(GetExitCodeProcess(daemon.as_raw_handle(), &mut status))?;
        }
        if status != 0 {
            return Err(io::Error::other(format!("the daemon ended with status {status}")));
        }
        // A rival has the name.
        break;
    }
    Ok(None)
}

/// Windows cannot delete or replace a running program. So the daemon runs from a copy, named after its socket, and
/// stands in the way of no upgrade and no `npm ci`.
fn copy_beside(socket: &Path, installed: &Path) -> io::Result<PathBuf> {
    let build = socket.file_stem().unwrap_or_default().to_string_lossy();
    let copy = socket.with_file_name(format!("{COPY_PREFIX}{build}.exe"));
    if copy.exists() {
        return Ok(copy);
    }
    // Those that still run refuse to go.
    for entry in fs::read_dir(socket.with_file_name(""))?.flatten() {
        let name = entry.file_name().to_string_lossy().into_owned();
        if name.starts_with(COPY_PREFIX) && !name.contains(&*build) {
            let _ = fs::remove_file(entry.path());
        }
    }
    let part = copy.with_extension(format!("{}.part", std::process::id()));
    let made = fs::copy(installed, &part).and_then(|_| fs::rename(&part, &copy));
    let _ = fs::remove_file(&part);
    // A rival may have made it meanwhile, and be running it.
    if copy.exists() { Ok(copy) } else { made.map(|()| copy) }
}

/// The standard library's `Command` always passes on the inheritable handles, such as the client's stdout.
fn start_again(executable: &Path, flags: u32) -> io::Result<OwnedHandle> {
    let executable = U16CString::from_os_str_truncate(executable);
    let startup = STARTUPINFOW { cb: size_of::<STARTUPINFOW>() as u32, ..Default::default() };
    let mut started = PROCESS_INFORMATION::default();
    // SAFETY: both strings end in a null, the line is a copy that Windows may change, and both new handles are ours.
    unsafe {
        let mut line = U16CString::from_ptr_str(GetCommandLineW()).into_vec_with_nul();
        succeeded(CreateProcessW(
            executable.as_ptr(),
            line.as_mut_ptr(),
            null(),
            null(),
            0,
            DETACHED_PROCESS | flags,
            null(),
            null(),
            &startup,
            &mut started,
        ))?;
        drop(OwnedHandle::from_raw_handle(started.hThread));
        Ok(OwnedHandle::from_raw_handle(started.hProcess))
    }
}

pub async fn termination() {
    match (ctrl_c(), ctrl_close()) {
        (Ok(mut interrupt), Ok(mut close)) => tokio::select! {
            _ = interrupt.recv() => {}
            _ = close.recv() => {}
        },
        _ => std::future::pending().await,
    }
}

pub fn is_suspended(_: i32) -> bool {
    false
}

pub fn address_space_limit() -> Option<usize> {
    None
}
