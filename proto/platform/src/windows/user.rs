//! Who this process runs as, and the access rules that keep a pipe to that user.

use std::io::{self, ErrorKind};
use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
use std::ptr::null_mut;

use widestring::{U16CStr, U16CString};
use windows_sys::Win32::Foundation::{ERROR_SUCCESS, LocalFree};
use windows_sys::Win32::Security::Authorization::{
    ConvertSidToStringSidW, ConvertStringSecurityDescriptorToSecurityDescriptorW, GetSecurityInfo,
    SDDL_REVISION_1, SE_KERNEL_OBJECT,
};
use windows_sys::Win32::Security::{
    GetTokenInformation, OWNER_SECURITY_INFORMATION, PSID, SECURITY_ATTRIBUTES, TOKEN_ELEVATION,
    TOKEN_INFORMATION_CLASS, TOKEN_QUERY, TOKEN_USER, TokenElevation, TokenUser,
};
use windows_sys::Win32::System::Threading::{GetCurrentProcess, OpenProcessToken};

use super::succeeded;

#[derive(Clone)]
pub(super) struct User {
    /// The security identifier, such as `S-1-5-21-…`.
    pub id: String,
    /// Whether the process was started with "Run as administrator".
    pub is_elevated: bool,
}

/// Room for the largest answer that is asked of a token, aligned for the pointers in it.
type Answer = [usize; 32];

impl User {
    pub(super) fn current() -> io::Result<Self> {
        let mut token = null_mut();
        // SAFETY: the process's own handle is always valid, and the token's is ours to close.
        let token = unsafe {
            succeeded(OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &mut token))?;
            OwnedHandle::from_raw_handle(token)
        };
        let mut user = Answer::default();
        let mut elevation = Answer::default();
        ask(&token, TokenUser, &mut user)?;
        ask(&token, TokenElevation, &mut elevation)?;
        // SAFETY: each answer starts with the structure of its question, and `user` also holds the identifier.
        unsafe {
            Ok(Self {
                id: text_of((*user.as_ptr().cast::<TOKEN_USER>()).User.Sid)?,
                is_elevated: (*elevation.as_ptr().cast::<TOKEN_ELEVATION>()).TokenIsElevated != 0,
            })
        }
    }

    /// Calls `create` with the attributes of an object that this user owns, and that nobody else may open.
    pub(super) fn exclusively<T>(
        &self,
        create: impl FnOnce(&SECURITY_ATTRIBUTES) -> io::Result<T>,
    ) -> io::Result<T> {
        // The user's ordinary programs must not get an administrator's daemon to write for them.
        let integrity = if self.is_elevated { "S:(ML;;NWNR;;;HI)" } else { "" };
        let rules = format!("O:{id}D:P(A;;GA;;;{id}){integrity}", id = self.id);
        let rules = U16CString::from_str_truncate(rules);
        let mut descriptor = null_mut();
        // SAFETY: `rules` ends in a null, and the descriptor is freed below, after its only use.
        succeeded(unsafe {
            ConvertStringSecurityDescriptorToSecurityDescriptorW(
                rules.as_ptr(),
                SDDL_REVISION_1,
                &mut descriptor,
                null_mut(),
            )
        })?;
        let created = create(&SECURITY_ATTRIBUTES {
            nLength: size_of::<SECURITY_ATTRIBUTES>() as u32,
            lpSecurityDescriptor: descriptor,
            bInheritHandle: 0,
        });
        // SAFETY: the call above allocated it.
        unsafe { LocalFree(descriptor) };
        created
    }

    /// Any user may make a pipe of any name, so both ends check who made this one.
    pub(super) fn ensure_owns(&self, pipe: &impl AsRawHandle) -> io::Result<()> {
        let mut owner = null_mut();
        let mut descriptor = null_mut();
        // SAFETY: the handle is open, and `owner` points into `descriptor`, which is freed after it is read.
        let owner = unsafe {
            let status = GetSecurityInfo(
                pipe.as_raw_handle(),
                SE_KERNEL_OBJECT,
                OWNER_SECURITY_INFORMATION,
                &mut owner,
                null_mut(),
                null_mut(),
                null_mut(),
                &mut descriptor,
            );
            if status != ERROR_SUCCESS {
                return Err(io::Error::from_raw_os_error(status.cast_signed()));
            }
            let owner = text_of(owner);
            LocalFree(descriptor);
            owner?
        };
        if owner != self.id {
            return Err(io::Error::new(ErrorKind::PermissionDenied, "its pipe is another user's"));
        }
        Ok(())
    }
}

fn ask(
    token: &OwnedHandle,
    question: TOKEN_INFORMATION_CLASS,
    answer: &mut Answer,
) -> io::Result<()> {
    // Windows wants the exact size of an answer that has a fixed one.
    let size =
        if question == TokenElevation { size_of::<TOKEN_ELEVATION>() } else { size_of::<Answer>() };
    let answer = answer.as_mut_ptr().cast();
    // SAFETY: `answer` has room for `size` bytes.
    succeeded(unsafe {
        GetTokenInformation(token.as_raw_handle(), question, answer, size as u32, &mut 0)
    })
}

/// # Safety
/// `id` is null, or points to a security identifier.
unsafe fn text_of(id: PSID) -> io::Result<String> {
    let mut text = null_mut();
    // SAFETY: on success `text` is a string that ends in a null, and is ours to free.
    unsafe {
        succeeded(ConvertSidToStringSidW(id, &mut text))?;
        let owned = U16CStr::from_ptr_str(text).to_string_lossy();
        LocalFree(text.cast());
        Ok(owned)
    }
}
