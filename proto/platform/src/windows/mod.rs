#![expect(unsafe_code, reason = "the standard library has no safe form of these Win32 calls")]

pub mod daemon;
pub mod files;
pub mod programs;
pub mod socket;
mod user;

use std::io;

/// The outcome of a Win32 function that gives zero when it fails.
fn succeeded(result: windows_sys::core::BOOL) -> io::Result<()> {
    if result == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}

fn is_error(error: &io::Error, code: u32) -> bool {
    error.raw_os_error() == Some(code.cast_signed())
}
