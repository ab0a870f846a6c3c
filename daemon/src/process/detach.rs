//! Leaves nothing of the parent's open: one inherited pipe, and `wensity … | cat` never ends.

use std::fs::File;
use std::io;
use std::os::fd::RawFd;

use nix::unistd::{self, ForkResult};

/// Call before this process opens anything of its own.
pub(super) fn close_inherited_descriptors() -> io::Result<()> {
    // A sandbox may hide the list; the descriptors that matter most are handled by `silence_standard_streams`.
    let Ok(listing) = std::fs::read_dir("/dev/fd") else { return Ok(()) };
    let names = listing.map(|entry| Ok(entry?.file_name())).collect::<io::Result<Vec<_>>>()?;
    for descriptor in
        names.iter().filter_map(|name| name.to_str()?.parse::<RawFd>().ok()).filter(|fd| *fd > 2)
    {
        // The descriptor that listed `/dev/fd` is in the list, and is closed already.
        let _ = unistd::close(descriptor);
    }
    Ok(())
}

/// Goes on as an orphan in a new session, so that killing the client's process tree spares it.
/// The parent's exit tells the client that the socket is ready.
pub(super) fn leave_parent() -> io::Result<()> {
    #[expect(unsafe_code, reason = "there is no safe fork")]
    // SAFETY: no thread has been started yet, so the child may do anything.
    if let ForkResult::Parent { .. } = unsafe { unistd::fork() }? {
        std::process::exit(0);
    }
    unistd::setsid()?;
    unistd::chdir("/")?;
    silence_standard_streams()
}

#[expect(clippy::disallowed_methods, reason = "the null device is no project")]
pub(super) fn silence_standard_streams() -> io::Result<()> {
    let null = File::options().read(true).write(true).open("/dev/null")?;
    unistd::dup2_stdin(&null)?;
    unistd::dup2_stdout(&null)?;
    Ok(unistd::dup2_stderr(&null)?)
}
