//! Gives freed memory back to the system. glibc keeps it for reuse, so without this one large stylesheet would
//! leave the daemon at its peak size until it exits.

use std::convert::Infallible;
use std::time::Duration;

use crate::state::Daemon;

/// Lets a burst of calls reuse what the first one freed.
const DELAY: Duration = Duration::from_secs(2);

pub(super) async fn give_back_after_calls(daemon: &Daemon) -> Infallible {
    loop {
        daemon.call_ended.notified().await;
        tokio::time::sleep(DELAY).await;
        allocator::trim();
    }
}

pub(super) use allocator::{keep_little_spare, share_one_heap};

#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[expect(unsafe_code, reason = "glibc's allocator has no safe controls")]
mod allocator {
    use nix::libc::{M_ARENA_MAX, M_MMAP_THRESHOLD, M_TRIM_THRESHOLD, c_int, malloc_trim, mallopt};

    const SPARE_BYTES: c_int = 2 << 20;

    /// `trim` does not reach the end of a worker's heap, where glibc would come to keep up to 64 MiB.
    pub(crate) fn keep_little_spare() {
        set(M_TRIM_THRESHOLD, SPARE_BYTES);
        set(M_MMAP_THRESHOLD, SPARE_BYTES);
    }

    /// glibc reserves 64 MiB more for each thread, and where it cannot, maps each allocation by itself.
    pub(crate) fn share_one_heap() {
        set(M_ARENA_MAX, 1);
    }

    fn set(parameter: c_int, value: c_int) {
        // SAFETY: it sets a number, before any other thread has been started.
        unsafe { mallopt(parameter, value) };
    }

    pub(super) fn trim() {
        // SAFETY: it releases only free pages, under the allocator's own locks.
        unsafe { malloc_trim(0) };
    }
}

/// Other allocators have no such controls.
#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
mod allocator {
    pub(crate) fn keep_little_spare() {}

    pub(crate) fn share_one_heap() {}

    pub(super) fn trim() {}
}
